package frame

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/luagfx/luagfx/gfx/driver"
)

// executor turns frames into driver calls. It belongs to the render thread.
// All that does not depend on the device is here, so that drivers agree on it.
type executor struct {
	driver   driver.Driver
	sorter   sorter
	uniforms uniforms
	draw     driver.Draw
	// extra is the index of the one whose fields are in draw, or -1.
	extra     int
	viewTimes []time.Duration
	drawn     []driver.ID // the queries that the driver saw
}

func (x *executor) run(f *Frame) {
	defer recoverDriver(&f.Err)
	start := time.Now()
	x.applyChanges(f)
	x.driver.BeginFrame(&f.Settings)
	x.drawn, x.viewTimes = x.drawn[:0], x.viewTimes[:0]
	if !f.SkipViews {
		x.runViews(f)
	}
	if f.HasText {
		x.driver.EndFrame(&f.Text.TextGrid)
	} else {
		x.driver.EndFrame(nil)
	}
	x.gatherResults(f)
	if f.Present {
		x.driver.Present()
	}
	for _, id := range f.Destroyed {
		x.driver.Destroy(id)
	}
	f.Stats.Render, f.Warnings = time.Since(start), x.driver.Warnings()
	f.Completed, f.Err = true, x.driver.Check()
}

func (x *executor) applyChanges(f *Frame) {
	for i := range f.changes {
		switch c := &f.changes[i]; {
		case c.apply != nil:
			c.apply(x.driver)
		case c.id != 0:
			x.driver.UpdateBuffer(c.id, int(c.offset), c.data)
		default:
			update := &f.textureUpdates[c.offset]
			x.driver.UpdateTexture(update.id, update.region, c.data, update.pitch)
		}
	}
	x.upload(driver.TransientVertexID, &f.Vertices)
	x.upload(driver.TransientIndexID, &f.Indices)
}

func (x *executor) upload(id driver.ID, p *Pool) {
	if p.Used > 0 {
		x.driver.CreateBuffer(id, p.Used, p.Bytes[:p.Used])
	}
}

func (x *executor) runViews(f *Frame) {
	var turn [MaxViews]uint8 // by view
	for index := range f.Views {
		turn[f.Views[index].ID] = uint8(index)
	}
	for i := range f.keys {
		f.keys[i].pass = turn[f.keys[i].pass]
	}
	slices.SortStableFunc(f.Blits, func(a, b Blit) int { return cmp.Compare(turn[a.View], turn[b.View]) })
	keys, blits := x.sorter.sort(f.keys), f.Blits
	x.extra, f.Stats.Blits = -1, len(blits)
	for index := range f.Views {
		v, start := &f.Views[index], time.Now()
		itemCount := sort.Search(len(keys), func(i int) bool { return int(keys[i].pass) > index })
		blitCount := sort.Search(len(blits), func(i int) bool { return int(turn[blits[i].View]) > index })
		if itemCount == 0 {
			x.runBlits(blits[:blitCount])
		} else {
			x.runView(f, v, keys[:itemCount], blits[:blitCount])
			if f.Settings.Profile {
				v.Timed, v.CPU, x.viewTimes = true, time.Since(start), append(x.viewTimes, 0)
			}
		}
		keys, blits = keys[itemCount:], blits[blitCount:]
	}
}

// runView clears, blits, dispatches and draws. The middle two cannot lie in a pass, so they split it.
func (x *executor) runView(f *Frame, v *View, keys []sortKey, blits []Blit) {
	x.driver.BeginView(v.ID, v.Name)
	x.uniforms.beginView(v)
	x.driver.BeginPass(&v.Pass)
	if len(blits) > 0 || f.Items[keys[0].item].Kind == Dispatch {
		x.driver.EndPass()
		x.runBlits(blits)
		for ; len(keys) > 0 && f.Items[keys[0].item].Kind == Dispatch; keys = keys[1:] {
			x.runItem(f, v, &f.Items[keys[0].item])
		}
		if len(keys) == 0 {
			return
		}
		v.ClearColor, v.ClearDepth, v.ClearStencil = false, false, false
		x.driver.BeginPass(&v.Pass)
	}
	for _, key := range keys {
		x.runItem(f, v, &f.Items[key.item])
	}
	x.driver.EndPass()
}

