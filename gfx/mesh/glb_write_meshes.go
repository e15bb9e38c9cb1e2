package mesh

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh/internal/vec"
	"github.com/luagfx/luagfx/layout"
)

// A glbVertexKey is everything that a surface's attributes follow from.
type glbVertexKey struct {
	layout     *layout.Vertex
	vertices   sliceKey[byte]
	influences sliceKey[Influence]
	origin     mgl64.Vec3
	flat       bool
}

func (w *glbWriter) describeMesh(mesh *Mesh) glbMesh {
	out, targets := glbMesh{glbLabel: glbLabel{mesh.Name, mesh.Extras}}, 0
	if mesh.Extras == nil && mesh.TargetNames != nil { // a file's own extras have them already
		out.Extras, _ = json.Marshal(map[string][]string{"targetNames": mesh.TargetNames})
	}
	for _, s := range mesh.Surfaces {
		targets = max(targets, len(s.Targets))
	}
	for i := range mesh.Surfaces {
		s := &mesh.Surfaces[i]
		key := glbVertexKey{s.Layout, keyOf(s.Vertices), keyOf(s.Influences), s.Origin, s.Flat}
		if w.vertices[key] == nil {
			w.vertices[key] = w.addVertices(s)
		}
		primitive := glbPrimitive{
			Attributes: w.withAllUVs(w.vertices[key], s), Indices: w.addIndices(s.Geometry),
			Material: addOnce(w.materials, &w.Materials, s.Material, w.describeMaterial),
			Mode:     [...]int{Points: 0, Lines: 1, Triangles: int(gltfTriangleMode)}[s.Primitive],
		}
		// In glTF the primitives of a mesh all have the same number of targets.
		for _, target := range slices.Concat(s.Targets, make([]MorphTarget, targets-len(s.Targets))) {
			primitive.Targets = append(primitive.Targets, w.addTarget(s, target))
		}
		out.Primitives = append(out.Primitives, primitive)
	}
	return out
}

func (w *glbWriter) addIndices(g *Geometry) *int {
	switch {
	case g.Indices == nil:
		return nil
	case g.Index32:
		return new(w.addAccessor(g.Indices, uint32Type, 1, glbIndexData))
	case g.VertexCount() <= math.MaxUint16:
		return new(w.addAccessor(g.Indices, uint16Type, 1, glbIndexData))
	}
	// glTF forbids the highest index of a type.
	indices := make(indexList, 4*g.IndexCount())
	for i := range indices.count() {
		indices.set(i, uint32(g.Index(i)))
	}
	return new(w.addAccessor(indices, uint32Type, 1, glbIndexData))
}

// floatsOf returns some components of an attribute, as a shader reads them and then
// as change leaves them, or nil if the geometry lacks it.
func (g *Geometry) floatsOf(attribute layout.Attribute, components int, change func(mgl32.Vec4) mgl32.Vec4) []float32 {
	element, present := g.Layout.Element(attribute)
	if !present {
		return nil
	}
	// Unsigned directions are packed, as in PackedNormals.
	element.AsInt = element.Type == layout.Int16
	packed := (attribute == layout.Normal || attribute == layout.Tangent) && (element.Type == layout.Uint8 || element.Type == layout.Uint10)
	floats := make([]float32, 0, components*g.VertexCount())
	for vertex := range slices.Chunk(g.Vertices, g.Layout.Stride()) {
		value := mgl32.Vec4(element.Decode(vertex))
		if packed {
			value = value.Mul(2).Sub(mgl32.Vec4{1, 1, 1, 1})
		}
		if element.Count < 4 || element.Type == layout.Uint10 {
			value[3] = 1
		}
		if change != nil {
			value = change(value)
		}
		floats = append(floats, value[:components]...)
	}
	return floats
}

// unitDirection keeps the bits of one that is of unit length already.
func unitDirection(v mgl32.Vec4) mgl32.Vec4 {
	xyz := vec.Of(v.Vec3())
	if !(math.Abs(xyz.Dot(xyz)-1) < 1e-4) {
		xyz = direction(xyz)
	}
	return xyz.Narrow().Vec4(float32(math.Copysign(1, float64(v[3]))))
}

