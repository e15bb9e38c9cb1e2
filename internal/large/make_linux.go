package large

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

const hugePage = 2 << 20

// Make is make for a slice that may be long, and is about to be filled. Faulting it in by small
// pages took nearly half of a large OBJ file's time (the obj section of tests/bench), so it asks for
// huge ones. The bytes are only named to the kernel, and advice cannot change what they hold.
func Make[T any](count int) []T {
	slice := make([]T, count)
	if size := count * int(unsafe.Sizeof(slice[0])); size >= 2*hugePage {
		start := unsafe.Pointer(unsafe.SliceData(slice))
		toPage := int(-uintptr(start) & uintptr(os.Getpagesize()-1))
		_ = unix.Madvise(unsafe.Slice((*byte)(start), size)[toPage:], unix.MADV_HUGEPAGE) // a kernel may have none
	}
	return slice
}
