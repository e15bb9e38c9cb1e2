package math3d

// The operators and fields of values and refs. Each operator is a function of the module under another spelling.
// The compiler does those of vectors itself, in lua/native_vector.go, and must give the same bits.

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/math3d/internal/linear"
)

func init() {
	spec := &lua.LightSpec{
		Arith: arith, Equal: equal, Index: valueField, Len: lengthOf,
		ToString: func(L *lua.State, v lua.Value) string { return toString(L, lua.Args{v}).String() },
	}
	vectorClass.Define(spec)
	vectorClass.DeclareVectors()
	quaternionClass.Define(spec)
	matrixClass.Define(spec)
	wideMatrixClass.Define(spec)
}

// refOperators serve refs, and describe those of values too.
var refOperators = []lua.Func{
	declare.Func("__add(a: lanes, b: lanes) -> Vector", refArith(lua.OpAdd), "Is math3d.add."),
	declare.Func("__sub(a: lanes, b: lanes) -> Vector", refArith(lua.OpSub), "Is math3d.sub."),
	declare.Func("__mul(a: lanes, b: lanes) -> MathValue", refArith(lua.OpMul),
		"Is math3d.mul, or for a matrix or a quaternion times a vector, math3d.transform with the vector's own w."),
	declare.Func("__div(a: lanes, b: lanes) -> Vector", refArith(lua.OpDiv), "Divides by a number, or multiplies by math3d.reciprocal of a vector."),
	declare.Func("__unm(v: vec) -> Vector", func(L *lua.State, args lua.Args) lua.Value {
		return checked(L)(arith(L, lua.OpNeg, args.Get(1), args.Get(1)))
	}, "Is math3d.inverse of a vector."),
	declare.Func("__len(v: vec) -> number", func(L *lua.State, args lua.Args) lua.Value { return checked(L)(lengthOf(args.Get(1))) }, "Is math3d.length."),
	declare.Func("__eq(a: math, b: math) -> boolean", func(_ *lua.State, args lua.Args) lua.Value {
		return lua.Bool(equal(args.Get(1), args.Get(2)))
	}, "Is math3d.isequal."),
}

func checked(L *lua.State) func(lua.Value, error) lua.Value {
	return func(v lua.Value, err error) lua.Value {
		L.Check(err)
		return v
	}
}

func refArith(op lua.Operator) lua.Function {
	return func(L *lua.State, args lua.Args) lua.Value { return checked(L)(arith(L, op, args.Get(1), args.Get(2))) }
}

// quickLanes reads the operands of nearly all arithmetic: a vector or a number.
func quickLanes(v lua.Value) (linear.Vec, bool) {
	if vec, _, ok := vectorClass.Get(v); ok {
		return *vec, true
	}
	f, ok := v.AsNumber()
	return linear.Splat(float32(f)), ok
}

var operatorVerbs = map[lua.Operator]string{
	lua.OpAdd: "add %s and %s", lua.OpSub: "subtract %[2]s from %[1]s", lua.OpMul: "multiply %s by %s", lua.OpDiv: "divide %s by %s",
	lua.OpNeg: "negate %[1]s",
}

func arith(L *lua.State, op lua.Operator, a, b lua.Value) (lua.Value, error) {
	x, okX := quickLanes(a)
	y, okY := quickLanes(b)
	if !okX || !okY {
		var errX, errY error
		if s, _ := resolve(a); op == lua.OpMul && (s.kind == kindMatrix || s.kind == kindQuaternion) {
			return product(s, a, b)
		} else if s, _ = resolve(b); op == lua.OpMul && s.kind == kindMatrix && a.Type() == lua.TypeTable {
			if s, errX = toSingle(a, kindMatrix); errX == nil {
				return product(s, a, b)
			}
		}
		x, errX = toLanes(a)
		if y, errY = toLanes(b); errX != nil || errY != nil {
			return lua.Nil, cannot(op, a, b)
		}
	}
	switch op {
	case lua.OpAdd:
		x = x.Add(y)
	case lua.OpSub:
		x = x.Sub(y)
	case lua.OpMul:
		x = x.Mul(y)
	case lua.OpDiv:
		// A vector's w is mostly 0, and no reason for a NaN.
		if x.X, x.Y, x.Z = x.X/y.X, x.Y/y.Y, x.Z/y.Z; b.IsNumber() {
			x.W /= y.W
		} else {
			x.W *= y.W
		}
	case lua.OpNeg:
		x = linear.Vec{X: -x.X, Y: -x.Y, Z: -x.Z, W: x.W}
	default:
		return lua.Nil, cannot(op, a, b)
	}
	return batchKey.Get(L).vector(x), nil
}

// A batch makes the results of operators four to an allocation, since nearly all are
// dropped at once. One that is kept holds on to no more than a matrix takes.
type batch struct {
	vectors *[4]linear.Vec
	left    uint
}

