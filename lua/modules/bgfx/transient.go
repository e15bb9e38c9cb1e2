package bgfx

import (
	"errors"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

// transientBuffer is the latest allocation of vertices and indices that last one frame.
type transientBuffer struct {
	format   *layout.Record
	vertices gfx.TransientVertices
	indices  gfx.TransientIndices
	// An allocation is open from alloc until set, setV or setI binds it.
	verticesOpen, indicesOpen bool
}

var transientClass = lua.NewClass[transientBuffer]("TransientBuffer")

var transientFuncs = []lua.Func{
	declare.Func("transient_buffer(format: string) -> TransientBuffer", newTransientBuffer,
		"Makes a reusable object for geometry that lasts one frame. The format is the layout string of packV, in which s skips four bytes and one argument."),
}

func init() {
	const pointers = " -> vertices: Pointer, indices: Pointer"
	transientClass.Define(lua.Spec[transientBuffer]{
		Doc:   "Vertices and indices that last from alloc until the next frame(). Binding them with set, setV or setI uses them up.",
		Holds: (*transientBuffer).held, Finalize: func(L *lua.State, t *transientBuffer, _ lua.Value) { L.Refund(t.held()) },
		Methods: []lua.Method[transientBuffer]{
			declare.Method("alloc(vertices: integer, layout: VertexLayout)"+pointers, allocTransient,
				"Allocates zeroed vertices. Earlier allocations of the frame stay intact.",
				declare.Form("(vertices: integer, indices: integer, layout?: VertexLayout)"+pointers, "Allocates 16-bit indices too."),
				declare.Form("(vertices: integer, indices: integer, index32: boolean, layout?: VertexLayout)"+pointers, "Chooses the size of an index.")),
			declare.Method("packV(vertex: integer, ...: number)", packVertex, "Writes a vertex, from 0, with one argument for each field of the format."),
			declare.Method("__call(vertex: integer, ...: number)", packVertex, "Does what packV does."),
			declare.Method("packI(indices: integer[])", packIndices, "Writes all the indices."),
			declare.Method("updateV(data: data, start?: integer)", updateVertices, "Copies bytes, from a vertex on."),
			declare.Method("updateI(data: data, start?: integer)", updateIndices, "Copies bytes, from an index on."),
			declare.Method("set()", setTransient, "Binds whatever is allocated: the indices, and the vertices on stream 0."),
			declare.Method("setV(stream: integer, start?: integer, count?: integer)", setTransientVertices, "Binds a range of the vertices."),
			declare.Method("setI(start?: integer, count?: integer)", setTransientIndices, "Binds a range of the indices."),
			declare.Method("apply(f: lightuserdata, ...: any)", applyCFunction, "Raises an error: it calls a C function."),
		},
	})
}

func formatSize(format *layout.Record) int {
	const fieldSize = 4
	return len(format.String()) + fieldSize*len(format.Fields())
}

func (t *transientBuffer) held() int {
	if t.format == nil { // there was no memory for it
		return 0
	}
	return formatSize(t.format)
}

func newTransientBuffer(L *lua.State, args lua.Args) lua.Value {
	format := parsed(args, 1, layout.ParseTransient)
	t, value := transientClass.New(L)
	L.Charge(formatSize(format))
	t.format = format
	return value
}

func allocTransient(L *lua.State, t *transientBuffer, args lua.Args) lua.Value {
	r, vertexCount := rendererOf(L), sizeArg(args, 2)
	indexCount, index32, n := 0, false, 3
	if args.Get(n).IsNumber() {
		indexCount = sizeArg(args, n)
		if n++; args.Get(n).Type() == lua.TypeBoolean {
			index32 = args.Bool(n)
			n++
		}
	}
	vertex := optionalLayoutArg(args, n)
	if vertexCount > 0 {
		vertex = layoutArg(args, n)
	}
	vertices, indices, err := r.AllocTransient(vertexCount, vertex, indexCount, index32)
	L.Check(err)
	t.vertices, t.indices, t.verticesOpen, t.indicesOpen = vertices, indices, vertexCount > 0, indexCount > 0
	return L.Return(framePointer(L, t.vertices.Bytes()), framePointer(L, t.indices.Bytes()))
}

func framePointer(L *lua.State, bytes []byte) lua.Value {
	if len(bytes) == 0 {
		return lua.Nil
	}
	return buffer.FramePointer(L, bytes)
}

var errExpired = errors.New("the storage lasts only until bgfx.frame; call alloc in each frame")

// usable returns the bytes of an allocation that must be open and live.
func usable(args lua.Args, bytes []byte, open bool, what string) []byte {
	if !open {
		args.Errorf(1, "no %s are allocated; call alloc first, and again after binding them", what)
	}
	if bytes == nil {
		blame(args, 1, errExpired)
	}
	return bytes
}

func (t *transientBuffer) vertexBytes(args lua.Args) []byte {
	return usable(args, t.vertices.Bytes(), t.verticesOpen, "vertices")
}

func (t *transientBuffer) indexBytes(args lua.Args) []byte {
	return usable(args, t.indices.Bytes(), t.indicesOpen, "indices")
}

func packVertex(L *lua.State, t *transientBuffer, args lua.Args) lua.Value {
	bytes, stride := t.vertexBytes(args), t.vertices.Stride()
	if t.format.Size() > stride {
		args.Errorf(1, "the format %q takes %d bytes, but the layout has only %d", t.format, t.format.Size(), stride)
	}
	buffer.PackArgs(bytes[args.IntIn(2, 0, t.vertices.Count()-1)*stride:], args, 3, t.format)
	return L.Return()
}

func packIndices(L *lua.State, t *transientBuffer, args lua.Args) lua.Value {
	buffer.PackListInto(L, t.indexBytes(args), args, 2, indexRecord(t.indices.Stride()))
	return L.Return()
}

// copyData copies argument 2 into target, from the element that argument 3 gives.
func copyData(L *lua.State, target []byte, stride int, args lua.Args) lua.Value {
	data := buffer.Bytes(args, 2)
	target = target[args.OptIntIn(3, 0, len(target)/stride, 0)*stride:]
	if len(data) > len(target) {
		args.Errorf(2, "the data has %d bytes, but there is room for %d", len(data), len(target))
	}
	copy(target, data)
	return L.Return()
}

func updateVertices(L *lua.State, t *transientBuffer, args lua.Args) lua.Value {
	return copyData(L, t.vertexBytes(args), t.vertices.Stride(), args)
}

func updateIndices(L *lua.State, t *transientBuffer, args lua.Args) lua.Value {
	return copyData(L, t.indexBytes(args), t.indices.Stride(), args)
}

func setTransient(L *lua.State, t *transientBuffer, args lua.Args) lua.Value {
	e := encoderOf(L)
	if t.verticesOpen {
		t.vertexBytes(args)
		L.Check(e.SetTransientVertices(0, &t.vertices, 0, gfx.All))
	}
	if t.indicesOpen {
		t.indexBytes(args)
		L.Check(e.SetTransientIndices(&t.indices, 0, gfx.All))
	}
	t.verticesOpen, t.indicesOpen = false, false
	return L.Return()
}

func setTransientVertices(L *lua.State, t *transientBuffer, args lua.Args) lua.Value {
	e := encoderOf(L)
	t.vertexBytes(args)
	L.Check(e.SetTransientVertices(args.IntIn(2, 0, driver.MaxStreams-1), &t.vertices, optionalSizeArg(args, 3, 0), countArg(args, 4)))
	t.verticesOpen = false
	return L.Return()
}

func setTransientIndices(L *lua.State, t *transientBuffer, args lua.Args) lua.Value {
	e := encoderOf(L)
	t.indexBytes(args)
	L.Check(e.SetTransientIndices(&t.indices, optionalSizeArg(args, 2, 0), countArg(args, 3)))
	t.indicesOpen = false
	return L.Return()
}

func applyCFunction(_ *lua.State, _ *transientBuffer, args lua.Args) lua.Value {
	return args.Errorf(2, "apply calls a C function, which luagfx does not have; use updateV, or the pointers from alloc")
}
