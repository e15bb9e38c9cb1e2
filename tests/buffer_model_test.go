package tests

import (
	"bytes"
	"flag"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/noop"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/stdlib"
	"github.com/luagfx/luagfx/membuf"
)

// The model of a script's buffers is plain: bytes never move or get reused, a
// handoff copies them, and every count is found by a scan.
type (
	modelStorage struct {
		bytes    []byte
		readOnly bool
		// The rest is for host memory, whose anchor revokes it when finalized.
		hosted           bool
		finalized, frees int
	}
	modelView struct {
		name       string // of the script's global
		storage    *modelStorage
		start, end int
		held, open bool
		// typed says that the global name+"v" is a typed view of it, which may outlast the other.
		typed bool
	}
	modelHandoff struct {
		view  *modelView
		bytes []byte
	}
	bufferModel struct {
		L                    *lua.State
		host                 *bgfx.Host
		driver               *uploadLog
		storages             []*modelStorage
		views                []*modelView
		recording, rendering []modelHandoff
		jobs                 []modelJob
		started              int
		gates                sync.Map // a channel for each job, by its name
		released             int
		fill                 byte
	}
)

// uploadLog is a driver that keeps the bytes of each update, as the render thread saw them.
type uploadLog struct {
	driver.Driver
	seen chan []byte
}

func (d *uploadLog) UpdateBuffer(_ driver.ID, _ int, data []byte) { d.seen <- bytes.Clone(data) }

// TestBuffersAgainstAModel is seeded. For a longer run, pass -rapid.checks, and
// -rapid.seed=0 for fresh cases.
func TestBuffersAgainstAModel(t *testing.T) {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.steps": "100", "rapid.nofailfile": "true"} {
		if !given[name] {
			require.NoError(t, flag.Set(name, value))
		}
	}
	steps := 0
	rapid.Check(t, func(t *rapid.T) {
		m := newBufferModel(t)
		defer m.L.Close()
		defer func() { _ = m.host.Shutdown() }()
		t.Repeat(map[string]func(*rapid.T){
			"":       func(t *rapid.T) { steps++; m.check(t) },
			"create": m.create, "slice": m.slice, "write": m.write, "hand over": m.handOver, "hand over more": m.handOver,
			"view": m.view, "write in view": m.writeInView, "drop view": m.dropView,
			"drop": m.drop, "close": m.close, "collect": m.collect, "frame": m.frame, "restart": m.restart,
			"each": m.writeInEach, "start": m.startJob, "wait": m.waitForJob, "cancel": m.cancelJob,
		})
		m.end(t)
	})
	t.Log(steps, "steps")
}

const startRenderer = `bgfx.init { width = 1, height = 1 } target = bgfx.create_dynamic_vertex_buffer(256)`

func newBufferModel(t *rapid.T) *bufferModel {
	m := &bufferModel{L: lua.New(), driver: &uploadLog{noop.New(), make(chan []byte, 1<<12)}}
	stdlib.Open(m.L, stdlib.Options{})
	buffer.Configure(m.L, membuf.Options{Poison: true})
	m.host = bgfx.Install(m.L, bgfx.Config{NewDriver: func(string, driver.Window) (driver.Driver, error) { return m.driver, nil }})
	m.installJobs()
	m.run(t, `bgfx, jobs = require "bgfx", require "jobs" `+startRenderer)
	m.L.SetTracerStress(rapid.Bool().Draw(t, "stress"))
	return m
}

func (m *bufferModel) run(t *rapid.T, source string, args ...lua.Value) lua.Args {
	t.Log(source)
	results, err := m.L.Run(source, "=model", args...)
	require.NoError(t, err)
	return results
}

// try runs a statement that works unless there is a reason for its refusal.
func (m *bufferModel) try(t *rapid.T, reason error, source string, args ...lua.Value) bool {
	t.Log(source)
	_, err := m.L.Run(source, "=model", args...)
	require.ErrorIs(t, err, reason)
	return err == nil
}

func (m *bufferModel) pick(t *rapid.T) *modelView {
	return m.pickWhere(t, func(v *modelView) bool { return v.held })
}

func (m *bufferModel) pickWhere(t *rapid.T, suits func(*modelView) bool) *modelView {
	held := slices.DeleteFunc(slices.Clone(m.views), func(v *modelView) bool { return !suits(v) })
	if len(held) == 0 {
		t.Skip()
	}
	return held[len(held)-1-rapid.IntRange(0, len(held)-1).Draw(t, "age")]
}

func (v *modelView) unusable() error {
	if !v.open {
		return membuf.ErrClosed
	}
	return nil
}

func (v *modelView) drawRange(t *rapid.T) (offset, size int) {
	offset = rapid.IntRange(0, v.end-v.start-1).Draw(t, "offset")
	return offset, rapid.IntRange(1, v.end-v.start-offset).Draw(t, "size")
}