func (w *glbWriter) addVertices(s *Surface) map[string]int {
	positions := s.floatsOf(layout.Position, 3, func(v mgl32.Vec4) mgl32.Vec4 {
		return narrowVector(widenVector(v.Vec3()).Add(s.Origin)).Vec4(1)
	})
	attributes := map[string]int{"POSITION": w.addBoundedFloats(positions, 3, glbVertexData)}
	add := func(name string, attribute layout.Attribute, components int, change func(mgl32.Vec4) mgl32.Vec4) {
		if floats := s.floatsOf(attribute, components, change); floats != nil {
			attributes[name] = w.addFloats(floats, components, glbVertexData)
		}
	}
	// Without normals, glTF has those of the triangles in any pose.
	if !s.Flat && s.Layout.Has(layout.Normal) {
		add("NORMAL", layout.Normal, 3, unitDirection)
		add("TANGENT", layout.Tangent, 4, unitDirection)
	}
	for set := range MaxUVSets {
		add(uvName(set), layout.TexCoord0+layout.Attribute(set), 2, nil)
	}
	if color, _ := s.Layout.Element(layout.Color0); color.Type == layout.Uint8 && color.Count == 4 && w.model.LinearColors {
		data := make([]byte, 0, 4*s.VertexCount())
		for vertex := range slices.Chunk(s.Vertices, s.Layout.Stride()) {
			data = append(data, vertex[color.Offset:][:4]...)
		}
		attributes["COLOR_0"] = w.addAccessor(data, uint8Type, 4, glbVertexData)
		w.Accessors[len(w.Accessors)-1].Normalized = true
	} else {
		add("COLOR_0", layout.Color0, 4, w.linearColor)
	}
	for set := 0; 4*set < len(s.Influences)/s.VertexCount(); set++ {
		attributes["JOINTS_"+strconv.Itoa(set)], attributes["WEIGHTS_"+strconv.Itoa(set)] = w.addInfluences(s, set)
	}
	return attributes
}

func uvName(set int) string { return "TEXCOORD_" + strconv.Itoa(set) }

// withAllUVs adds zeros for the texture coordinates that glTF demands and a surface
// lacks: those that its maps use, and those before any that it has.
func (w *glbWriter) withAllUVs(attributes map[string]int, s *Surface) map[string]int {
	attributes, needed := maps.Clone(attributes), false
	for set := MaxUVSets - 1; set >= 0; set-- {
		for _, texture := range s.Material.Maps() {
			needed = needed || *texture != nil && (*texture).UVSet == set
		}
		if _, present := attributes[uvName(set)]; present {
			needed = true
		} else if needed {
			attributes[uvName(set)] = w.addFloats(make([]float32, 2*s.VertexCount()), 2, glbVertexData)
		}
	}
	return attributes
}

func (w *glbWriter) addInfluences(s *Surface, set int) (joints, weights int) {
	numbers, shares := make([]byte, 8*s.VertexCount()), make([]float32, 4*s.VertexCount())
	for vertex := range s.VertexCount() {
		own := s.InfluencesOf(vertex)[4*set:]
		for i, influence := range own[:min(4, len(own))] {
			if influence.Joint > math.MaxUint16 && w.err == nil {
				w.err = overLimit("joints in a skin", math.MaxUint16+1)
			}
			binary.LittleEndian.PutUint16(numbers[8*vertex+2*i:], uint16(influence.Joint))
			shares[4*vertex+i] = influence.Weight
		}
	}
	return w.addAccessor(numbers, uint16Type, 4, glbVertexData), w.addFloats(shares, 4, glbVertexData)
}

func (w *glbWriter) addTarget(s *Surface, target MorphTarget) map[string]int {
	flatten := func(vectors []mgl32.Vec3) []float32 {
		floats := make([]float32, 3*s.VertexCount())
		for i := range vectors {
			copy(floats[3*i:], vectors[i][:])
		}
		return floats
	}
	attributes := map[string]int{}
	if target.Normals != nil && !s.Flat && s.Layout.Has(layout.Normal) {
		attributes["NORMAL"] = w.addFloats(flatten(target.Normals), 3, glbVertexData)
	}
	if target.Positions != nil || len(attributes) == 0 { // a target cannot be empty
		attributes["POSITION"] = w.addBoundedFloats(flatten(target.Positions), 3, glbVertexData)
	}
	return attributes
}
