package math3d

import (
	"fmt"
	"math"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/math3d/internal/linear"
)

var planeFuncs = []lua.Func{
	declare.Func("plane(normal: vec, point: vec) -> Vector", newPlane, "Returns the plane through a point.",
		declare.Form("(normal: vec, distance: number) -> Vector", "Returns the plane at a distance from the origin.")),
	declare.Func("point2plane(point: vec, plane: vec) -> number", pointToPlane, "Returns the signed distance from the plane."),
	declare.Func("plane_test_point(plane: vec, point: vec) -> integer", planeTestPoint, "Returns 1 for a point in front, -1 behind, and 0 within 1e-6."),
	declare.Func("frustum_planes(m: mat) -> Array", frustumPlanes,
		"Returns the six normalized planes of what a projection shows, facing inwards: left, right, bottom, top, near, far."),
	declare.Func("frustum_points(m: mat, znear?: number, zfar?: number) -> Array", frustumPoints,
		"Returns the eight corners of what a projection shows between two clip depths: y varies fastest, then x, then z."),
	declare.Func("frustum_test_point(planes: array, point: vec) -> integer", frustumTestPoint, "Returns 1 for a point inside, -1 outside, and 0 on the surface."),
	declare.Func("frustum_intersect_aabb(planes: array, b: box) -> integer", frustumIntersectBox,
		"Returns 1 for a box inside, -1 for one wholly behind a plane, and otherwise 0."),
	declare.Func("frustum_intersect_aabb_list(planes: array, boxes: table, hidden?: boolean) -> integer[]", frustumIntersectBoxes,
		"Returns the positions in the list of the boxes that may show or, with hidden, of the others."),
	declare.Func("frustum_aabb_intersect_points(m: mat, b: box) -> Array", frustumBoxOverlap,
		"Returns the corners of the volume that a projection and a box share, or null."),
	declare.Func("plane_ray(origin: vec, direction: vec, plane: vec, with_point?: boolean) -> t?: number, point?: Vector", planeRay,
		"Returns the t at which origin + t·direction is on the plane, and on request that point. A parallel ray gives no values."),
	declare.Func("triangle_ray(origin: vec, direction: vec, a: vec, b: vec, c: vec) -> hit: boolean, t?: number", triangleRay,
		"Tells whether and where the ray's line meets a triangle, from either side; t may be negative."),
	declare.Func("box_ray(origin: vec, direction: vec, corners: array) -> Array", boxRay,
		"Returns the one or two points where the ray, for t from 0 to 1, crosses the surface of eight corners, or null."),
}

func sideValue(side linear.Side) lua.Value { return lua.Int(int64(side)) }

func planesValue(L *lua.State, planes linear.Planes) lua.Value {
	var vectors [len(planes)]linear.Vec
	for i, plane := range planes {
		vectors[i] = linear.Vec(plane)
	}
	return vectorArray(L, vectors[:]...)
}

func planesArg(L *lua.State, args lua.Args, n int) (planes linear.Planes) {
	var vectors [len(planes)]linear.Vec
	check(args, n, readVectors(L, args.Get(n), vectors[:], "a set of planes"))
	for i, v := range vectors {
		planes[i] = linear.Plane(v)
	}
	return planes
}

func rayArgs(args lua.Args) linear.Ray {
	return linear.Ray{Origin: vectorArg(args, 1), Direction: vectorArg(args, 2)}
}

func newPlane(_ *lua.State, args lua.Args) lua.Value {
	normal := vectorArg(args, 1)
	if args.Get(2).IsNumber() {
		return vectorValue(normal.WithW(-floatArg(args, 2)))
	}
	return vectorValue(normal.WithW(-normal.Dot(vectorArg(args, 2))))
}

func pointToPlane(_ *lua.State, args lua.Args) lua.Value {
	point := vectorArg(args, 1)
	return number(planeArg(args, 2).Distance(point))
}

func planeTestPoint(_ *lua.State, args lua.Args) lua.Value {
	return sideValue(planeArg(args, 1).SideOfPoint(vectorArg(args, 2)))
}

func frustumPlanes(L *lua.State, args lua.Args) lua.Value {
	return planesValue(L, linear.FrustumPlanes(matrixArg(args, 1, new(linear.Mat)), settingsOf(L).homogeneousDepth))
}

func frustumPoints(L *lua.State, args lua.Args) lua.Value {
	m := matrixArg(args, 1, new(linear.Mat))
	near := args.OptNumber(2, float64(linear.NearDepth(settingsOf(L).homogeneousDepth)))
	corners := frustumCorners(args, m, float32(near), float32(args.OptNumber(3, 1)))
	return vectorArray(L, corners[:]...)
}

func frustumCorners(args lua.Args, m *linear.Mat, near, far float32) linear.Corners {
	corners := linear.FrustumCorners(m, near, far)
	for _, corner := range corners {
		if !(corner.Length() <= math.MaxFloat32) {
			args.Errorf(1, "the corners are not finite: the matrix is singular, or its far plane is at infinity")
		}
	}
	return corners
}

func frustumTestPoint(L *lua.State, args lua.Args) lua.Value {
	planes := planesArg(L, args, 1)
	return sideValue(planes.SideOfPoint(vectorArg(args, 2)))
}

func frustumIntersectBox(L *lua.State, args lua.Args) lua.Value {
	planes := planesArg(L, args, 1)
	return sideValue(planes.SideOfBox(boxArg(L, args, 2)))
}

func frustumIntersectBoxes(L *lua.State, args lua.Args) lua.Value {
	planes, boxes, hidden := planesArg(L, args, 1), args.Table(2), args.Bool(3)
	chosen, count := L.NewTable(0, 0), int64(0)
	for i := range boxes.Len() {
		b, err := toBox(L, boxes.GetInt(i+1))
		if err != nil {
			check(args, 2, fmt.Errorf("element %d: %w", i+1, err))
		}
		if (planes.SideOfBox(b) == linear.Outside) == hidden {
			count++
			chosen.SetInt(L, count, lua.Int(i+1))
		}
	}
	return chosen.Value()
}

func frustumBoxOverlap(L *lua.State, args lua.Args) lua.Value {
	m := matrixArg(args, 1, new(linear.Mat))
	homogeneous := settingsOf(L).homogeneousDepth
	corners, planes := frustumCorners(args, m, linear.NearDepth(homogeneous), 1), linear.FrustumPlanes(m, homogeneous)
	return vectorArray(L, corners.Overlap(&planes, boxArg(L, args, 2))...)
}

func planeRay(L *lua.State, args lua.Args) lua.Value {
	ray := rayArgs(args)
	switch t, hit := ray.HitPlane(planeArg(args, 3)); {
	case !hit:
		return L.Return()
	case args.Bool(4):
		return L.Return(number(t), vectorValue(ray.At(t)))
	default:
		return number(t)
	}
}

func triangleRay(L *lua.State, args lua.Args) lua.Value {
	t, hit := rayArgs(args).HitTriangle(vectorArg(args, 3), vectorArg(args, 4), vectorArg(args, 5))
	if !hit {
		return lua.False
	}
	return L.Return(lua.True, number(t))
}

func boxRay(L *lua.State, args lua.Args) lua.Value {
	ray, corners := rayArgs(args), cornersArg(L, args, 3)
	return vectorArray(L, ray.HitCorners(&corners)...)
}