func (m *bufferModel) freshBytes(size int) []byte {
	data := make([]byte, size)
	for i := range data {
		m.fill++
		data[i] = m.fill
	}
	return data
}

func (m *bufferModel) nextName() string { return fmt.Sprint("b", len(m.views)) }

func (m *bufferModel) addView(storage *modelStorage, start, end int) {
	m.views = append(m.views, &modelView{m.nextName(), storage, start, end, true, true, false})
}

func (m *bufferModel) inFlight(match func(*modelView) bool) (count int) {
	handoffs := slices.Concat(m.recording, m.rendering)
	for _, job := range m.jobs {
		handoffs = append(handoffs, job.modelHandoff)
	}
	for _, handoff := range handoffs {
		if match(handoff.view) {
			count++
		}
	}
	return count
}

func (m *bufferModel) refs(s *modelStorage) int {
	return m.inFlight(func(v *modelView) bool { return v.storage == s })
}

func (m *bufferModel) create(t *rapid.T) {
	size := rapid.SampledFrom([]int{48, 40, 1, 100}).Draw(t, "size")
	s := &modelStorage{bytes: m.freshBytes(size)}
	create, text := m.nextName()+" = bgfx.memory_buffer", lua.String(string(s.bytes))
	switch rapid.SampledFrom([]string{"list", "size", "host", "string"}).Draw(t, "form") {
	case "list":
		m.run(t, create+`("b", { (...):byte(1, -1) })`, text)
	case "size":
		clear(s.bytes)
		m.run(t, create+`(#...)`, text)
	case "string":
		s.readOnly = true
		m.run(t, create+`((...))`, text)
	case "host":
		s.hosted = true
		memory := bytes.Clone(s.bytes)
		host, pointer, err := buffer.Lend(m.L, membuf.HostMemory{Bytes: memory, Free: func() { s.frees++; clear(memory) }})
		require.NoError(t, err)
		finalize := lua.NewFunction(func(*lua.State, lua.Args) lua.Value {
			s.finalized++
			host.Revoke()
			return lua.Nil
		})
		m.run(t, `local pointer, text, gc = ... `+create+`(pointer, #text, setmetatable({}, { __gc = gc }))`, pointer, text, finalize)
	}
	m.storages = append(m.storages, s)
	m.addView(s, 0, size)
}

func (m *bufferModel) slice(t *rapid.T) {
	parent := m.pick(t)
	offset, size := parent.drawRange(t)
	form := rapid.SampledFrom([]string{
		"%s = %s:slice(%d, %d)", "%s = bgfx.memory_buffer(%s, %d, %d)", "%s = bgfx.memory_buffer(%s:pointer(%d), %d, %[2]s)",
	}).Draw(t, "form")
	if m.try(t, parent.unusable(), fmt.Sprintf(form, m.nextName(), parent.name, offset+1, size)) {
		m.addView(parent.storage, parent.start+offset, parent.start+offset+size)
	}
}

func (m *bufferModel) unwritable(view *modelView, start, size int) error {
	switch s := view.storage; {
	case !view.open:
		return view.unusable()
	case s.readOnly:
		return membuf.ErrReadOnly
	case s.hosted && m.inFlight(func(v *modelView) bool { return v.storage == s && v.start < start+size && start < v.end }) > 0:
		return membuf.ErrInFlight
	}
	return nil
}

func (m *bufferModel) view(t *rapid.T) {
	if view := m.pick(t); m.try(t, view.unusable(), fmt.Sprintf(`%sv = %[1]s:view "b"`, view.name)) {
		view.typed = true
	}
}

func (m *bufferModel) writeInView(t *rapid.T) {
	view := m.pickWhere(t, func(v *modelView) bool { return v.typed })
	offset, _ := view.drawRange(t)
	start, value := view.start+offset, m.freshBytes(1)[0]
	if m.try(t, m.unwritable(view, start, 1), fmt.Sprintf("%sv[%d] = %d", view.name, offset+1, value)) {
		view.storage.bytes[start] = value
	}
}

func (m *bufferModel) dropView(t *rapid.T) {
	view := m.pickWhere(t, func(v *modelView) bool { return v.typed })
	m.run(t, view.name+"v = nil")
	view.typed = false
}

// checkTyped also leaves the view open, for the next step to shut.
func (m *bufferModel) checkTyped(t *rapid.T, view *modelView) {
	results, err := m.L.Run(fmt.Sprintf("return string.char(table.unpack(%sv))", view.name), "=model")
	require.ErrorIs(t, err, view.unusable())
	if err == nil {
		require.Equal(t, string(view.storage.bytes[view.start:view.end]), results[0].String())
	}
}

