package math3d

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/math3d/internal/linear"
)

var transformFuncs = []lua.Func{
	declare.Func("transform(m: math, v: vec, w: number|nil) -> Vector", transform,
		"Applies a matrix or a quaternion to a vector with the given w: 1 for a point, 0 for a direction, nil for its own."),
	declare.Func("transformH(m: mat, point: vec) -> Vector", transformH, "Applies a matrix to a point, and divides by the magnitude of w."),
	declare.Func("inverse(x: math) -> MathValue", inverse,
		"Inverts a matrix or a quaternion, or negates a vector's x, y and z. A singular matrix gives NaNs, with one warning."),
	declare.Func("inverse_fast(m: mat) -> Matrix", inverseFast, "Inverts a matrix that only rotates and translates."),
	declare.Func("transpose(m: mat) -> Matrix", transpose, "Exchanges rows and columns."),
	declare.Func("srt(m: mat) -> scale: Vector, rotation: Quaternion, translation: Vector", srt, "Takes a matrix apart."),
	declare.Func("lookat(eye: vec, at: vec, up?: vec) -> Matrix", lookAt,
		"Returns the view matrix of a camera that looks at a point, or along +z if it is at that point. Up is +y by default. "+
			"Where up lies along the view, the frame is that of base_axes."),
	declare.Func("lookto(eye: vec, direction: vec, up?: vec) -> Matrix", lookTo, "Returns the view matrix of a camera that looks in a direction."),
	declare.Func("projmat(frustum: { fov?: number, aspect?: number, n?: number, f?: number, l?: number, r?: number, b?: number, t?: number, ortho?: boolean }, "+
		"invert_z?: boolean, infinite_far?: boolean) -> Matrix", projection,
		"Returns a projection between the distances n = 0.1 and f = 100: by a vertical fov in degrees and an aspect, "+
			"or else by the window l, r, b, t, which is orthographic with ortho. A misspelt field and an empty range are errors."),
	declare.Func("slerp(a: quat, b: quat, t: number) -> Quaternion", slerp, "Turns from a to b at a steady rate, along the shorter arc."),
	declare.Func("vectors_quat(from: vec, to: vec) -> Quaternion", vectorsQuat, "Returns the shortest rotation from one direction to another."),
	declare.Func("todirection(rotation: math) -> Vector", toDirection, "Returns where a quaternion or a matrix takes +z."),
	declare.Func("forward_dir(m: mat) -> Vector", toDirection, "Returns where a matrix takes +z."),
	declare.Func("torotation(x: math) -> Quaternion", rotationOf, "Returns the rotation from +z to a vector, or that of a matrix."),
	declare.Func("base_axes(forward: vec) -> up: Vector, right: Vector", baseAxes, "Returns the unit vectors that complete a frame."),
	declare.Func("quat2euler(q: quat) -> Vector", quatToEuler,
		"Returns angles that turn about z, then x, then y. That is not the order in which quaternion reads them."),
	declare.Func("dir2radian(direction: vec) -> pitch: number, yaw: number", directionToAngles, "Returns the angles that turn +z into a direction."),
}

func transform(_ *lua.State, args lua.Args) lua.Value {
	by, v := eitherArg(args, 1, kindQuaternion, kindMatrix), vectorArg(args, 2)
	if len(args) < 3 {
		args.Errorf(3, "w expected: 1 for a point, 0 for a direction, or nil for the vector's own")
	}
	if !args[2].IsNil() {
		v.W = floatArg(args, 3)
	}
	return transformed(by, args[0], v, args[1])
}

// transformed applies a matrix or a quaternion to a vector, each with the value that it was read from.
func transformed(by single, bySource lua.Value, v linear.Vec, vSource lua.Value) lua.Value {
	switch {
	case by.kind == kindQuaternion:
		return vectorValue(by.quaternion().Rotate(v))
	case needsDigits(by.mat, bySource):
		point := mgl64.Vec4{float64(v.X), float64(v.Y), float64(v.Z), float64(v.W)}
		restoreDigits(point[:3], vSource)
		moved := widen(by.mat, bySource).Mul4x1(point)
		return NewVector(float32(moved[0]), float32(moved[1]), float32(moved[2]), float32(moved[3]))
	}
	return vectorValue(by.mat.Transform(v))
}

