// Package gfx is a renderer in the style of bgfx: calls record a frame, and a
// render thread sorts and executes it while the caller records the next.
//
// Start with [New] and a driver from gfx/opengl or gfx/noop. The [Renderer]
// creates resources and sets views up; its [Encoder] gathers the state of a draw
// and submits it; [Renderer.Frame] ends the frame.
//
// Render state and samplers are values of package gfx/pipeline; the contract with a
// back end, and a device's features, are in gfx/driver.
//
// One goroutine at a time may use a Renderer and its encoders.
//
// Bytes passed as a [membuf.Source] are borrowed, not copied: they are released
// during the second Frame after the call, or by Shutdown. A call that fails
// borrows nothing and changes nothing. All other arguments are copied.
//
// Every argument is checked before a driver sees it. Each error wraps one of
// the Err values of this package.
package gfx
