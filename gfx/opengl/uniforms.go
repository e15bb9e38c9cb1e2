//go:build cgo

package opengl

import (
	"math"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/luagfx/luagfx/gfx/driver"
)

// uniformInput is an active uniform that holds numbers.
type uniformInput struct {
	valueType
	ref      driver.Uniform
	location int32
	count    int
	converts bool   // floats to integers, by value
	version  uint64 // of the value that the program has
}

// samplerInput is an active sampler, or one element of an array of them, which take consecutive stages.
type samplerInput struct {
	samplerType
	name string
	ref  driver.Uniform
	// firstStage serves until the uniform is set: the binding in the source, or 0.
	firstStage, element uint32
}

// valueType is a GLSL type that holds numbers.
type valueType struct {
	// An element takes the first words of every stride that were written.
	words, stride     int
	columns           int // of a matrix
	integer, unsigned bool
	upload            func(location, count int32, words []float32)
}

func floats(words int, upload func(int32, int32, *float32)) valueType {
	return valueType{words: words, stride: 4, upload: func(at, count int32, w []float32) { upload(at, count, &w[0]) }}
}

func integers[T int32 | uint32](words int, upload func(int32, int32, *T)) valueType {
	return valueType{words: words, stride: 4, integer: true, unsigned: ^T(0) > 0, upload: func(at, count int32, w []float32) { upload(at, count, bitsAs[T](w)) }}
}

func matrices(side int, upload func(int32, int32, bool, *float32)) valueType {
	words := side * side
	return valueType{words: words, stride: words, columns: side, upload: func(at, count int32, w []float32) { upload(at, count, false, &w[0]) }}
}

var valueTypes = map[uint32]valueType{
	gl.FLOAT: floats(1, gl.Uniform1fv), gl.FLOAT_VEC2: floats(2, gl.Uniform2fv),
	gl.FLOAT_VEC3: floats(3, gl.Uniform3fv), gl.FLOAT_VEC4: floats(4, gl.Uniform4fv),
	gl.BOOL: floats(1, gl.Uniform1fv), gl.BOOL_VEC2: floats(2, gl.Uniform2fv),
	gl.BOOL_VEC3: floats(3, gl.Uniform3fv), gl.BOOL_VEC4: floats(4, gl.Uniform4fv),
	gl.INT: integers(1, gl.Uniform1iv), gl.INT_VEC2: integers(2, gl.Uniform2iv),
	gl.INT_VEC3: integers(3, gl.Uniform3iv), gl.INT_VEC4: integers(4, gl.Uniform4iv),
	gl.UNSIGNED_INT: integers(1, gl.Uniform1uiv), gl.UNSIGNED_INT_VEC2: integers(2, gl.Uniform2uiv),
	gl.UNSIGNED_INT_VEC3: integers(3, gl.Uniform3uiv), gl.UNSIGNED_INT_VEC4: integers(4, gl.Uniform4uiv),
	gl.FLOAT_MAT2: matrices(2, gl.UniformMatrix2fv), gl.FLOAT_MAT3: matrices(3, gl.UniformMatrix3fv),
	gl.FLOAT_MAT4: matrices(4, gl.UniformMatrix4fv),
}

// nonSquareColumns has the matrices that only instance data can fill.
var nonSquareColumns = map[uint32]int{
	gl.FLOAT_MAT2x3: 2, gl.FLOAT_MAT2x4: 2, gl.FLOAT_MAT3x2: 3, gl.FLOAT_MAT3x4: 3, gl.FLOAT_MAT4x2: 4, gl.FLOAT_MAT4x3: 4,
}

// samplerType is what a GLSL sampler needs of its texture.
type samplerType struct {
	target          uint32
	integer, shadow bool
}

