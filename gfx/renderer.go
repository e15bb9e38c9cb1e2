package gfx

import (
	"cmp"
	"errors"
	"time"

	"github.com/luagfx/luagfx/gfx/texture"
)

// Config sets a Renderer up. A field left zero takes its default.
type Config struct {
	// Width and Height are those of the back buffer: 1280 by 720.
	Width, Height int
	// Format is that of the back buffer: RGBA8.
	Format texture.Format
	Reset  ResetFlags
	// TextScale magnifies the debug text. It is clamped to 1…4.
	TextScale int
	// TransientVertexBytes, which instance data shares, and TransientIndexBytes
	// are what one frame may allocate: 6 MiB and 2 MiB.
	TransientVertexBytes, TransientIndexBytes int
	// MemoryLimit bounds all buffers, textures, shader sources and uniform values together,
	// and the back buffer by itself: 4 GiB. A software device takes them from the process's memory.
	MemoryLimit int64
}

// Renderer owns a driver, its thread, and all resources.
type Renderer struct {
	table
	config Config
	caps   Caps
	closed bool
	thread *renderThread

	// The render thread has submitted, if it is not nil, until wait returns.
	recording, submitted *frame
	spare                *frame

	encoder  Encoder
	encoders [maxEncoders - 1]Encoder
	pinned   []*resource // held for the draw state that outlived the last frame
	// checkedState is the last state found valid; draws mostly repeat theirs.
	checkedState State

	backBuffer        SurfaceDesc
	backBufferChanged bool
	settings          FrameSettings
	views             [MaxViews]view
	viewOrder         [MaxViews]uint8
	text              TextGrid
	textWritten       bool // some cell may show

	shaders      map[shaderKey]*shaderObject
	programs     map[programKey]*program
	programOrder programOrder
	variables    map[string]*variable

	bytesInUse, bytesCreated int64
	// bytesKept is shader sources and uniform values, which count towards the memory limit too.
	bytesKept    int64
	screenshots  []*Screenshot
	lastStats    FrameStats
	lastFrameEnd time.Time
}

