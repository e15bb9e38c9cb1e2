package native

// Running machine code under Go's runtime rests on these facts, each of which has a test.
//
//   - Go cannot walk, grow or stop a stack that has foreign frames. So the code makes no
//     calls and keeps nothing on the stack; it returns to Go for all that it cannot do.
//   - Go asks a goroutine to stop by making its stack guard negative. Poll tests for that.
//   - Go stops no goroutine inside a nosplit function, and turns its write barrier on or
//     off only while all are stopped. So the flag holds for the whole of a Run.
//   - An object survives a collection if it was reachable from a marked one at any time
//     in it, provided that every pointer overwritten since is marked too.
//
// The last is why the code need only log what it overwrites. While the collector marks,
// Run first marks the object that holds the context. All that the code can reach, it
// reaches from there, from its base, which that object must lead to, or from constants
// that the same goes for. Pointers that are left in registers at an exit are stored
// where the collector sees them, before Go can stop the goroutine.

import (
	"unsafe"

	"github.com/luagfx/luagfx/lua/internal/native/machine"
)

//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier struct {
	enabled bool
	_       [3]byte
	_       uint64
}

const (
	// logLength is how many words Shade may log before it asks for attention, and
	// logSlack the most that one function can add before it reaches a Poll.
	logLength = 4096
	logSlack  = 2048
)

// Context is the memory that code works in, apart from its data. It must not be moved or copied.
type Context struct {
	log *[logLength + 2*logSlack]uintptr
	// kept holds, up to keeping, the pointers that were live at the last exit.
	kept    *[machine.ContextWords]unsafe.Pointer
	keeping int
	// sink is stored to so that Go's write barrier marks an object.
	sink  unsafe.Pointer
	words [machine.ContextWords]uintptr
}

// Prepare must be called before the first Run.
func (c *Context) Prepare() {
	if c.log == nil {
		c.log, c.kept = new([logLength + 2*logSlack]uintptr), new([machine.ContextWords]unsafe.Pointer)
		c.words[machine.LogNextWord], c.words[machine.LogLimitWord] = addressOf(&c.log[0]), addressOf(&c.log[logLength])
	}
}

// WordsOffset is the distance from a Context to the address that code knows it by.
const WordsOffset = unsafe.Offsetof(Context{}.words)

// Run executes the code at an address until it leaves, and tells where it did.
//
//go:nosplit
//go:norace
//go:nocheckptr
func (c *Context) Run(address uintptr, base unsafe.Pointer) Exit {
	c.words[machine.MarkingWord] = 0
	if writeBarrier.enabled {
		c.words[machine.MarkingWord], c.sink = 1, unsafe.Pointer(c)
	}
	enter(address, unsafe.Pointer(&c.words), base)
	if c.words[machine.MarkingWord] != 0 {
		for i := 0; uintptr(unsafe.Pointer(&c.log[i])) != c.words[machine.LogNextWord]; i++ {
			c.sink = *(*unsafe.Pointer)(unsafe.Pointer(&c.log[i]))
		}
		c.sink, c.words[machine.LogNextWord] = nil, uintptr(unsafe.Pointer(c.log))
	}
	left := c.LastExit()
	for i, word := range left.Site.Pointers {
		c.kept[i] = *(*unsafe.Pointer)(unsafe.Pointer(&c.words[word]))
	}
	c.keeping = max(c.keeping, len(left.Site.Pointers))
	return left
}

// LastExit returns what the last Run did, whose caller must still hold that.
//
//go:nosplit
//go:norace
//go:nocheckptr
func (c *Context) LastExit() Exit {
	code := *(**Code)(unsafe.Pointer(&c.words[machine.OwnerWord]))
	return Exit{code, &code.Sites[c.words[machine.SiteWord]]}
}

// Release lets go of the pointers of earlier exits. No Helper may be waiting to go on.
func (c *Context) Release() {
	if c.keeping > 0 {
		clear(c.kept[:c.keeping])
		c.keeping = 0
	}
}

// Word returns value i of the exit that Run has just told of.
func (c *Context) Word(left Exit, i int) uint64 {
	word := left.Site.Values[i]
	if word < 0 {
		return uint64(left.Code.constants[^word])
	}
	return uint64(c.words[word])
}

// Pointer is Word for a value that is a pointer. If it is a constant, the caller must have kept it alive.
func (c *Context) Pointer(left Exit, i int) *byte {
	word := uintptr(c.Word(left, i))
	return *(**byte)(unsafe.Pointer(&word))
}

func addressOf[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }
