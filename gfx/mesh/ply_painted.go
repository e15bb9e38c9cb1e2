package mesh

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
)

// paintedFaces collects PLY faces that carry colours or texture coordinates, as
// MeshLab and photogrammetry programs write them. A vertex of the file then
// becomes one for each different way in which faces use it.
type paintedFaces struct {
	// parts has one part for each texture.
	parts     []paintedPart
	fullColor float64
	hasColors bool
	hasUVs    bool
	// newest has, for each vertex of the file, the latest made from it. The parts
	// share it, so an entry counts only if the part's vertex agrees.
	newest []uint32
}

type paintedPart struct {
	vertices list[paintedVertex]
	faces    faceList
}

type paintedVertex struct {
	source          uint32
	color           rgba
	uv              mgl32.Vec2
	hasColor, hasUV bool
}

// addPaintedFace adds the face whose corners are in r.corners.
func (r *plyReader) addPaintedFace(element *plyElement, record *plyRecord) {
	painted := r.painted
	vertex := paintedVertex{hasColor: element.hasColor(), hasUV: len(record.uvs) > 0}
	if vertex.hasUV && len(record.uvs) != 2*len(r.corners) {
		vertex.hasUV = false
		r.flaws.add(strayUV, func() *Error {
			return r.records.place(fmt.Errorf("%d corners cannot have %d texture coordinates", len(r.corners), len(record.uvs)))
		})
	}
	if vertex.hasColor {
		vertex.color = record.color(element, painted.fullColor)
	}
	painted.hasColors, painted.hasUVs = painted.hasColors || vertex.hasColor, painted.hasUVs || vertex.hasUV

	if painted.parts == nil {
		painted.parts = make([]paintedPart, len(r.textures)+1)
	}
	part := &painted.parts[len(r.textures)] // the last part has no texture
	if number := record.values[plyTextureNumber]; number >= 0 && number < float64(len(r.textures)) {
		part = &painted.parts[int(number)]
	}
	for i, source := range r.corners {
		vertex.source = source
		if vertex.hasUV {
			vertex.uv = mgl32.Vec2{float32(record.uvs[2*i]), float32(record.uvs[2*i+1])}
		}
		newest := &painted.newest[source]
		if int(*newest) >= part.vertices.count || *part.vertices.at(int(*newest)) != vertex {
			*newest = uint32(part.vertices.count)
			part.vertices.add(vertex)
		}
		r.corners[i] = *newest
	}
	part.faces.addPolygon(r.corners)
}

func (r *plyReader) addPaintedParts() error {
	format := vertexFormat{normal: true, color: r.format.color || r.painted.hasColors, uv: r.format.uv || r.painted.hasUVs}
	for texture := range r.painted.parts {
		part := &r.painted.parts[texture]
		if part.vertices.count == 0 {
			continue
		}
		table, err := r.newVertexTable(format, part.vertices.count)
		if err != nil {
			return err
		}
		table.origin = r.table.origin
		for i := range part.vertices.count {
			r.step(i)
			r.writePaintedVertex(table, format, i, part.vertices.at(i))
		}
		twins := findTwins(part.vertices.count, func(vertex int) *uint32 {
			return &r.painted.newest[part.vertices.at(vertex).source]
		})
		if err := r.addSurface(table, &part.faces, twins, r.material(texture, format.uv)); err != nil {
			return err
		}
	}
	return nil
}

func (r *plyReader) writePaintedVertex(table *vertexTable, format vertexFormat, i int, vertex *paintedVertex) {
	source, target := r.table.record(int(vertex.source)), table.record(i)
	copy(target, source[:normalOffset+12])
	switch {
	case r.format.color: // vertex colours are the finer of the two
		table.setColor(i, rgba(source[r.table.colorOffset:]))
	case vertex.hasColor:
		table.setColor(i, vertex.color)
	case format.color:
		table.setColor(i, white)
	}
	if vertex.hasUV {
		table.setUV(i, fromBottomUp(vertex.uv))
	} else if r.format.uv {
		copy(target[table.uvOffset:], source[r.table.uvOffset:])
	}
}
