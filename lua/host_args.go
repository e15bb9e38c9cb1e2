package lua

import (
	"fmt"
	"slices"
	"strings"
)

// Args are a host function's arguments. The methods count from 1, as Lua does, and
// raise Lua's "bad argument" error when an argument does not fit. The Opt forms
// return a default for an argument that is absent or nil.
type Args []Value

// Get returns argument n, or nil if there are fewer.
func (a Args) Get(n int) Value {
	if uint(n-1) < uint(len(a)) {
		return a[n-1]
	}
	return Value{}
}

// From returns the arguments from n on.
func (a Args) From(n int) Args { return a[min(n-1, len(a)):] }

// Any returns argument n, which may be nil but must be there.
func (a Args) Any(n int) Value {
	if n > len(a) {
		a.Errorf(n, "value expected")
	}
	return a[n-1]
}

// Bool reports whether argument n is neither absent, nil nor false.
func (a Args) Bool(n int) bool { return a.Get(n).Truthy() }

// Int returns an integer; see [Value.ToInt].
func (a Args) Int(n int) int64 {
	if uint(n-1) < uint(len(a)) && a[n-1].IsInt() {
		return int64(a[n-1].n)
	}
	return a.convertInt(n)
}

func (a Args) convertInt(n int) int64 {
	i, ok := a.Numeric(n).AsExactInt()
	if !ok {
		a.Errorf(n, "number has no integer representation")
	}
	return i
}

// OptInt is Int with a default.
func (a Args) OptInt(n int, absent int64) int64 {
	if a.Get(n).IsNil() {
		return absent
	}
	return a.Int(n)
}

// IntIn returns an integer from low to high.
func (a Args) IntIn(n, low, high int) int {
	i := a.Int(n)
	if i < int64(low) || i > int64(high) {
		a.Errorf(n, "%d is out of range; expected %d to %d", i, low, high)
	}
	return int(i)
}

// OptIntIn is IntIn with a default, which need not be in the range.
func (a Args) OptIntIn(n, low, high, absent int) int {
	if a.Get(n).IsNil() {
		return absent
	}
	return a.IntIn(n, low, high)
}

// Numeric returns a number, keeping its subtype; see [Value.ToNumeric].
func (a Args) Numeric(n int) Value {
	v, ok := a.Get(n).ToNumeric()
	if !ok {
		a.TypeError(n, "number")
	}
	return v
}

// Number returns a number as a float.
func (a Args) Number(n int) float64 {
	f, ok := a.Get(n).AsNumber()
	if !ok {
		f, _ = a.Numeric(n).AsNumber()
	}
	return f
}

// OptNumber is Number with a default.
func (a Args) OptNumber(n int, absent float64) float64 {
	if a.Get(n).IsNil() {
		return absent
	}
	return a.Number(n)
}

// String returns a string, or a number written out.
func (a Args) String(n int) string {
	v := a.Get(n)
	if v.IsString() {
		return v.text()
	}
	s, ok := v.ToString()
	if !ok {
		a.TypeError(n, "string")
	}
	return s
}

// OptString is String with a default.
func (a Args) OptString(n int, absent string) string {
	if a.Get(n).IsNil() {
		return absent
	}
	return a.String(n)
}

// Choice returns the index in choices of a string. The error lists them.
func (a Args) Choice(n int, choices []string) int {
	name := a.String(n)
	index := slices.Index(choices, name)
	if index < 0 {
		a.Errorf(n, "invalid option '%s'; expected one of %s", name, strings.Join(choices, ", "))
	}
	return index
}

// Table returns a table.
func (a Args) Table(n int) *Table {
	v := a.Get(n)
	if !v.is(kindTable) {
		a.TypeError(n, "table")
	}
	return v.table()
}

// OptTable is Table, or nil.
func (a Args) OptTable(n int) *Table {
	if a.Get(n).IsNil() {
		return nil
	}
	return a.Table(n)
}

// Function returns a function.
func (a Args) Function(n int) Value {
	v := a.Get(n)
	if !v.IsFunction() {
		a.TypeError(n, "function")
	}
	return v
}

// Thread returns a coroutine.
func (a Args) Thread(n int) *State {
	co, ok := a.Get(n).AsThread()
	if !ok {
		a.TypeError(n, "thread")
	}
	return co
}

// Errorf raises "bad argument #n to 'f' (message)". It does not return.
func (a Args) Errorf(n int, format string, args ...any) Value {
	cause := fmt.Errorf(format, args...)
	panic(&raised{value: String(cause.Error()), cause: cause, argument: n, where: 1})
}

// TypeError raises the error for an argument of the wrong type. It does not return.
func (a Args) TypeError(n int, expected string) Value {
	got := "no value"
	if n <= len(a) {
		got = a[n-1].TypeName()
	}
	return a.Errorf(n, "%s expected, got %s", expected, got)
}
