package buffer

import (
	"fmt"

	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/membuf"
)

// New makes a buffer of zeroed bytes, and returns them for the caller to fill
// before anything else sees the buffer.
func New(L *lua.State, size int) (lua.Value, []byte) {
	pool := Pool(L)
	self, value := class.New(L)
	L.Check(self.InitZeroed(pool, size))
	return value, self.WritableInPlace()
}

// Adopt makes a writable buffer that takes bytes over, uncopied. The caller must
// not use them afterwards, nor adopt them twice: use [Slice] to share them.
func Adopt(L *lua.State, bytes []byte) lua.Value {
	pool := Pool(L)
	self, value := class.New(L)
	L.Check(self.InitOwning(pool, bytes))
	return value
}

// OfString makes a read-only view of a string, uncopied.
func OfString(L *lua.State, source lua.Value) lua.Value {
	text, ok := source.AsString()
	if !ok {
		L.Errorf("string expected, got %s", source.TypeName())
	}
	return viewOfString(L, source, 0, len(text))
}

// Slice makes a view of size bytes of a buffer, from an offset that counts from 0.
// It keeps the parent's storage and anchor alive.
func Slice(L *lua.State, parent lua.Value, offset, size int) lua.Value {
	source, ok := class.Get(parent)
	if !ok {
		L.Errorf("cannot slice a %s", parent.TypeName())
	}
	self, value := class.New(L)
	L.Check(self.InitSlice(&source.Buffer, offset, size))
	if owner, _ := parent.UserValue(ownerSlot); !owner.IsNil() {
		self.setOwner(L, value, owner)
	}
	return value
}

func memoryBuffer(L *lua.State, args lua.Args) lua.Value {
	first := args.Get(1)
	switch {
	case first.IsString() && args.Get(2).Type() == lua.TypeTable:
		record := stateOf(L).layout(args, 1)
		_, value := packBuffer(L, record, selectRecords(args, 2, record, args.From(3)))
		return value
	case first.IsString():
		return fromString(L, args)
	case first.IsNumber():
		return fromSize(L, args)
	case Is(first):
		return fromBuffer(L, args)
	case IsPointer(first) && len(args) > 2:
		return fromAnchoredPointer(L, args)
	case IsPointer(first):
		return fromPointer(L, args)
	case first.IsFunction():
		return fromFunction(L, args)
	}
	return args.TypeError(1, "layout string, string, size, memory buffer, pointer or function")
}

var pixelRecord = layout.MustParse("d")

func memoryTexture(L *lua.State, args lua.Args) lua.Value {
	if args.Get(1).Type() != lua.TypeTable {
		return memoryBuffer(L, args)
	}
	_, value := packBuffer(L, pixelRecord, selectRecords(args, 1, pixelRecord, args.From(2)))
	return value
}

// packBuffer makes a buffer that owns its bytes, packed from a list.
func packBuffer(L *lua.State, record *layout.Record, records recordRange) (*object, lua.Value) {
	pool := Pool(L)
	self, value := class.New(L)
	bytes, err := self.InitUnfilled(pool, records.size)
	check(records.args, records.n, err)
	if record.HasGaps() {
		clear(bytes)
	}
	if err := records.pack(bytes, record); err != nil {
		self.Close()
		check(records.args, records.n, err)
	}
	return self, value
}

// fromSize makes a buffer that owns its bytes, all zero.
func fromSize(L *lua.State, args lua.Args) lua.Value {
	value, _ := New(L, args.IntIn(1, 0, membuf.MaxSize))
	return value
}

// fromString makes a read-only buffer whose bytes stay the string's.
func fromString(L *lua.State, args lua.Args) lua.Value {
	start, end, err := sliceArguments(args).within(len(args.String(1)))
	err.raise(args)
	return viewOfString(L, args[0], start, end)
}

func viewOfString(L *lua.State, source lua.Value, start, end int) lua.Value {
	text, _ := source.AsString()
	pool := Pool(L)
	self, value := class.New(L)
	L.Check(self.InitString(pool, text[start:end]))
	self.setOwner(L, value, source) // so that all of it counts as the script's memory
	return value
}

