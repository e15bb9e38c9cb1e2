//go:build !cgo

package opengl

import (
	"errors"
	"fmt"

	"github.com/luagfx/luagfx/gfx/driver"
)

// New fails, since this program was built without cgo.
func New(Options) (driver.Driver, error) {
	return nil, fmt.Errorf("start OpenGL: %w: this program was built without cgo; rebuild it with CGO_ENABLED=1, or use the noop renderer", errors.ErrUnsupported)
}

// Devices lists none, since this program was built without cgo.
func Devices() []string { return nil }
