// Package luagfx runs Lua 5.4 scripts that draw 3D scenes. It is what the luagfx command is made
// of, and what a Go program embeds.
//
// [New] returns an [Engine]: a Lua state with the standard library and the modules bgfx, math3d,
// mesh, window and app. The script starts the renderer, with bgfx.init or app.run. Add your own
// functions through [Engine.State], run scripts with [Engine.RunFile], and call [Engine.Close]
// however they end.
//
// For a loop that Go owns there are [Engine.Start] and [Engine.Frame], and for scripts that must not
// see each other [Engine.NewMod]. Package isolate runs those that nobody trusts.
//
// An Engine is for one goroutine at a time, and engines share nothing. To stop one from another
// goroutine, give its state a context. On macOS, a program that opens windows must run inside
// Main of package gfx/window.
package luagfx
