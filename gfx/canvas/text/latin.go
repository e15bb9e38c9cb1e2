package text

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
	"github.com/go-text/typesetting/harfbuzz"
	"github.com/go-text/typesetting/language"
)

// This file gives Latin-1 text the glyphs that the shaper would, many times faster and without
// allocating, for the scores and timers that no cache of whole lines can help.
//
// A character is plain if no rule of the font but pair kerning starts at it. Plain characters are
// set from a table of pairs, which the shaper fills in. A word with any other is shaped once and
// cached. If one of its rules looks beyond the spaces around it, the paragraph is shaped whole.

const latinCount = 256

type latinKind uint8

const (
	unsupported latinKind = iota
	plain
	ruled
)

type latinTable struct {
	face   *Face
	script language.Script
	kinds  [latinCount]latinKind
	glyphs [latinCount]Glyph
	// kerning has a row for each first character that was met. A pair not yet met is NaN.
	kerning [latinCount]*[latinCount]float32
	words   cache // nil glyphs mark a word that cannot stand alone
	// probe, with the features withoutKerning, applies only the font's other rules.
	probe          *Face
	withoutKerning []harfbuzz.Feature
}

var (
	defaultFeatures = strings.Fields("rvrn ltra ltrm rand ccmp locl rlig calt clig liga rclt abvm blwm mark mkmk curs dist kern")
	// irregular is the kerning of a pair that does more than move its second glyph.
	irregular = float32(math.Inf(1))
)

// defaultLookups returns the indices of the lookups that can apply to Latin text.
func defaultLookups(layout *font.Layout, count int) (lookups []int) {
	used := make([]bool, count)
	for _, script := range layout.Scripts {
		system := script.DefaultLangSys
		if system == nil || script.Tag.String() != "latn" && !strings.EqualFold(script.Tag.String(), "DFLT") {
			continue
		}
		for i, feature := range layout.Features {
			if i == int(system.RequiredFeatureIndex) ||
				slices.Contains(defaultFeatures, feature.Tag.String()) && slices.Contains(system.FeatureIndices, uint16(i)) {
				for _, index := range feature.LookupListIndices {
					if int(index) < count && !used[index] {
						used[index], lookups = true, append(lookups, int(index))
					}
				}
			}
		}
	}
	return lookups
}

func movesOnlyFirstOfPair(subtable tables.GPOSLookup) bool {
	pair, _ := subtable.(tables.PairPos)
	switch data := pair.Data.(type) {
	case tables.PairPosData1:
		return data.ValueFormat2 == 0
	case tables.PairPosData2:
		return data.ValueFormat2 == 0
	}
	return false
}

func newLatinTable(f *Face, script language.Script) *latinTable {
	t := &latinTable{face: f, script: script}
	file := f.face.Font
	if len(file.Morx)+len(file.Kerx)+len(file.GSUB.FeatureVariations)+len(file.GPOS.FeatureVariations) > 0 {
		return t
	}
	if t.probe = f; len(file.Kern) > 0 { // which flags every glyph, even when switched off
		withoutTable := *file
		withoutTable.Kern = nil
		t.probe = newFace(&withoutTable)
	}
	for r := range rune(latinCount) {
		if _, has := f.face.NominalGlyph(r); has && unicode.IsGraphic(r) {
			if glyphs := t.shape(r); len(glyphs) == 1 {
				t.kinds[r], t.glyphs[r] = plain, glyphs[0]
			}
		}
	}
	for _, index := range defaultLookups(&file.GSUB.Layout, len(file.GSUB.Lookups)) {
		for _, subtable := range file.GSUB.Lookups[index].Subtables {
			t.noteRule(subtable.Cov())
		}
	}
	t.withoutKerning = []harfbuzz.Feature{{Tag: opentype.MustNewTag("kern"), End: harfbuzz.FeatureGlobalEnd}}
	for _, index := range defaultLookups(&file.GPOS.Layout, len(file.GPOS.Lookups)) {
		for _, subtable := range file.GPOS.Lookups[index].Subtables {
			if !movesOnlyFirstOfPair(subtable) && t.noteRule(subtable.Cov()) {
				t.withoutKerning = nil // the rule may be part of the kerning
			}
		}
	}
	if t.kinds[' '] != plain {
		clear(t.kinds[:])
	}
	return t
}

// noteRule marks the characters at which a rule starts, and reports whether there are any.
func (t *latinTable) noteRule(coverage tables.Coverage) (found bool) {
	for r := range rune(latinCount) {
		if id, _ := t.face.face.NominalGlyph(r); t.kinds[r] != unsupported && coverage != nil {
			if _, covered := coverage.Index(tables.GlyphID(id)); covered {
				t.kinds[r], found = ruled, true
			}
		}
	}
	return found
}

func (t *latinTable) shape(runes ...rune) []Glyph {
	t.face.load(runes, 0, len(runes), t.script, harfbuzz.LeftToRight)
	return t.face.shape(nil)
}

// kern returns how much further than its advance plain character a is from b.
func (t *latinTable) kern(a, b rune) float32 {
	if row := t.kerning[a]; row != nil && !math.IsNaN(float64(row[b])) {
		return row[b]
	}
	return t.learnPair(a, b)
}

