package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/annotations"
)

// runIn runs the command in a folder that outlasts it.
func runIn(t *testing.T, folder string, args ...string) outcome {
	t.Helper()
	cmd := command(t, nil, args...)
	cmd.Dir = folder
	return finish(t, cmd)
}

func newProject(t *testing.T) (folder string) {
	t.Helper()
	folder = filepath.Join(t.TempDir(), "my games", "première")
	got := runIn(t, t.TempDir(), "init", folder)
	require.Zero(t, got.status, got.stderr)
	return folder
}

func contentsOf(t *testing.T, path ...string) string {
	t.Helper()
	contents, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(contents)
}

func TestInitGivesTheEditorEveryModule(t *testing.T) {
	project := newProject(t)
	assert.Contains(t, contentsOf(t, project, ".luarc.json"), `"workspace.library": [".luagfx"]`)
	want, err := fs.Glob(annotations.Files, "*")
	require.NoError(t, err)
	got, err := fs.Glob(os.DirFS(filepath.Join(project, ".luagfx")), "*")
	require.NoError(t, err)
	assert.Equal(t, want, got)
	assert.Contains(t, got, "bgfx.lua")
}

func TestInitNeverOverwrites(t *testing.T) {
	cmd := command(t, map[string]string{"main.lua": "mine", ".luagfx/bgfx.lua": ""}, "init", ".")
	require.NoError(t, os.Symlink("elsewhere", filepath.Join(cmd.Dir, ".luarc.json")))
	got := finish(t, cmd)
	require.Zero(t, got.status, got.stderr)
	assert.Contains(t, got.stdout, "kept  main.lua (already exists)\nwrote main_test.lua\n")
	assert.Equal(t, "mine", contentsOf(t, cmd.Dir, "main.lua"))
	assert.Empty(t, contentsOf(t, cmd.Dir, ".luagfx", "bgfx.lua"))
	assert.NoFileExists(t, filepath.Join(cmd.Dir, "elsewhere"))

	got = runIn(t, cmd.Dir, "init", "main.lua")
	assert.Equal(t, 1, got.status)
	assert.Contains(t, got.stderr, "main.lua")
	assert.Equal(t, "mine", contentsOf(t, cmd.Dir, "main.lua"))
}
