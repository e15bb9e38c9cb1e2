package difftest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// grammar gives the templates for each symbol. The first of a symbol's templates
// must lead to an end, because it is taken once the text is deep or long enough.
//
// A template is words between spaces. Most stand for themselves; these do not:
//
//	$symbol        one of the symbol's templates
//	$get:type      a visible variable of the type, or the global of that name
//	$set:type      the same, but not a constant
//	$new:type      a fresh name, visible after $bind ($const:type for a constant)
//	$open, $shut   a scope; $loop and $function open one too
//	$label         a name that is the same throughout one template
//	$break, $dots  "break" and "...", where they are allowed
//	;;             a line break
type grammar map[string][]string

type variable struct {
	name, kind string
	constant   bool
}

type scope struct {
	variables, pending []variable
	inLoop, hasDots    bool
}

type generator struct {
	*rand.Rand
	grammar grammar
	words   []string
	scopes  []scope
	names   int
}

const (
	maxDepth = 12
	maxWords = 900
)

// expand returns the words of a random text for a symbol.
func expand(random *rand.Rand, rules grammar, symbol string) []string {
	g := &generator{Rand: random, grammar: rules, scopes: []scope{{hasDots: true}}}
	g.symbol(symbol, 0)
	return g.words
}

func (g *generator) symbol(name string, depth int) {
	templates, ok := g.grammar[name]
	if !ok {
		panic("the grammar lacks " + name)
	}
	template := templates[0]
	if len(g.words) < maxWords && g.IntN(maxDepth) >= depth-maxDepth/3 || !strings.Contains(template, "$") {
		template = pick(g.Rand, templates)
	}
	label := g.freshName("label")
	for word := range strings.FieldsSeq(template) {
		if word == "$label" {
			g.words = append(g.words, label)
		} else if directive, ok := strings.CutPrefix(word, "$"); ok && directive != "" {
			g.directive(directive, depth)
		} else {
			g.words = append(g.words, word)
		}
	}
}

func (g *generator) freshName(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) directive(text string, depth int) {
	current := &g.scopes[len(g.scopes)-1]
	switch verb, kind, _ := strings.Cut(text, ":"); verb {
	case "get", "set":
		names := []string{kind}
		for _, v := range current.variables {
			if v.kind == kind && (verb == "get" || !v.constant) {
				names = append(names, v.name)
			}
		}
		g.words = append(g.words, pick(g.Rand, names))
	case "new", "const":
		name := g.freshName(kind)
		current.pending = append(current.pending, variable{name, kind, verb == "const"})
		g.words = append(g.words, name)
	case "bind":
		current.variables, current.pending = append(current.variables, current.pending...), nil
	case "open", "loop", "function":
		g.scopes = append(g.scopes, scope{
			variables: slices.Clone(current.variables),
			inLoop:    verb == "loop" || verb == "open" && current.inLoop,
			hasDots:   verb != "function" && current.hasDots || kind == "dots",
		})
	case "shut":
		g.scopes = g.scopes[:len(g.scopes)-1]
	case "break":
		g.words = append(g.words, map[bool]string{true: "break", false: ";"}[current.inLoop])
	case "dots":
		g.words = append(g.words, map[bool]string{true: "...", false: "nil"}[current.hasDots])
	default:
		g.symbol(verb, depth+1)
	}
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// tidy joins words into source with a line for each statement, except inside a "("
// that is a word by itself. So no callee spans lines, on which versions of Lua differ.
func tidy(words []string) string {
	var source strings.Builder
	var open []string
	for _, word := range words {
		if strings.HasSuffix(word, "(") {
			open = append(open, word)
		} else if word == ")" {
			open = open[:len(open)-1]
		}
		if word != ";;" {
			source.WriteString(word + " ")
		} else if !slices.Contains(open, "(") {
			source.WriteString("\n")
		}
	}
	return source.String()
}

// scattered joins words into source whose lines may break between any two.
func scattered(random *rand.Rand, words []string) string {
	var source strings.Builder
	for _, word := range words {
		if word != ";;" {
			source.WriteString(word + pick(random, []string{" ", " ", " ", "\n"}))
		}
	}
	return source.String()
}
