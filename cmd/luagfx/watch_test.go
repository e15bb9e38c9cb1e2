package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// save replaces a file in the command's folder, as most editors do.
func save(t *testing.T, cmd *exec.Cmd, name, contents string) {
	t.Helper()
	path := filepath.Join(cmd.Dir, name)
	require.NoError(t, os.WriteFile(path+".tmp", []byte(contents), 0o600))
	require.NoError(t, os.Rename(path+".tmp", path))
}

func interrupt(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if runtime.GOOS == "windows" {
		require.NoError(t, cmd.Process.Kill())
		require.Error(t, cmd.Wait())
		return
	}
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.EqualError(t, cmd.Wait(), "exit status 130")
}

func TestWatchFollowsAllThatAScriptReads(t *testing.T) {
	cmd := command(t, map[string]string{
		"game/main.lua": `
			local _, optional = pcall(require, "optional")
			io.open("count.txt", "a"):write("x"):close()
			local c
			for line in io.lines "c.txt" do c = line end -- which closes it: Windows cannot replace an open file
			print(require "lib.a", dofile "b.lua", c, require("app").read "d.txt", optional == 1, #io.open "count.txt":read "a")`,
		"game/lib/a.lua": "return 0", "b.lua": "return 0", "c.txt": "0", "game/d.txt": "0",
	}, "run", "--watch", "game/main.lua")
	await := follow(t, cmd)
	await("0 0 0 0 false 1")
	for _, step := range [][3]string{
		{"game/lib/a.lua", "return 1", "1 0 0 0 false 2"},
		{"b.lua", "return 1", "1 1 0 0 false 3"},
		{"c.txt", "1", "1 1 1 0 false 4"},
		{"game/d.txt", "1", "1 1 1 1 false 5"},
		{"game/optional.lua", "return 1", "1 1 1 1 true 6"},
	} {
		save(t, cmd, step[0], step[1])
		await(step[2])
	}
	interrupt(t, cmd)
}

func TestWatchFollowsWhatIOReadsFromAProject(t *testing.T) {
	cmd := command(t, map[string]string{
		"game/main.lua": `local last for line in io.lines "level.txt" do last = line end print(last)`, "game/level.txt": "old",
	}, "run", "--watch", "game")
	await := follow(t, cmd)
	await("old")
	save(t, cmd, "game/level.txt", "new")
	await("new")
	interrupt(t, cmd)
}

func TestWatchFollowsAReplacedWorkingDirectory(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a working directory cannot be moved")
	}
	cmd := command(t, map[string]string{"game/src/a.lua": "print 'old'", "next/src/a.lua": "print 'new'"}, "run", "--watch", "a.lua")
	top := cmd.Dir
	cmd.Dir = filepath.Join(top, "game", "src")
	await := follow(t, cmd)
	await("old")
	require.NoError(t, os.Rename(filepath.Join(top, "game"), filepath.Join(top, "old")))
	require.NoError(t, os.Rename(filepath.Join(top, "next"), filepath.Join(top, "game")))
	await("new")
	interrupt(t, cmd)
}

func TestWatchFollowsAMeshsMaterials(t *testing.T) {
	cmd := command(t, map[string]string{
		"a.lua":       `print(require("mesh").load("model/a.obj").parts[1].material.color[1])`,
		"model/a.obj": "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "model/a.mtl": "newmtl m\nKd 1 0 0\n",
	}, "run", "--watch", "a.lua")
	await := follow(t, cmd)
	await("1.0")
	save(t, cmd, "model/a.mtl", "newmtl m\nKd 0 0 0\n")
	await("0.0")
	interrupt(t, cmd)
}

func TestWatchRecoversFromAnything(t *testing.T) {
	cmd := command(t, map[string]string{"a.lua": "print 'start'"}, "run", "--watch", "--renderer", "noop", "a.lua")
	await := follow(t, cmd)
	await("start")
	for _, trouble := range []string{
		"error 'boom'", "os.exit(3)", "while true do pcall(function() while true do end end) end",
		"require('app').run { frame = function() repeat until false end }",
		"for _ = 1, 3 do setmetatable({}, { __gc = function() repeat until false end }) end",
		"local _ <close> = setmetatable({}, { __close = function() repeat until false end }) error 'boom'",
	} {
		save(t, cmd, "a.lua", "print [["+trouble+"]] "+trouble)
		await(trouble)
	}
	save(t, cmd, "a.lua", "print 'well again'")
	await("well again")
	interrupt(t, cmd)
}

func TestNoticeLayout(t *testing.T) {
	n := notice{heading: "Error", advice: "Save to reload. Escape quits.", message: "café \x1b[1;2m\x00 世\r\nsome words that must wrap", traceback: strings.Repeat("\tcall\n", 50)}
	var page []string
	for _, row := range n.layOut(24, 14) {
		page = append(page, row.text)
	}
	assert.Equal(t, []string{
		"", "Error", "", "caf\x82 ?[1;2m? ?", "some words that ", "must wrap", "", "    call", "    call", "    call", "...", "",
		"Save to reload. ", "Escape quits.", "",
	}, page)
}
