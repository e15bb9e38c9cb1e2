package noop_test

import (
	"testing"

	"github.com/luagfx/luagfx/gfx/driver/drivertest"
	"github.com/luagfx/luagfx/gfx/noop"
)

func TestDriver(t *testing.T) { drivertest.Run(t, noop.New) }
