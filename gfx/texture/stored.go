package texture

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/luagfx/luagfx/gfx/texture/internal/bands"
)

// encoding is what a container says about its pixels.
type encoding struct {
	format       Format // Unknown if they cannot be read
	swizzle      Swizzle
	srgb, signed bool
	// converter, unless nil, makes the format from what is stored.
	*converter
}

// converter turns stored blocks, which may be single pixels, into plain pixels.
type converter struct {
	blockWidth, blockHeight, blockBytes int
	// convert is given a whole flat image, and writes the rows of blocks from first up to end.
	convert func(out, in []byte, width, height, first, end int)
}

func plain(f Format) encoding        { return encoding{format: f} }
func srgb(f Format) encoding         { return encoding{format: f, srgb: true} }
func signedBlocks(f Format) encoding { return encoding{format: f, signed: true} }

func (e encoding) withSRGB(isSRGB bool) encoding {
	e.srgb = isSRGB
	return e
}

// through adds a swizzle after the one that the encoding has.
func (e encoding) through(next Swizzle) encoding {
	sources := cmp.Or(e.swizzle, "rgba") + "01"
	e.swizzle = ""
	for _, source := range next.Sources() {
		e.swizzle += sources[source : source+1]
	}
	if e.swizzle == "rgba" {
		e.swizzle = ""
	}
	return e
}

// byPixel is the encoding of pixels that take size bytes each, and are converted a row at a time.
func byPixel(f Format, size int, convertRow func(out, in []byte)) encoding {
	return encoding{format: f, converter: &converter{1, 1, size, func(out, in []byte, width, _, first, end int) {
		outPitch, inPitch := f.RowSize(width), size*width
		for y := first; y < end; y++ {
			convertRow(out[y*outPitch:][:outPitch], in[y*inPitch:][:inPitch])
		}
	}}}
}

// rowSize returns the bytes in a stored row of blocks.
func (e encoding) rowSize(width int) int {
	if e.converter == nil {
		return e.format.RowSize(width)
	}
	return ceilDiv(width, e.blockWidth) * e.blockBytes
}

func (e encoding) rows(height int) int {
	if e.converter == nil {
		return e.format.Rows(height)
	}
	return ceilDiv(height, e.blockHeight)
}

// stored is a texture as a container holds it. Its shape is that of the image which it becomes.
type stored struct {
	Shape
	encoding
	surfaces []Surface // with the offsets and sizes of the stored bytes
}

// newStored checks the shape that a header gives. The caller then checks that the file is long
// enough, which bounds what is allocated, and places each surface.
func newStored(shape Shape, pixels encoding) (*stored, error) {
	shape.Format, shape.Swizzle = pixels.format, pixels.swizzle
	return &stored{Shape: shape, encoding: pixels}, shape.Validate()
}

// images returns the number of surfaces in a mip level.
func (s *stored) images() int { return s.Layers * s.Faces() }

// surfaceSize returns the stored bytes of one surface.
func (s *stored) surfaceSize(mip int) int {
	width, height, depth := s.Level(mip)
	return s.rowSize(width) * s.rows(height) * depth
}

func (s *stored) storedSize() (size int) {
	for mip := range s.Mips {
		size += s.surfaceSize(mip) * s.images()
	}
	return size
}

// fits checks that a file has room for the pixels.
func (s *stored) fits(remaining int) error {
	if remaining < s.storedSize() {
		return fmt.Errorf("the file is cut short: %v needs %d bytes of pixels, and %d remain", s.Shape, s.storedSize(), max(remaining, 0))
	}
	return nil
}

// place notes where a surface starts, and returns where it ends. Index counts by layer, then face.
func (s *stored) place(index, mip, offset int) int {
	surface := s.surface(index/s.Faces(), index%s.Faces(), mip, offset)
	surface.Size = s.surfaceSize(mip)
	s.surfaces = append(s.surfaces, surface)
	return offset + surface.Size
}

// placeLevel places all the surfaces of a mip level end to end.
func (s *stored) placeLevel(mip, offset int) int {
	for index := range s.images() {
		offset = s.place(index, mip, offset)
	}
	return offset
}

// image gives the texture whose surfaces were placed in data, which is the caller's file if borrowed.
func (s *stored) image(data []byte, borrowed bool) *Image {
	img := &Image{Shape: s.Shape, Data: data, Borrowed: borrowed, Surfaces: s.surfaces}
	if s.converter != nil {
		img = blank(s.Shape)
		for _, from := range s.surfaces {
			out, in := img.Bytes(img.packedSurface(from)), data[from.Offset:][:from.Size]
			for z := range from.Depth {
				bands.Each(s.rows(from.Height), from.Width*s.blockHeight, func(first, end int) {
					s.convert(out[z*len(out)/from.Depth:], in[z*len(in)/from.Depth:], from.Width, from.Height, first, end)
				})
			}
		}
	}
	img.SRGB, img.Signed = s.srgb, s.signed
	return img
}

// converted returns the image that the encoding makes of this one's bytes.
func (img *Image) converted(pixels encoding) (*Image, error) {
	s, err := newStored(img.Shape, pixels.withSRGB(img.SRGB))
	if err != nil {
		return nil, err
	}
	s.surfaces = img.Surfaces
	return s.image(img.Data, img.Borrowed), nil
}

// owned wraps packed pixels that were made here.
func owned(shape Shape, data []byte) *Image {
	return &Image{Shape: shape, Data: data, Surfaces: slices.Collect(shape.Packed())}
}

func blank(shape Shape) *Image { return owned(shape, make([]byte, shape.Size())) }

// packedSurface finds, in an image from owned, the surface with the layer, face and level of another.
func (img *Image) packedSurface(like Surface) Surface {
	return img.Surfaces[(like.Layer*img.Faces()+like.Face)*img.Mips+like.Mip]
}

func shortHeader(file []byte, want int) error {
	return fmt.Errorf("the file is cut short: its header needs %d bytes, and it has %d", want, len(file))
}

// count reads a header field in which 0 and 1 both mean one.
func count(field uint32) int { return int(min(max(field, 1), MaxBytes)) }

// extent reads a header field that must not be 0.
func extent(field uint32) int { return int(min(field, MaxBytes)) }

// dimensions holds the fields that KTX and PVR have in common.
type dimensions struct{ Width, Height, Depth, Layers, Faces, Mips uint32 }

func (d dimensions) stored(pixels encoding) (*stored, error) {
	if d.Faces > 1 && d.Faces != 6 {
		return nil, fmt.Errorf("a texture has 1 face or 6, not %d", d.Faces)
	}
	return newStored(Shape{
		Width: extent(d.Width), Height: count(d.Height), Depth: count(d.Depth),
		Layers: count(d.Layers), Mips: count(d.Mips), Cube: d.Faces == 6,
	}, pixels)
}
