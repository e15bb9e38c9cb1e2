package shader

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func ExampleParse() {
	s, err := Parse([]byte("uniform vec4 u_tint;\nvoid main() { gl_FragColor = u_tint; }"))
	if err != nil {
		panic(err)
	}
	fmt.Println(s.Stage, s.Uniforms)
	fmt.Println(s.GLSL(330))
	// Output:
	// fragment [{u_tint vec4 1}]
	// #version 330 core
	// #line 1
	// vec4 lg_FragColor;
	// #line 1
	// uniform vec4 u_tint;
	// void lg_m() { lg_FragColor = u_tint; }
	//
	// layout(location = 0) out vec4 lg_colors[8];
	// void main() { lg_m(); lg_colors = vec4[](lg_FragColor, lg_FragColor, lg_FragColor, lg_FragColor, lg_FragColor, lg_FragColor, lg_FragColor, lg_FragColor); }
}

const oldFragment = `// A comment that mentions gl_Position and varying.
#ifdef GL_ES
#extension GL_EXT_shader_texture_lod : enable
#endif
varying highp vec2 v_uv; /* two
lines */ uniform sampler2D s_color;
uniform sampler2DShadow s_shadow;
void main() {
	vec4 my_texture2D = texture2DLodEXT(s_color, v_uv, 0.0);
	gl_FragData[2] = my_texture2D * shadow2D(s_shadow, vec3(v_uv, 1.0)).x;
}
`

func container(magic string, version byte, code string) []byte {
	data := append([]byte(magic), version, 1, 0, 0, 0)
	if version >= 6 {
		data = append(data, 2, 0, 0, 0)
	}
	data = append(data, 3, 0)
	rest := make([]byte, map[byte]int{3: 4, 5: 4, 6: 4, 7: 4, 8: 6, 9: 6, 10: 8, 11: 8}[version])
	data = slices.Concat(data, []byte("\x03s_a\x30\x00"), rest, []byte("\x03end\x01\x00"), rest, []byte("\x03u_b\x04\x20"), rest)
	return append(binary.LittleEndian.AppendUint32(data, uint32(len(code))), code+"\x00"...)
}

func parse(t *testing.T, data string) *Shader {
	t.Helper()
	s, err := Parse([]byte(data))
	require.NoError(t, err)
	return s
}

func TestContainerVersions(t *testing.T) {
	for version := byte(5); version <= 11; version++ {
		file := container("VSH", version, "void main() {}")
		want := &Shader{
			Stage: Vertex, Source: "void main() {}", Container: int(version), InputHash: 1, OutputHash: 2,
			Uniforms: []Uniform{{"s_a", Sampler, 1}, {"u_b", Mat4, 32}},
		}
		if version == 5 {
			want.OutputHash = 1
		}
		assert.Equal(t, want, parse(t, string(file)))
		for size := 4; size < len(file)-1; size++ {
			_, err := Parse(file[:size:size])
			require.ErrorContains(t, err, "cut short")
		}
	}
	assert.Equal(t, Compute, parse(t, string(container("CSH", 3, "x"))).Stage)
}

func TestCheckInterface(t *testing.T) {
	vertex, fragment := parse(t, string(container("VSH", 11, ""))), parse(t, string(container("FSH", 11, "")))
	require.ErrorIs(t, CheckInterface(vertex, fragment), ErrMismatch)
	require.NoError(t, CheckInterface(vertex, parse(t, oldFragment)))
	fragment.InputHash = vertex.OutputHash
	require.NoError(t, CheckInterface(vertex, fragment))
}

func TestRefusals(t *testing.T) {
	for want, data := range map[string]string{
		"is empty":                      " // nothing\n",
		"version 4 is not supported":    string(container("VSH", 4, "")),
		"version 12 is not supported":   string(container("FSH", 12, "")),
		"for another back end":          string(container("FSH", 11, "DXBC\x00\x01")),
		"neither GLSL nor":              "\x03\x02\x23\x07\x00\x00main",
		`"shaders/a.vert" has no main`:  "shaders/a.vert",
		"compile it with shaderc":       "$input a_position\nvoid main() {}",
		`line 2: unknown stage "pixel"`: "\n#pragma shader_stage(pixel)\nvoid main() {}",
		"more than the limit":           strings.Repeat(" ", MaxSize+1),
	} {
		_, err := Parse([]byte(data))
		assert.ErrorContains(t, err, want)
	}
}

