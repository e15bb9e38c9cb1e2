package drivertest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/membuf"
)

func testCapsMeetTheMinimum(s *scene) {
	caps := s.Caps()
	assert.NotEmpty(s.t, caps.Renderer)
	assert.NotEmpty(s.t, caps.Device)
	assert.Zero(s.t, driver.BaseFeatures&^caps.Features)
	assert.GreaterOrEqual(s.t, caps.Limits.TextureSize, 4096)
	assert.GreaterOrEqual(s.t, caps.Limits.Attachments, 4)
	assert.Positive(s.t, caps.Limits.Samples)
	for format := range texture.Formats() {
		assert.Zero(s.t, caps.Formats[format]&^driver.PossibleUses(format), format)
	}
}

func testResultsArriveInTheSecondFrame(s *scene) {
	query, read := must(s.CreateOcclusionQuery()), []byte{9}
	must(s.ReadTexture(s.texture(texture.R8, 1, "br"), 0, gfx.ReadInto(read)))
	s.ok(s.SetVertexBuffer(0, s.quad, 0, gfx.All, nil), s.SubmitQuery(0, s.tinted, query, 0, gfx.DiscardAll), s.RequestScreenshot(0, ""))
	for _, arrived := range []bool{false, true} {
		s.frame()
		samples, known, err := s.QueryResult(query)
		s.ok(err)
		assert.Equal(s.t, []bool{arrived, arrived, arrived, arrived}, []bool{known, samples > 0, read[0] == 0, s.Screenshot() != nil})
	}
}

func testIDsMayBeUsedAgainForAnotherKind(s *scene) {
	ids := map[driver.ID]bool{}
	for _, create := range []func() gfx.Resource{
		func() gfx.Resource { return must(s.CreateDynamicIndexBuffer(3, 0)) },
		func() gfx.Resource { return s.texture(texture.RGBA8, 2, "rt") },
		func() gfx.Resource { return must(s.CreateOcclusionQuery()) },
		func() gfx.Resource { return must(s.CreateWindowFrameBuffer(nil, 2, 2, 0, 0)) },
	} {
		h := create().Handle()
		ids[h.ID()] = true
		s.ok(s.SetName(h, "label"), s.Destroy(h))
		s.frame()
	}
	assert.Len(s.t, ids, 1)
}

func testBytesMayBeUnalignedAndBesidePointers(s *scene) {
	owner := &struct {
		scene *scene
		bytes [17]byte
	}{scene: s}
	bytes := owner.bytes[1:]
	copy(bytes, bytesOf(green))
	buffer := must(s.CreateDynamicIndexBufferFrom(membuf.Static(bytes), 0))
	tiny, tex := s.texture(texture.R8, 1, "br"), s.texture(texture.RGBA32F, 1, "br")
	s.ok(s.Update(buffer.Handle(), 0, membuf.Static(bytes)), s.UpdateTexture(tex, gfx.TextureRect{Width: 1, Height: 1}, membuf.Static(bytes), 0))
	must(s.ReadTexture(tiny, 0, gfx.ReadInto{0})) // so that the next starts at an odd place
	want := bytes
	if s.Caps().Blank {
		want = make([]byte, 16)
	}
	assert.Equal(s.t, want, s.readBack(tex, 0, 16))
}

func testSteadyFramesAllocateNothing(s *scene) {
	tex, p := s.checker(), s.shade("uniform sampler2D s_tex; uniform vec4 u_tint;", "texture(s_tex, uv) * u_tint")
	frame := func() {
		for _, color := range [][]float32{red, green} {
			s.ok(s.SetTexture(0, s.sampler, tex, nil), s.SetUniform(s.tint, color))
			s.cover(0, p, pipeline.DefaultState)
		}
		s.frame()
	}
	frame()
	frame()
	assert.Zero(s.t, testing.AllocsPerRun(20, frame))
}

// Whatever the capabilities promise must work without an error, and start as zero.
func testEveryFormatDoesWhatItsCapsSay(s *scene) {
	usable := 0
	for format := range texture.Formats() {
		for _, desc := range []gfx.TextureDesc{
			{Mips: true}, {Layers: 2}, {Cube: true}, {Cube: true, Layers: 2}, {Depth: 2, Mips: true},
			{Flags: gfx.TextureFlags{SRGB: true}}, {Mips: true, Flags: gfx.TextureFlags{Target: true}},
			{Flags: gfx.TextureFlags{Samples: 4, WriteOnly: format.IsDepth()}}, {Flags: gfx.TextureFlags{Samples: 2, PerSample: true}},
		} {
			desc.Format, desc.Width, desc.Height = format, 5, 5
			if desc.Flags.ReadBack = !desc.Flags.IsTarget(); s.CheckTexture(desc) != nil {
				continue
			}
			usable++
			tex := must(s.CreateTexture(desc, nil))
			if desc.Flags.IsTarget() {
				fb := s.frameBuffer(tex)
				s.view(1, fb, 5, 0)
				s.fill(1, red, pipeline.DefaultState)
				s.ok(s.Destroy(fb))
				s.frame()
			} else {
				info := must(s.TextureInfo(tex))
				size := format.LevelSize(5, 5, driver.LevelRegion(&info.Shape, 0).Depth)
				assert.Equal(s.t, make([]byte, size), s.readBack(tex, 0, size), "%+v", desc)
			}
			require.NoError(s.t, s.Wait(), "%+v", desc)
			s.ok(s.Destroy(tex))
		}
	}
	assert.Greater(s.t, usable, 400)
}
