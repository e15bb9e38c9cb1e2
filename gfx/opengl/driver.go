//go:build cgo

package opengl

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/luagfx/luagfx/gfx/driver"
)

// New returns a driver for one renderer. The context is opened by gfx.New.
func New(options Options) (driver.Driver, error) { return &backend{options: options}, nil }

type backend struct {
	options  Options
	window   Window // nil off screen
	context  context
	calls    directCalls
	device   device
	failure  error // the first since Check
	warnings []string
	lost     bool // the context never comes back, whatever later calls report

	objects  []object // by ID
	settings driver.FrameSettings
	samplers map[samplerKey]uint32
	text     textPainter
	timer    timer
	averager uint32 // the program, once it was needed

	vertexArray uint32
	// scratchBuffer is a frame buffer to clear new storage through.
	scratchBuffer uint32
	scratch       []byte
	packed        []float32

	target   *frameBuffer // bound, and drawn to since it was last resolved
	state    fixedState
	program  *program
	vertices vertexState
	stages   stageState

	swapInterval int // -1 until set
	drawnWindows []*frameBuffer
	lastFrame    uintptr // a fence

	// Results and arrays that OpenGL reaches through a pointer live here, since a local would move to the heap.
	floats   [4]float32
	integers [4]int32
	unsigned [4]uint32
}

// object is a resource, of which one field is set.
type object struct {
	buffer, query uint32
	texture       *textureObject
	frameBuffer   *frameBuffer
	program       *program
}

// loaded guards go-gl's function table, which the whole process shares. The
// addresses that EGL, GLX and CGL give serve every context.
var loaded struct {
	sync.Mutex
	done bool
}

func loadFunctions(c context) error {
	loaded.Lock()
	defer loaded.Unlock()
	if !loaded.done {
		if err := gl.InitWithProcAddrFunc(c.ProcAddress); err != nil {
			return fmt.Errorf("the device lacks the OpenGL 3.3 function %w", err)
		}
		loaded.done = true
	}
	return nil
}

func (d *backend) Open() (caps driver.Caps, err error) {
	if d.context != nil {
		return caps, errors.New("this driver already served a renderer; make a new one")
	}
	if window, ok := d.options.Window.(Window); ok {
		d.window, d.context, err = window, window, window.MakeCurrent()
	} else if d.options.Window != nil {
		err = errNoContext
	} else {
		d.context, err = openOffScreen(d.options)
	}
	if err != nil {
		return caps, err
	}
	if err = loadFunctions(d.context); err == nil {
		d.device, err = queryDevice()
	}
	if err != nil {
		d.context.DetachCurrent()
		return caps, err
	}
	d.calls, d.samplers, d.swapInterval = loadDirectCalls(d.context), map[samplerKey]uint32{}, -1
	gl.GenVertexArrays(1, &d.vertexArray)
	gl.BindVertexArray(d.vertexArray)
	gl.GenFramebuffers(1, &d.scratchBuffer)
	gl.BindFramebuffer(gl.FRAMEBUFFER, d.scratchBuffer)
	gl.PixelStorei(gl.UNPACK_ALIGNMENT, 1)
	gl.PixelStorei(gl.PACK_ALIGNMENT, 1)
	gl.Enable(gl.TEXTURE_CUBE_MAP_SEAMLESS)
	gl.Disable(gl.DITHER)
	caps = d.probeCaps()
	caps.Window = d.options.Window
	guardThreads(caps.Device)
	d.startLog()
	return caps, nil
}

// Lock and Unlock pass the renderer's calls on to a window that asks for them.
func (d *backend) Lock() {
	if lock, ok := d.options.Window.(sync.Locker); ok {
		lock.Lock()
	}
}

func (d *backend) Unlock() {
	if lock, ok := d.options.Window.(sync.Locker); ok {
		lock.Unlock()
	}
}

// Close deletes every object, since a window's context outlives the driver.
func (d *backend) Close() {
	for id := range d.objects {
		d.Destroy(driver.ID(id))
	}
	d.dropSamplers()
	d.text.destroy()
	d.timer.destroy()
	gl.DeleteProgram(d.averager)
	gl.DeleteSync(d.lastFrame)
	gl.UseProgram(0)
	gl.DeleteFramebuffers(1, &d.scratchBuffer)
	gl.DeleteVertexArrays(1, &d.vertexArray)
	gl.Finish()
	d.objects, d.scratch = nil, nil
	d.context.DetachCurrent()
}

func (d *backend) startLog() {
	if !d.device.debugLog {
		return
	}
	gl.Enable(gl.DEBUG_OUTPUT)
	gl.DebugMessageControl(gl.DONT_CARE, gl.DONT_CARE, gl.DONT_CARE, 0, nil, false)
	d.drainLog()
	gl.DebugMessageControl(gl.DEBUG_SOURCE_API, gl.DEBUG_TYPE_ERROR, gl.DONT_CARE, 0, nil, true)
	if d.options.Debug {
		gl.Enable(gl.DEBUG_OUTPUT_SYNCHRONOUS)
		gl.DebugMessageControl(gl.DONT_CARE, gl.DEBUG_TYPE_UNDEFINED_BEHAVIOR, gl.DONT_CARE, 0, nil, true)
	}
}

// drainLog empties OpenGL's message log, and returns its first entry.
func (d *backend) drainLog() (first string) {
	const longestMessage = 1 << 14
	text := d.scratchBytes(longestMessage)
	for gl.GetDebugMessageLog(1, longestMessage, nil, nil, nil, nil, &d.integers[0], &text[0]) > 0 {
		first = cmp.Or(first, strings.TrimRight(string(text[:d.integers[0]]), "\x00\n"))
	}
	return first
}

