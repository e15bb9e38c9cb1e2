package noop

import (
	"maps"
	"slices"
	"sync"

	"github.com/luagfx/luagfx/gfx"
)

// Recorder is a driver that keeps copies of all that it is told. Its own methods
// are safe on any goroutine; call Renderer.Wait first to see the latest frame.
// Resources appear under their Handle's ID.
type Recorder struct {
	silent
	// Capabilities are reported to the renderer. Change them before gfx.New to test a weaker device.
	Capabilities gfx.Caps

	current Frame // the render thread's

	mutex   sync.Mutex
	frames  []Frame
	objects map[gfx.ID]Object
	samples map[gfx.ID]int
	failure error
}

// Object is a resource as the driver knows it. Only the fields of its kind are set.
type Object struct {
	Label   string
	Bytes   []byte // a buffer's contents
	Texture *gfx.TextureStorage
	Targets []gfx.Target
	Surface *gfx.SurfaceDesc
	Stages  []gfx.Stage
}

// NewRecorder returns a Recorder for one renderer.
func NewRecorder() *Recorder {
	return &Recorder{Capabilities: Caps(), objects: map[gfx.ID]Object{}, samples: map[gfx.ID]int{}}
}

// TakeFrames returns the frames executed since the last call, and forgets them.
func (r *Recorder) TakeFrames() []Frame {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	frames := r.frames
	r.frames = nil
	return frames
}

// LastFrame returns the frame executed last, or an empty one.
func (r *Recorder) LastFrame() Frame {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if len(r.frames) == 0 {
		return Frame{}
	}
	return r.frames[len(r.frames)-1]
}

// Object returns a resource that the driver has.
func (r *Recorder) Object(id gfx.ID) (Object, bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	object, exists := r.objects[id]
	object.Bytes = slices.Clone(object.Bytes)
	return object, exists
}

// IDs returns the resources that the driver has, in order, without those that exist from the start.
func (r *Recorder) IDs() []gfx.ID {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.objects)), func(id gfx.ID) bool { return id <= gfx.TransientIndexID })
}

// SetSamples sets what an occlusion query counts from now on.
func (r *Recorder) SetSamples(query gfx.ID, samples int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.samples[query] = samples
}

// Fail makes the next frame that ends report err, as a device might.
func (r *Recorder) Fail(err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.failure = err
}

func (r *Recorder) put(id gfx.ID, object Object) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	object.Label = r.objects[id].Label
	r.objects[id] = object
}

// Open implements gfx.Driver.
func (r *Recorder) Open() (gfx.Caps, error) { return r.Capabilities, nil }

// Close implements gfx.Driver.
func (r *Recorder) Close() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	clear(r.objects)
}

// Check implements gfx.Driver. It is the last call of a frame.
func (r *Recorder) Check() error {
	if r.current.Settings.Number == 0 {
		return nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	err := r.failure
	r.frames = append(r.frames, r.current)
	r.current, r.failure = Frame{}, nil
	return err
}

// CreateBuffer implements gfx.Driver.
func (r *Recorder) CreateBuffer(id gfx.ID, size int, data []byte) {
	r.put(id, Object{Bytes: make([]byte, size)})
	if data != nil {
		r.UpdateBuffer(id, 0, data)
	}
}

// UpdateBuffer implements gfx.Driver.
func (r *Recorder) UpdateBuffer(id gfx.ID, offset int, data []byte) {
	r.current.Uploads = append(r.current.Uploads, Upload{ID: id, Offset: offset, Bytes: slices.Clone(data)})
	r.mutex.Lock()
	defer r.mutex.Unlock()
	copy(r.objects[id].Bytes[offset:offset+len(data)], data)
}

// CreateTexture implements gfx.Driver.
func (r *Recorder) CreateTexture(id gfx.ID, desc *gfx.TextureStorage, _ bool) {
	r.put(id, Object{Texture: new(*desc)})
}

// UpdateTexture implements gfx.Driver.
func (r *Recorder) UpdateTexture(id gfx.ID, region gfx.Region, data []byte, pitch int) {
	r.current.Uploads = append(r.current.Uploads, Upload{ID: id, Region: region, Pitch: pitch, Bytes: slices.Clone(data)})
}

// CreateFrameBuffer implements gfx.Driver.
func (r *Recorder) CreateFrameBuffer(id gfx.ID, targets []gfx.Target) {
	r.put(id, Object{Targets: slices.Clone(targets)})
}

// CreateSurface implements gfx.Driver.
func (r *Recorder) CreateSurface(id gfx.ID, desc gfx.SurfaceDesc) { r.put(id, Object{Surface: &desc}) }

// CreateProgram implements gfx.Driver.
func (r *Recorder) CreateProgram(id gfx.ID, stages []gfx.Stage, _ func(string) gfx.UniformRef) error {
	r.put(id, Object{Stages: slices.Clone(stages)})
	return nil
}

// Label implements gfx.Driver.
func (r *Recorder) Label(id gfx.ID, name string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	object := r.objects[id]
	object.Label = name
	r.objects[id] = object
}

// Destroy implements gfx.Driver.
func (r *Recorder) Destroy(id gfx.ID) {
	r.current.Destroyed = append(r.current.Destroyed, id)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.objects, id)
	delete(r.samples, id)
}

// BeginFrame implements gfx.Driver.
func (r *Recorder) BeginFrame(settings *gfx.FrameSettings) { r.current.Settings = *settings }

// BeginPass implements gfx.Driver.
func (r *Recorder) BeginPass(pass *gfx.Pass) {
	r.current.Steps = append(r.current.Steps, Step{Pass: new(*pass)})
}

// Blit implements gfx.Driver.
func (r *Recorder) Blit(blit *gfx.Copy) {
	r.current.Steps = append(r.current.Steps, Step{Blit: new(*blit)})
}

// Draw implements gfx.Driver.
func (r *Recorder) Draw(draw *gfx.Draw) {
	r.current.Steps = append(r.current.Steps, Step{Draw: r.copyOf(draw)})
}

// Dispatch implements gfx.Driver.
func (r *Recorder) Dispatch(draw *gfx.Draw) {
	r.current.Steps = append(r.current.Steps, Step{Dispatch: r.copyOf(draw)})
}

func (r *Recorder) copyOf(draw *gfx.Draw) *Draw {
	kept := &Draw{Draw: *draw, Values: map[string][]float32{}}
	kept.Uniforms, kept.Bindings = nil, slices.Clone(draw.Bindings)
	for name, value := range draw.Uniforms.All() {
		kept.Values[name] = slices.Clone(value)
	}
	for _, step := range slices.Backward(r.current.Steps) {
		if step.Pass != nil {
			kept.View = step.Pass.View
			break
		} else if earlier := step.item(); earlier != nil {
			kept.View = earlier.View
			break
		}
	}
	return kept
}

// EndFrame implements gfx.Driver.
func (r *Recorder) EndFrame(text *gfx.TextGrid) {
	if text != nil {
		r.current.Text = new(*text)
		r.current.Text.Cells = slices.Clone(text.Cells)
	}
}

// QueryResult implements gfx.Driver.
func (r *Recorder) QueryResult(id gfx.ID) int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if samples, isSet := r.samples[id]; isSet {
		return samples
	}
	return r.silent.QueryResult(id)
}
