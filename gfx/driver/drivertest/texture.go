package drivertest

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/membuf"
)

// checker is red and green in its first row, blue and white in its second.
var checker = []uint32{0xff0000ff, 0xff00ff00, 0xffff0000, 0xffffffff}

const checkerShown = "0000ff ffffff ff0000 00ff00" // the first row is at v = 0, the bottom

func (s *scene) checker() gfx.Texture {
	return must(s.CreateTexture(gfx.TextureDesc{Format: texture.RGBA8, Width: 2, Height: 2, Flags: gfx.TextureFlags{Sampler: nearest}}, data(checker)))
}

func testSamplerFlags(s *scene) {
	tex := s.checker()
	s.show(tex)
	s.showsCorners(checkerShown)
	s.ok(s.SetPaletteColor(3, pipeline.RGBA(0x336699ff)))
	for flags, want := range map[string]string{"ap": "ff0000", "apum": "00ff00", "apuc": "00ff00", "apubc3": "336699", "": "ff0000"} {
		s.sample(tex, new(must(pipeline.ParseSampler(flags))), "sampler2D", "texture(s_tex, vec2(1.25, 0.25))")
		s.shows(want, flags)
	}
	s.sample(tex, &pipeline.Sampler{}, "sampler2D", "texture(s_tex, vec2(0.35, 0.25))")
	s.shows("cc3300", "linear")
}

func testOldGLSLMayUseNamesThatWereReservedLater(s *scene) {
	p := s.program(plainVS, `uniform sampler2D texture; uniform vec4 filter; varying vec2 uv;
		vec4 sample(vec2 at) { return texture2D(texture, at); }
		void main() { gl_FragColor = sample(uv) * filter; }`)
	s.ok(s.SetTexture(2, must(s.CreateUniform("texture", gfx.UniformSampler, 1)), s.checker(), nil),
		s.SetUniform(must(s.CreateUniform("filter", gfx.UniformVec4, 1)), red))
	s.cover(0, p, pipeline.WriteRGBA)
	s.showsCorners("000000 ff0000 ff0000 000000")

	s.cover(0, s.shade("uniform sampler2D s_tex; vec4 read() { vec4 texture = texture(s_tex, vec2(0)); return texture; }", "read()"), pipeline.WriteRGBA)
	s.frame()
}

func testSamplersOfTwoTypesMayNameOneStage(s *scene) {
	s.ok(s.SetTexture(0, s.sampler, s.checker(), nil))
	s.cover(0, s.shade("uniform sampler2D s_flat; uniform samplerCube s_cube;", "texture(s_flat, uv) + texture(s_cube, vec3(uv, 1))"), pipeline.WriteRGB)
	s.showsCorners(checkerShown)
}

func testPixelFormats(s *scene) {
	for format, c := range map[texture.Format]struct {
		pixel []byte
		want  string
	}{
		texture.R8: {[]byte{0x33}, "330000"}, texture.RG8: {[]byte{0x33, 0x66}, "336600"}, texture.RGB8: {[]byte{0x33, 0x66, 0x99}, "336699"},
		texture.BGRA8: {[]byte{0x33, 0x66, 0x99, 0xff}, "996633"}, texture.RG8S: {[]byte{0x7f, 0x81}, "ff0000"},
		texture.R16: {[]byte{0x33, 0x33}, "330000"}, texture.RG16F: {bytesOf([]uint16{0, 0x3c00}), "00ff00"},
		texture.RGBA32F: {bytesOf([]float32{0.2, 0.4, 0.6, 1}), "336699"}, texture.D16: {[]byte{0x33, 0x33}, "330000"},
		texture.B5G6R5: {[]byte{0x1f, 0}, "0000ff"}, texture.R5G6B5: {[]byte{0x1f, 0}, "ff0000"},
		texture.BGRA4: {[]byte{0x03, 0xf0}, "000033"}, texture.RGBA4: {[]byte{0x03, 0xf0}, "330000"},
		texture.BGR5A1: {[]byte{0x1f, 0x80}, "0000ff"}, texture.RGB5A1: {[]byte{0x1f, 0x80}, "ff0000"},
		texture.RGB10A2: {bytesOf([]uint32{3<<30 | 1023}), "ff0000"},
		texture.BC1:     {[]byte{0x00, 0xf8, 0, 0, 0, 0, 0, 0}, "ff0000"},
		texture.BC5:     {[]byte{0x33, 0, 0, 0, 0, 0, 0, 0, 0x66, 0, 0, 0, 0, 0, 0, 0}, "336600"},
	} {
		s.show(must(s.CreateTexture(gfx.TextureDesc{Format: format, Width: 1, Height: 1}, membuf.Static(c.pixel))))
		s.shows(c.want, format)
	}
	one := func(format texture.Format, flags string, pixel ...byte) gfx.Texture {
		return must(s.CreateTexture(gfx.TextureDesc{Format: format, Width: 1, Height: 1, Flags: must(gfx.ParseTextureFlags(flags))}, membuf.Static(pixel)))
	}
	s.sample(one(texture.A8, "", 0x33), nil, "sampler2D", "texture(s_tex, uv).raba")
	s.shows("003300")
	s.sample(one(texture.R8U, "", 0x33), nil, "usampler2D", "vec4(texture(s_tex, uv)) / 255.0")
	s.shows("330000")
	s.show(one(texture.RGBA8, "Sg", 0xbc, 0, 0, 0xff))
	s.shows("800000")
}

