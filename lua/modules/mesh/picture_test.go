//go:build cgo

package mesh

import (
	"testing"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/opengl"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
)

func TestPictures(t *testing.T) {
	newDriver := func(bool, gfx.Window) (gfx.Driver, error) { return opengl.New(opengl.Options{}) }
	runScript(t, newState(t, bgfx.Config{NewDriver: newDriver}, Config{}), "pictures.lua")
}
