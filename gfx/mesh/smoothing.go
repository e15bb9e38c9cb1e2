package mesh

import (
	"github.com/luagfx/luagfx/gfx/mesh/internal/vec"
	"github.com/luagfx/luagfx/internal/large"
)

// A smoothingGroup says which neighbours a triangle shares normals with. A
// positive one shares with all of the same number.
type smoothingGroup int32

const (
	// flatShading shares with none.
	flatShading smoothingGroup = 0
	// creaseShading, for files that do not say, shares with those less than 40°
	// away. Scans come out smooth, and machined parts keep their edges.
	creaseShading smoothingGroup = -1

	creaseCosine   = 0.766
	coplanarCosine = 0.999999
	// maxSearch bounds the search for something to share among those at one
	// position, so that the tip of a finely cut cone takes linear time.
	maxSearch = 32
)

// A smoothingRun gives the group of the triangles from an index onwards.
type smoothingRun struct {
	start int
	group smoothingGroup
}

// A patch is the triangles around one position that share a normal there.
type patch struct {
	sum   vec.V
	group smoothingGroup
	// next leads from a position's first patch to its newest, and on to older ones.
	// It is 0 in a first patch that has no triangle yet.
	next patchNumber
}

// A patchNumber is firstPatch, or that plus a place, from 1, among a range's later
// patches.
type patchNumber uint32

const firstPatch patchNumber = 1

// accepts reports whether a triangle belongs in the patch. Its normal is as long as
// twice its area, and least is the squared dot product with a unit vector that is
// just near enough.
func (p *patch) accepts(normal vec.V, least float64, group smoothingGroup) bool {
	dot := p.sum.Dot(normal)
	return p.group == group && (group > 0 || dot >= 0 && dot*dot >= least*p.sum.Dot(p.sum))
}

// A smoother computes the normals that a vertex table lacks. Each core takes a range
// of the positions, and goes through the triangles in order, so the result is the
// same on any number of them.
type smoother struct {
	*loader
	table   *vertexTable
	indices indexList
	twins   []uint32
	runs    []smoothingRun

	rangeSize int
	ranges    []smoothingRange
	// firsts has a patch for each position.
	firsts []patch
	// owners has the patch whose normal each vertex gets, or 0. Without twins that is
	// always the first, and the list is nil.
	owners []patchNumber
	// splits says, for each vertex, what copies other patches need of it.
	splits []vertexSplits
}

type vertexSplits struct {
	// newest counts from 1 among the range's copies.
	newest uint32
	// count becomes the number of the first copy, once all are known.
	count uint32
}

// A smoothingRange has what few positions need.
type smoothingRange struct {
	patches list[patch]
	copies  list[vertexCopy]
	moves   list[cornerMove]
	_       [64]byte // keeps cores out of each other's cache lines
}

type vertexCopy struct {
	patch patchNumber
	// older is the vertex's previous copy, and ordinal how many of those there are.
	older, ordinal uint32
}

// A cornerMove says that an index is to name a copy of its vertex.
type cornerMove struct{ corner, ordinal uint32 }

// fillNormals computes a normal for each vertex that has a zero one, weighting
// triangles by area. It adds vertices along creases, and changes the indices to
// suit. twins, if not nil, maps each vertex to one that stands for all with its
// position, so that a seam in the texture leaves none in the shading.
func (l *loader) fillNormals(table *vertexTable, indices indexList, twins []uint32, runs []smoothingRun) error {
	count, first := table.count(), 0
	for first < count && !table.normals().isZero(first) {
		first++
	}
	if first == count {
		return nil
	}
	s := &smoother{
		loader: l, table: table, indices: indices, twins: twins, runs: runs,
		rangeSize: max(shareSize, count/l.workers()+1), firsts: large.Make[patch](count), splits: large.Make[vertexSplits](count),
	}
	if s.ranges = make([]smoothingRange, count/s.rangeSize+1); twins != nil {
		s.owners = make([]patchNumber, count)
	}
	l.share(count, s.rangeSize, s.gather)
	if err := s.makeRoom(); err != nil {
		return err
	}
	l.share(count, shareSize, s.write)
	l.share(len(s.ranges), 1, func(number, _ int) {
		for moves, i := &s.ranges[number].moves, 0; i < moves.count; i++ {
			move := moves.at(i)
			indices.set(int(move.corner), s.splits[indices.at(int(move.corner))].count+move.ordinal)
		}
	})
	return nil
}

func (s *smoother) position(vertex uint32) uint32 {
	if s.twins != nil {
		return s.twins[vertex]
	}
	return vertex
}

// gather adds each triangle to a patch at those of its positions that are in a range.
func (s *smoother) gather(start, end int) {
	// Fresh memory that is read before it is written faults twice.
	clear(s.firsts[start:end])
	runs, group := s.runs, creaseShading
	for first := 0; first < s.indices.count() && !s.isStopped(); {
		for len(runs) > 0 && runs[0].start <= first {
			group, runs = runs[0].group, runs[1:]
		}
		next := min(first+3*shareSize, s.indices.count())
		if len(runs) > 0 {
			next = min(next, runs[0].start)
		}
		s.gatherRun(uint32(start), s.firsts[start:end], first, next, group)
		first = next
	}
}

