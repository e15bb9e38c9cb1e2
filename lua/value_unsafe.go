package lua

// Casts between a Value's pointer and what it points at. They buy a 16-byte value
// that holds numbers without allocating; interface values made the VM over three
// times slower.
//
// They are sound because the pointer is always a real Go pointer, which Go's
// collector follows whatever its declared type, and because a cast is made only
// after the kind has been checked, the kind being set together with the pointer by
// the constructors here. Heap objects do not move, so an address can be hashed.

import "unsafe"

// IsNumber reports whether v is a number of either subtype.
func (v Value) IsNumber() bool {
	return uintptr(unsafe.Pointer(v.p))-uintptr(unsafe.Pointer(&numberTags)) < 2
}

// is tests for a kind that uses no other bits of n.
func (v Value) is(kind uint64) bool {
	return v.n == kind && uintptr(unsafe.Pointer(v.p))-uintptr(unsafe.Pointer(&numberTags)) >= 2
}

func (v Value) address() uintptr { return uintptr(unsafe.Pointer(v.p)) }

func (v Value) text() string        { return unsafe.String(v.p, v.n>>32) }
func (v Value) table() *Table       { return (*Table)(unsafe.Pointer(v.p)) }
func (v Value) closure() *closure   { return (*closure)(unsafe.Pointer(v.p)) }
func (v Value) host() *hostFunction { return (*hostFunction)(unsafe.Pointer(v.p)) }
func (v Value) userdata() *userdata { return (*userdata)(unsafe.Pointer(v.p)) }
func (v Value) thread() *State      { return (*State)(unsafe.Pointer(v.p)) }

// header is the first field of every table, function, userdata and thread.
func (v Value) header() *header { return (*header)(unsafe.Pointer(v.p)) }

// Value returns the table as a value, or nil for a nil *Table.
func (t *Table) Value() Value {
	if t == nil {
		return Value{}
	}
	return Value{p: erase(t), n: kindTable}
}

// Value returns the thread as a value.
func (L *State) Value() Value { return Value{p: erase(L), n: kindThread} }

func (c *closure) value() Value      { return Value{p: erase(c), n: kindClosure} }
func (h *hostFunction) value() Value { return Value{p: erase(h), n: kindHost} }
func (u *userdata) value() Value     { return Value{p: erase(u), n: kindUserdata} }

func erase[T any](p *T) *byte { return (*byte)(unsafe.Pointer(p)) }

// restore undoes erase. The caller knows T from a class pointer or id.
func restore[T any](p *byte) *T { return (*T)(unsafe.Pointer(p)) }

// eraseAccessors lets the VM call a class's accessors with an erased pointer and no
// wrapper between. Go passes every pointer type in the same way.
func eraseAccessors[T any](
	get func(*T, int64) (Value, bool), set func(*T, int64, Value) bool,
) (func(*byte, int64) (Value, bool), func(*byte, int64, Value) bool) {
	return *(*func(*byte, int64) (Value, bool))(unsafe.Pointer(&get)), *(*func(*byte, int64, Value) bool)(unsafe.Pointer(&set))
}

// eraseMethod does the same for a method.
func eraseMethod[T any](fn func(*State, *T, Args) Value) methodFunction {
	return *(*methodFunction)(unsafe.Pointer(&fn))
}

func sizeOf[T any]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}

func textPointer(s string) *byte { return unsafe.StringData(s) }

// adopt makes a string of bytes that nobody will write again.
func adopt(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// asFloat views a slot's bits as a float, which keeps them out of integer registers.
func (v *Value) asFloat() *float64 { return (*float64)(unsafe.Pointer(&v.n)) }

// widened returns a number of either subtype as a float.
func (v *Value) widened() float64 {
	if v.p == &numberTags[0] {
		return float64(int64(v.n))
	}
	return *(*float64)(unsafe.Pointer(&v.n))
}

func (v *Value) setFloat(f float64) {
	*(*float64)(unsafe.Pointer(&v.n)) = f
	if v.p != &numberTags[1] {
		v.p = &numberTags[1]
	}
}
