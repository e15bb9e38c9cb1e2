package lua

import (
	"fmt"
	"math"
	"strconv"

	"github.com/luagfx/luagfx/lua/internal/number"
)

// Value is any Lua value. The zero Value is nil. Compare values with [RawEqual].
//
// A number points at one of two tags and keeps its bits in n. Everything else
// keeps its kind in n. Only nil and false have no pointer, so truth is one test.
type Value struct {
	_ [0]func() // forbids ==, which would compare strings by address
	p *byte
	n uint64
}

// The kinds of a value that is not a number, in bits 28 to 31 of n. Strings and
// light userdata use the other bits too.
const (
	kindNil = iota << kindShift
	kindBool
	kindString
	kindTable
	kindClosure
	kindHost
	kindUserdata
	kindLight
	kindThread
	kindDeadKey // a table key whose entry is gone; never leaves its table

	kindShift = 28
	kindMask  = 0xf << kindShift
)

// numberTags are adjacent so that one comparison finds both: integers point at
// the first, floats at the second.
var numberTags [2]byte

// placeholder is what values with nothing to point at point at.
var placeholder byte

// Nil, True and False are the values of those names.
var (
	Nil   = Value{}
	True  = Value{p: &placeholder, n: kindBool}
	False = Value{n: kindBool}
)

// Type is what Lua's type function tells apart, and light userdata.
type Type uint8

// The types.
const (
	TypeNil Type = iota
	TypeBoolean
	TypeNumber
	TypeString
	TypeTable
	TypeFunction
	TypeUserdata
	TypeLightUserdata
	TypeThread
	typeCount
)

var typeNames = [typeCount]string{
	TypeNil: "nil", TypeBoolean: "boolean", TypeNumber: "number", TypeString: "string", TypeTable: "table",
	TypeFunction: "function", TypeUserdata: "userdata", TypeLightUserdata: "userdata", TypeThread: "thread",
}

var kindTypes = [16]Type{
	kindBool >> kindShift: TypeBoolean, kindString >> kindShift: TypeString, kindTable >> kindShift: TypeTable,
	kindClosure >> kindShift: TypeFunction, kindHost >> kindShift: TypeFunction,
	kindUserdata >> kindShift: TypeUserdata, kindLight >> kindShift: TypeLightUserdata, kindThread >> kindShift: TypeThread,
}

// String returns the name that Lua's type function gives.
func (t Type) String() string { return typeNames[t] }

// Bool returns True or False.
func Bool(b bool) Value {
	if b {
		return Value{p: &placeholder, n: kindBool}
	}
	return Value{n: kindBool}
}

// Int returns an integer.
func Int(i int64) Value { return Value{p: &numberTags[0], n: uint64(i)} }

// Float returns a float.
func Float(f float64) Value { return Value{p: &numberTags[1], n: math.Float64bits(f)} }

// Type returns the value's type.
func (v Value) Type() Type {
	if v.IsNumber() {
		return TypeNumber
	}
	return kindTypes[v.n&kindMask>>kindShift]
}

// IsNil reports whether v is nil.
func (v Value) IsNil() bool { return v.p == nil && v.n == kindNil }

// Truthy reports whether v is neither nil nor false.
func (v Value) Truthy() bool { return v.p != nil }

// IsInt reports whether v is a number of the integer subtype.
func (v Value) IsInt() bool { return v.p == &numberTags[0] }

// IsFloat reports whether v is a number of the float subtype.
func (v Value) IsFloat() bool { return v.p == &numberTags[1] }

// IsString reports whether v is a string.
func (v Value) IsString() bool { return v.n&kindMask == kindString && !v.IsNumber() }

// IsFunction reports whether v is a function, of Lua or of the host.
func (v Value) IsFunction() bool { return v.is(kindClosure) || v.is(kindHost) }

// AsInt returns v if it is of the integer subtype.
func (v Value) AsInt() (int64, bool) { return int64(v.n), v.IsInt() }

// AsNumber returns v as a float if it is a number of either subtype.
func (v Value) AsNumber() (float64, bool) {
	if v.IsFloat() {
		return math.Float64frombits(v.n), true
	}
	return float64(int64(v.n)), v.IsInt()
}

