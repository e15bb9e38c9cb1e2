package bgfx

import (
	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

var encoderFuncs = []lua.Func{
	declare.Func("encoder_init()", encoderInit,
		"Switches this state to explicit encoders, for good: from now on draw state can be set and submitted only between encoder_begin and encoder_end."),
	declare.Func("encoder_begin()", encoderBegin, "Opens an encoder, with fresh draw state and no pending uniforms."),
	declare.Func("encoder_end()", encoderEnd, "Closes the encoder. Its draws belong to the current frame."),
	declare.Func("encoder_get() -> lightuserdata", encoderGet, "Returns a token that stands for the encoder."),
}

// encoding returns the host, which must have a current encoder.
func encoding(L *lua.State) *Host {
	host := hostKey.Get(L)
	if host.encoder == nil {
		host.openEncoder(L)
	}
	return host
}

func (h *Host) openEncoder(L *lua.State) {
	if !running(L).isGuest() {
		L.Errorf("no encoder is open; after bgfx.encoder_init, call bgfx.encoder_begin first")
	}
	var err error
	h.encoder, err = h.renderer.BeginEncoder()
	L.Check(err)
}

func encoderOf(L *lua.State) *gfx.Encoder { return encoding(L).encoder }

// plainCall reports whether a call has count arguments, the last a handle of a class, and there is
// an encoder. The calls of every draw try that form first, since it needs no further checks.
func plainCall(args lua.Args, count int, class *handleClass) (h *handle, ok bool) {
	if len(args) == count {
		h, ok = class.Get(args[count-1])
	}
	return h, ok && h.host.encoder != nil
}

func (h *Host) useDefaultEncoder() {
	if !h.explicitEncoders && !h.isGuest() {
		h.encoder = h.renderer.Encoder()
	}
}

func explicit(L *lua.State) *Host {
	host := running(L)
	if !host.explicitEncoders {
		L.Errorf("encoders are not switched on; call bgfx.encoder_init first")
	}
	return host
}

func encoderInit(L *lua.State, _ lua.Args) lua.Value {
	if host := hostKey.Get(L); !host.explicitEncoders {
		host.explicitEncoders, host.encoder = true, nil
	}
	return L.Return()
}

func encoderBegin(L *lua.State, _ lua.Args) lua.Value {
	host := explicit(L)
	if host.encoder != nil {
		L.Errorf("an encoder is already open; call bgfx.encoder_end first")
	}
	var err error
	host.encoder, err = host.renderer.BeginEncoder()
	return done(L, err)
}

func encoderEnd(L *lua.State, _ lua.Args) lua.Value {
	host, encoder := explicit(L), encoderOf(L)
	host.encoder = nil
	return done(L, encoder.End())
}

func encoderGet(L *lua.State, _ lua.Args) lua.Value { return tokenClass.New(explicit(L), 1) }
