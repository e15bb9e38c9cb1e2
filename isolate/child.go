package isolate

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"math"
	"os"
	"path"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/gfx/opengl"
	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

// childVariable marks a child. It holds the two pipes, and whether to load the driver in advance.
const childVariable = "LUAGFX_ISOLATED"

// The statuses with which a child ends itself.
const (
	statusOrphaned = 85
	statusNoMemory = 86
)

const noLimit = math.MaxInt64 / 2

var mainCalled atomic.Bool

// Main must be the first thing that main, or TestMain, calls. In a host it returns at once. In a
// child it serves requests and never returns; prepare, if not nil, is then given each request's
// engine before the script runs, to add the host's own functions.
func Main(prepare func(*luagfx.Engine) error) {
	setting, isChild := os.LookupEnv(childVariable)
	if !isChild {
		mainCalled.Store(true)
		return
	}
	var from, to uintptr
	var warm bool
	_, err := fmt.Sscan(setting, &from, &to, &warm)
	orExit(errors.Join(err, os.Unsetenv(childVariable)))
	becomeChild(from, to)
	opengl.ExitOnCrash()
	c := &child{wire: newWire(os.NewFile(from, "host"), os.NewFile(to, "host")), prepare: prepare}
	go c.listen()
	window.Main(func() {
		if warm {
			loadDriver()
		}
		for c.serve() {
		}
	})
	os.Exit(0)
}

// orExit ends a child that has lost its host.
func orExit(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(statusOrphaned)
	}
}

// loadDriver spares the first request the time that it takes. A failure is that request's to report.
func loadDriver() {
	if engine, err := luagfx.New(luagfx.Config{Headless: true, Width: 1, Height: 1}); err == nil {
		_, _ = engine.RunString("warm-up", `require("bgfx").init()`)
		_ = engine.Close()
	}
}

type child struct {
	turns   sync.Mutex // at the wire, which a script's jobs use too
	wire    *wire
	prepare func(*luagfx.Engine) error

	running struct {
		sync.Mutex
		// A cancellation may overtake its request, or come after it.
		number, cancelled uint64
		cancel            context.CancelCauseFunc
	}
}

// listen reads the numbers of requests to cancel from standard input, whose end is the host's.
func (c *child) listen() {
	for {
		var number uint64
		orExit(binary.Read(os.Stdin, binary.LittleEndian, &number))
		c.running.Lock()
		if c.running.cancelled = number; c.running.number == number {
			c.running.cancel(errCancelled)
		}
		c.running.Unlock()
	}
}

func (c *child) send(h header, values ...any) {
	c.turns.Lock()
	defer c.turns.Unlock()
	orExit(c.wire.send(h, values...))
}

// serve answers one request, and reports whether the process is fit for another.
func (c *child) serve() bool {
	c.send(header{Kind: kindReady})
	h, args, err := c.wire.receive(noLimit)
	orExit(err)
	limit := h.Run.Options.ProcessLimit
	debug.SetMemoryLimit(max(limit-driverRoom/2, limit/2))
	defer watchMemory(limit)()

	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	c.running.Lock()
	if c.running.number, c.running.cancel = h.Run.Number, cancel; c.running.cancelled == h.Run.Number {
		cancel(errCancelled)
	}
	c.running.Unlock()

	engine, err := luagfx.New(c.config(h.Run))
	if err != nil {
		c.send(header{Kind: kindDone, Failure: failureOf(err)})
		return true
	}
	engine.State().SetContext(ctx)
	// After a failure the host has its answer before the clean-up, in which the driver may hang.
	c.send(header{Kind: kindDone, Failure: failureOf(c.run(ctx, engine, h.Run, args))})
	cancel(nil)
	_ = engine.CloseContext(ctx)

	// What a heavy request leaves behind must not count against the next.
	if residentBytes() > limit/4 {
		debug.FreeOSMemory()
	}
	return residentBytes() <= limit/3
}

// watchMemory ends the process when it grows past limit, since the driver cannot be refused memory and go on.
func watchMemory(limit int64) (stop func()) {
	ticker, stopped := time.NewTicker(5*time.Millisecond), make(chan struct{})
	go func() {
		for {
			select {
			case <-stopped:
				return
			case <-ticker.C:
				if residentBytes() > limit {
					os.Exit(statusNoMemory)
				}
			}
		}
	}()
	return func() {
		ticker.Stop()
		close(stopped)
	}
}

