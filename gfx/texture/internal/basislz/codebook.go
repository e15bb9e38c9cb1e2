// Package basislz decodes Basis Universal's ETC1S images, as the BasisLZ appendices of the KTX 2
// specification define them. A file has one [Codebook] of palettes and of patterns, and each
// slice of it chooses one of both for every 4x4 block.
package basislz

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/luagfx/luagfx/gfx/texture/internal/block"
)

// Codebook is the data that the images of a file share. Any number of goroutines may use it.
type Codebook struct {
	// Images is ordered by mip level, layer, face and depth.
	Images []Image

	palettes [][4]uint32 // "endpoints" in the specification
	patterns []uint32    // "selectors"

	predictionCode, paletteCode, patternCode, runCode code
	historySize                                       int
}

// Image says where the slices of one image lie in the data of its mip level.
type Image struct {
	Flags        uint32
	Color, Alpha Slice
}

// Slice is a range of bytes. An image without alpha has an empty one.
type Slice struct{ Offset, Size uint32 }

// FollowsPrevious reports whether the image is a frame of video that refers to the one before.
func (i Image) FollowsPrevious() bool { return i.Flags&2 != 0 }

// ReadCodebook reads the global data of a file with the given number of images.
func ReadCodebook(data []byte, images int) (*Codebook, error) {
	var header struct {
		Palettes, Patterns uint16
		Sizes              [3]uint32
		_                  uint32
	}
	const headerSize, imageSize = 20, 20
	if _, err := binary.Decode(data, binary.LittleEndian, &header); err != nil || (len(data)-headerSize)/imageSize < images {
		return nil, errCutShort
	}
	if header.Palettes == 0 || header.Patterns == 0 {
		return nil, errors.New("a codebook is empty")
	}
	c := &Codebook{Images: make([]Image, images), palettes: make([][4]uint32, header.Palettes), patterns: make([]uint32, header.Patterns)}
	if _, err := binary.Decode(data[headerSize:], binary.LittleEndian, c.Images); err != nil {
		return nil, err
	}
	data = data[headerSize+imageSize*images:]
	for i, section := range []struct {
		name string
		read func(*reader) error
	}{{"endpoints", c.readPalettes}, {"selectors", c.readPatterns}, {"tables", c.readCodes}} {
		size := min(int(header.Sizes[i]), len(data))
		if err := section.read(&reader{data: data[:size]}); err != nil {
			return nil, fmt.Errorf("%s: %w", section.name, err)
		}
		data = data[size:]
	}
	return c, nil
}

func (c *Codebook) readPalettes(r *reader) error {
	darkCode, middleCode, lightCode, tableCode := r.code(), r.code(), r.code(), r.code()
	grey := r.bits(1) == 1
	next := func(previous int) int {
		deltaCode := middleCode
		if previous < 10 {
			deltaCode = darkCode
		} else if previous > 21 {
			deltaCode = lightCode
		}
		return (previous + r.symbol(deltaCode)) & 31
	}
	table, red, green, blue := 0, 16, 16, 16
	for i := range c.palettes {
		table = (table + r.symbol(tableCode)) & 7
		if red = next(red); grey {
			green, blue = red, red
		} else {
			green, blue = next(green), next(blue)
		}
		c.palettes[i] = block.ETC1SPalette(red, green, blue, table)
	}
	return r.check()
}

func (c *Codebook) readPatterns(r *reader) error {
	if r.bits(2) != 0 {
		return errors.New("global selector codebooks are not part of KTX 2")
	}
	var changeCode code
	if raw := r.bits(1) == 1; !raw {
		changeCode = r.code()
	}
	for i := range c.patterns {
		if i == 0 || changeCode == nil {
			c.patterns[i] = uint32(r.bits(32))
			continue
		}
		c.patterns[i] = c.patterns[i-1]
		for row := range 4 {
			c.patterns[i] ^= uint32(r.symbol(changeCode)&0xFF) << (8 * row)
		}
	}
	return r.check()
}

func (c *Codebook) readCodes(r *reader) error {
	c.predictionCode, c.paletteCode, c.patternCode, c.runCode = r.code(), r.code(), r.code(), r.code()
	c.historySize = r.bits(13)
	return r.check()
}

// Paint writes the RGBA8 pixels of an opaque block, in rows that are pitch bytes apart.
func (c *Codebook) Paint(out []byte, pitch int, b Block) {
	block.Paint(out, pitch, &c.palettes[b.palette], c.patterns[b.pattern])
}

// PaintAlpha replaces the alpha of those pixels with the grey of a block.
func (c *Codebook) PaintAlpha(out []byte, pitch int, b Block) {
	palette, pattern := &c.palettes[b.palette], c.patterns[b.pattern]
	green := [4]byte{byte(palette[0] >> 8), byte(palette[1] >> 8), byte(palette[2] >> 8), byte(palette[3] >> 8)}
	for y := range 4 {
		row := out[y*pitch:][:16]
		row[3], row[7], row[11], row[15] = green[pattern&3], green[pattern>>2&3], green[pattern>>4&3], green[pattern>>6&3]
		pattern >>= 8
	}
}
