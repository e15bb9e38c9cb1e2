package mesh

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh/internal/scan"
)

// An objReader joins parsed blocks into parts: one for each object, group,
// material and kind of primitive.
type objReader struct {
	*loader
	size, bytesJoined, linesJoined int

	positions list[mgl64.Vec3]
	normals   list[mgl32.Vec3]
	uvs       list[mgl32.Vec2]
	colors    list[mgl32.Vec4]
	// paint has four bytes for each position that ZBrush has coloured.
	paint []byte
	// colorScale takes the file's colours to 0…1.
	colorScale float32
	// highest has the highest number used of each attribute. Faces may precede
	// their vertices, so it is checked at the end.
	highest   [3]struct{ number, line int }
	hasStrays bool
	// newest has, for each position, the latest vertex made from it. All parts
	// share the list, so an entry counts only if the part's vertex agrees.
	newest list[uint32]

	key       objPartKey
	smoothing smoothingGroup
	groups    map[string]smoothingGroup
	// current caches the part for key, or is nil.
	current   *objPart
	parts     []*objPart
	partByKey map[objPartKey]*objPart
	libraries []string
	// corners is scratch memory for one element.
	corners []uint32
}

type objPartKey struct {
	object, group, materialName string
	primitive                   Primitive
}

type objPart struct {
	objPartKey
	vertices  list[objVertex]
	faces     faceList
	smoothing []smoothingRun
	// material is set once the whole file has been read.
	material *mtlMaterial
}

type objVertex struct {
	corner objCorner
	// older is the part's previous vertex with this position.
	older uint32
}

var objStrayFlaws = [...]flaw{objPosition: strayIndex, objUV: strayUV, objNormal: strayNormal}

const noVertex = ^uint32(0)

func (l *loader) readOBJ(input source, head []byte) error {
	var text io.Reader
	switch size := int64(input.size); {
	case isUTF16(head):
		text = utf16WithMark.NewDecoder().Reader(io.NewSectionReader(input, 0, size))
	case bytes.HasPrefix(head, []byte(byteOrderMark)):
		text = io.NewSectionReader(input, int64(len(byteOrderMark)), size)
	default:
		text = io.NewSectionReader(input, 0, size)
	}
	return l.readOBJText(text, input.size, min(objBlockSize, input.size+1))
}

func (l *loader) readOBJText(text io.Reader, size, blockSize int) error {
	r := &objReader{
		loader: l, size: size, colorScale: 1, smoothing: creaseShading,
		groups: map[string]smoothingGroup{}, partByKey: map[objPartKey]*objPart{},
	}
	if err := parseOBJBlocks(text, blockSize, r.join); err != nil {
		return err
	}
	for attribute, count := range r.counts() {
		if highest := r.highest[attribute]; highest.number > count {
			r.flaws.note(atLine(highest.line, fmt.Errorf("%s %d does not exist: the file has %d",
				objAttributeNames[attribute], highest.number, count)))
			r.hasStrays = true
		}
	}
	if len(r.parts) == 0 && r.flaws.counts[fewCorners]+r.flaws.counts[strayIndex] == 0 {
		return r.addPointCloud()
	}
	materials, err := l.readMaterialLibraries(r.libraries, r.parts)
	if err != nil {
		return err
	}
	for _, part := range r.parts {
		part.material = materials.find(part.materialName)
	}
	materials.showInvisible()
	for _, part := range r.parts {
		if err := r.build(part); err != nil {
			return err
		}
	}
	return nil
}

func (r *objReader) counts() [3]int {
	return [3]int{objPosition: r.positions.count, objUV: r.uvs.count, objNormal: r.normals.count}
}

func (r *objReader) join(block *objBlock) error {
	before := r.counts()
	if err := r.addAttributes(block); err != nil {
		return atLine(r.linesJoined+1, err)
	}
	corners, statements := block.corners, block.statements
	for i, element := range block.elements {
		for ; len(statements) > 0 && statements[0].before == i; statements = statements[1:] {
			r.apply(statements[0])
		}
		line := r.linesJoined + int(element.line)
		if err := r.addElement(element.primitive, corners[:element.corners], &before, line); err != nil {
			return atLine(line, err)
		}
		corners = corners[element.corners:]
	}
	for _, statement := range statements {
		r.apply(statement)
	}
	r.paint = append(r.paint, block.paint...)
	r.flaws.counts[fewCorners] += block.flaws.counts[fewCorners]
	if first := block.flaws.first; first != nil {
		first.Line += r.linesJoined
		r.flaws.note(first)
	}
	if block.err != nil {
		block.err.Line += r.linesJoined
		return block.err
	}
	r.linesJoined += block.lineBreaks
	r.bytesJoined += len(block.text)
	r.parsed(r.bytesJoined, r.size)
	return nil
}

