package tests

import (
	"flag"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/internal/picture"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/samples"
)

var update = flag.Bool("update", false, "rewrite the golden images that do not match")

// Enough frames for a read-back to arrive and for buffers to be released and reused.
const sampleFrames = 6

// runSample starts a sample at another size than that of its golden image, so that it also has to
// survive a resize.
func runSample(t *testing.T, sample samples.Sample, renderer luagfx.Renderer) (engine *luagfx.Engine, multisampled bool) {
	t.Helper()
	engine = newEngine(t, luagfx.Config{Renderer: renderer, Width: 90, Height: 60, Frames: sampleFrames, Screenshot: true, SaveRoot: t.TempDir()})
	engine.State().SetGlobal("resize", lua.NewFunction(func(L *lua.State, _ lua.Args) lua.Value {
		engine.Windows()[0].Post(window.Event{Kind: window.Resize, Width: 320, Height: 180})
		multisampled = engine.Renderer().Caps().Limits.Samples >= 4
		return L.Return()
	}))
	_, err := engine.RunString("resize", `
		local bgfx = require "bgfx"
		local frame = bgfx.frame
		function bgfx.frame() resize() return frame() end`)
	requireRan(t, err)
	_, err = engine.RunFS(samples.Files, sample.Script())
	if err != nil && strings.Contains(err.Error(), "this sample needs") && os.Getenv("GALLIUM_DRIVER") != "" {
		t.Skip(err)
	}
	requireRan(t, err)
	require.Equal(t, sampleFrames, engine.Frames())
	return engine, multisampled
}

func screenshot(t *testing.T, engine *luagfx.Engine) image.Image {
	t.Helper()
	frame, err := engine.Screenshot()
	require.NoError(t, err)
	return frame
}

func TestSamples(t *testing.T) {
	require.GreaterOrEqual(t, len(samples.List()), 10)
	for _, sample := range samples.List() {
		t.Run(sample.Name+"/noop", func(t *testing.T) { runSample(t, sample, luagfx.Noop) })
		t.Run(sample.Name+"/gl", func(t *testing.T) {
			engine, multisampled := runSample(t, sample, luagfx.OpenGL)
			frame, golden := screenshot(t, engine), filepath.Join("golden", sample.Name+".png")
			assert.Greater(t, picture.Coverage(frame), 0.15, "too little of the frame is drawn")
			if multisampled {
				assert.NoError(t, picture.CheckGolden(golden, frame, *update))
			} else {
				assert.NoError(t, picture.CheckRoughly(golden, frame))
			}
		})
	}
}
