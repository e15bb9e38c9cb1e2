//go:build cgo && linux

package main

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func viewed(t *testing.T, name, contents string, flags ...string) image.Image {
	t.Helper()
	words := append([]string{"view", name, "--headless", "--size=64x64", "--screenshot=out.png"}, flags...)
	return shotBy(t, command(t, map[string]string{name: contents}, words...))
}

func differing(a, b image.Image) (count int) {
	for i := range 64 * 64 {
		x, y := color.GrayModel.Convert(a.At(i%64, i/64)).(color.Gray).Y, color.GrayModel.Convert(b.At(i%64, i/64)).(color.Gray).Y
		if max(x, y)-min(x, y) > 2 {
			count++
		}
	}
	return count
}

func TestViewerFlags(t *testing.T) {
	const grey = "v -1 -1 0 .5 .5 .5\nv 1 -1 0 .5 .5 .5\nv 1 1 0 .5 .5 .5\nv -1 1 0 .5 .5 .5\nf 1 2 3 4\n"
	shot := viewed(t, "a.obj", grey, "--plain", "--background=102030", "--fov=90", "--eye=1,0,2", "--target=1,0,0", "--sun=0,0,-1")
	for i := range 64 * 64 {
		x, y, pixel := i%64, i/64, color.NRGBAModel.Convert(shot.At(i%64, i/64)).(color.NRGBA)
		if x < 32 && y >= 16 && y < 48 {
			require.InDelta(t, 128, pixel.R, 14, "at %d, %d", x, y)
		} else {
			require.Equal(t, color.NRGBA{0x10, 0x20, 0x30, 0xff}, pixel, "at %d, %d", x, y)
		}
	}

	file, err := os.ReadFile("../../samples/assets/walker.glb")
	require.NoError(t, err)
	pose := func(flags ...string) image.Image {
		return viewed(t, "a.glb", string(file), append(flags, "--eye=4,1,0", "--target=0,1,0")...)
	}
	held := pose("--clip=3", "--time=0.25")
	assert.Zero(t, differing(held, pose("--clip=run", "--frames=16")), "it plays")
	assert.Greater(t, differing(held, pose("--clip=0")), 100)

	output, err := command(t, map[string]string{"a.glb": string(file)}, "view", "a.glb", "--headless", "--clip=9").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), `a.glb has no clip 9; it has 1 "idle", 2 "walk"`)
}

func TestViewerKeepsTheDetailOfAGeoreferencedScan(t *testing.T) {
	ripples := func(east, north float64) image.Image {
		const side = 12
		var text strings.Builder
		for i := range side * side {
			fmt.Fprintf(&text, "v %.3f %.3f %.3f\n", east+0.02*float64(i%side), 0.005*float64(i*i%5), north+0.02*float64(i/side))
			if i > side && i%side > 0 {
				fmt.Fprintln(&text, "f", i+1, i+1-side, i-side, i)
			}
		}
		return viewed(t, "a.obj", text.String(), "--plain", "--sun=1,-1,0")
	}
	home := ripples(0, 0)
	assert.Greater(t, differing(home, image.NewUniform(home.At(0, 0))), 500)
	assert.Less(t, differing(home, ripples(500123.17, 4500456.29)), 10)
}
