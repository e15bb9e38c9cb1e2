//go:build cgo

package opengl

import (
	"errors"
	"fmt"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/luagfx/luagfx/gfx/driver"
)

func (d *backend) CheckWindow(further driver.Window) error {
	window, hasContext := further.(Window)
	problem := ""
	switch main := d.window; {
	case main == nil:
		problem = "the renderer draws off screen, so it can have no further window"
	case !hasContext:
		return driver.Refusal{Reason: errNoContext}
	case window == main:
		problem = "this is the renderer's own window, which the back buffer fills"
	case !window.SharesWith(main):
		problem = "the window does not share its OpenGL context with the renderer's"
	default:
		return nil
	}
	return driver.Refusal{Reason: errors.New(problem)}
}

func (d *backend) Present() {
	window := d.window
	if window == nil {
		d.throttle()
		return
	}
	if len(d.drawnWindows) > 0 {
		d.presentFurtherWindows()
	}
	interval := 0
	if d.settings.VSync {
		interval = 1
	}
	if interval != d.swapInterval {
		d.swapInterval = interval
		window.SetSwapInterval(interval)
	}
	back := d.objects[driver.BackBufferID].frameBuffer
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, back.readable())
	show(back, window)
}

// throttle keeps the device at most a frame behind, as swapping a window's buffers does.
func (d *backend) throttle() {
	const patience = 60e9 // nanoseconds
	fence := gl.FenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)
	gl.Flush()
	if d.lastFrame != 0 {
		gl.ClientWaitSync(d.lastFrame, 0, patience)
		gl.DeleteSync(d.lastFrame)
	}
	d.lastFrame = fence
}

// show stretches the frame buffer bound for reading over a window whose context is current.
func show(fb *frameBuffer, window Window) {
	width, height := window.FramebufferSize()
	filter := uint32(gl.LINEAR)
	if int32(width) == fb.width && int32(height) == fb.height {
		filter = gl.NEAREST
	}
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, 0)
	gl.BlitFramebuffer(0, 0, fb.width, fb.height, 0, 0, int32(width), int32(height), gl.COLOR_BUFFER_BIT, filter)
	window.SwapBuffers()
}

// presentFurtherWindows shows each through its own context. Contexts share
// textures but not frame buffers, and see each other's drawing only once it is finished.
func (d *backend) presentFurtherWindows() {
	gl.Finish()
	for _, fb := range d.drawnWindows {
		if fb.window.MakeCurrent() != nil {
			continue // closed
		}
		reader := d.generate(gl.GenFramebuffers)
		gl.BindFramebuffer(gl.READ_FRAMEBUFFER, reader)
		gl.FramebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, fb.colors[0].texture.name, 0)
		fb.window.SetSwapInterval(0) // only the main window waits for the display
		show(fb, fb.window)
		d.remove(gl.DeleteFramebuffers, reader)
		gl.Finish()
		if code := takeErrors(); code != gl.NO_ERROR {
			d.fail(fmt.Errorf("the device cannot copy a picture to a further window (OpenGL error %#x)", code))
		}
		fb.window.DetachCurrent()
	}
	if err := d.window.MakeCurrent(); err != nil {
		d.fail(fmt.Errorf("the context of the main window is lost: %w", err))
	}
}
