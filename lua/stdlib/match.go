package stdlib

import (
	"math"
	"strings"

	"github.com/luagfx/luagfx/lua"
)

// maxMatchDepth bounds the captures and repetitions that one match passes, as in C
// Lua, and so the recursion here.
const maxMatchDepth = 200

const noMatch = -1

// span is a range of the subject. No string is longer than its fields can count.
type span struct{ from, to uint32 }

// matcher runs a pattern over a subject.
type matcher struct {
	*pattern
	subject string
	// from and to are the last match.
	from, to int
	spans    [maxCaptures]span
}

// search finds the first match from an offset on, other than one that ends at skipEnd.
func (m *matcher) search(L *lua.State, at, skipEnd int) bool {
	for ; at <= len(m.subject); at++ {
		if !m.anchored {
			if at = m.candidate(at); at == noMatch {
				break
			}
		}
		if end := m.match(L, m.items, at, 1); end != noMatch && end != skipEnd {
			m.from, m.to = at, end
			return true
		}
		if m.anchored {
			break
		}
	}
	return false
}

// candidate skips the offsets at which the first item cannot match.
func (m *matcher) candidate(at int) int {
	switch first := m.first; {
	case first.kind == itemLiteral:
		skipped := strings.Index(m.subject[at:], first.text)
		if skipped < 0 {
			return noMatch
		}
		return at + skipped
	case first.consumes():
		for s := m.subject; at < len(s); at++ {
			if first.set.has(s[at]) {
				return at
			}
		}
		return noMatch
	}
	return at
}

// match returns where a match of items that starts at an offset ends.
func (m *matcher) match(L *lua.State, items []item, at, depth int) int {
	L.CheckInterrupt()
	s := m.subject
	for ; ; items = items[1:] {
		if depth > maxMatchDepth {
			L.Errorf("pattern too complex")
		}
		switch it := &items[0]; it.kind {
		case itemAccept:
			return at
		case itemLiteral:
			if !m.startsWith(at, &it.set) || len(it.text) > 1 && !strings.HasPrefix(s[at:], it.text) {
				return noMatch
			}
			at += len(it.text)
		case itemOne:
			if !m.startsWith(at, &it.set) {
				return noMatch
			}
			at++
		case itemOneOrMore, itemZeroOrMore:
			least, end := at, runEnd(s, at, &it.set)
			if it.kind == itemOneOrMore {
				least++
			}
			if end < least {
				return noMatch
			}
			if end > at {
				depth++
			}
			if !it.final && end > least {
				return m.matchLongest(L, items, least, end, depth)
			}
			at = end
		case itemFewest:
			if m.startsWith(at, &it.set) {
				return m.matchShortest(L, items, at, depth+1)
			}
		case itemOptional:
			if m.startsWith(at, &it.set) {
				if end := m.match(L, items[1:], at+1, depth+1); end != noMatch || it.final {
					return end
				}
			}
		case itemOpen:
			m.spans[it.capture].from = uint32(at)
			depth++
		case itemClose:
			m.spans[it.capture].to = uint32(at)
			depth++
		default:
			if at = m.matchRare(L, it, at); at == noMatch {
				return noMatch
			}
		}
	}
}

func (m *matcher) startsWith(at int, set *byteSet) bool {
	return at < len(m.subject) && set.has(m.subject[at])
}

func runEnd(s string, at int, set *byteSet) int {
	for at < len(s) && set.has(s[at]) {
		at++
	}
	return at
}

// matchLongest tries what follows a repetition at each offset from most down to least.
func (m *matcher) matchLongest(L *lua.State, items []item, least, most, depth int) int {
	follower := items[0].follower
	for at := most; at >= least; at-- {
		if follower == nil || m.startsWith(at, follower) {
			if end := m.match(L, items[1:], at, depth); end != noMatch {
				return end
			}
		}
	}
	return noMatch
}

// matchShortest tries what follows a repetition at each offset that it reaches.
func (m *matcher) matchShortest(L *lua.State, items []item, at, depth int) int {
	for it := &items[0]; ; at++ {
		if it.follower == nil || m.startsWith(at, it.follower) {
			if end := m.match(L, items[1:], at, depth); end != noMatch {
				return end
			}
		}
		if !m.startsWith(at, &it.set) {
			return noMatch
		}
	}
}

// matchRare returns the offset after one of the less common items.
func (m *matcher) matchRare(L *lua.State, it *item, at int) int {
	s := m.subject
	switch it.kind {
	case itemSubjectEnd:
		if at == len(s) {
			return at
		}
	case itemBalanced:
		if m.startsWith(at, &it.set) {
			return balancedEnd(s, at+1, it.text[0], it.text[1])
		}
	case itemFrontier:
		if !it.set.has(byteOrZero(s, at-1)) && it.set.has(byteOrZero(s, at)) {
			return at
		}
	case itemBackReference:
		span := m.spans[it.capture]
		if m.positions>>it.capture&1 == 0 && strings.HasPrefix(s[at:], s[span.from:span.to]) {
			return at + int(span.to-span.from)
		}
	case itemMalformed:
		L.Errorf("%s", it.text)
	}
	return noMatch
}

func balancedEnd(s string, at int, opener, closer byte) int {
	for open := 1; at < len(s); at++ {
		switch s[at] {
		case closer:
			if open--; open == 0 {
				return at + 1
			}
		case opener:
			open++
		}
	}
	return noMatch
}

func byteOrZero(s string, at int) byte {
	if uint(at) < uint(len(s)) {
		return s[at]
	}
	return 0
}

// captured returns the extent of capture i, from 0. A pattern without captures has
// the whole match as its first.
func (m *matcher) captured(L *lua.State, i int) (from, to int, isPosition bool) {
	switch {
	case i == 0 && m.captures == 0:
		return m.from, m.to, false
	case i >= m.captures:
		L.Errorf("invalid capture index %%%d", i+1)
	case m.unclosed>>i&1 != 0:
		L.Errorf("unfinished capture")
	}
	return int(m.spans[i].from), int(m.spans[i].to), m.positions>>i&1 != 0
}

func (m *matcher) capture(L *lua.State, i int) lua.Value {
	from, to, isPosition := m.captured(L, i)
	if isPosition {
		return integer(from + 1)
	}
	return substring(L, m.subject, from, to)
}

// appendCaptures appends the captures, of which there may be none.
func (m *matcher) appendCaptures(L *lua.State, values []lua.Value) []lua.Value {
	if m.to-m.from > smallAllocation {
		// They must fit together: until they are returned, Lua would take each for garbage.
		var size int64
		for i := range m.captures {
			from, to, _ := m.captured(L, i)
			size += int64(max(0, to-from))
		}
		L.CheckMemory(int(min(size, math.MaxInt)))
	}
	for i := range m.captures {
		values = append(values, m.capture(L, i))
	}
	return values
}
