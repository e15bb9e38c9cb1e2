// Package shaders holds the GLSL of the samples and the mesh viewer.
package shaders

import "embed"

// Files holds each shader under its file name.
//
//go:embed *.vert *.frag *.comp
var Files embed.FS
