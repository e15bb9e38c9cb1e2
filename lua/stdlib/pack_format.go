package stdlib

import (
	"encoding/binary"
	"math/bits"
	"runtime"
	"strings"

	"github.com/luagfx/luagfx/lua"
)

type packKind uint8

const (
	packNothing packKind = iota // a space or a setting
	packPadding                 // a byte of it, or only alignment
	// The rest take a value.
	packSigned
	packUnsigned
	packFloat
	packFixedString
	packCountedString
	packZeroString
)

const (
	integerBytes   = 8
	maxIntegerSize = 16
	sizeOfSizeT    = bits.UintSize / 8
	// nativeAlignment is what "!" alone asks for.
	nativeAlignment = 8
)

var nativeIsLittle = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

func sizeOfLong() int {
	if runtime.GOOS == "windows" {
		return 4
	}
	return sizeOfSizeT
}

type packOption struct {
	kind packKind
	size int
}

// packOptions gives each letter's kind, and its size unless a number follows it.
var packOptions = [256]packOption{
	'b': {packSigned, 1}, 'B': {packUnsigned, 1},
	'h': {packSigned, 2}, 'H': {packUnsigned, 2},
	'i': {packSigned, 4}, 'I': {packUnsigned, 4},
	'l': {packSigned, sizeOfLong()}, 'L': {packUnsigned, sizeOfLong()},
	'j': {packSigned, integerBytes}, 'J': {packUnsigned, integerBytes},
	'T': {packUnsigned, sizeOfSizeT},
	'f': {packFloat, 4}, 'd': {packFloat, 8}, 'n': {packFloat, 8},
	's': {packCountedString, sizeOfSizeT}, 'z': {packZeroString, 0}, 'c': {packFixedString, 0},
	'x': {packPadding, 1}, 'X': {packPadding, 0},
}

// packFormat reads the format of string.pack and its kin, one option at a time.
type packFormat struct {
	L            *lua.State
	rest         string
	little       bool
	maxAlignment int
}

func packFormatArgument(L *lua.State, args lua.Args) packFormat {
	format := args.String(1)
	if end := strings.IndexByte(format, 0); end >= 0 {
		format = format[:end]
	}
	return packFormat{L: L, rest: format, little: nativeIsLittle, maxAlignment: 1}
}

// next returns an option, and the padding that aligns it at an offset.
func (f *packFormat) next(offset int) (option packOption, padding int) {
	alignOnly := f.rest[0] == 'X'
	option = f.read()
	alignment := option.size
	if alignOnly {
		var model packOption
		if f.rest != "" {
			model = f.read()
		}
		if alignment = model.size; alignment == 0 || model.kind == packFixedString {
			lua.Args{}.Errorf(1, "invalid next option for option 'X'")
		}
	}
	if alignment = min(alignment, f.maxAlignment); alignment <= 1 || option.kind == packFixedString {
		return option, 0
	}
	if alignment&(alignment-1) != 0 {
		lua.Args{}.Errorf(1, "format asks for alignment not power of 2")
	}
	return option, -offset & (alignment - 1)
}

func (f *packFormat) read() packOption {
	letter := f.rest[0]
	f.rest = f.rest[1:]
	option := packOptions[letter]
	switch letter {
	case 'i', 'I', 's':
		option.size = f.integerSize(option.size)
	case 'c':
		if option.size = f.count(-1); option.size < 0 {
			f.L.Errorf("missing size for format option 'c'")
		}
	case '!':
		f.maxAlignment = f.integerSize(nativeAlignment)
	case '<', '>':
		f.little = letter == '<'
	case '=':
		f.little = nativeIsLittle
	case ' ':
	default:
		if option.kind == packNothing {
			f.L.Errorf("invalid format option '%s'", lua.ByteString(letter))
		}
	}
	return option
}

// count reads as many digits as cannot overflow.
func (f *packFormat) count(absent int) int {
	if !isDigit(byteOrZero(f.rest, 0)) {
		return absent
	}
	n := 0
	for isDigit(byteOrZero(f.rest, 0)) && n <= (maxBuiltString-9)/10 {
		n, f.rest = n*10+int(f.rest[0]-'0'), f.rest[1:]
	}
	return n
}

func (f *packFormat) integerSize(absent int) int {
	size := f.count(absent)
	if size < 1 || size > maxIntegerSize {
		f.L.Errorf("integral size (%d) out of limits [1,%d]", size, maxIntegerSize)
	}
	return size
}
