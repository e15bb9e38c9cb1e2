package jobs

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/luagfx/luagfx/lua"
)

// batch is one call of jobs.each. The caller's goroutine works on it too, in a worker like the
// others, and waits only for helpers that have taken a range.
type batch struct {
	order
	ranges
	// seats counts the helpers that have joined. The caller has seat 0.
	seats atomic.Int32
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
	b := &batch{order: newOrder(L, args, 2, &input, lua.Shared), idle: make(chan struct{})}
	b.ranges = newRanges(count, b.cores)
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
	b.takePart(0)
	if b.working.Load() != 0 && !spinUntil(func() bool { return b.working.Load() == 0 }) {
		<-b.idle
	}
}

func (b *batch) callForHelp() {
	p := b.pool
	if helpers := len(b.stretches) - 1; helpers > 0 {
		p.offer.Store(b)
		for range min(helpers-int(p.lingering.Load()), b.cores-1-int(p.busy.Load())) {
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
		b.takePart(int(b.seats.Add(1)))
	}
}

func (b *batch) join() bool {
	for b.anyLeft() {
		if working := b.working.Load(); working == 0 {
			break
		} else if b.working.CompareAndSwap(working, working+1) {
			return true
		}
	}
	return false
}

// takePart works until no range is left.
func (b *batch) takePart(seat int) {
	defer func() {
		if b.working.Add(-1) == 0 {
			close(b.idle)
		}
	}()
	if !b.anyLeft() {
		return
	}
	result := b.work(seat, func(L *lua.State, values []lua.Value) []lua.Value {
		args := append(make([]lua.Value, 2, 1+len(values)), values[1:]...)
		start, size := time.Now(), int64(0)
		if seat == 0 && b.alone { // small ranges at first, to learn soon if the work is not brief
			size = b.smallest
		}
		for first, last, ok := b.next(seat, size); ok; first, last, ok = b.next(seat, size) {
			args[0], args[1] = lua.Int(first), lua.Int(last)
			L.Invoke(values[0], args...)
			if size = 4 * min(size, 4*b.largest); size > 0 && time.Since(start) > brief {
				size = 0
				b.callForHelp()
			}
		}
		if seat == 0 {
			b.spent = time.Since(start)
		}
		return nil
	})
	if result.failure != nil {
		b.failed.Do(func() {
			b.failure, result = result, outcome{}
			b.dropAll()
			b.stop(errOtherRange)
		})
		result.release()
	}
}
