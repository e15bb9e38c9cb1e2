// Package difftest compares this implementation with C Lua. It holds only tests.
//
// Most run generated Lua on both, and compare results, line events, and error messages
// with their line numbers. They need the C Lua that LUAGFX_C_LUA names, or lua5.4. With
// Debian's 5.4.4, a call is never split over lines, since 5.4.8 changed which of them it
// is on. A longer run needs 5.4.8, because 5.4.4 crashes on a few programs in ten thousand:
//
//	LUAGFX_C_LUA=/path/to/lua go test ./lua/internal/difftest -cases 40000 -seed 2
//
// In such a run about one program in ten thousand lacks a line event, where C Lua
// has an instruction with no effect and we have none.
//
// TestLuaSuite runs Lua 5.4.8's own tests, from the folder that LUAGFX_LUA_TESTS names.
package difftest
