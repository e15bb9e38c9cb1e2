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
// that the same goes for. Pointers that are live at an exit are stored where the collector
// sees them, before Go can stop the goroutine, and are marked before code can overwrite them.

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
	// kept holds the pointers that the last guard left in words.
	kept [machine.FirstFloat]unsafe.Pointer
	// sink is stored to so that Go's write barrier marks an object.
	sink     unsafe.Pointer
	words    [machine.FirstPointerWord]uintptr
	pointers [machine.ContextWords - machine.FirstPointerWord]unsafe.Pointer
}

// Prepare must be called before the first Run.
func (c *Context) Prepare() {
	if c.log == nil {
		c.log = new([logLength + 2*logSlack]uintptr)
		c.words[machine.LogNextWord], c.words[machine.LogLimitWord] = addressOf(&c.log[0]), addressOf(&c.log[logLength])
	}
}

// WordsOffset is the distance from a Context to the address that code knows it by.
const WordsOffset = unsafe.Offsetof(Context{}.words)

// Run executes the code at an address until it leaves, and tells where it did. To go on after
// a Helper, pass its site and that one's Resume, with no other Run in between.
//
//go:nosplit
//go:noinline
//go:norace
//go:nocheckptr
func (c *Context) Run(address uintptr, base unsafe.Pointer, after *Site) *Site {
	if writeBarrier.enabled {
		c.runMarking(address, base, after)
	} else {
		enter(address, unsafe.Pointer(&c.words), base)
	}
	site := c.LastSite()
	if site.IsGuard {
		for _, word := range site.Pointers {
			if word < machine.FirstPointerWord {
				c.kept[word%int16(len(c.kept))] = *(*unsafe.Pointer)(c.word(word))
			}
		}
	}
	return site
}

//go:nosplit
//go:noinline
//go:norace
//go:nocheckptr
func (c *Context) runMarking(address uintptr, base unsafe.Pointer, after *Site) {
	c.words[machine.MarkingWord], c.sink = 1, unsafe.Pointer(c)
	if after != nil {
		for _, word := range after.Pointers {
			c.sink = *(*unsafe.Pointer)(c.word(word))
		}
	}
	enter(address, unsafe.Pointer(&c.words), base)
	for i := 0; uintptr(unsafe.Pointer(&c.log[i])) != c.words[machine.LogNextWord]; i++ {
		c.sink = *(*unsafe.Pointer)(unsafe.Pointer(&c.log[i]))
	}
	c.sink, c.words[machine.LogNextWord], c.words[machine.MarkingWord] = nil, uintptr(unsafe.Pointer(c.log)), 0
}

// LastSite returns what the last Run did, whose caller must still hold that.
//
//go:nosplit
//go:norace
//go:nocheckptr
func (c *Context) LastSite() *Site { return *(**Site)(unsafe.Pointer(&c.words[machine.SiteWord])) }

//go:nosplit
//go:norace
//go:nocheckptr
func (c *Context) word(index int16) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(&c.words), 8*int(index))
}

// Release lets go of the pointers of earlier exits. No Helper may be waiting to go on.
func (c *Context) Release() {
	if c.log != nil {
		clear(c.kept[:])
		clear(c.pointers[:])
	}
}

// Word returns value i of the site at which code has just left.
func (c *Context) Word(code *Code, site *Site, i int) uint64 {
	word := site.Values[i]
	if word < 0 {
		return uint64(code.constants[^word])
	}
	return *(*uint64)(c.word(word))
}

// Pointer is Word for a value that is a pointer. If it is a constant, the caller must have kept it alive.
func (c *Context) Pointer(code *Code, site *Site, i int) *byte {
	word := uintptr(c.Word(code, site, i))
	return *(**byte)(unsafe.Pointer(&word))
}

func addressOf[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }
