package drivertest

import (
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
)

func testRenderedTexturesHaveTheirBottomFirst(s *scene) {
	fb := must(s.CreateFrameBuffer(gfx.TextureDesc{Format: texture.RGBA8, Ratio: gfx.RatioHalf}))
	tex := must(s.FrameBufferTexture(fb, 0))
	for _, size := range []int{side, 2 * side, side} {
		s.ok(s.Reset(size, size, 0, 0))
		s.view(1, fb, size/2, 0x0000ffff)
		s.ok(s.SetScissor(0, 0, size/4, size/4))
		s.fill(1, red, pipeline.DefaultState)
		s.show(tex)
		s.ok(s.SetViewRect(9, 0, 0, size, size))
		s.showsCorners("ff0000 0000ff 0000ff 0000ff", "size %d", size)
	}
}

func testSeveralTargets(s *scene) {
	first, second := s.texture(texture.RGBA8, 4, "rt"), s.texture(texture.RGBA16F, 4, "rt")
	s.view(1, s.frameBuffer(first, s.texture(texture.D24S8, 4, "rw"), second), 4, 0)
	s.ok(s.SetPaletteColor(2, pipeline.RGBA(0x330000ff)), s.SetPaletteColor(15, pipeline.RGBA(0x003300ff)), s.SetViewClearPalette(1, 0, 1, 0, 2))
	both := s.program(plainVS, "void main() { gl_FragData[0] = vec4(0, 0, 0.4, 1); gl_FragData[1] = vec4(0, 0, 0.6, 1); }")
	state := pipeline.WriteRGBA.WithBlend(pipeline.BlendFunc(pipeline.One, pipeline.One))
	for _, c := range []struct {
		state  pipeline.State
		factor uint32
		tex    gfx.Texture
		want   string
	}{
		{state, 0, first, "330066"}, {state, 0, second, "003399"},
		{state | pipeline.BlendIndependent, 0, first, "330066"}, {state | pipeline.BlendIndependent, 0, second, "000099"},
		{state | pipeline.BlendIndependent, pipeline.WithAttachmentBlend(0, 1, pipeline.Zero, pipeline.One, pipeline.Add), second, "003300"},
		{state, 0, second, "003399"},
	} {
		s.ok(s.SetState(c.state, c.factor), s.SetVertexBuffer(0, s.quad, 0, gfx.All, nil), s.Submit(1, both, 0, gfx.DiscardAll))
		s.show(c.tex)
		s.shows(c.want, "%+v", c)
	}
}

func testDepthTextures(s *scene) {
	depth := s.texture(texture.D24S8, 4, "rt")
	s.view(1, s.frameBuffer(depth), 4, 0)
	s.place(mgl32.Translate3D(0, 0, -0.2))
	s.ok(s.SetStencil(pipeline.StencilFace{Reference: 0x33, Pass: pipeline.StencilReplace}.Stencil(), 0))
	s.cover(1, must(s.CreateProgramFrom([]byte(plainVS), nil)), pipeline.DefaultState)
	s.show(depth)
	s.shows("660000")
	s.sample(depth, &pipeline.Sampler{Stencil: true}, "usampler2D", "vec4(texture(s_tex, uv).r, 0, 0, 0) / 255.0")
	s.shows("330000")
	s.sample(depth, &pipeline.Sampler{Compare: pipeline.LessEqual}, "sampler2DShadow", "vec4(texture(s_tex, vec3(uv, uv.x)))")
	s.showsCorners("ffffff 000000 ffffff 000000")
}

func testMultisampling(s *scene) {
	s.needsSamples()
	blended := func() int {
		shot := s.picture()
		return side*side - shot.count("ff0000") - shot.count(background)
	}
	wedge := func(view int, state pipeline.State) {
		s.place(mgl32.HomogRotate3DZ(0.3))
		s.fill(view, red, pipeline.WriteRGBA|state)
	}
	wedge(0, pipeline.MSAA)
	assert.Zero(s.t, blended())
	s.ok(s.Reset(side, side, gfx.ResetMSAA16, 0))
	wedge(0, pipeline.MSAA)
	assert.Greater(s.t, blended(), 20)
	if !strings.HasPrefix(s.Caps().Device, "zink") { // Vulkan cannot draw with fewer samples than its target has
		wedge(0, 0)
		assert.Zero(s.t, blended())
	}

	s.ok(s.Reset(side, side, 0, 0))
	resolved, perSample := s.texture(texture.RGBA8, side, "r4ap"), s.texture(texture.RGBA8, side, "r4rs")
	s.view(1, s.frameBuffer(resolved, s.texture(texture.D24S8, side, "r4rw")), side, 0x303030ff)
	wedge(1, pipeline.MSAA)
	s.show(resolved)
	assert.Greater(s.t, blended(), 20)
	s.view(1, s.frameBuffer(perSample), side, 0x303030ff)
	wedge(1, pipeline.MSAA)
	s.sample(perSample, nil, "sampler2DMS", "texelFetch(s_tex, ivec2(gl_FragCoord.xy), 1)")
	shot := s.picture()
	assert.Greater(s.t, shot.count("ff0000"), side*side/2)
	assert.Equal(s.t, side*side, shot.count("ff0000")+shot.count(background))
}

