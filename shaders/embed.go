// Package shaders holds the GLSL of the samples and of gfx/scene.
package shaders

import "embed"

// Files holds each shader under its file name.
//
//go:embed *.vert *.frag *.comp *.glsl
var Files embed.FS
