package draco

import "slices"

// Triangle t has the corners 3t, 3t+1 and 3t+2. A corner faces the edge between
// the other two.

// none stands for a corner, vertex or value that is not there.
const none = -1

func next(corner int32) int32 {
	if uint32(corner)%3 == 2 {
		return corner - 2
	}
	return corner + 1
}

func previous(corner int32) int32 {
	if uint32(corner)%3 == 0 {
		return corner + 2
	}
	return corner - 1
}

// A chart says how triangles join, as an attribute sees it: its seams are borders,
// and split the vertices on them. The corners of a vertex are exactly one fan.
type chart struct {
	// opposite has the corner that faces the same edge from its other side, or none.
	opposite []int32
	vertexAt []int32
	// onBorder says, for each vertex, that its fan does not go all the way round.
	onBorder []bool
}

// leftOf and rightOf return the neighbours of a corner in its fan, or none.
func (c *chart) leftOf(corner int32) int32 {
	if across := c.opposite[next(corner)]; across != none {
		return next(across)
	}
	return none
}

func (c *chart) rightOf(corner int32) int32 {
	if across := c.opposite[previous(corner)]; across != none {
		return previous(across)
	}
	return none
}

// A surface is the connectivity that Edgebreaker gives.
type surface struct {
	whole *chart
	// charts has one for each set of seam flags: whole, if none of them is set.
	charts []*chart
	// fans has the corners of each vertex of whole in turn, from left to right.
	// Those of vertex v end at fanEnds[v].
	fans, fanEnds []int32
	// pointCorners has a corner of each point.
	pointCorners []int32
	// orders remembers traversals, which attributes without seams can share.
	orders map[orderKey]*order
}

func (s *surface) eachFan(yield func(corners []int32) bool) {
	start := int32(0)
	for _, end := range s.fanEnds {
		if !yield(s.fans[start:end]) {
			return
		}
		start = end
	}
}

// finishSurface numbers the vertices and the points, given a corner of each fan.
// It takes over the slices.
func (d *decoder) finishSurface(opposite, spare, fanStarts []int32, seams []flagReader) {
	s := &surface{
		whole:  &chart{opposite: opposite, vertexAt: spare, onBorder: allocate[bool](d, len(fanStarts), 1)},
		fans:   d.ints(len(opposite)),
		orders: map[orderKey]*order{},
	}
	if s.fanEnds = d.ints(len(fanStarts)); d.err != nil {
		return
	}
	if !s.gatherFans(fanStarts) {
		d.fail("its triangles do not make a surface")
	}
	var seamed []*chart
	for i := range seams {
		c := d.cut(s, &seams[i])
		if s.charts = append(s.charts, c); c != s.whole {
			seamed = append(seamed, c)
		}
	}
	d.mesh.Indices, s.pointCorners = s.whole.vertexAt, fanStarts
	if len(seamed) > 0 {
		d.splitPoints(s, seamed)
	}
	d.surface, d.mesh.Points = s, len(s.pointCorners)
}

// gatherFans reports whether the fans have each corner exactly once.
func (s *surface) gatherFans(starts []int32) bool {
	c := s.whole
	for corner := range c.vertexAt {
		c.vertexAt[corner] = none
	}
	count := int32(0)
	for v, start := range starts {
		for corner := start; ; {
			if c.vertexAt[corner] != none {
				return false
			}
			c.vertexAt[corner], s.fans[count] = int32(v), corner
			count++
			if corner = c.rightOf(corner); corner == none || corner == start {
				c.onBorder[v], s.fanEnds[v] = corner == none, count
				break
			}
		}
	}
	return int(count) == len(s.fans)
}

// cut returns the chart with the seams that flags give, one for each inner edge.
func (d *decoder) cut(s *surface, flags *flagReader) *chart {
	// This is for the cut edges, or else for the work of finding that there are none.
	if !d.admit(4 * len(s.fans)) {
		return s.whole
	}
	var opposite []int32
	seamCount := 0
	for corner, across := range s.whole.opposite {
		if int(across) > corner && flags.next() {
			if opposite == nil {
				opposite = slices.Clone(s.whole.opposite)
			}
			opposite[corner], opposite[across] = none, none
			seamCount++
		}
	}
	if seamCount == 0 {
		return s.whole
	}
	c := &chart{opposite: opposite, vertexAt: d.ints(len(opposite)), onBorder: allocate[bool](d, len(s.fanEnds)+2*seamCount, 1)[:0]}
	if d.err != nil {
		return s.whole
	}
	for fan := range s.eachFan {
		c.splitFan(fan)
	}
	return c
}

// splitFan makes a vertex of each part of a fan between seams.
func (c *chart) splitFan(fan []int32) {
	first := int32(len(c.onBorder))
	// The corners before the first seam go with those after the last.
	uncut := 0
	for i, corner := range fan {
		if c.opposite[next(corner)] == none {
			c.onBorder = append(c.onBorder, true)
		} else if uncut == i {
			uncut++
		}
		c.vertexAt[corner] = max(first, int32(len(c.onBorder))-1)
	}
	if uncut == len(fan) {
		c.onBorder = append(c.onBorder, false)
		return
	}
	for _, corner := range fan[:uncut] {
		c.vertexAt[corner] = int32(len(c.onBorder)) - 1
	}
}

// splitPoints makes a point of each part of a fan that is one vertex in all charts.
func (d *decoder) splitPoints(s *surface, charts []*chart) {
	most := 0
	for _, c := range charts {
		most += len(c.onBorder)
	}
	indices, corners := d.ints(len(s.fans)), d.ints(min(most, len(s.fans)))[:0]
	if d.err != nil {
		return
	}
	for fan := range s.eachFan {
		start := 0
		if !s.whole.onBorder[s.whole.vertexAt[fan[0]]] {
			start = firstChange(fan, charts)
		}
		last := int32(none)
		for _, part := range [...][]int32{fan[start:], fan[:start]} {
			for _, corner := range part {
				if last == none || differ(charts, corner, last) {
					corners = append(corners, corner)
				}
				indices[corner], last = int32(len(corners))-1, corner
			}
		}
	}
	d.mesh.Indices, s.pointCorners = indices, corners
}

// firstChange returns the place in a fan where the first chart that splits it
// does so, or 0.
func firstChange(fan []int32, charts []*chart) int {
	for _, c := range charts {
		if v := c.vertexAt[fan[0]]; c.onBorder[v] {
			if place := slices.IndexFunc(fan, func(corner int32) bool { return c.vertexAt[corner] != v }); place > 0 {
				return place
			}
		}
	}
	return 0
}

func differ(charts []*chart, corner, other int32) bool {
	for _, c := range charts {
		if c.vertexAt[corner] != c.vertexAt[other] {
			return true
		}
	}
	return false
}
