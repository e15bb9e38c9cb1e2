package gfx

import (
	"slices"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/shader"
	"github.com/luagfx/luagfx/membuf"
)

// This file gives live resources new contents, for reloading. Handles, names and the order of draws stay.

// Exists reports whether a resource is still there: also after a Destroy, for a shader that a program keeps.
func (r *Renderer) Exists(h Handle) bool { return r.find(h) != nil || r.keptShader(Shader(h)) != nil }

func (r *Renderer) keptShader(h Shader) *shaderObject {
	if id := int(Handle(h).ID()); id < len(r.slots) {
		if s, ok := r.slots[id].object.(*shaderObject); ok && s.handle == h {
			return s
		}
	}
	return nil
}

// ReplaceShaders gives shaders that exist new files, and links their programs again. Draws that are
// already recorded use the new code. After an error, all are as they were.
func (r *Renderer) ReplaceShaders(files map[Shader]shader.File) error {
	const op = "replace shader"
	edits := map[*shaderObject]*shaderEdit{}
	for h, file := range files {
		text, err := file.Expand()
		if err != nil {
			return ofKind(op, ErrShader, err)
		}
		s := r.keptShader(h)
		if s == nil {
			return r.badHandle(op, Handle(h), "shader")
		}
		edit := &shaderEdit{key: keyOf(text)}
		if edit.source, edit.uniforms, err = r.admitShader(op, text); err != nil {
			return err
		}
		if edit.source.Stage != s.source.Stage {
			return fail(op, ErrShader, "the %v was a %v shader, and is now a %v shader", &s.resource, s.source.Stage, edit.source.Stage)
		}
		edits[s] = edit
	}
	exchange := func() {
		for s, edit := range edits {
			s.source, edit.source = edit.source, s.source
		}
	}
	var programs []*program
	for _, slot := range r.slots {
		if p, ok := slot.object.(*program); ok && (edits[p.shaders[0]] != nil || edits[p.shaders[1]] != nil) {
			programs = append(programs, p)
		}
	}
	exchange()
	for i, p := range programs {
		if err := r.link(op, p, p.id); err != nil {
			exchange()
			for _, done := range programs[:i] {
				err = firstError(r.link(op, done, done.id), err) // only a failing device refuses what it took before
			}
			return err
		}
	}
	for s, edit := range edits {
		r.finishEdit(s, edit)
	}
	return nil
}

// shaderEdit is a shader's new contents. Once they are in place, source is the old one.
type shaderEdit struct {
	key      shaderKey
	source   *shader.Shader
	uniforms []shader.Uniform
}

// finishEdit keeps the uniforms of the old code too, since their handles may have been borrowed.
func (r *Renderer) finishEdit(s *shaderObject, edit *shaderEdit) {
	s.forget(r)
	if s.key = edit.key; r.shaders[s.key] == nil {
		r.shaders[s.key] = s
	}
	r.charge(&s.resource, len(s.source.Source)-len(edit.source.Source))
	for _, declared := range edit.uniforms {
		if u := r.declare(declared); !slices.Contains(s.parts, &u.resource) {
			s.attach(&u.resource)
			if !s.lends {
				u.lenders--
			}
		}
	}
}

// ReplaceTexture gives a texture from LoadTexture another file, of any size and format. Draws that
// are already recorded show the new one. After an error, it is as it was.
func (r *Renderer) ReplaceTexture(h Texture, file membuf.Source, options LoadOptions) error {
	const op = "replace texture"
	t, err := lookup[*textureObject](r, op, Handle(h), KindTexture)
	switch {
	case err != nil:
		return err
	case !t.Immutable || t.Flags.Target:
		return fail(op, ErrArgument, "the %v can be written or drawn into, so it has no file to replace", &t.resource)
	case len(r.recording.Blits)+len(r.recording.Reads) > 0:
		return fail(op, ErrOrder, "this frame has recorded a blit or a read-back, which may rely on the old size")
	}
	s, img, _, err := r.decodeTexture(op, file, options)
	if err == nil {
		img, err = r.admitImage(op, &s, img)
	}
	if err != nil {
		return err
	}
	if s.Cube != t.Cube || s.Volume != t.Volume || (s.Layers > 1) != (t.Layers > 1) {
		return fail(op, ErrArgument, "the %v is a %v, and no sampler for it could read a %v", &t.resource, t.Shape, s.Shape)
	}
	t.TextureInfo = s
	r.resize(&t.resource, t.footprint())
	r.allocate(t)
	if id, name := t.id, t.name; name != "" {
		r.recording.Change(func(d driver.Driver) { d.Label(id, name) })
	}
	r.uploadImage(t, img, file)
	return nil
}
