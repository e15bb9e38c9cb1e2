// Package profiler samples where a Lua state spends its time, by function and line,
// for "go tool pprof". Call [Start] before scripts run, and [Profiler.Stop] after,
// both on the state's goroutine.
//
// Time is that of the wall clock, so a host function counts for as long as it waits.
package profiler

import (
	"math/rand/v2"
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

// Profiler takes the samples of one state.
type Profiler struct {
	samples     *samples
	start, last time.Time
	hook        lua.Value
	// skidding is the thread whose hook will take a sample, worth owed.
	skidding      *lua.State
	owed          time.Duration
	stop, stopped chan struct{}
}

// Start begins to sample a state.
func Start(L *lua.State) *Profiler {
	now := time.Now()
	p := &Profiler{samples: newSamples(), start: now, last: now, stop: make(chan struct{}), stopped: make(chan struct{})}
	p.hook = lua.NewFunction(p.endSkid)
	go p.request(L.NewPoller(p.poll))
	return p
}

func (p *Profiler) request(poller *lua.Poller) {
	defer close(p.stopped)
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			poller.Request()
		case <-p.stop:
			return
		}
	}
}

func (p *Profiler) poll(L *lua.State, inHost bool) {
	if p.samples == nil {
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
		p.samples.add(L, 0, elapsed)
		return
	}
	p.unhook() // its thread may have yielded or ended first
	if hook, _, _ := L.Hook(); !hook.IsNil() || L.InFinalizer() {
		p.samples.add(L, 0, elapsed) // the script has the hook, or it would not be called
		return
	}
	skid := 1
	if elapsed < longWait {
		skid += rand.IntN(maxSkid)
	}
	p.skidding, p.owed = L, p.owed+elapsed
	L.SetHook(p.hook, 0, skid)
}

func (p *Profiler) endSkid(L *lua.State, _ lua.Args) lua.Value {
	p.unhook()
	p.samples.add(L, 1, p.owed)
	p.owed = 0
	return lua.Nil
}

func (p *Profiler) unhook() {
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
	p.unhook()
	result := p.samples.profile
	p.samples = nil
	result.TimeNanos, result.DurationNanos = p.start.UnixNano(), int64(time.Since(p.start))
	return result
}
