package gfx

import (
	"cmp"
	"math"

	"github.com/luagfx/luagfx/gfx/texture"
)

// This file binds textures, images and storage buffers to stages.

func (e *Encoder) bind(binding Binding) {
	e.bindingsListed = false
	for i := range e.bindings {
		if e.bindings[i].Stage == binding.Stage {
			e.bindings[i] = binding
			return
		}
	}
	e.bindings = append(e.bindings, binding)
}

func (e *Encoder) listBindings() {
	f := e.frame
	e.item.firstBinding, e.item.bindingCount = uint32(len(f.bindings)), uint8(len(e.bindings))
	f.bindings = append(f.bindings, e.bindings...)
	e.bindingsListed = true
}

// SetTexture binds a texture to a stage, and points a sampler uniform at the
// stage. A sampler that is not nil replaces the texture's own.
func (e *Encoder) SetTexture(stage int, uniform Uniform, tex Texture, sampler *Sampler) error {
	const op = "set texture"
	if err := e.admitWrite(op, 1); err != nil {
		return err
	}
	binding, v, err := e.r.textureBinding(op, stage, uniform, tex, sampler)
	if err == nil {
		e.bindTexture(binding, v)
	}
	return err
}

func (e *Encoder) bindTexture(binding Binding, sampler *variable) {
	e.bind(binding)
	e.write(sampler, []float32{math.Float32frombits(uint32(binding.Stage))})
}

func (r *Renderer) textureBinding(op string, stage int, name Uniform, tex Texture, sampler *Sampler) (Binding, *variable, error) {
	if err := within(op, "the stage", stage, 0, MaxStages-1); err != nil {
		return Binding{}, nil, err
	}
	u, ok := r.find(Handle(name)).(*uniform)
	if !ok {
		return Binding{}, nil, r.badHandle(op, Handle(name), "uniform")
	}
	t, ok := r.find(Handle(tex)).(*textureObject)
	switch {
	case !ok:
		return Binding{}, nil, r.badHandle(op, Handle(tex), "texture")
	case u.typ != UniformSampler:
		return Binding{}, nil, fail(op, ErrArgument, "the %v is a %v, not a sampler", &u.resource, u.typ)
	case t.Flags.WriteOnly:
		return Binding{}, nil, fail(op, ErrArgument, "the %v is write-only (flag rw); create it with rt to sample it", &t.resource)
	}
	binding := Binding{Resource: t.id, Stage: uint8(stage), Kind: BindTexture, Sampler: t.Flags.Sampler}
	if sampler != nil {
		binding.Sampler = *sampler
	}
	return binding, u.variable, binding.Sampler.check(op)
}

// SetBuffer binds a whole vertex, index or indirect buffer to a stage, as a storage buffer.
func (e *Encoder) SetBuffer(stage int, storage Handle, access Access) error {
	const op = "set buffer"
	if e.frame == nil {
		return e.ended(op)
	}
	binding, err := e.r.bufferBinding(op, stage, storage, access)
	if err == nil {
		e.bind(binding)
	}
	return err
}

func (r *Renderer) bufferBinding(op string, stage int, storage Handle, access Access) (Binding, error) {
	b, ok := r.find(storage).(*buffer)
	if !ok {
		return Binding{}, r.badHandle(op, storage, "vertex, index or indirect buffer")
	}
	return Binding{Resource: b.id, Stage: uint8(stage), Kind: BindBuffer, Access: access},
		firstError(r.require(op, FeatureCompute), within(op, "the stage", stage, 0, r.caps.Limits.StorageBindings-1), access.check(op))
}

func (a Access) check(op string) error {
	return within(op, "the access", int(a), int(Read), int(ReadWrite))
}

// SetImage binds a mip level, with all its layers, to a stage as an image. The
// format must have the texture's pixel size; Unknown is the texture's own. A 2D
// depth texture can be read, and appears as R32F.
func (e *Encoder) SetImage(stage int, tex Texture, mip int, access Access, format texture.Format) error {
	const op = "set image"
	if e.frame == nil {
		return e.ended(op)
	}
	r := e.r
	t, err := lookup[*textureObject](r, op, Handle(tex), KindTexture)
	if err != nil {
		return err
	}
	format = cmp.Or(format, t.Format)
	if t.Format.HasDepth() && format == t.Format {
		format = texture.R32F
	}
	err = firstError(r.require(op, FeatureImageReadWrite), within(op, "the stage", stage, 0, r.caps.Limits.ImageBindings-1),
		within(op, "the mip level", mip, 0, t.Mips-1), access.check(op), r.checkImage(op, t, access, format))
	if err == nil {
		e.bind(Binding{Resource: t.id, Stage: uint8(stage), Kind: BindImage, Access: access, Mip: uint8(mip), Format: format})
	}
	return err
}

func (r *Renderer) checkImage(op string, t *textureObject, access Access, format texture.Format) error {
	if t.Format.HasDepth() {
		if access != Read || format != texture.R32F || t.slices(0) > 1 || t.Flags.PerSample || t.Flags.WriteOnly {
			return fail(op, ErrArgument, "a depth texture is an image only if it is 2D, resolved, and read as R32F")
		}
		return nil
	}
	if err := firstError(r.requireFormat(op, t.Format, FormatImageRead), r.requireFormat(op, format, FormatImageRead)); err != nil {
		return err
	}
	switch {
	case t.Flags.SRGB:
		return fail(op, ErrArgument, "the %v is sRGB, which an image cannot be", &t.resource)
	case format.BitsPerPixel() != t.Format.BitsPerPixel():
		return fail(op, ErrArgument, "the format %v has %d bits a pixel, but the texture's %v has %d",
			format, format.BitsPerPixel(), t.Format, t.Format.BitsPerPixel())
	}
	return nil
}
