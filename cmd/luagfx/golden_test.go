//go:build cgo

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestANewProjectsTestsPassAndCanFail(t *testing.T) {
	project := newProject(t)
	got := runIn(t, project, "test")
	assert.Zero(t, got.status, got.stdout)
	assert.Contains(t, got.stdout, "2 passed, 0 failed")

	broken := strings.Replace(contentsOf(t, project, "main.lua"), "world:draw(0)", `_G[{}] = require("bgfx").memory_buffer(1)`, 1)
	require.NoError(t, os.WriteFile(filepath.Join(project, "main.lua"), []byte(broken), 0o600))
	assert.Contains(t, runIn(t, project, "test").stdout, "0 passed, 2 failed")
}

func TestGoldenImages(t *testing.T) {
	project := newProject(t)
	golden := filepath.Join(project, "checks", "golden", "cube")
	require.NoError(t, os.Mkdir(filepath.Join(project, "checks"), 0o700))
	check := func(steps string, status int, want string, flags ...string) {
		t.Helper()
		source := testPrelude + "test.play '../main.lua' " + steps + " test.golden 'cube'"
		require.NoError(t, os.WriteFile(filepath.Join(project, "checks", "a_test.lua"), []byte(source), 0o600))
		got := runIn(t, project, append([]string{"test", "--size=640x360", "checks"}, flags...)...)
		assert.Equal(t, status, got.status, got.stdout)
		assert.Contains(t, filepath.ToSlash(got.stdout), want)
	}

	check("test.frames(1)", 1, "store it with --update")
	assert.NoFileExists(t, golden+".png")
	check("test.frames(1)", 0, "wrote checks/golden/cube.png", "--update")
	stored := contentsOf(t, golden+".png")
	check("test.frames(1) test.stop() test.equal(test.pixel(639, 0), { 0x20, 0x26, 0x30 })", 0, "1 passed")
	check("test.frames(1) test.pixel(640, 0)", 1, "outside the 640x360 picture")

	check("test.frames(40)", 1, "the difference in checks/golden/cube.diff.png")
	assert.Equal(t, stored, contentsOf(t, golden+".png"))
	assert.FileExists(t, golden+".diff.png")
	actual := contentsOf(t, golden+".actual.png")

	check("test.frames(40)", 0, "wrote", "--update")
	assert.Equal(t, actual, contentsOf(t, golden+".png"))
	assert.NoFileExists(t, golden+".actual.png")
	assert.NoFileExists(t, golden+".diff.png")
	check("test.frames(1) test.golden 'cube' test.frames(40)", 1, "the same name for another picture", "--update")
}
