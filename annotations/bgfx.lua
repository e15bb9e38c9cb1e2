---@meta bgfx
-- Generated from luagfx's own tables. To renew a copy, delete it and run "luagfx init ." in the project.

--- The renderer. Calls record a frame, and frame() hands it to the render thread. Views, stages, streams, vertices, indices, mip levels and layers count from 0. Colours are 0xRRGGBBAA, except in vertices, where they are 0xAABBGGRR.
---@class bgfx
---@field CINTERFACE any # a placeholder, for scripts written for lua-bgfx
local bgfx = {}

--- Starts the renderer: in the window nwh, or else off screen. The renderer NOOP draws nothing, and every other name gives OpenGL. The size defaults to the window's, or to 1280 by 720; a frame has 6 MiB of transient vertices and 2 MiB of indices.
---@param options? { renderer?: string, nwh?: Window, width?: integer, height?: integer, format?: string, reset?: string, debugTextScale?: integer, transientVbSize?: integer, transientIbSize?: integer, loglevel?: integer }
function bgfx.init(options) end

--- Executes what is recorded, releases every memory buffer and destroys every handle.
function bgfx.shutdown() end

--- Names the window for an init that names none.
---@param data { nwh?: Window }
function bgfx.set_platform_data(data) end

--- Sets the back buffer. Flags: v for vsync, m2 m4 m8 mx for multisampling, s for sRGB, a to allow anisotropic filtering, d to clamp depth. If anything changes, every view draws to the back buffer again, and textures sized by a ratio lose their contents.
---@param width integer
---@param height integer
---@param flags? string
---@param format? string
function bgfx.reset(width, height, flags, format) end

--- Is reset for a window whose size has changed. The flags, the format and the views' frame buffers stay, and a view that covered all of its target goes on doing so.
---@param width integer
---@param height integer
function bgfx.resize(width, height) end

--- Ends the frame, hands it to the render thread and returns its number. Memory buffers are released in the second frame after their handoff.
---@param capture? boolean
---@return integer
function bgfx.frame(capture) end

--- Returns 1 while the renderer runs, and otherwise 0. Frames are always rendered on a thread of their own.
---@param milliseconds? integer
---@return integer
function bgfx.render_frame(milliseconds) end

--- Replaces the debug flags: T shows the debug text, S statistics, W wireframes; I skips all rendering, and P times each view.
---@param flags string
function bgfx.set_debug(flags) end

--- Describes what the device can do.
---@return { rendererType: string, device: string, homogeneousDepth: boolean, originBottomLeft: boolean, vendorId: string|integer, deviceId: integer, gpu: table[], supported: table<string, boolean>, formats: table<string, table<string, boolean>>, limits: table<string, integer> }
function bgfx.get_caps() end

--- Fills a table with the groups that the letters name: s size, d debug text, c calls, p primitives, n numbers of resources, m memory, t times, v views. Counters describe the last frame that was executed.
---@param what string
---@param into? table
---@return table
function bgfx.get_stats(what, into) end

--- Returns about how many bytes the recorded frames hold.
---@return integer
function bgfx.get_memory() end

--- Captures the back buffer, or a frame buffer's first colour attachment, at the end of this frame. The picture arrives with the second frame from now.
---@param target? FrameBuffer
---@param name? string
function bgfx.request_screenshot(target, name) end

--- Takes the oldest capture, or returns no values. Pixels are the bytes B, G, R, A, top row first.
---@return string? name
---@return integer width
---@return integer height
---@return integer pitch
---@return string pixels
function bgfx.get_screenshot() end

--- Gives the pixels as a pointer.
---@param as_pointer true
---@return string? name
---@return integer width
---@return integer height
---@return integer pitch
---@return lightuserdata pixels # a pointer
---@return integer size
function bgfx.get_screenshot(as_pointer) end

--- Packs a list of numbers into a new buffer.
---@param layout string # the encoding of one record, such as "fffd"
---@param list number[] # the values, record after record
---@param first? integer # the first record to take, from 1
---@param count? integer # how many records; by default the rest
---@return MemoryBuffer
function bgfx.memory_buffer(layout, list, first, count) end

--- Makes a buffer of zeroed bytes.
---@param size integer # in bytes
---@return MemoryBuffer
function bgfx.memory_buffer(size) end

--- Makes a view of a buffer, or a read-only view of a string. Nothing is copied.
---@param source MemoryBuffer|string
---@param pos? integer # a byte, from 1 (the default); negative counts from the end
---@param size? integer # in bytes; by default the rest
---@return MemoryBuffer
function bgfx.memory_buffer(source, pos, size) end

--- Copies the bytes at a pointer.
---@param pointer lightuserdata
---@param size integer # in bytes
---@return MemoryBuffer
function bgfx.memory_buffer(pointer, size) end

--- Makes a view of the bytes at a pointer, and keeps the anchor alive for them.
---@param pointer lightuserdata
---@param size integer # in bytes
---@param anchor any
---@return MemoryBuffer
function bgfx.memory_buffer(pointer, size, anchor) end

--- Copies from what a function returns: a pointer, buffer or string, its length, and an optional closer.
---@param producer function
---@param pos? integer # a byte, from 1 (the default); negative counts from the end
---@param size? integer # in bytes; by default the rest
---@return MemoryBuffer
function bgfx.memory_buffer(producer, pos, size) end

--- Packs a list of 32-bit pixels into a new buffer.
---@param list number[] # the values, record after record
---@param first? integer # the first record to take, from 1
---@param count? integer # how many records; by default the rest
---@return MemoryBuffer
function bgfx.memory_texture(list, first, count) end

