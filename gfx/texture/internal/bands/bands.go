// Package bands spreads the rows of a large image over the processor's cores.
package bands

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// bandPixels is enough work to pay for a goroutine.
const bandPixels = 1 << 16

// Each calls work on ranges that cover the rows once, and returns when all are done.
// One row stands for rowPixels pixels.
func Each(rows, rowPixels int, work func(first, end int)) {
	step := max(bandPixels/max(rowPixels, 1), 1)
	workers := min(runtime.GOMAXPROCS(0), rows/step)
	if workers < 2 {
		work(0, rows)
		return
	}
	var taken atomic.Int64
	drain := func() {
		for {
			first := int(taken.Add(int64(step))) - step
			if first >= rows {
				return
			}
			work(first, min(first+step, rows))
			runtime.Gosched() // this may be a job's work, and a frame may be waiting for a core
		}
	}
	var group sync.WaitGroup
	for range workers - 1 {
		group.Go(drain)
	}
	drain()
	group.Wait()
}
