package canvas

import (
	"math/bits"

	"github.com/luagfx/luagfx/gfx"
)

// vertex is what canvas.vert reads.
type vertex struct {
	position Point
	depth    float32
	uv       Point
	color    uint32 // red first
	paint    paint
}

// quad goes round its corners.
type quad [4]vertex

// paint says how canvas.frag colours a quad. The signs tell the kinds apart.
type paint [4]float32

var solid = paint{0, 0, 0, -1}

// boxPaint is a rounded box around uv 0, filled that far in from its edge.
func boxPaint(half Point, radius, thickness float32) paint {
	return paint{half[0], half[1], radius, thickness}
}

// imagePaint and glyphPaint sample no further than their bounds, so that neighbours never bleed in.
func imagePaint(low, high Point) paint { return paint{-1 - low[0], low[1], high[0], high[1]} }
func glyphPaint(low, high Point) paint { return paint{low[0], -1 - low[1], high[0], high[1]} }

func (c Color) bytes() uint32 { return bits.ReverseBytes32(uint32(c)) }

// features choose the variant of the shader. A software device pays for every branch in every pixel.
type features uint8

const (
	hasSolids features = 1 << iota
	hasBoxes
	hasGlyphs
	hasImages
	imageIsPremultiplied
	imageIsLinear
	targetIsLinear
	featureCount = iota
)

// longBatch is the number of quads that is worth a draw to keep on a simpler shader.
const longBatch = 1024

// batch is the quads of one draw.
type batch struct {
	mode
	features     features
	first, count int
	image, glyph gfx.HeldTexture
}

// add returns a quad to fill in, or nil past the frame's limit. The texture is that of its kind, if it has one.
func (l *Layer) add(kind features, texture gfx.HeldTexture) *quad {
	if !l.c.admit(1) {
		return nil
	}
	if n := len(l.batches); n == 0 || !l.batches[n-1].accepts(l, kind, texture) {
		l.batches = append(l.batches, batch{mode: l.mode, first: len(l.quads)})
	}
	b := &l.batches[len(l.batches)-1]
	if kind == hasGlyphs {
		b.glyph = texture
	} else if kind&hasImages != 0 {
		b.image = texture
	}
	b.features |= kind
	b.count++
	if len(l.quads) == cap(l.quads) {
		l.quads = append(l.quads, quad{})
	} else {
		l.quads = l.quads[:len(l.quads)+1]
	}
	return &l.quads[len(l.quads)-1]
}

func (b *batch) accepts(l *Layer, kind features, texture gfx.HeldTexture) bool {
	switch {
	case b.mode != l.mode || b.count == quadsPerDraw:
		return false
	case b.features&kind&(hasImages|hasGlyphs) != 0:
		return texture == b.image && kind != hasGlyphs || texture == b.glyph && kind == hasGlyphs
	}
	return b.features&kind != 0 || b.count < longBatch
}

// addQuad adds one whose corners show those of a rectangle of uv, from low to high.
func (l *Layer) addQuad(kind features, texture gfx.HeldTexture, corners *[4]Point, low, high Point, color Color, p paint) {
	q := l.add(kind, texture)
	if q == nil {
		return
	}
	uv := [4]Point{low, {high[0], low[1]}, high, {low[0], high[1]}}
	for i := range q {
		v := &q[i]
		v.position, v.depth, v.uv, v.color, v.paint = corners[i], l.depth, uv[i], color.bytes(), p
	}
}

func (l *Layer) addSolid(corners [4]Point, color Color) {
	l.addQuad(hasSolids, gfx.HeldTexture{}, &corners, Point{}, Point{}, color, solid)
}