func (x *executor) runBlits(blits []Blit) {
	for i := range blits {
		if c := &blits[i].Copy; c.To.Width > 0 && c.To.Height > 0 && c.To.Depth > 0 {
			x.driver.Blit(c)
		}
	}
}

func (x *executor) runItem(f *Frame, v *View, it *Item) {
	d, more := &x.draw, &f.Extras[it.Extra]
	if it.Kind == Dispatch {
		f.Stats.Dispatches++
	} else {
		f.Stats.Draws++
	}
	if more.Scissored {
		if d.Scissor = more.Scissor.Intersect(v.Rect); d.Scissor.Empty() {
			return
		}
	} else {
		d.Scissor = driver.Rect{}
	}
	if it.Kind == Skipped {
		return
	}
	for _, write := range f.Writes[it.FirstWrite:][:it.WriteCount] {
		x.uniforms.write(write.Variable, f.UniformWords[write.First:][:write.Count])
	}
	if it.Kind == Empty || it.Kind == Draw && v.Rect.Empty() {
		return
	}
	if x.extra != int(it.Extra) {
		x.extra = int(it.Extra)
		x.expand(f, more)
	}
	d.Program = it.Program
	d.Bindings = f.Bindings[it.FirstBinding:][:it.BindingCount]
	x.uniforms.beginItem(f.Matrices[it.Matrix:][:it.MatrixCount], it.State)
	if it.Kind == Dispatch {
		x.driver.Dispatch(d)
		return
	}
	d.State, d.Vertices = it.State, it.Count
	d.Streams[0] = f.expandStream(it.Stream)
	d.Indices = driver.Indices{Buffer: it.IndexBuffer, First: it.FirstIndex, Count: it.Count, Size: it.IndexSize}
	x.driver.Draw(d)
	if d.Query != 0 {
		x.drawn = append(x.drawn, d.Query)
	}
	if primitive := it.State.Primitive(); d.Indirect.Buffer == 0 {
		f.Stats.Primitives[primitive] += primitive.Count(int(it.Count)) * int(d.Instances.Count)
	}
}

func (x *executor) expand(f *Frame, more *Extra) {
	d := &x.draw
	d.Factor, d.Front, d.Back = more.Factor, more.Front, more.Back
	d.Instances, d.Indirect, d.Query, d.Groups = more.Instances, more.Indirect, more.Query, more.Groups
	for i, s := range more.Streams {
		d.Streams[i+1] = f.expandStream(s)
	}
}

func (f *Frame) expandStream(s Stream) driver.Stream {
	if s.Buffer == 0 {
		return driver.Stream{}
	}
	return driver.Stream{Buffer: s.Buffer, Offset: s.Offset, Layout: f.Layouts[s.Layout]}
}

func (x *executor) gatherResults(f *Frame) {
	for _, c := range f.Captures {
		c.Take(x.driver)
	}
	for _, read := range f.Reads {
		if read.Size > 0 {
			x.driver.ReadTexture(read.Texture, read.Mip, f.ReadBytes[read.Offset:][:read.Size])
		}
	}
	slices.Sort(x.drawn)
	for i := range f.Queries {
		if _, drawn := slices.BinarySearch(x.drawn, f.Queries[i].ID); drawn {
			f.Queries[i].Samples = x.driver.QueryResult(f.Queries[i].ID)
		}
	}
	f.Stats.GPU = x.driver.Time(x.viewTimes)
	times := x.viewTimes
	for i := range f.Views {
		if v := &f.Views[i]; v.Timed {
			v.GPU, times = times[0], times[1:]
		}
	}
}
