package mesh

import (
	"slices"
	"strings"

	"github.com/luagfx/luagfx/lua"
)

// This file describes the tables that the module takes and gives.

func fieldNames(doc *lua.ClassDoc) (names []string) {
	for _, field := range doc.Fields {
		names = append(names, field.Name)
	}
	return names
}

// sourceOf describes a table that a script writes, from the one that it gets. Its fields are
// optional, unless types gives them another type.
func sourceOf(doc *lua.ClassDoc, text string, types map[string]string) *lua.ClassDoc {
	source := &lua.ClassDoc{Name: doc.Name + "Source", Doc: text, Fields: slices.Clone(doc.Fields)}
	for i := range source.Fields {
		field := &source.Fields[i]
		typ := strings.TrimSuffix(field.Type, "?")
		if other, ok := types[typ]; ok {
			typ = other
		}
		if strings.Contains(typ, "|") {
			typ = "(" + typ + ")"
		}
		field.Type, field.Doc = typ+"?", ""
		if other, ok := types[field.Name]; ok {
			field.Type = other
		}
	}
	return source
}

var modelDoc = &lua.ClassDoc{
	Name: "Model", Doc: "What a mesh file shows. It is an ordinary table, and can be a <close> variable.",
	Fields: []lua.Param{
		{Name: "name", Type: "string", Doc: "the file's path"},
		{Name: "format", Type: `("gltf"|"obj"|"ply"|"stl"|"bgfx")?`, Doc: "nil for a model that the script made"},
		{Name: "parts", Type: "MeshPart[]", Doc: "what shows at rest"},
		{Name: "materials", Type: "MeshMaterial[]", Doc: "those of the parts, and of hidden nodes"},
		{Name: "nodes", Type: "MeshNode[]", Doc: "each followed by all below it; a format without a tree has one for each part"},
		{Name: "clips", Type: "MeshClip[]"},
		{Name: "tree", Type: "table?", Doc: "a glTF model's own record of its nodes, from which instances are made"},
		{Name: "extras", Type: "any", Doc: "the glTF property of that name, as Lua values"},
		{Name: "triangles", Type: "integer", Doc: "every instance counted, as for lines, points and vertices"},
		{Name: "lines", Type: "integer"},
		{Name: "points", Type: "integer"},
		{Name: "vertices", Type: "integer"},
		{Name: "bounds", Type: "MeshBounds", Doc: "in world space, in the file's own axes"},
		{Name: "linear_colors", Type: "boolean", Doc: "material and vertex colours are linear, as in glTF, not sRGB"},
		{Name: "warnings", Type: "string[]", Doc: "what was missing or ignored"},
		{Name: "quiet", Type: "boolean", Doc: "the option of that name"},
	},
}

var partDoc = &lua.ClassDoc{
	Name: "MeshPart", Doc: "One draw call of a model. Instances of a mesh share their buffers.",
	Fields: []lua.Param{
		{Name: "name", Type: "string"},
		{Name: "primitive", Type: `"triangles"|"lines"|"points"`},
		{Name: "vertices", Type: "MemoryBuffer"},
		{Name: "layout", Type: "VertexLayout"},
		{Name: "indices", Type: "MemoryBuffer?", Doc: "absent only for points that use each vertex once"},
		{Name: "index32", Type: "boolean", Doc: `the index buffer needs the flag "d"`},
		{Name: "packed_normals", Type: "boolean", Doc: "a shader needs normal * 2 - 1"},
		{Name: "transform", Type: "number[]", Doc: "16 numbers, column by column: from the part to the model's world space"},
		{Name: "bounds", Type: "MeshBounds", Doc: "before the transform"},
		{Name: "material", Type: "MeshMaterial"},
		{Name: "node", Type: "integer", Doc: "the number of the node that shows it"},
	},
}

var materialDoc = &lua.ClassDoc{
	Name: "MeshMaterial", Doc: "glTF's metallic-roughness material. Each value is multiplied by its map, and color by the vertex colour too.",
	Fields: []lua.Param{
		{Name: "name", Type: "string"},
		{Name: "color", Type: "number[]", Doc: "red, green, blue, alpha"},
		{Name: "texture", Type: "MeshTexture?"},
		{Name: "alpha_mode", Type: `"opaque"|"mask"|"blend"`},
		{Name: "alpha_cutoff", Type: "number", Doc: "the least alpha that a mask shows"},
		{Name: "alpha_map", Type: "MeshTexture?", Doc: "gives its alpha, or its grey if it is wholly opaque"},
		{Name: "metallic", Type: "number"},
		{Name: "metallic_map", Type: "MeshTexture?", Doc: "gives its blue"},
		{Name: "roughness", Type: "number"},
		{Name: "roughness_map", Type: "MeshTexture?", Doc: "gives its green"},
		{Name: "specular", Type: "number[]", Doc: "the share of light, always linear, that a non-metal reflects head-on"},
		{Name: "specular_map", Type: "MeshTexture?"},
		{Name: "glossy", Type: "boolean", Doc: "the alpha of specular_map multiplies 1 − roughness"},
		{Name: "normal_map", Type: "MeshTexture?"},
		{Name: "normal_scale", Type: "number"},
		{Name: "occlusion_map", Type: "MeshTexture?", Doc: "gives its red"},
		{Name: "occlusion_strength", Type: "number"},
		{Name: "emissive", Type: "number[]", Doc: "red, green, blue, which may be above 1"},
		{Name: "emissive_map", Type: "MeshTexture?"},
		{Name: "double_sided", Type: "boolean"},
		{Name: "unlit", Type: "boolean"},
		{Name: "default", Type: "boolean", Doc: "the file gave no material, or one that is missing"},
		{Name: "extras", Type: "any"},
	},
}

