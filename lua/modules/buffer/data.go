package buffer

import (
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/membuf"
)

const dataTypeName = "memory buffer or string"

// Is reports whether v is a buffer, usable or not.
func Is(v lua.Value) bool { return class.Is(v) }

// IsData reports whether v is a buffer or a string.
func IsData(v lua.Value) bool { return v.IsString() || class.Is(v) }

// Get returns v's buffer, which may be unusable, if v is one. Hand it over
// through [Data] only, which looks after its anchor.
func Get(v lua.Value) (*membuf.Buffer, bool) {
	self, ok := class.Get(v)
	if !ok {
		return nil, false
	}
	return &self.Buffer, true
}

// Check returns argument n, which must be a usable buffer. Hand it over through
// [Data] only.
func Check(args lua.Args, n int) *membuf.Buffer {
	self := class.Check(args, n)
	self.mustBeValid(args, n)
	return &self.Buffer
}

func (o *object) mustBeValid(args lua.Args, n int) {
	if !o.Valid() {
		rejectUnusable(o, args, n)
	}
}

func rejectUnusable(o *object, args lua.Args, n int) { args.Errorf(n, "%w", o.Err()) }

// Data returns argument n, a usable buffer or a string, for a handoff. It does
// not allocate. Use the Source before the host function returns or runs Lua code.
func Data(L *lua.State, args lua.Args, n int) membuf.Source {
	value := args.Get(n)
	if self, ok := class.Get(value); ok {
		check(args, n, self.CanLend())
		return self.source()
	}
	if !value.IsString() {
		args.TypeError(n, dataTypeName)
	}
	return stateOf(L).strings.source(L, value)
}

// Bytes returns the contents of argument n, a usable buffer or a string, for
// reading until the host function returns or runs Lua code.
func Bytes(args lua.Args, n int) []byte {
	if text, ok := args.Get(n).AsString(); ok {
		return membuf.StringSource(text).Bytes()
	}
	if !Is(args.Get(n)) {
		args.TypeError(n, dataTypeName)
	}
	return Check(args, n).Bytes()
}

// Writable returns the contents of argument n, a writable buffer, for changing
// until the host function returns or runs Lua code. Bytes in flight are left as
// they were.
func Writable(args lua.Args, n int) []byte {
	buffer := Check(args, n)
	bytes, err := buffer.Writable(0, buffer.Len())
	check(args, n, err)
	return bytes
}

// lentStrings makes Sources of the strings that are passed as data.
type lentStrings struct {
	// sources gives each a place on the heap, so that making an interface of it
	// allocates nothing. No call has more data arguments than it has places.
	sources [4]membuf.StringSource
	next    uint
	// A string in flight is safe without a root, but would escape the memory
	// limit. These hold the strings of this frame and of the one before.
	recording, rendering heldStrings
}

type heldStrings struct {
	list  *lua.Table
	count int64
}

func (l *lentStrings) source(L *lua.State, value lua.Value) membuf.Source {
	held := &l.recording
	if held.list == nil {
		held.list = L.NewTable(4, 0)
		L.NewRef(held.list.Value())
	}
	held.list.SetInt(L, held.count+1, value)
	held.count++

	l.next++
	source := &l.sources[l.next%uint(len(l.sources))]
	text, _ := value.AsString()
	*source = membuf.StringSource(text)
	return source
}

func (l *lentStrings) endFrame(L *lua.State) {
	clear(l.sources[:])
	for held := &l.rendering; held.count > 0; held.count-- {
		held.list.SetInt(L, held.count, lua.Nil)
	}
	l.recording, l.rendering = l.rendering, l.recording
}