func (t *latinTable) learnPair(a, b rune) float32 {
	if t.kerning[a] == nil {
		t.kerning[a] = (*[latinCount]float32)(slices.Repeat([]float32{float32(math.NaN())}, latinCount))
	}
	kerning := irregular
	// The old kern table moves the second glyph by half, and adds that half to its advance.
	if pair := t.shape(a, b); len(pair) == 2 && pair[0].X == 0 && pair[0].Y == 0 && pair[1].Y == 0 &&
		math.Abs(float64(pair[1].Advance-pair[1].X-t.glyphs[b].Advance)) < 1e-6 {
		kerning = pair[0].Advance + pair[1].X - t.glyphs[a].Advance
	}
	t.kerning[a][b] = kerning
	return kerning
}

// ruledWord returns the glyphs of a word, or nil if its neighbours matter. An extra glyph at each
// end has the kerning with a space there as its advance.
func (t *latinTable) ruledWord(word string) []Glyph {
	if glyphs, found := t.words.get(word); found {
		return glyphs
	}
	var glyphs []Glyph
	// A rule that has matched an inner space, and looked further, flags the outer one.
	padded, buffer := []rune("  "+word+"  "), t.probe.buffer
	t.probe.load(padded, 0, len(padded), t.script, harfbuzz.LeftToRight)
	buffer.Flags = harfbuzz.ProduceUnsafeToConcat
	buffer.Shape(t.probe.shaper, t.withoutKerning)
	if (buffer.Info[0].Mask|buffer.Info[len(buffer.Info)-1].Mask)&harfbuzz.GlyphUnsafeToConcat == 0 {
		glyphs = t.shapeBetweenSpaces(word)
	}
	t.words.put(word, glyphs)
	return glyphs
}

// shapeBetweenSpaces also makes sure that the spaces change nothing but the kerning next to them,
// since a word at either end of a paragraph has none.
func (t *latinTable) shapeBetweenSpaces(word string) []Glyph {
	runes := []rune(" " + word + " ")
	spaced, alone := t.shape(runes...), t.shape(runes[1:len(runes)-1]...)
	if len(alone) == 0 || len(spaced) != len(alone)+2 ||
		!slices.EqualFunc(alone, spaced[1:len(spaced)-1], func(a, b Glyph) bool { return a.ID == b.ID && a.Y == b.Y }) {
		return nil
	}
	width := func(glyphs []Glyph) (sum float32) {
		for _, g := range glyphs {
			sum += g.Advance
		}
		return sum
	}
	space := t.glyphs[' '].Advance
	before := spaced[0].Advance + spaced[1].X - alone[0].X - space
	after := width(spaced) - width(alone) - 2*space - before
	var starts []int32
	for start := range word {
		starts = append(starts, int32(start))
	}
	for i := range alone {
		alone[i].Start = starts[alone[i].Start]
	}
	return slices.Concat([]Glyph{{Advance: before}}, alone, []Glyph{{Advance: after}})
}

// latinTableFor returns nil if a paragraph is not all Latin-1.
func (f *Font) latinTableFor(paragraph string) *latinTable {
	letters, script := 0, language.Common
	for _, r := range paragraph {
		if r >= latinCount {
			return nil
		} else if letters == 0 && language.LookupScript(r) == language.Latin {
			letters, script = 1, language.Latin
		}
	}
	if f.latin[letters] == nil {
		f.latin[letters] = newLatinTable(f.faces[0], script)
	}
	return f.latin[letters]
}

// set appends the glyphs of a paragraph, or reports that it cannot.
func (t *latinTable) set(glyphs []Glyph, paragraph string) (_ []Glyph, ok bool) {
	previous := rune(0) // the plain character before
	wordStart, wordGlyph, setUpTo := 0, len(glyphs), 0
	for at, r := range paragraph {
		if at < setUpTo {
			continue
		}
		switch t.kinds[r] {
		case unsupported:
			return glyphs, false
		case plain:
			if previous != 0 {
				kerning := t.kern(previous, r)
				if kerning == irregular {
					return glyphs, false
				}
				glyphs[len(glyphs)-1].Advance += kerning
			}
			glyphs, previous = append(glyphs, t.glyphs[r]), r
			glyphs[len(glyphs)-1].Start = int32(at)
			if r == ' ' {
				wordStart, wordGlyph = at+1, len(glyphs)
			}
		case ruled:
			word, _, spaceFollows := strings.Cut(paragraph[wordStart:], " ")
			if strings.ContainsFunc(word, func(r rune) bool { return t.kinds[r] == unsupported }) {
				return glyphs, false
			}
			shaped := t.ruledWord(word)
			if shaped == nil {
				return glyphs, false
			}
			if wordStart > 0 {
				glyphs[wordGlyph-1].Advance = t.glyphs[' '].Advance + shaped[0].Advance
			}
			glyphs = append(glyphs[:wordGlyph], shaped[1:len(shaped)-1]...)
			for i := wordGlyph; i < len(glyphs); i++ {
				glyphs[i].Start += int32(wordStart)
			}
			if spaceFollows {
				glyphs[len(glyphs)-1].Advance += shaped[len(shaped)-1].Advance
			}
			previous, setUpTo = 0, wordStart+len(word)
		}
	}
	return glyphs, true
}
