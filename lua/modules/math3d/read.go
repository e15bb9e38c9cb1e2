package math3d

// This file reads whatever may stand for a vector, quaternion or matrix: a value, a ref, the first
// element of an array, a table or a pointer. Values and tables are read without allocating.

import (
	"errors"
	"fmt"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/math3d/internal/linear"
)

var (
	keyS, keyR, keyT = lua.Intern("s"), lua.Intern("r"), lua.Intern("t")
	keyAxis, keyType = lua.Intern("axis"), lua.Intern("type")
)

func expected(what string, got lua.Value) error {
	name := got.TypeName()
	if r, ok := refClass.Get(got); ok {
		name = "a ref that holds " + r.held.TypeName()
	} else if a, ok := arrayClass.Get(got); ok {
		name = fmt.Sprintf("an array of %d of kind %s", a.count, kinds[a.kind].name)
	}
	return fmt.Errorf("%s expected, got %s", what, name)
}

func inField(name string, err error) error { return fmt.Errorf("field '%s': %w", name, err) }

// deref returns what a ref holds, and any other value as it is.
func deref(v lua.Value) lua.Value {
	if r, ok := refClass.Get(v); ok {
		return r.held
	}
	return v
}

// resolve reads a value, a ref or the first element of an array.
func resolve(v lua.Value) (single, error) {
	v = deref(v)
	if a, ok := arrayClass.Get(v); ok && a.count > 0 {
		return a.element(0)
	}
	return open(v), nil
}

// resolveAs reads anything but a table as a value of one kind.
func resolveAs(v lua.Value, want kind) (single, error) {
	if pointer, ok := buffer.GetPointer(v); ok {
		bytes, err := pointer.Bytes(kinds[want].bytes)
		if err != nil {
			return single{}, err
		}
		return decode(want, bytes), nil
	}
	s, err := resolve(v)
	if err == nil && s.kind != want {
		err = expected(kinds[want].noun, v)
	}
	return s, err
}

// readNumbers fills floats from the start of a list.
func readNumbers(t *lua.Table, floats []float32) error {
	items := lua.Args(t.Array())
	for i := range floats {
		f, ok := items.Get(i + 1).AsNumber()
		if !ok {
			element := t.GetInt(int64(i + 1))
			if f, ok = element.AsNumber(); !ok {
				return fmt.Errorf("element %d: %w", i+1, expected("number", element))
			}
		}
		floats[i] = float32(f)
	}
	return nil
}

// triple is the quick way to read the commonest table, {x, y, z}. It leaves all else to readShortList.
func triple(v lua.Value) (linear.Vec, bool) {
	t, ok := v.AsTable()
	if !ok || len(t.Array()) < 3 || t.Len() != 3 {
		return linear.Vec{}, false
	}
	items := t.Array()[:3]
	x, okX := items[0].AsNumber()
	y, okY := items[1].AsNumber()
	z, okZ := items[2].AsNumber()
	return linear.Vec{X: float32(x), Y: float32(y), Z: float32(z), W: 1}, okX && okY && okZ
}

// readShortList reads a list of 3 or 4 numbers, with w = 1 after 3. It gives other lists' length only.
func readShortList(t *lua.Table) (v linear.Vec, length int64, err error) {
	length = t.Len()
	if length != 3 && length != 4 {
		return v, length, nil
	}
	floats := [4]float32{3: 1}
	err = readNumbers(t, floats[:length])
	return linear.VecOf(floats[:]), length, err
}

func toVector(v lua.Value) (linear.Vec, error) {
	if vec, _, ok := vectorClass.Get(v); ok {
		return *vec, nil
	}
	if vec, ok := triple(v); ok {
		return vec, nil
	}
	if t, ok := v.AsTable(); ok {
		vec, length, err := readShortList(t)
		if length != 3 && length != 4 {
			err = fmt.Errorf("a table for a vector has 3 or 4 numbers, not %d", length)
		}
		return vec, err
	}
	s, err := resolveAs(v, kindVector)
	if err != nil {
		return linear.Vec{}, err
	}
	return *s.vec, nil
}

// toLanes is toVector with a number standing for four copies.
func toLanes(v lua.Value) (linear.Vec, error) {
	if f, ok := v.AsNumber(); ok {
		return linear.Splat(float32(f)), nil
	}
	return toVector(v)
}

func toQuaternion(v lua.Value) (linear.Quat, error) {
	t, ok := v.AsTable()
	if !ok {
		s, err := resolveAs(v, kindQuaternion)
		if err != nil {
			return linear.Quat{}, err
		}
		return s.quaternion(), nil
	}
	switch components, length, err := readShortList(t); length {
	case 3:
		return linear.FromEuler(components), err
	case 4:
		return linear.Quat(components), err
	case 0:
		return readAxisAndAngle(t)
	default:
		return linear.Quat{}, fmt.Errorf("a table for a quaternion has 3 angles, 4 components, or the fields axis and r, not %d elements", length)
	}
}

