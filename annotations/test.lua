---@meta test
-- Generated from luagfx's own tables. To renew a copy, delete it and run "luagfx init ." in the project.

--- Assertions, frame stepping, a leak check and golden images, for the scripts that `luagfx test` runs.
---@class test
local test = {}

--- Declares a test. The file is run anew for each one, on a fresh state, and then its body.
---@param name string
---@param body fun()
function test.case(name, body) end

--- Fails unless two values are equal. Tables are compared key by key, at any depth.
---@param got any
---@param want any
---@param label? string # goes before the message
function test.equal(got, want, label) end

--- Is `equal`, but numbers may differ by a tolerance.
---@param got any
---@param want any
---@param tolerance? number # 1e-5 by default
---@param label? string # goes before the message
function test.near(got, want, tolerance, label) end

--- Calls a function, and fails unless that raises an error which contains the text. Returns the error.
---@param text string # plain text, not a pattern
---@param f function
---@param ... any # its arguments
---@return any
function test.fails(text, f, ...) end

--- Loads a scene, which `frames` then runs. A path starts at the test's folder; `require` and `app.read` then start at the scene's.
---@param script string|function # a script, or a function that draws frames
---@param ... any # its arguments
function test.play(script, ...) end

--- Runs the scene until it has ended that many frames. With no scene, calls `bgfx.frame` that often.
---@param count? integer # 1 by default
function test.frames(count) end

--- Closes the scene's windows as a user would, and lets it end. A scene that draws on is cut off. The end of a test does this too.
function test.stop() end

--- Gives the first window an event, which its next poll delivers: `"key", name, down`; `"text", text`; `"mouse_move", x, y`; `"mouse_button", name, down`; `"wheel", dx, dy`; `"resize", width, height`; `"drop", path`.
---@param kind "key"|"text"|"mouse_move"|"mouse_button"|"wheel"|"resize"|"drop"
---@param ... string|number|boolean
function test.send(kind, ...) end

--- Collects all garbage and runs its finalizers, then does the same for what those let go. It ends no frame, so buffers in flight stay.
function test.collect() end

--- Calls a function, and fails if more memory buffers, or more resources of any kind, are alive afterwards than before. Before each count it collects and ends empty frames, until the renderer has let go.
---@param f fun()
function test.no_leaks(f) end

--- Returns the colour of a pixel of the last frame, counted from 0 at the top left.
---@param x number
---@param y number
---@return integer[] rgb # each from 0 to 255
function test.pixel(x, y) end

--- Fails unless the last frame matches `golden/NAME.png` in the test's folder. `--update` writes that file.
---@param name string
function test.golden(name) end

return test
