package stdlib

// Go's unicode/utf8 stops at U+10FFFF and refuses surrogates. Lua encodes all 31-bit
// values, and decodes them on request, so it needs the original six-byte scheme.

import (
	"math"
	"math/bits"
	"unicode/utf8"

	"github.com/luagfx/luagfx/lua"
)

const invalidUTF8 = "invalid UTF-8 code"

func openUTF8(L *lua.State) *lua.Table {
	library := functions{
		{"char", utf8Char},
		{"codepoint", utf8CodePoint},
		{"codes", utf8Codes},
		{"len", utf8Len},
		{"offset", utf8Offset},
	}.table(L)
	setField(L, library, "charpattern", lua.String("[\x00-\x7f\xc2-\xfd][\x80-\xbf]*"))
	return library
}

// leastCodes gives the least value that needs each number of bytes.
var leastCodes = [...]uint32{2: 1 << 7, 3: 1 << 11, 4: 1 << 16, 5: 1 << 21, 6: 1 << 26, 7: 1 << 31}

func continuesAt(s string, at int) bool { return byteOrZero(s, at)&0xc0 == 0x80 }

// decode returns the character at an offset and its size, which is 0 if it is invalid.
func decode(s string, at int, lax bool) (code uint32, size int) {
	lead := s[at]
	if lead < utf8.RuneSelf {
		return uint32(lead), 1
	}
	size = bits.LeadingZeros8(^lead)
	if size < 2 || size > 6 {
		return 0, 0
	}
	code = uint32(lead) & (0x7f >> size)
	for i := at + 1; i < at+size; i++ {
		if !continuesAt(s, i) {
			return 0, 0
		}
		code = code<<6 | uint32(s[i]&0x3f)
	}
	if code < leastCodes[size] || !lax && !utf8.ValidRune(rune(code)) {
		return 0, 0
	}
	return code, size
}

func utf8Char(L *lua.State, args lua.Args) lua.Value {
	b := takeBuffer(L)
	defer b.release()
	for n := 1; n <= len(args); n++ {
		code := uint64(args.Int(n))
		if code > math.MaxInt32 {
			args.Errorf(n, "value out of range")
		}
		if code < utf8.RuneSelf {
			b.addByte(byte(code))
			continue
		}
		size := 2
		for uint32(code) >= leastCodes[size+1] {
			size++
		}
		b.addByte(^byte(0xff>>size) | byte(code>>(6*(size-1))))
		for shift := 6 * (size - 2); shift >= 0; shift -= 6 {
			b.addByte(0x80 | byte(code>>shift)&0x3f)
		}
	}
	return b.result()
}

// bytePosition makes a position count from 1. One before the start gives 0.
func bytePosition(position int64, s string) int64 {
	if position >= 0 {
		return position
	}
	return max(int64(len(s))+position+1, 0)
}

func utf8Len(L *lua.State, args lua.Args) lua.Value {
	s := args.String(1)
	first, last, lax := bytePosition(args.OptInt(2, 1), s), bytePosition(args.OptInt(3, -1), s), args.Bool(4)
	if first < 1 || first-1 > int64(len(s)) {
		args.Errorf(2, "initial position out of bounds")
	}
	if last > int64(len(s)) {
		args.Errorf(3, "final position out of bounds")
	}
	count := 0
	for at := int(first - 1); at < int(last); count++ {
		size := 1
		if s[at] >= utf8.RuneSelf {
			if _, size = decode(s, at, lax); size == 0 {
				return L.Return(lua.Nil, integer(at+1))
			}
		}
		at += size
	}
	return integer(count)
}

func utf8CodePoint(L *lua.State, args lua.Args) lua.Value {
	s := args.String(1)
	first := bytePosition(args.OptInt(2, 1), s)
	last, lax := bytePosition(args.OptInt(3, first), s), args.Bool(4)
	if first < 1 {
		args.Errorf(2, "out of bounds")
	}
	if last > int64(len(s)) {
		args.Errorf(3, "out of bounds")
	}
	if first > last {
		return L.Return()
	}
	if first == last {
		code, _ := mustDecode(L, s, int(first-1), lax)
		return code
	}
	reserveResults(L, int(last-first+1), "string slice too long")
	count := 0
	for at := int(first - 1); at < int(last); count++ {
		code, size := mustDecode(L, s, at, lax)
		L.Push(code)
		at += size
	}
	return L.ReturnPushed(count)
}

func mustDecode(L *lua.State, s string, at int, lax bool) (lua.Value, int) {
	code, size := decode(s, at, lax)
	if size == 0 {
		L.Errorf(invalidUTF8)
	}
	return lua.Int(int64(code)), size
}

func utf8Offset(L *lua.State, args lua.Args) lua.Value {
	s, n := args.String(1), args.Int(2)
	position := int64(1)
	if n < 0 {
		position += int64(len(s))
	}
	position = bytePosition(args.OptInt(3, position), s)
	if position < 1 || position-1 > int64(len(s)) {
		args.Errorf(3, "position out of bounds")
	}
	at := int(position - 1)
	if n == 0 {
		return integer(characterStart(s, at) + 1)
	}
	if continuesAt(s, at) {
		L.Errorf("initial position is a continuation byte")
	}
	for ; n < 0; n++ {
		if at == 0 {
			return lua.Nil
		}
		at = characterStart(s, at-1)
	}
	for ; n > 1; n-- {
		if at == len(s) {
			return lua.Nil
		}
		at = skipContinuation(s, at+1)
	}
	return integer(at + 1)
}

func characterStart(s string, at int) int {
	for at > 0 && continuesAt(s, at) {
		at--
	}
	return at
}

func skipContinuation(s string, at int) int {
	for continuesAt(s, at) {
		at++
	}
	return at
}

var nextStrictCode, nextLaxCode = codeIterator(false), codeIterator(true)

func utf8Codes(L *lua.State, args lua.Args) lua.Value {
	s, iterator := args.String(1), nextStrictCode
	if continuesAt(s, 0) {
		args.Errorf(1, invalidUTF8)
	}
	if args.Bool(2) {
		iterator = nextLaxCode
	}
	return L.Return(iterator, lua.String(s), lua.Int(0))
}

func codeIterator(lax bool) lua.Value {
	return lua.DeclareCodeIterator(lua.NewFunction(func(L *lua.State, args lua.Args) lua.Value {
		s := args.String(1)
		previous, ok := args.Get(2).AsInt()
		if !ok {
			previous, _ = args.Get(2).ToInt()
		}
		at := skipContinuation(s, int(min(uint64(previous), uint64(len(s)))))
		if at == len(s) {
			return L.Return()
		}
		code, size := lua.Int(int64(s[at])), 1
		if s[at] >= utf8.RuneSelf {
			code, size = mustDecode(L, s, at, lax)
		}
		if continuesAt(s, at+size) {
			L.Errorf(invalidUTF8)
		}
		return L.Return(lua.Int(int64(at+1)), code)
	}))
}
