---@meta window
-- Generated from luagfx's own tables. To renew a copy, delete it and run "luagfx init ." in the project.

--- Windows and their input, for scripts that own their loop.
---@class window
local window = {}

--- Opens a window, to give to bgfx.init as nwh. It is 1280 by 720 and resizable unless the options say otherwise.
---@param options? { title?: string, width?: integer, height?: integer, resizable?: boolean, fullscreen?: boolean }
---@return Window
function window.open(options) end

--- Returns the seconds since the script started. In a headless run each bgfx.frame() adds exactly 1/60.
---@return number
function window.time() end

--- A window. It stays open until it is closed or the script ends.
---@class Window
local Window = {}

--- Tells whether the object can still be used.
---@return boolean
function Window:valid() end

--- Takes in the input since the last call. Returns false once the window should close.
---@return boolean
function Window:poll() end

--- Iterates over the events of the last poll. Each is its kind, followed by its values: "key", name, down, repeated; "text", character; "mouse_move", x, y, dx, dy; "mouse_button", name, down, x, y; "wheel", dx, dy; "resize", width, height; "focus", focused; "drop", path, x, y; "close".
---@return (fun(window: Window): string?, any, any, any, any)
---@return Window
function Window:events() end

--- Returns the size in pixels.
---@return integer width
---@return integer height
function Window:size() end

--- Returns the display's density: 1 for an ordinary one, often 2 for a dense one.
---@return number
function Window:scale() end

--- Tells whether a key is held.
---@param name string # its place on a US keyboard, such as "w" or "left_shift"
---@return boolean
function Window:key(name) end

--- Tells whether a mouse button is held.
---@param name "left"|"right"|"middle"|"back"|"forward"
---@return boolean
function Window:button(name) end

--- Returns the pointer's position, in pixels from the top left.
---@return number x
---@return number y
function Window:mouse() end

--- Returns a gamepad's name, buttons and axes, or nil if it is not connected.
---@param index? integer # from 1, the default
---@return table<string, string|boolean|number>?
function Window:gamepad(index) end

--- Hides the pointer and lets it move without bounds, or releases it.
---@param capture boolean
function Window:capture_mouse(capture) end

--- Changes the title.
---@param title string
function Window:set_title(title) end

--- Covers the monitor that shows most of the window, or puts the window back. A resize event follows.
---@param fullscreen boolean
function Window:set_fullscreen(fullscreen) end

--- Tells whether the window covers a monitor.
---@return boolean
function Window:fullscreen() end

--- Takes the contents of a picture file, such as a PNG, of any size; nil restores the default. On macOS and Wayland it does nothing.
---@param file? MemoryBuffer|string
function Window:set_icon(file) end

--- Chooses the pointer's shape over the window.
---@param shape "arrow"|"text"|"crosshair"|"hand"|"resize_x"|"resize_y"|"none"
function Window:set_cursor(shape) end

--- Returns the clipboard's text, which is empty if it has none. A headless window has a clipboard of its own.
---@return string
function Window:clipboard() end

--- Puts text on the clipboard.
---@param text string
function Window:set_clipboard(text) end

--- Teaches further controllers, from lines in the format of SDL's gamecontrollerdb.txt.
---@param mappings string
function Window:add_gamepad_mappings(mappings) end

--- Closes the window. A renderer that draws to it goes on, unseen.
function Window:close() end

return window
