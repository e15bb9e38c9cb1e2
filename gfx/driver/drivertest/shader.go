package drivertest

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/shader"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/layout"
)

func testVertexShadersSetPointSizeAndClipDistances(s *scene) {
	point := must(s.CreateVertexBuffer(data([]float32{0, 0, 0}), positions, 0))
	sized := s.program("in vec3 a_position; void main() { gl_Position = vec4(a_position, 1); gl_PointSize = 8.0; }", tintFS)
	clipped := s.program("in vec3 a_position; void main() { gl_Position = vec4(a_position, 1); gl_ClipDistance[1] = a_position.x; }", tintFS)
	points := pipeline.WriteRGB.WithPrimitive(pipeline.Points).WithPointSize(2)
	s.ok(s.SetUniform(s.tint, red), s.SetState(points, 0), s.SetVertexBuffer(0, point, 0, gfx.All, nil), s.Submit(0, sized, 0, gfx.DiscardNone),
		s.SetUniform(s.tint, green), s.Submit(0, s.tinted, 0, gfx.DiscardAll))
	shot := s.picture()
	assert.Equal(s.t, []int{60, 4}, []int{shot.count("ff0000"), shot.count("00ff00")})

	s.cover(0, clipped, pipeline.WriteRGB)
	s.ok(s.SetScissor(0, 16, side, 16))
	s.fill(0, blue, pipeline.WriteRGB)
	s.showsCorners("303030 00ff00 0000ff 0000ff")
}

func testOutputsReachTheirTargetsAndNoOthers(s *scene) {
	targets := []gfx.Texture{s.texture(texture.RGBA8, 1, "rt"), s.texture(texture.RGBA8, 1, "rt"), s.texture(texture.RGBA8, 1, "rt")}
	s.view(1, s.frameBuffer(targets...), 1, 0x303030ff)
	const r, g, b = "vec4(1, 0, 0, 1)", "vec4(0, 1, 0, 1)", "vec4(0, 0, 1, 1)"
	for source, want := range map[string][3]string{
		"void main() { gl_FragColor = " + r + "; return; } // end":                                      {"ff0000", "ff0000", "ff0000"},
		"void main() { gl_FragData[0] = " + r + "; gl_FragData[2] = " + b + "; }":                       {"ff0000", background, "0000ff"},
		"out vec4 only; void main() { only = " + r + "; }":                                              {"ff0000", background, background},
		"layout(location = 1) out vec2 part; void main() { part = vec2(1); }":                           {background, "ffff30", background},
		"out vec4 z; out vec4 a[2]; void main() { a[0] = " + g + "; a[1] = " + b + "; z = " + r + "; }": {"ff0000", "00ff00", "0000ff"},
		"out vec4 z; layout(location = 0) out vec4 a; out vec4 sample;" +
			"void main() { a = " + r + "; z = " + g + "; sample = " + b + "; }": {"ff0000", "00ff00", "0000ff"},
		"#if __VERSION__ >= 130\nout vec4 c;\n#else\n#define c gl_FragColor\n#endif\nvoid main() { c = " + g + "; }": {"00ff00", background, background},
		"out uvec4 c; void main() { c = uvec4(1); }":                                                                 {background, background, background},
		"void main() {}": {background, background, background},
	} {
		p := s.program(plainVS, source)
		for i, target := range targets {
			s.cover(1, p, pipeline.WriteRGBA)
			s.show(target)
			s.shows(want[i], "target %d of %s", i, source)
		}
	}
}

func testIntegerUniformsTakeValues(s *scene) {
	p := s.shade("uniform int u_i; uniform uvec2 u_u[2]; uniform bool u_b;", "vec4(u_i == -3, u_u[0].y == 0u && u_u[1].x == 3000000000u, u_b, 1)")
	s.ok(s.SetUniform(must(s.CreateUniform("u_i", gfx.UniformVec4, 1)), []float32{-3, 0, 0, 0}),
		s.SetUniform(must(s.CreateUniform("u_u", gfx.UniformVec4, 2)), []float32{9, -1, 9, 9, 3e9, 9, 9, 9}),
		s.SetUniform(must(s.CreateUniform("u_b", gfx.UniformVec4, 1)), []float32{1, 0, 0, 0}))
	s.cover(0, p, pipeline.WriteRGB)
	s.shows("ffffff")
}

func testWhatNothingCanFeedIsRefused(s *scene) {
	for says, vertex := range map[string]string{
		"reads position, which nothing can feed":  "in vec4 position; void main() { gl_Position = position; }",
		"reads a_color, which nothing can feed":   "layout(location = 1) in vec4 a_color; void main() { gl_Position = a_color; }",
		"reads a_normal as a matrix or array":     "in mat4 a_normal; void main() { gl_Position = a_normal[1]; }",
		"reads i_data0 as integers":               "in ivec4 i_data0; void main() { gl_Position = vec4(i_data0); }",
		"has a uniform block":                     "uniform B { vec4 member; }; void main() { gl_Position = member; }",
		"u_m has a type that nothing can set":     "uniform mat3x4 u_m; void main() { gl_Position = u_m[0]; }",
		"u_view is declared as a mat3, but the r": "uniform mat3 u_view; void main() { gl_Position = u_view[0].xyzz; }",
	} {
		_, err := s.CreateProgramFrom([]byte(vertex), []byte(tintFS))
		require.ErrorIs(s.t, err, gfx.ErrShader, says)
		assert.ErrorContains(s.t, err, says)
	}
}

