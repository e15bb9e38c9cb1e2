package gfx

import (
	"image"
	"slices"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/internal/frame"
)

const (
	maxCapturesPerFrame  = 4
	maxQueuedScreenshots = 16
)

// Screenshot is a picture of the back buffer or of a further window.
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

// RequestScreenshot captures the back buffer (0) or a window's frame buffer at the
// end of this frame. The picture is queued by the second Frame from now, or by a
// Wait after the first. As in bgfx, a request for another frame buffer, a second
// for one target, and a fifth in one frame are ignored.
func (r *Renderer) RequestScreenshot(target FrameBuffer, name string) error {
	const op = "request screenshot"
	if r.closed {
		return shutDown(op)
	}
	if err := checkName(op, name); err != nil {
		return err
	}
	c := &frame.Capture{Name: name}
	if target != 0 {
		fb, err := lookup[*frameBuffer](r, op, Handle(target), KindFrameBuffer)
		if err != nil || len(fb.textures) > 0 {
			return err
		}
		c.Target = fb.id
		c.Width, c.Height = fb.extent()
	}
	f := r.recording
	if len(f.Captures) < maxCapturesPerFrame && !slices.ContainsFunc(f.Captures, func(other *frame.Capture) bool { return other.Target == c.Target }) {
		f.Captures = append(f.Captures, c)
	}
	return nil
}

// sealCaptures gives the back buffer's screenshot the size that the frame ends with.
func (r *Renderer) sealCaptures(f *frame.Frame) {
	for _, c := range f.Captures {
		if c.Target == driver.BackBufferID {
			c.Width, c.Height = r.Size()
		}
	}
}

func (r *Renderer) takeScreenshots(f *frame.Frame) {
	for _, c := range f.Captures {
		if f.Completed && len(r.screenshots) < maxQueuedScreenshots {
			r.screenshots = append(r.screenshots, screenshotOf(c))
		}
	}
	f.Captures = frame.Emptied(f.Captures)
}

// Screenshot takes the oldest picture from the queue, or returns nil. At most 16
// wait there; newer ones are dropped.
func (r *Renderer) Screenshot() *Screenshot {
	if len(r.screenshots) == 0 {
		return nil
	}
	shot := r.screenshots[0]
	r.screenshots = slices.Delete(r.screenshots, 0, 1)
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
