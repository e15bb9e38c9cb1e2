package bgfx

import (
	"slices"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/lua"
)

// A guest is a state that draws with another's renderer, and must leave it fit for the others:
//
//   - It has none of the functions that start, stop or reconfigure the renderer.
//   - Each call from Go records through an encoder of its own, so no draw state passes in or out.
//   - It destroys only what it has created, as often as it has. Equal shaders and uniforms are shared.
//     For the same reason it hands no resource over to another; the collector frees those.
//   - Its resources count as its memory.

// ownerOnly lists what guests lack.
var ownerOnly = []string{
	"init", "shutdown", "set_platform_data", "reset", "resize", "frame", "set_debug", "request_screenshot", "get_screenshot",
	"encoder_init", "encoder_begin", "encoder_end", "encoder_get",
}

// InstallGuest is [Install] for a state that draws with whatever renderer the owner is running.
// Both belong to one goroutine. Of the config, only ReadFile, Started and Stderr apply. The state must
// not be closed while it has buffers in flight.
func InstallGuest(L *lua.State, owner *Host, config Config) *Host {
	guest := HostOf(L)
	guest.config, guest.owner = config, owner
	L.Preload(Module, Util)
	L.AfterEachCall(guest.endEncoder)
	owner.guests = append(owner.guests, guest)
	L.BeforeClose(func() {
		owner.guests = slices.DeleteFunc(owner.guests, func(other *Host) bool { return other == guest })
	})
	if owner.renderer != nil {
		guest.attach(owner.renderer)
	}
	return guest
}

func (h *Host) isGuest() bool { return h.owner != nil }

func refuseOwnersFunctions(L *lua.State, module *lua.Table) {
	for _, name := range ownerOnly {
		module.SetString(L, name, lua.NewFunction(func(L *lua.State, _ lua.Args) lua.Value {
			return L.Errorf("a mod cannot call bgfx.%s: the renderer belongs to its host", name)
		}))
	}
}

func (h *Host) endEncoder() {
	if h.encoder != nil {
		_ = h.encoder.End() // it fails only after a shutdown, which has ended it
		h.encoder = nil
	}
}

// claim notes that a guest has created a resource, of so many bytes.
func (h *handle) claim(L *lua.State, bytes int64) {
	if h.host.isGuest() {
		L.Charge(int(bytes))
		h.claims, h.charged = h.claims+1, h.charged+int(bytes)
	}
}

func (h *handle) refund() {
	h.host.state.Refund(h.charged)
	h.charged = 0
}

// isHeld reports whether a script of this renderer keeps a resource alive.
func (h *Host) isHeld(id gfx.Handle) bool {
	if h.isGuest() {
		return h.owner.isHeld(id)
	}
	holds := func(host *Host) bool {
		known := host.handles.byKind[id.Kind()][id]
		return known != nil && !known.lent
	}
	return holds(h) || slices.ContainsFunc(h.guests, holds)
}
