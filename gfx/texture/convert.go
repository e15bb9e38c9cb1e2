package texture

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"
)

// asRGBA is the encoding that turns these channels into four of the given width, and the same kind
// of number. Only normalized and packed channels can change their width.
func (c channels) asRGBA(width int) encoding {
	var fillers [4]func(out, in []byte)
	for i, f := range c.fields {
		if fillers[i] = c.filler(f, width); fillers[i] == nil {
			return encoding{}
		}
	}
	size := width / 8
	return byPixel(even("rgba", width, c.number).format(), c.size, func(out, in []byte) {
		for i, fill := range fillers {
			fill(out[i*size:], in)
		}
	})
}

// filler returns what writes one channel of a row of RGBA pixels, or nil if that cannot be done.
func (c channels) filler(f field, width int) func(out, in []byte) {
	size, inStep := width/8, c.size
	switch {
	case f.shift+f.bits > 8*c.size:
		return nil
	case f.bits == 8 && width == 8 && f.shift%8 == 0:
		return func(out, in []byte) {
			for to, from := 0, f.shift/8; from < len(in); to, from = to+4, from+inStep {
				out[to] = in[from]
			}
		}
	}
	first, span := f.shift/8, ceilDiv(f.shift%8+f.bits, 8)
	scale := c.number.scaler(f, width)
	if scale == nil || span > 4 {
		return nil
	}
	shift, mask := f.shift%8, uint32(1)<<f.bits-1
	return func(out, in []byte) {
		for to, from := 0, first; to < len(out); to, from = to+4*size, from+inStep {
			store(out[to:], size, scale(load(in[from:], span)>>shift&mask))
		}
	}
}

// scaler returns what gives a channel's value another width, or nil if that would change its meaning.
func (n number) scaler(f field, width int) func(uint32) uint32 {
	switch {
	case f.bits == 0:
		value := uint32(0)
		if f.one {
			value = n.one(width)
		}
		return func(uint32) uint32 { return value }
	case f.bits == width || n == uinteger:
		return func(value uint32) uint32 { return value }
	case n == floating && width == 16 && (f.bits == 10 || f.bits == 11): // half floats without a sign and some fraction
		return func(value uint32) uint32 { return value << (15 - f.bits) }
	case n == unorm:
		factor := float64(n.one(width)) / float64(n.one(f.bits))
		return func(value uint32) uint32 { return uint32(float64(value)*factor + 0.5) }
	case n == snorm && f.bits > 1:
		factor := float64(n.one(width)) / float64(n.one(f.bits))
		return func(value uint32) uint32 {
			signed := int32(value) << (32 - f.bits) >> (32 - f.bits)
			return uint32(int32(math.Round(float64(max(signed, -int32(n.one(f.bits)))) * factor)))
		}
	}
	return nil
}

// one returns the bits of the number 1.
func (n number) one(width int) uint32 {
	switch {
	case n == unorm:
		return 1<<width - 1
	case n == snorm:
		return 1<<(width-1) - 1
	case n == floating && width == 16:
		return uint32(float16.Fromfloat32(1))
	case n == floating:
		return math.Float32bits(1)
	}
	return 1
}

// load reads a little-endian number of up to four bytes.
func load(in []byte, size int) (value uint32) {
	for i, b := range in[:size] {
		value |= uint32(b) << (8 * i & 31)
	}
	return value
}

func store(out []byte, size int, value uint32) {
	switch size {
	case 1:
		out[0] = byte(value)
	case 2:
		binary.LittleEndian.PutUint16(out, uint16(value))
	default:
		binary.LittleEndian.PutUint32(out, value)
	}
}

// fromSharedExponent turns RGB9E5F into half floats, which hold every one of its values.
var fromSharedExponent = byPixel(RGBA16F, 4, func(out, in []byte) {
	for i := range len(in) / 4 {
		stored := binary.LittleEndian.Uint32(in[4*i:])
		unit := powerOfTwo(int(stored>>27) - 24)
		pixel := [4]float32{float32(stored&511) * unit, float32(stored>>9&511) * unit, float32(stored>>18&511) * unit, 1}
		formatChannels[RGBA16F].write(out[8*i:], pixel[:])
	}
})

// powerOfTwo needs an exponent from -126 to 127.
func powerOfTwo(exponent int) float32 { return math.Float32frombits(uint32(exponent+127) << 23) }
