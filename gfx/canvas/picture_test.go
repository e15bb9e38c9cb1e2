//go:build cgo

package canvas

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/canvas/text"
	"github.com/luagfx/luagfx/gfx/opengl"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/membuf"
)

const (
	side                    = 128
	red, green, blue, black = Color(0xff0000ff), Color(0x00ff00ff), Color(0x0000ffff), Color(0xff)
)

type screen struct {
	*Canvas
	t *testing.T
}

func newScreen(t *testing.T, flags gfx.ResetFlags) screen {
	driver, err := opengl.New(opengl.Options{})
	require.NoError(t, err)
	r, err := gfx.New(driver, gfx.Config{Width: side, Height: side, Reset: flags})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, r.Shutdown()) })
	require.NoError(t, r.SetViewClear(1, gfx.ClearColor|gfx.ClearDepth, uint32(black), 1, 0))
	return screen{New(r), t}
}

type picture struct{ *image.NRGBA }

// shoot returns a frame that draws in view 1, on black.
func (s screen) shoot(draw func(l *Layer)) picture {
	require.NoError(s.t, s.r.Encoder().Touch(1))
	draw(s.Layer(1))
	_, err := s.r.Frame()
	require.NoError(s.t, err)
	shot, err := s.r.Capture()
	require.NoError(s.t, err)
	return picture{shot.Image()}
}

func (p picture) is(t *testing.T, x, y int, want Color) {
	t.Helper()
	got := p.NRGBAAt(x, y)
	assert.InDeltaSlice(t, []uint8{uint8(want >> 24), uint8(want >> 16), uint8(want >> 8)}, []uint8{got.R, got.G, got.B}, 2, "at %d, %d", x, y)
}