func TestStage(t *testing.T) {
	for source, want := range map[string]Stage{
		oldFragment:                                            Fragment,
		"void main() { gl_Position = vec4(0); }":               Vertex,
		"layout(local_size_x = 8) in; void main() {}":          Compute,
		"#pragma shader_stage(compute)\nvoid main() {}":        Compute,
		"// \\\n gl_Position\nvoid main() { my_gl_Position; }": Fragment,
	} {
		assert.Equal(t, want, parse(t, source).Stage, source)
	}
}

func TestPlainUniforms(t *testing.T) {
	s := parse(t, `
		#define LIGHTS 4
		const int BONES = 0x10;
		// uniform vec4 u_comment;
		uniform highp vec4 u_a = vec4(1, BONES, 3, 4), u_lights[LIGHTS];
		uniform mat4[BONES] u_bones;
		uniform mat3 u_sum[LIGHTS + 1];
		uniform float u_time;
		layout(binding = 1) uniform usampler2D s_ids;
		layout(r32f) uniform image2D s_image;
		uniform Block { vec4 member; };
		uniform ivec2 u_size;
		#if 0
		uniform vec4 u_dead;
		#elif defined GL_ARB_only_the_device_knows
		uniform vec4 u_either; uniform vec4 u_both[2];
		#else
		uniform mat4 u_either; uniform vec4 u_both[3];
		#endif
		void main() {}`)
	assert.Equal(t, []Uniform{
		{"u_a", Vec4, 1}, {"u_lights", Vec4, 4}, {"u_bones", Mat4, 16}, {"u_sum", Mat3, 5},
		{"u_time", Vec4, 1}, {"s_ids", Sampler, 1}, {"u_size", Vec4, 1}, {"u_both", Vec4, 3},
	}, s.Uniforms)
	assert.Equal(t, []string{"u_a", "s_ids"}, s.Preset)
}

func TestTextAsEditorsSaveIt(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(oldFragment)
	require.NoError(t, err)
	for _, variant := range []string{
		"\uFEFF" + oldFragment, strings.ReplaceAll(oldFragment, "\n", "\r\n"), strings.ReplaceAll(oldFragment, "\n", "\r"),
		utf16, oldFragment + "\x00",
	} {
		assert.Equal(t, parse(t, oldFragment), parse(t, variant))
	}
}

// numbered returns each line of glsl, with single spaces, and the number a driver gives it.
func numbered(glsl string) map[string]int {
	lines, number := map[string]int{}, 1
	for text := range strings.Lines(glsl) {
		text = strings.Join(strings.Fields(text), " ")
		lines[text] = number
		number++
		if next, ok := strings.CutPrefix(text, "#line "); ok {
			number, _ = strconv.Atoi(next)
		}
	}
	return lines
}

func TestOldDialect(t *testing.T) {
	glsl := parse(t, oldFragment).GLSL(430)
	assert.True(t, strings.HasPrefix(glsl, "#version 430 core\n"))
	assert.Contains(t, glsl, "#define lg_shadow2D(s, c) vec4(texture(s, c))\n")
	assert.Contains(t, glsl, "#endif\nlayout(location = 0) out vec4 lg_FragData[3];\n")
	assert.NotContains(t, glsl, "FragColor")
	lines := numbered(glsl)
	assert.Equal(t, 5, lines["in highp vec2 v_uv; /* two"])
	assert.Equal(t, 9, lines["vec4 my_texture2D = textureLod (s_color, v_uv, 0.0);"])
	assert.Equal(t, 10, lines["lg_FragData[2] = my_texture2D * lg_shadow2D(s_shadow, vec3(v_uv, 1.0)).x;"])

	lines = numbered(parse(t, "// header\n#version 120\nattribute vec4 a; varying vec4 v;\nvoid main() {}").GLSL(330))
	assert.Equal(t, 3, lines["in vec4 a; out vec4 v;"])
	assert.NotContains(t, lines, "#version 120")
}