--- Packs a list of numbers into a new buffer.
---@param layout string # the encoding of one record, such as "fffd"
---@param list number[] # the values, record after record
---@param first? integer # the first record to take, from 1
---@param count? integer # how many records; by default the rest
---@return MemoryBuffer
function bgfx.memory_texture(layout, list, first, count) end

--- Makes a buffer of zeroed bytes.
---@param size integer # in bytes
---@return MemoryBuffer
function bgfx.memory_texture(size) end

--- Makes a view of a buffer, or a read-only view of a string. Nothing is copied.
---@param source MemoryBuffer|string
---@param pos? integer # a byte, from 1 (the default); negative counts from the end
---@param size? integer # in bytes; by default the rest
---@return MemoryBuffer
function bgfx.memory_texture(source, pos, size) end

--- Copies the bytes at a pointer.
---@param pointer lightuserdata
---@param size integer # in bytes
---@return MemoryBuffer
function bgfx.memory_texture(pointer, size) end

--- Makes a view of the bytes at a pointer, and keeps the anchor alive for them.
---@param pointer lightuserdata
---@param size integer # in bytes
---@param anchor any
---@return MemoryBuffer
function bgfx.memory_texture(pointer, size, anchor) end

--- Copies from what a function returns: a pointer, buffer or string, its length, and an optional closer.
---@param producer function
---@param pos? integer # a byte, from 1 (the default); negative counts from the end
---@param size? integer # in bytes; by default the rest
---@return MemoryBuffer
function bgfx.memory_texture(producer, pos, size) end

--- Counts buffers, their bytes and their handoffs.
---@return { live: integer, bytes: integer, retained: integer, in_flight: integer, handoffs: integer, releases: integer, resurrections: integer, moves: integer }
function bgfx.buffer_stats() end

--- Ends a resource, and the handles that were handed over to it or borrowed from it. What this frame has recorded still sees it. Equal shaders, programs and uniforms are shared, and last until each creation is undone. Nil does nothing.
---@param handle? VertexBuffer|IndexBuffer|IndirectBuffer|Texture|FrameBuffer|Shader|Program|OcclusionQuery|Uniform
function bgfx.destroy(handle) end

--- Labels a resource, for error messages and graphics debuggers.
---@param handle VertexBuffer|IndexBuffer|IndirectBuffer|Texture|FrameBuffer|Shader|Program|OcclusionQuery
---@param name string
function bgfx.set_name(handle, name) end

--- Sets the pixels that a view draws on, from the top left. Views are numbered 0 to 255, and keep their settings from frame to frame.
---@param view integer
---@param x integer
---@param y integer
---@param width integer
---@param height integer
function bgfx.set_view_rect(view, x, y, width, height) end

--- Takes the size from the back buffer as it is now.
---@param view integer
---@param x integer
---@param y integer
---@param ratio? "1x"|"1/2"|"1/4"|"1/8"|"1/16"|"2x"
function bgfx.set_view_rect(view, x, y, ratio) end

--- Sets what a view clears when it runs: C colour, D depth, S stencil. The defaults are opaque black, 1 and 0.
---@param view integer
---@param flags string
---@param rgba? integer
---@param depth? number
---@param stencil? integer
function bgfx.set_view_clear(view, flags, rgba, depth, stencil) end

--- Is set_view_clear with a palette index for each colour attachment. Those without one get entry 15.
---@param view integer
---@param flags string
---@param depth number
---@param stencil integer
---@param ... integer?
function bgfx.set_view_clear_mrt(view, flags, depth, stencil, ...) end

--- Sets one of the 16 colours for clears and texture borders.
---@param index integer
---@param rgba integer
function bgfx.set_palette_color(index, rgba) end

--- Takes components from 0 to 1.
---@param index integer
---@param r number
---@param g number
---@param b number
---@param a number
function bgfx.set_palette_color(index, r, g, b, a) end

--- Sets u_view and u_proj; nil is the identity.
---@param view integer
---@param camera? MathValue|MathRef|table|lightuserdata # a matrix
---@param projection? MathValue|MathRef|table|lightuserdata # a matrix
function bgfx.set_view_transform(view, camera, projection) end

--- Sets what a view draws into; nil is the back buffer.
---@param view integer
---@param target? FrameBuffer
function bgfx.set_view_frame_buffer(view, target) end

--- Sets the order of a view's draws: s as submitted, d by rising depth, D by falling depth, and by default by blending, then program, then depth.
---@param view integer
---@param mode? string
function bgfx.set_view_mode(view, mode) end

--- Makes the views run in the order listed; nil restores the order of their numbers.
---@param views? integer[]
function bgfx.set_view_order(views) end

--- Labels a view, for statistics and graphics debuggers.
---@param view integer
---@param name string
function bgfx.set_view_name(view, name) end

--- Makes a view run, and so clear, without drawing. It resets the draw state and applies the pending uniforms.
---@param view integer
function bgfx.touch(view) end

--- Returns a state for set_state, starting from one that writes nothing, tests nothing and culls nothing.
---@param settings { WRITE_MASK?: string, DEPTH_TEST?: "NONE"|"LESS"|"LEQUAL"|"EQUAL"|"GEQUAL"|"GREATER"|"NOTEQUAL"|"NEVER"|"ALWAYS", BLEND?: "ADD"|"ALPHA"|"NORMAL"|"MULTIPLY"|"SCREEN"|"DARKEN"|"LIGHTEN"|"LINEAR_BURN", BLEND_FUNC?: string, BLEND_EQUATION?: string, BLEND_ENABLE?: string, CULL?: "NONE"|"CW"|"CCW", FRONT_CCW?: boolean, ALPHA_REF?: integer, PT?: "TRISTRIP"|"LINES"|"LINESTRIP"|"POINTS", POINT_SIZE?: integer, MSAA?: boolean, LINEAA?: boolean, CONSERVATIVE_RASTER?: boolean, BLEND_FACTOR?: integer, BLEND_FUNC_RT1?: string, BLEND_FUNC_RT2?: string, BLEND_FUNC_RT3?: string }
---@return string
function bgfx.make_state(settings) end

