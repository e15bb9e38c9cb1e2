---@meta math3d.adapter
-- Generated from luagfx's own tables. To renew a copy, delete it and run "luagfx init ." in the project.

--- For scripts written for lua-bgfx, whose functions take math3d values only once they are wrapped. The module is a function that returns this table. New scripts do not need it.
---@class math3d.adapter
local adapter = {}

--- Returns f.
---@param f function
---@param from integer
---@param count? integer
---@return function
function adapter.matrix(f, from, count) end

--- Returns f.
---@param f function
---@param from integer
---@return function
function adapter.vector(f, from) end

--- Returns f.
---@param f function
---@param format string|function
---@param from integer
---@return function
function adapter.format(f, format, from) end

--- Returns a function that calls one of the two, by the kind of its argument number from.
---@param for_matrix function
---@param for_vector function
---@param from integer
---@return function
function adapter.variant(for_matrix, for_vector, from) end

--- Raises an error: it wraps C functions.
---@param f function
---@param format string
function adapter.getter(f, format) end

--- Raises an error: it wraps C functions.
---@param f function
---@param from integer
function adapter.output_matrix(f, from) end

--- Raises an error: it wraps C functions.
---@param f function
---@param from integer
function adapter.output_vector(f, from) end

--- Raises an error: it wraps C functions.
---@param f function
---@param from integer
function adapter.output_quat(f, from) end

---@param cobject? any
---@return math3d.adapter
local function open(cobject) end

return open
