package lua

import (
	"fmt"
	"strings"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/chunk"
	"github.com/luagfx/luagfx/lua/internal/compile"
)

// Load compiles source text into a function. The name follows Lua's rule:
// "@file.lua" for a file, "=label" for anything else with a name.
func (L *State) Load(source, name string) (Value, error) { return L.LoadMode(source, name, "t") }

// LoadMode is Load with the mode of Lua's load: "t" allows text, "b" a binary chunk
// from [Dump], which is verified, and "bt" both. The function's first upvalue is
// the global table.
func (L *State) LoadMode(source, name, mode string) (Value, error) {
	form, read := "text", compile.SourceMetered
	if strings.HasPrefix(source, chunk.Signature[:1]) {
		form, read = "binary", chunk.LoadMetered
	}
	if !strings.Contains(mode, form[:1]) {
		return Nil, fmt.Errorf("attempt to load a %s chunk (mode is '%s')", form, mode)
	}
	compiled, err := read(source, name, L.meterLoading)
	if L.g.nesting > 0 {
		L.CheckInterrupt()
	}
	if err != nil {
		return Nil, err
	}
	return L.mainClosure(compiled), nil
}

// meterLoading counts a syntax tree, which is many times the size of its source,
// towards the limit. The tracer is held back: Load's caller expects it to be idle.
func (L *State) meterLoading(bytes int) error {
	defer func(stopped bool) { L.g.stopped = stopped }(L.g.stopped)
	L.g.stopped = true
	return L.Protect(func() { L.CheckMemory(bytes) })
}

func (L *State) mainClosure(compiled *bytecode.Proto) Value {
	c := L.newClosure(L.link(compiled))
	for i := range compiled.Upvalues {
		up := new(upvalue)
		up.value = &up.closed
		if i == 0 {
			up.closed = L.g.globals.Value()
		}
		*c.upvalue(uint16(i)) = up
	}
	return c.value()
}

// Run compiles and calls source text, and returns its results.
func (L *State) Run(source, name string, args ...Value) ([]Value, error) {
	fn, err := L.Load(source, name)
	if err != nil {
		return nil, err
	}
	return L.Call(fn, args...)
}

// Dump returns a Lua function as a binary chunk, without debug information if strip is set.
func Dump(fn Value, strip bool) ([]byte, bool) {
	if !fn.is(kindClosure) {
		return nil, false
	}
	return chunk.Dump(fn.closure().proto.Proto, strip), true
}
