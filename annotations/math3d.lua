---@meta math3d
-- Generated from luagfx's own tables. To renew a copy, delete it and run "luagfx init ." in the project.

--- Vectors, quaternions and matrices of float32. Space is left-handed, matrices are stored column by column and act on column vectors, and angles are in radians. A table may stand for a value: three or four numbers for a vector, and 16 numbers or {s =, r =, t =} for a matrix. It may have other keys, but not one such as scale in place of s. A matrix that moves things by more than 16,384, or that comes from a model, keeps double precision through mul, inverse and transform.
---@class math3d
---@field CINTERFACE any # a placeholder, for scripts written for lua-bgfx
---@field _COBJECT any # a placeholder, for scripts written for lua-bgfx
local math3d = {}

--- Returns a vector; w is 0 unless given.
---@param x number
---@param y number
---@param z number
---@param w? number
---@return MathValue # a vector
function math3d.vector(x, y, z, w) end

--- Returns (0, 0, 0, 1).
---@return MathValue # a vector
function math3d.vector() end

--- Returns v, with another w if that is given. A list of three numbers has w = 1.
---@param v MathValue|MathRef|table|lightuserdata # a vector
---@param w? number
---@return MathValue # a vector
function math3d.vector(v, w) end

--- Reads four float32.
---@param bytes string
---@return MathValue # a vector
function math3d.vector(bytes) end

--- Returns a matrix: the identity, that of a quaternion, 16 numbers column by column, or {s =, r =, t =}, which scales, then rotates, then translates.
---@param m? MathValue|MathRef|table|lightuserdata # a matrix
---@return MathValue # a matrix
function math3d.matrix(m) end

--- Joins four columns.
---@param c1 MathValue|MathRef|table|lightuserdata # a vector
---@param c2 MathValue|MathRef|table|lightuserdata # a vector
---@param c3 MathValue|MathRef|table|lightuserdata # a vector
---@param c4 MathValue|MathRef|table|lightuserdata # a vector
---@return MathValue # a matrix
function math3d.matrix(c1, c2, c3, c4) end

--- Takes 16 numbers, column by column.
---@param ... number
---@return MathValue # a matrix
function math3d.matrix(...) end

--- Reads 16 float32.
---@param bytes string
---@return MathValue # a matrix
function math3d.matrix(bytes) end

--- Returns a quaternion: the identity, a matrix's rotation, four components, {axis =, r =}, or three Euler angles, which turn about x, then y, then z.
---@param q? MathValue|MathRef|table # a quaternion
---@return MathValue # a quaternion
function math3d.quaternion(q) end

--- Takes the components.
---@param x number
---@param y number
---@param z number
---@param w number
---@return MathValue # a quaternion
function math3d.quaternion(x, y, z, w) end

--- Returns the shortest rotation from one direction to another.
---@param from MathValue|MathRef|table|lightuserdata # a vector
---@param to MathValue|MathRef|table|lightuserdata # a vector
---@return MathValue # a quaternion
function math3d.quaternion(from, to) end

--- Reads four float32.
---@param bytes string
---@return MathValue # a quaternion
function math3d.quaternion(bytes) end

--- Returns a new ref, which holds the value or null.
---@param value? MathValue|MathRef|table
---@return MathRef
function math3d.ref(value) end

--- Returns a vector for 4 letters and numbers, or a matrix for 16. The letter f stores a float32, and d the low 32 bits of an integer as they are.
---@param format string
---@param ... number
---@return MathValue
function math3d.pack(format, ...) end

--- Returns a value of a kind: the one given, or else the identity or the empty box.
---@param kind "v4"|"mat"|"quat"|"aabb"|"null"
---@param value? MathValue|MathRef|table
---@return MathValue
function math3d.constant(kind, value) end

--- Takes the kind from the table's field type.
---@param value table
---@return MathValue
function math3d.constant(value) end

--- Returns an array of a kind.
---@param kind "v4"|"mat"|"quat"
---@param elements MathValue|MathRef|table|string # an array value, a list, or a string of float32
---@return MathValue # an array
function math3d.constant_array(kind, elements) end

--- Returns the 4 or 16 numbers, with the kind in the field type, or nil for null. An array gives its first element.
---@param v MathValue|MathRef|table
---@return table
function math3d.totable(v) end

