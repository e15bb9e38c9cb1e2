package stdlib

import (
	"math"
	"strconv"
	"strings"

	"github.com/luagfx/luagfx/lua"
)

type formatFlags uint8

const (
	flagLeft formatFlags = 1 << iota
	flagPlus
	flagSpace
	flagAlternate
	flagZeros
	flagPrecision
	// flagMalformed marks a specification that no conversion accepts.
	flagMalformed
)

var flagOfByte = [256]formatFlags{'-': flagLeft, '+': flagPlus, ' ': flagSpace, '#': flagAlternate, '0': flagZeros}

// The flags that each group of conversions accepts.
const (
	unsignedFlags = flagLeft | flagZeros | flagPrecision
	signedFlags   = unsignedFlags | flagPlus | flagSpace
	floatFlags    = signedFlags | flagAlternate
)

const (
	// maxModifiers is the most bytes between a "%" and its verb.
	maxModifiers = 20
	// maxConverted is room for any number: 309 digits, a precision of 99, and a little more.
	maxConverted = 420
)

// conversion is one "%…" of a format.
type conversion struct {
	text             string // all of it
	verb             byte
	flags            formatFlags
	width, precision int
}

var modifierBytes = setOf("-+ #.0123456789")

// parse reads the conversion that format starts with.
func (c *conversion) parse(L *lua.State, format string) {
	end := runEnd(format, 1, &modifierBytes)
	if end-1 > maxModifiers {
		L.Errorf("invalid format (too long)")
	}
	c.text, c.verb = format[:min(end+1, len(format))], byteOrZero(format, end)
	modifiers := format[1:end]
	for modifiers != "" && flagOfByte[modifiers[0]] != 0 {
		c.flags |= flagOfByte[modifiers[0]]
		modifiers = modifiers[1:]
	}
	c.width, modifiers = twoDigits(modifiers)
	if modifiers != "" && modifiers[0] == '.' {
		c.flags |= flagPrecision
		c.precision, modifiers = twoDigits(modifiers[1:])
	}
	if modifiers != "" {
		c.flags |= flagMalformed
	}
}

func twoDigits(s string) (value int, rest string) {
	for i := 0; i < 2 && s != "" && isDigit(s[0]); i++ {
		value, s = value*10+int(s[0]-'0'), s[1:]
	}
	return value, s
}

func (c *conversion) has(flag formatFlags) bool { return c.flags&flag != 0 }

func (c *conversion) allow(L *lua.State, flags formatFlags) {
	if c.has(^flags) {
		L.Errorf("invalid conversion specification: '%s'", c.text)
	}
}

func stringFormat(L *lua.State, args lua.Args) lua.Value {
	format := args.String(1)
	b := takeBuffer(L)
	defer b.release()
	for i, n := 0, 1; i < len(format); {
		switch {
		case format[i] != '%':
			b.addByte(format[i])
			i++
		case byteOrZero(format, i+1) == '%':
			b.addByte('%')
			i += 2
		default:
			if n++; n > len(args) {
				args.Errorf(n, "no value")
			}
			var c conversion
			c.parse(L, format[i:])
			c.convert(b, args, n)
			i += len(c.text)
		}
	}
	return b.result()
}

func (c *conversion) convert(b *buffer, args lua.Args, n int) {
	L := b.L
	b.reserve(maxConverted)
	switch c.verb {
	case 'd', 'i':
		i := args.Int(n)
		c.allow(L, signedFlags)
		c.addInteger(b, c.sign(i < 0), uint64(max(i, -i)), 10)
	case 'u':
		i := args.Int(n)
		c.allow(L, unsignedFlags)
		c.addInteger(b, "", uint64(i), 10)
	case 'o', 'x', 'X':
		i := args.Int(n)
		c.allow(L, unsignedFlags|flagAlternate)
		c.addBits(b, uint64(i))
	case 'a', 'A':
		c.allow(L, floatFlags)
		c.addFloat(b, args.Number(n))
	case 'e', 'E', 'f', 'g', 'G':
		f := args.Number(n)
		c.allow(L, floatFlags)
		c.addFloat(b, f)
	case 'c':
		c.allow(L, flagLeft)
		c.addPadded(b, lua.ByteString(byte(args.Int(n))).String())
	case 'p':
		c.allow(L, flagLeft)
		c.addPadded(b, addressText(args.Get(n)))
	case 'q':
		if c.text != "%q" {
			L.Errorf("specifier '%%q' cannot have modifiers")
		}
		if !addLiteral(b, args.Get(n)) {
			args.Errorf(n, "value has no literal form")
		}
	case 's':
		c.addString(b, args, n)
	default:
		L.Errorf("invalid conversion '%s' to 'format'", strings.TrimSuffix(c.text, "\x00"))
	}
}

