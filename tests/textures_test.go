package tests

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/gfx/texture"
)

// cubeStrip lays the faces of an uncompressed cube map side by side.
func cubeStrip(file []byte, withAlpha bool) image.Image {
	const header, size = 128, 5
	strip := image.NewNRGBA(image.Rect(0, 0, 6*size, size))
	for row := range 6 * size {
		copy(strip.Pix[strip.PixOffset(row/size*size, row%size):], file[header+4*size*row:][:4*size])
	}
	for i := 3; !withAlpha && i < len(strip.Pix); i += 4 {
		strip.Pix[i] = 255
	}
	return strip
}

// meanError compares colours as show_texture.lua draws them: over black, by their alpha.
func meanError(want, got image.Image) float64 {
	size, sum := want.Bounds().Size(), 0
	for y := range size.Y {
		for x := range size.X {
			a, _ := color.RGBAModel.Convert(want.At(x, y)).(color.RGBA)
			b, _ := color.RGBAModel.Convert(got.At(x, y)).(color.RGBA)
			sum += int(max(a.R, b.R)-min(a.R, b.R)) + int(max(a.G, b.G)-min(a.G, b.G)) + int(max(a.B, b.B)-min(a.B, b.B))
		}
	}
	return float64(sum) / float64(3*size.X*size.Y)
}

func drawTexture(t *testing.T, path string, mip int) image.Image {
	t.Helper()
	engine := newEngine(t, luagfx.Config{Renderer: luagfx.OpenGL})
	_, err := engine.RunFile("testdata/show_texture.lua", path, strconv.Itoa(mip))
	requireRan(t, err)
	return screenshot(t, engine)
}

// Each texture is drawn texel for texel, and compared with the picture that it was made from.
func TestCorpusTextures(t *testing.T) {
	if corpus == "" {
		t.Skip("LUAGFX_CORPUS is not set")
	}
	folder, err := filepath.Abs(filepath.Join(corpus, "data", "textures"))
	require.NoError(t, err)
	const source, cube = "texture-compression-test.png", "rgba8unorm-cube.dds"
	for name, want := range map[string]struct {
		source    string
		tolerance float64 // of 255, for what the compression loses
	}{
		source:                          {source, 0.5},
		"texture_compression_rgba8.dds": {source, 0.5},
		"texture_compression_bc1.ktx":   {source, 3},
		"texture_compression_bc3.ktx":   {source, 3},
		"texture_compression_bc7.ktx":   {source, 1},
		"engineflare1.jpg":              {"engineflare1.jpg", 1.5}, // image/jpeg does not interpolate chroma
		cube:                            {cube, 0.5},
		"dxt1-cube-mips.dds":            {cube, 8},
	} {
		t.Run(name, func(t *testing.T) {
			file, err := os.ReadFile(filepath.Join(folder, want.source))
			require.NoError(t, err)
			var original image.Image
			if want.source == cube {
				original = cubeStrip(file, name == cube) // the BC1 one was made opaque
			} else {
				original, _, err = image.Decode(bytes.NewReader(file))
				require.NoError(t, err)
			}
			got := drawTexture(t, filepath.Join(folder, name), 0)
			require.Equal(t, original.Bounds(), got.Bounds())
			t.Log("mean error", meanError(original, got))
			assert.Less(t, meanError(original, got), want.tolerance)
		})
	}

	t.Run("mips", func(t *testing.T) {
		const mip = 2
		made := drawTexture(t, filepath.Join(folder, source), mip)
		stored := drawTexture(t, filepath.Join(folder, "texture_compression_bc7.ktx"), mip)
		require.Equal(t, image.Rect(0, 0, 32, 32), made.Bounds())
		assert.Less(t, meanError(made, stored), 4.0)
	})
}

