package syntax_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/syntax"
)

func ExampleParse() {
	_, err := syntax.Parse("if ready then\n  draw()\n", "@scene.lua", bytecode.Unmetered)
	fmt.Println(err)
	// Output: scene.lua:3: 'end' expected (to close 'if' at line 1) near <eof>
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		`x = "a`:                  `1: unfinished string near <eof>`,
		"x = 'a\\65\n'":           `1: unfinished string near ''aA'`,
		`x = "\q"`:                `1: invalid escape sequence near '"\q'`,
		`x = "\x4g"`:              `1: hexadecimal digit expected near '"\x4g'`,
		`x = "\256a"`:             `1: decimal escape too large near '"\256a'`,
		`x = "\u1"`:               `1: missing '{' near '"\u1'`,
		`x = "\u{1"`:              `1: missing '}' near '"\u{1"'`,
		`x = "\u{80000000}"`:      `1: UTF-8 value too large near '"\u{80000000'`,
		"x = [==a":                `1: invalid long string delimiter near '[=='`,
		"x = [=[\n]]":             `2: unfinished long string (starting at line 1) near <eof>`,
		"\r\n--[[\n\r\r":          `4: unfinished long comment (starting at line 2) near <eof>`,
		"x = 3x":                  `1: malformed number near '3x'`,
		"x = 1..2":                `1: malformed number near '1..2'`,
		"x = 1 1.50":              `1: unexpected symbol near '1.50'`,
		"x = 1 [[\nab]]":          `2: unexpected symbol near '[[ab]]'`,
		"x = \xef":                `1: unexpected symbol near '<\239>'`,
		"x = \x00":                `1: unexpected symbol`,
		"a.b":                     `1: syntax error near <eof>`,
		"(f())":                   `1: syntax error near <eof>`,
		"f() = 1":                 `1: syntax error near '='`,
		"a, (b.c) = 1":            `1: syntax error near '='`,
		"local a; (a) = 1":        `1: syntax error near '='`,
		"a:b c":                   `1: function arguments expected near 'c'`,
		"f(1":                     `1: ')' expected near <eof>`,
		"x = {\n1 2":              `2: '}' expected (to close '{' at line 1) near '2'`,
		"for x do":                `1: '=' or 'in' expected near 'do'`,
		"function f(a,) end":      `1: <name> or '...' expected near ')'`,
		"function f(..., a) end":  `1: ')' expected near ','`,
		"function f() g(...) end": `1: cannot use '...' outside a vararg function near '...'`,
		"return 1; x = 2":         `1: <eof> expected near 'x'`,
		"local end":               `1: <name> expected near 'end'`,

		"local a <static>":                      `1: unknown attribute 'static'`,
		"local a <close>, b <close>":            `1: multiple to-be-closed variables in local list`,
		"local a <const> = 1; a = 2":            `1: attempt to assign to const variable 'a'`,
		"local a <close>; function a()\nend":    `2: attempt to assign to const variable 'a'`,
		"local a <const>; f(function() a=1 end": `1: attempt to assign to const variable 'a'`,

		"\nbreak\ngoto a":                        `3: break outside loop at line 2`,
		"while a do f(function() break end) end": `1: break outside loop at line 1`,
		"do ::a:: end goto a":                    `1: no visible label 'a' for <goto> at line 1`,
		"goto a do ::a:: end":                    `1: no visible label 'a' for <goto> at line 1`,
		"::a::\ndo ::a:: end":                    `2: label 'a' already defined on line 1`,
		"do goto a end local x, y ::a:: f()":     `1: <goto a> at line 1 jumps into the scope of local 'x'`,
		"repeat goto a local x ::a:: until x":    `1: <goto a> at line 1 jumps into the scope of local 'x'`,

		"local a" + strings.Repeat(",a", 200) + "=1":       `1: too many local variables (limit is 200) in main function near '='`,
		"\nfunction f(a" + strings.Repeat(",a", 200) + ")": `2: too many local variables (limit is 200) in function at line 2 near ')'`,
	} {
		_, err := syntax.Parse(source, "=test", bytecode.Unmetered)
		assert.EqualError(t, err, "test:"+want, source)
	}
}

