package stdlib

import (
	"io"
	"os"
	"strings"

	"github.com/luagfx/luagfx/lua"
)

// defaultFile is the default input or output, which the registry keeps under C Lua's key.
type defaultFile struct {
	key        lua.Value
	name, mode string
}

var (
	defaultInput  = &defaultFile{lua.Intern("_IO_input"), "input", "r"}
	defaultOutput = &defaultFile{lua.Intern("_IO_output"), "output", "w"}
)

func openIO(L *lua.State) *lua.Table {
	library := functions{
		{"close", ioClose},
		{"flush", ioFlush},
		{"input", defaultInput.choose},
		{"lines", ioLines},
		{"open", ioOpen},
		{"output", defaultOutput.choose},
		{"popen", ioPOpen},
		{"read", ioRead},
		{"tmpfile", ioTmpFile},
		{"type", ioType},
		{"write", ioWrite},
	}.table(L)
	meta := fileClass.Metatable(L)
	meta.SetString(L, "valid", lua.Nil) // it would be true of a closed file
	setField(L, L.Registry(), fileClass.Name, meta.Value())

	standard := func(name string, s *stream) lua.Value {
		f, value := fileClass.New(L)
		f.stream = s
		setField(L, library, name, value)
		return value
	}
	host := hostKey.Get(L)
	L.Registry().Set(L, defaultInput.key, standard("stdin", host.stdin))
	L.Registry().Set(L, defaultOutput.key, standard("stdout", host.stdout))
	standard("stderr", host.stderr)
	return library
}

func (d *defaultFile) get(L *lua.State) (*file, lua.Value) {
	value := L.Registry().Get(d.key)
	f, ok := fileClass.Get(value)
	if !ok || f.stream == nil {
		L.Errorf("default %s file is closed", d.name)
	}
	return f, value
}

// choose is io.input and io.output.
func (d *defaultFile) choose(L *lua.State, args lua.Args) lua.Value {
	if name, ok := args.Get(1).ToString(); ok {
		_, value := mustOpen(L, name, d.mode)
		L.Registry().Set(L, d.key, value)
	} else if !args.Get(1).IsNil() {
		fileClass.Check(args, 1).checkOpen(L)
		L.Registry().Set(L, d.key, args[0])
	}
	return L.Registry().Get(d.key)
}

var openFlags = map[string]int{
	"r": os.O_RDONLY, "w": os.O_WRONLY | os.O_CREATE | os.O_TRUNC, "a": os.O_WRONLY | os.O_CREATE | os.O_APPEND,
	"r+": os.O_RDWR, "w+": os.O_RDWR | os.O_CREATE | os.O_TRUNC, "a+": os.O_RDWR | os.O_CREATE | os.O_APPEND,
}

// openFile opens a file in one of the modes of openFlags.
func openFile(L *lua.State, name, mode string) (*file, lua.Value, error) {
	f, value := fileClass.New(L)
	handle, err := openPath(L, name, openFlags[mode])
	if err != nil {
		return nil, lua.Nil, err
	}
	f.attach(L, handle, mode != "w" && mode != "a", mode != "r")
	if mode == "a" {
		_, _ = f.seek(0, io.SeekEnd) // only so that seek tells the right place; a pipe has none
	}
	return f, value, nil
}

func mustOpen(L *lua.State, name, mode string) (*file, lua.Value) {
	f, value, err := openFile(L, name, mode)
	if err != nil {
		L.Errorf("cannot open file '%s' (%w)", name, systemError{err})
	}
	return f, value
}

func ioOpen(L *lua.State, args lua.Args) lua.Value {
	name, mode := args.String(1), strings.TrimRight(args.OptString(2, "r"), "b")
	if _, ok := openFlags[mode]; !ok {
		args.Errorf(2, "invalid mode")
	}
	_, value, err := openFile(L, name, mode)
	if err != nil {
		return returnFailure(L, err, name)
	}
	return value
}

func ioTmpFile(L *lua.State, _ lua.Args) lua.Value {
	f, value := fileClass.New(L)
	handle, err := os.CreateTemp("", "lua_")
	if err != nil {
		return returnFailure(L, err, "")
	}
	f.attach(L, handle, true, true)
	if os.Remove(handle.Name()) != nil { // Windows does not remove an open file
		f.temporaryName = handle.Name()
	}
	return value
}

// fileOrDefault returns argument 1, or the default if there is none. It must be an open file.
func fileOrDefault(L *lua.State, args lua.Args, d *defaultFile) (*file, lua.Value) {
	if len(args) == 0 {
		args = lua.Args{L.Registry().Get(d.key)}
	}
	f := fileClass.Check(args, 1)
	f.checkOpen(L)
	return f, args[0]
}

func ioClose(L *lua.State, args lua.Args) lua.Value {
	f, _ := fileOrDefault(L, args, defaultOutput)
	return fileClose(L, f, nil)
}

func ioFlush(L *lua.State, _ lua.Args) lua.Value {
	f, _ := defaultOutput.get(L)
	return fileFlush(L, f, nil)
}

func ioLines(L *lua.State, args lua.Args) lua.Value {
	if args.Get(1).IsNil() {
		f, value := fileOrDefault(L, nil, defaultInput)
		return f.lines(L, append(lua.Args{value}, args.From(2)...), false)
	}
	f, value := mustOpen(L, args.String(1), "r")
	return L.Return(f.lines(L, append(lua.Args{value}, args.From(2)...), true), lua.Nil, lua.Nil, value)
}

func ioRead(L *lua.State, args lua.Args) lua.Value {
	f, _ := defaultInput.get(L)
	return f.read(L, args, 1)
}

func ioWrite(L *lua.State, args lua.Args) lua.Value {
	f, value := defaultOutput.get(L)
	return returnOutcome(L, value, f.writeArguments(args, 1))
}

func ioType(_ *lua.State, args lua.Args) lua.Value {
	switch f, ok := fileClass.Get(args.Any(1)); {
	case !ok:
		return lua.Nil
	case f.stream == nil:
		return lua.String("closed file")
	}
	return lua.String("file")
}
