package syntax

import (
	"fmt"
	"strings"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

// Error is a fault in source text. Its text is that of Lua 5.4.
type Error struct {
	ChunkName string
	Line      int
	Message   string
	// Near is the offending token, already quoted, or "".
	Near string
}

func (e *Error) Error() string {
	text := fmt.Sprintf("%s:%d: %s", bytecode.ChunkID(e.ChunkName), e.Line, e.Message)
	if e.Near != "" {
		text += " near " + e.Near
	}
	return text
}

// Catch, when deferred, turns a panic with an [*Error] into a result. The parser
// and the compiler stop at their first error in that way.
func Catch(result *error) {
	switch cause := recover().(type) {
	case nil:
	case *Error:
		*result = cause
	case refusal:
		*result = cause.err
	default:
		panic(cause)
	}
}

// refusal carries a meter's error out of the parser.
type refusal struct{ err error }

// ErrorAt makes an error for a position in a source that [Parse] has accepted.
// It reads the source again, which spares the tree from keeping tokens.
func ErrorAt(source, chunkName string, at Position, message string) *Error {
	l := newLexer(source, chunkName)
	var next token
	for range at.tokensBefore + 1 {
		l.scan(&next)
	}
	return l.newError(message, next.near())
}

// quote shows source text in a message, which in Lua ends at a zero byte.
func quote(text string) string {
	text, _, _ = strings.Cut(text, "\x00")
	return "'" + text + "'"
}
