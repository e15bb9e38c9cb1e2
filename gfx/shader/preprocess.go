package shader

import (
	"fmt"
	"slices"
	"strings"
)

// This file finds the code that a device's compiler will see, so that it can be measured and
// described. The device preprocesses the text again itself, and is the one to report mistakes.

const (
	// maxExpansion limits the tokens that macros produce, and maxMacroDepth how they nest.
	maxExpansion  = 1 << 21
	maxMacroDepth = 256
)

type macro struct {
	takesArguments bool
	parameters     map[string]int
	body           []token
	expanding      bool
	unsure         bool // defined, or undefined, under a condition that only the device can decide
}

// branch is an open #if. One that only the device can decide is live, and so are those after it.
type branch struct{ live, taken, unsure bool }

type preprocessor struct {
	source   string
	macros   map[string]*macro
	branches []branch
	// versions are the lowest and highest value that __VERSION__ can have.
	versions        [2]int
	produced, depth int
	err             error
}

func newPreprocessor(source string, lines []line) *preprocessor {
	p := &preprocessor{source: source, macros: map[string]*macro{}, branches: []branch{{live: true}}, versions: [2]int{oldestCore, newestCore}}
	stated := statedVersion(lines)
	if stated != 0 {
		p.versions = [2]int{stated, stated}
	}
	for _, name := range impliedMacros(stated) {
		p.macros[name] = &macro{body: []token{{text: "1"}}}
	}
	return p
}

// preprocess returns the tokens outside directives and dead branches, with macros expanded. What a
// macro produces has the offset of its use.
func preprocess(source string, lines []line) ([]token, error) {
	p := newPreprocessor(source, lines)
	var code, pending []token
	for _, l := range lines {
		if l.directive() != "" {
			code, pending = p.expand(code, pending), pending[:0]
			p.follow(l)
		} else if p.branches[len(p.branches)-1].live {
			pending = append(pending, l.tokens...)
		}
	}
	return p.expand(code, pending), p.err
}

func (p *preprocessor) follow(l line) {
	last := len(p.branches) - 1
	current := &p.branches[last]
	switch directive := l.directive(); {
	case directive == "if" || directive == "ifdef" || directive == "ifndef":
		p.branches = append(p.branches, branch{taken: !current.live, unsure: current.unsure})
		p.enter(&p.branches[last+1], l)
	case (directive == "elif" || directive == "else") && last > 0:
		p.enter(current, l)
	case directive == "endif" && last > 0:
		p.branches = p.branches[:last]
	case !current.live:
	case directive == "define":
		p.define(l, current.unsure)
	case directive == "undef" && !current.unsure:
		delete(p.macros, l.word(2))
	case directive == "undef" && p.macros[l.word(2)] != nil:
		p.macros[l.word(2)].unsure = true
	}
}

func (p *preprocessor) enter(b *branch, l line) {
	if b.taken {
		b.live = false
		return
	}
	holds, sure := true, true
	switch l.directive() {
	case "ifdef", "ifndef":
		holds, sure = p.defined(l.word(2))
		holds = holds == (l.directive() == "ifdef")
	case "if", "elif":
		holds, sure = p.condition(l.tokens[2:])
	}
	b.live, b.taken, b.unsure = holds || !sure, holds && sure, b.unsure || !sure
}

func (p *preprocessor) defined(name string) (defined, sure bool) {
	if m := p.macros[name]; m != nil {
		return true, !m.unsure
	}
	return strings.HasPrefix(name, "__"), name == "GL_ES" || !strings.HasPrefix(name, "GL_")
}

func (p *preprocessor) condition(tokens []token) (holds, sure bool) {
	var plain []token
	sure = true
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if t.text == "defined" {
			name := word(tokens, i+1)
			if i++; name == "(" {
				name, i = word(tokens, i+1), i+2
			}
			defined, known := p.defined(name)
			t.text, sure = fmt.Sprint(truth(defined)), sure && known
		} else if m := p.macros[t.text]; m != nil && m.unsure {
			sure = false
		}
		plain = append(plain, t)
	}
	plain = p.expand(nil, plain)
	at := func(version int) bool {
		value, ok := evaluate(plain, func(name string) (int64, bool) {
			if name == "__VERSION__" {
				return int64(version), true
			}
			defined, known := p.defined(name)
			return 0, known && !defined
		})
		sure = sure && ok
		return value != 0
	}
	oldest, newest := at(p.versions[0]), at(p.versions[1])
	return newest, sure && oldest == newest
}

