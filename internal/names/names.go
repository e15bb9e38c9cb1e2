// Package names reads and writes the spellings of enumerations and sets of flags, and words the
// error for one that is unknown.
package names

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// List has the spellings of an enumeration by value, or of a set by bit; "" marks one without.
type List []string

// Parse returns the value of a name. What says, for the error, what was being read.
func (l List) Parse(what, name string) (int, error) {
	if value := slices.Index(l, name); value >= 0 && name != "" {
		return value, nil
	}
	return 0, fmt.Errorf("%s is %.40q, expected one of %s", what, name, strings.Join(l.All(), " "))
}

// All returns the names that Parse accepts.
func (l List) All() []string {
	return slices.DeleteFunc(slices.Clone(l), func(name string) bool { return name == "" })
}

// Of returns the name of a value, or "?".
func (l List) Of(value int) string {
	if value < 0 || value >= len(l) {
		return "?"
	}
	return l[value]
}

// Bits yields every name, and whether set has its bit.
func (l List) Bits(set uint32) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for bit, name := range l {
			if !yield(name, set>>bit&1 != 0) {
				return
			}
		}
	}
}

// Join names the members of a set.
func (l List) Join(set uint32) string {
	var members []string
	for name, has := range l.Bits(set) {
		if has {
			members = append(members, name)
		}
	}
	return strings.Join(members, " and ")
}

// ParseLetters reads a set of flags in which letters[i] stands for bit i.
func ParseLetters(letters, text string) (uint32, error) {
	var bits uint32
	for _, letter := range text {
		bit := strings.IndexRune(letters, letter)
		if bit < 0 {
			return 0, UnknownFlag(string(letter), text, Spaced(letters))
		}
		bits |= 1 << bit
	}
	return bits, nil
}

// UnknownFlag is the error for a part of text that is none of those accepted.
func UnknownFlag(flag, text, accepted string) error {
	return fmt.Errorf("unknown flag %q in %.80q, expected any of %s", flag, text, accepted)
}

// Spaced puts a space between letters.
func Spaced(letters string) string { return strings.Join(strings.Split(letters, ""), " ") }
