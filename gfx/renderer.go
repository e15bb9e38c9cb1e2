package gfx

import (
	"cmp"
	"errors"
	"time"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/internal/console"
	"github.com/luagfx/luagfx/gfx/internal/frame"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
)

// Config sets a Renderer up. A field left zero takes its default.
type Config struct {
	// Width and Height are those of the back buffer: 1280 by 720.
	Width, Height int
	// Format is that of the back buffer: RGBA8.
	Format texture.Format
	Reset  ResetFlags
	// TextScale magnifies the debug text, up to 4 times. By default it follows the density of the window's display.
	TextScale int
	// TransientVertexBytes, which instance data shares, and TransientIndexBytes
	// are what one frame may allocate: 6 MiB and 2 MiB.
	TransientVertexBytes, TransientIndexBytes int
	// MemoryLimit bounds each of three things: all resources and screenshots together, the back buffer,
	// and what two frames record. It is 4 GiB. A software device takes them from the process's memory.
	MemoryLimit int64
	// FrameEnded, if set, is called once each Frame, and Shutdown, has released its loans. Its error is theirs.
	FrameEnded func() error
	// HandleEnded, if set, hears of each handle that a Destroy ends. It must not call the renderer.
	HandleEnded func(Handle)
	// Warn takes the mistakes that are no errors, such as a uniform that was never created. The default is package log.
	Warn func(message string)
}

// Renderer owns a driver, its thread, and all resources.
type Renderer struct {
	table
	config Config
	caps   Caps
	closed bool
	thread *frame.Thread

	// The render thread has last, the frame before the recording, until Wait returns.
	recording, last *frame.Frame
	lateChecks      []lateCheck
	firstUsed       []*program
	warnings        int
	reservations    []reservation
	readSize        int // of the recording's read-backs

	encoder  Encoder
	encoders [maxEncoders - 1]Encoder
	pinned   []*resource // held for the draw state that outlived the last frame
	// checkedState is the last state found valid; draws mostly repeat theirs.
	checkedState pipeline.State

	deferred        []Deferred
	deferredEncoder Encoder

	backBuffer        driver.SurfaceDesc
	backBufferChanged bool
	resetFlags        ResetFlags
	debug             DebugFlags
	palette           [pipeline.PaletteSize]pipeline.Color
	views             [MaxViews]view
	viewOrder         [MaxViews]uint8
	earlyViews        [][2]uint8 // the calls of RunViewBefore in this frame
	text              console.Console

	shaders      map[shaderKey]*shaderObject
	programs     map[shaderPair]*program
	programOrder programOrder
	variables    map[string]*variable

	bytesInUse, bytesCreated int64
	// bytesKept is host memory, such as shader sources, uniform values and screenshots, which counts towards the memory limit too.
	bytesKept    int64
	screenshots  []*Screenshot
	lastStats    FrameStats
	lastFrameEnd time.Time
}

// New opens the driver on a thread of its own. Call Shutdown to end it.
func New(d driver.Driver, config Config) (*Renderer, error) {
	const op = "start renderer"
	config.Width, config.Height = cmp.Or(config.Width, 1280), cmp.Or(config.Height, 720)
	config.TransientVertexBytes = cmp.Or(config.TransientVertexBytes, 6<<20)
	config.TransientIndexBytes = cmp.Or(config.TransientIndexBytes, 2<<20)
	config.MemoryLimit = cmp.Or(config.MemoryLimit, 4<<30)
	if d == nil {
		return nil, fail(op, ErrArgument, "the driver is nil")
	}
	if err := firstError(
		within(op, "the size of the transient vertex pool", config.TransientVertexBytes, 1, maxTransientBytes),
		within(op, "the size of the transient index pool", config.TransientIndexBytes, 1, maxTransientBytes),
	); err != nil {
		return nil, err
	}
	r := &Renderer{
		table: table{slots: make([]slot, driver.FirstResourceID), ended: config.HandleEnded}, config: config,
		recording: frame.New(1), last: frame.New(0), thread: frame.Start(d),
		shaders: map[shaderKey]*shaderObject{}, programs: map[shaderPair]*program{}, variables: map[string]*variable{},
		lastFrameEnd: time.Now(),
	}
	if err := r.call(op, func(d driver.Driver) (err error) { r.caps.Caps, err = d.Open(); return err }); err != nil {
		r.thread.Stop()
		return nil, err
	}
	r.caps.Limits = newLimits(r.caps.Caps.Limits, config)
	r.encoder.begin(r)
	r.initViews()
	err := r.Reset(config.Width, config.Height, config.Reset, cmp.Or(config.Format, texture.RGBA8))
	if err == nil {
		r.backBufferChanged = false
		r.last.BackBuffer = r.backBuffer
		err = r.call(op, func(d driver.Driver) error { d.CreateSurface(driver.BackBufferID, r.backBuffer); return d.Check() })
	}
	if err != nil {
		return nil, errors.Join(err, r.closeDriver())
	}
	return r, nil
}

// Caps returns what the device can do. Do not change it.
func (r *Renderer) Caps() *Caps { return &r.caps }

// Closed reports whether Shutdown has been called.
func (r *Renderer) Closed() bool { return r.closed }

// FrameNumber returns what the last Frame returned, or 0 before the first.
func (r *Renderer) FrameNumber() int { return r.recording.Settings.Number - 1 }

// Frame ends the frame being recorded and returns its number, from 1 on.
//
// It waits for the previous frame to finish, hands this one to the render
// thread, and then settles the previous one: its loans are released, and its
// read-backs, screenshots, query results and statistics arrive. If the driver
// failed in it, Frame does all that and returns an ErrDriver as well. A stray
// index in a dynamic or transient buffer is an ErrRange likewise, and its draw is left out.
func (r *Renderer) Frame() (int, error) {
	const op = "frame"
	if r.closed {
		return 0, shutDown(op)
	}
	for i := range r.encoders {
		if r.encoders[i].frame != nil {
			return 0, fail(op, ErrOrder, "an encoder is still open; end it first")
		}
	}
	err := r.swap(true)
	return r.FrameNumber(), errors.Join(err, r.frameEnded())
}