--- Is totable without the field type.
---@param v MathValue|MathRef|table
---@return number[]
function math3d.tovalue(v) end

--- Describes a value, as in tVEC4 (1.0,2.0,3.0,0.0).
---@param v MathValue|MathRef|table
---@return string
function math3d.tostring(v) end

--- Returns all the elements as little-endian float32.
---@param v MathValue|MathRef|table
---@return string
function math3d.serialize(v) end

--- Returns a read-only pointer to the floats.
---@param v MathValue|MathRef|table
---@return lightuserdata # a pointer
function math3d.value_ptr(v) end

--- Returns components 1 to 4, or those columns of a matrix.
---@param v MathValue|MathRef|table
---@param ... integer
---@return any ...
function math3d.index(v, ...) end

--- Returns a copy with the components, or columns, from i on replaced.
---@param v MathValue|MathRef|table
---@param i integer
---@param ... MathValue|MathRef|table|number # a vector, or a number for all four components
---@return MathValue
function math3d.set_index(v, i, ...) end

--- Returns a copy with the columns that are given replaced.
---@param m MathValue|MathRef|table|lightuserdata # a matrix
---@param c1? MathValue|MathRef|table|lightuserdata # a vector
---@param c2? MathValue|MathRef|table|lightuserdata # a vector
---@param c3? MathValue|MathRef|table|lightuserdata # a vector
---@param c4? MathValue|MathRef|table|lightuserdata # a vector
---@return MathValue # a matrix
function math3d.set_columns(m, c1, c2, c3, c4) end

--- Tells whether two values are of one kind and differ nowhere by more than epsilon, 1e-5 by default. A vector's w does not count.
---@param a MathValue|MathRef|table
---@param b MathValue|MathRef|table
---@param epsilon? number
---@return boolean
function math3d.isequal(a, b, epsilon) end

--- Tells whether v is a value or a ref that can be used.
---@param v any
---@return boolean
function math3d.isvalid(v) end

--- Multiplies two matrices or two quaternions, so that b applies first, or two vectors component by component.
---@param a MathValue|MathRef|table
---@param b MathValue|MathRef|table
---@return MathValue
function math3d.mul(a, b) end

--- Scales all four components.
---@param a MathValue|MathRef|table|number # a vector, or a number for all four components
---@param b MathValue|MathRef|table|number # a vector, or a number for all four components
---@return MathValue # a vector
function math3d.mul(a, b) end

--- Adds all four components.
---@param a MathValue|MathRef|table|number # a vector, or a number for all four components
---@param b MathValue|MathRef|table|number # a vector, or a number for all four components
---@param ... MathValue|MathRef|table|number # a vector, or a number for all four components
---@return MathValue # a vector
function math3d.add(a, b, ...) end

--- Subtracts all four components.
---@param a MathValue|MathRef|table|number # a vector, or a number for all four components
---@param b MathValue|MathRef|table|number # a vector, or a number for all four components
---@return MathValue # a vector
function math3d.sub(a, b) end

--- Returns a·b + c, component by component.
---@param a MathValue|MathRef|table|number # a vector, or a number for all four components
---@param b MathValue|MathRef|table|number # a vector, or a number for all four components
---@param c MathValue|MathRef|table|number # a vector, or a number for all four components
---@return MathValue # a vector
function math3d.muladd(a, b, c) end

--- Returns the dot product of x, y and z.
---@param a MathValue|MathRef|table|lightuserdata # a vector
---@param b MathValue|MathRef|table|lightuserdata # a vector
---@return number
function math3d.dot(a, b) end

--- Returns the cross product, with w = 0.
---@param a MathValue|MathRef|table|lightuserdata # a vector
---@param b MathValue|MathRef|table|lightuserdata # a vector
---@return MathValue # a vector
function math3d.cross(a, b) end

--- Returns the length of x, y and z, or the distance to the other.
---@param v MathValue|MathRef|table|lightuserdata # a vector
---@param other? MathValue|MathRef|table|lightuserdata # a vector
---@return number
function math3d.length(v, other) end

--- Scales a vector's x, y and z, or all of a quaternion, to length 1. A zero vector stays zero, and a zero quaternion becomes the identity.
---@param v MathValue|MathRef|table
---@return MathValue
function math3d.normalize(v) end

