package stdlib

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/luagfx/luagfx/lua"
)

// host is what one state's libraries know of the world outside it.
type host struct {
	libraries             Library
	modules               []fs.FS
	files                 fs.FS
	confined              bool
	clockStart            time.Duration // of a confined state, which is not told what came before it
	ignoreEnvironment     bool
	onFile                func(path string, writes bool)
	stdin, stdout, stderr *stream
	// commandInput is the standard input that commands inherit, if there is one.
	commandInput *os.File
	// writable holds the open streams that may have output in their buffers.
	writable map[*stream]struct{}
}

var hostKey = lua.NewKey[host]()

func noteFile(L *lua.State, path string, writes bool) {
	if onFile := hostKey.Get(L).onFile; onFile != nil {
		onFile(path, writes)
	}
}

func (h *host) useStreams(L *lua.State, opts Options) {
	_ = h.flushAll() // in case the libraries are opened again
	input := cmp.Or(opts.Stdin, io.Reader(os.Stdin))
	h.commandInput, _ = input.(*os.File)
	turns := new(sync.Mutex)
	h.stdout = outputStream(cmp.Or(opts.Stdout, io.Writer(os.Stdout)), turns)
	h.stderr = outputStream(cmp.Or(opts.Stderr, io.Writer(os.Stderr)), turns)
	h.stdin = &stream{reader: readerOf(L, input)}
	h.stdin.seeker, _ = input.(io.Seeker)
	h.stdin.flushFirst, h.stderr.flushFirst = h.stdout, h.stdout
	h.stdout.flushFirst = h.stderr
	if opts.BufferStdout {
		h.stdout.mode = bufferFully
		if file, ok := h.stdout.writer.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
			h.stdout.mode = bufferLines
		}
	}
	if h.writable == nil {
		h.writable = map[*stream]struct{}{}
	}
	h.writable[h.stdout], h.writable[h.stderr] = struct{}{}, struct{}{}
}

func outputStream(w io.Writer, turns *sync.Mutex) *stream {
	if file, ok := w.(*os.File); ok {
		return &stream{writer: file, seeker: file}
	}
	return &stream{writer: sharedWriter{w, turns}}
}

// sharedWriter lets a script and the goroutines that copy its commands' output take turns.
type sharedWriter struct {
	io.Writer
	turns *sync.Mutex
}

func (w sharedWriter) Write(p []byte) (int, error) {
	w.turns.Lock()
	defer w.turns.Unlock()
	return w.Writer.Write(p)
}

func (h *host) flushAll() (err error) {
	for s := range h.writable {
		err = errors.Join(err, s.flush())
	}
	return err
}

// report writes to standard error, after which there is nowhere to report a failure.
func (h *host) report(text string) {
	_ = h.stderr.write(text)
	_ = h.stderr.flush()
}

// systemError words an error as C's strerror does: without the operation and the
// path, and with a capital.
type systemError struct{ cause error }

func (e systemError) Unwrap() error { return e.cause }

func (e systemError) Error() string {
	var errno syscall.Errno
	if errors.As(e.cause, &errno) {
		text, _ := describeErrno(errno)
		return strings.ToUpper(text[:1]) + text[1:]
	}
	var inPath *fs.PathError
	if errors.As(e.cause, &inPath) {
		return inPath.Err.Error()
	}
	return e.cause.Error()
}

// returnFailure gives the results of a file operation that failed. name may be empty.
func returnFailure(L *lua.State, err error, name string) lua.Value {
	message := systemError{err}.Error()
	if name != "" {
		message = name + ": " + message
	}
	errno := syscall.EIO
	errors.As(err, &errno)
	_, number := describeErrno(errno)
	return L.Return(lua.Nil, L.NewString(message), integer(number))
}

// returnOutcome gives the results of a file operation: success, or those of a failure.
func returnOutcome(L *lua.State, success lua.Value, err error) lua.Value {
	if err != nil {
		return returnFailure(L, err, "")
	}
	return success
}