// New opens the driver on a thread of its own. Call Shutdown to end it.
func New(driver Driver, config Config) (*Renderer, error) {
	const op = "start renderer"
	config.Width, config.Height = cmp.Or(config.Width, 1280), cmp.Or(config.Height, 720)
	config.TextScale = min(max(config.TextScale, 1), 4)
	config.TransientVertexBytes = cmp.Or(config.TransientVertexBytes, 6<<20)
	config.TransientIndexBytes = cmp.Or(config.TransientIndexBytes, 2<<20)
	config.MemoryLimit = cmp.Or(config.MemoryLimit, 4<<30)
	if driver == nil {
		return nil, fail(op, ErrArgument, "the driver is nil")
	}
	if err := firstError(
		within(op, "the size of the transient vertex pool", config.TransientVertexBytes, 1, maxTransientBytes),
		within(op, "the size of the transient index pool", config.TransientIndexBytes, 1, maxTransientBytes),
	); err != nil {
		return nil, err
	}
	r := &Renderer{
		table: table{slots: make([]slot, firstResourceID)}, config: config,
		recording: newFrame(), spare: newFrame(), thread: startRenderThread(driver),
		shaders: map[shaderKey]*shaderObject{}, programs: map[programKey]*program{}, variables: map[string]*variable{},
		lastFrameEnd: time.Now(),
	}
	if err := r.thread.call(op, func(d Driver) (err error) { r.caps, err = d.Open(); return err }); err != nil {
		r.thread.stop()
		return nil, err
	}
	r.caps.Limits = newLimits(r.caps.Limits.DeviceLimits, config)
	r.recording.settings.Number = 1
	r.encoder.begin(r)
	r.initViews()
	err := r.Reset(config.Width, config.Height, config.Reset, cmp.Or(config.Format, texture.RGBA8))
	if err == nil {
		r.backBufferChanged = false
		r.spare.width, r.spare.height = r.Size()
		err = r.thread.call(op, func(d Driver) error { d.CreateSurface(BackBufferID, r.backBuffer); return d.Check() })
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
func (r *Renderer) FrameNumber() int { return r.recording.settings.Number - 1 }

// Frame ends the frame being recorded and returns its number, from 1 on.
//
// It waits for the previous frame to finish, hands this one to the render
// thread, and then settles the previous one: its loans are released, and its
// read-backs, screenshots, query results and statistics arrive. If the driver
// failed in it, Frame does all that and returns an ErrDriver as well.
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
	return r.FrameNumber(), err
}

// swap submits the recording, and settles the frame before it.
func (r *Renderer) swap(present bool) error {
	current, previous := r.recording, r.submitted
	r.seal(current)
	current.present = present
	r.thread.wait()
	r.thread.execute(current)
	r.submitted = current

	var err error
	if previous == nil {
		previous = r.spare
	} else {
		err = r.settle(previous)
	}
	previous.reset(current.settings.Number + 1)
	r.recording = previous
	r.encoder.carryOver(previous)
	return err
}

// seal copies into f all that the render thread needs besides the recording.
func (r *Renderer) seal(f *frame) {
	now := time.Now()
	f.stats.CPU, r.lastFrameEnd = now.Sub(r.lastFrameEnd), now
	r.settings.Number = f.settings.Number
	f.settings = r.settings
	if r.backBufferChanged {
		r.backBufferChanged = false
		desc := r.backBuffer
		f.change(func(d Driver) { d.CreateSurface(BackBufferID, desc) })
	}
	for _, reserved := range f.reservations {
		copy(f.matrices[reserved.first:], reserved.matrices)
	}
	r.sealViews(f)
	r.sealTransfers(f)
	r.sealCaptures(f)
	r.sealText(f)
	r.pinDrawState()
	r.sweep()
}

// settle takes in the results of an executed frame.
func (r *Renderer) settle(f *frame) error {
	for _, loan := range f.loans {
		loan.Release()
	}
	r.takeScreenshots(f)
	if f.completed {
		for _, result := range f.queries {
			result.query.samples, result.query.known = result.samples, true
		}
	}
	r.lastStats, f.stats = f.stats, r.lastStats // the frame takes the older slice of views to fill
	for _, read := range f.reads {
		if f.completed {
			read.sink.Deliver(f.readBytes[read.offset:][:min(read.size, read.promised)])
		} else {
			read.sink.Cancel()
		}
	}
	return f.err
}

// Wait returns once the previous frame has executed, with its screenshots
// queued, and reports a failure of the driver in it. Everything else about the
// frame is settled by the next Frame, as usual.
func (r *Renderer) Wait() error {
	if r.closed {
		return shutDown("wait")
	}
	r.thread.wait()
	f := r.submitted
	if f == nil {
		return nil
	}
	r.takeScreenshots(f)
	err := f.err
	f.err = nil
	return err
}

// Shutdown executes what is recorded, releases every loan, tells every
// ReadSink, frees all resources and ends the render thread. Screenshots can
// still be taken from the queue; nothing else works afterwards.
func (r *Renderer) Shutdown() error {
	if r.closed {
		return shutDown("shutdown")
	}
	previousErr := r.swap(false)
	r.thread.wait()
	err := errors.Join(previousErr, r.settle(r.submitted), r.closeDriver())

	// Hosts keep the Renderer as long as any handle object, so it must not keep much.
	r.closed = true
	r.recording = &frame{settings: r.submitted.settings}
	r.submitted, r.spare, r.pinned = nil, nil, nil
	r.table, r.programOrder = table{}, programOrder{}
	r.shaders, r.programs, r.variables = nil, nil, nil
	r.views, r.text, r.bytesInUse = [MaxViews]view{}, TextGrid{}, 0
	r.encoder = Encoder{r: r}
	for i := range r.encoders {
		r.encoders[i] = Encoder{r: r}
	}
	return err
}

func (r *Renderer) closeDriver() error {
	defer r.thread.stop()
	return r.thread.call("shutdown", func(d Driver) error { d.Close(); return nil })
}

// Size returns the size of the back buffer.
func (r *Renderer) Size() (width, height int) { return r.backBuffer.Width, r.backBuffer.Height }

// ResetFlags returns the flags of the last Reset.
func (r *Renderer) ResetFlags() ResetFlags { return r.settings.Reset }

// Reset sets the back buffer's size, which is clamped to what the device can do,
// its flags and, unless that is Unknown, its format. If anything changes, every
// view is pointed at the back buffer again, and textures sized by a Ratio are
// reallocated and lose their contents.
func (r *Renderer) Reset(width, height int, flags ResetFlags, format texture.Format) error {
	const op = "reset"
	if r.closed {
		return shutDown(op)
	}
	if width < 0 || height < 0 {
		return fail(op, ErrRange, "the size is %dx%d, but cannot be negative", width, height)
	}
	limits := &r.caps.Limits
	desc := SurfaceDesc{
		Width: min(max(width, 1), limits.TextureSize), Height: min(max(height, 1), limits.TextureSize),
		Format: cmp.Or(format, r.backBuffer.Format), Samples: min(flags.samples(), limits.Samples), SRGB: flags&ResetSRGB != 0,
	}
	if desc == r.backBuffer && flags == r.settings.Reset {
		return nil
	}
	if err := r.checkSurface(op, desc); err != nil {
		return err
	}
	if err := firstError(r.admitBytes(op, r.growthOfRatioTextures(desc)), r.recording.admitChange(op)); err != nil {
		return err
	}
	r.backBufferChanged = r.backBufferChanged || desc != r.backBuffer
	r.backBuffer, r.settings.Reset = desc, flags
	for i := range r.views {
		r.views[i].setTarget(r, nil)
	}
	r.reallocateRatioTextures()
	r.fitText()
	return nil
}

// SetDebug replaces the debug flags.
func (r *Renderer) SetDebug(flags DebugFlags) error {
	if r.closed {
		return shutDown("set debug")
	}
	r.settings.Debug = flags
	return nil
}

// Debug returns the debug flags.
func (r *Renderer) Debug() DebugFlags { return r.settings.Debug }
