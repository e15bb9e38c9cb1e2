package lua

import (
	"context"
	"fmt"
	"time"
)

// timeLimit cancels the state's context from a timer. The context is replaced only once that has
// happened, so a call that ends in time costs no more than setting and stopping the timer.
type timeLimit struct {
	limit time.Duration
	outer context.Context // the host's
	timer *time.Timer
	// cancel ends the context that the state now has.
	cancel context.CancelCauseFunc
}

// SetTimeLimit gives each call from Go so much time, with all that it calls. One that takes longer
// is stopped as by [State.SetContext], with an error that wraps [context.DeadlineExceeded], and the
// next call starts afresh. 0 means no limit. It must not be called while a script runs.
func (L *State) SetTimeLimit(limit time.Duration) {
	g, outer := L.g, L.g.hostContext()
	if g.timeLimit != nil {
		g.timeLimit.cancel(nil)
		g.timeLimit = nil
	}
	if limit > 0 {
		g.timeLimit = &timeLimit{limit: limit}
	}
	L.SetContext(outer)
}

// hostContext is that of the latest SetContext.
func (g *global) hostContext() context.Context {
	if g.timeLimit != nil {
		return g.timeLimit.outer
	}
	return g.context
}

// within returns the context for a state whose host has chosen outer.
func (t *timeLimit) within(outer context.Context, running bool) context.Context {
	if t.cancel != nil {
		t.timer.Stop()
		t.cancel(nil)
	}
	ctx, cancel := context.WithCancelCause(outer)
	t.outer, t.cancel = outer, cancel
	t.timer = time.AfterFunc(t.limit, func() { cancel(timeLimitError(t.limit)) })
	if !running {
		t.timer.Stop()
	}
	return ctx
}

func (t *timeLimit) start() { t.timer.Reset(t.limit) }

func (t *timeLimit) stop(g *global) {
	if !t.timer.Stop() {
		g.main.SetContext(t.outer)
	}
}

type timeLimitError time.Duration

func (e timeLimitError) Error() string {
	return fmt.Sprintf("the script ran past its time limit of %v", time.Duration(e))
}

func (timeLimitError) Unwrap() error { return context.DeadlineExceeded }

// alsoStopAt joins ctx to the state's context, until undo is called.
func (g *global) alsoStopAt(ctx context.Context) (undo func()) {
	before := g.context
	joined, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(before, func() { cancel(context.Cause(before)) })
	if before.Err() != nil {
		cancel(context.Cause(before))
	}
	g.watchContext(joined)
	return func() {
		if g.context == joined { // or else the host has chosen another meanwhile
			g.watchContext(before)
		}
		stop()
		cancel(nil)
	}
}
