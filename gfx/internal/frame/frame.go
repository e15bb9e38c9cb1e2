// Package frame is a recorded frame, and the thread that sorts it and turns it into driver calls.
//
// Package gfx fills a [Frame] with what it has checked, hands it to a [Thread], and leaves it alone
// until that is idle again. Nothing here checks anything, or knows of handles.
package frame

import (
	"reflect"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/internal/console"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/membuf"
)

// MaxViews is the number of views.
const MaxViews = 256

// Frame is one recording and its results. Two of them take turns, and keep the
// capacity of their slices, so that steady recording allocates nothing.
type Frame struct {
	Settings driver.FrameSettings
	// SkipViews runs none of them.
	Present, SkipViews bool
	BackBuffer         driver.SurfaceDesc

	changes           []change
	textureUpdates    []textureUpdate
	loans             []membuf.Loan
	Vertices, Indices Pool

	Items        []Item
	keys         []sortKey    // keys[i] is that of Items[i]
	Extras       []Extra      // Extras[0] is the default
	Matrices     []mgl32.Mat4 // Matrices[0] is the identity
	Layouts      []*layout.Vertex
	Bindings     []driver.Binding
	Writes       []Write
	UniformWords []float32

	Used    [MaxViews]bool
	Views   []View // those used, in the order in which they run
	Blits   []Blit
	Text    console.Console
	HasText bool

	Captures  []*Capture
	Reads     []Read
	ReadBytes []byte
	Queries   []Query
	Destroyed []driver.ID

	Stats     Stats
	Warnings  []string
	Completed bool // the driver did not panic, so the results exist
	Err       error
}

// View is a view as one frame runs it.
type View struct {
	ID   int
	Name string
	driver.Pass
	Camera, Projection mgl32.Mat4

	// Timed says that it ran under Settings.Profile, and took CPU and GPU.
	Timed    bool
	CPU, GPU time.Duration
}

// Blit is a copy that waits for a view's turn.
type Blit struct {
	driver.Copy
	View uint8
}

// Pool is storage for data that lasts one frame.
type Pool struct {
	Bytes []byte
	Used  int
}

// Capture is a picture to take.
type Capture struct {
	Target        driver.ID
	Name          string
	Width, Height int
	Pixels        []byte
}

// Take fills Pixels.
func (c *Capture) Take(d driver.Driver) {
	c.Pixels = make([]byte, 4*c.Width*c.Height)
	d.ReadSurface(c.Target, c.Pixels)
}

// Read is a mip level to copy into Frame.ReadBytes.
type Read struct {
	Texture           driver.ID
	Mip, Offset, Size int

	// Sink was promised that many bytes. The render thread uses neither.
	Sink interface {
		Deliver(data []byte)
		Cancel()
	}
	Promised int
}

// Query is an occlusion query whose Samples the render thread fills in.
type Query struct {
	ID      driver.ID
	Samples int
	// Result is where they go once the frame is settled.
	Result *QueryResult
}

// QueryResult is the latest count of a query.
type QueryResult struct {
	Samples int
	Known   bool
}

// Stats count what was executed.
type Stats struct {
	Draws, Dispatches, Blits int
	Primitives               [pipeline.PrimitiveCount]int
	CPU, Render, GPU         time.Duration
}

// change is a creation or update. The updates that recur every frame have forms
// of their own, since a closure would be an allocation.
type change struct {
	apply func(driver.Driver)
	// Without apply, data goes to byte offset of a buffer or, if id is 0, where textureUpdates[offset] says.
	id     driver.ID
	offset uint32
	data   []byte
}

type textureUpdate struct {
	id     driver.ID
	region driver.Region
	pitch  int
}

// New returns an empty frame.
func New(number int) *Frame {
	f := &Frame{}
	f.Reset(number)
	return f
}

