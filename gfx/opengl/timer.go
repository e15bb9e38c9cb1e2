//go:build cgo

package opengl

import (
	"time"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// timer measures a frame in spans: one from its start, and under profiling one from each view. It never waits for
// the device unless it profiles; a frame goes unmeasured while another's spans are due.
//
// Timestamps would be simpler, but on softpipe they stop an occlusion query from counting.
type timer struct {
	queries   []uint32
	used      int
	measuring bool
	profiling bool
	last      time.Duration
	result    uint64
}

func (t *timer) beginFrame(profile bool) {
	t.profiling = profile
	if t.measuring = t.used == 0 || profile; t.measuring {
		t.used = 0
		t.beginSpan()
	}
}

func (t *timer) beginSpan() {
	if t.used == len(t.queries) {
		t.queries = append(t.queries, 0)
		gl.GenQueries(1, &t.queries[t.used])
	}
	gl.BeginQuery(gl.TIME_ELAPSED, t.queries[t.used])
	t.used++
}

func (d *backend) BeginView(int, string) {
	if d.timer.profiling {
		gl.EndQuery(gl.TIME_ELAPSED)
		d.timer.beginSpan()
	}
}

func (t *timer) endFrame() {
	if t.measuring {
		gl.EndQuery(gl.TIME_ELAPSED)
	}
}

func (t *timer) query(span int, what uint32) uint64 {
	gl.GetQueryObjectui64v(t.queries[span], what, &t.result)
	return t.result
}

func (d *backend) Time(views []time.Duration) time.Duration {
	t := &d.timer
	if t.profiling || t.query(0, gl.QUERY_RESULT_AVAILABLE) != gl.FALSE {
		t.last, t.used = time.Duration(t.query(0, gl.QUERY_RESULT)), 0
		for i := range views {
			views[i] = time.Duration(t.query(i+1, gl.QUERY_RESULT))
			t.last += views[i]
		}
	}
	return t.last
}

func (t *timer) destroy() {
	if len(t.queries) > 0 {
		gl.DeleteQueries(int32(len(t.queries)), &t.queries[0])
	}
}
