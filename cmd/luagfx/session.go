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

// withEngine gives run an engine, and sees to every way in which it can end.
func (f *sceneFlags) withEngine(run func(*luagfx.Engine) error) error {
	config := f.config()
	tuneCollector(cmp.Or(config.MemoryLimit, luagfx.DefaultMemoryLimit))
	engine, err := luagfx.New(config)
	if err != nil {
		return err
	}
	engine.State().SetContext(untilSignal())

	err = run(engine)
	flushErr := stdlib.Flush(engine.State()) // what the script wrote comes before what we say
	end := engine.Close
	var (
		status exitStatus
		exit   *lua.ExitError
	)
	switch {
	case errors.As(err, &exit):
		status = exitStatus(exit.Code)
		if !exit.Close { // as in C Lua, a plain os.exit runs no finalizer
			end = engine.Shutdown
		}
	case err != nil && !errors.As(err, &status):
		report(err)
		status = failed
	}
	var screenshotErr error
	if status == 0 && f.Screenshot != "" {
		screenshotErr = saveScreenshot(engine, string(f.Screenshot))
	}
	if err := errors.Join(screenshotErr, cmp.Or(end(), flushErr)); err != nil {
		report(err)
		status = cmp.Or(status, failed)
	}
	return status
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
	if failure := (*lua.Error)(nil); errors.As(err, &failure) && failure.Traceback != "" {
		fmt.Fprintln(os.Stderr, failure.Traceback)
	}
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
