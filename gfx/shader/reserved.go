package shader

import (
	"regexp"
	"slices"
)

// reservedPrefix goes before a name that older GLSL left free and a core profile does not.
const reservedPrefix = "lg_reserved_"

var (
	laterWords = []string{
		"texture", "sample", "filter", "buffer", "shared", "patch", "precise", "subroutine", "smooth", "flat",
		"layout", "active", "common", "partition", "resource", "coherent", "restrict", "readonly", "writeonly",
	}
	oldTypes     = regexp.MustCompile(`^(void|bool|int|float|[bi]?vec[234]|mat[234]|sampler\w+)$`)
	reservedName = regexp.MustCompile(`\b` + reservedPrefix)
)

// renameReserved adds the later words that the text declares as names of its own.
func renameReserved(lines []line, names map[string]string) {
	for _, l := range lines {
		for i, t := range l.tokens {
			if slices.Contains(laterWords, t.text) && oldTypes.MatchString(l.word(i-1)) {
				names[t.text] = reservedPrefix + t.text
			}
		}
	}
}

// SourceName returns the name in the source of a uniform that [Shader.GLSL] may have renamed.
func SourceName(compiled string) string { return reservedName.ReplaceAllString(compiled, "") }