func testMistakesInADrawWarnOnce(s *scene) {
	normals := must(s.CreateVertexBuffer(data(make([]float32, 9)), new(layout.Builder).Add(layout.Normal, 3, layout.Float).MustBuild(), 0))
	late := s.shade("uniform vec4 u_late, u_preset = vec4(1), u_unread, u_tnit;", "u_late + u_preset + u_tnit")
	integers := s.program("in ivec3 a_position; void main() { gl_Position = vec4(a_position, 1); }", tintFS)
	flat := s.checker()
	s.ok(s.SetViewFrameBuffer(2, s.frameBuffer(s.texture(texture.RGBA8, 1, "rt"), s.texture(texture.D24S8, 1, "rt"))))
	for range 3 {
		s.cover(0, late, pipeline.WriteRGB)
		must(s.CreateUniform("u_late", gfx.UniformVec4, 1))
		s.cover(0, integers, pipeline.WriteRGB)
		s.ok(s.SetVertexBuffer(0, normals, 0, gfx.All, nil), s.Submit(0, s.tinted, 0, gfx.DiscardAll))
		s.sample(flat, nil, "samplerCube", "texture(s_tex, uv.xyy)")
		s.cover(2, s.tinted, pipeline.DefaultState)
		s.frame()
	}
	require.Len(s.t, s.warnings, 5)
	for i, says := range []string{"u_tnit, which was never created", "a_position is read as integers", "no layout that is bound has POSITION", "no view has cleared", "s_tex is a sampler for another kind"} {
		assert.Contains(s.t, s.warnings[i], says)
	}
}

func testGLSLESKeepsItsExtensionsAndNames(s *scene) {
	for _, source := range []string{
		`#version 100
		#extension GL_OES_standard_derivatives : require
		#extension GL_EXT_frag_depth : require
		precision mediump float;
		void main() {
		#if defined(GL_ES) && GL_OES_standard_derivatives && __VERSION__ == 100
			gl_FragColor = vec4(0, dFdx(gl_FragCoord.x), 0, 1); gl_FragDepthEXT = 0.5;
		#endif
		}`,
		`#version 300 es
		precision highp float;
		struct Patch { float patch; };
		layout(location = 0) out vec4 color;
		void main() { uvec2 a = uvec2(0),
			sample = uvec2(1); Patch shared = Patch(1.0); color = vec4(a.x, sample.x, 0, shared.patch); }`,
		"vec4 texture(float green) { return vec4(0, green, 0, 1); } void main() { gl_FragColor = texture(1.0); }",
	} {
		s.cover(0, s.program(plainVS, source), pipeline.WriteRGB)
		s.shows("00ff00", source)
	}
}

func testMultisampledSRGBAveragesLight(s *scene) {
	s.needsSamples()
	halfColumn := func(view int) {
		s.place(mgl32.Translate3D(1+1.0/side, 0, 0)) // the edge runs down the middle of a column
		s.fill(view, red, pipeline.WriteRGBA|pipeline.MSAA)
	}
	s.ok(s.Reset(side, side, gfx.ResetSRGB|gfx.ResetMSAA4, 0))
	s.view(0, 0, side, 0x000000ff)
	halfColumn(0)
	s.shows("bc0000", "the back buffer")

	s.ok(s.Reset(side, side, 0, 0))
	target := s.texture(texture.RGBA8, side, "r4apSg")
	s.view(1, s.frameBuffer(target), side, 0x000000ff)
	halfColumn(1)
	s.show(target)
	s.shows("800000", "a texture")
}

func testErrorsNameTheIncludedFile(s *scene) {
	for included, want := range map[string]string{
		"\n\nvec4 tint = nonsense;": `(?s)lib/tint.glsl:3.*nonsense.*lib/tint.glsl:3: vec4 tint = nonsense;`,
		"\n\n\n\nvec4 other;":       `(?s)lib/a.frag:2.*tint.*lib/a.frag:2: void main`,
	} {
		fragment := must(s.LoadShader(shader.File{
			Path: "lib/a.frag", Data: []byte("#include \"tint.glsl\"\nvoid main() { gl_FragColor = tint; }"),
			Read: func(string) ([]byte, error) { return []byte(included), nil },
		}))
		_, err := s.CreateProgram(must(s.CreateShader([]byte(plainVS))), fragment, true)
		require.ErrorIs(s.t, err, gfx.ErrShader)
		assert.Regexp(s.t, want, err.Error())
	}
}

func testReplacingIsWholeOrNotAtAll(s *scene) {
	file := func(text string) shader.File { return shader.File{Data: []byte(text)} }
	const position = "in vec3 a_position; void main() { gl_Position = vec4(a_position, 1);"
	fragment := must(s.CreateShader([]byte("out vec4 c; void main() { c = vec4(1, 0, 0, 1); }")))
	feeding, unfit := must(s.CreateShader([]byte("out vec4 v;"+position+"v = vec4(1); }"))), must(s.CreateShader([]byte("out float v;"+position+"v = 1.0; }")))
	programs := []gfx.Program{must(s.CreateProgram(feeding, fragment, false)), must(s.CreateProgram(unfit, fragment, false))}
	bothShow := func(color string) {
		for _, p := range programs {
			s.cover(0, p, pipeline.WriteRGB)
			s.shows(color)
		}
	}
	bothShow("ff0000")
	edits := map[gfx.Shader]shader.File{fragment: file("uniform vec4 u_tint; in vec4 v; out vec4 c; void main() { c = v * u_tint; }")}
	require.ErrorIs(s.t, s.ReplaceShaders(edits), gfx.ErrShader)
	bothShow("ff0000")
	edits[unfit] = file("out vec4 v;" + position + "v = vec4(1); }")
	s.ok(s.ReplaceShaders(edits), s.SetUniform(s.tint, green))
	bothShow("00ff00")
}
