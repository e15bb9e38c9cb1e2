//go:build cgo

package opengl

// This file has the driver's unsafe conversions.
//
// OpenGL passes offsets into buffers in parameters of pointer type, and go-gl has
// integer forms of only some such functions. A small integer in an unsafe.Pointer
// is fatal if Go's stack moves, so the others are called from C here.
//
// Go memory is only ever passed for the length of a call, and holds no pointers:
// OpenGL has copied or written it by the time the call returns. A caller's bytes go
// through C too, as char pointers. Given an unsafe.Pointer, cgo inspects the whole
// object around them, and panics if that is a struct with a pointer elsewhere in it.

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

static void buffer_data(void *f, unsigned target, intptr_t size, const char *data, unsigned usage) {
	((void (GLCALL *)(unsigned, intptr_t, const void *, unsigned))f)(target, size, data, usage);
}
static void buffer_part(void *f, unsigned target, intptr_t offset, intptr_t size, const char *data) {
	((void (GLCALL *)(unsigned, intptr_t, intptr_t, const void *))f)(target, offset, size, data);
}
// The compressed forms differ only in having a size where the others have a type.
static void image_2d(void *f, unsigned target, int mip, int x, int y, int w, int h, unsigned format, unsigned type, const char *data) {
	((void (GLCALL *)(unsigned, int, int, int, int, int, unsigned, unsigned, const void *))f)(target, mip, x, y, w, h, format, type, data);
}
static void image_3d(void *f, unsigned target, int mip, int x, int y, int z, int w, int h, int d, unsigned format, unsigned type, const char *data) {
	((void (GLCALL *)(unsigned, int, int, int, int, int, int, int, unsigned, unsigned, const void *))f)(target, mip, x, y, z, w, h, d, format, type, data);
}
*/
import "C"

import (
	"unsafe"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/texture"
)

// context is what the driver needs of a current context, a window's or its own.
type context interface {
	ProcAddress(name string) unsafe.Pointer
	DetachCurrent()
}

// directCalls are the addresses of the functions that take an offset or a caller's bytes.
type directCalls struct {
	elementsInstanced                            unsafe.Pointer
	arraysIndirect, elementsIndirect             unsafe.Pointer
	arraysIndirectCount, elementsIndirectCount   unsafe.Pointer
	bufferData, bufferPart                       unsafe.Pointer
	image2D, image3D, compressed2D, compressed3D unsafe.Pointer
}

func loadDirectCalls(c context) directCalls {
	return directCalls{
		c.ProcAddress("glDrawElementsInstanced"),
		c.ProcAddress("glMultiDrawArraysIndirect"), c.ProcAddress("glMultiDrawElementsIndirect"),
		c.ProcAddress("glMultiDrawArraysIndirectCountARB"), c.ProcAddress("glMultiDrawElementsIndirectCountARB"),
		c.ProcAddress("glBufferData"), c.ProcAddress("glBufferSubData"),
		c.ProcAddress("glTexSubImage2D"), c.ProcAddress("glTexSubImage3D"),
		c.ProcAddress("glCompressedTexSubImage2D"), c.ProcAddress("glCompressedTexSubImage3D"),
	}
}

func (c *directCalls) drawElementsInstanced(mode, count, indexType uint32, offset uintptr, instances uint32) {
	C.elements_instanced(c.elementsInstanced, C.uint(mode), C.int(count), C.uint(indexType), C.uintptr_t(offset), C.int(instances))
}

// drawIndirect draws without indices if indexType is 0.
func (c *directCalls) drawIndirect(mode, indexType uint32, commands driver.Indirect) {
	offset, count := C.uintptr_t(commands.First)*driver.IndirectStride, C.int(commands.Count)
	switch at := C.intptr_t(commands.CountOffset); {
	case commands.CountBuffer == 0 && indexType == 0:
		C.arrays_indirect(c.arraysIndirect, C.uint(mode), offset, count, driver.IndirectStride)
	case commands.CountBuffer == 0:
		C.elements_indirect(c.elementsIndirect, C.uint(mode), C.uint(indexType), offset, count, driver.IndirectStride)
	case indexType == 0:
		C.arrays_indirect_count(c.arraysIndirectCount, C.uint(mode), offset, at, count, driver.IndirectStride)
	default:
		C.elements_indirect_count(c.elementsIndirectCount, C.uint(mode), C.uint(indexType), offset, at, count, driver.IndirectStride)
	}
}

// fillBuffer gives the bound buffer new storage that holds data.
func (c *directCalls) fillBuffer(target uint32, data []byte, usage uint32) {
	C.buffer_data(c.bufferData, C.uint(target), C.intptr_t(len(data)), (*C.char)(address(data)), C.uint(usage))
}

func (c *directCalls) updateBuffer(target uint32, offset int, data []byte) {
	C.buffer_part(c.bufferPart, C.uint(target), C.intptr_t(offset), C.intptr_t(len(data)), (*C.char)(address(data)))
}

// upload writes tightly packed data into the bound texture: of a plain cube map, one face.
func (c *directCalls) upload(t *textureObject, r driver.Region, data []byte) {
	info, size := &formats[t.Format], t.Format.LevelSize(r.Width, r.Height, r.Depth)
	flat, boxed, format, typeOrSize := c.image2D, c.image3D, C.uint(info.layout), C.uint(info.component)
	if t.Format.IsCompressed() {
		flat, boxed, format, typeOrSize = c.compressed2D, c.compressed3D, C.uint(t.internal), C.uint(size)
	}
	pixels := (*C.char)(address(data[:size]))
	mip, x, y, width, height := C.int(r.Mip), C.int(r.X), C.int(r.Y), C.int(r.Width), C.int(r.Height)
	if t.boxed() {
		C.image_3d(boxed, C.uint(t.target), mip, x, y, C.int(r.Z), width, height, C.int(r.Depth), format, typeOrSize, pixels)
	} else {
		C.image_2d(flat, C.uint(t.flatTarget(r.Z)), mip, x, y, width, height, format, typeOrSize, pixels)
	}
}

// aligned reports whether OpenGL may treat the bytes as pixels of a format. It requires each
// component at a multiple of its size, which the largest power of two in a pixel, up to 4, covers.
func aligned(bytes []byte, format texture.Format) bool {
	_, _, size := format.Block()
	return uintptr(address(bytes))%uintptr(min(size&-size, 4)) == 0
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
