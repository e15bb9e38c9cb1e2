package stdlib

import (
	"strings"

	"github.com/luagfx/luagfx/lua"
)

// fewValues is room on Go's stack for the captures of nearly every pattern.
type fewValues [6]lua.Value

var patternMarks = setOf("^$*+?.([%-")

func isPlainPattern(source string) bool {
	for i := range len(source) {
		if patternMarks.has(source[i]) {
			return false
		}
	}
	return true
}

func stringFind(L *lua.State, args lua.Args) lua.Value {
	subject, source := args.String(1), args.String(2)
	start := startOffset(args.OptInt(3, 1), len(subject))
	if start > len(subject) {
		return lua.Nil
	}
	if args.Bool(4) || isPlainPattern(source) {
		skipped := strings.Index(subject[start:], source)
		if skipped < 0 {
			return lua.Nil
		}
		return L.Return(integer(start+skipped+1), integer(start+skipped+len(source)))
	}
	m := matcher{pattern: patternOf(L, args[1], source, false), subject: subject}
	if !m.search(L, start, noMatch) {
		return lua.Nil
	}
	results := fewValues{integer(m.from + 1), integer(m.to)}
	return L.Return(m.appendCaptures(L, results[:2])...)
}

func stringMatch(L *lua.State, args lua.Args) lua.Value {
	m := matcher{subject: args.String(1), pattern: patternOf(L, args.Get(2), args.String(2), false)}
	if !m.search(L, startOffset(args.OptInt(3, 1), len(m.subject)), noMatch) {
		return lua.Nil
	}
	return m.returnCaptures(L)
}

func (m *matcher) returnCaptures(L *lua.State) lua.Value {
	if m.captures <= 1 {
		return m.capture(L, 0)
	}
	var results fewValues
	return L.Return(m.appendCaptures(L, results[:0])...)
}

func stringGMatch(L *lua.State, args lua.Args) lua.Value {
	subject, source := args.String(1), args.String(2)
	next, lastEnd := startOffset(args.OptInt(3, 1), len(subject)), noMatch
	key := args[1]
	if strings.HasPrefix(source, "^") {
		source = "%" + source // no anchor here: it would end the iteration
		key = lua.String(source)
	}
	var compiled *pattern
	if len(source) <= maxCachedLength {
		compiled = patternOf(L, key, source, true)
	}
	// The arguments are captured so that they count as the script's memory. A long
	// pattern's items would not, and so are not kept.
	return L.NewClosure(func(L *lua.State, _ lua.Args) lua.Value {
		m := matcher{pattern: compiled, subject: subject}
		if compiled == nil {
			m.pattern = new(pattern).compile(L, source)
		}
		if !m.search(L, next, lastEnd) {
			return L.Return()
		}
		next, lastEnd = m.to, m.to
		return m.returnCaptures(L)
	}, args[0], args[1])
}

func stringGSub(L *lua.State, args lua.Args) lua.Value {
	m := matcher{subject: args.String(1), pattern: patternOf(L, args.Get(2), args.String(2), !args.Get(3).IsString())}
	limit, replacement := args.OptInt(4, int64(len(m.subject))+1), args.Get(3)
	template, isTemplate := replacement.ToString()
	if !isTemplate && replacement.Type() != lua.TypeTable && !replacement.IsFunction() {
		args.TypeError(3, "string/function/table")
	}
	isFixed := isTemplate && strings.IndexByte(template, '%') < 0
	if len(m.items) > maxCachedLength { // it stays in use while the replacement runs
		L.Charge(cap(m.items) * itemSize)
		defer L.Refund(cap(m.items) * itemSize)
	}

	b := takeBuffer(L)
	defer b.release()
	var count int64
	next, lastEnd, changed := 0, noMatch, isTemplate
	for count < limit && m.search(L, next, lastEnd) {
		b.add(m.subject[next:m.from])
		switch {
		case isFixed:
			b.add(template)
		case isTemplate:
			m.expand(b, template)
		default:
			changed = m.substitute(b, replacement) || changed
		}
		next, lastEnd = m.to, m.to
		if count++; m.anchored {
			break
		}
	}
	if count == 0 || !changed {
		return L.Return(lua.String(m.subject), lua.Int(count))
	}
	b.add(m.subject[next:])
	return L.Return(b.result(), lua.Int(count))
}

// expand adds a replacement string with its "%" sequences filled in.
func (m *matcher) expand(b *buffer, template string) {
	for i := 0; i < len(template); i++ {
		if template[i] != '%' {
			b.addByte(template[i])
			continue
		}
		i++
		switch c := byteOrZero(template, i); {
		case c == '%':
			b.addByte(c)
		case c == '0':
			b.add(m.subject[m.from:m.to])
		case !isDigit(c):
			b.L.Errorf("invalid use of '%%' in replacement string")
		default:
			if from, to, isPosition := m.captured(b.L, int(c-'1')); isPosition {
				b.addText(integer(from + 1))
			} else {
				b.add(m.subject[from:to])
			}
		}
	}
}

// substitute adds what a table or a function gives for the match, unless it declines.
func (m *matcher) substitute(b *buffer, source lua.Value) (replaced bool) {
	L := b.L
	var value lua.Value
	switch {
	case !source.IsFunction():
		value = L.Index(source, m.capture(L, 0))
	case m.captures <= 1:
		value = L.Invoke(source, m.capture(L, 0))
	default:
		var captures fewValues
		value = L.Invoke(source, m.appendCaptures(L, captures[:0])...)
	}
	if !value.Truthy() {
		b.add(m.subject[m.from:m.to])
	} else if !b.addText(value) {
		L.Errorf("invalid replacement value (a %s)", value.Type())
	}
	return value.Truthy()
}
