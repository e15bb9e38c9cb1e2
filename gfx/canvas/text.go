package canvas

import (
	"github.com/luagfx/luagfx/gfx/canvas/text"
)

// Align says which side of a text is at its position.
type Align uint8

// The alignments. Start is Left, except that right-to-left lines keep to the right of their block.
const (
	Start Align = iota
	Left
	Center
	Right
)

// VerticalAlign says which height of a text is at its position.
type VerticalAlign uint8

// The vertical alignments. Baseline is that of the first line.
const (
	Top VerticalAlign = iota
	Middle
	Bottom
	Baseline
)

// TextStyle says how text is drawn. Start from [DefaultTextStyle].
type TextStyle struct {
	// Font is nil for the built-in one.
	Font *text.Font
	// Size is the pixels to the em.
	Size  float32
	Color Color
	// Width, if above 0, wraps the lines, and aligns them in a box that wide from the position.
	Width  float32
	Align  Align
	VAlign VerticalAlign
	// Spacing multiplies the font's distance between lines.
	Spacing float32
}

// DefaultTextStyle is white, at 16 pixels.
var DefaultTextStyle = TextStyle{Size: 16, Color: White, Spacing: 1}

// Font returns the built-in font.
func (c *Canvas) Font() *text.Font {
	if c.font == nil {
		c.font = text.Default()
	}
	return c.font
}

// Measure lays text out in a block, in the style's font, which must be set. It returns the size.
func (s *TextStyle) Measure(block *text.Block, characters string) (Point, error) {
	err := s.Font.Layout(block, characters, s.Width/s.Size)
	return Point{block.Width * s.Size, (1 + float32(len(block.Lines)-1)*s.Spacing) * s.Font.LineHeight * s.Size}, err
}

// Text draws UTF-8 text, and returns its size.
func (l *Layer) Text(characters string, at Point, style TextStyle) Point {
	if style.Font == nil {
		style.Font = l.c.Font()
	}
	block := &l.c.block
	size, err := style.Measure(block, characters)
	if err != nil {
		l.c.fail(err)
		return Point{}
	}
	ascent := style.Font.Ascent * style.Size
	baseline := at[1] + ascent - [...]float32{Top: 0, Middle: size[1] / 2, Bottom: size[1], Baseline: ascent}[style.VAlign%(Baseline+1)]
	visible, start := l.visible(), 0
	w := writer{l, style.Size, style.Color, style.Size * l.transform.stretch(), pointOf(visible.Min), pointOf(visible.Max)}
	for _, line := range block.Lines {
		x, spare := at[0], max(style.Width, 0)-line.Width*style.Size
		switch {
		case style.Align == Center:
			x += spare / 2
		case style.Align == Right || style.Align == Start && line.RightToLeft && style.Width > 0:
			x += spare
		case style.Align == Start && line.RightToLeft:
			x += spare + size[0]
		}
		w.write(block.Glyphs[start:line.End], Point{x, baseline})
		start, baseline = line.End, baseline+style.Font.LineHeight*style.Size*style.Spacing
	}
	return size
}

// writer draws the lines of one text.
type writer struct {
	*Layer
	size      float32
	color     Color
	pixels    float32 // to the em
	low, high Point   // of what is visible
}

// glyphReach is more ems than any glyph extends from its origin.
const glyphReach = 12

func (w *writer) write(glyphs []text.Glyph, start Point) {
	if !(w.pixels >= 1.0/quarters && w.size > 0) {
		return
	}
	t, reach := &w.transform, glyphReach*w.pixels
	size := int(min(w.pixels, largestCached)*quarters + 0.5)
	// Upright text is copied pixel for pixel, from glyphs drawn for its place within a pixel.
	exact := t.upright() && t.x[0] > 0 && t.x[0] == t.y[1] && w.pixels <= largestCached
	for i := range glyphs {
		g := &glyphs[i]
		x, y := start[0]+g.X*w.size, start[1]+g.Y*w.size
		x, y = t.x[0]*x+t.y[0]*y+t.origin[0], t.x[1]*x+t.y[1]*y+t.origin[1]
		if !(x > w.low[0]-reach && x < w.high[0]+reach && y > w.low[1]-reach && y < w.high[1]+reach) {
			continue
		}
		var cached *cachedGlyph
		// The bias makes truncation round down.
		const bias = 1 << 14
		column := int(x*quarters+(bias*quarters+0.5)) - bias*quarters
		if exact {
			cached = w.c.glyph(g, size, column&(quarters-1))
		} else if w.pixels <= largestCached || g.Face.MayHaveArt() {
			cached = w.c.glyph(g, size, 0)
		}
		color := w.color
		if cached != nil && cached.colored {
			color |= ^Color(0xff)
		}
		switch {
		case cached == nil || w.pixels > largestCached && !cached.colored:
			w.fill(w.c.trace(g.Face, g.ID), &affine{t.x.Mul(w.size), t.y.Mul(w.size), Point{x, y}}, color)
		case cached.box.Width <= 2: // only its border
		case exact:
			box := &cached.box
			w.addParallelogram(&cached.stamp, color, float32(column&^(quarters-1))/quarters+box.X, float32(int(y+(bias+0.5))-bias)+box.Y, box.Width, 0, 0, box.Height)
		default:
			scale := w.size * quarters / float32(size)
			w.addRect(&cached.stamp, color, &affine{t.x.Mul(scale), t.y.Mul(scale), Point{x, y}}, cached.box)
		}
	}
}
