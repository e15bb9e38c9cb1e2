package math3d

import (
	"errors"
	"slices"
	"strings"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/math3d/internal/linear"
)

// VectorArg returns argument n, which may be anything that stands for a vector.
func VectorArg(args lua.Args, n int) (x, y, z, w float32) {
	v := vectorArg(args, n)
	return v.X, v.Y, v.Z, v.W
}

// QuaternionArg returns argument n, which may be anything that stands for a quaternion.
func QuaternionArg(args lua.Args, n int) (x, y, z, w float32) {
	q := quaternionArg(args, n)
	return q.X, q.Y, q.Z, q.W
}

// MatrixArg returns argument n, which may be anything that stands for a matrix. The result, for
// reading only, is scratch if the argument has no floats of its own.
func MatrixArg(args lua.Args, n int, scratch *[16]float32) *[16]float32 {
	return (*[16]float32)(matrixArg(args, n, (*linear.Mat)(scratch)))
}

// AppendVectors appends argument n: a vector, or all of an array of them.
func AppendVectors(L *lua.State, floats []float32, args lua.Args, n int) []float32 {
	if a, ok := arrayClass.Get(deref(args.Get(n))); ok && a.kind == kindVector {
		return appendArray(L, floats, args, n, a)
	}
	v := vectorArg(args, n)
	return append(floats, v.X, v.Y, v.Z, v.W)
}

// AppendMatrices appends argument n: a matrix, or all of an array of them.
func AppendMatrices(L *lua.State, floats []float32, args lua.Args, n int) []float32 {
	if a, ok := arrayClass.Get(deref(args.Get(n))); ok && a.kind == kindMatrix {
		return appendArray(L, floats, args, n, a)
	}
	var scratch linear.Mat
	return append(floats, matrixArg(args, n, &scratch)[:]...)
}

func appendArray(L *lua.State, floats []float32, args lua.Args, n int, a *array) []float32 {
	bytes, err := a.bytes()
	check(args, n, err)
	L.CheckMemory(len(bytes))
	start := len(floats)
	floats = slices.Grow(floats, len(bytes)/4)[:start+len(bytes)/4]
	decodeFloats(floats[start:], bytes)
	return floats
}

// AppendMatrices3 is [AppendMatrices] for the upper left 3×3 of each. A list of 9 or 12 numbers
// gives its first 9.
func AppendMatrices3(L *lua.State, floats []float32, args lua.Args, n int) []float32 {
	if t, ok := args.Get(n).AsTable(); ok && (t.Len() == 9 || t.Len() == 12) {
		var m [9]float32
		check(args, n, readNumbers(t, m[:]))
		return append(floats, m[:]...)
	}
	start := len(floats)
	whole := AppendMatrices(L, floats, args, n)
	floats = whole[:start]
	for m := whole[start:]; len(m) > 0; m = m[16:] {
		floats = append(floats, m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10])
	}
	return floats
}

// MatrixBytes returns the little-endian floats of argument n, for reading: a matrix, an array
// value or a list of matrices, or a string.
func MatrixBytes(L *lua.State, args lua.Args, n int) []byte {
	_, bytes := arrayArg(L, args, n, kindMatrix)
	return bytes
}

func check(args lua.Args, n int, err error) {
	if err != nil {
		args.Errorf(n, "%w", err)
	}
}

func floatArg(args lua.Args, n int) float32 { return float32(args.Number(n)) }

func vectorArg(args lua.Args, n int) linear.Vec {
	if v, _, ok := vectorClass.Get(args.Get(n)); ok {
		return *v
	}
	v, err := toVector(args.Get(n))
	check(args, n, err)
	return v
}

func lanesArg(args lua.Args, n int) linear.Vec {
	v, err := toLanes(args.Get(n))
	check(args, n, err)
	return v
}

func planeArg(args lua.Args, n int) linear.Plane { return linear.Plane(vectorArg(args, n)) }

func quaternionArg(args lua.Args, n int) linear.Quat {
	q, err := toQuaternion(args.Get(n))
	check(args, n, err)
	return q
}

func matrixArg(args lua.Args, n int, scratch *linear.Mat) *linear.Mat {
	if m, _, ok := matrixClass.Get(args.Get(n)); ok {
		return m
	}
	m, err := toMatrix(args.Get(n), scratch)
	check(args, n, err)
	return m
}

func anyArg(args lua.Args, n int) single {
	s, err := toAny(args.Get(n))
	check(args, n, err)
	return s
}

// singleArg returns a vector, quaternion or matrix.
func singleArg(args lua.Args, n int) single {
	s := anyArg(args, n)
	if s.kind == kindNull {
		check(args, n, errNull)
	}
	return s
}

// eitherArg returns a value of one of two kinds. A table that could be both is of the first.
func eitherArg(args lua.Args, n int, first, second kind) single {
	v := args.Get(n)
	s, err := resolve(v)
	if t, ok := v.AsTable(); ok {
		if guessKind(t) == second {
			first = second
		}
		s, err = toSingle(v, first)
	} else if err == nil && s.kind != first && s.kind != second {
		err = expected(kinds[first].noun+" or "+kinds[second].noun, v)
	}
	check(args, n, err)
	return s
}

// wholeArg returns argument n as a value, without cutting an array down to its first element.
func wholeArg(args lua.Args, n int) lua.Value {
	if v := deref(args.Get(n)); arrayClass.Is(v) {
		return v
	}
	return anyArg(args, n).valueFrom(args[n-1])
}

// numberArgs fills floats from the arguments, starting at n.
func numberArgs(args lua.Args, n int, floats []float32) {
	for i := range floats {
		f, ok := args.Get(n + i).AsNumber() // needs no call
		if !ok {
			f = args.Number(n + i)
		}
		floats[i] = float32(f)
	}
}

// wrongCount raises the error for a function whose form depends on the number of its arguments.
func wrongCount(args lua.Args, counts ...string) lua.Value {
	last := len(counts) - 1
	check(args, len(args), errors.New("expected "+strings.Join(counts[:last], ", ")+" or "+counts[last]+" arguments"))
	return lua.Nil
}
