package stdlib

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/luagfx/luagfx/lua"
)

const (
	folderSeparator = string(os.PathSeparator)
	// nextAttempt separates the lines that say where a module was looked for.
	nextAttempt = "\n\t"
)

var errCModule = errors.New("C modules are not supported") //nolint:staticcheck // C is a name

// The searchers and require have the package table as their one captured value.
func openPackage(L *lua.State) *lua.Table {
	library := L.NewTable(0, 8)
	finders := []lua.Function{searchHost}
	var path, cPath string // strings in any case, since libraries add to them
	if hostKey.Get(L).libraries&Package != 0 {
		finders = append(finders, searchLua, searchC, searchCRoot)
		functions{{"loadlib", packageLoadLib}, {"searchpath", packageSearchPath}}.addTo(L, library)
		if path, cPath = defaultPath, defaultCPath; !hostKey.Get(L).ignoreEnvironment {
			path, cPath = initialPath("LUA_PATH", path), initialPath("LUA_CPATH", cPath)
		}
	}
	setField(L, library, "path", L.NewString(path))
	setField(L, library, "cpath", L.NewString(cPath))
	searchers := L.NewTable(len(finders), 0)
	for i, finder := range finders {
		searchers.SetInt(L, int64(i+1), L.NewClosure(finder, library.Value()))
	}
	setField(L, library, "searchers", searchers.Value())
	setField(L, library, "config", lua.String(folderSeparator+"\n;\n?\n!\n-\n"))
	setField(L, library, "loaded", L.Loaded().Value())
	setField(L, library, "preload", L.Preloaded().Value())
	L.SetGlobal("require", L.NewClosure(packageRequire, library.Value()))
	return library
}

// initialPath reads a path from the environment, where ";;" stands for the default.
func initialPath(variable, standard string) string {
	path, ok := os.LookupEnv(variable + "_5_4")
	if !ok {
		path, ok = os.LookupEnv(variable)
	}
	if !ok {
		return standard
	}
	before, after, found := strings.Cut(path, ";;")
	if !found {
		return path
	}
	if before != "" {
		before += ";"
	}
	if after != "" {
		after = ";" + after
	}
	return before + standard + after
}

func packageRequire(L *lua.State, args lua.Args) lua.Value {
	name, loaded := lua.String(args.String(1)), L.Loaded().Value()
	if module := L.Index(loaded, name); module.Truthy() {
		return module
	}
	loader, origin := findLoader(L, name)
	L.Push(origin)
	if module := L.Invoke(loader, name, origin); !module.IsNil() {
		L.SetIndex(loaded, name, module)
	}
	module := L.Index(loaded, name)
	if module.IsNil() {
		module = lua.True
		L.SetIndex(loaded, name, module)
	}
	return L.Return(module, origin)
}

func findLoader(L *lua.State, name lua.Value) (loader, origin lua.Value) {
	searchers, ok := L.Index(L.Captured(1), lua.String("searchers")).AsTable()
	if !ok {
		L.Errorf("'package.searchers' must be a table")
	}
	L.Push(searchers.Value())
	attempts := takeBuffer(L)
	defer attempts.release()
	for i := int64(1); !searchers.GetInt(i).IsNil(); i++ {
		results := lua.Args(L.InvokeAll(searchers.GetInt(i), name))
		if results.Get(1).IsFunction() {
			return results.Get(1), results.Get(2)
		}
		if attempt, ok := results.Get(1).ToString(); ok {
			attempts.add(nextAttempt)
			attempts.add(attempt)
		}
	}
	return L.Errorf("module '%s' not found:%s", name, attempts.bytes), lua.Nil
}

