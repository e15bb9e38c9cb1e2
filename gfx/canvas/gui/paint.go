package gui

import (
	"github.com/luagfx/luagfx/gfx/canvas"
)

type paintKind uint8

const (
	filled paintKind = iota
	outlined
	textLine
	wrappedText
	polyline
	arrowRight
	arrowDown
)

// paint is a piece of a widget's picture, kept until its panel's place and height are known.
type paint struct {
	kind  paintKind
	box   canvas.Rect
	color canvas.Color
	text  string
	align canvas.Align
	// shift moves a text to the left within its box.
	shift float32
	// A polyline is a range of the UI's points, and width wide.
	first, end int
	width      float32
}

func (u *UI) paint(p paint) {
	u.paints = append(u.paints, p)
	u.open().endPaint = len(u.paints)
}

func (u *UI) fill(box canvas.Rect, color canvas.Color) { u.paint(paint{box: box, color: color}) }

func (u *UI) write(box canvas.Rect, text string, align canvas.Align) {
	u.paint(paint{kind: textLine, box: box, text: text, align: align, color: u.open().style.Text})
}

// stroke draws through the points from first on.
func (u *UI) stroke(box canvas.Rect, first int, color canvas.Color, width float32) {
	u.paint(paint{kind: polyline, box: box, color: color, first: first, end: len(u.points), width: width})
}

// highlight shows over a widget's box that it is under the mouse, is held or has the keyboard.
func (u *UI) highlight(widget id, box canvas.Rect) {
	s := &u.open().style
	if u.held.id == widget {
		u.fill(box, faded(s.Text, 0.2))
	} else if u.hovered == widget && u.held.id == 0 && u.elsewhere == 0 {
		u.fill(box, faded(s.Text, 0.1))
	}
	if u.focus == widget && u.hasKeyboard {
		u.paint(paint{kind: outlined, box: box, color: s.Text})
	}
}

func faded(color canvas.Color, opacity float32) canvas.Color {
	return color&^0xff | canvas.Color(float32(color&0xff)*opacity)
}

func (s *Style) textStyle() canvas.TextStyle {
	return canvas.TextStyle{Font: s.Font, Size: s.Size, Color: s.Text, Spacing: 1}
}

func (u *UI) paintOne(layer *canvas.Layer, s *Style, p *paint) {
	switch p.kind {
	case filled:
		layer.Rect(p.box, p.color, s.gap(), 0)
	case outlined:
		layer.Rect(p.box, p.color, s.gap(), s.Size/12)
	case textLine:
		u.paintText(layer, s, p)
	case wrappedText:
		style := s.textStyle()
		style.Width, style.Align, style.Color, style.VAlign = p.box.Width, p.align, p.color, canvas.Middle
		layer.Text(p.text, canvas.Point{p.box.X, center(p.box)[1]}, style)
	case polyline:
		u.path.Clear()
		for _, point := range u.points[p.first:p.end] {
			u.path.LineTo(point)
		}
		layer.Stroke(&u.path, p.color, p.width)
	case arrowRight, arrowDown:
		u.paintArrow(layer, s, p.box, p.kind == arrowDown)
	}
}

// paintText draws a line of text, of which the start shows if it is too long for its box.
func (u *UI) paintText(layer *canvas.Layer, s *Style, p *paint) {
	style := s.textStyle()
	size, _ := style.Measure(&u.block, p.text) // Text reports a failure
	at, spare := canvas.Point{p.box.X - p.shift, center(p.box)[1]}, p.box.Width-size[0]
	style.Color, style.Align, style.VAlign = p.color, canvas.Left, canvas.Middle
	switch {
	case spare < 0 || size[1] > p.box.Height:
		layer.Push()
		defer layer.Pop()
		layer.Clip(p.box)
	case p.align == canvas.Center:
		at[0] += spare / 2
	case p.align == canvas.Right:
		at[0] += spare
	}
	layer.Text(p.text, at, style)
}

func (u *UI) paintArrow(layer *canvas.Layer, s *Style, box canvas.Rect, down bool) {
	u.path.Clear()
	for _, point := range [...]canvas.Point{{-0.14, -0.28}, {0.14, 0}, {-0.14, 0.28}} {
		if down {
			point[0], point[1] = point[1], point[0]
		}
		u.path.LineTo(center(box).Add(point.Mul(s.Size)))
	}
	layer.Stroke(&u.path, s.Text, s.Size/9)
}
