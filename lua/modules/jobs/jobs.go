// Package jobs is the Lua module "jobs", which runs a script's functions on the other cores.
// [Install] adds it to a state.
//
// A job runs in a worker: a Lua state of its own, which is kept warm for the next. The function and
// all that it refers to cross in a [lua.Parcel]. A state, the caller's or a worker's, is used by one
// goroutine at a time, and only parcels, contexts and the pool are shared between goroutines.
package jobs

import (
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

const (
	// MaxUnfinished is how many started jobs may be waiting or running.
	MaxUnfinished = 1024
	// MaxDepth is how deep jobs may lie inside each other.
	MaxDepth = 8
)

// Config says what workers are like.
type Config struct {
	// Open gives a new worker its libraries, on any goroutine.
	Open func(worker *lua.State)
	// Modules names the preloaded modules that Open installs too. Where a job refers to one of
	// them, or to one that was loaded before [Install], it gets the worker's own.
	Modules []string
	// Inherit, if set, runs at the start of each job, on the caller's goroutine. What it returns
	// runs on the goroutine of each worker that takes part, to pass settings on.
	Inherit func(caller *lua.State) func(worker *lua.State)
	// Cores is how many goroutines may work at once. 0 follows GOMAXPROCS.
	Cores int
}

// side is the module's side of one state, the host's or a worker.
type side struct {
	pool *pool
	// depth is how many jobs the running code lies inside.
	depth int
	// parcel serves each jobs.each in turn.
	parcel lua.Parcel
	// brief lists the code of functions whose last jobs.each was.
	brief [31]uint64
	// started holds the jobs that a worker has started, which end when its own does.
	started map[*job]bool
}

var sideKey = lua.NewKey[side]()

// Install lets the state's scripts require "jobs". Call it once the state has its libraries and
// config's modules. Closing the state cancels its jobs, and waits for them.
func Install(L *lua.State, config Config) {
	p := &pool{config: config, unfinished: map[*job]bool{}}
	p.install(L)
	L.OnStop(p.cancelAll)
	L.BeforeClose(p.close)
}

// Observe makes each of the state's workers call begin as it takes up a job, and what that
// returns as it leaves it, both on the worker's goroutine. Call it before any job runs.
func Observe(L *lua.State, begin func(worker *lua.State) (end func())) {
	if p := sideKey.Get(L).pool; p != nil {
		p.observer = begin
	}
}

// install names the modules as they are before any script can change them.
func (p *pool) install(L *lua.State) {
	sideKey.Get(L).pool = p
	L.Preload(Module)
	for name, module := range L.Loaded().All() {
		if table, ok := module.AsTable(); ok && name.String() != "package" {
			L.NameModule(name.String(), table)
		} else if ok {
			L.NameValue("package", "", module) // whose fields are settings, meant to be changed
		}
	}
	for _, name := range append([]string{Module.Name}, p.config.Modules...) {
		L.Preloaded().SetString(L, name, L.NewClosure(func(L *lua.State, args lua.Args) lua.Value {
			module := L.Invoke(L.Captured(1), args...)
			if table, ok := module.AsTable(); ok {
				L.NameModule(name, table)
			} else if module.IsFunction() {
				L.NameValue(name, "", module)
			}
			return module
		}, L.Preloaded().GetString(name)))
	}
}

// Module describes the module.
var Module = &lua.Module{
	Name: "jobs",
	Doc: "Runs functions on every core. A function arrives with its upvalues, its arguments and the globals that it names, " +
		"as they are at the call. Tables among them are read-only copies; buffers and views are not copied.",
}

func init() {
	Module.Funcs = []lua.Func{
		declare.Func("each(count: integer, fn: fun(first: integer, last: integer, ...: any), ...: any)", each,
			"Calls fn on ranges that cover 1 to count once, on every core, and returns when all are done. Buffers and views are shared and writable."),
		declare.Func("start(fn: function, ...: any) -> Job", start,
			"Runs fn in the background. It sees buffers as they are now, read-only, and those that it returns move to the caller."),
		declare.Func("cores() -> integer", func(L *lua.State, _ lua.Args) lua.Value {
			return lua.Int(int64(sideKey.Get(L).pool.cores()))
		}, "Returns how many cores each uses."),
	}
	handleClass.Define(lua.Spec[handle]{
		Doc: "A function that runs in the background. Collecting it, or leaving the scope of its <close> variable, cancels it.",
		Methods: []lua.Method[handle]{
			declare.Method("done() -> boolean", done, "Tells whether the job has ended, so that wait would not wait."),
			declare.Method("wait() -> ...: any", wait, "Waits for the job, and returns its results or raises its error, each time the same."),
			declare.Method("cancel()", cancel, "Stops the job and drops any results not yet taken; wait then raises an error."),
			declare.Method("__close()", cancel, "Is cancel."),
		},
		Trace:    func(h *handle, keep func(lua.Value)) { keep(h.kept) },
		Finalize: func(L *lua.State, h *handle, _ lua.Value) { h.cancel(L) },
	})
	Module.Classes = []*lua.ClassDoc{handleClass.Docs()}
}
