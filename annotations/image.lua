---@meta image
-- Generated from luagfx's own tables. To renew a copy, delete it and run "luagfx init ." in the project.

--- Loads, makes, captures and saves pictures. The functions that take an image are its methods too.
---@class image
local image = {}

--- Makes a transparent black image, RGBA8 by default.
---@param width integer
---@param height integer
---@param format? "RGBA8"|"RGBA16"|"RGBA32F"
---@return Image
function image.new(width, height, format) end

--- Reads any file that bgfx.create_texture does, in the smallest format that loses nothing. Of several levels, faces or slices it takes the first.
---@param path string
---@return Image
function image.load(path) end

--- Is load, for a file's contents.
---@param contents MemoryBuffer|string
---@return Image
function image.decode(contents) end

--- Waits for the last bgfx.frame, and returns what that left in a frame buffer or the back buffer. It is opaque unless transparent is set.
---@param source? FrameBuffer
---@param options? { transparent?: boolean }
---@return Image
function image.capture(source, options) end

--- Writes a .png or .jpg file, whole or not at all. The quality of a JPEG is from 1 to 100, and 90 by default.
---@param picture Image
---@param path string
---@param options? { quality?: integer }
function image.save(picture, path, options) end

--- Returns the contents of such a file, a PNG by default.
---@param picture Image
---@param type? "png"|"jpeg"
---@param options? { quality?: integer }
---@return string contents
function image.encode(picture, type, options) end

--- Returns a pixel, counted from 0 at the top left. Channels reach 255 in RGBA8, 65535 in RGBA16, and are floats in RGBA32F.
---@param picture Image
---@param x integer
---@param y integer
---@return number r
---@return number g
---@return number b
---@return number a
function image.get(picture, x, y) end

--- Changes a pixel, which is opaque by default. Integer channels are rounded and clamped.
---@param picture Image
---@param x integer
---@param y integer
---@param r number
---@param g number
---@param b number
---@param a? number
function image.set(picture, x, y, r, g, b, a) end

--- Makes a texture of it, with the flags of bgfx.create_texture2d.
---@param picture Image
---@param flags? string
---@return Texture
function image.texture(picture, flags) end

--- A picture, as a plain table.
---@class Image
---@field width integer
---@field height integer
---@field format "RGBA8"|"RGBA16"|"RGBA32F"
---@field pixels MemoryBuffer # rows from the top, with no gaps; colours are not multiplied by alpha
local Image = {}

--- Is image.save.
---@param path string
---@param options? { quality?: integer }
function Image:save(path, options) end

--- Is image.encode.
---@param type? "png"|"jpeg"
---@param options? { quality?: integer }
---@return string contents
function Image:encode(type, options) end

--- Is image.get.
---@param x integer
---@param y integer
---@return number r
---@return number g
---@return number b
---@return number a
function Image:get(x, y) end

--- Is image.set.
---@param x integer
---@param y integer
---@param r number
---@param g number
---@param b number
---@param a? number
function Image:set(x, y, r, g, b, a) end

--- Is image.texture.
---@param flags? string
---@return Texture
function Image:texture(flags) end

return image
