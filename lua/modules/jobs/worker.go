package jobs

import (
	"context"
	"errors"
	"fmt"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/stdlib"
	"github.com/luagfx/luagfx/membuf"
)

// order is what a caller gives each worker of one job. It does not change.
type order struct {
	pool         *pool
	context      context.Context
	stop         context.CancelCauseFunc
	input        *lua.Parcel // the function, then its arguments
	depth, cores int
	modulePath   lua.Value
	inherit      func(worker *lua.State)
}

var pathKey, packageKey = lua.Intern("path"), lua.Intern("package")

// newOrder packs argument number first, the function, and those after it.
func newOrder(L *lua.State, args lua.Args, first int, input *lua.Parcel, passage lua.Passage) order {
	s := sideKey.Get(L)
	p := s.pool
	args.Function(first)
	switch {
	case s.depth == MaxDepth:
		L.Errorf("jobs lie more than %d deep inside each other", MaxDepth)
	case L.IsClosing():
		L.Errorf("cannot start a job: the state is closing")
	case p.memory == nil:
		p.memory = new(L.ShareMemoryLimit())
	}
	L.MakeRoom()
	L.Pack(input, passage, args.From(first), func(i int) string { return fmt.Sprint("argument #", first+i) }, nil)
	_ = stdlib.FlushStdout(L) // so that a job's output follows it; the next write reports a failure

	o := order{pool: p, input: input, depth: s.depth + 1, cores: p.cores()}
	if library, ok := L.Loaded().Get(packageKey).AsTable(); ok && library.Get(pathKey).IsString() {
		o.modulePath = library.Get(pathKey)
	}
	if p.config.Inherit != nil {
		o.inherit = p.config.Inherit(L)
	}
	return o
}

// outcome is how a worker's part of a job ended.
type outcome struct {
	failure *lua.Error
	// values are the results, or the value of an error that is not a string.
	values *lua.Parcel
}

// unpack returns the results or the error's value, and releases them.
func (o *outcome) unpack(L *lua.State) []lua.Value {
	if o.values == nil {
		return []lua.Value{L.NewString(o.failure.Message)}
	}
	defer o.release()
	var arrival lua.Arrival
	defer arrival.End()
	L.Unpack(o.values, &arrival)
	return arrival.Values
}

func (o *outcome) release() {
	if o.values != nil {
		o.values.Release()
		o.values = nil
	}
}

// worker is a Lua state that runs jobs.
type worker struct {
	state   *lua.State
	arrival lua.Arrival
	// seat is the last one that it had, which says whose cache it may still be in.
	seat int
}

// retention is what a worker keeps of freed buffers. There may be many workers, and it is not counted.
const retention = 8 << 20

func (p *pool) newWorker() *worker {
	L := lua.New()
	buffer.Configure(L, membuf.Options{Retention: retention})
	p.config.Open(L)
	p.install(L)
	p.memory.Join(L)
	return &worker{state: L}
}

// close runs no more of any script.
func (w *worker) close() {
	stopped, stop := context.WithCancel(context.Background())
	stop()
	w.state.CloseContext(stopped)
}

// work runs task in a worker, with the order's values. The results of task are packed, unless they are nil.
func (o *order) work(seat int, task func(L *lua.State, values []lua.Value) []lua.Value) (result outcome) {
	w := o.pool.take(seat)
	w.seat = seat
	L := w.state
	sideKey.Get(L).depth = o.depth
	L.SetContext(o.context)
	stopObserving := func() {}
	if o.pool.observer != nil {
		stopObserving = o.pool.observer(L)
	}
	err := L.Protect(func() {
		if library, ok := L.Loaded().Get(packageKey).AsTable(); ok && !o.modulePath.IsNil() {
			library.Set(L, pathKey, o.modulePath)
		}
		if o.inherit != nil {
			o.inherit(L)
		}
		L.Unpack(o.input, &w.arrival)
		if results := task(L, w.arrival.Values); results != nil {
			w.pack(&result, results, func(i int) string { return fmt.Sprint("result #", i+1) })
		}
	})
	stopObserving()
	if err != nil {
		w.fail(&result, err)
	}
	w.endJobs()
	w.arrival.End()
	_ = stdlib.Flush(L) // as at the end of a script, whose results do not depend on it
	// After a failure much may be left over, such as open files. A new worker costs less than finding it.
	if err == nil {
		L.MakeRoom()
		L.SetHook(lua.Nil, 0, 0)
		L.SetContext(context.Background())
	}
	if err != nil || !o.pool.keep(w, o.cores) {
		w.close()
	}
	return result
}

func (w *worker) pack(result *outcome, values []lua.Value, name func(i int) string) {
	w.endJobs() // which may hold buffers that are to move
	result.values = new(lua.Parcel)
	w.state.Pack(result.values, lua.Returned, values, name, &w.arrival)
}

// fail keeps the error's value if that can travel, and otherwise its message.
func (w *worker) fail(result *outcome, err error) {
	result.release()
	result.failure, _ = errors.AsType[*lua.Error](err)
	if exit, ok := errors.AsType[*lua.ExitError](err); ok {
		result.failure = &lua.Error{Message: fmt.Sprintf("a job called os.exit(%d)", exit.Code)}
	} else if value := result.failure.Value; !value.IsString() {
		if w.state.Protect(func() { w.pack(result, []lua.Value{value}, func(int) string { return "the error" }) }) != nil {
			result.release()
		}
	}
	result.failure.Value = lua.Nil
}

// endJobs ends the jobs that the worker has started, since they may hold what it has only borrowed.
func (w *worker) endJobs() {
	s := sideKey.Get(w.state)
	if len(s.started) == 0 {
		return
	}
	for j := range s.started {
		j.cancel()
	}
	for j := range s.started {
		<-j.ended
	}
	s.started = nil
	buffer.Settle(w.state)
}
