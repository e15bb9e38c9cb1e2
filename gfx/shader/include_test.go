package shader

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// load parses dir/main.frag.
func load(main string, files map[string]string) (*Shader, error) {
	text, err := File{Path: "dir/main.frag", Data: []byte(main), Read: func(path string) ([]byte, error) {
		if contents, found := files[path]; found {
			return []byte(contents), nil
		}
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}}.Expand()
	if err != nil {
		return nil, err
	}
	return text.Parse()
}

func TestEveryLineLeadsBackToItsFile(t *testing.T) {
	files := map[string]string{
		"dir/main.frag": `#version 330
#extension GL_GOOGLE_include_directive : require
#include "lib/a.glsl" /* a comment
	of two lines */
uniform vec4 main_5;
// #include "absent"
#ifdef NEVER
#include "absent"
#endif
  #  include <lib\b.glsl>
#include "./lib/../lib/a.glsl"
uniform vec4 main_12; void main() {}
#include "../top.glsl"`,
		"dir/lib/a.glsl": "#version 330\n#pragma once\nuniform vec4 a_3;\n#include \"b.glsl\"\nuniform vec4 a_5; // no line end \\",
		"dir/lib/b.glsl": "#ifndef B\n#define B\n#include \"a.glsl\"\n#include \"b.glsl\"\nuniform vec4 b_5;\n#endif",
		"top.glsl":       "\nuniform vec4 top_2;",
	}
	for _, saved := range []func(string) string{
		func(text string) string { return text },
		func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") + "\r\n" },
	} {
		variant := map[string]string{}
		for name, text := range files {
			variant[name] = saved(text)
		}
		s, err := load(variant["dir/main.frag"], variant)
		require.NoError(t, err)
		var places []string
		for _, u := range s.Uniforms {
			places = append(places, u.Name+" "+Place(s.Origin(lineNumber(s.Source, strings.Index(s.Source, u.Name)))))
		}
		assert.Equal(t, []string{
			"a_3 dir/lib/a.glsl:3", "b_5 dir/lib/b.glsl:5", "a_5 dir/lib/a.glsl:5", "main_5 dir/main.frag:5", "main_12 dir/main.frag:12", "top_2 top.glsl:2",
		}, places)
		assert.Equal(t, 1, strings.Count(s.Source, "#version"))
		assert.NotContains(t, s.Source, "GOOGLE")
	}
}

func TestBadIncludes(t *testing.T) {
	files := map[string]string{
		"dir/loop": `#include "loop"`, "dir/lost": "\n\n#include \"absent\"", "dir/binary": "\x01\x00\x02",
		"dir/stage": "\n#pragma shader_stage(pixel)", "dir/large": strings.Repeat(" ", MaxSize), "dir/twice30": "",
	}
	for i := range 30 {
		files[fmt.Sprint("dir/twice", i)] = strings.Repeat(fmt.Sprintf("#include \"twice%d\"\n", i+1), 2)
	}
	for operand, want := range map[string]string{
		`"loop"`:   "dir/loop:1: includes nest more than 32 deep",
		`"lost"`:   "dir/lost:3: dir/absent: file does not exist",
		`"binary"`: "dir/main.frag:2: dir/binary is not text",
		`"stage"`:  `dir/stage:2: unknown stage "pixel"`,
		`"large"`:  "more than the limit",
		`"twice0"`: "more than 4096 includes",
		`lost`:     `dir/main.frag:2: expected #include "file"`,
		``:         `dir/main.frag:2: expected #include "file"`,
	} {
		_, err := load("void main() {}\n#include "+operand, files)
		assert.ErrorContains(t, err, want)
	}
	_, err := Parse([]byte("#include \"a\"\nvoid main() {}"))
	assert.ErrorContains(t, err, `line 1: cannot include "a"`)
}
