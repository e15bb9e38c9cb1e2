package luagfx

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/luagfx/luagfx/lua"
)

// scriptFolder is where the latest script came from. As an fs.FS it serves require with the
// modules that package.path cannot.
type scriptFolder struct {
	files fs.FS // nil for the machine's own
	path  string
	// program is the name that the script's place gives it, and identity the one that it has chosen.
	program, identity string
	// reading is told of the paths opened on the machine.
	reading func(path string)
}

// onModulePath reports whether package.path can name the folder, which it has no way to quote.
func (f *scriptFolder) onModulePath() bool {
	return f.files == nil && !strings.ContainsAny(f.path, ";?")
}

func (f *scriptFolder) Open(name string) (fs.File, error) {
	switch {
	case f.onModulePath():
		return nil, errors.ErrUnsupported // so that require fails in C Lua's words
	case f.files == nil:
		f.reading(filepath.Join(f.path, name))
		return os.DirFS(f.path).Open(name)
	}
	return f.files.Open(path.Join(f.path, name))
}

// addFolderToModulePath puts the folder first, unless the user has chosen an order with LUA_PATH.
func (e *Engine) addFolderToModulePath() {
	library, ok := e.state.Loaded().GetString("package").AsTable()
	if !ok || !e.folder.onModulePath() {
		return
	}
	current, _ := library.GetString("path").AsString()
	templates := strings.FieldsFunc(current, func(c rune) bool { return c == ';' })
	prefix := e.folder.path + string(filepath.Separator)
	own := []string{prefix + "?.lua", prefix + filepath.Join("?", "init.lua")}
	if e.config.Stdlib.IgnoreEnvironment || os.Getenv("LUA_PATH_5_4")+os.Getenv("LUA_PATH") == "" {
		templates = slices.Concat(own, without(templates, own))
	} else {
		templates = slices.Concat(templates, without(own, templates))
	}
	library.SetString(e.state, "path", lua.String(strings.Join(templates, ";")))
}

func without(templates, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(templates), func(template string) bool { return slices.Contains(unwanted, template) })
}