func (p *preprocessor) define(l line, unsure bool) {
	if len(l.tokens) < 3 {
		return
	}
	name, m := l.tokens[2], &macro{body: l.tokens[3:], unsure: unsure}
	if word(m.body, 0) == "(" && m.body[0].offset == name.end() {
		m.takesArguments, m.parameters = true, map[string]int{}
		for len(m.body) > 0 {
			text := m.body[0].text
			if m.body = m.body[1:]; text == ")" {
				break
			} else if isIdentifier(text) {
				m.parameters[text] = len(m.parameters)
			}
		}
	}
	if other := p.macros[name.text]; unsure && other != nil && len(other.body) > len(m.body) {
		other.unsure = true // the longer is the one to measure
		return
	}
	p.macros[name.text] = m
}

// expansion is what is left to read of some text, or of what a macro gave.
type expansion struct {
	rest  []token
	macro *macro
}

// expand appends the tokens to out, with their macros expanded.
func (p *preprocessor) expand(out, tokens []token) []token {
	input := []expansion{{rest: tokens}}
	for p.err == nil && p.more(&input) {
		t := take(input)
		m := p.macros[t.text]
		if m == nil || m.expanding || m.takesArguments && (!p.more(&input) || input[len(input)-1].rest[0].text != "(") {
			out = append(out, t)
			continue
		}
		if p.depth++; p.depth > maxMacroDepth {
			p.refuse(t, "macros nest more than %d deep", maxMacroDepth)
			break
		}
		var arguments [][]token
		if m.takesArguments {
			arguments = p.arguments(&input)
		}
		input = append(input, expansion{p.substitute(m, arguments, t), m})
		m.expanding = true
	}
	return out
}

// more ends the expansions that have been read, and reports whether a token is left.
func (p *preprocessor) more(input *[]expansion) bool {
	for ; len(*input) > 0; *input = (*input)[:len(*input)-1] {
		top := (*input)[len(*input)-1]
		if len(top.rest) > 0 {
			return true
		}
		if top.macro != nil {
			top.macro.expanding = false
			p.depth--
		}
	}
	return false
}

func take(input []expansion) token {
	top := &input[len(input)-1]
	t := top.rest[0]
	top.rest = top.rest[1:]
	return t
}

// arguments reads from an opening bracket to its partner.
func (p *preprocessor) arguments(input *[]expansion) [][]token {
	take(*input)
	arguments := [][]token{nil}
	for depth := 0; p.more(input); p.produced++ {
		t := take(*input)
		switch depth += nesting(t.text, "(", ")"); {
		case depth < 0:
			return arguments
		case depth == 0 && t.text == ",":
			arguments = append(arguments, nil)
		default:
			arguments[len(arguments)-1] = append(arguments[len(arguments)-1], t)
		}
	}
	return arguments
}

func (p *preprocessor) substitute(m *macro, arguments [][]token, use token) []token {
	var result []token
	pastes := func(at int) bool { return word(m.body, at) == "#" && word(m.body, at+1) == "#" }
	for i := 0; i < len(m.body) && p.err == nil; i++ {
		if pastes(i) {
			i++
			continue
		}
		start := len(result)
		if n, isParameter := m.parameters[m.body[i].text]; !isParameter || n >= len(arguments) {
			result = append(result, token{m.body[i].text, use.offset})
		} else if pastes(i-2) || pastes(i+1) {
			result = append(result, arguments[n]...)
		} else {
			result = p.expand(result, arguments[n])
		}
		p.produced += 1 + len(result) - start
		if pastes(i-2) && start > 0 && start < len(result) {
			result[start-1].text += result[start].text
			p.produced += len(result[start-1].text) // or pasting could double a name without end
			result = slices.Delete(result, start, start+1)
		}
		if p.produced > 2*maxExpansion { // each was counted on its way in and on its way out
			p.refuse(use, "macros expand to more than %d tokens", maxExpansion)
		}
	}
	return result
}

func (p *preprocessor) refuse(at token, format string, limit int) {
	if p.err == nil {
		p.err = errorAt(p.source, at, format, limit)
	}
}
