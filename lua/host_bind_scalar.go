package lua

import (
	"math"
	"reflect"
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
}

type scalarForm uint8

const (
	notScalar scalarForm = iota
	scalarFloat64
	scalarFloat32
	scalarInt
	scalarUint
	scalarBool
	scalarString
	scalarSelf
	scalarState
	scalarContext
)

// scalarCallOf returns nil unless the function has only scalars, and perhaps an error.
func scalarCallOf(b *binding) *scalarCall {
	var call scalarCall
	for i, p := range b.params {
		s := scalar{register: b.layout.first[i], argument: p.argument - 1}
		switch p.source {
		case fromArgument:
			s.form, s.shift = p.scalar, uint8(64-8*p.goType.Size())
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
		call.results = append(call.results, scalar{result.scalar, b.layout.first[len(b.params)+i], uint8(64 - 8*result.goType.Size()), 0})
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
	for _, p := range call.params {
		v, fits := args.Get(p.argument+1), true
		switch p.form {
		case scalarFloat64:
			r.float[p.register], fits = v.AsNumber()
		case scalarInt:
			r.word[p.register], fits = v.n, v.IsInt() && int64(v.n)<<(p.shift&63)>>(p.shift&63) == int64(v.n)
		case scalarFloat32:
			f, ok := v.AsNumber()
			r.float[p.register], fits = inFloatRegister(float32(f)), ok && math.Abs(f) <= math.MaxFloat32
		case scalarUint:
			r.word[p.register], fits = v.n, v.IsInt() && int64(v.n) >= 0 && v.n<<(p.shift&63)>>(p.shift&63) == v.n
		case scalarBool:
			if v.Truthy() {
				r.word[p.register] = 1
			}
		case scalarString:
			r.word[p.register], r.word[p.register+1], fits = wordOf(v.p), uint64(v.length()), v.IsString()
		case scalarSelf:
			r.word[p.register] = wordOf(self)
		case scalarState:
			r.word[p.register] = wordOf(L)
		case scalarContext:
			r.setContext(p.register, &L.g.context)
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
	default:
		return results[0].result(L, &r)
	}
}

// result ignores the bits of a register beyond its type's, which Go leaves undefined.
func (s *scalar) result(L *State, r *registers) Value {
	switch shift := s.shift & 63; s.form {
	case scalarFloat64:
		return Float(r.float[s.register])
	case scalarFloat32:
		return Float(float64(math.Float32frombits(uint32(math.Float64bits(r.float[s.register])))))
	case scalarInt:
		return Int(int64(r.word[s.register]) << shift >> shift)
	case scalarUint:
		return L.unsigned(r.word[s.register] << shift >> shift)
	case scalarBool:
		return Bool(uint8(r.word[s.register]) != 0)
	}
	return L.NewString(r.stringAt(s.register))
}

func inFloatRegister(f float32) float64 { return math.Float64frombits(uint64(math.Float32bits(f))) }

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
