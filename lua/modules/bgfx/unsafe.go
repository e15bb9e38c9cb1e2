package bgfx

// Views of the renderer's per-frame storage as another type. They let a matrix be written as one
// block instead of 16 encoded floats, and a pointer reach the reserved transforms in place.
//
// They are sound because neither type holds pointers, the view keeps the storage alive, and the
// renderer aligns instance data to 16 bytes. The device reads the floats in the host's byte order.

import (
	"unsafe"

	"github.com/luagfx/luagfx/gfx"
)

const matrixBytes = int(unsafe.Sizeof(gfx.Matrix{}))

func asFloats(instanceData []byte) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(instanceData))), len(instanceData)/4)
}

func asBytes(matrices []gfx.Matrix) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(matrices))), len(matrices)*matrixBytes)
}