--- Rounds each component down.
---@param v MathValue|MathRef|table|lightuserdata # a vector
---@return MathValue # a vector
function math3d.floor(v) end

--- Rounds each component up.
---@param v MathValue|MathRef|table|lightuserdata # a vector
---@return MathValue # a vector
function math3d.ceil(v) end

--- Drops the sign of each component.
---@param v MathValue|MathRef|table|lightuserdata # a vector
---@return MathValue # a vector
function math3d.vec_abs(v) end

--- Returns 1/x, 1/y and 1/z, and keeps w.
---@param v MathValue|MathRef|table|lightuserdata # a vector
---@return MathValue # a vector
function math3d.reciprocal(v) end

--- Returns the smaller of each component. A third argument makes w 0.
---@param a MathValue|MathRef|table|lightuserdata # a vector
---@param b MathValue|MathRef|table|lightuserdata # a vector
---@param xyz? any
---@return MathValue # a vector
function math3d.min(a, b, xyz) end

--- Returns the larger of each component. A third argument makes w 0.
---@param a MathValue|MathRef|table|lightuserdata # a vector
---@param b MathValue|MathRef|table|lightuserdata # a vector
---@param xyz? any
---@return MathValue # a vector
function math3d.max(a, b, xyz) end

--- Returns the smallest component. A second argument leaves w out.
---@param v MathValue|MathRef|table|lightuserdata # a vector
---@param xyz? any
---@return number
function math3d.vec_min(v, xyz) end

--- Returns the largest component. A second argument leaves w out.
---@param v MathValue|MathRef|table|lightuserdata # a vector
---@param xyz? any
---@return number
function math3d.vec_max(v, xyz) end

--- Raises the base, e by default, to each component.
---@param v MathValue|MathRef|table|lightuserdata # a vector
---@param base? number
---@return MathValue # a vector
function math3d.pow(v, base) end

--- Returns the logarithm of each component, to the base e by default.
---@param v MathValue|MathRef|table|lightuserdata # a vector
---@param base? number
---@return MathValue # a vector
function math3d.log(v, base) end

--- Goes in a straight line from a, at t = 0, to b. Both are vectors, or both quaternions, which are not normalized again.
---@param a MathValue|MathRef|table
---@param b MathValue|MathRef|table
---@param t number
---@return MathValue
function math3d.lerp(a, b, t) end

--- Applies a matrix or a quaternion to a vector with the given w: 1 for a point, 0 for a direction, nil for its own.
---@param m MathValue|MathRef|table
---@param v MathValue|MathRef|table|lightuserdata # a vector
---@param w number|nil
---@return MathValue # a vector
function math3d.transform(m, v, w) end

--- Applies a matrix to a point, and divides by the magnitude of w.
---@param m MathValue|MathRef|table|lightuserdata # a matrix
---@param point MathValue|MathRef|table|lightuserdata # a vector
---@return MathValue # a vector
function math3d.transformH(m, point) end

--- Inverts a matrix or a quaternion, or negates a vector's x, y and z. A singular matrix gives NaNs, with one warning.
---@param x MathValue|MathRef|table
---@return MathValue
function math3d.inverse(x) end

--- Inverts a matrix that only rotates and translates.
---@param m MathValue|MathRef|table|lightuserdata # a matrix
---@return MathValue # a matrix
function math3d.inverse_fast(m) end

--- Exchanges rows and columns.
---@param m MathValue|MathRef|table|lightuserdata # a matrix
---@return MathValue # a matrix
function math3d.transpose(m) end

--- Takes a matrix apart.
---@param m MathValue|MathRef|table|lightuserdata # a matrix
---@return MathValue scale # a vector
---@return MathValue rotation # a quaternion
---@return MathValue translation # a vector
function math3d.srt(m) end

--- Returns the view matrix of a camera that looks at a point, or along +z if it is at that point. Up is +y by default. Where up lies along the view, the frame is that of base_axes.
---@param eye MathValue|MathRef|table|lightuserdata # a vector
---@param at MathValue|MathRef|table|lightuserdata # a vector
---@param up? MathValue|MathRef|table|lightuserdata # a vector
---@return MathValue # a matrix
function math3d.lookat(eye, at, up) end

