package draco

import (
	"math"
	"math/bits"
)

// An octahedron maps directions to the points of a square, whose coordinates run
// from 0 to 2*half. The diamond in its middle has those with x ≥ 0, and the four
// corners fold over to make the rest.
type octahedron struct{ half int32 }

func (r *reader) octahedron(bits int) octahedron {
	if bits < 2 || bits > 30 {
		r.fail("normals are quantized to %d bits", bits)
		return octahedron{half: 1}
	}
	return octahedron{half: 1<<(bits-1) - 1}
}

// predictedOctahedron reads the one in which corrections apply.
func (r *reader) predictedOctahedron() octahedron {
	largest, _ := r.int32(), r.int32()
	return r.octahedron(bits.Len32(uint32(largest)))
}

func abs[T int32 | int64 | float32](n T) T { return max(n, -n) }

// direction returns the unit vector for a point of the square. Its conversions
// forbid fused multiply-adds, so all processors agree.
func (o octahedron) direction(s, t int32) [3]float32 {
	scale := 2 / float32(2*o.half)
	y, z := float32(float32(s)*scale)-1, float32(float32(t)*scale)-1
	x := 1 - abs(y) - abs(z)
	if x < 0 {
		y, z = shrink(y, -x), shrink(z, -x)
	}
	inverse := 1 / float32(math.Sqrt(float64(float32(x*x)+float32(y*y)+float32(z*z))))
	return [3]float32{x * inverse, y * inverse, z * inverse}
}

func shrink(n, by float32) float32 {
	if n < 0 {
		return n + by
	}
	return n - by
}

// project returns the point of the square for a vector of any length, or for its
// opposite.
func (o octahedron) project(v vector, flip bool) (s, t int32) {
	// Shortening the vector keeps the products below within 64 bits.
	const longest = 1 << 29
	if length := abs(v.x) + abs(v.y) + abs(v.z); length > longest {
		v = v.over(length / longest)
	}
	half := o.half
	x, y, z := half, int32(0), int32(0)
	if length := abs(v.x) + abs(v.y) + abs(v.z); length != 0 {
		x, y = int32(v.x*int64(half)/length), int32(v.y*int64(half)/length)
		if z = half - abs(x) - abs(y); v.z < 0 {
			z = -z
		}
	}
	if flip {
		x, y, z = -x, -y, -z
	}
	s, t = y, z
	if x < 0 {
		s, t = withSignOf(half-abs(z), y), withSignOf(half-abs(y), z)
	}
	// The two halves of each side of the square meet, as do all its corners. One
	// point stands for those that coincide.
	switch {
	case abs(s) == half && abs(t) == half:
		s, t = half, half
	case s == -half && t > 0 || s == half && t < 0:
		t = -t
	case t == half && s < 0 || t == -half && s > 0:
		s = -s
	}
	return s + half, t + half
}

func withSignOf(size, sign int32) int32 {
	if sign < 0 {
		return -size
	}
	return size
}

// unfold mirrors a point, measured from the centre, in the nearest side of the
// diamond.
func (o octahedron) unfold(s, t int32) (int32, int32) {
	switch {
	case s >= 0 && t >= 0:
		return o.half - t, o.half - s
	case s <= 0 && t <= 0:
		return -o.half - t, -o.half - s
	case s > 0:
		return o.half + t, s - o.half
	}
	return t - o.half, o.half + s
}

func (o octahedron) wrap(n int32) int32 {
	if n > o.half {
		return n - (2*o.half + 1)
	}
	if n < -o.half {
		return n + (2*o.half + 1)
	}
	return n
}

// correct turns a correction to the point (s, t) into a point. Corrections are
// given as if the prediction lay in the diamond's lower left quarter.
func (o octahedron) correct(s, t int32, target *[2]int32) {
	s, t = s-o.half, t-o.half
	outside := abs(s)+abs(t) > o.half
	if outside {
		s, t = o.unfold(s, t)
	}
	ds, dt := target[0], target[1]
	switch {
	case s >= 0 && t < 0:
		ds, dt = -dt, ds
	case s > 0:
		ds, dt = -ds, -dt
	case t > 0:
		ds, dt = dt, -ds
	}
	s, t = o.wrap(s+ds), o.wrap(t+dt)
	if outside {
		s, t = o.unfold(s, t)
	}
	*target = [2]int32{s + o.half, t + o.half}
}

func (d *decoder) predictDirectionsFromPrevious(a *attribute) {
	o := d.predictedOctahedron()
	last := new([2]int32)
	for i := 0; i < len(a.values); i += 2 {
		target := (*[2]int32)(a.values[i:])
		o.correct(last[0], last[1], target)
		last = target
	}
}

// predictNormals sums the normals of the triangles at each vertex, by area.
func (d *decoder) predictNormals(a *attribute) {
	o, flips := d.predictedOctahedron(), d.flags()
	sums := allocate[vector](d, len(a.order.corners), 24)
	for tip := int32(0); int(tip) < len(a.order.vertexAt); tip += 3 {
		if d.stoppedAt(int(tip)) {
			return
		}
		origin := d.positions.vectorAt(tip)
		normal := d.positions.vectorAt(tip + 1).minus(origin).cross(d.positions.vectorAt(tip + 2).minus(origin))
		for corner := tip; corner < tip+3; corner++ {
			sum := &sums[a.order.valueAt(corner)]
			*sum = sum.plus(normal)
		}
	}
	for i, sum := range sums {
		s, t := o.project(sum, flips.next())
		o.correct(s, t, (*[2]int32)(a.values[2*i:]))
	}
}