--- Starts from another state or, for an explicit nil, from the default: write RGBAZ, depth LESS, cull CW, MSAA.
---@param settings table
---@param base string|nil
---@return string
function bgfx.make_state(settings, base) end

--- Returns the settings from which make_state builds the same state.
---@param state string
---@return table
function bgfx.parse_state(state) end

--- Sets the state of the next draw; nil is the default state.
---@param state? string
function bgfx.set_state(state) end

--- Returns the stencil state of one face. Absent settings are 0, the read mask too.
---@param settings { FUNC_REF?: integer, FUNC_RMASK?: integer, TEST?: "LESS"|"LEQUAL"|"EQUAL"|"GEQUAL"|"GREATER"|"NOTEQUAL"|"NEVER"|"ALWAYS", OP_FAIL_S?: "ZERO"|"KEEP"|"REPLACE"|"INCR"|"INCRSAT"|"DECR"|"DECRSAT"|"INVERT", OP_FAIL_Z?: "ZERO"|"KEEP"|"REPLACE"|"INCR"|"INCRSAT"|"DECR"|"DECRSAT"|"INVERT", OP_PASS_Z?: "ZERO"|"KEEP"|"REPLACE"|"INCR"|"INCRSAT"|"DECR"|"DECRSAT"|"INVERT" }
---@return integer
function bgfx.make_stencil(settings) end

--- Sets the stencil test of the next draw. The back is as the front unless given.
---@param front? integer
---@param back? integer
function bgfx.set_stencil(front, back) end

--- Limits the next draw to a rectangle of its target, from the top left.
---@param x integer
---@param y integer
---@param width integer
---@param height integer
function bgfx.set_scissor(x, y, width, height) end

--- Lays attributes out in order. An entry is {attribute, count, type [, normalized [, asint]]}, or a number of bytes to skip. Attributes: POSITION NORMAL TANGENT BITANGENT COLOR0-3 BLENDINDICES BLENDWEIGHT TEXCOORD0-7. Types: UINT8 UINT10 INT16 HALF FLOAT.
---@param entries (table|integer)[]
---@param renderer? string
---@return VertexLayout layout
---@return integer stride
function bgfx.vertex_layout(entries, renderer) end

--- Reads a layout as bgfx's mesh files store it, and returns the position after it too.
---@param bytes MemoryBuffer|string
---@param position? integer
---@return VertexLayout layout
---@return integer stride
---@return integer next
function bgfx.vertex_layout(bytes, position) end

--- Returns the bytes of one vertex.
---@param layout VertexLayout
---@return integer
function bgfx.vertex_layout_stride(layout) end

--- Returns {attribute, count, type, normalized, asint} for each attribute, in the order of their names above, and without the gaps.
---@param layout VertexLayout
---@return table[]
function bgfx.export_vertex_layout(layout) end

--- Returns the vertices in another layout. Attributes that they lack become zero.
---@param vertices MemoryBuffer|string
---@param from VertexLayout
---@param to VertexLayout
---@return MemoryBuffer
function bgfx.vertex_convert(vertices, from, to) end

--- Overwrites each TANGENT, from the positions, normals and TEXCOORD0 of a triangle list. Indices may have 16 or 32 bits, and must have 32 for more than 65536 vertices.
---@param vertices MemoryBuffer
---@param layout VertexLayout
---@param indices MemoryBuffer|string
---@return MemoryBuffer
function bgfx.calc_tangent(vertices, layout, indices) end

--- Makes a vertex buffer that cannot be updated. The flag r lets compute shaders read it.
---@param vertices MemoryBuffer|string
---@param layout VertexLayout
---@param flags? string
---@return VertexBuffer
function bgfx.create_vertex_buffer(vertices, layout, flags) end

--- Makes an index buffer that cannot be updated. Indices have 16 bits, or 32 with the flag d.
---@param indices MemoryBuffer|string|integer[]
---@param flags? string
---@return IndexBuffer
function bgfx.create_index_buffer(indices, flags) end

--- Makes a vertex buffer from a count or first contents. Flags: a grows it on update; r and w let compute shaders read and write it.
---@param vertices integer|MemoryBuffer|string
---@param layout VertexLayout
---@param flags? string
---@return VertexBuffer
function bgfx.create_dynamic_vertex_buffer(vertices, layout, flags) end

--- Makes a typeless one, which counts in bytes and gets its layout from set_vertex_buffer.
---@param bytes integer|MemoryBuffer|string
---@param flags? string
---@return VertexBuffer
function bgfx.create_dynamic_vertex_buffer(bytes, flags) end

--- Makes an index buffer from a count or first contents. Flags: d, a, r and w.
---@param indices integer|MemoryBuffer|string|integer[]
---@param flags? string
---@return IndexBuffer
function bgfx.create_dynamic_index_buffer(indices, flags) end

--- Makes room for draw or dispatch commands of 32 bytes.
---@param count integer
---@return IndirectBuffer
function bgfx.create_indirect_buffer(count) end

--- Overwrites a dynamic buffer from a vertex or index on. All of a frame's updates come before all of its draws.
---@param buffer VertexBuffer|IndexBuffer
---@param start integer
---@param data MemoryBuffer|string|integer[]
function bgfx.update(buffer, start, data) end

--- Binds all the vertices to stream 0, for the next draw; nil unbinds it.
---@param vertices? VertexBuffer|TransientBuffer
function bgfx.set_vertex_buffer(vertices) end

