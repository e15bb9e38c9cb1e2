package gfx

import (
	"cmp"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/texture"
)

// Size returns the size of the back buffer.
func (r *Renderer) Size() (width, height int) { return r.backBuffer.Width, r.backBuffer.Height }

// ResetFlags returns the flags of the last Reset.
func (r *Renderer) ResetFlags() ResetFlags { return r.resetFlags }

// Reset sets the back buffer's size, which is clamped to what the device can do,
// its flags and, unless that is Unknown, its format. If anything changes, every
// view is pointed at the back buffer again, and textures sized by a Ratio are
// reallocated and lose their contents.
func (r *Renderer) Reset(width, height int, flags ResetFlags, format texture.Format) error {
	before, flagsBefore := r.backBuffer, r.resetFlags
	err := r.setBackBuffer("reset", width, height, flags, format)
	if r.backBuffer != before || r.resetFlags != flagsBefore {
		for i := range r.views {
			r.views[i].setTarget(r, nil)
		}
	}
	return err
}

// Resize is Reset for a window whose size has changed. The flags, the format and the views' frame buffers
// stay, and a view that covered all of its target goes on doing so.
func (r *Renderer) Resize(width, height int) error {
	var covers [MaxViews]bool
	for i := range r.views {
		whole := r.wholeTarget(&r.views[i])
		covers[i] = r.views[i].rect != anyTarget && r.views[i].rect.Intersect(whole) == whole
	}
	if err := r.setBackBuffer("resize", width, height, r.resetFlags, texture.Unknown); err != nil {
		return err
	}
	for i := range r.views {
		if covers[i] {
			r.views[i].rect = r.wholeTarget(&r.views[i])
		}
	}
	return nil
}

func (r *Renderer) setBackBuffer(op string, width, height int, flags ResetFlags, format texture.Format) error {
	if r.closed {
		return shutDown(op)
	}
	if width < 0 || height < 0 {
		return fail(op, ErrRange, "the size is %dx%d, but cannot be negative", width, height)
	}
	limits := &r.caps.Limits
	desc := driver.SurfaceDesc{
		Width: min(max(width, 1), limits.TextureSize), Height: min(max(height, 1), limits.TextureSize),
		Format: cmp.Or(format, r.backBuffer.Format), Samples: min(flags.samples(), limits.Samples), SRGB: flags&ResetSRGB != 0,
	}
	if desc == r.backBuffer && flags == r.resetFlags {
		return nil
	}
	if err := r.checkSurface(op, desc); err != nil {
		return err
	}
	if err := firstError(r.admitBytes(op, r.growthOfRatioTextures(desc)+r.growthOfCaptures(desc)), r.admitChange(op)); err != nil {
		return err
	}
	r.backBufferChanged = r.backBufferChanged || desc != r.backBuffer
	r.backBuffer, r.resetFlags = desc, flags
	r.fitCaptures()
	r.reallocateRatioTextures()
	r.fitText(&r.text, cmp.Or(r.text.CellHeight, cellHeight))
	return nil
}

func (r *Renderer) sizeByRatio(ratio Ratio, back driver.SurfaceDesc) (width, height int) {
	limit := r.caps.Limits.TextureSize
	return min(ratio.of(back.Width), limit), min(ratio.of(back.Height), limit)
}

func (r *Renderer) resizedStorage(t *textureObject, back driver.SurfaceDesc) TextureInfo {
	s := t.TextureInfo
	s.Width, s.Height = r.sizeByRatio(t.Ratio, back)
	if t.fullMips {
		s.Mips = texture.FullMipCount(s.Width, s.Height, 1)
	}
	return s
}

func (r *Renderer) growthOfRatioTextures(back driver.SurfaceDesc) (bytes int) {
	for _, slot := range r.slots {
		if t, ok := slot.object.(*textureObject); ok && t.Ratio != 0 {
			resized := r.resizedStorage(t, back)
			bytes += resized.footprint() - t.size
		}
	}
	return bytes
}

func (r *Renderer) reallocateRatioTextures() {
	for _, slot := range r.slots {
		if t, ok := slot.object.(*textureObject); ok && t.Ratio != 0 {
			t.TextureInfo = r.resizedStorage(t, r.backBuffer)
			r.resize(&t.resource, t.footprint())
			r.allocate(t)
		}
	}
	for _, slot := range r.slots {
		if fb, ok := slot.object.(*frameBuffer); ok && len(fb.textures) > 0 && fb.textures[0].Ratio != 0 {
			r.assemble(fb)
		}
	}
}
