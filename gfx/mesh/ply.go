package mesh

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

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
		if !isFaceElement(element) {
			continue
		}
		if !element.has(plyCorners, plyCorners) {
			return atLine(element.line, errors.New(`the faces have no list named "vertex_indices"`))
		}
		r.hasFaces = true
		if element.has(plyRed, plyBlue) || element.has(plyCornerUVs, plyCornerUVs) {
			r.painted = &paintedFaces{}
		}
	}
	if r.vertex == nil || !r.vertex.has(plyX, plyZ) {
		return atLine(lastLine, errors.New(`the header has no "vertex" element with x, y and z`))
	}
	r.format = vertexFormat{
		normal: r.hasFaces || r.vertex.has(plyNormalX, plyNormalZ),
		color:  r.vertex.has(plyRed, plyBlue),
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
	table := emptyVertexTable(r.format)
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

// color returns the record's colour, in which full stands for 1.
func (r *plyRecord) color(element *plyElement, full float64) rgba {
	color := white
	for i := range color {
		if role := plyRed + plyRole(i); element.types[role] != noType {
			color[i] = colorByte(r.values[role] / full)
		}
	}
	return color
}

// fullColor returns the value that stands for 1 in an element's colours. Some
// programs write bytes as floats, which only the values themselves show.
func (r *plyReader) fullColor(element *plyElement) float64 {
	switch scalar := element.types[plyRed]; {
	case scalar == uint16Type:
		return math.MaxUint16
	case !scalar.isFloat():
		return math.MaxUint8
	}
	var record plyRecord
	ahead := r.records
	for i := 0; i < element.count && ahead.read(element, &record) == nil; i++ {
		if max(record.values[plyRed], record.values[plyGreen], record.values[plyBlue]) >= 2 {
			return math.MaxUint8
		}
	}
	return 1
}

func (r *plyReader) readVertices() error {
	table, err := r.newVertexTable(r.format, r.vertex.count)
	if err != nil {
		return atLine(r.vertex.line, err)
	}
	r.table = table
	hasNormals, fullColor, kept := r.vertex.has(plyNormalX, plyNormalZ), r.fullColor(r.vertex), 0
	err = r.eachRecord(r.vertex, func(record *plyRecord) error {
		position := record.vector(plyX)
		if !isFinite(position) {
			if r.hasFaces {
				return errNotFinite
			}
			return nil // depth cameras mark what they did not see with NaN
		}
		table.positions().set(kept, position)
		if hasNormals {
			table.setNormal(kept, record.vector(plyNormalX))
		}
		if r.format.color {
			table.setColor(kept, record.color(r.vertex, fullColor))
		}
		if r.format.uv {
			table.setUV(kept, fromBottomUp(mgl32.Vec2{float32(record.values[plyU]), float32(record.values[plyV])}))
		}
		kept++
		return nil
	})
	if err == nil && kept < r.vertex.count {
		r.warn("%d points without a finite position are left out", r.vertex.count-kept)
		table.bytes = table.bytes[:kept*table.stride]
	}
	return err
}

// stripEnd separates the strips in one list of a "tristrips" element.
const stripEnd = -1

func (r *plyReader) addFace(element *plyElement, record *plyRecord) error {
	isStrip := element.name == "tristrips"
	r.corners = r.corners[:0]
	for _, index := range record.corners {
		switch {
		case isStrip && index == stripEnd:
			r.addStrip()
		case index >= 0 && index < float64(r.vertex.count) && index == math.Trunc(index):
			r.corners = append(r.corners, uint32(index))
		default:
			return fmt.Errorf("index %s is outside the %d vertices", strconv.FormatFloat(index, 'f', -1, 64), r.vertex.count)
		}
	}
	switch {
	case isStrip:
		r.addStrip()
	case len(r.corners) < 3:
		return fmt.Errorf("a face needs at least 3 corners, not %d", len(r.corners))
	case len(r.corners) > MaxFaceCorners:
		return overLimit("corners in a face", MaxFaceCorners)
	case r.painted != nil:
		return r.addPaintedFace(element, record)
	default:
		r.faces.addPolygon(r.corners)
	}
	return nil
}

func (r *plyReader) addStrip() {
	for i := range len(r.corners) - 2 {
		triangle := stripTriangle(i)
		r.faces.addPolygon([]uint32{r.corners[triangle[0]], r.corners[triangle[1]], r.corners[triangle[2]]})
	}
	r.corners = r.corners[:0]
}

// stripTriangle returns the places in a strip of its i-th triangle's corners.
func stripTriangle(i int) [3]int { return [3]int{i, i + 1 + i%2, i + 2 - i%2} }

func (r *plyReader) addParts() error {
	if !r.hasFaces {
		return r.addWhole("", r.table, Points, nil, r.material(0, r.format.uv))
	}
	if r.painted != nil {
		if err := r.addPaintedParts(); err != nil {
			return err
		}
	}
	if r.faces.indices.count == 0 {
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
