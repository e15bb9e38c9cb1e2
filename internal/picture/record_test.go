package picture

import (
	"image"
	"image/color"
	"image/gif"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func painted(width, height int, at func(x, y int) color.NRGBA) *image.NRGBA {
	frame := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			frame.SetNRGBA(x, y, at(x, y))
		}
	}
	return frame
}

func TestAnimation(t *testing.T) {
	few := painted(255, 64, func(x, y int) color.NRGBA { return color.NRGBA{uint8(x), uint8(x / 2), 7, uint8(255 * min(y, 1))} })
	many := painted(255, 64, func(x, y int) color.NRGBA { return color.NRGBA{uint8(x), uint8(4 * y), uint8(x/2 + y), 255} })
	resized := painted(300, 10, func(_, _ int) color.NRGBA { return color.NRGBA{1, 2, 3, 255} })
	path := filepath.Join(t.TempDir(), "a.GIF")
	recording := Record(path)
	for i, frame := range []*image.NRGBA{few, many, resized, image.NewNRGBA(few.Rect)} {
		require.NoError(t, recording.Add(frame, []float64{0, 0.01, 0.51, 0.56}[i]))
	}
	require.NoError(t, recording.Close())

	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	decoded, err := gif.DecodeAll(file)
	require.NoError(t, err)
	assert.Equal(t, []int{2, 50, 5, 5}, decoded.Delay)
	assert.Zero(t, decoded.LoopCount, "it loops for ever")
	assert.Equal(t, pixelsOf(few).Pix, pixelsOf(decoded.Image[0]).Pix, "255 colours are kept exactly")
	worst, got := 0, pixelsOf(decoded.Image[1]).Pix
	for i, want := range many.Pix {
		worst = max(worst, abs(int(want)-int(got[i])))
	}
	assert.LessOrEqual(t, worst, 16, "each colour stands for a square of about 16 levels")
	assert.Equal(t, []color.Color{color.RGBA{1, 2, 3, 255}, color.RGBA{}}, []color.Color{decoded.Image[2].At(254, 9), decoded.Image[2].At(0, 10)})
}

func TestARecordingReplacesOnlyAnEarlierOne(t *testing.T) {
	folder := t.TempDir()
	record := func(path string, frames int) error {
		recording := Record(path)
		for range frames {
			require.NoError(t, recording.Add(image.NewNRGBA(image.Rect(0, 0, 2, 2)), 0))
		}
		return recording.Close()
	}
	require.NoError(t, record(filepath.Join(folder, "frame-1.gif"), 1))
	require.NoError(t, record(folder, 5))
	require.NoError(t, record(folder, 2))
	require.ErrorIs(t, record(folder, 0), errNoFrames)
	require.ErrorIs(t, record(filepath.Join(folder, "frame-1.gif"), 0), errNoFrames)
	assert.Equal(t, []string{"frame-000001.png", "frame-000002.png", "frame-1.gif"}, names(t, folder))
}
