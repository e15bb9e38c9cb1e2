package draco

// An order is the sequence in which a traversal of a chart meets its vertices,
// which is that of an attribute's values in the stream.
type order struct {
	*chart
	// corners has, for each value, the corner through which its vertex was met.
	corners []int32
	// valueOf has the value of each vertex.
	valueOf []int32
}

func (o *order) valueAt(corner int32) int32 { return o.valueOf[o.vertexAt[corner]] }

type orderKey struct {
	*chart
	// byDegree puts off the vertices that have few neighbours to be predicted
	// from. Otherwise the traversal is depth first.
	byDegree bool
}

// A traversal is an order being found.
type traversal struct {
	order
	// done marks the triangles that have been entered.
	done []bool
	// pending has corners through which to enter triangles, by urgency.
	pending [3][]int32
	// approached marks the vertices that have been the tip of a triangle to enter.
	approached []bool
}

// order returns nil after an error.
func (d *decoder) order(key orderKey) *order {
	if known := d.surface.orders[key]; known != nil {
		return known
	}
	vertices := len(key.onBorder)
	t := &traversal{
		order: order{chart: key.chart, corners: d.ints(vertices)[:0], valueOf: d.unset(vertices)},
		done:  allocate[bool](d, len(key.opposite)/3, 1),
	}
	spread := t.spreadDepthFirst
	if key.byDegree {
		t.approached, spread = allocate[bool](d, vertices, 1), t.spreadByDegree
	}
	if d.err != nil {
		return nil
	}
	for triangle := range int32(len(t.done)) {
		if !t.done[triangle] {
			t.meet(3*triangle + 1)
			t.meet(3*triangle + 2)
			spread(3 * triangle)
		}
	}
	d.surface.orders[key] = &t.order
	return &t.order
}

// meet gives a corner's vertex the next value, and reports whether it had none.
func (t *traversal) meet(corner int32) bool {
	value := &t.valueOf[t.vertexAt[corner]]
	if *value != none {
		return false
	}
	*value, t.corners = int32(len(t.corners)), append(t.corners, corner)
	return true
}

// isNew reports whether a corner exists, in a triangle that is yet to be entered.
func (t *traversal) isNew(corner int32) bool { return corner != none && !t.done[uint32(corner)/3] }

// enter marks a corner's triangle, and returns the tips of its other neighbours.
func (t *traversal) enter(corner int32) (left, right int32) {
	t.done[uint32(corner)/3] = true
	return t.opposite[previous(corner)], t.opposite[next(corner)]
}

func (t *traversal) spreadDepthFirst(corner int32) {
	pending := &t.pending[0]
	for {
		left, right := t.enter(corner)
		// Turning right at a new inner vertex goes round it, to the triangle on the left.
		goesRound := t.meet(corner) && !t.onBorder[t.vertexAt[corner]]
		if corner = right; goesRound {
			continue
		}
		if t.isNew(left) {
			*pending = append(*pending, left)
		}
		for !t.isNew(corner) {
			if len(*pending) == 0 {
				return
			}
			corner = pop(pending)
		}
	}
}

func (t *traversal) spreadByDegree(corner int32) {
	// No list before pending[urgent] has anything in it.
	urgent := 0
	for {
		left, right := t.enter(corner)
		t.meet(corner)
		corner = none
		for side, tip := range [...]int32{left, right} {
			if !t.isNew(tip) {
				continue
			}
			urgency := t.approach(tip)
			if isLast := side == 1 || !t.isNew(right); isLast && urgency <= urgent {
				corner = tip
			} else {
				t.pending[urgency], urgent = append(t.pending[urgency], tip), min(urgent, urgency)
			}
		}
		for !t.isNew(corner) {
			for len(t.pending[urgent]) == 0 {
				if urgent++; urgent == len(t.pending) {
					return
				}
			}
			corner = pop(&t.pending[urgent])
		}
	}
}

// approach returns 0 for a tip that has its value, 1 for one that has been
// approached before, and otherwise 2.
func (t *traversal) approach(tip int32) (urgency int) {
	switch v := t.vertexAt[tip]; {
	case t.valueOf[v] != none:
		return 0
	case t.approached[v]:
		return 1
	default:
		t.approached[v] = true
		return 2
	}
}
