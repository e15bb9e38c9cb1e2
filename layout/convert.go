package layout

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"
)

// An integerCodec maps x to the stored integer scale·x + bias, within min…max.
// These are bgfx's conversions on the CPU, which look at AsInt and not at
// Normalized.
type integerCodec struct{ scale, bias, min, max float32 }

var integerCodecs = [TypeCount]struct{ plain, asInt integerCodec }{
	Uint8:  {integerCodec{255, 0, 0, 255}, integerCodec{127, 128, 0, 255}},
	Uint10: {integerCodec{1023, 0, 0, 1023}, integerCodec{511, 512, 0, 1023}},
	Int16:  {integerCodec{65535, -32768, -32768, 32767}, integerCodec{32767, 0, -32768, 32767}},
}

func (e Element) codec() integerCodec {
	if e.AsInt {
		return integerCodecs[e.Type].asInt
	}
	return integerCodecs[e.Type].plain
}

func (c integerCodec) decode(stored int32) float32 { return (float32(stored) - c.bias) / c.scale }

// encode truncates, as bgfx does. NaN is stored as 0 would be.
func (c integerCodec) encode(x float32) int32 {
	if math.IsNaN(float64(x)) {
		x = 0
	}
	// The conversion forbids a fused multiply-add, so all machines agree.
	return int32(min(max(float32(x*c.scale)+c.bias, c.min), c.max))
}

// stored returns the number of components that the bytes hold.
func (e Element) stored() int {
	if e.Type == Uint10 {
		return min(e.Count, 3)
	}
	return e.Count
}

// Decode returns the element's components in a vertex. Absent ones are 0, as
// are all those of the zero Element. Integer types give 0…1, or −1…1 with AsInt.
func (e Element) Decode(vertex []byte) (components [4]float32) {
	source, codec := vertex[e.Offset:], e.codec()
	for i := range e.stored() {
		switch e.Type {
		case Uint8:
			components[i] = codec.decode(int32(source[i]))
		case Uint10:
			components[i] = codec.decode(int32(binary.LittleEndian.Uint32(source) >> (10 * i) & 1023))
		case Int16:
			components[i] = codec.decode(int32(int16(binary.LittleEndian.Uint16(source[2*i:]))))
		case Half:
			components[i] = float16.Frombits(binary.LittleEndian.Uint16(source[2*i:])).Float32()
		default:
			components[i] = math.Float32frombits(binary.LittleEndian.Uint32(source[4*i:]))
		}
	}
	return components
}

// Encode stores the element's components in a vertex, clamped to what its type holds.
func (e Element) Encode(vertex []byte, components [4]float32) {
	target, codec := vertex[e.Offset:], e.codec()
	var packed uint32
	for i, x := range components[:e.stored()] {
		switch e.Type {
		case Uint8:
			target[i] = byte(codec.encode(x))
		case Uint10:
			packed |= uint32(codec.encode(x)) << (10 * i)
			binary.LittleEndian.PutUint32(target, packed)
		case Int16:
			binary.LittleEndian.PutUint16(target[2*i:], uint16(codec.encode(x)))
		case Half:
			binary.LittleEndian.PutUint16(target[2*i:], float16.Fromfloat32(x).Bits())
		default:
			binary.LittleEndian.PutUint32(target[4*i:], math.Float32bits(x))
		}
	}
}

// Convert rewrites vertices from one layout to another, as many whole ones as
// both slices hold, and returns that number. The slices must not overlap.
//
// An attribute is copied if both layouts encode it alike, and otherwise decoded
// and encoded again. Gaps, and attributes that from lacks, become zero bytes.
func Convert(target []byte, to *Vertex, source []byte, from *Vertex) int {
	count := min(len(target)/to.stride, len(source)/from.stride)
	clear(target[:count*to.stride])
	for output := range to.Elements() {
		input, found := from.Element(output.Attribute)
		if !found {
			continue
		}
		alike := input.Type == output.Type && input.Count == output.Count && input.AsInt == output.AsInt
		size := output.Size()
		for i := range count {
			in, out := source[i*from.stride:], target[i*to.stride:]
			if alike {
				copy(out[output.Offset:][:size], in[input.Offset:])
			} else {
				output.Encode(out, input.Decode(in))
			}
		}
	}
	return count
}
