package canvas

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/luagfx/luagfx/gfx"
)

// An Image is a texture, or a part of one.
type Image struct {
	Texture gfx.Texture
	// Region is in pixels from the top left; zero is the whole. Past the texture's edge its sampler decides.
	Region Rect
}

// heldImage is an image that a layer has checked.
type heldImage struct {
	Image
	stamp
	width, height float32 // of the region
	whole         Point
}

// hold makes an image the layer's latest.
func (l *Layer) hold(img *Image) bool {
	held, r := &l.image, &img.Region
	if img.Texture != held.Texture || !l.c.r.Valid(img.Texture.Handle()) {
		if !l.holdTexture(img.Texture) {
			return false
		}
	} else if h := &held.Region; r.X == h.X && r.Y == h.Y && r.Width == h.Width && r.Height == h.Height {
		return true
	}
	held.choose(*r, held.features&imageIsPremultiplied != 0 && l.c.r.Caps().OriginBottomLeft)
	return true
}

func (l *Layer) holdTexture(texture gfx.Texture) bool {
	held, err := l.c.r.HoldTexture(texture)
	info, _ := l.c.r.TextureInfo(texture)
	if err == nil && (info.Cube || info.Volume || info.Layers > 1 || info.Flags.PerSample || info.Format.IsInteger()) {
		err = fmt.Errorf("only a plain 2D texture can be drawn, not %v", info.Shape)
	}
	if err != nil {
		l.c.fail(err)
		return false
	}
	l.image = heldImage{Image: Image{Texture: texture}, stamp: stamp{features: hasImages, texture: held}, whole: Point{float32(info.Width), float32(info.Height)}}
	if info.Flags.IsTarget() {
		l.image.features |= imageIsPremultiplied
	}
	if info.Flags.SRGB {
		l.image.features |= imageIsLinear
	}
	return true
}

func (h *heldImage) choose(r Rect, upsideDown bool) {
	if h.Region = r; r == (Rect{}) {
		r.Width, r.Height = h.whole[0], h.whole[1]
	}
	texelX, texelY := 1/h.whole[0], 1/h.whole[1]
	left, top, right, bottom := r.X*texelX, r.Y*texelY, (r.X+r.Width)*texelX, (r.Y+r.Height)*texelY
	h.width, h.height, h.low, h.high = r.Width, r.Height, Point{left, top}, Point{right, bottom}
	if upsideDown {
		end := -floor(-bottom) // of the last repetition, which keeps v positive
		top, bottom = end-bottom, end-top
		h.low[1], h.high[1] = bottom, top
	}
	insetX, insetY := min(r.Width, 1)*texelX/2, min(r.Height, 1)*texelY/2
	h.paint = imagePaint(Point{left + insetX, top + insetY}, Point{right - insetX, bottom - insetY})
}

// Image draws an image over a rectangle, multiplied by a colour and turned clockwise about its centre.
// A negative width or height mirrors it, and one that is [Natural] keeps its proportions, or if both
// are, its size. A texture that was drawn into is shown upright, and its colours are taken to be
// multiplied by its alpha, as blending leaves them.
func (l *Layer) Image(img *Image, r Rect, color Color, angle float32) {
	if l.hold(img) {
		l.addImage(r, color, angle)
	}
}

// A Field is one of the arguments of [Layer.Image], as four bytes of a record: a little-endian
// float32, or for the colour a uint32.
type Field uint8

// The fields. Those that a record lacks are 0, Natural or White.
const (
	FieldX Field = iota
	FieldY
	FieldWidth
	FieldHeight
	FieldColor
	FieldAngle
	// FieldUnused is for the caller's own data.
	FieldUnused
)

// Images is Image for each whole record, which has the fields in the order given.
func (l *Layer) Images(img *Image, records []byte, fields []Field) {
	if len(fields) == 0 || !l.hold(img) {
		return
	}
	words := [8]uint32{FieldWidth: math.Float32bits(Natural), FieldHeight: math.Float32bits(Natural), FieldColor: uint32(White)}
	number := func(field Field) float32 { return math.Float32frombits(words[field]) }
	for ; len(records) >= 4*len(fields) && l.c.err == nil; records = records[4*len(fields):] {
		for i, field := range fields {
			words[field%8] = binary.LittleEndian.Uint32(records[4*i:])
		}
		l.addImage(Rect{number(FieldX), number(FieldY), number(FieldWidth), number(FieldHeight)}, Color(words[FieldColor]), number(FieldAngle))
	}
}

// addImage adds the held image.
func (l *Layer) addImage(r Rect, color Color, angle float32) {
	switch held := &l.image; {
	case r.Width == Natural && r.Height == Natural:
		r.Width, r.Height = held.width, held.height
	case r.Width == Natural:
		r.Width = held.width * abs(r.Height) / held.height
	case r.Height == Natural:
		r.Height = held.height * abs(r.Width) / held.width
	}
	if r.Width < 0 {
		r.X -= r.Width
	}
	if r.Height < 0 {
		r.Y -= r.Height
	}
	x, y, acrossX, acrossY, downX, downY := r.X, r.Y, r.Width, float32(0), float32(0), r.Height
	if angle != 0 {
		sin, cos := math.Sincos(float64(angle))
		acrossX, acrossY, downX, downY = r.Width*float32(cos), r.Width*float32(sin), -r.Height*float32(sin), r.Height*float32(cos)
		x, y = x+(r.Width-acrossX-downX)/2, y+(r.Height-acrossY-downY)/2
	}
	t := &l.transform
	l.addParallelogram(&l.image.stamp, color, t.x[0]*x+t.y[0]*y+t.origin[0], t.x[1]*x+t.y[1]*y+t.origin[1],
		t.x[0]*acrossX+t.y[0]*acrossY, t.x[1]*acrossX+t.y[1]*acrossY, t.x[0]*downX+t.y[0]*downY, t.x[1]*downX+t.y[1]*downY)
}

// Natural is the width or height of an image that follows from its own size.
const Natural float32 = -math.MaxFloat32
