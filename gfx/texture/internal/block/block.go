// Package block decodes the blocks of GPU texture compression formats, as the Khronos Data Format
// Specification defines them. Any bits are a block: those that a format calls illegal give its
// error colour. Pixels are RGBA8 unless a decoder says otherwise.
package block

import "encoding/binary"

// A Decoder writes the pixels of one block to out, in rows that are pitch bytes apart.
type Decoder func(out []byte, pitch int, block []byte)

// MaxPixels is the most pixels in a block of any format.
const MaxPixels = 12 * 12

// A color is one RGBA8 pixel, with red in the lowest byte.
type color = uint32

const (
	opaque  color = 0xFF000000
	magenta color = 0xFFFF00FF
)

func clamp(value int) uint32 { return uint32(min(max(value, 0), 255)) }

// rgb clamps three channels into an opaque colour.
func rgb(r, g, b int) color { return clamp(r) | clamp(g)<<8 | clamp(b)<<16 | opaque }

// widen scales a value of 4 to 8 bits to a byte, by repeating its bits.
func widen(value, bits int) int { return value<<(8-bits) | value>>(2*bits-8) }

func putRow(out []byte, a, b, c, d color) {
	_ = out[15]
	binary.LittleEndian.PutUint64(out, uint64(a)|uint64(b)<<32)
	binary.LittleEndian.PutUint64(out[8:], uint64(c)|uint64(d)<<32)
}

func put4x4(out []byte, pitch int, pixels *[16]color) {
	for y := range 4 {
		putRow(out[y*pitch:], pixels[4*y], pixels[4*y+1], pixels[4*y+2], pixels[4*y+3])
	}
}

// Paint writes 4x4 pixels, each of which chooses from the palette by two bits, the lowest first.
func Paint(out []byte, pitch int, palette *[4]uint32, choices uint32) {
	for y := range 4 {
		putRow(out[y*pitch:], palette[choices&3], palette[choices>>2&3], palette[choices>>4&3], palette[choices>>6&3])
		choices >>= 8
	}
}

func fill(out []byte, pitch, width, height int, c color) {
	for y := range height {
		for x := range width {
			binary.LittleEndian.PutUint32(out[y*pitch+4*x:], c)
		}
	}
}

// stream is the unread bits of a block, the next one lowest. Past the end they are zero.
type stream struct{ low, high uint64 }

func streamOf(block []byte) stream {
	return stream{binary.LittleEndian.Uint64(block), binary.LittleEndian.Uint64(block[8:])}
}

// take reads up to 63 bits.
func (s *stream) take(bits int) int {
	n := uint(bits) & 63
	value := s.low & (1<<n - 1)
	s.low, s.high = s.low>>n|s.high<<1<<(63-n), s.high>>n
	return int(value)
}

// slice returns count bits from the given one on.
func (s stream) slice(first, count int) stream {
	for ; first > 0; first -= 63 {
		s.take(min(first, 63))
	}
	return stream{s.low & (1<<count - 1), s.high & (1<<max(count-64, 0) - 1)}
}

// lanes holds four channels of 16 bits, so that one multiplication interpolates them all.
// Their order, red, blue, green, alpha, lets one shift pack them into a color.
type lanes uint64

const (
	everyLane lanes = 0x0001000100010001
	lowBytes        = 0xFF * everyLane
)

var laneShifts = [4]int{0, 32, 16, 48}

func lanesOf(r, g, b, a int) lanes { return lanes(r) | lanes(b)<<16 | lanes(g)<<32 | lanes(a)<<48 }

func laneMask(channel int) lanes { return 0xFFFF << laneShifts[channel&3] }

// A line runs between two colours in 64 steps.
type line struct{ start, step lanes }

func lineBetween(from, to lanes) line { return line{from * 64, to - from} }

// at returns 64 times the colour. Lanes of step borrow from each other, but the sum pays that back.
func (l line) at(weight uint8) lanes { return l.start + l.step*lanes(weight) }

// rounded divides by 64, to the nearest.
func (l lanes) rounded() color { return (l + 32*everyLane).truncated() }

// unorm16 divides by 64 as ASTC does outside sRGB, which widens the ends to 16 bits and keeps the top 8.
func (l lanes) unorm16() color { return (l + (l+32*everyLane)>>8&lowBytes).truncated() }

func (l lanes) truncated() color {
	l = l >> 6 & lowBytes
	return color(l | l>>24)
}