--- Binds a range to one of the four streams. Indices count from its start. The layout is for a typeless buffer.
---@param stream integer
---@param vertices? VertexBuffer|TransientBuffer
---@param start? integer
---@param count? integer
---@param layout? VertexLayout
function bgfx.set_vertex_buffer(stream, vertices, start, count, layout) end

--- Binds the same range of each buffer to streams 0, 1 and so on.
---@param streams (VertexBuffer|TransientBuffer)[]
---@param start? integer
---@param count? integer
---@param layout? VertexLayout
function bgfx.set_vertex_buffer(streams, start, count, layout) end

--- Binds a range of indices, by default all, for the next draw; nil unbinds them.
---@param indices? IndexBuffer|TransientBuffer
---@param start? integer
---@param count? integer
function bgfx.set_index_buffer(indices, start, count) end

--- Makes the next draw happen once for each record of a range, which shaders see as i_data0 and so on.
---@param records VertexBuffer
---@param start integer
---@param count integer
function bgfx.set_instance_data_buffer(records, start, count) end

--- Makes the next draw happen so many times, without instance data.
---@param count integer
function bgfx.set_instance_count(count) end

--- Makes a reusable object for geometry that lasts one frame. The format is the layout string of packV, in which s skips four bytes and one argument.
---@param format string
---@return TransientBuffer
function bgfx.transient_buffer(format) end

--- Makes a reusable object for instance data that lasts one frame. Each letter is a part of a record: m a matrix, v a vector.
---@param format string
---@return InstanceBuffer
function bgfx.instance_buffer(format) end

--- Returns the metatable that all instance buffers share. Scripts may replace the methods in it.
---@return table
function bgfx.instance_buffer_metatable() end

--- Makes a texture from a DDS, KTX, PVR, PNG, JPEG, WebP, BMP or TGA file. The flags are those of create_texture2d, and mg, which makes mip levels for a file that has none. Skip drops the largest levels, and info is filled as Texture:info would describe the file.
---@param file MemoryBuffer|string
---@param flags? string
---@param skip? integer
---@param info? table
---@return Texture
function bgfx.create_texture(file, flags, skip, info) end

--- Leaves the flags out.
---@param file MemoryBuffer|string
---@param skip integer
---@param info? table
---@return Texture
function bgfx.create_texture(file, skip, info) end

--- Leaves skip out.
---@param file MemoryBuffer|string
---@param flags string
---@param info table
---@return Texture
function bgfx.create_texture(file, flags, info) end

--- Leaves both out.
---@param file MemoryBuffer|string
---@param info table
---@return Texture
function bgfx.create_texture(file, info) end

--- Makes a texture, which cannot be updated if it is given pixels. Flags are pairs of characters. Addressing: u, v, w or a for all, then w repeat, m mirror, c clamp, b border. Filters: - minify, + magnify, * mip or a for all, then l linear, p point, a anisotropic. c0 to cf: border colour from the palette. c then one of < [ = ] > ! - +: depth comparison. ss: sample the stencil. rt: render target; rw: write-only target; r2 r4 r8 rx: multisampled; rs: read per sample. br: read back; bw: blit destination; bc: compute write. Sg: sRGB.
---@param width integer
---@param height integer
---@param mips boolean
---@param layers integer
---@param format string
---@param flags? string
---@param pixels? MemoryBuffer|string
---@return Texture
function bgfx.create_texture2d(width, height, mips, layers, format, flags, pixels) end

--- Makes one that follows the size of the back buffer.
---@param ratio "1x"|"1/2"|"1/4"|"1/8"|"1/16"|"2x"
---@param mips boolean
---@param layers integer
---@param format string
---@param flags? string
---@return Texture
function bgfx.create_texture2d(ratio, mips, layers, format, flags) end

--- Makes a cube map. Pixels go by layer, then face, then mip level.
---@param size integer
---@param mips boolean
---@param layers integer
---@param format string
---@param flags? string
---@param pixels? MemoryBuffer|string
---@return Texture
function bgfx.create_texturecube(size, mips, layers, format, flags, pixels) end

--- Makes a 3D texture.
---@param width integer
---@param height integer
---@param depth integer
---@param mips boolean
---@param format string
---@param flags? string
---@param pixels? MemoryBuffer|string
---@return Texture
function bgfx.create_texture3d(width, height, depth, mips, format, flags, pixels) end

--- Overwrites a rectangle. The pitch is the bytes from one row to the next; by default rows are tightly packed.
---@param texture Texture
---@param layer integer
---@param mip integer
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@param pixels MemoryBuffer|string
---@param pitch? integer
function bgfx.update_texture2d(texture, layer, mip, x, y, width, height, pixels, pitch) end

--- Overwrites a rectangle of one side of a cube map.
---@param texture Texture
---@param side "+X"|"-X"|"+Y"|"-Y"|"+Z"|"-Z"
---@param layer integer
---@param mip integer
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@param pixels MemoryBuffer|string
---@param pitch? integer
function bgfx.update_texturecube(texture, side, layer, mip, x, y, width, height, pixels, pitch) end

--- Tells whether the device can make such a texture.
---@param depth integer
---@param cube boolean
---@param layers integer
---@param format string
---@param flags string
---@return boolean
function bgfx.is_texture_valid(depth, cube, layers, format, flags) end

--- Makes a frame buffer with one texture of its own, colour or depth. The texture's flags default to "ucvc".
---@param width integer
---@param height integer
---@param format string
---@param flags? string
---@return FrameBuffer
function bgfx.create_frame_buffer(width, height, format, flags) end

--- Makes one that follows the size of the back buffer.
---@param ratio "1x"|"1/2"|"1/4"|"1/8"|"1/16"|"2x"
---@param format string
---@param flags? string
---@return FrameBuffer
function bgfx.create_frame_buffer(ratio, format, flags) end

