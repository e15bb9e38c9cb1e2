// Package difftest runs generated Lua on this implementation and on C Lua, and
// compares results, error messages and line events. It holds only tests.
//
// They need lua5.4 on the path. For a longer run, or another reference:
//
//	go test ./lua/internal/difftest -cases 100000 -seed 2 -reference /path/to/lua
package difftest
