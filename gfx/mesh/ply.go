package mesh

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh/internal/scan"
)

type plyReader struct {
	*loader
	*plyHeader
	records plyRecords
	vertex  *plyElement
	// hasFaces is false for a point cloud.
	hasFaces bool
	format   vertexFormat
	table    *vertexTable
	faces    faceList
	// painted takes the place of faces if they have colours or texture
	// coordinates of their own.
	painted *paintedFaces
	edges   plyEdges
	// corners is scratch memory for one face.
	corners []uint32
}

func (l *loader) readPLY(file []byte) error {
	data := plainText(file)
	s := scan.New(data)
	header, err := parsePLYHeader(&s)
	if err != nil {
		return atLine(s.Line(), err)
	}
	r := &plyReader{loader: l, plyHeader: header, records: plyRecords{encoding: header.encoding, text: s, data: data}}
	bodySize := len(data) - s.Offset()
	if header.encoding != plyText {
		r.records.offset = binaryStart(data, s.Offset())
		bodySize = len(data) - r.records.offset
	}
	if err := header.checkCounts(bodySize); err != nil {
		return err
	}
	if err := r.plan(s.Line()); err != nil {
		return err
	}
	for _, element := range header.elements {
		if err := r.readElement(element); err != nil {
			return err
		}
	}
	if err := r.records.checkEnd(); err != nil {
		return err
	}
	return r.addParts()
}

func isFaceElement(element *plyElement) bool {
	return element.count > 0 && (element.name == "face" || element.name == "tristrips")
}

// plan works out from the header what the model will be.
func (r *plyReader) plan(lastLine int) error {
	for _, element := range r.elements {
		if element.name == "vertex" && r.vertex == nil {
			r.vertex = element
		}
		if element.count > 0 && element.unread != "" {
			r.skip("%.40q properties such as %s", element.name, element.unread)
		}
		if !isFaceElement(element) {
			continue
		}
		if !element.has(plyCorners, plyCorners) {
			return atLine(element.line, errors.New(`the faces have no list named "vertex_indices"`))
		}
		r.hasFaces = true
		if element.hasColor() || element.has(plyCornerUVs, plyCornerUVs) {
			r.painted = &paintedFaces{}
		}
	}
	if r.vertex == nil || !r.vertex.has(plyX, plyZ) {
		return atLine(lastLine, errors.New(`the header has no "vertex" element with x, y and z`))
	}
	r.format = vertexFormat{
		normal: r.hasFaces || r.vertex.has(plyNormalX, plyNormalZ),
		color:  r.vertex.hasColor(),
		uv:     r.vertex.has(plyU, plyV),
	}
	if r.painted != nil {
		r.painted.newest = make([]uint32, r.vertex.count)
	}
	return nil
}

func (r *plyReader) readElement(element *plyElement) error {
	switch {
	case element == r.vertex:
		if r.borrowVertices() {
			return nil
		}
		return r.readVertices()
	case isFaceElement(element):
		if r.painted != nil {
			r.painted.fullColor = r.fullColor(element)
		}
		return r.eachRecord(element, func(record *plyRecord) error { return r.addFace(element, record) })
	case element.name == "edge":
		return r.readEdges(element)
	default:
		return r.eachRecord(element, func(*plyRecord) error { return nil })
	}
}

func (r *plyReader) eachRecord(element *plyElement, use func(*plyRecord) error) error {
	var record plyRecord
	for i := range element.count {
		err := r.records.read(element, &record)
		if err == nil {
			err = use(&record)
		}
		if err != nil {
			return r.records.place(fmt.Errorf("%s %d of %d: %w", element.name, i+1, element.count, err))
		}
		r.parsed(r.records.position(), len(r.records.data))
	}
	return nil
}

// borrowVertices uses the file's own bytes if they are what readVertices would
// make of them.
func (r *plyReader) borrowVertices() bool {
	if r.encoding != plyLittleEndian || r.format.uv {
		return false
	}
	table := r.emptyVertexTable(r.format)
	role, stride := plyX, 0
	for _, property := range r.vertex.properties {
		if role == plyNormalX && !r.format.normal {
			role = plyRed
		}
		wanted := float32Type
		if role >= plyRed {
			wanted = uint8Type
		}
		if property != (plyProperty{role: role, valueType: wanted}) {
			return false
		}
		role, stride = role+1, stride+wanted.size()
	}
	start, end := r.records.offset, r.records.offset+r.vertex.count*stride
	if stride != table.stride || end > len(r.records.data) {
		return false
	}
	table.bytes = r.records.data[start:end:end]
	for i := range r.vertex.count {
		r.step(i)
		// With no normal missing, nothing will write to the table.
		if !isFinite(table.positions().at(i)) || r.format.normal && !isDirection(table.normals().at(i)) {
			return false
		}
	}
	r.table, r.records.offset = table, end
	return true
}

func isDirection(v mgl32.Vec3) bool { return isFinite(v) && v != mgl32.Vec3{} }

