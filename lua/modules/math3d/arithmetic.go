package math3d

import (
	"math"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/math3d/internal/linear"
)

var arithmeticFuncs = []lua.Func{
	declare.Func("mul(a: math, b: math) -> MathValue", mul,
		"Multiplies two matrices or two quaternions, so that b applies first, or two vectors component by component.",
		declare.Form("(a: lanes, b: lanes) -> Vector", "Scales all four components.")),
	declare.Func("add(a: lanes, b: lanes, ...: lanes) -> Vector", add, "Adds all four components."),
	declare.Func("sub(a: lanes, b: lanes) -> Vector", sub, "Subtracts all four components."),
	declare.Func("muladd(a: lanes, b: lanes, c: lanes) -> Vector", mulAdd, "Returns a·b + c, component by component."),
	declare.Func("dot(a: vec, b: vec) -> number", dot, "Returns the dot product of x, y and z."),
	declare.Func("cross(a: vec, b: vec) -> Vector", cross, "Returns the cross product, with w = 0."),
	declare.Func("length(v: vec, other?: vec) -> number", length, "Returns the length of x, y and z, or the distance to the other."),
	declare.Func("normalize(v: math) -> MathValue", normalize,
		"Scales a vector's x, y and z, or all of a quaternion, to length 1. A zero vector stays zero, and a zero quaternion becomes the identity."),
	declare.Func("floor(v: vec) -> Vector", eachComponent(math.Floor), "Rounds each component down."),
	declare.Func("ceil(v: vec) -> Vector", eachComponent(math.Ceil), "Rounds each component up."),
	declare.Func("vec_abs(v: vec) -> Vector", eachComponent(math.Abs), "Drops the sign of each component."),
	declare.Func("reciprocal(v: vec) -> Vector", reciprocal, "Returns 1/x, 1/y and 1/z, and keeps w."),
	declare.Func("min(a: vec, b: vec, xyz?: any) -> Vector", pairwise(linear.Vec.Min), "Returns the smaller of each component. A third argument makes w 0."),
	declare.Func("max(a: vec, b: vec, xyz?: any) -> Vector", pairwise(linear.Vec.Max), "Returns the larger of each component. A third argument makes w 0."),
	declare.Func("vec_min(v: vec, xyz?: any) -> number", extreme(math.Min), "Returns the smallest component. A second argument leaves w out."),
	declare.Func("vec_max(v: vec, xyz?: any) -> number", extreme(math.Max), "Returns the largest component. A second argument leaves w out."),
	declare.Func("pow(v: vec, base?: number) -> Vector", pow, "Raises the base, e by default, to each component."),
	declare.Func("log(v: vec, base?: number) -> Vector", log, "Returns the logarithm of each component, to the base e by default."),
	declare.Func("lerp(a: math, b: math, t: number) -> MathValue", lerp,
		"Goes in a straight line from a, at t = 0, to b. Both are vectors, or both quaternions, which are not normalized again."),
}

func mul(_ *lua.State, args lua.Args) lua.Value {
	if args.Get(1).IsNumber() {
		return vectorValue(lanesArg(args, 1).Mul(lanesArg(args, 2)))
	}
	switch a := singleArg(args, 1); a.kind {
	case kindMatrix:
		if open(deref(args.Get(2))).kind == kindVector {
			args.Errorf(2, "matrix expected, got vector; math3d.transform multiplies a vector by a matrix")
		}
		var scratch linear.Mat
		return matrixProduct(a.mat, args[0], matrixArg(args, 2, &scratch), args[1])
	case kindQuaternion:
		return quaternionValue(a.quaternion().Mul(quaternionArg(args, 2)))
	default:
		return vectorValue(a.vec.Mul(lanesArg(args, 2)))
	}
}

