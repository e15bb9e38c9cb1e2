// Package layout describes how numbers lie in bytes.
//
// A [Record] is a compiled layout string, such as "fffd": [Parse] it once, then
// pack and unpack with it.
//
// A [Vertex] names the attributes of a vertex for the GPU. Make one with a
// [Builder], or read one from a mesh file with [DecodeVertex]. [Convert] and
// [ComputeTangents] work on vertices through it.
//
// Both are immutable, so any goroutine may use them, and neither keeps the
// bytes it is given. All encodings are little-endian.
package layout
