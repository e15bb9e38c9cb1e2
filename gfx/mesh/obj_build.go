package mesh

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// build turns the corners that a part has collected into a part of the model.
func (r *objReader) build(part *objPart) error {
	if r.hasStrays {
		r.dropStrays(part)
	}
	format := vertexFormat{normal: part.primitive == Triangles}
	for i := range part.vertices.count {
		corner := &part.vertices.at(i).corner
		format.normal = format.normal || corner[objNormal] != 0
		format.uv = format.uv || corner[objUV] != 0
		format.color = format.color || r.hasColor(int(corner[objPosition])-1)
	}
	table, err := r.newVertexTable(format, part.vertices.count)
	if err != nil {
		return err
	}
	r.setPositions(table, func(i int) mgl64.Vec3 {
		if position := int(part.vertices.at(i).corner[objPosition]) - 1; position < r.positions.count {
			return *r.positions.at(position)
		}
		return mgl64.Vec3{math.NaN()}
	})
	lacksNormals := false
	for i := range part.vertices.count {
		r.step(i)
		corner := part.vertices.at(i).corner
		r.writeVertex(table, format, i, corner)
		if number := corner[objUV]; number != 0 {
			table.setUV(i, fromBottomUp(part.material.mapUV(*r.uvs.at(int(number) - 1))))
		}
		lacksNormals = lacksNormals || part.primitive == Triangles && table.normals().at(i) == mgl32.Vec3{}
	}
	indices, err := r.triangulate(&part.faces, table.positions())
	if err != nil {
		return err
	}
	if lacksNormals {
		if err := r.fillNormals(table, indices, r.twins(part), part.smoothing); err != nil {
			return err
		}
	}
	if r.hasStrays {
		r.countStrayPrimitives(part, indices)
	}
	part.vertices = list[objVertex]{}
	if format.color {
		part.material.letThrough()
	}
	return r.addWhole(readableName(cmp.Or(part.group, part.object)), table, part.primitive, indices, part.material.Material)
}

// dropStrays forgets the texture coordinates and normals that the file lacks.
func (r *objReader) dropStrays(part *objPart) {
	counts := r.counts()
	for i := range part.vertices.count {
		corner := &part.vertices.at(i).corner
		for attribute := objUV; attribute <= objNormal; attribute++ {
			if int(corner[attribute]) > counts[attribute] {
				corner[attribute] = 0
				r.flaws.counts[objStrayFlaws[attribute]]++
			}
		}
	}
}

// countStrayPrimitives books those whose position the file lacks as such. They
// have NaN there, and so are left out with those that are not finite.
func (r *objReader) countStrayPrimitives(part *objPart, indices indexList) {
	corners := part.primitive.corners()
	for first := 0; first < indices.count(); first += corners {
		for i := first; i < first+corners; i++ {
			// Only sound vertices are ever split, so one past the part's own is no stray.
			if vertex := int(indices.at(i)); vertex < part.vertices.count && int(part.vertices.at(vertex).corner[objPosition]) > r.positions.count {
				r.flaws.counts[strayIndex]++
				r.flaws.counts[notFinite]--
				break
			}
		}
	}
}

func (r *objReader) writeVertex(table *vertexTable, format vertexFormat, i int, corner objCorner) {
	position := int(corner[objPosition]) - 1
	if number := corner[objNormal]; number != 0 {
		table.setNormal(i, *r.normals.at(int(number) - 1))
	}
	if format.color {
		table.setColor(i, r.color(position))
	}
}

func (r *objReader) hasColor(position int) bool {
	return 4*position < len(r.paint) || position < r.colors.count && r.colors.at(position)[0] != noColor
}

func (r *objReader) color(position int) rgba {
	color := white
	if 4*position < len(r.paint) {
		copy(color[:3], r.paint[4*position+1:])
	}
	if position < r.colors.count {
		for i, component := range r.colors.at(position) {
			if component != noColor {
				color[i] = colorByte(float64(component * r.colorScale))
			}
		}
	}
	return color
}

func (r *objReader) twins(part *objPart) []uint32 {
	// Reading is over, so the list of newest vertices is free for this.
	return findTwins(part.vertices.count, func(vertex int) *uint32 {
		return r.newest.at(int(part.vertices.at(vertex).corner[objPosition]) - 1)
	})
}

// addPointCloud serves a file with vertices alone, as scanners write them.
func (r *objReader) addPointCloud() error {
	format := vertexFormat{normal: r.normals.count == r.positions.count, color: r.colors.count+len(r.paint) > 0}
	table, err := r.newVertexTable(format, r.positions.count)
	if err != nil {
		return err
	}
	r.setPositions(table, func(i int) mgl64.Vec3 { return *r.positions.at(i) })
	for i := range r.positions.count {
		r.step(i)
		corner := objCorner{objPosition: int32(i + 1)}
		if format.normal {
			corner[objNormal] = corner[objPosition]
		}
		r.writeVertex(table, format, i, corner)
	}
	return r.addWhole("", table, Points, nil, defaultMaterial(""))
}
