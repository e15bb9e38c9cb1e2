package lua

// A loop of s = s .. x takes linear time. A string is only an address and a length, so a
// longer one can share its bytes: if there is room beside s that no string covers yet, x is
// written there. Room is left only beside a string that has been seen to grow, on the sides
// where it did, and never more than half its length.

import "github.com/luagfx/luagfx/lua/internal/bytecode"

// growingString is a result of concatenation, bytes[from:to], and the room around it.
type growingString struct {
	bytes    []byte
	from, to int
	// front and back are how much has been added at each end so far.
	front, back int
	used        bool // since the last cycle of the tracer
}

// growingStrings holds recent results, by the address of their first byte.
type growingStrings [256]growingString

func (all *growingStrings) entryOf(s Value) *growingString {
	return &all[mix(uint64(s.address()), 0)%uint64(len(all))]
}

func (e *growingString) is(s Value) bool {
	return e.to-e.from == s.length() && e.bytes != nil && &e.bytes[e.from] == s.p
}

// remember lists a string, unless a far longer one has its place.
func (all *growingStrings) remember(s Value, entry *growingString) {
	if place := all.entryOf(s); s.length() >= (place.to-place.from)/4 {
		*place = *entry
	}
}

// forgetIdle lets go of the strings that have stopped growing, or that the tracer did not reach.
func (all *growingStrings) forgetIdle(reached map[*byte]int) {
	if all == nil {
		return
	}
	for i := range all {
		if e := &all[i]; e.used && reached[&e.bytes[e.from]] > 0 {
			e.used = false
		} else if e.bytes != nil {
			*e = growingString{}
		}
	}
}

// joinLong joins head, which is short, and the pieces.
func (L *State) joinLong(head []byte, pieces []Value) Value {
	var scratch [8 * MaxNumberText]byte
	digits := scratch[:0] // each number's length, then its text
	// The longest piece is the one that may grow. It is the core, and starts at before.
	core, coreIndex, before, size := Nil, -1, 0, len(head)
	for i, piece := range pieces {
		if piece.IsNumber() {
			at := len(digits)
			digits = piece.appendNumber(append(digits, 0))
			digits[at] = byte(len(digits) - at - 1)
			size += int(digits[at])
			continue
		}
		if piece.length() > max(core.length(), bytecode.MaxShortString) {
			core, coreIndex, before = piece, i, size
		}
		size += piece.length()
	}
	switch {
	case size > MaxStringLength:
		L.runtimeError("string length overflow")
	case size == core.length():
		return core
	}
	result, inPlace := L.g.roomFor(core, before, size-before-core.length())
	text := result.bytes[result.from:result.from]
	text = append(text, head...)
	for i, piece := range pieces {
		switch {
		case piece.IsNumber():
			end := 1 + int(digits[0])
			text, digits = append(text, digits[1:end]...), digits[end:]
		case i == coreIndex && inPlace:
			text = text[:len(text)+core.length()]
		default:
			text = append(text, piece.text()...)
		}
	}
	joined := String(adopt(text))
	L.g.growing.remember(joined, &result)
	return joined
}

// roomFor finds the place for core with so many bytes before and after it. The room
// that is left over is not counted as the script's memory until it is used.
func (g *global) roomFor(core Value, before, after int) (result growingString, inPlace bool) {
	if g.growing == nil {
		g.growing = new(growingStrings)
	}
	size, old := before+core.length()+after, g.growing.entryOf(core)
	if !old.is(core) {
		g.charge(size + stringOverhead)
		return growingString{bytes: make([]byte, size), to: size, used: true}, false
	}
	if inPlace = before <= old.from && after <= len(old.bytes)-old.to; inPlace {
		g.charge(before + after)
	} else {
		g.charge(size + stringOverhead)
	}
	result, *old = *old, growingString{}
	result.front, result.back, result.used = result.front+before, result.back+after, true
	if inPlace {
		result.from, result.to = result.from-before, result.to+after
		return result, true
	}
	most := size / 2
	if result.front > 0 && result.back > 0 {
		most /= 2
	}
	result.from = min(2*result.front, most)
	result.to = result.from + size
	result.bytes = make([]byte, result.to+min(2*result.back, most))
	return result, false
}
