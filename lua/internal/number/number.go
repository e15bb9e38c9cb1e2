// Package number holds Lua's rules for numbers: their text, and the operations
// in which Lua differs from Go. The lexer, the constant folder, the VM and the
// library share it, so that they cannot disagree.
package number

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
)

// Number is an integer or a float.
type Number struct {
	IsFloat bool
	Int     int64
	Float   float64
}

// Parse converts a numeral, with an optional sign and surrounding white space.
// Hexadecimal integers wrap around; decimal ones that do not fit become floats.
func Parse(s string) (Number, bool) {
	s = TrimSpace(s)
	digits, negative := cutSign(s)
	hex := len(digits) > 2 && digits[0] == '0' && digits[1]|0x20 == 'x'
	if hex {
		digits = digits[2:]
	}
	if n, ok := parseInt(digits, hex, negative); ok {
		return Number{Int: n}, true
	}
	// Go's syntax is wider than Lua's by "inf", "nan" and underscores.
	if digits == "" || digits[0]|0x20 == 'i' || digits[0]|0x20 == 'n' || strings.IndexByte(digits, '_') >= 0 {
		return Number{}, false
	}
	if hex && !strings.ContainsAny(digits, "pP") {
		s += "p0"
	}
	f, err := strconv.ParseFloat(s, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return Number{}, false
	}
	return Number{IsFloat: true, Float: f}, true
}

// TrimSpace removes what C counts as white space from both ends.
func TrimSpace(s string) string {
	isSpace := func(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

func cutSign(s string) (rest string, negative bool) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

func parseInt(digits string, hex, negative bool) (int64, bool) {
	limit := uint64(math.MaxInt64)
	if negative {
		limit++
	}
	var n uint64
	for i := range len(digits) {
		digit, ok := HexDigit(digits[i])
		switch {
		case !ok:
			return 0, false
		case hex:
			n = n<<4 | uint64(digit)
		case digit > 9 || n > (limit-uint64(digit))/10:
			return 0, false
		default:
			n = n*10 + uint64(digit)
		}
	}
	if negative {
		n = -n
	}
	return int64(n), digits != ""
}

// HexDigit returns the value of a hexadecimal digit.
func HexDigit(c byte) (byte, bool) {
	if c-'0' < 10 {
		return c - '0', true
	}
	letter := c | 0x20 - 'a'
	return letter + 10, letter < 6
}

// AppendFloat appends f as tostring shows it: C's "%.14g", with ".0" added to
// what would look like an integer.
func AppendFloat(dst []byte, f float64) []byte {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		if math.Signbit(f) {
			dst = append(dst, '-')
		}
		if math.IsNaN(f) {
			return append(dst, "nan"...)
		}
		return append(dst, "inf"...)
	}
	start := len(dst)
	dst = strconv.AppendFloat(dst, f, 'g', 14, 64)
	if !bytes.ContainsAny(dst[start:], ".e") {
		dst = append(dst, ".0"...)
	}
	return dst
}
