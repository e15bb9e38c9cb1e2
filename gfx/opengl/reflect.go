//go:build cgo

package opengl

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/shader"
	"github.com/luagfx/luagfx/layout"
)

// This file finds what a linked program reads and writes, and refuses what nothing could feed.

// variable is an active input or uniform.
type variable struct {
	name     string // without a trailing [0]
	location int32
	count    int32
	typ      uint32
}

// variables lists those that have a location, which built-ins and members of blocks do not.
func (p *program) variables(counted, longest uint32,
	describe func(uint32, uint32, int32, *int32, *int32, *uint32, *uint8), locate func(uint32, *uint8) int32,
) []variable {
	var list []variable
	text := make([]byte, parameter(gl.GetProgramiv, p.name, longest)+1)
	for i := range parameter(gl.GetProgramiv, p.name, counted) {
		var v variable
		var length int32
		describe(p.name, uint32(i), int32(len(text)), &length, &v.count, &v.typ, &text[0])
		v.name, v.location = shader.SourceName(strings.TrimSuffix(string(text[:length]), "[0]")), locate(p.name, &text[0])
		if v.location >= 0 {
			list = append(list, v)
		}
	}
	return list
}

func (p *program) findUniforms(stages []driver.Stage, resolve func(string) driver.Uniform) error {
	if parameter(gl.GetProgramiv, p.name, gl.ACTIVE_UNIFORM_BLOCKS) > 0 {
		return errors.New("the program has a uniform block, which nothing can feed; declare its members as plain uniforms")
	}
	// bgfx's own shaders expect the bits of a float in an integer.
	byValue := slices.ContainsFunc(stages, func(s driver.Stage) bool { return s.Container == 0 })
	gl.UseProgram(p.name)
	for _, v := range p.variables(gl.ACTIVE_UNIFORMS, gl.ACTIVE_UNIFORM_MAX_LENGTH, gl.GetActiveUniform, gl.GetUniformLocation) {
		typ, isValue := valueTypes[v.typ]
		sampler, isSampler := samplerTypes[v.typ]
		isImage := v.typ >= gl.IMAGE_1D && v.typ <= gl.UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY // it keeps the binding in its source
		switch {
		case isValue:
			p.uniforms = append(p.uniforms, uniformInput{ref: resolve(v.name), location: v.location, count: int(v.count), valueType: typ, converts: typ.integer && byValue})
		case isSampler && len(p.samplers)+int(v.count) > maxUnits:
			return fmt.Errorf("a program may have at most %d samplers", maxUnits)
		case isSampler:
			p.addSampler(v, samplerInput{samplerType: sampler, name: v.name, ref: resolve(v.name)})
		case !isImage && !slices.ContainsFunc(stages, func(s driver.Stage) bool { return slices.Contains(s.Preset, v.name) }):
			return fmt.Errorf("the uniform %s has a type that nothing can set; use a vector, a square matrix or a sampler", v.name)
		}
	}
	return nil
}

func (p *program) addSampler(v variable, s samplerInput) {
	var binding int32
	gl.GetUniformiv(p.name, v.location, &binding)
	units := make([]int32, v.count)
	for element := range units {
		units[element], s.firstStage, s.element = int32(len(p.samplers)), uint32(binding), uint32(element)
		p.samplers = append(p.samplers, s)
	}
	gl.Uniform1iv(v.location, v.count, &units[0])
}

// attributeNames is in the order of layout's attributes.
var attributeNames = strings.Fields(`a_position a_normal a_tangent a_bitangent a_color0 a_color1 a_color2 a_color3
	a_indices a_weight a_texcoord0 a_texcoord1 a_texcoord2 a_texcoord3 a_texcoord4 a_texcoord5 a_texcoord6 a_texcoord7`)

func (p *program) findInputs() error {
	for _, v := range p.variables(gl.ACTIVE_ATTRIBUTES, gl.ACTIVE_ATTRIBUTE_MAX_LENGTH, gl.GetActiveAttrib, gl.GetAttribLocation) {
		typ, known := valueTypes[v.typ]
		columns := max(typ.columns, nonSquareColumns[v.typ], 1) * int(v.count)
		attribute := slices.Index(attributeNames, v.name)
		digits, isData := strings.CutPrefix(v.name, "i_data")
		first, err := strconv.ParseUint(digits, 10, 7)
		switch isData = isData && err == nil; {
		case !isData && attribute < 0:
			return fmt.Errorf("the vertex shader reads %s, which nothing can feed; name it i_dataN or one of %s", v.name, strings.Join(attributeNames, " "))
		case !known && nonSquareColumns[v.typ] == 0:
			return fmt.Errorf("the vertex shader reads %s as doubles, which nothing can feed", v.name)
		case isData && typ.integer:
			return fmt.Errorf("the vertex shader reads %s as integers, but instance data is floats; use int() or floatBitsToInt()", v.name)
		case !isData && columns > 1:
			return fmt.Errorf("the vertex shader reads %s as a matrix or array, but an attribute is one vector", v.name)
		case !isData:
			p.inputs = append(p.inputs, input{uint32(v.location), layout.Attribute(attribute), -1, typ.integer})
			continue
		}
		for i := range min(columns, maxLocations-int(v.location)) { // a matrix or array takes the following vectors too
			p.inputs = append(p.inputs, input{location: uint32(int(v.location) + i), instanceData: int(first) + i})
		}
	}
	return nil
}

// bindOutputs gives those without a location theirs, which the linker would otherwise choose.
func bindOutputs(name uint32, outputs []shader.Output) {
	for _, o := range outputs {
		if o.Name != "" && o.Location < driver.MaxAttachments {
			for _, compiled := range shader.CompiledNames(o.Name) {
				gl.BindFragDataLocation(name, uint32(o.Location), gl.Str(compiled+"\x00"))
			}
		}
	}
}

func (p *program) findOutputs(outputs []shader.Output) {
	for _, o := range outputs {
		if linked := gl.GetFragDataLocation(p.name, gl.Str(o.Name+"\x00")); linked >= 0 {
			o.Location = int(linked)
		}
		for element := range driver.MaxAttachments {
			if o.Written>>element&1 == 0 {
				continue
			}
			shift := 4 * (o.Location + element)
			if p.outputs |= (1<<o.Components - 1) << shift; o.Integer {
				p.integerOutputs |= 0xf << shift
			}
		}
	}
}
