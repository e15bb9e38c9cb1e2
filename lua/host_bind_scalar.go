package lua

import (
	"math"
	"reflect"
	"slices"
	"time"
)

// scalarCall is the short cut for a Go function of scalars: each argument goes from Lua's stack
// straight to its register. Whatever needs a conversion or a message takes the general way.
type scalarCall struct {
	params, results []scalar
	fails           bool
}

// scalar is a parameter or a result, and the first register that holds it.
type scalar struct {
	form     scalarForm
	register uint8
	shift    uint8 // 64 less the bits of an integer
	argument int
	class    *class
}

type scalarForm uint8

const (
	notScalar scalarForm = iota
	scalarFloat64
	scalarFloat32
	scalarInt
	scalarUint
	scalarDuration
	scalarBool
	scalarString
	scalarObject // of a class
	scalarSelf
	scalarState
	scalarContext
)

// scalarCallOf returns nil unless the function has only scalars, and perhaps an error.
func scalarCallOf(b *binding) *scalarCall {
	call := scalarCall{fails: b.fails}
	for i, p := range b.params {
		s := scalar{register: b.layout.first[i]}
		switch p.source {
		case fromArgument:
			s = p.scalarAt(s.register)
			s.argument = p.argument
		case fromSelf:
			s.form, s.argument = scalarSelf, 1
		case fromState:
			s.form = scalarState
		case fromContext:
			s.form = scalarContext
		}
		if call.params = append(call.params, s); s.form == notScalar {
			return nil
		}
	}
	for i, result := range b.results {
		if result.scalar == notScalar {
			return nil
		}
		call.results = append(call.results, result.scalarAt(b.layout.first[len(b.params)+i]))
	}
	return &call
}

func (b *binding) scalarFunction(code *byte, general Function) Function {
	params, results := b.scalars.params, b.scalars.results
	errorRegister := b.layout.first[len(params)+len(results):]
	return func(L *State, args Args) Value {
		var r registers // the pointers among these stay alive through the stack and the state
		for i := range params {
			p := &params[i]
			if v := args.Get(p.argument); p.form == scalarString && v.IsString() {
				r.word[p.register], r.word[p.register+1] = wordOf(v.p), uint64(v.length())
			} else if p.form == scalarString || !p.load(L, v, &r) {
				return general(L, args)
			}
		}
		r.call(code, b.layout.pointerResults)
		if b.fails && r.word[errorRegister[0]] != 0 {
			L.Raise(r.errorAt(errorRegister[0]))
		}
		if len(results) == 1 && results[0].form == scalarInt && results[0].shift == 0 {
			return Int(int64(r.word[0]))
		} else if len(results) == 1 {
			return results[0].result(L, &r)
		}
		var values [resultWords + resultFloats]Value
		for i := range results {
			values[i] = results[i].result(L, &r)
		}
		return L.Return(values[:len(results)]...)
	}
}

// isPlain reports whether the call fits a [plainFunc].
func (c *scalarCall) isPlain() bool {
	return !c.fails && len(c.results) <= 1 && !slices.ContainsFunc(c.results, func(s scalar) bool { return !s.isBits() }) &&
		!slices.ContainsFunc(c.params, func(s scalar) bool { return !s.isBits() && s.form != scalarSelf || s.register >= plainRegisters })
}

// plainFunction is scalarFunction for the commonest functions, with so little to set up that
// they cost little more than one written by hand.
func (c *scalarCall) plainFunction(code *byte, general Function) Function {
	params, fn, result := c.params, asPlainFunc(code), scalar{}
	if len(c.results) > 0 {
		result = c.results[0]
	}
	return func(L *State, args Args) Value {
		if len(args) < len(params) {
			return general(L, args)
		}
		var w [plainRegisters]uint64
		var f [plainRegisters]float64
		for i := range params {
			p, v, fits := &params[i], args[i], true
			switch register := p.register % plainRegisters; {
			case p.form == scalarFloat64:
				f[register], fits = v.AsNumber()
			case p.form == scalarInt && p.shift == 0:
				w[register], fits = v.n, v.IsInt()
			case p.form == scalarSelf:
				w[register] = wordOf(v.userdata().data)
			case p.form == scalarFloat32:
				bits, ok := p.bits(v)
				f[register], fits = math.Float64frombits(bits), ok
			default:
				w[register], fits = p.bits(v)
			}
			if !fits {
				return general(L, args)
			}
		}
		word, float := fn(w[0], w[1], w[2], w[3], f[0], f[1], f[2], f[3])
		switch result.form {
		case scalarFloat64:
			return Float(float)
		case notScalar:
			return L.Return()
		case scalarFloat32:
			word = math.Float64bits(float)
		}
		return result.value(L, word)
	}
}

