package shader

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func parsePlain(data []byte) (*Shader, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	source := lineFeeds.Replace(strings.TrimRight(string(text), "\x00"))
	lines := scan(source)
	switch {
	case len(lines) == 0:
		return nil, errors.New("the source is empty")
	case strings.Contains(source, "\x00"):
		return nil, fmt.Errorf("binary data starting with %q is neither GLSL nor a bgfx container", data[:min(len(data), 8)])
	case lines[0].word(0) == "$":
		return nil, errors.New("this is a bgfx .sc source: compile it with shaderc, or write plain GLSL")
	case !mentions(lines, "main"):
		return nil, fmt.Errorf("the text starting with %.40q has no main function (expected GLSL source, not a file name)", source)
	}
	stage, err := findStage(source, lines)
	if err != nil {
		return nil, err
	}
	return &Shader{Stage: stage, Source: source, Uniforms: findUniforms(lines)}, checkDepth(source, lines)
}

func mentions(lines []line, words ...string) bool {
	return slices.ContainsFunc(lines, func(l line) bool {
		return slices.ContainsFunc(l.tokens, func(t token) bool { return slices.Contains(words, t.text) })
	})
}

func findStage(source string, lines []line) (Stage, error) {
	for _, l := range lines {
		if l.directive() != "pragma" || l.word(2) != "shader_stage" {
			continue
		}
		if stage := slices.Index(stageNames[:], l.word(4)); stage > 0 {
			return Stage(stage), nil
		}
		return 0, fmt.Errorf("line %d: unknown stage %q (expected #pragma shader_stage(vertex), fragment or compute)",
			lineNumber(source, l.tokens[0].offset), l.word(4))
	}
	switch {
	case mentions(lines, "local_size_x", "local_size_y", "local_size_z"):
		return Compute, nil
	case mentions(lines, "gl_Position", "attribute"):
		return Vertex, nil
	}
	return Fragment, nil
}

// findUniforms lists the declarations that have a UniformType. It does not run the preprocessor,
// so a name that is declared with two types, in two branches of an #if, is left out.
func findUniforms(lines []line) []Uniform {
	var uniforms []Uniform
	tokens := code(lines)
	constants := findConstants(lines, tokens)
	position, ambiguous := map[string]int{}, map[string]bool{}
	for i, t := range tokens {
		if t.text != "uniform" {
			continue
		}
		for _, u := range declared(statement(tokens[i+1:]), constants) {
			if at, seen := position[u.Name]; seen {
				uniforms[at].Count = max(uniforms[at].Count, u.Count)
				ambiguous[u.Name] = ambiguous[u.Name] || uniforms[at].Type != u.Type
				continue
			}
			position[u.Name] = len(uniforms)
			uniforms = append(uniforms, u)
		}
	}
	return slices.DeleteFunc(uniforms, func(u Uniform) bool { return ambiguous[u.Name] })
}

// statement cuts tokens at the end of a declaration. Stopping at the next "uniform" as well keeps
// the whole search linear when semicolons are missing.
func statement(tokens []token) []token {
	if end := slices.IndexFunc(tokens, func(t token) bool { return t.text == ";" || t.text == "uniform" }); end >= 0 {
		return tokens[:end]
	}
	return tokens
}

// declared reads what follows the keyword, as in "highp vec4 a[2], b = vec4(0, 0, 0, 1)".
func declared(tokens []token, constants map[string]int) []Uniform {
	if slices.Contains([]string{"lowp", "mediump", "highp"}, word(tokens, 0)) {
		tokens = tokens[1:]
	}
	uniformType, ok := typeNamed(word(tokens, 0))
	if !ok {
		return nil
	}
	// An array length that is not a plain number counts as 1; creating the uniform can raise it.
	length := func(bracket, otherwise int) int {
		if word(tokens, bracket) == "[" && word(tokens, bracket+2) == "]" {
			return max(integer(word(tokens, bracket+1), constants), 1)
		}
		return otherwise
	}
	var uniforms []Uniform
	depth, wantName := 0, true
	for i := 1; i < len(tokens); i++ {
		switch text := tokens[i].text; {
		case text == "(" || text == "[" || text == "{":
			depth++
		case text == ")" || text == "]" || text == "}":
			depth--
		case depth == 0 && text == ",":
			wantName = true
		case depth == 0 && wantName && isIdentifier(text):
			uniforms = append(uniforms, Uniform{Name: text, Type: uniformType, Count: length(i+1, length(1, 1))})
			wantName = false
		}
	}
	return uniforms
}

func typeNamed(name string) (UniformType, bool) {
	switch name {
	case "float", "vec2", "vec3", "vec4":
		return Vec4, true
	case "mat3", "mat3x3":
		return Mat3, true
	case "mat4", "mat4x4":
		return Mat4, true
	}
	dimensions, isSampler := strings.CutPrefix(strings.TrimLeft(name, "iu"), "sampler")
	return Sampler, isSampler && dimensions != ""
}

// findConstants collects "#define N 4" and "const int N = 4;", which give arrays their lengths.
func findConstants(lines []line, tokens []token) map[string]int {
	constants := map[string]int{}
	for _, l := range lines {
		if l.directive() == "define" && len(l.tokens) == 4 {
			constants[l.word(2)] = integer(l.word(3), constants)
		}
	}
	for i, t := range tokens {
		if t.text == "const" && word(tokens, i+3) == "=" && word(tokens, i+5) == ";" {
			constants[word(tokens, i+2)] = integer(word(tokens, i+4), constants)
		}
	}
	return constants
}

// integer returns the value of a literal or a named constant, or 0 if it has none below 65536.
func integer(text string, constants map[string]int) int {
	if value, err := strconv.ParseUint(strings.TrimRight(text, "uU"), 0, 16); err == nil {
		return int(value)
	}
	return constants[text]
}
