package texture

import "encoding/binary"

// withUsableSRGB returns the image in a form whose sRGB colours a device can sample. Only RGB8,
// RGBA8, BGRA8 and most compressed formats have an sRGB twin, and only for the first three channels.
func (img *Image) withUsableSRGB() (*Image, error) {
	c := formatChannels[img.Format]
	switch f := img.Format; {
	case !img.SRGB:
		return img, nil
	case f.IsFloat() || f == BC6H || f == A8 || f.IsInteger() || c.number == snorm || img.Signed: // which never hold encoded light
		img.SRGB = false
		return img, nil
	case c.width() > 8:
		return img.linearized()
	case f == R8 || f == RG8 || f == BC4 || f == BC5 || img.Swizzle != "" && img.Swizzle != "rgb1":
		return img.RGBA8()
	}
	return img, nil
}

// linearized decodes sRGB of more than 8 bits into 16 bits of light.
func (img *Image) linearized() (linear *Image, err error) {
	encoded := 1 // the leading channels that hold colour
	if img.Format != R16 || img.Swizzle != "rrr1" {
		if img, err = img.toRGBA(channels.width); err != nil {
			return nil, err
		}
		encoded = 3
	}
	light, size := srgbLight16(), img.Format.RowSize(1)
	linear, err = img.converted(byPixel(img.Format, size, func(out, in []byte) {
		copy(out, in)
		for pixel := 0; pixel < len(in); pixel += size {
			for i := pixel; i < pixel+2*encoded; i += 2 {
				binary.LittleEndian.PutUint16(out[i:], light[binary.LittleEndian.Uint16(in[i:])])
			}
		}
	}).through(img.Swizzle))
	if err == nil {
		linear.SRGB = false
	}
	return linear, err
}
