package shader

import (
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
		"c = " + strings.Repeat("(", 50) + "u" + strings.Repeat(strings.Repeat(" + u", 50)+")", 50) + ";", "#define SUM u" + many(" + u"),
	} {
		assert.ErrorContains(t, parse(deep), "line 2: an expression is more than 4096 tokens deep", deep[:20])
	}
	for _, wide := range []string{
		many("c += u * u;"), "float a[] = float[](" + many("-1.0, ") + "0.0);", "c = u" + strings.Repeat(" + f(u * u * u * u * u)", 1000) + ";",
	} {
		assert.NoError(t, parse(wide), wide[:20])
	}
}
