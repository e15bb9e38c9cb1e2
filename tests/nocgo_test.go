//go:build !cgo

package tests

const withOpenGL = false
