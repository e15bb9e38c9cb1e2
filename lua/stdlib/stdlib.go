// Package stdlib is the standard library of Lua 5.4, written against the API that
// any embedder has. Start at [Open].
//
// Nothing here is shared between states, and nothing changes the process: os.exit
// ends the script with a [lua.ExitError], and the locale is always "C". Whatever a
// script can make large counts against its memory limit, and whatever it can make
// long stops when its context is done.
package stdlib

import (
	"io"
	"io/fs"

	"github.com/luagfx/luagfx/lua"
)

// Library is a set of standard libraries.
type Library uint

// The libraries. Only IO, OS and Package reach the file system.
const (
	// Base is the global functions. dofile and loadfile also need IO or Package.
	Base Library = 1 << iota
	// Require is require and the package table, for preloaded modules and those of
	// [Options.Modules].
	Require
	// Package is Require, and modules from files by package.path.
	Package
	Coroutine
	Table
	IO
	OS
	String
	Math
	UTF8
	Debug

	// Sandbox leaves out files, commands, the environment and the debug library.
	Sandbox = Base | Require | Coroutine | Table | String | Math | UTF8
	// All is every library.
	All = Sandbox | Package | IO | OS | Debug
)

// Options says what [Open] gives a state. The zero value is what the lua command has.
type Options struct {
	// Libraries chooses the libraries; 0 means All.
	Libraries Library
	// Stdin, Stdout and Stderr default to the process's. They are never closed.
	// Commands that a script starts get Stdin only if it is an [os.File].
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// BufferStdout makes io.write faster by holding its output back, as C does, until
	// a print, a use of another standard stream, a command, os.exit, [Flush] or the
	// state's Close; on a terminal, also until a line ends. A host that sets it calls
	// Flush before it writes there itself.
	BufferStdout bool
	// Modules are searched by require after package.preload and before package.path.
	// The module a.b is the file a/b.lua or a/b/init.lua. One that answers with
	// [errors.ErrUnsupported] is left out of require's list of the places it tried.
	Modules []fs.FS
	// Files, if set, hide the machine's files of the same relative names from io, dofile, loadfile
	// and package.path. They are read-only.
	Files fs.FS
	// Confined keeps scripts from the machine, whatever their libraries: they can read only Files, and
	// write only to the streams. Commands raise an error, and the environment is empty.
	Confined bool
	// IgnoreEnvironment leaves LUA_PATH and LUA_CPATH unread.
	IgnoreEnvironment bool
	// OnFile is told of each path just before a script looks for it or reads it, and
	// before it writes, renames or removes it.
	OnFile func(path string, writes bool)
}

// Open gives a state its standard libraries. With Base, it also sends warnings to
// Stderr once a script turns them on.
func Open(L *lua.State, opts Options) {
	chosen := opts.Libraries
	if chosen == 0 {
		chosen = All
	}
	host := hostKey.Get(L)
	host.libraries, host.modules, host.onFile = chosen, opts.Modules, opts.OnFile
	host.files, host.ignoreEnvironment = opts.Files, opts.IgnoreEnvironment || opts.Confined
	if host.confined = opts.Confined; host.confined {
		host.clockStart, _ = processClock() // os.clock reports a failure
	}
	host.useStreams(L, opts)

	for _, library := range []struct {
		name string
		when Library
		open func(*lua.State) *lua.Table
	}{
		{"_G", Base, openBase},
		{"package", Require | Package, openPackage},
		{"coroutine", Coroutine, openCoroutine},
		{"table", Table, openTable},
		{"io", IO, openIO},
		{"os", OS, openOS},
		{"string", String, openString},
		{"math", Math, openMath},
		{"utf8", UTF8, openUTF8},
		{"debug", Debug, openDebug},
	} {
		if chosen&library.when != 0 {
			functions := library.open(L)
			lua.DeclareStandard(library.name, functions)
			if opts.Confined {
				confine(L, library.name, functions)
			}
			module := functions.Value()
			setField(L, L.Loaded(), library.name, module)
			L.SetGlobal(library.name, module)
		}
	}
}

// Flush writes out what scripts have written to any file but is still in a buffer.
// Closing the state does that too, but cannot report a failure.
func Flush(L *lua.State) error { return hostKey.Get(L).flushAll() }

// FlushStdout is [Flush] for standard output alone.
func FlushStdout(L *lua.State) error {
	if out := hostKey.Get(L).stdout; out != nil {
		return out.flush()
	}
	return nil
}

// functions is a list, not a map, so that pairs sees a library in one order in every run.
type functions []struct {
	name string
	fn   lua.Function
}

func (list functions) addTo(L *lua.State, t *lua.Table) *lua.Table {
	for _, f := range list {
		setField(L, t, f.name, lua.NewFunction(f.fn))
	}
	return t
}

func (list functions) table(L *lua.State) *lua.Table { return list.addTo(L, L.NewTable(0, len(list))) }

func setField(L *lua.State, t *lua.Table, name string, value lua.Value) {
	t.Set(L, lua.Intern(name), value)
}

func integer(n int) lua.Value { return lua.Int(int64(n)) }

// option returns the index in names of argument n, with Lua's own wording of the error.
func option(args lua.Args, n int, absent string, names ...string) int {
	name := args.OptString(n, absent)
	for i := range names {
		if names[i] == name {
			return i
		}
	}
	args.Errorf(n, "invalid option '%s'", name)
	return 0
}

// reserveResults makes sure that count values can be pushed.
func reserveResults(L *lua.State, count int, what string) {
	if !L.CanPush(count) {
		L.Errorf("stack overflow (%s)", what)
	}
}
