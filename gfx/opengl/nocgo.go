//go:build !cgo

package opengl

import (
	"errors"

	"github.com/luagfx/luagfx/gfx"
)

// New fails, since this program was built without cgo.
func New(Options) (gfx.Driver, error) {
	return nil, &gfx.Error{Op: "start OpenGL", Kind: gfx.ErrUnsupported,
		Detail: errors.New("this program was built without cgo; rebuild it with CGO_ENABLED=1, or use the noop renderer")}
}
