package math3d

import (
	"fmt"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/math3d/internal/linear"
)

var boxFuncs = []lua.Func{
	declare.Func("aabb(min: vec, max: vec) -> Box", newBox,
		"Returns a box along the axes, which is an array of two vectors. As an argument, a list of six numbers is a box too.",
		declare.Form("() -> Box", "Returns the empty box."),
		declare.Form("(points: array) -> Box", "Returns the box around the points.")),
	declare.Func("minmax(points: array, m?: mat) -> Box", minMax, "Returns the box around the points, transformed first if there is a matrix."),
	declare.Func("points_aabb(corners: array) -> Box", cornersBox, "Returns the box around eight points."),
	declare.Func("points_center(corners: array) -> Vector", cornersCenter, "Returns the mean of eight points."),
	declare.Func("aabb_isvalid(b: box) -> boolean", boxIsValid, "Tells whether the box holds any point."),
	declare.Func("aabb_merge(a: box, b: box) -> Box", combineBoxes(linear.Box.Union), "Returns the box around both."),
	declare.Func("aabb_intersection(a: box, b: box) -> Box", combineBoxes(linear.Box.Intersection), "Returns the overlap, which is not valid if there is none."),
	declare.Func("aabb_expand(b: box, by: vec) -> Box", expandBox, "Returns the box grown on both sides."),
	declare.Func("aabb_append(b: box, ...: array) -> Box", appendToBox, "Returns the box around b and the points."),
	declare.Func("aabb_transform(m?: mat, b?: box, m2?: mat) -> box: Box, matrix: Matrix", transformBox,
		"Returns the box around b under m·m2, or nil without b, and that product."),
	declare.Func("aabb_center_extents(b: box) -> center: Vector, extents: Vector", boxCenterExtents, "Returns the middle and half the size."),
	declare.Func("aabb_points(b: box) -> Array", boxPoints, "Returns the eight corners: y varies fastest, then x, then z."),
	declare.Func("aabb_planes(b: box) -> Array", boxPlanes, "Returns the six faces, facing inwards: left, right, bottom, top, near, far."),
	declare.Func("aabb_test_point(b: box, point: vec) -> integer", boxTestPoint, "Returns 1 for a point inside, -1 outside, and 0 on the surface."),
	declare.Func("aabb_intersect_plane(b: box, plane: vec) -> integer", boxIntersectPlane, "Returns 1 for a box in front of a plane, -1 behind, and 0 across it."),
}

func boxValue(L *lua.State, b linear.Box) lua.Value { return vectorArray(L, b.Min, b.Max) }

func toBox(L *lua.State, v lua.Value) (linear.Box, error) {
	if t, ok := v.AsTable(); ok && t.GetInt(1).IsNumber() {
		if t.Len() != 6 {
			return linear.Box{}, fmt.Errorf("a table for a box has 6 numbers or 2 vectors, not %d elements", t.Len())
		}
		var f [6]float32
		err := readNumbers(t, f[:])
		return linear.Box{Min: linear.Vec{X: f[0], Y: f[1], Z: f[2]}, Max: linear.Vec{X: f[3], Y: f[4], Z: f[5]}}, err
	}
	var corners [2]linear.Vec
	err := readVectors(L, v, corners[:], "a box")
	return linear.Box{Min: corners[0], Max: corners[1]}, err
}

// readVectors reads an array of exactly len(vectors).
func readVectors(L *lua.State, v lua.Value, vectors []linear.Vec, what string) error {
	bytes, err := toElements(L, v, kindVector)
	if err != nil {
		return fmt.Errorf("%s is an array of %d vectors: %w", what, len(vectors), err)
	}
	if len(bytes) != len(vectors)*vectorBytes {
		return fmt.Errorf("%s is an array of %d vectors, not %d", what, len(vectors), len(bytes)/vectorBytes)
	}
	for i := range vectors {
		vectors[i] = vectorAt(bytes, i)
	}
	return nil
}

func boxArg(L *lua.State, args lua.Args, n int) linear.Box {
	b, err := toBox(L, args.Get(n))
	check(args, n, err)
	return b
}

func cornersArg(L *lua.State, args lua.Args, n int) (corners linear.Corners) {
	check(args, n, readVectors(L, args.Get(n), corners[:], "a set of corners"))
	return corners
}

