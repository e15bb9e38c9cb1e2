// Package meshopt decodes the vertex and index streams of the glTF extensions
// EXT_meshopt_compression and KHR_meshopt_compression, which bgfx's mesh files
// use too.
//
// Every decoder checks that its input could hold the stated count before it
// allocates, and returns bytes that the caller owns.
package meshopt

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
)

var (
	errShort    = errors.New("the compressed data ends early")
	errLeftOver = errors.New("the compressed data goes on after the last element")
)

const (
	maxStride     = 256
	groupSize     = 16
	maxBlockSize  = 256
	maxBlockBytes = 8192
)

// The bits per delta that a group's two header bits select.
var (
	version0Widths = [4]int{0, 2, 4, 8}
	narrowWidths   = [4]int{0, 1, 2, 4}
	wideWidths     = [4]int{1, 2, 4, 8}
)

// The ways in which four bytes of a vertex follow from the vertex before.
const (
	byteDeltas = iota
	wordDeltas
	rotatedXOR
)

// DecodeVertices decodes count elements of stride bytes from a stream in mode
// ATTRIBUTES, of version 0 or 1.
func DecodeVertices(stream []byte, count, stride int) ([]byte, error) {
	if stride < 4 || stride > maxStride || stride%4 != 0 {
		return nil, fmt.Errorf("a compressed vertex must be a multiple of 4 bytes up to %d, not %d", maxStride, stride)
	}
	if len(stream) == 0 {
		return nil, errShort
	}
	if stream[0] != 0xa0 && stream[0] != 0xa1 {
		return nil, fmt.Errorf("unknown vertex codec 0x%02x (0xa0 and 0xa1 are known)", stream[0])
	}
	hasControls := stream[0] == 0xa1
	channels := stride / 4
	tailSize, paddedTailSize := stride, max(stride, 32)
	if hasControls {
		tailSize = stride + channels
		paddedTailSize = max(tailSize, 24)
	}
	blockSize := min((maxBlockBytes/stride)&^(groupSize-1), maxBlockSize)
	blocks := (count + blockSize - 1) / blockSize
	// Even a block of equal vertices takes a byte for each channel.
	if len(stream)-1-paddedTailSize < blocks*channels {
		return nil, errShort
	}

	tail := stream[len(stream)-tailSize:]
	modes := make([]byte, channels)
	copy(modes, tail[stride:])
	for _, mode := range modes {
		if mode != byteDeltas && mode != wordDeltas && mode&15 != rotatedXOR {
			return nil, fmt.Errorf("unknown channel mode 0x%02x in the compressed data", mode)
		}
	}

	decoder := vertexDecoder{rest: stream[1 : len(stream)-paddedTailSize], hasControls: hasControls, modes: modes}
	vertices := make([]byte, count*stride)
	previous := tail[:stride]
	for first := 0; first < count; first += blockSize {
		block := vertices[first*stride : min(first+blockSize, count)*stride]
		if !decoder.decodeBlock(block, previous) {
			return nil, errShort
		}
		previous = block[len(block)-stride:]
	}
	if len(decoder.rest) != 0 {
		return nil, errLeftOver
	}
	return vertices, nil
}

// A vertexDecoder's methods return false when the stream ends early.
type vertexDecoder struct {
	rest        []byte
	hasControls bool
	modes       []byte
	// planes holds the deltas of each byte of the channel being decoded.
	planes [4][maxBlockSize]byte
}

func (d *vertexDecoder) take(size int) ([]byte, bool) {
	if size > len(d.rest) {
		return nil, false
	}
	taken := d.rest[:size]
	d.rest = d.rest[size:]
	return taken, true
}

func (d *vertexDecoder) decodeBlock(block, previous []byte) bool {
	stride := len(previous)
	count := len(block) / stride
	var controls []byte
	if d.hasControls {
		var ok bool
		if controls, ok = d.take(len(d.modes)); !ok {
			return false
		}
	}
	for channel, mode := range d.modes {
		for i := range d.planes {
			plane := &d.planes[i]
			var ok bool
			if d.hasControls {
				ok = d.readControlledPlane(plane, count, controls[channel]>>(2*i)&3)
			} else {
				ok = d.readGroups(plane, count, version0Widths)
			}
			if !ok {
				return false
			}
		}
		value := binary.LittleEndian.Uint32(previous[4*channel:])
		for i := range count {
			delta := uint32(d.planes[0][i]) | uint32(d.planes[1][i])<<8 |
				uint32(d.planes[2][i])<<16 | uint32(d.planes[3][i])<<24
			value = applyDelta(value, delta, mode)
			binary.LittleEndian.PutUint32(block[i*stride+4*channel:], value)
		}
	}
	return true
}

func (d *vertexDecoder) readControlledPlane(plane *[maxBlockSize]byte, count int, control byte) bool {
	switch control {
	case 0:
		return d.readGroups(plane, count, narrowWidths)
	case 1:
		return d.readGroups(plane, count, wideWidths)
	case 2:
		clear(plane[:])
		return true
	default:
		literals, ok := d.take(count)
		copy(plane[:], literals)
		return ok
	}
}

func (d *vertexDecoder) readGroups(plane *[maxBlockSize]byte, count int, widths [4]int) bool {
	groups := (count + groupSize - 1) / groupSize
	header, ok := d.take((groups + 3) / 4)
	for i := 0; ok && i < groups; i++ {
		ok = d.readGroup(plane[i*groupSize:][:groupSize], widths[header[i/4]>>(2*(i%4))&3])
	}
	return ok
}

func (d *vertexDecoder) readGroup(deltas []byte, width int) bool {
	packed, ok := d.take(groupSize * width / 8)
	if !ok {
		return false
	}
	if width == 0 || width == 8 {
		clear(deltas[copy(deltas, packed):])
		return true
	}
	escape := byte(1)<<width - 1
	for i := range deltas {
		shift := i * width % 8
		if width > 1 {
			shift = 8 - width - shift // only single bits are packed from the low end
		}
		delta := packed[i*width/8] >> shift & escape
		if delta == escape {
			if len(d.rest) == 0 {
				return false
			}
			delta, d.rest = d.rest[0], d.rest[1:]
		}
		deltas[i] = delta
	}
	return true
}

func applyDelta(value, delta uint32, mode byte) uint32 {
	switch mode {
	case byteDeltas:
		return addZigzagLanes(value, delta, 0x01010101, 8)
	case wordDeltas:
		return addZigzagLanes(value, delta, 0x00010001, 16)
	default:
		return value ^ bits.RotateLeft32(delta, -int(mode>>4))
	}
}

// addZigzagLanes adds zigzag-coded deltas to lanes of width bits, with no carry
// from lane to lane. lowBits has the lowest bit of each lane set.
func addZigzagLanes(value, zigzag, lowBits uint32, width uint) uint32 {
	highBits := lowBits << (width - 1)
	delta := (zigzag >> 1 &^ highBits) ^ (zigzag&lowBits)*(1<<width-1)
	return (value&^highBits + delta&^highBits) ^ (value^delta)&highBits
}
