package canvas

import (
	"math/bits"
	"slices"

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

// quadsPerStretch is how many are cleared ahead. Their memory was last read by the render thread, and
// one clear takes it from that core's cache much faster than the stores of each quad would.
const quadsPerStretch = 128

// batch is the quads of one draw.
type batch struct {
	mode
	features     features
	first        int // its quads end where the next batch's begin
	image, glyph gfx.HeldTexture
}

// A stamp is what a quad shows: a paint, and a rectangle of uv.
type stamp struct {
	features  features
	texture   gfx.HeldTexture // if the features have one
	low, high Point
	paint     paint
}

var solidStamp = stamp{features: hasSolids, paint: solid}

// add returns a quad to fill in, or nil past the frame's limit.
func (l *Layer) add(s *stamp) *quad {
	n := len(l.quads)
	if n >= l.roomUntil || s.features != l.latest.features || s.texture != l.latest.texture || l.mode != l.latest.mode || l.c.quads == MaxQuads {
		if !l.prepare(s) {
			return nil
		}
	}
	l.c.quads++
	l.quads = l.quads[:n+1]
	return &l.quads[n]
}

// kindOfQuad is what decides whether a quad can join a batch.
type kindOfQuad struct {
	mode     mode
	features features
	texture  gfx.HeldTexture
}

// prepare makes the last batch one that takes a stamp, and makes room for quads up to roomUntil.
func (l *Layer) prepare(s *stamp) bool {
	if !l.c.admit(1) {
		return false
	}
	l.c.quads-- // add counts it
	n := len(l.quads)
	if len(l.batches) == 0 || !l.batches[len(l.batches)-1].accepts(l, s) {
		l.batches = append(l.batches, batch{mode: l.mode, first: n})
	}
	b := &l.batches[len(l.batches)-1]
	if b.features |= s.features; s.features == hasGlyphs {
		b.glyph = s.texture
	} else if s.features&hasImages != 0 {
		b.image = s.texture
	}
	l.quads = slices.Grow(l.quads, 1)
	end := min(cap(l.quads), b.first+quadsPerDraw, n/quadsPerStretch*quadsPerStretch+quadsPerStretch)
	if n%quadsPerStretch == 0 {
		clear(l.quads[n:end])
	}
	l.latest, l.roomUntil = kindOfQuad{l.mode, s.features, s.texture}, end
	return true
}

func (b *batch) accepts(l *Layer, s *stamp) bool {
	count := len(l.quads) - b.first
	switch shared := b.features & s.features; {
	case b.mode != l.mode || count == quadsPerDraw:
		return false
	case shared&hasGlyphs != 0:
		return s.texture == b.glyph
	case shared&hasImages != 0:
		return s.texture == b.image
	default:
		return shared != 0 || count < longBatch
	}
}

// addParallelogram adds a quad from a corner and its two sides. It takes numbers, since Go keeps
// arrays such as points in memory, which would double the cost of a sprite.
func (l *Layer) addParallelogram(s *stamp, color Color, x, y, acrossX, acrossY, downX, downY float32) {
	if q := l.add(s); q != nil {
		depth, bytes := l.depth, color.bytes()
		q[0].set(x, y, depth, s.low[0], s.low[1], bytes, &s.paint)
		q[1].set(x+acrossX, y+acrossY, depth, s.high[0], s.low[1], bytes, &s.paint)
		q[2].set(x+acrossX+downX, y+acrossY+downY, depth, s.high[0], s.high[1], bytes, &s.paint)
		q[3].set(x+downX, y+downY, depth, s.low[0], s.high[1], bytes, &s.paint)
	}
}

func (v *vertex) set(x, y, depth, u, w float32, color uint32, p *paint) {
	v.position[0], v.position[1], v.depth, v.uv[0], v.uv[1], v.color = x, y, depth, u, w, color
	v.paint = *p
}

// addRect adds a rectangle under a transform.
func (l *Layer) addRect(s *stamp, color Color, t *affine, r Rect) {
	l.addParallelogram(s, color, t.x[0]*r.X+t.y[0]*r.Y+t.origin[0], t.x[1]*r.X+t.y[1]*r.Y+t.origin[1],
		t.x[0]*r.Width, t.x[1]*r.Width, t.y[0]*r.Height, t.y[1]*r.Height)
}

// addSolid adds any four corners, in pixels, with a colour for the first two and one for the others.
func (l *Layer) addSolid(corners [4]Point, first, second Color) {
	if q := l.add(&solidStamp); q != nil {
		for i, color := range [4]Color{first, first, second, second} {
			q[i].set(corners[i][0], corners[i][1], l.depth, 0, 0, color.bytes(), &solid)
		}
	}
}
