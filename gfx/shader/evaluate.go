package shader

import (
	"slices"
	"strconv"
	"strings"
)

// operators are those of integer expressions, loosest first. GLSL and its preprocessor agree on them.
var operators = [][]string{{"||"}, {"&&"}, {"|"}, {"^"}, {"&"}, {"==", "!="}, {"<", ">", "<=", ">="}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}}

// evaluator reads an integer expression. After anything else ok is false.
type evaluator struct {
	tokens []token
	lookUp func(name string) (int64, bool)
	ok     bool
}

// evaluate returns the value of an integer expression, and false if it has none.
func evaluate(tokens []token, lookUp func(name string) (int64, bool)) (int64, bool) {
	if len(tokens) > MaxExpressionDepth {
		return 0, false
	}
	e := evaluator{tokens, lookUp, true}
	value := e.binary(0)
	return value, e.ok && len(e.tokens) == 0
}

func (e *evaluator) next() string {
	text := word(e.tokens, 0)
	e.tokens = e.tokens[min(1, len(e.tokens)):]
	return text
}

func (e *evaluator) binary(level int) int64 {
	if level == len(operators) {
		return e.operand()
	}
	value := e.binary(level + 1)
	for e.ok {
		operator := word(e.tokens, 0) // the scanner gives each character a token
		if pair := operator + word(e.tokens, 1); len(pair) == 2 && slices.Contains([]string{"||", "&&", "==", "!=", "<=", ">=", "<<", ">>"}, pair) {
			operator = pair
		}
		if !slices.Contains(operators[level], operator) {
			break
		}
		e.tokens = e.tokens[len(operator):]
		value = e.apply(operator, value, e.binary(level+1))
	}
	return value
}

func (e *evaluator) operand() int64 {
	switch text := e.next(); text {
	case "+", "int", "uint":
		return e.operand()
	case "-":
		return -e.operand()
	case "~":
		return ^e.operand()
	case "!":
		return truth(e.operand() == 0)
	case "(":
		value := e.binary(0)
		e.ok = e.next() == ")" && e.ok
		return value
	default:
		value, err := strconv.ParseInt(strings.TrimRight(text, "uU"), 0, 64)
		ok := err == nil
		if isIdentifier(text) {
			value, ok = e.lookUp(text)
		}
		e.ok = e.ok && ok
		return value
	}
}

func (e *evaluator) apply(operator string, a, b int64) int64 {
	if b == 0 && (operator == "/" || operator == "%") {
		e.ok = false
		return 0
	}
	return operations[operator](a, b)
}

var operations = map[string]func(a, b int64) int64{
	"||": func(a, b int64) int64 { return truth(a != 0 || b != 0) },
	"&&": func(a, b int64) int64 { return truth(a != 0 && b != 0) },
	"|":  func(a, b int64) int64 { return a | b },
	"^":  func(a, b int64) int64 { return a ^ b },
	"&":  func(a, b int64) int64 { return a & b },
	"==": func(a, b int64) int64 { return truth(a == b) },
	"!=": func(a, b int64) int64 { return truth(a != b) },
	"<":  func(a, b int64) int64 { return truth(a < b) },
	">":  func(a, b int64) int64 { return truth(a > b) },
	"<=": func(a, b int64) int64 { return truth(a <= b) },
	">=": func(a, b int64) int64 { return truth(a >= b) },
	"<<": func(a, b int64) int64 { return a << uint64(b) },
	">>": func(a, b int64) int64 { return a >> uint64(b) },
	"+":  func(a, b int64) int64 { return a + b },
	"-":  func(a, b int64) int64 { return a - b },
	"*":  func(a, b int64) int64 { return a * b },
	"/":  func(a, b int64) int64 { return a / b },
	"%":  func(a, b int64) int64 { return a % b },
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