--- Joins up to eight render targets, and keeps them alive. Mip levels are made after drawing unless resolve is "". Textures that are handed over end with the frame buffer.
---@param attachments (Texture|{ handle: Texture, mip?: integer, layer?: integer, numlayer?: integer, resolve?: string, access?: string })[]
---@param hand_over? boolean
---@return FrameBuffer
function bgfx.create_frame_buffer(attachments, hand_over) end

--- Makes one that is shown in a further window.
---@param window Window
---@param width integer
---@param height integer
---@param format? string
---@param depth_format? string
---@return FrameBuffer
function bgfx.create_frame_buffer(window, width, height, format, depth_format) end

--- Returns an attachment, by default 0. The handle is borrowed: it needs no destroy, and keeps the frame buffer from being collected.
---@param frame_buffer FrameBuffer
---@param attachment? integer
---@return Texture
function bgfx.get_texture(frame_buffer, attachment) end

--- Copies as much as fits between textures of one format, when the view's turn comes: after its clear, before its draws.
---@param view integer
---@param destination Texture
---@param x integer
---@param y integer
---@param source Texture
function bgfx.blit(view, destination, x, y, source) end

--- Copies a rectangle.
---@param view integer
---@param destination Texture
---@param x integer
---@param y integer
---@param source Texture
---@param source_x integer
---@param source_y integer
---@param width integer
---@param height integer
function bgfx.blit(view, destination, x, y, source, source_x, source_y, width, height) end

--- Copies to a mip level, and to a slice, layer or cube face.
---@param view integer
---@param destination Texture
---@param mip integer
---@param x integer
---@param y integer
---@param z integer
---@param source Texture
function bgfx.blit(view, destination, mip, x, y, z, source) end

--- Copies a box.
---@param view integer
---@param destination Texture
---@param mip integer
---@param x integer
---@param y integer
---@param z integer
---@param source Texture
---@param source_mip integer
---@param source_x integer
---@param source_y integer
---@param source_z integer
---@param width integer
---@param height integer
---@param depth integer
function bgfx.blit(view, destination, mip, x, y, z, source, source_mip, source_x, source_y, source_z, width, height, depth) end

--- Copies a mip level of a texture with the flag br, as it is after this frame. The bytes are there once frame() has returned the number given.
---@param texture Texture
---@param target MemoryBuffer
---@param mip? integer
---@return integer frame
function bgfx.read_texture(texture, target, mip) end

--- Reads plain GLSL, or a shader that bgfx's shaderc compiled for OpenGL. Mistakes in the GLSL are found by create_program. The path names the shader, and is where its includes start; by default that is the script's folder.
---@param file MemoryBuffer|string
---@param options? { path?: string }
---@return Shader
function bgfx.create_shader(file, options) end

--- Compiles and links shaders, and keeps them alive. Without a fragment shader it only writes depth. Shaders that are handed over end with the program.
---@param vertex Shader
---@param fragment? Shader
---@param hand_over? boolean
---@return Program
function bgfx.create_program(vertex, fragment, hand_over) end

--- Makes a compute program.
---@param compute Shader
---@param hand_over? boolean
---@return Program
function bgfx.create_program(compute, hand_over) end

--- Returns the uniforms that a shader declares, without the predefined ones, or no value if there are none. The handles are borrowed.
---@param shader Shader
---@return Uniform[]?
function bgfx.get_shader_uniforms(shader) end

--- Returns the uniform of a name, which all programs share: a sampler, or an array of count vectors or matrices.
---@param name string
---@param type "s"|"v4"|"m3"|"m4"
---@param count? integer
---@return Uniform
function bgfx.create_uniform(name, type, count) end

--- Describes a uniform.
---@param uniform Uniform
---@return string name
---@return string type
---@return integer count
function bgfx.get_uniform_info(uniform) end

--- Writes a uniform's first elements, from vectors, matrices or array values. A number fills a vector, as a float uniform needs; for a uniform of one vector, two to four numbers are its components. The write travels with the next draw, touch or dispatch, and holds for all that execute after it.
---@param uniform Uniform
---@param ... MathValue|MathRef|table|number # a vector, or a number for all four components
function bgfx.set_uniform(uniform, ...) end

--- Is set_uniform for m3 and m4 uniforms only.
---@param uniform Uniform
---@param ... MathValue|MathRef|table|lightuserdata # a matrix
function bgfx.set_uniform_matrix(uniform, ...) end

--- Is set_uniform for v4 uniforms only.
---@param uniform Uniform
---@param ... MathValue|MathRef|table|lightuserdata # a vector
function bgfx.set_uniform_vector(uniform, ...) end

--- Returns set_uniform as a command for execute_setter, with the values copied in.
---@param uniform Uniform
---@param ... MathValue|MathRef|table|number # a vector, or a number for all four components
---@return string
function bgfx.set_uniform_command(uniform, ...) end

--- Returns set_uniform_matrix as a command.
---@param uniform Uniform
---@param ... MathValue|MathRef|table|lightuserdata # a matrix
---@return string
function bgfx.set_uniform_matrix_command(uniform, ...) end

--- Returns set_uniform_vector as a command.
---@param uniform Uniform
---@param ... MathValue|MathRef|table|lightuserdata # a vector
---@return string
function bgfx.set_uniform_vector_command(uniform, ...) end

--- Binds a texture to one of the 16 stages, and points a sampler uniform at it. Flags, if given, replace all the texture's own sampling flags.
---@param stage integer
---@param sampler Uniform
---@param texture Texture
---@param flags? string
function bgfx.set_texture(stage, sampler, texture, flags) end

