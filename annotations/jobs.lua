---@meta jobs
-- Generated from luagfx's own tables. To renew a copy, delete it and run "luagfx init ." in the project.

--- Runs functions on every core. A function arrives with its upvalues, its arguments and the globals that it names, as they are at the call. Tables among them are read-only copies; buffers and views are not copied.
---@class jobs
local jobs = {}

--- Calls fn on ranges that cover 1 to count once, on every core, and returns when all are done. Buffers and views are shared and writable.
---@param count integer
---@param fn fun(first: integer, last: integer, ...: any)
---@param ... any
function jobs.each(count, fn, ...) end

--- Runs fn in the background. It sees buffers as they are now, read-only, and those that it returns move to the caller.
---@param fn function
---@param ... any
---@return Job
function jobs.start(fn, ...) end

--- Returns how many cores each uses.
---@return integer
function jobs.cores() end

--- A function that runs in the background. Collecting it, or leaving the scope of its <close> variable, cancels it.
---@class Job
local Job = {}

--- Tells whether the object can still be used.
---@return boolean
function Job:valid() end

--- Tells whether the job has ended, so that wait would not wait.
---@return boolean
function Job:done() end

--- Waits for the job, and returns its results or raises its error, each time the same.
---@return any ...
function Job:wait() end

--- Stops the job and drops any results not yet taken; wait then raises an error.
function Job:cancel() end

return jobs