func (r *objReader) addAttributes(block *objBlock) error {
	if len(block.colors) > 0 {
		r.colors.padTo(r.positions.count, uncolored)
		r.colors.addAll(block.colors)
	}
	for _, color := range block.colors {
		// Some programs write bytes. Others overshoot 1 a little by rounding.
		if max(color[0], color[1], color[2]) >= 2 {
			r.colorScale = 1.0 / 255
		}
	}
	r.positions.addAll(block.positions)
	r.uvs.addAll(block.uvs)
	r.normals.addAll(block.normals)
	r.newest.padTo(r.positions.count, noVertex)
	if max(r.positions.count, r.uvs.count, r.normals.count) > maxElements {
		return overLimit("vertices", maxElements)
	}
	return nil
}

func (r *objReader) apply(statement objStatement) {
	switch statement.keyword {
	case "o":
		r.key.object, r.key.group, r.current = statement.argument, "", nil
	case "g":
		r.key.group, r.current = statement.argument, nil
	case "usemtl":
		r.key.materialName, r.current = statement.argument, nil
	case "mtllib":
		r.libraries = append(r.libraries, statement.argument)
	case "s":
		r.smoothing = r.smoothingGroup(statement.argument)
	default:
		if !objKeywords[statement.keyword] {
			r.skip("%s statements", scan.Quote([]byte(statement.keyword)))
		}
	}
}

func (r *objReader) smoothingGroup(argument string) smoothingGroup {
	name, _, _ := strings.Cut(argument, "#")
	name = strings.ToLower(strings.TrimSpace(name))
	if name == "off" || name == "0" {
		return flatShading
	}
	if r.groups[name] == 0 {
		r.groups[name] = smoothingGroup(len(r.groups) + 1)
	}
	return r.groups[name]
}

func (r *objReader) selectPart(primitive Primitive) error {
	r.key.primitive = primitive
	if r.current = r.partByKey[r.key]; r.current != nil {
		return nil
	}
	if len(r.parts) == MaxParts {
		return overLimit("parts", MaxParts)
	}
	r.current = &objPart{objPartKey: r.key}
	r.partByKey[r.key] = r.current
	r.parts = append(r.parts, r.current)
	return nil
}

// addElement adds a face, line or set of points. before has the counts of the
// attributes that precede its block.
func (r *objReader) addElement(primitive Primitive, corners []objCorner, before *[3]int, line int) error {
	if r.current == nil || r.current.primitive != primitive {
		if err := r.selectPart(primitive); err != nil {
			return err
		}
	}
	part := r.current
	r.corners = r.corners[:0]
	for i := range corners {
		corner := &corners[i]
		for attribute := range corner {
			if corner[attribute] < 0 {
				corner[attribute] += objRelativeBias + int32(before[attribute])
				if corner[attribute] < 1 {
					corner[attribute] = 0
					r.flaws.counts[objStrayFlaws[attribute]]++
					r.flaws.note(atLine(line, fmt.Errorf("a negative index reaches back past the first %s", objAttributeNames[attribute])))
					if attribute == objPosition {
						return nil
					}
				}
			}
			if highest := &r.highest[attribute]; int(corner[attribute]) > highest.number {
				highest.number, highest.line = int(corner[attribute]), line
			}
		}
		r.corners = append(r.corners, r.vertexFor(part, corner))
	}

	switch primitive {
	case Triangles:
		if last := len(part.smoothing) - 1; last < 0 || part.smoothing[last].group != r.smoothing {
			part.smoothing = append(part.smoothing, smoothingRun{start: part.faces.indices.count, group: r.smoothing})
		}
		part.faces.addPolygon(r.corners)
	case Lines:
		for i := 1; i < len(r.corners); i++ {
			part.faces.indices.addAll(r.corners[i-1 : i+1])
		}
	case Points:
		part.faces.indices.addAll(r.corners)
	}
	return nil
}

// vertexFor returns the part's vertex for a corner. Sharing only saves memory,
// so the search is short and may miss.
func (r *objReader) vertexFor(part *objPart, corner *objCorner) uint32 {
	position := int(corner[objPosition]) - 1
	if position >= r.newest.count {
		// A position yet to come. The shortest line that can give one has 8 bytes.
		if position > r.size/8 {
			position = r.size / 8
			corner[objPosition] = int32(position + 1)
		}
		r.newest.padTo(position+1, noVertex)
	}
	newest := r.newest.at(position)
	older := *newest
	if int(older) >= part.vertices.count || part.vertices.at(int(older)).corner[objPosition] != corner[objPosition] {
		older = noVertex
	}
	for candidate, tries := older, 0; candidate != noVertex && tries < maxSearch; tries++ {
		vertex := part.vertices.at(int(candidate))
		if vertex.corner[objUV] == corner[objUV] && vertex.corner[objNormal] == corner[objNormal] {
			return candidate
		}
		candidate = vertex.older
	}
	*newest = uint32(part.vertices.count)
	part.vertices.add(objVertex{corner: *corner, older: older})
	return *newest
}