func (m *bufferModel) write(t *rapid.T) {
	view := m.pick(t)
	offset, size := view.drawRange(t)
	s, start, data := view.storage, view.start+offset, m.freshBytes(size)
	reason := m.unwritable(view, start, size)
	forms := []string{"%s[%d] = ...", "%s:copy(%d, ...)", `%s:from_table("b", %d, { (...):byte(1, -1) })`}
	if size == 1 {
		forms = []string{"%s[%d] = (...):byte()", `%s:write("b", %d, (...):byte())`, "%s:fill(..., %d, 1)"}
	}
	form := rapid.SampledFrom(forms).Draw(t, "form")
	if m.try(t, reason, fmt.Sprintf(form, view.name, offset+1), lua.String(string(data))) {
		copy(s.bytes[start:], data)
	}
}

func (m *bufferModel) handOver(t *rapid.T) {
	view := m.pick(t)
	if rapid.IntRange(0, 7).Draw(t, "overflow") == 7 {
		require.False(t, m.run(t, "return pcall(bgfx.update, target, 256, "+view.name+")").Bool(1))
	} else if m.try(t, view.unusable(), "bgfx.update(target, 0, "+view.name+")") {
		m.recording = append(m.recording, modelHandoff{view, bytes.Clone(view.storage.bytes[view.start:view.end])})
	}
}

func (m *bufferModel) drop(t *rapid.T) {
	view := m.pick(t)
	m.run(t, view.name+" = nil")
	view.held = false
}

func (m *bufferModel) close(t *rapid.T) {
	view := m.pick(t)
	m.run(t, "local _ <close> = "+view.name)
	view.open = false
}

func (m *bufferModel) collect(t *rapid.T) {
	if rapid.Bool().Draw(t, "step only") {
		m.run(t, `collectgarbage "step"`)
		return
	}
	m.run(t, "collectgarbage() collectgarbage()")
	for i, s := range m.storages {
		held := slices.ContainsFunc(m.views, func(v *modelView) bool { return v.storage == s && v.open && (v.held || v.typed) })
		if s.hosted && !held && m.refs(s) == 0 && (s.finalized != 1 || s.frees != 1) {
			t.Fatalf("storage %d outlived its last use: %+v", i, s)
		}
	}
}

// release checks that the driver saw the bytes of the frame that has just ended.
func (m *bufferModel) release(t *rapid.T) {
	for _, handoff := range m.rendering {
		select {
		case seen := <-m.driver.seen:
			require.Equal(t, handoff.bytes, seen)
		default:
			t.Fatal("a handoff was released before the driver saw it")
		}
		m.released++
	}
	m.recording, m.rendering = nil, m.recording
}

func (m *bufferModel) frame(t *rapid.T) {
	m.run(t, "bgfx.frame()")
	m.release(t)
}

func (m *bufferModel) restart(t *rapid.T) {
	if rapid.IntRange(0, 7).Draw(t, "rarely") != 7 {
		t.Skip()
	}
	m.run(t, "bgfx.shutdown() "+startRenderer)
	m.release(t)
	m.release(t)
}

func (m *bufferModel) check(t *rapid.T) {
	needed := 0
	for _, view := range m.views {
		if view.typed {
			m.checkTyped(t, view)
		}
		s, usable := view.storage, (view.held || view.typed) && view.open
		if !usable && m.inFlight(func(v *modelView) bool { return v == view }) == 0 {
			continue
		}
		needed++
		if s.finalized+s.frees > 0 {
			t.Fatalf("the anchor of %s was finalized while it was in use", view.name)
		}
		if actual, _ := buffer.Get(m.L.Global(view.name)); usable && view.held &&
			(!bytes.Equal(actual.Bytes(), s.bytes[view.start:view.end]) || actual.Refs() != m.refs(s)) {
			t.Fatalf("%s is %v with %d refs, want %v with %d", view.name, actual.Bytes(), actual.Refs(), s.bytes[view.start:view.end], m.refs(s))
		}
	}
	stats, inFlight := buffer.Pool(m.L).Stats(), len(m.recording)+len(m.rendering)+len(m.jobs)
	if stats.Live < needed || stats.InFlight != inFlight || stats.Releases != int64(m.released) ||
		stats.Handoffs != int64(m.released+inFlight) {
		t.Fatalf("stats are %+v, want %d live or more, %d in flight and %d released", stats, needed, inFlight, m.released)
	}
}

// end closes the renderer and the state, in either order, with buffers in flight.
func (m *bufferModel) end(t *rapid.T) {
	if rapid.Bool().Draw(t, "state first") {
		m.L.Close()
	}
	require.NoError(t, m.host.Shutdown())
	m.L.Close()
	m.release(t)
	m.release(t)
	require.Empty(t, m.driver.seen)

	stats, count := buffer.Pool(m.L).Stats(), int64(m.released+len(m.jobs))
	require.Equal(t, membuf.Stats{Handoffs: count, Releases: count, Moves: stats.Moves}, stats)
	for _, s := range m.storages {
		if s.hosted {
			require.Equal(t, []int{1, 1}, []int{s.finalized, s.frees})
		}
	}
}
