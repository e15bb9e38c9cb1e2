---@meta app
-- Generated from luagfx's own tables. To renew a copy, delete it and run "luagfx init ." in the project.

--- The usual main loop: a window, a renderer that follows its size, and callbacks.
---@class app
local app = {}

--- Opens a window, starts the renderer and draws frames until the window closes or `app.quit` is called.
---@param scene app.Scene
function app.run(scene) end

--- Ends the loop after the current frame.
function app.quit() end

--- Seconds from the first frame to this one. In a headless run each frame takes exactly 1/60.
---@return number
function app.time() end

--- The size of the back buffer, in pixels.
---@return integer width
---@return integer height
function app.size() end

--- The window, to ask which keys are held or to change its title.
---@return Window
function app.window() end

--- The contents of a file. A relative path starts at the script's folder, not the working directory.
---@param path string
---@return string
function app.read(path) end

--- Makes a program from a vertex and a fragment shader file, or from one compute shader file. Paths are as for `app.read`.
---@param first string
---@param second? string
---@return Program
function app.program(first, second) end

---@class app.Scene
---@field title? string
---@field width? integer # 1280 by default; `--size` takes precedence
---@field height? integer # 720 by default
---@field resizable? boolean # true by default
---@field fullscreen? boolean
---@field icon? string # the path of a picture file, as for `app.read`
---@field renderer? string # as for `bgfx.init`
---@field format? string # of the back buffer
---@field debugTextScale? integer # by default the display's density
---@field transientVbSize? integer # the bytes of transient vertices and instances in a frame; 6 MiB by default
---@field transientIbSize? integer # the bytes of transient indices in a frame; 2 MiB by default
---@field loglevel? integer # above 0, prints the device's name
---@field reset? string # flags for `bgfx.reset`; "vm4" by default: vsync and 4x multisampling
---@field clear? integer # the colour, as 0xRRGGBBAA, to which view 0 is cleared
---@field init? fun() # called once the renderer is running
---@field resize? fun(width: integer, height: integer) # called after `init` and whenever the size changes
---@field frame? fun(time: number, dt: number) # draws one frame; both are in seconds
---@field key? fun(name: string, down: boolean, repeated: boolean) # without it, Escape quits
---@field text? fun(text: string) # one typed character, in UTF-8
---@field mouse_move? fun(x: number, y: number, dx: number, dy: number) # in pixels from the top left
---@field mouse_button? fun(name: string, down: boolean, x: number, y: number)
---@field wheel? fun(dx: number, dy: number)
---@field focus? fun(focused: boolean)
---@field drop? fun(path: string, x: number, y: number) # called for each file or folder dropped on the window
---@field shutdown? fun() # called when the loop ends without an error, while the renderer still runs

return app
