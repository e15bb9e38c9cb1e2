package text

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
)

// maxPictureSize limits the width and height of a glyph that is stored as pixels.
const maxPictureSize = 1024

// A Pen receives outlines.
type Pen interface {
	MoveTo(to mgl32.Vec2)
	LineTo(to mgl32.Vec2)
	QuadTo(control, to mgl32.Vec2)
	CubicTo(first, second, to mgl32.Vec2)
}

// Trace gives a pen the outline of a glyph, around its origin.
func (f *Face) Trace(id uint16, pen Pen) (err error) {
	defer survive(&err)
	outline, _ := f.face.GlyphDataOutline(font.GID(id))
	for _, segment := range outline.Segments {
		point := func(i int) mgl32.Vec2 { return mgl32.Vec2{segment.Args[i].X * f.em, -segment.Args[i].Y * f.em} }
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			pen.MoveTo(point(0))
		case opentype.SegmentOpLineTo:
			pen.LineTo(point(0))
		case opentype.SegmentOpQuadTo:
			pen.QuadTo(point(0), point(1))
		case opentype.SegmentOpCubeTo:
			pen.CubicTo(point(0), point(1), point(2))
		}
	}
	return nil
}

// Art is a glyph with colours of its own, such as an emoji: a picture, or layers of outlines.
type Art struct {
	// Picture covers the box from Min to Max, around the glyph's origin.
	Picture  image.Image
	Min, Max mgl32.Vec2
	Layers   []Layer
}

// A Layer is the outline of another glyph, in one colour.
type Layer struct {
	ID    uint16
	Color color.NRGBA
}

// Art returns nil for a glyph that is only an outline.
func (f *Face) Art(id uint16) (_ *Art, err error) {
	defer survive(&err)
	colored, _ := f.face.GlyphDataColor(font.GID(id))
	if layers, ok := colored.Paint.(tables.PaintColrLayersResolved); ok {
		var art Art
		for _, layer := range layers {
			paint := tables.ColorRecord{Red: 0xff, Green: 0xff, Blue: 0xff, Alpha: 0xff}
			if palette := f.face.CPAL[0]; int(layer.PaletteIndex) < len(palette) {
				paint = palette[layer.PaletteIndex]
			}
			art.Layers = append(art.Layers, Layer{layer.GlyphID, color.NRGBA{paint.Red, paint.Green, paint.Blue, paint.Alpha}})
		}
		return &art, nil
	}
	bitmap, _ := f.face.GlyphDataBitmap(font.GID(id))
	if bitmap.Format != font.PNG {
		return nil, nil
	}
	if size, err := png.DecodeConfig(bytes.NewReader(bitmap.Data)); err != nil || max(size.Width, size.Height) > maxPictureSize {
		return nil, errors.New("the font is damaged: the picture of a glyph is unreadable or too large")
	}
	picture, err := png.Decode(bytes.NewReader(bitmap.Data))
	box, _ := f.face.GlyphExtents(font.GID(id))
	corner := mgl32.Vec2{box.XBearing, -box.YBearing}.Mul(f.em)
	return &Art{Picture: picture, Min: corner, Max: corner.Add(mgl32.Vec2{box.Width, -box.Height}.Mul(f.em))}, err
}

// MayHaveArt reports whether any glyph may have colours of its own.
func (f *Face) MayHaveArt() bool { return f.face.COLR != nil || len(f.face.BitmapSizes()) > 0 }
