package linear

import "math"

// Side is where something lies with respect to a plane or a volume.
type Side int

// The sides. The inside of a plane is where its normal points.
const (
	Outside Side = iota - 1
	Boundary
	Inside
)

// tolerance is how near a plane a point counts as on it.
const tolerance = 1e-6

func sideOf(distance, reach float32) Side {
	switch {
	case distance > reach:
		return Inside
	case distance < -reach:
		return Outside
	}
	return Boundary
}

// Plane is the points p for which X·p.X + Y·p.Y + Z·p.Z + W is 0.
type Plane Vec

// Distance is signed, and in units of the normal's length.
func (p Plane) Distance(point Vec) float32 { return Vec(p).Dot(point) + p.W }

// SideOfPoint tells which side a point is on.
func (p Plane) SideOfPoint(point Vec) Side { return sideOf(p.Distance(point), tolerance) }

// SideOfBox tells which side all of a box is on.
func (p Plane) SideOfBox(b Box) Side {
	return sideOf(p.Distance(b.Center()), Vec(p).Map(math.Abs).Dot(b.Extents())+tolerance)
}

// Planes bound a volume and face inwards: left, right, bottom, top, near, far.
type Planes [6]Plane

// FrustumPlanes returns the normalized planes of what a projection shows.
func FrustumPlanes(m *Mat, homogeneous bool) (planes Planes) {
	x, y, z, w := m.Row(0), m.Row(1), m.Row(2), m.Row(3)
	near := z
	if homogeneous {
		near = w.Add(z)
	}
	for i, plane := range [...]Vec{w.Add(x), w.Sub(x), w.Add(y), w.Sub(y), near, w.Sub(z)} {
		// A far plane at infinity has no normal, and everything is inside it as it stands.
		if length := plane.Length(); length != 0 {
			plane = plane.Div(length)
		}
		planes[i] = Plane(plane)
	}
	return planes
}

// SideOfPoint tells whether a point is in the volume.
func (planes *Planes) SideOfPoint(point Vec) Side {
	side := Inside
	for _, plane := range planes {
		side = min(side, plane.SideOfPoint(point))
	}
	return side
}

// SideOfBox gives Outside only for a box that is wholly behind one plane, as culling does.
func (planes *Planes) SideOfBox(b Box) Side {
	if !b.Valid() {
		return Outside
	}
	side := Inside
	for _, plane := range planes {
		side = min(side, plane.SideOfBox(b))
	}
	return side
}

// Box is aligned with the axes. The w of its corners means nothing.
type Box struct{ Min, Max Vec }

// EmptyBox holds no point, and adding one gives the box of that point.
var EmptyBox = Box{Splat(math.MaxFloat32).WithW(0), Splat(-math.MaxFloat32).WithW(0)}

// Valid reports whether the box holds any point.
func (b Box) Valid() bool { return b.Min.X <= b.Max.X && b.Min.Y <= b.Max.Y && b.Min.Z <= b.Max.Z }

// Union returns the box around both.
func (b Box) Union(c Box) Box { return Box{b.Min.Min(c.Min).WithW(0), b.Max.Max(c.Max).WithW(0)} }

// Intersection returns the overlap, which is not Valid if there is none.
func (b Box) Intersection(c Box) Box {
	return Box{b.Min.Max(c.Min).WithW(0), b.Max.Min(c.Max).WithW(0)}
}

// Including returns the box around b and a point.
func (b Box) Including(point Vec) Box { return b.Union(Box{point, point}) }

// Center returns the middle, as a point.
func (b Box) Center() Vec { return b.Min.Lerp(b.Max, 0.5).WithW(1) }

// Extents returns half the size.
func (b Box) Extents() Vec { return b.Max.Scale(0.5).Sub(b.Min.Scale(0.5)).WithW(0) }

// Transform returns the box around the transformed corners. An empty box stays empty.
func (b Box) Transform(m *Mat) Box {
	if !b.Valid() {
		return b
	}
	around := EmptyBox
	for _, corner := range b.Corners() {
		around = around.Including(m.TransformPoint(corner))
	}
	return around
}

// Planes returns the faces.
func (b Box) Planes() Planes {
	return Planes{
		{X: 1, W: -b.Min.X}, {X: -1, W: b.Max.X},
		{Y: 1, W: -b.Min.Y}, {Y: -1, W: b.Max.Y},
		{Z: 1, W: -b.Min.Z}, {Z: -1, W: b.Max.Z},
	}
}

// Corners are those of a box or a frustum. Bit 0 of the index chooses y, bit 1 x and bit 2 z.
type Corners [8]Vec

// Corners returns the corners, as points.
func (b Box) Corners() (corners Corners) {
	ends := [2]Vec{b.Min, b.Max}
	for i := range corners {
		corners[i] = Vec{ends[i>>1&1].X, ends[i&1].Y, ends[i>>2].Z, 1}
	}
	return corners
}

// FrustumCorners returns the corners of what a projection shows between two clip depths.
func FrustumCorners(m *Mat, near, far float32) Corners {
	exact := m.Wide()
	Invert(&exact)
	inverse := Round(&exact)
	corners := Box{Vec{X: -1, Y: -1, Z: near}, Vec{X: 1, Y: 1, Z: far}}.Corners()
	for i, corner := range corners {
		corners[i] = inverse.TransformPoint(corner)
	}
	return corners
}
