package lua

// Calls a Go function of any type by loading the registers that Go passes its parameters in.
// reflect.Value.Call takes ten times as long as the rest of a host call, and allocates.
//
// Go's internal ABI (cmd/compile/abi-internal.md) assigns the words of the parameters to integer
// and float registers in order, so a callee reads its own from a call that loads them all, and
// finds more room to spill them than it needs. Pointers travel as plain words:
//
//   - Each that goes in is on the heap, and is held by Lua's stack or a bindFrame until the
//     callee, which knows its type, has it.
//   - Each that comes out is stored as a pointer before any other call. Until then the goroutine
//     can only be stopped by a signal, and Go then scans its top frame conservatively.
//
// On other processors, or if a trial call goes wrong under a later Go, reflect makes the calls.

import (
	"context"
	"math"
	"reflect"
	"runtime"
	"sync"
	"unsafe"
)

// The registers in use here. amd64 has 9 and 15 of them, and arm64 16 of each.
const (
	paramWords, paramFloats   = 8, 8
	resultWords, resultFloats = 6, 4
)

type registers struct {
	word  [paramWords]uint64
	float [paramFloats]float64
	// pointer has the results that are pointers, again.
	pointer [resultWords]*byte
}

type registerFunc func(w0, w1, w2, w3, w4, w5, w6, w7 uint64, f0, f1, f2, f3, f4, f5, f6, f7 float64) (
	r0, r1, r2, r3, r4, r5 uint64, g0, g1, g2, g3 float64)

// plainFunc is registerFunc for a few parameters and a result that is no pointer.
type plainFunc func(w0, w1, w2, w3 uint64, f0, f1, f2, f3 float64) (uint64, float64)

const plainRegisters = 4

func asPlainFunc(code *byte) plainFunc { return *(*plainFunc)(unsafe.Pointer(&code)) }

// call replaces the parameters with the results. pointers has a bit for each word that is one.
//
//go:norace
//go:nocheckptr
func (r *registers) call(code *byte, pointers uint8) {
	var out [resultWords]uint64
	w, f := &r.word, &r.float
	out[0], out[1], out[2], out[3], out[4], out[5], f[0], f[1], f[2], f[3] = (*(*registerFunc)(unsafe.Pointer(&code)))(
		w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7])
	for i := 0; pointers != 0; i, pointers = i+1, pointers>>1 {
		if pointers&1 != 0 {
			r.pointer[i] = *(**byte)(unsafe.Pointer(&out[i]))
		}
	}
	w[0], w[1], w[2], w[3], w[4], w[5] = out[0], out[1], out[2], out[3], out[4], out[5]
}

func (r *registers) stringAt(register uint8) string {
	return unsafe.String(r.pointer[register], r.word[register+1])
}

func (r *registers) errorAt(register uint8) error {
	words := [2]*byte{r.pointer[register], r.pointer[register+1]}
	return *(*error)(unsafe.Pointer(&words))
}

func (r *registers) setContext(register uint8, ctx *context.Context) {
	words := (*[2]*byte)(unsafe.Pointer(ctx))
	r.word[register], r.word[register+1] = wordOf(words[0]), wordOf(words[1])
}

// registerLayout says which register each part of a bindFrame travels in.
type registerLayout struct {
	params, results []piece
	first           []uint8 // the register that each field starts in
	pointerResults  uint8
}

type piece struct {
	offset, size   uintptr
	register       uint8
	float, pointer bool
}

// registerLayoutOf returns nil if the fields, of which the first params are parameters, do not fit.
func registerLayoutOf(frame reflect.Type, params int) *registerLayout {
	if !registersWork() {
		return nil
	}
	var in, out assigner
	layout := new(registerLayout)
	for i := range frame.NumField() {
		a, field := &in, frame.Field(i)
		if i >= params {
			a = &out
		}
		start := len(a.pieces)
		if a.assign(field.Type, field.Offset); len(a.pieces) == start {
			return nil // an empty value lies on the stack
		}
		layout.first = append(layout.first, a.pieces[start].register)
	}
	if in.onStack || out.onStack || in.words > paramWords || in.floats > paramFloats || out.words > resultWords || out.floats > resultFloats {
		return nil
	}
	layout.params, layout.results = in.pieces, out.pieces
	for _, p := range out.pieces {
		if p.pointer {
			layout.pointerResults |= 1 << p.register
		}
	}
	return layout
}

type assigner struct {
	pieces        []piece
	words, floats int
	onStack       bool
}