func testLayersAndGeneratedMips(s *scene) {
	for keep, want := range map[bool]string{false: "ff0000", true: "000000"} {
		cube := must(s.CreateTexture(gfx.TextureDesc{Format: texture.RGBA8, Width: 4, Height: 4, Cube: true, Mips: true, Flags: gfx.TextureFlags{Target: true, Sampler: nearest}}, nil))
		s.view(1, must(s.CreateFrameBufferFrom([]gfx.Attachment{{Texture: cube, Layer: int(gfx.NegativeX), KeepMips: keep}}, true)), 4, 0xff0000ff)
		s.ok(s.Touch(1))
		s.sample(cube, nil, "samplerCube", "textureLod(s_tex, vec3(-1, 0, 0), 2.0)")
		s.shows(want)
	}
	array := must(s.CreateTexture(gfx.TextureDesc{Format: texture.RGBA8, Width: 4, Height: 4, Layers: 2, Mips: true, Flags: gfx.TextureFlags{Target: true}}, nil))
	s.view(1, must(s.CreateFrameBufferFrom([]gfx.Attachment{{Texture: array, Layer: 1, Mip: 1}}, true)), 4, 0x00ff00ff)
	s.ok(s.Touch(1))
	s.sample(array, nil, "sampler2DArray", "texelFetch(s_tex, ivec3(0, 0, uv.x > 0.5), int(uv.y > 0.5))")
	s.showsCorners("000000 00ff00 000000 000000")
}

func testSRGB(s *scene) {
	half := []float32{0.5, 0, 0, 1}
	target := s.texture(texture.RGBA8, 1, "rtSg")
	s.view(1, s.frameBuffer(target), 1, 0)
	s.fill(1, half, pipeline.WriteRGBA)
	s.show(target)
	s.shows("800000", "encoded on drawing, decoded on sampling")
	s.ok(s.Reset(side, side, gfx.ResetSRGB, 0))
	s.fill(0, half, pipeline.WriteRGBA)
	s.shows("bc0000")
}

func testScreenshotsOfEachSurface(s *scene) {
	window := must(s.CreateWindowFrameBuffer(nil, 8, 4, 0, 0))
	s.view(1, window, 8, 0x336699ff)
	s.ok(s.Touch(0), s.Touch(1), s.RequestScreenshot(window, "window"), s.RequestScreenshot(0, "back"), s.Destroy(window))
	s.frame()
	s.frame()
	first, second := s.Screenshot(), s.Screenshot()
	require.NotNil(s.t, second)
	assert.Equal(s.t, "window", first.Name)
	assert.Equal(s.t, 8*4, picture{first}.count("336699"))
	assert.Equal(s.t, side*side, picture{second}.count(background))

	for _, flags := range []string{"rt", "r4Sg"} {
		target := s.frameBuffer(s.texture(texture.D24S8, 8, flags[:2]+"rw"), s.texture(texture.RGBA8, 8, flags))
		s.view(1, target, 8, 0x0000ffff)
		s.ok(s.SetScissor(0, 0, 4, 4), s.RequestScreenshot(target, ""))
		s.fill(1, red, pipeline.WriteRGB)
		s.frame()
		s.frame()
		assert.Equal(s.t, "ff0000 0000ff 0000ff 0000ff", picture{s.Screenshot()}.corners(), flags)
	}
}

func testDebugText(s *scene) {
	for _, flags := range []gfx.ResetFlags{0, gfx.ResetMSAA4} {
		s.ok(s.Reset(side, side, flags, 0), s.SetDebug(gfx.DebugText), s.ClearText(0, false),
			s.PrintText(0, 0, 0x04, "\xdb"), s.PrintText(2, 1, 0x21, "\xdf\x1b[15;0mA"), s.Touch(0))
		shot := s.picture()
		assert.Equal(s.t, []string{"cc0000", "cc0000", "3465a4", "4e9a06"}, []string{shot.at(0, 0), shot.at(7, 15), shot.at(16, 23), shot.at(23, 24)})
		assert.Equal(s.t, 8*16, shot.count("cc0000"))
		assert.InDelta(s.t, 25, shot.count("eeeeec"), 10)
		assert.Equal(s.t, side*side-2*8*16, shot.count(background)+shot.count("eeeeec"))
	}
	s.ok(s.Reset(side, side, gfx.ResetSRGB, 0), s.ClearText(0, true), s.PrintText(3, 3, 0x04, "\xdb"), s.Touch(0))
	assert.Equal(s.t, 8*8, s.picture().count("cc0000"), "small, and not encoded twice")
	s.ok(s.SetDebug(gfx.DebugStats), s.Touch(0))
	assert.Greater(s.t, s.picture().count("555753"), side*side/2)
}

func testTiming(s *scene) {
	s.ok(s.SetDebug(gfx.DebugProfile), s.SetViewName(0, "main"), s.Touch(3))
	s.fill(0, red, pipeline.DefaultState)
	s.frame()
	s.frame()
	stats := s.FrameStats()
	require.Len(s.t, stats.Views, 2)
	assert.Equal(s.t, "main", stats.Views[0].Name)
	assert.Positive(s.t, stats.GPU)
	assert.Equal(s.t, 2, stats.Primitives[pipeline.Triangles])
}
