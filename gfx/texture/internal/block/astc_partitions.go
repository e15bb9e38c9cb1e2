package block

// astcPattern assigns the pixels of a block to subsets. Each subset has a sawtooth over the block,
// drawn from a hash of the seed, and takes the pixels where that is highest.
func astcPattern(subsetOf []uint8, width, subsets, seed int) {
	random := astcHash(uint32(seed + (subsets-1)*1024))
	shiftX, shiftY := 5, 5-seed>>1&1
	if subsets == 3 {
		shiftX = 6
	}
	if seed&1 == 1 {
		shiftX, shiftY = shiftY, shiftX
	}
	spacing := 1
	if len(subsetOf) < 31 {
		spacing = 2
	}
	var highest [MaxPixels]uint8
	clear(subsetOf)
	for subset := range subsets {
		rootX, rootY := int(random>>(8*subset)&15), int(random>>(8*subset+4)&15)
		slopeX, slopeY := rootX*rootX>>shiftX*spacing, rootY*rootY>>shiftY*spacing
		for row, start := 0, int(random>>(14-4*subset)); row < len(subsetOf); row, start = row+width, start+slopeY {
			for x := range width {
				if height := uint8((start + x*slopeX) & 63); height > highest[row+x] {
					highest[row+x], subsetOf[row+x] = height, uint8(subset)
				}
			}
		}
	}
}

func astcHash(p uint32) uint32 {
	p ^= p >> 15
	p *= 0xEEDE0891 // (1 - 2^17) (1 + 2^7) (1 + 2^4)
	p ^= p >> 5
	p *= 1 + 1<<16
	p ^= p >> 7
	p ^= p >> 3
	p ^= p << 6
	return p ^ p>>17
}