--- Returns the view matrix of a camera that looks in a direction.
---@param eye MathValue|MathRef|table|lightuserdata # a vector
---@param direction MathValue|MathRef|table|lightuserdata # a vector
---@param up? MathValue|MathRef|table|lightuserdata # a vector
---@return MathValue # a matrix
function math3d.lookto(eye, direction, up) end

--- Returns a projection between the distances n = 0.1 and f = 100: by a vertical fov in degrees and an aspect, or else by the window l, r, b, t, which is orthographic with ortho. A misspelt field and an empty range are errors.
---@param frustum { fov?: number, aspect?: number, n?: number, f?: number, l?: number, r?: number, b?: number, t?: number, ortho?: boolean }
---@param invert_z? boolean
---@param infinite_far? boolean
---@return MathValue # a matrix
function math3d.projmat(frustum, invert_z, infinite_far) end

--- Turns from a to b at a steady rate, along the shorter arc.
---@param a MathValue|MathRef|table # a quaternion
---@param b MathValue|MathRef|table # a quaternion
---@param t number
---@return MathValue # a quaternion
function math3d.slerp(a, b, t) end

--- Returns the shortest rotation from one direction to another.
---@param from MathValue|MathRef|table|lightuserdata # a vector
---@param to MathValue|MathRef|table|lightuserdata # a vector
---@return MathValue # a quaternion
function math3d.vectors_quat(from, to) end

--- Returns where a quaternion or a matrix takes +z.
---@param rotation MathValue|MathRef|table
---@return MathValue # a vector
function math3d.todirection(rotation) end

--- Returns where a matrix takes +z.
---@param m MathValue|MathRef|table|lightuserdata # a matrix
---@return MathValue # a vector
function math3d.forward_dir(m) end

--- Returns the rotation from +z to a vector, or that of a matrix.
---@param x MathValue|MathRef|table
---@return MathValue # a quaternion
function math3d.torotation(x) end

--- Returns the unit vectors that complete a frame.
---@param forward MathValue|MathRef|table|lightuserdata # a vector
---@return MathValue up # a vector
---@return MathValue right # a vector
function math3d.base_axes(forward) end

--- Returns angles that turn about z, then x, then y. That is not the order in which quaternion reads them.
---@param q MathValue|MathRef|table # a quaternion
---@return MathValue # a vector
function math3d.quat2euler(q) end

--- Returns the angles that turn +z into a direction.
---@param direction MathValue|MathRef|table|lightuserdata # a vector
---@return number pitch
---@return number yaw
function math3d.dir2radian(direction) end

--- Returns an array of vectors.
---@param elements MathValue|MathRef|table|string # an array value, a list, or a string of float32
---@return MathValue # an array
function math3d.array_vector(elements) end

--- Returns an array of quaternions.
---@param elements MathValue|MathRef|table|string # an array value, a list, or a string of float32
---@return MathValue # an array
function math3d.array_quat(elements) end

--- Returns an array of matrices.
---@param elements MathValue|MathRef|table|string # an array value, a list, or a string of float32
---@return MathValue # an array
function math3d.array_matrix(elements) end

--- Returns an array that aliases the matrices at a pointer, starting offset matrices after it.
---@param pointer lightuserdata # a pointer
---@param count integer
---@param offset? integer
---@return MathValue # an array
function math3d.array_matrix_ref(pointer, count, offset) end

--- Returns the number of elements; a plain value has one.
---@param a MathValue|MathRef|table
---@return integer
function math3d.array_size(a) end

--- Returns element i, from 1.
---@param a MathValue|MathRef|table
---@param i integer
---@return MathValue
function math3d.array_index(a, i) end

--- Multiplies matrices: one by each of an array, or two arrays pair by pair as far as the shorter goes. The products go into out, from array_matrix_ref, if it is given.
---@param a MathValue|MathRef|table|string # an array value, a list, or a string of float32
---@param b MathValue|MathRef|table|string # an array value, a list, or a string of float32
---@param out? MathValue # an array
---@return MathValue # an array
function math3d.mul_array(a, b, out) end

