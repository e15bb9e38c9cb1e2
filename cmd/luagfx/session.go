package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/internal/picture"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

// withEngine runs a command's script once.
func (f *sceneFlags) withEngine(run func(*luagfx.Engine) error) error {
	status, _ := f.runOnce(f.prepareProcess(), f.config(), run)
	return status
}

// prepareProcess returns a context that ends when the command should.
func (f *sceneFlags) prepareProcess() context.Context {
	tuneCollector(cmp.Or(int64(f.MemoryLimit), luagfx.DefaultMemoryLimit))
	return untilSignal()
}

// runOnce gives run an engine, and sees to every way in which it can end. It has reported the
// failure that it returns.
func (f *sceneFlags) runOnce(ctx context.Context, config luagfx.Config, run func(*luagfx.Engine) error) (status exitStatus, failure error) {
	inspection := inspection{profilePath: string(f.Profile), tracePath: string(f.TraceBuffers), printCode: f.PrintCode}
	config.BeforeShutdown = inspection.beforeShutdown
	if f.Record != "" {
		if f.Headless && f.Frames == 0 && f.Screenshot == "" {
			fmt.Fprintln(os.Stderr, "luagfx: recording until the script ends, or Ctrl-C; --frames N sets a length")
		}
		recording := picture.Record(string(f.Record))
		config.OnFrame = recording.Add
		defer func() { // what a run has drawn is kept, however it ends
			if err := recording.Close(); err != nil && failure == nil && status >= 0 {
				report(err)
				status, failure = cmp.Or(status, failed), err
			}
		}()
	}
	engine, err := luagfx.New(config)
	if err != nil {
		report(err)
		return failed, err
	}
	inspection.start(engine.State())
	engine.State().SetContext(ctx)

	err = run(engine)
	inspection.scriptEnded()
	flushErr := stdlib.Flush(engine.State()) // what the script wrote comes before what we say
	end := engine.Close
	var exit *lua.ExitError
	switch {
	case errors.As(err, &exit):
		status = exitStatus(exit.Code)
		if !exit.Close { // as in C Lua, a plain os.exit runs no finalizer
			end = engine.Shutdown
		}
	case err != nil && !errors.As(err, &status):
		report(err)
		status, failure = failed, err
	}
	var screenshotErr error
	if status == 0 && f.Screenshot != "" {
		screenshotErr = saveScreenshot(engine, string(f.Screenshot))
	}
	if err := errors.Join(screenshotErr, cmp.Or(end(), flushErr), inspection.write()); err != nil {
		report(err)
		status, failure = cmp.Or(status, failed), cmp.Or(failure, err)
	}
	return status, failure
}

func saveScreenshot(engine *luagfx.Engine, path string) error {
	frame, err := engine.Screenshot()
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return picture.Save(path, frame)
}

func report(err error) {
	fmt.Fprintln(os.Stderr, "luagfx:", err)
	if traceback := tracebackOf(err); traceback != "" {
		fmt.Fprintln(os.Stderr, traceback)
	}
}

func tracebackOf(err error) string {
	if failure := (*lua.Error)(nil); errors.As(err, &failure) {
		return failure.Traceback
	}
	return ""
}

// A script that is waiting for input, or a finalizer that loops, gets this long after a signal.
const gracePeriod = 3 * time.Second

// untilSignal returns a context that Ctrl-C or a request to terminate cancels, with the exit
// status that shells expect as its cause. A second signal ends the process at once.
func untilSignal() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 2)
	for _, which := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		if !signal.Ignored(which) { // a shell's background jobs are meant to survive Ctrl-C
			signal.Notify(signals, which)
		}
	}
	go func() {
		number, _ := (<-signals).(syscall.Signal)
		status := exitStatus(128 + number)
		cancel(status)
		select {
		case <-signals:
		case <-time.After(gracePeriod):
		}
		os.Exit(int(status))
	}()
	return ctx
}
