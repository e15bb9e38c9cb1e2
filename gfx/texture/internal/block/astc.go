package block

import (
	"encoding/binary"
	"math/bits"
)

const (
	astcMaxWeights = 64
	astcMaxColors  = 18
)

type astcDecoder struct {
	width, height int
	srgb          bool
	quantizers    *[21]quantizer
}

// ASTC returns the decoder of low dynamic range for one size of block.
func ASTC(width, height int, srgb bool) Decoder {
	d := &astcDecoder{width, height, srgb, quantizers()}
	return func(out []byte, pitch int, block []byte) {
		s := streamOf(block)
		if s.low&0x1FF == 0x1FC {
			fill(out, pitch, width, height, astcSolidColor(s))
		} else if !d.decode(out, pitch, s) {
			fill(out, pitch, width, height, magenta)
		}
	}
}

func astcSolidColor(s stream) color {
	flags, minS, maxS, minT, maxT := s.take(12)>>9, s.take(13), s.take(13), s.take(13), s.take(13)
	const lowRange, noExtent = 0b110, 1<<13 - 1
	if flags != lowRange || (minS >= maxS || minT >= maxT) && minS&maxS&minT&maxT != noExtent {
		return magenta
	}
	return color(s.take(16)>>8 | s.take(16)>>8<<8 | s.take(16)>>8<<16 | s.take(16)>>8<<24)
}

// astcGrid is what a block's mode says about its weights.
type astcGrid struct{ width, height, planes, quantizer int }

// astcGridOf gives a grid too wide for any block if the mode is reserved.
func astcGridOf(mode int) astcGrid {
	a, b, precise := mode>>5&3, mode>>7&3, mode>>9&1
	grid, choice := astcGrid{width: MaxPixels, planes: 1 + mode>>10}, mode&3<<1|mode>>4&1
	switch layout := mode >> 2 & 3; {
	case mode&15 == 0:
		return grid
	case mode&3 == 0:
		choice |= layout << 1
		switch {
		case b == 0:
			grid.width, grid.height = 12, a+2
		case b == 1:
			grid.width, grid.height = a+2, 12
		case b == 2:
			grid.width, grid.height, grid.planes, precise = a+6, mode>>9+6, 1, 0
		case a < 2:
			grid.width, grid.height = 6+4*a, 10-4*a
		}
	case layout < 2:
		grid.width, grid.height = b+4+4*layout, a+2
	case layout == 2:
		grid.width, grid.height = a+2, b+8
	case b < 2:
		grid.width, grid.height = a+2, b+6
	default:
		grid.width, grid.height = b, a+2
	}
	grid.quantizer = choice - 2 + 6*precise
	return grid
}

// decode reports whether the block is legal. Its fields fill it from both ends towards the middle.
func (d *astcDecoder) decode(out []byte, pitch int, whole stream) bool {
	s := whole
	grid, subsets := astcGridOf(s.take(11)), s.take(2)+1
	weightCount, weightRange := grid.width*grid.height*grid.planes, &d.quantizers[grid.quantizer]
	weightBits := weightRange.size(weightCount)
	if grid.width > d.width || grid.height > d.height || weightCount > astcMaxWeights ||
		weightBits < 24 || weightBits > 96 || subsets+grid.planes > 5 {
		return false
	}
	start, end := 17, 128-weightBits
	fromEnd := func(count int) int {
		end -= count
		return int(whole.slice(end, count).low)
	}
	var subsetOf [MaxPixels]uint8
	var modes [4]int
	if subsets == 1 {
		modes[0] = s.take(4)
	} else {
		start = 29
		astcPattern(subsetOf[:d.width*d.height], d.width, subsets, s.take(10))
		class, field := s.take(2), s.take(4)
		modes = [4]int{field, field, field, field}
		if class != 0 {
			field |= fromEnd(3*subsets-4) << 4
			for i := range subsets {
				modes[i] = (class-1+field>>i&1)<<2 | field>>(subsets+2*i)&3
			}
		}
	}
	var secondPlane lanes
	if grid.planes == 2 {
		secondPlane = laneMask(fromEnd(2))
	}
	var lines [4]line
	if !d.readLines(&lines, modes[:subsets], s, end-start) {
		return false
	}

	// The padding takes the neighbours of the last row and column, which count for nothing.
	var stored [astcMaxWeights + 2*13]uint8
	weightRange.read(stored[:], weightCount, stream{bits.Reverse64(whole.high), bits.Reverse64(whole.low)}.slice(0, weightBits))
	for i, value := range stored[:weightCount] {
		stored[i] = weightRange.weights[value&31]
	}
	var weights [2][MaxPixels]uint8
	for plane := range grid.planes {
		d.infill(&weights[plane], stored[plane:], grid)
	}
	for y := range d.height {
		row := out[y*pitch:][:4*d.width]
		for x := range d.width {
			i := y*d.width + x
			l := lines[subsetOf[i]&3]
			binary.LittleEndian.PutUint32(row[4*x:], astcPixel(l.at(weights[0][i])&^secondPlane|l.at(weights[1][i])&secondPlane, d.srgb))
		}
	}
	return true
}

func astcPixel(mixed lanes, srgb bool) color {
	if srgb {
		return mixed.rounded()
	}
	return mixed.unorm16()
}

// readLines reads the endpoints, whose range is the widest that fits the bits left over.
func (d *astcDecoder) readLines(lines *[4]line, modes []int, s stream, room int) bool {
	count := 0
	for _, mode := range modes {
		count += mode>>2*2 + 2
	}
	const narrowest = 4
	if count > astcMaxColors || d.quantizers[narrowest].size(count) > room {
		return false
	}
	widest := len(d.quantizers) - 1
	for d.quantizers[widest].size(count) > room {
		widest--
	}
	colorRange := &d.quantizers[widest]
	var stored [astcMaxColors + 4]uint8
	colorRange.read(stored[:], count, s.slice(0, colorRange.size(count)))
	values := stored[:count]
	for i, value := range values {
		values[i] = colorRange.colors[value]
	}
	for i, mode := range modes {
		own := mode>>2*2 + 2
		lines[i], values = astcLine(mode, values[:own]), values[own:]
	}
	return true
}

// infill stretches one plane of the grid over the block.
func (d *astcDecoder) infill(weights *[MaxPixels]uint8, stored []uint8, grid astcGrid) {
	if grid.width == d.width && grid.height == d.height {
		for i := range d.width * d.height {
			weights[i] = stored[i*grid.planes]
		}
		return
	}
	stepX := (1024 + d.width/2) / (d.width - 1) * (grid.width - 1)
	stepY := (1024 + d.height/2) / (d.height - 1) * (grid.height - 1)
	right, down := grid.planes, grid.planes*grid.width
	for y := range d.height {
		t := (y*stepY + 32) >> 6
		for x := range d.width {
			s := (x*stepX + 32) >> 6
			at, fs, ft := t>>4*down+s>>4*right, s&15, t&15
			both := (fs*ft + 8) >> 4
			weights[y*d.width+x] = uint8((int(stored[at])*(16-fs-ft+both) + int(stored[at+right])*(fs-both) +
				int(stored[at+down])*(ft-both) + int(stored[at+down+right])*both + 8) >> 4)
		}
	}
}
