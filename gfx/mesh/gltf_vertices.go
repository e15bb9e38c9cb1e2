package mesh

import (
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/luagfx/luagfx/layout"
)

// maxInfluenceSets is the number of JOINTS_n attributes read, of four joints each.
const maxInfluenceSets = 8

// A gltfVertexSource is everything that a primitive's vertices follow from.
// Primitives with equal sources share their vertices.
type gltfVertexSource struct {
	position, normal, color, uv *accessor
	uvTransform                 uvTransform
	// mayBorrow is false for triangles without normals, which are rebuilt.
	mayBorrow       bool
	skinned         bool
	skin            natural
	joints, weights [maxInfluenceSets]*accessor
}

func (s *gltfVertexSource) format() vertexFormat {
	return vertexFormat{normal: s.normal != nil, color: s.color != nil, uv: s.uv != nil}
}

type gltfVertices struct {
	layout *layout.Vertex
	bytes  []byte
}

func (r *gltfReader) vertexSource(primitive *gltfPrimitive, look *gltfLook, use gltfMeshUse) (gltfVertexSource, error) {
	attributes := attributeSet{reader: r, indices: primitive.Attributes}
	source := gltfVertexSource{
		position:    attributes.find("POSITION", 3),
		normal:      attributes.find("NORMAL", 3),
		color:       attributes.find("COLOR_0", 3, 4),
		uv:          attributes.find("TEXCOORD_"+look.uvSet.String(), 2),
		uvTransform: look.uvTransform,
	}
	for set := 0; use.skinned && set < maxInfluenceSets; set++ {
		joints, weights := attributes.find("JOINTS_"+strconv.Itoa(set), 4), attributes.find("WEIGHTS_"+strconv.Itoa(set), 4)
		if joints == nil || weights == nil {
			break
		}
		source.joints[set], source.weights[set], source.skin, source.skinned = joints, weights, use.skin, true
	}
	isSurface := primitive.Mode == nil || *primitive.Mode >= gltfTriangleMode
	source.mayBorrow = !source.skinned && (source.normal != nil || !isSurface) &&
		(source.uv == nil || source.uvTransform == identityUVs)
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
	if !source.mayBorrow || position.view == nil || position.scalar != float32Type || position.stride%4 != 0 {
		return nil
	}
	var elements []layout.Element
	start := position.offset
	for attribute, a := range [...]*accessor{
		layout.Position: position, layout.Normal: source.normal, layout.Color0: source.color, layout.TexCoord0: source.uv,
	} {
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
		case a.scalar == uint8Type && a.normalized && element.Attribute != layout.Normal:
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
	positions, toUV := table.positions(), &source.uvTransform
	for i := range source.position.count {
		positions.set(i, source.position.vector(i))
		if source.normal != nil {
			table.setNormal(i, source.normal.vector(i))
		}
		if source.color != nil {
			color := white
			for component := range source.color.components {
				color[component] = colorByte(source.color.component(i, component))
			}
			table.setColor(i, color)
		}
		if source.uv != nil {
			u, v := source.uv.component(i, 0), source.uv.component(i, 1)
			table.setUV(i, mgl32.Vec2{
				float32(toUV[0][0]*u + toUV[0][1]*v + toUV[0][2]), float32(toUV[1][0]*u + toUV[1][1]*v + toUV[1][2]),
			})
		}
	}
	if source.skinned {
		err = r.pose(table, source)
	}
	return &gltfVertices{layout: table.layout, bytes: table.bytes}, err
}
