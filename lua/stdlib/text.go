package stdlib

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/internal/number"
)

// maxSharedParent is the longest string that any of its pieces may keep alive.
const maxSharedParent = 32

// substring returns parent[from:to], copied unless sharing wastes little. A piece
// whose length has as many bits as its parent's keeps less than twice its size alive,
// however often it is cut again, and eating a string from one end takes linear time.
func substring(L *lua.State, parent string, from, to int) lua.Value {
	switch piece := parent[from:to]; {
	case len(piece) == 1:
		return lua.ByteString(piece[0])
	case len(parent) <= maxSharedParent || bits.Len(uint(len(piece))) == bits.Len(uint(len(parent))):
		return lua.String(piece)
	default:
		checkSize(L, len(piece))
		return L.NewString(strings.Clone(piece))
	}
}

// copyString makes a string of bytes that will be written again.
func copyString(L *lua.State, text []byte) lua.Value {
	if len(text) == 1 {
		return lua.ByteString(text[0])
	}
	checkSize(L, len(text))
	return L.NewString(string(text))
}

// smallAllocation is a size that is safe to allocate first and count afterwards.
const smallAllocation = 4096

func checkSize(L *lua.State, size int) {
	if size > smallAllocation {
		L.CheckMemory(size)
	}
}

// allocate returns room for a string whose size is known beforehand.
func allocate(L *lua.State, size int) []byte {
	checkSize(L, size)
	return make([]byte, size)
}

// buffer builds a string of unknown size within the memory limit.
type buffer struct {
	L     *lua.State
	bytes []byte
	pool  *bufferPool
	// charged is the room that counts as the script's memory, which is any too large to keep.
	charged int
}

// bufferPool is a stack, since a function that holds a buffer may call one that
// takes another.
type bufferPool struct {
	buffers []*buffer
	inUse   int
}

var bufferPoolKey = lua.NewKey[bufferPool]()

// maxKeptBuffer is the most room that a buffer keeps for its next use.
const maxKeptBuffer = 64 << 10

// takeBuffer returns an empty buffer. The caller defers its release.
func takeBuffer(L *lua.State) *buffer {
	pool := bufferPoolKey.Get(L)
	if pool.inUse == len(pool.buffers) {
		pool.buffers = append(pool.buffers, &buffer{pool: pool})
	}
	b := pool.buffers[pool.inUse]
	pool.inUse++
	b.L = L
	return b
}

func (b *buffer) release() {
	b.pool.inUse--
	b.dropLargeRoom()
	b.L, b.bytes = nil, b.bytes[:0]
}

// dropLargeRoom leaves the buffer with no room, unless that is small enough to keep.
func (b *buffer) dropLargeRoom() {
	if b.charged > 0 {
		b.L.Refund(b.charged)
		b.bytes, b.charged = nil, 0
	}
}

// reserve makes room to append n bytes.
func (b *buffer) reserve(n int) {
	if n > cap(b.bytes)-len(b.bytes) {
		b.grow(n)
	}
}

func (b *buffer) grow(n int) {
	if n > lua.MaxStringLength-len(b.bytes) {
		b.L.Errorf("resulting string too large")
	}
	b.L.CheckInterrupt()
	growth := cap(b.bytes)
	if growth > maxKeptBuffer {
		growth /= 2
	}
	size := max(len(b.bytes)+n, cap(b.bytes)+min(growth, lua.MaxStringLength-cap(b.bytes)), 512)
	if size > maxKeptBuffer {
		b.L.Charge(size)
		b.L.Refund(b.charged)
		b.charged = size
	}
	b.bytes = append(make([]byte, 0, size), b.bytes...)
}

func (b *buffer) add(s string) {
	b.reserve(len(s))
	b.bytes = append(b.bytes, s...)
}

func (b *buffer) addBytes(text []byte) {
	b.reserve(len(text))
	b.bytes = append(b.bytes, text...)
}

func (b *buffer) addByte(c byte) {
	b.reserve(1)
	b.bytes = append(b.bytes, c)
}

func (b *buffer) addRepeated(c byte, count int) {
	b.reserve(count)
	for range count {
		b.bytes = append(b.bytes, c)
	}
}

// addText adds a string or a number, and reports whether v was one.
func (b *buffer) addText(v lua.Value) bool {
	if s, ok := v.AsString(); ok {
		b.add(s)
		return true
	}
	if !v.IsNumber() {
		return false
	}
	b.reserve(lua.MaxNumberText)
	b.bytes = appendNumber(b.bytes, v)
	return true
}

func appendNumber(dst []byte, v lua.Value) []byte {
	if i, ok := v.AsInt(); ok {
		return strconv.AppendInt(dst, i, 10)
	}
	f, _ := v.AsNumber()
	return number.AppendFloat(dst, f)
}

// result returns the contents as a string. It is the buffer's last use.
func (b *buffer) result() lua.Value {
	text := b.bytes
	if b.charged > 0 && cap(text)-len(text) <= len(text)/8 {
		b.dropLargeRoom()
		return b.L.AdoptString(text)
	}
	return copyString(b.L, text)
}
