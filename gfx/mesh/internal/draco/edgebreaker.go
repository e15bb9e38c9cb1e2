package draco

import "slices"

// Edgebreaker's encoder peels a surface a triangle at a time, and notes how each
// met what was left. Decoding runs backwards: each step glues a triangle to the
// open edges of the patches built so far.
type step uint8

// The steps, which the specification calls C, S, L, R and E.
const (
	// closeFan fills the notch at a vertex, which leaves the border.
	closeFan step = iota
	// bridge joins two open edges, and merges a vertex of each.
	bridge
	// growLeft and growRight add a triangle with a new vertex to an open edge.
	growLeft
	growRight
	// startPatch adds a triangle on its own.
	startPatch
)

// A stepReader has the steps in a prefix code, or in lists chosen by the valence
// of the vertex at hand.
type stepReader struct {
	code      bitReader
	byValence [][]int32
}

const minValence, maxValence = 2, 7

// next returns a step above startPatch if there is none.
func (s *stepReader) next(valence int32) step {
	if s.byValence == nil {
		code := s.code.peek()
		if code&1 == 0 {
			s.code.used++
			return closeFan
		}
		s.code.used += 3
		return bridge + step(code>>1&3)
	}
	if valence == none {
		return startPatch
	}
	list := &s.byValence[min(max(valence, minValence), maxValence)-minValence]
	if len(*list) == 0 {
		return startPatch + 1
	}
	return step(min(uint32(pop(list)), uint32(startPatch+1)))
}

func pop[T any](stack *[]T) T {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}

// A handle says that a later bridge leads to an edge of an earlier triangle,
// rather than to another patch. Handles and holes in the surface need them.
type handle struct {
	triangle, bridge int32
	onRight          bool
}

// A borderVertex is a vertex while the surface grows.
type borderVertex struct {
	// leftmost is the corner at one end of its fan, or none once it is merged.
	leftmost int32
	// heir is the vertex itself, until it is merged into another.
	heir    int32
	valence int32
}

// A builder glues triangles together. It keeps opposite symmetric whatever the
// steps; that the fans are whole is checked afterwards.
type builder struct {
	opposite []int32
	// vertexAt may name a vertex that has since been merged. Renaming its corners
	// at each merge would take quadratic time at worst.
	vertexAt []int32
	vertices []borderVertex
	// merged lists the vertices that bridges took away, in order.
	merged []int32
	// gates has, for each patch, the corner facing the edge where it grows next.
	gates []int32
	// handleGates has the gates that bridges will need, by the bridge's triangle.
	handleGates map[int32]int32
}

func (d *decoder) readEdgebreaker() {
	const prefixCoded, valenceCoded = 0, 2
	coding := d.byte()
	vertices, triangles := d.count(maxElements, "vertices"), d.count(maxElements, "triangles")
	seams := make([]flagReader, d.byte())
	stepCount := d.count(triangles, "steps")
	vertices = d.atMost(uint64(vertices), 3*triangles, "vertices") + d.count(stepCount, "merged vertices")
	handles := d.readHandles(stepCount)

	var steps stepReader
	if coding == prefixCoded {
		steps.code.data = d.block()
		d.atMost(uint64(stepCount), 8*len(steps.code.data), "steps")
	} else if coding != valenceCoded {
		d.refuse("Edgebreaker coding %d", coding)
	}
	lids := d.flags()
	for i := range seams {
		seams[i] = d.flags()
	}
	for unread := stepCount; coding == valenceCoded && len(steps.byValence) <= maxValence-minValence; {
		count := d.count(unread, "steps")
		steps.byValence, unread = append(steps.byValence, d.symbols(count, 1)), unread-count
	}

	b := builder{
		opposite: d.unset(3 * triangles), vertexAt: d.ints(3 * triangles),
		vertices: allocate[borderVertex](d, vertices, 12)[:0], handleGates: map[int32]int32{},
	}
	valence := int32(none)
	for triangle := range int32(stepCount) {
		if d.stoppedAt(int(triangle)) {
			return
		}
		if !b.add(3*triangle, steps.next(valence)) {
			d.fail("triangle %d does not fit those before it", triangle)
			return
		}
		valence = b.vertices[b.vertexAt[3*triangle+1]].valence
		for len(handles) > 0 && handles[len(handles)-1].triangle == triangle {
			b.keepGate(pop(&handles))
		}
	}
	if d.err == nil && !b.closePatches(int32(3*stepCount), &lids) {
		d.fail("its patches do not make the %d triangles that it claims", triangles)
	}
	if d.err == nil {
		d.finishSurface(b.opposite, b.vertexAt, b.fanStarts(len(seams) == 0), seams)
	}
}

// readHandles returns the handles, with the first to be needed last.
func (d *decoder) readHandles(stepCount int) []handle {
	handles := allocate[handle](d, d.count(min(stepCount, len(d.rest)), "handles"), 12)
	source := 0 // counted as the encoder does, from the last triangle
	for i := range handles {
		source += d.count(stepCount-1-source, "steps between handles")
		triangle := stepCount - 1 - source
		handles[i] = handle{triangle: int32(triangle), bridge: int32(triangle + d.count(source, "steps along a handle"))}
	}
	sides := bitReader{data: d.bytes((len(handles) + 7) / 8)}
	for i := range handles {
		handles[i].onRight = sides.read(1) == 1
	}
	return handles
}