--- Binds a whole buffer to a stage, as a storage buffer.
---@param stage integer
---@param buffer VertexBuffer|IndexBuffer|IndirectBuffer
---@param access "r"|"w"|"rw"
function bgfx.set_buffer(stage, buffer, access) end

--- Binds a mip level to a stage, as an image.
---@param stage integer
---@param texture Texture
---@param mip integer
---@param access "r"|"w"|"rw"
---@param format? string
function bgfx.set_image(stage, texture, mip, access, format) end

--- Returns set_texture as a command for execute_setter.
---@param stage integer
---@param sampler Uniform
---@param texture Texture
---@param flags? string
---@return string
function bgfx.set_texture_command(stage, sampler, texture, flags) end

--- Returns set_buffer as a command for execute_setter.
---@param stage integer
---@param buffer VertexBuffer|IndexBuffer|IndirectBuffer
---@param access "r"|"w"|"rw"
---@return string
function bgfx.set_buffer_command(stage, buffer, access) end

--- Runs commands that were joined with "..": all of them, or on an error none. Commands do not keep their resources alive.
---@param commands string
function bgfx.execute_setter(commands) end

--- Sets the model matrix of the next draw, and returns its slot in this frame's cache.
---@param model MathValue|MathRef|table|lightuserdata # a matrix
---@return integer slot
function bgfx.set_transform(model) end

--- Uses consecutive slots of this frame's cache as the array u_model.
---@param slot integer
---@param count? integer
function bgfx.set_transform_cached(slot, count) end

--- Reserves consecutive slots, all zero, and returns the first with a pointer that lasts until the next frame().
---@param count integer
---@return integer slot
---@return lightuserdata matrices # a pointer
function bgfx.alloc_transform_bulk(count) end

--- Copies matrices into reserved slots, starting offset slots after the pointer.
---@param target lightuserdata # a pointer
---@param source lightuserdata|MemoryBuffer|MathValue|MathRef|table|string
---@param count integer
---@param offset? integer
function bgfx.set_transform_bulk(target, source, count, offset) end

--- Records a draw of the pending state. Depth is only a value to sort by. Discard names what is reset afterwards, by default everything: b bindings, i index buffer, d instance data, s state and uniforms, t transform, v vertex streams.
---@param view integer
---@param program Program
---@param depth? integer
---@param discard? string
function bgfx.submit(view, program, depth, discard) end

--- Records count draws that differ only in their matrices: draw k, from 0, has stride of them from slot + k·stride on.
---@param view integer
---@param program Program
---@param slot integer
---@param count integer
---@param stride? integer
---@param depth? integer
function bgfx.multi_submit(view, program, slot, count, stride, depth) end

--- Resets draw state, as submit would, without drawing.
---@param groups? string
function bgfx.discard(groups) end

--- Is submit with the counts of one or more draws taken from a buffer.
---@param view integer
---@param program Program
---@param commands IndirectBuffer
---@param start? integer
---@param count? integer
---@param depth? integer
---@param discard? string
function bgfx.submit_indirect(view, program, commands, start, count, depth, discard) end

--- Is submit_indirect with the number of draws taken from a 32-bit word of an index buffer.
---@param view integer
---@param program Program
---@param commands IndirectBuffer
---@param start integer
---@param counts IndexBuffer
---@param word? integer
---@param most? integer
---@param depth? integer
---@param discard? string
function bgfx.submit_indirect_count(view, program, commands, start, counts, word, most, depth, discard) end

--- Runs a compute program over x·y·z groups, before the view's draws.
---@param view integer
---@param program Program
---@param x? integer
---@param y? integer
---@param z? integer
---@param discard? string
function bgfx.dispatch(view, program, x, y, z, discard) end

--- Is dispatch with the groups taken from a buffer.
---@param view integer
---@param program Program
---@param commands IndirectBuffer
---@param start? integer
---@param count? integer
---@param discard? string
function bgfx.dispatch_indirect(view, program, commands, start, count, discard) end

--- Makes a counter of visible samples.
---@return OcclusionQuery
function bgfx.create_occlusion_query() end

--- Is submit that also counts the samples that pass the depth and stencil tests. The count arrives with the second frame from now.
---@param view integer
---@param program Program
---@param query OcclusionQuery
---@param depth? integer
---@param discard? string
function bgfx.submit_occlusion_query(view, program, query, depth, discard) end

--- Makes the next draw happen only if visible says whether the query counted any samples. Without a result it counts as visible.
---@param query OcclusionQuery
---@param visible boolean
function bgfx.set_condition(query, visible) end

--- Returns the latest count, or nil and 0 before the first.
---@param query OcclusionQuery
---@return boolean? visible
---@return integer samples
function bgfx.get_result(query) end

--- Switches this state to explicit encoders, for good: from now on draw state can be set and submitted only between encoder_begin and encoder_end.
function bgfx.encoder_init() end

--- Opens an encoder, with fresh draw state and no pending uniforms.
function bgfx.encoder_begin() end

--- Closes the encoder. Its draws belong to the current frame.
function bgfx.encoder_end() end

--- Returns a token that stands for the encoder.
---@return lightuserdata
function bgfx.encoder_get() end

--- Blanks the debug text, and chooses cells of 8 by 16 pixels, or small ones of 8 by 8. The text shows under the debug flag T.
---@param attribute? integer
---@param small? boolean
function bgfx.dbg_text_clear(attribute, small) end

--- Writes bytes of code page 437 into one row. The attribute's low four bits are the colour and its high four the background; colour 0 is transparent.
---@param x integer
---@param y integer
---@param attribute integer
---@param text string
function bgfx.dbg_text_print(x, y, attribute, text) end

--- Writes a rectangle of cells, each a character and an attribute.
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@param cells MemoryBuffer|string
---@param pitch? integer
function bgfx.dbg_text_image(x, y, width, height, cells, pitch) end

