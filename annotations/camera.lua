---@meta camera
-- Generated from luagfx's own tables. To renew a copy, delete it and run "luagfx init ." in the project.

--- Cameras that the mouse and the keyboard move, for a view or a mesh scene. Up is the y axis.
---@class camera
local camera = {}

--- Returns a camera that circles its target: a drag turns it, a right or middle drag pans, and the wheel zooms.
---@param options? camera.Options
---@return camera.Camera
function camera.orbit(options) end

--- Returns a camera that flies: a drag turns it, W, A, S and D move it, E and Q raise and lower it, Shift hurries, and the wheel changes its speed.
---@param options? camera.Options
---@return camera.Camera
function camera.fly(options) end

---@class camera.Options
---@field eye? MathValue|number[] # 0, 2, 5 by default
---@field target? MathValue|number[] # the origin by default
---@field fov? number # vertical, in degrees; 40 by default
---@field near? number # by default a hundredth of the distance to the target
---@field far? number # by default 100,000 times near for a view, and no end for a scene
---@field speed? number # of flight, in units a second; by default the distance to the target
---@field window? Window # whose input it follows; by default app's

--- A script may change eye, target and the other options at any time.
---@class camera.Camera
---@field eye number[]
---@field target number[]
---@field fov number
---@field near? number
---@field far? number
---@field speed? number
---@field window? Window
---@field update fun(self: camera.Camera, dt: number) # follows the input since the last frame
---@field apply fun(self: camera.Camera, to?: integer|MeshScene) # sets a scene's camera, or a whole-window view, by default 0
---@field ray (fun(self: camera.Camera, x: number, y: number): MathValue, MathValue) # the origin and direction of the ray under a pixel
---@field project (fun(self: camera.Camera, point: MathValue|number[]): number?, number?, number?) # pixel and depth, or nil if behind

return camera