// gatherRun takes the triangles from one index to another, given the first patches
// of the positions from low.
func (s *smoother) gatherRun(low uint32, firsts []patch, start, end int, group smoothingGroup) {
	vertices, stride, cosine := s.table.bytes, s.table.stride, creaseCosine
	if group == flatShading {
		cosine = coplanarCosine
	}
	for first := start; first+2 < end; first += 3 {
		triangle := indexList((*[12]byte)(s.indices[4*first:])[:])
		a, b, c := triangle.at(0), triangle.at(1), triangle.at(2)
		placeA, placeB, placeC := uint(s.position(a)-low), uint(s.position(b)-low), uint(s.position(c)-low)
		if min(placeA, placeB, placeC) >= uint(len(firsts)) {
			continue
		}
		atA, atB, atC := (*vertexStart)(vertices[int(a)*stride:]), (*vertexStart)(vertices[int(b)*stride:]), (*vertexStart)(vertices[int(c)*stride:])
		origin := atA.position()
		normal := atB.position().Sub(origin).Cross(atC.position().Sub(origin))
		least := cosine * cosine * normal.Dot(normal)
		if least*0 != 0 {
			continue // the triangle will be left out, and must not spoil its neighbours
		}
		add := func(corner int, vertex uint32, place uint, at *vertexStart) {
			if place >= uint(len(firsts)) || at.hasNormal() {
				return
			}
			number := firstPatch
			switch p := &firsts[place]; {
			case p.next == 0:
				p.sum, p.group, p.next = normal, group, firstPatch
			case p.accepts(normal, least, group):
				p.sum = p.sum.Add(normal)
			default:
				number = s.rangeOf(low).join(p, normal, least, group)
			}
			if s.owners != nil && s.owners[vertex] != number || s.owners == nil && number != firstPatch {
				s.assign(corner, vertex, number)
			}
		}
		add(first, a, placeA, atA)
		add(first+1, b, placeB, atB)
		add(first+2, c, placeC, atC)
	}
}

// A vertexStart is the position and the normal with which a table's record starts.
type vertexStart [normalOffset + 12]byte

func (v *vertexStart) position() vec.V { return wideVectorAt((*[12]byte)(v[:])) }

func (v *vertexStart) hasNormal() bool { return !isZeroVector((*[12]byte)(v[normalOffset:])) }

func (s *smoother) rangeOf(position uint32) *smoothingRange {
	return &s.ranges[position/uint32(s.rangeSize)]
}

// assign gives a corner's vertex to a patch or, if another has it, notes that the
// corner needs a copy.
func (s *smoother) assign(corner int, vertex uint32, number patchNumber) {
	if s.owners != nil && s.owners[vertex] == 0 {
		s.owners[vertex] = number
		return
	}
	own := s.rangeOf(s.position(vertex))
	own.moves.add(cornerMove{corner: uint32(corner), ordinal: own.copyFor(&s.splits[vertex], number)})
}

func (r *smoothingRange) later(number patchNumber) *patch {
	return r.patches.at(int(number - firstPatch - 1))
}

// join adds a triangle to one of a position's later patches.
func (r *smoothingRange) join(first *patch, normal vec.V, least float64, group smoothingGroup) patchNumber {
	for number, tries := first.next, 0; number != firstPatch && tries < maxSearch; tries++ {
		p := r.later(number)
		if p.accepts(normal, least, group) {
			p.sum = p.sum.Add(normal)
			return number
		}
		number = p.next
	}
	r.patches.add(patch{sum: normal, group: group, next: first.next})
	first.next = firstPatch + patchNumber(r.patches.count)
	return first.next
}

// copyFor returns which of a vertex's copies has a patch's normal.
func (r *smoothingRange) copyFor(splits *vertexSplits, number patchNumber) (ordinal uint32) {
	for place, tries := splits.newest, 0; place != 0 && tries < maxSearch; tries++ {
		candidate := r.copies.at(int(place - 1))
		if candidate.patch == number {
			return candidate.ordinal
		}
		place = candidate.older
	}
	r.copies.add(vertexCopy{patch: number, older: splits.newest, ordinal: splits.count})
	splits.newest, splits.count = uint32(r.copies.count), splits.count+1
	return splits.count - 1
}

// makeRoom numbers the copies, and lengthens the table for them. If there are none,
// it drops the list of splits, unread.
func (s *smoother) makeRoom() error {
	added := 0
	for i := range s.ranges {
		added += s.ranges[i].copies.count
	}
	if added == 0 {
		s.splits = nil
		return nil
	}
	if err := s.reserve(added, s.table.stride); err != nil {
		return err
	}
	total := uint32(len(s.splits))
	for i := range s.splits {
		s.splits[i].count, total = total, total+s.splits[i].count
	}
	grown := large.Make[byte](int(total) * s.table.stride)
	copy(grown, s.table.bytes)
	s.table.bytes = grown
	return nil
}

// write gives some vertices, and their copies, the normals of their patches.
func (s *smoother) write(start, end int) {
	normals := s.table.normals()
	for vertex := start; vertex < end; vertex++ {
		position, owner := s.position(uint32(vertex)), firstPatch
		if s.owners != nil {
			owner = s.owners[vertex]
		}
		first := &s.firsts[position]
		if owner == 0 || first.next == 0 {
			continue
		}
		if owner == firstPatch {
			normals.setWide(vertex, direction(first.sum))
			if first.next == firstPatch {
				continue
			}
		}
		own := s.rangeOf(position)
		sumOf := func(number patchNumber) vec.V {
			if number == firstPatch {
				return first.sum
			}
			return own.later(number).sum
		}
		if normals.setWide(vertex, direction(sumOf(owner))); s.splits == nil {
			continue
		}
		for place := s.splits[vertex].newest; place != 0; place = own.copies.at(int(place - 1)).older {
			made := own.copies.at(int(place - 1))
			target := int(s.splits[vertex].count + made.ordinal)
			copy(s.table.record(target), s.table.record(vertex))
			normals.setWide(target, direction(sumOf(made.patch)))
		}
	}
}