var textureDoc = &lua.ClassDoc{
	Name: "MeshTexture", Doc: "An image, and the way to sample it.",
	Fields: []lua.Param{
		{Name: "name", Type: "string"},
		{Name: "data", Type: "MemoryBuffer", Doc: "the image file, for bgfx.create_texture"},
		{Name: "flags", Type: "string", Doc: "its wrapping and filter, for bgfx.set_texture"},
		{Name: "uv_set", Type: "integer", Doc: "the n of the TEXCOORDn that it uses; 0 for a material's texture"},
		{Name: "mips", Type: "boolean", Doc: "smaller levels are sampled too"},
	},
}

var tableDocs = []*lua.ClassDoc{
	{
		Name: "MeshOptions", Doc: "The options of mesh.load.",
		Fields: []lua.Param{
			{Name: "root", Type: "string?", Doc: "the folder outside which no reference is followed; by default the file's own"},
			{Name: "format", Type: "string?", Doc: "gltf, glb, obj, ply, stl or bgfx; by default from the extension, then the contents"},
			{Name: "name", Type: "string?", Doc: "what messages call contents that are in memory"},
			{Name: "progress", Type: "boolean?", Doc: "shows a bar on the terminal during a long load"},
			{Name: "quiet", Type: "boolean?", Doc: "keeps warnings off standard error"},
		},
	},
	modelDoc, partDoc,
	{
		Name: "MeshBounds", Doc: "A box along the axes.",
		Fields: []lua.Param{{Name: "min", Type: "number[]", Doc: "x, y, z"}, {Name: "max", Type: "number[]"}},
	},
	materialDoc, textureDoc,
	{
		Name: "MeshNode", Doc: "A place in a model's tree. An instance's node method tells where it is.",
		Fields: []lua.Param{
			{Name: "name", Type: "string"},
			{Name: "parent", Type: "integer?"},
			{Name: "hidden", Type: "boolean?"},
			{Name: "extras", Type: "any"},
			{Name: "mesh", Type: "{ name: string, targets?: string[], extras: any }?", Doc: "targets names its morph targets"},
			{
				Name: "camera", Type: "{ name: string, fov?: number, height?: number, aspect?: number, near: number, far?: number }?",
				Doc: "it looks along the node's negative z axis",
			},
			{
				Name: "light", Type: "{ name: string, kind: string, color: number[], intensity: number, range?: number, inner: number, outer: number }?",
				Doc: "it shines along that axis; its colour is linear",
			},
		},
	},
	{
		Name: "MeshClip", Doc: "An animation.",
		Fields: []lua.Param{{Name: "name", Type: "string"}, {Name: "duration", Type: "number", Doc: "in seconds"}, {Name: "extras", Type: "any"}},
	},
	sourceOf(partDoc, "A MeshPart as a script writes it. A list of indices counts from 0; without any, the vertices are taken in order.",
		map[string]string{
			"vertices": "MemoryBuffer|string", "layout": "VertexLayout", "indices": "(MemoryBuffer|string|integer[])?",
			"transform": "(MathValue|table)?", "MeshMaterial": "MeshMaterialSource|MeshMaterial",
		}),
	sourceOf(materialDoc, "A MeshMaterial as a script writes it. By default it is white, with roughness 0.6, shows on both sides (but for a closed shape's), "+
		"and blends if its alpha is below 1. A map may be just the contents of an image file.",
		map[string]string{"color": "(integer|table)?", "emissive": "(integer|table)?", "MeshTexture": "MemoryBuffer|string|table", "extras": "any"}),
	{
		Name: "MeshNodeState", Doc: "A posed node.",
		Fields: []lua.Param{
			{Name: "t", Type: "number[]", Doc: "its translation within its parent"},
			{Name: "r", Type: "MathValue", Doc: "its rotation there, a quaternion"},
			{Name: "s", Type: "number[]", Doc: "its scale there"},
			{Name: "world", Type: "MathValue", Doc: "the matrix from it to the world"},
			{Name: "position", Type: "number[]", Doc: "its place in the world"},
			{Name: "weights", Type: "number[]", Doc: "those of its morph targets"},
		},
	},
	{
		Name: "MeshHit", Doc: "Where a ray meets a triangle, in the world.",
		Fields: []lua.Param{
			{Name: "instance", Type: "MeshInstance"},
			{Name: "node", Type: "integer"},
			{Name: "name", Type: "string", Doc: "the node's"},
			{Name: "material", Type: "string", Doc: "the name of the triangle's own"},
			{Name: "triangle", Type: "integer", Doc: "from 1, within its part"},
			{Name: "point", Type: "number[]"},
			{Name: "normal", Type: "number[]", Doc: "the triangle's, on the side that the ray came from"},
			{Name: "distance", Type: "number"},
		},
	},
}
