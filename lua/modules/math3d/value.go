package math3d

import (
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/math3d/internal/linear"
)

// A vector, quaternion or matrix is a light userdata that points at its floats. It never changes,
// so it can be shared freely, and making one is a single allocation that Go need not scan.
var (
	vectorClass     = lua.NewLightClass[linear.Vec]("vector", vectorBytes).Travels()
	quaternionClass = lua.NewLightClass[linear.Vec]("quaternion", vectorBytes).Travels()
	matrixClass     = lua.NewLightClass[linear.Mat]("matrix", matrixBytes).Travels()
	nullClass       = lua.NewLightClass[byte]("null", 0).Travels()
)

const (
	vectorBytes = 16
	matrixBytes = 64
)

// The word of a value is how it was made, which only tostring shows.
const (
	temporary = iota
	marked
	constant
)

// kind is what a value, or each element of an array, is.
type kind uint8

const (
	kindNull kind = iota
	kindVector
	kindQuaternion
	kindMatrix
	notMath
)

var kinds = [...]struct {
	name, label, noun string
	bytes             int
	identity          lua.Value
}{
	kindNull:       {"null", "NULL", "null", 0, nullClass.New(new(byte), constant)},
	kindVector:     {"v4", "VEC4", "vector", vectorBytes, vectorClass.New(new(linear.Origin), constant)},
	kindQuaternion: {"quat", "QUAT", "quaternion", vectorBytes, quaternionClass.New(new(linear.Origin), constant)},
	kindMatrix:     {"mat", "MAT", "matrix", matrixBytes, matrixClass.New(new(linear.Identity), constant)},
}

func null() lua.Value { return kinds[kindNull].identity }

// NewVector returns a vector value.
func NewVector(x, y, z, w float32) lua.Value { return vectorValue(linear.Vec{X: x, Y: y, Z: z, W: w}) }

// NewQuaternion returns a quaternion value.
func NewQuaternion(x, y, z, w float32) lua.Value {
	return quaternionValue(linear.Quat{X: x, Y: y, Z: z, W: w})
}

func vectorValue(v linear.Vec) lua.Value { return vectorClass.New(&v, temporary) }

func quaternionValue(q linear.Quat) lua.Value {
	return quaternionClass.New(new(linear.Vec(q)), temporary)
}

func matrixValue(m linear.Mat) lua.Value { return matrixClass.New(&m, temporary) }

func number(f float32) lua.Value { return lua.Float(float64(f)) }

// single is one vector, quaternion or matrix taken out of its Lua value, or null.
// A fifth field would keep it out of registers, and double the time of mul.
type single struct {
	kind kind
	vec  *linear.Vec // of a vector or a quaternion
	mat  *linear.Mat
	word uint64
}

// open takes a plain value apart. The kind of anything else is notMath.
func open(v lua.Value) single {
	if vec, word, ok := vectorClass.Get(v); ok {
		return single{kind: kindVector, vec: vec, word: word}
	}
	if mat, word, ok := matrixClass.Get(v); ok {
		return single{kind: kindMatrix, mat: mat, word: word}
	}
	if vec, word, ok := quaternionClass.Get(v); ok {
		return single{kind: kindQuaternion, vec: vec, word: word}
	}
	if wide, word, ok := wideMatrixClass.Get(v); ok {
		return single{kind: kindMatrix, mat: &wide.rounded, word: word}
	}
	if _, word, ok := nullClass.Get(v); ok {
		return single{kind: kindNull, word: word}
	}
	return single{kind: notMath}
}

func (s single) value() lua.Value {
	switch s.kind {
	case kindVector:
		return vectorClass.New(s.vec, s.word)
	case kindQuaternion:
		return quaternionClass.New(s.vec, s.word)
	case kindMatrix:
		return matrixClass.New(s.mat, s.word)
	}
	return null()
}

func (s single) quaternion() linear.Quat { return linear.Quat(*s.vec) }

// floats returns the components, for reading.
func (s single) floats() []float32 {
	switch s.kind {
	case kindVector, kindQuaternion:
		components := s.vec.Array()
		return components[:]
	case kindMatrix:
		return s.mat[:]
	}
	return nil
}

// fromFloats returns a new value with a copy of as many floats as its kind has.
func fromFloats(k kind, floats []float32) single {
	if k == kindMatrix {
		return single{kind: k, mat: new(linear.Mat(floats))}
	}
	return single{kind: k, vec: new(linear.VecOf(floats))}
}

// part returns component i, from 0, or that column of a matrix.
func (s single) part(i int) lua.Value {
	if s.kind == kindMatrix {
		return vectorValue(s.mat.Column(i))
	}
	return number(s.vec.Array()[i])
}

// withPart returns a copy with component or column i replaced.
func (s single) withPart(i int, part lua.Value) (single, error) {
	if s.kind == kindMatrix {
		column, err := toVector(part)
		changed := *s.mat
		changed.SetColumn(i, column)
		return single{kind: kindMatrix, mat: &changed}, err
	}
	component, ok := part.AsNumber()
	if !ok {
		return s, expected("number", part)
	}
	components := s.vec.Array()
	components[i] = float32(component)
	return fromFloats(s.kind, components[:]), nil
}

// withWord returns v as if made in another way, if it is a plain value.
func withWord(v lua.Value, word uint64) lua.Value {
	s := open(v)
	if s.kind == notMath || wideOf(v) != nil {
		return v
	}
	s.word = word
	return s.value()
}
