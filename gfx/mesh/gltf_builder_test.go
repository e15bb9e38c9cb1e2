package mesh_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A gltfFile builds a document with one buffer, a JSON element at a time.
type gltfFile struct {
	arrays map[string][]string
	buffer string
	// members follows the arrays.
	members string
}

const (
	gltfByte          = 5120
	gltfUnsignedByte  = 5121
	gltfUnsignedShort = 5123
	gltfUnsignedInt   = 5125
	gltfFloat         = 5126
)

func newGLTF() *gltfFile { return &gltfFile{arrays: map[string][]string{}} }

// add appends an element to a top-level array, and returns its index.
func (g *gltfFile) add(array, format string, args ...any) int {
	g.arrays[array] = append(g.arrays[array], fmt.Sprintf(format, args...))
	return len(g.arrays[array]) - 1
}

// store appends to the buffer, and returns the JSON members for the range.
func (g *gltfFile) store(data string) string {
	defer func() { g.buffer += data + strings.Repeat("\x00", -len(data)&3) }()
	return fmt.Sprintf(`"buffer":0,"byteOffset":%d,"byteLength":%d`, len(g.buffer), len(data))
}

func (g *gltfFile) view(data, more string) int {
	return g.add("bufferViews", `{%s%s}`, g.store(data), more)
}

func (g *gltfFile) accessor(view int, kind string, componentType, count int, more string) int {
	return g.add("accessors", `{"bufferView":%d,"type":%q,"componentType":%d,"count":%d%s}`, view, kind, componentType, count, more)
}

func (g *gltfFile) vectors(values ...vec3) int {
	return g.accessor(g.view(pack(values), ""), "VEC3", gltfFloat, len(values), "")
}

func (g *gltfFile) indices(values ...uint16) int {
	return g.accessor(g.view(pack(values), ""), "SCALAR", gltfUnsignedShort, len(values), "")
}

// mesh adds a mesh of one primitive with the given members.
func (g *gltfFile) mesh(format string, args ...any) *gltfFile {
	g.add("meshes", `{"primitives":[{`+format+`}]}`, args...)
	return g
}

func triangleGLTF() *gltfFile {
	g := newGLTF()
	return g.mesh(`"attributes":{"POSITION":%d}`, g.vectors(oneTriangle[:]...))
}

// with adds elements to a top-level array.
func (g *gltfFile) with(array string, elements ...string) *gltfFile {
	g.arrays[array] = append(g.arrays[array], elements...)
	return g
}

// document writes an element to a line, with the given members in buffer 0.
func (g *gltfFile) document(buffer string) string {
	text := fmt.Sprintf("{\"asset\":{\"version\":\"2.0\"},\n\"buffers\":[{\"byteLength\":%d%s},{\"byteLength\":9999}]", len(g.buffer), buffer)
	for _, array := range slices.Sorted(maps.Keys(g.arrays)) {
		text += fmt.Sprintf(",\n%q:[%s]", array, strings.Join(g.arrays[array], ",\n"))
	}
	return text + g.members + "}\n"
}

func (g *gltfFile) text() string {
	return g.document(`,"uri":"data:application/octet-stream;base64,` + base64.StdEncoding.EncodeToString([]byte(g.buffer)) + `"`)
}

func (g *gltfFile) binary() string { return glb(g.document(""), g.buffer) }

func glb(document, buffer string) string {
	document += strings.Repeat(" ", -len(document)&3)
	return pack("glTF", uint32(2), uint32(28+len(document)+len(buffer)),
		uint32(len(document)), "JSON", document, uint32(len(buffer)), "BIN\x00", buffer)
}
