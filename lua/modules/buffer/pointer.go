package buffer

import (
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/membuf"
)

// pointerCost is about what a pointer can keep from Go's collector: the records
// of a view and of its storage, and a matrix.
const pointerCost = 192

var pointerClass = lua.NewLightClass[membuf.Buffer]("pointer", pointerCost)

// PointerValue returns a pointer as a light userdata. The zero Pointer gives nil.
func PointerValue(pointer membuf.Pointer) lua.Value {
	view, word := pointer.Split()
	if view == nil {
		return lua.Nil
	}
	return pointerClass.New(view, uint64(word))
}

// GetPointer returns v's pointer, which may be unusable, if v is one.
func GetPointer(v lua.Value) (membuf.Pointer, bool) {
	view, word, ok := pointerClass.Get(v)
	return membuf.JoinPointer(view, uint32(word)), ok
}

// IsPointer reports whether v is a pointer, usable or not.
func IsPointer(v lua.Value) bool {
	_, _, ok := pointerClass.Get(v)
	return ok
}

// CheckPointer returns argument n, which must be a usable pointer.
func CheckPointer(args lua.Args, n int) membuf.Pointer {
	pointer, ok := GetPointer(args.Get(n))
	if !ok {
		args.TypeError(n, "pointer")
	}
	check(args, n, pointer.Err())
	return pointer
}

// PointerBytes returns size bytes at argument n, a pointer, for reading until
// the host function returns or runs Lua code.
func PointerBytes(args lua.Args, n, size int) []byte {
	bytes, err := CheckPointer(args, n).Bytes(size)
	check(args, n, err)
	return bytes
}

// PointerWritable returns size bytes, from offset bytes after argument n, a
// pointer, for changing until the host function returns or runs Lua code.
func PointerWritable(args lua.Args, n, offset, size int) []byte {
	bytes, err := CheckPointer(args, n).Writable(offset, size)
	check(args, n, err)
	return bytes
}

// FramePointer returns a pointer to writable memory of the frame being recorded.
// It expires in the next [EndFrame]. In a steady frame it allocates nothing.
func FramePointer(L *lua.State, bytes []byte) lua.Value {
	pointer, err := Pool(L).FramePointer(bytes)
	L.Check(err)
	return PointerValue(pointer)
}

// ConstantPointer returns a read-only pointer, which never expires, to bytes
// that nobody will change.
func ConstantPointer(L *lua.State, bytes []byte) lua.Value {
	pointer, err := Pool(L).ConstantPointer(bytes)
	L.Check(err)
	return PointerValue(pointer)
}

// Lend lets scripts use the host's memory, uncopied, until the host revokes it
// or the state closes. It returns a pointer for them, from which
// memory_buffer(pointer, size, anchor) makes a buffer. An anchor whose finalizer
// calls [membuf.Host.Revoke] ties the memory's life to those buffers.
func Lend(L *lua.State, memory membuf.HostMemory) (*membuf.Host, lua.Value, error) {
	host, err := Pool(L).Borrow(memory)
	if err != nil {
		return nil, lua.Nil, err
	}
	return host, PointerValue(host.Pointer()), nil
}
