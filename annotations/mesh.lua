---@meta mesh
-- Generated from luagfx's own tables. To renew a copy, delete it and run "luagfx init ." in the project.

--- Loads glTF, GLB, OBJ, PLY, STL and bgfx .bin files into memory buffers, makes shapes, and animates and lights models in scenes. A colour that a script gives is sRGB: 0xRRGGBBAA, or a list of red, green, blue and perhaps alpha, where 1 is full.
---@class mesh
local mesh = {}

--- Loads a model from a path, or from a file's contents in a string or a memory buffer. It needs no renderer.
---@param source string|MemoryBuffer
---@param options? MeshOptions
---@return Model
function mesh.load(source, options) end

--- Returns an empty scene in daylight, with shadows. It needs no renderer until it is drawn.
---@param settings? MeshSceneSettings
---@return MeshScene
function mesh.scene(settings) end

--- Makes a model of a copy of a script's own vertices, in a file's right-handed axes. Triangles without normals get them.
---@param parts MeshPartSource|MeshPartSource[]
---@param linear_colors? boolean
---@return Model
function mesh.new(parts, linear_colors) end

--- Makes a box, by default a cube of size 1. Every shape is centred on the origin, and takes a material in place of any argument.
---@param width? number|table
---@param height? number|table
---@param depth? number|table
---@param material? MeshMaterialSource
---@return Model
function mesh.box(width, height, depth, material) end

--- Makes a rectangle that faces up, by default a square of size 1.
---@param width? number|table
---@param depth? number|table
---@param segments? integer|table
---@param material? MeshMaterialSource
---@return Model
function mesh.plane(width, depth, segments, material) end

--- Makes a sphere, by default of radius 0.5 with 48 segments round its equator.
---@param radius? number|table
---@param segments? integer|table
---@param material? MeshMaterialSource
---@return Model
function mesh.sphere(radius, segments, material) end

--- Makes a closed cylinder along the y axis, by default of radius 0.5 and height 1.
---@param radius? number|table
---@param height? number|table
---@param segments? integer|table
---@param material? MeshMaterialSource
---@return Model
function mesh.cylinder(radius, height, segments, material) end

--- Makes a cylinder with round ends, which the height includes: by default 4 times the radius, 0.5.
---@param radius? number|table
---@param height? number|table
---@param segments? integer|table
---@param material? MeshMaterialSource
---@return Model
function mesh.capsule(radius, height, segments, material) end

--- Prepares a material for set_material. Instances that share one are drawn together.
---@param material MeshMaterialSource
---@return MeshPaint
function mesh.material(material) end

--- Prepares the contents of a panorama, twice as wide as high, such as a Radiance .hdr file.
---@param file MemoryBuffer|string
---@return MeshEnvironment
function mesh.environment(file) end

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
---@field format? "gltf"|"obj"|"ply"|"stl"|"bgfx" # nil for a model that the script made
---@field parts MeshPart[] # what shows at rest
---@field materials MeshMaterial[] # those of the parts, and of hidden nodes
---@field nodes MeshNode[] # each followed by all below it; a format without a tree has one for each part
---@field clips MeshClip[]
---@field tree? table # a glTF model's own record of its nodes, from which instances are made
---@field extras any # the glTF property of that name, as Lua values
---@field triangles integer # every instance counted, as for lines, points and vertices
---@field lines integer
---@field points integer
---@field vertices integer
---@field bounds MeshBounds # in world space, in the file's own axes
---@field linear_colors boolean # material and vertex colours are linear, as in glTF, not sRGB
---@field warnings string[] # what was missing or ignored
---@field quiet boolean # the option of that name
local Model = {}

--- Creates the buffers and textures of draw anew, from the model's parts as they are now.
---@return Model
function Model:upload() end

--- Draws the model at rest, lit and with its z axis turned round; uploads it first if need be. Given the camera's position, it draws blended parts from far to near.
---@param view integer
---@param transform? MathValue|MathRef|table|lightuserdata # a matrix
---@param eye? MathValue|MathRef|table|lightuserdata # a vector
function Model:draw(view, transform, eye) end

--- Returns the transform with which draw centres the model on the origin, within a sphere of radius 1 by default.
---@param radius? number
---@return MathValue # a matrix
function Model:fit(radius) end

