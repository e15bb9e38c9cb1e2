package tests

import (
	"errors"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/membuf"
)

var corpus = os.Getenv("LUAGFX_CORPUS")

// newEngine returns a headless engine that hides no fault: OpenGL's debug reports are errors, and
// freed storage is overwritten.
func newEngine(t *testing.T, config luagfx.Config) *luagfx.Engine {
	t.Helper()
	if config.Renderer == luagfx.OpenGL && !withOpenGL {
		t.Skip("built without cgo, so there is no OpenGL driver")
	}
	config.Headless, config.Debug = true, true
	engine, err := luagfx.New(config)
	require.NoError(t, err)
	buffer.Configure(engine.State(), membuf.Options{Poison: true})
	t.Cleanup(func() { assert.NoError(t, engine.Close()) })
	return engine
}

func requireRan(t *testing.T, err error) {
	t.Helper()
	if failure := (*lua.Error)(nil); errors.As(err, &failure) {
		t.Fatalf("%v\n%s", err, failure.Traceback)
	}
	require.NoError(t, err)
}
