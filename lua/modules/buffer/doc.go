// Package buffer gives Lua its memory buffers and pointers, for every module
// that takes or makes them.
//
// It is no module of its own: bgfx includes [Funcs] and [Docs] in its table, and
// calls [EndFrame] after each frame and after shutting the renderer down.
//
//   - To take bytes, use [Data] for a handoff, [Bytes] or [Writable] for use
//     during the call, and [ReadTarget] for a read-back.
//   - To make a buffer, use [New], [Adopt], [OfString], [Slice] or [PackList].
//   - To make a pointer, use [FramePointer], [ConstantPointer] or [Lend].
//
// Each state has one [membuf.Pool], made on first use and closed with the state.
// All of this is for the state's goroutine. Functions without an error result
// raise Lua errors, so call them from a host function or under [lua.State.Protect].
// None of them runs Lua code.
package buffer