--- Returns a pose of its own, to animate, ask or add to a scene. Instances show the model as it was when the first was made.
---@return MeshInstance
function Model:instance() end

--- Returns the model as it is now, as the contents of a GLB file.
---@return MemoryBuffer
function Model:glb() end

--- Writes what glb returns to a file, whole or not at all.
---@param path string
function Model:save(path) end

--- Frees the model's buffers and textures on the device. It can be drawn again, and later instances show it as it is then.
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
---@field node integer # the number of the node that shows it

--- A box along the axes.
---@class MeshBounds
---@field min number[] # x, y, z
---@field max number[]

--- glTF's metallic-roughness material. Each value is multiplied by its map, and color by the vertex colour too.
---@class MeshMaterial
---@field name string
---@field color number[] # red, green, blue, alpha
---@field texture? MeshTexture
---@field alpha_mode "opaque"|"mask"|"blend"
---@field alpha_cutoff number # the least alpha that a mask shows
---@field alpha_map? MeshTexture # gives its alpha, or its grey if it is wholly opaque
---@field metallic number
---@field metallic_map? MeshTexture # gives its blue
---@field roughness number
---@field roughness_map? MeshTexture # gives its green
---@field specular number[] # the share of light, always linear, that a non-metal reflects head-on
---@field specular_map? MeshTexture
---@field glossy boolean # the alpha of specular_map multiplies 1 − roughness
---@field normal_map? MeshTexture
---@field normal_scale number
---@field occlusion_map? MeshTexture # gives its red
---@field occlusion_strength number
---@field emissive number[] # red, green, blue, which may be above 1
---@field emissive_map? MeshTexture
---@field double_sided boolean
---@field unlit boolean
---@field default boolean # the file gave no material, or one that is missing
---@field extras any

--- An image, and the way to sample it.
---@class MeshTexture
---@field name string
---@field data MemoryBuffer # the image file, for bgfx.create_texture
---@field flags string # its wrapping and filter, for bgfx.set_texture
---@field uv_set integer # the n of the TEXCOORDn that it uses; 0 for a material's texture
---@field mips boolean # smaller levels are sampled too

--- A place in a model's tree. An instance's node method tells where it is.
---@class MeshNode
---@field name string
---@field parent? integer
---@field hidden? boolean
---@field extras any
---@field mesh? { name: string, targets?: string[], extras: any } # targets names its morph targets
---@field camera? { name: string, fov?: number, height?: number, aspect?: number, near: number, far?: number } # it looks along the node's negative z axis
---@field light? { name: string, kind: string, color: number[], intensity: number, range?: number, inner: number, outer: number } # it shines along that axis; its colour is linear

--- An animation.
---@class MeshClip
---@field name string
---@field duration number # in seconds
---@field extras any

--- A MeshPart as a script writes it. A list of indices counts from 0; without any, the vertices are taken in order.
---@class MeshPartSource
---@field name? string
---@field primitive? "triangles"|"lines"|"points"
---@field vertices MemoryBuffer|string
---@field layout VertexLayout
---@field indices? MemoryBuffer|string|integer[]
---@field index32? boolean
---@field packed_normals? boolean
---@field transform? MathValue|table
---@field bounds? MeshBounds
---@field material? MeshMaterialSource|MeshMaterial
---@field node? integer

