//go:build cgo

package opengl

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/shader"
	"github.com/luagfx/luagfx/layout"
)

type program struct {
	name     uint32
	title    string // for messages
	inputs   []input
	uniforms []uniformInput
	samplers []samplerInput // by texture unit

	outputs, integerOutputs channels
	pointSize               bool // the vertex shader sets it
	clipDistances           uint8
	warned                  map[string]bool
}

// input is a vertex input.
type input struct {
	location     uint32
	attribute    layout.Attribute
	instanceData int // the N of i_dataN, or -1 for an attribute
	integer      bool
}

var stageTypes = [...]uint32{shader.Vertex: gl.VERTEX_SHADER, shader.Fragment: gl.FRAGMENT_SHADER, shader.Compute: gl.COMPUTE_SHADER}

func (d *backend) CreateProgram(id driver.ID, stages []driver.Stage, resolve func(string) driver.Uniform) error {
	name, err := d.link(stages)
	if err != nil {
		if failure := d.Check(); failure != nil { // a device that is lost or full compiles nothing
			return failure
		}
		return driver.Refusal{Reason: err}
	}
	p := &program{name: name, title: titles(stages), pointSize: stages[0].PointSize, clipDistances: stages[0].ClipDistances}
	p.findOutputs(stages[len(stages)-1].Outputs)
	if err := cmp.Or(p.findInputs(), p.findUniforms(stages, resolve)); err != nil {
		gl.DeleteProgram(name)
		return driver.Refusal{Reason: err}
	}
	d.Destroy(id)
	d.object(id).program = p
	return nil
}

func (d *backend) link(stages []driver.Stage) (uint32, error) {
	noteActivity("compiling the ", titles(stages))
	name := gl.CreateProgram()
	for _, stage := range stages {
		compiled, err := compile(stage, d.device.glslVersion())
		if err != nil {
			gl.DeleteProgram(name)
			return 0, err
		}
		gl.AttachShader(name, compiled)
		gl.DeleteShader(compiled) // once the program lets go of it
		bindOutputs(name, stage.Outputs)
	}
	gl.LinkProgram(name)
	if parameter(gl.GetProgramiv, name, gl.LINK_STATUS) == gl.FALSE {
		defer gl.DeleteProgram(name)
		return 0, fmt.Errorf("cannot link the %s:\n%s", titles(stages), infoLog(gl.GetProgramiv, gl.GetProgramInfoLog, name))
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
		return 0, fmt.Errorf("cannot compile the %s:\n%s%s", title(stage), namePlaces(log, stage.Shader), quoteFirstLine(log, stage.Shader))
	}
	return name, nil
}

func title(stage driver.Stage) string {
	if stage.Name == "" {
		return stage.Stage.String() + " shader"
	}
	return fmt.Sprintf("%v shader %q", stage.Stage, stage.Name)
}

func titles(stages []driver.Stage) string {
	if len(stages) == 1 {
		return title(stages[0])
	}
	return title(stages[0]) + " and the " + title(stages[1])
}

// warn notes a mistake of the program in use, unless it was noted before. The subject stands first in the message.
func (d *backend) warn(subject, problem string) {
	if p := d.program; !p.warned[subject] {
		if p.warned == nil {
			p.warned = map[string]bool{}
		}
		p.warned[subject] = true
		d.warnings = append(d.warnings, fmt.Sprintf("%s %s (in the %s)", subject, problem, p.title))
	}
}

func (d *backend) Warnings() (warnings []string) {
	warnings, d.warnings = d.warnings, nil
	return warnings
}

// logPlace matches the "0:12" of Mesa, AMD, Intel and Apple, and the "0(12)" of NVIDIA.
var logPlace = regexp.MustCompile(`(?m)(^|^\w+: )0(?::(\d+)|\((\d+)\))`)

func lineOf(place []string) int {
	number, _ := strconv.Atoi(place[2] + place[3]) // 0 is no line
	return number
}

// namePlaces leads a log's lines back to the files that were included.
func namePlaces(log string, source *shader.Shader) string {
	return logPlace.ReplaceAllStringFunc(log, func(text string) string {
		place := logPlace.FindStringSubmatch(text)
		path, number := source.Origin(lineOf(place))
		if path == "" && number == lineOf(place) {
			return text
		}
		return fmt.Sprintf("%s%s:%d", place[1], cmp.Or(path, "0"), number)
	})
}

// quoteFirstLine returns the line that a log first blames: GLSL inside a script has no numbers to look up.
func quoteFirstLine(log string, source *shader.Shader) string {
	place, lines := logPlace.FindStringSubmatch(log), strings.Split(source.Source, "\n")
	if place == nil || lineOf(place) < 1 || lineOf(place) > len(lines) {
		return ""
	}
	return fmt.Sprintf("\n%s: %.200s", shader.Place(source.Origin(lineOf(place))), strings.TrimSpace(lines[lineOf(place)-1]))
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
