package canvas

import (
	"image"
	"slices"

	"golang.org/x/image/draw"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/canvas/text"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/membuf"
)

// The atlas keeps glyphs as pixels, drawn for the size at which they show. When it is full, it
// empties the page that has gone unused the longest, but never one that this frame has used.

const (
	pageSize = 1024
	// MaxAtlasPages bounds the atlas. A page takes 4 MiB.
	MaxAtlasPages = 8
	// quarters is the steps in which sizes and positions along a line are told apart, in a pixel.
	quarters = 4
	// largestCached is the pixels to the em beyond which outlines are filled in each frame.
	largestCached = 256
	recentBits    = 11
)

type atlas struct {
	glyphs map[glyphKey]*cachedGlyph
	// recent is in front of the map, and takes a third of its time.
	recent [1 << recentBits]*cachedGlyph
	pages  []*page
	path   Path
}

// glyphKey is a face, a glyph, a size and a fraction of a pixel.
type glyphKey uint64

type cachedGlyph struct {
	stamp
	key     glyphKey
	page    *page
	box     Rect // around the origin, with a clear border
	colored bool
	used    int // the last frame for which the stamp's texture was held
}

type page struct {
	texture gfx.Texture
	used    int // the last frame that held it
	keys    []glyphKey
	shelves []shelf
}

// shelf is a row of glyphs, filled up to x.
type shelf struct{ x, y, height int }

func (p *page) place(size image.Point) (image.Point, bool) {
	height, top := (size.Y+3)&^3, 0
	for i := range p.shelves {
		s := &p.shelves[i]
		if top = s.y + s.height; s.height == height && s.x+size.X <= pageSize {
			s.x += size.X
			return image.Pt(s.x-size.X, s.y), true
		}
	}
	if top+height > pageSize {
		return image.Point{}, false
	}
	p.shelves = append(p.shelves, shelf{size.X, top, height})
	return image.Pt(0, top), true
}

// room finds a place in the atlas. The page is nil if this frame needs them all.
func (c *Canvas) room(size image.Point) (*page, image.Point) {
	a := &c.atlas
	for _, p := range slices.Backward(a.pages) {
		if corner, ok := p.place(size); ok {
			return p, corner
		}
	}
	var p *page
	if len(a.pages) < MaxAtlasPages {
		created, err := c.r.CreateTexture(gfx.TextureDesc{Format: texture.RGBA8, Width: pageSize, Height: pageSize}, nil)
		if c.fail(err); err != nil {
			return nil, image.Point{}
		}
		p = &page{texture: created, used: -1}
		a.pages = append(a.pages, p)
	} else if p = slices.MinFunc(a.pages, func(a, b *page) int { return a.used - b.used }); p.used == c.r.FrameNumber() {
		return nil, image.Point{}
	}
	for _, key := range p.keys {
		delete(a.glyphs, key)
	}
	clear(a.recent[:])
	p.keys, p.shelves = p.keys[:0], p.shelves[:0]
	corner, _ := p.place(size)
	return p, corner
}

// glyph returns a glyph of a size and an offset in quarters of a pixel, or nil if there is no room.
func (c *Canvas) glyph(g *text.Glyph, size, offset int) *cachedGlyph {
	key := glyphKey(g.Face.Serial())<<32 | glyphKey(g.ID)<<16 | glyphKey(size*quarters+offset)
	recent := &c.atlas.recent[key*0x9e3779b97f4a7c15>>(64-recentBits)]
	cached := *recent
	if cached == nil || cached.key != key {
		if cached = c.atlas.glyphs[key]; cached == nil {
			if cached = c.cacheGlyph(key, g, float32(size)/quarters, float32(offset)/quarters); cached == nil {
				return nil
			}
		}
		*recent = cached
	}
	if frame := c.r.FrameNumber(); cached.used != frame {
		var err error
		cached.used, cached.page.used = frame, frame
		cached.texture, err = c.r.HoldTexture(cached.page.texture)
		c.fail(err)
	}
	return cached
}

func (c *Canvas) cacheGlyph(key glyphKey, g *text.Glyph, size, offset float32) *cachedGlyph {
	art, err := g.Face.Art(g.ID)
	c.fail(err)
	pixels := c.paintGlyph(g, art, &affine{Point{size, 0}, Point{0, size}, Point{offset, 0}})
	if pixels == nil {
		return nil
	}
	box := pixels.Rect
	p, corner := c.room(box.Size())
	if p == nil {
		return nil
	}
	c.fail(c.r.UpdateTexture(p.texture, gfx.TextureRect{X: corner.X, Y: corner.Y, Width: box.Dx(), Height: box.Dy()}, membuf.Static(pixels.Pix), 0))
	low, high, half := pointOf(corner).Mul(1.0/pageSize), pointOf(corner.Add(box.Size())).Mul(1.0/pageSize), Point{0.5 / pageSize, 0.5 / pageSize}
	cached := &cachedGlyph{
		stamp: stamp{features: hasGlyphs, low: low, high: high, paint: glyphPaint(low.Add(half), high.Sub(half))},
		box:   Rect{float32(box.Min.X), float32(box.Min.Y), float32(box.Dx()), float32(box.Dy())},
		key:   key, page: p, colored: art != nil, used: -1,
	}
	if c.atlas.glyphs == nil {
		c.atlas.glyphs = map[glyphKey]*cachedGlyph{}
	}
	c.atlas.glyphs[key], p.keys = cached, append(p.keys, key)
	return cached
}

func pointOf(p image.Point) Point { return Point{float32(p.X), float32(p.Y)} }

// trace returns a glyph's outline, until the next call.
func (c *Canvas) trace(face *text.Face, id uint16) *Path {
	c.atlas.path.Clear()
	c.fail(face.Trace(id, &c.atlas.path))
	return &c.atlas.path
}

// paintGlyph returns a glyph's pixels with a clear border, or nil if a page could not hold them.
func (c *Canvas) paintGlyph(g *text.Glyph, art *text.Art, t *affine) *image.RGBA {
	var box image.Rectangle
	layers := []text.Layer{{ID: g.ID}}
	if art != nil {
		if layers = art.Layers; art.Picture != nil {
			half := Point{0.5, 0.5}
			box = image.Rectangle{pixelAt(t.apply(art.Min).Add(half)), pixelAt(t.apply(art.Max).Add(half))}.Canon()
		}
	}
	outlineOf := func(layer text.Layer) *outline {
		c.fail(c.outline.flatten(c.trace(g.Face, layer.ID), 4*t.stretch())) // finely, since it is done once
		c.outline.transform(t)
		return &c.outline
	}
	for _, layer := range layers {
		box = box.Union(outlineOf(layer).bounds())
	}
	if max(box.Dx(), box.Dy())+2 > pageSize {
		return nil
	}
	pixels := image.NewRGBA(box.Inset(-1))
	switch {
	case box.Empty():
	case art == nil:
		draw.Draw(pixels, box, c.raster.mask(&c.outline, box), image.Point{}, draw.Src)
	case art.Picture != nil:
		draw.CatmullRom.Scale(pixels, box, art.Picture, art.Picture.Bounds(), draw.Src, nil)
	default:
		for _, layer := range layers {
			draw.DrawMask(pixels, box, image.NewUniform(layer.Color), image.Point{}, c.raster.mask(outlineOf(layer), box), image.Point{}, draw.Over)
		}
	}
	return pixels
}
