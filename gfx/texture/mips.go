package texture

import (
	"fmt"
	"math"
	"sort"
	"sync"
)

// CanMakeMips reports whether Options.Mips works on a texture of this shape.
func (s Shape) CanMakeMips() bool {
	switch s.Format {
	case R8, A8, RG8, RGB8, RGBA8, BGRA8:
		return s.Depth == 1
	default:
		return false
	}
}

// makeMips replaces the single level of every face with a full chain.
func (img *Image) makeMips() error {
	shape := img.Shape
	shape.Mips = FullMipCount(shape.Width, shape.Height, shape.Depth)
	if !shape.CanMakeMips() {
		return fmt.Errorf("cannot make mips for %v, only for flat images with 8 bits a channel; save them in the file", img.Shape)
	}
	if err := shape.Validate(); err != nil {
		return err
	}
	full := owned(shape, make([]byte, shape.Size()))
	for _, top := range img.Surfaces {
		chain := full.Surfaces[(top.Layer*shape.Faces()+top.Face)*shape.Mips:][:shape.Mips]
		copy(full.Bytes(chain[0]), img.Bytes(top))
		for mip := 1; mip < len(chain); mip++ {
			full.shrink(chain[mip], chain[mip-1], img.SRGB)
		}
	}
	full.SRGB = img.SRGB
	*img = *full
	return nil
}

// shrink fills a level with the area averages of the one above it. Alpha is averaged like any
// other channel and does not weight them, because it often holds data that is not coverage.
func (img *Image) shrink(to, from Surface, isSRGB bool) {
	_, _, channels := img.Format.Block()
	source, target := img.Bytes(from), img.Bytes(to)
	encoded := 0 // the leading channels that hold sRGB values
	if isSRGB && channels >= 3 {
		encoded = 3
	}
	light := srgbLight()
	for y := range to.Height {
		rows := footprint(y, to.Height, from.Height)
		for x := range to.Width {
			columns := footprint(x, to.Width, from.Width)
			var sum [4]float32
			for j, rowWeight := range rows.weights[:rows.count] {
				for i, columnWeight := range columns.weights[:columns.count] {
					pixel := source[((rows.first+j)*from.Width+columns.first+i)*channels:][:channels]
					for c, value := range pixel {
						if c < encoded {
							sum[c] += rowWeight * columnWeight * light[value]
						} else {
							sum[c] += rowWeight * columnWeight * float32(value)
						}
					}
				}
			}
			pixel := target[(y*to.Width+x)*channels:][:channels]
			for c := range pixel {
				if c < encoded {
					pixel[c] = nearest(light, sum[c])
				} else {
					pixel[c] = byte(min(sum[c]+0.5, 255))
				}
			}
		}
	}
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

// srgbLight gives the linear intensity of each sRGB byte.
var srgbLight = sync.OnceValue(func() *[256]float32 {
	var table [256]float32
	for i := range table {
		if value := float64(i) / 255; value <= 0.04045 {
			table[i] = float32(value / 12.92)
		} else {
			table[i] = float32(math.Pow((value+0.055)/1.055, 2.4))
		}
	}
	return &table
})

func nearest(table *[256]float32, value float32) byte {
	return byte(sort.Search(255, func(i int) bool { return value < (table[i]+table[i+1])/2 }))
}
