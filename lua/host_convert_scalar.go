package lua

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"time"
)

// asSpecial serves the types that mean more than their kind says.
func (c *converter) asSpecial() bool {
	switch c.goType {
	case reflect.TypeFor[Value]():
		simple(c, "value", func(v Value) Value { return v }, func(v Value) (Value, error) { return v, nil })
		c.refers, c.annotate = true, named("any")
	case reflect.TypeFor[*Table]():
		simple(c, "table", (*Table).Value, func(v Value) (*Table, error) {
			if t, ok := v.AsTable(); ok {
				return t, nil
			}
			return nil, c.mismatch(v)
		})
		c.refers = true
	case reflect.TypeFor[time.Duration]():
		simple(c, "number", durationValue, durationOf)
		c.scalar = scalarDuration
	case reflect.TypeFor[time.Time]():
		simple(c, "number", timeValue, timeOf)
	default:
		return false
	}
	return true
}

func simple[T any](c *converter, name string, wrap func(T) Value, unwrap func(Value) (T, error)) {
	c.name = name
	c.toLua = func(_ *State, from reflect.Value, _ int) Value {
		value, _ := reflect.TypeAssert[T](from)
		return wrap(value)
	}
	c.fromLua = func(_ *State, v Value, to reflect.Value, _ int) error {
		value, err := unwrap(v)
		if err == nil {
			*addressOf[T](to) = value
		}
		return err
	}
}

func durationValue(d time.Duration) Value { return Float(float64(d) / 1e9) }

func secondsToDuration(seconds float64) (_ time.Duration, inRange bool) {
	nanoseconds := math.RoundToEven(seconds * 1e9)
	return time.Duration(nanoseconds), math.Abs(nanoseconds) < math.MaxInt64
}

// durationOf takes seconds, or a string such as "1m30s".
func durationOf(v Value) (time.Duration, error) {
	seconds, ok := v.ToNumber()
	switch d, inRange := secondsToDuration(seconds); {
	case !ok && v.IsString():
		return time.ParseDuration(v.text())
	case !ok:
		return 0, Mismatch("number of seconds", v)
	case inRange:
		return d, nil
	}
	return 0, fmt.Errorf("%s seconds is out of range for a duration", v)
}

// timeValue gives whole seconds as an integer, as os.time does.
func timeValue(t time.Time) Value {
	switch {
	case t.IsZero():
		return Nil
	case t.Nanosecond() == 0:
		return Int(t.Unix())
	}
	return Float(float64(t.Unix()) + float64(t.Nanosecond())/1e9)
}

// timeOf takes seconds since 1970, of which a float holds no more than microseconds, or RFC 3339.
func timeOf(v Value) (time.Time, error) {
	const farthest = 1 << 53
	seconds, ok := v.ToNumber()
	switch whole := math.Floor(seconds); {
	case v.IsNil():
		return time.Time{}, nil
	case !ok && v.IsString():
		return time.Parse(time.RFC3339, v.text())
	case !ok:
		return time.Time{}, Mismatch("number of seconds", v)
	case math.Abs(whole) <= farthest:
		return time.Unix(int64(whole), int64(math.Round((seconds-whole)*1e6))*1e3), nil
	}
	return time.Time{}, fmt.Errorf("%s seconds is out of range for a time", v)
}

func (c *converter) asScalar() bool {
	switch c.scalar = scalarFormOf(c.goType); {
	case c.scalar == scalarBool:
		c.asBool()
	case c.scalar == scalarInt || c.scalar == scalarUint:
		c.asInteger()
	case c.scalar == scalarFloat32 || c.scalar == scalarFloat64:
		c.asFloat()
	case c.scalar == scalarString:
		c.asString()
	case c.goType.Kind() == reflect.Slice && c.goType.Elem() == reflect.TypeFor[byte]():
		c.asBytes()
	default:
		return false
	}
	return true
}

func (c *converter) asBool() {
	c.name = "boolean"
	c.toLua = func(_ *State, from reflect.Value, _ int) Value { return Bool(from.Bool()) }
	c.fromLua = func(_ *State, v Value, to reflect.Value, _ int) error {
		to.SetBool(v.Truthy())
		return nil
	}
}

func (L *State) unsigned(u uint64) Value {
	if u > math.MaxInt64 {
		L.Errorf("%d does not fit a Lua integer", u)
	}
	return Int(int64(u))
}

func (c *converter) asInteger() {
	signed := c.scalar == scalarInt
	c.name, c.annotate = "number", named("integer")
	c.toLua = func(L *State, from reflect.Value, _ int) Value {
		if signed {
			return Int(from.Int())
		}
		return L.unsigned(from.Uint())
	}
	c.fromLua = func(_ *State, v Value, to reflect.Value, _ int) error {
		i, ok := v.AsInt()
		if !ok {
			if _, ok := v.ToNumeric(); !ok {
				return c.mismatch(v)
			}
			i, ok = v.ToInt()
		}
		switch {
		case !ok:
			return errors.New("number has no integer representation")
		case signed && !to.OverflowInt(i):
			to.SetInt(i)
		case !signed && i >= 0 && !to.OverflowUint(uint64(i)):
			to.SetUint(uint64(i))
		default:
			return fmt.Errorf("%d is out of range for %v", i, to.Kind())
		}
		return nil
	}
}

func (c *converter) asFloat() {
	c.name = "number"
	c.toLua = func(_ *State, from reflect.Value, _ int) Value { return Float(from.Float()) }
	c.fromLua = func(_ *State, v Value, to reflect.Value, _ int) error {
		f, ok := v.AsNumber()
		if !ok {
			if f, ok = v.ToNumber(); !ok {
				return c.mismatch(v)
			}
		}
		if c.scalar == scalarFloat32 && to.OverflowFloat(f) {
			return fmt.Errorf("%s is out of range for %v", v, to.Kind())
		}
		to.SetFloat(f)
		return nil
	}
}

func (c *converter) asString() {
	c.name, c.refers = "string", true
	c.toLua = func(L *State, from reflect.Value, _ int) Value { return L.NewString(from.String()) }
	c.fromLua = func(_ *State, v Value, to reflect.Value, _ int) error {
		s, ok := v.ToString()
		if !ok {
			return c.mismatch(v)
		}
		to.SetString(s)
		return nil
	}
}

func (c *converter) asBytes() {
	c.name, c.refers = "string", true
	c.toLua = func(L *State, from reflect.Value, _ int) Value {
		L.CheckMemory(from.Len())
		return L.NewString(string(from.Bytes()))
	}
	c.fromLua = func(L *State, v Value, to reflect.Value, _ int) error {
		s, ok := v.ToString()
		if !ok {
			return c.mismatch(v)
		}
		L.reserveConverted(len(s))
		to.SetBytes([]byte(s))
		return nil
	}
}
