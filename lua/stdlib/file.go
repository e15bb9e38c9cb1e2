package stdlib

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"os/exec"
	"slices"

	"github.com/luagfx/luagfx/lua"
)

// file is a script's handle on a stream.
type file struct {
	// stream is nil once the file is closed. It points at own, so that the buffer
	// counts as the script's memory, unless this is a standard stream.
	*stream
	own stream
	// handle is what closing closes, and nil for a standard stream.
	handle io.Closer
	// command is the process at the other end of io.popen's pipe.
	command *exec.Cmd
	// temporaryName is set if the file is to be removed once it is closed.
	temporaryName string
}

var fileClass = lua.NewClass[file]("FILE*")

func init() {
	fileClass.Define(lua.Spec[file]{
		OpenMetatable: true, // libraries add methods to files
		Methods: []lua.Method[file]{
			{Name: "close", Fn: whileOpen(fileClose)},
			{Name: "flush", Fn: whileOpen(fileFlush)},
			{Name: "lines", Fn: whileOpen(fileLines)},
			{Name: "read", Fn: whileOpen(fileRead)},
			{Name: "seek", Fn: whileOpen(fileSeek)},
			{Name: "setvbuf", Fn: whileOpen(fileSetVBuf)},
			{Name: "write", Fn: whileOpen(fileWrite)},
			{Name: "__close", Fn: fileLeaveScope},
			{Name: "__tostring", Fn: fileToString},
		},
		Finalize: finalizeFile, OutlivesFinalize: true,
	})
}

type fileMethod = func(L *lua.State, f *file, args lua.Args) lua.Value

func whileOpen(method fileMethod) fileMethod {
	return func(L *lua.State, f *file, args lua.Args) lua.Value {
		f.checkOpen(L)
		return method(L, f, args)
	}
}

func (f *file) checkOpen(L *lua.State) {
	if f.stream == nil {
		L.Errorf("attempt to use a closed file")
	}
}

// attach opens f, which was made first so that a lack of memory cannot leak the handle.
func (f *file) attach(L *lua.State, handle handle, readable, writable bool) {
	f.stream, f.handle = &f.own, handle
	f.seeker, f.mode = handle, bufferFully
	if readable {
		f.reader = readerOf(L, handle)
	}
	if writable {
		f.writer = handle
		hostKey.Get(L).writable[f.stream] = struct{}{}
	}
}

// release closes an open file that is not a standard stream.
func (f *file) release(L *lua.State) error {
	delete(hostKey.Get(L).writable, f.stream)
	err := cmp.Or(f.flush(), f.handle.Close())
	f.stream = nil
	if f.temporaryName != "" {
		err = cmp.Or(err, os.Remove(f.temporaryName))
	}
	return err
}

func fileClose(L *lua.State, f *file, _ lua.Args) lua.Value {
	if f.handle == nil {
		return L.Return(lua.Nil, lua.String("cannot close standard file"))
	}
	err := f.release(L)
	if f.command != nil {
		return returnExitStatus(L, f.command, f.command.Wait())
	}
	return returnOutcome(L, lua.True, err)
}

// closeQuietly is for a file that the script did not close. Lost output is a warning.
func (f *file) closeQuietly(L *lua.State) {
	if f.stream == nil || f.handle == nil {
		return
	}
	if err := f.release(L); err != nil {
		L.Warn("error closing a file ("+err.Error()+")", false)
	}
	if f.command != nil {
		_ = f.command.Wait() // nobody asks for its status
	}
}

func fileLeaveScope(L *lua.State, f *file, _ lua.Args) lua.Value {
	f.closeQuietly(L)
	return L.Return()
}

func finalizeFile(L *lua.State, f *file, _ lua.Value) {
	if f.stream != nil && f.handle == nil {
		// Finalizers that run later may still write, and nothing would flush that.
		f.mode = bufferNothing
		_ = f.flush()
	}
	f.closeQuietly(L)
}

func fileToString(L *lua.State, f *file, args lua.Args) lua.Value {
	if f.stream == nil {
		return lua.String("file (closed)")
	}
	return L.NewString("file (" + addressText(args[0]) + ")")
}

func fileFlush(L *lua.State, f *file, _ lua.Args) lua.Value {
	return returnOutcome(L, lua.True, f.flush())
}

func fileRead(L *lua.State, f *file, args lua.Args) lua.Value { return f.read(L, args, 2) }

func (f *file) read(L *lua.State, args lua.Args, first int) lua.Value {
	value, count, err := readFormats(L, f.stream, args, first)
	if err != nil {
		return returnFailure(L, err, "")
	}
	return returnRead(L, value, count)
}

func fileWrite(L *lua.State, f *file, args lua.Args) lua.Value {
	return returnOutcome(L, args[0], f.writeArguments(args, 2))
}

func (f *file) writeArguments(args lua.Args, first int) error {
	for n := first; n <= len(args); n++ {
		v := args[n-1]
		text, ok := v.AsString()
		switch {
		case v.IsNumber(): // unlike tostring, write does not mark a float with ".0"
			var digits [lua.MaxNumberText]byte
			text = string(bytes.TrimSuffix(appendNumber(digits[:0], v), []byte(".0")))
		case !ok:
			_ = f.settle()
			args.TypeError(n, "string")
		}
		if err := f.write(text); err != nil {
			return err
		}
	}
	return f.settle()
}

func fileSeek(L *lua.State, f *file, args lua.Args) lua.Value {
	whence := option(args, 2, "cur", "set", "cur", "end")
	position, err := f.seek(args.OptInt(3, 0), whence)
	return returnOutcome(L, lua.Int(position), err)
}

// fileSetVBuf checks the size but takes it as a hint, as C's library may.
func fileSetVBuf(L *lua.State, f *file, args lua.Args) lua.Value {
	mode := buffering(option(args, 2, args.String(2), "no", "full", "line"))
	args.OptInt(3, 0)
	f.mode = mode
	return returnOutcome(L, lua.True, f.flush())
}

func fileLines(L *lua.State, f *file, args lua.Args) lua.Value { return f.lines(L, args, false) }

// maxLineFormats is the most formats that lines takes, as in C Lua.
const maxLineFormats = 250

// lines returns an iterator. The arguments are the file and then the formats.
func (f *file) lines(L *lua.State, args lua.Args, closeAtEnd bool) lua.Value {
	if len(args) > 1+maxLineFormats {
		args.Errorf(2+maxLineFormats, "too many arguments")
	}
	args = slices.Clone(args)
	return L.NewClosure(func(L *lua.State, _ lua.Args) lua.Value {
		if f.stream == nil {
			L.Errorf("file is already closed")
		}
		value, count, err := readFormats(L, f.stream, args, 2)
		if err != nil {
			L.Raise(systemError{err})
		}
		if !value.IsNil() {
			return returnRead(L, value, count)
		}
		if closeAtEnd {
			f.closeQuietly(L)
		}
		return L.Return()
	}, args...)
}
