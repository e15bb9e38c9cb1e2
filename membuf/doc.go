// Package membuf owns the bytes that a program hands to a renderer.
//
// Start with [NewPool] and [Pool.New]. A [Buffer] is a view of some storage;
// slices, and buffers made at a [Pointer], are further views of the same
// storage. The bytes belong to the pool, to a string, to the host program
// ([Host]) or to the current frame ([Pool.FramePointer]).
//
// # Handoffs
//
// A buffer is a [Source]. [Buffer.Lend] gives a renderer the bytes, uncopied,
// and counts the handoff; [Loan.Release] ends it; [Pool.EndFrame], called
// after each frame, takes note of the releases. The package keeps these true:
//
//   - Lent bytes neither change nor move. A write that overlaps them moves the
//     storage, with all its views, to a copy. Other writes copy nothing. Once storage
//     has moved, a small part of it is lent as a copy, so that it need not move again.
//   - A buffer is not freed while its own count is above 0, and storage is
//     reused only once its last view is freed and no [ReadBack] is pending.
//   - A buffer or pointer whose bytes have gone gives an error. It never reads
//     the bytes of their next owner.
//   - A [Window] is shut before its bytes are lent, move or end.
//
// # Goroutines
//
// One goroutine at a time uses a pool and all that came from it. Only loans
// may cross to others.
package membuf