--- Returns a box along the axes, which is an array of two vectors. As an argument, a list of six numbers is a box too.
---@param min MathValue|MathRef|table|lightuserdata # a vector
---@param max MathValue|MathRef|table|lightuserdata # a vector
---@return MathValue # a box
function math3d.aabb(min, max) end

--- Returns the empty box.
---@return MathValue # a box
function math3d.aabb() end

--- Returns the box around the points.
---@param points MathValue|MathRef|table|string # an array value, a list, or a string of float32
---@return MathValue # a box
function math3d.aabb(points) end

--- Returns the box around the points, transformed first if there is a matrix.
---@param points MathValue|MathRef|table|string # an array value, a list, or a string of float32
---@param m? MathValue|MathRef|table|lightuserdata # a matrix
---@return MathValue # a box
function math3d.minmax(points, m) end

--- Returns the box around eight points.
---@param corners MathValue|MathRef|table|string # an array value, a list, or a string of float32
---@return MathValue # a box
function math3d.points_aabb(corners) end

--- Returns the mean of eight points.
---@param corners MathValue|MathRef|table|string # an array value, a list, or a string of float32
---@return MathValue # a vector
function math3d.points_center(corners) end

--- Tells whether the box holds any point.
---@param b MathValue|MathRef|table # a box
---@return boolean
function math3d.aabb_isvalid(b) end

--- Returns the box around both.
---@param a MathValue|MathRef|table # a box
---@param b MathValue|MathRef|table # a box
---@return MathValue # a box
function math3d.aabb_merge(a, b) end

--- Returns the overlap, which is not valid if there is none.
---@param a MathValue|MathRef|table # a box
---@param b MathValue|MathRef|table # a box
---@return MathValue # a box
function math3d.aabb_intersection(a, b) end

--- Returns the box grown on both sides.
---@param b MathValue|MathRef|table # a box
---@param by MathValue|MathRef|table|lightuserdata # a vector
---@return MathValue # a box
function math3d.aabb_expand(b, by) end

--- Returns the box around b and the points.
---@param b MathValue|MathRef|table # a box
---@param ... MathValue|MathRef|table|string # an array value, a list, or a string of float32
---@return MathValue # a box
function math3d.aabb_append(b, ...) end

--- Returns the box around b under m·m2, or nil without b, and that product.
---@param m? MathValue|MathRef|table|lightuserdata # a matrix
---@param b? MathValue|MathRef|table # a box
---@param m2? MathValue|MathRef|table|lightuserdata # a matrix
---@return MathValue box # a box
---@return MathValue matrix # a matrix
function math3d.aabb_transform(m, b, m2) end

--- Returns the middle and half the size.
---@param b MathValue|MathRef|table # a box
---@return MathValue center # a vector
---@return MathValue extents # a vector
function math3d.aabb_center_extents(b) end

--- Returns the eight corners: y varies fastest, then x, then z.
---@param b MathValue|MathRef|table # a box
---@return MathValue # an array
function math3d.aabb_points(b) end

--- Returns the six faces, facing inwards: left, right, bottom, top, near, far.
---@param b MathValue|MathRef|table # a box
---@return MathValue # an array
function math3d.aabb_planes(b) end

--- Returns 1 for a point inside, -1 outside, and 0 on the surface.
---@param b MathValue|MathRef|table # a box
---@param point MathValue|MathRef|table|lightuserdata # a vector
---@return integer
function math3d.aabb_test_point(b, point) end

--- Returns 1 for a box in front of a plane, -1 behind, and 0 across it.
---@param b MathValue|MathRef|table # a box
---@param plane MathValue|MathRef|table|lightuserdata # a vector
---@return integer
function math3d.aabb_intersect_plane(b, plane) end

--- Returns the plane through a point.
---@param normal MathValue|MathRef|table|lightuserdata # a vector
---@param point MathValue|MathRef|table|lightuserdata # a vector
---@return MathValue # a vector
function math3d.plane(normal, point) end

--- Returns the plane at a distance from the origin.
---@param normal MathValue|MathRef|table|lightuserdata # a vector
---@param distance number
---@return MathValue # a vector
function math3d.plane(normal, distance) end

--- Returns the signed distance from the plane.
---@param point MathValue|MathRef|table|lightuserdata # a vector
---@param plane MathValue|MathRef|table|lightuserdata # a vector
---@return number
function math3d.point2plane(point, plane) end

