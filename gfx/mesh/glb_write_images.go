package mesh

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"

	"github.com/luagfx/luagfx/gfx/mesh/internal/vec"
	"github.com/luagfx/luagfx/gfx/texture"
)

// imageKind returns the media type of an image file that glTF knows, and the
// extension that it needs, if any.
func imageKind(file []byte) (mediaType, extension string) {
	has := func(offset int, text string) bool {
		return bytes.HasPrefix(file[min(offset, len(file)):], []byte(text))
	}
	switch {
	case has(0, "\x89PNG"):
		return "image/png", ""
	case has(0, "\xff\xd8\xff"):
		return "image/jpeg", ""
	case has(0, "RIFF") && has(8, "WEBP"):
		return "image/webp", "EXT_texture_webp"
	case has(0, "\xabKTX 20") && has(12, "\x00\x00\x00\x00"): // Basis Universal has no Vulkan format
		return "image/ktx2", "KHR_texture_basisu"
	}
	return "", ""
}

// An imageMethod makes an image that glTF can use of one or two that it cannot.
type imageMethod uint8

const (
	asPNG imageMethod = iota
	// asNormals turns heights into normals, and leaves normals alone.
	asNormals
	// withAlpha multiplies a colour by an alpha map.
	withAlpha
	// withMetal has the green of a roughness map, and the blue of a metallic one.
	withMetal
)

// An imageRecipe may lack either image, which then counts as white.
type imageRecipe struct {
	method        imageMethod
	first, second *Image
}

func (w *glbWriter) madeImage(recipe imageRecipe) *Image {
	if known := w.madeImages[recipe]; known != nil {
		return known
	}
	made, first, second := cmp.Or(recipe.first, recipe.second), w.pixels(recipe.first), w.pixels(recipe.second)
	if pixel := recipe.method.pixels(first, second); pixel != nil {
		size := first.Rect.Union(second.Rect)
		result := image.NewNRGBA(size)
		at := func(source *image.NRGBA, x, y int) color.NRGBA {
			return source.NRGBAAt(x*source.Rect.Dx()/size.Dx(), y*source.Rect.Dy()/size.Dy())
		}
		for y := range size.Dy() {
			for x := range size.Dx() {
				result.SetNRGBA(x, y, pixel(x, y, at(first, x, y), at(second, x, y)))
			}
		}
		var file bytes.Buffer
		w.err = cmp.Or(w.err, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, result))
		made = &Image{Name: made.Name, Data: file.Bytes()}
	}
	w.madeImages[recipe] = made
	return made
}

// pixels returns a white one for no image, or after an error.
func (w *glbWriter) pixels(file *Image) *image.NRGBA {
	if file != nil && w.err == nil {
		decoded, err := texture.Decode(file.Data, texture.Options{Unturned: true})
		if err == nil {
			decoded, err = decoded.RGBA8()
		}
		if err != nil {
			w.err = fmt.Errorf("the image %q: %w", file.Name, err)
			return w.pixels(nil)
		}
		for _, s := range decoded.Surfaces {
			if s.Mip == 0 && s.Layer == 0 && s.Face == 0 {
				return &image.NRGBA{Pix: decoded.Bytes(s), Stride: 4 * s.Width, Rect: image.Rect(0, 0, s.Width, s.Height)}
			}
		}
	}
	return &image.NRGBA{Pix: new(white)[:], Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
}

// pixels returns what makes each, from those of the two images there, or nil if the
// first will do as it is.
func (m imageMethod) pixels(first, second *image.NRGBA) func(x, y int, a, b color.NRGBA) color.NRGBA {
	switch m {
	case asNormals:
		if !isGrey(first) {
			return nil
		}
		return func(x, y int, _, _ color.NRGBA) color.NRGBA { return normalOfHeights(first, x, y) }
	case withAlpha:
		isOpaque := second.Opaque()
		return func(_, _ int, a, b color.NRGBA) color.NRGBA {
			if isOpaque {
				b.A = b.G
			}
			return color.NRGBA{a.R, a.G, a.B, uint8((int(a.A)*int(b.A) + 127) / 255)}
		}
	case withMetal:
		return func(_, _ int, a, b color.NRGBA) color.NRGBA { return color.NRGBA{255, a.G, b.B, 255} }
	}
	return func(_, _ int, a, _ color.NRGBA) color.NRGBA { return a }
}

func isGrey(picture *image.NRGBA) bool {
	for pixels := picture.Pix; len(pixels) >= 4; pixels = pixels[4:] {
		if pixels[0] != pixels[1] || pixels[1] != pixels[2] {
			return false
		}
	}
	return true
}

// normalOfHeights takes the image to repeat.
func normalOfHeights(heights *image.NRGBA, x, y int) color.NRGBA {
	const relief = 0.01 // from black to white, in widths of the image
	width, height := heights.Rect.Dx(), heights.Rect.Dy()
	at := func(x, y int) float64 {
		return float64(heights.NRGBAAt((x+width)%width, (y+height)%height).G) / 255 * relief * float64(width)
	}
	normal := vec.V{X: at(x-1, y) - at(x+1, y), Y: at(x, y+1) - at(x, y-1), Z: 2}.Unit()
	encode := func(component float64) uint8 { return uint8(math.Round(127.5 + 127.5*component)) }
	return color.NRGBA{encode(normal.X), encode(normal.Y), encode(normal.Z), 255}
}
