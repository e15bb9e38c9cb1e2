package bgfx

import (
	"errors"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

var geometryFuncs = []lua.Func{
	declare.Func("set_vertex_buffer(vertices?: VertexBuffer|TransientBuffer)", setVertexBuffer,
		"Binds all the vertices to stream 0, for the next draw; nil unbinds it.",
		declare.Form("(stream: integer, vertices?: VertexBuffer|TransientBuffer, start?: integer, count?: integer, layout?: VertexLayout)",
			"Binds a range to one of the four streams. Indices count from its start. The layout is for a typeless buffer."),
		declare.Form("(streams: (VertexBuffer|TransientBuffer)[], start?: integer, count?: integer, layout?: VertexLayout)",
			"Binds the same range of each buffer to streams 0, 1 and so on.")),
	declare.Func("set_index_buffer(indices?: IndexBuffer|TransientBuffer, start?: integer, count?: integer)", setIndexBuffer,
		"Binds a range of indices, by default all, for the next draw; nil unbinds them."),
	declare.Func("set_instance_data_buffer(records: VertexBuffer, start: integer, count: integer)", setInstanceDataBuffer,
		"Makes the next draw happen once for each record of a range, which shaders see as i_data0 and so on."),
	declare.Func("set_instance_count(count: integer)", setInstanceCount, "Makes the next draw happen so many times, without instance data."),
}

// vertexRange is the last three arguments of set_vertex_buffer.
type vertexRange struct {
	start, count int
	vertex       *layout.Vertex
}

func vertexRangeArgs(args lua.Args, n int) vertexRange {
	return vertexRange{optionalSizeArg(args, n, 0), countArg(args, n+1), optionalLayoutArg(args, n+2)}
}

// bindVertices binds a vertex buffer, a transient buffer or nil.
func bindVertices(e *gfx.Encoder, stream int, v lua.Value, r vertexRange) error {
	if h, ok := vertexBufferClass.Get(v); ok {
		return e.SetVertexBuffer(stream, gfx.VertexBuffer(h.id), r.start, r.count, r.vertex)
	}
	if t, ok := transientClass.Get(v); ok {
		return e.SetTransientVertices(stream, &t.vertices, r.start, r.count)
	}
	if v.IsNil() {
		return e.SetVertexBuffer(stream, 0, 0, 0, nil)
	}
	return mismatch("VertexBuffer or TransientBuffer", v)
}

func setVertexBuffer(L *lua.State, args lua.Args) lua.Value {
	if h, ok := plainCall(args, 1, vertexBufferClass); ok {
		L.Check(h.host.encoder.SetVertexBuffer(0, gfx.VertexBuffer(h.id), 0, gfx.All, nil))
		return L.Return()
	}
	e := encoderOf(L)
	switch list, isList := args.Get(1).AsTable(); {
	case isList:
		bindStreams(e, list, args)
	case len(args) <= 1:
		blame(args, 1, bindVertices(e, 0, args.Get(1), vertexRange{count: gfx.All}))
	default:
		blame(args, 2, bindVertices(e, args.IntIn(1, 0, driver.MaxStreams-1), args[1], vertexRangeArgs(args, 3)))
	}
	return L.Return()
}

func bindStreams(e *gfx.Encoder, list *lua.Table, args lua.Args) {
	r, count := vertexRangeArgs(args, 2), 0
	// All are checked before any is bound.
	for ; ; count++ {
		v := list.GetInt(int64(count + 1))
		if zero, ok := v.AsExactInt(); v.IsNil() || ok && zero == 0 {
			break
		}
		if count == driver.MaxStreams {
			args.Errorf(1, "there are only %d streams", driver.MaxStreams)
		}
		blameElement(args, 1, int64(count+1), checkStream(v, r))
	}
	if count == 0 {
		args.Errorf(1, "the list is empty; expected 1 to %d vertex buffers", driver.MaxStreams)
	}
	for stream := range count {
		blameElement(args, 1, int64(stream+1), bindVertices(e, stream, list.GetInt(int64(stream+1)), r))
	}
}

func checkStream(v lua.Value, r vertexRange) error {
	if h, ok := vertexBufferClass.Get(v); ok {
		info, err := h.host.renderer.BufferInfo(h.id)
		if err == nil && info.Layout == nil && r.vertex == nil {
			return errors.New("the buffer is typeless, and needs a layout")
		}
		return err
	}
	if t, ok := transientClass.Get(v); !ok {
		return mismatch("VertexBuffer or TransientBuffer", v)
	} else if !t.vertices.Live() {
		return errExpired
	}
	return nil
}

func setIndexBuffer(L *lua.State, args lua.Args) lua.Value {
	if h, ok := plainCall(args, 1, indexBufferClass); ok {
		L.Check(h.host.encoder.SetIndexBuffer(gfx.IndexBuffer(h.id), 0, gfx.All))
		return L.Return()
	}
	e, v, start, count := encoderOf(L), args.Get(1), optionalSizeArg(args, 2, 0), countArg(args, 3)
	var indices gfx.IndexBuffer
	if h, ok := indexBufferClass.Get(v); ok {
		indices = gfx.IndexBuffer(h.id)
	} else if t, ok := transientClass.Get(v); ok {
		blame(args, 1, e.SetTransientIndices(&t.indices, start, count))
		return L.Return()
	} else if !v.IsNil() {
		rejectArg(args, 1, "IndexBuffer or TransientBuffer")
	}
	return done(L, e.SetIndexBuffer(indices, start, count))
}

func setInstanceDataBuffer(L *lua.State, args lua.Args) lua.Value {
	return done(L, encoderOf(L).SetInstanceBuffer(gfx.VertexBuffer(vertexBufferClass.Check(args, 1).id), sizeArg(args, 2), sizeArg(args, 3)))
}

func setInstanceCount(L *lua.State, args lua.Args) lua.Value {
	return done(L, encoderOf(L).SetInstanceCount(sizeArg(args, 1)))
}
