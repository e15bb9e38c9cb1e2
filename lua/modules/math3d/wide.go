package math3d

// Survey coordinates, such as 4500000.25, do not fit a float32, although the product of a model's
// place and a matrix that brings it home does. A wide matrix is its float32 rounding to everything
// but mul, inverse, transform and [WideMatrixArg], which use the doubles that it remembers.

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/math3d/internal/linear"
)

type wideMatrix struct {
	rounded linear.Mat
	exact   mgl64.Mat4
}

var wideMatrixClass = lua.NewLightClass[wideMatrix]("matrix", 3*matrixBytes).Travels()

// NewWideMatrix returns a matrix value that remembers its elements, given column by column.
func NewWideMatrix(elements [16]float64) lua.Value {
	return wideMatrixClass.New(&wideMatrix{linear.Round((*mgl64.Mat4)(&elements)), elements}, temporary)
}

// WideMatrixArg is [MatrixArg], but exact for a wide matrix, 16 numbers, and a field t of numbers.
func WideMatrixArg(args lua.Args, n int) [16]float64 {
	m, err := ToWideMatrix(args.Get(n))
	check(args, n, err)
	return m
}

// ToWideMatrix is [WideMatrixArg] for any value.
func ToWideMatrix(v lua.Value) ([16]float64, error) {
	var scratch linear.Mat
	m, err := toMatrix(v, &scratch)
	if err != nil {
		return [16]float64{}, err
	}
	return widen(m, v), nil
}

// WideVectorArg is [VectorArg], but exact for a table.
func WideVectorArg(args lua.Args, n int) [4]float64 {
	v, err := ToWideVector(args.Get(n))
	check(args, n, err)
	return v
}

// ToWideVector is [WideVectorArg] for any value.
func ToWideVector(value lua.Value) ([4]float64, error) {
	v, err := toVector(value)
	exact := [4]float64{float64(v.X), float64(v.Y), float64(v.Z), float64(v.W)}
	restoreDigits(exact[:], value)
	return exact, err
}

// ToQuaternion is [QuaternionArg] for any value.
func ToQuaternion(value lua.Value) (mgl64.Quat, error) {
	q, err := toQuaternion(value)
	return mgl64.Quat{W: float64(q.W), V: mgl64.Vec3{float64(q.X), float64(q.Y), float64(q.Z)}}, err
}

func wideOf(v lua.Value) *wideMatrix {
	if wide, _, ok := wideMatrixClass.Get(deref(v)); ok {
		return wide
	}
	return nil
}

// widen returns m, with the digits that it lost if it was read from a table or a wide matrix.
func widen(m *linear.Mat, source lua.Value) mgl64.Mat4 {
	if wide := wideOf(source); wide != nil {
		return wide.exact
	}
	exact := m.Wide()
	if t, ok := source.AsTable(); ok && t.Len() == 0 {
		restoreDigits(exact[12:15], field(t, keyT))
	} else {
		restoreDigits(exact[:], source)
	}
	return exact
}

func restoreDigits(elements []float64, list lua.Value) {
	if t, ok := list.AsTable(); ok {
		for i := range elements {
			if f, ok := t.GetInt(int64(i + 1)).AsNumber(); ok {
				elements[i] = f
			}
		}
	}
}

// valueFrom returns s, which was read from source, as a value that keeps the digits that matter.
func (s single) valueFrom(source lua.Value) lua.Value {
	switch _, isTable := source.AsTable(); {
	case s.kind == kindMatrix && wideOf(source) != nil:
		return deref(source)
	case s.kind == kindMatrix && isTable && isFar(s.mat):
		return NewWideMatrix(widen(s.mat, source))
	}
	return s.value()
}

// isFar reports whether m moves things so far that a float32 is a thousandth off.
func isFar(m *linear.Mat) bool {
	const far = 1 << 14
	return m[12]*m[12]+m[13]*m[13]+m[14]*m[14] > far*far
}

// needsDigits reports whether a matrix, read from source as m, has digits that matter beyond m's.
func needsDigits(m *linear.Mat, source lua.Value) bool {
	_, _, plain := matrixClass.Get(source)
	return !plain && (isFar(m) || wideOf(source) != nil)
}
