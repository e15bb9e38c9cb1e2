package shader

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyDeepExpressionsAreRefused(t *testing.T) {
	parse := func(body string) error {
		_, err := Parse([]byte("void main() {\n" + body + "\n}"))
		return err
	}
	many := func(text string) string { return strings.Repeat(text, 5000) }
	for _, deep := range []string{
		"c = u" + many(" + u") + ";", "c = u" + many(".xyzw") + ";", "c = u" + many("[0]") + ";", "c = " + many("(") + "u" + many(")") + ";",
		"c = " + strings.Repeat("(", 50) + "u" + strings.Repeat(strings.Repeat(" + u", 50)+")", 50) + ";", "c = u + \\\n" + many("u + ") + "u;",
	} {
		assert.ErrorContains(t, parse(deep), ": an expression is more than 4096 tokens deep", deep[:20])
	}
	for _, wide := range []string{
		many("c += u * u;"), "float a[] = float[](" + many("-1.0, ") + "0.0);", "c = u" + strings.Repeat(" + f(u * u * u * u * u)", 1000) + ";",
	} {
		assert.NoError(t, parse(wide), wide[:20])
	}
}

func TestCodeIsMeasuredWithMacrosAndCallsExpanded(t *testing.T) {
	chain := func(format string, links int) (text string) {
		for i := 1; i <= links; i++ {
			text += fmt.Sprintf(format, i, i-1)
		}
		return text
	}
	for says, source := range map[string]func(n int) string{
		"an expression is more than": func(n int) string {
			return chain("#define M%d M%[2]d + M%[2]d\n", 2*n/5) + fmt.Sprintf("void main() { c = M%d; }", 2*n/5)
		},
		"macros expand to more than": func(n int) string {
			return "#define D(x) x; x\nvoid main() { " + strings.Repeat("D(", n) + "c++" + strings.Repeat(")", n) + "; }"
		},
		"macros expand to more": func(n int) string {
			return "#define J(x) x##x\n#define D(x) J(x)\nvoid main() { " + strings.Repeat("D(", n) + "c" + strings.Repeat(")", n) + "; }"
		},
		"macros nest more than": func(n int) string {
			return chain("#define M%d M%d\n", 10*n) + fmt.Sprintf("void main() { M%d; }", 10*n)
		},
		"statements nest more than": func(n int) string {
			return "void main() { " + strings.Repeat("if (a) { b; } else ", 50*n) + "; }"
		},
		"each loop as 16": func(n int) string { return "void main() { " + strings.Repeat("for (;;) ", 2*n) + "; }" },
		"an array has more than": func(n int) string {
			return fmt.Sprintf("const int N = %d; buffer B { int big[1 << 28]; }; void main() { vec4 a[N * N][N * 10]; a[1 << 28]; }", n)
		},
		"with its calls inlined": func(n int) string {
			return chain("void f%d() { f%[2]d(); f%[2]d(); }\n", n) + fmt.Sprintf("void main() { f%d(); }", n)
		},
	} {
		_, err := Parse([]byte(source(10)))
		assert.NoError(t, err, says)
		_, err = Parse([]byte(source(40)))
		assert.ErrorContains(t, err, says)
	}
	_, err := Parse([]byte("void main() { " + strings.Repeat("if (a) { b; } else c; ", 5000) + "}"))
	assert.NoError(t, err)
}
