//go:build !cgo

package opengl

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
)

func TestNewNamesCgo(t *testing.T) {
	_, err := New(Options{})
	require.ErrorIs(t, err, gfx.ErrUnsupported)
	require.ErrorContains(t, err, "CGO_ENABLED=1")
}