--- Returns 1 for a point in front, -1 behind, and 0 within 1e-6.
---@param plane MathValue|MathRef|table|lightuserdata # a vector
---@param point MathValue|MathRef|table|lightuserdata # a vector
---@return integer
function math3d.plane_test_point(plane, point) end

--- Returns the six normalized planes of what a projection shows, facing inwards: left, right, bottom, top, near, far.
---@param m MathValue|MathRef|table|lightuserdata # a matrix
---@return MathValue # an array
function math3d.frustum_planes(m) end

--- Returns the eight corners of what a projection shows between two clip depths: y varies fastest, then x, then z.
---@param m MathValue|MathRef|table|lightuserdata # a matrix
---@param znear? number
---@param zfar? number
---@return MathValue # an array
function math3d.frustum_points(m, znear, zfar) end

--- Returns 1 for a point inside, -1 outside, and 0 on the surface.
---@param planes MathValue|MathRef|table|string # an array value, a list, or a string of float32
---@param point MathValue|MathRef|table|lightuserdata # a vector
---@return integer
function math3d.frustum_test_point(planes, point) end

--- Returns 1 for a box inside, -1 for one wholly behind a plane, and otherwise 0.
---@param planes MathValue|MathRef|table|string # an array value, a list, or a string of float32
---@param b MathValue|MathRef|table # a box
---@return integer
function math3d.frustum_intersect_aabb(planes, b) end

--- Returns the positions in the list of the boxes that may show or, with hidden, of the others.
---@param planes MathValue|MathRef|table|string # an array value, a list, or a string of float32
---@param boxes table
---@param hidden? boolean
---@return integer[]
function math3d.frustum_intersect_aabb_list(planes, boxes, hidden) end

--- Returns the corners of the volume that a projection and a box share, or null.
---@param m MathValue|MathRef|table|lightuserdata # a matrix
---@param b MathValue|MathRef|table # a box
---@return MathValue # an array
function math3d.frustum_aabb_intersect_points(m, b) end

--- Returns the t at which origin + t·direction is on the plane, and on request that point. A parallel ray gives no values.
---@param origin MathValue|MathRef|table|lightuserdata # a vector
---@param direction MathValue|MathRef|table|lightuserdata # a vector
---@param plane MathValue|MathRef|table|lightuserdata # a vector
---@param with_point? boolean
---@return number? t
---@return MathValue? point # a vector
function math3d.plane_ray(origin, direction, plane, with_point) end

--- Tells whether and where the ray's line meets a triangle, from either side; t may be negative.
---@param origin MathValue|MathRef|table|lightuserdata # a vector
---@param direction MathValue|MathRef|table|lightuserdata # a vector
---@param a MathValue|MathRef|table|lightuserdata # a vector
---@param b MathValue|MathRef|table|lightuserdata # a vector
---@param c MathValue|MathRef|table|lightuserdata # a vector
---@return boolean hit
---@return number? t
function math3d.triangle_ray(origin, direction, a, b, c) end

--- Returns the one or two points where the ray, for t from 0 to 1, crosses the surface of eight corners, or null.
---@param origin MathValue|MathRef|table|lightuserdata # a vector
---@param direction MathValue|MathRef|table|lightuserdata # a vector
---@param corners MathValue|MathRef|table|string # an array value, a list, or a string of float32
---@return MathValue # an array
function math3d.box_ray(origin, direction, corners) end

--- Returns the ray under a pixel, counted from the top left of a view of that size. It starts at the eye, or for an orthographic projection in the eye's plane, and its direction has length 1.
---@param view MathValue|MathRef|table|lightuserdata # a matrix
---@param projection MathValue|MathRef|table|lightuserdata # a matrix
---@param x number
---@param y number
---@param width number
---@param height number
---@return MathValue origin # a vector
---@return MathValue direction # a vector
function math3d.screen_ray(view, projection, x, y, width, height) end

--- Returns the pixel at which a point shows and how far in front of the eye it is, or nil if it is behind the eye.
---@param view MathValue|MathRef|table|lightuserdata # a matrix
---@param projection MathValue|MathRef|table|lightuserdata # a matrix
---@param point MathValue|MathRef|table|lightuserdata # a vector
---@param width number
---@param height number
---@return number? x
---@return number? y
---@return number? depth
function math3d.to_screen(view, projection, point, width, height) end