// including returns b grown to hold the points of argument n, under m unless that is nil.
func including(L *lua.State, b linear.Box, args lua.Args, n int, m *linear.Mat) linear.Box {
	count, points := arrayArg(L, args, n, kindVector)
	for i := range count {
		point := vectorAt(points, i)
		if m != nil {
			point = m.TransformPoint(point)
		}
		b = b.Including(point)
	}
	return b
}

func optionalMatrixArg(args lua.Args, n int, absent *linear.Mat) *linear.Mat {
	if args.Get(n).IsNil() {
		return absent
	}
	return matrixArg(args, n, new(linear.Mat))
}

func newBox(L *lua.State, args lua.Args) lua.Value {
	switch len(args) {
	case 0:
		return boxValue(L, linear.EmptyBox)
	case 1:
		return minMax(L, args)
	case 2:
		b := linear.Box{Min: vectorArg(args, 1), Max: vectorArg(args, 2)}
		if !b.Valid() {
			args.Errorf(2, "max is %v, below min %v on some axis", b.Max.Array(), b.Min.Array())
		}
		return boxValue(L, b)
	}
	return wrongCount(args, "0", "1", "2")
}

func minMax(L *lua.State, args lua.Args) lua.Value {
	return boxValue(L, including(L, linear.EmptyBox, args, 1, optionalMatrixArg(args, 2, nil)))
}

func cornersBox(L *lua.State, args lua.Args) lua.Value {
	b := linear.EmptyBox
	for _, corner := range cornersArg(L, args, 1) {
		b = b.Including(corner)
	}
	return boxValue(L, b)
}

func cornersCenter(L *lua.State, args lua.Args) lua.Value {
	var sum linear.Vec
	corners := cornersArg(L, args, 1)
	for _, corner := range corners {
		sum = sum.Add(corner)
	}
	return vectorValue(sum.Div(float32(len(corners))).WithW(1))
}

func boxIsValid(L *lua.State, args lua.Args) lua.Value { return lua.Bool(boxArg(L, args, 1).Valid()) }

func combineBoxes(combine func(a, b linear.Box) linear.Box) lua.Function {
	return func(L *lua.State, args lua.Args) lua.Value {
		return boxValue(L, combine(boxArg(L, args, 1), boxArg(L, args, 2)))
	}
}

func expandBox(L *lua.State, args lua.Args) lua.Value {
	b, by := boxArg(L, args, 1), vectorArg(args, 2).WithW(0)
	return boxValue(L, linear.Box{Min: b.Min.Sub(by), Max: b.Max.Add(by)})
}

func appendToBox(L *lua.State, args lua.Args) lua.Value {
	b := boxArg(L, args, 1)
	for n := 2; n <= max(len(args), 2); n++ {
		b = including(L, b, args, n, nil)
	}
	return boxValue(L, b)
}

func transformBox(L *lua.State, args lua.Args) lua.Value {
	var m linear.Mat
	m.Mul(optionalMatrixArg(args, 1, &linear.Identity), optionalMatrixArg(args, 3, &linear.Identity))
	if args.Get(2).IsNil() {
		return L.Return(lua.Nil, matrixValue(m))
	}
	return L.Return(boxValue(L, boxArg(L, args, 2).Transform(&m)), matrixValue(m))
}

func boxCenterExtents(L *lua.State, args lua.Args) lua.Value {
	b := boxArg(L, args, 1)
	return L.Return(vectorValue(b.Center()), vectorValue(b.Extents()))
}

func boxPoints(L *lua.State, args lua.Args) lua.Value {
	corners := boxArg(L, args, 1).Corners()
	return vectorArray(L, corners[:]...)
}

func boxPlanes(L *lua.State, args lua.Args) lua.Value {
	return planesValue(L, boxArg(L, args, 1).Planes())
}

func boxTestPoint(L *lua.State, args lua.Args) lua.Value {
	planes := boxArg(L, args, 1).Planes()
	return sideValue(planes.SideOfPoint(vectorArg(args, 2)))
}

func boxIntersectPlane(L *lua.State, args lua.Args) lua.Value {
	b := boxArg(L, args, 1)
	return sideValue(planeArg(args, 2).SideOfBox(b))
}
