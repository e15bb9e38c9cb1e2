package isolate

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"runtime"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
)

// The limits of an [Options] that gives none.
const (
	DefaultMemoryLimit = 256 << 20
	DefaultOutputLimit = 16 << 20
	DefaultResultLimit = 64 << 20
	DefaultPixelLimit  = 4096 * 4096
)

// driverRoom is what a process needs beside the script's memory: Go's runtime, and a driver with its compiler.
const driverRoom = 384 << 20

// Options holds for every request of a pool. The zero value is safe for scripts from strangers.
type Options struct {
	// Processes is how many requests run at once; others wait. The default is the number of cores.
	Processes int
	// Requests, if not 0, is how many a child serves before it is replaced.
	Requests int
	// Renderer and Device are as in [luagfx.Config].
	Renderer luagfx.Renderer
	Device   string
	// MemoryLimit is as in [luagfx.Config].
	MemoryLimit int64
	// ProcessLimit bounds a child's resident memory, the driver's included. The default is twice
	// MemoryLimit and 384 MiB.
	ProcessLimit int64
	// OutputLimit bounds the bytes that a script prints, and ResultLimit those that it returns.
	OutputLimit, ResultLimit int64
	// PixelLimit bounds a picture's width times its height.
	PixelLimit int
	// Env holds further "NAME=value" settings for the children. They inherit only the variables
	// that the system and the driver read, and scripts see none at all.
	Env []string
}

func (o Options) withDefaults() (Options, error) {
	if min(int64(o.Processes), int64(o.Requests), o.MemoryLimit, o.ProcessLimit, o.OutputLimit, o.ResultLimit, int64(o.PixelLimit)) < 0 {
		return o, errors.New("isolate: a count or a limit is negative")
	}
	o.Processes = cmp.Or(o.Processes, runtime.GOMAXPROCS(0))
	o.MemoryLimit = cmp.Or(o.MemoryLimit, DefaultMemoryLimit)
	o.ProcessLimit = cmp.Or(o.ProcessLimit, 2*min(o.MemoryLimit, 1<<60)+driverRoom)
	o.OutputLimit, o.ResultLimit = cmp.Or(o.OutputLimit, DefaultOutputLimit), cmp.Or(o.ResultLimit, DefaultResultLimit)
	o.PixelLimit = cmp.Or(o.PixelLimit, DefaultPixelLimit)
	return o, nil
}

func (o *Options) checkPicture(width, height int) error {
	if width > 0 && height > o.PixelLimit/width {
		return fmt.Errorf("a picture of %dx%d is %w of %d pixels", width, height, ErrLimit, o.PixelLimit)
	}
	return nil
}

// Request is one run of a script, on an engine of its own.
type Request struct {
	// Files are all that the script can read. The host reads each when the script asks for it.
	Files fs.FS
	// Source is Lua text to run, and Script the name of a file to run. With both, Source comes first.
	Source, Script string
	// Args are the script's "...". They are converted as by [lua.State.ValueOf], and must be plain data.
	Args []any
	// DiscardValues leaves [Result.Values] empty, so that the script may return anything.
	DiscardValues bool

	// These are as in [luagfx.Config].
	Width, Height, Frames   int
	Screenshot, Transparent bool
	OnFrame                 func(picture *image.NRGBA, time float64) error
	// Windows lets the script open real windows. Otherwise it runs headless.
	Windows bool
	// Stdout and Stderr take the script's output as it comes, in place of [Result.Output].
	Stdout, Stderr io.Writer
}

// Result is what a script gave back.
type Result struct {
	// Values are what it returned, each as [lua.State.Decode] gives an any. A memory buffer
	// is a [Buffer], and a view a list.
	Values []any
	// Picture is the last frame, if the request asked for a Screenshot.
	Picture *image.NRGBA
	// Output is what it printed, even if it failed.
	Output []byte
}

// Buffer is bytes that are a memory buffer to the script; a plain []byte is a string.
// The script's writes do not reach the host's copy.
type Buffer []byte

func init() {
	lua.Declare(buffer.TypeName, func(L *lua.State, b Buffer) lua.Value { return buffer.Adopt(L, b) },
		func(_ *lua.State, v lua.Value) (Buffer, error) {
			b, ok := buffer.Get(v)
			if !ok {
				return nil, lua.Mismatch(buffer.TypeName, v)
			}
			return append(Buffer{}, b.Bytes()...), b.Err()
		})
}

// A request's error may wrap one of these, [lua.ErrMemory], a [*lua.ExitError] or the cause of its
// context. If the script was running and its process could say where, it is also a [*lua.Error].
var (
	ErrCrashed = errors.New("the script's process crashed")
	ErrLimit   = errors.New("over the limit")
	ErrClosed  = errors.New("isolate: the pool is closed")
)

// scriptError is a [*lua.Error] from another process, and what lay behind it.
type scriptError struct {
	err   *lua.Error
	cause error
}

func (e scriptError) Error() string { return e.err.Message }

func (e scriptError) Unwrap() []error { return []error{e.err, e.cause} }
