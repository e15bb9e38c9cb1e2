package texture

import (
	"encoding/binary"
	"fmt"

	"github.com/luagfx/luagfx/gfx/texture/internal/bands"
)

// withMips gives the single level of every face a full chain, which a compressed format cannot hold.
func (img *Image) withMips() (*Image, error) {
	source, err := img.unpacked()
	if err != nil {
		return nil, fmt.Errorf("cannot make mips for %v: %w", img.Shape, err)
	}
	shape := source.Shape
	shape.Mips = FullMipCount(shape.Width, shape.Height, shape.Depth)
	if err := shape.Validate(); err != nil {
		return nil, err
	}
	full := blank(shape)
	full.SRGB = source.SRGB
	for _, top := range source.Surfaces {
		copy(full.Bytes(full.packedSurface(top)), source.Bytes(top))
	}
	for i, to := range full.Surfaces {
		if to.Mip == 0 {
			continue
		}
		from, shrink := full.Surfaces[i-1], full.shrink
		if c := formatChannels[shape.Format]; c.size == 4 && c.width() == 8 && c.number == unorm && from.Depth == 1 && (from.Width|from.Height)%2 == 0 {
			shrink = full.halve
		}
		bands.Each(to.Height*to.Depth, 4*to.Width, func(first, end int) { shrink(to, from, first, end) })
	}
	return full, nil
}

// shrink fills rows of a level with the area averages of the one above it. Alpha is averaged like any
// other channel and does not weight them, because it often holds data that is not coverage.
func (img *Image) shrink(to, from Surface, first, end int) {
	c := formatChannels[img.Format]
	count, source, target := c.count(), img.Bytes(from), img.Bytes(to)
	row, sum := make([]float32, count*from.Width), make([]float32, count*from.Width)
	for line := first; line < end; line++ {
		slices, rows := footprint(line/to.Height, to.Depth, from.Depth), footprint(line%to.Height, to.Height, from.Height)
		clear(sum)
		for z, sliceWeight := range slices.weights[:slices.count] {
			for y, rowWeight := range rows.weights[:rows.count] {
				c.readLight(row, source[((slices.first+z)*from.Height+rows.first+y)*from.Width*c.size:], img.SRGB)
				for i, value := range row {
					sum[i] += sliceWeight * rowWeight * value
				}
			}
		}
		clear(row)
		for x := range to.Width {
			columns, pixel := footprint(x, to.Width, from.Width), row[x*count:][:count]
			for i, weight := range columns.weights[:columns.count] {
				for channel, value := range sum[(columns.first+i)*count:][:count] {
					pixel[channel] += weight * value
				}
			}
		}
		c.writeLight(target[line*to.Width*c.size:], row[:count*to.Width], img.SRGB)
	}
}

// halve is shrink for nearly every real texture: four bytes a pixel, and even sides.
func (img *Image) halve(to, from Surface, first, end int) {
	source, target, table := img.Bytes(from), img.Bytes(to), srgbTables()
	for y := first; y < end; y++ {
		upper, lower, out := source[8*y*from.Width:], source[(8*y+4)*from.Width:], target[4*y*to.Width:]
		for x := range to.Width {
			a, b := binary.LittleEndian.Uint64(upper[8*x:]), binary.LittleEndian.Uint64(lower[8*x:])
			const alternate, half = 0x00FF00FF00FF00FF, 0x00020002
			evens, odds := a&alternate+b&alternate, a>>8&alternate+b>>8&alternate
			mean := uint32((evens+evens>>32+half)>>2&alternate | (odds+odds>>32+half)>>2&alternate<<8)
			if img.SRGB {
				mean = mean&0xFF000000 | table.mean(a, b) | table.mean(a>>8, b>>8)<<8 | table.mean(a>>16, b>>16)<<16
			}
			binary.LittleEndian.PutUint32(out[4*x:], mean)
		}
	}
}

// mean averages the light in the lowest bytes of two pairs of pixels.
func (t *srgbTable) mean(a, b uint64) uint32 {
	return uint32(t.encoded[(uint(t.light[byte(a)])+uint(t.light[byte(a>>32)])+uint(t.light[byte(b)])+uint(t.light[byte(b>>32)]))>>4])
}

// span is the run of source pixels that one target pixel covers along an axis.
type span struct {
	first, count int
	weights      [3]float32
}

func footprint(i, targetSize, sourceSize int) span {
	switch {
	case sourceSize == 1:
		return span{0, 1, [3]float32{1}}
	case sourceSize%2 == 0:
		return span{2 * i, 2, [3]float32{0.5, 0.5}}
	}
	size := float32(sourceSize)
	return span{2 * i, 3, [3]float32{float32(targetSize-i) / size, float32(targetSize) / size, float32(i+1) / size}}
}
