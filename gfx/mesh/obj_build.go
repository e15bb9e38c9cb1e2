package mesh

import "github.com/go-gl/mathgl/mgl32"

// build turns the corners that a part has collected into its geometry.
func (r *objReader) build(part *objPart) (*Geometry, error) {
	format := vertexFormat{normal: part.primitive == Triangles}
	for i := range part.vertices.count {
		corner := &part.vertices.at(i).corner
		format.normal = format.normal || corner[objNormal] != 0
		format.uv = format.uv || corner[objUV] != 0
		format.color = format.color || r.hasColor(int(corner[objPosition])-1)
	}
	table, err := r.newVertexTable(format, part.vertices.count)
	if err != nil {
		return nil, err
	}
	lacksNormals := false
	for i := range part.vertices.count {
		corner := part.vertices.at(i).corner
		r.writeVertex(table, format, i, corner)
		if number := corner[objUV]; number != 0 {
			table.setUV(i, fromBottomUp(part.material.mapUV(*r.uvs.at(int(number) - 1))))
		}
		lacksNormals = lacksNormals || part.primitive == Triangles && table.normals().at(i) == mgl32.Vec3{}
	}
	indices, err := r.triangulate(&part.faces, table.positions())
	if err != nil {
		return nil, err
	}
	if lacksNormals {
		if err := r.fillNormals(table, indices, r.twins(part), part.smoothing); err != nil {
			return nil, err
		}
	}
	part.vertices = list[objVertex]{}
	return table.geometry(part.primitive, indices)
}

func (r *objReader) writeVertex(table *vertexTable, format vertexFormat, i int, corner objCorner) {
	position := int(corner[objPosition]) - 1
	table.positions().set(i, *r.positions.at(position))
	if number := corner[objNormal]; number != 0 {
		table.setNormal(i, *r.normals.at(int(number) - 1))
	}
	if format.color {
		table.setColor(i, r.color(position))
	}
}

func (r *objReader) hasColor(position int) bool {
	return position < r.colors.count && r.colors.at(position)[0] != noColor
}

func (r *objReader) color(position int) rgba {
	color := white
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
	format := vertexFormat{normal: r.normals.count == r.positions.count, color: r.colors.count > 0}
	table, err := r.newVertexTable(format, r.positions.count)
	if err != nil {
		return err
	}
	for i := range r.positions.count {
		corner := objCorner{objPosition: int32(i + 1)}
		if format.normal {
			corner[objNormal] = corner[objPosition]
		}
		r.writeVertex(table, format, i, corner)
	}
	return r.addWhole("", table, Points, nil, defaultMaterial(""))
}
