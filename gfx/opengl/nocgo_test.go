//go:build !cgo

package opengl

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestNewNamesCgo(t *testing.T) {
	_, err := New(Options{})
	require.ErrorIs(t, err, errors.ErrUnsupported)
	require.ErrorContains(t, err, "CGO_ENABLED=1")
}
