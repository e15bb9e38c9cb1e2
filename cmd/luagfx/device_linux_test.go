//go:build cgo

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Only a software device takes its memory from the process, where a cap can reach it.
func TestAFullDeviceIsALuaError(t *testing.T) {
	t.Setenv("LIBGL_ALWAYS_SOFTWARE", "1")
	runLimitsCase(t, "device", 768, "--renderer=gl")
}

func TestAFullDiskKeepsTheOldScreenshot(t *testing.T) {
	cmd := command(t, map[string]string{"out.png": "old"}, "sample", "cubes", "--headless", "--size=160x90", "--screenshot=out.png")
	cmd.Env = append(cmd.Env, "MESA_SHADER_CACHE_DISABLE=true")
	got := finish(t, capped(cmd, "ulimit -f 1"))
	assert.Equal(t, 1, got.status)
	assert.Contains(t, got.stderr, "cannot write out.png")
	left, err := filepath.Glob(filepath.Join(cmd.Dir, "*"))
	require.NoError(t, err)
	require.Len(t, left, 1)
	kept, err := os.ReadFile(left[0])
	require.NoError(t, err)
	assert.Equal(t, "old", string(kept))
}
