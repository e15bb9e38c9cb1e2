package stdlib

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/luagfx/luagfx/lua"
)

// LoadFile compiles a file of source text or a binary chunk, as loadfile does. It
// skips a byte-order mark, and a first line that starts with "#".
func LoadFile(L *lua.State, path string) (lua.Value, error) {
	return protectLoad(L, func(L *lua.State) (lua.Value, error) { return loadPath(L, path, "bt") })
}

// LoadFS is [LoadFile] for a file in fsys.
func LoadFS(L *lua.State, fsys fs.FS, name string) (lua.Value, error) {
	return protectLoad(L, func(L *lua.State) (lua.Value, error) { return loadFromFS(L, fsys, name) })
}

// protectLoad also returns the errors that reading raises, such as for lack of memory.
func protectLoad(L *lua.State, load func(*lua.State) (lua.Value, error)) (fn lua.Value, err error) {
	_, raised := L.Call(lua.NewFunction(func(L *lua.State, _ lua.Args) lua.Value {
		fn, err = load(L)
		return lua.Nil
	}))
	if raised != nil {
		return lua.Nil, raised
	}
	return fn, err
}

func loadPath(L *lua.State, path, mode string) (lua.Value, error) {
	file, err := openPath(L, path, os.O_RDONLY)
	if err != nil {
		return lua.Nil, fmt.Errorf("cannot open %s: %w", path, systemError{err})
	}
	defer file.Close()
	return loadStream(L, &stream{reader: readerOf(L, file)}, "@"+path, mode)
}

func loadFromFS(L *lua.State, fsys fs.FS, name string) (lua.Value, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return lua.Nil, fmt.Errorf("cannot open %s: %w", name, systemError{err})
	}
	defer file.Close()
	return loadStream(L, &stream{reader: file}, "@"+name, "bt")
}

func loadStream(L *lua.State, from *stream, chunkName, mode string) (lua.Value, error) {
	contents, err := readAll(L, from)
	if err != nil {
		return lua.Nil, fmt.Errorf("cannot read %s: %w", chunkName[1:], systemError{err})
	}
	source, _ := contents.AsString()
	return L.LoadMode(skipPreamble(source), chunkName, mode)
}

func skipPreamble(source string) string {
	source = strings.TrimPrefix(source, "\xef\xbb\xbf")
	if !strings.HasPrefix(source, "#") {
		return source
	}
	end := strings.IndexByte(source, '\n')
	switch {
	case end < 0:
		return ""
	case strings.HasPrefix(source[end+1:], "\x1b"): // a binary chunk
		return source[end+1:]
	}
	return source[end:] // with the line break, so that line numbers stay right
}

// loadNamedFile loads the file that argument 1 names, or else standard input.
func loadNamedFile(L *lua.State, args lua.Args, mode string) (lua.Value, error) {
	if args.Get(1).IsNil() {
		return loadStream(L, hostKey.Get(L).stdin, "=stdin", mode)
	}
	return loadPath(L, args.String(1), mode)
}

func baseLoadFile(L *lua.State, args lua.Args) lua.Value {
	args.OptString(1, "")
	fn, err := loadNamedFile(L, args, args.OptString(2, "bt"))
	return returnLoaded(L, fn, err, args.From(3))
}

func baseDoFile(L *lua.State, args lua.Args) lua.Value {
	fn, err := loadNamedFile(L, args, "bt")
	if err != nil {
		L.Throw(L.NewString(err.Error()))
	}
	return L.ReturnCall(nil, fn)
}

func baseLoad(L *lua.State, args lua.Args) lua.Value {
	mode := args.OptString(3, "bt")
	source, isText := args.Get(1).ToString()
	name := source
	if !isText {
		name = "=(load)"
	}
	name = args.OptString(2, name)
	if !isText {
		var failure *lua.Error
		if source, failure = readPieces(L, args.Function(1)); failure != nil {
			return L.Return(lua.Nil, failure.Value)
		}
	}
	fn, err := L.LoadMode(source, name, mode)
	return returnLoaded(L, fn, err, args.From(4))
}

// readPieces joins what a reader function returns, up to nil or an empty string.
func readPieces(L *lua.State, reader lua.Value) (source string, failure *lua.Error) {
	b := takeBuffer(L)
	defer b.release()
	where := L.Where(1)
	err := L.Protect(func() {
		for {
			piece, size := L.Invoke(reader), len(b.bytes)
			if !piece.IsNil() && !b.addText(piece) {
				L.Throw(L.NewString(where + "reader function must return a string"))
			}
			if len(b.bytes) == size {
				source, _ = b.result().AsString()
				return
			}
		}
	})
	L.CheckInterrupt()
	errors.As(err, &failure)
	return source, failure
}

// returnLoaded gives load's results. env holds the function's first upvalue, or is empty.
func returnLoaded(L *lua.State, fn lua.Value, err error, env lua.Args) lua.Value {
	if err != nil {
		return L.Return(lua.Nil, L.NewString(err.Error()))
	}
	if len(env) > 0 {
		L.SetUpvalue(fn, 1, env[0])
	}
	return fn
}
