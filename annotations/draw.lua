---@meta draw
-- Generated from luagfx's own tables. To renew a copy, delete it and run "luagfx init ." in the project.

--- Shapes, images and text, and lines and labels in the 3D scene, with no shader to write. Positions are pixels from the view's top left, angles are radians clockwise, and colours are 0xRRGGBBAA. What is drawn shows in the order made, over all else in its view.
---@class draw
local draw = {}

--- Draws UTF-8 text with its top left at x, y, and returns its size. It is white and 16 pixels to the em by default. With a width it is wrapped and aligned in a box that wide; without, align and valign say which point of it is at x, y. Spacing multiplies the distance between lines.
---@param view integer
---@param text string|number
---@param x number
---@param y number
---@param options? { font?: Font, size?: number, color?: integer, width?: number, align?: "left"|"center"|"right", valign?: "top"|"middle"|"bottom"|"baseline", spacing?: number }
---@return number width
---@return number height
function draw.text(view, text, x, y, options) end

--- Reads a TrueType, OpenType or WOFF font, or without contents returns the built-in one. A character that it lacks comes from the first fallback that has it, or else from the built-in font. The index, from 1, picks a font of a collection.
---@param contents? MemoryBuffer|string
---@param fallbacks? Font[]
---@param index? integer
---@return Font
function draw.font(contents, fallbacks, index) end

--- Fills a rectangle, with corners rounded by the radius. With an outline, it fills only that far in from the edge.
---@param view integer
---@param x number
---@param y number
---@param width number
---@param height number
---@param color? integer
---@param radius? number
---@param outline? number
function draw.rect(view, x, y, width, height, color, radius, outline) end

--- Fills a circle around x, y. With an outline, it fills only that far in from the edge.
---@param view integer
---@param x number
---@param y number
---@param radius number
---@param color? integer
---@param outline? number
function draw.circle(view, x, y, radius, color, outline) end

--- Draws a line with round ends, 1 wide by default.
---@param view integer
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param color? integer
---@param width? number
function draw.line(view, x1, y1, x2, y2, color, width) end

--- Returns an empty path, for fill and stroke.
---@return Path
function draw.path() end

--- Fills a path, or the polygon of a list x1, y1, x2, y2…. A contour inside another makes a hole if it winds the other way.
---@param view integer
---@param path Path|number[]
---@param color? integer
function draw.fill(view, path, color) end

--- Draws a line with round ends and joins along a path, or through a list x1, y1, x2, y2….
---@param view integer
---@param path Path|number[]
---@param color? integer
---@param width? number
function draw.stroke(view, path, color, width) end

--- Draws a texture or a region with its top left at x, y, multiplied by the colour and turned about its centre. A missing width or height keeps its proportions, and a negative one mirrors it.
---@param view integer
---@param image Texture|Region
---@param x number
---@param y number
---@param width? number
---@param height? number
---@param color? integer
---@param angle? number
function draw.image(view, image, x, y, width, height, color, angle) end

--- Is image for each record of a buffer, or for the first count. Fields names a record's four-byte parts in order, "x y" by default: the floats x, y, width, height and angle, the integer color, and _ for any other.
---@param view integer
---@param image Texture|Region
---@param records MemoryBuffer|string
---@param fields? string
---@param count? integer
function draw.images(view, image, records, fields, count) end

--- Returns a part of a texture, such as one sprite of a sheet. One that reaches past the edge repeats the texture.
---@param texture Texture
---@param x number
---@param y number
---@param width number
---@param height number
---@return Region
function draw.region(texture, x, y, width, height) end

--- Saves the view's transform, clip, blend and on_top, which all start anew in each frame.
---@param view integer
function draw.push(view) end

--- Restores what the latest push saved.
---@param view integer
function draw.pop(view) end

--- Moves the origin of what follows.
---@param view integer
---@param x number
---@param y number
function draw.translate(view, x, y) end

--- Turns what follows about the origin.
---@param view integer
---@param angle number
function draw.rotate(view, angle) end

--- Stretches what follows; y defaults to x. Text and edges stay sharp.
---@param view integer
---@param x number
---@param y? number
function draw.scale(view, x, y) end