func addressText(v lua.Value) string {
	if v.Address() == 0 {
		return "(null)"
	}
	return "0x" + strconv.FormatUint(v.Address(), 16)
}

func (c *conversion) addString(b *buffer, args lua.Args, n int) {
	v := args.Get(n)
	if c.text == "%s" && isPlainText(b.L, v) {
		b.addText(v)
		return
	}
	s := b.L.ToString(v)
	if c.text != "%s" && strings.IndexByte(s, 0) >= 0 {
		args.Errorf(n, "string contains zeros")
	}
	c.allow(b.L, flagLeft|flagPrecision)
	if c.has(flagPrecision) {
		s = s[:min(len(s), c.precision)]
	}
	c.addPadded(b, s)
}

func (c *conversion) addPadded(b *buffer, s string) {
	start := len(b.bytes)
	b.add(s)
	c.pad(b, start, start, false)
}

// pad widens what was added from start on. Zeros go before the digits, after any
// sign or prefix.
func (c *conversion) pad(b *buffer, start, digits int, mayUseZeros bool) {
	switch missing := c.width - (len(b.bytes) - start); {
	case missing <= 0:
	case c.has(flagLeft):
		b.addRepeated(' ', missing)
	case c.has(flagZeros) && mayUseZeros:
		b.insert(digits, '0', missing)
	default:
		b.insert(start, ' ', missing)
	}
}

// insert puts count copies of c before the byte at an offset.
func (b *buffer) insert(at int, c byte, count int) {
	b.reserve(count)
	b.bytes = b.bytes[:len(b.bytes)+count]
	copy(b.bytes[at+count:], b.bytes[at:])
	for i := range count {
		b.bytes[at+i] = c
	}
}

func (c *conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.has(flagPlus):
		return "+"
	case c.has(flagSpace):
		return " "
	}
	return ""
}

func (c *conversion) addBits(b *buffer, value uint64) {
	start, prefix := len(b.bytes), ""
	if c.verb == 'o' {
		c.addInteger(b, prefix, value, 8)
		return
	}
	if c.has(flagAlternate) && value != 0 {
		prefix = "0x"
	}
	c.addInteger(b, prefix, value, 16)
	c.matchCase(b.bytes[start:])
}

func (c *conversion) addInteger(b *buffer, prefix string, magnitude uint64, base int) {
	start := len(b.bytes)
	b.add(prefix)
	digits := len(b.bytes)
	if magnitude != 0 || !c.has(flagPrecision) {
		b.bytes = strconv.AppendUint(b.bytes, magnitude, base)
	}
	if missing := c.precision - (len(b.bytes) - digits); missing > 0 {
		b.insert(digits, '0', missing)
	}
	if base == 8 && c.has(flagAlternate) && (len(b.bytes) == digits || b.bytes[digits] != '0') {
		b.insert(digits, '0', 1)
	}
	c.pad(b, start, digits, !c.has(flagPrecision))
}

// matchCase puts text in upper case if the verb is.
func (c *conversion) matchCase(text []byte) {
	if c.verb >= 'a' {
		return
	}
	for i, letter := range text {
		if letter-'a' < 26 {
			text[i] -= 'a' - 'A'
		}
	}
}

// addLiteral adds source text that gives v back, if there is any.
func addLiteral(b *buffer, v lua.Value) bool {
	i, _ := v.AsInt()
	f, _ := v.AsNumber()
	switch {
	case v.IsString():
		addQuoted(b, v.String())
	case v.IsInt() && i == math.MinInt64: // in decimal it would be read as a float
		b.add("0x8000000000000000")
	case v.IsInt(), v.IsNil(), v.Type() == lua.TypeBoolean:
		b.add(v.String())
	case !v.IsFloat():
		return false
	case math.IsNaN(f):
		b.add("(0/0)")
	case math.IsInf(f, 1):
		b.add("1e9999")
	case math.IsInf(f, -1):
		b.add("-1e9999")
	default:
		(&conversion{verb: 'a'}).addFloat(b, f)
	}
	return true
}

func addQuoted(b *buffer, s string) {
	b.addByte('"')
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\' || c == '\n':
			b.addByte('\\')
			b.addByte(c)
		case classes['c'].has(c):
			var escape conversion
			if isDigit(byteOrZero(s, i+1)) {
				escape.precision = 3
			}
			b.reserve(len(`\255`))
			escape.addInteger(b, `\`, uint64(c), 10)
		default:
			b.addByte(c)
		}
	}
	b.addByte('"')
}
