// Package meshopttest writes meshopt streams for tests. It aims to reach every
// form of the formats, not to compress.
package meshopttest

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// EncodeVertices writes a stream in mode ATTRIBUTES, choosing forms at random.
func EncodeVertices(vertices []byte, stride, version int, random *rand.Rand) []byte {
	modes := make([]byte, stride/4)
	for i := 0; version == 1 && i < len(modes); i++ {
		modes[i] = [...]byte{0, 1, 2 | byte(random.IntN(16))<<4}[random.IntN(3)]
	}
	stream := []byte{0xa0 + byte(version)}
	previous := vertices[:stride]
	for block := range slices.Chunk(vertices, stride*min(8192/stride&^15, 256)) {
		planes := make([][]byte, stride)
		for vertex := range slices.Chunk(block, stride) {
			for i, delta := range deltas(vertex, previous, modes) {
				planes[i] = append(planes[i], delta)
			}
			previous = vertex
		}
		stream = appendBlock(stream, planes, version, random)
	}
	tail, least := slices.Clone(vertices[:stride]), 32
	if version == 1 {
		tail, least = append(tail, modes...), 24
	}
	return slices.Concat(stream, make([]byte, max(0, least-len(tail))), tail)
}

func deltas(vertex, previous, modes []byte) (encoded []byte) {
	order := binary.LittleEndian
	for channel, mode := range modes {
		now, before := vertex[4*channel:], previous[4*channel:]
		switch mode {
		case 0:
			for i := range 4 {
				delta := int8(now[i] - before[i])
				encoded = append(encoded, byte(delta<<1^delta>>7))
			}
		case 1:
			for i := 0; i < 4; i += 2 {
				delta := int16(order.Uint16(now[i:]) - order.Uint16(before[i:]))
				encoded = order.AppendUint16(encoded, uint16(delta<<1^delta>>15))
			}
		default:
			encoded = order.AppendUint32(encoded, bits.RotateLeft32(order.Uint32(now)^order.Uint32(before), int(mode>>4)))
		}
	}
	return encoded
}

func appendBlock(stream []byte, planes [][]byte, version int, random *rand.Rand) []byte {
	controls := len(stream)
	stream = append(stream, make([]byte, version*len(planes)/4)...)
	for i, plane := range planes {
		if version == 0 {
			stream = appendGroups(stream, plane, []int{0, 2, 4, 8}, random)
			continue
		}
		control := byte(random.IntN(4))
		if control == 2 && slices.Max(plane) > 0 {
			control = 3
		}
		stream[controls+i/4] |= control << (2 * (i % 4))
		switch control {
		case 0, 1:
			stream = appendGroups(stream, plane, []int{0, 1, 2, 4, 8}[control:], random)
		case 3:
			stream = append(stream, plane...)
		}
	}
	return stream
}

func appendGroups(stream, plane []byte, widths []int, random *rand.Rand) []byte {
	groups, header := (len(plane)+15)/16, len(stream)
	stream = append(stream, make([]byte, (groups+3)/4)...)
	for i := range groups {
		var group [16]byte
		copy(group[:], plane[16*i:])
		choice := random.IntN(4)
		if widths[choice] == 0 && group != [16]byte{} {
			choice++
		}
		stream[header+i/4] |= byte(choice) << (2 * (i % 4))
		stream = appendGroup(stream, group, widths[choice])
	}
	return stream
}

func appendGroup(stream []byte, group [16]byte, width int) []byte {
	if width == 0 || width == 8 {
		return append(stream, group[:2*width]...)
	}
	packed, escape := make([]byte, 2*width), byte(1)<<width-1
	var escaped []byte
	for i, delta := range group {
		if delta >= escape {
			escaped = append(escaped, delta)
		}
		if slot := &packed[i*width/8]; width == 1 {
			*slot = *slot>>1 | min(delta, escape)<<7
		} else {
			*slot = *slot<<width | min(delta, escape)
		}
	}
	return slices.Concat(stream, packed, escaped)
}

func zigzag(index, last uint32) uint64 {
	delta := int32(index - last)
	return uint64(uint32(delta<<1 ^ delta>>31))
}

// EncodeTriangles writes a stream in mode TRIANGLES that spells out each index.
func EncodeTriangles(indices []uint32) []byte {
	stream := append([]byte{0xe1}, slices.Repeat([]byte{0xff}, len(indices)/3)...)
	var last uint32
	for i, index := range indices {
		if i%3 == 0 {
			stream = append(stream, 0xff)
		}
		stream, last = binary.AppendUvarint(stream, zigzag(index, last)), index
	}
	return append(stream, make([]byte, 16)...)
}

// EncodeSequence writes a stream in mode INDICES, using each baseline in turn.
func EncodeSequence(indices []uint32) []byte {
	stream := []byte{0xd1}
	var last [2]uint32
	for i, index := range indices {
		stream, last[i%2] = binary.AppendUvarint(stream, zigzag(index, last[i%2])<<1|uint64(i%2)), index
	}
	return append(stream, 0, 0, 0, 0)
}
