package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// capped runs a command under the shell's limits. They count processor time, so a busy machine does not matter.
func capped(cmd *exec.Cmd, limits string) *exec.Cmd {
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", limits + ` && exec "$@"`, "sh"}, cmd.Args...)
	return cmd
}

func runLimitsCase(t *testing.T, name string, mebibytes int, flags ...string) {
	t.Helper()
	script, err := filepath.Abs(filepath.Join("testdata", "limits.lua"))
	require.NoError(t, err)
	cmd := command(t, nil, append(append([]string{"run", "--headless"}, flags...), script, name)...)
	cmd.Env = append(cmd.Env, "GOMAXPROCS=2", "LP_NUM_THREADS=2") // each thread's stack counts towards the cap
	assert.Equal(t, outcome{0, "ok\n", ""}, finish(t, capped(cmd, fmt.Sprintf("ulimit -d %d && ulimit -t 15", mebibytes<<10))))
}

func TestLimitsHoldUnderACap(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and the race detector's memory does not fit under the caps")
	}
	t.Run("sizes", func(t *testing.T) { runLimitsCase(t, "sizes", 384, "--renderer=noop") })
	t.Run("memory", func(t *testing.T) { runLimitsCase(t, "memory", 384, "--renderer=noop", "--memory-limit=16M") })
	t.Run("nesting", func(t *testing.T) { runLimitsCase(t, "nesting", 512, "--renderer=noop") })
	t.Run("handles", func(t *testing.T) { runLimitsCase(t, "handles", 1024, "--renderer=noop") })
	t.Run("draws", func(t *testing.T) { runLimitsCase(t, "draws", 1536, "--renderer=noop") })
}
