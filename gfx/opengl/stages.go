//go:build cgo

package opengl

import (
	"errors"
	"math"
	"math/bits"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
)

// Stages are not texture units. Each sampler of a program has a unit of its own,
// and is fed from the stage that its uniform names. Two samplers of different types
// can then name one stage, say by never being set, which OpenGL refuses for a unit.

// maxUnits bounds the samplers of a program. OpenGL promises 48.
const maxUnits = 48

// stageState is what the stages and units hold. A stage keeps its texture until the frame ends.
type stageState struct {
	textures [driver.MaxStages]stageTexture
	units    [maxUnits]unit
	// images and buffers have a bit for each stage that was given one.
	images, buffers uint16
}

type stageTexture struct {
	texture *textureObject
	sampler pipeline.Sampler
	name    uint32 // of the sampler object
}

type unit struct{ target, texture, sampler uint32 }

type samplerKey struct {
	pipeline.Sampler
	mips bool
}

// resetStages unbinds all that a program could reach, so that no picture depends on when a resource was freed.
func (d *backend) resetStages() {
	for set := d.stages.images; set != 0; set &= set - 1 {
		gl.BindImageTexture(uint32(bits.TrailingZeros16(set)), 0, 0, false, 0, gl.READ_ONLY, gl.R8)
	}
	for set := d.stages.buffers; set != 0; set &= set - 1 {
		gl.BindBufferBase(gl.SHADER_STORAGE_BUFFER, uint32(bits.TrailingZeros16(set)), 0)
	}
	d.stages = stageState{}
}

func imageAccess(b *driver.Binding) uint32 {
	switch {
	case !b.Write:
		return gl.READ_ONLY
	case !b.Read:
		return gl.WRITE_ONLY
	}
	return gl.READ_WRITE
}

// bind reports whether the binding may be written.
func (d *backend) bind(b *driver.Binding) bool {
	obj := &d.objects[b.Resource]
	switch b.Kind {
	case driver.BindTexture:
		if stage := &d.stages.textures[b.Stage]; stage.texture != obj.texture || stage.sampler != b.Sampler {
			*stage = stageTexture{obj.texture, b.Sampler, d.samplerFor(obj.texture, b.Sampler)}
		}
		return false
	case driver.BindImage:
		t, mip := obj.texture, min(int(b.Mip), obj.texture.Mips-1)
		if t.Format.IsDepth() {
			t = d.depthAsFloat(t, mip)
		}
		d.stages.images |= 1 << b.Stage
		gl.BindImageTexture(uint32(b.Stage), t.name, int32(mip), t.boxed() || t.Cube, 0, imageAccess(b), formats[b.Format].internal)
	default:
		d.stages.buffers |= 1 << b.Stage
		gl.BindBufferBase(gl.SHADER_STORAGE_BUFFER, uint32(b.Stage), obj.buffer)
	}
	return b.Write
}

// feedSampler binds to a unit the texture that a sampler should see: none, if that is of another type.
func (d *backend) feedSampler(index int, s *samplerInput) {
	stage := s.firstStage
	value := s.ref.Value()
	if len(value) > 0 {
		stage = math.Float32bits(value[0])
	}
	wanted, source := unit{target: s.target}, stageTexture{}
	if stage < driver.MaxStages && stage+s.element < driver.MaxStages {
		source = d.stages.textures[stage+s.element]
	}
	t := source.texture
	if t != nil && t.target == s.target {
		wanted.texture, wanted.sampler = t.name, source.name
	}
	if t != nil && len(value) > 0 {
		if problem := s.mismatch(t, source.sampler); problem != "" {
			d.warn(s.name, problem)
		}
	}
	switchesAspect := wanted.texture != 0 && t.Format == texture.D24S8 && d.device.stencilSampling && t.readsStencil != source.sampler.Stencil
	if wanted == d.stages.units[index] && !switchesAspect {
		return
	}
	d.stages.units[index] = wanted
	gl.ActiveTexture(gl.TEXTURE0 + uint32(index))
	gl.BindTexture(wanted.target, wanted.texture)
	gl.BindSampler(uint32(index), wanted.sampler)
	if switchesAspect {
		aspect := int32(gl.DEPTH_COMPONENT)
		if t.readsStencil = source.sampler.Stencil; t.readsStencil {
			aspect = gl.STENCIL_INDEX
		}
		gl.TexParameteri(t.target, gl.DEPTH_STENCIL_TEXTURE_MODE, aspect)
	}
}

