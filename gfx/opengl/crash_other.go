//go:build cgo && !linux

package opengl

func guardThreads(string) {}

func noteActivity(_, _ string) {}
