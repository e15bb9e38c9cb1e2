// Package files is the Lua module "files": a program's save folder, writes that are whole or not
// at all, and folders. [Install] adds it to a state.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/luagfx/luagfx/internal/savefolder"
	"github.com/luagfx/luagfx/internal/wholefile"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

// Host decides which files scripts reach.
type Host interface {
	// Locate finds a path that a script wants to read. If nothing is there, it is where the script most likely meant.
	Locate(path string) (files fs.FS, name string, err error)
	// Read returns the contents of what Locate finds.
	Read(path string) ([]byte, error)
	// Writing comes before each change to a path of the machine, and may refuse it.
	Writing(path string) error
	// SaveFolder returns the absolute path of the program's save folder. Identify renames the program.
	SaveFolder() (string, error)
	Identify(name string)
}

var hostKey = lua.NewKey[Host]()

func hostOf(L *lua.State) Host { return *hostKey.Get(L) }

// Install lets the state's scripts require "files".
func Install(L *lua.State, host Host) {
	*hostKey.Get(L) = host
	L.Preload(Module)
}

// Module describes the module.
var Module = &lua.Module{
	Name: "files",
	Doc:  "The program's save folder, writes that are whole or not at all, and folders.",
	Funcs: []lua.Func{
		declare.Func("save(name: string, contents: data)", save,
			"Writes a file in the save folder, whole or not at all. The name may have folders, which are made."),
		declare.Func("load(name: string) -> contents?: string", load,
			"Returns a file from the save folder, or nil if there is none. Any other failure is an error, so that it cannot pass for a first run."),
		declare.Func("save_path(name?: string) -> string", savePath,
			"Returns the absolute path of the save folder, or of a name in it, for use with other functions. The folders on the way are made."),
		declare.Func("identify(name: string)", identify,
			"Names the program, and so its save folder. The default is the name of the folder of a main.lua, or else of the script."),
		declare.Func("write(path: string, contents: data)", write, "Writes any file, whole or not at all."),
		declare.Func("make_folder(path: string)", makeFolder, "Makes a folder and those above it, unless they exist."),
		declare.Func("list(path: string) -> names: string[]", list, "Returns the names in a folder, sorted."),
		declare.Func(`info(path: string) -> info?: { type: "file"|"folder"|"other", size: integer, modified: integer }`, info,
			"Describes what a path leads to, or returns nil if nothing is there. The time is as from os.time."),
	},
}

func pathArg(args lua.Args, n int) string {
	path := args.String(n)
	if path == "" {
		args.Errorf(n, "the path is empty")
	}
	return path
}

// check raises the failure of an action on argument 1.
func check(args lua.Args, action string, err error) {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("cannot %s %s: %w", action, pathError.Path, pathError.Err)
	}
	if err != nil {
		args.Errorf(1, "%w", err)
	}
}

// inSaveFolder returns the path of argument 1.
func inSaveFolder(L *lua.State, args lua.Args) string {
	name := args.String(1)
	if !filepath.IsLocal(name) {
		args.Errorf(1, "%.80q is no name within the save folder", name)
	}
	return filepath.Join(saveFolder(L), name)
}

func saveFolder(L *lua.State) string {
	folder, err := hostOf(L).SaveFolder()
	L.Check(err)
	return folder
}

func mustMakeFolder(L *lua.State, args lua.Args, path string) {
	check(args, "make", hostOf(L).Writing(path))
	check(args, "make", os.MkdirAll(path, 0o777))
}

func mustWrite(L *lua.State, args lua.Args, path string, contents []byte) lua.Value {
	check(args, "write", hostOf(L).Writing(path))
	check(args, "write", wholefile.Write(path, func(w io.Writer) error {
		_, err := w.Write(contents)
		return err
	}))
	return L.Return()
}

func save(L *lua.State, args lua.Args) lua.Value {
	path, contents := inSaveFolder(L, args), buffer.Bytes(args, 2)
	mustMakeFolder(L, args, filepath.Dir(path))
	return mustWrite(L, args, path, contents)
}

func load(L *lua.State, args lua.Args) lua.Value {
	contents, err := hostOf(L).Read(inSaveFolder(L, args))
	if errors.Is(err, fs.ErrNotExist) {
		return lua.Nil
	}
	check(args, "read", err)
	return L.AdoptString(contents)
}

func savePath(L *lua.State, args lua.Args) lua.Value {
	path := saveFolder(L)
	folder := path
	if !args.Get(1).IsNil() {
		path = inSaveFolder(L, args)
		folder = filepath.Dir(path)
	}
	mustMakeFolder(L, args, folder)
	return L.NewString(path)
}

func identify(L *lua.State, args lua.Args) lua.Value {
	name := args.String(1)
	if portable := savefolder.Portable(name); portable != name {
		args.Errorf(1, "%.80q cannot name a folder on every system; %.80q can", name, portable)
	}
	hostOf(L).Identify(name)
	return L.Return()
}

func write(L *lua.State, args lua.Args) lua.Value {
	return mustWrite(L, args, pathArg(args, 1), buffer.Bytes(args, 2))
}

func makeFolder(L *lua.State, args lua.Args) lua.Value {
	mustMakeFolder(L, args, pathArg(args, 1))
	return L.Return()
}

func list(L *lua.State, args lua.Args) lua.Value {
	files, name, err := hostOf(L).Locate(pathArg(args, 1))
	check(args, "list", err)
	// Opening a pipe would wait for a writer.
	if info, err := fs.Stat(files, name); err == nil && !info.IsDir() {
		args.Errorf(1, "cannot list %s: it is not a folder", name)
	}
	entries, err := fs.ReadDir(files, name)
	check(args, "list", err)
	names := L.NewTable(len(entries), 0)
	for i, entry := range entries {
		names.SetInt(L, int64(i+1), L.NewString(entry.Name()))
	}
	return names.Value()
}

func info(L *lua.State, args lua.Args) lua.Value {
	files, name, err := hostOf(L).Locate(pathArg(args, 1))
	check(args, "find", err)
	found, err := fs.Stat(files, name)
	if errors.Is(err, fs.ErrNotExist) {
		return lua.Nil
	}
	check(args, "find", err)
	kind, size := "other", int64(0)
	if found.IsDir() {
		kind = "folder"
	} else if found.Mode().IsRegular() {
		kind, size = "file", found.Size()
	}
	result := L.NewTable(0, 3)
	result.SetString(L, "type", lua.String(kind))
	result.SetString(L, "size", lua.Int(size))
	result.SetString(L, "modified", lua.Int(max(found.ModTime().Unix(), 0)))
	return result.Value()
}
