package gfx

import (
	"errors"
	"runtime"
)

// renderThread runs a driver on one operating-system thread, a job at a time.
// Its methods belong to the recording goroutine.
type renderThread struct {
	jobs    chan job
	done    chan struct{}
	pending bool // a job was sent and its end not yet received
}

// job is a frame to execute, or else a function to call.
type job struct {
	frame *frame
	call  func(Driver)
}

func startRenderThread(driver Driver) *renderThread {
	t := &renderThread{jobs: make(chan job, 1), done: make(chan struct{}, 1)}
	go func() {
		// Never unlocked, so that the thread ends with whatever the driver left in it.
		runtime.LockOSThread()
		defer close(t.done)
		executor := &executor{driver: driver}
		for job := range t.jobs {
			if job.frame != nil {
				executor.run(job.frame)
			} else {
				job.call(driver)
			}
			t.done <- struct{}{}
		}
	}()
	return t
}

func (t *renderThread) wait() {
	if t.pending {
		<-t.done
		t.pending = false
	}
}

// execute starts a frame. The thread must be idle.
func (t *renderThread) execute(f *frame) {
	t.pending = true
	t.jobs <- job{frame: f}
}

// call runs f after the frame in flight, and waits for it.
func (t *renderThread) call(op string, f func(Driver) error) (err error) {
	t.wait()
	t.jobs <- job{call: func(d Driver) {
		defer recoverDriver(op, &err)
		err = driverError(op, f(d))
	}}
	<-t.done
	return err
}

func (t *renderThread) stop() {
	close(t.jobs)
	<-t.done
}

// driverError makes what a driver returned an *Error. A driver may choose the kind itself.
func driverError(op string, err error) error {
	if err == nil {
		return nil
	}
	if own, ok := errors.AsType[*Error](err); ok {
		return &Error{Op: op, Kind: own.Kind, Detail: own.Detail}
	}
	return &Error{Op: op, Kind: ErrDriver, Detail: err}
}

func recoverDriver(op string, err *error) {
	if cause := recover(); cause != nil {
		*err = fail(op, ErrDriver, "the driver panicked: %v", cause)
	}
}
