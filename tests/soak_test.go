package tests

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/noop"
	"github.com/luagfx/luagfx/gfx/opengl"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/math3d"
	"github.com/luagfx/luagfx/lua/stdlib"
)

var long = flag.Bool("long", false, "run the soak and the forced collections at full length")

// counting is a driver that can be asked to count the device's objects at the end of a frame.
type counting struct {
	driver.Driver
	count   func() int // if not nil
	objects int
}

func (d *counting) Present() {
	if d.count != nil {
		d.objects = d.count()
	}
	d.Driver.Present()
}

// footprint is what a process holds after all that the script dropped has been collected.
type footprint struct{ LuaBytes, GoBytes, ResidentBytes, Buffers, Handles, GLObjects, Goroutines int }

// residentBytes is 0 where there is no /proc.
func residentBytes() int {
	statm, _ := os.ReadFile("/proc/self/statm")
	var total, resident int
	_, _ = fmt.Sscan(string(statm), &total, &resident)
	return resident * os.Getpagesize()
}

func TestSoak(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector's memory would hide ours")
	}
	noopFrames, glFrames := 6000, 200
	if *long {
		noopFrames, glFrames = 100_000, 10_000
	}
	t.Run("noop", func(t *testing.T) { soak(t, noop.New(), noopFrames, nil) })
	t.Run("gl", func(t *testing.T) {
		if !withOpenGL {
			t.Skip("built without cgo, so there is no OpenGL driver")
		}
		device, err := opengl.New(opengl.Options{Debug: true})
		require.NoError(t, err)
		soak(t, device, glFrames, countGLObjects)
	})
}

func soak(t *testing.T, device driver.Driver, frames int, countObjects func() int) {
	L, counter := lua.New(), &counting{Driver: device}
	defer L.Close()
	stdlib.Open(L, stdlib.Options{})
	math3d.Install(L)
	// Under these limits the run ends early unless the collector keeps up by itself between the readings.
	L.SetMemoryLimit(32 << 20)
	host := bgfx.Install(L, bgfx.Config{MemoryLimit: 32 << 20, NewDriver: func(string, driver.Window) (driver.Driver, error) { return counter, nil }})
	_, err := L.Run(`draw, settle = dofile "soak.lua"`, "=soak")
	requireRan(t, err)

	// A multiple of 20 frames ends with the same kind of frame buffer.
	stretch := (frames/5 + 19) / 20 * 20
	read := func() footprint {
		_, err := L.Call(L.Global("draw"), lua.Int(int64(stretch)))
		requireRan(t, err)
		results, err := L.Call(L.Global("settle"))
		requireRan(t, err)
		require.NoError(t, host.Renderer().Wait())
		counter.count = countObjects
		_, err = L.Run(`require("bgfx").frame()`, "=count")
		requireRan(t, err)
		require.NoError(t, host.Renderer().Wait())
		counter.count = nil

		debug.FreeOSMemory()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		now := footprint{
			int(lua.Args(results).Int(1)), int(memory.HeapAlloc), residentBytes(),
			int(lua.Args(results).Int(2)), L.WrappedObjects(), counter.objects, runtime.NumGoroutine(),
		}
		t.Logf("frame %d: %+v", host.Renderer().FrameNumber(), now)
		return now
	}
	read() // pools and caches fill
	first := read()
	require.Equal(t, countObjects != nil, first.GLObjects > 0)
	for range 3 {
		now := read()
		assert.Equal(t, []int{0, first.Handles, first.GLObjects}, []int{now.Buffers, now.Handles, now.GLObjects})
		assert.LessOrEqual(t, now.Goroutines, first.Goroutines)
		assert.Less(t, now.LuaBytes, first.LuaBytes+64<<10)
		assert.Less(t, now.GoBytes, first.GoBytes+2<<20)
		assert.Less(t, now.ResidentBytes, first.ResidentBytes+32<<20)
	}
	require.NoError(t, host.Shutdown())
}
