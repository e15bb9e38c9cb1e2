package lua

import (
	"math"
	"reflect"
	"time"
)

// scalarCall is the short cut for a Go function of scalars: each argument goes from Lua's stack
// straight to its register. Whatever needs a conversion or a message takes the general way.
type scalarCall struct{ params, results []scalar }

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
	var call scalarCall
	for i, p := range b.params {
		s := scalar{register: b.layout.first[i]}
		switch p.source {
		case fromArgument:
			s = p.scalarAt(s.register)
			s.argument = p.argument
		case fromSelf:
			s.form = scalarSelf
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

func (b *binding) call(L *State, args Args, self, code *byte) Value {
	call := b.scalars
	if call == nil {
		return b.callGeneral(L, args, self, code)
	}
	// The pointers among these stay alive through the stack and the state.
	var r registers
	for i := range call.params {
		p, fits := &call.params[i], true
		switch v := args.Get(p.argument); {
		case p.form == scalarFloat64:
			r.float[p.register%paramFloats], fits = v.AsNumber()
		case p.form == scalarInt && p.shift == 0:
			r.word[p.register%paramWords], fits = v.n, v.IsInt()
		case p.form == scalarSelf:
			r.word[0] = wordOf(self)
		default:
			fits = p.load(L, v, &r)
		}
		if !fits {
			return b.callGeneral(L, args, self, code)
		}
	}
	r.call(code, b.layout.pointerResults)
	if b.fails {
		if register := b.layout.first[len(b.layout.first)-1]; r.word[register] != 0 {
			L.Raise(r.errorAt(register))
		}
	}
	switch results := call.results; {
	case len(results) == 0:
		return L.Return()
	case len(results) > 1:
		var values [resultWords + resultFloats]Value
		for i := range results {
			values[i] = results[i].result(L, &r)
		}
		return L.Return(values[:len(results)]...)
	case results[0].form == scalarFloat64:
		return Float(r.float[0])
	case results[0].form == scalarInt && results[0].shift == 0:
		return Int(int64(r.word[0]))
	default:
		return results[0].result(L, &r)
	}
}

// load reports whether v went into its register as it is.
func (s *scalar) load(L *State, v Value, r *registers) (fits bool) {
	switch word := &r.word[s.register]; s.form {
	case scalarString:
		*word, r.word[s.register+1] = wordOf(v.p), uint64(v.length())
		return v.IsString()
	case scalarObject:
		if !v.is(kindUserdata) || v.userdata().class != s.class {
			return false
		}
		L.linkForReturn(v)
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
