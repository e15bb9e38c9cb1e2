// Package profiler samples where a Lua state spends its time, by function and line,
// for "go tool pprof". Call [Start] before scripts run, and [Profiler.Stop] after,
// both on the state's goroutine.
//
// Time is that of the wall clock, so a host function counts for as long as it waits.
package profiler

import (
	"math/rand/v2"
	"sync"
	"time"

	"github.com/google/pprof/profile"

	"github.com/luagfx/luagfx/lua"
)

const (
	period = time.Millisecond
	// The VM polls only at loops and calls, where a sample would blame a few lines for
	// all the others, and miss a function that has neither. So a sample of Lua code is
	// taken up to maxSkid instructions later, at random, from a count hook.
	maxSkid = 64
	// A wait this long for a poll was one slow instruction, best blamed on what is nearest.
	// Shorter ones are as likely to be the scheduler's.
	longWait = 100 * period
)

// Profiler takes the samples of one state, and of the workers that it follows.
type Profiler struct {
	start         time.Time
	leaveMain     func()
	stop, stopped chan struct{}

	mutex    sync.Mutex
	samples  *samples // nil once stopped
	active   map[*sampler]bool
	lastTick time.Time
}

// sampler is a profiler's side of one state.
type sampler struct {
	*Profiler
	poller *lua.Poller
	last   time.Time
	hook   lua.Value
	// skidding is the thread whose hook will take a sample, worth owed.
	skidding *lua.State
	owed     time.Duration
}

var samplerKey = lua.NewKey[sampler]()

// Start begins to sample a state.
func Start(L *lua.State) *Profiler {
	now := time.Now()
	p := &Profiler{
		samples: newSamples(), active: map[*sampler]bool{}, start: now, lastTick: now,
		stop: make(chan struct{}), stopped: make(chan struct{}),
	}
	p.leaveMain = p.Follow(L)
	go p.request()
	return p
}

// Follow samples another state too, until end is called. Both calls belong on that state's goroutine.
func (p *Profiler) Follow(L *lua.State) (end func()) {
	s := samplerKey.Get(L)
	if s.poller == nil {
		s.hook, s.poller = lua.NewFunction(s.endSkid), L.NewPoller(s.poll)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	// Counting from the last tick makes up for the time after the last sample, and for work that gets none.
	s.Profiler, s.last, p.active[s] = p, p.lastTick, true
	return func() {
		s.unhook()
		p.mutex.Lock()
		defer p.mutex.Unlock()
		delete(p.active, s)
		s.Profiler = nil
	}
}

func (p *Profiler) request() {
	defer close(p.stopped)
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			p.mutex.Lock()
			p.lastTick = time.Now()
			for s := range p.active {
				s.poller.Request()
			}
			p.mutex.Unlock()
		case <-p.stop:
			return
		}
	}
}

func (p *Profiler) add(L *lua.State, skip int, elapsed time.Duration) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.samples != nil {
		p.samples.add(L, skip, elapsed)
	}
}

func (p *sampler) poll(L *lua.State, inHost bool) {
	if p.Profiler == nil {
		return
	}
	now := time.Now()
	elapsed := now.Sub(p.last)
	p.last = now
	if top, ok := L.Frame(0); ok && lua.RawEqual(top.Function(), p.hook) {
		p.owed += elapsed // to the next sample, so that the profiler stays out of its profile
		return
	}
	if inHost {
		p.add(L, 0, elapsed)
		return
	}
	p.unhook() // its thread may have yielded or ended first
	if hook, _, _ := L.Hook(); !hook.IsNil() || L.InFinalizer() {
		p.add(L, 0, elapsed) // the script has the hook, or it would not be called
		return
	}
	skid := 1
	if elapsed < longWait {
		skid += rand.IntN(maxSkid)
	}
	p.skidding, p.owed = L, p.owed+elapsed
	L.SetHook(p.hook, 0, skid)
}

func (p *sampler) endSkid(L *lua.State, _ lua.Args) lua.Value {
	p.unhook()
	if p.Profiler != nil { // a coroutine may have inherited the hook
		p.add(L, 1, p.owed)
	}
	p.owed = 0
	return lua.Nil
}

func (p *sampler) unhook() {
	if p.skidding == nil {
		return
	}
	if hook, _, _ := p.skidding.Hook(); lua.RawEqual(hook, p.hook) {
		p.skidding.SetHook(lua.Nil, 0, 0)
	}
	p.skidding = nil
}

// Stop ends the sampling and returns the profile. Call it once.
func (p *Profiler) Stop() *profile.Profile {
	close(p.stop)
	<-p.stopped
	p.leaveMain()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	result := p.samples.profile
	p.samples = nil
	result.TimeNanos, result.DurationNanos = p.start.UnixNano(), int64(time.Since(p.start))
	return result
}
