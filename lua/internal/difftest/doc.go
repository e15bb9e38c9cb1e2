// Package difftest runs generated Lua on this implementation and on C Lua, and
// compares results, error messages and line events. It holds only tests.
//
// They need lua5.4 on the path. A longer run needs Lua 5.4.8, because Debian's
// 5.4.4 crashes on a few programs in ten thousand:
//
//	go test ./lua/internal/difftest -cases 40000 -seed 2 -reference /path/to/lua
//
// In such a run about one program in ten thousand lacks a line event, where C Lua
// has an instruction with no effect and we have none.
package difftest
