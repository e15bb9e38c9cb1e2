package bgfx

import (
	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/lua"
)

// registry lists the resources that have a userdata, without keeping those alive. Every handle in
// it is valid: whatever ends one marks its userdata as destroyed and takes it out.
type registry struct {
	renderer *gfx.Renderer
	byKind   [gfx.KindCount]map[gfx.Handle]*handle
	// crowdedAt is the number of handles of each kind past which dropped ones must be found soon.
	crowdedAt [gfx.KindCount]int
	// reported is how many of the renderer's BytesCreated the tracer has been told of.
	reported int64
}

func (g *registry) begin(r *gfx.Renderer) {
	*g = registry{renderer: r}
	for kind := range g.byKind {
		g.byKind[kind] = map[gfx.Handle]*handle{}
	}
	g.measureRoom()
}

// end marks every handle as destroyed, after a shutdown.
func (g *registry) end(L *lua.State) {
	for _, handles := range g.byKind {
		for id := range handles {
			g.bury(L, id)
		}
	}
	*g = registry{}
}

// wrap returns the one userdata of a resource.
func (g *registry) wrap(L *lua.State, id gfx.Handle) lua.Value {
	h := g.handleOf(L, id)
	g.reportBytes(L)
	return classOf[id.Kind()].Wrap(L, h)
}

func (g *registry) handleOf(L *lua.State, id gfx.Handle) *handle {
	h := g.byKind[id.Kind()][id]
	if h == nil {
		h = &handle{id: id, host: hostKey.Get(L), name: g.renderer.Name(id)}
		if id.Kind() == gfx.KindUniform {
			info, _ := g.renderer.UniformInfo(gfx.Uniform(id)) // the handle is valid
			h.uniformType = info.Type
		}
	}
	return h
}

// adopt is wrap for a resource just made. If there is no memory for its userdata, nothing could free it later.
func (g *registry) adopt(L *lua.State, id gfx.Handle, bytes int64) (value lua.Value) {
	defer func() {
		if value.IsNil() {
			_ = g.renderer.Destroy(id) // the handle is valid
		}
	}()
	wrapped := g.wrap(L, id)
	g.byKind[id.Kind()][id].claim(L, bytes)
	return wrapped
}

// link notes a new userdata. A resource can have a second while the first awaits its finalizer.
func link(_ *lua.State, h *handle) {
	h.links++
	h.host.handles.byKind[h.id.Kind()][h.id] = h
	if !h.lent {
		h.host.renderer.Retain(h.id)
	}
}

// unlink is a userdata's finalizer. The renderer only queues the work.
func unlink(_ *lua.State, h *handle, _ lua.Value) {
	if !h.lent {
		h.host.renderer.LetGo(h.id)
	}
	if h.links--; h.links == 0 {
		h.refund()
		delete(h.host.handles.byKind[h.id.Kind()], h.id)
	}
}

// bury marks the userdata of a handle that has ended, if it has one.
func (g *registry) bury(L *lua.State, id gfx.Handle) {
	if h := g.byKind[id.Kind()][id]; h != nil {
		h.refund()
		classOf[id.Kind()].Destroy(L, h)
		delete(g.byKind[id.Kind()], id)
	}
}

// reportBytes lets device memory pace the tracer: a userdata is tiny whatever it stands for.
func (g *registry) reportBytes(L *lua.State) {
	if created := g.renderer.BytesCreated(); created != g.reported {
		L.Pressure(int(created - g.reported))
		g.reported = created
	}
}

// collect gives the tracer its turn in a frame. Bytes say nothing about the limits on the number
// of resources, so nearing one of those brings a whole cycle on.
func (g *registry) collect(L *lua.State) {
	g.reportBytes(L)
	for kind, handles := range g.byKind {
		if len(handles) > g.crowdedAt[kind] && L.CollectorRunning() {
			L.Collect()
			if g.renderer != nil { // a finalizer may have shut it down
				g.measureRoom()
			}
			return
		}
	}
	L.CollectIdle()
}

func (g *registry) measureRoom() {
	limits := &g.renderer.Caps().Limits
	for kind, limit := range [gfx.KindCount]int{
		gfx.KindVertexBuffer: limits.Buffers, gfx.KindDynamicVertexBuffer: limits.Buffers, gfx.KindIndirectBuffer: limits.Buffers,
		gfx.KindIndexBuffer: limits.Buffers, gfx.KindDynamicIndexBuffer: limits.Buffers,
		gfx.KindTexture: limits.Textures, gfx.KindFrameBuffer: limits.FrameBuffers, gfx.KindOcclusionQuery: limits.OcclusionQueries,
		gfx.KindShader: limits.Shaders, gfx.KindProgram: limits.Programs, gfx.KindUniform: limits.Uniforms,
	} {
		// A quarter of the room, since a dropped handle's slot is free only once the frame has ended.
		used := len(g.byKind[kind])
		g.crowdedAt[kind] = used + (limit-used)/4
	}
}
