package gfx

import (
	"image"
	"slices"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/internal/frame"
)

// maxScreenshots bounds those that were requested and not yet taken.
const maxScreenshots = 256

// Screenshot is a picture of the back buffer or of a frame buffer.
type Screenshot struct {
	Name          string
	Width, Height int
	// Pixels has the bytes B, G, R, A of each pixel, top row first, with no gaps.
	Pixels []byte
}

// Image returns an opaque copy, as a window would show it.
func (s *Screenshot) Image() *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, s.Width, s.Height))
	for i := 0; i < len(img.Pix); i += 4 {
		img.Pix[i], img.Pix[i+1], img.Pix[i+2], img.Pix[i+3] = s.Pixels[i+2], s.Pixels[i+1], s.Pixels[i], 0xff
	}
	return img
}

func screenshotOf(c *frame.Capture) *Screenshot {
	return &Screenshot{c.Name, c.Width, c.Height, c.Pixels}
}

// RequestScreenshot captures the back buffer (0), or the first colour attachment of a frame buffer,
// at the end of this frame. The picture is queued by the second Frame from now, or by a Wait after
// the first. It counts towards the memory limit until it is taken.
func (r *Renderer) RequestScreenshot(target FrameBuffer, name string) error {
	const op = "request screenshot"
	if r.closed {
		return shutDown(op)
	}
	c, f := &frame.Capture{Name: name}, r.recording
	if target != 0 {
		fb, err := lookup[*frameBuffer](r, op, Handle(target), KindFrameBuffer)
		if err != nil {
			return err
		}
		if err := fb.checkPicture(op); err != nil {
			return err
		}
		c.Target = fb.id
	}
	if len(r.screenshots)+len(r.last.Captures)+len(f.Captures) >= maxScreenshots {
		return fail(op, ErrLimit, "%d screenshots are waiting; take some first", maxScreenshots)
	}
	c.Width, c.Height = r.captureSize(c, r.backBuffer)
	if err := firstError(checkName(op, name), r.admitBytes(op, pictureBytes(c.Width, c.Height))); err != nil {
		return err
	}
	r.bytesKept += int64(pictureBytes(c.Width, c.Height))
	f.Captures = append(f.Captures, c)
	return nil
}

func pictureBytes(width, height int) int { return 4 * width * height }

// captureSize returns the size of a picture if the frame ends with such a back buffer.
func (r *Renderer) captureSize(c *frame.Capture, back driver.SurfaceDesc) (width, height int) {
	if c.Target == driver.BackBufferID {
		return back.Width, back.Height
	}
	fb := at[*frameBuffer](r, c.Target)
	if len(fb.textures) == 0 || fb.textures[0].Ratio == 0 {
		return fb.extent()
	}
	resized := r.resizedStorage(fb.textures[0], back)
	width, height, _ = resized.Level(min(fb.targets[0].Mip, resized.Mips-1))
	return width, height
}

func (r *Renderer) growthOfCaptures(back driver.SurfaceDesc) (bytes int) {
	for _, c := range r.recording.Captures {
		bytes += pictureBytes(r.captureSize(c, back)) - pictureBytes(c.Width, c.Height)
	}
	return bytes
}

func (r *Renderer) fitCaptures() {
	r.bytesKept += int64(r.growthOfCaptures(r.backBuffer))
	for _, c := range r.recording.Captures {
		c.Width, c.Height = r.captureSize(c, r.backBuffer)
	}
}

func (r *Renderer) takeScreenshots(f *frame.Frame) {
	for _, c := range f.Captures {
		if f.Completed {
			r.screenshots = append(r.screenshots, screenshotOf(c))
		} else {
			r.bytesKept -= int64(pictureBytes(c.Width, c.Height))
		}
	}
	f.Captures = frame.Emptied(f.Captures)
}

// Screenshot takes the oldest picture from the queue, or returns nil.
func (r *Renderer) Screenshot() *Screenshot {
	if len(r.screenshots) == 0 {
		return nil
	}
	shot := r.screenshots[0]
	r.screenshots = slices.Delete(r.screenshots, 0, 1)
	r.bytesKept -= int64(len(shot.Pixels))
	return shot
}

// Capture waits for the last frame that was ended, and returns the back buffer as
// that left it. It touches neither the queue nor the frame being recorded.
func (r *Renderer) Capture() (*Screenshot, error) {
	if err := r.Wait(); err != nil {
		return nil, err
	}
	c := &frame.Capture{Width: r.last.BackBuffer.Width, Height: r.last.BackBuffer.Height}
	if err := r.call("capture", func(d driver.Driver) error { c.Take(d); return d.Check() }); err != nil {
		return nil, err
	}
	return screenshotOf(c), nil
}
