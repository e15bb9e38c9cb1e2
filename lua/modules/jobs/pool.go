package jobs

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/luagfx/luagfx/lua"
)

// pool is the workers of one state, with those that its jobs use in turn.
type pool struct {
	config   Config
	observer func(worker *lua.State) (end func())
	// memory is set by the first job, before any other goroutine has the pool.
	memory *lua.MemoryShare

	// busy counts the goroutines that are at work or looking for it, which the caller's core
	// cannot serve, and lingering those of them that are looking.
	busy, lingering atomic.Int32
	// offer is the latest jobs.each that helpers may join.
	offer      atomic.Pointer[batch]
	goroutines sync.WaitGroup

	mutex      sync.Mutex
	idle       []*worker
	queue      []*job // oldest first
	unfinished map[*job]bool
	running    int // goroutines that serve the queue
}

func (p *pool) cores() int { return cmp.Or(p.config.Cores, runtime.GOMAXPROCS(0)) }

// spawn runs fn on a goroutine that counts as busy.
func (p *pool) spawn(fn func()) {
	p.busy.Add(1)
	p.goroutines.Go(func() {
		defer p.busy.Add(-1)
		fn()
	})
}

// take returns the worker that last had the seat, or else the warmest, or a new one.
func (p *pool) take(seat int) *worker {
	p.mutex.Lock()
	last := len(p.idle) - 1
	if last < 0 {
		p.mutex.Unlock()
		return p.newWorker()
	}
	defer p.mutex.Unlock()
	for i, w := range p.idle {
		if w.seat == seat {
			last = i
		}
	}
	w := p.idle[last]
	p.idle = slices.Delete(p.idle, last, last+1)
	return w
}

// keep reports whether there was room for one more idle worker.
func (p *pool) keep(w *worker, cores int) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.idle) >= 2*cores {
		return false
	}
	p.idle = append(p.idle, w)
	return true
}

// enqueue leaves one core to the caller: were Go to share that, a frame could wait 10 ms for its turn.
func (p *pool) enqueue(j *job) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.unfinished[j], p.queue = true, append(p.queue, j)
	if p.running < max(1, j.cores-1) {
		p.running++
		p.spawn(func() {
			for j := p.next(); j != nil; j = p.next() {
				j.run()
			}
		})
	}
}

func (p *pool) next() *job {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.queue) == 0 {
		p.running--
		return nil
	}
	j := p.queue[0]
	p.queue = slices.Delete(p.queue, 0, 1)
	return j
}

// dequeue reports whether the job was still waiting. If so, it is now the caller's to run.
func (p *pool) dequeue(j *job) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	before := len(p.queue)
	p.queue = slices.DeleteFunc(p.queue, func(other *job) bool { return other == j })
	return len(p.queue) < before
}

func (p *pool) isFull() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return len(p.unfinished) >= MaxUnfinished
}

func (p *pool) finished(j *job) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	delete(p.unfinished, j)
}

func (p *pool) cancelAll(cause error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for j := range p.unfinished {
		j.stop(cause)
	}
}

func (p *pool) close() {
	p.cancelAll(lua.ErrClosed)
	p.goroutines.Wait()
	for _, w := range p.idle {
		w.close()
	}
	p.idle = nil
}
