package luagfx

import (
	"errors"
	"image"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/lua"
)

// frames is what the engine knows of the frames that scripts have ended, over all renderers.
type frames struct {
	count       int
	atInit      int // the count when the current renderer started
	polled      bool
	atFirstPoll int
	noop        bool

	kept    image.Image // from the last renderer that drew and has shut down
	keptErr error
}

// errFrameLimit stops a script as os.exit(0, true) would, so its to-be-closed variables are closed.
var errFrameLimit error = &lua.ExitError{Close: true}

// Frames returns how many times scripts have called bgfx.frame.
func (e *Engine) Frames() int { return e.frames.count }

func (e *Engine) fixedTime() float64 { return float64(e.frames.count) / 60 }

func (e *Engine) done() bool {
	f := &e.frames
	if !f.polled {
		f.polled, f.atFirstPoll = true, f.count
	}
	if e.config.Frames > 0 {
		return f.count >= e.config.Frames
	}
	return e.config.Headless && e.config.Screenshot && f.count > f.atFirstPoll
}

// beforeFrame stops a script at the frame after its last, not at the last itself, so that a
// script which ends by itself in time runs whatever follows its loop.
func (e *Engine) beforeFrame(*gfx.Renderer) error {
	if e.config.Frames > 0 && e.frames.count == e.config.Frames {
		e.state.Abort(errFrameLimit)
	}
	e.frames.count++
	return nil
}

func (e *Engine) beforeShutdown(renderer *gfx.Renderer) {
	if e.config.BeforeShutdown != nil {
		e.config.BeforeShutdown()
	}
	if e.config.Screenshot && e.frames.count > e.frames.atInit {
		e.frames.kept, e.frames.keptErr = e.capture(renderer)
	}
}

// Screenshot returns the last frame that a script ended; draws recorded since do not show. Once
// the renderer has shut down it needs [Config.Screenshot].
func (e *Engine) Screenshot() (image.Image, error) {
	f := &e.frames
	switch renderer := e.Renderer(); {
	case renderer != nil && f.count > f.atInit:
		return e.capture(renderer)
	case f.count == 0:
		return nil, errors.New("there is no picture: the script never called bgfx.frame")
	case !e.config.Screenshot:
		return nil, errors.New("there is no picture: the renderer has shut down, and Config.Screenshot is not set")
	}
	return f.kept, f.keptErr
}

func (e *Engine) capture(renderer *gfx.Renderer) (image.Image, error) {
	if e.frames.noop {
		return nil, errors.New("there is no picture: the noop renderer draws nothing")
	}
	shot, err := renderer.Capture()
	if err != nil {
		return nil, err
	}
	return shot.Image(), nil
}
