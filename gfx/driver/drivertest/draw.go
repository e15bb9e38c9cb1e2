package drivertest

import (
	"bytes"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/layout"
)

func (s *scene) place(m gfx.Matrix) { must(s.SetTransform(&m)) }

func testViewsAndScissorsCountFromTheTopLeft(s *scene) {
	s.ok(s.Touch(0), s.SetViewRect(1, 16, 0, 100, 16), s.SetViewClear(1, gfx.ClearColor, 0xff0000ff, 1, 0), s.Touch(1))
	s.ok(s.SetViewRect(2, 0, 8, side, side), s.SetScissor(0, 16, 16, 100))
	s.fill(2, green, pipeline.WriteRGBA)
	shot := s.picture()
	assert.Equal(s.t, "303030 ff0000 00ff00 303030", shot.corners())
	assert.Equal(s.t, 256, shot.count("ff0000"))
	assert.Equal(s.t, 256, shot.count("00ff00"))

	s.showsCorners("303030 ff0000 00ff00 303030", "views that do not run do not clear")
}

func testCulling(s *scene) {
	facing := s.shade("", "gl_FrontFacing ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1)")
	for state, want := range map[pipeline.State]string{
		0: "ff0000", pipeline.CullCW: "ff0000", pipeline.CullCCW: background,
		pipeline.FrontCCW: "00ff00", pipeline.FrontCCW | pipeline.CullCW: background, pipeline.FrontCCW | pipeline.CullCCW: "00ff00",
	} {
		s.cover(0, facing, pipeline.WriteRGB|state)
		s.shows(want, "state %x", state)
	}
}

func testDepth(s *scene) {
	for test, want := range map[pipeline.Compare]string{
		pipeline.NoCompare: "00ff00", pipeline.Less: "ff0000", pipeline.LessEqual: "ff0000", pipeline.Equal: "ff0000", pipeline.Never: "ff0000",
		pipeline.GreaterEqual: "00ff00", pipeline.Greater: "00ff00", pipeline.NotEqual: "00ff00", pipeline.Always: "00ff00",
	} {
		s.fill(0, red, pipeline.WriteRGB|pipeline.WriteDepth) // writes depth without a test
		s.place(mgl32.Translate3D(0, 0, 0.5))
		s.fill(0, green, pipeline.WriteRGB.WithDepthTest(test))
		s.shows(want, "test %d", test)
	}
	for flags, want := range map[gfx.ResetFlags]string{0: background, gfx.ResetDepthClamp: "ff0000"} {
		s.ok(s.Reset(side, side, flags, 0))
		s.place(mgl32.Translate3D(0, 0, -2))
		s.fill(0, red, pipeline.WriteRGB)
		s.shows(want)
	}
}

func testBlendingAndWriteMask(s *scene) {
	s.view(0, 0, side, 0x804020ff)
	text := func(key, value string) pipeline.Setting { return pipeline.Setting{Key: key, Text: value} }
	for want, settings := range map[string][]pipeline.Setting{
		"3366ff": nil,
		"804020": {text("WRITE_MASK", "A")},
		"806620": {text("WRITE_MASK", "G")},
		"b3a6ff": {text("BLEND", "ADD")},
		"71484d": {text("BLEND", "ALPHA")},
		"1a1a20": {text("BLEND", "MULTIPLY")},
		"334020": {text("BLEND", "DARKEN")},
		"8066ff": {text("BLEND", "LIGHTEN")},
		"0026df": {text("BLEND_FUNC", "11"), text("BLEND_EQUATION", "SUB")},
		"4d0000": {text("BLEND_FUNC", "11"), text("BLEND_EQUATION", "REV")},
		"3340ff": {text("BLEND_FUNC", "fF"), {Key: "BLEND_FACTOR", Type: pipeline.NumberValue, Number: 0xff00ff00}},
	} {
		spec := must(pipeline.StateSpec{State: pipeline.WriteRGBA}.With(settings...))
		s.ok(s.SetUniform(s.tint, []float32{0.2, 0.4, 1, 0.2}), s.SetState(spec.State, spec.Factor),
			s.SetVertexBuffer(0, s.quad, 0, gfx.All, nil), s.Submit(0, s.tinted, 0, gfx.DiscardAll))
		s.shows(want, "%v", settings)
	}
}

