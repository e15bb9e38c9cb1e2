package gfx

import (
	"cmp"
	"math"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
)

// This file binds textures, images and storage buffers to stages.

func (e *Encoder) bind(binding driver.Binding) {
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
	e.item.FirstBinding, e.item.BindingCount = uint32(len(f.Bindings)), uint8(len(e.bindings))
	f.Bindings = append(f.Bindings, e.bindings...)
	e.bindingsListed = true
}

// SetTexture binds a texture to a stage, and points a sampler uniform at the
// stage. A sampler that is not nil replaces the texture's own.
func (e *Encoder) SetTexture(stage int, uniform Uniform, tex Texture, sampler *pipeline.Sampler) error {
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

func (e *Encoder) bindTexture(binding driver.Binding, sampler *variable) {
	e.bind(binding)
	e.write(sampler, []float32{math.Float32frombits(uint32(binding.Stage))})
}

func (r *Renderer) textureBinding(op string, stage int, name Uniform, tex Texture, sampler *pipeline.Sampler) (driver.Binding, *variable, error) {
	t, err := r.sampledTexture(op, tex)
	if err != nil {
		return driver.Binding{}, nil, err
	}
	return r.bindingOf(op, stage, name, t, sampler)
}

func (r *Renderer) sampledTexture(op string, tex Texture) (*textureObject, error) {
	t, ok := r.find(Handle(tex)).(*textureObject)
	switch {
	case !ok:
		return nil, r.badHandle(op, Handle(tex), "texture")
	case t.Flags.WriteOnly:
		return nil, fail(op, ErrArgument, "the %v is write-only (flag rw); create it with rt to sample it", &t.resource)
	}
	return t, nil
}

func (r *Renderer) bindingOf(op string, stage int, name Uniform, t *textureObject, sampler *pipeline.Sampler) (driver.Binding, *variable, error) {
	if err := within(op, "the stage", stage, 0, driver.MaxStages-1); err != nil {
		return driver.Binding{}, nil, err
	}
	u, ok := r.find(Handle(name)).(*uniform)
	if !ok {
		return driver.Binding{}, nil, r.badHandle(op, Handle(name), "uniform")
	}
	if u.typ != UniformSampler {
		return driver.Binding{}, nil, fail(op, ErrArgument, "the %v is a %v, not a sampler", &u.resource, u.typ)
	}
	binding := driver.Binding{Resource: t.id, Stage: uint8(stage), Kind: driver.BindTexture, Sampler: t.Flags.Sampler}
	if sampler != nil {
		binding.Sampler = *sampler
	}
	return binding, u.variable, invalid(op, binding.Sampler.Check())
}

// SetBuffer binds a whole vertex, index or indirect buffer to a stage, as a storage buffer.
func (e *Encoder) SetBuffer(stage int, storage Handle, access Access) error {
	const op = "set buffer"
	if e.frame == nil {
		return e.ended(op)
	}
	binding, err := e.r.bufferBinding(op, stage, storage, access)
	if err == nil {
		e.bindBuffer(binding)
	}
	return err
}

func (e *Encoder) bindBuffer(binding driver.Binding) {
	if e.bind(binding); binding.Write {
		b := at[*buffer](e.r, binding.Resource)
		b.indices, b.verticesNeeded = nil, 0
	}
}

func (r *Renderer) bufferBinding(op string, stage int, storage Handle, access Access) (driver.Binding, error) {
	b, ok := r.find(storage).(*buffer)
	if !ok {
		return driver.Binding{}, r.badHandle(op, storage, "vertex, index or indirect buffer")
	}
	return driver.Binding{Resource: b.id, Stage: uint8(stage), Kind: driver.BindBuffer, Read: access&Read != 0, Write: access&Write != 0},
		firstError(r.require(op, driver.FeatureCompute), within(op, "the stage", stage, 0, r.caps.Limits.StorageBindings-1), access.check(op))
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
	err = firstError(r.require(op, driver.FeatureImageReadWrite), within(op, "the stage", stage, 0, r.caps.Limits.ImageBindings-1),
		within(op, "the mip level", mip, 0, t.Mips-1), access.check(op), r.checkImage(op, t, access, format))
	if err == nil {
		e.bind(driver.Binding{Resource: t.id, Stage: uint8(stage), Kind: driver.BindImage, Read: access&Read != 0, Write: access&Write != 0,
			Mip: uint8(mip), Format: format})
	}
	return err
}

func (r *Renderer) checkImage(op string, t *textureObject, access Access, format texture.Format) error {
	if t.Format.HasDepth() {
		if access != Read || format != texture.R32F || t.extent(0).Depth > 1 || t.Flags.PerSample || t.Flags.WriteOnly {
			return fail(op, ErrArgument, "a depth texture is an image only if it is 2D, resolved, and read as R32F")
		}
		return nil
	}
	if err := firstError(r.requireFormat(op, t.Format, driver.FormatImageRead), r.requireFormat(op, format, driver.FormatImageRead)); err != nil {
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
