//go:build cgo && !(linux || freebsd || netbsd || openbsd)

package window

func lacksGLX() bool { return false }
