package canvas

import (
	"math"

	"github.com/luagfx/luagfx/gfx/canvas/text"
)

// A Path is lines and curves, in one or more contours, to fill or to stroke. The zero Path is empty.
type Path struct{ steps []step }

type verb uint8

const (
	moveTo verb = iota
	lineTo
	cubicTo
	closeContour
)

type step struct {
	verb              verb
	first, second, to Point
}

// Len returns the number of its steps.
func (p *Path) Len() int { return len(p.steps) }

// Clear empties it, and keeps its memory.
func (p *Path) Clear() { p.steps = p.steps[:0] }

// MoveTo begins a contour.
func (p *Path) MoveTo(to Point) { p.steps = append(p.steps, step{verb: moveTo, to: to}) }

// LineTo adds a straight line. Without a contour it begins one, as the curves do.
func (p *Path) LineTo(to Point) { p.steps = append(p.steps, step{verb: lineTo, to: to}) }

// QuadTo adds a quadratic Bézier curve.
func (p *Path) QuadTo(control, to Point) {
	from := control
	if n := len(p.steps); n > 0 && p.steps[n-1].verb != closeContour {
		from = p.steps[n-1].to
	}
	p.CubicTo(between(from, control, 2.0/3), between(to, control, 2.0/3), to)
}

// CubicTo adds a cubic Bézier curve.
func (p *Path) CubicTo(first, second, to Point) {
	p.steps = append(p.steps, step{cubicTo, first, second, to})
}

// Arc adds a line to a circle, and the circle from one angle to another, at most once round. Angles
// are radians, clockwise from the right.
func (p *Path) Arc(center Point, radius, from, to float32) {
	sweep := min(max(float64(to-from), -2*math.Pi), 2*math.Pi)
	pieces := math.Ceil(math.Abs(sweep) / (math.Pi / 4))
	handle := float32(4.0 / 3 * math.Tan(sweep/pieces/4))
	spoke := func(angle float64) Point {
		sin, cos := math.Sincos(float64(from) + angle)
		return Point{radius * float32(cos), radius * float32(sin)}
	}
	a := spoke(0)
	p.LineTo(center.Add(a))
	for i := 1.0; i <= pieces; i++ {
		b := spoke(sweep * i / pieces)
		p.CubicTo(center.Add(a).Add(across(a).Mul(handle)), center.Add(b).Sub(across(b).Mul(handle)), center.Add(b))
		a = b
	}
}

// Close joins the contour's end to its start, and ends it.
func (p *Path) Close() { p.steps = append(p.steps, step{verb: closeContour}) }

var _ text.Pen = (*Path)(nil)

func between(a, b Point, part float32) Point { return a.Add(b.Sub(a).Mul(part)) }

// across turns a vector clockwise by a right angle.
func across(p Point) Point { return Point{-p[1], p[0]} }

// outline is a path made of straight lines. No point equals the one before.
type outline struct {
	points   []Point
	contours []contour
}

type contour struct {
	start, end int
	closed     bool
}

const (
	// tolerance is how many pixels a line may stray from its curve.
	tolerance = 0.1
	// maxPieces bounds the lines of one curve.
	maxPieces = 256
)

// flatten makes the outline of a path that will be drawn at some pixels to the unit.
func (o *outline) flatten(p *Path, stretch float32) error {
	o.points, o.contours = o.points[:0], o.contours[:0]
	start := 0
	add := func(point Point) {
		if len(o.points) == start || point != o.points[len(o.points)-1] {
			o.points = append(o.points, point)
		}
	}
	end := func(closed bool) {
		if last := len(o.points) - 1; last > start && length(o.points[last].Sub(o.points[start]))*stretch < tolerance/10 {
			o.points, closed = o.points[:last], true
		}
		if len(o.points) > start {
			o.contours = append(o.contours, contour{start, len(o.points), closed})
		}
		start = len(o.points)
	}
	for _, s := range p.steps {
		switch s.verb {
		case closeContour:
			end(true)
			continue
		case moveTo:
			end(false)
		case cubicTo:
			if len(o.points) == start {
				add(s.first)
			}
			from := o.points[len(o.points)-1]
			// Wang's bound on the pieces that keep within the tolerance.
			bend := max(length(from.Sub(s.first.Mul(2)).Add(s.second)), length(s.first.Sub(s.second.Mul(2)).Add(s.to)))
			pieces := float32(min(math.Ceil(math.Sqrt(float64(0.75*bend*stretch/tolerance))), maxPieces))
			for i := float32(1); i < pieces; i++ {
				t, middle := i/pieces, between(s.first, s.second, i/pieces)
				add(between(between(between(from, s.first, t), middle, t), between(middle, between(s.second, s.to, t), t), t))
			}
		}
		if add(s.to); len(o.points) > MaxQuads {
			return errTooMuch
		}
	}
	end(false)
	return nil
}

func (o *outline) transform(t *affine) {
	for i, p := range o.points {
		o.points[i] = t.apply(p)
	}
}
