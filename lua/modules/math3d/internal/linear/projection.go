package linear

import "math"

// Depth says how a projection maps distance to clip depth.
type Depth struct {
	Near, Far float32
	// Homogeneous gives −1 to 1 instead of 0 to 1.
	Homogeneous bool
	// Inverted gives the near plane the larger depth.
	Inverted bool
	// Infinite takes the limit of a receding far plane.
	Infinite bool
}

// Window is the rectangle that a projection shows, on its near plane.
type Window struct{ Left, Right, Bottom, Top float32 }

// ends returns the clip depths of the near and far planes.
func (d Depth) ends() (near, far float64) {
	near, far = 0, 1
	if d.Homogeneous {
		near = -1
	}
	if d.Inverted {
		return far, near
	}
	return near, far
}

// Both kinds of depth terms divide last, so that a quad placed on a plane lands exactly on it.

// perspective returns the matrix whose depth is a + b/z, with scale and shift for x and y.
func (d Depth) perspective(scaleX, scaleY, shiftX, shiftY float32) Mat {
	n, f := float64(d.Near), float64(d.Far)
	atNear, atFar := d.ends()
	a, b := (atFar*f-atNear*n)/(f-n), (atNear-atFar)*f*n/(f-n)
	if d.Infinite {
		a, b = atFar, (atNear-atFar)*n
	}
	return Mat{0: scaleX, 5: scaleY, 8: shiftX, 9: shiftY, 10: float32(a), 11: 1, 14: float32(b)}
}

// Perspective returns a projection with a vertical field of view, in degrees.
func Perspective(degrees, aspect float32, depth Depth) Mat {
	scale := 1 / math.Tan(float64(degrees)*math.Pi/360)
	return depth.perspective(float32(scale/float64(aspect)), float32(scale), 0, 0)
}

// Frustum returns an off-centre perspective projection. As in cloudwu's math3d, the window is
// mirrored about the view axis.
func Frustum(w Window, depth Depth) Mat {
	width, height := w.Right-w.Left, w.Top-w.Bottom
	return depth.perspective(2*depth.Near/width, 2*depth.Near/height, (w.Right+w.Left)/width, (w.Top+w.Bottom)/height)
}

// Orthographic returns a parallel projection.
func Orthographic(w Window, depth Depth) Mat {
	n, f := float64(depth.Near), float64(depth.Far)
	atNear, atFar := depth.ends()
	slope, offset := (atFar-atNear)/(f-n), (atNear*f-atFar*n)/(f-n)
	if depth.Infinite {
		slope, offset = 0, atNear
	}
	width, height := w.Right-w.Left, w.Top-w.Bottom
	return Mat{
		0: 2 / width, 5: 2 / height, 10: float32(slope),
		12: -(w.Right + w.Left) / width, 13: -(w.Top + w.Bottom) / height, 14: float32(offset), 15: 1,
	}
}
