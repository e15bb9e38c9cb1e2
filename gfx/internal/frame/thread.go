package frame

import (
	"fmt"
	"runtime"
	"sync"

	"github.com/luagfx/luagfx/gfx/driver"
)

// Thread runs a driver on one operating-system thread, a job at a time.
// Its methods belong to the recording goroutine.
type Thread struct {
	executor *executor
	jobs     chan job
	done     chan struct{}
	pending  bool // a job was sent and its end not yet received
}

// job is a frame to execute, or else a function to call.
type job struct {
	frame *Frame
	call  func()
}

// Start starts a thread, which lasts until Stop.
func Start(d driver.Driver) *Thread {
	x := &executor{driver: d}
	x.uniforms.init()
	x.draw.Uniforms = x.uniforms.all
	t := &Thread{executor: x, jobs: make(chan job, 1), done: make(chan struct{}, 1)}
	go func() {
		// Never unlocked, so that the thread ends with whatever the driver left in it.
		runtime.LockOSThread()
		defer close(t.done)
		lock, shared := d.(sync.Locker)
		if !shared {
			lock = new(sync.Mutex)
		}
		for job := range t.jobs {
			lock.Lock()
			if job.frame != nil {
				x.run(job.frame)
			} else {
				job.call()
			}
			lock.Unlock()
			t.done <- struct{}{}
		}
	}()
	return t
}

// Wait returns once the thread is idle.
func (t *Thread) Wait() {
	if t.pending {
		// A goroutine that parks leaves the render thread's in its processor's own queue, where
		// both wait out any turn that Go's collector takes there. One that yields first is taken
		// over by another processor, which then finds the other too.
		if len(t.done) == 0 {
			runtime.Gosched()
		}
		<-t.done
		t.pending = false
	}
}

// Execute starts a frame, after the one in flight.
func (t *Thread) Execute(f *Frame) {
	t.Wait()
	t.pending = true
	t.jobs <- job{frame: f}
}

// Call runs f after the frame in flight, and waits for it.
func (t *Thread) Call(f func(driver.Driver) error) (err error) {
	t.Wait()
	t.jobs <- job{call: func() {
		defer recoverDriver(&err)
		err = f(t.executor.driver)
	}}
	<-t.done
	return err
}

// Predefined returns the uniform of a name that the renderer computes, or nil.
func (t *Thread) Predefined(name string) driver.Uniform {
	if which := predefinedByName(name); which != notPredefined {
		return &t.executor.uniforms.computed[which]
	}
	return nil
}

// Stop ends an idle thread.
func (t *Thread) Stop() {
	close(t.jobs)
	<-t.done
}

func recoverDriver(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the driver panicked: %v", cause)
	}
}
