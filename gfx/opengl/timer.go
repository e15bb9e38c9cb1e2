//go:build cgo

package opengl

import (
	"time"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// timer measures frames with timestamps. It never waits for the device unless
// views are being profiled; a frame goes unmeasured while another's stamps are due.
type timer struct {
	queries   []uint32
	used      int // stamps issued: the start, each profiled view, the end
	measuring bool
	profiling bool
	last      time.Duration
	result    uint64
}

func (t *timer) beginFrame(profile bool) {
	t.profiling = profile
	if t.measuring = t.used == 0 || profile; t.measuring {
		t.used = 0
		t.stamp()
	}
}

func (t *timer) stamp() {
	if t.used == len(t.queries) {
		t.queries = append(t.queries, 0)
		gl.GenQueries(1, &t.queries[t.used])
	}
	gl.QueryCounter(t.queries[t.used], gl.TIMESTAMP)
	t.used++
}

// mark notes the start of a view.
func (t *timer) mark() {
	if t.profiling {
		t.stamp()
	}
}

func (t *timer) endFrame() {
	if t.measuring {
		t.stamp()
	}
}

func (t *timer) query(stamp int, what uint32) uint64 {
	gl.GetQueryObjectui64v(t.queries[stamp], what, &t.result)
	return t.result
}

func (t *timer) between(first, second int) time.Duration {
	return max(time.Duration(t.query(second, gl.QUERY_RESULT)-t.query(first, gl.QUERY_RESULT)), 0)
}

func (d *backend) Time(views []time.Duration) time.Duration {
	t := &d.timer
	if end := t.used - 1; t.profiling || t.query(end, gl.QUERY_RESULT_AVAILABLE) != gl.FALSE {
		for i := range views {
			views[i] = t.between(i+1, i+2)
		}
		t.last, t.used = t.between(0, end), 0
	}
	return t.last
}

func (t *timer) destroy() {
	if len(t.queries) > 0 {
		gl.DeleteQueries(int32(len(t.queries)), &t.queries[0])
	}
}
