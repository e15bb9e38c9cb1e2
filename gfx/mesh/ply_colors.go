package mesh

import "math"

// hasColor reports whether an element has colours in any of the usual ways.
func (e *plyElement) hasColor() bool {
	return e.has(plyRed, plyBlue) || e.has(plySplatRed, plySplatBlue) || e.types[plyPackedColor].size() == 4
}

// color returns the colour of a record that has one. Full stands for 1.
func (r *plyRecord) color(element *plyElement, full float64) rgba {
	color := white
	switch {
	case element.has(plyRed, plyBlue):
		for i := range 3 {
			color[i] = colorByte(r.values[plyRed+plyRole(i)] / full)
		}
		if alpha := element.types[plyAlpha]; alpha == element.types[plyRed] {
			color[3] = colorByte(r.values[plyAlpha] / full)
		} else if alpha.isFloat() {
			color[3] = colorByte(r.values[plyAlpha])
		} else if alpha != noType {
			color[3] = colorByte(r.values[plyAlpha] / math.MaxUint8)
		}
	case element.has(plySplatRed, plySplatBlue):
		// A Gaussian splat has spherical harmonics, the first of which is constant, and a logit.
		const firstHarmonic = 0.5 / math.SqrtPi
		for i := range 3 {
			color[i] = colorByte(0.5 + firstHarmonic*r.values[plySplatRed+plyRole(i)])
		}
		if element.types[plyOpacity] != noType {
			color[3] = colorByte(1 / (1 + math.Exp(-r.values[plyOpacity])))
		}
	default:
		// The Point Cloud Library packs 0xAARRGGBB into an integer, or into the bits of a float.
		packed := uint32(int64(r.values[plyPackedColor]))
		if element.types[plyPackedColor].isFloat() {
			packed = math.Float32bits(float32(r.values[plyPackedColor]))
		}
		color = rgba{uint8(packed >> 16), uint8(packed >> 8), uint8(packed), 255}
	}
	return color
}

// fullColor returns the value that stands for 1 in an element's colours. Programs
// put bytes into floats and into 16 bits, which only the values themselves show.
func (r *plyReader) fullColor(element *plyElement) float64 {
	scalar := element.types[plyRed]
	if scalar.size() <= 1 {
		return math.MaxUint8
	}
	var record plyRecord
	ahead, highest := r.records, 0.0
	for i := 0; i < element.count && ahead.read(element, &record) == nil; i++ {
		r.step(i)
		if value := max(record.values[plyRed], record.values[plyGreen], record.values[plyBlue]); value > highest {
			highest = value
		}
		if highest > math.MaxUint8+1 {
			return math.MaxUint16
		}
	}
	if highest < 2 && scalar.isFloat() {
		return 1
	}
	return math.MaxUint8
}
