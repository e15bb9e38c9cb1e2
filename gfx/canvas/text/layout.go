package text

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-text/typesetting/segmenter"
)

// MaxBytes limits one text.
const MaxBytes = 1 << 18

// tabStop is the distance between tab stops, in ems.
const tabStop = 2

// A Block is text laid out in lines. Laying out into it again reuses its memory.
type Block struct {
	// Glyphs has each line's from left to right.
	Glyphs []Glyph
	Lines  []Line
	// Width is that of the widest line.
	Width float32

	reading []Glyph // the current paragraph, in reading order
	shaper  shaper
	breaks  segmenter.Segmenter
}

// A Line is the glyphs of a block from the previous line's End up to its own.
type Line struct {
	End         int
	Width       float32
	RightToLeft bool
}

// Layout shapes text into a block. Lines end at line breaks and, if wrap is above 0, where they
// would grow wider than that: between words if possible, and otherwise between characters.
func (f *Font) Layout(b *Block, text string, wrap float32) (err error) {
	b.Glyphs, b.Lines, b.Width = b.Glyphs[:0], b.Lines[:0], 0
	if len(text) > MaxBytes {
		return fmt.Errorf("the text has %d bytes, at most %d are allowed", len(text), MaxBytes)
	}
	defer survive(&err)
	for start := 0; start <= len(text); {
		length, separator := paragraphLength(text[start:])
		paragraph := text[start : start+length]
		rightToLeft := f.shape(b, paragraph)
		b.addParagraph(paragraph, int32(start), wrap, rightToLeft)
		start += length + separator
	}
	return nil
}

// paragraphLength also returns the length of the line break after it, taking the end for one.
func paragraphLength(text string) (length, separator int) {
	for at, r := range text {
		switch r {
		case '\r':
			if strings.HasPrefix(text[at:], "\r\n") {
				return at, 2
			}
			return at, 1
		case '\n', '\u0085', '\u2028', '\u2029':
			return at, utf8.RuneLen(r)
		}
	}
	return len(text), 1
}

// shape fills b.reading.
func (f *Font) shape(b *Block, paragraph string) (rightToLeft bool) {
	if table := f.latinTableFor(paragraph); table != nil {
		var ok bool
		if b.reading, ok = table.set(b.reading[:0], paragraph); ok {
			return false
		}
	}
	if glyphs, found := f.shapes.get(paragraph); found {
		b.reading = append(b.reading[:0], glyphs...)
	} else {
		b.reading = b.shaper.shape(b.reading[:0], f.faces, paragraph)
		f.shapes.put(paragraph, slices.Clone(b.reading))
	}
	return isRightToLeft(paragraph)
}

func (b *Block) addParagraph(paragraph string, offset int32, wrap float32, rightToLeft bool) {
	glyphs := b.reading
	width := 0.0
	for i := range glyphs {
		g := &glyphs[i]
		first := paragraph[g.Start]
		if first == '\t' {
			g.Advance = float32(tabStop - math.Mod(width, tabStop))
		}
		g.blank, g.Start = first == ' ' || first == '\t', g.Start+offset
		width += float64(g.Advance)
	}
	// The slack lets text fit in the width that was measured for it.
	if limit := float64(wrap) * (1 + 1e-5); wrap > 0 && width > limit {
		b.wrap(paragraph, offset, limit, rightToLeft)
	} else {
		b.addLine(glyphs, rightToLeft)
	}
}

func (b *Block) wrap(paragraph string, offset int32, limit float64, rightToLeft bool) {
	b.shaper.decode(paragraph)
	b.breaks.Init(b.shaper.runes)
	glyphs, starts := b.reading, b.shaper.starts
	lineStart, next, width := 0, 0, 0.0
	endLine := func(end int) {
		last := end
		for last > lineStart && glyphs[last-1].blank {
			last--
		}
		b.addLine(glyphs[lineStart:last], rightToLeft)
		for ; lineStart < end; lineStart++ {
			width -= float64(glyphs[lineStart].Advance)
		}
	}
	for words := b.breaks.LineIterator(); words.Next(); {
		word, wordStart := words.Line(), next
		for lastByte := offset + starts[word.Offset+len(word.Text)-1]; next < len(glyphs) && glyphs[next].Start <= lastByte; next++ {
			g := &glyphs[next]
			if width += float64(g.Advance); width > limit && !g.blank && wordStart > lineStart {
				endLine(wordStart)
			}
			if width > limit && !g.blank && next > lineStart && g.Start != glyphs[next-1].Start {
				endLine(next)
			}
		}
	}
	endLine(len(glyphs))
}

func (b *Block) addLine(reading []Glyph, rightToLeft bool) {
	b.Glyphs = append(b.Glyphs, reading...)
	line := b.Glyphs[len(b.Glyphs)-len(reading):]
	reorder(line)
	pen := 0.0
	for i := range line {
		line[i].X += float32(pen)
		pen += float64(line[i].Advance)
	}
	b.Lines = append(b.Lines, Line{len(b.Glyphs), float32(pen), rightToLeft})
	b.Width = max(b.Width, float32(pen))
}

// reorder is rule L2 of Unicode's bidirectional algorithm.
func reorder(line []Glyph) {
	var highest uint8
	for i := range line {
		highest = max(highest, line[i].level)
	}
	for level := highest; level > 0; level-- {
		start := 0
		for end := 0; end <= len(line); end++ {
			if end == len(line) || line[end].level < level {
				slices.Reverse(line[start:end])
				start = end + 1
			}
		}
	}
}

// A Caret is a place between characters, where a cursor can stand.
type Caret struct {
	Offset int // in bytes
	X      float32
}

// Carets appends those of a block of one line, which was laid out from text, in reading order.
// A ligature is divided evenly.
func (b *Block) Carets(carets []Caret, text string) []Caret {
	// Each entry of reading becomes a cluster, from its leading edge.
	b.reading = b.reading[:0]
	pen := float32(0)
	for i, g := range b.Glyphs {
		if i == 0 || g.Start != b.Glyphs[i-1].Start {
			b.reading = append(b.reading, Glyph{Start: g.Start, X: pen})
		}
		cluster := &b.reading[len(b.reading)-1]
		if pen += g.Advance; g.level%2 == 0 {
			cluster.Advance += g.Advance
		} else {
			cluster.X, cluster.Advance = pen, cluster.Advance-g.Advance
		}
	}
	if len(b.reading) == 0 {
		return append(carets, Caret{})
	}
	slices.SortFunc(b.reading, func(a, b Glyph) int { return int(a.Start - b.Start) })
	clusters := append(b.reading, Glyph{Start: int32(len(text))}) //nolint:gocritic // scratch space
	add := func(offset int32) {
		for len(clusters) > 2 && clusters[1].Start <= offset {
			clusters = clusters[1:]
		}
		c := clusters[0]
		carets = append(carets, Caret{int(offset), c.X + c.Advance*float32(offset-c.Start)/float32(max(clusters[1].Start-c.Start, 1))})
	}
	b.shaper.decode(text)
	b.breaks.Init(b.shaper.runes)
	for characters := b.breaks.GraphemeIterator(); characters.Next(); {
		add(b.shaper.starts[characters.Grapheme().Offset])
	}
	add(int32(len(text)))
	return carets
}
