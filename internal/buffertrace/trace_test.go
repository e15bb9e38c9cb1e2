package buffertrace_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/internal/buffertrace"
)

func start(t *testing.T) (*luagfx.Engine, *buffertrace.Trace) {
	t.Helper()
	engine, err := luagfx.New(luagfx.Config{Renderer: luagfx.Noop})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, engine.Close()) })
	trace := buffertrace.Start(engine.State())
	run(t, engine, "setup", `bgfx = require "bgfx" bgfx.init {} collectgarbage "stop"`)
	return engine, trace
}

func run(t *testing.T, engine *luagfx.Engine, name, source string) {
	t.Helper()
	_, err := engine.RunString(name, source)
	require.NoError(t, err)
}

type chromeEvent struct {
	Name, Ph string
	ID       int
	Args     struct {
		Frame int
		Freed int `json:"freed_in_frame"`
		At    string
	}
}

func eventsOf(t *testing.T, trace *buffertrace.Trace) []chromeEvent {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, trace.WriteChrome(&file))
	var parsed struct{ TraceEvents []chromeEvent }
	require.NoError(t, json.Unmarshal(file.Bytes(), &parsed))
	return parsed.TraceEvents
}

func TestTheLifeOfADroppedBuffer(t *testing.T) {
	engine, trace := start(t)
	run(t, engine, "a", `bgfx.frame()
		local function drop() local b = bgfx.memory_buffer(60)
			bgfx.create_index_buffer(b) end
		drop() collectgarbage() bgfx.frame() bgfx.frame() collectgarbage()
		kept = bgfx.memory_buffer(8)
		bgfx.create_index_buffer(kept) kept[1] = 1
		do local closed <close> = bgfx.memory_buffer(2) bgfx.create_index_buffer(closed) end`)
	trace.NoteSurvivors(true)
	assert.Equal(t, `Buffers: made 3, handoffs 3, releases 1, resurrections 1, copies 1
  made at  buffers  bytes  handoffs  releases  resurrections  copies  the first one, by frame
  a:2      1        60     1         1         1              0       2: made, handoff, resurrection; 3: release; 4: freed
  a:5      1        8      1         0         0              1       4: made, handoff, copy
  a:7      1        2      1         0         0              0       4: made, handoff, closed
Still alive at exit:
  made at  buffers  bytes  in frames
  a:5      1        8      4
`, trace.Summary())

	var life []string
	for _, e := range eventsOf(t, trace) {
		if e.ID == 1 {
			life = append(life, strings.TrimSpace(fmt.Sprintf("%s %s %d %s", e.Ph, e.Name, e.Args.Frame+e.Args.Freed, e.Args.At)))
		}
	}
	assert.Equal(t, []string{"b a:2 2", "n handoff 2 a:3", "n resurrection 2", "n release 3", "e a:2 4"}, life)
}

func TestNamesStayText(t *testing.T) {
	engine, trace := start(t)
	const name = "\"}],\\\n\t\x1b[2J"
	run(t, engine, name, "bgfx.memory_buffer(1)")
	events := eventsOf(t, trace)
	assert.Equal(t, name+":1", events[len(events)-1].Name)
	assert.Contains(t, trace.Summary(), `  "\"}],\\\n\t\x1b[2J:1"  1 `)
}

func TestALongRunKeepsTotalsButNotMemory(t *testing.T) {
	engine, trace := start(t)
	run(t, engine, "old", `collectgarbage "restart" kept = bgfx.memory_buffer(1)`)
	heapAfter := func(buffers int) int {
		run(t, engine, "a", fmt.Sprintf("for _ = 1, %d do local _ <close> = bgfx.memory_buffer(1) end collectgarbage()", buffers))
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	full := heapAfter(buffertrace.MaxEvents)
	assert.Less(t, heapAfter(2*buffertrace.MaxEvents), full+1<<20)
	assert.Contains(t, trace.Summary(), fmt.Sprint("made ", 3*buffertrace.MaxEvents+1))

	open := map[int]string{}
	for _, e := range eventsOf(t, trace) {
		switch e.Ph {
		case "b":
			open[e.ID] = e.Name
		case "e":
			require.NotEmpty(t, open[e.ID], "an end without a beginning")
			delete(open, e.ID)
		}
	}
	assert.Equal(t, map[int]string{1: "old:1"}, open)
}
