package image_test

import (
	"image/color"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/internal/picture"
	"github.com/luagfx/luagfx/lua/modules/image"
	"github.com/luagfx/luagfx/lua/modules/internal/scripttest"
)

func TestScript(t *testing.T) {
	here, err := os.Getwd()
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	config := luagfx.Config{Renderer: luagfx.Noop, MemoryLimit: 64 << 20}
	config.Stdlib.Modules = []fs.FS{os.DirFS(filepath.Join(here, "../internal/scripttest"))}
	engine, err := luagfx.New(config)
	require.NoError(t, err)
	defer engine.Close()
	scripttest.Describe(engine.State(), image.Module)
	_, err = engine.RunFile(filepath.Join(here, "testdata/image_test.lua"))
	require.NoError(t, err)

	// Another decoder sees the same.
	for name, want := range map[string]color.Color{
		"RGBA8.png": color.NRGBA{1, 2, 254, 3}, "RGBA16.png": color.NRGBA64{1, 258, 65534, 3}, "light.png": color.NRGBA64{0, 48192, 65535, 32768},
	} {
		saved, err := picture.Load(name)
		require.NoError(t, err)
		assert.Equal(t, want, saved.At(2, 1), name)
	}
}
