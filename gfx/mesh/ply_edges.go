package mesh

// plyEdges collects the lines of a PLY file.
type plyEdges struct {
	ends list[uint32]
	// colors has one for each end, if the edges have their own.
	colors list[rgba]
}

func (r *plyReader) readEdges(element *plyElement) error {
	fullColor := r.fullColor(element)
	return r.eachRecord(element, func(record *plyRecord) error {
		chain := record.corners
		if element.has(plyFirstEnd, plySecondEnd) {
			chain = record.values[plyFirstEnd : plySecondEnd+1]
		}
		r.corners = r.corners[:0]
		for _, index := range chain {
			if !r.addCorner(index) {
				return nil
			}
		}
		for i := 1; i < len(r.corners); i++ {
			r.edges.ends.addAll(r.corners[i-1 : i+1])
		}
		if element.hasColor() {
			r.edges.colors.padTo(r.edges.ends.count, record.color(element, fullColor))
		}
		return nil
	})
}

// addEdges adds the lines and, in a file without faces, the points that they leave over.
func (r *plyReader) addEdges() error {
	ends := &r.edges.ends
	if ends.count == 0 {
		return nil
	}
	hasOwnColors := r.edges.colors.count == ends.count
	table, err := r.newVertexTable(vertexFormat{color: r.format.color || hasOwnColors}, ends.count)
	if err != nil {
		return err
	}
	table.origin = r.table.origin
	joined := make([]bool, r.vertex.count)
	for i := range ends.count {
		r.step(i)
		vertex := int(*ends.at(i))
		joined[vertex] = true
		table.positions().set(i, r.table.positions().at(vertex))
		if hasOwnColors {
			table.setColor(i, *r.edges.colors.at(i))
		} else if r.format.color {
			table.setColor(i, rgba(r.table.record(vertex)[r.table.colorOffset:]))
		}
	}
	indices, err := r.sequentialIndices(ends.count)
	if err != nil {
		return err
	}
	if err := r.addWhole("", table, Lines, indices, defaultMaterial("")); err != nil || r.hasFaces {
		return err
	}
	if indices, err = r.newIndexList(len(joined)); err != nil {
		return err
	}
	loose := 0
	for vertex, isJoined := range joined {
		if !isJoined {
			indices.set(loose, uint32(vertex))
			loose++
		}
	}
	return r.addWhole("", r.table, Points, indices[:4*loose], r.material(0, r.format.uv))
}
