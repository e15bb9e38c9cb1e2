package stdlib_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

// endlessSpaces is input that has no end, no line break and no number.
type endlessSpaces struct{}

func (endlessSpaces) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = ' '
	}
	return len(p), nil
}

func allocatedBytes() int {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.TotalAlloc)
}

func TestMemoryLimitStopsGrowthBeforeItHappens(t *testing.T) {
	const limit = 4 << 20
	sparse := filepath.Join(t.TempDir(), "sparse")
	require.NoError(t, os.WriteFile(sparse, nil, 0o600))
	require.NoError(t, os.Truncate(sparse, 64*limit))

	for _, call := range []string{
		`mega:rep(200)`,
		`table.concat(many)`,
		`many[1] = 1; table.concat(many)`,
		`table.concat(setmetatable({}, { __index = function() return mega end }), "", 1, 200)`,
		`("x"):rep(200):gsub("x", mega)`,
		`mega:gsub(".+", ("%0"):rep(200))`,
		`local function deeper() ("ab"):gsub(".", function(c) return c == "a" and mega or deeper() end) end deeper()`,
		`mega:match("." .. ("("):rep(30) .. ".*" .. (")"):rep(30))`,
		`mega:find(("."):rep(1 << 20))`,
		`("%s"):rep(200):format(table.unpack(many))`,
		`string.pack("c200000000", "")`,
		`string.pack(("z"):rep(200), table.unpack(many))`,
		`os.date(("%c"):rep(1 << 19))`,
		`package.searchpath(mega, ("?"):rep(200))`,
		`table.move(setmetatable({}, { __index = rawequal }), 1, 1 << 40, 1, {})`,
		`error(select(2, load(function() return mega end)), 0)`,
		`io.read("l")`, `io.read("a")`, `io.read(1 << 40)`, `dofile()`,
		`io.open(path):read("a")`, `dofile(path)`,
	} {
		t.Run(call, func(t *testing.T) {
			L, _ := newState(t, stdlib.Options{Stdin: endlessSpaces{}})
			L.SetGlobal("path", lua.String(sparse))
			run(t, L, `mega, many = ("x"):rep(1 << 20), {} for i = 1, 200 do many[i] = mega end`)
			L.SetMemoryLimit(limit)

			before := allocatedBytes()
			_, err := L.Run(call, "=test")
			require.EqualError(t, err, "not enough memory")
			assert.Less(t, allocatedBytes()-before, 8*limit)

			run(t, L, `collectgarbage() assert(collectgarbage("count") < 1300) assert(#(mega .. "y") > #mega)`)
		})
	}
}

func TestPiecesDoNotKeepTheirParentsAlive(t *testing.T) {
	heapInUse := func() int {
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	L, _ := newState(t, stdlib.Options{})
	before := heapInUse()
	run(t, L, `
		pieces = {}
		for _, cut in ipairs {
			function(s) return s:sub(2, 50) end,
			function(s) return s:match("x(xx)") end,
			function(s) return s:gmatch("xx")() end,
			function(s) return (string.unpack("c9", s)) end,
		} do
			pieces[#pieces + 1] = cut(("x"):rep(8 << 20))
		end
		collectgarbage()`)
	L.Collect()
	assert.Less(t, heapInUse()-before, 4<<20)
}

func TestCancellationStopsEveryLongCall(t *testing.T) {
	for _, call := range []string{
		`("a"):rep(60):find(("a*"):rep(30) .. "%f[b]")`,
		`("a"):rep(60):match(("a-"):rep(30) .. "%f[b]")`,
		`("a"):rep(60):gsub(("a?"):rep(60) .. "%f[b]", "")`,
		`("a"):rep(1 << 22):gmatch("a*b")()`,
		`("("):rep(1 << 22):find("%b()")`,
		`table.move({}, 1, math.maxinteger - 1, 1)`,
		`table.insert(setmetatable({}, { __len = function() return 1 << 62 end }), 1, 0)`,
		`table.remove(setmetatable({}, { __len = function() return 1 << 62 end }), 1)`,
		`table.sort(setmetatable({}, { __len = function() return 1 << 30 end }), getmetatable)`,
		`table.concat(setmetatable({}, { __index = function() return "" end }), "", 1, 1 << 62)`,
		`load(coroutine.wrap(function() while true do end end))`,
		`io.read("n")`,
		`os.execute("exec sleep 60")`,
		`io.popen("exec sleep 60"):read("a") os.execute("exit")`,
		`io.popen("exec sleep 60"):close()`,
	} {
		t.Run(call, func(t *testing.T) {
			L, _ := newState(t, stdlib.Options{Stdin: endlessSpaces{}})
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
			defer cancel()
			L.SetContext(ctx)
			start := time.Now()
			_, err := L.Run(call, "=test")
			require.ErrorIs(t, err, context.DeadlineExceeded)
			assert.Less(t, time.Since(start), 10*time.Second)
		})
	}
}

func TestCancelledReadLosesNoInput(t *testing.T) {
	reader, writer := io.Pipe()
	L, _ := newState(t, stdlib.Options{Stdin: reader})
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	L.SetContext(ctx)
	_, err := L.Run(`io.read()`, "=test")
	require.ErrorIs(t, err, context.DeadlineExceeded)

	go func() {
		_, err := io.WriteString(writer, "late\n")
		writer.CloseWithError(err)
	}()
	L.SetContext(context.Background())
	assert.Equal(t, "late", run(t, L, `return io.read()`).String(1))
}
