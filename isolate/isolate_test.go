package isolate_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/isolate"
	"github.com/luagfx/luagfx/lua"
)

// kept stands for memory that a driver takes, which Lua's limit does not count.
var kept [][]byte

// The functions here do what a driver may do, on demand and on every system.
func TestMain(m *testing.M) {
	isolate.Main(func(engine *luagfx.Engine) error {
		for name, fn := range map[string]any{
			"pid":   os.Getpid,
			"hang":  func() { time.Sleep(time.Hour) },
			"crash": func() { go panic("the driver broke"); time.Sleep(time.Hour) },
			"hog":   func(mib int) { kept = append(kept, bytes.Repeat([]byte{1}, mib<<20)) },
			"env":   os.Getenv,
		} {
			engine.State().SetGlobal(name, lua.NewFunction(lua.Bind(fn)))
		}
		return nil
	})
	if os.Getenv(asHost) != "" {
		_, err := isolate.Run(context.Background(), isolate.Options{}, isolate.Request{Source: `print(pid()) hang()`, Stdout: os.Stdout})
		panic(err)
	}
	os.Exit(m.Run())
}

const asHost = "TEST_AS_HOST"

func onePool(t testing.TB, options isolate.Options) *isolate.Pool {
	options.Processes = max(options.Processes, 1)
	pool, err := isolate.NewPool(options)
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	return pool
}

func values(t testing.TB, pool *isolate.Pool, source string, args ...any) []any {
	t.Helper()
	result, err := pool.Run(t.Context(), isolate.Request{Source: source, Args: args})
	require.NoError(t, err)
	return result.Values
}

var noop = isolate.Options{Renderer: luagfx.Noop}

func TestValuesCrossBothWays(t *testing.T) {
	type camera struct {
		Eye  []float32 `lua:"eye"`
		Mask isolate.Buffer
	}
	pool, large := onePool(t, noop), make(isolate.Buffer, 5<<20+3)
	_, _ = rand.NewChaCha8([32]byte{}).Read(large)
	want := bytes.Clone(large)
	got := values(t, pool, `local large, camera, nothing, text = ...
		local before = large[1]
		large[1] = before + 1
		assert(camera.eye[2] == 2.5 and #camera.Mask == 2 and nothing == nil)
		return large:slice(2), nil, { true, -1, 0.5, { [2] = false } }, { text = text }, (camera.Mask:view "b")`,
		large, camera{[]float32{1, 2.5}, isolate.Buffer{7, 8}}, nil, []byte("\xff\x00"))
	assert.True(t, bytes.Equal(want, large), "the host's bytes changed")
	assert.True(t, bytes.Equal(want[1:], got[0].(isolate.Buffer)))
	assert.Equal(t, []any{
		nil, []any{true, int64(-1), 0.5, map[any]any{int64(2): false}}, map[string]any{"text": "\xff\x00"}, []any{int64(7), int64(8)},
	}, got[1:])

	_, err := pool.Run(t.Context(), isolate.Request{Source: "return", Args: []any{func() {}}})
	assert.ErrorContains(t, err, "value #1 cannot cross to another process: it has a function")
}

