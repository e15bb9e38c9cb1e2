---@meta bgfx.util
-- Generated from luagfx's own tables. To renew a copy, delete it and run "luagfx init ." in the project.

--- Helpers for building vertices.
---@class bgfx.util
local util = {}

--- Packs components from -1 to 1 into the four bytes of a UINT8 attribute, x lowest.
---@param x number
---@param y? number
---@param z? number
---@param w? number
---@return integer
function util.encodeNormalRgba8(x, y, z, w) end

return util
