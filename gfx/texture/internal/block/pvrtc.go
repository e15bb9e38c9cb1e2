package block

import (
	"encoding/binary"
	"math/bits"
)

// PVRTC is an image in the first version of the format, whose pixels depend on neighbouring
// blocks. A block has two colours, which make two small images; a pixel mixes their enlargements.
type PVRTC struct {
	Blocks        []byte
	BlockWidth    int // 4 or 8; the height is 4
	Columns, Rows int // of blocks, each a power of two
}

// Row writes the first pixels of a row, as many as out has room for.
func (p *PVRTC) Row(out []byte, y int) {
	width := p.BlockWidth
	row, down := (y-2)>>2, lanes((y-2)&3)
	// columnAt returns four times both colours, between two rows of blocks.
	columnAt := func(column int) (first, second lanes) {
		above, below := p.block(column, row)>>32, p.block(column, row+1)>>32
		return pvrtcColor(above, 4)*(4-down) + pvrtcColor(below, 4)*down, pvrtcColor(above>>16, 5)*(4-down) + pvrtcColor(below>>16, 5)*down
	}
	leftFirst, leftSecond := columnAt(-1)
	for column, x := 0, -width/2; x < len(out)/4; column++ {
		rightFirst, rightSecond := columnAt(column)
		for step := 0; step < 8; step, x = step+8/width, x+1 {
			if x < 0 || x >= len(out)/4 {
				continue
			}
			across := lanes(step)
			first, second := pvrtcBytes(leftFirst*(8-across)+rightFirst*across), pvrtcBytes(leftSecond*(8-across)+rightSecond*across)
			eighths, hole := p.modulation(x, y)
			pixel := lineBetween(first, second).at(8 * eighths).truncated()
			if hole {
				pixel &^= opaque
			}
			binary.LittleEndian.PutUint32(out[4*x:], pixel)
		}
		leftFirst, leftSecond = rightFirst, rightSecond
	}
}

// block wraps around the edges. Blocks are stored in Morton order, in squares laid end to end.
func (p *PVRTC) block(column, row int) uint64 {
	column, row = column&(p.Columns-1), row&(p.Rows-1)
	side := min(p.Columns, p.Rows)
	index := (column|row)&^(side-1)<<bits.TrailingZeros(uint(side)) | spreadBits(column&(side-1))<<1 | spreadBits(row&(side-1))
	return binary.LittleEndian.Uint64(p.Blocks[8*index:])
}

func spreadBits(n int) int {
	n = (n | n<<8) & 0x00FF00FF
	n = (n | n<<4) & 0x0F0F0F0F
	n = (n | n<<2) & 0x33333333
	return (n | n<<1) & 0x55555555
}

// pvrtcColor returns 5 bits of each colour and 4 of alpha. The first of a block's two lacks a bit of blue.
func pvrtcColor(stored uint64, blueBits int) lanes {
	c := int(stored & 0xFFFF)
	to5 := func(value, bits int) int { return value<<(5-bits) | value>>(2*bits-5) }
	if c >= 0x8000 {
		return lanesOf(c>>10&31, c>>5&31, to5(c&31>>(5-blueBits), blueBits), 15)
	}
	return lanesOf(to5(c>>8&15, 4), to5(c>>4&15, 4), to5(c&15>>(5-blueBits), blueBits-1), c>>12<<1)
}

// pvrtcBytes scales to bytes a colour that has five bits of fraction.
func pvrtcBytes(l lanes) lanes {
	alpha := laneMask(3)
	l += l & alpha
	return l>>2&lowBytes + (l>>7&(7*everyLane)&^alpha | l>>6&(15*everyLane)&alpha)
}

var pvrtcEighths = [4]uint8{0, 3, 5, 8}

// modulation returns how much of the second colour a pixel has, and whether it is transparent.
func (p *PVRTC) modulation(x, y int) (eighths uint8, hole bool) {
	if p.BlockWidth == 4 {
		block := p.block(x>>2, y>>2)
		choice := block >> (y&3*8 + x&3*2) & 3
		if block>>32&1 == 1 {
			return [4]uint8{0, 4, 4, 8}[choice], choice == 2
		}
		return pvrtcEighths[choice], false
	}
	block := p.block(x>>3, y>>2)
	if block>>32&1 == 0 || (x^y)&1 == 0 {
		return p.stored(x, y), false
	}
	across, down := p.stored(x-1, y)+p.stored(x+1, y), p.stored(x, y-1)+p.stored(x, y+1)
	switch {
	case block&1 == 0:
		return (across + down + 2) / 4, false
	case block>>20&1 == 1:
		return (down + 1) / 2, false
	}
	return (across + 1) / 2, false
}

// stored reads the modulation of 8x4 blocks, which have a bit for each pixel or two for every other.
func (p *PVRTC) stored(x, y int) uint8 {
	block, at := p.block(x>>3, y>>2), y&3*8+x&7
	if block>>32&1 == 0 {
		return 8 * uint8(block>>at&1)
	}
	if at &^= 1; at == 0 || at == 20 && block&1 == 1 { // the low bit is a flag
		return 8 * uint8(block>>(at+1)&1)
	}
	return pvrtcEighths[block>>at&3]
}
