package main

import (
	"archive/zip"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// build returns the program, having removed the project.
func build(t *testing.T, project string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "the gäme.exe")
	got := runIn(t, project, "build", ".", "-o", program)
	require.Zero(t, got.status, got.stderr)
	require.NoError(t, os.RemoveAll(project))
	return program
}

func asProgram(cmd *exec.Cmd, program string) *exec.Cmd {
	cmd.Path = program
	return cmd
}

// keepSavesIn returns the folder that will hold the save folders.
func keepSavesIn(cmd *exec.Cmd, home string) string {
	cmd.Env = append(cmd.Env, "XDG_DATA_HOME="+home, "AppData="+home, "HOME="+home)
	if runtime.GOOS == "darwin" {
		home = filepath.Join(home, "Library", "Application Support")
	}
	return filepath.Join(home, "luagfx")
}

func folderOf(t *testing.T, files map[string]string) string { return command(t, files).Dir }

func TestABuiltProgramReadsItsOwnFiles(t *testing.T) {
	project := map[string]string{
		"main.lua": `local files = require "files"
			package.path = "vendor/?.lua;" .. package.path
			local file = assert(io.open "./data/a.txt")
			file:seek("set", 1)
			local model = require("mesh").load "data/one.obj"
			print(require "lib.near", (require "far"), dofile "lib/near.lua", file:read "a", require("app").read "data/a.txt",
				model.triangles, model.parts[1].material.name, table.concat(files.list "data", ","), #arg, ...)
			files.save("runs", (files.load "runs" or "") .. "x")
			print(files.load "runs", (io.open("lib/near.lua", "w")))`,
		"lib/near.lua": "return 'near'", "vendor/far.lua": "return 'far'", "data/a.txt": "text",
		"data/one.obj": "mtllib one.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "data/one.mtl": "newmtl red\nKd 1 0 0\n",
	}
	decoys := map[string]string{}
	for name := range project {
		decoys[name] = "error 'a decoy'"
	}
	const read = "near\tfar\tnear\text\ttext\t1\tred\ta.txt,one.mtl,one.obj\t4\t--level\t3\t-h\t--frames\n"
	folder, home := folderOf(t, project), t.TempDir()

	cmd := command(t, nil, "run", folder, "--level", "3", "-h", "--frames")
	saves := keepSavesIn(cmd, home)
	assert.Equal(t, outcome{0, read + "x\tnil\n", ""}, finish(t, cmd))

	cmd = asProgram(command(t, decoys, "--level", "--frames=2", "3", "--headless", "-h", "--", "--frames"), build(t, folder))
	keepSavesIn(cmd, home)
	cmd.Env = append(cmd.Env, "LUA_INIT=error()", "LUA_PATH=?.lua")
	assert.Equal(t, outcome{0, read + "xx\tnil\n", ""}, finish(t, cmd))
	assert.FileExists(t, filepath.Join(saves, filepath.Base(folder), "runs"))
}

func TestWhatGoesIntoABuild(t *testing.T) {
	project := folderOf(t, map[string]string{
		"main.lua": "print()", "skins/golden/a.png": "png", ".env": "", "art/.git/x": "", "checks/a_test.lua": "", "checks/golden/a.png": "",
	})
	got := runIn(t, project, "build", ".", "-o", "first")
	assert.Contains(t, got.stdout, "3  skins/golden/a.png\n")
	assert.Contains(t, got.stdout, "left out  checks/golden (golden images)\n")

	require.NoError(t, os.Chtimes(filepath.Join(project, "main.lua"), time.Time{}, time.Unix(1e9, 0)))
	for range 2 {
		require.Zero(t, runIn(t, t.TempDir(), "build", project, "-o", filepath.Join(project, "second")).status)
	}
	assert.True(t, contentsOf(t, project, "first") == contentsOf(t, project, "second"), "the same input gave other bytes")

	archive, err := zip.OpenReader(filepath.Join(project, "second"))
	require.NoError(t, err)
	defer archive.Close()
	var names []string
	for _, file := range archive.File {
		names = append(names, file.Name)
	}
	assert.Equal(t, []string{"art/", "checks/", "main.lua", "skins/", "skins/golden/", "skins/golden/a.png", "luagfx-licenses.txt"}, names)
	notices, err := fs.ReadFile(archive, "luagfx-licenses.txt")
	require.NoError(t, err)
	assert.Contains(t, string(notices), "The luagfx authors")

	for line, want := range map[string]string{
		"build . -o main.lua":                  "is not a built program",
		"build skins -o third":                 "not a folder with a main.lua",
		"build . -o absent/third":              `no folder "absent"`,
		"build . -o third --runtime main.lua":  "not a luagfx command",
		"build . -o third --runtime first":     "is a built program",
		"build . -o third --runtime elsewhere": "elsewhere",
	} {
		got := runIn(t, project, strings.Fields(line)...)
		assert.Equal(t, 1, got.status, line)
		assert.Contains(t, got.stderr, want)
	}
	assert.NoFileExists(t, filepath.Join(project, "third"))
}

func TestBuildFollowsOnlyLinksWithinTheFolder(t *testing.T) {
	for target, want := range map[string]string{
		"data": "1  link/a\n", "data/a": "1  link\n", "..": "leads outside", t.TempDir(): "leads outside", "absent": "leads nowhere", ".": "holds it",
	} {
		project := folderOf(t, map[string]string{"main.lua": "", "data/a": "x"})
		if err := os.Symlink(target, filepath.Join(project, "link")); err != nil || runtime.GOOS == "windows" {
			t.Skip("no symbolic links here")
		}
		got := runIn(t, project, "build", ".", "-o", "game")
		assert.Contains(t, got.stdout+got.stderr, want)
	}
}

func TestABuiltProgramLogsItsError(t *testing.T) {
	program := build(t, folderOf(t, map[string]string{"main.lua": "require('files').identify 'Rocks'\nerror 'boom'"}))
	cmd := asProgram(command(t, nil, "--headless"), program)
	log := filepath.Join(keepSavesIn(cmd, t.TempDir()), "Rocks", "error.log")
	got := finish(t, cmd)
	assert.Equal(t, 1, got.status)
	assert.Contains(t, got.stderr, log)
	assert.Contains(t, contentsOf(t, log), "main.lua:2: boom\nstack traceback:")

	assert.Equal(t, 2, finish(t, asProgram(command(t, nil, "--frames", "x"), program)).status)
	assert.Contains(t, finish(t, asProgram(command(t, nil, "--licenses"), program)).stdout, "Permission is hereby granted")
}

func TestEachTestHasAnEmptySaveFolder(t *testing.T) {
	cmd := command(t, map[string]string{"a_test.lua": `local files, test = require "files", require "test"
		for _, name in ipairs { "one", "two" } do
			test.case(name, function() test.equal(files.load "score", nil) files.save("score", "1") end)
		end`}, "test")
	saves := keepSavesIn(cmd, t.TempDir())
	assert.Contains(t, finish(t, cmd).stdout, "2 passed")
	assert.NoDirExists(t, saves)
}
