---@meta mesh
-- Generated from luagfx's own tables. To renew a copy, delete it and run "luagfx init ." in the project.

--- Loads glTF, GLB, OBJ, PLY, STL and bgfx .bin files into memory buffers.
---@class mesh
local mesh = {}

--- Loads a model from a path, or from a file's contents in a string or a memory buffer. It needs no renderer.
---@param source string|MemoryBuffer
---@param options? MeshOptions
---@return Model
function mesh.load(source, options) end

--- The options of mesh.load.
---@class MeshOptions
---@field root? string # the folder outside which no reference is followed; by default the file's own
---@field format? string # gltf, glb, obj, ply, stl or bgfx; by default from the extension, then the contents
---@field name? string # what messages call contents that are in memory
---@field progress? boolean # shows a bar on the terminal during a long load
---@field quiet? boolean # keeps warnings off standard error

--- What a mesh file shows. It is an ordinary table, and can be a <close> variable.
---@class Model
---@field name string # the file's path
---@field format "gltf"|"obj"|"ply"|"stl"|"bgfx"
---@field parts MeshPart[]
---@field triangles integer # every instance counted, as for lines, points and vertices
---@field lines integer
---@field points integer
---@field vertices integer
---@field bounds MeshBounds # in world space, in the file's own axes
---@field linear_colors boolean # material and vertex colours are linear, as in glTF, not sRGB
---@field warnings string[] # what was missing or ignored
---@field quiet boolean # the option of that name
local Model = {}

--- Creates the model's buffers and textures anew, from its parts as they are now.
---@return Model
function Model:upload() end

--- Draws the model, lit and with its z axis turned round; uploads it first if need be. Given the camera's position, it draws blended parts from far to near.
---@param view integer
---@param transform? MathValue|MathRef|table|lightuserdata # a matrix
---@param eye? MathValue|MathRef|table|lightuserdata # a vector
function Model:draw(view, transform, eye) end

--- Returns the transform with which draw centres the model on the origin, within a sphere of radius 1 by default.
---@param radius? number
---@return MathValue # a matrix
function Model:fit(radius) end

--- Frees what upload made. The model can be uploaded again.
function Model:destroy() end

--- One draw call of a model. Instances of a mesh share their buffers.
---@class MeshPart
---@field name string
---@field primitive "triangles"|"lines"|"points"
---@field vertices MemoryBuffer
---@field layout VertexLayout
---@field indices? MemoryBuffer # absent only for points that use each vertex once
---@field index32 boolean # the index buffer needs the flag "d"
---@field packed_normals boolean # a shader needs normal * 2 - 1
---@field transform number[] # 16 numbers, column by column: from the part to the model's world space
---@field bounds MeshBounds # before the transform
---@field material MeshMaterial

--- A box along the axes.
---@class MeshBounds
---@field min number[] # x, y, z
---@field max number[]

--- A surface's colour is the product of color, the texture and the vertex colour.
---@class MeshMaterial
---@field name string
---@field color number[] # red, green, blue, alpha
---@field texture? MeshTexture
---@field alpha_mode "opaque"|"mask"|"blend"
---@field alpha_cutoff number # the least alpha that a mask shows
---@field double_sided boolean
---@field unlit boolean
---@field default boolean # the file gave no material, or one that is missing

--- An image, and the way to sample it.
---@class MeshTexture
---@field name string
---@field data MemoryBuffer # the image file, for bgfx.create_texture
---@field flags string # its wrapping and filter, for bgfx.set_texture

return mesh
