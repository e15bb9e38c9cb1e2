package buffertrace

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/luagfx/luagfx/membuf"
)

// chromeEvent is an entry of the Trace Event Format. A buffer is an asynchronous slice, named for
// the line that made it, with its events as instants inside.
type chromeEvent struct {
	Name     string     `json:"name"`
	Category string     `json:"cat,omitempty"`
	Phase    string     `json:"ph"`
	Time     float64    `json:"ts"`
	Duration float64    `json:"dur,omitempty"`
	Process  int        `json:"pid"`
	Thread   int        `json:"tid"`
	ID       int        `json:"id,omitempty"`
	Args     chromeArgs `json:"args"`
}

type chromeArgs struct {
	Name  string `json:"name,omitempty"`
	Frame int    `json:"frame,omitempty"`
	Freed int    `json:"freed_in_frame,omitempty"`
	At    string `json:"at,omitempty"`
	Bytes *int   `json:"bytes,omitempty"`
	Live  *int   `json:"live,omitempty"`
}

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

// Dropped returns how many early events the Chrome trace lacks.
func (t *Trace) Dropped() int { return t.recorded - len(t.events) }

// WriteChrome writes the trace as JSON, which Perfetto and chrome://tracing open.
func (t *Trace) WriteChrome(to io.Writer) error {
	out := bufio.NewWriter(to) // it keeps its first error for Flush
	encoder, separator := json.NewEncoder(out), `{"traceEvents":[`+"\n"
	var err error
	t.chromeEvents(func(e chromeEvent) {
		e.Process, e.Thread = 1, 1
		_, _ = out.WriteString(separator)
		separator = ","
		if err == nil {
			err = encoder.Encode(e)
		}
	})
	_, _ = out.WriteString("]}\n")
	return errors.Join(err, out.Flush())
}

func (t *Trace) chromeEvents(emit func(chromeEvent)) {
	emit(chromeEvent{Name: "process_name", Phase: "M", Args: chromeArgs{Name: "buffers"}})
	emit(chromeEvent{Name: "thread_name", Phase: "M", Args: chromeArgs{Name: "frames"}})
	oldest := t.recorded % max(len(t.events), 1)
	events := slices.Concat(t.events[oldest:], t.events[:oldest])

	// A slice begins from its life, since the event itself may have been dropped.
	begun := map[*life]bool{}
	begin := func(l *life) {
		if !begun[l] {
			begun[l] = true
			emit(l.chromeEvent(l.site.String(), "b", l.madeAt, chromeArgs{Frame: l.made.frame, Bytes: &l.size}))
		}
	}
	var frameStart time.Duration
	if t.Dropped() > 0 {
		frameStart = events[0].at
	}
	for _, e := range events {
		args := chromeArgs{Frame: e.frame}
		if e.kind == membuf.FrameEnded {
			start := microseconds(frameStart)
			emit(chromeEvent{Name: "frame " + strconv.Itoa(e.frame), Phase: "X", Time: start, Duration: microseconds(e.at - frameStart), Args: args})
			emit(chromeEvent{Name: "buffers", Phase: "C", Time: microseconds(e.at), Args: chromeArgs{Live: &e.live}})
			frameStart = e.at + 1 // so that rounding cannot make frames overlap
			continue
		}
		if e.where != nil {
			args.At = e.where.String()
		}
		switch begin(e.life); e.kind {
		case membuf.Made:
		case membuf.Freed:
			emit(e.life.chromeEvent(e.life.site.String(), "e", e.at, chromeArgs{Freed: e.frame}))
		default:
			emit(e.life.chromeEvent(eventNames[e.kind], "n", e.at, args))
		}
	}
	for _, l := range slices.SortedFunc(maps.Values(t.live), func(a, b *life) int { return a.id - b.id }) {
		begin(l)
	}
}

func (l *life) chromeEvent(name, phase string, at time.Duration, args chromeArgs) chromeEvent {
	return chromeEvent{Name: name, Category: "buffer", Phase: phase, Time: microseconds(at), ID: l.id, Args: args}
}
