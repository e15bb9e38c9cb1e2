package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/google/pprof/profile"

	"github.com/luagfx/luagfx/internal/buffertrace"
	"github.com/luagfx/luagfx/internal/machinecode"
	"github.com/luagfx/luagfx/internal/wholefile"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/jobs"
	"github.com/luagfx/luagfx/lua/profiler"
)

// inspection is what --profile and --trace-buffers collect in one run.
type inspection struct {
	profilePath, tracePath string
	printCode              bool

	running   *lua.State // nil once the script has ended
	profiler  *profiler.Profiler
	profile   *profile.Profile
	trace     *buffertrace.Trace
	collected bool
}

func (in *inspection) start(L *lua.State) {
	in.running = L
	if in.printCode {
		L.OnCompile(func(unit lua.Compiled) { machinecode.Print(os.Stderr, unit) })
	}
	if in.tracePath != "" {
		in.trace = buffertrace.Start(L)
	}
	if in.profilePath != "" {
		in.profiler = profiler.Start(L)
		jobs.Observe(L, in.profiler.Follow)
	}
}

// beforeShutdown keeps garbage off the list of survivors. This is the last moment at which a
// collection can: once the script has returned, all its locals are garbage too.
func (in *inspection) beforeShutdown() {
	if in.trace != nil && in.running != nil {
		in.running.Collect()
		in.collected = true
	}
}

func (in *inspection) scriptEnded() {
	in.running = nil
	if in.profiler != nil {
		in.profile = in.profiler.Stop()
	}
	if in.trace != nil {
		in.trace.NoteSurvivors(in.collected)
	}
}

// write follows the closing of the engine, so that the trace has the last releases.
func (in *inspection) write() (err error) {
	if in.profile != nil {
		printHottest(os.Stderr, in.profile)
		err = wholefile.Write(in.profilePath, in.profile.Write)
	}
	if in.trace != nil {
		err = errors.Join(err, in.writeTrace())
	}
	return err
}

func (in *inspection) writeTrace() error {
	fmt.Fprint(os.Stderr, in.trace.Summary())
	if err := wholefile.Write(in.tracePath, in.trace.WriteChrome); err != nil {
		return err
	}
	extent := "The trace is"
	if in.trace.Dropped() > 0 {
		extent = fmt.Sprintf("The last %d events are", buffertrace.MaxEvents)
	}
	fmt.Fprintf(os.Stderr, "%s in %s, for Perfetto.\n", extent, in.tracePath)
	return nil
}