func readAxisAndAngle(t *lua.Table) (linear.Quat, error) {
	axis, err := toVector(field(t, keyAxis))
	if err != nil {
		return linear.Quat{}, inField("axis", err)
	}
	angle, ok := field(t, keyR).AsNumber()
	if !ok {
		return linear.Quat{}, inField("r", expected("number", field(t, keyR)))
	}
	return linear.FromAxis(axis, float32(angle)), nil
}

// toMatrix returns a value's own matrix, which must not be changed, or else fills scratch.
func toMatrix(v lua.Value, scratch *linear.Mat) (*linear.Mat, error) {
	if t, ok := v.AsTable(); ok {
		return scratch, readMatrix(t, scratch)
	}
	s, err := resolveAs(v, kindMatrix)
	return s.mat, err
}

func readMatrix(t *lua.Table, m *linear.Mat) (err error) {
	s, r, place := t.Get(keyS), t.Get(keyR), t.Get(keyT)
	if t.Metatable() != nil {
		s, r, place = field(t, keyS), field(t, keyR), field(t, keyT)
	}
	// Measuring a table that has only fields costs a search, which the fields make needless.
	if len(t.Array()) > 0 || !s.Truthy() && !r.Truthy() && !place.Truthy() {
		if length := t.Len(); length == 16 {
			return readNumbers(t, m[:])
		} else if length != 0 {
			return fmt.Errorf("a table for a matrix has 16 numbers, or the fields s, r and t, not %d elements", length)
		}
	}
	scale, rotation, translation := linear.Splat(1), linear.NoRotation, linear.Origin
	// A table with no room for another key, as in most draws, is spared the search for a misspelt one.
	if found := count(s) + count(r) + count(place); found < 3 && (t.MaxFields() > found || found == 0 || t.Metatable() != nil) {
		if err := checkTransformKeys(t, found); err != nil {
			return err
		}
	}
	if !s.IsNil() {
		if scale, err = toLanes(s); err != nil {
			return inField("s", err)
		}
	}
	if angles, ok := triple(r); ok {
		rotation = linear.FromEuler(angles)
	} else if !r.IsNil() {
		if rotation, err = toQuaternion(r); err != nil {
			return inField("r", err)
		}
	}
	if point, ok := triple(place); ok {
		translation = point
	} else if !place.IsNil() {
		if translation, err = toVector(place); err != nil {
			return inField("t", err)
		}
	}
	m.Compose(scale, rotation, translation)
	return nil
}

func count(v lua.Value) int {
	if v.IsNil() {
		return 0
	}
	return 1
}

// toSingle reads a value of one kind. A table becomes a new value.
func toSingle(v lua.Value, want kind) (single, error) {
	t, ok := v.AsTable()
	switch {
	case !ok:
		return resolveAs(v, want)
	case want == kindVector:
		vec, err := toVector(v)
		return single{kind: want, vec: &vec}, err
	case want == kindQuaternion:
		q, err := toQuaternion(v)
		return single{kind: want, vec: new(linear.Vec(q))}, err
	}
	m := new(linear.Mat)
	return single{kind: want, mat: m}, readMatrix(t, m)
}

// toRotation is toSingle, but converts between matrices and quaternions.
func toRotation(v lua.Value, want kind) (single, error) {
	switch s, _ := resolve(v); { // toSingle reports any error
	case s.kind == kindMatrix && want == kindQuaternion:
		return single{kind: want, vec: new(linear.Vec(s.mat.Rotation()))}, nil
	case s.kind == kindQuaternion && want == kindMatrix:
		m := new(linear.Mat)
		m.Compose(linear.Splat(1), s.quaternion(), linear.Origin)
		return single{kind: want, mat: m}, nil
	}
	return toSingle(v, want)
}

// guessKind tells what a table stands for where any kind would do.
func guessKind(t *lua.Table) kind {
	named, _ := t.Get(keyType).AsString()
	switch length := t.Len(); {
	case named == kinds[kindQuaternion].name || length == 0 && !field(t, keyAxis).IsNil():
		return kindQuaternion
	case length == 0 || length > 4:
		return kindMatrix
	}
	return kindVector
}

var errNull = errors.New("vector, quaternion or matrix expected, got null")

// toAny reads a value of any kind, null included.
func toAny(v lua.Value) (single, error) {
	if t, ok := v.AsTable(); ok {
		return toSingle(v, guessKind(t))
	}
	s, err := resolve(v)
	if err == nil && s.kind == notMath {
		err = expected("vector, quaternion or matrix", v)
	}
	return s, err
}