--- Narrows what follows to a rectangle, until a pop. Under a rotation it is the upright box around that.
---@param view integer
---@param x number
---@param y number
---@param width number
---@param height number
function draw.clip(view, x, y, width, height) end

--- Says whether what follows covers the picture, or adds to it as light does.
---@param view integer
---@param mode "alpha"|"add"
function draw.blend(view, mode) end

--- Says whether the 3D lines and labels that follow show through the scene.
---@param view integer
---@param on_top boolean
function draw.on_top(view, on_top) end

--- Returns the point that the transform draws at a pixel of the view, such as the one under the mouse.
---@param view integer
---@param x number
---@param y number
---@return number x
---@return number y
function draw.point(view, x, y) end

--- Draws a line in the scene, through the view's camera. Its width is in pixels, 1 by default.
---@param view integer
---@param from MathValue|MathRef|table|lightuserdata # a vector
---@param to MathValue|MathRef|table|lightuserdata # a vector
---@param color? integer
---@param width? number
function draw.line3d(view, from, to, color, width) end

--- Draws the edges of a box in the scene.
---@param view integer
---@param min MathValue|MathRef|table|lightuserdata # a vector
---@param max MathValue|MathRef|table|lightuserdata # a vector
---@param color? integer
---@param transform? MathValue|MathRef|table|lightuserdata # a matrix
function draw.box(view, min, max, color, transform) end

--- Draws x in red, y in green and z in blue, 1 long by default.
---@param view integer
---@param length? number
---@param transform? MathValue|MathRef|table|lightuserdata # a matrix
function draw.axes(view, length, transform) end

--- Draws a grid around the origin of the plane y = 0: 10 by 10 cells of size 1 by default.
---@param view integer
---@param cells? integer
---@param step? number
---@param color? integer
---@param transform? MathValue|MathRef|table|lightuserdata # a matrix
function draw.grid(view, cells, step, color, transform) end

--- Draws text at a point of the scene, facing the camera and as large at any distance. By default it is centred above the point.
---@param view integer
---@param text string|number
---@param position MathValue|MathRef|table|lightuserdata # a vector
---@param options? { font?: Font, size?: number, color?: integer, width?: number, align?: "left"|"center"|"right", valign?: "top"|"middle"|"bottom"|"baseline", spacing?: number }
function draw.label(view, text, position, options) end

--- Glyphs of any size. A font needs no renderer.
---@class Font
local Font = {}

--- Tells whether the object can still be used.
---@return boolean
function Font:valid() end

--- Returns the size of text as it would be drawn, at 16 pixels to the em by default, and wrapped if there is a width.
---@param text string|number
---@param size? number
---@param width? number
---@return number width
---@return number height
function Font:measure(text, size, width) end

--- Lines and curves, in one or more contours. Each method returns the path.
---@class Path
local Path = {}

--- Tells whether the object can still be used.
---@return boolean
function Path:valid() end

--- Begins a contour.
---@param x number
---@param y number
---@return Path
function Path:move(x, y) end

--- Adds a straight line.
---@param x number
---@param y number
---@return Path
function Path:line(x, y) end

--- Adds a Bézier curve with one control point.
---@param cx number
---@param cy number
---@param x number
---@param y number
---@return Path
function Path:quadratic(cx, cy, x, y) end

--- Adds a Bézier curve with two.
---@param cx1 number
---@param cy1 number
---@param cx2 number
---@param cy2 number
---@param x number
---@param y number
---@return Path
function Path:cubic(cx1, cy1, cx2, cy2, x, y) end

--- Adds a line to the circle around x, y, and the circle between two angles from the right.
---@param x number
---@param y number
---@param radius number
---@param from number
---@param to number
---@return Path
function Path:arc(x, y, radius, from, to) end

--- Joins the contour's end to its start, and ends it.
---@return Path
function Path:close() end

--- Empties the path, to build it again without garbage.
---@return Path
function Path:clear() end

--- A part of a texture, which it keeps alive.
---@class Region
local Region = {}

--- Tells whether the object can still be used.
---@return boolean
function Region:valid() end

return draw
