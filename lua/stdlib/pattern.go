package stdlib

// A pattern is compiled into a list of items. Having no alternatives, it opens
// and closes its captures in one order only, so their numbers are settled here and
// backtracking has nothing to undo. Lua reports a malformed piece only if a match
// gets that far, so such a piece becomes an item too.

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/luagfx/luagfx/lua"
)

const maxCaptures = 32

type itemKind uint8

const (
	// These take at least one byte, and the first is in the item's set.
	itemLiteral itemKind = iota
	itemOne
	itemOneOrMore
	itemBalanced

	itemZeroOrMore
	itemFewest
	itemOptional
	itemOpen
	itemClose
	itemBackReference
	itemFrontier
	itemSubjectEnd
	itemMalformed
	itemAccept
)

type item struct {
	kind    itemKind
	capture uint8
	// final says of a repetition that giving bytes back cannot help what follows.
	final bool
	set   byteSet
	// text is a literal, the two delimiters of %b, or an error message.
	text string
	// follower is the set that the rest of a match must start with.
	follower *byteSet
}

// itemSize is about what an item takes, for the memory limit.
const itemSize = 64

func (it *item) consumes() bool { return it.kind <= itemBalanced }

func (it *item) repeats() bool {
	return it.kind == itemOneOrMore || it.kind >= itemZeroOrMore && it.kind <= itemOptional
}

type pattern struct {
	source   string
	items    []item
	anchored bool
	// first is the first item that is not a capture's parenthesis.
	first    *item
	captures int
	// These have a bit for each capture that is "()", and each that is never closed.
	positions, unclosed uint32
}

type patternCompiler struct {
	*pattern
	L    *lua.State
	rest string
}

// compile makes p the pattern of source, in the room that its items already have.
func (p *pattern) compile(L *lua.State, source string) *pattern {
	*p = pattern{source: source, items: p.items[:0]}
	c := patternCompiler{pattern: p, L: L}
	c.rest, c.anchored = strings.CutPrefix(source, "^")
	for c.rest != "" {
		if problem := c.next(); problem != "" {
			c.emit(itemMalformed).text = problem
			break
		}
	}
	c.emit(itemAccept)
	p.link()
	return p
}

// clone returns a copy with no spare room.
func (p *pattern) clone() *pattern {
	twin := *p
	twin.items = slices.Clone(p.items)
	twin.link()
	return &twin
}

// emit adds an item, for the caller to fill in.
func (c *patternCompiler) emit(kind itemKind) *item {
	if len(c.items) == cap(c.items) {
		checkSize(c.L, 2*len(c.items)*itemSize)
	}
	c.items = append(c.items, item{})
	it := &c.items[len(c.items)-1]
	it.kind = kind
	return it
}

func (c *patternCompiler) emitText(kind itemKind, text string) {
	it := c.emit(kind)
	it.text = text
	it.set.add(text[0])
}

// link tells each item what must follow it.
func (p *pattern) link() {
	next := &p.items[len(p.items)-1]
	for i := len(p.items) - 2; i >= 0; i-- {
		it := &p.items[i]
		if it.repeats() {
			it.final = next.kind == itemAccept || next.kind == itemSubjectEnd || next.consumes() && !next.set.overlaps(&it.set)
			if next.consumes() {
				it.follower = &next.set
			}
		}
		if it.kind != itemOpen && it.kind != itemClose {
			next = it
		}
	}
	p.first = next
}

// next compiles one piece, or says what is wrong with it.
func (c *patternCompiler) next() (problem string) {
	switch rest := c.rest; {
	case plainBytes.has(rest[0]):
		c.literal()
	case rest[0] == '(':
		return c.openCapture()
	case rest[0] == ')':
		c.rest = rest[1:]
		return c.closeCapture()
	case rest == "$":
		c.rest = ""
		c.emit(itemSubjectEnd)
	case strings.HasPrefix(rest, "%b"):
		if len(rest) < 4 {
			return "malformed pattern (missing arguments to '%b')"
		}
		c.rest = rest[4:]
		c.emitText(itemBalanced, rest[2:4])
	case strings.HasPrefix(rest, "%f"):
		if c.rest = rest[2:]; !strings.HasPrefix(c.rest, "[") {
			return "missing '[' after '%f' in pattern"
		}
		return c.bracket(itemFrontier)
	case len(rest) > 1 && rest[0] == '%' && isDigit(rest[1]):
		index := rest[1] - '1'
		if int(index) >= c.captures || c.unclosed>>index&1 != 0 {
			return "invalid capture index %" + strconv.Itoa(int(rest[1]-'0'))
		}
		c.rest = rest[2:]
		c.emit(itemBackReference).capture = index
	default:
		return c.single()
	}
	return ""
}

