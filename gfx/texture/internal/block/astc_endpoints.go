package block

type astcColor [4]int

func (c astcColor) lanes() lanes {
	return lanesOf(int(clamp(c[0])), int(clamp(c[1])), int(clamp(c[2])), int(clamp(c[3])))
}

func (c astcColor) sum() int { return c[0] + c[1] + c[2] }

func (c astcColor) blueContracted() astcColor {
	return astcColor{(c[0] + c[2]) >> 1, (c[1] + c[2]) >> 1, c[2], c[3]}
}

// astcLine reads the ends of a subset's line from its values, of which there are 2, 4, 6 or 8.
// The modes of high dynamic range give the error colour, as they do on a device without them.
func astcLine(mode int, values []uint8) line {
	first, second := astcColor{255, 255, 255, 255}, astcColor{255, 255, 255, 255}
	for pair := range len(values) / 2 {
		a, b := int(values[2*pair]), int(values[2*pair+1])
		if mode == 5 || mode == 9 || mode == 13 { // a base, and a signed offset that lends it a bit
			a = a>>1 | b&0x80
			b = a + signExtend(b>>1, 6)
		}
		first[pair], second[pair] = a, b
	}
	switch mode {
	case 0, 1, 4, 5: // luminance, and perhaps alpha
		if mode == 1 {
			first[0] = first[0]>>2 | second[0]&0xC0
			second[0] = first[0] + second[0]&0x3F
		}
		first, second = astcColor{first[0], first[0], first[0], first[1]}, astcColor{second[0], second[0], second[0], second[1]}
	case 6, 10: // a colour, a scale for it, and perhaps two alphas
		r, g, b, scale := first[0], second[0], first[1], second[1]
		first, second = astcColor{r * scale >> 8, g * scale >> 8, b * scale >> 8, first[2]}, astcColor{r, g, b, second[2]}
	case 8, 9, 12, 13:
		if second.sum() < first.sum() {
			first, second = second.blueContracted(), first.blueContracted()
		}
	default:
		first = astcColor{255, 0, 255, 255}
		second = first
	}
	return lineBetween(first.lanes(), second.lanes())
}