// searchHost finds what the host provides. One searcher serves both package.preload
// and Options.Modules, so that the others have the places that libraries expect.
func searchHost(L *lua.State, args lua.Args) lua.Value {
	name := args.String(1)
	if loader := L.Index(L.Preloaded().Value(), lua.String(name)); !loader.IsNil() {
		return L.Return(loader, lua.String(":preload:"))
	}
	checkSize(L, 4*len(name))
	attempts := "no field package.preload['" + name + "']"
	modules, stem := hostKey.Get(L).modules, strings.ReplaceAll(name, ".", "/")
	searched := false
	files := []string{stem + ".lua", stem + "/init.lua"}
	for _, fsys := range modules {
		for _, file := range files {
			if !fs.ValidPath(file) {
				continue
			}
			info, err := fs.Stat(fsys, file)
			searched = searched || !errors.Is(err, errors.ErrUnsupported)
			if err == nil && !info.IsDir() {
				fn, err := loadFromFS(L, fsys, file)
				return returnLoader(L, fn, err, name, file)
			}
		}
	}
	if searched {
		attempts += nextAttempt + "no host module '" + files[0] + "' or '" + files[1] + "'"
	}
	return L.NewString(attempts)
}

func returnLoader(L *lua.State, fn lua.Value, err error, name, file string) lua.Value {
	if err != nil {
		L.Errorf("error loading module '%s' from file '%s':\n\t%w", name, file, err)
	}
	return L.Return(fn, L.NewString(file))
}

func searchLua(L *lua.State, args lua.Args) lua.Value {
	name := args.String(1)
	file, attempts := searchField(L, name, "path")
	if file == "" {
		return attempts
	}
	fn, err := loadPath(L, file, "bt")
	return returnLoader(L, fn, err, name, file)
}

func searchC(L *lua.State, args lua.Args) lua.Value {
	return refuseCModule(L, args.String(1), args.String(1))
}

// searchCRoot looks for the C library that would hold a submodule.
func searchCRoot(L *lua.State, args lua.Args) lua.Value {
	root, _, isSubmodule := strings.Cut(args.String(1), ".")
	if !isSubmodule {
		return L.Return()
	}
	return refuseCModule(L, args.String(1), root)
}

func refuseCModule(L *lua.State, name, library string) lua.Value {
	file, attempts := searchField(L, library, "cpath")
	if file == "" {
		return attempts
	}
	return returnLoader(L, lua.Nil, errCModule, name, file)
}

func packageLoadLib(L *lua.State, args lua.Args) lua.Value {
	args.String(1)
	args.String(2)
	return L.Return(lua.Nil, lua.String(errCModule.Error()), lua.String("absent"))
}

func searchField(L *lua.State, name, field string) (file string, attempts lua.Value) {
	path, ok := L.Index(L.Captured(1), lua.String(field)).ToString()
	if !ok {
		L.Errorf("'package.%s' must be a string", field)
	}
	return searchPath(L, replaceAll(L, name, ".", folderSeparator), path)
}

func packageSearchPath(L *lua.State, args lua.Args) lua.Value {
	name, path := args.String(1), args.String(2)
	file, attempts := searchPath(L, replaceAll(L, name, args.OptString(3, "."), args.OptString(4, folderSeparator)), path)
	if file == "" {
		return L.Return(lua.Nil, attempts)
	}
	return L.NewString(strings.Clone(file))
}

// searchPath returns the first file that can be opened, or else a list of those tried.
func searchPath(L *lua.State, name, path string) (file string, attempts lua.Value) {
	files := replaceAll(L, path, "?", name)
	for file := range strings.SplitSeq(files, ";") {
		if handle, err := openPath(L, file, os.O_RDONLY); err == nil {
			handle.Close()
			return file, lua.Nil
		}
		L.CheckInterrupt()
	}
	return "", L.NewString("no file '" + replaceAll(L, files, ";", "'"+nextAttempt+"no file '") + "'")
}

// replaceAll is strings.ReplaceAll within the memory limit. An empty old matches nowhere.
func replaceAll(L *lua.State, s, old, replacement string) string {
	if old == "" {
		return s
	}
	size := float64(len(s)) + float64(strings.Count(s, old))*float64(len(replacement))
	if size > maxBuiltString {
		L.Errorf("resulting string too large")
	}
	checkSize(L, int(size))
	return strings.ReplaceAll(s, old, replacement)
}
