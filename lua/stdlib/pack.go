package stdlib

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/luagfx/luagfx/lua"
)

func stringPackSize(L *lua.State, args lua.Args) lua.Value {
	total := 0
	for f := packFormatArgument(L, args); f.rest != ""; {
		option, padding := f.next(total)
		if option.kind == packCountedString || option.kind == packZeroString {
			args.Errorf(1, "variable-length format")
		}
		if option.size > maxBuiltString-total-padding {
			args.Errorf(1, "format result too large")
		}
		total += padding + option.size
	}
	return integer(total)
}

func stringPack(L *lua.State, args lua.Args) lua.Value {
	f := packFormatArgument(L, args)
	b := takeBuffer(L)
	defer b.release()
	for n := 1; f.rest != ""; {
		option, padding := f.next(len(b.bytes))
		if option.kind == packPadding {
			padding += option.size
		}
		if padding > 0 {
			b.addRepeated(0, padding)
		}
		if option.kind > packPadding {
			if n++; n == len(args)+1 { // C Lua calls a missing value nil here
				args = append(slices.Clip(args), lua.Nil)
			}
			f.pack(b, option, args, n)
		}
	}
	return b.result()
}

func (f *packFormat) pack(b *buffer, option packOption, args lua.Args, n int) {
	size := option.size
	switch option.kind {
	case packSigned:
		i := args.Int(n)
		if size < integerBytes && signExtend(uint64(i), size) != i {
			args.Errorf(n, "integer overflow")
		}
		f.addWord(b, uint64(i), uint64(i>>63), size)
	case packUnsigned:
		u := uint64(args.Int(n))
		if u>>(8*size) != 0 {
			args.Errorf(n, "unsigned overflow")
		}
		f.addWord(b, u, 0, size)
	case packFloat:
		if x := args.Number(n); size == 4 {
			f.addWord(b, uint64(math.Float32bits(float32(x))), 0, size)
		} else {
			f.addWord(b, math.Float64bits(x), 0, size)
		}
	case packFixedString:
		s := args.String(n)
		if len(s) > size {
			args.Errorf(n, "string longer than given size")
		}
		b.add(s)
		b.addRepeated(0, size-len(s))
	case packCountedString:
		s := args.String(n)
		if uint64(len(s))>>(8*size) != 0 {
			args.Errorf(n, "string length does not fit in given size")
		}
		f.addWord(b, uint64(len(s)), 0, size)
		b.add(s)
	case packZeroString:
		s := args.String(n)
		if strings.IndexByte(s, 0) >= 0 {
			args.Errorf(n, "string contains zeros")
		}
		b.add(s)
		b.addByte(0)
	}
}

func signExtend(word uint64, size int) int64 {
	unused := 8 * max(integerBytes-size, 0)
	return int64(word) << unused >> unused
}

// addWord adds the size lowest bytes of a 128-bit number.
func (f *packFormat) addWord(b *buffer, low, high uint64, size int) {
	b.reserve(maxIntegerSize)
	start := len(b.bytes)
	room := b.bytes[start : start+maxIntegerSize]
	binary.LittleEndian.PutUint64(room, low)
	binary.LittleEndian.PutUint64(room[integerBytes:], high)
	b.bytes = b.bytes[:start+size]
	if !f.little {
		slices.Reverse(room[:size])
	}
}

func stringUnpack(L *lua.State, args lua.Args) lua.Value {
	f, data := packFormatArgument(L, args), args.String(2)
	at := startOffset(args.OptInt(3, 1), len(data))
	if at > len(data) {
		args.Errorf(3, "initial position out of string")
	}
	// The results go to Lua's stack in batches, and most calls have only one.
	var room [16]lua.Value
	batch, count := room[:0], 0
	for f.rest != "" {
		option, padding := f.next(at)
		if option.size > len(data)-at-padding {
			args.Errorf(2, "data string too short")
		}
		at += padding
		if option.kind <= packPadding {
			at += option.size
			continue
		}
		var value lua.Value
		value, at = f.unpack(option, data, at)
		if batch = append(batch, value); len(batch) == len(room) {
			batch, count = room[:0], count+pushResults(L, batch)
		}
	}
	if batch = append(batch, integer(at+1)); count == 0 {
		return L.Return(batch...)
	}
	return L.ReturnPushed(count + pushResults(L, batch))
}

func pushResults(L *lua.State, values []lua.Value) int {
	reserveResults(L, len(values), "too many results")
	for _, v := range values {
		L.Push(v)
	}
	return len(values)
}

// unpack returns the value at an offset, and the offset after it.
func (f *packFormat) unpack(option packOption, data string, at int) (lua.Value, int) {
	end := at + option.size
	switch option.kind {
	case packSigned, packUnsigned:
		return lua.Int(int64(f.word(data[at:end], option.kind == packSigned))), end
	case packFloat:
		word := f.word(data[at:end], false)
		if option.size == 4 {
			return lua.Float(float64(math.Float32frombits(uint32(word)))), end
		}
		return lua.Float(math.Float64frombits(word)), end
	case packCountedString:
		length := f.word(data[at:end], false)
		if length > uint64(len(data)-end) {
			lua.Args{}.Errorf(2, "data string too short")
		}
		at, end = end, end+int(length)
	case packZeroString:
		length := strings.IndexByte(data[at:], 0)
		if length < 0 {
			lua.Args{}.Errorf(2, "unfinished string for format 'z'")
		}
		return substring(f.L, data, at, at+length), at + length + 1
	}
	return substring(f.L, data, at, end), end
}

func (f *packFormat) word(field string, signed bool) uint64 {
	var word uint64
	size := len(field)
	kept, excess := min(size, integerBytes), ""
	if f.little {
		for i := kept - 1; i >= 0; i-- {
			word = word<<8 | uint64(field[i])
		}
		excess = field[kept:]
	} else {
		for i := size - kept; i < size; i++ {
			word = word<<8 | uint64(field[i])
		}
		excess = field[:size-kept]
	}
	var extension byte
	if signed {
		word = uint64(signExtend(word, size))
		extension = byte(int64(word) >> 63)
	}
	for i := range len(excess) {
		if excess[i] != extension {
			f.L.Errorf("%d-byte integer does not fit into Lua Integer", size)
		}
	}
	return word
}
