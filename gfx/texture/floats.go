package texture

import (
	"encoding/binary"
	"fmt"
	"math"
	"sync"

	"github.com/x448/float16"
)

// Floats returns one of the image's surfaces as a sampler sees it: four numbers for each pixel,
// swizzled, and in linear light if the image is sRGB. Integer formats are refused.
func (img *Image) Floats(s Surface) ([]float32, error) {
	one := Image{SRGB: img.SRGB, Signed: img.Signed, Data: img.Bytes(s), Shape: Shape{
		Format: img.Format, Swizzle: img.Swizzle, Width: s.Width, Height: s.Height, Depth: s.Depth, Layers: 1, Mips: 1,
	}}
	one.Surfaces = []Surface{one.surface(0, 0, 0, 0)}
	rgba, err := one.toRGBA(channels.width)
	if err != nil {
		return nil, err
	}
	values := make([]float32, 4*s.Width*s.Height*s.Depth)
	formatChannels[rgba.Format].readLight(values, rgba.Data, rgba.SRGB)
	return values, nil
}

// RGBA8 returns the image in that format, with its swizzle applied: itself, if that changes
// nothing. It refuses signed, integer and floating-point formats.
func (img *Image) RGBA8() (*Image, error) {
	if formatChannels[img.Format].number != unorm || img.Signed || img.Format == BC6H || img.Format == RGB9E5F {
		return nil, fmt.Errorf("%v cannot be converted to RGBA8", img.Format)
	}
	return img.toRGBA(func(channels) int { return 8 })
}

func (img *Image) toRGBA(width func(channels) int) (*Image, error) {
	img, err := img.unpacked()
	if err != nil {
		return nil, err
	}
	c := formatChannels[img.Format].swizzled(img.Swizzle)
	if c == even("rgba", width(c), c.number) && img.Swizzle == "" {
		return img, nil
	}
	return img.converted(c.asRGBA(width(c)))
}

// unpacked returns the image in a format whose channels are of one width, and are not integers.
func (img *Image) unpacked() (*Image, error) {
	switch c := formatChannels[img.Format]; {
	case img.Format.IsCompressed():
		return img.Decompress()
	case img.Format == RGB9E5F:
		return img.converted(fromSharedExponent.through(img.Swizzle))
	case img.Format == RGB10A2 || img.Format == RG11B10F:
		return img.converted(c.asRGBA(16).through(img.Swizzle))
	case img.Format.IsInteger() || c.size == 0:
		return nil, fmt.Errorf("the pixels of %v cannot be filtered", img.Format)
	}
	return img, nil
}

// count returns the number of channels in an unpacked format.
func (c channels) count() int { return 8 * c.size / c.width() }

// read fills values from the channels of an unpacked format.
func (c channels) read(values []float32, in []byte) {
	switch width := c.width(); {
	case width == 32:
		for i := range values {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(in[4*i:]))
		}
	case c.number == floating:
		for i := range values {
			values[i] = float16.Frombits(binary.LittleEndian.Uint16(in[2*i:])).Float32()
		}
	default:
		size, one, unused := width/8, float32(c.number.one(width)), 0
		if c.number == snorm {
			unused = 32 - width
		}
		for i := range values {
			values[i] = max(float32(int32(load(in[size*i:], size))<<unused>>unused), -one) / one
		}
	}
}

// write stores values as the channels of an unpacked format, which must be able to hold them.
func (c channels) write(out []byte, values []float32) {
	switch width := c.width(); {
	case width == 32:
		for i, value := range values {
			binary.LittleEndian.PutUint32(out[4*i:], math.Float32bits(value))
		}
	case c.number == floating:
		for i, value := range values {
			binary.LittleEndian.PutUint16(out[2*i:], float16.Fromfloat32(value).Bits())
		}
	default:
		size, one := width/8, float64(c.number.one(width))
		for i, value := range values {
			store(out[size*i:], size, uint32(int32(math.Floor(float64(value)*one+0.5))))
		}
	}
}

// readLight is read for pixels that may be sRGB, which then have 8 bits and at least three channels.
func (c channels) readLight(values []float32, in []byte, isSRGB bool) {
	if !isSRGB {
		c.read(values, in)
		return
	}
	light := &srgbTables().light
	for i, encoded := range in[:len(values)] {
		values[i] = float32(light[encoded]) * (1.0 / math.MaxUint16)
	}
	for i := 3; c.size == 4 && i < len(values); i += 4 {
		values[i] = float32(in[i]) / 255
	}
}

// writeLight is the reverse of readLight.
func (c channels) writeLight(out []byte, values []float32, isSRGB bool) {
	if !isSRGB {
		c.write(out, values)
		return
	}
	encoded := &srgbTables().encoded
	for i, value := range values {
		out[i] = encoded[int(min(value, 1)*math.MaxUint16)>>2]
	}
	for i := 3; c.size == 4 && i < len(values); i += 4 {
		out[i] = byte(values[i]*255 + 0.5)
	}
}

// srgbLight returns the linear intensity, in 16 bits, of an encoded value from 0 to 1.
func srgbLight(value float64) uint16 {
	light := value / 12.92
	if value > 0.04045 {
		light = math.Pow((value+0.055)/1.055, 2.4)
	}
	return uint16(light*math.MaxUint16 + 0.5)
}

type srgbTable struct {
	light   [256]uint16
	encoded [1 << 14]byte // by the top bits of the light, five steps of which part even the darkest bytes
}

var srgbTables = sync.OnceValue(func() *srgbTable {
	table, next := new(srgbTable), 0
	for value := range table.light {
		table.light[value] = srgbLight(float64(value) / 255)
		for end := int(srgbLight(min(float64(value)+0.5, 255) / 255)); next < len(table.encoded) && 4*next+2 <= end; next++ {
			table.encoded[next] = byte(value)
		}
	}
	return table
})

var srgbLight16 = sync.OnceValue(func() *[1 << 16]uint16 {
	table := new([1 << 16]uint16)
	for value := range table {
		table[value] = srgbLight(float64(value) / math.MaxUint16)
	}
	return table
})
