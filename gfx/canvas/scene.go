package canvas

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/canvas/text"
	"github.com/luagfx/luagfx/gfx/pipeline"
)

// This file has lines and labels in a view's 3D scene. They are projected when the frame ends, since
// the last camera of a frame counts for all of it, and go under the flat drawing. The transform and
// the clip do not apply to them.

// MaxGridCells limits the cells along one side of a grid.
const MaxGridCells = 1 << 14

type line3D struct {
	from, to mgl64.Vec3
	color    Color
	width    float32
	mode     sceneMode
}

type label struct {
	at    mgl64.Vec3
	text  string
	style TextStyle
	mode  sceneMode
}

type sceneMode struct{ additive, onTop bool }

// Line3D draws a line in the scene, some pixels wide at any distance.
func (l *Layer) Line3D(from, to mgl64.Vec3, color Color, width float32) {
	if l.c.admit(1) {
		l.lines = append(l.lines, line3D{from, to, color, width, sceneMode{l.additive, l.onTop}})
	}
}

// Box3D draws the edges of a box, after a transform.
func (l *Layer) Box3D(low, high mgl64.Vec3, transform mgl64.Mat4, color Color, width float32) {
	var corners [8]mgl64.Vec3
	for i := range corners {
		ends := [2]mgl64.Vec3{low, high}
		corners[i] = mgl64.TransformCoordinate(mgl64.Vec3{ends[i&1][0], ends[i>>1&1][1], ends[i>>2][2]}, transform)
		for axis := 1; axis <= i; axis <<= 1 {
			if i&axis != 0 {
				l.Line3D(corners[i^axis], corners[i], color, width)
			}
		}
	}
}

// Axes draws the axes of a transform: x red, y green and z blue.
func (l *Layer) Axes(transform mgl64.Mat4, length float64, width float32) {
	for axis, color := range [3]Color{0xff4040ff, 0x40e040ff, 0x4080ffff} {
		var tip mgl64.Vec3
		tip[axis] = length
		l.Line3D(transform.Col(3).Vec3(), mgl64.TransformCoordinate(tip, transform), color, width)
	}
}

// Grid draws cells by cells squares around the origin of the plane y = 0, after a transform.
func (l *Layer) Grid(cells int, step float64, transform mgl64.Mat4, color Color, width float32) {
	half := float64(cells) * step / 2
	at := func(x, z float64) mgl64.Vec3 { return mgl64.TransformCoordinate(mgl64.Vec3{x, 0, z}, transform) }
	for i := range min(cells, MaxGridCells) + 1 {
		offset := float64(i)*step - half
		l.Line3D(at(offset, -half), at(offset, half), color, width)
		l.Line3D(at(-half, offset), at(half, offset), color, width)
	}
}

// Label draws text at a point of the scene, facing the camera and as large at any distance.
func (l *Layer) Label(characters string, at mgl64.Vec3, style TextStyle) {
	if len(characters) > text.MaxBytes {
		l.c.fail(fmt.Errorf("the text has %d bytes, at most %d are allowed", len(characters), text.MaxBytes))
	} else if l.c.admit(len(characters) + 1) {
		l.labels = append(l.labels, label{at, characters, style, sceneMode{l.additive, l.onTop}})
	}
}

// depthTestFor returns the test that passes what is nearer, which a reversed projection makes greater.
func depthTestFor(projection *gfx.Matrix) pipeline.Compare {
	if p := projection; p[11] != 0 && p[14] > 0 {
		return pipeline.GreaterEqual
	}
	return pipeline.LessEqual
}

// projector takes points of the scene to a view's pixels.
type projector struct {
	matrix mgl64.Mat4
	size   mgl64.Vec2
	// pull is how far depths move towards the camera, so that a line on a surface shows.
	pull float64
}

func newProjector(view *gfx.ViewInfo) projector {
	var camera, projection mgl64.Mat4
	for i := range camera {
		camera[i], projection[i] = float64(view.View[i]), float64(view.Projection[i])
	}
	p := projector{projection.Mul4(camera), mgl64.Vec2{float64(view.Width), float64(view.Height)}, -1e-4}
	if projection[11] != 0 { // as if it were 0.3% nearer
		p.pull = 0
		for i := range 4 {
			p.matrix[4*i+2] += 0.003 * projection[14] * camera[4*i+3]
		}
	}
	return p
}

func (p *projector) pixel(clip mgl64.Vec4) (Point, float32) {
	x, y, depth := clip[0]/clip[3], clip[1]/clip[3], clip[2]/clip[3]
	return Point{float32((x + 1) / 2 * p.size[0]), float32((1 - y) / 2 * p.size[1])}, float32(min(max(depth+p.pull, -1), 1))
}

// cut returns the part of a line that lies in the frustum, widened by a margin of pixels.
func (p *projector) cut(a, b mgl64.Vec4, margin float64) (from, to mgl64.Vec4, visible bool) {
	start, end := 0.0, 1.0
	for axis, limit := range [3]float64{1 + 2*margin/p.size[0], 1 + 2*margin/p.size[1], 1} {
		for _, side := range [2]float64{-1, 1} {
			insideA, insideB := limit*a[3]+side*a[axis], limit*b[3]+side*b[axis]
			switch {
			case insideA < 0 && insideB < 0:
				return a, b, false
			case insideA < 0:
				start = max(start, insideA/(insideA-insideB))
			case insideB < 0:
				end = min(end, insideA/(insideA-insideB))
			}
		}
	}
	return a.Add(b.Sub(a).Mul(start)), a.Add(b.Sub(a).Mul(end)), start <= end
}

func (l *Layer) addScene(view *gfx.ViewInfo) {
	if len(l.lines)+len(l.labels) == 0 {
		return
	}
	p := newProjector(view)
	l.state, l.roomUntil = initialState, 0
	l.batches = append(l.batches, batch{mode: l.mode, first: len(l.quads)}) // so that none joins a flat one
	for _, line := range l.lines {
		l.c.quads-- // it is counted again
		a, b, visible := p.cut(p.matrix.Mul4x1(line.from.Vec4(1)), p.matrix.Mul4x1(line.to.Vec4(1)), float64(line.width)+1)
		if !visible {
			continue
		}
		from, fromDepth := p.pixel(a)
		to, toDepth := p.pixel(b)
		l.additive, l.testDepth, l.depth = line.mode.additive, !line.mode.onTop, fromDepth
		if q := l.segment(from, to, line.color, line.width, roundEnd, roundEnd); q != nil {
			q[1].depth, q[2].depth = toDepth, toDepth
		}
	}
	for i := range l.labels {
		label := &l.labels[i]
		l.c.quads -= len(label.text) + 1
		if clip := p.matrix.Mul4x1(label.at.Vec4(1)); clip[3] > 0 && max(clip[2], -clip[2]) <= clip[3] {
			var at Point
			at, l.depth = p.pixel(clip)
			l.additive, l.testDepth = label.mode.additive, !label.mode.onTop
			l.Text(label.text, at, label.style)
		}
	}
}