func TestUpvalueLimit(t *testing.T) {
	names := func(prefix string, count int) string {
		list := make([]string, count)
		for i := range list {
			list[i] = fmt.Sprint(prefix, i)
		}
		return strings.Join(list, ",")
	}
	source := fmt.Sprintf("local %[1]s function f() local %[2]s\nfunction g() return {%[1]s,%[2]s,%%s} end end", names("a", 155), names("b", 100))
	_, err := syntax.Parse(fmt.Sprintf(source, "a0"), "=test", bytecode.Unmetered)
	require.NoError(t, err)
	_, err = syntax.Parse(fmt.Sprintf(source, "global"), "=test", bytecode.Unmetered)
	require.EqualError(t, err, "test:2: too many upvalues (limit is 255) in function at line 2 near '}'")
}

func TestNestingLimit(t *testing.T) {
	for _, c := range []struct{ start, open, middle, close string }{
		{"x=", "(", "a", ")"}, {"x=", "{", "", "}"}, {"x=", "- ", "a", ""}, {"x=", "a..", "a", ""}, {"x=", "a^", "a", ""},
		{"x=", "f(", "", ")"}, {"x=", "a[", "a", "]"}, {"", "do ", "", " end"}, {"", "function f() ", "", " end"}, {"", "a,", "a=1", ""},
	} {
		nested := func(depth int) string {
			return c.start + strings.Repeat(c.open, depth) + c.middle + strings.Repeat(c.close, depth)
		}
		_, err := syntax.Parse(nested(190), "=test", bytecode.Unmetered)
		assert.NoError(t, err, c.open)
		_, err = syntax.Parse(nested(100_000), "=test", bytecode.Unmetered)
		assert.ErrorContains(t, err, "test:1: C stack overflow", c.open)
	}
}

func TestStrings(t *testing.T) {
	for source, want := range map[string]string{
		`"\a\b\f\n\r\t\v\\\"\'"`:             "\a\b\f\n\r\t\v\\\"'",
		`'\0\65\0661\xfF'`:                   "\x00AB1\xff",
		`"\u{0}\u{7FF}\u{20AC}\u{00010000}"`: "\x00\u07ff\u20ac\U00010000",
		`"\u{D800}\u{7FFFFFFF}"`:             "\xed\xa0\x80\xfd\xbf\xbf\xbf\xbf\xbf",
		"'a\\z \r\n b\\\r\nc'":               "ab\nc",
		"[[\r\na\r\nb\n\rc\r\r\\n]]":         "a\nb\nc\n\n\\n",
		"--[=[ ]] ]=] [==[]]]=]]==] -- end":  "]]]=]",
	} {
		chunk, err := syntax.Parse("return "+source, "=test", bytecode.Unmetered)
		require.NoError(t, err, source)
		assert.Equal(t, want, chunk.Body.Statements[0].(*syntax.Return).Values[0].(*syntax.Literal).Value.String, source)
	}
}

func TestWhichConstantsNeedNoRegister(t *testing.T) {
	for value, folded := range map[string]bool{
		"nil": true, "'s'": true, "-(2^3 // 1 | 4)": true, "not 1": true, "1 and (nil or 2)": true, "1 - 1": true,
		"1 // 0": false, "1.5 | 1": false, "-0.0": false, "'1' + 1": false, "1 < 2": false, "#'s'": false, "nil and 1": false, "{}": false,
	} {
		chunk, err := syntax.Parse("local c <const> = "+value, "=test", bytecode.Unmetered)
		require.NoError(t, err, value)
		assert.Equal(t, folded, len(chunk.Body.Statements[0].(*syntax.Declare).Variables) == 0, value)
	}
}
