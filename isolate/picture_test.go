//go:build cgo && linux

package isolate_test

import (
	"context"
	"image"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/isolate"
	"github.com/luagfx/luagfx/samples"
)

func inProcess(t testing.TB, request isolate.Request) image.Image {
	engine, err := luagfx.New(luagfx.Config{Headless: true, Width: request.Width, Height: request.Height, Frames: request.Frames, Screenshot: true})
	require.NoError(t, err)
	defer engine.Close()
	_, err = engine.RunFS(request.Files, request.Script)
	require.NoError(t, err)
	picture, err := engine.Screenshot()
	require.NoError(t, err)
	return picture
}

var cubes = isolate.Request{Files: samples.Files, Script: "samples/cubes.lua", Width: 256, Height: 256, Frames: 1, Screenshot: true, DiscardValues: true}

func TestPicturesEqualThoseOfAnOrdinaryRun(t *testing.T) {
	pool, request := onePool(t, isolate.Options{PixelLimit: 400 * 300}), cubes
	var times []float64
	request.Width, request.Height, request.Frames = 400, 300, 3
	request.OnFrame = func(_ *image.NRGBA, time float64) error {
		times = append(times, 60*time)
		return nil
	}
	result, err := pool.Run(t.Context(), request)
	require.NoError(t, err)
	assert.True(t, assert.ObjectsAreEqual(inProcess(t, request), result.Picture))
	assert.InDeltaSlice(t, []float64{0, 1, 2}, times, 1e-9)

	result, err = pool.Run(t.Context(), isolate.Request{Width: 400, Height: 300, Screenshot: true, Source: `
		local bgfx = require "bgfx" bgfx.init() bgfx.frame()`})
	require.NoError(t, err)
	for i, level := range result.Picture.Pix {
		if level != 0 && i%4 != 3 {
			t.Fatalf("byte %d of a frame that nothing was drawn in is %d", i, level)
		}
	}

	_, err = pool.Run(t.Context(), isolate.Request{Screenshot: true, Source: `require("app").run { width = 401, height = 300 }`})
	assert.ErrorIs(t, err, isolate.ErrLimit)
	_, err = pool.Run(t.Context(), isolate.Request{Screenshot: true, Source: `local drawn = false`})
	assert.ErrorContains(t, err, "there is no picture")
}

func TestTheDriverCannotTakeTheHostAlong(t *testing.T) {
	pool := onePool(t, isolate.Options{Env: []string{"LIBGL_ALWAYS_SOFTWARE=1", "GALLIUM_DRIVER=llvmpipe"}})
	compute := func(limit time.Duration, groups int, shader string) error {
		values(t, pool, "return") // the limit is not for starting
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		defer cancel()
		_, err := pool.Run(ctx, isolate.Request{Args: []any{groups, shader}, Source: `local bgfx, groups, shader = require "bgfx", ...
			bgfx.init()
			bgfx.set_buffer(0, bgfx.create_dynamic_index_buffer(4, "drw"), "rw")
			bgfx.dispatch(0, bgfx.create_program(bgfx.create_shader(
				"layout(local_size_x = 1) in; layout(std430, binding = 0) buffer Data { uint data[]; };" .. shader)), groups, groups)
			for _ = 1, 3 do bgfx.frame() end`})
		return err
	}
	err := compute(time.Minute, 1, `shared uint s[4]; void main() { s[data[0] + 400000000u] = 1u; barrier(); data[1] = s[data[2]]; }`)
	assert.ErrorIs(t, err, isolate.ErrCrashed)
	assert.ErrorContains(t, err, "the graphics driver")
	err = compute(time.Second, 10000, `void main() { for (int i = 0; i < 60000; i++) data[1] = data[1] * 3u + uint(i); }`)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.NoError(t, compute(time.Minute, 1, `void main() { data[0] = 1u; }`))
}

func BenchmarkPicture(b *testing.B) {
	b.Run("in process", func(b *testing.B) {
		for b.Loop() {
			inProcess(b, cubes)
		}
	})
	pool := onePool(b, isolate.Options{})
	values(b, pool, "return")
	b.Run("isolated", func(b *testing.B) {
		for b.Loop() {
			_, err := pool.Run(b.Context(), cubes)
			require.NoError(b, err)
		}
	})
}

func BenchmarkRequest(b *testing.B) {
	pool := onePool(b, noop)
	for name, arg := range map[string]isolate.Buffer{"empty": {}, "32 MiB there and back": make(isolate.Buffer, 32<<20)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				values(b, pool, "return ...", arg)
			}
		})
	}
}
