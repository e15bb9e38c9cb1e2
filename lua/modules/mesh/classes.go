package mesh

import (
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

// classDocs describes the tables that load takes and gives. The methods are in
// model.lua.
var classDocs = []*lua.ClassDoc{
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
	{
		Name: "Model", Doc: "What a mesh file shows. It is an ordinary table, and can be a <close> variable.",
		Fields: []lua.Param{
			{Name: "name", Type: "string", Doc: "the file's path"},
			{Name: "format", Type: `"gltf"|"obj"|"ply"|"stl"|"bgfx"`},
			{Name: "parts", Type: "MeshPart[]"},
			{Name: "triangles", Type: "integer", Doc: "every instance counted, as for lines, points and vertices"},
			{Name: "lines", Type: "integer"},
			{Name: "points", Type: "integer"},
			{Name: "vertices", Type: "integer"},
			{Name: "bounds", Type: "MeshBounds", Doc: "in world space, in the file's own axes"},
			{Name: "linear_colors", Type: "boolean", Doc: "material and vertex colours are linear, as in glTF, not sRGB"},
			{Name: "warnings", Type: "string[]", Doc: "what was missing or ignored"},
			{Name: "quiet", Type: "boolean", Doc: "the option of that name"},
		},
		Methods: []lua.Func{
			declare.Func("upload() -> Model", nil, "Creates the model's buffers and textures anew, from its parts as they are now."),
			declare.Func("draw(view: integer, transform?: mat, eye?: vec)", nil,
				"Draws the model, lit and with its z axis turned round; uploads it first if need be. "+
					"Given the camera's position, it draws blended parts from far to near."),
			declare.Func("fit(radius?: number) -> Matrix", nil,
				"Returns the transform with which draw centres the model on the origin, within a sphere of radius 1 by default."),
			declare.Func("destroy()", nil, "Frees what upload made. The model can be uploaded again."),
		},
	},
	{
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
		},
	},
	{
		Name: "MeshBounds", Doc: "A box along the axes.",
		Fields: []lua.Param{{Name: "min", Type: "number[]", Doc: "x, y, z"}, {Name: "max", Type: "number[]"}},
	},
	{
		Name: "MeshMaterial", Doc: "A surface's colour is the product of color, the texture and the vertex colour.",
		Fields: []lua.Param{
			{Name: "name", Type: "string"},
			{Name: "color", Type: "number[]", Doc: "red, green, blue, alpha"},
			{Name: "texture", Type: "MeshTexture?"},
			{Name: "alpha_mode", Type: `"opaque"|"mask"|"blend"`},
			{Name: "alpha_cutoff", Type: "number", Doc: "the least alpha that a mask shows"},
			{Name: "double_sided", Type: "boolean"},
			{Name: "unlit", Type: "boolean"},
			{Name: "default", Type: "boolean", Doc: "the file gave no material, or one that is missing"},
		},
	},
	{
		Name: "MeshTexture", Doc: "An image, and the way to sample it.",
		Fields: []lua.Param{
			{Name: "name", Type: "string"},
			{Name: "data", Type: "MemoryBuffer", Doc: "the image file, for bgfx.create_texture"},
			{Name: "flags", Type: "string", Doc: "its wrapping and filter, for bgfx.set_texture"},
		},
	},
}