func (b *builder) keepGate(h handle) {
	b.handleGates[h.bridge] = 3*h.triangle + 2
	if h.onRight {
		b.handleGates[h.bridge] = 3*h.triangle + 1
	}
}

// add makes the triangle whose first corner is tip, which becomes the gate of its
// patch, and reports whether it fits.
func (b *builder) add(tip int32, s step) bool {
	if s == startPatch {
		b.gates = append(b.gates, tip)
		return b.newVertex(tip) && b.newVertex(tip+1) && b.newVertex(tip+2)
	}
	if s > startPatch || len(b.gates) == 0 {
		return false
	}
	gate := pop(&b.gates)
	left, right := b.vertex(next(gate)), b.vertex(previous(gate))
	var fits bool
	switch s {
	case closeFan:
		other := b.gateAfter(gate)
		b.extend(tip, left, 0)
		b.extend(tip+1, b.vertex(next(other)), 1)
		b.extendLeft(tip+2, right)
		fits = b.glue(tip+1, gate) && b.glue(tip+2, other)
	case bridge:
		other, isHandle := b.handleGates[tip/3]
		if !isHandle {
			if len(b.gates) == 0 {
				return false
			}
			other = pop(&b.gates)
		}
		b.extend(tip+1, b.vertex(next(other)), 1)
		b.extendLeft(tip+2, right)
		fits = b.merge(tip, left, b.vertex(previous(other))) && b.glue(tip+1, gate) && b.glue(tip+2, other)
	case growLeft:
		b.extend(tip, left, 1)
		b.extendLeft(tip+2, right)
		fits = b.newVertex(tip+1) && b.glue(tip+1, gate)
	default:
		b.extendLeft(tip, right)
		b.extend(tip+1, left, 1)
		fits = b.newVertex(tip+2) && b.glue(tip+2, gate)
	}
	b.gates = append(b.gates, tip)
	return fits
}

// vertex returns the vertex that a corner is at now.
func (b *builder) vertex(corner int32) int32 {
	v := b.vertexAt[corner]
	for heir := b.vertices[v].heir; heir != v; heir = b.vertices[v].heir {
		b.vertices[v].heir = b.vertices[heir].heir
		v = b.vertices[v].heir
	}
	return v
}

// gateAfter returns the corner that faces the next open edge along a border.
func (b *builder) gateAfter(gate int32) int32 { return next(b.vertices[b.vertex(next(gate))].leftmost) }

func (b *builder) newVertex(corner int32) bool {
	if len(b.vertices) == cap(b.vertices) {
		return false
	}
	v := int32(len(b.vertices))
	b.vertices, b.vertexAt[corner] = append(b.vertices, borderVertex{leftmost: corner, heir: v, valence: 2}), v
	return true
}

// extend adds a corner, and some edges, to a vertex's fan.
func (b *builder) extend(corner, v, edges int32) {
	b.vertexAt[corner] = v
	b.vertices[v].valence += edges
}

func (b *builder) extendLeft(corner, v int32) {
	b.extend(corner, v, 1)
	b.vertices[v].leftmost = corner
}

// merge joins the fan of one vertex, through a corner, to the left of its heir's.
func (b *builder) merge(corner, v, heir int32) bool {
	b.extend(corner, heir, b.vertices[v].valence)
	b.vertices[heir].leftmost = b.vertices[v].leftmost
	b.vertices[v], b.merged = borderVertex{leftmost: none, heir: heir}, append(b.merged, v)
	return v != heir
}

// glue makes a new corner face an older one, whose edge must be open.
func (b *builder) glue(corner, gate int32) bool {
	if b.opposite[gate] != none {
		return false
	}
	b.opposite[corner], b.opposite[gate] = gate, corner
	return true
}

// closePatches puts a last triangle on each patch that is a closed surface, and
// reports whether that makes up the number.
func (b *builder) closePatches(tip int32, lids *flagReader) bool {
	for _, gate := range slices.Backward(b.gates) {
		if !lids.next() {
			continue
		}
		second := b.gateAfter(gate)
		if int(tip) == len(b.opposite) || !b.glue(tip, gate) || !b.glue(tip+1, second) || !b.glue(tip+2, b.gateAfter(second)) {
			return false
		}
		tip += 3
	}
	return int(tip) == len(b.opposite)
}

// fanStarts returns a corner of each vertex, the leftmost of those on a border.
// The gaps that merges left close up or, as Google's decoder has it for a mesh
// without seam data, are filled from the end.
func (b *builder) fanStarts(fillFromEnd bool) []int32 {
	starts := make([]int32, len(b.vertices))
	for i, v := range b.vertices {
		starts[i] = v.leftmost
	}
	if !fillFromEnd {
		return slices.DeleteFunc(starts, func(corner int32) bool { return corner == none })
	}
	for _, gap := range b.merged {
		for starts[len(starts)-1] == none {
			pop(&starts)
		}
		if int(gap) < len(starts) {
			last := pop(&starts)
			starts[gap] = last
		}
	}
	return starts
}
