// Package mesh is the Lua module "mesh": it loads mesh files into memory buffers,
// as models that upload and draw themselves. [Install] adds it to a state, which
// needs "bgfx" and "math3d" too.
//
// Loading is Go, on top of gfx/mesh. Drawing is Lua, on top of the public
// modules, so it does nothing that a script could not.
package mesh

import (
	_ "embed"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

var (
	//go:embed model.lua
	modelSource string
	//go:embed model.vert
	vertexShader string
	//go:embed model.frag
	fragmentShader string
)

// Config is what the host decides for the module. Every field is optional.
type Config struct {
	// Stderr gets warnings and, if it is a terminal, progress. It defaults to
	// os.Stderr.
	Stderr io.Writer
	// Reading is told of each file before a load reads it.
	Reading func(path string)
	// ScriptFolder says where a relative path leads if the working directory has no
	// such file. The files are nil for the machine's own.
	ScriptFolder func() (files fs.FS, folder string)
	// NoFiles keeps scripts from the machine's files.
	NoFiles bool
}

// host is the module's side of one state.
type host struct {
	Config
	modelMetatable *lua.Ref
}

var hostKey = lua.NewKey[host]()

// Install lets the state's scripts require "mesh".
func Install(L *lua.State, config Config) {
	hostKey.Get(L).Config = config
	L.Preload(Module)
}

func (h *host) stderr() io.Writer {
	if h.Stderr == nil {
		return os.Stderr
	}
	return h.Stderr
}

func (h *host) warn(message string) { fmt.Fprintln(h.stderr(), "warning:", message) }

// Module describes the module.
var Module = &lua.Module{
	Name:    "mesh",
	Doc:     "Loads glTF, GLB, OBJ, PLY, STL and bgfx .bin files into memory buffers.",
	Classes: classDocs,
	Funcs: []lua.Func{
		declare.Func("load(source: string|MemoryBuffer, options?: MeshOptions) -> Model", load,
			"Loads a model from a path, or from a file's contents in a string or a memory buffer. It needs no renderer."),
	},
	Init: func(L *lua.State, _ *lua.Table) {
		chunk, err := L.Load(modelSource, "=[mesh]")
		L.Check(err)
		warn := lua.NewFunction(func(L *lua.State, args lua.Args) lua.Value {
			hostKey.Get(L).warn(args.String(1))
			return L.Return()
		})
		hostKey.Get(L).modelMetatable = L.NewRef(L.Invoke(chunk, lua.String(vertexShader), lua.String(fragmentShader), warn))
	},
}