--- A fixed number of bytes, which the renderer takes uncopied. #buf is its length, and tostring(buf) its bytes.
---@class MemoryBuffer
---@field [integer] any # a byte as an integer, from 1; assigning a string copies it in
---@operator len: integer
local MemoryBuffer = {}

--- Returns a view of each field of the records, indexed by record from 1.
---@param layout string # the encoding of one record, such as "fffd"
---@param pos? integer # a byte, from 1 (the default); negative counts from the end
---@param count? integer # how many records; by default the rest
---@return View ...
function MemoryBuffer:view(layout, pos, count) end

--- Returns the values of one record.
---@param layout string # the encoding of one record, such as "fffd"
---@param pos? integer # a byte, from 1 (the default); negative counts from the end
---@return number ...
function MemoryBuffer:read(layout, pos) end

--- Stores one record.
---@param layout string # the encoding of one record, such as "fffd"
---@param pos integer # a byte, from 1; negative counts from the end
---@param ... number
---@return integer next # the position after the bytes written
function MemoryBuffer:write(layout, pos, ...) end

--- Returns the values of records, as one flat list.
---@param layout string # the encoding of one record, such as "fffd"
---@param pos? integer # a byte, from 1 (the default); negative counts from the end
---@param count? integer # how many records; by default the rest
---@return number[]
function MemoryBuffer:to_table(layout, pos, count) end

--- Stores records from a list.
---@param layout string # the encoding of one record, such as "fffd"
---@param pos integer # a byte, from 1; negative counts from the end
---@param list number[] # the values, record after record
---@param first? integer # the first record to take, from 1
---@param count? integer # how many records; by default the rest
---@return integer next # the position after the bytes written
function MemoryBuffer:from_table(layout, pos, list, first, count) end

--- Repeats a byte, or a pattern of bytes, over a range.
---@param value integer|string|MemoryBuffer
---@param pos? integer # a byte, from 1 (the default); negative counts from the end
---@param size? integer # in bytes; by default the rest
function MemoryBuffer:fill(value, pos, size) end

--- Copies bytes in. The source may overlap the target.
---@param pos integer # a byte, from 1; negative counts from the end
---@param source MemoryBuffer|string
---@param source_pos? integer # the first byte to take
---@param size? integer # in bytes; by default the rest
---@return integer next # the position after the bytes written
function MemoryBuffer:copy(pos, source, source_pos, size) end

--- Returns a view of the same bytes.
---@param pos integer # a byte, from 1; negative counts from the end
---@param size? integer # in bytes; by default the rest
---@return MemoryBuffer
function MemoryBuffer:slice(pos, size) end

--- Returns a pointer, which keeps nothing alive.
---@param pos? integer # a byte, from 1 (the default); negative counts from the end
---@return lightuserdata
function MemoryBuffer:pointer(pos) end

--- Counts the handoffs of the buffer's storage that are not yet released.
---@return integer
function MemoryBuffer:refs() end

--- Tells whether the buffer can still be used.
---@return boolean
function MemoryBuffer:valid() end

--- Lets go early. The bytes are freed once the renderer has let go too.
function MemoryBuffer:close() end

--- Numbers of one type, in memory that the host owns. #view is how many.
---@class View
---@field [integer] number # an element, from 1; nil outside the view
---@operator len: integer
local View = {}

--- Tells whether the view can still be used.
---@return boolean
function View:valid() end

--- The attributes of a vertex. It never changes, and needs no destroy.
---@class VertexLayout
local VertexLayout = {}

--- Tells whether the object can still be used.
---@return boolean
function VertexLayout:valid() end

--- Is bgfx.vertex_layout_stride.
---@return integer
function VertexLayout:stride() end

--- Is bgfx.export_vertex_layout.
---@return table[]
function VertexLayout:export() end

--- Vertices and indices that last from alloc until the next frame(). Binding them with set, setV or setI uses them up.
---@class TransientBuffer
---@overload fun(vertex: integer, ...: number)
local TransientBuffer = {}

--- Tells whether the object can still be used.
---@return boolean
function TransientBuffer:valid() end

--- Allocates zeroed vertices. Earlier allocations of the frame stay intact.
---@param vertices integer
---@param layout VertexLayout
---@return lightuserdata vertices # a pointer
---@return lightuserdata indices # a pointer
function TransientBuffer:alloc(vertices, layout) end

--- Allocates 16-bit indices too.
---@param vertices integer
---@param indices integer
---@param layout? VertexLayout
---@return lightuserdata vertices # a pointer
---@return lightuserdata indices # a pointer
function TransientBuffer:alloc(vertices, indices, layout) end

--- Chooses the size of an index.
---@param vertices integer
---@param indices integer
---@param index32 boolean
---@param layout? VertexLayout
---@return lightuserdata vertices # a pointer
---@return lightuserdata indices # a pointer
function TransientBuffer:alloc(vertices, indices, index32, layout) end

--- Writes a vertex, from 0, with one argument for each field of the format.
---@param vertex integer
---@param ... number
function TransientBuffer:packV(vertex, ...) end

--- Writes all the indices.
---@param indices integer[]
function TransientBuffer:packI(indices) end

--- Copies bytes, from a vertex on.
---@param data MemoryBuffer|string
---@param start? integer
function TransientBuffer:updateV(data, start) end

--- Copies bytes, from an index on.
---@param data MemoryBuffer|string
---@param start? integer
function TransientBuffer:updateI(data, start) end

--- Binds whatever is allocated: the indices, and the vertices on stream 0.
function TransientBuffer:set() end

--- Binds a range of the vertices.
---@param stream integer
---@param start? integer
---@param count? integer
function TransientBuffer:setV(stream, start, count) end

