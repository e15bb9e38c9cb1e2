package mesh

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/layout"
)

// maxInfluenceSets is the number of JOINTS_n attributes read, of four joints each.
const maxInfluenceSets = 16

// A gltfVertexSource is everything that a primitive's vertices follow from.
// Primitives with equal sources share their vertices.
type gltfVertexSource struct {
	position, normal, tangent, color *accessor
	uvs                              [MaxUVSets]gltfUVSource
	joints, weights                  [maxInfluenceSets]*accessor
	// rebuilt says that the vertices will be posed or given normals, which takes a table.
	rebuilt bool
}

type gltfUVSource struct {
	*accessor
	transform uvTransform
}

func (s *gltfVertexSource) format() vertexFormat {
	format := vertexFormat{normal: s.normal != nil, tangent: s.tangent != nil, color: s.color != nil, uv: s.uvs[0].accessor != nil}
	// Linear colours need more than bytes: the darkest of those is 13 in sRGB.
	format.floatColor = format.color && s.color.scalar != uint8Type
	for set := 1; set < MaxUVSets; set++ {
		format.moreUVs[set-1] = s.uvs[set].accessor != nil
	}
	return format
}

type gltfVertices struct {
	layout     *layout.Vertex
	bytes      []byte
	origin     mgl64.Vec3
	influences []Influence
	// joints is one more than the highest that has an influence.
	joints int
}

func (r *gltfReader) vertexSource(primitive *gltfPrimitive, look *gltfLook) (gltfVertexSource, error) {
	attributes := attributeSet{reader: r, indices: primitive.Attributes}
	source := gltfVertexSource{
		position: attributes.find("POSITION", 3), normal: attributes.find("NORMAL", 3), color: attributes.find("COLOR_0", 3, 4),
	}
	if source.normal != nil {
		source.tangent = attributes.find("TANGENT", 4)
	}
	uses := slices.Clone(look.uvs)
	for set := range natural(MaxUVSets) {
		_, present := primitive.Attributes["TEXCOORD_"+set.String()]
		if present && len(uses) < MaxUVSets && !slices.ContainsFunc(uses, func(use uvUse) bool { return use.set == set }) {
			uses = append(uses, uvUse{set, identityUVs})
		}
	}
	for i, use := range uses {
		source.uvs[i] = gltfUVSource{attributes.find("TEXCOORD_"+use.set.String(), 2), use.transform}
	}
	for set := range maxInfluenceSets {
		joints, weights := attributes.find("JOINTS_"+strconv.Itoa(set), 4), attributes.find("WEIGHTS_"+strconv.Itoa(set), 4)
		if joints == nil || weights == nil {
			break
		}
		source.joints[set], source.weights[set] = joints, weights
	}
	for _, name := range [...]string{"COLOR_1", "JOINTS_" + strconv.Itoa(maxInfluenceSets)} {
		if _, present := primitive.Attributes[name]; present {
			r.skip("the attribute %s", name)
		}
	}
	isSurface := primitive.Mode == nil || *primitive.Mode >= gltfTriangleMode
	source.rebuilt = source.joints[0] != nil || len(primitive.Targets) > 0 || isSurface && source.normal == nil
	return source, attributes.err
}

func (r *gltfReader) vertices(source gltfVertexSource) (vertices *gltfVertices, err error) {
	if vertices = r.vertexSets[source]; vertices != nil {
		return vertices, nil
	}
	if vertices = r.borrowVertices(&source); vertices == nil {
		if vertices, err = r.interleave(&source); err != nil {
			return nil, err
		}
	}
	r.vertexSets[source] = vertices
	return vertices, nil
}

// borrowVertices returns a slice of the file if the attributes are interleaved
// there in types that a vertex layout has, and otherwise nil.
func (r *gltfReader) borrowVertices(source *gltfVertexSource) *gltfVertices {
	position := source.position
	if source.rebuilt || position.view == nil || position.scalar != float32Type || position.stride%4 != 0 || position.liesFarOut {
		return nil
	}
	attributes := [layout.AttributeCount]*accessor{
		layout.Position: position, layout.Normal: source.normal, layout.Tangent: source.tangent, layout.Color0: source.color,
	}
	for set, uv := range source.uvs {
		if attributes[int(layout.TexCoord0)+set] = uv.accessor; uv.accessor != nil && uv.transform != identityUVs {
			return nil
		}
	}
	var elements []layout.Element
	start := position.offset
	for attribute, a := range attributes {
		if a == nil {
			continue
		}
		element := layout.Element{Attribute: layout.Attribute(attribute), Count: a.components, Offset: a.offset}
		switch {
		case a.view == nil || *a.view != *position.view || a.stride != position.stride || a.offset%4 != 0:
			return nil
		case a.scalar == float32Type:
			element.Type = layout.Float
		case a.scalar == int16Type && a.normalized:
			element.Type, element.Normalized, element.AsInt = layout.Int16, true, true
		case a.scalar == uint8Type && a.normalized && element.Attribute >= layout.Color0:
			element.Type, element.Normalized = layout.Uint8, true
		default:
			return nil
		}
		elements, start = append(elements, element), min(start, a.offset)
	}
	for i := range elements {
		elements[i].Offset -= start
	}
	// This fails if the attributes follow one another in blocks.
	vertexLayout, err := layout.NewVertex(position.stride, elements...)
	// The padding of the last vertex may lie past the view, in the rest of the buffer.
	view, end := r.views[*position.view], start+position.count*position.stride
	if err != nil || end > cap(view) {
		return nil
	}
	return &gltfVertices{layout: vertexLayout, bytes: view[start:end:end]}
}