// ink returns the area that is lit in red, and the box around it.
func (p picture) ink() (area float64, box image.Rectangle) {
	for y := range side {
		for x := range side {
			if c := p.NRGBAAt(x, y); c.R > 0 {
				area, box = area+float64(c.R)/255, box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return area, box
}

func polygon(numbers ...float32) *Path {
	var p Path
	for i := 0; i < len(numbers); i += 2 {
		p.LineTo(Point(numbers[i:]))
	}
	return &p
}

func TestShapesCoverTheirArea(t *testing.T) {
	var ring Path
	ring.Arc(Point{64, 64}, 50, 0, 7)
	ring.Close()
	ring.Arc(Point{64, 64}, 20, 0, -7)
	for _, flags := range []gfx.ResetFlags{0, gfx.ResetMSAA4} {
		s := newScreen(t, flags)
		for name, c := range map[string]struct {
			area float64
			draw func(l *Layer)
		}{
			"rectangle":  {600, func(l *Layer) { l.Rect(Rect{10, 10, 30, 20}, White, 0, 0) }},
			"off grid":   {30.5 * 20, func(l *Layer) { l.Rect(Rect{40.8, 10.3, -30.5, 20}, White, 0, 0) }},
			"no width":   {0, func(l *Layer) { l.Rect(Rect{10.5, 10, 0, 20}, White, 4, 0) }},
			"rounded":    {2400 - (4-math.Pi)*100, func(l *Layer) { l.Rect(Rect{10, 10, 60, 40}, White, 10, 0) }},
			"outline":    {2400 - 56*36, func(l *Layer) { l.Rect(Rect{10, 10, 60, 40}, White, 0, 2) }},
			"ellipse":    {math.Pi * 40 * 10, func(l *Layer) { l.Translate(64, 64); l.Rotate(1); l.Scale(4, 1); l.Circle(Point{}, 10, White, 0) }},
			"hairline":   {25, func(l *Layer) { l.Line(Point{10, 10}, Point{90, 70}, White, 0.25) }},
			"line":       {600 + math.Pi*9, func(l *Layer) { l.Line(Point{10, 10}, Point{90, 70}, White, 6) }},
			"triangle":   {2500, func(l *Layer) { l.Fill(polygon(10, 10, 110, 10, 40, 60), White) }},
			"reversed":   {1250, func(l *Layer) { l.Fill(polygon(10, 10, 40, 60, 110, 10), 0xffffff80) }},
			"bow tie":    {5000, func(l *Layer) { l.Fill(polygon(10, 10, 110, 110, 110, 10, 10, 110), White) }},
			"hole":       {math.Pi * (2500 - 400), func(l *Layer) { l.Fill(&ring, White) }},
			"far corner": {side * 64, func(l *Layer) { l.Fill(polygon(-1e9, 64, 1e9, 64, 1e9, 1e9, 0, 200, -1e9, 1e9), White) }},
			// Overlapping joins would make a translucent line brighter there.
			"stroke": {math.Pi * (100 + 40) * 8 / 2, func(l *Layer) { l.Stroke(&ring, 0xffffff80, 8) }},
		} {
			area, _ := s.shoot(c.draw).ink()
			assert.InDelta(t, c.area, area, 0.008*c.area+0.5, "%s with flags %v", name, flags)
		}
	}
}

func TestOrderClipAndBlending(t *testing.T) {
	s := newScreen(t, 0)
	require.NoError(t, s.r.SetDebug(gfx.DebugWireframe))
	require.NoError(t, s.r.SetViewRect(1, 20, 10, 100, 100))
	p := s.shoot(func(l *Layer) {
		l.Rect(Rect{0, 0, 100, 100}, red, 0, 0)
		l.Push()
		l.Scale(2, 2)
		l.Clip(Rect{5, 5, 20, 20})
		l.Clip(Rect{10, 0, 50, 50})
		assert.Equal(t, Point{5, 10}, l.Unproject(Point{10, 20}))
		l.Circle(Point{}, 90, green, 0)
		l.Pop()
		l.Rect(Rect{60, 0, 10, 90}, 0x0000ff80, 0, 0)
		l.SetAdditive(true)
		l.Rect(Rect{80, 0, 10, 90}, blue, 0, 0)
	})
	for at, want := range map[image.Point]Color{
		{19, 30}: red, {20, 30}: green, {49, 10}: green, {50, 30}: red, {30, 9}: red, {30, 50}: red, {65, 5}: 0x7f0080ff, {85, 5}: 0xff00ffff,
	} {
		p.is(t, 20+at.X, 10+at.Y, want)
	}
}

func TestImages(t *testing.T) {
	for _, flags := range []gfx.ResetFlags{0, gfx.ResetSRGB} {
		s := newScreen(t, flags)
		for _, isSRGB := range []bool{false, true} {
			sheet, err := s.r.CreateTexture(gfx.TextureDesc{Format: texture.RGBA8, Width: 2, Height: 2, Flags: gfx.TextureFlags{SRGB: isSRGB}},
				membuf.Static([]byte{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 90, 90, 90, 255}))
			require.NoError(t, err)
			p := s.shoot(func(l *Layer) {
				l.Image(&Image{Texture: sheet}, Rect{0, 0, 40, 40}, White, 0)
				l.Image(&Image{Texture: sheet}, Rect{40, 0, -40, Natural}, White, 0)
				l.Image(&Image{Texture: sheet}, Rect{80, 0, Natural, 40}, White, math.Pi/2)
				l.Image(&Image{sheet, Rect{1, 1, 1, 1}}, Rect{0, 50, 40, 40}, 0xff00ffff, 0)
				l.Image(&Image{sheet, Rect{0, 0, 4, 1}}, Rect{50, 50, Natural, Natural}, White, 0)
				records, _ := binary.Append(nil, binary.LittleEndian, []struct {
					Y, Unused, Width, X float32
					Color               Color
				}{{90, 7, 20, 60, White}, {90, 7, 20, 90, green}})
				l.Images(&Image{Texture: sheet}, records, []Field{FieldY, FieldUnused, FieldWidth, FieldX, FieldColor})
				l.Rect(Rect{0, 100, 9, 9}, 0x406080ff, 0, 0)
				require.NoError(t, s.r.Destroy(sheet))
			})
			for at, want := range map[image.Point]Color{
				{0, 0}: red, {39, 0}: green, {0, 39}: blue, {39, 39}: 0x5a5a5aff, {40, 0}: green, {118, 1}: red,
				{0, 50}: 0x5a005aff, {52, 50}: red, {53, 50}: green, {4, 104}: 0x406080ff,
				{60, 109}: blue, {109, 109}: 0x005a00ff,
			} {
				p.is(t, at.X, at.Y, want)
			}
		}
	}
}

func TestWhatWasDrawnIntoATextureLooksTheSame(t *testing.T) {
	s := newScreen(t, 0)
	target, err := s.r.CreateFrameBuffer(gfx.TextureDesc{Format: texture.RGBA8, Width: 20, Height: 20})
	require.NoError(t, err)
	drawn, err := s.r.FrameBufferTexture(target, 0)
	require.NoError(t, err)
	require.NoError(t, s.r.SetViewFrameBuffer(0, target))
	require.NoError(t, s.r.SetViewRect(0, 0, 0, 20, 20))
	require.NoError(t, s.r.SetViewClear(0, gfx.ClearColor, 0, 1, 0))
	p := s.shoot(func(l *Layer) {
		l.Image(&Image{Texture: drawn}, Rect{0, 0, 20, 20}, White, 0)
		l.Image(&Image{drawn, Rect{0, 0, 5, 5}}, Rect{30, 0, 20, 20}, White, 0)
		s.Layer(0).Rect(Rect{0, 0, 20, 5}, 0xffffff80, 0, 0)
	})
	p.is(t, 2, 2, 0x808080ff)
	p.is(t, 2, 17, black)
	p.is(t, 40, 19, 0x808080ff)
}

func TestTextIsTheSameAtAnyScale(t *testing.T) {
	s := newScreen(t, 0)
	style := DefaultTextStyle
	draw := func(size, scale float32) picture {
		style.Size = size
		return s.shoot(func(l *Layer) { l.Scale(scale, scale); l.Text("Hi", Point{8 / scale, 8 / scale}, style) })
	}
	assert.Equal(t, draw(80, 1), draw(10, 8))

	// Past the atlas's largest size the outlines are filled, to the same effect.
	style.VAlign = Baseline
	dot := func(size float32) float64 {
		style.Size = size
		area, _ := s.shoot(func(l *Layer) { l.Text(".", Point{0, 100}, style) }).ink()
		return area / float64(size*size)
	}
	assert.InEpsilon(t, dot(largestCached), dot(400), 0.01)
}

func TestAlignment(t *testing.T) {
	s := newScreen(t, 0)
	box := func(at Point, change func(*TextStyle)) image.Rectangle {
		style := DefaultTextStyle
		change(&style)
		_, box := s.shoot(func(l *Layer) { l.Text("H", at, style) }).ink()
		return box
	}
	assert.Equal(t, 64, box(Point{64, 64}, func(s *TextStyle) { s.VAlign = Baseline }).Max.Y)
	centred := box(Point{64, 64}, func(s *TextStyle) { s.Align, s.VAlign = Center, Middle })
	assert.InDelta(t, 128, centred.Min.X+centred.Max.X, 1)
	assert.InDelta(t, 128, centred.Min.Y+centred.Max.Y, 2)
	assert.InDelta(t, 100, box(Point{20, 0}, func(s *TextStyle) { s.Align, s.Width = Right, 80 }).Max.X, 2)
}

func TestAFullAtlasStillDrawsRight(t *testing.T) {
	s := newScreen(t, 0)
	sample := func(l *Layer) { l.Text("Atlas", Point{4, 4}, TextStyle{Size: 40, Color: White}) }
	flood := func(l *Layer, from float32) {
		for size := from; size < from+30; size += 0.25 {
			l.Text("WM@QOG", Point{}, TextStyle{Size: size, Color: 0})
		}
	}
	want, _ := s.shoot(sample).ink()
	for _, from := range []float32{196, 226} {
		got, _ := s.shoot(func(l *Layer) { flood(l, from); flood(l, from-30); sample(l) }).ink()
		assert.InEpsilon(t, want, got, 0.01)
	}
	got, _ := s.shoot(sample).ink()
	assert.Equal(t, want, got)
	assert.Len(t, s.atlas.pages, MaxAtlasPages)
}

func TestEmojiKeepTheirColours(t *testing.T) {
	contents, err := os.ReadFile("/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf") // Debian's fonts-noto-color-emoji
	if err != nil {
		t.Skip(err)
	}
	font, err := text.Parse(contents, 0)
	require.NoError(t, err)
	p := newScreen(t, 0).shoot(func(l *Layer) {
		l.Text("🔴", Point{64, 64}, TextStyle{Font: font, Size: 60, Color: blue, Align: Center, VAlign: Middle})
	})
	c := color.NRGBAModel.Convert(p.At(64, 64)).(color.NRGBA)
	assert.True(t, c.R > 200 && c.B < 100, "%v", c)
}

func TestLinesAndLabelsInTheScene(t *testing.T) {
	s := newScreen(t, 0)
	projection := mgl32.Perspective(math.Pi/2, 1, 1, 100)
	// A depth buffer that is cleared to this has a wall at a distance of 10.
	wall := mgl32.TransformCoordinate(mgl32.Vec3{0, 0, -10}, projection)[2]/2 + 0.5
	require.NoError(t, s.r.SetViewClear(1, gfx.ClearColor|gfx.ClearDepth, uint32(black), wall, 0))
	p := s.shoot(func(l *Layer) {
		l.Rect(Rect{60, 0, 8, 40}, blue, 0, 0)
		l.Line3D(mgl64.Vec3{-10, 5, -10}, mgl64.Vec3{10, 5, -10}, green, 4) // on the wall
		l.Line3D(mgl64.Vec3{-11, 0, -11}, mgl64.Vec3{11, 0, -11}, green, 4)
		l.Line3D(mgl64.Vec3{0, -2, 50}, mgl64.Vec3{0, -2, -50}, green, 4) // from behind the camera
		l.Label("behind", mgl64.Vec3{0, 0, 5}, DefaultTextStyle)
		l.Label("hidden", mgl64.Vec3{0, 0, -20}, DefaultTextStyle)
		l.SetOnTop(true)
		l.Label("H", mgl64.Vec3{-10, -10, -20}, TextStyle{Size: 16, Color: red, VAlign: Baseline})
		require.NoError(t, s.r.SetViewTransform(1, nil, &projection))
	})
	for at, want := range map[image.Point]Color{{10, 32}: green, {64, 32}: blue, {10, 64}: black, {64, 127}: green, {64, 80}: green, {64, 73}: black} {
		p.is(t, at.X, at.Y, want)
	}
	_, label := p.ink()
	assert.Equal(t, image.Rect(33, 84, 43, 96), label)
}