--- Binds a range of the indices.
---@param start? integer
---@param count? integer
function TransientBuffer:setI(start, count) end

--- Raises an error: it calls a C function.
---@param f lightuserdata
---@param ... any
function TransientBuffer:apply(f, ...) end

--- Instance records that last from alloc until the next frame(). A shader's i_dataN is vector N of a record; a matrix takes four.
---@class InstanceBuffer
---@overload fun(record: integer, ...: MathValue|MathRef|table|number)
local InstanceBuffer = {}

--- Tells whether the object can still be used.
---@return boolean
function InstanceBuffer:valid() end

--- Allocates zeroed records.
---@param count integer
function InstanceBuffer:alloc(count) end

--- Writes a record, from 0: a matrix for each m, and a vector or four numbers for each v.
---@param record integer
---@param ... MathValue|MathRef|table|number # a vector, or a number for all four components
function InstanceBuffer:pack(record, ...) end

--- Binds the first records, by default all, for the next draw, and uses the allocation up.
---@param count? integer
function InstanceBuffer:set(count) end

--- Returns the format.
---@return string
function InstanceBuffer:format() end

--- Vertices on the device.
---@class VertexBuffer
local VertexBuffer = {}

--- Tells whether the object can still be used.
---@return boolean
function VertexBuffer:valid() end

--- Returns the number of vertices, indices or commands; bytes if it is typeless.
---@return integer
function VertexBuffer:count() end

--- Is bgfx.update.
---@param start integer
---@param data MemoryBuffer|string
function VertexBuffer:update(start, data) end

--- Is bgfx.set_name.
---@param name string
function VertexBuffer:set_name(name) end

--- Is bgfx.destroy.
function VertexBuffer:destroy() end

--- Indices on the device.
---@class IndexBuffer
local IndexBuffer = {}

--- Tells whether the object can still be used.
---@return boolean
function IndexBuffer:valid() end

--- Returns the number of vertices, indices or commands; bytes if it is typeless.
---@return integer
function IndexBuffer:count() end

--- Is bgfx.update.
---@param start integer
---@param data MemoryBuffer|string|integer[]
function IndexBuffer:update(start, data) end

--- Is bgfx.set_name.
---@param name string
function IndexBuffer:set_name(name) end

--- Is bgfx.destroy.
function IndexBuffer:destroy() end

--- Draw or dispatch commands, which a compute shader writes.
---@class IndirectBuffer
local IndirectBuffer = {}

--- Tells whether the object can still be used.
---@return boolean
function IndirectBuffer:valid() end

--- Returns the number of vertices, indices or commands; bytes if it is typeless.
---@return integer
function IndirectBuffer:count() end

--- Is bgfx.set_name.
---@param name string
function IndirectBuffer:set_name(name) end

--- Is bgfx.destroy.
function IndirectBuffer:destroy() end

--- Pixels on the device.
---@class Texture
local Texture = {}

--- Tells whether the object can still be used.
---@return boolean
function Texture:valid() end

--- Describes the texture as it is now.
---@return { format: string, storageSize: integer, width: integer, height: integer, depth: integer, numLayers: integer, numMips: integer, bitsPerpixel: integer, cubeMap: boolean }
function Texture:info() end

--- Is bgfx.read_texture.
---@param target MemoryBuffer
---@param mip? integer
---@return integer frame
function Texture:read(target, mip) end

--- Is bgfx.set_name.
---@param name string
function Texture:set_name(name) end

--- Is bgfx.destroy.
function Texture:destroy() end

--- Textures to draw into, or a further window.
---@class FrameBuffer
local FrameBuffer = {}

--- Tells whether the object can still be used.
---@return boolean
function FrameBuffer:valid() end

--- Is bgfx.get_texture.
---@param attachment? integer
---@return Texture
function FrameBuffer:texture(attachment) end

--- Returns the size in pixels.
---@return integer width
---@return integer height
function FrameBuffer:size() end

--- Is bgfx.set_name.
---@param name string
function FrameBuffer:set_name(name) end

--- Is bgfx.destroy.
function FrameBuffer:destroy() end

--- The source of one stage of a program.
---@class Shader
local Shader = {}

--- Tells whether the object can still be used.
---@return boolean
function Shader:valid() end

--- Is bgfx.get_shader_uniforms.
---@return Uniform[]?
function Shader:uniforms() end

--- Is bgfx.set_name.
---@param name string
function Shader:set_name(name) end

--- Is bgfx.destroy.
function Shader:destroy() end

--- Linked shaders.
---@class Program
local Program = {}

--- Tells whether the object can still be used.
---@return boolean
function Program:valid() end

--- Is bgfx.set_name.
---@param name string
function Program:set_name(name) end

--- Is bgfx.destroy.
function Program:destroy() end

--- A value that all programs share by its name.
---@class Uniform
local Uniform = {}

--- Tells whether the object can still be used.
---@return boolean
function Uniform:valid() end

--- Is bgfx.set_uniform.
---@param ... MathValue|MathRef|table|number # a vector, or a number for all four components
function Uniform:set(...) end

--- Is bgfx.get_uniform_info.
---@return string name
---@return string type
---@return integer count
function Uniform:info() end

--- Is bgfx.destroy.
function Uniform:destroy() end

--- A counter of the samples that a draw shows.
---@class OcclusionQuery
local OcclusionQuery = {}

--- Tells whether the object can still be used.
---@return boolean
function OcclusionQuery:valid() end

--- Is bgfx.get_result.
---@return boolean? visible
---@return integer samples
function OcclusionQuery:result() end

--- Is bgfx.set_name.
---@param name string
function OcclusionQuery:set_name(name) end

--- Is bgfx.destroy.
function OcclusionQuery:destroy() end

return bgfx
