// Package texture names pixel formats, works out their sizes, and reads DDS, KTX 1, PVR 3, PNG,
// JPEG, WebP, BMP and TGA files.
//
// Start with [Decode]. The container formats hold pixels as a GPU takes them, so their [Image]
// points into the caller's bytes, which must then stay unchanged while it is in use. Their rows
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
	SRGB   bool // the file declares its colours to be sRGB-encoded
	Signed bool // BC4, BC5 or BC6H blocks hold signed values

	// Data is what the surfaces' offsets count in: the file itself, uncopied, if Borrowed.
	Data     []byte
	Borrowed bool
	Surfaces []Surface // one for every layer, face and mip level, in no particular order
}

// Options adjusts Decode. The zero value gives the file as it is.
type Options struct {
	// Mips makes a full mip chain for a file that has one level. It needs 8-bit normalized pixels.
	Mips bool
	// SRGB marks the colours as sRGB-encoded whatever the file says, so that mips average light.
	SRGB bool
}

type container struct {
	magic, name string
	decode      func(file []byte) (*Image, error) // nil: recognised only to be refused by name
}

var containers = []container{
	{"DDS ", "DDS", decodeDDS},
	{ktxMagic, "KTX", decodeKTX},
	{"PVR\x03", "PVR", decodePVR},
	{"\x89PNG\r\n\x1a\n", "PNG", decodePNG},
	{"\xff\xd8\xff", "JPEG", decodeJPEG},
	{"RIFF", "WebP", decodeWebP},
	{"BM", "BMP", decodeBMP},
	{"\xabKTX 20\xbb", "KTX 2", nil},
	{"\x76\x2f\x31\x01", "OpenEXR", nil},
	{"#?RADIANCE", "Radiance HDR", nil},
	{"GIF8", "GIF", nil},
	{"II*\x00", "TIFF", nil},
	{"MM\x00*", "TIFF", nil},
	{"version https://git-lfs", "Git LFS pointer", nil},
}

const accepted = "expected DDS, KTX 1, PVR 3, PNG, JPEG, WebP, BMP or TGA"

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
	img, err := kind.decode(file)
	if err == nil {
		err = img.apply(options)
	}
	if err != nil {
		return nil, fmt.Errorf("texture: %s: %w", kind.name, err)
	}
	return img, nil
}

func recognise(file []byte) (container, bool) {
	for _, kind := range containers {
		if bytes.HasPrefix(file, []byte(kind.magic)) {
			return kind, true
		}
	}
	_, isTGA := readTGAHeader(file)
	return container{name: "TGA", decode: decodeTGA}, isTGA
}

func (img *Image) apply(options Options) error {
	img.SRGB = img.SRGB || options.SRGB
	if options.Mips && img.Mips == 1 {
		return img.makeMips()
	}
	return nil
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

// encoding is what a container's format code says about its pixels.
type encoding struct {
	format       Format
	srgb, signed bool
}

func plain(f Format) encoding        { return encoding{format: f} }
func srgb(f Format) encoding         { return encoding{format: f, srgb: true} }
func signedBlocks(f Format) encoding { return encoding{format: f, signed: true} }

// borrow starts an image whose pixels lie in file from byte start on. It checks that the file
// is long enough to hold them, which bounds whatever the caller then allocates.
func borrow(file []byte, start int, shape Shape, pixels encoding) (*Image, error) {
	shape.Format = pixels.format
	if err := shape.Validate(); err != nil {
		return nil, err
	}
	if len(file)-start < shape.Size() {
		return nil, truncated(shape, shape.Size(), len(file)-start)
	}
	return &Image{Shape: shape, SRGB: pixels.srgb, Signed: pixels.signed, Data: file, Borrowed: true}, nil
}

func truncated(shape Shape, want, have int) error {
	return fmt.Errorf("the file is cut short: %v needs %d bytes of pixels, and %d remain", shape, want, max(have, 0))
}

func shortHeader(file []byte, want int) error {
	return fmt.Errorf("the file is cut short: its header needs %d bytes, and it has %d", want, len(file))
}

// count reads a header field in which 0 and 1 both mean one.
func count(field uint32) int { return int(min(max(field, 1), MaxBytes)) }

// extent reads a header field that must not be 0.
func extent(field uint32) int { return int(min(field, MaxBytes)) }
