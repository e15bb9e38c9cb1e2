package syntax

import (
	"fmt"

	"github.com/luagfx/luagfx/lua/internal/number"
)

// kind classifies a token. Below tokenAnd, it is the token's only byte.
type kind int

const (
	tokenAnd kind = iota + 256
	tokenBreak
	tokenDo
	tokenElse
	tokenElseif
	tokenEnd
	tokenFalse
	tokenFor
	tokenFunction
	tokenGoto
	tokenIf
	tokenIn
	tokenLocal
	tokenNil
	tokenNot
	tokenOr
	tokenRepeat
	tokenReturn
	tokenThen
	tokenTrue
	tokenUntil
	tokenWhile

	tokenFloorDivide
	tokenConcat
	tokenDots
	tokenEqual
	tokenGreaterEqual
	tokenLessEqual
	tokenNotEqual
	tokenShiftLeft
	tokenShiftRight
	tokenDoubleColon

	tokenEOF
	tokenNumber
	tokenName
	tokenString
)

var spellings = [...]string{
	tokenAnd: "and", tokenBreak: "break", tokenDo: "do", tokenElse: "else",
	tokenElseif: "elseif", tokenEnd: "end", tokenFalse: "false", tokenFor: "for",
	tokenFunction: "function", tokenGoto: "goto", tokenIf: "if", tokenIn: "in",
	tokenLocal: "local", tokenNil: "nil", tokenNot: "not", tokenOr: "or",
	tokenRepeat: "repeat", tokenReturn: "return", tokenThen: "then", tokenTrue: "true",
	tokenUntil: "until", tokenWhile: "while",
	tokenFloorDivide: "//", tokenConcat: "..", tokenDots: "...", tokenEqual: "==",
	tokenGreaterEqual: ">=", tokenLessEqual: "<=", tokenNotEqual: "~=",
	tokenShiftLeft: "<<", tokenShiftRight: ">>", tokenDoubleColon: "::",
	tokenEOF: "<eof>", tokenNumber: "<number>", tokenName: "<name>", tokenString: "<string>",
}

var keywords = func() map[string]kind {
	words := map[string]kind{}
	for k := tokenAnd; k <= tokenWhile; k++ {
		words[spellings[k]] = k
	}
	return words
}()

// String words the kind as messages do.
func (k kind) String() string {
	switch {
	case k >= tokenEOF:
		return spellings[k]
	case k >= tokenAnd:
		return "'" + spellings[k] + "'"
	case k >= ' ' && k <= '~':
		return fmt.Sprintf("'%c'", rune(k))
	}
	return fmt.Sprintf(`'<\%d>'`, int(k))
}

type token struct {
	kind kind
	// text is a name, a numeral or the value of a string.
	text string
	// opening and closing are a string's delimiters.
	opening, closing string
	number           number.Number
}

// near words the token for the end of a message. Lua does not mention a zero byte.
func (t *token) near() string {
	switch t.kind {
	case 0:
		return ""
	case tokenName, tokenNumber, tokenString:
		return quote(t.opening + t.text + t.closing)
	}
	return t.kind.String()
}
