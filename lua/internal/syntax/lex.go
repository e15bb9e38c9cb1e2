package syntax

import (
	"strings"

	"github.com/luagfx/luagfx/lua/internal/number"
)

// lexer splits source into tokens. Names and strings are copied, so that a
// compiled function does not keep its source alive, and equal ones share a copy.
type lexer struct {
	source, chunkName string
	offset            int
	// line is that of the byte at offset.
	line     int32
	interned map[string]string
	// decoded is the value so far of the string being read.
	decoded []byte
}

func newLexer(source, chunkName string) lexer {
	return lexer{source: source, chunkName: chunkName, line: 1, interned: map[string]string{}}
}

func (l *lexer) newError(message, near string) *Error {
	return &Error{ChunkName: l.chunkName, Line: int(l.line), Message: message, Near: near}
}

func (l *lexer) intern(text string) string {
	shared, ok := l.interned[text]
	if !ok {
		shared = strings.Clone(text)
		l.interned[shared] = shared
	}
	return shared
}

// peek returns the byte that lies some way ahead, or 0 past the end.
func (l *lexer) peek(ahead int) byte {
	if at := l.offset + ahead; at < len(l.source) {
		return l.source[at]
	}
	return 0
}

func (l *lexer) atEnd() bool { return l.offset >= len(l.source) }

func isDigit(c byte) bool   { return c-'0' < 10 }
func isLetter(c byte) bool  { return c|0x20-'a' < 26 || c == '_' }
func isNewline(c byte) bool { return c == '\n' || c == '\r' }

// skipNewline passes one of "\n", "\r", "\n\r" and "\r\n".
func (l *lexer) skipNewline() {
	if second := l.peek(1); isNewline(second) && second != l.peek(0) {
		l.offset++
	}
	l.offset++
	l.line++
}

func (l *lexer) skipSpace() {
	for {
		switch l.peek(0) {
		case '\n', '\r':
			l.skipNewline()
		case ' ', '\t', '\v', '\f':
			l.offset++
		default:
			return
		}
	}
}

func (l *lexer) skipComment() {
	l.offset += len("--")
	if level, ok := l.longBracket('['); ok {
		l.longText(level, "comment")
		return
	}
	for !l.atEnd() && !isNewline(l.source[l.offset]) {
		l.offset++
	}
}

// scan reads the next token into t.
func (l *lexer) scan(t *token) {
	for l.skipSpace(); l.peek(0) == '-' && l.peek(1) == '-'; l.skipSpace() {
		l.skipComment()
	}
	*t = token{}
	switch c := l.peek(0); {
	case l.atEnd():
		t.kind = tokenEOF
	case isLetter(c):
		l.word(t)
	case isDigit(c) || c == '.' && isDigit(l.peek(1)):
		l.numeral(t)
	case c == '"' || c == '\'':
		l.shortString(t)
	case c == '[' && (l.peek(1) == '[' || l.peek(1) == '='):
		l.longString(t)
	default:
		t.kind = l.symbol()
	}
}

func (l *lexer) symbol() kind {
	longest, length := kind(l.peek(0)), 1
	if strings.IndexByte("/.=<>:", l.peek(1)) >= 0 {
		for k := tokenFloorDivide; k <= tokenDoubleColon; k++ {
			if strings.HasPrefix(l.source[l.offset:], spellings[k]) {
				longest, length = k, len(spellings[k])
			}
		}
	}
	l.offset += length
	return longest
}

func (l *lexer) word(t *token) {
	start := l.offset
	for isLetter(l.peek(0)) || isDigit(l.peek(0)) {
		l.offset++
	}
	text := l.source[start:l.offset]
	if keyword, ok := keywords[text]; ok {
		t.kind = keyword
		return
	}
	t.kind, t.text = tokenName, l.intern(text)
}

// numeral takes all that could belong to a number, and one letter touching it,
// so that "3x" is an error and not two tokens.
func (l *lexer) numeral(t *token) {
	start := l.offset
	if l.peek(0) == '.' {
		l.offset++
	}
	exponent := byte('e')
	if l.peek(0) == '0' && l.peek(1)|0x20 == 'x' {
		exponent = 'p'
		l.offset += len("0x")
	}
	for {
		c := l.peek(0)
		if _, isHex := number.HexDigit(c); !isHex && c != '.' && c|0x20 != exponent {
			break
		}
		l.offset++
		if sign := l.peek(0); c|0x20 == exponent && (sign == '+' || sign == '-') {
			l.offset++
		}
	}
	if isLetter(l.peek(0)) {
		l.offset++
	}
	t.kind, t.text = tokenNumber, l.source[start:l.offset]
	var ok bool
	if t.number, ok = number.Parse(t.text); !ok {
		panic(l.newError("malformed number", t.near()))
	}
}