// swap submits the recording, and settles the frame before it.
func (r *Renderer) swap(present bool) error {
	current, previous := r.recording, r.last
	refused := errors.Join(r.recordDeferred(), r.sealIndices(current))
	r.seal(current)
	current.Present = present
	r.thread.Execute(current)
	err := r.settle(previous)
	previous.Reset(current.Settings.Number + 1)
	r.recording, r.last = previous, current
	r.encoder.carryOver(previous)
	return errors.Join(refused, err)
}

func (r *Renderer) frameEnded() error {
	if r.config.FrameEnded == nil {
		return nil
	}
	return r.config.FrameEnded()
}

// seal copies into f all that the render thread needs besides the recording.
func (r *Renderer) seal(f *frame.Frame) {
	now := time.Now()
	f.Stats.CPU, r.lastFrameEnd = now.Sub(r.lastFrameEnd), now
	f.Settings = driver.FrameSettings{
		Number: f.Settings.Number, Palette: r.palette, Wireframe: r.debug&DebugWireframe != 0, Profile: r.debug&DebugProfile != 0,
		VSync: r.resetFlags&ResetVSync != 0, Anisotropy: r.resetFlags&ResetAnisotropy != 0, DepthClamp: r.resetFlags&ResetDepthClamp != 0,
	}
	f.BackBuffer, f.SkipViews = r.backBuffer, r.debug&DebugSkipRendering != 0
	if r.backBufferChanged {
		r.backBufferChanged = false
		desc := r.backBuffer
		f.Change(func(d driver.Driver) { d.CreateSurface(driver.BackBufferID, desc) })
	}
	for _, reserved := range r.reservations {
		copy(f.Matrices[reserved.first:], reserved.matrices)
	}
	r.reservations = frame.Emptied(r.reservations)
	r.sealViews(f)
	r.sealTransfers(f)
	r.checkFirstUses()
	r.sealText(f)
	r.pinDrawState()
	r.sweep()
	r.freeIDs, r.heldIDs = append(r.freeIDs, r.heldIDs...), r.heldIDs[:0]
}

// settle takes in the results of an executed frame.
func (r *Renderer) settle(f *frame.Frame) error {
	f.ReleaseLoans()
	r.takeScreenshots(f)
	r.takeStats(f)
	for _, message := range f.Warnings {
		r.warn(message)
	}
	if f.Completed {
		for _, query := range f.Queries {
			*query.Result = frame.QueryResult{Samples: query.Samples, Known: true}
		}
	}
	for _, read := range f.Reads {
		if f.Completed {
			read.Sink.Deliver(f.ReadBytes[read.Offset:][:min(read.Size, read.Promised)])
		} else {
			read.Sink.Cancel()
		}
	}
	return ofKind("frame", ErrDriver, f.Err)
}

// Wait returns once the previous frame has executed, with its screenshots
// queued, and reports a failure of the driver in it. Everything else about the
// frame is settled by the next Frame, as usual.
func (r *Renderer) Wait() error {
	if r.closed {
		return shutDown("wait")
	}
	r.thread.Wait()
	f := r.last
	r.takeScreenshots(f)
	err := f.Err
	f.Err = nil
	return ofKind("frame", ErrDriver, err)
}

// Shutdown executes what is recorded, releases every loan, tells every
// ReadSink, frees all resources and ends the render thread. Screenshots can
// still be taken from the queue; nothing else works afterwards.
func (r *Renderer) Shutdown() error {
	if r.closed {
		return shutDown("shutdown")
	}
	previousErr := r.swap(false)
	r.thread.Wait()
	err := errors.Join(previousErr, r.settle(r.last), r.closeDriver())

	// Hosts keep the Renderer as long as any handle object, so it must not keep much.
	r.closed = true
	r.recording = &frame.Frame{Settings: r.last.Settings}
	r.last, r.pinned = nil, nil
	r.table, r.programOrder = table{}, programOrder{}
	r.shaders, r.programs, r.variables = nil, nil, nil
	r.views, r.text, r.bytesInUse = [MaxViews]view{}, console.Console{}, 0
	r.encoder, r.deferred, r.deferredEncoder = Encoder{r: r}, nil, Encoder{r: r}
	for i := range r.encoders {
		r.encoders[i] = Encoder{r: r}
	}
	return errors.Join(err, r.frameEnded())
}

// Abandon drops the draws, dispatches and blits recorded since the last Frame, so that a Shutdown
// need not wait for the work of a script that was cancelled. Creations and updates stay.
func (r *Renderer) Abandon() {
	r.recording.DropWork()
	for _, d := range r.deferred {
		d.Drop()
	}
	r.lateChecks, r.firstUsed = r.lateChecks[:0], frame.Emptied(r.firstUsed)
}

// call runs f on the render thread, and waits for it.
func (r *Renderer) call(op string, f func(driver.Driver) error) error {
	return driverError(op, ErrArgument, r.thread.Call(f))
}

func (r *Renderer) closeDriver() error {
	defer r.thread.Stop()
	return r.call("shutdown", func(d driver.Driver) error { d.Close(); return nil })
}

// SetDebug replaces the debug flags.
func (r *Renderer) SetDebug(flags DebugFlags) error {
	if r.closed {
		return shutDown("set debug")
	}
	r.debug = flags
	return nil
}

// Debug returns the debug flags.
func (r *Renderer) Debug() DebugFlags { return r.debug }