// AsExactInt returns v if it is an integer, or a float with an integer's value.
func (v Value) AsExactInt() (int64, bool) {
	if v.IsFloat() {
		return number.FloatToInt(v.float())
	}
	return v.AsInt()
}

// AsString returns v's bytes, uncopied, if it is a string.
func (v Value) AsString() (string, bool) {
	if !v.IsString() {
		return "", false
	}
	return v.text(), true
}

// AsTable returns v if it is a table.
func (v Value) AsTable() (*Table, bool) {
	if !v.is(kindTable) {
		return nil, false
	}
	return v.table(), true
}

// AsThread returns v if it is a coroutine.
func (v Value) AsThread() (*State, bool) {
	if !v.is(kindThread) {
		return nil, false
	}
	return v.thread(), true
}

// ToNumeric returns v if it is a number, or the number that a string spells.
func (v Value) ToNumeric() (Value, bool) {
	if v.IsNumber() {
		return v, true
	}
	if !v.IsString() {
		return Nil, false
	}
	parsed, ok := number.Parse(v.text())
	switch {
	case !ok:
		return Nil, false
	case parsed.IsFloat:
		return Float(parsed.Float), true
	}
	return Int(parsed.Int), true
}

// ToInt converts as Lua's library does: an integer, a float with an integer's
// value, or a string that spells one.
func (v Value) ToInt() (int64, bool) {
	v, _ = v.ToNumeric()
	return v.AsExactInt()
}

// ToNumber converts as Lua's library does: a number, or a string that spells one.
func (v Value) ToNumber() (float64, bool) {
	v, _ = v.ToNumeric()
	return v.AsNumber()
}

// ToString converts as Lua's library does: a string, or a number written out.
func (v Value) ToString() (string, bool) {
	if v.IsNumber() {
		var digits [MaxNumberText]byte
		return string(v.appendNumber(digits[:0])), true
	}
	return v.AsString()
}

// MaxNumberText is room enough for any number as tostring writes it.
const MaxNumberText = 32

func (v Value) appendNumber(dst []byte) []byte {
	if v.IsInt() {
		return strconv.AppendInt(dst, int64(v.n), 10)
	}
	return number.AppendFloat(dst, v.float())
}

// String is Lua's tostring without metamethods; [State.ToString] uses them.
func (v Value) String() string {
	switch v.Type() {
	case TypeNil:
		return "nil"
	case TypeBoolean:
		return strconv.FormatBool(v.Truthy())
	case TypeNumber, TypeString:
		s, _ := v.ToString()
		return s
	}
	return fmt.Sprintf("%s: %#x", v.Type(), v.Address())
}

// Address is the number that "%p" prints: it tells objects apart, and is 0 for
// nil, booleans and numbers. Equal short strings share one, as in C Lua.
func (v Value) Address() uint64 {
	switch v.Type() {
	case TypeNil, TypeBoolean, TypeNumber:
		return 0
	case TypeString:
		if v.isShortString() {
			return hashText(v.text())>>16 | 1
		}
	case TypeLightUserdata:
		return uint64(v.address()) + v.lightWord()
	}
	return uint64(v.address())
}

// RawEqual compares two values as == does when no metamethod applies.
func RawEqual(a, b Value) bool {
	switch {
	case a.IsFloat():
		return b.IsFloat() && a.float() == b.float() || b.IsInt() && floatEqualsInt(a, b)
	case b.IsFloat():
		return a.IsInt() && floatEqualsInt(b, a)
	}
	return sameKey(a, b)
}

func floatEqualsInt(f, i Value) bool {
	exact, ok := number.FloatToInt(f.float())
	return ok && exact == int64(i.n)
}

// sameKey is equality where floats may be compared by their bits.
func sameKey(a, b Value) bool {
	return a.n == b.n && (a.p == b.p || a.IsString() && !b.IsNumber() && a.text() == b.text())
}

func (v Value) float() float64 { return math.Float64frombits(v.n) }
