package draco

import (
	"encoding/binary"
	"fmt"
	"math"
)

// A reader takes numbers off the front of a stream. After an error it gives zeros.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("the Draco data is damaged: "+format, args...)
	}
}

func (r *reader) bytes(size int) []byte {
	if size > len(r.rest) {
		r.fail("it ends early")
	}
	if r.err != nil {
		return nil
	}
	taken := r.rest[:size]
	r.rest = r.rest[size:]
	return taken
}

// block reads a size, and that many bytes.
func (r *reader) block() []byte { return r.bytes(int(min(r.varint(), math.MaxInt32))) }

func (r *reader) byte() byte { return byte(r.littleEndian(1)) }

func (r *reader) int32() int32 { return int32(r.littleEndian(4)) }

func (r *reader) float32() float32 { return math.Float32frombits(uint32(r.littleEndian(4))) }

func (r *reader) littleEndian(size int) uint64 { return littleEndian(r.bytes(size)) }

func littleEndian(data []byte) (value uint64) {
	for i, b := range data {
		value |= uint64(b) << (8 * i)
	}
	return value
}

func (r *reader) varint() uint64 {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.fail("it ends early, or has an overlong number")
		return 0
	}
	if r.bytes(size) == nil {
		return 0
	}
	return value
}

// count reads how many there are of something, which cannot pass limit.
func (r *reader) count(limit int, what string) int { return r.atMost(r.varint(), limit, what) }

func (r *reader) atMost(count uint64, limit int, what string) int {
	if count > uint64(limit) {
		r.fail("it claims %d %s, and can have at most %d", count, what, limit)
		return 0
	}
	return int(count)
}

// A bitReader gives the bits of each byte from the lowest (the specification
// says the highest), and zeros past the end.
type bitReader struct {
	data []byte
	used int
}

// peek returns at least the next 56 bits.
func (b *bitReader) peek() uint64 {
	start, shift := b.used>>3, b.used&7
	if start+8 <= len(b.data) {
		return binary.LittleEndian.Uint64(b.data[start:]) >> shift
	}
	return littleEndian(b.data[min(start, len(b.data)):]) >> shift
}

func (b *bitReader) read(width int) uint32 {
	value := b.peek() & (1<<(width&63) - 1)
	b.used += width
	return uint32(value)
}

func (b *bitReader) bytesUsed() int { return (b.used + 7) / 8 }
