package jpeg

import (
	"encoding/binary"
	"math"

	"github.com/luagfx/luagfx/gfx/texture/internal/bands"
	"github.com/luagfx/luagfx/gfx/texture/internal/ycc"
)

// idctScale is the factor that inverse8 leaves to the quantization table.
func idctScale(place uint8) float32 {
	along := func(frequency uint8) float64 {
		if frequency == 0 {
			return 1
		}
		return math.Sqrt2 * math.Cos(float64(frequency)*math.Pi/16)
	}
	return float32(along(place/8) * along(place%8) / 8)
}

// inverse8 is the inverse cosine transform as Arai, Agui and Nakajima factor it, in five multiplications.
func inverse8(x0, x1, x2, x3, x4, x5, x6, x7 float32) (y0, y1, y2, y3, y4, y5, y6, y7 float32) {
	const cos, sin = 0.9238795325112867, 0.3826834323650898 // of a sixteenth of a turn
	sum, difference, outer := x0+x4, x0-x4, x2+x6
	inner := (x2-x6)*math.Sqrt2 - outer
	even0, even1, even2, even3 := sum+outer, difference+inner, difference-inner, sum-outer

	sum17, sum53, difference17, difference53 := x1+x7, x5+x3, x1-x7, x5-x3
	shared := (difference17 + difference53) * (2 * cos)
	odd0 := sum17 + sum53
	odd1 := shared - difference53*(2*(cos+sin)) - odd0
	odd2 := (sum17-sum53)*math.Sqrt2 - odd1
	odd3 := shared - difference17*(2*(cos-sin)) - odd2
	return even0 + odd0, even1 + odd1, even2 + odd2, even3 + odd3, even3 - odd3, even2 - odd2, even1 - odd1, even0 - odd0
}

func sample(value float32) byte { return byte(min(max(int32(value), 0), 255)) }

// reconstruct writes the samples of the block in column x and row y.
func (c *component) reconstruct(b *block, x, y int) {
	const middle = 128.5 // with a half for rounding
	out, q := c.Pix[8*(y*c.Stride+x):], c.quantization
	if *b == (block{b[0]}) {
		flat := uint64(sample(float32(b[0])*q[0]+middle)) * 0x0101010101010101
		for row := range 8 {
			binary.LittleEndian.PutUint64(out[row*c.Stride:], flat)
		}
		return
	}
	var t [64]float32
	for i := range 8 {
		if top := float32(b[i]) * q[i]; b[i+8]|b[i+16]|b[i+24]|b[i+32]|b[i+40]|b[i+48]|b[i+56] == 0 {
			t[i], t[i+8], t[i+16], t[i+24], t[i+32], t[i+40], t[i+48], t[i+56] = top, top, top, top, top, top, top, top
		} else {
			t[i], t[i+8], t[i+16], t[i+24], t[i+32], t[i+40], t[i+48], t[i+56] = inverse8(top,
				float32(b[i+8])*q[i+8], float32(b[i+16])*q[i+16], float32(b[i+24])*q[i+24], float32(b[i+32])*q[i+32],
				float32(b[i+40])*q[i+40], float32(b[i+48])*q[i+48], float32(b[i+56])*q[i+56])
		}
	}
	for row := range 8 {
		in := (*[8]float32)(t[8*row:])
		y0, y1, y2, y3, y4, y5, y6, y7 := inverse8(in[0]+middle, in[1], in[2], in[3], in[4], in[5], in[6], in[7])
		o := (*[8]byte)(out[row*c.Stride:])
		o[0], o[1], o[2], o[3], o[4], o[5], o[6], o[7] = sample(y0), sample(y1), sample(y2), sample(y3), sample(y4), sample(y5), sample(y6), sample(y7)
	}
}

func (p *Picture) rgba() []byte {
	for i := range p.components {
		c := &p.components[i]
		columns := c.Stride / 8
		bands.Each(len(c.blocks)/columns, 64*columns, func(first, end int) {
			for i := first * columns; i < end*columns; i++ {
				c.reconstruct(&c.blocks[i], i%columns, i/columns)
			}
		})
		c.blocks = nil
	}
	out, isYCC := make([]byte, 4*p.Width*p.Height), p.isYCC()
	bands.Each(p.Height, p.Width, func(first, end int) {
		scratch := make([]byte, len(p.components)*p.Width)
		for y := first; y < end; y++ {
			var rows [4][]byte
			for i := range p.components {
				rows[i] = p.components[i].Row(scratch[i*p.Width:][:p.Width], y, p.Height)
			}
			line := out[4*y*p.Width:][:4*p.Width]
			switch {
			case rows[1] == nil:
				interleave(line, rows[0], rows[0], rows[0])
			case isYCC:
				ycc.FullRange.Convert(line, rows[0], rows[1], rows[2])
			default:
				interleave(line, rows[0], rows[1], rows[2])
			}
			darken(line, rows[3], isYCC)
		}
	})
	return out
}

// isYCC reports whether the first three components are luma and chroma, and not colours or inks.
func (p *Picture) isYCC() bool {
	switch c := p.components; {
	case len(c) != 3:
		return p.adobeTransform == 2
	case p.isJFIF || p.adobeTransform >= 0:
		return p.isJFIF || p.adobeTransform != 0
	default:
		return c[0].id != 'R' || c[1].id != 'G' || c[2].id != 'B'
	}
}

func interleave(out, red, green, blue []byte) {
	for x := range red {
		binary.LittleEndian.PutUint32(out[4*x:], uint32(red[x])|uint32(green[x])<<8|uint32(blue[x])<<16|0xFF<<24)
	}
}

// darken applies the black of a picture for print. Adobe stores every ink inverted, as the light
// that it leaves, but makes luma and chroma from the inks themselves.
func darken(line, light []byte, isInk bool) {
	for x, left := range light {
		for i, value := range line[4*x:][:3] {
			if isInk {
				value = ^value
			}
			line[4*x+i] = byte((uint(value)*uint(left) + 127) / 255)
		}
	}
}
