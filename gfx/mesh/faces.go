package mesh

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh/internal/polygon"
)

// A faceList collects polygons as fans of triangles. A file may give positions
// after the faces that use them, so concave faces are put right at the end.
type faceList struct {
	indices  list[uint32]
	polygons []polygonRun
}

// A polygonRun is consecutive faces with the same number of corners, above 3.
type polygonRun struct{ start, end, corners int }

// addPolygon adds a face of at least three corners.
func (f *faceList) addPolygon(corners []uint32) {
	start := f.indices.count
	for i := 2; i < len(corners); i++ {
		f.indices.add(corners[0])
		f.indices.add(corners[i-1])
		f.indices.add(corners[i])
	}
	if len(corners) == 3 {
		return
	}
	if last := len(f.polygons) - 1; last >= 0 && f.polygons[last].end == start && f.polygons[last].corners == len(corners) {
		f.polygons[last].end = f.indices.count
	} else {
		f.polygons = append(f.polygons, polygonRun{start: start, end: f.indices.count, corners: len(corners)})
	}
}

// triangulate returns the indices of the faces, and empties the list.
func (l *loader) triangulate(faces *faceList, positions vectorColumn) (indexList, error) {
	indices, err := l.newIndexList(faces.indices.count)
	if err != nil {
		return nil, err
	}
	for i := range indices.count() {
		indices.set(i, *faces.indices.at(i))
	}
	var (
		triangulator = polygon.Triangulator{Poll: l.poll}
		corners      []uint32
		outline      []mgl64.Vec3
		done         int
	)
	for _, run := range faces.polygons {
		fanSize := 3 * (run.corners - 2)
		for fan := run.start; fan < run.end; fan += fanSize {
			corners = append(corners[:0], indices.at(fan), indices.at(fan+1))
			for i := 2; i < fanSize; i += 3 {
				corners = append(corners, indices.at(fan+i))
			}
			if done += fanSize; done >= 1<<14 {
				done = 0
				l.poll()
			}
			outline = outline[:0]
			for _, vertex := range corners {
				if position := positions.at(int(vertex)); isFinite(position) {
					outline = append(outline, widenVector(position))
				}
			}
			if len(outline) < len(corners) {
				continue // what is sound of the fan will do
			}
			for i, triangle := range triangulator.Triangulate(outline) {
				for j, corner := range triangle {
					indices.set(fan+3*i+j, corners[corner])
				}
			}
		}
	}
	*faces = faceList{}
	return indices, nil
}
