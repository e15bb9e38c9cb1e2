package linear

import "slices"

// Ray is the points Origin + t·Direction.
type Ray struct{ Origin, Direction Vec }

// At returns the point at t.
func (r Ray) At(t float32) Vec { return r.Origin.Add(r.Direction.Scale(t)).WithW(1) }

// isParallel compares an angle, not a size, so that it holds at any scale.
func (r Ray) isParallel(normal Vec) bool {
	return !(abs(normal.Dot(r.Direction)) > tolerance*normal.Length()*r.Direction.Length())
}

// HitPlane returns where the ray's line meets a plane, unless they are parallel.
func (r Ray) HitPlane(p Plane) (t float32, hit bool) {
	return -p.Distance(r.Origin) / Vec(p).Dot(r.Direction), !r.isParallel(Vec(p))
}

// HitTriangle returns where the ray's line meets a triangle, from either side.
func (r Ray) HitTriangle(a, b, c Vec) (t float32, hit bool) {
	normal := b.Sub(a).Cross(c.Sub(a))
	// The line passes all three edges on the same side. An edge gives the two triangles that share
	// it exactly opposite numbers, so no line slips between them.
	a, b, c = a.Sub(r.Origin), b.Sub(r.Origin), c.Sub(r.Origin)
	ab, bc, ca := a.Cross(b).Dot(r.Direction), b.Cross(c).Dot(r.Direction), c.Cross(a).Dot(r.Direction)
	within := min(ab, bc, ca) >= 0 || max(ab, bc, ca) <= 0
	return normal.Dot(a) / normal.Dot(r.Direction), within && !r.isParallel(normal)
}

var faces = [6][4]int{{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}}

// HitCorners returns where the ray, for t from 0 to 1, enters and leaves a box or frustum.
func (r Ray) HitCorners(corners *Corners) []Vec {
	var hits []float32
	for _, face := range faces {
		for _, side := range [...]int{face[1], face[3]} {
			if t, hit := r.HitTriangle(corners[face[0]], corners[side], corners[face[2]]); hit && t >= 0 && t <= 1 {
				hits = append(hits, t)
			}
		}
	}
	if len(hits) == 0 {
		return nil
	}
	return appendDistinct([]Vec{r.At(slices.Min(hits))}, r.At(slices.Max(hits)))
}

// clip returns the part of t from 0 to 1 that is inside the planes.
func (r Ray) clip(planes *Planes) (enter, leave float32, inside bool) {
	enter, leave = 0, 1
	for _, plane := range planes {
		start, end := plane.Distance(r.Origin), plane.Distance(r.At(1))
		switch {
		case start < -tolerance && end < -tolerance:
			return 0, 0, false
		case start < -tolerance:
			enter = max(enter, min(start/(start-end), 1))
		case end < -tolerance:
			leave = min(leave, max(start/(start-end), 0))
		}
	}
	return enter, leave, enter <= leave
}

// appendEdgesWithin appends the ends of the part of each edge that is inside the planes.
func (corners *Corners) appendEdgesWithin(points []Vec, planes *Planes) []Vec {
	for i, from := range corners {
		for bit := 1; bit < len(corners); bit <<= 1 {
			if i&bit != 0 {
				continue
			}
			edge := Ray{from, corners[i|bit].Sub(from)}
			if enter, leave, inside := edge.clip(planes); inside {
				points = appendDistinct(appendDistinct(points, edge.At(enter)), edge.At(leave))
			}
		}
	}
	return points
}

// Overlap returns the corners of what a box shares with the volume that has these corners and planes.
func (corners *Corners) Overlap(planes *Planes, b Box) []Vec {
	if !b.Valid() {
		return nil
	}
	boxCorners, boxPlanes := b.Corners(), b.Planes()
	return corners.appendEdgesWithin(boxCorners.appendEdgesWithin(nil, planes), &boxPlanes)
}

// NearDepth returns the clip depth of the near plane.
func NearDepth(homogeneous bool) float32 {
	near, _ := Depth{Homogeneous: homogeneous}.ends()
	return float32(near)
}

func appendDistinct(points []Vec, point Vec) []Vec {
	if slices.ContainsFunc(points, func(other Vec) bool { return other.Sub(point).Length() <= 1e-5*point.Length() }) {
		return points
	}
	return append(points, point)
}
