package gfx

import (
	"slices"
	"strings"
)

// names lists the spellings of an enumeration by value; "" marks a value without one.
type names []string

func (n names) parse(op, what, name string) (int, error) {
	if value := slices.Index(n, name); value >= 0 && name != "" {
		return value, nil
	}
	return 0, fail(op, ErrArgument, "%s is %q, expected one of %s", what, name, strings.Join(n.all(), " "))
}

func (n names) all() []string {
	return slices.DeleteFunc(slices.Clone(n), func(name string) bool { return name == "" })
}

func (n names) of(value int) string {
	if value < 0 || value >= len(n) {
		return "?"
	}
	return n[value]
}

// parseLetters reads a set of flags in which letters[i] stands for bit i.
func parseLetters(op, letters, text string) (uint32, error) {
	var bits uint32
	for _, letter := range text {
		bit := strings.IndexRune(letters, letter)
		if bit < 0 {
			return 0, unknownLetter(op, letter, text, spaced(letters))
		}
		bits |= 1 << bit
	}
	return bits, nil
}

func unknownLetter(op string, letter rune, text, accepted string) error {
	return fail(op, ErrArgument, "unknown flag %q in %q, expected any of %s", letter, text, accepted)
}

func among(letters string, letter byte) bool { return strings.IndexByte(letters, letter) >= 0 }

func spaced(letters string) string { return strings.Join(strings.Split(letters, ""), " ") }
