package basislz

import (
	"cmp"
	"errors"
	"slices"
)

// Block is a choice of palette and pattern from a Codebook.
type Block struct{ palette, pattern uint16 }

// Where a block's palette comes from.
const (
	fromLeft = iota
	fromAbove
	fromCorner // or, in a frame that follows another, the whole block comes from that
	fromDelta
)

var errOutside = errors.New("a block refers to one outside the image or the codebook")

// sliceReader has the state that carries from block to block.
type sliceReader struct {
	*Codebook
	reader
	predictions, predictionRun int
	// history holds recent patterns. New ones go round its second half, and used ones move forward.
	history            []uint16
	newest, patternRun int
}

// ReadSlice decodes the blocks of a slice, row by row. Previous has those of the frame before,
// if the image follows one. Memory grows with what the data really holds.
func (c *Codebook) ReadSlice(data []byte, columns, rows int, previous []Block) ([]Block, error) {
	s := sliceReader{Codebook: c, reader: reader{data: data}, history: make([]uint16, c.historySize), newest: c.historySize / 2}
	blocks := make([]Block, 0, min(columns*rows, 8*len(data)))
	// One symbol predicts four blocks in a square, two bits each.
	squares := make([]uint8, (columns+1)/2)
	palette := 0
	for y := range rows {
		blocks = slices.Grow(blocks, columns)
		for x := range columns {
			if x&1|y&1 == 0 {
				squares[x/2] = s.nextPredictions()
			}
			switch source, at := squares[x/2]>>(y&1*4+x&1*2)&3, len(blocks); {
			case source == fromDelta:
				if palette += s.symbol(c.paletteCode); palette >= len(c.palettes) {
					palette -= len(c.palettes)
				}
			case source == fromLeft && x > 0:
			case source == fromAbove && y > 0:
				palette = int(blocks[at-columns].palette)
			case source == fromCorner && previous != nil:
				blocks, palette = append(blocks, previous[at]), int(previous[at].palette)
				continue
			case source == fromCorner && x > 0 && y > 0:
				palette = int(blocks[at-columns-1].palette)
			default:
				palette = len(c.palettes)
			}
			pattern, ok := s.nextPattern()
			if !ok || palette >= len(c.palettes) {
				return nil, cmp.Or(s.check(), errOutside)
			}
			blocks = append(blocks, Block{uint16(palette), pattern})
		}
		if err := s.check(); err != nil {
			return nil, err
		}
	}
	return blocks, nil
}

func (s *sliceReader) nextPredictions() uint8 {
	const repeat, shortestRun = 256, 3
	if s.predictionRun > 0 {
		s.predictionRun--
	} else if symbol := s.symbol(s.predictionCode); symbol == repeat {
		s.predictionRun = s.varint(4) + shortestRun - 1
	} else {
		s.predictions = symbol
	}
	return uint8(s.predictions)
}

// nextPattern reads a symbol that is a pattern, a place in the history, or a run of its first place.
func (s *sliceReader) nextPattern() (pattern uint16, ok bool) {
	const shortestRun, longRun = 3, 63
	place := 0
	if s.patternRun > 0 {
		s.patternRun--
	} else {
		symbol := s.symbol(s.patternCode)
		if place = symbol - len(s.patterns); place < 0 {
			s.remember(uint16(symbol))
			return uint16(symbol), true
		}
		if place == len(s.history) {
			length := s.symbol(s.runCode)
			if length == longRun {
				length = s.varint(7)
			}
			place, s.patternRun = 0, length+shortestRun-1
		}
	}
	if place >= len(s.history) {
		return 0, false
	}
	pattern = s.history[place]
	s.history[place], s.history[place/2] = s.history[place/2], pattern
	return pattern, true
}

func (s *sliceReader) remember(pattern uint16) {
	if len(s.history) > 0 {
		s.history[s.newest] = pattern
		if s.newest++; s.newest == len(s.history) {
			s.newest = len(s.history) / 2
		}
	}
}
