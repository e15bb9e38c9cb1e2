//go:build cgo

package tests

// withOpenGL says that the build has the driver. A test then fails if no context opens.
const withOpenGL = true
