package draco

import (
	"encoding/binary"
	"maps"
	"math/bits"
	"slices"
)

// A writer makes streams of the kinds that Google's encoder writes only on request.
type writer struct{ bytes []byte }

func header(geometry, method byte) *writer {
	return &writer{bytes: append([]byte(magic), 2, 2, geometry, method, 0, 0)}
}

func (w *writer) put(bytes ...byte) *writer {
	w.bytes = append(w.bytes, bytes...)
	return w
}

func (w *writer) varints(values ...int) *writer {
	for _, value := range values {
		w.bytes = binary.AppendUvarint(w.bytes, uint64(value))
	}
	return w
}

func (w *writer) fixed(size int, values ...uint32) *writer {
	for _, value := range values {
		w.put(binary.LittleEndian.AppendUint32(nil, value)[:size]...)
	}
	return w
}

func (w *writer) block(data []byte) *writer { return w.varints(len(data)).put(data...) }

// ans writes the slots that stand for each symbol in turn.
func (w *writer) ans(ranges []symbolRange, precision uint, floor uint32) *writer {
	block, state := &writer{}, floor
	for _, r := range slices.Backward(ranges) {
		for ; state >= floor>>precision<<8*r.slots; state >>= 8 {
			block.put(byte(state))
		}
		state = state/r.slots<<precision + state%r.slots + r.first
	}
	size := (bits.Len32(state-floor) + 2 + 7) / 8
	return w.block(block.fixed(size, state-floor|uint32(size-1)<<(8*size-2)).bytes)
}

func (w *writer) flags(values []bool) *writer {
	const chance = 100
	var ranges []symbolRange
	for _, value := range values {
		ranges = append(ranges, map[bool]symbolRange{true: {slots: chance}, false: {first: chance, slots: 256 - chance}}[value])
	}
	return w.put(256-chance).ans(ranges, 8, flagFloor)
}

// coded gives the symbols that occur equal shares, but for the last.
func (w *writer) coded(symbols []uint32, precision uint) *writer {
	table := map[uint32]symbolRange{}
	for _, symbol := range symbols {
		table[symbol] = symbolRange{}
	}
	present := slices.Sorted(maps.Keys(table))
	w.varints(int(present[len(present)-1]) + 1)
	var listed, taken uint32
	for i, symbol := range present {
		for run := uint32(0); listed < symbol; listed += run {
			run = min(symbol-listed, 64)
			w.put(byte(run-1)<<2 | 3)
		}
		slots := 1 << precision / uint32(len(present))
		if i == len(present)-1 {
			slots = 1<<precision - taken
		}
		more := (bits.Len32(slots) + 1) / 8
		w.fixed(1+more, slots<<2|uint32(more))
		table[symbol], listed, taken = symbolRange{first: taken, slots: slots}, symbol+1, taken+slots
	}
	var ranges []symbolRange
	for _, symbol := range symbols {
		ranges = append(ranges, table[symbol])
	}
	return w.ans(ranges, precision, 4<<precision)
}

func (w *writer) direct(symbols []uint32, bitLength byte) *writer {
	return w.put(1, bitLength).coded(symbols, min(max(3*uint(bitLength)/2, 12), 20))
}

func (w *writer) tagged(symbols []uint32, tuple int) *writer {
	var widths []uint32
	var fields []bool
	for values := range slices.Chunk(symbols, tuple) {
		width := bits.Len32(slices.Max(values))
		widths = append(widths, uint32(width))
		for i := range tuple * width {
			fields = append(fields, values[i/width]>>(i%width)&1 == 1)
		}
	}
	return w.put(0).coded(widths, 12).put(packBits(fields)...)
}

func packBits(fields []bool) []byte {
	packed := make([]byte, (len(fields)+7)/8)
	for i, isSet := range fields {
		if isSet {
			packed[i/8] |= 1 << (i % 8)
		}
	}
	return packed
}
