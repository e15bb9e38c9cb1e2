// Package polygon cuts flat or nearly flat polygons in space into triangles.
package polygon

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// maxRescans bounds the searches of a whole polygon for an ear. A simple
// polygon needs one; the bound keeps a tangled one from taking cubic time.
const maxRescans = 8

// A Triangulator holds scratch memory, so that it allocates only for a polygon
// larger than any before. The zero value is ready to use.
type Triangulator struct {
	// Poll, if set, is called now and then during a large polygon. It may panic.
	Poll func()

	corners    []corner
	dents      dentTree
	candidates []int32
	triangles  [][3]int32
	remaining  int
	someCorner int32
	steps      uint8
}

// A corner is a point of the outline, seen so that it runs anticlockwise.
type corner struct {
	mgl64.Vec2
	previous, next int32
	clipped        bool
}

// Triangulate returns len(outline)-2 triangles with the outline's winding, as
// indices into it, valid until the next call. It returns nil where the fan
// around the first point is right. Outlines may be concave, repeat points and
// touch themselves; one that crosses itself gets the right number of triangles.
func (t *Triangulator) Triangulate(outline []mgl64.Vec3) [][3]int32 {
	t.flatten(outline)
	if t.isFan() {
		return nil
	}
	t.remaining, t.someCorner = len(outline), 0
	t.triangles, t.dents, t.candidates = t.triangles[:0], t.dents[:0], t.candidates[:0]
	for i := range int32(len(outline)) {
		if t.turn(i) <= 0 {
			t.dents = append(t.dents, dent{Vec2: t.corners[i].Vec2, corner: i})
		}
	}
	t.dents.build(0)

	for rescans := 0; t.remaining > 2; rescans++ {
		before := t.remaining
		if rescans < maxRescans {
			t.proposeAll()
		}
		t.clipEars()
		if t.remaining == before {
			t.clip(t.someCorner)
		}
	}
	return t.triangles
}

// flatten drops the axis along which the outline has the largest area. That
// copies coordinates exactly, so points that coincide or line up still do.
func (t *Triangulator) flatten(outline []mgl64.Vec3) {
	var normal mgl64.Vec3
	for i := 2; i < len(outline); i++ {
		normal = normal.Add(outline[i-1].Sub(outline[0]).Cross(outline[i].Sub(outline[0])))
	}
	dropped := 0
	for axis := range normal {
		if math.Abs(normal[axis]) > math.Abs(normal[dropped]) {
			dropped = axis
		}
	}
	x, y := (dropped+1)%3, (dropped+2)%3
	if normal[dropped] < 0 {
		x, y = y, x
	}
	t.corners = t.corners[:0]
	for i := range outline {
		point := mgl64.Vec2{outline[i][x], outline[i][y]}
		t.corners = append(t.corners, corner{Vec2: point, previous: int32(i - 1), next: int32(i + 1)})
	}
	last := len(outline) - 1
	t.corners[0].previous, t.corners[last].next = int32(last), 0
}

func (t *Triangulator) isFan() bool {
	for i := 2; i < len(t.corners); i++ {
		if side(t.corners[0].Vec2, t.corners[i-1].Vec2, t.corners[i].Vec2) < 0 {
			return false
		}
	}
	return true
}

// side is positive if c lies to the left of the line from a to b. The
// conversions forbid fused arithmetic, under which equal products do not cancel.
func side(a, b, c mgl64.Vec2) float64 {
	return float64((b[0]-a[0])*(c[1]-a[1])) - float64((b[1]-a[1])*(c[0]-a[0]))
}

func (t *Triangulator) around(i int32) (a, b, c mgl64.Vec2) {
	middle := &t.corners[i]
	return t.corners[middle.previous].Vec2, middle.Vec2, t.corners[middle.next].Vec2
}

func (t *Triangulator) turn(i int32) float64 { return side(t.around(i)) }

// isEmpty reports whether the corner repeats a neighbour or is the tip of a
// spike, so that clipping it changes no area.
func (t *Triangulator) isEmpty(i int32) bool {
	a, b, c := t.around(i)
	return side(a, b, c) == 0 && b.Sub(a).Dot(c.Sub(b)) <= 0
}

func (t *Triangulator) proposeAll() {
	for i := range int32(len(t.corners)) {
		t.clipEmpty(i)
		t.candidates = append(t.candidates, i)
	}
}

// clipEmpty clips the corner if it is empty, then those that this makes empty.
// They go before any ear, because they hide which way their neighbours turn.
func (t *Triangulator) clipEmpty(i int32) {
	if t.corners[i].clipped {
		return
	}
	for t.remaining > 2 {
		switch next := t.corners[i].next; {
		case t.isEmpty(i):
			t.clip(i)
			i = t.corners[i].previous
		case t.isEmpty(next):
			t.clip(next)
		default:
			return
		}
	}
}

// clipEars works through the candidates, to which each clip adds two.
func (t *Triangulator) clipEars() {
	for n := 0; n < len(t.candidates) && t.remaining > 2; n++ {
		t.step()
		if i := t.candidates[n]; !t.corners[i].clipped && t.isEar(i) {
			t.clip(i)
			t.clipEmpty(t.corners[i].previous)
		}
	}
	t.candidates = t.candidates[:0]
}

func (t *Triangulator) isEar(i int32) bool {
	a, b, c := t.around(i)
	return side(a, b, c) > 0 && !t.dents.blocks(&triangle{a, b, c}, t.corners)
}

func (t *Triangulator) step() {
	if t.steps++; t.steps == 0 && t.Poll != nil {
		t.Poll()
	}
}

func (t *Triangulator) clip(i int32) {
	t.step()
	ear := &t.corners[i]
	t.triangles = append(t.triangles, [3]int32{ear.previous, i, ear.next})
	t.corners[ear.previous].next, t.corners[ear.next].previous = ear.next, ear.previous
	t.candidates = append(t.candidates, ear.previous, ear.next)
	t.someCorner = ear.next
	t.remaining--
	ear.clipped = true
}
