//go:build unix

package luagfx_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/luagfx/luagfx"
)

func TestAPipeIsRefusedWithoutWaiting(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe.obj")
	require.NoError(t, unix.Mkfifo(pipe, 0o600))
	engine, _ := start(t, luagfx.Config{})
	_, err := engine.RunString("pipe", `require("app").read(...)`, pipe)
	assert.ErrorContains(t, err, "not a regular file")
}
