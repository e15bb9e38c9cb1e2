package drivertest

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
)

// fillWords returns a program that writes the words to the buffer on stage 2.
func (s *scene) fillWords(words string) gfx.Program {
	return s.compute(`layout(local_size_x = 1) in; layout(std430, binding = 2) buffer B { uint out_[]; };
		const uint words[] = uint[](` + words + `);
		void main() { for (int i = 0; i < words.length(); i++) out_[i] = words[i]; }`)
}

func testComputeWritesVerticesBeforeTheDraws(s *scene) {
	s.needs(driver.FeatureCompute)
	vertices := must(s.CreateDynamicVertexBuffer(3, positions, gfx.BufferComputeWrite))
	s.ok(s.SetUniform(s.tint, green), s.SetVertexBuffer(0, vertices, 0, gfx.All, nil), s.Submit(0, s.tinted, 0, gfx.DiscardAll))
	corners := s.compute(`layout(local_size_x = 1) in; layout(std430, binding = 1) buffer B { float xyz[]; };
		void main() { uint i = gl_WorkGroupID.y; xyz[3u * i] = i == 1u ? 3.0 : -1.0; xyz[3u * i + 1u] = i == 2u ? 3.0 : -1.0; xyz[1000000u + i] = 1.0; }`)
	s.ok(s.SetBuffer(1, vertices.Handle(), gfx.Write), s.Dispatch(0, corners, 0, 3, 1, gfx.DiscardAll))
	s.shows("00ff00")
}

func testImages(s *scene) {
	s.needs(driver.FeatureCompute)
	depth, image := s.texture(texture.D32, 2, "rt"), s.texture(texture.RGBA8, 2, "bcap")
	s.view(1, s.frameBuffer(depth), 2, 0)
	s.place(mgl32.Translate3D(0, 0, -0.2))
	s.fill(1, red, pipeline.DefaultState)
	copyDepth := s.compute(`layout(local_size_x = 2, local_size_y = 2) in;
		layout(r32f, binding = 0) readonly uniform image2D from; layout(rgba8, binding = 1) writeonly uniform image2D to;
		void main() { ivec2 at = ivec2(gl_LocalInvocationID.xy); imageStore(to, at, vec4(imageLoad(from, at).r, at, 1)); }`)
	s.ok(s.SetImage(0, depth, 0, gfx.Read, 0), s.SetImage(1, image, 0, gfx.Write, 0), s.Dispatch(2, copyDepth, 1, 1, 1, gfx.DiscardAll))
	s.show(image)
	s.showsCorners("6600ff 66ffff 660000 66ff00")
}

func testIndirect(s *scene) {
	s.needs(driver.FeatureCompute)
	commands := must(s.CreateIndirectBuffer(3))
	// Two draws of one triangle each, and a dispatch of one group.
	write := s.fillWords("3, 1, 0, 0, 0, 0, 0, 0,  3, 1, 3, 0, 0, 0, 0, 0,  1, 1, 1")
	s.ok(s.SetBuffer(2, commands.Handle(), gfx.Write), s.Dispatch(0, write, 1, 1, 1, gfx.DiscardAll))
	const lower, upper, whole = "303030 ff0000", "ff0000 303030", "ff0000 ff0000"
	check := func(want string, submit func() error) {
		s.t.Helper()
		s.ok(s.SetUniform(s.tint, red), s.SetVertexBuffer(0, s.quad, 0, gfx.All, nil), submit())
		if shot := s.picture(); shot.at(4, 4)+" "+shot.at(28, 28) != want {
			s.t.Errorf("got %s, want the corners %s", shot.corners(), want)
		}
	}
	check(whole, func() error { return s.SubmitIndirect(0, s.tinted, commands, 0, 2, 0, gfx.DiscardAll) })
	check(upper, func() error { return s.SubmitIndirect(0, s.tinted, commands, 1, 1, 0, gfx.DiscardAll) })

	reversed := must(s.CreateIndexBuffer(data([]uint16{3, 4, 5, 0, 1, 2}), 0))
	counts := must(s.CreateIndexBuffer(data([]uint32{2, 1}), gfx.BufferIndex32))
	check(lower, func() error {
		return s.SubmitIndirectCount(0, s.tinted, commands, 0, counts, 1, 100, 0, gfx.DiscardAll)
	})
	s.ok(s.SetIndexBuffer(reversed, 0, gfx.All))
	check(upper, func() error { return s.SubmitIndirectCount(0, s.tinted, commands, 0, counts, 0, 1, 0, gfx.DiscardAll) })

	s.ok(s.SetBuffer(2, commands.Handle(), gfx.Write), s.DispatchIndirect(0, s.fillWords("6"), commands, 2, 1, gfx.DiscardAll))
	check(whole, func() error { return s.SubmitIndirect(0, s.tinted, commands, 0, 1, 0, gfx.DiscardAll) })
}
