//go:build cgo

package tests

import "github.com/go-gl/gl/v3.3-core/gl"

// withOpenGL says that the build has the driver. A test then fails if no context opens.
const withOpenGL = true

// countGLObjects asks the current context about every name that it may have given out. A new
// program's name is past those of all programs and shaders, and likewise for the other kinds, unless
// the device reuses names, which keeps them small.
func countGLObjects() (objects int) {
	const reused = 4096
	count := func(newest uint32, exists func(uint32) bool) {
		for name := range newest + reused {
			if exists(name) {
				objects++
			}
		}
	}
	for _, kind := range []struct {
		generate, remove func(int32, *uint32)
		exists           func(uint32) bool
	}{
		{gl.GenBuffers, gl.DeleteBuffers, gl.IsBuffer}, {gl.GenTextures, gl.DeleteTextures, gl.IsTexture},
		{gl.GenFramebuffers, gl.DeleteFramebuffers, gl.IsFramebuffer}, {gl.GenRenderbuffers, gl.DeleteRenderbuffers, gl.IsRenderbuffer},
		{gl.GenQueries, gl.DeleteQueries, gl.IsQuery}, {gl.GenSamplers, gl.DeleteSamplers, gl.IsSampler},
	} {
		var newest uint32
		kind.generate(1, &newest)
		kind.remove(1, &newest)
		count(newest, kind.exists)
	}
	newest := gl.CreateProgram()
	gl.DeleteProgram(newest)
	count(newest, gl.IsProgram)
	count(newest, gl.IsShader)
	return objects
}