--- A MeshMaterial as a script writes it. By default it is white, with roughness 0.6, shows on both sides (but for a closed shape's), and blends if its alpha is below 1. A map may be just the contents of an image file.
---@class MeshMaterialSource
---@field name? string
---@field color? integer|table
---@field texture? MemoryBuffer|string|table
---@field alpha_mode? "opaque"|"mask"|"blend"
---@field alpha_cutoff? number
---@field alpha_map? MemoryBuffer|string|table
---@field metallic? number
---@field metallic_map? MemoryBuffer|string|table
---@field roughness? number
---@field roughness_map? MemoryBuffer|string|table
---@field specular? number[]
---@field specular_map? MemoryBuffer|string|table
---@field glossy? boolean
---@field normal_map? MemoryBuffer|string|table
---@field normal_scale? number
---@field occlusion_map? MemoryBuffer|string|table
---@field occlusion_strength? number
---@field emissive? integer|table
---@field emissive_map? MemoryBuffer|string|table
---@field double_sided? boolean
---@field unlit? boolean
---@field default? boolean
---@field extras any

--- A posed node.
---@class MeshNodeState
---@field t number[] # its translation within its parent
---@field r MathValue # its rotation there, a quaternion
---@field s number[] # its scale there
---@field world MathValue # the matrix from it to the world
---@field position number[] # its place in the world
---@field weights number[] # those of its morph targets

--- Where a ray meets a triangle, in the world.
---@class MeshHit
---@field instance MeshInstance
---@field node integer
---@field name string # the node's
---@field material string # the name of the triangle's own
---@field triangle integer # from 1, within its part
---@field point number[]
---@field normal number[] # the triangle's, on the side that the ray came from
---@field distance number

--- A model with a place and a pose of its own, in the file's right-handed axes. A clip or a node is named, or counted from 1. Methods that change it return it.
---@class MeshInstance
local MeshInstance = {}

--- Tells whether the object can still be used.
---@return boolean
function MeshInstance:valid() end

--- Poses it by one clip at a time in seconds. With a weight or a mask, it instead moves the present pose that far towards the clip's, and only the mask's node and those below.
---@param clip string|integer
---@param time number
---@param loop? boolean
---@param weight? number
---@param mask? string|integer
---@return MeshInstance
function MeshInstance:animate(clip, time, loop, weight, mask) end

--- Undoes animate.
---@return MeshInstance
function MeshInstance:rest() end

--- Sets the transform from the model to the world, or to the node that holds it.
---@param transform MathValue|MathRef|table|lightuserdata # a matrix
---@return MeshInstance
function MeshInstance:place(transform) end

--- Scales it, turns it about the y axis by yaw radians, and moves it.
---@param x number
---@param y number
---@param z number
---@param yaw? number
---@param scale? number
---@return MeshInstance
function MeshInstance:place(x, y, z, yaw, scale) end

--- Makes it follow a node of another instance, or with nil of none. A scene draws it only if it is added too.
---@param holder? MeshInstance
---@param node? string|integer
---@return MeshInstance
function MeshInstance:attach(holder, node) end

--- Fixes a node's translation, rotation or scale within its parent. What is left out follows the clips again.
---@param node string|integer
---@param pose? { t?: MathValue|table, r?: MathValue|table, s?: MathValue|table|number }
---@return MeshInstance
function MeshInstance:set_node(node, pose) end

--- Fixes morph weights, by their targets' numbers or names. Those left out follow the clips again.
---@param node string|integer
---@param weights? table<string|integer, number>
---@return MeshInstance
function MeshInstance:set_weights(node, weights) end

--- Hides a node and all below it, or with false shows it.
---@param node string|integer
---@param hidden? boolean
---@return MeshInstance
function MeshInstance:hide(node, hidden) end

--- Replaces all its materials, or those of one name. Nil brings its own back.
---@param material? MeshPaint|MeshMaterialSource
---@param name? string
---@return MeshInstance
function MeshInstance:set_material(material, name) end

--- Multiplies all its colours. An alpha below 1 fades it.
---@param color integer|table
---@return MeshInstance
function MeshInstance:set_tint(color) end

--- Chooses whether it casts a shadow, as it does at first.
---@param casts boolean
---@return MeshInstance
function MeshInstance:set_shadow(casts) end

--- Gives it GLSL that defines void surface(inout Surface s), which runs between the material and the light.
---@param source? string
---@return MeshInstance
function MeshInstance:set_shader(source) end

--- Returns a node as it is posed now.
---@param node string|integer
---@return MeshNodeState
function MeshInstance:node(node) end

--- Returns the corners of every posed triangle that shows, in the world, as "3f".
---@return MemoryBuffer
function MeshInstance:corners() end

--- Returns the box around all that shows, in the world. It visits every vertex.
---@return MeshBounds?
function MeshInstance:bounds() end

--- Returns the nearest triangle that a ray meets.
---@param origin MathValue|MathRef|table|lightuserdata # a vector
---@param direction MathValue|MathRef|table|lightuserdata # a vector
---@param distance? number
---@return MeshHit?
function MeshInstance:cast(origin, direction, distance) end

--- Instances, a camera and light, in the right-handed axes of mesh files.
---@class MeshScene
local MeshScene = {}

--- Tells whether the object can still be used.
---@return boolean
function MeshScene:valid() end

--- Adds an instance, unless the scene has it, or a new instance of a model. Returns the instance.
---@param what MeshInstance|Model
---@return MeshInstance
function MeshScene:add(what) end

--- Takes an instance out, and tells whether it was there.
---@param instance MeshInstance
---@return boolean
function MeshScene:remove(instance) end

--- Changes the settings that are given, at any depth, and leaves the rest.
---@param settings MeshSceneSettings
---@return MeshScene
function MeshScene:set(settings) end

--- Moves the camera.
---@param eye MathValue|MathRef|table|lightuserdata # a vector
---@param target MathValue|MathRef|table|lightuserdata # a vector
---@param up? MathValue|MathRef|table|lightuserdata # a vector
---@return MeshScene
function MeshScene:look(eye, target, up) end

--- Draws into a view, by default 0, and sets its matrices to the camera's. Shadows borrow views from 255 downwards.
---@param view? integer
function MeshScene:draw(view) end

--- Returns the nearest triangle of any instance that a ray meets.
---@param origin MathValue|MathRef|table|lightuserdata # a vector
---@param direction MathValue|MathRef|table|lightuserdata # a vector
---@param distance? number
---@return MeshHit?
function MeshScene:cast(origin, direction, distance) end

--- Returns the ray under a pixel, such as the pointer's, in the view last drawn to.
---@param x number
---@param y number
---@return number[] origin
---@return number[] direction
function MeshScene:ray(x, y) end

--- Returns the pixel at which a point shows in that view and its depth, or nil if it is behind the eye.
---@param point MathValue|MathRef|table|lightuserdata # a vector
---@return number? x
---@return number? y
---@return number? depth
function MeshScene:project(point) end

--- A scene's camera and light.
---@class MeshSceneSettings
---@field camera? MeshCameraSettings
---@field sun? MeshSunSettings|false # false puts it out
---@field lights? MeshLightSettings[] # replaces the list of further lights, which cast no shadows
---@field model_lights? boolean # the lights in the instances' files shine; true at first
---@field environment? MeshEnvironment|false # the light from all sides; false is the built-in soft sky
---@field ambient? number # multiplies the environment; 1 at first
---@field sky? boolean # shows the environment behind everything
---@field fog? { color?: integer|table, density?: number }|false # exp(−density × distance) of each thing is left
---@field exposure? number # multiplies all light; 1 at first
---@field tone_mapping? "neutral"|"filmic"|"none" # neutral at first, which changes only highlights

--- A scene's camera.
---@class MeshCameraSettings
---@field eye? MathValue|MathRef|table # 0, 1, 5 at first
---@field target? MathValue|MathRef|table # the origin at first
---@field up? MathValue|MathRef|table
---@field fov? number # vertical, in degrees; 40 at first
---@field height? number # above 0, the camera is orthographic and sees that many units
---@field near? number # 0 is a hundredth of the distance to the target
---@field far? number # 0 is no end, or for an orthographic camera 100 times that distance

--- The one light that casts shadows.
---@class MeshSunSettings
---@field direction? MathValue|MathRef|table # the way that its light travels
---@field color? integer|table
---@field intensity? number # π makes a white surface that faces it white; 2.5 at first
---@field shadows? boolean # true at first
---@field shadow_distance? number # how far from the eye shadows reach; 0 is 4 times the distance to the target, and at least 30

--- A light, in glTF's units.
---@class MeshLightSettings
---@field kind? "point"|"spot"|"sun" # by default a point, or with a direction a spot
---@field position? MathValue|MathRef|table
---@field direction? MathValue|MathRef|table # down by default
---@field color? integer|table
---@field intensity? number # as a sun's, at a distance of 1; 10 by default
---@field range? number # the distance at which it ends; by default it never does
---@field inner? number # the angle from a spot's axis at which it starts to fade, in degrees; 0 by default
---@field outer? number # the angle at which it ends; 45 by default

--- A material made ready by mesh.material. It never changes.
---@class MeshPaint
local MeshPaint = {}

--- Tells whether the object can still be used.
---@return boolean
function MeshPaint:valid() end

--- The light from each direction, for a scene. It never changes.
---@class MeshEnvironment
local MeshEnvironment = {}

--- Tells whether the object can still be used.
---@return boolean
function MeshEnvironment:valid() end

return mesh