--- Chooses clip depths from -1 to 1, as OpenGL has them, instead of 0 to 1.
---@param on boolean
function math3d.set_homogeneous_depth(on) end

--- Tells whether clip depths run from -1 to 1.
---@return boolean
function math3d.get_homogeneous_depth() end

--- Sets a flag for scripts to read. It changes no result.
---@param on boolean
function math3d.set_origin_bottom_left(on) end

--- Returns that flag.
---@return boolean
function math3d.get_origin_bottom_left() end

--- Returns another instance of the module, with flags of its own.
---@param pages? integer
---@return table
function math3d.new(pages) end

--- Does nothing: values never expire.
function math3d.reset() end

--- Returns v, which needs no pinning.
---@param v MathValue|MathRef|table
---@return MathValue
function math3d.mark(v) end

--- Returns v.
---@param v MathValue|MathRef|table
---@return MathValue
function math3d.mark_clone(v) end

--- Returns v.
---@param v MathValue|MathRef|table
---@return MathValue
function math3d.live(v) end

--- Does nothing.
---@param v? MathValue|MathRef|table
function math3d.unmark(v) end

--- Is vector.
---@param ... any
---@return MathValue # a vector
function math3d.marked_vector(...) end

--- Is matrix.
---@param ... any
---@return MathValue # a matrix
function math3d.marked_matrix(...) end

--- Is quaternion.
---@param ... any
---@return MathValue # a quaternion
function math3d.marked_quat(...) end

--- Is aabb.
---@param ... any
---@return MathValue # a box
function math3d.marked_aabb(...) end

--- Returns 0.
---@return integer
function math3d.checkpoint() end

--- Does nothing.
---@param checkpoint integer
function math3d.recover(checkpoint) end

--- Returns 0.
---@return integer
function math3d.stacksize() end

--- Returns 0 for each counter of the pools.
---@param counter string
---@return integer
function math3d.info(counter) end

--- Returns an empty table.
---@return table
function math3d.marked_list() end

--- A vector, quaternion or matrix, an array of one of those, or null. It never changes, and is collected like any value. The first three have the operators + - * / == and #, and tostring shows their numbers.
---@class MathValue
---@field [string] any # The component x, y, z or w of a vector or a quaternion, or a swizzle such as xz or xyz1: a vector of those, and then zeros.
---@operator add(MathValue|MathRef|table|number): MathValue
---@operator sub(MathValue|MathRef|table|number): MathValue
---@operator mul(MathValue|MathRef|table|number): MathValue
---@operator div(MathValue|MathRef|table|number): MathValue
---@operator unm: MathValue
---@operator len: number

--- A cell that holds one math3d value, and stands for it wherever a value is accepted. It has their operators and fields, and those fields can be assigned. Of its own fields' names, only the first letter counts.
---@class MathRef
---@field v any # Reads as a new table of the numbers, or nil for null. Assigning makes the ref hold a vector.
---@field m any # Assigning makes the ref hold a matrix.
---@field q any # Assigning makes the ref hold a quaternion.
---@field i MathValue # The value held.
---@field s any # The scale of a matrix, as a value.
---@field r any # The rotation of a matrix, as a value.
---@field t any # The translation of a matrix, as a value.
---@field p lightuserdata # A pointer to the floats as they are now.
---@field [integer] any # Component 1 to 4, or that column of a matrix.
---@field [string] any # The component x, y, z or w of a vector or a quaternion, or a swizzle such as xz or xyz1: a vector of those, and then zeros.
---@operator add(MathValue|MathRef|table|number): MathValue
---@operator sub(MathValue|MathRef|table|number): MathValue
---@operator mul(MathValue|MathRef|table|number): MathValue
---@operator div(MathValue|MathRef|table|number): MathValue
---@operator unm: MathValue
---@operator len: number
---@overload fun(...: number): MathRef
local MathRef = {}

--- Tells whether the object can still be used.
---@return boolean
function MathRef:valid() end

--- Overwrites the leading components.
---@param ... number
---@return MathRef
function MathRef:pack(...) end

--- Returns all the components.
---@return number ...
function MathRef:unpack() end

return math3d
