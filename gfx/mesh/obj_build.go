package mesh

import (
	"cmp"
	"math"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh/internal/vec"
)

// build turns the corners that a part has collected into a part of the model.
func (r *objReader) build(part *objPart) error {
	if r.hasStrays {
		r.dropStrays(part)
	}
	format := r.formatOf(part)
	table, err := r.newVertexTable(format, part.vertices.count)
	if err != nil {
		return err
	}
	lacksNormals := r.writeVertices(table, format, part) && part.primitive == Triangles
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
		vertex := part.vertices.at(i)
		for attribute, number := range [...]*int32{objUV: &vertex.uv, objNormal: &vertex.normal} {
			if number != nil && int(*number) > counts[attribute] {
				*number = 0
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
			if vertex := int(indices.at(i)); vertex < part.vertices.count && int(part.vertices.at(vertex).position) > r.positions.count {
				r.flaws.counts[strayIndex]++
				r.flaws.counts[notFinite]--
				break
			}
		}
	}
}

// formatOf returns the attributes that any of a part's vertices has.
func (r *objReader) formatOf(part *objPart) vertexFormat {
	normal, uv, color := part.primitive == Triangles, false, false
	mayHaveColor := r.colors.count+len(r.paint) > 0
	for i := 0; i < part.vertices.count && (!normal || !uv && r.uvs.count > 0 || !color && mayHaveColor); i++ {
		vertex := part.vertices.at(i)
		normal, uv, color = normal || vertex.normal != 0, uv || vertex.uv != 0, color || r.hasColor(int(vertex.position)-1)
	}
	return vertexFormat{normal: normal, uv: uv, color: color}
}

// writeVertices fills a table, and reports whether any vertex is without a normal.
func (r *objReader) writeVertices(table *vertexTable, format vertexFormat, part *objPart) (lacksNormals bool) {
	position := func(vertex *objVertex) vec.V {
		if int(vertex.position) > r.positions.count {
			return vec.V{X: math.NaN()}
		}
		return *r.positions.at(int(vertex.position) - 1)
	}
	var results sync.Mutex
	whole := emptyBounds()
	r.share(table.count(), shareSize, func(start, end int) {
		positions, box, lacksAny := table.positions(), emptyBounds(), false
		for i := start; i < end; i++ {
			vertex := part.vertices.at(i)
			p := position(vertex)
			if positions.setWide(i, p); !box.holds(p.X, p.Y, p.Z) {
				box.add(mgl64.Vec3{p.X, p.Y, p.Z})
			}
			if vertex.normal != 0 {
				table.setNormal(i, *r.normals.at(int(vertex.normal) - 1))
			}
			lacksAny = lacksAny || format.normal && table.normals().isZero(i)
			if vertex.uv != 0 {
				table.setUV(i, fromBottomUp(part.material.mapUV(*r.uvs.at(int(vertex.uv) - 1))))
			}
			if format.color {
				table.setColor(i, r.color(int(vertex.position)-1))
			}
		}
		results.Lock()
		defer results.Unlock()
		whole.add(box.Min)
		whole.add(box.Max)
		lacksNormals = lacksNormals || lacksAny
	})
	if whole.isFinite() && whole.origin() == (mgl64.Vec3{}) {
		table.bounds = &Bounds{Min: widenVector(narrowVector(whole.Min)), Max: widenVector(narrowVector(whole.Max))}
	} else {
		r.setPositions(table, func(i int) mgl64.Vec3 {
			p := position(part.vertices.at(i))
			return mgl64.Vec3{p.X, p.Y, p.Z}
		})
	}
	return lacksNormals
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
	if !part.mayHaveTwins {
		return nil
	}
	// Reading is over, so the list of newest vertices is free for this.
	return findTwins(part.vertices.count, func(vertex int) *uint32 { return &r.newest[part.vertices.at(vertex).position-1] })
}

// addPointCloud serves a file with vertices alone, as scanners write them.
func (r *objReader) addPointCloud() error {
	format := vertexFormat{normal: r.normals.count == r.positions.count, color: r.colors.count+len(r.paint) > 0}
	table, err := r.newVertexTable(format, r.positions.count)
	if err != nil {
		return err
	}
	var cloud objPart
	for number := range int32(r.positions.count) {
		vertex := objVertex{position: number + 1}
		if format.normal {
			vertex.normal = number + 1
		}
		cloud.vertices.add(vertex)
	}
	r.writeVertices(table, format, &cloud)
	return r.addWhole("", table, Points, nil, defaultMaterial(""))
}