func (a *assigner) assign(t reflect.Type, offset uintptr) {
	words := func(pointers ...bool) {
		for i, pointer := range pointers {
			a.pieces = append(a.pieces, piece{offset + uintptr(8*i), min(8, t.Size()), uint8(a.words), false, pointer})
			a.words++
		}
	}
	switch t.Kind() {
	case reflect.Float32, reflect.Float64:
		a.pieces = append(a.pieces, piece{offset, t.Size(), uint8(a.floats), true, false})
		a.floats++
	case reflect.Pointer, reflect.Map, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		words(true)
	case reflect.String:
		words(true, false)
	case reflect.Interface:
		words(true, true)
	case reflect.Slice:
		words(true, false, false)
	case reflect.Struct:
		for field := range t.Fields() {
			a.assign(field.Type, offset+field.Offset)
		}
	case reflect.Array, reflect.Complex64, reflect.Complex128:
		a.onStack = a.onStack || t.Size() > 0 || t.Len() > 1
	default:
		words(false)
	}
}

// call passes the parameters in a frame, and stores the results there.
func (l *registerLayout) call(code *byte, frame reflect.Value) {
	var r registers
	base := frame.Addr().UnsafePointer()
	for _, p := range l.params {
		word := loadWord(unsafe.Add(base, p.offset), p.size)
		if p.float {
			r.float[p.register] = math.Float64frombits(word)
		} else {
			r.word[p.register] = word
		}
	}
	r.call(code, l.pointerResults)
	for _, p := range l.results {
		word := r.word[p.register]
		if p.pointer {
			*(**byte)(unsafe.Add(base, p.offset)) = r.pointer[p.register]
			continue
		} else if p.float {
			word = math.Float64bits(r.float[p.register])
		}
		storeWord(unsafe.Add(base, p.offset), p.size, word)
	}
	runtime.KeepAlive(base)
}

func loadWord(p unsafe.Pointer, size uintptr) uint64 {
	switch size {
	case 8:
		return *(*uint64)(p)
	case 4:
		return uint64(*(*uint32)(p))
	case 2:
		return uint64(*(*uint16)(p))
	}
	return uint64(*(*uint8)(p))
}

func storeWord(p unsafe.Pointer, size uintptr, word uint64) {
	switch size {
	case 8:
		*(*uint64)(p) = word
	case 4:
		*(*uint32)(p) = uint32(word)
	case 2:
		*(*uint16)(p) = uint16(word)
	default:
		*(*uint8)(p) = uint8(word)
	}
}

// loadAt reads a number or a boolean of the scalar's type, which lies at an offset in an object.
func (s *scalar) loadAt(L *State, object *byte, offset uintptr) Value {
	return s.value(L, loadWord(unsafe.Add(unsafe.Pointer(object), offset), s.size()))
}

// storeAt reports whether v was stored as it is.
func (s *scalar) storeAt(object *byte, offset uintptr, v Value) bool {
	word, fits := s.bits(v)
	if fits {
		storeWord(unsafe.Add(unsafe.Pointer(object), offset), s.size(), word)
	}
	return fits
}

var registersWork = sync.OnceValue(func() bool {
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		return false
	}
	r := registers{word: [paramWords]uint64{2, 3}, float: [paramFloats]float64{math.Float64frombits(uint64(math.Float32bits(5))), 7}}
	r.call(closureOf(reflect.ValueOf(func(a int8, x float32, b int, y float64) (float64, int) {
		return float64(x) - y, b - int(a)
	})), 0)
	return r.float[0] == -2 && r.word[0] == 1
})

// closureOf returns the one pointer that a func is, and funcOf undoes that.
func closureOf(fn reflect.Value) *byte {
	cell := reflect.New(fn.Type()).Elem()
	cell.Set(fn)
	return *addressOf[*byte](cell)
}

func funcOf(t reflect.Type, code *byte) reflect.Value {
	return reflect.NewAt(t, unsafe.Pointer(&code)).Elem()
}

// addressOf is for an addressable value that is laid out as a T.
func addressOf[T any](v reflect.Value) *T { return (*T)(unsafe.Pointer(v.UnsafeAddr())) }

func wordOf[T any](p *T) uint64 { return uint64(uintptr(unsafe.Pointer(p))) }

// setSlice undoes sliceBytes.
func setSlice(to reflect.Value, bytes []byte) {
	*addressOf[[]byte](to) = bytes // a slice's header is the same for every type
	to.SetLen(len(bytes) / int(to.Type().Elem().Size()))
	to.SetCap(to.Len())
}

// sliceBytes returns the memory of a slice of numbers.
func sliceBytes(numbers reflect.Value) []byte {
	return unsafe.Slice((*byte)(numbers.UnsafePointer()), numbers.Len()*int(numbers.Type().Elem().Size()))
}