func transformH(_ *lua.State, args lua.Args) lua.Value {
	return vectorValue(matrixArg(args, 1, new(linear.Mat)).Project(vectorArg(args, 2)))
}

func inverse(L *lua.State, args lua.Args) lua.Value {
	switch s := singleArg(args, 1); s.kind {
	case kindMatrix:
		wide := needsDigits(s.mat, args[0])
		exact := s.mat.Wide()
		if wide {
			exact = WideMatrixArg(args, 1)
		}
		regular := linear.Invert(&exact)
		if !regular {
			warnOnce(L, "math3d.inverse: the matrix is singular, as one with a scale of 0 is, and its inverse is not a number")
		}
		if wide {
			return NewWideMatrix(exact)
		}
		return matrixValue(linear.Round(&exact))
	case kindQuaternion:
		return quaternionValue(s.quaternion().Inverse())
	default:
		return NewVector(-s.vec.X, -s.vec.Y, -s.vec.Z, s.vec.W)
	}
}

func inverseFast(_ *lua.State, args lua.Args) lua.Value {
	return matrixValue(matrixArg(args, 1, new(linear.Mat)).RigidInverse())
}

func transpose(_ *lua.State, args lua.Args) lua.Value {
	return matrixValue(matrixArg(args, 1, new(linear.Mat)).Transpose())
}

func srt(L *lua.State, args lua.Args) lua.Value {
	m := matrixArg(args, 1, new(linear.Mat))
	return L.Return(vectorValue(m.Scale()), quaternionValue(m.Rotation()), vectorValue(m.Column(3).WithW(1)))
}

func upArg(args lua.Args, n int) linear.Vec {
	if args.Get(n).IsNil() {
		return linear.Up
	}
	return vectorArg(args, n)
}

func lookAt(_ *lua.State, args lua.Args) lua.Value {
	eye := vectorArg(args, 1)
	return matrixValue(linear.LookTo(eye, vectorArg(args, 2).Sub(eye), upArg(args, 3)))
}

func lookTo(_ *lua.State, args lua.Args) lua.Value {
	return matrixValue(linear.LookTo(vectorArg(args, 1), vectorArg(args, 2), upArg(args, 3)))
}

func slerp(_ *lua.State, args lua.Args) lua.Value {
	return quaternionValue(quaternionArg(args, 1).Slerp(quaternionArg(args, 2), floatArg(args, 3)))
}

func vectorsQuat(_ *lua.State, args lua.Args) lua.Value {
	return quaternionValue(linear.Between(vectorArg(args, 1), vectorArg(args, 2)))
}

func toDirection(_ *lua.State, args lua.Args) lua.Value {
	s := eitherArg(args, 1, kindQuaternion, kindMatrix)
	if s.kind == kindMatrix {
		return s.part(2)
	}
	return vectorValue(s.quaternion().Rotate(linear.Forward))
}

func rotationOf(_ *lua.State, args lua.Args) lua.Value {
	s := eitherArg(args, 1, kindVector, kindMatrix)
	if s.kind == kindMatrix {
		return quaternionValue(s.mat.Rotation())
	}
	return quaternionValue(linear.Between(linear.Forward, *s.vec))
}

func baseAxes(L *lua.State, args lua.Args) lua.Value {
	up, right := linear.BaseAxes(vectorArg(args, 1))
	return L.Return(vectorValue(up), vectorValue(right))
}

func quatToEuler(_ *lua.State, args lua.Args) lua.Value {
	return vectorValue(quaternionArg(args, 1).Euler())
}

func directionToAngles(L *lua.State, args lua.Args) lua.Value {
	pitch, yaw := vectorArg(args, 1).Angles()
	return L.Return(number(pitch), number(yaw))
}
