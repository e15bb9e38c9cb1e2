package driver

import (
	"github.com/luagfx/luagfx/gfx/shader"
	"github.com/luagfx/luagfx/gfx/texture"
)

// TextureStorage describes a texture to a driver.
type TextureStorage struct {
	texture.Shape
	// Target lets frame buffers draw into it, and WriteOnly promises that it is never read.
	Target, WriteOnly bool
	// Samples runs from 1 to the device's limit. PerSample leaves them unresolved.
	Samples   int
	PerSample bool
	SRGB      bool
	// Volume marks a 3D texture, which may have just one slice.
	Volume bool
	// Signed marks BC4, BC5 or BC6H blocks that hold signed values.
	Signed bool
}

// Region is a box of texels in one mip level. Z counts the slices of a 3D
// texture, the layers of an array, or the faces of a cube map, six to a layer.
type Region struct {
	Mip, X, Y, Z         int
	Width, Height, Depth int
}

// LevelRegion returns the region that is a whole mip level.
func LevelRegion(s *texture.Shape, mip int) Region {
	width, height, depth := s.Level(mip)
	return Region{Mip: mip, Width: width, Height: height, Depth: depth * s.Layers * s.Faces()}
}

// Target is an attachment of a frame buffer. Layer counts as Region.Z does.
type Target struct {
	Texture            ID
	Mip, Layer, Layers int
	GenerateMips       bool
}

// SurfaceDesc describes the back buffer or a further window. Each has 24 bits
// of depth and 8 of stencil.
type SurfaceDesc struct {
	// Window is nil for the back buffer, whose window the driver knows, and off screen.
	Window        Window
	Width, Height int
	Format        texture.Format
	Samples       int
	SRGB          bool
}

// Stage is one shader of a program.
type Stage struct {
	*shader.Shader
	// Name is the shader's label, or "".
	Name string
}
