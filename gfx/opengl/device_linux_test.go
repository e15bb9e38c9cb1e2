//go:build cgo

package opengl_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/opengl"
)

func TestAHostChoosesTheDevice(t *testing.T) {
	start := func(name string) error {
		device, err := opengl.New(opengl.Options{Device: name})
		require.NoError(t, err)
		renderer, err := gfx.New(device, gfx.Config{Width: 1, Height: 1})
		if err != nil {
			return err
		}
		return renderer.Shutdown()
	}
	require.NotEmpty(t, opengl.Devices())
	assert.NoError(t, start(opengl.Devices()[0]))
	assert.ErrorContains(t, start("abacus"), `no usable device "abacus"; it lists ["`+opengl.Devices()[0])
}
