package block

import (
	"slices"
	"sync"
)

// uastcMode is one of the fixed choices of ASTC's settings that make up Basis Universal's UASTC.
type uastcMode struct {
	code, codeBits int
	hintBits       int // help in transcoding to other formats, and say nothing about the pixels
	channels       int // 2 for luminance and alpha
	subsets        int
	seeds          []int // of the ASTC patterns that a block chooses from
	planes         int
	colorLevels    int
	weightBits     int
}

const uastcSolid = 8

var (
	uastcPairs = []int{
		28, 20, 16, 29, 91, 9, 107, 72, 149, 204, 50, 114, 496, 17, 78, 39, 252, 828, 43, 156, 116, 210, 476, 273, 684, 359, 246, 195, 694, 524,
	}
	uastcOtherPairs = []int{36, 48, 61, 137, 161, 183, 226, 281, 302, 307, 479, 495, 593, 594, 605, 799, 812, 988, 993}
	uastcTriples    = []int{260, 74, 32, 156, 183, 15, 745, 0, 335, 902, 254}
	uastcWhole      = []int{0}
)

var uastcModes = [...]uastcMode{
	{0x01, 4, 15, 3, 1, uastcWhole, 1, 192, 4},
	{0x35, 6, 15, 3, 1, uastcWhole, 1, 256, 2},
	{0x1D, 5, 15, 3, 2, uastcPairs, 1, 16, 3},
	{0x03, 5, 15, 3, 3, uastcTriples, 1, 12, 2},
	{0x13, 5, 15, 3, 2, uastcPairs, 1, 40, 2},
	{0x0B, 5, 15, 3, 1, uastcWhole, 1, 256, 3},
	{0x1B, 5, 15, 3, 1, uastcWhole, 2, 160, 2},
	{0x07, 5, 15, 3, 2, uastcOtherPairs, 1, 40, 2},
	uastcSolid: {code: 0x17, codeBits: 5},
	{0x0F, 5, 23, 4, 2, uastcPairs, 1, 16, 2},
	{0x02, 3, 17, 4, 1, uastcWhole, 1, 48, 4},
	{0x00, 2, 17, 4, 1, uastcWhole, 2, 48, 2},
	{0x06, 3, 17, 4, 1, uastcWhole, 1, 192, 3},
	{0x1F, 5, 23, 4, 1, uastcWhole, 2, 256, 1},
	{0x0D, 5, 23, 4, 1, uastcWhole, 1, 256, 2},
	{0x05, 7, 23, 2, 1, uastcWhole, 1, 256, 4},
	{0x15, 6, 23, 2, 2, uastcPairs, 1, 256, 2},
	{0x25, 6, 23, 2, 1, uastcWhole, 2, 256, 2},
	{0x09, 4, 15, 3, 1, uastcWhole, 1, 32, 5},
}

// uastcPlan is a mode with its tables at hand.
type uastcPlan struct {
	uastcMode
	colors, weights *quantizer
	partitions      []partition
}

// uastcPlans finds a mode by the first seven bits of a block. The reserved one is nil.
var uastcPlans = sync.OnceValue(func() *[128]*uastcPlan {
	withLevels := func(levels int) *quantizer {
		all := quantizers()
		return &all[max(slices.IndexFunc(all[:], func(q quantizer) bool { return q.levels() == levels }), 0)]
	}
	plans := new([128]*uastcPlan)
	for _, mode := range uastcModes {
		plan := &uastcPlan{uastcMode: mode, colors: withLevels(mode.colorLevels), weights: withLevels(1 << mode.weightBits)}
		for _, seed := range mode.seeds {
			plan.partitions = append(plan.partitions, uastcPartition(mode.subsets, seed))
		}
		for start := mode.code; start < len(plans); start += 1 << mode.codeBits {
			plans[start] = plan
		}
	}
	return plans
})

// uastcPartition anchors each subset at its first pixel.
func uastcPartition(subsets, seed int) (parts partition) {
	var subsetOf [16]uint8
	astcPattern(subsetOf[:], 4, subsets, seed)
	for i, subset := range subsetOf {
		parts.subsets |= uint32(subset) << (2 * i)
		parts.anchors |= 1 << slices.Index(subsetOf[:], subset)
	}
	return parts
}

// UASTC returns the decoder of Basis Universal's 4x4 blocks of low dynamic range.
func UASTC(srgb bool) Decoder {
	plans := uastcPlans()
	return func(out []byte, pitch int, block []byte) {
		s := streamOf(block)
		switch plan := plans[block[0]&127]; {
		case plan != nil && plan.subsets == 0:
			fill(out, pitch, 4, 4, color(s.low>>plan.codeBits))
		case plan == nil || !plan.decode(out, pitch, s, srgb):
			fill(out, pitch, 4, 4, magenta)
		}
	}
}

// decode reports whether the block is legal.
func (p *uastcPlan) decode(out []byte, pitch int, s stream, srgb bool) bool {
	s.take(p.codeBits + p.hintBits)
	choice := s.take([4]int{2: 5, 3: 4}[p.subsets&3])
	if choice >= len(p.partitions) {
		return false
	}
	parts, secondPlane := p.partitions[choice], laneMask(3)
	if p.planes == 2 && p.channels > 2 {
		secondPlane = laneMask(s.take(2))
	}
	var lines [4]line
	p.readLines(&lines, &s)

	var pixels [16]color
	weights, subsets, anchors := &p.weights.weights, parts.subsets, parts.anchors
	for i := range pixels {
		l, weightBits := lines[subsets&3], p.weightBits-int(anchors&1)
		mixed := l.at(weights[s.take(weightBits)&31])
		if p.planes == 2 {
			mixed = mixed&^secondPlane | l.at(weights[s.take(weightBits)&31])&secondPlane
		}
		pixels[i] = astcPixel(mixed, srgb)
		subsets, anchors = subsets>>2, anchors>>1
	}
	put4x4(out, pitch, &pixels)
	return true
}

// readLines reads the endpoints: first the digits of all, packed as plain numbers, and then their bits.
func (p *uastcPlan) readLines(lines *[4]line, s *stream) {
	var stored [astcMaxColors + 4]uint8
	q, count := p.colors, 2*p.channels*p.subsets
	switch q.base {
	case 3:
		for i := 0; i < count; i += 5 {
			packed := uint8(s.take((8*min(count-i, 5) + 4) / 5))
			*(*[5]uint8)(stored[i:]) = [5]uint8{packed % 3, packed / 3 % 3, packed / 9 % 3, packed / 27 % 3, packed / 81 % 3}
		}
	case 5:
		for i := 0; i < count; i += 3 {
			packed := uint8(s.take(7))
			*(*[3]uint8)(stored[i:]) = [3]uint8{packed % 5, packed / 5 % 5, packed / 25 % 5}
		}
	}
	for i, digit := range stored[:count] {
		stored[i] = q.colors[digit<<(q.bits&7)|uint8(s.take(q.bits))]
	}
	for subset := range p.subsets {
		var ends [2]lanes
		for end := range ends {
			switch v := stored[2*p.channels*subset+end:]; p.channels {
			case 2:
				ends[end] = lanesOf(int(v[0]), int(v[0]), int(v[0]), int(v[2]))
			case 3:
				ends[end] = lanesOf(int(v[0]), int(v[2]), int(v[4]), 255)
			default:
				ends[end] = lanesOf(int(v[0]), int(v[2]), int(v[4]), int(v[6]))
			}
		}
		lines[subset] = lineBetween(ends[0], ends[1])
	}
}