// matrixProduct multiplies two matrices, each with the value that it was read from.
func matrixProduct(a *linear.Mat, aSource lua.Value, b *linear.Mat, bSource lua.Value) lua.Value {
	if needsDigits(a, aSource) || needsDigits(b, bSource) {
		return NewWideMatrix(widen(a, aSource).Mul4(widen(b, bSource)))
	}
	product := new(linear.Mat)
	product.Mul(a, b)
	return matrixClass.New(product, temporary)
}

func add(_ *lua.State, args lua.Args) lua.Value {
	sum := lanesArg(args, 1)
	for n := 2; n <= max(len(args), 2); n++ {
		sum = sum.Add(lanesArg(args, n))
	}
	return vectorValue(sum)
}

func sub(_ *lua.State, args lua.Args) lua.Value {
	return vectorValue(lanesArg(args, 1).Sub(lanesArg(args, 2)))
}

func mulAdd(_ *lua.State, args lua.Args) lua.Value {
	return vectorValue(lanesArg(args, 1).Mul(lanesArg(args, 2)).Add(lanesArg(args, 3)))
}

func dot(_ *lua.State, args lua.Args) lua.Value {
	return number(vectorArg(args, 1).Dot(vectorArg(args, 2)))
}

func cross(_ *lua.State, args lua.Args) lua.Value {
	return vectorValue(vectorArg(args, 1).Cross(vectorArg(args, 2)))
}

func length(_ *lua.State, args lua.Args) lua.Value {
	v := vectorArg(args, 1)
	if !args.Get(2).IsNil() {
		v = v.Sub(vectorArg(args, 2))
	}
	return number(v.Length())
}

func normalize(_ *lua.State, args lua.Args) lua.Value {
	s := eitherArg(args, 1, kindVector, kindQuaternion)
	if s.kind == kindQuaternion {
		return quaternionValue(s.quaternion().Normalize())
	}
	return vectorValue(s.vec.Normalize())
}

func eachComponent(f func(float64) float64) lua.Function {
	return func(_ *lua.State, args lua.Args) lua.Value { return vectorValue(vectorArg(args, 1).Map(f)) }
}

func reciprocal(_ *lua.State, args lua.Args) lua.Value {
	v := vectorArg(args, 1)
	return NewVector(1/v.X, 1/v.Y, 1/v.Z, v.W)
}

func pairwise(choose func(a, b linear.Vec) linear.Vec) lua.Function {
	return func(_ *lua.State, args lua.Args) lua.Value {
		v := choose(vectorArg(args, 1), vectorArg(args, 2))
		if !args.Get(3).IsNil() {
			v.W = 0
		}
		return vectorValue(v)
	}
}

func extreme(choose func(a, b float64) float64) lua.Function {
	return func(_ *lua.State, args lua.Args) lua.Value {
		v := vectorArg(args, 1)
		chosen := choose(choose(float64(v.X), float64(v.Y)), float64(v.Z))
		if args.Get(2).IsNil() {
			chosen = choose(chosen, float64(v.W))
		}
		return lua.Float(chosen)
	}
}

func pow(_ *lua.State, args lua.Args) lua.Value {
	v, base := vectorArg(args, 1), args.OptNumber(2, math.E)
	return vectorValue(v.Map(func(x float64) float64 { return math.Pow(base, x) }))
}

func log(_ *lua.State, args lua.Args) lua.Value {
	v, scale := vectorArg(args, 1), math.Log(args.OptNumber(2, math.E))
	return vectorValue(v.Map(func(x float64) float64 { return math.Log(x) / scale }))
}

func lerp(_ *lua.State, args lua.Args) lua.Value {
	a := eitherArg(args, 1, kindVector, kindQuaternion)
	if a.kind == kindQuaternion {
		return quaternionValue(linear.Quat(a.vec.Lerp(linear.Vec(quaternionArg(args, 2)), floatArg(args, 3))))
	}
	return vectorValue(a.vec.Lerp(vectorArg(args, 2), floatArg(args, 3)))
}
