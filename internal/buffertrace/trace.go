// Package buffertrace records the lives of a Lua state's memory buffers, and writes them as a
// summary and as a Chrome trace. Everything belongs to the state's goroutine.
//
// Totals are exact, but only the latest events are kept, so that memory does not grow with the
// length of a run.
package buffertrace

import (
	"fmt"
	"strings"
	"time"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/membuf"
)

const (
	// MaxEvents is how many of the latest events the Chrome trace has.
	MaxEvents = 100_000
	// maxSites bounds the lines told apart, since a script can load chunks without end.
	maxSites = 10_000
	// maxSteps is how much the summary tells of one buffer's life.
	maxSteps = 8
)

// Trace is the record of one state.
type Trace struct {
	state *lua.State
	start time.Time
	frame int // being recorded, from 1; the call that ends a frame belongs to it

	live  map[*membuf.Buffer]*life
	sites map[place]*site
	total counts

	events   []event // a ring, once it has MaxEvents
	recorded int

	survivors []survivors
	collected bool
}

// place is a line of a script. The zero place is the host, or anywhere past maxSites.
type place struct {
	file string
	line int
}

func (p place) String() string {
	if p == (place{}) {
		return "(elsewhere)"
	}
	return fmt.Sprintf("%s:%d", p.file, p.line)
}

// counts has the number of events of each kind.
type counts [membuf.FrameEnded + 1]int

// site sums up the buffers that one line made.
type site struct {
	place
	counts
	bytes int
	// story is the start of the first one's life.
	story []step
}

type step struct {
	kind  membuf.Event
	frame int
}

// life is one buffer.
type life struct {
	id, size int
	site     *site
	made     step
	madeAt   time.Duration
	isFirst  bool // of its site
	// dropped is set once the script has let go, and only the renderer holds the buffer.
	dropped bool
}

type event struct {
	step
	at   time.Duration
	life *life // nil at the end of a frame
	// where is the line that caused a handoff or a copy.
	where *site
	live  int
}

// Start traces the buffers that the state makes from now on.
func Start(L *lua.State) *Trace {
	t := &Trace{state: L, start: time.Now(), frame: 1, live: map[*membuf.Buffer]*life{}, sites: map[place]*site{}}
	buffer.Pool(L).Observe(t.observe)
	return t
}

func (t *Trace) observe(kind membuf.Event, b *membuf.Buffer) {
	e := event{step: step{kind, t.frame}, at: time.Since(t.start), life: t.live[b]}
	switch kind {
	case membuf.FrameEnded:
		t.frame++
		t.record(e)
		return
	case membuf.Made:
		site := t.currentSite()
		e.life = &life{id: t.total[kind] + 1, size: b.Len(), site: site, made: e.step, madeAt: e.at, isFirst: site.counts[kind] == 0}
		t.live[b] = e.life
		site.bytes += b.Len()
	case membuf.HandedOver, membuf.Copied:
		e.where = t.currentSite()
	case membuf.Freed:
		delete(t.live, b)
	}
	if e.life == nil { // older than the trace
		return
	}
	e.life.dropped = e.life.dropped || kind == membuf.Resurrected || kind == membuf.Closed
	site := e.life.site
	site.counts[kind]++
	t.total[kind]++
	if e.life.isFirst && len(site.story) <= maxSteps {
		site.story = append(site.story, e.step)
	}
	t.record(e)
}

func (t *Trace) record(e event) {
	e.live = len(t.live)
	if len(t.events) < MaxEvents {
		t.events = append(t.events, e)
	} else {
		t.events[t.recorded%MaxEvents] = e
	}
	t.recorded++
}

// currentSite is the innermost line of the user's own code: built-in modules are named like "=[mesh]".
func (t *Trace) currentSite() *site {
	var here place
	for call := range t.state.Calls() {
		if info := lua.DescribeFunction(call.Function()); !strings.HasPrefix(info.Source, "=[") {
			here = place{info.ShortSource, call.Line()}
			if file, isFile := strings.CutPrefix(info.Source, "@"); isFile {
				here.file = file // the short one may be cut
			}
			break
		}
	}
	if t.sites[here] == nil && len(t.sites) >= maxSites {
		here = place{}
	}
	if t.sites[here] == nil {
		t.sites[here] = &site{place: here}
	}
	return t.sites[here]
}

// eventNames are by membuf.Event.
var eventNames = [...]string{
	membuf.Made: "made", membuf.HandedOver: "handoff", membuf.Released: "release", membuf.Resurrected: "resurrection",
	membuf.Copied: "copy", membuf.Closed: "closed", membuf.Freed: "freed",
}
