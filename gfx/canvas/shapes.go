package canvas

import (
	"fmt"

	"github.com/luagfx/luagfx/gfx"
)

// Rect fills a rectangle, with its corners rounded by radius. With an outline above 0, it fills
// only that far in from the edge.
func (l *Layer) Rect(r Rect, color Color, radius, outline float32) {
	t := &l.transform
	if radius <= 0 && outline <= 0 && t.upright() {
		corners := t.corners(r)
		if a, b := corners[0], corners[2]; a[0] == floor(a[0]) && a[1] == floor(a[1]) && b[0] == floor(b[0]) && b[1] == floor(b[1]) {
			l.addSolid(corners, color)
			return
		}
	}
	half := Point{abs(r.Width) / 2, abs(r.Height) / 2}
	least, margin := min(half[0], half[1]), t.pixel()
	if outline <= 0 || outline >= least {
		outline = 2 * least
	}
	reach := Point{half[0] + margin, half[1] + margin}
	corners := t.corners(Rect{r.X + r.Width/2 - reach[0], r.Y + r.Height/2 - reach[1], 2 * reach[0], 2 * reach[1]})
	l.addQuad(hasBoxes, gfx.HeldTexture{}, &corners, reach.Mul(-1), reach, color, boxPaint(half, min(max(radius, 0), least), outline))
}

// Circle fills a circle, or with an outline above 0 a ring that far in from its edge.
func (l *Layer) Circle(center Point, radius float32, color Color, outline float32) {
	if radius > 0 {
		l.Rect(Rect{center[0] - radius, center[1] - radius, 2 * radius, 2 * radius}, color, radius, outline)
	}
}

// Line draws a line with round ends.
func (l *Layer) Line(from, to Point, color Color, width float32) {
	l.segment(from, to, color, width, roundEnd, roundEnd)
}

// An Image is a texture, or a part of one.
type Image struct {
	Texture gfx.Texture
	// Region is in pixels from the top left; zero is the whole. Past the texture's edge its sampler decides.
	Region Rect
}

// heldImage is a texture that a layer has checked.
type heldImage struct {
	handle   gfx.Texture
	held     gfx.HeldTexture
	size     Point
	features features
}

func (l *Layer) hold(texture gfx.Texture) bool {
	r := l.c.r
	if texture == l.image.handle && r.Valid(texture.Handle()) {
		return true
	}
	held, err := r.HoldTexture(texture)
	info, _ := r.TextureInfo(texture)
	if err == nil && (info.Cube || info.Volume || info.Layers > 1 || info.Flags.PerSample || info.Format.IsInteger()) {
		err = fmt.Errorf("only a plain 2D texture can be drawn, not %v", info.Shape)
	}
	if err != nil {
		l.c.fail(err)
		return false
	}
	l.image = heldImage{texture, held, Point{float32(info.Width), float32(info.Height)}, hasImages}
	if info.Flags.IsTarget() {
		l.image.features |= imageIsPremultiplied
	}
	if info.Flags.SRGB {
		l.image.features |= imageIsLinear
	}
	return true
}

// ImageSize returns the pixels that an image has.
func (l *Layer) ImageSize(img Image) Point {
	if img.Region != (Rect{}) || !l.hold(img.Texture) {
		return Point{img.Region.Width, img.Region.Height}
	}
	return l.image.size
}

// Image draws an image over a rectangle, multiplied by a colour and turned clockwise about its
// centre. A negative width or height mirrors it. A texture that was drawn into is shown upright, and
// its colours are taken to be multiplied by its alpha, as blending leaves them.
func (l *Layer) Image(img Image, r Rect, color Color, angle float32) {
	if !l.hold(img.Texture) {
		return
	}
	size, region := l.image.size, img.Region
	if region == (Rect{}) {
		region = Rect{0, 0, size[0], size[1]}
	}
	texel := Point{1 / size[0], 1 / size[1]}
	low, high := Point{region.X * texel[0], region.Y * texel[1]}, Point{(region.X + region.Width) * texel[0], (region.Y + region.Height) * texel[1]}
	if l.image.features&imageIsPremultiplied != 0 && l.c.r.Caps().OriginBottomLeft {
		top := -floor(-high[1]) // of the last repetition, which keeps v positive
		low[1], high[1] = top-low[1], top-high[1]
	}
	inset := Point{min(region.Width, 1) * texel[0] / 2, min(region.Height, 1) * texel[1] / 2}
	bounds := imagePaint(Point{low[0] + inset[0], min(low[1], high[1]) + inset[1]}, Point{high[0] - inset[0], max(low[1], high[1]) - inset[1]})

	t := l.transform
	if angle != 0 {
		t = t.rotated(angle)
	}
	t.origin = l.transform.apply(Point{r.X + abs(r.Width)/2, r.Y + abs(r.Height)/2})
	corners := t.corners(Rect{-r.Width / 2, -r.Height / 2, r.Width, r.Height})
	l.addQuad(l.image.features, l.image.held, &corners, low, high, color, bounds)
}
