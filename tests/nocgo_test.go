//go:build !cgo

package tests

const withOpenGL = false

var countGLObjects func() int
