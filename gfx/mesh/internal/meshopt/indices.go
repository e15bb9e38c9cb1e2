package meshopt

import (
	"encoding/binary"
	"errors"
	"fmt"
)

var (
	errLongNumber = errors.New("the compressed data has a number of more than 5 bytes")
	errNoHistory  = errors.New("the compressed data refers to a vertex or edge before the first")
)

const (
	historySize   = 16
	codeTableSize = 16
	sequenceTail  = 4
	// explicit is the nibble that says an index is spelled out in the data.
	explicit = 15
)

// DecodeTriangles decodes count indices of size bytes from a stream in mode
// TRIANGLES.
func DecodeTriangles(stream []byte, count, size int) ([]byte, error) {
	if count%3 != 0 {
		return nil, fmt.Errorf("%d compressed indices do not make whole triangles", count)
	}
	triangles := count / 3
	if err := checkIndexStream(stream, 0xe1, size, triangles+codeTableSize); err != nil {
		return nil, err
	}
	tableStart := len(stream) - codeTableSize
	decoder := triangleDecoder{
		numberReader: numberReader{rest: stream[1+triangles : tableStart]},
		codeTable:    stream[tableStart:],
	}
	indices := make([]byte, 0, count*size)
	for _, code := range stream[1 : 1+triangles] {
		for _, index := range decoder.decode(code) {
			indices = appendIndex(indices, index, size)
		}
	}
	return indices, decoder.finish()
}

// DecodeSequence decodes count indices of size bytes from a stream in mode
// INDICES.
func DecodeSequence(stream []byte, count, size int) ([]byte, error) {
	if err := checkIndexStream(stream, 0xd1, size, count+sequenceTail); err != nil {
		return nil, err
	}
	reader := numberReader{rest: stream[1 : len(stream)-sequenceTail]}
	indices := make([]byte, 0, count*size)
	var baselines [2]uint32
	for range count {
		number := reader.readNumber()
		baseline := &baselines[number&1]
		*baseline += unzigzag(number >> 1)
		indices = appendIndex(indices, *baseline, size)
	}
	return indices, reader.finish()
}

func checkIndexStream(stream []byte, header byte, indexSize, leastBytes int) error {
	switch {
	case indexSize != 2 && indexSize != 4:
		return fmt.Errorf("a compressed index must be 2 or 4 bytes, not %d", indexSize)
	case len(stream)-1 < leastBytes:
		return errShort
	case stream[0] != header:
		return fmt.Errorf("unknown index codec 0x%02x (0x%02x is known)", stream[0], header)
	}
	return nil
}

func appendIndex(indices []byte, index uint32, size int) []byte {
	if size == 2 {
		return binary.LittleEndian.AppendUint16(indices, uint16(index))
	}
	return binary.LittleEndian.AppendUint32(indices, index)
}

func unzigzag(number uint32) uint32 { return number>>1 ^ -(number & 1) }

// A numberReader keeps its first error, and reads zeros past the end.
type numberReader struct {
	rest []byte
	err  error
}

func (r *numberReader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *numberReader) readByte() byte {
	if len(r.rest) == 0 {
		r.fail(errShort)
		return 0
	}
	b := r.rest[0]
	r.rest = r.rest[1:]
	return b
}

func (r *numberReader) readNumber() uint32 {
	var number uint32
	for shift := 0; shift < 32; shift += 7 {
		b := r.readByte()
		number |= uint32(b&0x7f) << shift
		if b < 0x80 {
			return number
		}
	}
	r.fail(errLongNumber)
	return 0
}

func (r *numberReader) finish() error {
	if len(r.rest) != 0 {
		r.fail(errLeftOver)
	}
	return r.err
}

// A history remembers the last few values pushed.
type history[T any] struct {
	values [historySize]T
	pushed int
}

func (h *history[T]) push(value T) {
	h.values[h.pushed%historySize] = value
	h.pushed++
}

// recall returns the value pushed age pushes before the last.
func (h *history[T]) recall(age byte, reader *numberReader) T {
	position := h.pushed - 1 - int(age)
	if position < 0 {
		reader.fail(errNoHistory)
		position = 0
	}
	return h.values[position%historySize]
}

type triangleDecoder struct {
	numberReader
	codeTable    []byte
	edges        history[[2]uint32]
	vertices     history[uint32]
	nextUnused   uint32
	lastExplicit uint32
}

func (d *triangleDecoder) decode(code byte) [3]uint32 {
	switch {
	case code < 0xf0:
		return d.extendEdge(code>>4, code&15)
	case code < 0xfe:
		return d.startStrip(0, d.codeTable[code&15])
	}
	others := d.readByte()
	if others == 0 {
		d.nextUnused = 0
	}
	if code == 0xfe {
		return d.startStrip(0, others)
	}
	return d.startStrip(explicit, others)
}

// extendEdge decodes a triangle that shares an edge with a recent one.
func (d *triangleDecoder) extendEdge(edgeAge, source byte) [3]uint32 {
	edge := d.edges.recall(edgeAge, &d.numberReader)
	var apex uint32
	switch source {
	case 0, explicit:
		apex = d.newVertex(source)
		d.vertices.push(apex)
	case 13, 14:
		d.lastExplicit += 2*uint32(source) - 27 // one down or one up
		apex = d.lastExplicit
		d.vertices.push(apex)
	default:
		apex = d.vertices.recall(source, &d.numberReader)
	}
	d.edges.push([2]uint32{apex, edge[1]})
	d.edges.push([2]uint32{edge[0], apex})
	return [3]uint32{edge[0], edge[1], apex}
}

// startStrip decodes a triangle with three new edges. A nibble gives the source
// of each corner.
func (d *triangleDecoder) startStrip(first, others byte) (triangle [3]uint32) {
	sources := [3]byte{first, others >> 4, others & 15}
	isNew := func(source byte) bool { return source == 0 || source == explicit }
	for i, source := range sources {
		if isNew(source) {
			triangle[i] = d.newVertex(source)
		} else {
			triangle[i] = d.vertices.recall(source-1, &d.numberReader)
		}
	}
	// Ages count from before this triangle, so its corners are pushed afterwards.
	for i, source := range sources {
		if isNew(source) {
			d.vertices.push(triangle[i])
		}
		d.edges.push([2]uint32{triangle[(i+1)%3], triangle[i]})
	}
	return triangle
}

func (d *triangleDecoder) newVertex(source byte) uint32 {
	if source == explicit {
		d.lastExplicit += unzigzag(d.readNumber())
		return d.lastExplicit
	}
	d.nextUnused++
	return d.nextUnused - 1
}
