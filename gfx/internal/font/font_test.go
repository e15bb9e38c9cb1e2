package font

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryCharacterHasItsOwnGlyph(t *testing.T) {
	for _, cellHeight := range []int{16, 8} {
		glyph := func(code int) []byte { return Bitmaps(cellHeight)[code*cellHeight:][:cellHeight] }
		printable := map[string]rune{}
		for code := range Glyphs {
			blank := bytes.Equal(glyph(code), make([]byte, cellHeight))
			assert.Equal(t, code == 0 || code == ' ' || code == 0xff, blank, "character %#x at height %d", code, cellHeight)
			if code > ' ' && code <= '~' {
				assert.NotContains(t, printable, string(glyph(code)), "%q at height %d", code, cellHeight)
				printable[string(glyph(code))] = rune(code)
			}
		}
		assert.Equal(t, bytes.Repeat([]byte{0xff}, cellHeight), glyph(0xdb), "the full block")
		assert.NotContains(t, glyph(0xb3), byte(0), "a vertical line has no gap")
		assert.Contains(t, glyph(0xc4), byte(0xff), "nor has a horizontal one")
	}
}
