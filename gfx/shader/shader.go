// Package shader reads shaders, as plain GLSL or in the container that bgfx's shaderc writes, and
// adapts their text to the GLSL version of a core OpenGL context.
//
// Start with [Parse], then give [Shader.GLSL] to the driver. A Shader owns its memory and does
// not change, so any goroutine may use it. The package compiles nothing: mistakes in the GLSL
// itself come from the driver, under the line numbers of the original text.
package shader

import (
	"errors"
	"fmt"
)

// MaxSize limits the bytes in a shader.
const MaxSize = 16 << 20

// Stage is the part of the pipeline that a shader runs in.
type Stage uint8

// The stages. The zero Stage is none of them.
const (
	Vertex Stage = iota + 1
	Fragment
	Compute
)

var stageNames = [...]string{0: "unknown", Vertex: "vertex", Fragment: "fragment", Compute: "compute"}

// String returns "vertex", "fragment" or "compute".
func (s Stage) String() string {
	if int(s) >= len(stageNames) {
		s = 0
	}
	return stageNames[s]
}

// UniformType is the type under which a uniform is registered and set.
type UniformType uint8

// The uniform types. Plain GLSL's other scalars and vectors, and its mat2, are of type Vec4, and take
// its leading components.
const (
	Sampler UniformType = iota
	Vec4
	Mat3
	Mat4
)

var uniformTypeNames = [...]string{Sampler: "sampler", Vec4: "vec4", Mat3: "mat3", Mat4: "mat4"}

// String returns "sampler", "vec4", "mat3" or "mat4".
func (t UniformType) String() string {
	if int(t) >= len(uniformTypeNames) {
		return "unknown"
	}
	return uniformTypeNames[t]
}

// Uniform is a uniform that a shader declares.
type Uniform struct {
	Name  string
	Type  UniformType
	Count int // array length, at least 1
}

// Shader is one parsed shader.
type Shader struct {
	Stage  Stage
	Source string // the GLSL as written, with its includes, and line feeds for line ends

	// Uniforms is in file order and includes the predefined ones. It can fall short of what the
	// linked program uses: the table is empty in bgfx's older compute shaders.
	Uniforms []Uniform

	// Preset names the uniforms to which the text gives a value or a binding.
	Preset []string

	// Outputs are those of a fragment shader.
	Outputs []Output
	// PointSize says that a vertex shader sets the size of points, and ClipDistances has a bit for each that it sets.
	PointSize     bool
	ClipDistances uint8

	// Container is the version of bgfx's container, or 0 for plain GLSL, which has no hashes.
	Container             int
	InputHash, OutputHash uint32 // identify the varyings read and written

	// What the code uses of older GLSL's outputs. It broadcasts if gl_FragColor is its only one.
	fragColor, broadcasts bool
	fragData              uint8 // a bit for each element

	runs []run
}

// Parse reads a bgfx container of version 5 to 11, or plain GLSL.
//
// The stage of plain GLSL is that of a line "#pragma shader_stage(vertex)" (or fragment, or
// compute) if there is one. Otherwise text that declares a local_size is a compute shader, text
// that mentions gl_Position is a vertex shader, and the rest are fragment shaders.
func Parse(data []byte) (*Shader, error) {
	text, err := File{Data: data}.Expand()
	if err != nil {
		return nil, err
	}
	return text.Parse()
}

// Parse is the function [Parse] for a text that may have had includes.
func (t Text) Parse() (parsed *Shader, err error) {
	switch {
	case len(t.Bytes) > MaxSize:
		err = fmt.Errorf("%d bytes is more than the limit of %d", len(t.Bytes), MaxSize)
	case containerStage(t.Bytes) != 0:
		parsed, err = parseContainer(t.Bytes)
	default:
		parsed, err = parsePlain(t.Bytes)
	}
	if mistake, ok := errors.AsType[*lineError](err); ok {
		mistake.path, mistake.line = origin(t.runs, mistake.line)
	}
	if err != nil {
		return nil, fmt.Errorf("shader: %w", err)
	}
	parsed.runs = t.runs
	return parsed, nil
}

// ErrMismatch is the error for two containers that were compiled with different varyings.
var ErrMismatch = errors.New("the vertex shader's outputs do not match the fragment shader's inputs")

// CheckInterface reports whether the hashes allow the two shaders in one program. Plain GLSL
// has none, and is left to the linker.
func CheckInterface(vertex, fragment *Shader) error {
	if vertex.Container != 0 && fragment.Container != 0 && vertex.OutputHash != fragment.InputHash {
		return fmt.Errorf("%w (hashes %08x and %08x)", ErrMismatch, vertex.OutputHash, fragment.InputHash)
	}
	return nil
}
