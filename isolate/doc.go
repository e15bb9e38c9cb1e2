// Package isolate runs scripts that nobody trusts in child processes. A graphics driver compiles
// and runs shaders inside the process, where a fault cannot be caught nor a draw stopped; a child
// can be killed and replaced.
//
// A child is the host's own executable, so main must call [Main] first. Then [NewPool] keeps
// children warm and [Pool.Run] gives one a [Request]; [Run] does both for a single request.
// Any number of goroutines may use a pool.
//
// A crash, a hang or too much memory costs one request. This is no defence against an exploit of
// the driver: a child has the host's user and rights.
package isolate
