package texture

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

// drawHDRRow stores a row in one of the three ways, with runs wherever it repeats.
func drawHDRRow(t *rapid.T, pixels [][4]byte) (row []byte) {
	way := rapid.IntRange(0, 2).Draw(t, "way")
	if way < 2 || len(pixels) < 8 {
		for i := 0; i < len(pixels); i++ {
			row = append(row, pixels[i][:]...)
			repeats := 0
			for ; way == 1 && i+1 < len(pixels) && pixels[i+1] == pixels[i]; i++ {
				repeats++
			}
			for ; repeats > 0; repeats >>= 8 {
				row = append(row, 1, 1, 1, byte(repeats))
			}
		}
		return row
	}
	row = []byte{2, 2, byte(len(pixels) >> 8), byte(len(pixels))}
	for channel := range 4 {
		for rest := pixels; len(rest) > 0; {
			var piece []byte
			for _, pixel := range rest[:rapid.IntRange(1, min(len(rest), 127)).Draw(t, "piece")] {
				piece = append(piece, pixel[channel])
			}
			if rest = rest[len(piece):]; bytes.Count(piece, piece[:1]) == len(piece) {
				row = append(row, 128+byte(len(piece)), piece[0])
			} else {
				row = append(append(row, byte(len(piece))), piece...)
			}
		}
	}
	return row
}

func TestHDRInEveryFormAndOrientation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.SampledFrom([]int{1, 7, 8, 20, 300}).Draw(t, "width"), rapid.IntRange(1, 9).Draw(t, "height")
		exponent, stripe := rapid.IntRange(1, 253).Draw(t, "exponent"), rapid.SampledFrom([]int{1, 3, 290}).Draw(t, "stripe")
		pixelAt := func(x, y int) [4]byte { return [4]byte{byte(128 + x/stripe%128), byte(y), 255, byte(exponent + y%3)} }
		fromRight, fromBottom, inColumns := rapid.Bool().Draw(t, "right"), rapid.Bool().Draw(t, "bottom"), rapid.Bool().Draw(t, "columns")
		sign := map[bool]string{true: "+", false: "-"}
		outer, inner, rows, length := sign[fromBottom]+"Y", sign[!fromRight]+"X", height, width
		if inColumns {
			outer, inner, rows, length = inner, outer, length, rows
		}
		file := hdrFile(fmt.Sprint(outer, " ", rows, " ", inner, " ", length))
		for row := range rows {
			pixels := make([][4]byte, length)
			for i := range pixels {
				x, y := i, row
				if inColumns {
					x, y = y, x
				}
				if fromRight {
					x = width - 1 - x
				}
				if fromBottom {
					y = height - 1 - y
				}
				pixels[i] = pixelAt(x, y)
			}
			file = append(file, drawHDRRow(t, pixels)...)
		}
		got := sampled(t, decoded(t, file, Options{}))
		for i, value := range got {
			pixel, want := pixelAt(i/4%width, i/4/width), float32(1)
			if i%4 < 3 {
				want = float32(math.Ldexp(float64(pixel[i%4]), int(pixel[3])-136))
			}
			if value != want {
				t.Fatalf("value %d is %v, not %v", i, value, want)
			}
		}
	})
}

func TestHDRTakesHalfFloatsUnlessTheSunOverflows(t *testing.T) {
	assert.Equal(t, RGBA16F, decoded(t, hdrFile("-Y 1 +X 1", 255, 0, 0, 144), Options{}).Format)
	sun := decoded(t, hdrFile("-Y 1 +X 2", 128, 0, 0, 145, 9, 9, 9, 0), Options{})
	assert.Equal(t, []float32{65536, 0, 0, 1, 0, 0, 0, 1}, sampled(t, sun))
}

func TestHDRHeadersAsProgramsWriteThem(t *testing.T) {
	for _, header := range []string{
		"#?RGBE\n\n-Y 1 +X 1\n",
		"#?RADIANCE\r\nGAMMA=1\r\nFORMAT=32-bit_rle_rgbe\r\nEXPOSURE= 1.0\r\n\r\n-Y 1 +X 1\r\n",
		"#?RADIANCE\nFORMAT= 32-bit_rle_xyze \n\n-Y  1  +X  1\n",
	} {
		assert.InDeltaSlice(t, []float32{1, 1, 1, 1}, sampled(t, decoded(t, []byte(header+"\x80\x80\x80\x81"), Options{})), 1e-3, header)
	}
}