func testCubesArraysVolumesAndMips(s *scene) {
	ramp := func(desc gfx.TextureDesc, texels int) gfx.Texture {
		values := make([]byte, texels)
		for i := range values {
			values[i] = byte(i + 1)
		}
		desc.Format, desc.Flags.Sampler = texture.R8, nearest
		return must(s.CreateTexture(desc, membuf.Static(values)))
	}
	s.sample(ramp(gfx.TextureDesc{Width: 2, Height: 2, Cube: true, Mips: true}, 30), nil, "samplerCube", "textureLod(s_tex, vec3(0, -1, 0), 1.0)")
	s.shows("140000")
	s.sample(ramp(gfx.TextureDesc{Width: 1, Height: 1, Cube: true, Layers: 2}, 12), nil, "samplerCubeArray", "texture(s_tex, vec4(0, 0, 1, 1))")
	s.shows("0b0000")
	s.sample(ramp(gfx.TextureDesc{Width: 2, Height: 1, Layers: 3, Mips: true}, 9), nil, "sampler2DArray", "texelFetch(s_tex, ivec3(1, 0, 2), 0)")
	s.shows("080000")
	s.sample(ramp(gfx.TextureDesc{Width: 2, Height: 2, Depth: 2}, 8), nil, "sampler3D", "texelFetch(s_tex, ivec3(0, 1, 1), 0)")
	s.shows("070000")

	cube := must(s.CreateTexture(gfx.TextureDesc{Format: texture.R8, Width: 1, Height: 1, Cube: true, Layers: 2, Flags: gfx.TextureFlags{ReadBack: true}}, nil))
	s.ok(s.UpdateTextureCube(cube, gfx.PositiveY, gfx.TextureRect{Layer: 1, Width: 1, Height: 1}, membuf.Static([]byte{7}), 0))
	assert.Equal(s.t, []byte{8: 7, 11: 0}, s.readBack(cube, 0, 12))
}

func testUpdateBlitAndReadBack(s *scene) {
	from, to := s.texture(texture.R8, 3, ""), s.texture(texture.R8, 3, "br")
	s.ok(s.UpdateTexture(from, gfx.TextureRect{X: 1, Y: 1, Width: 2, Height: 2}, membuf.Static([]byte{1, 2, 9, 9, 9, 3, 4}), 5),
		s.Blit(4, gfx.BlitDesc{Destination: to, Source: from, To: gfx.Texel{Y: 1}, From: gfx.Texel{X: 1, Y: 1}, Width: gfx.All, Height: gfx.All, Depth: 1}))
	assert.Equal(s.t, []byte{0, 0, 0, 1, 2, 0, 3, 4, 0}, s.readBack(to, 0, 9))

	drawn, copied := s.texture(texture.BGRA8, 1, "r4"), s.texture(texture.BGRA8, 1, "br")
	s.view(1, s.frameBuffer(drawn), 1, 0x336699ff)
	s.ok(s.Touch(1), s.Blit(2, gfx.BlitDesc{Destination: copied, Source: drawn, Width: 1, Height: 1, Depth: 1}))
	assert.Equal(s.t, []byte{0x99, 0x66, 0x33, 0xff}, s.readBack(copied, 0, 4), "a source is resolved first")
}

func testPNGWithMips(s *scene) {
	var file bytes.Buffer
	require.NoError(s.t, png.Encode(&file, &image.NRGBA{Pix: bytesOf(checker), Stride: 8, Rect: image.Rect(0, 0, 2, 2)}))
	tex, shape, err := s.LoadTexture(membuf.Static(file.Bytes()), gfx.LoadOptions{Mips: true, Flags: gfx.TextureFlags{Sampler: nearest}})
	s.ok(err)
	assert.Equal(s.t, 2, shape.Mips)
	s.show(tex)
	s.showsCorners(checkerShown)
	tex, _, err = s.LoadTexture(membuf.Static(file.Bytes()), gfx.LoadOptions{Mips: true, Skip: 5})
	s.ok(err)
	s.show(tex)
	s.shows("808080")
}

func testCorpusTexturesReachTheDevice(s *scene) {
	corpus := os.Getenv("LUAGFX_CORPUS")
	if corpus == "" {
		s.t.Skip("LUAGFX_CORPUS is not set")
	}
	loaded := 0
	for _, path := range must(filepath.Glob(filepath.Join(corpus, "data/textures/*"))) {
		file := must(os.ReadFile(path))
		img, err := texture.Decode(file, texture.Options{})
		if err != nil {
			continue // the credits and the expected values
		}
		loaded++
		tex, _, err := s.LoadTexture(membuf.Static(file), gfx.LoadOptions{Flags: gfx.TextureFlags{ReadBack: true}})
		require.NoError(s.t, err, path)
		for _, surface := range img.Surfaces {
			slices := img.Layers * img.Faces()
			level := s.readBack(tex, surface.Mip, surface.Size*slices)
			assert.True(s.t, bytes.Equal(img.Bytes(surface), level[(surface.Layer*img.Faces()+surface.Face)*surface.Size:][:surface.Size]), "%s %+v", path, surface)
		}
	}
	assert.NotZero(s.t, loaded)
}

func testCompressedFormatsThatTheDeviceLacksAreDecoded(s *scene) {
	const red565 = 0xf800
	volume := gfx.TextureDesc{Format: texture.BC1, Width: 4, Height: 4, Depth: 2}
	require.ErrorIs(s.t, s.CheckTexture(volume), gfx.ErrUnsupported)
	tex := must(s.CreateTexture(volume, data([]uint16{0, 0, 0, 0, red565, 0, 0, 0})))
	assert.Equal(s.t, texture.RGBA8, must(s.TextureInfo(tex)).Format)
	s.sample(tex, nil, "sampler3D", "texelFetch(s_tex, ivec3(1), 0)")
	s.shows("ff0000")
}
