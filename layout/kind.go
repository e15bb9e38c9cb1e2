package layout

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/x448/float16"
)

// A Kind is the encoding of one field of a [Record].
type Kind uint8

// The kinds. The Bits kinds take both the signed and the unsigned numbers of
// their width, and read back unsigned. The normalized kinds map 0…1 (Unorm) or
// −1…1 (Snorm) onto their whole range.
const (
	Float32 Kind = iota
	Bits32
	Bits16
	Bits8
	Float64
	Float16
	Signed32
	Signed16
	Signed8
	Unorm16
	Unorm8
	Snorm16
	Snorm8
	// Ignored takes a value and leaves four bytes as they are.
	Ignored
)

type kindInfo struct {
	code        string
	size        int
	description string
	// min and max bound an integer kind. For a normalized kind they are the
	// stored values of its ends.
	min, max float64
}

var kinds = [...]kindInfo{
	Float32:  {code: "f", size: 4, description: "32-bit float"},
	Bits32:   {"d", 4, "32-bit integer", math.MinInt32, math.MaxUint32},
	Bits16:   {"w", 2, "16-bit integer", math.MinInt16, math.MaxUint16},
	Bits8:    {"b", 1, "8-bit integer", math.MinInt8, math.MaxUint8},
	Float64:  {code: "F", size: 8, description: "64-bit float"},
	Float16:  {code: "h", size: 2, description: "16-bit float"},
	Signed32: {"D", 4, "signed 32-bit integer", math.MinInt32, math.MaxInt32},
	Signed16: {"W", 2, "signed 16-bit integer", math.MinInt16, math.MaxInt16},
	Signed8:  {"B", 1, "signed 8-bit integer", math.MinInt8, math.MaxInt8},
	Unorm16:  {"nw", 2, "normalized 16-bit integer", 0, math.MaxUint16},
	Unorm8:   {"nb", 1, "normalized 8-bit integer", 0, math.MaxUint8},
	Snorm16:  {"nW", 2, "normalized signed 16-bit integer", -math.MaxInt16, math.MaxInt16},
	Snorm8:   {"nB", 1, "normalized signed 8-bit integer", -math.MaxInt8, math.MaxInt8},
	Ignored:  {code: "s", size: 4, description: "skipped field"},
}

// ErrValue marks a number that its field cannot hold.
var ErrValue = errors.New("does not fit")

// String returns the kind's code in a layout string.
func (k Kind) String() string { return kinds[k].code }

// Size returns the bytes that a field of this kind occupies.
func (k Kind) Size() int { return kinds[k].size }

// IsInteger reports whether the kind takes and gives whole numbers only.
func (k Kind) IsInteger() bool {
	return k >= Bits32 && k <= Bits8 || k >= Signed32 && k <= Signed8
}

// FitsBits reports whether the Bits kind as wide as a T takes an integer, which may be signed or unsigned.
func FitsBits[T uint8 | uint16 | uint32](integer int64) bool {
	return integer <= int64(^T(0)) && integer >= ^int64(^T(0)>>1)
}

// Put stores a value at the start of target. Floats round to nearest, and
// normalized values are clamped first. It is an error, which writes nothing,
// if an integer has a fraction or is out of range, or a normalized value is NaN.
func (k Kind) Put(target []byte, value float64) error {
	info := &kinds[k]
	switch k {
	case Float32:
		binary.LittleEndian.PutUint32(target, math.Float32bits(float32(value)))
	case Float64:
		binary.LittleEndian.PutUint64(target, math.Float64bits(value))
	case Float16:
		binary.LittleEndian.PutUint16(target, halfBits(value))
	case Unorm16, Unorm8, Snorm16, Snorm8:
		if math.IsNaN(value) {
			return fmt.Errorf("NaN %w '%s', a %s", ErrValue, info.code, info.description)
		}
		putInteger(target, info.size, int64(math.Round(min(max(value*info.max, info.min), info.max))))
	case Ignored:
	default:
		if value != math.Trunc(value) || value < info.min || value > info.max {
			return fmt.Errorf("%.15g %w '%s', which takes whole numbers from %.0f to %.0f",
				value, ErrValue, info.code, info.min, info.max)
		}
		putInteger(target, info.size, int64(value))
	}
	return nil
}

// Get returns the value at the start of source. An Ignored field gives 0.
func (k Kind) Get(source []byte) float64 {
	info := &kinds[k]
	switch k {
	case Float32:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(source)))
	case Float64:
		return math.Float64frombits(binary.LittleEndian.Uint64(source))
	case Float16:
		return float64(float16.Frombits(binary.LittleEndian.Uint16(source)).Float32())
	case Bits32, Bits16, Bits8:
		return float64(getUnsigned(source, info.size))
	case Signed32, Signed16, Signed8:
		return float64(getSigned(source, info.size))
	case Unorm16, Unorm8:
		return float64(getUnsigned(source, info.size)) / info.max
	case Snorm16, Snorm8:
		return max(float64(getSigned(source, info.size))/info.max, -1)
	default:
		return 0
	}
}

func putInteger(target []byte, size int, value int64) {
	switch size {
	case 1:
		target[0] = byte(value)
	case 2:
		binary.LittleEndian.PutUint16(target, uint16(value))
	default:
		binary.LittleEndian.PutUint32(target, uint32(value))
	}
}

func getUnsigned(source []byte, size int) uint32 {
	switch size {
	case 1:
		return uint32(source[0])
	case 2:
		return uint32(binary.LittleEndian.Uint16(source))
	default:
		return binary.LittleEndian.Uint32(source)
	}
}

func getSigned(source []byte, size int) int32 {
	unused := 32 - 8*size
	return int32(getUnsigned(source, size)<<unused) >> unused
}

// halfBits rounds to the nearest half float. The step through float32 rounds
// to odd, since rounding to nearest twice can land on the wrong side of a tie.
func halfBits(value float64) uint16 {
	single := float32(value)
	bits := math.Float32bits(single)
	if bits&1 == 0 {
		switch rounded, exact := math.Abs(float64(single)), math.Abs(value); {
		case rounded < exact:
			bits++
		case rounded > exact:
			bits--
		}
	}
	return float16.Fromfloat32(math.Float32frombits(bits)).Bits()
}
