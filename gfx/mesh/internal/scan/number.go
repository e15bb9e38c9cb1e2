package scan

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// ErrNoNumber says that a line ends where a number should come.
var ErrNoNumber = errors.New("a number is missing")

// powersOfTen are those that a float64 holds exactly.
var powersOfTen = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// Float reads the line's next word as a number, which may be infinite or NaN.
// The result is within two units in the last place. A comma may stand for the
// point, as programs write it in many countries.
func (s *Scanner) Float() (float64, error) {
	var number [1]float64
	if s.plainFloats(number[:]) == 1 {
		return number[0], nil
	}
	return s.unusualFloat()
}

// Floats reads the numbers that are left on the line, as far as they fit.
func (s *Scanner) Floats(into []float64) (count int, err error) {
	for count = s.plainFloats(into); count < len(into) && s.More(); count++ {
		if into[count], err = s.Float(); err != nil {
			return 0, err
		}
	}
	return count, nil
}

// byteAt ends the text with line breaks.
func byteAt(text []byte, offset uint) byte {
	if offset < uint(len(text)) {
		return text[offset]
	}
	return '\n'
}

// plainFloats reads numbers while they are written as nearly all are. It calls
// nothing, so that its variables stay in registers.
func (s *Scanner) plainFloats(into []float64) (count int) {
	const fullMantissa = 1e17 // further digits would overflow, and change nothing
	text, offset := s.text, uint(s.offset)
	for count = range into {
		b := byteAt(text, offset)
		for ; b == ' '; b = byteAt(text, offset) {
			offset++
		}
		sign := 1.0
		if b == '-' {
			sign, offset = -1, offset+1
		}
		start, mantissa, exponent := offset, 0, 0
		for b = byteAt(text, offset); b-'0' < 10 && mantissa < fullMantissa; b = byteAt(text, offset) {
			mantissa, offset = mantissa*10+int(b-'0'), offset+1
		}
		if b == '.' || b == ',' {
			start, offset = start+1, offset+1
			exponent = int(offset)
			for b = byteAt(text, offset); b-'0' < 10 && mantissa < fullMantissa; b = byteAt(text, offset) {
				mantissa, offset = mantissa*10+int(b-'0'), offset+1
			}
			for exponent -= int(offset); b-'0' < 10; b = byteAt(text, offset) {
				offset++
			}
		}
		if offset == start {
			return count
		}
		if b|0x20 == 'e' {
			direction, written := 1, 0
			switch offset++; byteAt(text, offset) {
			case '-':
				direction, offset = -1, offset+1
			case '+':
				offset++
			}
			for b, start = byteAt(text, offset), offset; b-'0' < 10 && written < 1000; b = byteAt(text, offset) {
				written, offset = written*10+int(b-'0'), offset+1
			}
			exponent += direction * written
		}
		switch {
		case offset == start || b != ' ' && !isBreak(b) && b != '\t':
			return count
		case uint(-exponent) < uint(len(powersOfTen)):
			into[count] = sign * float64(mantissa) / powersOfTen[-exponent]
		case uint(exponent) < uint(len(powersOfTen)):
			into[count] = sign * float64(mantissa) * powersOfTen[exponent]
		default:
			return count
		}
		s.offset = int(offset)
	}
	return len(into)
}

func (s *Scanner) unusualFloat() (float64, error) {
	start := s.offset
	if !s.More() {
		return 0, ErrNoNumber
	}
	if len(bytes.TrimLeft(s.text[start:s.offset], " ")) > 0 {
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

// Quote returns the start of a word from a file, fit for an error message.
func Quote(word []byte) string {
	const limit = 40
	if len(word) > limit {
		return strconv.Quote(string(word[:limit])) + "…"
	}
	return strconv.Quote(string(word))
}
