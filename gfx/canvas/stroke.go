package canvas

import (
	"math"
)

// roundEnd stands for the slant of a segment's end that is not cut.
var roundEnd = float32(math.Inf(1))

// Stroke draws a line along a path, with round ends and joins.
func (l *Layer) Stroke(p *Path, color Color, width float32) {
	o := &l.c.outline
	if err := o.flatten(p, l.transform.stretch()); err != nil {
		l.c.fail(err)
		return
	}
	reach := width/2 + l.transform.pixel()
	for _, c := range o.contours {
		points := o.points[c.start:c.end]
		n := len(points)
		closed := c.closed && n > 2
		slantAt := func(i int) float32 {
			if !closed && (i == 0 || i >= n-1) {
				return roundEnd
			}
			return slant(points[(i+n-1)%n], points[i%n], points[(i+1)%n], reach)
		}
		segments := max(n-1, 1)
		if closed {
			segments = n
		}
		start := slantAt(0)
		for i := range segments {
			end := slantAt(i + 1)
			l.segment(points[i], points[(i+1)%n], color, width, start, end)
			start = end
		}
	}
}

// slant returns the tangent of half the turn at b. Two segments that are cut there along the bisector
// make a round join with no overlap, which a translucent line would show. Where the cut would use up
// either segment, they overlap instead.
func slant(a, b, c Point, reach float32) float32 {
	in, out := b.Sub(a), c.Sub(b)
	lengthIn, lengthOut := length(in), length(out)
	if tangent := cross(in, out) / (lengthIn*lengthOut + in.Dot(out)); abs(tangent)*reach <= min(lengthIn, lengthOut)/2 {
		return tangent
	}
	return roundEnd
}

// segment adds a capsule, and returns its quad, whose first and last corners are at from.
func (l *Layer) segment(from, to Point, color Color, width, startSlant, endSlant float32) *quad {
	if !(width > 0) {
		return nil
	}
	q := l.add(&stamp{features: hasBoxes})
	if q == nil {
		return nil
	}
	dx, dy := to[0]-from[0], to[1]-from[1]
	alongX, alongY, length := float32(1), float32(0), float32(math.Sqrt(float64(dx*dx+dy*dy)))
	if length > 0 {
		alongX, alongY = dx/length, dy/length
	}
	t, bytes := &l.transform, color.bytes()
	reach, shape := width/2+t.pixel(), boxPaint(Point{(length + width) / 2, width / 2}, width/2, width)
	corner := func(v *vertex, end *Point, direction, slant, side float32) {
		beyond := reach
		if slant != roundEnd {
			beyond = -slant * side
		}
		x, y := end[0]+alongX*direction*beyond-alongY*side, end[1]+alongY*direction*beyond+alongX*side
		v.set(t.x[0]*x+t.y[0]*y+t.origin[0], t.x[1]*x+t.y[1]*y+t.origin[1], l.depth, direction*(length/2+beyond), side, bytes, &shape)
	}
	corner(&q[0], &from, -1, startSlant, -reach)
	corner(&q[1], &to, 1, endSlant, -reach)
	corner(&q[2], &to, 1, endSlant, reach)
	corner(&q[3], &from, -1, startSlant, reach)
	return q
}
