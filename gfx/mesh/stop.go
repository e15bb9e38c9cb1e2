package mesh

import (
	"context"
	"io"
)

// stopped is the panic that ends a load whose context is done. It spares every
// inner loop an error result, and no reader can mistake it for a missing file.
type stopped struct{ cause error }

// poll ends the load if its context is done. It is for the loading goroutine.
func (l *loader) poll() {
	if ctx := l.options.Context; ctx != nil && ctx.Err() != nil {
		panic(stopped{context.Cause(ctx)})
	}
}

// step is poll for the i-th turn of a tight loop.
func (l *loader) step(i int) {
	if i&0x3fff == 0 {
		l.poll()
	}
}

func (l *loader) mayStop() bool { return l.options.Context != nil && l.options.Context.Done() != nil }

// await runs work that cannot be stopped. If it is long, another goroutine does it,
// which a stopped load leaves behind: the work must touch only memory of its own.
func (l *loader) await(isLong bool, work func()) {
	if !isLong || !l.mayStop() {
		work()
		return
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	select {
	case <-done:
	case <-l.options.Context.Done():
	}
	l.poll()
}

// catchStop, when deferred, turns a stop into an error.
func catchStop(err *error) {
	switch failure := recover().(type) {
	case nil:
	case stopped:
		*err = failure.cause
	default:
		panic(failure)
	}
}

// readAll reads size bytes, a piece at a time.
func (l *loader) readAll(file io.Reader, size int) ([]byte, error) {
	const piece = 16 << 20
	data := make([]byte, size)
	for start := 0; start < size; start += piece {
		l.poll()
		if _, err := io.ReadFull(file, data[start:min(start+piece, size)]); err != nil {
			return nil, err
		}
	}
	return data, nil
}
