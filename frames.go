package luagfx

import (
	"cmp"
	"errors"
	"image"
	"time"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/internal/picture"
	"github.com/luagfx/luagfx/lua"
)

// frames is what the engine knows of the frames that scripts have ended, over all renderers.
type frames struct {
	count int
	epoch int // the count at which the fixed clock reads 0
	run   run

	// undelivered says that [Config.OnFrame] has yet to see the last frame, which was ended at time.
	undelivered bool
	time        float64
	// deliveryErr is the failure to deliver a renderer's last frame.
	deliveryErr error
}

// run is what belongs to the latest script, and must not show in the next.
type run struct {
	first int // the count when it began
	// inherited is the number of the last frame of a renderer that an earlier script started.
	inherited int

	polled      *window.Window // the oldest that was open at the latest poll
	atFirstPoll int

	// picture is from the last renderer that drew and has shut down, or else failure is set.
	picture *image.NRGBA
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

var processStart = time.Now()

func (e *Engine) clock() float64 {
	if e.config.Headless {
		return e.fixedTime()
	}
	return time.Since(processStart).Seconds()
}

// deliverFrame comes as late as it can, so that the script records a frame while the one before is drawn.
func (e *Engine) deliverFrame(renderer *gfx.Renderer) error {
	if !e.frames.undelivered {
		return nil
	}
	e.frames.undelivered = false
	frame, err := e.capture(renderer)
	if err != nil {
		return err
	}
	return e.config.OnFrame(frame, e.frames.time)
}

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
func (e *Engine) beforeFrame(renderer *gfx.Renderer) error {
	if e.atFrameLimit() {
		e.state.Abort(errFrameLimit)
	}
	if e.config.OnFrame != nil {
		if err := e.deliverFrame(renderer); err != nil {
			return err
		}
		e.frames.undelivered, e.frames.time = true, e.clock()
	}
	e.frames.count++
	e.finishClosingMods()
	return nil
}

func (e *Engine) beforeShutdown(renderer *gfx.Renderer) {
	if e.config.BeforeShutdown != nil {
		e.config.BeforeShutdown()
	}
	e.frames.deliveryErr = errors.Join(e.frames.deliveryErr, e.deliverFrame(renderer))
	run := &e.frames.run
	switch {
	case renderer.FrameNumber() == run.inherited:
	case e.config.Screenshot:
		run.picture, run.failure = e.capture(renderer)
	default:
		run.failure = errors.New("there is no picture: the renderer has shut down, and Config.Screenshot is not set")
	}
	run.inherited = 0
}

// Screenshot returns the last frame that the latest script ended, and never an earlier script's;
// draws recorded since do not show. Once the renderer has shut down it needs [Config.Screenshot].
func (e *Engine) Screenshot() (image.Image, error) {
	run := &e.frames.run
	frame, err := run.picture, run.failure
	if renderer := e.Renderer(); renderer != nil && renderer.FrameNumber() > run.inherited {
		frame, err = e.capture(renderer)
	}
	if frame == nil {
		return nil, cmp.Or(err, errors.New("there is no picture: the script never called bgfx.frame"))
	}
	return frame, nil
}

func (e *Engine) capture(renderer *gfx.Renderer) (*image.NRGBA, error) {
	if renderer.Caps().Blank {
		return nil, errors.New("there is no picture: the noop renderer draws nothing")
	}
	frame, err := renderer.CaptureImage(0)
	if err != nil {
		return nil, err
	}
	raster, err := picture.FromFrame(frame, e.config.Transparent, func(int) {})
	if err != nil {
		return nil, err
	}
	return raster.NRGBA(), nil
}
