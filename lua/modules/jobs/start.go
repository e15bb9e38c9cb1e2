package jobs

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
)

// job is one call of jobs.start, as its caller and its worker share it.
type job struct {
	order
	// ended is closed once the job has let go of its input.
	ended chan struct{}

	mutex     sync.Mutex
	result    outcome
	cancelled bool
}

var errCancelled = errors.New("the job was cancelled")

// inBackground is the seat of a started job.
const inBackground = -1

func (j *job) run() {
	var result outcome
	if j.context.Err() == nil {
		result = j.work(inBackground, func(L *lua.State, values []lua.Value) []lua.Value {
			return append([]lua.Value{}, L.InvokeAll(values[0], values[1:]...)...)
		})
	}
	j.input.Release()
	j.mutex.Lock()
	if j.result = result; j.cancelled {
		j.result.release()
	}
	j.mutex.Unlock()
	j.pool.finished(j)
	close(j.ended)
}

// cancel does not wait for a job that is running.
func (j *job) cancel() {
	j.mutex.Lock()
	j.cancelled = true
	j.result.release()
	j.mutex.Unlock()
	if j.stop(errCancelled); j.pool.dequeue(j) {
		j.run()
	}
}

// hurry runs a job out of its turn, for a caller that has nothing else to do.
func (j *job) hurry() {
	if j.pool.dequeue(j) {
		j.pool.spawn(j.run)
	}
}

func (j *job) hasEnded() bool {
	select {
	case <-j.ended:
		return true
	default:
		return false
	}
}

// handle is the caller's side of a job.
type handle struct {
	// job is nil once its results or its error have been taken.
	job     *job
	failure *lua.Error
	// kept is a list. Until then it has the function and the arguments, to which the results may
	// refer, and afterwards count results or the error's value.
	kept  lua.Value
	count int
}

var handleClass = lua.NewClass[handle]("Job")

func (h *handle) keep(L *lua.State, values []lua.Value) {
	list := L.NewTable(len(values), 0)
	for i, v := range values {
		list.SetInt(L, int64(i+1), v)
	}
	h.kept, h.count = list.Value(), len(values)
}

func start(L *lua.State, args lua.Args) lua.Value {
	s := sideKey.Get(L)
	if s.pool.isFull() {
		L.Errorf("cannot start a job: %d are waiting or running, which is the limit", MaxUnfinished)
	}
	h, value := handleClass.New(L)
	L.Push(value)
	h.keep(L, args)
	input := new(lua.Parcel)
	defer func() {
		if h.job == nil {
			input.Release()
		}
	}()
	j := &job{order: newOrder(L, args, 1, input, lua.Lent), ended: make(chan struct{})}
	j.context, j.stop = context.WithCancelCause(context.Background())
	if h.job = j; s.depth > 0 {
		if s.started == nil {
			s.started = map[*job]bool{}
		}
		s.started[j] = true
	}
	s.pool.enqueue(j)
	if L.Context().Err() != nil { // too late for the pool to hear of it
		j.stop(context.Cause(L.Context()))
	}
	return value
}

func done(L *lua.State, h *handle, _ lua.Args) lua.Value {
	if h.job == nil {
		return lua.True
	}
	if !h.job.hasEnded() {
		if sideKey.Get(L).depth > 0 { // the job that asks may hold the only core for jobs
			h.job.hurry()
		}
		return lua.False
	}
	h.collect(L)
	return lua.True
}

func wait(L *lua.State, h *handle, _ lua.Args) lua.Value {
	if j := h.job; j != nil {
		j.hurry()
		select {
		case <-j.ended:
		case <-L.Context().Done():
		}
		if L.Context().Err() != nil {
			L.Abort(context.Cause(L.Context()))
		}
		h.collect(L)
	}
	list, _ := h.kept.AsTable()
	switch {
	case h.failure != nil && list != nil:
		L.RaiseRemote(h.failure, list.GetInt(1))
	case list == nil:
		L.Errorf("%s", h.failure.Message)
	}
	for i := range h.count {
		L.Push(list.GetInt(int64(i + 1)))
	}
	return L.ReturnPushed(h.count)
}

// collect takes the outcome of a job that has ended.
func (h *handle) collect(L *lua.State) {
	j := h.job
	L.Push(h.kept)
	h.forget(L, "the job's results were lost to an earlier error")
	if j.cancelled || j.result.values == nil && j.context.Err() != nil {
		h.failure.Message = errCancelled.Error()
		if cause := context.Cause(j.context); !errors.Is(cause, errCancelled) {
			h.failure.Message += ": " + cause.Error()
		}
		return
	}
	h.keep(L, j.result.unpack(L))
	h.failure = j.result.failure
}

// forget lets go of the job, with what wait is to say of it.
func (h *handle) forget(L *lua.State, message string) {
	if h.job.hasEnded() {
		delete(sideKey.Get(L).started, h.job)
	}
	*h = handle{failure: &lua.Error{Message: message}}
	buffer.Settle(L)
}

func cancel(L *lua.State, h *handle, _ lua.Args) lua.Value {
	h.cancel(L)
	return L.Return()
}

// maxCancelWait bounds the wait for a worker that is stuck in a call of the system's. That one's
// buffers are released at the end of a later frame.
const maxCancelWait = 50 * time.Millisecond

func (h *handle) cancel(L *lua.State) {
	if h.job == nil {
		return
	}
	h.job.cancel()
	select {
	case <-h.job.ended:
	case <-time.After(maxCancelWait):
	}
	h.forget(L, errCancelled.Error())
}
