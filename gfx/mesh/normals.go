package mesh

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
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

// areaNormal returns a triangle's normal, as long as twice its area.
func areaNormal(a, b, c mgl32.Vec3) mgl64.Vec3 {
	origin := widenVector(a)
	return widenVector(b).Sub(origin).Cross(widenVector(c).Sub(origin))
}

// unitNormal normalizes a direction. Triangles without area have none, and any
// will do for them.
func unitNormal(direction mgl64.Vec3) mgl32.Vec3 {
	if length := math.Sqrt(direction.Dot(direction)); length > 0 && !math.IsInf(length, 0) {
		return narrowVector(direction.Mul(1 / length))
	}
	return mgl32.Vec3{0, 1, 0}
}

// setFlatNormals gives each three vertices the normal of their triangle.
func (l *loader) setFlatNormals(t *vertexTable) {
	positions, normals := t.positions(), t.normals()
	for i := 0; i+2 < t.count(); i += 3 {
		l.step(i)
		normal := unitNormal(areaNormal(positions.at(i), positions.at(i+1), positions.at(i+2)))
		for corner := range 3 {
			normals.set(i+corner, normal)
		}
	}
}

// A patch is the triangles around one position that share a normal there.
type patch struct {
	sum   mgl64.Vec3
	group smoothingGroup
	// older is the position's previous patch. Patches count from 1.
	older uint32
	// The patch's normal was last given to the vertex copy, made from original.
	original, copy uint32
}

func (p *patch) accepts(normal mgl64.Vec3, group smoothingGroup) bool {
	if group != p.group || group > 0 {
		return group == p.group
	}
	cosine := creaseCosine
	if group == flatShading {
		cosine = coplanarCosine
	}
	dot := p.sum.Dot(normal)
	return dot >= 0 && dot*dot >= cosine*cosine*p.sum.Dot(p.sum)*normal.Dot(normal)
}

// A normalFiller computes the normals that a vertex table lacks.
type normalFiller struct {
	patches list[patch]
	// newest has the latest patch of each position.
	newest []uint32
	// owner has the patch of each vertex, or 0.
	owner []uint32
	// splits are the vertices to add, for those that lie in several patches.
	splits list[split]
}

type split struct{ original, patch uint32 }

// fillNormals computes a normal for each vertex that has a zero one, weighting
// triangles by area. It adds vertices along creases, and changes the indices to
// suit. twins, if not nil, maps each vertex to one that stands for all with its
// position, so that a seam in the texture leaves none in the shading.
func (l *loader) fillNormals(table *vertexTable, indices indexList, twins []uint32, runs []smoothingRun) error {
	count := table.count()
	positions, normals := table.positions(), table.normals()
	var filler *normalFiller
	group := creaseShading
	for first := 0; first < indices.count(); first += 3 {
		l.step(first)
		for len(runs) > 0 && runs[0].start <= first {
			group, runs = runs[0].group, runs[1:]
		}
		triangle := [3]int{int(indices.at(first)), int(indices.at(first + 1)), int(indices.at(first + 2))}
		normal := areaNormal(positions.at(triangle[0]), positions.at(triangle[1]), positions.at(triangle[2]))
		if sum := normal[0] + normal[1] + normal[2]; sum-sum != 0 {
			continue // the triangle will be left out, and must not spoil its neighbours
		}
		for corner, vertex := range triangle {
			if normals.at(vertex) != (mgl32.Vec3{}) {
				continue
			}
			if filler == nil {
				filler = &normalFiller{newest: make([]uint32, count), owner: make([]uint32, count)}
			}
			position := uint32(vertex)
			if twins != nil {
				position = twins[vertex]
			}
			indices.set(first+corner, filler.vertexFor(uint32(vertex), filler.join(position, normal, group)))
		}
	}
	if filler == nil {
		return nil
	}
	if err := l.reserve(filler.splits.count, table.stride); err != nil {
		return err
	}
	filler.write(table, l.step)
	return nil
}

// findTwins maps each of count vertices to the last with the same position.
// scratch gives a word that belongs to the vertex's position.
func findTwins(count int, scratch func(vertex int) *uint32) []uint32 {
	twins := make([]uint32, count)
	for vertex := range twins {
		*scratch(vertex) = uint32(vertex)
	}
	for vertex := range twins {
		twins[vertex] = *scratch(vertex)
	}
	return twins
}

// join adds a triangle to the patch at a position that suits it.
func (f *normalFiller) join(position uint32, normal mgl64.Vec3, group smoothingGroup) uint32 {
	number := f.newest[position]
	for tries := 0; number != 0 && tries < maxSearch; tries++ {
		candidate := f.patches.at(int(number - 1))
		if candidate.accepts(normal, group) {
			candidate.sum = candidate.sum.Add(normal)
			return number
		}
		number = candidate.older
	}
	f.patches.add(patch{sum: normal, group: group, older: f.newest[position]})
	f.newest[position] = uint32(f.patches.count)
	return f.newest[position]
}

// vertexFor returns the vertex, or a copy of it, that has the patch's normal.
func (f *normalFiller) vertexFor(vertex, number uint32) uint32 {
	if f.owner[vertex] == 0 || f.owner[vertex] == number {
		f.owner[vertex] = number
		return vertex
	}
	shared := f.patches.at(int(number - 1))
	if shared.copy == 0 || shared.original != vertex {
		shared.original, shared.copy = vertex, uint32(len(f.owner)+f.splits.count)
		f.splits.add(split{original: vertex, patch: number})
	}
	return shared.copy
}

func (f *normalFiller) write(table *vertexTable, step func(int)) {
	if f.splits.count > 0 {
		grown := make([]byte, len(table.bytes)+f.splits.count*table.stride)
		copy(grown, table.bytes)
		table.bytes = grown
	}
	normals := table.normals()
	for vertex, number := range f.owner {
		if step(vertex); number != 0 {
			normals.set(vertex, unitNormal(f.patches.at(int(number-1)).sum))
		}
	}
	for i := range f.splits.count {
		added, vertex := f.splits.at(i), len(f.owner)+i
		copy(table.record(vertex), table.record(int(added.original)))
		normals.set(vertex, unitNormal(f.patches.at(int(added.patch-1)).sum))
	}
}