func testStencil(s *scene) {
	mark := func(reference uint8) pipeline.Stencil {
		return pipeline.StencilFace{Reference: reference, Pass: pipeline.StencilReplace}.Stencil()
	}
	where := func(reference uint8) pipeline.Stencil {
		keep := pipeline.StencilKeep
		return pipeline.StencilFace{Reference: reference, ReadMask: 0xff, Test: pipeline.Equal, Fail: keep, DepthFail: keep, Pass: keep}.Stencil()
	}
	s.ok(s.SetStencil(mark(1), mark(2)), s.SetScissor(0, 0, 16, 16))
	s.fill(0, red, pipeline.FrontCCW)
	s.ok(s.SetStencil(mark(1), mark(2)), s.SetScissor(16, 16, 16, 16))
	s.fill(0, red, 0)
	s.ok(s.SetStencil(where(1), 0))
	s.fill(0, green, pipeline.WriteRGB)
	s.ok(s.SetStencil(where(2), 0))
	s.fill(0, blue, pipeline.WriteRGB)
	s.showsCorners("00ff00 303030 303030 0000ff")
}

func testPrimitives(s *scene) {
	const inset = 1 - 1.0/side // the middle of the outermost pixels
	ring := must(s.CreateVertexBuffer(data([]float32{-inset, -inset, 0, inset, -inset, 0, -inset, inset, 0, inset, inset, 0}), positions, 0))
	for state, want := range map[pipeline.State][2]int{
		pipeline.State(0).WithPrimitive(pipeline.Points):                  {4, 4},
		pipeline.State(0).WithPrimitive(pipeline.Points).WithPointSize(3): {16, 16},
		pipeline.State(0).WithPrimitive(pipeline.Lines):                   {60, 64},
		pipeline.State(0).WithPrimitive(pipeline.LineStrip):               {90, 96},
		pipeline.State(0).WithPrimitive(pipeline.Triangles):               {460, 530},
		pipeline.State(0).WithPrimitive(pipeline.TriangleStrip):           {900, 1024},
	} {
		s.ok(s.SetUniform(s.tint, red), s.SetState(state|pipeline.WriteRGB, 0), s.SetVertexBuffer(0, ring, 0, gfx.All, nil), s.Submit(0, s.tinted, 0, gfx.DiscardAll))
		drawn := s.picture().count("ff0000")
		assert.True(s.t, drawn >= want[0] && drawn <= want[1], "state %x drew %d pixels", state, drawn)
	}
	s.ok(s.SetDebug(gfx.DebugWireframe))
	s.fill(0, red, pipeline.WriteRGB)
	assert.InDelta(s.t, 100, s.picture().count("ff0000"), 70, "wireframe")
}

func testAttributeTypesAndStreams(s *scene) {
	const vs = `in vec3 a_position; in %s a_color0; out vec4 tint; void main() { gl_Position = vec4(a_position, 1); tint = vec4(a_color0) * %s; }`
	const fs = "in vec4 tint; out vec4 color; void main() { color = vec4(tint.rgb * tint.a, 1); }"
	plain := s.program(fmt.Sprintf(vs, "vec4", "1.0"), fs)
	for name, c := range map[string]struct {
		element layout.Element
		vertex  []byte
		program gfx.Program
	}{
		"bytes":    {layout.Element{Type: layout.Uint8, Count: 4, Normalized: true}, []byte{255, 0, 255, 255}, plain},
		"whole":    {layout.Element{Type: layout.Uint8, Count: 3}, []byte{1, 0, 1, 0}, plain},
		"ten bits": {layout.Element{Type: layout.Uint10, Count: 4, Normalized: true}, bytesOf([]uint32{3<<30 | 1023<<20 | 1023}), plain},
		"shorts":   {layout.Element{Type: layout.Int16, Count: 3, Normalized: true}, bytesOf([]int16{32767, -32767, 32767}), plain},
		"halves":   {layout.Element{Type: layout.Half, Count: 3}, bytesOf([]uint16{0x3c00, 0, 0x3c00}), plain},
		"floats":   {layout.Element{Type: layout.Float, Count: 3}, bytesOf([]float32{1, 0, 1}), plain},
		"integers": {layout.Element{Type: layout.Int16, Count: 4}, bytesOf([]int16{-2, 0, -2, -2}), s.program(fmt.Sprintf(vs, "ivec4", "-0.5"), fs)},
	} {
		c.element.Attribute = layout.Color0
		colors := must(s.CreateVertexBuffer(data(bytes.Repeat(c.vertex, 6)), new(layout.Builder).AddElement(c.element).MustBuild(), 0))
		s.ok(s.SetVertexBuffer(2, colors, 0, gfx.All, nil))
		s.cover(0, c.program, pipeline.WriteRGB)
		s.shows("ff00ff", name)
	}
	s.cover(0, s.program(fmt.Sprintf(vs, "vec4", "1.0 + vec4(a_color0.a, 0, 0, 0)"), fs), pipeline.WriteRGB)
	s.shows("ff0000", "a missing attribute reads 0, 0, 0, 1")
}

