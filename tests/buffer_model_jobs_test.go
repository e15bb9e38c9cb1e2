package tests

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/jobs"
	"github.com/luagfx/luagfx/lua/stdlib"
	"github.com/luagfx/luagfx/membuf"
)

// modelJob is a job that holds a buffer until its gate is opened.
type modelJob struct {
	modelHandoff
	name string
	gate chan struct{}
}

func (m *bufferModel) installJobs() {
	gate := &lua.Module{Name: "gate", Funcs: []lua.Func{{Name: "pass", Fn: func(L *lua.State, args lua.Args) lua.Value {
		gate, _ := m.gates.Load(args.String(1))
		select {
		case <-gate.(chan struct{}):
		case <-L.Context().Done():
		}
		return lua.Nil
	}}}}
	jobs.Install(m.L, jobs.Config{Cores: 3, Modules: []string{"bgfx"}, Open: func(worker *lua.State) {
		stdlib.Open(worker, stdlib.Options{})
		bgfx.Install(worker, bgfx.Config{})
		worker.Preload(gate)
	}})
}

func (m *bufferModel) writeInEach(t *rapid.T) {
	view := m.pick(t)
	offset, size := view.drawRange(t)
	data, reason := m.freshBytes(size), m.unwritable(view, view.start, view.end-view.start)
	if view.open && reason != nil {
		reason = membuf.ErrReadOnly
	}
	target := rapid.SampledFrom([]string{"%s", `%s:view "b"`}).Draw(t, "target")
	if m.try(t, reason, fmt.Sprintf(`local target, data = `+target+`, ...
		jobs.each(#data, function(first, last) for i = first, last do target[%d + i] = data:byte(i) end end)`, view.name, offset),
		lua.String(string(data))) {
		copy(view.storage.bytes[view.start+offset:], data)
	}
}

// startJob starts one that reads its buffer both before and after whatever the script does meanwhile.
func (m *bufferModel) startJob(t *rapid.T) {
	view := m.pick(t)
	m.started++
	job := modelJob{modelHandoff{view, bytes.Clone(view.storage.bytes[view.start:view.end])}, fmt.Sprint("job", m.started), make(chan struct{})}
	m.gates.Store(job.name, job.gate)
	if m.try(t, view.unusable(), fmt.Sprintf(`%s = jobs.start(function(input)
		local before, output = tostring(input), bgfx.memory_buffer(#input)
		require("gate").pass "%[1]s"
		output:copy(1, input)
		return output, before
	end, %s)`, job.name, view.name)) {
		m.jobs = append(m.jobs, job)
	}
}

func (m *bufferModel) endJob(t *rapid.T) modelJob {
	if len(m.jobs) == 0 {
		t.Skip()
	}
	at := rapid.IntRange(0, len(m.jobs)-1).Draw(t, "job")
	job := m.jobs[at]
	m.jobs = slices.Delete(m.jobs, at, at+1)
	m.released++
	return job
}

func (m *bufferModel) waitForJob(t *rapid.T) {
	job := m.endJob(t)
	close(job.gate)
	before := m.run(t, fmt.Sprintf("local before; %s, before = %s:wait(); %[2]s = nil; return before", m.nextName(), job.name))
	require.Equal(t, string(job.bytes), before.String(1))
	returned := &modelStorage{bytes: job.bytes}
	m.storages = append(m.storages, returned)
	m.addView(returned, 0, len(job.bytes))
}

func (m *bufferModel) cancelJob(t *rapid.T) {
	form := rapid.SampledFrom([]string{"%s:cancel()", "local _ <close> = %s", "%s = nil collectgarbage()"}).Draw(t, "form")
	m.run(t, fmt.Sprintf(form, m.endJob(t).name))
	// Cancelling does not wait long for a worker that a busy machine holds up.
	for start := time.Now(); buffer.Pool(m.L).Stats().Releases < int64(m.released) && time.Since(start) < time.Minute; {
		time.Sleep(time.Millisecond)
		buffer.Settle(m.L)
	}
}
