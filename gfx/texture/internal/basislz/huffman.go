package basislz

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

var (
	errCutShort = errors.New("the data is cut short")
	errHuffman  = errors.New("a Huffman code is malformed")
)

// reader takes bits from the lowest of each byte up. After a fault it gives zeros, and check reports it.
type reader struct {
	data    []byte
	at      uint // in bits
	badCode bool
}

// peek returns at least the next 56 bits.
func (r *reader) peek() uint64 {
	first := r.at / 8
	if first+8 <= uint(len(r.data)) {
		return binary.LittleEndian.Uint64(r.data[first:]) >> (r.at % 8)
	}
	var tail [8]byte
	copy(tail[:], r.data[min(first, uint(len(r.data))):])
	return binary.LittleEndian.Uint64(tail[:]) >> (r.at % 8)
}

func (r *reader) bits(count uint) int {
	value := r.peek() & (1<<count - 1)
	r.at += count
	return int(value)
}

// varint reads groups of bits, each followed by one that says whether more come.
func (r *reader) varint(groupBits uint) int {
	value := 0
	for shift := uint(0); shift < 32; shift += groupBits {
		value |= r.bits(groupBits) << shift
		if r.bits(1) == 0 {
			break
		}
	}
	return value
}

func (r *reader) check() error {
	switch {
	case r.at > 8*uint(len(r.data)):
		return errCutShort
	case r.badCode:
		return errHuffman
	}
	return nil
}

// A code is a canonical Huffman code, as a table with an entry for every string of its longest length.
// An entry is a symbol above a byte of length, or zero where no symbol's bits start so.
type code []uint32

const maxCodeLength = 16

func (r *reader) symbol(c code) int {
	entry := c[r.peek()&uint64(len(c)-1)]
	r.at += uint(entry & 0xFF)
	r.badCode = r.badCode || entry == 0
	return int(entry >> 8)
}

func (r *reader) codeOf(lengths []uint8) code {
	var next [maxCodeLength + 2]int // at first the number of codes of the length before
	longest := uint8(0)
	for _, length := range lengths {
		next[length+1]++
		longest = max(longest, length)
	}
	next[1] = 0
	for length := 2; length < len(next); length++ {
		next[length] = (next[length-1] + next[length]) << 1
	}
	table := make(code, 1<<longest)
	if next[maxCodeLength+1] > 2<<maxCodeLength { // more codes than fit
		r.badCode = true
		return table
	}
	for symbol, length := range lengths {
		if length > 0 {
			for i := int(bits.Reverse16(uint16(next[length])) >> (16 - length)); i < len(table); i += 1 << length {
				table[i] = uint32(symbol)<<8 | uint32(length)
			}
			next[length]++
		}
	}
	return table
}

var (
	lengthOrder = [21]int{17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16}

	// lengthRuns describes the symbols after the lengths: two runs of zeros, and two of the last length.
	lengthRuns = [4]struct {
		least int
		bits  uint
	}{{3, 3}, {11, 7}, {3, 2}, {7, 7}}
)

// code reads the lengths of a code, which are themselves coded, much as in Deflate.
func (r *reader) code() code {
	lengths := make([]uint8, r.bits(14))
	if len(lengths) == 0 {
		return r.codeOf(nil)
	}
	var lengthLengths [len(lengthOrder)]uint8
	count := r.bits(5)
	r.badCode = r.badCode || count > len(lengthOrder)
	for _, symbol := range lengthOrder[:min(count, len(lengthOrder))] {
		lengthLengths[symbol] = uint8(r.bits(3))
	}
	lengthCode := r.codeOf(lengthLengths[:])
	for i := 0; i < len(lengths) && !r.badCode; {
		length, repeats := r.symbol(lengthCode), 1
		if kind := length - maxCodeLength - 1; kind >= 0 {
			length, repeats = 0, lengthRuns[kind].least+r.bits(lengthRuns[kind].bits)
			if kind >= 2 && i > 0 {
				length = int(lengths[i-1])
			}
			r.badCode = r.badCode || kind >= 2 && length == 0 || repeats > len(lengths)-i
		}
		for end := min(i+repeats, len(lengths)); i < end; i++ {
			lengths[i] = uint8(length)
		}
	}
	return r.codeOf(lengths)
}
