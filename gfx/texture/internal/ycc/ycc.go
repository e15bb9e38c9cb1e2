// Package ycc turns the planes of luma and chroma in JPEG and WebP pictures into RGBA8.
package ycc

import "encoding/binary"

// Ratio is the number of samples for a number of pixels, along one axis.
type Ratio struct{ Samples, Pixels int }

// Of returns the samples that cover a number of pixels.
func (r Ratio) Of(pixels int) int { return (pixels*r.Samples + r.Pixels - 1) / r.Pixels }

func (r Ratio) whole() bool { return r.Samples == r.Pixels }
func (r Ratio) half() bool  { return 2*r.Samples == r.Pixels }

// Plane is one channel of a picture, which may have fewer samples than that has pixels.
type Plane struct {
	Pix          []byte
	Stride       int
	Across, Down Ratio
}

// Row returns a sample for each pixel in a row of a picture, whose width is that of scratch.
// Like the makers' own decoders it interpolates a plane of half size, and repeats any other.
func (p *Plane) Row(scratch []byte, y, height int) []byte {
	row := y * p.Down.Samples / p.Down.Pixels
	near := p.Pix[row*p.Stride:][:p.Across.Of(len(scratch))]
	far := near
	if p.Down.half() {
		far = p.Pix[min(max(row+2*(y&1)-1, 0), p.Down.Of(height)-1)*p.Stride:][:len(near)]
	}
	switch {
	case p.Across.whole() && !p.Down.half():
		return near
	case p.Across.whole():
		for x := range near {
			scratch[x] = byte((3*uint(near[x]) + uint(far[x]) + 2) / 4)
		}
	case p.Across.half() && (p.Down.whole() || p.Down.half()):
		double(scratch, near, far)
	default:
		for x := range scratch {
			scratch[x] = near[x*p.Across.Samples/p.Across.Pixels]
		}
	}
	return scratch
}

// double weights the nearer sample three to one, on both axes.
func double(out, near, far []byte) {
	one := func(x int) uint64 { return 3*uint64(near[x]) + uint64(far[x]) }
	four := func(x int) uint64 { return 3*spread(near[x:x+4]) + spread(far[x:x+4]) }
	out[0] = byte((one(0) + 2) / 4)
	x := 1
	for ; x+4 <= len(near); x += 4 {
		binary.LittleEndian.PutUint64(out[2*x-1:], between(four(x-1), four(x)))
	}
	for ; x < len(near); x++ {
		binary.LittleEndian.PutUint16(out[2*x-1:], uint16(between(one(x-1), one(x))))
	}
	if len(out)%2 == 0 {
		out[len(out)-1] = byte((one(x-1) + 2) / 4)
	}
}

const everyLane, lowBytes = 0x0001000100010001, 0x00FF00FF00FF00FF

// spread gives each of four bytes a lane of 16 bits.
func spread(four []byte) uint64 {
	lanes := uint64(binary.LittleEndian.Uint32(four))
	lanes = (lanes | lanes<<16) & 0x0000FFFF0000FFFF
	return (lanes | lanes<<8) & lowBytes
}

// between returns, in each lane, the two samples between those of left and right, which are four times too large.
func between(left, right uint64) uint64 {
	return (3*left+right+7*everyLane)>>4&lowBytes | (left+3*right+8*everyLane)>>4&lowBytes<<8
}

// Matrix converts by BT.601. Each table holds what a sample adds to red, green and blue, in three
// lanes of one number, so that a pixel is the sum of three entries.
type Matrix struct{ luma, blue, red [256]uint64 }

const (
	laneBits, fractionBits = 20, 8
	// bias keeps every lane of a sum positive.
	bias = 384
)

// The matrices of JPEG, in which black is 0 and white 255, and of video, in which they are 16 and 235.
var FullRange, VideoRange = newMatrix(0, 255, 255), newMatrix(16, 219, 224)

func newMatrix(black, lumaSteps, chromaSteps float64) *Matrix {
	lanes := func(r, g, b float64) uint64 {
		const unit = 1 << fractionBits
		return uint64(int64(r*unit) + int64(g*unit)<<laneBits + int64(b*unit)<<(2*laneBits))
	}
	m := new(Matrix)
	for sample := range 256 {
		luma, chroma := (float64(sample)-black)*255/lumaSteps+bias+0.5, (float64(sample)-128)*255/chromaSteps
		m.luma[sample] = lanes(luma, luma, luma)
		m.blue[sample], m.red[sample] = lanes(0, -0.344136*chroma, 1.772*chroma), lanes(1.402*chroma, -0.714136*chroma, 0)
	}
	return m
}

var clamped = func() (table [1024]uint32) {
	for i := range table {
		table[i] = uint32(min(max(i-bias, 0), 255))
	}
	return table
}()

// Convert writes a row of opaque pixels.
func (m *Matrix) Convert(out, luma, blue, red []byte) {
	blue, red = blue[:len(luma)], red[:len(luma)]
	for x, y := range luma {
		sum := (m.luma[y] + m.blue[blue[x]] + m.red[red[x]]) >> fractionBits
		binary.LittleEndian.PutUint32(out[4*x:4*x+4], clamped[sum&1023]|clamped[sum>>laneBits&1023]<<8|clamped[sum>>(2*laneBits)&1023]<<16|0xFF<<24)
	}
}