var errorMeanings = map[uint32]string{
	gl.OUT_OF_MEMORY:                 "the device is out of memory",
	gl.CONTEXT_LOST:                  "the device was reset, and the OpenGL context is lost",
	gl.INVALID_FRAMEBUFFER_OPERATION: "the device cannot draw into a frame buffer",
}

func (d *backend) Check() error {
	d.noteError()
	err := d.failure
	d.failure = nil
	return err
}

func (d *backend) noteError() {
	code := takeErrors()
	if d.lost = d.lost || code == gl.CONTEXT_LOST; d.lost {
		code = gl.CONTEXT_LOST
	}
	message := ""
	if d.device.debugLog && (code != gl.NO_ERROR || d.options.Debug) {
		message = d.drainLog()
	}
	if code == gl.NO_ERROR && message == "" {
		return
	}
	meaning := cmp.Or(errorMeanings[code], "OpenGL refused a call")
	d.fail(fmt.Errorf("%s: %s", meaning, cmp.Or(message, fmt.Sprintf("it gives no reason but the code %#x", code))))
}

// getError is a variable because no test can make a device reset.
var getError = gl.GetError

// takeErrors clears the error flags, of which a lost context never runs out. They come in any
// order, so it returns one that explains the others, if there is one.
func takeErrors() (gravest uint32) {
	for range 16 {
		code := getError()
		if code == gl.NO_ERROR {
			break
		}
		if gravest == gl.NO_ERROR || code == gl.CONTEXT_LOST || code == gl.OUT_OF_MEMORY && gravest != gl.CONTEXT_LOST {
			gravest = code
		}
	}
	return gravest
}

func (d *backend) fail(err error) {
	if d.failure == nil {
		d.failure = err
	}
}

// scratchBytes returns space that is valid until the next call. Only small sizes are kept.
func (d *backend) scratchBytes(size int) []byte {
	const largestKept = 16 << 20
	if size > largestKept {
		return make([]byte, size)
	}
	if size > len(d.scratch) {
		d.scratch = make([]byte, size)
	}
	return d.scratch[:size]
}

func (d *backend) object(id driver.ID) *object {
	for int(id) >= len(d.objects) {
		d.objects = append(d.objects, object{})
	}
	return &d.objects[id]
}

// generate returns the name of a new object.
func (d *backend) generate(gen func(int32, *uint32)) uint32 {
	gen(1, &d.unsigned[0])
	return d.unsigned[0]
}

func (d *backend) remove(del func(int32, *uint32), name uint32) {
	if name != 0 {
		d.unsigned[0] = name
		del(1, &d.unsigned[0])
	}
}

func (d *backend) Destroy(id driver.ID) {
	obj := d.object(id)
	d.remove(gl.DeleteBuffers, obj.buffer)
	d.remove(gl.DeleteQueries, obj.query)
	if obj.texture != nil {
		d.destroyTexture(obj.texture)
	}
	if obj.frameBuffer != nil {
		d.destroyFrameBuffer(obj.frameBuffer)
	}
	if obj.program != nil {
		gl.UseProgram(0) // one in use would linger
		gl.DeleteProgram(obj.program.name)
	}
	*obj = object{}
}

func (d *backend) Label(id driver.ID, name string) {
	const longestLabel = 255
	if !d.device.debugLog {
		return
	}
	text := append([]byte(name[:min(len(name), longestLabel)]), 0)
	switch obj := d.object(id); {
	case obj.buffer != 0:
		gl.ObjectLabel(gl.BUFFER, obj.buffer, -1, &text[0])
	case obj.texture != nil && obj.texture.name != 0:
		gl.ObjectLabel(gl.TEXTURE, obj.texture.name, -1, &text[0])
	case obj.frameBuffer != nil:
		gl.ObjectLabel(gl.FRAMEBUFFER, obj.frameBuffer.name, -1, &text[0])
	case obj.program != nil:
		gl.ObjectLabel(gl.PROGRAM, obj.program.name, -1, &text[0])
	}
}

// zeros is a source of zero bytes for any upload. It is never written.
var zeros [1 << 20]byte

func (d *backend) CreateBuffer(id driver.ID, size int, data []byte) {
	obj, usage := d.object(id), uint32(gl.STATIC_DRAW)
	if obj.buffer == 0 {
		obj.buffer = d.generate(gl.GenBuffers)
	}
	if data == nil {
		usage = gl.DYNAMIC_DRAW
	} else if id == driver.TransientVertexID || id == driver.TransientIndexID {
		usage = gl.STREAM_DRAW
	}
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, obj.buffer)
	if data != nil {
		d.calls.fillBuffer(gl.COPY_WRITE_BUFFER, data[:size], usage)
		return
	}
	gl.BufferData(gl.COPY_WRITE_BUFFER, size, nil, usage)
	for offset := 0; offset < size; offset += len(zeros) {
		gl.BufferSubData(gl.COPY_WRITE_BUFFER, offset, min(size-offset, len(zeros)), address(zeros[:]))
	}
}

func (d *backend) UpdateBuffer(id driver.ID, offset int, data []byte) {
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, d.objects[id].buffer)
	d.calls.updateBuffer(gl.COPY_WRITE_BUFFER, offset, data)
}

func (d *backend) QueryResult(id driver.ID) int {
	gl.GetQueryObjectuiv(d.objects[id].query, gl.QUERY_RESULT, &d.unsigned[0])
	return int(d.unsigned[0])
}

func enable(capability uint32, on bool) {
	if on {
		gl.Enable(capability)
	} else {
		gl.Disable(capability)
	}
}
