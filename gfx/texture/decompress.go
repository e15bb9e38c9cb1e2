package texture

import (
	"fmt"

	"github.com/luagfx/luagfx/gfx/texture/internal/block"
)

// Decompress returns the image in plain pixels, for a device that lacks its format: R8 for BC4 and RG8
// for BC5, or their signed forms, RGBA16F for BC6H, and RGBA8 for the rest. An image that is not
// compressed is returned itself.
func (img *Image) Decompress() (*Image, error) {
	if !img.Format.IsCompressed() {
		return img, nil
	}
	pixels, err := img.decompressor()
	if err != nil {
		return nil, err
	}
	return img.converted(pixels.through(img.Swizzle))
}

// DecompressedSize returns the bytes that Decompress allocates.
func (img *Image) DecompressedSize() int {
	shape := img.Shape
	pixels, _ := img.decompressor() // with an error the format is Unknown, which takes no room
	shape.Format = pixels.format
	return shape.Size()
}

var rgba8Decoders = map[Format]block.Decoder{
	BC1: block.BC1, BC2: block.BC2, BC3: block.BC3, BC7: block.BC7,
	ETC1: block.ETC2, ETC2: block.ETC2, ETC2A: block.ETC2Alpha, ETC2A1: block.ETC2PunchThrough,
	ATC: block.ATC, ATCE: block.ATCExplicit, ATCI: block.ATCInterpolated,
}

func (img *Image) decompressor() (encoding, error) {
	width, height, size := img.Format.Block()
	format, decode := RGBA8, rgba8Decoders[img.Format]
	switch f := img.Format; {
	case f == BC4 || f == BC5:
		format, decode = redGreen(size/8, 8, img.Signed), block.RGTC(size/8, img.Signed)
	case f == BC6H:
		format, decode = RGBA16F, block.BC6H(img.Signed)
	case f >= ASTC4x4 && f <= ASTC12x12:
		decode = block.ASTC(width, height, img.SRGB)
	case f >= PTC12 && f <= PTC14A:
		if img.Width&(img.Width-1) != 0 || img.Height&(img.Height-1) != 0 {
			return encoding{}, fmt.Errorf("the sides of a PVRTC image must be powers of two, unlike those of %v", img.Shape)
		}
		return fromPVRTC(f), nil
	case decode == nil:
		return encoding{}, fmt.Errorf("%v cannot be decompressed", f)
	}
	return byBlock(format, width, height, size, decode), nil
}

// redGreen returns the normalized format of one or two channels.
func redGreen(count, width int, signed bool) Format {
	if signed {
		return even("rg"[:count], width, snorm).format()
	}
	return even("rg"[:count], width, unorm).format()
}

// fromEAC is the encoding of ETC2's formats of one and two channels, which have no Format.
func fromEAC(count int, signed bool) encoding {
	return byBlock(redGreen(count, 16, signed), 4, 4, 8*count, block.EAC(count, signed))
}

func byBlock(f Format, blockWidth, blockHeight, blockBytes int, decode block.Decoder) encoding {
	convert := func(out, in []byte, width, height, first, end int) {
		eachBlock(out, f.RowSize(width), height, f.RowSize(blockWidth), blockHeight, first, end, func(out []byte, pitch, index int) {
			decode(out, pitch, in[index*blockBytes:])
		})
	}
	return encoding{format: f, converter: &converter{blockWidth, blockHeight, blockBytes, convert}}
}

// eachBlock has paint write the blocks of a flat image, in the rows from first up to end, and
// clips those that overhang. A pitch is the bytes in a row of pixels.
func eachBlock(out []byte, pitch, height, blockPitch, blockHeight, first, end int, paint func(out []byte, pitch, index int)) {
	index, overhanging := first*ceilDiv(pitch, blockPitch), make([]byte, blockPitch*blockHeight)
	for y := first * blockHeight; y < end*blockHeight; y += blockHeight {
		for x := 0; x < pitch; x, index = x+blockPitch, index+1 {
			if x+blockPitch <= pitch && y+blockHeight <= height {
				paint(out[y*pitch+x:], pitch, index)
				continue
			}
			paint(overhanging, blockPitch, index)
			for row := range min(blockHeight, height-y) {
				copy(out[(y+row)*pitch:][x:pitch], overhanging[row*blockPitch:][:blockPitch])
			}
		}
	}
}

func fromPVRTC(f Format) encoding {
	blockWidth, blockHeight, blockBytes := f.Block()
	convert := func(out, in []byte, width, height, first, end int) {
		source := block.PVRTC{Blocks: in, BlockWidth: blockWidth, Columns: f.blocks(width, blockWidth), Rows: f.Rows(height)}
		for y := first * blockHeight; y < min(end*blockHeight, height); y++ {
			row := out[4*width*y:][:4*width]
			source.Row(row, y)
			if f == PTC12 || f == PTC14 {
				makeOpaque(row)
			}
		}
	}
	return encoding{format: RGBA8, converter: &converter{blockWidth, blockHeight, blockBytes, convert}}
}
