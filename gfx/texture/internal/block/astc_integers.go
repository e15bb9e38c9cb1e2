package block

import "sync"

// A quantizer is a range of ASTC integers. Each has some plain low bits, under a digit of base 1, 3 or 5.
type quantizer struct {
	base, bits int
	// What each integer stands for: as a channel, from 0 to 255, and as a weight, from 0 to 64.
	colors  [256]uint8
	weights [32]uint8
}

// quantizers holds the ranges in rising order: 2, 3, 4, 5, 6, 8, 10, 12, 16 … 256 values.
var quantizers = sync.OnceValue(func() *[21]quantizer {
	all := new([21]quantizer)
	all[0].base, all[0].bits = 1, 1
	for i := range len(all) - 1 {
		all[i+1].base, all[i+1].bits = [3]int{3, 1, 5}[i%3], i/3+[3]int{0, 2, 0}[i%3]
	}
	for i := range all {
		q := &all[i]
		for value := range q.levels() {
			q.colors[value] = uint8(q.unquantize(value, 8, colorScales))
			if q.levels() <= len(q.weights) {
				weight := q.unquantize(value, 6, weightScales)
				q.weights[value] = uint8(weight + (weight+31)/64) // above 32, one more
			}
		}
	}
	return all
})

func (q *quantizer) levels() int { return q.base << q.bits }

// A scale spreads the digit of an integer by a factor, and its plain bits by a pattern in which
// "b" is the second lowest.
type scale struct {
	factor  int
	pattern string
}

// The scales of the ranges that have both a digit and bits, by their number of values.
var (
	colorScales = map[int]scale{
		6: {204, ""}, 10: {113, ""}, 12: {93, "b000b0bb0"}, 20: {54, "b0000bb00"}, 24: {44, "cb000cbcb"}, 40: {26, "cb0000cbc"},
		48: {22, "dcb000dcb"}, 80: {13, "dcb0000dc"}, 96: {11, "edcb000ed"}, 160: {6, "edcb0000e"}, 192: {5, "fedcb000f"},
	}
	weightScales = map[int]scale{6: {50, ""}, 10: {28, ""}, 12: {23, "b000b0b"}, 20: {13, "b0000b0"}, 24: {11, "cb000cb"}}
)

// unquantize scales an integer to the given number of bits.
func (q *quantizer) unquantize(value, width int, scales map[int]scale) int {
	switch {
	case q.base == 1:
		repeated := 0
		for shift := 16 - q.bits; shift >= 0; shift -= q.bits {
			repeated |= value << shift
		}
		return repeated >> (16 - width)
	case q.bits == 0:
		return (value*63 + q.base/2) / (q.base - 1)
	}
	scale, spread := scales[q.levels()], 0
	for _, letter := range scale.pattern {
		if spread <<= 1; letter != '0' {
			spread |= value >> (letter - 'a') & 1
		}
	}
	mirror := value & 1 * (2<<width - 1)
	return mirror&(1<<(width-1)) | (value>>q.bits*scale.factor+spread^mirror)>>2
}

// size returns the bits that a sequence of integers takes. Five trits take 8, and three quints 7.
func (q *quantizer) size(count int) int {
	switch q.base {
	case 3:
		return count*q.bits + (8*count+4)/5
	case 5:
		return count*q.bits + (7*count+2)/3
	}
	return count * q.bits
}

// read decodes a sequence of count integers. Values needs room for four more, to round up a group.
func (q *quantizer) read(values []uint8, count int, s stream) {
	if q.base == 1 {
		for i := range values[:count] {
			values[i] = uint8(s.take(q.bits))
		}
		return
	}
	pieces, digits := []int{2, 2, 1, 2, 1}, &tritsOf
	if q.base == 5 {
		pieces, digits = []int{3, 2, 2}, &quintsOf
	}
	for first := 0; first < count; first += len(pieces) {
		group, packed, have := values[first:][:len(pieces)], 0, 0
		for i, piece := range pieces {
			group[i] = uint8(s.take(q.bits))
			packed |= s.take(piece) << have
			have += piece
		}
		for i := range group {
			group[i] |= digits[packed][i] << q.bits
		}
	}
}

var tritsOf, quintsOf = tabulate(unpackTrits), tabulate(unpackQuints)

func tabulate(unpack func(uint8) [5]uint8) (table [256][5]uint8) {
	for packed := range table {
		table[packed] = unpack(uint8(packed))
	}
	return table
}

func unpackTrits(packed uint8) (t [5]uint8) {
	rest := packed & 31
	switch {
	case packed>>2&7 == 7:
		rest, t[3], t[4] = packed>>5<<2|packed&3, 2, 2
	case packed>>5&3 == 3:
		t[3], t[4] = packed>>7, 2
	default:
		t[3], t[4] = packed>>5&3, packed>>7
	}
	switch {
	case rest&3 == 3:
		t[0], t[1], t[2] = min(rest>>2&3, 2), rest>>4, 2
	case rest>>2&3 == 3:
		t[0], t[1], t[2] = rest&3, 2, 2
	default:
		t[0], t[1], t[2] = rest&3, rest>>2&3, rest>>4
	}
	return t
}

func unpackQuints(packed uint8) [5]uint8 {
	rest, last := packed&31, packed>>5&3
	switch {
	case packed&0x67 == 7:
		return [5]uint8{4, 4, 4}
	case packed&0x67 == 6:
		return [5]uint8{4, 4, packed >> 3 & 3}
	case packed&6 == 6:
		rest, last = packed&0x19|(3-last)<<1, 4
	}
	if rest&7 == 5 {
		return [5]uint8{rest >> 3, 4, last}
	}
	return [5]uint8{rest & 7, rest >> 3, last}
}