func TestOtherDialects(t *testing.T) {
	versioned := "#version 430\n#define texture2D texture\nvoid main() { texture2D; }\n"
	assert.Equal(t, versioned, parse(t, versioned).GLSL(330))

	lines := numbered(parse(t, string(container("CSH", 11, versioned))).GLSL(430))
	assert.Contains(t, lines, "#define texture2DArrayLodOffset textureLodOffset")
	assert.Equal(t, 3, lines["void main() { texture2D; }"])

	current := parse(t, "uniform vec4 bgfx_ndc;\nout vec4 bgfx_FragColor;\nvoid main() {}").GLSL(430)
	assert.Equal(t, 1, numbered(current)["const vec4 bgfx_ndc = vec4(2.0, 1.0, 1.0, 0.5);"])
	assert.NotContains(t, current, "lg_Frag")

	own := "#define gl_FragColor color\nout vec4 color;\nvoid main() { gl_FragColor; }"
	assert.Equal(t, "#version 330 core\n#line 1\n"+own, parse(t, own).GLSL(330))
}

func TestPreprocessing(t *testing.T) {
	for source, want := range map[string]string{
		"#define A B + B\n#define B (A)\nA":                                       "( A ) + ( A )",
		"#define F(a, b) a##b G\n#define G(x) [x]\n#define N 2\nF(u_, N)(N) F":    "u_N [ 2 ] F",
		"#define F(x) x x\nF(F((1, 2)\n))":                                        "( 1 , 2 ) ( 1 , 2 ) ( 1 , 2 ) ( 1 , 2 )",
		"#define A 1\n#undef A\n#ifndef A\nA\n#else\nB\n#endif":                   "A",
		"#if 1 + 2 * 3 == 7 && !defined(X) && 1 << 2 >= 4\na\n#elif 1\nb\n#endif": "a",
		"#if 0\n#if 1\na\n#else\nb\n#endif\n#elif __VERSION__ >= 130\nc\n#endif":  "c",
		"#if __VERSION__ >= 400\na\n#else\nb\n#endif":                             "a b",
		"#version 100\n#if GL_ES && __VERSION__ == 100\na\n#else\nb\n#endif":      "a",
		"#ifdef GL_ARB_x\n#define A 1 2\n#else\n#define A 3\n#endif\nA":           "1 2",
	} {
		tokens, err := preprocess(source, scan(source))
		require.NoError(t, err)
		var words []string
		for _, t := range tokens {
			words = append(words, t.text)
		}
		assert.Equal(t, want, strings.Join(words, " "), source)
	}
}

func TestOutputs(t *testing.T) {
	assert.Equal(t, []Output{
		{Name: "a", Location: 0, Written: 1, Components: 3}, {Name: "b", Location: 3, Written: 0b101, Components: 4},
		{Name: "id", Location: 2, Written: 1, Components: 1, Integer: true}, {Name: "unused", Location: 6, Components: 4},
	}, parse(t, `#define ID (1 + 1)
		out vec3 a; out highp vec4 b[3]; layout(location = ID) out uint id; out vec4 unused;
		void f(out vec4 parameter) {}
		void main() { a[2] = 1.0; b[0] = b[2] = vec4(0); id = 1u; }`).Outputs)

	vertex := parse(t, "out float gl_ClipDistance[3]; void main() { gl_Position; gl_PointSize; for (;;) gl_ClipDistance[i]; }")
	assert.Equal(t, []any{true, uint8(0b111)}, []any{vertex.PointSize, vertex.ClipDistances})
	assert.False(t, parse(t, "void main() { gl_Position;\n#if 0\ngl_PointSize;\n#endif\n}").PointSize)
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("#define F(a,b) a##b\n#if defined(F) && 1 << 2 > F(1,)\nlayout(location=F(,1)) out vec4 c[2];\n#else\n#endif\nvoid main(){c[0];}"))
	f.Add([]byte(oldFragment))
	f.Add([]byte("#version 100\n#define N 2\nuniform vec4 bgfx_ndc; uniform mat4 a[N], b;void main(){gl_FragColor;}"))
	f.Add(container("VSH", 5, oldFragment))
	f.Add(container("CSH", 11, "#version 430\nvoid main() {}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Parse(data)
		if err != nil {
			return
		}
		glsl := s.GLSL(430)
		require.NotContains(t, glsl, "\x00")
		require.Equal(t, "version", scan(glsl)[0].directive())
		for _, uniform := range s.Uniforms {
			require.Positive(t, uniform.Count)
		}
	})
}
