package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"image/jpeg"
	"io"
	"math"
	"slices"

	"github.com/luagfx/luagfx/gfx/texture"
)

// Raster is a picture in RGBA8, RGBA16 or RGBA32F, with rows from the top and straight alpha.
// Floats are linear light.
type Raster struct {
	Width, Height int
	Format        texture.Format
	Pixels        []byte
}

// Size returns how many bytes Pixels must have.
func (r Raster) Size() int { return r.Height * r.Format.RowSize(r.Width) }

// Full returns the value of a channel at full strength.
func (r Raster) Full() float64 {
	switch r.Format {
	case texture.RGBA8:
		return math.MaxUint8
	case texture.RGBA16:
		return math.MaxUint16
	}
	return 1
}

// Get reads the pixel at the start of the bytes.
func (r Raster) Get(pixel []byte) (color [4]float64) {
	for c := range color {
		switch r.Format {
		case texture.RGBA8:
			color[c] = float64(pixel[c])
		case texture.RGBA16:
			color[c] = float64(binary.LittleEndian.Uint16(pixel[2*c:]))
		default:
			color[c] = float64(math.Float32frombits(binary.LittleEndian.Uint32(pixel[4*c:])))
		}
	}
	return color
}

// Set is the reverse of Get. It rounds and clamps what becomes an integer.
func (r Raster) Set(pixel []byte, color [4]float64) {
	for c, value := range color {
		switch r.Format {
		case texture.RGBA8:
			pixel[c] = byte(rounded(value, math.MaxUint8))
		case texture.RGBA16:
			binary.LittleEndian.PutUint16(pixel[2*c:], rounded(value, math.MaxUint16))
		default:
			binary.LittleEndian.PutUint32(pixel[4*c:], math.Float32bits(float32(value)))
		}
	}
}

func rounded(value, most float64) uint16 {
	if !(value > 0) {
		return 0
	}
	return uint16(min(value, most) + 0.5)
}

// Decode returns the first surface of a texture file, in pixels of its own. It calls reserve
// before each large allocation.
func Decode(file []byte, reserve func(bytes int)) (Raster, error) {
	reserve(texture.DecodedSize(file, texture.Options{}))
	decoded, err := texture.Decode(file, texture.Options{})
	if err != nil {
		return Raster{}, err
	}
	return FromTexture(decoded, reserve)
}

// FromTexture is [Decode] for a file that is decoded already, whose pixels it may take over.
func FromTexture(decoded *texture.Image, reserve func(bytes int)) (Raster, error) {
	first := firstSurface(decoded)
	r := Raster{Width: first.Width, Height: first.Height, Format: texture.RGBA8}
	if slices.Contains([]texture.Format{texture.R16, texture.RG16, texture.RGBA16, texture.RGB10A2}, first.Format) {
		r.Format = texture.RGBA16
	}
	reserve(r.Size())
	if r.Format == texture.RGBA8 {
		if converted, err := first.RGBA8(); err == nil {
			first = converted
		} else {
			r.Format = texture.RGBA32F
		}
	}
	if first.Format == r.Format && first.Swizzle == "" {
		if r.Pixels = first.Data; first.Borrowed {
			r.Pixels = bytes.Clone(first.Data)
		}
		return r, nil
	}

	reserve(16*r.Width*r.Height + r.Size())
	floats, err := first.Floats(first.Surfaces[0])
	if err != nil {
		return Raster{}, err
	}
	r.Pixels = make([]byte, r.Size())
	full, size := r.Full(), r.Format.RowSize(1)
	for i := range r.Width * r.Height {
		f := floats[4*i:][:4]
		r.Set(r.Pixels[size*i:], [4]float64{float64(f[0]) * full, float64(f[1]) * full, float64(f[2]) * full, float64(f[3]) * full})
	}
	return r, nil
}

// firstSurface returns the first slice of the first face's largest level, with its values as they are stored.
func firstSurface(whole *texture.Image) *texture.Image {
	surface := whole.Surfaces[slices.IndexFunc(whole.Surfaces, func(s texture.Surface) bool { return s.Layer|s.Face|s.Mip == 0 })]
	first := &texture.Image{Signed: whole.Signed, Borrowed: whole.Borrowed || len(whole.Data) > surface.Size/surface.Depth, Shape: texture.Shape{
		Format: whole.Format, Swizzle: whole.Swizzle, Width: surface.Width, Height: surface.Height, Depth: 1, Layers: 1, Mips: 1,
	}}
	first.Data, first.Surfaces = whole.Bytes(surface)[:first.Size()], slices.Collect(first.Packed())
	return first
}

