package bvh

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// A Hit is where a ray meets a triangle.
type Hit struct {
	// Triangle counts from 0, in the order of the indices.
	Triangle int
	// Distance is in lengths of the ray's direction.
	Distance float64
	// U and V are the weights of the triangle's second and third corners.
	U, V float64
}

// Cast returns the nearest hit, on either face, from 0 up to maxDistance, which
// may be infinite. No ray slips between triangles that share an edge or a corner.
// It allocates nothing.
func (t *Tree) Cast(origin, direction mgl64.Vec3, maxDistance float64) (hit Hit, found bool) {
	r, isRay := newRay(origin, direction)
	if !isRay || len(t.nodes) == 0 || !(maxDistance >= 0) {
		return hit, false
	}
	type visit struct {
		node  *node
		entry float64
	}
	pending := append(make([]visit, 0, 64), visit{&t.nodes[0], r.enter(&t.nodes[0].box)})
	hit.Distance = min(maxDistance, math.MaxFloat64)
	for len(pending) > 0 {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for next.entry <= hit.Distance && next.node.count == 0 {
			children := (*[2]node)(t.nodes[next.node.first:])
			near, far := visit{&children[0], r.enter(&children[0].box)}, visit{&children[1], r.enter(&children[1].box)}
			if far.entry < near.entry {
				near, far = far, near
			}
			if next = near; far.entry <= hit.Distance {
				pending = append(pending, far)
			}
		}
		for k := uint32(0); k < next.node.count && next.entry <= hit.Distance; k++ {
			found = r.meet(t.positions, &t.triangles[next.node.first+k], &hit) || found
		}
	}
	if !found {
		return Hit{}, false
	}
	return hit, true
}

type ray struct {
	origin, inverse mgl64.Vec3
	// nearSide has, for each axis, the corner of a box whose side the ray meets first.
	nearSide [3]uint8
	// A shear along the ray's longest axis, z, makes it the line x = y = 0.
	x, y, z        uint8
	shearX, shearY float64
}

func newRay(origin, direction mgl64.Vec3) (r ray, ok bool) {
	r.origin = origin
	for axis, component := range direction {
		if component*0 != 0 || origin[axis]*0 != 0 {
			return r, false
		}
		if r.inverse[axis] = 1 / component; math.Signbit(component) {
			r.nearSide[axis] = 1
		}
		if math.Abs(component) > math.Abs(direction[r.z]) {
			r.z = uint8(axis)
		}
	}
	r.x, r.y = (r.z+1)%3, (r.z+2)%3
	r.shearX, r.shearY = direction[r.x]/direction[r.z], direction[r.y]/direction[r.z]
	return r, direction[r.z] != 0
}

// enter returns a little less than the distance at which the ray enters a box, or
// infinity. The margin is far above any rounding here or in meet.
func (r *ray) enter(b *box) float64 {
	const margin = 1 - 1e-12
	entry, exit := 0.0, math.Inf(1)
	for axis := range r.origin {
		// A ray within a side gives 0 times infinity, which fails both comparisons.
		side := r.nearSide[axis] & 1
		if near := (float64(b[side][axis]) - r.origin[axis]) * r.inverse[axis]; near > entry {
			entry = near
		}
		if far := (float64(b[side^1][axis]) - r.origin[axis]) * r.inverse[axis]; far < exit {
			exit = far
		}
	}
	if entry *= margin; entry > exit {
		return math.Inf(1)
	}
	return entry
}

// meet replaces hit with one on a triangle, if that is no further. It is the test of
// Woop, Benthin and Wald: triangles that share an edge get exactly opposite numbers
// for it, provided that no multiplication and subtraction are fused, which the
// conversions forbid.
func (r *ray) meet(positions []mgl32.Vec3, t *triangle, hit *Hit) bool {
	ax, ay, az := r.shear(&positions[t.corners[0]])
	bx, by, bz := r.shear(&positions[t.corners[1]])
	cx, cy, cz := r.shear(&positions[t.corners[2]])
	a, b, c := float64(bx*cy)-float64(by*cx), float64(cx*ay)-float64(cy*ax), float64(ax*by)-float64(ay*bx)
	if (a < 0 || b < 0 || c < 0) && (a > 0 || b > 0 || c > 0) {
		return false
	}
	// Edge on, the area is 0 and the distance is not a number.
	area := a + b + c
	distance := (a*az + b*bz + c*cz) / area * r.inverse[r.z]
	if distance >= 0 && distance <= hit.Distance {
		*hit = Hit{Triangle: int(t.number), Distance: distance, U: b / area, V: c / area}
		return true
	}
	return false
}

func (r *ray) shear(p *mgl32.Vec3) (x, y, z float64) {
	z = float64(p[r.z]) - r.origin[r.z]
	return float64(p[r.x]) - r.origin[r.x] - float64(r.shearX*z), float64(p[r.y]) - r.origin[r.y] - float64(r.shearY*z), z
}
