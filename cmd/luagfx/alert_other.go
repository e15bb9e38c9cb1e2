//go:build !windows

package main

// alert does nothing: only Windows has a message box that needs no toolkit.
func alert(_, _ string) {}
