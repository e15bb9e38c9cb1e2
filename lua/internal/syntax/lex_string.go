package syntax

import (
	"fmt"
	"math"
	"strings"

	"github.com/luagfx/luagfx/lua/internal/number"
)

// longBracket looks for bracket, some equal signs and bracket again, and counts the signs.
func (l *lexer) longBracket(bracket byte) (level int, ok bool) {
	if l.peek(0) != bracket {
		return 0, false
	}
	for l.peek(1+level) == '=' {
		level++
	}
	return level, l.peek(1+level) == bracket
}

func (l *lexer) longString(t *token) {
	level, ok := l.longBracket('[')
	if !ok {
		panic(l.newError("invalid long string delimiter", quote(l.source[l.offset:][:1+level])))
	}
	t.kind, t.opening = tokenString, l.source[l.offset:][:level+2]
	l.longText(level, "string")
	t.text, t.closing = l.intern(string(l.decoded)), l.source[l.offset-level-2:l.offset]
}

// longText decodes what lies between long brackets, and passes both.
func (l *lexer) longText(level int, what string) {
	firstLine := l.line
	l.offset += level + 2
	if isNewline(l.peek(0)) {
		l.skipNewline()
	}
	l.decoded = l.decoded[:0]
	for !l.atEnd() {
		if closing, ok := l.longBracket(']'); ok && closing == level {
			l.offset += level + 2
			return
		}
		if c := l.peek(0); isNewline(c) {
			l.skipNewline()
			l.decoded = append(l.decoded, '\n')
		} else {
			l.offset++
			l.decoded = append(l.decoded, c)
		}
	}
	message := fmt.Sprintf("unfinished long %s (starting at line %d)", what, firstLine)
	panic(l.newError(message, tokenEOF.String()))
}

func (l *lexer) shortString(t *token) {
	delimiter := l.source[l.offset:][:1]
	l.offset++
	// The delimiter stays in front of the value for the sake of messages.
	l.decoded = append(l.decoded[:0], delimiter...)
	for {
		switch c := l.peek(0); {
		case l.atEnd():
			panic(l.newError("unfinished string", tokenEOF.String()))
		case isNewline(c):
			panic(l.newError("unfinished string", quote(string(l.decoded))))
		case c == '\\':
			l.escape()
		case c == delimiter[0]:
			l.offset++
			*t = token{kind: tokenString, text: l.intern(string(l.decoded[1:])), opening: delimiter, closing: delimiter}
			return
		default:
			l.offset++
			l.decoded = append(l.decoded, c)
		}
	}
}

func (l *lexer) escape() {
	const letters, meanings = `abfnrtv\"'`, "\a\b\f\n\r\t\v\\\"'"
	start := l.offset
	l.offset++
	switch c := l.peek(0); {
	case l.atEnd(): // The caller reports the unfinished string.
	case isNewline(c):
		l.skipNewline()
		l.decoded = append(l.decoded, '\n')
	case isDigit(c):
		value := 0
		for ; l.offset <= start+3 && isDigit(l.peek(0)); l.offset++ {
			value = value*10 + int(l.peek(0)-'0')
		}
		l.checkEscape(value <= math.MaxUint8, start, "decimal escape too large")
		l.decoded = append(l.decoded, byte(value))
	case c == 'x':
		l.offset++
		high := l.hexDigit(start)
		l.decoded = append(l.decoded, high<<4|l.hexDigit(start))
	case c == 'u':
		l.offset++
		l.decoded = appendUTF8(l.decoded, l.codePoint(start))
	case c == 'z':
		l.offset++
		l.skipSpace()
	default:
		i := strings.IndexByte(letters, c)
		l.checkEscape(i >= 0, start, "invalid escape sequence")
		l.offset++
		l.decoded = append(l.decoded, meanings[i])
	}
}

// checkEscape blames the escape that began at start, up to and including the current byte.
func (l *lexer) checkEscape(ok bool, start int, message string) {
	if !ok {
		escape := l.source[start:min(l.offset+1, len(l.source))]
		panic(l.newError(message, quote(string(l.decoded)+escape)))
	}
}

func (l *lexer) hexDigit(start int) byte {
	digit, ok := number.HexDigit(l.peek(0))
	l.checkEscape(ok, start, "hexadecimal digit expected")
	l.offset++
	return digit
}

func (l *lexer) codePoint(start int) uint32 {
	l.checkEscape(l.peek(0) == '{', start, "missing '{'")
	l.offset++
	value := uint32(l.hexDigit(start))
	for digit, ok := number.HexDigit(l.peek(0)); ok; digit, ok = number.HexDigit(l.peek(0)) {
		l.checkEscape(value <= math.MaxInt32>>4, start, "UTF-8 value too large")
		value = value<<4 | uint32(digit)
		l.offset++
	}
	l.checkEscape(l.peek(0) == '}', start, "missing '}'")
	l.offset++
	return value
}

// appendUTF8 encodes up to 31 bits, surrogates too, which unicode/utf8 refuses.
func appendUTF8(dst []byte, value uint32) []byte {
	if value < 0x80 {
		return append(dst, byte(value))
	}
	following := 1
	for value>>(5*following+6) != 0 {
		following++
	}
	dst = append(dst, ^byte(0x7f>>following)|byte(value>>(6*following)))
	for i := following - 1; i >= 0; i-- {
		dst = append(dst, 0x80|byte(value>>(6*i))&0x3f)
	}
	return dst
}
