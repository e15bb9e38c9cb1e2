package buffer_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/membuf"
)

func ExampleLend() {
	L := lua.New()
	defer L.Close()
	L.SetFuncs(L.Globals(), buffer.Funcs)

	memory, pointer, _ := buffer.Lend(L, membuf.HostMemory{
		Bytes: []byte{1, 2, 3},
		Free:  func() { fmt.Println("freed") },
	})
	results, _ := L.Run("view = memory_buffer(..., 3, nil) return view[3]", "=example", pointer)
	fmt.Println(results[0])

	memory.Revoke()
	_, err := L.Run("return view[3]", "=example")
	fmt.Println(err)
	// Output:
	// 3
	// freed
	// example:1: the host has revoked this memory
}

func TestScripts(t *testing.T) {
	for _, name := range []string{"forms", "methods", "lifetime", "views", "packing"} {
		for _, stress := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s/stress=%v", name, stress), func(t *testing.T) {
				h := newHost(t)
				runFile := func(path string, args ...lua.Value) []lua.Value {
					source, err := os.ReadFile(path)
					require.NoError(t, err)
					results, err := h.Run(string(source), "@"+path, args...)
					require.NoError(t, err)
					return results
				}
				args := append([]lua.Value{h.module}, runFile("testdata/expect.lua")...)
				h.SetTracerStress(stress)
				assert.Equal(t, "ok", lua.Args(runFile("testdata/"+name+".lua", args...)).Get(1).String())
			})
		}
	}
}

func TestMemoryLimit(t *testing.T) {
	const setUp = "local b = host.memory_buffer(5 << 20) "
	for name, source := range map[string]string{
		"size":       "host.memory_buffer(1 << 30)",
		"list":       "host.memory_buffer('b 65535x', { ('x'):rep(200):byte(1, -1) })",
		"copy":       setUp + "host.memory_buffer(b:pointer(), #b)",
		"move":       setUp + "host.upload(b) b[1] = 1",
		"tostring":   setUp + "tostring(b)",
		"to_table":   setUp + "b:to_table 'b'",
		"from_table": setUp + "b:from_table('b 65535x', 1, { ('x'):rep(80):byte(1, -1) })",
		"strings":    "for i = 1, 20 do host.upload(('x'):rep(1 << 20)) end",
		"function": setUp + `local closed
			local _, why = pcall(host.memory_buffer, function() return b, #b, function() closed = true end end)
			if closed then error(why, 0) end`,
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t)
			h.SetMemoryLimit(8 << 20)
			_, err := h.run(source)
			require.EqualError(t, err, "not enough memory")
			assert.LessOrEqual(t, buffer.Pool(h.State).Stats().Bytes, 5<<20)
		})
	}
}

func TestGarbageBuffersDoNotExhaustTheLimit(t *testing.T) {
	h := newHost(t)
	h.SetMemoryLimit(8 << 20)
	_, err := h.run("for _ = 1, 50 do host.memory_buffer(1 << 20) end")
	assert.NoError(t, err)
}

func TestReadBackArrivesEvenAtTheMemoryLimit(t *testing.T) {
	h := newHost(t)
	h.SetMemoryLimit(8 << 20)
	_, err := h.run(`
		local b = host.memory_buffer(5 << 20)
		host.read_back(b, "A") host.frame()
		host.upload(b:slice(1, 1)) host.frame()
		assert(b[1] == 65 and host.frame() == "\0")
		b:close() collectgarbage() collectgarbage()
		assert(collectgarbage "count" > 0 and collectgarbage "count" < 1024)`)
	assert.NoError(t, err)
}

func TestBufferInFlightOutlivesItsFinalizerAtTheMemoryLimit(t *testing.T) {
	h := newHost(t)
	_, err := h.run(`kept = host.memory_buffer("b", { 33 }) host.upload(kept) collectgarbage()`)
	require.NoError(t, err)
	h.SetGlobal("kept", lua.Nil)
	h.SetMemoryLimit(1)
	h.Collect()
	h.SetMemoryLimit(0)
	_, err = h.run(`
		assert(host.buffer_stats().resurrections == 0 and host.buffer_stats().live == 1)
		host.frame()
		assert(host.frame() == "!" and host.buffer_stats().live == 0)`)
	assert.NoError(t, err)
}

func TestStateClosedBeforeTheRenderer(t *testing.T) {
	h := newHost(t)
	_, err := h.run(`
		host.lend "idle"
		host.upload(host.memory_buffer(host.lend "busy", 4, {}))
		host.upload(host.memory_buffer("b", { 33 }))
		host.upload "?"`)
	require.NoError(t, err)
	h.Close()
	assert.Equal(t, 1, h.frees)

	var seen string
	for _, loan := range h.recording.loans {
		seen += string(loan.Bytes)
		loan.Release()
	}
	require.NoError(t, buffer.EndFrame(h.State))
	assert.Equal(t, "busy!?", seen)
	assert.Equal(t, 2, h.frees)
	assert.Equal(t, membuf.Stats{Handoffs: 2, Releases: 2}, buffer.Pool(h.State).Stats())
}

func TestGoSideConstructors(t *testing.T) {
	h := newHost(t)
	require.NoError(t, h.Protect(func() {
		data := []byte("abcd")
		args := lua.Args{buffer.Slice(h.State, buffer.Adopt(h.State, data), 1, 2), buffer.OfString(h.State, lua.String("text"))}
		assert.Same(t, &data[1], &buffer.Bytes(args, 1)[0])
		assert.True(t, buffer.Check(args, 2).ReadOnly())

		pointer, err := buffer.Check(args, 1).Pointer(0)
		require.NoError(t, err)
		args = lua.Args{buffer.PointerValue(pointer)}
		copy(buffer.PointerWritable(args, 1, 1, 1), "X")
		assert.Equal(t, "bX", string(buffer.PointerBytes(args, 1, 2)))
	}))
}

// The allocations that each statement may make, once the pool is warm.
func TestAllocations(t *testing.T) {
	for statement, want := range map[string]float64{
		"b[1] = b[2] + b:refs() + #b":        0,
		"b:write('ffd', 1, b:read('ffd'))":   0,
		"b:pointer(2) b:copy(1, 'ab')":       0,
		"host.upload(b) host.upload 'text'":  0,
		"host.memory_buffer('fffd', vertex)": 1,
		"b:slice(2)":                         1,
	} {
		const repeats = 5000
		h := newHost(t)
		results, err := h.run(fmt.Sprintf(`local b, vertex = host.memory_buffer(16), { 1, 2, 3, 4 }
			return function() for _ = 1, %d do %s end host.frame() end`, repeats, statement))
		require.NoError(t, err)
		h.NewRef(results[0])
		loop := func() {
			_, err := h.Call(results[0])
			require.NoError(t, err)
		}
		for range 3 {
			loop()
		}
		assert.InDelta(t, want, testing.AllocsPerRun(3, loop)/repeats, 0.1, statement)
	}
}

func BenchmarkPack(b *testing.B) {
	h := newHost(b)
	results, err := h.run(`local list = {}
		for i = 0, 999 do table.move({ i * 0.5, i * 0.25, -i, 0xff000000 | i }, 1, 4, #list + 1, list) end
		return function() host.memory_buffer("fffd", list):close() end`)
	require.NoError(b, err)
	for b.Loop() {
		_, err = h.Call(results[0])
	}
	require.NoError(b, err)
}
