// Package layout describes how numbers lie in bytes.
//
// A [Vertex] names the attributes of a vertex for the GPU. Make one with a
// [Builder], or read one from a mesh file with [DecodeVertex].
//
// Layouts are immutable, so any goroutine may use them. All encodings are
// little-endian.
package layout
