package meshopt

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
)

// Unfilter undoes the named filter, in place, on decoded elements of stride
// bytes. The empty name means "NONE".
func Unfilter(filter string, elements []byte, stride int) error {
	var decode func(quad)
	fits := stride == 4 || stride == 8
	switch filter {
	case "", "NONE":
		return nil
	case "OCTAHEDRAL":
		decode = quad.decodeOctahedral
	case "COLOR":
		decode = quad.decodeColor
	case "QUATERNION":
		decode, fits = quad.decodeQuaternion, stride == 8
	case "EXPONENTIAL":
		// This one works on each word by itself.
		if fits = stride%4 == 0; fits {
			decode, stride = quad.decodeExponential, 4
		}
	default:
		return fmt.Errorf("unknown compression filter %q", filter)
	}
	if !fits {
		return fmt.Errorf("the %s filter cannot have elements of %d bytes", filter, stride)
	}
	for ; len(elements) >= stride; elements = elements[stride:] {
		decode(elements[:stride])
	}
	return nil
}

// A quad is four components of 8 or 16 bits.
type quad []byte

// width returns the bits of a component.
func (q quad) width() int { return 2 * len(q) }

func (q quad) unsigned(i int) int {
	if len(q) == 4 {
		return int(q[i])
	}
	return int(binary.LittleEndian.Uint16(q[2*i:]))
}

func (q quad) signed(i int) float64 {
	if len(q) == 4 {
		return float64(int8(q[i]))
	}
	return float64(int16(q.unsigned(i)))
}

func (q quad) set(i int, value float64) {
	rounded := int(math.Round(value))
	if len(q) == 4 {
		q[i] = byte(rounded)
	} else {
		binary.LittleEndian.PutUint16(q[2*i:], uint16(rounded))
	}
}

func (q quad) decodeOctahedral() {
	// The result is normalized, so the work can stay in the units of the input.
	x, y := q.signed(0), q.signed(1)
	z := q.signed(2) - math.Abs(x) - math.Abs(y)
	if z < 0 {
		x -= math.Copysign(z, x)
		y -= math.Copysign(z, y)
	}
	length := math.Sqrt(x*x + y*y + z*z)
	if length == 0 {
		return
	}
	scale := float64(int(1)<<(q.width()-1)-1) / length
	q.set(0, x*scale)
	q.set(1, y*scale)
	q.set(2, z*scale)
}

func (q quad) decodeQuaternion() {
	omitted := q.unsigned(3) & 3
	scale := 1 / (float64(int16(q.unsigned(3)|3)) * math.Sqrt2)
	x, y, z := q.signed(0)*scale, q.signed(1)*scale, q.signed(2)*scale
	w := math.Sqrt(max(0, 1-x*x-y*y-z*z))
	for i, component := range [4]float64{w, x, y, z} {
		q.set((omitted+i)%4, component*math.MaxInt16)
	}
}

func (q quad) decodeExponential() {
	word := int32(binary.LittleEndian.Uint32(q))
	value := math.Ldexp(float64(word<<8>>8), int(word>>24))
	binary.LittleEndian.PutUint32(q, math.Float32bits(float32(value)))
}

func (q quad) decodeColor() {
	// The top bit set in alpha marks the precision of all four components.
	full := 1<<max(1, bits.Len(uint(q.unsigned(3)))) - 1
	alpha := q.unsigned(3) & (full >> 1)
	luma, orange, green := float64(q.unsigned(0)), q.signed(1), q.signed(2)
	scale := float64(int(1)<<q.width()-1) / float64(full)
	q.set(0, (luma+orange-green)*scale)
	q.set(1, (luma+green)*scale)
	q.set(2, (luma-orange-green)*scale)
	q.set(3, float64(alpha<<1|alpha&1)*scale)
}