func testRangesOfEveryKindOfBuffer(s *scene) {
	// After one vertex of padding: the centre, then the corners from the bottom left, counter-clockwise.
	fan := []float32{9, 9, 9, 0, 0, 0, -1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0}
	wedges := []uint32{0, 1, 2, 0, 2, 3, 0, 3, 4}
	draw := func(bind ...error) {
		s.t.Helper()
		s.ok(bind...)
		s.ok(s.SetUniform(s.tint, red), s.SetState(pipeline.WriteRGB, 0), s.Submit(0, s.tinted, 0, gfx.DiscardAll))
		shot := s.picture()
		assert.Equal(s.t, "ff0000", shot.at(28, 16))
		assert.InDelta(s.t, side*side/4, shot.count("ff0000"), side)
	}
	draw(s.SetVertexBuffer(0, must(s.CreateVertexBuffer(data(fan), positions, 0)), 1, gfx.All, nil),
		s.SetIndexBuffer(must(s.CreateIndexBuffer(data(wedges), gfx.BufferIndex32)), 3, 3))

	typeless, indices := must(s.CreateDynamicVertexBuffer(4, nil, gfx.BufferGrow)), must(s.CreateDynamicIndexBuffer(6, 0))
	draw(s.Update(typeless.Handle(), 0, data(fan)), s.SetVertexBuffer(0, typeless, 1, gfx.All, positions),
		s.SetIndexBuffer(indices, 0, gfx.All), s.Update(indices.Handle(), 4, data([]uint16{2, 3})))

	for range 2 {
		_, _, err := s.AllocTransient(1, positions, 1, false)
		vertices, transient, err2 := s.AllocTransient(6, positions, 9, true)
		s.ok(err, err2)
		copy(vertices.Bytes(), bytesOf(fan))
		copy(transient.Bytes(), bytesOf(wedges))
		draw(s.SetTransientVertices(0, &vertices, 1, gfx.All), s.SetTransientIndices(&transient, 3, 3))
	}
}

func testInstancing(s *scene) {
	p := s.program(`in vec3 a_position; in vec4 i_data0, i_data1; out vec4 tint;
		void main() { gl_Position = vec4(a_position.xy * 0.5 + i_data0.xy + vec2(gl_InstanceID, 0) * i_data0.w, 0, 1); tint = i_data1; }`,
		"in vec4 tint; out vec4 color; void main() { color = tint; }")
	records := []float32{-0.5, 0.5, 0, 0, 1, 0, 0, 1, 0.5, -0.5, 0, 0, 0, 1, 0, 1}
	transient := must(s.AllocInstanceData(2, 32))
	copy(transient.Bytes(), bytesOf(records))
	s.ok(s.SetInstanceData(&transient, gfx.All))
	s.cover(0, p, pipeline.WriteRGB)
	s.showsCorners("ff0000 303030 303030 00ff00")

	pair := new(layout.Builder).Add(layout.TexCoord0, 4, layout.Float).Add(layout.TexCoord1, 4, layout.Float).MustBuild()
	s.ok(s.SetInstanceBuffer(must(s.CreateVertexBuffer(data(records), pair, 0)), 1, 1))
	s.cover(0, p, pipeline.WriteRGB)
	s.showsCorners("303030 303030 303030 00ff00")

	s.ok(s.SetInstanceCount(2))
	s.cover(0, p, pipeline.WriteRGB)
	assert.Equal(s.t, 16*24, s.picture().count("000000"))
}

