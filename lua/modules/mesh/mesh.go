// Package mesh is the Lua module "mesh": models from files, shapes and a script's own
// buffers, their instances, and the scenes that light them. [Install] adds it to a state,
// which needs "bgfx" and "math3d" too.
//
// It only binds gfx/mesh and gfx/scene. A model is a tree of ordinary tables that scripts
// may change, so whatever uses one reads and checks those again.
package mesh

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/luagfx/luagfx/gfx/scene"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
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
	// OneCore is for a job's worker, whose loads must not hold up frames.
	OneCore bool
}

// host is the module's side of one state.
type host struct {
	Config
	modelMetatable *lua.Table
	// backings has each model's, by weak key.
	backings *lua.Table
	painter  *scene.Painter
	weights  []float32 // scratch space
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
	Name: "mesh",
	Doc: "Loads glTF, GLB, OBJ, PLY, STL and bgfx .bin files into memory buffers, makes shapes, and animates and lights models in scenes. " +
		"A colour that a script gives is sRGB: 0xRRGGBBAA, or a list of red, green, blue and perhaps alpha, where 1 is full.",
}

func init() {
	defineModels()
	defineInstances()
	defineScenes()
	Module.Init = open
	Module.Funcs = slices.Concat([]lua.Func{
		declare.Func("load(source: string|MemoryBuffer, options?: MeshOptions) -> Model", load,
			"Loads a model from a path, or from a file's contents in a string or a memory buffer. It needs no renderer."),
		sceneFunc,
	}, makingFuncs, materialFuncs)
	Module.Classes = slices.Concat(tableDocs, []*lua.ClassDoc{
		instanceClass.Docs(), sceneClass.Docs(), settingsDoc, cameraSettingsDoc, sunSettingsDoc, lightSettingsDoc,
		materialClass.Docs(), environmentClass.Docs(),
	})
}

func open(L *lua.State, _ *lua.Table) {
	h := hostKey.Get(L)
	if h.backings != nil {
		return
	}
	methods, backings := L.NewTable(0, len(modelDoc.Methods)), L.NewTable(0, 0)
	L.SetFuncs(methods, modelDoc.Methods)
	metatable, _ := record(L, field{"__name", lua.String("Model")}, field{"__index", methods.Value()}, field{"__close", methods.GetString("destroy")}).AsTable()
	weakKeys, _ := record(L, field{"__mode", lua.String("k")}).AsTable()
	L.SetMetatable(backings.Value(), weakKeys)
	L.NameValue("mesh", "Model", metatable.Value())
	L.NewRef(backings.Value())
	h.modelMetatable, h.backings = metatable, backings
}
