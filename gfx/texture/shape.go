package texture

import (
	"fmt"
	"iter"
	"math"
	"math/bits"
	"strings"
)

// Limits on any texture. A device may have lower ones.
const (
	MaxDimension = 32768         // pixels along one axis
	MaxLayers    = 2048          // array layers
	MaxBytes     = math.MaxInt32 // all levels, faces and layers together
)

// Shape is the format and extent of a texture. Every count is at least 1.
type Shape struct {
	Format               Format
	Width, Height, Depth int
	Layers, Mips         int
	Cube                 bool
	Swizzle              Swizzle
}

// Swizzle says where a sampler finds red, green, blue and alpha: four of the letters in
// [SwizzleSources], such as "rrr1" for grey. The empty Swizzle leaves the channels as they are.
type Swizzle string

// SwizzleSources names the stored channels, and the constants zero and one.
const SwizzleSources = "rgba01"

// Sources returns the place of each of the four letters in [SwizzleSources].
func (s Swizzle) Sources() [4]int {
	sources := [4]int{0, 1, 2, 3}
	for i := range len(s) {
		sources[i] = strings.IndexByte(SwizzleSources, s[i])
	}
	return sources
}

func (s Swizzle) check() error {
	if s != "" && (len(s) != 4 || strings.Trim(string(s), SwizzleSources) != "") {
		return fmt.Errorf("the swizzle %.20q is not four letters of %q", s, SwizzleSources)
	}
	return nil
}

// Surface is one mip level of one face of one layer: Size tightly packed bytes at Offset.
type Surface struct {
	Layer, Face, Mip     int // faces are +X, -X, +Y, -Y, +Z, -Z
	Width, Height, Depth int
	Offset, Size         int
}

// FullMipCount returns the number of levels in a chain that ends at one pixel.
func FullMipCount(width, height, depth int) int {
	return bits.Len(uint(max(width, height, depth, 1)))
}

// Validate reports why no texture can have this shape. The other methods need a valid shape.
func (s Shape) Validate() error {
	switch {
	case !s.Format.Valid():
		return fmt.Errorf("a texture cannot have format %v", s.Format)
	case min(s.Width, s.Height, s.Depth) < 1 || max(s.Width, s.Height, s.Depth) > MaxDimension:
		return fmt.Errorf("size %dx%dx%d is out of range (each must be 1 to %d)", s.Width, s.Height, s.Depth, MaxDimension)
	case s.Layers < 1 || s.Layers > MaxLayers:
		return fmt.Errorf("%d layers is out of range (1 to %d)", s.Layers, MaxLayers)
	case s.Cube && (s.Width != s.Height || s.Depth != 1):
		return fmt.Errorf("the faces of a cube map must be square and flat, not %dx%dx%d", s.Width, s.Height, s.Depth)
	case s.Depth > 1 && s.Layers > 1:
		return fmt.Errorf("a 3D texture cannot have %d layers", s.Layers)
	}
	if most := FullMipCount(s.Width, s.Height, s.Depth); s.Mips < 1 || s.Mips > most {
		return fmt.Errorf("%d mip levels is out of range (1 to %d for %dx%d)", s.Mips, most, s.Width, s.Height)
	}
	if size := s.size(); size > MaxBytes {
		return fmt.Errorf("%v takes %d bytes, more than the limit of %d", s, size, MaxBytes)
	}
	return s.Swizzle.check()
}

// Faces returns 6 for a cube map and 1 otherwise.
func (s Shape) Faces() int {
	if s.Cube {
		return 6
	}
	return 1
}

// Level returns the dimensions of a mip level.
func (s Shape) Level(mip int) (width, height, depth int) {
	return max(s.Width>>mip, 1), max(s.Height>>mip, 1), max(s.Depth>>mip, 1)
}

// Size returns the bytes in all surfaces together.
func (s Shape) Size() int { return int(s.size()) }

// size cannot overflow once the dimensions are within their limits, whatever the size of int.
func (s Shape) size() int64 {
	var chain int64
	for mip := range s.Mips {
		width, height, depth := s.Level(mip)
		chain += int64(s.Format.RowSize(width)) * int64(s.Format.Rows(height)) * int64(depth)
	}
	return chain * int64(s.Faces()) * int64(s.Layers)
}

// Packed yields the surfaces of raw texture data, which is ordered as in a DDS file:
// by layer, then face, then mip level, with no gaps.
func (s Shape) Packed() iter.Seq[Surface] {
	return func(yield func(Surface) bool) {
		offset := 0
		for layer := range s.Layers {
			for face := range s.Faces() {
				for mip := range s.Mips {
					surface := s.surface(layer, face, mip, offset)
					if !yield(surface) {
						return
					}
					offset += surface.Size
				}
			}
		}
	}
}

func (s Shape) surface(layer, face, mip, offset int) Surface {
	width, height, depth := s.Level(mip)
	return Surface{
		Layer: layer, Face: face, Mip: mip,
		Width: width, Height: height, Depth: depth,
		Offset: offset, Size: s.Format.LevelSize(width, height, depth),
	}
}

// String describes the shape as in "128x128 BC1 cube map with 8 mips".
func (s Shape) String() string {
	text := fmt.Sprintf("%dx%d", s.Width, s.Height)
	if s.Depth > 1 {
		text += fmt.Sprintf("x%d", s.Depth)
	}
	text += " " + s.Format.String()
	if s.Cube {
		text += " cube map"
	}
	if s.Layers > 1 {
		text += fmt.Sprintf(" in %d layers", s.Layers)
	}
	if s.Mips > 1 {
		text += fmt.Sprintf(" with %d mips", s.Mips)
	}
	return text
}
