package shader

import (
	"regexp"
	"slices"
)

// reservedPrefix goes before a name that older GLSL or GLSL ES left free and a core profile does not.
const reservedPrefix = "lg_reserved_"

// ownTexture is a key among the renames, which no token can be. It says that the text has a function called texture.
const ownTexture = "texture("

var (
	laterWords = []string{
		"texture", "sample", "filter", "buffer", "shared", "patch", "precise", "subroutine", "smooth", "flat", "noperspective",
		"layout", "active", "common", "partition", "resource", "coherent", "restrict", "readonly", "writeonly", "superp",
	}
	reservedName = regexp.MustCompile(`\b` + reservedPrefix)
)

// renameReserved adds the later words that the text declares as names of its own: those that follow a type, or
// another name in a list, and that no further word follows, as one would a qualifier.
func renameReserved(lines []line, names map[string]string) {
	var tokens []token
	for _, l := range lines {
		tokens = append(tokens, l.tokens...)
	}
	types, inLayout := map[string]bool{"void": true, "struct": true}, false
	for i, t := range tokens {
		before, after := word(tokens, i-1), word(tokens, i+1)
		if before == "struct" {
			types[t.text] = true
		}
		inLayout = before == "layout" && t.text == "(" || inLayout && t.text != ")"
		if !slices.Contains(laterWords, t.text) || inLayout || isIdentifier(after) {
			continue
		}
		if typed := types[before] || builtInType.MatchString(before); typed || after != "(" && (before == "," || before == "]" || before == "}") {
			names[t.text] = reservedPrefix + t.text
			if t.text+after == ownTexture {
				names[ownTexture] = names[t.text]
			}
		}
	}
}

// SourceName returns the name in the source of a variable that [Shader.GLSL] may have renamed.
func SourceName(compiled string) string { return reservedName.ReplaceAllString(compiled, "") }

// CompiledNames returns the names that [Shader.GLSL] may have given a variable of the source.
func CompiledNames(name string) [2]string { return [2]string{name, reservedPrefix + name} }
