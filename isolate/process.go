package isolate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/luagfx/luagfx/lua"
)

const (
	startLimit   = time.Minute
	cleanUpLimit = time.Second
	// A cancelled child has stopGrace to say where its script was. Once it is killed, its host
	// waits killGrace for the last of its output.
	stopGrace = 40 * time.Millisecond
	killGrace = 15 * time.Millisecond
)

// process is a child, as its host sees it.
type process struct {
	options *Options
	command *exec.Cmd
	wire    *wire
	pipes   []*os.File
	// lifeline is the child's standard input. It ends with the host, and the child then ends too.
	lifeline  io.Writer
	lastWords lastWords
	exited    chan struct{}
	served    uint64
}

// inherited lists how the variables start that the system, Go's runtime and graphics drivers read.
var inherited = strings.Fields(`LUAGFX_ GOGC= GODEBUG= GOMAXPROCS= GORACE= GOCOVERDIR= TZ= HOME= XDG_ LD_ DYLD_ PATH= SYSTEMROOT= WINDIR=
	LOCALAPPDATA= TEMP= DISPLAY= XAUTHORITY= WAYLAND_ EGL_ __EGL_ __GL __NV_ NVIDIA_ CUDA_VISIBLE MESA_ LIBGL_ GALLIUM_ LP_ DRI_PRIME= VK_ ZINK_`)

func startProcess(options *Options, warm bool) (_ *process, err error) {
	self, err := executable()
	if err != nil {
		return nil, err
	}
	p := &process{options: options, command: exec.Command(self), exited: make(chan struct{})}
	childReads, hostWrites, err1 := os.Pipe()
	hostReads, childWrites, err2 := os.Pipe()
	defer childReads.Close()
	defer childWrites.Close()
	p.wire, p.pipes = newWire(hostReads, hostWrites), []*os.File{hostReads, hostWrites}
	defer func() {
		if err != nil {
			p.closePipes()
		}
	}()
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	from, to, err := handDown(p.command, childReads, childWrites)
	if err != nil {
		return nil, err
	}
	if p.lifeline, err = p.command.StdinPipe(); err != nil {
		return nil, err
	}
	environment := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return !slices.ContainsFunc(inherited, func(start string) bool { return strings.HasPrefix(strings.ToUpper(setting), start) })
	})
	p.command.Env = slices.Concat(environment, options.Env, []string{fmt.Sprint(childVariable+"=", from, to, warm)})
	p.command.Args[0], p.command.Stderr, p.command.WaitDelay = os.Args[0], &p.lastWords, killGrace

	started := make(chan error)
	go func() {
		runtime.LockOSThread() // Linux kills the child when the thread that started it ends
		err := p.command.Start()
		if started <- err; err == nil {
			_ = p.command.Wait() // ProcessState tells
			close(p.exited)
		}
	}()
	return p, <-started
}

func (p *process) closePipes() {
	for _, pipe := range p.pipes {
		pipe.Close()
	}
}

func (p *process) kill() { _ = p.command.Process.Kill() } // it may be dead already

// end returns once the process is gone.
func (p *process) end() {
	p.kill()
	<-p.exited
	p.closePipes()
}

// awaitReady drops what is left of the latest request.
func (p *process) awaitReady(open context.Context, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(open, limit)
	defer cancel()
	stop := context.AfterFunc(ctx, p.kill)
	for {
		switch h, _, err := p.wire.receive(maxOutputPiece + valueSize); {
		case err != nil || h.Kind != kindReady && h.Kind != kindStdout && h.Kind != kindStderr:
			return p.causeOfDeath()
		case h.Kind == kindReady && stop():
			p.lastWords.forget()
			return nil
		}
	}
}

// causeOfDeath is for a process whose pipes have failed.
func (p *process) causeOfDeath() error {
	select {
	case <-p.exited:
	case <-time.After(cleanUpLimit):
		p.kill()
		<-p.exited
	}
	if p.command.ProcessState.ExitCode() == statusNoMemory {
		return fmt.Errorf("%w: the script's process, with the graphics driver, grew past %d MiB", lua.ErrMemory, p.options.ProcessLimit>>20)
	}
	if words := p.lastWords.String(); words != "" {
		return fmt.Errorf("%w: %s", ErrCrashed, words)
	}
	return fmt.Errorf("%w: %v", ErrCrashed, p.command.ProcessState)
}

// lastWords keeps the start of what a driver or Go's runtime writes to standard error during a request.
type lastWords struct {
	sync.Mutex
	text []byte
}

func (w *lastWords) Write(text []byte) (int, error) {
	const most = 2048
	w.Lock()
	defer w.Unlock()
	w.text = append(w.text, text[:min(len(text), most-len(w.text))]...)
	return len(text), nil
}

func (w *lastWords) forget() {
	w.Lock()
	defer w.Unlock()
	w.text = nil
}

// String leaves out Go's dump, which would show the host's paths to whoever is shown the error.
func (w *lastWords) String() string {
	w.Lock()
	defer w.Unlock()
	text, _, _ := bytes.Cut(w.text, []byte("\n\n"))
	return strings.TrimPrefix(strings.TrimSpace(string(text)), "luagfx: ")
}