// load reports whether v went into its register as it is. Its caller sees to strings.
func (s *scalar) load(L *State, v Value, r *registers) (fits bool) {
	switch word := &r.word[s.register]; s.form {
	case scalarObject:
		if !v.is(kindUserdata) || v.userdata().class != s.class {
			return false
		}
		L.linkForReturn(v)
		*word = wordOf(v.userdata().data)
	case scalarSelf:
		*word = wordOf(v.userdata().data)
	case scalarState:
		*word = wordOf(L)
	case scalarContext:
		r.setContext(s.register, &L.g.context)
	case scalarFloat32:
		bits, ok := s.bits(v)
		r.float[s.register] = math.Float64frombits(bits)
		return ok
	case scalarBool:
		*word, _ = s.bits(Bool(v.Truthy()))
	default:
		*word, fits = s.bits(v)
		return fits
	}
	return true
}

func (s *scalar) result(L *State, r *registers) Value {
	switch s.form {
	case scalarString:
		return L.NewString(r.stringAt(s.register))
	case scalarObject:
		if object := r.pointer[s.register]; object != nil {
			return s.class.wrap(L, object)
		}
		return Nil
	case scalarFloat32, scalarFloat64:
		return s.value(L, math.Float64bits(r.float[s.register]))
	}
	return s.value(L, r.word[s.register])
}

func (s *scalar) size() uintptr { return uintptr(64-s.shift) / 8 }

// isBits reports whether the scalar is a number or a boolean, which bits and value convert.
func (s *scalar) isBits() bool { return s.form != notScalar && s.form <= scalarBool }

// bits returns v as Go stores it, if that takes no coercion and loses nothing.
func (s *scalar) bits(v Value) (_ uint64, fits bool) {
	f, isNumber := v.AsNumber()
	switch shift := s.shift & 63; s.form {
	case scalarFloat64:
		return math.Float64bits(f), isNumber
	case scalarFloat32:
		return uint64(math.Float32bits(float32(f))), isNumber && math.Abs(f) <= math.MaxFloat32
	case scalarInt:
		return v.n, v.IsInt() && int64(v.n)<<shift>>shift == int64(v.n)
	case scalarUint:
		return v.n, v.IsInt() && int64(v.n) >= 0 && v.n<<shift>>shift == v.n
	case scalarDuration:
		d, ok := secondsToDuration(f)
		return uint64(d), ok && isNumber
	}
	if v.Truthy() {
		return 1, v.is(kindBool)
	}
	return 0, v.is(kindBool)
}

// value ignores the bits beyond the type's, which Go leaves undefined in a register.
func (s *scalar) value(L *State, bits uint64) Value {
	switch shift := s.shift & 63; s.form {
	case scalarFloat64:
		return Float(math.Float64frombits(bits))
	case scalarFloat32:
		return Float(float64(math.Float32frombits(uint32(bits))))
	case scalarInt:
		return Int(int64(bits) << shift >> shift)
	case scalarUint:
		return L.unsigned(bits << shift >> shift)
	case scalarDuration:
		return durationValue(time.Duration(bits))
	}
	return Bool(uint8(bits) != 0)
}

// scalarAt describes a value of the converter's type.
func (c *converter) scalarAt(register uint8) scalar {
	return scalar{form: c.scalar, register: register, shift: uint8(64 - 8*c.goType.Size()), class: c.class}
}

// scalarFormOf is for a type that no declaration gives another meaning.
func scalarFormOf(t reflect.Type) scalarForm {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Float64:
		return scalarFloat64
	case t.Kind() == reflect.Float32:
		return scalarFloat32
	case zero.CanInt():
		return scalarInt
	case zero.CanUint():
		return scalarUint
	case t.Kind() == reflect.Bool:
		return scalarBool
	case t.Kind() == reflect.String:
		return scalarString
	}
	return notScalar
}
