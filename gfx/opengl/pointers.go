//go:build cgo

package opengl

// This file has the driver's unsafe conversions.
//
// OpenGL passes offsets into buffers in parameters of pointer type, and go-gl has
// integer forms of only some such functions. A small integer in an unsafe.Pointer
// is fatal if Go's stack moves, so the others are called from C here.
//
// Go memory is only ever passed for the length of a call, and holds no pointers:
// OpenGL has copied or written it by the time the call returns.

/*
#include <stdint.h>
#ifdef _WIN32
#define GLCALL __stdcall
#else
#define GLCALL
#endif

static void elements_instanced(void *f, unsigned mode, int count, unsigned type, uintptr_t offset, int instances) {
	((void (GLCALL *)(unsigned, int, unsigned, const void *, int))f)(mode, count, type, (const void *)offset, instances);
}
static void arrays_indirect(void *f, unsigned mode, uintptr_t offset, int count, int stride) {
	((void (GLCALL *)(unsigned, const void *, int, int))f)(mode, (const void *)offset, count, stride);
}
static void elements_indirect(void *f, unsigned mode, unsigned type, uintptr_t offset, int count, int stride) {
	((void (GLCALL *)(unsigned, unsigned, const void *, int, int))f)(mode, type, (const void *)offset, count, stride);
}
static void arrays_indirect_count(void *f, unsigned mode, uintptr_t offset, intptr_t at, int limit, int stride) {
	((void (GLCALL *)(unsigned, const void *, intptr_t, int, int))f)(mode, (const void *)offset, at, limit, stride);
}
static void elements_indirect_count(void *f, unsigned mode, unsigned type, uintptr_t offset, intptr_t at, int limit, int stride) {
	((void (GLCALL *)(unsigned, unsigned, const void *, intptr_t, int, int))f)(mode, type, (const void *)offset, at, limit, stride);
}
*/
import "C"

import (
	"unsafe"

	"github.com/luagfx/luagfx/gfx"
)

// context is what the driver needs of a current context, a window's or its own.
type context interface {
	ProcAddress(name string) unsafe.Pointer
	DetachCurrent()
}

// offsetCalls are the addresses of the functions that take an offset.
type offsetCalls struct {
	elementsInstanced                          unsafe.Pointer
	arraysIndirect, elementsIndirect           unsafe.Pointer
	arraysIndirectCount, elementsIndirectCount unsafe.Pointer
}

func loadOffsetCalls(c context) offsetCalls {
	return offsetCalls{
		c.ProcAddress("glDrawElementsInstanced"),
		c.ProcAddress("glMultiDrawArraysIndirect"), c.ProcAddress("glMultiDrawElementsIndirect"),
		c.ProcAddress("glMultiDrawArraysIndirectCountARB"), c.ProcAddress("glMultiDrawElementsIndirectCountARB"),
	}
}

func (c *offsetCalls) drawElementsInstanced(mode, count, indexType uint32, offset uintptr, instances uint32) {
	C.elements_instanced(c.elementsInstanced, C.uint(mode), C.int(count), C.uint(indexType), C.uintptr_t(offset), C.int(instances))
}

// drawIndirect draws without indices if indexType is 0.
func (c *offsetCalls) drawIndirect(mode, indexType uint32, commands gfx.Indirect) {
	offset, count := C.uintptr_t(commands.First)*gfx.IndirectStride, C.int(commands.Count)
	switch at := C.intptr_t(commands.CountOffset); {
	case commands.CountBuffer == 0 && indexType == 0:
		C.arrays_indirect(c.arraysIndirect, C.uint(mode), offset, count, gfx.IndirectStride)
	case commands.CountBuffer == 0:
		C.elements_indirect(c.elementsIndirect, C.uint(mode), C.uint(indexType), offset, count, gfx.IndirectStride)
	case indexType == 0:
		C.arrays_indirect_count(c.arraysIndirectCount, C.uint(mode), offset, at, count, gfx.IndirectStride)
	default:
		C.elements_indirect_count(c.elementsIndirectCount, C.uint(mode), C.uint(indexType), offset, at, count, gfx.IndirectStride)
	}
}

// address returns where the bytes are, or nil if there are none.
func address(bytes []byte) unsafe.Pointer {
	if len(bytes) == 0 {
		return nil
	}
	return unsafe.Pointer(&bytes[0])
}

// bitsAs views floats as 32-bit integers.
func bitsAs[T int32 | uint32](words []float32) *T { return (*T)(unsafe.Pointer(&words[0])) }