// fromBuffer makes a buffer that shares another's bytes.
func fromBuffer(L *lua.State, args lua.Args) lua.Value {
	start, end, err := sliceArguments(args).within(Check(args, 1).Len())
	err.raise(args)
	return Slice(L, args[0], start, end-start)
}

// fromPointer makes a buffer that owns a copy of the bytes at a pointer.
func fromPointer(L *lua.State, args lua.Args) lua.Value {
	pointer := CheckPointer(args, 1)
	bytes, err := pointer.Bytes(args.IntIn(2, 0, membuf.MaxSize))
	check(args, 2, err)
	return copyOf(L, bytes)
}

// fromAnchoredPointer makes a buffer that shares the bytes at a pointer, and
// keeps the anchor alive for them.
func fromAnchoredPointer(L *lua.State, args lua.Args) lua.Value {
	pointer, size, anchor := CheckPointer(args, 1), args.IntIn(2, 0, membuf.MaxSize), args[2]
	self, value := class.New(L)
	check(args, 2, self.InitAt(pointer, size))
	if anchor.IsString() {
		self.Freeze()
	}
	if inherited, _ := anchor.UserValue(ownerSlot); Is(anchor) && !inherited.IsNil() {
		both := L.NewTable(2, 0) // closing that buffer lets its own anchor go
		both.SetInt(L, 1, anchor)
		both.SetInt(L, 2, inherited)
		anchor = both.Value()
	}
	self.setOwner(L, value, anchor)
	return value
}

func copyOf(L *lua.State, bytes []byte) lua.Value {
	pool := Pool(L)
	self, value := class.New(L)
	target, err := self.InitUnfilled(pool, len(bytes))
	L.Check(err)
	copy(target, bytes)
	return value
}

var closeEvent = lua.Intern("__close")

// fromFunction makes a buffer that owns a copy of what a function returns, and
// then lets the function's closer have the original back, whatever happened.
func fromFunction(L *lua.State, args lua.Args) lua.Value {
	wanted := sliceArguments(args)
	results := lua.Args(L.InvokeAll(args[0]))
	source, length, closer := results.Get(1), results.Get(2), results.Get(3)
	L.Push(source) // each call from here on may collect
	L.Push(closer)

	bytes, failure := sliceOfResult(source, length, wanted)
	// Protected, since the copy can run into the memory limit.
	copied, copyErr := L.Call(lua.NewFunction(func(L *lua.State, _ lua.Args) lua.Value { return copyOf(L, bytes) }))
	value := lua.Args(copied).Get(1)
	L.Push(value)

	if closer.IsFunction() {
		L.Invoke(closer, source, length)
	} else if kind := closer.Type(); kind == lua.TypeTable || kind == lua.TypeUserdata {
		if method := L.Metafield(closer, closeEvent); !method.IsNil() {
			L.Invoke(method, closer)
		}
	}
	failure.raise(args)
	L.Check(copyErr)
	return value
}

func sliceOfResult(source, length lua.Value, wanted sliceRequest) ([]byte, argumentError) {
	bytes, err := resultBytes(source, length)
	if err != nil {
		return nil, argumentError{1, err}
	}
	start, end, failure := wanted.within(len(bytes))
	return bytes[start:end], failure
}

func resultBytes(source, length lua.Value) ([]byte, error) {
	var bytes []byte
	var err error
	if text, ok := source.AsString(); ok {
		bytes = membuf.StringSource(text).Bytes()
	} else if buffer, ok := Get(source); ok {
		bytes, err = buffer.Bytes(), buffer.Err()
	} else if pointer, ok := GetPointer(source); ok {
		bytes, err = pointer.Bytes(pointer.Extent())
	} else {
		return nil, fmt.Errorf("the function returned a %s; expected a pointer, memory buffer or string", source.TypeName())
	}
	if err != nil {
		return nil, fmt.Errorf("the function's result: %w", err)
	}
	size, ok := length.ToInt()
	if !ok || size < 0 || size > int64(len(bytes)) {
		return nil, fmt.Errorf("the function returned the length %.40s; expected 0 to %d", length, len(bytes))
	}
	return bytes[:size], nil
}