func (r *gltfReader) interleave(source *gltfVertexSource) (*gltfVertices, error) {
	table, err := r.newVertexTable(source.format(), source.position.count)
	if err != nil {
		return nil, err
	}
	positions := table.positions()
	color, _ := table.layout.Element(layout.Color0)
	tangent, _ := table.layout.Element(layout.Tangent)
	for i := range table.count() {
		r.step(i)
		positions.set(i, source.position.vector(i))
		if source.normal != nil {
			table.setNormal(i, source.normal.vector(i))
		}
		if source.tangent != nil {
			tangent.Encode(table.record(i), source.tangent.fourFinite(i))
		}
		if source.color != nil {
			color.Encode(table.record(i), source.color.fourFinite(i))
		}
	}
	for set, uv := range source.uvs {
		element, present := table.layout.Element(layout.TexCoord0 + layout.Attribute(set))
		for i := 0; present && i < table.count(); i++ {
			r.step(i)
			u, v, to := uv.component(i, 0), uv.component(i, 1), &uv.transform
			putUV(table.record(i)[element.Offset:],
				mgl32.Vec2{float32(to[0][0]*u + to[0][1]*v + to[0][2]), float32(to[1][0]*u + to[1][1]*v + to[1][2])})
		}
	}
	vertices := &gltfVertices{layout: table.layout, bytes: table.bytes}
	if source.joints[0] != nil {
		return vertices, r.readInfluences(vertices, source)
	}
	if source.position.liesFarOut {
		r.setPositions(table, source.position.wideVector)
		vertices.origin = table.origin
	}
	return vertices, nil
}

func (r *gltfReader) readInfluences(vertices *gltfVertices, source *gltfVertexSource) error {
	sets := slices.Index(append(source.joints[:], nil), nil)
	if err := r.reserve(source.position.count, 4*sets*8); err != nil {
		return err
	}
	vertices.influences, vertices.joints = make([]Influence, 4*sets*source.position.count), 1
	for vertex := range source.position.count {
		r.step(vertex)
		own, total := vertices.influences[4*sets*vertex:][:4*sets], float32(0)
		for k := range own {
			joint, weight := source.joints[k/4].component(vertex, k%4), float32(source.weights[k/4].component(vertex, k%4))
			if finiteOrZero(weight) <= 0 {
				continue
			}
			if joint < 0 || joint > math.MaxInt32 || math.IsNaN(joint) {
				return fmt.Errorf("a joint cannot be %v", joint)
			}
			own[k], total = Influence{Joint: uint32(joint), Weight: weight}, total+weight
			vertices.joints = max(vertices.joints, int(joint)+1)
		}
		if finiteOrZero(total) == 0 {
			clear(own)
			own[0].Weight, total = 1, 1
		}
		for k := range own {
			own[k].Weight /= total
		}
		// With the heaviest first, a shader can stop at the first that has no weight.
		slices.SortStableFunc(own, func(a, b Influence) int { return cmp.Compare(b.Weight, a.Weight) })
	}
	return nil
}

// targets returns a primitive's morph targets, for its count of vertices.
func (r *gltfReader) targets(primitive *gltfPrimitive, count int) (targets []MorphTarget, err error) {
	for _, indices := range primitive.Targets {
		attributes := attributeSet{reader: r, indices: indices, first: "the primitive", count: count}
		var target MorphTarget
		if target.Positions, err = r.displacements(attributes.find("POSITION", 3)); err != nil {
			return nil, err
		}
		if target.Normals, err = r.displacements(attributes.find("NORMAL", 3)); err != nil {
			return nil, err
		}
		if attributes.err != nil {
			return nil, fmt.Errorf("morph target %d: %w", len(targets), attributes.err)
		}
		for name := range indices {
			if name != "POSITION" && name != "NORMAL" && name != "TANGENT" { // tangents follow the normals
				r.skip("morphs of colours and texture coordinates")
			}
		}
		targets = append(targets, target)
	}
	return targets, nil
}

func (r *gltfReader) displacements(a *accessor) ([]mgl32.Vec3, error) {
	if a == nil || a.vectors != nil {
		return valueOr(a, accessor{}).vectors, nil
	}
	if err := r.reserve(a.count, 12); err != nil {
		return nil, err
	}
	a.vectors = make([]mgl32.Vec3, a.count)
	for i := range a.vectors {
		r.step(i)
		if vector := a.vector(i); isFinite(vector) {
			a.vectors[i] = vector
		}
	}
	return a.vectors, nil
}
