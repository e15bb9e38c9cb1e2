package block

import "encoding/binary"

// BC1 decodes a block that may have transparent pixels.
func BC1(out []byte, pitch int, block []byte) { s3tcColors(out, pitch, block, true) }

// BC2 decodes a block with explicit alpha.
func BC2(out []byte, pitch int, block []byte) {
	s3tcColors(out, pitch, block[8:], false)
	explicitAlpha(out, pitch, block)
}

// BC3 decodes a block with interpolated alpha.
func BC3(out []byte, pitch int, block []byte) {
	s3tcColors(out, pitch, block[8:], false)
	rgtcChannel(out[3:], pitch, 4, block, false)
}

// RGTC returns the decoder of BC4, with one channel, or of BC5, with two. A channel takes a byte.
func RGTC(channels int, signed bool) Decoder {
	return func(out []byte, pitch int, block []byte) {
		for channel := range channels {
			rgtcChannel(out[channel:], pitch, channels, block[8*channel:], signed)
		}
	}
}

// ATC decodes an opaque block of AMD's mobile format.
func ATC(out []byte, pitch int, block []byte) {
	first := int(binary.LittleEndian.Uint16(block))
	r0, g0, b0 := widen(first>>10&31, 5), widen(first>>5&31, 5), widen(first&31, 5)
	r1, g1, b1 := from565(binary.LittleEndian.Uint16(block[2:]))
	palette := [4]color{opaque, rgb(r0-r1/4, g0-g1/4, b0-b1/4), rgb(r0, g0, b0), rgb(r1, g1, b1)}
	if first < 0x8000 {
		l := lineBetween(lanesOf(r0, g0, b0, 255), lanesOf(r1, g1, b1, 255))
		palette[0], palette[1], palette[2] = palette[2], l.at(24).truncated(), l.at(40).truncated()
	}
	Paint(out, pitch, &palette, binary.LittleEndian.Uint32(block[4:]))
}

// ATCExplicit decodes an ATC block with the alpha of BC2.
func ATCExplicit(out []byte, pitch int, block []byte) {
	ATC(out, pitch, block[8:])
	explicitAlpha(out, pitch, block)
}

// ATCInterpolated decodes an ATC block with the alpha of BC3.
func ATCInterpolated(out []byte, pitch int, block []byte) {
	ATC(out, pitch, block[8:])
	rgtcChannel(out[3:], pitch, 4, block, false)
}

func from565(c uint16) (r, g, b int) {
	return widen(int(c>>11), 5), widen(int(c>>5&63), 6), widen(int(c&31), 5)
}

func s3tcColors(out []byte, pitch int, block []byte, mayHaveHoles bool) {
	first, second := binary.LittleEndian.Uint16(block), binary.LittleEndian.Uint16(block[2:])
	r0, g0, b0 := from565(first)
	r1, g1, b1 := from565(second)
	mix := func(w0, w1 int) color {
		sum := uint32(w0 + w1)
		return (uint32(w0*r0+w1*r1)+sum/2)/sum | (uint32(w0*g0+w1*g1)+sum/2)/sum<<8 | (uint32(w0*b0+w1*b1)+sum/2)/sum<<16 | opaque
	}
	palette := [4]color{mix(1, 0), mix(0, 1), mix(2, 1), mix(1, 2)}
	if mayHaveHoles && first <= second {
		palette[2], palette[3] = mix(1, 1), 0
	}
	Paint(out, pitch, &palette, binary.LittleEndian.Uint32(block[4:]))
}

func explicitAlpha(out []byte, pitch int, block []byte) {
	values := binary.LittleEndian.Uint64(block)
	for y := range 4 {
		row := out[y*pitch:][:16]
		row[3], row[7], row[11], row[15] = byte(values&15*17), byte(values>>4&15*17), byte(values>>8&15*17), byte(values>>12&15*17)
		values >>= 16
	}
}

// rgtcChannel writes one byte of each pixel, where pixels are stride bytes apart.
func rgtcChannel(out []byte, pitch, stride int, block []byte, signed bool) {
	first, second, least, bias := uint(block[0]), uint(block[1]), uint(0), byte(0)
	if signed { // moved up by 128, so that rounding is the same on both sides of zero
		first, second, least, bias = first^128, second^128, 1, 128
	}
	eightValues := first > second
	first, second = max(first, least), max(second, least)
	palette := [8]byte{byte(first), byte(second), 6: byte(least), 7: 255}
	if eightValues {
		for i := uint(1); i < 7; i++ {
			palette[i+1] = byte(((7-i)*first + i*second + 3) / 7)
		}
	} else {
		for i := uint(1); i < 5; i++ {
			palette[i+1] = byte(((5-i)*first + i*second + 2) / 5)
		}
	}
	choices := binary.LittleEndian.Uint64(block) >> 16
	for y := range 4 {
		row := out[y*pitch:]
		row[0], row[stride] = palette[choices&7]^bias, palette[choices>>3&7]^bias
		row[2*stride], row[3*stride] = palette[choices>>6&7]^bias, palette[choices>>9&7]^bias
		choices >>= 12
	}
}
