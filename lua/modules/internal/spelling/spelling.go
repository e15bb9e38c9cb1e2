// Package spelling finds the name that a misspelt one was meant to be.
package spelling

import (
	"fmt"
	"strings"
)

// Nearest returns the name closest to word, if one is close enough to be what was meant.
// Case does not count.
func Nearest(word string, names []string) (nearest string, found bool) {
	word = strings.ToLower(word)
	best := min(len(word)/4, 2) + 1
	for _, name := range names {
		if difference := len(word) - len(name); difference >= best || -difference >= best {
			continue
		}
		if d := distance(word, strings.ToLower(name)); d < best {
			nearest, found, best = name, true, d
		}
	}
	return nearest, found
}

// Unknown returns the error for a word that is not among names. What says what sort of word it is.
func Unknown(what, word string, names []string) error {
	if nearest, found := Nearest(word, names); found {
		return fmt.Errorf("unknown %s %.64q; did you mean %q?", what, word, nearest)
	}
	return fmt.Errorf("unknown %s %.64q; expected one of %s", what, word, strings.Join(names, " "))
}

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func distance(a, b string) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range len(b) {
			replace := previous[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