func (r *plyRecord) vector(first plyRole) mgl32.Vec3 {
	return mgl32.Vec3{float32(r.values[first]), float32(r.values[first+1]), float32(r.values[first+2])}
}

func (r *plyReader) readVertices() error {
	table, err := r.newVertexTable(r.format, r.vertex.count)
	if err != nil {
		return atLine(r.vertex.line, err)
	}
	r.table = table
	// What has more digits than a float is kept until its origin is known.
	var exact []mgl64.Vec3
	if r.encoding == plyText || r.vertex.types[plyX] != float32Type {
		if err := r.reserve(r.vertex.count, 3*8); err != nil {
			return atLine(r.vertex.line, err)
		}
		exact = make([]mgl64.Vec3, r.vertex.count)
	}
	hasNormals, fullColor, i := r.vertex.has(plyNormalX, plyNormalZ), r.fullColor(r.vertex), 0
	err = r.eachRecord(r.vertex, func(record *plyRecord) error {
		if exact != nil {
			exact[i] = mgl64.Vec3(record.values[plyX:plyNormalX])
		} else {
			table.positions().set(i, record.vector(plyX))
		}
		if hasNormals {
			table.setNormal(i, record.vector(plyNormalX))
		}
		if r.format.color {
			table.setColor(i, record.color(r.vertex, fullColor))
		}
		if r.format.uv {
			table.setUV(i, fromBottomUp(mgl32.Vec2{float32(record.values[plyU]), float32(record.values[plyV])}))
		}
		i++
		return nil
	})
	if err == nil && exact != nil {
		r.setPositions(table, func(i int) mgl64.Vec3 { return exact[i] })
	}
	return err
}

// addCorner appends to r.corners, or counts the element as left out.
func (r *plyReader) addCorner(index float64) bool {
	if index >= 0 && index < float64(r.vertex.count) && index == math.Trunc(index) {
		r.corners = append(r.corners, uint32(index))
		return true
	}
	r.flaws.add(strayIndex, func() *Error {
		return r.records.place(fmt.Errorf("index %s is outside the %d vertices", strconv.FormatFloat(index, 'f', -1, 64), r.vertex.count))
	})
	return false
}

// stripEnd separates the strips in one list of a "tristrips" element.
const stripEnd = -1

func (r *plyReader) addFace(element *plyElement, record *plyRecord) error {
	isStrip := element.name == "tristrips"
	r.corners = r.corners[:0]
	for _, index := range record.corners {
		if isStrip && index == stripEnd {
			r.addStrip()
		} else if !r.addCorner(index) {
			if !isStrip {
				return nil
			}
			r.addStrip()
		}
	}
	switch {
	case isStrip:
		r.addStrip()
	case len(r.corners) < 3:
		r.flaws.add(fewCorners, func() *Error { return r.records.place(errFewCorners(Triangles, len(r.corners))) })
	case len(r.corners) > MaxFaceCorners:
		return overLimit("corners in a face", MaxFaceCorners)
	case r.painted != nil:
		r.addPaintedFace(element, record)
	default:
		r.faces.addPolygon(r.corners)
	}
	return nil
}

func (r *plyReader) addStrip() {
	for i := range len(r.corners) - 2 {
		r.step(i)
		triangle := stripTriangle(i)
		r.faces.addPolygon([]uint32{r.corners[triangle[0]], r.corners[triangle[1]], r.corners[triangle[2]]})
	}
	r.corners = r.corners[:0]
}

// stripTriangle returns the places in a strip of its i-th triangle's corners.
func stripTriangle(i int) [3]int { return [3]int{i, i + 1 + i%2, i + 2 - i%2} }

func (r *plyReader) addParts() error {
	if !r.hasFaces && r.edges.ends.count == 0 {
		return r.addWhole("", r.table, Points, nil, r.material(0, r.format.uv))
	}
	if err := r.addSurfaces(); err != nil {
		return err
	}
	return r.addEdges()
}

func (r *plyReader) addSurfaces() error {
	if r.painted != nil {
		if err := r.addPaintedParts(); err != nil {
			return err
		}
	}
	if r.faces.indexCount == 0 {
		return nil
	}
	return r.addSurface(r.table, &r.faces, nil, r.material(0, r.format.uv))
}

func (r *plyReader) addSurface(table *vertexTable, faces *faceList, twins []uint32, material *Material) error {
	indices, err := r.triangulate(faces, table.positions())
	if err != nil {
		return err
	}
	if err := r.fillNormals(table, indices, twins, nil); err != nil {
		return err
	}
	return r.addWhole("", table, Triangles, indices, material)
}

// material returns the material for one of the header's "comment TextureFile"
// lines.
func (r *plyReader) material(texture int, hasUVs bool) *Material {
	material := defaultMaterial("")
	if hasUVs && texture < len(r.textures) {
		if image := r.readImage(r.folder.start, r.textures[texture]); image != nil {
			material.Texture, material.Default = &Texture{Image: image}, false
		}
	}
	return material
}