// randomKTX has a flat texture of random bytes, whose last blocks overhang.
func randomKTX(t *testing.T, internal uint32, format texture.Format, blocks int) []byte {
	t.Helper()
	blockWidth, blockHeight, blockBytes := format.Block()
	data := make([]byte, blocks*blocks*blockBytes)
	_, _ = rand.NewChaCha8([32]byte{byte(internal)}).Read(data)
	for block := range slices.Chunk(data, blockBytes) {
		if format >= texture.ASTC4x4 && block[0] == 0xFC { // a block of one colour, whose reserved bits Mesa does not check
			block[1] |= 0x0C
		}
	}
	header, err := binary.Append([]byte("\xabKTX 11\xbb\r\n\x1a\n"), binary.LittleEndian, []uint32{
		0x04030201, 0, 1, 0, internal, 0, uint32(blocks*blockWidth - 1), uint32(blocks*blockHeight - 3), 0, 0, 1, 1, 0, uint32(len(data)),
	})
	require.NoError(t, err)
	return slices.Concat(header, data)
}

func sampleTexture(t *testing.T, file []byte) []float32 {
	t.Helper()
	path, result := filepath.Join(t.TempDir(), "texture"), filepath.Join(t.TempDir(), "texels")
	require.NoError(t, os.WriteFile(path, file, 0o600))
	_, err := newEngine(t, luagfx.Config{Renderer: luagfx.OpenGL}).RunFile("testdata/sample_texture.lua", path, result)
	requireRan(t, err)
	saved, err := os.ReadFile(result)
	require.NoError(t, err)
	texels := make([]float32, len(saved)/4)
	_, err = binary.Decode(saved, binary.LittleEndian, texels)
	require.NoError(t, err)
	return texels
}

// Random blocks reach every mode of a format. The device decodes them in its own way, and applies the swizzle.
func TestDecompressAgreesWithTheDevice(t *testing.T) {
	type encoding struct {
		format texture.Format
		steps  float64 // of 255, by which the format lets decoders differ
	}
	encodings := map[uint32]encoding{
		0x83F0: {texture.BC1, 1}, 0x83F1: {texture.BC1, 1}, 0x83F2: {texture.BC2, 1}, 0x83F3: {texture.BC3, 2},
		0x8DBB: {texture.BC4, 2}, 0x8DBD: {texture.BC5, 2}, 0x8C70: {texture.BC4, 2}, 0x8C72: {texture.BC5, 2},
		0x8DBC: {texture.BC4, 4.1}, 0x8DBE: {texture.BC5, 4.1},
		0x8E8E: {texture.BC6H, 0}, 0x8E8F: {texture.BC6H, 0}, 0x8E8C: {texture.BC7, 0}, 0x8E8D: {texture.BC7, 0.5},
		0x9274: {texture.ETC2, 0}, 0x9276: {texture.ETC2A1, 0}, 0x9278: {texture.ETC2A, 0}, 0x93D0: {texture.ASTC4x4, 0.5},
	}
	for format := texture.ASTC4x4; format <= texture.ASTC12x12; format++ {
		encodings[0x93B0+uint32(format-texture.ASTC4x4)] = encoding{format, 0}
	}
	for internal, e := range encodings {
		t.Run(fmt.Sprintf("%v %#x", e.format, internal), func(t *testing.T) {
			file := randomKTX(t, internal, e.format, 40)
			img, err := texture.Decode(file, texture.Options{})
			require.NoError(t, err)
			got, err := img.Floats(img.Surfaces[0])
			require.NoError(t, err)
			want := sampleTexture(t, file)
			require.Len(t, got, len(want))
			for i := range got {
				if got[i] != want[i] && !(math.Abs(float64(got[i]-want[i])) <= e.steps/255+1e-6) {
					pixel := i / 4
					t.Fatalf("pixel %d, %d is %v, but the device has %v", pixel%img.Width, pixel/img.Width, got[4*pixel:][:4], want[4*pixel:][:4])
				}
			}
		})
	}
}
