package gfx

import (
	"slices"
	"time"
)

// executor turns frames into driver calls. It belongs to the render thread.
// All that does not depend on the device is here, so that drivers agree on it.
type executor struct {
	driver   Driver
	sorter   sorter
	uniforms Uniforms
	draw     Draw
	// extra is the index of the one whose fields are in draw, or -1.
	extra     int
	passTimes []time.Duration
	drawn     []ID // the queries that the driver saw
}

func (x *executor) run(f *frame) {
	const op = "frame"
	defer recoverDriver(op, &f.err)
	start := time.Now()
	x.applyChanges(f)
	x.driver.BeginFrame(&f.settings)
	x.drawn = x.drawn[:0]
	if f.settings.Debug&DebugSkipRendering == 0 {
		x.runPasses(f)
	}
	if f.hasText {
		x.driver.EndFrame(&f.text)
	} else {
		x.driver.EndFrame(nil)
	}
	x.gatherResults(f)
	if f.present {
		x.driver.Present()
	}
	for _, id := range f.destroyed {
		x.driver.Destroy(id)
	}
	f.stats.Render = time.Since(start)
	f.completed, f.err = true, driverError(op, x.driver.Check())
}

func (x *executor) applyChanges(f *frame) {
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
	f.vertexPool.upload(x.driver, TransientVertexID)
	f.indexPool.upload(x.driver, TransientIndexID)
	f.stats.TransientVertexBytes, f.stats.TransientIndexBytes = f.vertexPool.used, f.indexPool.used
}

func (x *executor) runPasses(f *frame) {
	for i := range f.keys {
		f.keys[i].pass = f.passIndex[f.keys[i].pass]
	}
	keys, blits := x.sorter.sort(f.keys), f.blits
	x.draw.Uniforms, x.extra = &x.uniforms, -1
	for index := range f.passes {
		p, start := &f.passes[index], time.Now()
		count := 0
		for count < len(keys) && int(keys[count].pass) == index {
			count++
		}
		if count > 0 {
			x.driver.BeginPass(&p.Pass)
			x.uniforms.beginPass(p)
		}
		for ; len(blits) > 0 && int(blits[0].pass) == index; blits = blits[1:] {
			if c := &blits[0].Copy; c.To.Width > 0 && c.To.Height > 0 && c.To.Depth > 0 {
				x.driver.Blit(c)
			}
			f.stats.Blits++
		}
		for _, key := range keys[:count] {
			x.runItem(f, p, &f.items[key.item])
		}
		keys = keys[count:]
		if count > 0 && f.settings.Debug&DebugProfile != 0 {
			f.stats.Views = append(f.stats.Views, ViewStats{View: p.View, Name: p.Name, CPU: time.Since(start)})
		}
	}
}

func (x *executor) runItem(f *frame, p *pass, it *item) {
	d, more := &x.draw, &f.extras[it.extra]
	if it.kind == itemDispatch {
		f.stats.Dispatches++
	} else {
		f.stats.Draws++
	}
	if more.scissored {
		if d.Scissor = more.scissor.intersect(p.Rect); d.Scissor.Empty() {
			return
		}
	} else {
		d.Scissor = Rect{}
	}
	if it.kind == itemSkipped {
		return
	}
	for _, write := range f.writes[it.firstWrite:][:it.writeCount] {
		x.uniforms.write(write.variable, f.uniformWords[write.first:][:write.count])
	}
	if it.kind == itemEmpty || it.kind == itemDraw && p.Rect.Empty() {
		return
	}
	if x.extra != int(it.extra) {
		x.extra = int(it.extra)
		x.expand(f, more)
	}
	d.Program = it.program
	d.Bindings = f.bindings[it.firstBinding:][:it.bindingCount]
	x.uniforms.beginItem(f.matrices[it.matrix:][:it.matrixCount], it.state)
	if it.kind == itemDispatch {
		x.driver.Dispatch(d)
		return
	}
	d.State, d.Vertices = it.state, it.count
	d.Streams[0] = f.expandStream(it.stream)
	d.Indices = Indices{it.indexBuffer, it.firstIndex, it.count, it.indexSize}
	x.driver.Draw(d)
	if d.Query != 0 {
		x.drawn = append(x.drawn, d.Query)
	}
	if primitive := it.state.Primitive(); d.Indirect.Buffer == 0 {
		f.stats.Primitives[primitive] += primitive.count(int(it.count)) * int(d.Instances.Count)
	}
}

func (x *executor) expand(f *frame, more *extra) {
	d := &x.draw
	d.Factor, d.Front, d.Back = more.factor, more.front, more.back
	d.Instances, d.Indirect, d.Query, d.Groups = more.instances, more.indirect, more.query, more.groups
	for i, s := range more.streams {
		d.Streams[i+1] = f.expandStream(s)
	}
}

func (f *frame) expandStream(s stream) Stream {
	if s.buffer == 0 {
		return Stream{}
	}
	return Stream{s.buffer, s.offset, f.layouts[s.layout]}
}

func (x *executor) gatherResults(f *frame) {
	for i := range f.captures {
		c := &f.captures[i]
		c.shot.read(x.driver, c.id)
	}
	for _, read := range f.reads {
		if read.size > 0 {
			x.driver.ReadTexture(read.id, read.mip, f.readBytes[read.offset:][:read.size])
		}
	}
	slices.Sort(x.drawn)
	for i := range f.queries {
		if _, drawn := slices.BinarySearch(x.drawn, f.queries[i].id); drawn {
			f.queries[i].samples = x.driver.QueryResult(f.queries[i].id)
		}
	}
	views := f.stats.Views
	x.passTimes = slices.Grow(x.passTimes[:0], len(views))[:len(views)]
	f.stats.GPU = x.driver.Time(x.passTimes)
	for i := range views {
		views[i].GPU = x.passTimes[i]
	}
}
