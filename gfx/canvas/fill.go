package canvas

import (
	"fmt"
	"image"
	"image/draw"
	"slices"

	"golang.org/x/image/vector"
)

// Fill fills a path, closing each contour. One inside another makes a hole if it winds the other way.
func (l *Layer) Fill(p *Path, color Color) { l.fill(p, &l.transform, color) }

func (l *Layer) fill(p *Path, t *affine, color Color) {
	o := &l.c.outline
	if l.c.err != nil { // the rest of a long text would take its time for nothing
		return
	}
	if err := o.flatten(p, t.stretch()); err != nil || len(o.points) < 3 {
		l.c.fail(err)
		return
	}
	o.transform(t)
	if side := convexSide(o.points); len(o.contours) == 1 && side != 0 {
		l.fillConvex(o.points, side, color)
	} else if bounds := o.bounds().Intersect(l.visible()); !bounds.Empty() {
		if o.length(bounds.Size()) > MaxFillLength {
			l.c.fail(fmt.Errorf("the edges of a filled path may be at most %d pixels long in all", MaxFillLength))
			return
		}
		l.fillMask(l.c.raster.mask(o, bounds), bounds.Min, color)
	}
}

// MaxFillLength bounds the time that one path takes to fill, to about a second.
const MaxFillLength = 1 << 26

// length returns at least the pixels that an outline's edges cross, within a box of some size.
func (o *outline) length(size image.Point) (sum float64) {
	for i, to := range o.points {
		from := o.points[(i+len(o.points)-1)%len(o.points)]
		sum += float64(min(abs(to[0]-from[0]), float32(size.X)) + min(abs(to[1]-from[1]), float32(size.Y)))
	}
	return sum
}

// bounds returns the pixels that an outline touches: none if it has a point that is not finite.
func (o *outline) bounds() image.Rectangle {
	if len(o.points) == 0 {
		return image.Rectangle{}
	}
	low, high := extent(o.points)
	if size := high.Sub(low); !(size[0]+size[1] < 1e30) {
		return image.Rectangle{}
	}
	return image.Rectangle{pixelAt(low), pixelAt(high).Add(image.Pt(1, 1))}
}

// convexSide returns 1 or -1 for a convex polygon that winds clockwise or not, and is thick and blunt
// enough for its edges to move half a pixel inwards. For any other it returns 0.
func convexSide(points []Point) float32 {
	var area, perimeter, lowest, highest float32
	reversals, n := 0, len(points)
	for i, b := range points {
		in, out := b.Sub(points[(i+n-1)%n]), points[(i+1)%n].Sub(b)
		if !(in.Dot(out) > -0.9*length(in)*length(out)) {
			return 0
		}
		if (in[0] > 0) != (out[0] > 0) {
			reversals++
		}
		turn := cross(in, out)
		lowest, highest = min(lowest, turn), max(highest, turn)
		area, perimeter = area+cross(b.Sub(points[0]), out)/2, perimeter+length(out)
	}
	if reversals > 2 || lowest < 0 && highest > 0 || !(abs(area) > perimeter) {
		return 0
	}
	return area / abs(area)
}

// fillConvex adds a fan, and a rim one pixel wide that fades out.
func (l *Layer) fillConvex(points []Point, side float32, color Color) {
	n := len(points)
	rim := func(i int) (inner, outer Point) {
		b := points[i%n]
		a, c := points[(i+n-1)%n], points[(i+1)%n]
		inX, inY := unit(b[0]-a[0], b[1]-a[1])
		outX, outY := unit(c[0]-b[0], c[1]-b[1])
		reach := side / 2 / (1 + inX*outX + inY*outY)
		x, y := -(inY+outY)*reach, (inX+outX)*reach
		return Point{b[0] + x, b[1] + y}, Point{b[0] - x, b[1] - y}
	}
	first, outer := rim(0)
	inner, earlier := first, first
	for i := 1; i <= n; i++ {
		nextInner, nextOuter := rim(i)
		l.addSolid([4]Point{inner, nextInner, nextOuter, outer}, color, 0)
		if i%2 == 1 && i > 1 || i == n && n%2 == 1 {
			l.addSolid([4]Point{first, earlier, inner, nextInner}, color, color)
		}
		earlier, inner, outer = inner, nextInner, nextOuter
	}
}

func unit(x, y float32) (float32, float32) {
	scale := 1 / length(Point{x, y})
	return x * scale, y * scale
}

// fillMask adds a quad for each run of equal coverage, which is few but along the edges.
func (l *Layer) fillMask(mask *image.Alpha, corner image.Point, color Color) {
	for y := range mask.Rect.Dy() {
		row := mask.Pix[y*mask.Stride:][:mask.Stride]
		for start, end := 0, 1; start < len(row); start, end = end, end+1 {
			coverage := row[start]
			for end < len(row) && row[end] == coverage {
				end++
			}
			if coverage != 0 {
				faded := color&^0xff | (color&0xff*Color(coverage)+0x7f)/0xff
				l.addParallelogram(&solidStamp, faded, float32(corner.X+start), float32(corner.Y+y), float32(end-start), 0, 0, 1)
			}
		}
	}
}

// raster is scratch space for finding how much of each pixel an outline covers.
type raster struct {
	rasterizer vector.Rasterizer
	alpha      image.Alpha
	cut, uncut []Point
}

// mask returns the coverage within bounds, whose corner becomes its 0, 0. It lasts until the next call.
func (r *raster) mask(o *outline, bounds image.Rectangle) *image.Alpha {
	width, height := bounds.Dx(), bounds.Dy()
	r.rasterizer.Reset(width, height)
	for _, c := range o.contours {
		r.cut = r.cut[:0]
		for _, p := range o.points[c.start:c.end] {
			r.cut = append(r.cut, p.Sub(Point{float32(bounds.Min.X), float32(bounds.Min.Y)}))
		}
		// The rasterizer would walk the whole length of an edge that is mostly outside.
		for axis, size := range [2]int{width, height} {
			r.keep(axis, 0, 1)
			r.keep(axis, float32(size), -1)
		}
		if len(r.cut) > 0 {
			r.rasterizer.MoveTo(r.cut[0].Elem())
			for _, p := range r.cut[1:] {
				r.rasterizer.LineTo(p.Elem())
			}
			r.rasterizer.ClosePath()
		}
	}
	r.alpha = image.Alpha{Pix: slices.Grow(r.alpha.Pix[:0], width*height)[:width*height], Stride: width, Rect: image.Rect(0, 0, width, height)}
	r.rasterizer.DrawOp = draw.Src
	r.rasterizer.Draw(&r.alpha, r.alpha.Rect, image.Opaque, image.Point{})
	return &r.alpha
}

// keep cuts the polygon down to one side of an edge.
func (r *raster) keep(axis int, edge, side float32) {
	r.cut, r.uncut = r.uncut[:0], r.cut
	for i, to := range r.uncut {
		from := r.uncut[(i+len(r.uncut)-1)%len(r.uncut)]
		a, b := (from[axis]-edge)*side, (to[axis]-edge)*side
		if (a >= 0) != (b >= 0) {
			crossing := between(from, to, a/(a-b))
			crossing[axis] = edge
			r.cut = append(r.cut, crossing)
		}
		if b >= 0 {
			r.cut = append(r.cut, to)
		}
	}
}