func (c *child) config(r *run) luagfx.Config {
	config := luagfx.Config{
		Renderer: r.Options.Renderer, Device: r.Options.Device, MemoryLimit: r.Options.MemoryLimit, Headless: !r.Windows,
		Width: r.Width, Height: r.Height, Frames: r.Frames, Screenshot: r.Screenshot, Transparent: r.Transparent,
		Stdlib: stdlib.Options{
			Confined: true, BufferStdout: true, Stdin: strings.NewReader(""), Stdout: output{c, kindStdout}, Stderr: output{c, kindStderr},
		},
	}
	if r.HasFiles {
		config.Stdlib.Files, _ = fs.Sub(hostFiles{c}, path.Dir(r.Script)) // a bad name fails when it is loaded
	}
	if r.AllFrames {
		config.OnFrame = func(frame *image.NRGBA, time float64) error {
			return c.sendPicture(r, header{Kind: kindFrame, Time: time}, frame)
		}
	}
	return config
}

func (c *child) sendPicture(r *run, h header, picture *image.NRGBA) error {
	h.Width, h.Height = picture.Rect.Dx(), picture.Rect.Dy()
	err := r.Options.checkPicture(h.Width, h.Height)
	if err == nil {
		c.send(h, Buffer(picture.Pix))
	}
	return err
}

// run sends the script's results, while their buffers are still there, and closes the engine.
func (c *child) run(ctx context.Context, engine *luagfx.Engine, r *run, args []any) error {
	results, err := c.runScript(engine, r, args)
	if exit, ok := errors.AsType[*lua.ExitError](err); ok && exit.Code == 0 {
		err = nil
	}
	if err := errors.Join(err, stdlib.Flush(engine.State())); err != nil {
		return err
	}
	if !r.DiscardValues && len(results) > 0 {
		values, size, err := plain(engine.State(), results)
		if err != nil {
			return err
		} else if size > r.Options.ResultLimit {
			return fmt.Errorf("what the script returned is %w of %d bytes", ErrLimit, r.Options.ResultLimit)
		}
		c.send(header{Kind: kindValues}, values...)
	}
	if r.Screenshot {
		picture, err := engine.Screenshot()
		if err == nil {
			err = c.sendPicture(r, header{Kind: kindPicture}, picture.(*image.NRGBA))
		}
		if err != nil {
			return err
		}
	}
	return cmp.Or(engine.CloseContext(ctx), context.Cause(ctx))
}

func (c *child) runScript(engine *luagfx.Engine, r *run, args []any) (results []lua.Value, err error) {
	L := engine.State()
	if c.prepare != nil {
		if err := c.prepare(engine); err != nil {
			return nil, err
		}
	}
	values, words := make([]lua.Value, len(args)), []string{r.Script}
	for i, arg := range args {
		if values[i], err = L.ValueOf(arg); err != nil {
			return nil, err
		}
		L.NewRef(values[i])
		if word, ok := arg.(string); ok && len(words) == i+1 {
			words = append(words, word)
		}
	}
	if err := engine.SetArg(words, 0); err != nil {
		return nil, err
	}
	var script lua.Value
	if r.HasFiles {
		engine.UseFS(hostFiles{c}, path.Dir(r.Script))
	}
	if r.Source != "" {
		if script, err = L.Load(r.Source, "=script"); err == nil {
			results, err = engine.CallValues(script, values...)
		}
	}
	if r.Script != "" && err == nil {
		if script, err = stdlib.LoadFS(L, hostFiles{c}, r.Script); err == nil {
			results, err = engine.CallValues(script, values...)
		}
	}
	return results, err
}

type output struct {
	*child
	stream kind
}

// maxOutputPiece lets the host count output before it holds much of it.
const maxOutputPiece = 64 << 10

func (o output) Write(text []byte) (int, error) {
	for rest := text; len(rest) > 0; rest = rest[min(len(rest), maxOutputPiece):] {
		o.send(header{Kind: o.stream}, Buffer(rest[:min(len(rest), maxOutputPiece)]))
	}
	return len(text), nil
}
