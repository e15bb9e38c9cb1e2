package mesh_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const stlText = `solid first part
facet normal 0 0 0
 outer loop
  vertex 0 0 0
  vertex 1.0e+00 0 0
  vertex 0 1 0
 endloop
endfacet
endsolid first part
SOLID
FACET NORMAL 1 0 0 OUTER LOOP VERTEX 0 0 0 VERTEX 0 0 1 VERTEX 1 0 0 ENDLOOP ENDFACET
END SOLID
`

func binarySTL(header string, attribute uint16, facets ...triangle) string {
	var file strings.Builder
	file.WriteString(pack(fmt.Sprintf("%-80s", header), uint32(len(facets))))
	for _, facet := range facets {
		file.WriteString(pack(vec3{}, facet, attribute))
	}
	return file.String()
}

func TestTextSTL(t *testing.T) {
	model := decode(t, "a.stl", stlText)
	assert.Equal(t, []triangle{oneTriangle, {origin, unitZ, unitX}}, triangles(model))
	assert.Equal(t, "first part", model.Parts[0].Name)
	assert.Equal(t, facingZ, normals(model.Parts[0]))
	assert.Equal(t, unitY, normals(model.Parts[1])[0], "the winding decides")
}

func TestBinarySTL(t *testing.T) {
	for _, file := range []string{
		binarySTL("made by a CAD program", 0, oneTriangle),
		binarySTL("solid part\nfacet normal", 0x1234, oneTriangle),
		binarySTL("solid padded", 0, oneTriangle) + "\r\n",
	} {
		part := decode(t, "a.stl", file).Parts[0]
		assert.Equal(t, oneTriangle[:], positions(part))
		assert.Equal(t, facingZ, normals(part))
		assert.Empty(t, colors(part))
	}
}

func TestSTLColors(t *testing.T) {
	const header = "COLOR=\x00\x00\xff\xff"
	assert.Equal(t, red, colors(decode(t, "a.stl", binarySTL(header, 31, oneTriangle)).Parts[0])[2])
	assert.Equal(t, blue, colors(decode(t, "a.stl", binarySTL(header, 0x8000, oneTriangle)).Parts[0])[2])
}

func TestSTLErrors(t *testing.T) {
	two := binarySTL("solid", 0, oneTriangle, oneTriangle)
	for text, message := range map[string]string{
		two[:150]:                                             "a.stl: byte 80: the header counts 2 triangles, but the file holds 1",
		two[:80] + pack(uint32(1)) + two[84:]:                 "the header counts 1 triangles, but the file holds 2",
		two[:80] + pack(uint32(1<<31)) + two[84:]:             "the header counts 2147483648 triangles",
		binarySTL("", 0, triangle{1: {float32(math.Inf(1))}}): "a.stl: a position is not a finite number",
		strings.Replace(stlText, "vertex 0 1 0", "0 1 0", 1):  `a.stl:6: expected "endloop", not "0"`,
		strings.Split(stlText, "endsolid")[0]:                 `a.stl:9: the file ends before "endsolid"`,
	} {
		_ = requireRefused(t, "a.stl", text, message)
	}
}
