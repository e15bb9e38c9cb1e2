// Package canvas draws shapes, images and text in a renderer's views, and lines and labels in their
// 3D scenes, with no shader to write.
//
// Start with [New], and draw on [Canvas.Layer] in each frame. Calls are gathered, and become a few
// draws when the frame ends: in the order made, and over all else in their view. Positions are
// pixels from the view's top left. Everything belongs to the renderer's goroutine.
//
// Drawing calls return no error. The first failure is kept for [Canvas.Err], or else is the frame's.
package canvas

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/canvas/text"
)

// MaxQuads limits a frame. A sprite, a glyph, a rectangle, a circle and a line take one each.
const MaxQuads = 1 << 21

// Point is a position on a layer.
type Point = mgl32.Vec2

// Color is 0xRRGGBBAA, in sRGB, with alpha not multiplied in.
type Color uint32

// White leaves an image's colours as they are.
const White Color = 0xffffffff

// A Rect is a box, from its top left.
type Rect struct{ X, Y, Width, Height float32 }

// Canvas holds what has been drawn in the current frame, and what draws it.
type Canvas struct {
	r      *gfx.Renderer
	layers [gfx.MaxViews]*Layer
	used   []*Layer // in this frame
	quads  int      // in this frame
	err    error

	device  device
	atlas   atlas
	font    *text.Font
	block   text.Block
	outline outline
	raster  raster
}

// New returns a canvas that lasts until it or the renderer is closed. It creates nothing until it draws.
func New(r *gfx.Renderer) *Canvas {
	c := &Canvas{r: r}
	r.Defer(deferred{c})
	return c
}

// Close drops what this frame has drawn, and frees the canvas's resources. It must not be used again.
func (c *Canvas) Close() {
	c.r.Undefer(deferred{c})
	owned := []gfx.Resource{c.device.indices, c.device.image, c.device.glyph}
	for _, program := range c.device.programs {
		owned = append(owned, program)
	}
	for _, p := range c.atlas.pages {
		owned = append(owned, p.texture)
	}
	for _, l := range c.layers {
		if l != nil {
			owned = append(owned, l.vertices)
		}
	}
	for _, resource := range owned {
		_ = c.r.Destroy(resource) // which fails for one that was never created
	}
	*c = Canvas{r: c.r}
}

// Renderer returns the renderer that the canvas draws with.
func (c *Canvas) Renderer() *gfx.Renderer { return c.r }

// Layer returns what draws in a view, until the frame ends. It panics if there is no such view.
func (c *Canvas) Layer(view int) *Layer {
	if l := c.layers[view]; l != nil && l.inUse {
		return l
	}
	return c.beginLayer(view)
}

func (c *Canvas) beginLayer(view int) *Layer {
	if c.layers[view] == nil {
		c.layers[view] = &Layer{c: c, view: view, state: initialState}
	}
	l := c.layers[view]
	l.inUse, c.used = true, append(c.used, l)
	return l
}

// Err returns the first failure since it was last called.
func (c *Canvas) Err() error {
	err := c.err
	if err != nil {
		c.err = nil
	}
	return err
}

func (c *Canvas) fail(err error) { c.err = cmp.Or(c.err, err) }

var errTooMuch = fmt.Errorf("a frame may draw at most %d shapes, images and glyphs", MaxQuads)

// admit counts quads towards the frame's limit.
func (c *Canvas) admit(count int) bool {
	if c.quads+count > MaxQuads {
		c.fail(errTooMuch)
		return false
	}
	c.quads += count
	return true
}

// deferred keeps the renderer's calls out of Canvas's methods.
type deferred struct{ *Canvas }

func (c deferred) Record(e *gfx.Encoder) error {
	var err error
	for _, l := range c.used {
		err = cmp.Or(err, l.record(e))
	}
	err = errors.Join(c.Err(), err)
	c.Drop()
	return err
}

func (c deferred) Drop() {
	for _, l := range c.used {
		l.reset()
	}
	c.used, c.quads, c.err = c.used[:0], 0, nil
}
