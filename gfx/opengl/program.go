//go:build cgo

package opengl

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/shader"
	"github.com/luagfx/luagfx/layout"
)

type program struct {
	name      uint32
	depthOnly bool
	inputs    []input
	uniforms  []uniformInput
	samplers  []samplerInput // by texture unit
}

// input is a vertex input. One that nothing can feed has neither an attribute nor instance data.
type input struct {
	location     uint32
	attribute    layout.Attribute // or AttributeCount
	instanceData int              // the N of i_dataN, or -1
	integer      bool
}

var (
	stageTypes = [...]uint32{shader.Vertex: gl.VERTEX_SHADER, shader.Fragment: gl.FRAGMENT_SHADER, shader.Compute: gl.COMPUTE_SHADER}
	// attributeNames is in the order of layout's attributes.
	attributeNames = strings.Fields(`a_position a_normal a_tangent a_bitangent a_color0 a_color1 a_color2 a_color3
		a_indices a_weight a_texcoord0 a_texcoord1 a_texcoord2 a_texcoord3 a_texcoord4 a_texcoord5 a_texcoord6 a_texcoord7`)
)

func (d *backend) CreateProgram(id driver.ID, stages []driver.Stage, resolve func(string) driver.Uniform) error {
	name, err := d.link(stages)
	if err != nil {
		if failure := d.Check(); failure != nil { // a device that is lost or full compiles nothing
			return failure
		}
		return driver.Refusal{Reason: err}
	}
	p := &program{name: name, depthOnly: len(stages) == 1}
	p.findInputs()
	if err := p.findUniforms(resolve); err != nil {
		gl.DeleteProgram(name)
		return driver.Refusal{Reason: err}
	}
	d.object(id).program = p
	return nil
}

func (d *backend) link(stages []driver.Stage) (uint32, error) {
	name := gl.CreateProgram()
	for _, stage := range stages {
		compiled, err := compile(stage, d.device.glslVersion())
		if err != nil {
			gl.DeleteProgram(name)
			return 0, err
		}
		gl.AttachShader(name, compiled)
		gl.DeleteShader(compiled) // once the program lets go of it
	}
	gl.LinkProgram(name)
	if parameter(gl.GetProgramiv, name, gl.LINK_STATUS) == gl.FALSE {
		defer gl.DeleteProgram(name)
		titles := make([]string, len(stages))
		for i, stage := range stages {
			titles[i] = title(stage)
		}
		return 0, fmt.Errorf("cannot link the %s:\n%s", strings.Join(titles, " and the "), infoLog(gl.GetProgramiv, gl.GetProgramInfoLog, name))
	}
	return name, nil
}

func compile(stage driver.Stage, version int) (uint32, error) {
	name := gl.CreateShader(stageTypes[stage.Stage])
	text, free := gl.Strs(stage.GLSL(version) + "\x00")
	defer free()
	gl.ShaderSource(name, 1, text, nil)
	gl.CompileShader(name)
	if parameter(gl.GetShaderiv, name, gl.COMPILE_STATUS) == gl.FALSE {
		defer gl.DeleteShader(name)
		log := infoLog(gl.GetShaderiv, gl.GetShaderInfoLog, name)
		return 0, fmt.Errorf("cannot compile the %s:\n%s%s", title(stage), log, quoteFirstLine(log, stage.Source))
	}
	return name, nil
}

func title(stage driver.Stage) string {
	if stage.Name == "" {
		return stage.Stage.String() + " shader"
	}
	return fmt.Sprintf("%v shader %q", stage.Stage, stage.Name)
}

// logPlace matches both "0:12(5):" and "0(12) :".
var logPlace = regexp.MustCompile(`\b0[:(](\d+)`)

// quoteFirstLine returns the line that a log first blames: GLSL inside a script has no numbers to look up.
func quoteFirstLine(log, source string) string {
	place := logPlace.FindStringSubmatch(log)
	if place == nil {
		return ""
	}
	lines := strings.Split(source, "\n")
	number, err := strconv.Atoi(place[1])
	if err != nil || number < 1 || number > len(lines) {
		return ""
	}
	return fmt.Sprintf("\nline %d: %.200s", number, strings.TrimSpace(lines[number-1]))
}

type getter = func(object, name uint32, value *int32)

func parameter(get getter, object, name uint32) int32 {
	var value int32
	get(object, name, &value)
	return value
}

func infoLog(get getter, read func(uint32, int32, *int32, *uint8), object uint32) string {
	const longestLog = 8 << 10
	text := make([]byte, min(parameter(get, object, gl.INFO_LOG_LENGTH), longestLog)+1)
	var length int32
	read(object, int32(len(text)), &length, &text[0])
	return strings.TrimSpace(string(text[:length]))
}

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

func (p *program) findInputs() {
	for _, v := range p.variables(gl.ACTIVE_ATTRIBUTES, gl.ACTIVE_ATTRIBUTE_MAX_LENGTH, gl.GetActiveAttrib, gl.GetAttribLocation) {
		typ := valueTypes[v.typ]
		in := input{location: uint32(v.location), attribute: layout.AttributeCount, instanceData: -1, integer: typ.integer}
		if attribute := slices.Index(attributeNames, v.name); attribute >= 0 {
			in.attribute = layout.Attribute(attribute)
		} else if digits, isData := strings.CutPrefix(v.name, "i_data"); isData {
			if n, err := strconv.ParseUint(digits, 10, 7); err == nil {
				in.instanceData = int(n)
			}
		}
		// A matrix or array of instance data takes the following vectors too.
		for range max(typ.columns, 1) * int(v.count) {
			if in.location < maxLocations {
				p.inputs = append(p.inputs, in)
			}
			if in.location, in.attribute = in.location+1, layout.AttributeCount; in.instanceData >= 0 {
				in.instanceData++
			}
		}
	}
}

func (p *program) findUniforms(resolve func(string) driver.Uniform) error {
	gl.UseProgram(p.name)
	for _, v := range p.variables(gl.ACTIVE_UNIFORMS, gl.ACTIVE_UNIFORM_MAX_LENGTH, gl.GetActiveUniform, gl.GetUniformLocation) {
		if typ, isValue := valueTypes[v.typ]; isValue {
			p.uniforms = append(p.uniforms, uniformInput{ref: resolve(v.name), location: v.location, count: int(v.count), valueType: typ})
			continue
		}
		target, isSampler := samplerTargets[v.typ]
		if !isSampler {
			continue // images keep the binding in their source
		}
		if len(p.samplers)+int(v.count) > maxUnits {
			return errors.New("a program may have at most " + strconv.Itoa(maxUnits) + " samplers")
		}
		var binding int32
		gl.GetUniformiv(p.name, v.location, &binding)
		ref, units := resolve(v.name), make([]int32, v.count)
		for element := range units {
			units[element] = int32(len(p.samplers))
			p.samplers = append(p.samplers, samplerInput{ref, target, uint32(binding), uint32(element)})
		}
		gl.Uniform1iv(v.location, v.count, &units[0])
	}
	return nil
}