// FromFrame is [FromTexture] for what a renderer has drawn, which is opaque unless transparent is set.
// Blending and multisampling over a clear colour of 0 leave colours multiplied by their alpha, so it divides that out.
func FromFrame(frame *texture.Image, transparent bool, reserve func(bytes int)) (Raster, error) {
	r, err := FromTexture(frame, reserve)
	if err == nil {
		r.finish(transparent)
	}
	return r, err
}

func (r Raster) finish(transparent bool) {
	if r.Format == texture.RGBA8 && isOpaque(r.Pixels, 1) {
		return
	}
	size, full := r.Format.RowSize(1), r.Full()
	opaque, alphaAt := make([]byte, size), size*3/4
	r.Set(opaque, [4]float64{3: full})
	for pixel := range slices.Chunk(r.Pixels, size) {
		switch {
		case bytes.Equal(pixel[alphaAt:], opaque[alphaAt:]):
		case !transparent:
			copy(pixel[alphaAt:], opaque[alphaAt:])
		default:
			if c := r.Get(pixel); c[3] > 0 {
				r.Set(pixel, [4]float64{c[0] * full / c[3], c[1] * full / c[3], c[2] * full / c[3], c[3]})
			}
		}
	}
}

// rasterOf shares the pixels if it can.
func rasterOf(picture image.Image) Raster {
	size := picture.Bounds().Size()
	r := Raster{Width: size.X, Height: size.Y, Format: texture.RGBA8}
	if plain, ok := picture.(*image.NRGBA); ok && plain.Stride == 4*r.Width {
		r.Pixels = plain.Pix[:r.Size()]
		return r
	}
	r.Pixels = make([]byte, r.Size())
	draw.Draw(r.NRGBA(), image.Rectangle{Max: size}, picture, picture.Bounds().Min, draw.Src)
	return r
}

// NRGBA shares the pixels, which must be RGBA8.
func (r Raster) NRGBA() *image.NRGBA {
	return &image.NRGBA{Pix: r.Pixels, Stride: 4 * r.Width, Rect: image.Rect(0, 0, r.Width, r.Height)}
}

// image turns floats into sRGB of 16 bits.
func (r Raster) image() image.Image {
	if r.Format == texture.RGBA8 {
		return r.NRGBA()
	}
	deep, size := image.NewNRGBA64(image.Rect(0, 0, r.Width, r.Height)), r.Format.RowSize(1)
	for i := range r.Width * r.Height {
		for c, value := range r.Get(r.Pixels[size*i:]) {
			if r.Format == texture.RGBA32F {
				if c < 3 {
					value = encodeSRGB(value)
				}
				value *= math.MaxUint16
			}
			binary.BigEndian.PutUint16(deep.Pix[8*i+2*c:], rounded(value, math.MaxUint16))
		}
	}
	return deep
}

func encodeSRGB(light float64) float64 {
	if light <= 0.0031308 {
		return 12.92 * light
	}
	return 1.055*math.Pow(light, 1/2.4) - 0.055
}

// EncodePNG writes 8 bits a channel for RGBA8, and 16 otherwise.
func (r Raster) EncodePNG(w io.Writer) error {
	if deep, ok := r.image().(*image.NRGBA64); ok {
		return writePNG(w, deep.Pix, r.Width, r.Height, 2)
	}
	return writePNG(w, r.Pixels, r.Width, r.Height, 1)
}

// EncodeJPEG lays what is transparent over white.
func (r Raster) EncodeJPEG(w io.Writer, quality int) error {
	source := r.image()
	flat := &image.RGBA{Pix: bytes.Repeat([]byte{0xff}, 4*r.Width*r.Height), Stride: 4 * r.Width, Rect: source.Bounds()}
	draw.Draw(flat, flat.Rect, source, image.Point{}, draw.Over)
	return jpeg.Encode(w, flat, &jpeg.Options{Quality: quality})
}
