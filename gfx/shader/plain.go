package shader

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func decodeText(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return lineFeeds.Replace(strings.TrimRight(string(text), "\x00")), err
}

func parsePlain(data []byte) (*Shader, error) {
	source, err := decodeText(data)
	if err != nil {
		return nil, err
	}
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
	c, err := readCode(source, lines)
	if err != nil {
		return nil, err
	}
	s := &Shader{Source: source}
	if s.Stage, err = findStage(source, lines, c.tokens); err != nil {
		return nil, err
	}
	s.Uniforms, s.Preset = c.uniforms()
	c.describeOutputs(s)
	return s, nil
}

func mentions(lines []line, words ...string) bool {
	return slices.ContainsFunc(lines, func(l line) bool { return has(l.tokens, words...) })
}

func findStage(source string, lines []line, code []token) (Stage, error) {
	for _, l := range lines {
		if l.directive() != "pragma" || l.word(2) != "shader_stage" {
			continue
		}
		if stage := slices.Index(stageNames[:], l.word(4)); stage > 0 {
			return Stage(stage), nil
		}
		return 0, errorAt(source, l.tokens[0], "unknown stage %q (expected #pragma shader_stage(vertex), fragment or compute)", l.word(4))
	}
	switch {
	case has(code, "local_size_x", "local_size_y", "local_size_z"):
		return Compute, nil
	case has(code, "gl_Position", "attribute"):
		return Vertex, nil
	}
	return Fragment, nil
}
