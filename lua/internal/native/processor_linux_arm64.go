package native

import "github.com/luagfx/luagfx/lua/internal/native/arm64"

var newTarget = arm64.New

func checkProcessor() error { return nil }

// publishCode makes instructions that were written as data visible to every core.
//
//go:noescape
func publishCode(memory []byte)
