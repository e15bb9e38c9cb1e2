package shader

import "cmp"

// This file refuses code that would end the process inside a device's compiler, which has no limits of its own.

const (
	// maxStatementDepth limits nested blocks, counting each "else if" as one more and each loop as loopDepth.
	maxStatementDepth = 1024
	loopDepth         = 16
	// maxElements limits an array outside a storage buffer, which each invocation would have to hold.
	maxElements = 1 << 17
	// maxInlined limits the tokens in main once every call is replaced by its function, as compilers do.
	maxInlined = 1 << 21
)

func (c *code) measure() error {
	return cmp.Or(c.checkExpressions(), c.checkStatements(), c.checkArrays(), c.checkCalls())
}

// MaxExpressionDepth limits how deep an expression's tree can be. A device's compiler walks the
// tree on the C stack, and dies with the process if that overflows; Mesa does on a long sum.
const MaxExpressionDepth = 4096

// bracket measures the operand being read inside one pair of brackets. Each of its own tokens may
// add a level above the deepest pair within it. Operands that commas separate lie side by side.
type bracket struct{ tokens, inner, earlier int }

func (b bracket) depth() int { return max(b.tokens+b.inner, b.earlier) }

func (c *code) checkExpressions() error {
	var (
		current bracket
		outer   []bracket
	)
	for _, t := range c.tokens {
		switch t.text {
		case "(", "[":
			current.tokens++
			outer, current = append(outer, current), bracket{}
		case ")", "]":
			if last := len(outer) - 1; last >= 0 {
				inner := current.depth()
				outer, current = outer[:last], outer[last]
				current.inner = max(current.inner, inner)
			}
		case ",", ";", "{", "}":
			current = bracket{earlier: current.depth()}
		default:
			current.tokens++
		}
		if len(outer)+current.depth() > MaxExpressionDepth {
			return errorAt(c.source, t, "an expression is more than %d tokens deep; split it into statements", MaxExpressionDepth)
		}
	}
	return nil
}

func (c *code) checkStatements() error {
	var outer []int // the depth before each open block
	base, depth, brackets := 0, 0, 0
	for i, t := range c.tokens {
		switch t.text {
		case "{":
			outer, base = append(outer, base, depth), depth+1
			depth = base
		case "if":
			depth++
		case "for", "while":
			depth += loopDepth
		case "}":
			if last := len(outer) - 2; last >= 0 {
				outer, base, depth = outer[:last], outer[last], outer[last+1]
			}
		}
		brackets = max(brackets+nesting(t.text, "(", ")"), 0)
		if (t.text == ";" && brackets == 0 || t.text == "}") && word(c.tokens, i+1) != "else" {
			depth = base
		}
		if depth > maxStatementDepth {
			return errorAt(c.source, t, "statements nest more than %d deep, counting each else if as 1 and each loop as %d", maxStatementDepth, loopDepth)
		}
	}
	return nil
}

func (c *code) checkArrays() error {
	inBuffer := false // or in a struct, which may be for one
	for i, t := range c.tokens {
		inBuffer = t.text == "buffer" || t.text == "struct" || inBuffer && t.text != "}"
		before := word(c.tokens, i-1)
		if inBuffer || word(c.tokens, i+1) != "[" || !isIdentifier(t.text) ||
			!builtInType.MatchString(t.text) && (!isIdentifier(before) || before == "return" || before == "else") {
			continue
		}
		elements := int64(1)
		for rest := c.tokens[i+1:]; word(rest, 0) == "["; rest = rest[min(len(upTo(rest[1:], "]", "["))+2, len(rest)):] {
			length, _ := c.subscript(rest)
			if elements *= max(length, 1); elements > maxElements {
				return errorAt(c.source, t, "an array has more than %d elements; keep them in a buffer or a texture", maxElements)
			}
		}
	}
	return nil
}

// function is all those of one name.
type function struct {
	name   token
	bodies [][]token
	size   int // 0 until it is known
}

func (c *code) checkCalls() error {
	functions := map[string]*function{}
	var name token
	start, braces, brackets := 0, 0, 0
	for i, t := range c.tokens {
		if braces == 0 && brackets == 0 && word(c.tokens, i+1) == "(" {
			name = t
		}
		if braces == 0 && t.text == "{" {
			start = i
		}
		braces, brackets = max(braces+nesting(t.text, "{", "}"), 0), max(brackets+nesting(t.text, "(", ")"), 0)
		if braces == 0 && t.text == "}" && word(c.tokens, start-1) == ")" {
			f := cmp.Or(functions[name.text], &function{name: name})
			f.bodies, functions[name.text], start = append(f.bodies, c.tokens[start:i]), f, 0
		}
	}
	if main := functions["main"]; main != nil && main.inlinedSize(functions, 0) > maxInlined {
		return errorAt(c.source, main.name, "with its calls inlined, main has more than %d tokens, or they nest more than %d deep", maxInlined, maxStatementDepth)
	}
	return nil
}

// inlinedSize stops counting past maxInlined. Of overloads it takes the largest.
func (f *function) inlinedSize(functions map[string]*function, depth int) int {
	if depth > maxStatementDepth {
		return maxInlined + 1
	}
	if f.size != 0 {
		return f.size
	}
	f.size = 1 // what an overload that calls another finds
	largest := 1
	for _, body := range f.bodies {
		size := len(body)
		for i, t := range body {
			if callee := functions[t.text]; callee != nil && word(body, i+1) == "(" && size <= maxInlined {
				size += callee.inlinedSize(functions, depth+1)
			}
		}
		largest = max(largest, min(size, maxInlined+1))
	}
	f.size = largest
	return largest
}
