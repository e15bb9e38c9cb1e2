package mesh

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh/internal/polygon"
)

// A faceList collects polygons, or else lines or points. A file may give positions
// after the faces that use them, so they are cut into triangles at the end.
type faceList struct {
	batches []faceBatch
	// indexCount is the number of indices that they will make.
	indexCount int
}

// A faceBatch is the faces that one core cuts at a time.
type faceBatch struct {
	corners    []uint32
	runs       []faceRun
	firstIndex int
}

// A faceRun is consecutive faces with the same number of corners.
type faceRun struct{ faces, corners int32 }

const faceBatchCorners = 3 * shareSize

// extend adds at least one of count faces, and returns their corners to be filled in.
func (f *faceList) extend(corners, count int) []uint32 {
	if len(f.batches) == 0 {
		f.batches = append(f.batches, faceBatch{}) // the first grows by itself, so that small parts stay small
	} else if len(f.batches[len(f.batches)-1].corners)+corners > faceBatchCorners {
		f.batches = append(f.batches, faceBatch{corners: make([]uint32, 0, faceBatchCorners), firstIndex: f.indexCount})
	}
	batch := &f.batches[len(f.batches)-1]
	start := len(batch.corners)
	if start+count*corners > faceBatchCorners {
		count = max(1, (faceBatchCorners-start)/corners)
	}
	if last := len(batch.runs) - 1; last >= 0 && int(batch.runs[last].corners) == corners {
		batch.runs[last].faces += int32(count)
	} else {
		batch.runs = append(batch.runs, faceRun{faces: int32(count), corners: int32(corners)})
	}
	f.indexCount += count * max(corners, 3*(corners-2))
	batch.corners = slices.Grow(batch.corners, count*corners)[:start+count*corners]
	return batch.corners[start:]
}

func (f *faceList) addPolygon(corners []uint32) { copy(f.extend(len(corners), 1), corners) }

// triangulate returns the indices of the faces, and empties the list.
func (l *loader) triangulate(faces *faceList, positions vectorColumn) (indexList, error) {
	indices, err := l.newIndexList(faces.indexCount)
	if err != nil {
		return nil, err
	}
	l.share(len(faces.batches), 1, func(number, _ int) {
		defer catchStop(new(error)) // share polls again
		batch := &faces.batches[number]
		c := faceCutter{positions: positions, triangulator: polygon.Triangulator{Poll: l.poll}}
		corners, target := batch.corners, indices[4*batch.firstIndex:]
		for _, run := range batch.runs {
			size := int(run.faces) * int(run.corners)
			corners, target = corners[size:], c.cutRun(target, corners[:size], int(run.corners))
		}
	})
	*faces = faceList{}
	return indices, nil
}

type faceCutter struct {
	positions    vectorColumn
	triangulator polygon.Triangulator
	outline      []mgl64.Vec3
}

// cutRun writes the indices of faces of size corners, and returns the rest of target.
func (c *faceCutter) cutRun(target indexList, corners []uint32, size int) indexList {
	if size <= 3 {
		for i, vertex := range corners {
			target.set(i, vertex)
		}
		return target[4*len(corners):]
	}
	positions := c.positions
	for ; len(corners) > 0; corners, target = corners[size:], target[12*(size-2):] {
		// The fan is right if none of its triangles faces away from the first.
		face, origin := corners[:size], positions.wide(int(corners[0]))
		edge := positions.wide(int(face[2])).Sub(origin)
		normal, isFan := positions.wide(int(face[1])).Sub(origin).Cross(edge), true
		target.setTriangle(0, face[0], face[1], face[2])
		for i := 3; i < size; i++ {
			next := positions.wide(int(face[i])).Sub(origin)
			isFan, edge = edge.Cross(next).Dot(normal) > 0 && isFan, next
			target.setTriangle(i-2, face[0], face[i-1], face[i])
		}
		if !isFan {
			c.recut(target, face)
		}
	}
	return target
}

func (c *faceCutter) recut(target indexList, face []uint32) {
	c.outline = c.outline[:0]
	for _, vertex := range face {
		position := c.positions.at(int(vertex))
		if !isFinite(position) {
			return // what is sound of the fan will do
		}
		c.outline = append(c.outline, widenVector(position))
	}
	for i, triangle := range c.triangulator.Triangulate(c.outline) {
		target.setTriangle(i, face[triangle[0]], face[triangle[1]], face[triangle[2]])
	}
}