// mismatch says why reading a texture through the sampler gives no defined value, if it does not.
func (s samplerType) mismatch(t *textureObject, sampler pipeline.Sampler) string {
	switch {
	case t.target != s.target:
		return "is a sampler for another kind of texture (2D, array, cube, 3D or per sample) than it was given, and reads black"
	case s.integer != t.readsIntegers(sampler):
		return "and its texture differ in being of integers; those need an isampler or usampler"
	case s.shadow != (t.Format.HasDepth() && !s.integer && sampler.Compare != pipeline.NoCompare):
		return "and its texture differ in comparing depth; a shadow sampler needs a depth texture with a flag such as c["
	}
	return ""
}

func (t *textureObject) readsIntegers(sampler pipeline.Sampler) bool {
	return t.Format.IsInteger() || t.Format.HasStencil() && (sampler.Stencil || !t.Format.HasDepth())
}

func (d *backend) samplerFor(t *textureObject, sampler pipeline.Sampler) uint32 {
	if sampler.Stencil && t.Format == texture.D24S8 && !d.device.stencilSampling {
		d.fail(errors.New("the device cannot sample the stencil of a depth texture, which needs OpenGL 4.3 or ARB_stencil_texturing"))
	}
	if t.readsIntegers(sampler) {
		// Filtering integers would make the texture incomplete, and read as zero.
		sampler.Min, sampler.Mag, sampler.Mip = pipeline.Point, pipeline.Point, pipeline.Point
	}
	key := samplerKey{sampler, t.Mips > 1}
	name, exists := d.samplers[key]
	if !exists {
		name = d.newSampler(key)
		d.samplers[key] = name
	}
	return name
}

var (
	wraps   = [...]int32{gl.REPEAT, gl.MIRRORED_REPEAT, gl.CLAMP_TO_EDGE, gl.CLAMP_TO_BORDER}
	filters = [...]int32{gl.LINEAR, gl.NEAREST, gl.LINEAR}
	// mipFilters is indexed by the minification filter, then by the one between levels.
	mipFilters = [...][2]int32{
		{gl.LINEAR_MIPMAP_LINEAR, gl.LINEAR_MIPMAP_NEAREST},
		{gl.NEAREST_MIPMAP_LINEAR, gl.NEAREST_MIPMAP_NEAREST},
		{gl.LINEAR_MIPMAP_LINEAR, gl.LINEAR_MIPMAP_NEAREST},
	}
)

func (d *backend) newSampler(key samplerKey) uint32 {
	name, minify := d.generate(gl.GenSamplers), filters[key.Min]
	if key.mips {
		minify = mipFilters[key.Min][key.Mip]
	}
	gl.SamplerParameteri(name, gl.TEXTURE_WRAP_S, wraps[key.U])
	gl.SamplerParameteri(name, gl.TEXTURE_WRAP_T, wraps[key.V])
	gl.SamplerParameteri(name, gl.TEXTURE_WRAP_R, wraps[key.W])
	gl.SamplerParameteri(name, gl.TEXTURE_MIN_FILTER, minify)
	gl.SamplerParameteri(name, gl.TEXTURE_MAG_FILTER, filters[key.Mag])
	d.floats = d.settings.Palette[key.BorderColor]
	gl.SamplerParameterfv(name, gl.TEXTURE_BORDER_COLOR, &d.floats[0])
	if key.Compare != pipeline.NoCompare {
		gl.SamplerParameteri(name, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE)
		gl.SamplerParameteri(name, gl.TEXTURE_COMPARE_FUNC, int32(comparisons[key.Compare]))
	}
	if max(key.Min, key.Mag) == pipeline.Anisotropic && d.settings.Anisotropy && d.device.anisotropy > 1 {
		gl.SamplerParameterf(name, textureMaxAnisotropy, d.device.anisotropy)
	}
	return name
}

func (d *backend) dropSamplers() {
	for _, name := range d.samplers {
		d.remove(gl.DeleteSamplers, name)
	}
	clear(d.samplers)
}
