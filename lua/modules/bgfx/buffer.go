package bgfx

import (
	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/membuf"
)

var bufferFuncs = []lua.Func{
	declare.Func("create_vertex_buffer(vertices: data, layout: VertexLayout, flags?: string) -> VertexBuffer", creates(createVertexBuffer),
		"Makes a vertex buffer that cannot be updated. The flag r lets compute shaders read it."),
	declare.Func("create_index_buffer(indices: MemoryBuffer|string|integer[], flags?: string) -> IndexBuffer", creates(createIndexBuffer),
		"Makes an index buffer that cannot be updated. Indices have 16 bits, or 32 with the flag d."),
	declare.Func("create_dynamic_vertex_buffer(vertices: integer|MemoryBuffer|string, layout: VertexLayout, flags?: string) -> VertexBuffer",
		creates(createDynamicVertexBuffer),
		"Makes a vertex buffer from a count or first contents. Flags: a grows it on update; r and w let compute shaders read and write it.",
		declare.Form("(bytes: integer|MemoryBuffer|string, flags?: string) -> VertexBuffer",
			"Makes a typeless one, which counts in bytes and gets its layout from set_vertex_buffer.")),
	declare.Func("create_dynamic_index_buffer(indices: integer|MemoryBuffer|string|integer[], flags?: string) -> IndexBuffer", creates(createDynamicIndexBuffer),
		"Makes an index buffer from a count or first contents. Flags: d, a, r and w."),
	declare.Func("create_indirect_buffer(count: integer) -> IndirectBuffer", creates(createIndirectBuffer), "Makes room for draw or dispatch commands of 32 bytes."),
	declare.Func("update(buffer: VertexBuffer|IndexBuffer, start: integer, data: MemoryBuffer|string|integer[])", update,
		"Overwrites a dynamic buffer from a vertex or index on. All of a frame's updates come before all of its draws."),
}

var index16Record, index32Record = layout.MustParse("w"), layout.MustParse("d")

func indexRecord(size int) *layout.Record {
	if size == index32Record.Size() {
		return index32Record
	}
	return index16Record
}

// indicesArg returns data, or a list packed as indices of a size.
func indicesArg(L *lua.State, args lua.Args, n, size int) membuf.Source {
	switch v := args.Get(n); {
	case v.Type() == lua.TypeTable:
		return buffer.PackList(L, args, n, indexRecord(size))
	case !buffer.IsData(v):
		args.TypeError(n, "MemoryBuffer, string or list of indices")
	}
	return buffer.Data(L, args, n)
}

func bufferFlagsArg(args lua.Args, n int) gfx.BufferFlags {
	return optionalParsed(args, n, parseBufferFlags, "")
}

// flagsAfterLayout passes over the stride that a vertex_layout written in the call leaves after its layout.
func flagsAfterLayout(args lua.Args, n int) gfx.BufferFlags {
	if stride, ok := args.Get(n).AsExactInt(); ok && stride == int64(layoutArg(args, n-1).Stride()) {
		return 0
	}
	return bufferFlagsArg(args, n)
}

func createVertexBuffer(L *lua.State, r *gfx.Renderer, args lua.Args) (gfx.Resource, error) {
	return r.CreateVertexBuffer(buffer.Data(L, args, 1), layoutArg(args, 2), flagsAfterLayout(args, 3))
}

func createIndexBuffer(L *lua.State, r *gfx.Renderer, args lua.Args) (gfx.Resource, error) {
	flags := bufferFlagsArg(args, 2)
	indices := indicesArg(L, args, 1, flags.IndexSize())
	return r.CreateIndexBuffer(indices, flags)
}

func createDynamicVertexBuffer(L *lua.State, r *gfx.Renderer, args lua.Args) (gfx.Resource, error) {
	var vertex *layout.Vertex
	var flags gfx.BufferFlags
	if args.Get(2).IsString() {
		flags = bufferFlagsArg(args, 2)
	} else {
		vertex, flags = optionalLayoutArg(args, 2), flagsAfterLayout(args, 3)
	}
	if buffer.IsData(args.Get(1)) {
		return r.CreateDynamicVertexBufferFrom(buffer.Data(L, args, 1), vertex, flags)
	}
	if !args.Get(1).IsNumber() {
		args.TypeError(1, "count, MemoryBuffer or string")
	}
	return r.CreateDynamicVertexBuffer(sizeArg(args, 1), vertex, flags)
}

func createDynamicIndexBuffer(L *lua.State, r *gfx.Renderer, args lua.Args) (gfx.Resource, error) {
	flags := bufferFlagsArg(args, 2)
	if args.Get(1).IsNumber() {
		return r.CreateDynamicIndexBuffer(sizeArg(args, 1), flags)
	}
	indices := indicesArg(L, args, 1, flags.IndexSize())
	return r.CreateDynamicIndexBufferFrom(indices, flags)
}

func createIndirectBuffer(L *lua.State, r *gfx.Renderer, args lua.Args) (gfx.Resource, error) {
	return r.CreateIndirectBuffer(sizeArg(args, 1))
}

func update(L *lua.State, args lua.Args) lua.Value {
	return done(L, WithRoom(L, func(r *gfx.Renderer) error {
		if vertices, ok := vertexBufferClass.Get(args.Get(1)); ok {
			return r.Update(vertices.id, sizeArg(args, 2), buffer.Data(L, args, 3))
		}
		indices, ok := indexBufferClass.Get(args.Get(1))
		if !ok {
			rejectArg(args, 1, "VertexBuffer or IndexBuffer")
		}
		info, err := r.BufferInfo(indices.id)
		L.Check(err)
		return r.Update(indices.id, sizeArg(args, 2), indicesArg(L, args, 3, info.Stride))
	}))
}

func bufferCount(L *lua.State, args lua.Args) lua.Value {
	info, err := rendererOf(L).BufferInfo(storageArg(args, 1))
	L.Check(err)
	return integer(info.Count)
}
