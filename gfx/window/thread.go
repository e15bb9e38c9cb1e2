package window

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
)

// GLFW must always be called from one thread, apart from its context functions. That thread is
// the one lent to Main, or else one of our own, started at the first call.
var eventThread struct {
	once  sync.Once
	calls chan func()
}

// Main runs program on a new goroutine and, until it returns, handles windows on the calling
// thread. macOS needs this, from main.main, with runtime.LockOSThread called in an init function.
// Elsewhere it is optional. Call it once, before any window is opened, and exit when it returns.
func Main(program func()) {
	calls := make(chan func())
	eventThread.once.Do(func() { eventThread.calls = calls })
	done := make(chan struct{})
	go func() {
		program()
		close(done) // not deferred: a panic must reach the runtime before main can exit
	}()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for {
		select {
		case call := <-calls:
			call()
		case <-done:
			return
		}
	}
}

// onEventThread runs call there and waits for it. The GLFW binding reports most errors by
// panicking, so a panic comes back as the error.
func onEventThread(call func() error) error {
	eventThread.once.Do(func() {
		if runtime.GOOS == "darwin" {
			return
		}
		eventThread.calls = make(chan func())
		go func() {
			runtime.LockOSThread()
			for call := range eventThread.calls {
				call()
			}
		}()
	})
	if eventThread.calls == nil {
		return errors.New("on macOS a program that opens windows must run inside window.Main")
	}
	result := make(chan error)
	eventThread.calls <- func() { result <- recovered(call) }
	return <-result
}

func recovered(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return call()
}
