// Package texture names pixel formats, works out their sizes, and reads DDS, KTX 1 and 2, PVR 3, PNG,
// JPEG, WebP, BMP, TGA and Radiance HDR files.
//
// Start with [Decode]. The first four mostly hold pixels as a GPU takes them, and then the [Image]
// points into the caller's bytes, which must stay unchanged while it is in use. Their rows
// are in file order, and those of a picture from the top. Every function is safe on any goroutine.
package texture

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

// Image is a decoded texture file.
type Image struct {
	Shape
	SRGB   bool // the colours are sRGB-encoded, in a format that a device can decode as it samples
	Signed bool // BC4, BC5 or BC6H blocks hold signed values

	// Data is what the surfaces' offsets count in: the file itself, uncopied, if Borrowed.
	Data     []byte
	Borrowed bool
	Surfaces []Surface // one for every layer, face and mip level, in no particular order
}

// Options adjusts Decode. The zero value gives the file as it is.
type Options struct {
	// Mips makes a full mip chain for a file that has one level, which is decompressed for that.
	Mips bool
	// SRGB takes the colours as sRGB-encoded whatever the file says. Those of more than 8 bits are
	// then decoded to linear light, so go by [Image.SRGB]. Floats, integers and signed values are never encoded.
	SRGB bool
	// Unturned ignores a picture's Exif orientation, as the programs that map pictures onto models do.
	Unturned bool
}

type container struct {
	magic, name string
	decode      func(file []byte) (*Image, error) // nil: recognised only to be refused by name
	// measure reads the shape from the header, in the kinds that can be far smaller than their pixels.
	measure func(file []byte) (Shape, error)
	exif    func(file []byte) []byte
}

var containers = []container{
	{"DDS ", "DDS", decodeDDS, nil, nil},
	{ktxMagic, "KTX", decodeKTX, nil, nil},
	{ktx2Magic, "KTX 2", decodeKTX2, measureKTX2, nil},
	{"PVR\x03", "PVR", decodePVR, nil, nil},
	{pngMagic, "PNG", decodePNG, measurePNG, exifOfPNG},
	{"\xff\xd8\xff", "JPEG", decodeJPEG, measureJPEG, exifOfJPEG},
	{"RIFF", "WebP", decodeWebP, measureWebP, exifOfWebP},
	{"BM", "BMP", decodeBMP, measureBMP, nil},
	{"#?", "Radiance HDR", decodeHDR, measureHDR, nil},
	{magic: "\x76\x2f\x31\x01", name: "OpenEXR"},
	{magic: "GIF8", name: "GIF"},
	{magic: "II*\x00", name: "TIFF"},
	{magic: "MM\x00*", name: "TIFF"},
	{magic: "8BPS", name: "Photoshop"},
	{magic: "sB\x13\x00", name: "Basis Universal .basis"},
	{magic: "version https://git-lfs", name: "Git LFS pointer"},
}

const accepted = "expected DDS, KTX 1 or 2, PVR 3, PNG, JPEG, WebP, BMP, TGA or Radiance HDR"

// Decode reads a texture file, which it recognises by its first bytes.
func Decode(file []byte, options Options) (*Image, error) {
	if len(file) == 0 {
		return nil, errors.New("texture: the file is empty")
	}
	kind, ok := recognise(file)
	if !ok {
		return nil, fmt.Errorf("texture: unknown kind of file, starting with %q (%s)", file[:min(len(file), 24)], accepted)
	}
	if kind.decode == nil {
		return nil, fmt.Errorf("texture: %s files are not supported (%s)", kind.name, accepted)
	}
	img, err := kind.read(file, options)
	if err != nil {
		return nil, fmt.Errorf("texture: %s: %w", kind.name, err)
	}
	return img, nil
}

// DecodedSize returns the bytes of pixels that Decode will give, from the file's header, so that a
// caller can refuse it first. It is 0 for a header that Decode refuses, and for DDS, KTX 1 and PVR
// files, whose pixels are in proportion to their size. An HDR file may turn out to need twice as much.
func DecodedSize(file []byte, options Options) int {
	if kind, ok := recognise(file); ok && kind.measure != nil {
		if shape, err := kind.measure(file); err == nil {
			return shape.after(options).Size()
		}
	}
	return 0
}

// after returns the shape that the options make of this one, by trying them on a few pixels.
func (s Shape) after(options Options) Shape {
	trial, err := blank(Shape{Format: s.Format, Swizzle: s.Swizzle, Width: 2, Height: 1, Depth: 1, Layers: 1, Mips: min(s.Mips, 2)}).with(options)
	if err != nil {
		return s
	}
	s.Format, s.Swizzle = trial.Format, trial.Swizzle
	if s.Mips == 1 && options.Mips {
		s.Mips = FullMipCount(s.Width, s.Height, s.Depth)
	}
	return s
}

func recognise(file []byte) (container, bool) {
	for _, kind := range containers {
		if bytes.HasPrefix(file, []byte(kind.magic)) {
			return kind, true
		}
	}
	_, isTGA := readTGAHeader(file)
	return container{name: "TGA", decode: decodeTGA, measure: measureTGA}, isTGA
}

func (kind container) read(file []byte, options Options) (*Image, error) {
	img, err := kind.decode(file)
	if err != nil {
		return nil, err
	}
	if kind.exif != nil && !options.Unturned {
		img = img.turned(exifOrientation(kind.exif(file)))
	}
	return img.with(options)
}

func (img *Image) with(options Options) (*Image, error) {
	img.SRGB = img.SRGB || options.SRGB
	img, err := img.withUsableSRGB()
	if err != nil {
		return nil, err
	}
	if options.Mips && img.Mips == 1 && max(img.Width, img.Height, img.Depth) > 1 {
		return img.withMips()
	}
	return img, nil
}

// Bytes returns the pixels of one of the image's surfaces.
func (img *Image) Bytes(s Surface) []byte { return img.Data[s.Offset : s.Offset+s.Size] }

// Skip returns the image without its n largest mip levels. The smallest always stays.
func (img *Image) Skip(n int) *Image {
	n = min(n, img.Mips-1)
	if n <= 0 {
		return img
	}
	smaller := *img
	smaller.Width, smaller.Height, smaller.Depth = img.Level(n)
	smaller.Mips -= n
	smaller.Surfaces = slices.DeleteFunc(slices.Clone(img.Surfaces), func(s Surface) bool { return s.Mip < n })
	for i := range smaller.Surfaces {
		smaller.Surfaces[i].Mip -= n
	}
	return &smaller
}