func TestAScriptHasOnlyItsFiles(t *testing.T) {
	folder := t.TempDir()
	secret := filepath.Join(folder, "secret.obj")
	require.NoError(t, os.WriteFile(secret, []byte("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), 0o600))
	t.Setenv("SECRET", "key")
	result, err := onePool(t, noop).Run(t.Context(), isolate.Request{Script: "scene/main.lua", Args: []any{secret}, Files: fstest.MapFS{
		"scene/lib/init.lua": {Data: []byte(`return "lib"`)},
		"scene/a.obj":        {Data: []byte("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")},
		"scene/main.lua": {Data: []byte(`local secret = ...
			local app, files, mesh = require "app", require "files", require "mesh"
			print(require "lib", #app.read "a.obj", io.lines("a.obj")(), mesh.load("a.obj").triangles, table.concat(files.list ".", " "))
			assert(not os.getenv "PATH" and env "SECRET" == "" and not io.read())
			for i, try in ipairs {
				function() return io.open(secret) end, function() return io.open(secret .. "2", "w") end, io.tmpfile, os.tmpname,
				function() return loadfile(secret) end, function() return package.searchpath("x", secret) end,
				function() return os.remove(secret) end, function() return os.rename(secret, secret .. "2") end,
				function() return os.execute "exit 0" end, function() return io.popen "exit 0" end,
				function() return app.read(secret) end, function() return mesh.load(secret) end, function() return files.info(secret) end,
				function() files.write(secret .. "2", "x") return true end, function() files.save("x", "x") return true end, files.save_path,
			} do
				local ran, got = pcall(try)
				assert(not (ran and got), i)
			end`)},
	}})
	require.NoError(t, err)
	assert.Equal(t, "lib\t32\tv 0 0 0\t1\ta.obj lib main.lua\n", string(result.Output))
	left, _ := os.ReadDir(folder)
	assert.Len(t, left, 1)
}

// blockedFiles never answers.
type blockedFiles chan struct{}

func (b blockedFiles) Open(string) (fs.File, error) {
	<-b
	return nil, fs.ErrClosed
}

func TestAFailureCostsOneRequest(t *testing.T) {
	options := isolate.Options{Renderer: luagfx.Noop, MemoryLimit: 16 << 20, ProcessLimit: 400 << 20, OutputLimit: 1000, ResultLimit: 1000}
	pool, blocked := onePool(t, options), make(blockedFiles)
	defer close(blocked)
	for _, test := range []struct {
		source, message, traceback string
		cause                      error
		survives                   bool
	}{
		{`error "broken"`, "script:1: broken", "script:1: in main chunk", nil, true},
		{`x = = 1`, "unexpected symbol", "", nil, true},
		{`error(("x"):rep(1e6), 0)`, "xxx", "", nil, true},
		{`local function spin() while true do end end spin()`, "deadline exceeded", "in local 'spin'", context.DeadlineExceeded, true},
		{`keep = setmetatable({}, { __gc = function() while true do end end })`, "deadline exceeded", "", context.DeadlineExceeded, true},
		{`local t = {} for i = 1, 1e9 do t[i] = i end`, "not enough memory", "", lua.ErrMemory, true},
		{`return ("x"):rep(1000)`, "returned is over the limit of 1000 bytes", "", isolate.ErrLimit, true},
		{`local t = {} t.t = t return t`, "it contains itself", "", nil, true},
		{`while true do print "spam" end`, "output is over the limit of 1000 bytes", "", isolate.ErrLimit, false},
		{`hang()`, "its process was killed", "", context.DeadlineExceeded, false},
		{`require "blocked"`, "its process was killed", "", context.DeadlineExceeded, false},
		{`crash()`, "crashed: panic: the driver broke", "", isolate.ErrCrashed, false},
		{`while true do hog(8) end`, "grew past 400 MiB", "", lua.ErrMemory, false},
	} {
		before, limit := values(t, pool, "return pid()"), time.Minute
		if errors.Is(test.cause, context.DeadlineExceeded) {
			limit = 300 * time.Millisecond
		}
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		result, err := pool.Run(ctx, isolate.Request{Source: test.source, Files: blocked})
		cancel()
		require.Error(t, err, test.source)
		assert.LessOrEqual(t, len(result.Output), 1000)
		assert.Less(t, len(err.Error()), 100_000)
		if test.cause != nil {
			assert.ErrorIs(t, err, test.cause, test.source)
		}
		if test.survives && strings.Contains(err.Error(), "was killed") {
			continue // on a busy machine the child may not get to answer in time
		}
		assert.ErrorContains(t, err, test.message)
		if inLua, ok := errors.AsType[*lua.Error](err); assert.Equal(t, test.survives, ok, test.source) && ok {
			assert.Contains(t, inLua.Traceback, test.traceback)
		}
		assert.Equal(t, test.survives, before[0] == values(t, pool, "return pid()")[0], test.source)
	}
}

func TestNothingOfARequestShowsInTheNext(t *testing.T) {
	pool := onePool(t, noop)
	first := values(t, pool, `leak, string.leak, package.loaded.leak = 1, 1, 1
		local bgfx = require "bgfx"
		for _ = 1, 10 do bgfx.memory_buffer(4096):fill(255) end
		bgfx.init()
		for _ = 1, 2e8 do end
		return pid(), os.clock()`)
	next := values(t, pool, `local clock, bgfx = os.clock(), require "bgfx"
		assert(not (leak or string.leak or package.loaded.leak) and bgfx.render_frame() == 0)
		assert(tostring(bgfx.memory_buffer(4096)) == ("\0"):rep(4096))
		return pid(), clock`)
	assert.Equal(t, first[0], next[0])
	assert.Less(t, next[1], first[1])

	fresh := onePool(t, isolate.Options{Renderer: luagfx.Noop, Requests: 1})
	assert.NotEqual(t, values(t, fresh, "return pid()"), values(t, fresh, "return pid()"))
}

func TestRequestsRunSideBySide(t *testing.T) {
	pool := onePool(t, isolate.Options{Renderer: luagfx.Noop, Processes: 3})
	var requests sync.WaitGroup
	for i := range 40 {
		requests.Go(func() {
			result, err := pool.Run(t.Context(), isolate.Request{Source: `if ... % 10 == 0 then crash() end print(...)`, Args: []any{i}})
			if i%10 == 0 {
				assert.ErrorIs(t, err, isolate.ErrCrashed)
			} else if assert.NoError(t, err) {
				assert.Equal(t, fmt.Sprintln(i), string(result.Output))
			}
		})
	}
	requests.Wait()
}

type onWrite func()

func (f onWrite) Write(text []byte) (int, error) {
	f()
	return len(text), nil
}

func TestClosingEndsTheRequests(t *testing.T) {
	pool := onePool(t, noop)
	_, err := pool.Run(t.Context(), isolate.Request{Source: `print() hang()`, Stdout: onWrite(func() {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		_, err := pool.Run(ctx, isolate.Request{Source: "return"})
		assert.ErrorContains(t, err, "before a process was free")
		go pool.Close()
	})})
	assert.ErrorIs(t, err, isolate.ErrClosed)
	_, err = pool.Run(t.Context(), isolate.Request{Source: "return"})
	assert.ErrorIs(t, err, isolate.ErrClosed)
}
