//go:build cgo

package mesh

import (
	"testing"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/opengl"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
)

func TestPictures(t *testing.T) {
	newDriver := func(string, driver.Window) (driver.Driver, error) { return opengl.New(opengl.Options{}) }
	for _, name := range []string{"pictures.lua", "light.lua"} {
		t.Run(name, func(t *testing.T) { runScript(t, newState(t, bgfx.Config{NewDriver: newDriver}, Config{}), name) })
	}
}
