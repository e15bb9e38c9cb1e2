package noop

import (
	"maps"
	"slices"
	"sync"

	"github.com/luagfx/luagfx/gfx/driver"
)

// Recorder is a driver that keeps copies of all that it is told. Its own methods
// are safe on any goroutine; call Renderer.Wait first to see the latest frame.
// Resources appear under their Handle's ID.
type Recorder struct {
	silent
	// Capabilities are reported to the renderer. Change them before gfx.New to test a weaker device.
	Capabilities driver.Caps

	// These two are the render thread's.
	current Frame
	view    Pass

	mutex   sync.Mutex
	last    Frame
	objects map[driver.ID]Object
	samples map[driver.ID]int
	failure error
}

// Object is a resource as the driver knows it. Only the fields of its kind are set.
type Object struct {
	Label   string
	Bytes   []byte // a buffer's contents
	Texture *driver.TextureStorage
	Targets []driver.Target
	Surface *driver.SurfaceDesc
	Stages  []driver.Stage
}

// NewRecorder returns a Recorder for one renderer.
func NewRecorder() *Recorder {
	return &Recorder{Capabilities: Caps(), objects: map[driver.ID]Object{}, samples: map[driver.ID]int{}}
}

// LastFrame returns the frame executed last, or an empty one.
func (r *Recorder) LastFrame() Frame {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.last
}

// Object returns a resource that the driver has.
func (r *Recorder) Object(id driver.ID) (Object, bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	object, exists := r.objects[id]
	object.Bytes = slices.Clone(object.Bytes)
	return object, exists
}

// IDs returns the resources that the driver has, in order, without those that exist from the start.
func (r *Recorder) IDs() []driver.ID {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.objects)), func(id driver.ID) bool { return id <= driver.TransientIndexID })
}

// SetSamples sets what an occlusion query counts from now on.
func (r *Recorder) SetSamples(query driver.ID, samples int) {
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

func (r *Recorder) put(id driver.ID, object Object) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	object.Label = r.objects[id].Label
	r.objects[id] = object
}

// Open implements driver.Driver.
func (r *Recorder) Open() (driver.Caps, error) { return r.Capabilities, nil }

// Close implements driver.Driver.
func (r *Recorder) Close() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	clear(r.objects)
}

// Check implements driver.Driver. It is the last call of a frame.
func (r *Recorder) Check() error {
	if r.current.Settings.Number == 0 {
		return nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	err := r.failure
	r.last = r.current
	r.current, r.failure = Frame{}, nil
	return err
}

// CreateBuffer implements driver.Driver.
func (r *Recorder) CreateBuffer(id driver.ID, size int, data []byte) {
	r.put(id, Object{Bytes: make([]byte, size)})
	if data != nil {
		r.UpdateBuffer(id, 0, data)
	}
}

// UpdateBuffer implements driver.Driver.
func (r *Recorder) UpdateBuffer(id driver.ID, offset int, data []byte) {
	r.current.Uploads = append(r.current.Uploads, Upload{ID: id, Offset: offset, Bytes: slices.Clone(data)})
	r.mutex.Lock()
	defer r.mutex.Unlock()
	copy(r.objects[id].Bytes[offset:offset+len(data)], data)
}

// CreateTexture implements driver.Driver.
func (r *Recorder) CreateTexture(id driver.ID, desc *driver.TextureStorage, _ bool) {
	r.put(id, Object{Texture: new(*desc)})
}

// UpdateTexture implements driver.Driver.
func (r *Recorder) UpdateTexture(id driver.ID, region driver.Region, data []byte, pitch int) {
	r.current.Uploads = append(r.current.Uploads, Upload{ID: id, Region: region, Pitch: pitch, Bytes: slices.Clone(data)})
}

// CreateFrameBuffer implements driver.Driver.
func (r *Recorder) CreateFrameBuffer(id driver.ID, targets []driver.Target) {
	r.put(id, Object{Targets: slices.Clone(targets)})
}

// CreateSurface implements driver.Driver.
func (r *Recorder) CreateSurface(id driver.ID, desc driver.SurfaceDesc) {
	r.put(id, Object{Surface: &desc})
}

// CreateProgram implements driver.Driver.
func (r *Recorder) CreateProgram(id driver.ID, stages []driver.Stage, _ func(string) driver.Uniform) error {
	r.put(id, Object{Stages: slices.Clone(stages)})
	return nil
}

// Label implements driver.Driver.
func (r *Recorder) Label(id driver.ID, name string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	object := r.objects[id]
	object.Label = name
	r.objects[id] = object
}

// Destroy implements driver.Driver.
func (r *Recorder) Destroy(id driver.ID) {
	r.current.Destroyed = append(r.current.Destroyed, id)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.objects, id)
	delete(r.samples, id)
}

// BeginFrame implements driver.Driver.
func (r *Recorder) BeginFrame(settings *driver.FrameSettings) { r.current.Settings = *settings }

// BeginView implements driver.Driver.
func (r *Recorder) BeginView(id int, name string) { r.view = Pass{View: id, Name: name} }

// BeginPass implements driver.Driver.
func (r *Recorder) BeginPass(pass *driver.Pass) {
	r.current.Steps = append(r.current.Steps, Step{Pass: &Pass{*pass, r.view.View, r.view.Name}})
}

// Blit implements driver.Driver.
func (r *Recorder) Blit(blit *driver.Copy) {
	r.current.Steps = append(r.current.Steps, Step{Blit: new(*blit)})
}

// Draw implements driver.Driver.
func (r *Recorder) Draw(draw *driver.Draw) {
	r.current.Steps = append(r.current.Steps, Step{Draw: r.copyOf(draw)})
}

// Dispatch implements driver.Driver.
func (r *Recorder) Dispatch(draw *driver.Draw) {
	r.current.Steps = append(r.current.Steps, Step{Dispatch: r.copyOf(draw)})
}

func (r *Recorder) copyOf(draw *driver.Draw) *Draw {
	kept := &Draw{Draw: *draw, View: r.view.View, Values: map[string][]float32{}}
	kept.Uniforms, kept.Bindings = nil, slices.Clone(draw.Bindings)
	for name, value := range draw.Uniforms {
		kept.Values[name] = slices.Clone(value)
	}
	return kept
}

// EndFrame implements driver.Driver.
func (r *Recorder) EndFrame(text *driver.TextGrid) {
	if text != nil {
		r.current.Text = new(*text)
		r.current.Text.Cells = slices.Clone(text.Cells)
	}
}

// QueryResult implements driver.Driver.
func (r *Recorder) QueryResult(id driver.ID) int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if samples, isSet := r.samples[id]; isSet {
		return samples
	}
	return r.silent.QueryResult(id)
}
