package block

import (
	"encoding/binary"
	"strconv"
	"strings"
	"sync"
)

// bc6hLayouts lists the endpoint bits of each mode in stored order: "g2:0-3" is bits 0 to 3 of green
// in endpoint 2. The width of each endpoint follows from its highest bit.
var bc6hLayouts = [32]string{
	0:  "g2:4 b2:4 b3:4 r0:0-9 g0:0-9 b0:0-9 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3",
	1:  "g2:5 g3:4 g3:5 r0:0-6 b3:0 b3:1 b2:4 g0:0-6 b2:5 b3:2 g2:4 b0:0-6 b3:3 b3:5 b3:4 r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5",
	2:  "r0:0-9 g0:0-9 b0:0-9 r1:0-4 r0:10 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3",
	6:  "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 g3:4 g2:0-3 g1:0-4 g0:10 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-3 b3:0 b3:2 r3:0-3 g2:4 b3:3",
	10: "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 b2:4 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-4 b0:10 b2:0-3 r2:0-3 b3:1 b3:2 r3:0-3 b3:4 b3:3",
	14: "r0:0-8 b2:4 g0:0-8 g2:4 b0:0-8 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3",
	18: "r0:0-7 g3:4 b2:4 g0:0-7 b3:2 g2:4 b0:0-7 b3:3 b3:4 r1:0-5 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-5 r3:0-5",
	22: "r0:0-7 b3:0 b2:4 g0:0-7 g2:5 g2:4 b0:0-7 g3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-5 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3",
	26: "r0:0-7 b3:1 b2:4 g0:0-7 b2:5 g2:4 b0:0-7 b3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-5 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3",
	30: "r0:0-5 g3:4 b3:0 b3:1 b2:4 g0:0-5 g2:5 b2:5 b3:2 g2:4 b0:0-5 g3:5 b3:3 b3:5 b3:4 r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5",
	3:  "r0:0-9 g0:0-9 b0:0-9 r1:0-9 g1:0-9 b1:0-9",
	7:  "r0:0-9 g0:0-9 b0:0-9 r1:0-8 r0:10 g1:0-8 g0:10 b1:0-8 b0:10",
	11: "r0:0-9 g0:0-9 b0:0-9 r1:0-7 r0:11-10 g1:0-7 g0:11-10 b1:0-7 b0:11-10",
	15: "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:15-10 g1:0-3 g0:15-10 b1:0-3 b0:15-10",
}

type bc6hMode struct {
	runs   []bc6hRun
	widths [4][3]int // by endpoint and channel
}

type bc6hRun struct{ endpoint, channel, shift, bits int }

var bc6hModes = sync.OnceValue(func() (modes *[32]bc6hMode) {
	modes = new([32]bc6hMode)
	for number, layout := range bc6hLayouts {
		mode := &modes[number]
		for field := range strings.FieldsSeq(layout) {
			endpoint, channel := int(field[1]-'0'), strings.IndexByte("rgb", field[0])
			firstText, lastText, isRange := strings.Cut(field[3:], "-")
			first, _ := strconv.Atoi(firstText)
			last := first
			if isRange {
				last, _ = strconv.Atoi(lastText)
			}
			for ; first > last; first-- { // stored from the top bit down
				mode.add(bc6hRun{endpoint, channel, first, 1})
			}
			mode.add(bc6hRun{endpoint, channel, first, last - first + 1})
		}
	}
	return modes
})

func (m *bc6hMode) add(run bc6hRun) {
	m.runs = append(m.runs, run)
	width := &m.widths[run.endpoint][run.channel]
	*width = max(*width, run.shift+run.bits)
}

// BC6H returns a decoder whose pixels are four half floats.
func BC6H(signed bool) Decoder {
	modes := bc6hModes()
	return func(out []byte, pitch int, block []byte) {
		s := streamOf(block)
		number := s.take(2)
		if number > 1 {
			number |= s.take(3) << 2
		}
		mode := &modes[number]
		ends := mode.endpoints(&s, signed) // all zero in a reserved mode, which is black
		parts, indexBits := bptcPartitions[0][0], 4
		if mode.widths[2][0] != 0 {
			parts, indexBits = bptcPartitions[1][s.take(5)], 3
		}
		var weights [16]uint8
		s.readWeights(&weights, indexBits, parts.anchors)
		for i, weight := range weights {
			subset := parts.subsets >> (2 * i) & 1
			from, to := &ends[2*subset], &ends[2*subset+1]
			half := func(channel int) uint64 {
				value := (from[channel]*64 + (to[channel]-from[channel])*int(weight) + 32) >> 6
				switch {
				case !signed:
					return uint64(value * 31 >> 6)
				case value < 0:
					return uint64(-value*31>>5 | 0x8000)
				}
				return uint64(value * 31 >> 5)
			}
			const one = 0x3C00
			binary.LittleEndian.PutUint64(out[i>>2*pitch+i&3*8:], half(0)|half(1)<<16|half(2)<<32|one<<48)
		}
	}
}

// endpoints reads the colours at the ends of the lines, scaled to 16 bits.
func (m *bc6hMode) endpoints(s *stream, signed bool) (ends [4][3]int) {
	for _, run := range m.runs {
		ends[run.endpoint][run.channel] |= s.take(run.bits) << run.shift
	}
	width := m.widths[0][0]
	for i := len(ends) - 1; i >= 0; i-- { // the others may be offsets from the first, so that one goes last
		for channel, value := range ends[i] {
			if own := m.widths[i][channel]; own < width {
				value = (ends[0][channel] + signExtend(value, own)) & (1<<width - 1)
			}
			if signed {
				ends[i][channel] = bc6hSigned(signExtend(value, width), width)
			} else {
				ends[i][channel] = bc6hUnsigned(value, width)
			}
		}
	}
	return ends
}

func bc6hUnsigned(value, width int) int {
	switch {
	case width >= 15 || value == 0:
		return value
	case value == 1<<width-1:
		return 0xFFFF
	}
	return (value<<15 + 0x4000) >> (width - 1)
}

func bc6hSigned(value, width int) int {
	switch {
	case width >= 16 || value == 0:
		return value
	case value < 0:
		return -bc6hSigned(-value, width)
	case value >= 1<<(width-1)-1:
		return 0x7FFF
	}
	return (value<<15 + 0x4000) >> (width - 1)
}
