package picture

import (
	"bytes"
	"image/png"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/texture"
)

func TestAnotherDecoderReadsOurPNG(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 40 {
		r := Raster{Width: 1 + random.IntN(200), Height: 1 + random.IntN(200), Format: []texture.Format{texture.RGBA8, texture.RGBA16}[trial%2]}
		r.Pixels = make([]byte, r.Size())
		for i := range r.Pixels {
			r.Pixels[i] = byte(255 - random.IntN(1<<(trial%9))) // few values make the filter's ties
		}
		r.finish(trial%4 < 2)
		var file bytes.Buffer
		require.NoError(t, r.EncodePNG(&file))
		decoded, err := png.Decode(&file)
		require.NoError(t, err)
		want := r.image()
		require.Equal(t, want.Bounds(), decoded.Bounds())
		for i := range r.Width * r.Height {
			x, y := i%r.Width, i/r.Width
			if got := want.ColorModel().Convert(decoded.At(x, y)); got != want.At(x, y) {
				t.Fatalf("trial %d at %d, %d: got %v, want %v", trial, x, y, got, want.At(x, y))
			}
		}
	}
}

func BenchmarkEncodePNG(b *testing.B) {
	for _, name := range []string{"shadows", "bloom", "textures"} {
		frame, err := Load("../../tests/golden/" + name + ".png")
		require.NoError(b, err)
		r := rasterOf(frame)
		for encoder, encode := range map[string]func(*bytes.Buffer) error{
			"ours":     func(file *bytes.Buffer) error { return r.EncodePNG(file) },
			"standard": func(file *bytes.Buffer) error { return png.Encode(file, r.NRGBA()) },
		} {
			b.Run(name+"/"+encoder, func(b *testing.B) {
				var file bytes.Buffer
				for b.Loop() {
					file.Reset()
					require.NoError(b, encode(&file))
				}
				b.ReportMetric(float64(file.Len()), "bytes")
			})
		}
	}
}
