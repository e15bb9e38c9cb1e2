package mesh

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/scene"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/spelling"
	"github.com/luagfx/luagfx/lua/modules/math3d"
)

// fields reads a script's table into Go values. An absent field leaves its value as it is.
// Reading runs no Lua code, and allocates nothing unless it fails.
type fields struct {
	L     *lua.State
	table *lua.Table
	// argument is the one to blame, or 0 if the table is a model's own.
	argument int
	// The table is the field called name, or element number, of outer, unless that is nil.
	// Then name says what fails, if no argument is to blame.
	outer  *fields
	name   string
	number int
}

func fieldsArg(L *lua.State, args lua.Args, n int) fields {
	return fields{L: L, table: args.Table(n), argument: n}
}

func (f *fields) fail(err error) {
	for ; f.outer != nil; f = f.outer {
		if f.name == "" {
			err = fmt.Errorf("element %d: %w", f.number, err)
		} else {
			err = fmt.Errorf("field '%s': %w", []byte(f.name), err) // a copy keeps f on the stack
		}
	}
	if f.argument == 0 {
		f.L.Errorf("%s: %w", []byte(f.name), err)
	}
	lua.Args{}.Errorf(f.argument, "%w", err)
}

func (f *fields) check(name string, err error) {
	if err != nil {
		f.fail(fmt.Errorf("field '%s': %w", name, err))
	}
}

func expected(what string, got lua.Value) error {
	if epitaph, destroyed := got.Destroyed(); destroyed {
		return errors.New(epitaph)
	}
	return fmt.Errorf("%s expected, got %s", what, got.TypeName())
}

func (f *fields) get(name string) lua.Value { return math3d.Field(f.table, lua.String(name)) }

// only refuses any other field, since it would have no effect.
func (f *fields) only(names []string) {
	for key := range f.table.All() {
		if name, _ := key.AsString(); !slices.Contains(names, name) {
			f.fail(spelling.Unknown("field", key.String(), names))
		}
	}
}

func (f *fields) nested(name string) (inner fields, present bool) {
	v := f.get(name)
	table, ok := v.AsTable()
	if !ok && !v.IsNil() {
		f.check(name, expected("table", v))
	}
	return fields{L: f.L, table: table, outer: f, name: name}, ok
}

func (f *fields) element(number int) fields {
	v := f.table.GetInt(int64(number))
	table, ok := v.AsTable()
	inner := fields{L: f.L, table: table, outer: f, number: number}
	if !ok {
		inner.fail(expected("table", v))
	}
	return inner
}

// read converts a field, if it is there.
func read[T any](f *fields, name string, to *T, convert func(lua.Value) (T, error)) (present bool) {
	v := f.get(name)
	if v.IsNil() {
		return false
	}
	value, err := convert(v)
	f.check(name, err)
	*to = value
	return true
}

// readChoice reads a field that is one of the names, as its place among them.
func readChoice[T ~uint8](f *fields, name string, to *T, names []string) (present bool) {
	var text string
	if !read(f, name, &text, toText) {
		return false
	}
	if !slices.Contains(names, text) {
		f.check(name, spelling.Unknown("value", text, names))
	}
	*to = T(slices.Index(names, text))
	return true
}

// argument converts argument n.
func argument[T any](args lua.Args, n int, convert func(lua.Value) (T, error)) T {
	value, err := convert(args.Get(n))
	blame(args, n, err)
	return value
}

func blame(args lua.Args, n int, err error) {
	if err != nil {
		args.Errorf(n, "%w", err)
	}
}

func toText(v lua.Value) (string, error) {
	if text, ok := v.AsString(); ok {
		return text, nil
	}
	return "", expected("string", v)
}

func toBool(v lua.Value) (bool, error) { return v.Truthy(), nil }

var errNotFinite = errors.New("the numbers must be finite")

func checkFinite(numbers ...float64) error {
	for _, number := range numbers {
		if !(math.Abs(number) <= math.MaxFloat32) {
			return errNotFinite
		}
	}
	return nil
}

func toNumber[T float32 | float64](v lua.Value) (T, error) {
	number, ok := v.AsNumber()
	if !ok {
		return 0, expected("number", v)
	}
	return T(number), checkFinite(number)
}

// toAmount reads a number that cannot be negative.
func toAmount[T float32 | float64](v lua.Value) (T, error) {
	number, err := toNumber[T](v)
	if number < 0 {
		err = fmt.Errorf("%v is negative", v)
	}
	return number, err
}

func toDegrees[T float32 | float64](v lua.Value) (T, error) {
	degrees, err := toAmount[T](v)
	return degrees * (math.Pi / 180), err
}

func toPoint(v lua.Value) (mgl64.Vec3, error) {
	p, err := math3d.ToWideVector(v)
	if err == nil {
		err = checkFinite(p[:3]...)
	}
	return mgl64.Vec3(p[:3]), err
}

func toDirection(v lua.Value) (mgl64.Vec3, error) {
	direction, err := toPoint(v)
	if err == nil && direction.LenSqr() == 0 {
		err = errors.New("a direction cannot be zero")
	}
	return direction, err
}

// toTriple reads a vector, or a number that stands for all three components.
func toTriple(v lua.Value) (mgl64.Vec3, error) {
	if number, ok := v.AsNumber(); ok {
		return mgl64.Vec3{number, number, number}, checkFinite(number)
	}
	return toPoint(v)
}

func toRotation(v lua.Value) (mgl64.Quat, error) {
	q, err := math3d.ToQuaternion(v)
	if err == nil {
		err = checkFinite(q.Len())
	}
	return q, err
}

func toMatrix(v lua.Value) (mgl64.Mat4, error) { return math3d.ToWideMatrix(v) }

// toColor reads 0xRRGGBBAA, or three or four numbers, as they are.
func toColor(v lua.Value) (color mgl32.Vec4, err error) {
	if v.IsNumber() {
		rgba, ok := v.AsExactInt()
		if !ok || rgba < 0 || rgba > math.MaxUint32 {
			return color, fmt.Errorf("%v is no colour of the form 0xRRGGBBAA", v)
		}
		for i := range color {
			color[i] = float32(byte(rgba>>(24-8*i))) / 255
		}
		return color, nil
	}
	wide, err := math3d.ToWideVector(v)
	if err != nil {
		return color, expected("0xRRGGBBAA or a list of 3 or 4 numbers", v)
	}
	for i := range color {
		color[i] = float32(wide[i])
	}
	return color, checkFinite(wide[:]...)
}

// toTint reads an sRGB colour as linear light.
func toTint(v lua.Value) (mgl32.Vec4, error) {
	color, err := toColor(v)
	return scene.Linear(color.Vec3()).Vec4(color[3]), err
}

func toLight(v lua.Value) (mgl32.Vec3, error) {
	color, err := toTint(v)
	return color.Vec3(), err
}
