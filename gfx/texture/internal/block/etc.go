package block

import "encoding/binary"

// etcBlock is a block as one big-endian number. Its pixels run down each column in turn.
type etcBlock uint64

func (b etcBlock) bits(high, low int) int { return int(b >> low & (1<<(high-low+1) - 1)) }

// choice returns the two bits of a pixel, which lie 16 apart.
func (b etcBlock) choice(x, y int) int { return int(b>>(4*x+y)&1 | b>>(4*x+y+15)&2) }

var (
	etcModifiers = [8][2]int{{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}
	etcDistances = [8]int{3, 6, 11, 16, 23, 32, 41, 64}

	// eacModifiers has the upper half of each table. The lower half is its one's complement.
	eacModifiers = [16][4]int{
		{2, 5, 8, 14}, {2, 6, 9, 12}, {1, 4, 7, 12}, {1, 3, 5, 12}, {2, 5, 7, 11}, {2, 6, 8, 10}, {3, 6, 7, 10}, {2, 4, 7, 10},
		{1, 5, 7, 9}, {1, 4, 7, 9}, {1, 3, 7, 9}, {1, 4, 6, 9}, {2, 3, 6, 9}, {0, 1, 2, 9}, {3, 5, 7, 8}, {2, 4, 6, 8},
	}
)

type etcColor struct{ r, g, b int }

func etcColorOf(r, g, b, bits int) etcColor {
	return etcColor{widen(r, bits), widen(g, bits), widen(b, bits)}
}

func (c etcColor) plus(light int) color { return rgb(c.r+light, c.g+light, c.b+light) }

// ETC1SPalette returns the colours of an ETC1S block, from dark to light. Its channels have 5 bits.
func ETC1SPalette(r, g, b, table int) [4]uint32 {
	base, modifiers := etcColorOf(r, g, b, 5), etcModifiers[table]
	return [4]color{base.plus(-modifiers[1]), base.plus(-modifiers[0]), base.plus(modifiers[0]), base.plus(modifiers[1])}
}

// ETC2 decodes an opaque block, which may be one of ETC1.
func ETC2(out []byte, pitch int, block []byte) {
	b := etcBlock(binary.BigEndian.Uint64(block))
	b.decode(out, pitch, b.bits(33, 33) == 1, false)
}

// ETC2PunchThrough decodes a block that may have transparent pixels.
func ETC2PunchThrough(out []byte, pitch int, block []byte) {
	b := etcBlock(binary.BigEndian.Uint64(block))
	b.decode(out, pitch, true, b.bits(33, 33) == 0)
}

// ETC2Alpha decodes a block with EAC alpha.
func ETC2Alpha(out []byte, pitch int, block []byte) {
	ETC2(out, pitch, block[8:])
	b := etcBlock(binary.BigEndian.Uint64(block))
	var palette [8]byte
	for i := range palette {
		palette[i] = byte(clamp(int(block[0]) + b.eacModifier(i)*b.bits(55, 52)))
	}
	for i := range 16 {
		out[i&3*pitch+i&^3+3] = palette[b>>(45-3*i)&7]
	}
}

// EAC returns the decoder of one or two channels of 11 bits. A channel takes 16.
func EAC(channels int, signed bool) Decoder {
	return func(out []byte, pitch int, block []byte) {
		for channel := range channels {
			b := etcBlock(binary.BigEndian.Uint64(block[8*channel:]))
			var palette [8]uint16
			for i := range palette {
				palette[i] = b.eacValue(i, signed)
			}
			for i := range 16 {
				binary.LittleEndian.PutUint16(out[i&3*pitch+2*(i>>2*channels+channel):], palette[b>>(45-3*i)&7])
			}
		}
	}
}

func (b etcBlock) eacModifier(choice int) int {
	modifier := eacModifiers[b.bits(51, 48)][choice&3]
	if choice < 4 {
		return ^modifier
	}
	return modifier
}

func (b etcBlock) eacValue(choice int, signed bool) uint16 {
	base, offset := b.bits(63, 56), b.eacModifier(choice)*max(8*b.bits(55, 52), 1)
	if !signed {
		value := min(max(8*base+4+offset, 0), 2047)
		return uint16(value<<5 | value>>6)
	}
	value := min(max(8*max(int(int8(base)), -127)+offset, -1023), 1023)
	return uint16(value*32 + value/32)
}

// decode tells the modes of ETC2 apart by which channel of a differential block overflows.
func (b etcBlock) decode(out []byte, pitch int, differential, holes bool) {
	var palettes [2][4]color
	r0, g0, b0 := b.bits(63, 59), b.bits(55, 51), b.bits(47, 43)
	r1, g1, b1 := r0+signExtend(b.bits(58, 56), 3), g0+signExtend(b.bits(50, 48), 3), b0+signExtend(b.bits(42, 40), 3)
	switch {
	case !differential:
		palettes[0] = etcPalette(etcColorOf(b.bits(63, 60), b.bits(55, 52), b.bits(47, 44), 4), b.bits(39, 37), holes)
		palettes[1] = etcPalette(etcColorOf(b.bits(59, 56), b.bits(51, 48), b.bits(43, 40), 4), b.bits(36, 34), holes)
	case uint(r1) > 31:
		palettes[0] = b.paletteT()
		palettes[1] = palettes[0]
	case uint(g1) > 31:
		palettes[0] = b.paletteH()
		palettes[1] = palettes[0]
	case uint(b1) > 31:
		b.planar(out, pitch)
		return
	default:
		palettes[0] = etcPalette(etcColorOf(r0, g0, b0, 5), b.bits(39, 37), holes)
		palettes[1] = etcPalette(etcColorOf(r1, g1, b1, 5), b.bits(36, 34), holes)
	}
	if holes {
		palettes[0][2], palettes[1][2] = 0, 0
	}
	for y := range 4 {
		left, right := &palettes[0], &palettes[1]
		if b.bits(32, 32) == 1 { // the halves are top and bottom
			left, right = &palettes[y/2], &palettes[y/2]
		}
		putRow(out[y*pitch:], left[b.choice(0, y)], left[b.choice(1, y)], right[b.choice(2, y)], right[b.choice(3, y)])
	}
}

func signExtend(value, bits int) int { return int(int32(value) << (32 - bits) >> (32 - bits)) }

func etcPalette(base etcColor, table int, holes bool) [4]color {
	small, large := etcModifiers[table][0], etcModifiers[table][1]
	if holes {
		small = 0
	}
	return [4]color{base.plus(small), base.plus(large), base.plus(-small), base.plus(-large)}
}

func (b etcBlock) paletteT() [4]color {
	first := etcColorOf(b.bits(60, 59)<<2|b.bits(57, 56), b.bits(55, 52), b.bits(51, 48), 4)
	second := etcColorOf(b.bits(47, 44), b.bits(43, 40), b.bits(39, 36), 4)
	distance := etcDistances[b.bits(35, 34)<<1|b.bits(32, 32)]
	return [4]color{first.plus(0), second.plus(distance), second.plus(0), second.plus(-distance)}
}

func (b etcBlock) paletteH() [4]color {
	packed0 := b.bits(62, 56)<<5 | b.bits(52, 51)<<3 | b.bits(49, 47)
	packed1 := b.bits(46, 35)
	index := b.bits(34, 34)<<2 | b.bits(32, 32)<<1
	if packed0 >= packed1 {
		index++
	}
	first, second := etcColorOf(packed0>>8, packed0>>4&15, packed0&15, 4), etcColorOf(packed1>>8, packed1>>4&15, packed1&15, 4)
	distance := etcDistances[index]
	return [4]color{first.plus(distance), first.plus(-distance), second.plus(distance), second.plus(-distance)}
}

func (b etcBlock) planar(out []byte, pitch int) {
	corner := func(r, g, b int) etcColor { return etcColor{widen(r, 6), widen(g, 7), widen(b, 6)} }
	origin := corner(b.bits(62, 57), b.bits(56, 56)<<6|b.bits(54, 49), b.bits(48, 48)<<5|b.bits(44, 43)<<3|b.bits(41, 39))
	across := corner(b.bits(38, 34)<<1|b.bits(32, 32), b.bits(31, 25), b.bits(24, 19))
	down := corner(b.bits(18, 13), b.bits(12, 6), b.bits(5, 0))
	var pixels [16]color
	for i := range pixels {
		at := func(origin, across, down int) int {
			return (i&3*(across-origin) + i>>2*(down-origin) + 4*origin + 2) >> 2
		}
		pixels[i] = rgb(at(origin.r, across.r, down.r), at(origin.g, across.g, down.g), at(origin.b, across.b, down.b))
	}
	put4x4(out, pitch, &pixels)
}
