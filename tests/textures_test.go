package tests

import (
	"bytes"
	"image"
	"image/color"
	_ "image/jpeg"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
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
