package jpeg

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// quickBits is the longest code that is found by one look-up.
const quickBits = 10

// huffman is a canonical code. An entry is a symbol above a byte of length.
type huffman struct {
	quick   [1 << quickBits]uint16 // zero where the code is longer
	symbols []byte
	// For each length: the 16 bits from which codes are longer, and what to add to a code to index symbols.
	limits, offsets [17]int
}

func (p *Picture) readHuffmanTables(body []byte) error {
	malformed := errors.New("a Huffman table is malformed")
	for len(body) > 0 {
		if len(body) < 17 || body[0]&0xEC != 0 {
			return malformed
		}
		h, code, count := &huffman{symbols: body[17:]}, 0, 0
		for length := 1; length <= 16; length++ {
			h.offsets[length] = count - code
			for range body[length] {
				if count >= len(h.symbols) || code >= 1<<length {
					return malformed
				}
				if spare := quickBits - length; spare >= 0 {
					for i := range 1 << spare {
						h.quick[code<<spare|i] = uint16(h.symbols[count])<<8 | uint16(length)
					}
				}
				code, count = code+1, count+1
			}
			h.limits[length], code = code<<(16-length), code<<1
		}
		p.codes[body[0]>>4][body[0]&3], body = h, body[17+count:]
	}
	return nil
}

// long finds the entry of a code that quick lacks. Bits that are no code give a length that overruns any data.
func (h *huffman) long(bits uint64) (symbol, length uint) {
	top := int(bits >> 48)
	for length := quickBits + 1; length <= 16; length++ {
		if top < h.limits[length] {
			return uint(h.symbols[top>>(16-length)+h.offsets[length]]), uint(length)
		}
	}
	return 0, noCode
}

const noCode = 1 << 48

// entropyReader has the bits between two markers, the highest of each byte first.
type entropyReader struct {
	data     []byte // without stuffing, and with eight zeros at the end
	at, size uint   // in bits
}

// load takes the bytes up to the next marker, and returns the file from there.
func (r *entropyReader) load(file []byte) []byte {
	r.data = r.data[:0]
	for {
		end := bytes.IndexByte(file, 0xFF)
		if end < 0 {
			end = len(file)
		}
		if end+1 >= len(file) || file[end+1] != 0 {
			r.at, r.size = 0, 8*uint(len(r.data)+end)
			r.data = append(append(r.data, file[:end]...), 0, 0, 0, 0, 0, 0, 0, 0)
			return file[end:]
		}
		r.data, file = append(r.data, file[:end+1]...), file[end+2:]
	}
}

// peek returns at least 56 bits from a position on. Past the end they mean nothing, and check fails.
func (r *entropyReader) peek(at uint) uint64 {
	first := min(at, r.size) / 8
	return binary.BigEndian.Uint64(r.data[first:first+8]) << (at % 8)
}

func (r *entropyReader) bits(count uint) int {
	value := r.peek(r.at) >> (64 - count)
	r.at += count
	return int(value)
}

func (r *entropyReader) symbol(h *huffman) uint {
	bits := r.peek(r.at)
	entry := uint(h.quick[bits>>(64-quickBits)])
	symbol, length := entry>>8, entry&0xFF
	if length == 0 {
		symbol, length = h.long(bits)
	}
	r.at += length
	return symbol
}

// signed reads a number of the given magnitude class.
func (r *entropyReader) signed(count uint) int {
	if count == 0 {
		return 0
	}
	value := extend(r.peek(r.at), count)
	r.at += count
	return value
}

// extend reads count bits, from 1 to 15, from the top. A leading zero marks a negative number.
func extend(bits uint64, count uint) int {
	negative := int(^int64(bits) >> 63)
	return int((bits^uint64(negative))>>((64-count)&63)) ^ negative - negative
}

func (r *entropyReader) check() error {
	switch {
	case r.at >= noCode:
		return errors.New("the data has a code that its Huffman table lacks")
	case r.at > r.size:
		return errCutShort
	}
	return nil
}
