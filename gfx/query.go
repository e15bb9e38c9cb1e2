package gfx

import "github.com/luagfx/luagfx/gfx/internal/frame"

type query struct {
	resource
	lastFrame int // in which it was submitted
	result    frame.QueryResult
}

func (*query) forget(*Renderer) {}

func (q *query) visible() bool { return !q.result.Known || q.result.Samples != 0 }

// CreateOcclusionQuery makes a counter for SubmitQuery.
func (r *Renderer) CreateOcclusionQuery() (OcclusionQuery, error) {
	if err := r.admit("create occlusion query", KindOcclusionQuery, 0); err != nil {
		return 0, err
	}
	return OcclusionQuery(r.add(&query{}, KindOcclusionQuery, 0)), nil
}

// QueryResult returns the latest count of samples, if there is one yet. A count
// always arrives with the second Frame after its draw, so that pictures repeat.
func (r *Renderer) QueryResult(h OcclusionQuery) (samples int, known bool, err error) {
	q, err := lookup[*query](r, "query result", Handle(h), KindOcclusionQuery)
	if err != nil {
		return 0, false, err
	}
	return q.result.Samples, q.result.Known, nil
}

// SetCondition makes the next draw happen only if visible says whether the query
// counted any samples. A query without a result counts as visible.
func (e *Encoder) SetCondition(h OcclusionQuery, visible bool) error {
	const op = "set condition"
	if e.frame == nil {
		return e.ended(op)
	}
	q, err := lookup[*query](e.r, op, Handle(h), KindOcclusionQuery)
	if err == nil {
		e.condition, e.conditionVisible = q, visible
	}
	return err
}
