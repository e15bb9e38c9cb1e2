package mesh

import (
	"encoding/binary"
	"math"
)

// A scalarType is the encoding of a number in a PLY or glTF file.
type scalarType uint8

const (
	noType scalarType = iota
	int8Type
	uint8Type
	int16Type
	uint16Type
	int32Type
	uint32Type
	float32Type
	float64Type
)

func (t scalarType) size() int { return int([...]uint8{0, 1, 1, 2, 2, 4, 4, 4, 8}[t]) }

func (t scalarType) isFloat() bool { return t >= float32Type }

// read decodes the little-endian number at the start of data.
func (t scalarType) read(data []byte) float64 {
	switch t {
	case int8Type:
		return float64(int8(data[0]))
	case uint8Type:
		return float64(data[0])
	case int16Type:
		return float64(int16(binary.LittleEndian.Uint16(data)))
	case uint16Type:
		return float64(binary.LittleEndian.Uint16(data))
	case int32Type:
		return float64(int32(binary.LittleEndian.Uint32(data)))
	case uint32Type:
		return float64(binary.LittleEndian.Uint32(data))
	case float32Type:
		return float64(floatAt(data))
	default:
		return math.Float64frombits(binary.LittleEndian.Uint64(data))
	}
}
