package lua

// A string has no object of its own. Its value points at the bytes and keeps the
// length in the upper half of n; a short one keeps its hash in the low 28 bits. So
// making a string touches no shared table, strings belong to no state, and unequal
// short strings nearly always differ in n. Only constants are interned, so that a
// field lookup is decided by comparing pointers.

import (
	"encoding/binary"
	"math"
	"math/bits"
	"sync"
	"unique"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

// MaxStringLength is the length of the longest string.
const MaxStringLength = min(math.MaxUint32, math.MaxInt)

const (
	hashMask = 1<<kindShift - 1
	// stringOverhead is roughly what the allocator adds to a string's bytes.
	stringOverhead = 8
)

// String returns s as a value, without copying it. Use [State.NewString] for text
// that was just built, so that it counts as the script's memory.
func String(s string) Value {
	if len(s) > bytecode.MaxShortString {
		if len(s) > MaxStringLength {
			panic(&raised{value: String("string length overflow"), where: 1})
		}
		return Value{p: textPointer(s), n: uint64(len(s))<<32 | kindString}
	}
	p := &placeholder
	if s != "" {
		p = textPointer(s)
	}
	return Value{p: p, n: uint64(len(s))<<32 | kindString | hashText(s)&hashMask}
}

// NewString is [String] for text that was just built. A piece cut from a larger Go
// string keeps all of that alive, so clone it first.
func (L *State) NewString(s string) Value {
	L.g.charge(len(s) + stringOverhead)
	return String(s)
}

// AdoptString makes a string of b without copying. Nothing may write to b afterwards.
func (L *State) AdoptString(b []byte) Value { return L.NewString(adopt(b)) }

var internedForever sync.Map // unique.Handle[string] → struct{}

// Intern returns the very value that scripts have for the constant s, which makes
// it the fastest key. It is never freed: use it for fixed names.
func Intern(s string) Value {
	handle := unique.Make(s)
	internedForever.Store(handle, struct{}{})
	return String(handle.Value())
}

// singleBytes holds the strings of one byte, interned.
var singleBytes = func() (all [256]Value) {
	for code := range all {
		all[code] = Intern(string([]byte{byte(code)}))
	}
	return all
}()

// ByteString returns the string of one byte, which costs no memory.
func ByteString(code byte) Value { return singleBytes[code] }

func (v Value) length() int { return int(v.n >> 32) }

func (v Value) isShortString() bool { return v.IsString() && v.length() <= bytecode.MaxShortString }

const goldenRatio = 0x9e3779b97f4a7c15

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^b, goldenRatio)
	return high ^ low
}

func word(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }

const laneBytes = 64

// hashLanes takes all but the end of a long string, in chains that the processor overlaps.
func hashLanes(hash uint64, s string) (_ uint64, rest string) {
	a, b, c, d := hash, hash+1, hash+2, hash+3
	for ; len(s) >= laneBytes; s = s[laneBytes:] {
		a = mix(mix(a, word(s)), word(s[8:]))
		b = mix(mix(b, word(s[16:])), word(s[24:]))
		c = mix(mix(c, word(s[32:])), word(s[40:]))
		d = mix(mix(d, word(s[48:])), word(s[56:]))
	}
	return mix(mix(mix(mix(a, 0), b), c), d), s
}

// hashText has no random seed, so that pairs gives the same order, and a scene the
// same picture, in every run.
func hashText(s string) uint64 {
	hash := uint64(len(s)+1) * goldenRatio
	if len(s) > 2*laneBytes {
		hash, s = hashLanes(hash, s)
	}
	for len(s) > 8 {
		hash = mix(hash, word(s))
		s = s[8:]
	}
	var tail uint64
	if n := len(s); n >= 4 {
		tail = uint64(binary.LittleEndian.Uint32([]byte(s[:4])))<<32 | uint64(binary.LittleEndian.Uint32([]byte(s[n-4:])))
	} else if n > 0 {
		tail = uint64(s[0])<<16 | uint64(s[n/2])<<8 | uint64(s[n-1])
	}
	return mix(mix(hash, tail), 0)
}
