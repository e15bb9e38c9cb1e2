package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTraceBuffers(t *testing.T) {
	files := map[string]string{"a.lua": `local bgfx = require "bgfx"
		local hoard = {}
		require("app").run { frame = function()
			hoard[#hoard + 1] = bgfx.memory_buffer(10)
			bgfx.create_index_buffer(bgfx.memory_buffer(6)):destroy()
		end }`}
	for flag, file := range map[string]string{
		"--trace-buffers": "buffers.trace.json", "--trace-buffers=b.json": "b.json", "--trace-buffers c.json": "c.json",
	} {
		cmd := command(t, files, strings.Fields("run --renderer noop --frames 5 "+flag+" a.lua")...)
		got := finish(t, cmd)
		assert.Zero(t, got.status, got.stderr)
		assert.Contains(t, got.stderr, "Buffers: made 10, handoffs 5, releases 5")
		assert.Contains(t, got.stderr, "Still alive at exit:\n  made at  buffers  bytes  in frames\n  a.lua:4  5        50     1-5\nThe trace is in "+file)
		assert.FileExists(t, filepath.Join(cmd.Dir, file))
	}
}

func TestPprofReadsTheProfileOfAFailedRun(t *testing.T) {
	cmd := command(t, map[string]string{"a.lua": `local function spin()
		for _ = 1, 1e5 do end
	end
	for _ = 1, 4000 do spin() end
	error "boom"`}, "run", "--profile", "a.pprof", "a.lua")
	got := finish(t, cmd)
	assert.Equal(t, 1, got.status)
	assert.Regexp(t, `The hottest lines, of .*\n +\d+\.\d% +\S+ +a.lua:2 +spin`, got.stderr)
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("these tests were built on another system")
	}
	pprof := exec.CommandContext(t.Context(), "go", "tool", "pprof", "-list", "spin", "a.pprof")
	pprof.Dir = cmd.Dir
	listing, err := pprof.CombinedOutput()
	require.NoError(t, err, "%s", listing)
	assert.Regexp(t, `\dm?s +2:\s+for _ = 1, 1e5 do end`, string(listing))
}

func TestReportsNeverOverwriteTheScript(t *testing.T) {
	for line, want := range map[string]string{
		"run --profile a.lua":            "expected the file to write",
		"run --trace-buffers=a.lua":      "ends in .json",
		"run --profile absent/p a.lua":   `no folder "absent"`,
		"run --profile . a.lua":          "not a regular file",
		"run --watch --profile p.prof -": "--watch needs a script in a file",
	} {
		cmd := command(t, map[string]string{"a.lua": "-- mine"}, strings.Fields(line)...)
		assert.Contains(t, finish(t, cmd).stderr, want, line)
		script, err := os.ReadFile(filepath.Join(cmd.Dir, "a.lua"))
		require.NoError(t, err)
		assert.Equal(t, "-- mine", string(script))
	}
}
