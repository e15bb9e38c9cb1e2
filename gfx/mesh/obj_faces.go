package mesh

import (
	"fmt"
	"slices"
)

// An objVertex is a corner that a part uses once or more.
type objVertex struct {
	position, uv, normal int32
	// older is the part's previous vertex with this position, from 1, or 0.
	older uint32
}

// resolve settles an element's references that count backwards, given the counts
// of the attributes before its block. It reports whether the element can be kept.
func (r *objReader) resolve(corners []objCorner, before *[3]int, line int) bool {
	for i := range corners {
		for attribute, number := range &corners[i] {
			if number >= 0 {
				continue
			}
			number += objRelativeBias + int32(before[attribute])
			if corners[i][attribute] = max(number, 0); number < 1 {
				r.flaws.counts[objStrayFlaws[attribute]]++
				r.flaws.note(atLine(line, fmt.Errorf("a negative index reaches back past the first %s", objAttributeNames[attribute])))
				if attribute == objPosition {
					return false
				}
			}
		}
	}
	return true
}

// addRun adds faces, lines or sets of points of size corners, which start on a line.
func (r *objReader) addRun(primitive Primitive, corners []objCorner, size, line int) error {
	if r.current == nil || r.current.primitive != primitive {
		if err := r.selectPart(primitive); err != nil {
			return err
		}
	}
	part := r.current
	switch primitive {
	case Triangles:
		if last := len(part.smoothing) - 1; last < 0 || part.smoothing[last].group != r.smoothing {
			part.smoothing = append(part.smoothing, smoothingRun{start: part.faces.indexCount, group: r.smoothing})
		}
		for len(corners) > 0 {
			room := part.faces.extend(size, len(corners)/size)
			r.findVertices(room, corners[:len(room)], size, line)
			corners, line = corners[len(room):], line+len(room)/size
		}
	default:
		r.corners = slices.Grow(r.corners[:0], len(corners))[:len(corners)]
		r.findVertices(r.corners, corners, size, line)
		for element := range slices.Chunk(r.corners, size) {
			for end := primitive.corners(); end <= size; end++ {
				part.faces.addPolygon(element[end-primitive.corners() : end])
			}
		}
	}
	return nil
}

// findVertices gives each corner its vertex in the current part. Sharing only saves
// memory, so the search is short and may miss.
func (r *objReader) findVertices(vertices []uint32, corners []objCorner, size, line int) {
	known := &r.current.vertices
corners:
	for i := range corners {
		corner := &corners[i]
		var newest uint32
		if position := int(corner[objPosition]) - 1; uint(position) < uint(len(r.newest)) {
			newest = r.newest[position]
		}
		for number, tries := newest, 0; number-1 < uint32(known.count) && tries < maxSearch; tries++ {
			vertex := known.at(int(number - 1))
			if vertex.position != corner[objPosition] {
				newest = 0 // it was another part's
				break
			}
			if vertex.uv == corner[objUV] && vertex.normal == corner[objNormal] {
				vertices[i] = number - 1
				continue corners
			}
			number = vertex.older
		}
		if newest > uint32(known.count) {
			newest = 0
		}
		vertices[i] = r.addVertex(corner, newest, line+int(uint32(i)/uint32(size)))
	}
}

func (r *objReader) addVertex(corner *objCorner, older uint32, line int) uint32 {
	for attribute, number := range corner {
		if highest := &r.highest[attribute]; int(number) > highest.number {
			highest.number, highest.line = int(number), line
		}
	}
	// The position may be yet to come. The shortest line that can give one has 8 bytes.
	part, position := r.current, min(int(corner[objPosition]), r.size/8+1)
	if position > len(r.newest) {
		r.newest = append(r.newest, make([]uint32, max(position, r.positions.count)-len(r.newest))...)
	}
	part.mayHaveTwins = part.mayHaveTwins || r.newest[position-1] != 0
	part.vertices.add(objVertex{position: int32(position), uv: corner[objUV], normal: corner[objNormal], older: older})
	r.newest[position-1] = uint32(part.vertices.count)
	return uint32(part.vertices.count - 1)
}
