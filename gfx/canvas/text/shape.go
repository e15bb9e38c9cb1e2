package text

import (
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/harfbuzz"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	classes "golang.org/x/text/unicode/bidi"
)

// A Glyph is one shape of a face, and its place.
type Glyph struct {
	Face *Face
	// X and Y count from the start of its line's baseline; until the line is placed, from the pen.
	X, Y, Advance float32
	// Start is the first byte of the characters that it shows.
	Start int32
	ID    uint16
	level uint8 // of Unicode's bidirectional algorithm: odd runs from right to left
	blank bool  // it stands for a space or a tab
}

// shaper is scratch space for shaping a paragraph.
type shaper struct {
	runes     []rune
	starts    []int32 // of the runes, in bytes
	levels    bidi.Paragraph
	segmenter shaping.Segmenter
}

// decode fills runes and starts. A byte that is not UTF-8 becomes the replacement character, as
// does a control character, some of which would end the paragraph.
func (s *shaper) decode(paragraph string) {
	s.runes, s.starts = s.runes[:0], s.starts[:0]
	for start, r := range paragraph {
		if r == '\t' {
			r = ' '
		} else if unicode.IsControl(r) {
			r = unicode.ReplacementChar
		}
		s.runes, s.starts = append(s.runes, r), append(s.starts, int32(start))
	}
}

// isRightToLeft says which way the first letter of a paragraph runs.
func isRightToLeft(paragraph string) bool {
	for _, r := range paragraph {
		switch properties, _ := classes.LookupRune(r); properties.Class() {
		case classes.L:
			return false
		case classes.R, classes.AL:
			return true
		}
	}
	return false
}

// shape appends the glyphs of any paragraph, in reading order.
func (s *shaper) shape(glyphs []Glyph, faces faceList, paragraph string) []Glyph {
	s.decode(paragraph)
	whole, direction := shaping.Input{Text: s.runes, RunEnd: len(s.runes)}, bidi.LeftToRight
	if isRightToLeft(paragraph) {
		whole.Direction, direction = di.DirectionRTL, bidi.RightToLeft
	}
	// The library's runs join a number inside right-to-left text with the left-to-right text after it,
	// which puts them in the wrong order. It has each character's level, but does not export it.
	levels := reflect.ValueOf(s.levels.Segment(s.runes, direction)).FieldByName("levels")
	for _, run := range s.segmenter.Split(whole, faces) {
		first, face := len(glyphs), faces.of(run.Face)
		face.load(s.runes, run.RunStart, run.RunEnd, run.Script, run.Direction.Harfbuzz())
		glyphs = face.shape(glyphs)
		if run.Direction == di.DirectionRTL {
			slices.Reverse(glyphs[first:])
		}
		for i := first; i < len(glyphs); i++ {
			g := &glyphs[i]
			if s.runes[g.Start] == ' ' && face.MayHaveArt() { // whose spaces are as wide as an emoji
				space, _ := faces[0].face.NominalGlyph(' ')
				g.Advance = faces[0].face.HorizontalAdvance(space) * faces[0].em
			}
			g.level, g.Start = uint8(levels.Index(int(g.Start)).Int()), s.starts[g.Start]
		}
	}
	return glyphs
}

func (f *Face) load(runes []rune, start, end int, script language.Script, direction harfbuzz.Direction) {
	f.buffer.Clear()
	f.buffer.AddRunes(runes, start, end-start)
	f.buffer.Props = harfbuzz.SegmentProperties{Script: script, Direction: direction}
}

// shape appends the glyphs of what was loaded, from left to right. Their Start counts runes.
func (f *Face) shape(glyphs []Glyph) []Glyph {
	f.buffer.Shape(f.shaper, nil)
	for i, info := range f.buffer.Info {
		p := &f.buffer.Pos[i]
		glyphs = append(glyphs, Glyph{
			Face: f, ID: uint16(info.Glyph), Start: int32(info.Cluster),
			X: float32(p.XOffset) * f.em, Y: -float32(p.YOffset) * f.em, Advance: float32(p.XAdvance) * f.em,
		})
	}
	return glyphs
}

// cacheGlyphs bounds each of a cache's two generations.
const cacheGlyphs = 1 << 15

// cache keeps the glyphs of the texts that were used lately.
type cache struct {
	recent, older map[string][]Glyph
	size          int
}

func (c *cache) get(text string) ([]Glyph, bool) {
	glyphs, found := c.recent[text]
	if !found {
		if glyphs, found = c.older[text]; found {
			c.put(text, glyphs)
		}
	}
	return glyphs, found
}

func (c *cache) put(text string, glyphs []Glyph) {
	if c.recent == nil || c.size > cacheGlyphs {
		*c = cache{recent: map[string][]Glyph{}, older: c.recent}
	}
	c.recent[strings.Clone(text)] = glyphs
	c.size += max(len(glyphs), len(text)/4) + 2 // an entry costs about two glyphs
}
