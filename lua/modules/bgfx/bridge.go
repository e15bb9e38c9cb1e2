package bgfx

import (
	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/lua"
)

// The renderer's handles cross lua.Bind as the userdata that scripts know. Zero is nil.
func init() {
	declareHandle[gfx.VertexBuffer](vertexBufferClass)
	declareHandle[gfx.IndexBuffer](indexBufferClass)
	declareHandle[gfx.IndirectBuffer](indirectBufferClass)
	declareHandle[gfx.Texture](textureClass)
	declareHandle[gfx.FrameBuffer](frameBufferClass)
	declareHandle[gfx.Shader](shaderClass)
	declareHandle[gfx.Program](programClass)
	declareHandle[gfx.Uniform](uniformClass)
	declareHandle[gfx.OcclusionQuery](queryClass)
}

func declareHandle[H ~uint64](class *handleClass) {
	lua.Declare(class.Name, func(L *lua.State, id H) lua.Value { return lend(L, gfx.Handle(id), class) },
		func(_ *lua.State, v lua.Value) (H, error) {
			if h, ok := class.Get(v); ok {
				return H(h.id), nil
			} else if v.IsNil() && class == frameBufferClass { // the back buffer
				return 0, nil
			}
			return 0, lua.Mismatch(class.Name, v)
		})
}

// lend returns the userdata of a handle from Go. If the resource is Go's own, scripts do not decide how long it lives.
func lend(L *lua.State, id gfx.Handle, class *handleClass) lua.Value {
	if id == 0 {
		return lua.Nil
	}
	host := running(L)
	if !host.renderer.Valid(id) || classOf[id.Kind()] != class {
		L.Errorf("the host's %s is not valid; it may have been destroyed", class.Name)
	}
	h := host.handles.handleOf(L, id)
	if h.links == 0 {
		h.lent = !host.isHeld(id)
	}
	return class.Wrap(L, h)
}
