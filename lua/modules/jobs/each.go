package jobs

import (
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/luagfx/luagfx/lua"
)

// batch is one call of jobs.each. The caller's goroutine works on it too, in a worker like the
// others, and waits only for helpers that have taken a range.
type batch struct {
	order
	count int64
	taken atomic.Int64
	// working counts the goroutines that may use the order's parcel. Whoever makes it 0 closes idle.
	working atomic.Int32
	idle    chan struct{}

	// alone says that the caller starts without help, and spent is its time in ranges.
	alone bool
	spent time.Duration

	failed  sync.Once
	failure outcome
}

var errOtherRange = errors.New("another range failed")

func each(L *lua.State, args lua.Args) lua.Value {
	count := args.Int(1)
	if count < 0 {
		args.Errorf(1, "the count cannot be %d", count)
	}
	// A finalizer that runs meanwhile may call each too, and then finds the parcel gone.
	s := sideKey.Get(L)
	input := s.parcel
	s.parcel = lua.Parcel{}
	defer func() {
		input.Release()
		s.parcel = input
	}()
	b := &batch{order: newOrder(L, args, 2, &input, lua.Shared), count: count, idle: make(chan struct{})}
	b.context, b.stop = context.WithCancelCause(L.Context())
	defer b.stop(nil)
	code := lua.CodeAddress(args[1])
	wasBrief := &s.brief[code%uint64(len(s.brief))]
	b.alone = *wasBrief == code && b.cores > 1 && count >= rangesPerCore*int64(b.cores)
	if b.run(); b.spent < brief {
		*wasBrief = code
	} else {
		*wasBrief = 0
	}
	if failure := b.failure.failure; failure != nil {
		defer b.failure.release()
		if L.Context().Err() != nil {
			L.Abort(context.Cause(L.Context()))
		}
		L.RaiseRemote(failure, b.failure.unpack(L)[0])
	}
	return L.Return()
}

// Waking a thread takes tens of microseconds. For that long, a goroutine that expects more to do
// keeps its core.
const patience = 100 * time.Microsecond

func spinUntil(ready func() bool) bool {
	for start := time.Now(); !ready(); {
		if time.Since(start) > patience {
			return false
		}
	}
	return true
}

// brief is work that takes less time than to get help with it. A function that was brief the last
// time starts alone.
const brief = 20 * time.Microsecond

func (b *batch) run() {
	defer b.pool.offer.CompareAndSwap(b, nil)
	b.working.Store(1)
	if !b.alone {
		b.callForHelp()
	}
	b.takePart(true)
	if b.working.Load() != 0 && !spinUntil(func() bool { return b.working.Load() == 0 }) {
		<-b.idle
	}
}

func (b *batch) callForHelp() {
	p := b.pool
	if helpers := min(int64(b.cores), b.count) - 1; helpers > 0 {
		p.offer.Store(b)
		for range min(helpers-int64(p.lingering.Load()), int64(b.cores-1)-int64(p.busy.Load())) {
			p.spawn(p.help)
		}
	}
}

// help joins batches for as long as they keep coming.
func (p *pool) help() {
	var b *batch
	joinNext := func() bool {
		b = p.offer.Load()
		return b != nil && b.join()
	}
	for {
		p.lingering.Add(1)
		joined := spinUntil(joinNext)
		p.lingering.Add(-1)
		if !joined && !joinNext() { // one may have counted on this goroutine just now
			return
		}
		b.takePart(false)
	}
}

func (b *batch) join() bool {
	for b.taken.Load() < b.count {
		if working := b.working.Load(); working == 0 {
			break
		} else if b.working.CompareAndSwap(working, working+1) {
			return true
		}
	}
	return false
}

// takePart works until no range is left.
func (b *batch) takePart(isCaller bool) {
	defer func() {
		if b.working.Add(-1) == 0 {
			close(b.idle)
		}
	}()
	if b.taken.Load() == b.count {
		return
	}
	result := b.work(func(L *lua.State, values []lua.Value) []lua.Value {
		args := append(make([]lua.Value, 2, 1+len(values)), values[1:]...)
		start, alone := time.Now(), isCaller && b.alone
		for first, last, ok := b.nextRange(alone); ok; first, last, ok = b.nextRange(alone) {
			args[0], args[1] = lua.Int(first), lua.Int(last)
			L.Invoke(values[0], args...)
			if alone && time.Since(start) > brief {
				alone = false
				b.callForHelp()
			}
		}
		if isCaller {
			b.spent = time.Since(start)
		}
		return nil
	})
	if result.failure != nil {
		b.failed.Do(func() {
			b.failure, result = result, outcome{}
			b.taken.Store(b.count)
			b.stop(errOtherRange)
		})
		result.release()
	}
}

const rangesPerCore, finestPerCore = 32, 256

// nextRange gives each core many ranges, so that work of uneven cost is balanced, and makes the
// last ones smaller, so that the cores end together. Those of a caller that is alone start small, and grow.
func (b *batch) nextRange(alone bool) (first, last int64, ok bool) {
	cores := int64(b.cores)
	for {
		taken, size := b.taken.Load(), int64(math.MaxInt64)
		left := b.count - taken
		if alone {
			size = max(1, b.count/(finestPerCore*cores), 3*min(taken, b.count/12))
		} else if cores > 1 {
			size = max(1, b.count/(finestPerCore*cores), min(b.count/(rangesPerCore*cores), left/(2*cores)))
		}
		if last = taken + min(size, left); left == 0 || b.taken.CompareAndSwap(taken, last) {
			return taken + 1, last, left > 0
		}
	}
}
