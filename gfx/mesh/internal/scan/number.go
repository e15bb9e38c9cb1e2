package scan

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// maxDigits is how many decimal digits always fit an int64.
const maxDigits = 18

// powersOfTen are those that a float64 holds exactly.
var powersOfTen = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// Float reads the line's next word as a number, which may be infinite or NaN.
// The result is within two units in the last place. A comma may stand for the
// point, as programs write it in many countries.
func (s *Scanner) Float() (float64, error) {
	text, offset := s.text, s.offset
	if offset < len(text) && text[offset] == ' ' {
		offset++
	}
	sign := 1.0
	if offset < len(text) && text[offset] == '-' {
		sign = -1
		offset++
	}
	start := offset
	mantissa, offset := appendDigits(0, text, offset)
	digits, exponent := offset-start, 0
	if offset < len(text) && (text[offset] == '.' || text[offset] == ',') {
		start = offset + 1
		mantissa, offset = appendDigits(mantissa, text, start)
		exponent = start - offset
		digits -= exponent
	}
	if offset < len(text) && text[offset]|0x20 == 'e' {
		after := Scanner{text: text, offset: offset + 1}
		if written, ok := after.Digits(); ok {
			exponent, offset = exponent+written, after.offset
		}
	}
	if digits == 0 || digits > maxDigits || exponent <= -len(powersOfTen) || exponent >= len(powersOfTen) ||
		!s.endsWordAt(offset) {
		return s.unusualFloat()
	}
	s.offset = offset
	if exponent > 0 {
		return sign * float64(mantissa) * powersOfTen[exponent], nil
	}
	return sign * float64(mantissa) / powersOfTen[-exponent], nil
}

// appendDigits appends the decimal digits at offset to number, and returns the
// offset after them.
func appendDigits(number int64, text []byte, offset int) (int64, int) {
	for ; offset < len(text) && text[offset]-'0' < 10; offset++ {
		number = number*10 + int64(text[offset]-'0')
	}
	return number, offset
}

func (s *Scanner) unusualFloat() (float64, error) {
	start := s.offset
	if !s.More() {
		return 0, errors.New("a number is missing")
	}
	if s.offset > start+1 || s.offset > start && s.text[start] != ' ' {
		return s.Float() // only the blanks were unusual
	}
	start = s.offset
	word := s.Word()
	// Microsoft's C library writes 1.#INF, -1.#IND, 1.#QNAN and -nan(ind).
	if unsigned := bytes.TrimLeft(word, "+-"); hasAnyPrefix(unsigned, "1.#I", "1.#Q", "1.#S", "nan", "NaN", "NAN", "1,#") {
		return math.NaN(), nil
	}
	word, _, _ = bytes.Cut(word, []byte("#"))
	s.offset = start + len(word)
	// A comma after a number only parts it from the next.
	number, err := strconv.ParseFloat(strings.Replace(strings.TrimSuffix(string(word), ","), ",", ".", 1), 64)
	switch {
	case err == nil || errors.Is(err, strconv.ErrRange):
		return number, nil
	case bytes.ContainsRune(word, ','):
		return 0, fmt.Errorf("%s is not a number (write spaces between numbers)", Quote(word))
	}
	return 0, fmt.Errorf("%s is not a number", Quote(word))
}

func hasAnyPrefix(word []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if bytes.HasPrefix(word, []byte(prefix)) {
			return true
		}
	}
	return false
}

// Digits reads a whole number, with or without a sign, at the current byte. It
// skips no blanks, and leaves whatever follows the digits.
func (s *Scanner) Digits() (int, bool) {
	text, start := s.text, s.offset
	negative := false
	if start < len(text) && (text[start] == '-' || text[start] == '+') {
		negative = text[start] == '-'
		start++
	}
	number, end := appendDigits(0, text, start)
	if end == start || end-start > maxDigits {
		return 0, false
	}
	s.offset = end
	if negative {
		number = -number
	}
	return int(number), true
}

// Quote returns the start of a word from a file, fit for an error message.
func Quote(word []byte) string {
	const limit = 40
	if len(word) > limit {
		return strconv.Quote(string(word[:limit])) + "…"
	}
	return strconv.Quote(string(word))
}
