package canvas_test

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/canvas"
	"github.com/luagfx/luagfx/gfx/noop"
)

// This draws a health bar, with a caption.
func Example() {
	r, err := gfx.New(noop.New(), gfx.Config{Width: 320, Height: 200})
	if err != nil {
		log.Fatal(err)
	}
	c := canvas.New(r)

	hud := c.Layer(0)
	hud.Rect(canvas.Rect{X: 10, Y: 10, Width: 150, Height: 20}, 0x30c050ff, 4, 0)
	size := hud.Text("Health", canvas.Point{16, 10}, canvas.DefaultTextStyle)
	_, err = r.Frame()
	fmt.Printf("%.0f %v %v\n", size, err, r.Shutdown())
	// Output: [47 18] <nil> <nil>
}

func newCanvas(t *testing.T) (*canvas.Canvas, *gfx.Renderer) {
	r, err := gfx.New(noop.New(), gfx.Config{Width: 64, Height: 64})
	require.NoError(t, err)
	require.NoError(t, r.SetViewRect(0, 0, 0, 64, 64))
	t.Cleanup(func() { assert.NoError(t, r.Shutdown()) })
	return canvas.New(r), r
}

func TestAnUncheckedFailureIsTheFrames(t *testing.T) {
	c, r := newCanvas(t)
	c.Layer(0).Pop()
	_, err := r.Frame()
	require.ErrorContains(t, err, "a pop without a push")

	for range canvas.MaxQuads + 1 {
		c.Layer(0).Line3D(mgl64.Vec3{}, mgl64.Vec3{}, canvas.White, 1)
	}
	require.ErrorContains(t, c.Err(), "at most 2097152")
	r.Abandon()

	var zigzag canvas.Path
	for i := range canvas.MaxFillLength / 100 {
		zigzag.LineTo(canvas.Point{float32(i % 2 * 64), float32(i % 2 * 64)})
	}
	c.Layer(0).Fill(&zigzag, canvas.White)
	require.ErrorContains(t, c.Err(), "pixels long in all")
	_, err = r.Frame()
	require.NoError(t, err)
}

func TestAnyNumbersAreSurvived(t *testing.T) {
	c, r := newCanvas(t)
	numbers := rapid.SampledFrom([]float32{0, 1, -1, 0.3, 40, -25, 1e-30, 1e9, -3e38, float32(math.Inf(1)), float32(math.NaN())})
	rapid.Check(t, func(t *rapid.T) {
		number := func() float32 { return numbers.Draw(t, "number") }
		point := func() canvas.Point { return canvas.Point{number(), number()} }
		var path canvas.Path
		l := c.Layer(0)
		actions := []func(){
			func() { l.Scale(number(), number()) }, func() { l.Rotate(number()) }, func() { l.Translate(number(), number()) },
			func() { l.Clip(canvas.Rect{X: number(), Y: number(), Width: number(), Height: number()}) },
			func() { path.LineTo(point()) }, func() { path.QuadTo(point(), point()) }, func() { path.Arc(point(), number(), number(), number()) },
			path.Close, func() { l.Fill(&path, canvas.White) }, func() { l.Stroke(&path, canvas.White, number()) },
			func() { l.Text("a b", point(), canvas.TextStyle{Size: number(), Width: number(), Spacing: number()}) },
			func() {
				l.Line3D(mgl64.Vec3{float64(number())}, mgl64.Vec3{2: float64(number())}, canvas.White, number())
			},
		}
		for _, action := range rapid.SliceOfN(rapid.IntRange(0, len(actions)-1), 8, 30).Draw(t, "actions") {
			actions[action]()
		}
		_, err := r.Frame()
		require.NoError(t, err)
	})
}

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}
