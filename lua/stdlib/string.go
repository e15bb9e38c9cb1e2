package stdlib

import (
	"encoding/binary"
	"math"

	"github.com/luagfx/luagfx/lua"
)

// maxBuiltString is the longest result of string.rep, and the largest size in a
// string.pack format, as in C Lua.
const maxBuiltString = math.MaxInt32

func openString(L *lua.State) *lua.Table {
	library := functions{
		{"byte", stringByte},
		{"char", stringChar},
		{"dump", stringDump},
		{"find", stringFind},
		{"format", stringFormat},
		{"gmatch", stringGMatch},
		{"gsub", stringGSub},
		{"len", stringLen},
		{"lower", stringLower},
		{"match", stringMatch},
		{"pack", stringPack},
		{"packsize", stringPackSize},
		{"rep", stringRep},
		{"reverse", stringReverse},
		{"sub", stringSub},
		{"unpack", stringUnpack},
		{"upper", stringUpper},
	}.table(L)
	meta := L.NewTable(0, 9)
	meta.Set(L, keyIndex, library.Value())
	for _, op := range []lua.Operator{lua.OpAdd, lua.OpSub, lua.OpMul, lua.OpMod, lua.OpPow, lua.OpDiv, lua.OpIDiv, lua.OpNeg} {
		meta.Set(L, op.Event(), lua.NewFunction(stringArithmetic(op)))
	}
	L.SetMetatable(lua.String(""), meta)
	return library
}

// stringArithmetic returns the metamethod that lets strings stand for numbers.
func stringArithmetic(op lua.Operator) lua.Function {
	return func(L *lua.State, args lua.Args) lua.Value {
		a, b := args.Get(1), args.Get(2)
		x, okX := a.ToNumeric()
		y, okY := b.ToNumeric()
		if okX && okY {
			return L.Arith(op, x, y)
		}
		handler := L.Metafield(b, op.Event())
		if b.IsString() || handler.IsNil() {
			L.Errorf("attempt to %s a '%s' with a '%s'", op.Event().String()[2:], a.Type(), b.Type())
		}
		return L.Invoke(handler, a, b)
	}
}

// startOffset turns a position, which counts from 1 or back from -1, into an offset.
// The result is size+1 for any position further than just past the end.
func startOffset(position int64, size int) int {
	if position > 0 {
		return int(min(position-1, int64(size)+1))
	}
	if position == 0 {
		return 0
	}
	return int(max(int64(size)+position, 0))
}

// endOffset turns the position of a last byte into the offset after it.
func endOffset(position int64, size int) int {
	if position >= 0 {
		return int(min(position, int64(size)))
	}
	return int(max(int64(size)+position+1, 0))
}

func stringLen(_ *lua.State, args lua.Args) lua.Value { return integer(len(args.String(1))) }

func stringSub(L *lua.State, args lua.Args) lua.Value {
	s := args.String(1)
	from, to := startOffset(args.Int(2), len(s)), endOffset(args.OptInt(3, -1), len(s))
	return substring(L, s, min(from, to), to)
}

func stringByte(L *lua.State, args lua.Args) lua.Value {
	s, position := args.String(1), args.OptInt(2, 1)
	from, to := startOffset(position, len(s)), endOffset(args.OptInt(3, position), len(s))
	switch {
	case to == from+1:
		return lua.Int(int64(s[from]))
	case to-from <= 24:
		var codes [24]lua.Value
		for i := from; i < to; i++ {
			codes[i-from] = lua.Int(int64(s[i]))
		}
		return L.Return(codes[:max(0, to-from)]...)
	}
	reserveResults(L, to-from, "string slice too long")
	for i := from; i < to; i++ {
		L.Push(lua.Int(int64(s[i])))
	}
	return L.ReturnPushed(to - from)
}

func stringChar(L *lua.State, args lua.Args) lua.Value {
	if len(args) == 1 {
		return lua.ByteString(byteArgument(args, 1))
	}
	text := allocate(L, len(args))
	for i := range text {
		text[i] = byteArgument(args, i+1)
	}
	return L.AdoptString(text)
}

func byteArgument(args lua.Args, n int) byte {
	code := args.Int(n)
	if uint64(code) > math.MaxUint8 {
		args.Errorf(n, "value out of range")
	}
	return byte(code)
}

func stringDump(L *lua.State, args lua.Args) lua.Value {
	chunk, ok := lua.Dump(args.Function(1), args.Bool(2))
	if !ok {
		L.Errorf("unable to dump given function")
	}
	return copyString(L, chunk)
}

func stringLower(L *lua.State, args lua.Args) lua.Value { return swapCase(L, args.String(1), 'A') }
func stringUpper(L *lua.State, args lua.Args) lua.Value { return swapCase(L, args.String(1), 'a') }

// swapCase changes the case of the 26 letters from first on.
func swapCase(L *lua.State, s string, first byte) lua.Value {
	i := 0
	for i < len(s) && s[i]-first >= 26 {
		i++
	}
	if i == len(s) {
		return lua.String(s)
	}
	text := allocate(L, len(s))
	copy(text, s[:i])
	for ; i+8 <= len(s); i += 8 {
		// Adding to a byte's low seven bits carries into its top one if they reach a bound.
		const ones, tops = 0x0101010101010101, 0x8080808080808080
		word := binary.LittleEndian.Uint64([]byte(s[i : i+8]))
		fromFirst := word&^tops + ones*uint64(0x80-first)
		letters := fromFirst &^ (fromFirst - ones*26) &^ word & tops
		binary.LittleEndian.PutUint64(text[i:], word^letters>>2)
	}
	for ; i < len(s); i++ {
		c := s[i]
		if c-first < 26 {
			c ^= 'a' - 'A'
		}
		text[i] = c
	}
	return L.AdoptString(text)
}

func stringReverse(L *lua.State, args lua.Args) lua.Value {
	s := args.String(1)
	text := allocate(L, len(s))
	i := 0
	for ; i+8 <= len(s); i += 8 {
		binary.BigEndian.PutUint64(text[i:], binary.LittleEndian.Uint64([]byte(s[len(s)-i-8:len(s)-i])))
	}
	for ; i < len(s); i++ {
		text[i] = s[len(s)-1-i]
	}
	return L.AdoptString(text)
}

func stringRep(L *lua.State, args lua.Args) lua.Value {
	s, count, separator := args.String(1), args.Int(2), args.OptString(3, "")
	unit := int64(len(s)) + int64(len(separator))
	if count <= 0 || unit == 0 {
		return lua.String("")
	}
	if unit > maxBuiltString/count {
		L.Errorf("resulting string too large")
	}
	text := allocate(L, int(unit*count)-len(separator))
	filled := copy(text, s)
	filled += copy(text[filled:], separator)
	// The run that is copied doubles for as long as it fits in the processor's cache.
	for run := filled; filled < len(text); {
		filled += copy(text[filled:], text[:run])
		if run < 16<<10 {
			run = filled
		}
		L.CheckInterrupt()
	}
	return L.AdoptString(text)
}
