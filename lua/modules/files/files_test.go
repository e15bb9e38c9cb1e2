package files_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/lua/modules/files"
	"github.com/luagfx/luagfx/lua/modules/internal/scripttest"
	"github.com/luagfx/luagfx/lua/stdlib"
)

// newEngine moves to an empty working directory.
func newEngine(t *testing.T, config luagfx.Config) *luagfx.Engine {
	helpers, err := filepath.Abs("../internal/scripttest")
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	config.Renderer, config.SaveRoot, config.Stdlib.Modules = luagfx.Noop, "saves", []fs.FS{os.DirFS(helpers)}
	engine, err := luagfx.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, engine.Close()) })
	return engine
}

func TestScript(t *testing.T) {
	script, err := filepath.Abs("testdata/files_test.lua")
	require.NoError(t, err)
	engine := newEngine(t, luagfx.Config{})
	scripttest.Describe(engine.State(), files.Module)
	_, err = engine.RunFile(script)
	require.NoError(t, err)
	assert.FileExists(t, "saves/files_test/slots/one.txt")
	assert.FileExists(t, "saves/Other Game/score")
}

func TestASandboxReachesOnlyItsOwnFiles(t *testing.T) {
	engine := newEngine(t, luagfx.Config{Stdlib: stdlib.Options{Libraries: stdlib.Sandbox}})
	_, err := engine.RunFS(fstest.MapFS{"levels/1.txt": {}, "main.lua": {Data: []byte(`
		local check, files, image = require "check", require "files", require "image"
		check.is(files.list "levels", { "1.txt" })
		for _, f in ipairs { files.save, files.load, files.save_path, files.write, files.make_folder, files.list, files.info, image.load } do
			check.refused("permission denied", f, "name", "contents")
		end
		check.refused("permission denied", files.list, "..")
		check.refused("permission denied", image.save, image.new(1, 1), "a.png")`)}}, "main.lua")
	require.NoError(t, err)
	made, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Empty(t, made)
}