// Reset empties the frame for another recording.
func (f *Frame) Reset(number int) {
	f.Settings.Number = number
	f.DropWork()
	f.changes, f.textureUpdates, f.loans = Emptied(f.changes), f.textureUpdates[:0], Emptied(f.loans)
	f.Layouts, f.Writes, f.Captures, f.Reads = Emptied(f.Layouts), Emptied(f.Writes), Emptied(f.Captures), Emptied(f.Reads)
	f.Bindings, f.UniformWords, f.Destroyed = f.Bindings[:0], f.UniformWords[:0], f.Destroyed[:0]
	f.Extras = append(f.Extras[:0], DefaultExtra)
	f.Matrices = append(f.Matrices[:0], mgl32.Ident4())
	f.Vertices.Used, f.Indices.Used = 0, 0
	f.Stats, f.Warnings, f.Completed, f.Err = Stats{}, nil, false, nil
}

// DropWork forgets the draws, dispatches and blits.
func (f *Frame) DropWork() {
	f.Items, f.keys, f.Blits, f.Queries = f.Items[:0], f.keys[:0], f.Blits[:0], Emptied(f.Queries)
	f.Used = [MaxViews]bool{}
}

// Emptied truncates a slice whose elements hold pointers.
func Emptied[T any](s []T) []T {
	clear(s)
	return s[:0]
}

// Size returns about how many bytes the frame holds.
func (f *Frame) Size() int {
	return bytesOf(f.changes) + bytesOf(f.textureUpdates) + bytesOf(f.loans) + bytesOf(f.Items) + bytesOf(f.keys) + bytesOf(f.Extras) +
		bytesOf(f.Matrices) + bytesOf(f.Layouts) + bytesOf(f.Bindings) + bytesOf(f.Writes) + bytesOf(f.UniformWords) + bytesOf(f.Blits) +
		len(f.Layouts)*int(reflect.TypeFor[layout.Vertex]().Size()) + bytesOf(f.Reads) + cap(f.ReadBytes) + cap(f.Vertices.Bytes) + cap(f.Indices.Bytes)
}

// Growth returns about how many more bytes a list takes once so many elements are appended.
func Growth[T any](list []T, more int) int {
	if len(list)+more <= cap(list) {
		return 0
	}
	return growthStep(len(list), more) * int(reflect.TypeFor[T]().Size())
}

// growthStep doubles a list of modest length, where append would copy it five times over on its way.
func growthStep(length, more int) int { return max(more, length/4, min(length, 1<<16)) }

// Grown returns the list with room for so many more elements, as Growth has counted it.
func Grown[T any](list []T, more int) []T {
	if len(list)+more <= cap(list) {
		return list
	}
	return slices.Grow(list, growthStep(len(list), more))
}

// MakeRoom is Grown for items.
func (f *Frame) MakeRoom(items int) { f.Items, f.keys = Grown(f.Items, items), Grown(f.keys, items) }

func bytesOf[T any](s []T) int { return cap(s) * int(reflect.TypeFor[T]().Size()) }

// Changes returns the number of creations and updates.
func (f *Frame) Changes() int { return len(f.changes) }

// Change adds a call that precedes the frame's views.
func (f *Frame) Change(apply func(driver.Driver)) {
	f.changes = append(f.changes, change{apply: apply})
}

// UpdateBuffer is Change for that call of the driver.
func (f *Frame) UpdateBuffer(id driver.ID, offset int, data []byte) {
	f.changes = append(f.changes, change{id: id, offset: uint32(offset), data: data})
}

// UpdateTexture is Change for that call of the driver.
func (f *Frame) UpdateTexture(id driver.ID, region driver.Region, data []byte, pitch int) {
	f.changes = append(f.changes, change{offset: uint32(len(f.textureUpdates)), data: data})
	f.textureUpdates = append(f.textureUpdates, textureUpdate{id, region, pitch})
}

// Borrow takes a loan that lasts until ReleaseLoans. Nothing may fail after it.
func (f *Frame) Borrow(source membuf.Source) []byte {
	loan := source.Lend()
	f.loans = append(f.loans, loan)
	return loan.Bytes
}

// ReleaseLoans gives back what an executed frame borrowed.
func (f *Frame) ReleaseLoans() {
	for _, loan := range f.loans {
		loan.Release()
	}
}
