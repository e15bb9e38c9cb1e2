package gfx

import (
	"slices"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/internal/frame"
	"github.com/luagfx/luagfx/gfx/texture"
)

func (fb *frameBuffer) checkPicture(op string) error {
	if t := fb.firstColor(); len(fb.textures) > 0 && (t == nil || t.Format.IsInteger() || t.Flags.PerSample || t.Flags.WriteOnly) {
		return fail(op, ErrArgument, "the %v has no picture: its first colour attachment is missing, of integers, write-only or read per sample", &fb.resource)
	}
	return nil
}

// CaptureImage is [Renderer.Capture] for the back buffer (0) or the first colour attachment of a
// frame buffer, top row first. An attachment of more than 8 bits keeps its format; the rest is BGRA8.
func (r *Renderer) CaptureImage(target FrameBuffer) (*texture.Image, error) {
	const op = "capture"
	if err := r.Wait(); err != nil {
		return nil, err
	}
	if r.FrameNumber() == 0 {
		return nil, fail(op, ErrArgument, "there is no picture: no frame has been ended yet")
	}
	var c frame.Capture
	img := &texture.Image{Shape: texture.Shape{Format: texture.BGRA8, Depth: 1, Layers: 1, Mips: 1}}
	read := func(d driver.Driver) { c.Take(d); img.Data = c.Pixels }
	if target != 0 {
		fb, err := lookup[*frameBuffer](r, op, Handle(target), KindFrameBuffer)
		if err == nil {
			err = fb.checkPicture(op)
		}
		if err != nil {
			return nil, err
		}
		if fb.createdAfter == r.FrameNumber() {
			return nil, fail(op, ErrArgument, "the %v has no picture: no frame has been ended since its creation", &fb.resource)
		}
		c.Target = fb.id
		if t := fb.firstColor(); t != nil && isDeep(t.Format) {
			img.Format = t.Format
			read = func(d driver.Driver) { r.readAttachment(d, t, fb.targets[slices.Index(fb.textures, t)], img) }
		}
	}
	c.Width, c.Height = r.captureSize(&c, r.last.BackBuffer)
	img.Width, img.Height = c.Width, c.Height
	img.Surfaces = slices.Collect(img.Packed())
	return img, r.call(op, func(d driver.Driver) error { read(d); return d.Check() })
}

func isDeep(format texture.Format) bool {
	return format.IsFloat() || slices.Contains([]texture.Format{texture.R16, texture.RG16, texture.RGBA16, texture.RGB10A2}, format)
}

// readAttachment runs on the render thread, while the caller waits.
func (r *Renderer) readAttachment(d driver.Driver, t *textureObject, target driver.Target, img *texture.Image) {
	stored := t.TextureInfo
	if t.Ratio != 0 {
		stored = r.resizedStorage(t, r.last.BackBuffer)
	}
	mip := min(target.Mip, stored.Mips-1)
	level := make([]byte, img.Size()*stored.extent(mip).Depth)
	d.ReadTexture(t.id, mip, level)
	img.Data = level[target.Layer*img.Size():][:img.Size()]
	if r.caps.OriginBottomLeft {
		rows := slices.Collect(slices.Chunk(img.Data, img.Format.RowSize(img.Width)))
		slices.Reverse(rows)
		img.Data = slices.Concat(rows...)
	}
}
