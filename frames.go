package luagfx

import (
	"errors"
	"image"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/lua"
)

// frames is what the engine knows of the frames that scripts have ended, over all renderers.
type frames struct {
	count int
	epoch int // the count at which the fixed clock reads 0
	run   run
}

// run is what belongs to the latest script, and must not show in the next.
type run struct {
	first int // the count when it began
	// inherited is the number of the last frame of a renderer that an earlier script started.
	inherited int

	polled      *window.Window // the oldest that was open at the latest poll
	atFirstPoll int

	// picture is from the last renderer that drew and has shut down, or else failure is set.
	picture image.Image
	failure error
}

// errFrameLimit stops a script as os.exit(0, true) would, so its to-be-closed variables are closed.
var errFrameLimit error = &lua.ExitError{Close: true}

// Frames returns how many times scripts have called bgfx.frame.
func (e *Engine) Frames() int { return e.frames.count }

func (e *Engine) beginRun() {
	f := &e.frames
	f.run = run{first: f.count}
	if renderer := e.Renderer(); renderer != nil {
		f.run.inherited = renderer.FrameNumber()
	} else {
		f.epoch = f.count
	}
}

func (e *Engine) fixedTime() float64 { return float64(e.frames.count-e.frames.epoch) / 60 }

func (e *Engine) atFrameLimit() bool {
	return e.config.Frames > 0 && e.frames.count-e.frames.run.first >= e.config.Frames
}

func (e *Engine) done() bool {
	if e.config.Frames > 0 || !e.config.Headless || !e.config.Screenshot {
		return e.atFrameLimit()
	}
	run := &e.frames.run
	if open := e.Windows(); len(open) > 0 && open[0] != run.polled {
		run.polled, run.atFirstPoll = open[0], e.frames.count
	}
	return e.frames.count > run.atFirstPoll
}

// beforeFrame stops a script at the frame after its last, not at the last itself, so that a
// script which ends by itself in time runs whatever follows its loop.
func (e *Engine) beforeFrame(*gfx.Renderer) error {
	if e.atFrameLimit() {
		e.state.Abort(errFrameLimit)
	}
	e.frames.count++
	return nil
}

func (e *Engine) beforeShutdown(renderer *gfx.Renderer) {
	if e.config.BeforeShutdown != nil {
		e.config.BeforeShutdown()
	}
	run := &e.frames.run
	switch {
	case renderer.FrameNumber() == run.inherited:
	case e.config.Screenshot:
		run.picture, run.failure = capture(renderer)
	default:
		run.failure = errors.New("there is no picture: the renderer has shut down, and Config.Screenshot is not set")
	}
	run.inherited = 0
}

// Screenshot returns the last frame that the latest script ended, and never an earlier script's;
// draws recorded since do not show. Once the renderer has shut down it needs [Config.Screenshot].
func (e *Engine) Screenshot() (image.Image, error) {
	run := &e.frames.run
	if renderer := e.Renderer(); renderer != nil && renderer.FrameNumber() > run.inherited {
		return capture(renderer)
	}
	if run.picture == nil && run.failure == nil {
		return nil, errors.New("there is no picture: the script never called bgfx.frame")
	}
	return run.picture, run.failure
}

func capture(renderer *gfx.Renderer) (image.Image, error) {
	if renderer.Caps().Blank {
		return nil, errors.New("there is no picture: the noop renderer draws nothing")
	}
	shot, err := renderer.Capture()
	if err != nil {
		return nil, err
	}
	return shot.Image(), nil
}
