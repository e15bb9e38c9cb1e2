package block

import "math/bits"

// bptcWeights gives the place of an index on its line, for indices of 2, 3 and 4 bits.
var bptcWeights = [5][16]uint8{
	2: {0, 21, 43, 64},
	3: {0, 9, 18, 27, 37, 46, 55, 64},
	4: {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64},
}

// bc7Modes gives the number of subsets, and then the bits of each field.
var bc7Modes = [8]struct {
	subsets, partition, rotation, selection, color, alpha int
	ownLowBit, sharedLowBit                               int // of an endpoint, or of the two in a subset
	index, secondIndex                                    int
}{
	{3, 4, 0, 0, 4, 0, 1, 0, 3, 0},
	{2, 6, 0, 0, 6, 0, 0, 1, 3, 0},
	{3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
	{2, 6, 0, 0, 7, 0, 1, 0, 2, 0},
	{1, 0, 2, 1, 5, 6, 0, 0, 2, 3},
	{1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
	{1, 0, 0, 0, 7, 7, 1, 0, 4, 0},
	{2, 6, 0, 0, 5, 5, 1, 0, 2, 0},
}

// readWeights reads the sixteen indices of a block, which take at most 63 bits.
func (s *stream) readWeights(weights *[16]uint8, indexBits int, anchors uint16) {
	indices := uint64(s.take(16*indexBits - bits.OnesCount16(anchors)))
	table := &bptcWeights[indexBits]
	for i := range weights {
		n := uint(indexBits-int(anchors&1)) & 7
		weights[i] = table[indices&(1<<n-1)&15]
		indices, anchors = indices>>n, anchors>>1
	}
}

// BC7 decodes a block.
func BC7(out []byte, pitch int, block []byte) {
	if block[0] == 0 {
		fill(out, pitch, 4, 4, 0)
		return
	}
	s, number := streamOf(block), bits.TrailingZeros8(block[0])
	mode := &bc7Modes[number]
	s.take(number + 1)
	parts := bptcPartitions[mode.subsets-1][s.take(mode.partition)]
	rotation, swapped := s.take(mode.rotation), s.take(mode.selection) == 1

	// Rotation swaps alpha with another channel. Swapping the endpoints does the same.
	channels, apart := [4]int{0, 1, 2, 3}, (rotation+3)%4
	channels[apart], channels[3] = 3, apart
	var stored [6]lanes
	ends := stored[:2*mode.subsets]
	widths := [4]int{mode.color, mode.color, mode.color, mode.alpha}
	lowBits := mode.ownLowBit + mode.sharedLowBit
	for channel, width := range widths {
		for i := range ends {
			ends[i] |= lanes(s.take(width)) << (8 - width + laneShifts[channels[channel]])
		}
	}
	alpha, low := laneMask(apart), 0
	for i := range ends {
		if mode.ownLowBit == 1 || i%2 == 0 {
			low = s.take(lowBits)
		}
		end := ends[i] | lanes(low<<7>>mode.color)*everyLane
		ends[i] = (end | end&^alpha>>(mode.color+lowBits) | end&alpha>>(mode.alpha+lowBits)&alpha) & lowBytes
		if mode.alpha == 0 {
			ends[i] |= alpha & lowBytes
		}
	}
	var lines [4]line
	for subset := range mode.subsets {
		lines[subset] = lineBetween(ends[2*subset], ends[2*subset+1])
	}

	var weights, second [16]uint8
	var pixels [16]color
	s.readWeights(&weights, mode.index, parts.anchors)
	if mode.secondIndex == 0 {
		for i := range pixels {
			pixels[i] = lines[parts.subsets>>(2*i)&3].at(weights[i]).rounded()
		}
	} else {
		s.readWeights(&second, mode.secondIndex, parts.anchors)
		if swapped {
			alpha = ^alpha
		}
		for i := range pixels {
			pixels[i] = (lines[0].at(weights[i])&^alpha | lines[0].at(second[i])&alpha).rounded()
		}
	}
	put4x4(out, pitch, &pixels)
}
