package shader

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

// code is a shader's text after preprocessing.
type code struct {
	source    string
	tokens    []token
	constants map[string]int64 // such as "const int N = 4;"
}

// readCode preprocesses and measures.
func readCode(source string, lines []line) (*code, error) {
	tokens, err := preprocess(source, lines)
	if err != nil {
		return nil, err
	}
	c := &code{source, tokens, map[string]int64{}}
	for _, statement := range c.statementsWith("const") {
		for _, v := range c.variables(statement) {
			if value, ok := c.integer(v.initializer); ok {
				c.constants[v.name.text] = value
			}
		}
	}
	return c, c.measure()
}

func (c *code) integer(tokens []token) (int64, bool) {
	return evaluate(tokens, func(name string) (int64, bool) {
		value, ok := c.constants[name]
		return value, ok
	})
}

// subscript returns the constant between the square brackets that the tokens start with.
func (c *code) subscript(tokens []token) (int64, bool) {
	if word(tokens, 0) != "[" {
		return 0, false
	}
	value, ok := c.integer(upTo(tokens[1:], "]", "["))
	return min(value, math.MaxInt32), ok && value >= 0
}

// statementsWith returns the statements that have a qualifier outside round brackets, where it would be a parameter's.
// They end at a brace too, so the members of a block are none of them.
func (c *code) statementsWith(qualifier string) (statements [][]token) {
	start, depth, found := 0, 0, false
	for i, t := range c.tokens {
		depth = max(depth+nesting(t.text, "(", ")"), 0)
		found = found || depth == 0 && t.text == qualifier
		if t.text == ";" || t.text == "{" || t.text == "}" {
			if found {
				statements = append(statements, c.tokens[start:i])
			}
			start, depth, found = i+1, 0, false
		}
	}
	return statements
}

// variable is a name that a statement declares.
type variable struct {
	name        token
	typ         string
	array       bool
	length      int // 1 also if it is not a known constant
	initializer []token
}

var builtInType = regexp.MustCompile(`^(float|double|u?int|bool|[biud]?vec[234]|d?mat[234](x[234])?|[iu]?sampler[A-Z1-3]\w*)$`)

// variables reads a statement such as "uniform highp vec4 a[2], b = vec4(0, 0, 0, 1)", if its type is built in.
func (c *code) variables(statement []token) (variables []variable) {
	at := slices.IndexFunc(statement, func(t token) bool { return builtInType.MatchString(t.text) })
	if at < 0 {
		return nil
	}
	length := func(tokens []token, otherwise int) int {
		if n, ok := c.subscript(tokens); ok {
			return max(int(n), 1)
		}
		return otherwise
	}
	common := length(statement[at+1:], 1)
	for _, part := range splitAtCommas(statement[at+1:]) {
		if word(part, 0) == "[" {
			part = part[min(len(upTo(part, "]"))+1, len(part)):]
		}
		if isIdentifier(word(part, 0)) {
			initializer := part[min(len(upTo(part, "="))+1, len(part)):]
			variables = append(variables, variable{part[0], statement[at].text, word(statement, at+1) == "[" || word(part, 1) == "[", length(part[1:], common), initializer})
		}
	}
	return variables
}

func splitAtCommas(tokens []token) (parts [][]token) {
	start, depth := 0, 0
	for i, t := range tokens {
		if depth += nesting(t.text, "(", ")"); depth == 0 && t.text == "," {
			parts, start = append(parts, tokens[start:i]), i+1
		}
	}
	return append(parts, tokens[start:])
}

// uniforms lists the declarations that have a UniformType, and the names to which the text gives a value
// or a binding. A name with two types, under a condition that only the device can decide, is left out.
func (c *code) uniforms() (uniforms []Uniform, preset []string) {
	position, ambiguous := map[string]int{}, map[string]bool{}
	for _, statement := range c.statementsWith("uniform") {
		bound := has(statement, "binding")
		for _, v := range c.variables(statement) {
			name := v.name.text
			if bound || len(v.initializer) > 0 {
				preset = append(preset, name)
			}
			typ, ok := typeNamed(v.typ)
			if at, seen := position[name]; ok && seen {
				uniforms[at].Count = max(uniforms[at].Count, v.length)
				ambiguous[name] = ambiguous[name] || uniforms[at].Type != typ
			} else if ok {
				position[name] = len(uniforms)
				uniforms = append(uniforms, Uniform{Name: name, Type: typ, Count: v.length})
			}
		}
	}
	return slices.DeleteFunc(uniforms, func(u Uniform) bool { return ambiguous[u.Name] }), preset
}

func typeNamed(name string) (UniformType, bool) {
	switch {
	case name == "mat3" || name == "mat3x3":
		return Mat3, true
	case name == "mat4" || name == "mat4x4":
		return Mat4, true
	case strings.Contains(name, "sampler"):
		return Sampler, true
	}
	return Vec4, name[0] != 'd' && (!strings.HasPrefix(name, "mat") || name == "mat2" || name == "mat2x2")
}
