package lua

import (
	"context"
	"slices"
)

// watch lists an object for finalization, unless it is listed already.
func (g *global) watch(v Value) {
	h := v.header()
	if h.state&watchedBit != 0 {
		return
	}
	// While closing, scripts could go on making finalizers for ever. Host objects
	// still need theirs, to release what they hold.
	if g.closing && (!v.is(kindUserdata) || v.userdata().class.finalize == nil) {
		return
	}
	h.state |= watchedBit
	g.watched = append(g.watched, v)
	g.hurry()
}

// condemn queues the finalizers of all unmarked objects, or of all objects, newest first.
func (t *tracer) condemn(all bool) {
	first := len(t.due)
	t.watched = slices.DeleteFunc(t.watched, func(v Value) bool {
		if !all && t.isMarked(v.header()) {
			return false
		}
		if v.is(kindUserdata) {
			v.userdata().condemned = true
		}
		t.due = append(t.due, v)
		return true
	})
	slices.Reverse(t.due[first:])
}

// runFinalizers runs up to limit finalizers that are due. An error in one becomes a warning.
func (L *State) runFinalizers(limit int) {
	g := L.g
	g.finalizing = true
	defer func() { g.finalizing = false }()
	// One protected call serves a whole batch, and is made again after each error.
	for len(g.due) > 0 && limit > 0 {
		if g.nesting >= maxNesting-2 || L.overflowed || MaxStack-L.top < overflowRoom {
			return // they would fail for want of room, through no fault of their own
		}
		L.CheckInterrupt()
		batch := NewFunction(func(L *State, _ Args) Value {
			L.frame.role = roleHidden
			for ; len(g.due) > 0 && limit > 0; limit-- {
				L.finalizeNext()
			}
			return Nil
		})
		_, failure := L.callCatching(flagFinalizer, Nil, batch, nil)
		if failure == nil {
			break
		}
		if failure.abort {
			panic(failure)
		}
		limit--
		message, ok := failure.value.ToString()
		if !ok {
			message = "error object is not a string"
		}
		L.Warn("error in __gc ("+message+")", false)
	}
	if len(g.due) == 0 {
		g.due = nil
	}
}

func (L *State) finalizeNext() {
	g := L.g
	v := g.due[0]
	g.due[0], g.due = Nil, g.due[1:]
	v.header().state &^= watchedBit
	if v.is(kindUserdata) {
		// Deferred, so that a script's own __gc sees the object alive, and cannot
		// prevent its release by failing.
		u := v.userdata()
		defer u.finalize(L)
		if gc := u.meta.field(eventGC); gc.is(kindHost) && gc.host().finalizes {
			return
		}
	}
	if gc := L.metamethod(v, eventGC); !gc.IsNil() && !g.hostOnly {
		L.invoke(flagFinalizer, gc, []Value{v})
	}
}

// finalizeEverything runs the finalizers of a state that is closing.
func (g *global) finalizeEverything(ctx context.Context) {
	// A host finalizer may make another, as one that waits for something does.
	const maxRounds = 100
	g.endMarking()
	L := g.main
	for range maxRounds {
		g.condemn(true)
		if len(g.due) == 0 {
			break
		}
		for len(g.due) > 0 {
			// Neither a hook nor a context that is done may keep the call from starting.
			L.SetHook(Nil, 0, 0)
			if ctx.Err() != nil {
				ctx, g.hostOnly = context.Background(), true
			}
			L.SetContext(ctx)
			// Only an abort, such as os.exit in a finalizer, gets this far. The rest still run.
			_ = L.Protect(func() { L.runFinalizers(len(g.due)) })
		}
	}
	L.SetContext(context.Background()) // ctx lets go of the state
}
