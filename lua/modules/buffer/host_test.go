package buffer_test

import (
	"bytes"
	"testing"

	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/stdlib"
	"github.com/luagfx/luagfx/membuf"
)

// host stands in for the bgfx module. It keeps a renderer's timing, and its
// frame() returns the bytes of the handoffs that it releases.
type host struct {
	*lua.State
	module               lua.Value
	recording, rendering fakeFrame
	frees                int
}

type fakeFrame struct {
	loans     []membuf.Loan
	readBacks []func()
}

func newHost(t testing.TB) *host {
	h := &host{State: lua.New()}
	t.Cleanup(h.Close)
	stdlib.Open(h.State, stdlib.Options{})
	_, isTest := t.(*testing.T)
	buffer.Configure(h.State, membuf.Options{Poison: isTest})
	module := h.NewTable(0, 0)
	h.SetFuncs(module, buffer.Funcs)
	h.SetFuncs(module, h.funcs())
	h.module = module.Value()
	h.NewRef(h.module)
	return h
}

func (h *host) run(source string) ([]lua.Value, error) {
	return h.Run("local host = ... "+source, "=test", h.module)
}

func (h *host) lend(source membuf.Source) lua.Value {
	h.recording.loans = append(h.recording.loans, source.Lend())
	return lua.Nil
}

func (h *host) frame(L *lua.State, _ lua.Args) lua.Value {
	ended := h.rendering
	var seen []byte
	for _, loan := range ended.loans {
		seen = append(seen, loan.Bytes...)
		loan.Release()
	}
	for _, deliver := range ended.readBacks {
		deliver()
	}
	h.recording, h.rendering = fakeFrame{loans: ended.loans[:0]}, h.recording
	L.Check(buffer.EndFrame(L))
	return L.AdoptString(seen)
}

func (h *host) funcs() []lua.Func {
	words := layout.MustParse("w")
	return []lua.Func{
		{Name: "frame", Fn: h.frame},
		{Name: "upload", Fn: func(L *lua.State, args lua.Args) lua.Value { return h.lend(buffer.Data(L, args, 1)) }},
		{Name: "upload_list", Fn: func(L *lua.State, args lua.Args) lua.Value {
			return h.lend(buffer.PackList(L, args, 1, words))
		}},
		{Name: "read_back", Fn: func(L *lua.State, args lua.Args) lua.Value {
			data := []byte(args.String(2))
			sink := buffer.ReadTarget(L, args, 1)
			h.recording.readBacks = append(h.recording.readBacks, func() { sink.Deliver(data) })
			return lua.Nil
		}},
		{Name: "scribble", Fn: func(_ *lua.State, args lua.Args) lua.Value {
			buffer.Writable(args, 1)[0] = 'X'
			return lua.Nil
		}},
		{Name: "transient", Fn: func(L *lua.State, args lua.Args) lua.Value {
			return buffer.FramePointer(L, bytes.Clone(buffer.Bytes(args, 1)))
		}},
		{Name: "floats", Fn: func(L *lua.State, _ lua.Args) lua.Value {
			return buffer.ConstantPointer(L, []byte("\x00\x00\x80\x3f\x00\x00\x00\x40"))
		}},
		{Name: "lend", Fn: func(L *lua.State, args lua.Args) lua.Value {
			memory, pointer, err := buffer.Lend(L, membuf.HostMemory{Bytes: []byte(args.String(1)), Free: func() { h.frees++ }})
			L.Check(err)
			return L.Return(pointer, lua.NewFunction(func(*lua.State, lua.Args) lua.Value {
				memory.Revoke()
				return lua.Nil
			}))
		}},
		{Name: "pack_args", Fn: func(L *lua.State, args lua.Args) lua.Value {
			record, err := layout.ParseTransient("bsb")
			L.Check(err)
			target := []byte("......")
			buffer.PackArgs(target, args, 1, record)
			return L.AdoptString(target)
		}},
		{Name: "pack_list", Fn: func(L *lua.State, args lua.Args) lua.Value {
			target := make([]byte, 4)
			buffer.PackListInto(L, target, args, 1, words)
			return L.AdoptString(target)
		}},
	}
}