func (c *patternCompiler) openCapture() (problem string) {
	if c.captures == maxCaptures {
		return "too many captures"
	}
	var isPosition bool
	if c.rest, isPosition = strings.CutPrefix(c.rest[1:], ")"); isPosition {
		c.positions |= 1 << c.captures
	} else {
		c.unclosed |= 1 << c.captures
	}
	c.emit(itemOpen).capture = uint8(c.captures)
	c.captures++
	return ""
}

func (c *patternCompiler) closeCapture() (problem string) {
	if c.unclosed == 0 {
		return "invalid pattern capture"
	}
	innermost := bits.Len32(c.unclosed) - 1
	c.unclosed &^= 1 << innermost
	c.emit(itemClose).capture = uint8(innermost)
	return ""
}

var repetitions = [256]itemKind{'+': itemOneOrMore, '*': itemZeroOrMore, '-': itemFewest, '?': itemOptional}

// literal compiles any one byte and the plain ones that follow it. A repetition mark after
// them takes only the last.
func (c *patternCompiler) literal() {
	end := runEnd(c.rest, 1, &plainBytes)
	if repetitions[byteOrZero(c.rest, end)] != itemLiteral && end > 1 {
		end--
	}
	c.emitText(itemLiteral, c.rest[:end])
	c.rest = c.rest[end:]
	c.repetition()
}

var plainBytes = setOf("^$*+?.([%-)").complement()

// repetition applies the mark that follows the last item, if one does.
func (c *patternCompiler) repetition() {
	if kind := repetitions[byteOrZero(c.rest, 0)]; kind != itemLiteral {
		c.items[len(c.items)-1].kind, c.rest = kind, c.rest[1:]
	}
}

// single compiles what matches one byte, and the repetition mark after it.
func (c *patternCompiler) single() (problem string) {
	switch rest := c.rest; rest[0] {
	case '.':
		c.emit(itemOne).set, c.rest = everyByte, rest[1:]
	case '[':
		if problem = c.bracket(itemOne); problem != "" {
			return problem
		}
	case '%':
		if len(rest) == 1 {
			return "malformed pattern (ends with '%')"
		}
		if classes[rest[1]] == nil {
			c.rest = rest[1:]
			c.literal()
			return ""
		}
		c.emit(itemOne).set, c.rest = *classes[rest[1]], rest[2:]
	default:
		c.literal()
		return ""
	}
	c.repetition()
	return ""
}

func addEscaped(set *byteSet, c byte) {
	if class := classes[c]; class != nil {
		set.addAll(class)
	} else {
		set.add(c)
	}
}

// bracket compiles "[…]". Its first member may be "]".
func (c *patternCompiler) bracket(kind itemKind) (problem string) {
	body, negated := strings.CutPrefix(c.rest[1:], "^")
	end := 0
	for end < len(body) && (end == 0 || body[end] != ']') {
		if body[end] == '%' {
			end++
		}
		end++
	}
	if end >= len(body) {
		return "malformed pattern (missing ']')"
	}
	set := &c.emit(kind).set
	for i := 0; i < end; i++ {
		switch {
		case body[i] == '%':
			i++
			addEscaped(set, body[i])
		case i+2 < end && body[i+1] == '-':
			set.addRange(body[i], body[i+2])
			i += 2
		default:
			set.add(body[i])
		}
	}
	if negated {
		*set = set.complement()
	}
	c.rest = body[end+1:]
	return ""
}
