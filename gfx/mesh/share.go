package mesh

import (
	"runtime"
	"sync"
	"sync/atomic"
)

const (
	// shareSize is a number of vertices or triangles worth waking a core for.
	shareSize = 1 << 14
	// maxWorkers is about as many as the memory's speed keeps busy.
	maxWorkers = 8
)

func (l *loader) workers() int {
	if l.options.OneCore {
		return 1
	}
	return min(runtime.GOMAXPROCS(0), maxWorkers)
}

// isStopped is poll for any goroutine. Work that sees it may return unfinished.
func (l *loader) isStopped() bool { return l.options.Context != nil && l.options.Context.Err() != nil }

// share cuts 0…count into pieces of a given size, and calls work with each, on
// several cores. Work must leave the loader as it is.
func (l *loader) share(count, size int, work func(start, end int)) {
	var taken atomic.Int64
	takePieces := func() {
		for !l.isStopped() {
			start := int(taken.Add(int64(size))) - size
			if start >= count {
				return
			}
			work(start, min(start+size, count))
		}
	}
	var helpers sync.WaitGroup
	for i := 1; i*size < count && i < l.workers(); i++ {
		helpers.Go(takePieces)
	}
	takePieces()
	helpers.Wait()
	l.poll()
}