var samplerTypes = func() map[uint32]samplerType {
	samplers := map[uint32]samplerType{}
	// Each list has the sampler of floats, those of signed and unsigned integers, and that of shadows.
	for target, types := range map[uint32][]uint32{
		gl.TEXTURE_2D:             {gl.SAMPLER_2D, gl.INT_SAMPLER_2D, gl.UNSIGNED_INT_SAMPLER_2D, gl.SAMPLER_2D_SHADOW},
		gl.TEXTURE_2D_ARRAY:       {gl.SAMPLER_2D_ARRAY, gl.INT_SAMPLER_2D_ARRAY, gl.UNSIGNED_INT_SAMPLER_2D_ARRAY, gl.SAMPLER_2D_ARRAY_SHADOW},
		gl.TEXTURE_2D_MULTISAMPLE: {gl.SAMPLER_2D_MULTISAMPLE, gl.INT_SAMPLER_2D_MULTISAMPLE, gl.UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE},
		gl.TEXTURE_3D:             {gl.SAMPLER_3D, gl.INT_SAMPLER_3D, gl.UNSIGNED_INT_SAMPLER_3D},
		gl.TEXTURE_CUBE_MAP:       {gl.SAMPLER_CUBE, gl.INT_SAMPLER_CUBE, gl.UNSIGNED_INT_SAMPLER_CUBE, gl.SAMPLER_CUBE_SHADOW},
		textureCubeMapArray: {
			gl.SAMPLER_CUBE_MAP_ARRAY_ARB, gl.INT_SAMPLER_CUBE_MAP_ARRAY_ARB,
			gl.UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY_ARB, gl.SAMPLER_CUBE_MAP_ARRAY_SHADOW_ARB,
		},
		// No texture has these types, but their samplers too must stay off the others' units.
		gl.TEXTURE_1D:        {gl.SAMPLER_1D, gl.INT_SAMPLER_1D, gl.UNSIGNED_INT_SAMPLER_1D, gl.SAMPLER_1D_SHADOW},
		gl.TEXTURE_1D_ARRAY:  {gl.SAMPLER_1D_ARRAY, gl.INT_SAMPLER_1D_ARRAY, gl.UNSIGNED_INT_SAMPLER_1D_ARRAY, gl.SAMPLER_1D_ARRAY_SHADOW},
		gl.TEXTURE_RECTANGLE: {gl.SAMPLER_2D_RECT, gl.INT_SAMPLER_2D_RECT, gl.UNSIGNED_INT_SAMPLER_2D_RECT, gl.SAMPLER_2D_RECT_SHADOW},
		gl.TEXTURE_BUFFER:    {gl.SAMPLER_BUFFER, gl.INT_SAMPLER_BUFFER, gl.UNSIGNED_INT_SAMPLER_BUFFER},
		gl.TEXTURE_2D_MULTISAMPLE_ARRAY: {
			gl.SAMPLER_2D_MULTISAMPLE_ARRAY, gl.INT_SAMPLER_2D_MULTISAMPLE_ARRAY, gl.UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY,
		},
	} {
		for i, typ := range types {
			samplers[typ] = samplerType{target, i == 1 || i == 2, i == 3}
		}
	}
	return samplers
}()

// uploadUniforms gives the program in use the values that changed since it last ran.
func (d *backend) uploadUniforms(p *program) {
	for i := range p.uniforms {
		u := &p.uniforms[i]
		version := u.ref.Version()
		if version == u.version {
			continue
		}
		u.version = version
		words := u.ref.Value()
		count := min(u.count, len(words)/u.stride)
		if u.converts || count > 1 && u.words < u.stride {
			d.packed = d.packed[:0]
			for element := range count {
				d.packed = append(d.packed, words[element*u.stride:][:u.words]...)
			}
			words = d.packed
		}
		if u.converts {
			toIntegers(words, u.unsigned)
		}
		if count > 0 {
			u.upload(u.location, int32(count), words)
		}
	}
}

// toIntegers replaces each float by the bits of the nearest integer towards zero.
func toIntegers(words []float32, unsigned bool) {
	low, high := float64(math.MinInt32), float64(math.MaxInt32)
	if unsigned {
		low, high = 0, math.MaxUint32
	}
	for i, word := range words {
		var value int64
		if !math.IsNaN(float64(word)) {
			value = int64(min(max(float64(word), low), high))
		}
		words[i] = math.Float32frombits(uint32(value))
	}
}
