package stdlib

// A pattern is compiled once into a list of items. Having no alternatives, it opens
// and closes its captures in one order only, so their numbers are settled here and
// backtracking has nothing to undo. Lua reports a malformed piece only if a match
// gets that far, so such a piece becomes an item too.

import (
	"math/bits"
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

type pattern struct {
	items    []item
	anchored bool
	// first is the first item that is not a capture's parenthesis.
	first    *item
	captures int
	// These have a bit for each capture that is "()", and each that is never closed.
	positions, unclosed uint32
}

// patternCache holds the patterns in recent use.
type patternCache struct {
	all map[string]*pattern
	// latest spares most calls the map's hashing. A few of a pattern's bytes choose its entry.
	latest [64]struct {
		source string
		*pattern
	}
}

var patternCacheKey = lua.NewKey[patternCache]()

const (
	maxCachedPatterns = 256
	maxCachedLength   = 256
)

func patternOf(L *lua.State, source string) *pattern {
	if len(source) > maxCachedLength {
		return compilePattern(L, source)
	}
	cache := patternCacheKey.Get(L)
	choice := len(source)
	if choice > 0 {
		choice += 3*int(source[choice/2]) + 7*int(source[choice-1])
	}
	latest := &cache.latest[choice%len(cache.latest)]
	if latest.pattern != nil && latest.source == source {
		return latest.pattern
	}
	p := cache.all[source]
	if p == nil {
		if cache.all == nil || len(cache.all) == maxCachedPatterns {
			cache.all = map[string]*pattern{}
		}
		p = compilePattern(L, source)
		cache.all[source] = p
	}
	latest.source, latest.pattern = source, p
	return p
}

type patternCompiler struct {
	*pattern
	L    *lua.State
	rest string
	// literal collects plain bytes until another kind of item follows.
	literal []byte
}

func compilePattern(L *lua.State, source string) *pattern {
	c := patternCompiler{pattern: &pattern{items: make([]item, 0, min(len(source)+1, 8))}, L: L}
	c.rest, c.anchored = strings.CutPrefix(source, "^")
	for c.rest != "" {
		if problem := c.next(); problem != "" {
			c.emit(item{kind: itemMalformed, text: problem})
			break
		}
	}
	c.emit(item{kind: itemAccept})
	c.link()
	return c.pattern
}

func (c *patternCompiler) emit(it item) {
	if len(c.literal) > 0 {
		text := string(c.literal)
		c.literal = c.literal[:0]
		c.emit(item{kind: itemLiteral, text: text, set: setOf(text[:1])})
	}
	if len(c.items) == cap(c.items) {
		checkSize(c.L, 2*len(c.items)*itemSize)
	}
	c.items = append(c.items, it)
}

// link tells each item what must follow it.
func (c *patternCompiler) link() {
	next := &c.items[len(c.items)-1]
	for i := len(c.items) - 2; i >= 0; i-- {
		it := &c.items[i]
		it.final = next.kind == itemAccept || next.kind == itemSubjectEnd || next.consumes() && !next.set.overlaps(&it.set)
		if next.consumes() {
			it.follower = &next.set
		}
		if it.kind != itemOpen && it.kind != itemClose {
			next = it
		}
	}
	c.first = next
}

// next compiles one piece, or says what is wrong with it.
func (c *patternCompiler) next() (problem string) {
	switch rest := c.rest; {
	case rest[0] == '(':
		return c.openCapture()
	case rest[0] == ')':
		c.rest = rest[1:]
		return c.closeCapture()
	case rest == "$":
		c.rest = ""
		c.emit(item{kind: itemSubjectEnd})
	case strings.HasPrefix(rest, "%b"):
		if len(rest) < 4 {
			return "malformed pattern (missing arguments to '%b')"
		}
		c.rest = rest[4:]
		c.emit(item{kind: itemBalanced, text: rest[2:4], set: setOf(rest[2:3])})
	case strings.HasPrefix(rest, "%f"):
		if c.rest = rest[2:]; !strings.HasPrefix(c.rest, "[") {
			return "missing '[' after '%f' in pattern"
		}
		it := item{kind: itemFrontier}
		if problem = c.bracket(&it.set); problem == "" {
			c.emit(it)
		}
	case len(rest) > 1 && rest[0] == '%' && isDigit(rest[1]):
		index := rest[1] - '1'
		if int(index) >= c.captures || c.unclosed>>index&1 != 0 {
			return "invalid capture index %" + strconv.Itoa(int(rest[1]-'0'))
		}
		c.rest = rest[2:]
		c.emit(item{kind: itemBackReference, capture: index})
	default:
		return c.single()
	}
	return problem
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
	c.emit(item{kind: itemOpen, capture: uint8(c.captures)})
	c.captures++
	return ""
}

func (c *patternCompiler) closeCapture() (problem string) {
	if c.unclosed == 0 {
		return "invalid pattern capture"
	}
	innermost := bits.Len32(c.unclosed) - 1
	c.unclosed &^= 1 << innermost
	c.emit(item{kind: itemClose, capture: uint8(innermost)})
	return ""
}

var repetitions = [256]itemKind{'+': itemOneOrMore, '*': itemZeroOrMore, '-': itemFewest, '?': itemOptional}

// single compiles what matches one byte, and the repetition mark after it.
func (c *patternCompiler) single() (problem string) {
	it, plain, first := item{kind: itemOne}, false, c.rest[0]
	switch first {
	case '.':
		it.set, c.rest = everyByte, c.rest[1:]
	case '[':
		if problem = c.bracket(&it.set); problem != "" {
			return problem
		}
	case '%':
		if len(c.rest) == 1 {
			return "malformed pattern (ends with '%')"
		}
		first, c.rest = c.rest[1], c.rest[2:]
		plain = classes[first] == nil
		addEscaped(&it.set, first)
	default:
		plain, c.rest = true, c.rest[1:]
		it.set.add(first)
	}
	if c.rest != "" && repetitions[c.rest[0]] != itemLiteral {
		it.kind, c.rest = repetitions[c.rest[0]], c.rest[1:]
	} else if plain {
		c.literal = append(c.literal, first)
		return ""
	}
	c.emit(it)
	return ""
}

func addEscaped(set *byteSet, c byte) {
	if class := classes[c]; class != nil {
		set.addAll(class)
	} else {
		set.add(c)
	}
}

// bracket reads "[…]". Its first member may be "]".
func (c *patternCompiler) bracket(set *byteSet) (problem string) {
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
