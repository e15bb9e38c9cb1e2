package luagfx

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/draw"
	"github.com/luagfx/luagfx/lua/stdlib"
)

// The budgets of a [ModConfig] that gives none.
const (
	DefaultModMemoryLimit = 64 << 20
	DefaultModTimeLimit   = time.Second
)

// ModConfig sets a [Mod] up. Every field is optional.
type ModConfig struct {
	// Files are all that the mod can read or require.
	Files fs.FS
	// MemoryLimit bounds its values, buffers, models and the renderer's resources that it creates, together.
	MemoryLimit int64
	// TimeLimit bounds each call into it, as [lua.State.SetTimeLimit] does.
	TimeLimit time.Duration
	// Stdout and Stderr default to the engine's.
	Stdout, Stderr io.Writer
}

// Mod is a script that shares an engine's renderer with others, and nothing else: it has a Lua
// state of its own. Its libraries are read-only, and confined to its files. It belongs to the
// engine's goroutine.
//
// A [lua.Value] belongs to one state. Whatever passes between mods must pass as Go's data, objects or funcs.
type Mod struct {
	inner     Engine // has only a state, a config and a folder
	engine    *Engine
	timeLimit time.Duration
	closing   bool
}

// NewMod returns a mod that has run nothing yet. It may be made before or after the renderer starts.
func (e *Engine) NewMod(config ModConfig) (*Mod, error) {
	switch {
	case e.closed:
		return nil, lua.ErrClosed
	case config.MemoryLimit < 0 || config.TimeLimit < 0:
		return nil, fmt.Errorf("luagfx: a mod cannot have %d bytes and %v", config.MemoryLimit, config.TimeLimit)
	}
	L := lua.New()
	m := &Mod{inner: Engine{state: L}, engine: e, timeLimit: cmp.Or(config.TimeLimit, DefaultModTimeLimit)}
	stderr := cmp.Or(config.Stderr, e.config.Stdlib.Stderr)
	m.inner.config.Stdlib = stdlib.Options{
		Confined: true, Files: config.Files, Stdin: strings.NewReader(""), Stdout: cmp.Or(config.Stdout, e.config.Stdlib.Stdout), Stderr: stderr,
	}
	m.inner.UseFS(config.Files, ".")
	if config.Files == nil {
		m.inner.folder.files = noFiles{}
	}
	m.inner.openLibraries()
	bgfx.InstallGuest(L, e.bgfx, bgfx.Config{
		ReadFile: m.inner.readAsset, Stderr: stderr, Started: func(r *gfx.Renderer) { useConventions(L, r) },
	})
	draw.Install(L)
	if err := sealLibraries(L); err != nil {
		return nil, err
	}
	L.SetMemoryLimit(int(min(cmp.Or(config.MemoryLimit, DefaultModMemoryLimit), math.MaxInt)))
	L.SetTimeLimit(m.timeLimit)
	e.mods = append(e.mods, m)
	return m, nil
}

type noFiles struct{}

func (noFiles) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }

// sealLibraries also leaves debug only its traceback.
func sealLibraries(L *lua.State) error {
	tables, err := L.Run(`
		debug = { traceback = debug.traceback }
		package.loaded.debug = debug
		return coroutine, debug, io, math, os, string, table, utf8, getmetatable "", (require "bgfx"), (require "math3d")`, "=[mod]")
	for _, v := range tables {
		library, _ := v.AsTable()
		L.SetReadOnly(library, "a library, which is read-only in a mod")
	}
	return err
}

// State returns the mod's Lua state, for giving it functions and finding its own. The budgets
// hold for every way in, a Go func from [lua.State.Decode] too. Close the mod, not the state.
func (m *Mod) State() *lua.State { return m.inner.state }

// Run runs one of the mod's files, and decodes what that returns into exports, unless that is nil.
// A struct of funcs makes the mod's callbacks ordinary Go.
func (m *Mod) Run(name string, exports any) error {
	script, err := stdlib.LoadFS(m.State(), m.inner.folder.files, name)
	if err != nil {
		return err
	}
	results, err := m.State().Call(script)
	if err != nil || exports == nil {
		return err
	}
	if err := m.State().Decode(lua.Args(results).Get(1), exports); err != nil {
		return fmt.Errorf("bad result from %s: %w", name, err)
	}
	return nil
}

// Close ends the mod: later calls into it fail with [lua.ErrClosed], and one in progress is stopped.
// Its finalizers run, within one time limit together, once the renderer has let go of its buffers.
func (m *Mod) Close() {
	if !m.closing {
		m.closing = true
		ctx, cancel := context.WithCancelCause(context.Background())
		cancel(lua.ErrClosed)
		m.State().SetContext(ctx)
		m.engine.finishClosingMods()
	}
}

func (e *Engine) finishClosingMods() {
	// One at a time, since a finalizer may call the host, and that may close another.
	for {
		i := slices.IndexFunc(e.mods, func(m *Mod) bool {
			return m.closing && m.State().IsIdle() && buffer.Pool(m.State()).Stats().InFlight == 0
		})
		if i < 0 {
			return
		}
		m := e.mods[i]
		e.mods = slices.Delete(e.mods, i, i+1)
		ctx, cancel := context.WithTimeout(context.Background(), m.timeLimit)
		m.State().CloseContext(ctx)
		cancel()
	}
}

func (e *Engine) closeMods() {
	for _, m := range slices.Clone(e.mods) {
		m.Close()
	}
	e.finishClosingMods()
}