func testUniformsOfEveryShape(s *scene) {
	p := s.shade("uniform float u_scalars[2]; uniform vec3 u_axis; uniform mat3 u_turn; uniform vec4 u_viewRect; uniform mat4 u_model[2];",
		"vec4(u_scalars[1], (u_turn * u_axis).y, u_viewRect.z / 160.0 + u_model[1][3].x, 1)")
	s.ok(s.SetUniform(must(s.CreateUniform("u_scalars", gfx.UniformVec4, 2)), []float32{9, 9, 9, 9, 0.2, 9, 9, 9}),
		s.SetUniform(must(s.CreateUniform("u_axis", gfx.UniformVec4, 1)), []float32{0, 0, 1, 9}),
		s.SetUniform(must(s.CreateUniform("u_turn", gfx.UniformMat3, 1)), []float32{9, 9, 9, 9, 9, 9, 9, 0.4, 9}))
	slot, models, err := s.AllocTransforms(2)
	models[0], models[1] = mgl32.Ident4(), mgl32.Translate3D(0.4, 0, 0)
	s.ok(err, s.SetTransformCached(slot, 2))
	s.cover(0, p, pipeline.WriteRGB)
	s.shows("336699")

	s.cover(0, s.shade("uniform vec3 u_axis;", "vec4(u_axis, 1)"), pipeline.WriteRGB)
	s.shows("0000ff", "a later program sees the value")
}

func testShaderErrorsCarryTheLog(s *scene) {
	before := s.ResourceStats().Counts
	vertex := must(s.CreateShader([]byte(plainVS)))
	broken := must(s.CreateShader([]byte("varying vec2 uv;\nvoid main() {\n\tgl_FragColor = nonsense;\n}")))
	s.ok(s.SetName(broken.Handle(), "broken.frag"))
	_, err := s.CreateProgram(vertex, broken, true)
	require.ErrorIs(s.t, err, gfx.ErrShader)
	assert.Regexp(s.t, `(?s)fragment shader "broken.frag".*0:3.*nonsense.*line 3: gl_FragColor = nonsense;`, err.Error())
	s.ok(s.Destroy(vertex), s.Destroy(broken))

	_, err = s.CreateProgramFrom([]byte(plainVS), []byte("in vec3 uv; out vec4 color; void main() { color = uv.xyzz; }"))
	require.ErrorIs(s.t, err, gfx.ErrShader)
	assert.Contains(s.t, err.Error(), "cannot link")

	s.fill(0, green, pipeline.WriteRGB)
	s.shows("00ff00")
	assert.Equal(s.t, before, s.ResourceStats().Counts)
}

func testOcclusionQueries(s *scene) {
	query := must(s.CreateOcclusionQuery())
	s.ok(s.SetScissor(0, 0, side, 24))
	s.fill(0, red, pipeline.WriteDepth)
	s.place(mgl32.Translate3D(0, 0, 0.5))
	s.ok(s.SetState(pipeline.State(0).WithDepthTest(pipeline.Less), 0), s.SetVertexBuffer(0, s.quad, 0, gfx.All, nil), s.SubmitQuery(0, s.tinted, query, 0, gfx.DiscardAll))
	s.frame()
	s.frame()
	samples, known, err := s.QueryResult(query)
	s.ok(err, s.SetCondition(query, true))
	assert.True(s.t, known)
	assert.Equal(s.t, side*8, samples)
	s.fill(0, green, pipeline.WriteRGB)
	s.ok(s.SetCondition(query, false))
	s.fill(0, blue, pipeline.WriteRGB)
	s.shows("00ff00")
}

func testAViewWithNoRectangleCoversItsTarget(s *scene) {
	s.ok(s.Resize(side/2, side/2), s.Resize(side, side))
	target := s.texture(texture.RGBA8, 2*side, "rt")
	s.ok(s.SetViewFrameBuffer(1, s.frameBuffer(target)))
	s.fill(1, green, pipeline.WriteRGB)
	s.fill(2, red, pipeline.WriteRGB)
	s.showsCorners("ff0000 ff0000 ff0000 ff0000")
	s.show(target)
	s.showsCorners("00ff00 00ff00 00ff00 00ff00")
}