var batchKey = lua.NewKey[batch]()

func (b *batch) vector(v linear.Vec) lua.Value {
	if b.left == 0 {
		b.vectors, b.left = new([4]linear.Vec), 4
	}
	b.left--
	place := &b.vectors[b.left%4]
	*place = v
	return vectorClass.New(place, temporary)
}

func cannot(op lua.Operator, a, b lua.Value) error {
	verb, ok := operatorVerbs[op]
	if !ok {
		return errors.New("the arithmetic of math3d's values is +, -, * and /")
	}
	return fmt.Errorf("attempt to "+verb, "a "+deref(a).TypeName(), "a "+deref(b).TypeName())
}

// product is a * b, where a stands for the matrix or quaternion left.
func product(left single, a, b lua.Value) (lua.Value, error) {
	right, err := toAny(b)
	switch {
	case err != nil:
	case right.kind == kindVector:
		return transformed(left, a, *right.vec, b), nil
	case right.kind == kindMatrix && left.kind == kindMatrix:
		return matrixProduct(left.mat, a, right.mat, b), nil
	case right.kind == kindQuaternion && left.kind == kindQuaternion:
		return quaternionValue(left.quaternion().Mul(right.quaternion())), nil
	}
	return lua.Nil, cannot(lua.OpMul, a, b)
}

const defaultEpsilon = 1e-5

func isNear(a, b float32, epsilon float64) bool {
	return a == b || math.Abs(float64(a)-float64(b)) <= epsilon // NaN equals nothing
}

func equal(a, b lua.Value) bool {
	left, right := open(deref(a)), open(deref(b))
	if left.kind != right.kind || left.kind == notMath || left.kind == kindNull {
		return false
	}
	others := right.floats()
	for i, f := range left.floats() {
		if !isNear(f, others[i], defaultEpsilon) && (i != 3 || left.kind != kindVector) {
			return false
		}
	}
	return true
}

func lengthOf(v lua.Value) (lua.Value, error) {
	vec, _, ok := vectorClass.Get(deref(v))
	if !ok {
		return lua.Nil, fmt.Errorf("attempt to get length of a %s", deref(v).TypeName())
	}
	return number(vec.Length()), nil
}

// The letters of a swizzle: the components, then the constants that may follow the first.
const (
	componentLetters = "xyzw"
	swizzleLetters   = componentLetters + "01"
)

func isSwizzle(name, letters string) bool {
	return len(name) > 0 && len(name) <= 4 && name[0] >= 'w' && strings.Trim(name, letters) == ""
}

// valueField reads a component, or a swizzle as a vector, whose further components are 0.
func valueField(L *lua.State, v, key lua.Value) (lua.Value, error) {
	name, _ := key.AsString()
	vec, _, ok := vectorClass.Get(v)
	if !ok {
		vec, _, ok = quaternionClass.Get(v)
	}
	switch {
	case !ok:
		return lua.Nil, fmt.Errorf("a %s has no field '%.40s'; math3d.index and math3d.srt take a matrix apart", v.TypeName(), key)
	case name == "x":
		return number(vec.X), nil
	case name == "y":
		return number(vec.Y), nil
	case name == "z":
		return number(vec.Z), nil
	case name == "w":
		return number(vec.W), nil
	case !isSwizzle(name, swizzleLetters):
		return lua.Nil, fmt.Errorf("a %s has no field '%.40s'; expected x, y, z, w, or a swizzle such as xz or xyz1", v.TypeName(), key)
	}
	from, picked := [...]float32{vec.X, vec.Y, vec.Z, vec.W, 0, 1}, [4]float32{}
	for i := range len(name) {
		picked[i] = from[strings.IndexByte(swizzleLetters, name[i])]
	}
	return batchKey.Get(L).vector(linear.VecOf(picked[:])), nil
}

// withSwizzle returns a copy in which the components that are named come from a vector's first, or a number.
func (s single) withSwizzle(name string, value lua.Value) (single, error) {
	if s.kind == kindMatrix {
		return s, errors.New("it holds a matrix")
	}
	if len(name) == 1 {
		return s.withPart(strings.Index(componentLetters, name), value)
	}
	from, err := toLanes(value)
	components := s.vec.Array()
	for i := range len(name) {
		components[strings.IndexByte(componentLetters, name[i])] = from.Array()[i]
	}
	return fromFloats(s.kind, components[:]), err
}

// One field stands for all, since an editor would ask a list in place of a vector for each named one.
var swizzleFields = []lua.Param{{
	Name: "[string]", Type: "any",
	Doc: "The component x, y, z or w of a vector or a quaternion, or a swizzle such as xz or xyz1: a vector of those, and then zeros.",
}}
