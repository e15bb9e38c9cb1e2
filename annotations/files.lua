---@meta files
-- Generated from luagfx's own tables. To renew a copy, delete it and run "luagfx init ." in the project.

--- The program's save folder, writes that are whole or not at all, and folders.
---@class files
local files = {}

--- Writes a file in the save folder, whole or not at all. The name may have folders, which are made.
---@param name string
---@param contents MemoryBuffer|string
function files.save(name, contents) end

--- Returns a file from the save folder, or nil if there is none. Any other failure is an error, so that it cannot pass for a first run.
---@param name string
---@return string? contents
function files.load(name) end

--- Returns the absolute path of the save folder, or of a name in it, for use with other functions. The folders on the way are made.
---@param name? string
---@return string
function files.save_path(name) end

--- Names the program, and so its save folder. The default is the name of the folder of a main.lua, or else of the script.
---@param name string
function files.identify(name) end

--- Writes any file, whole or not at all.
---@param path string
---@param contents MemoryBuffer|string
function files.write(path, contents) end

--- Makes a folder and those above it, unless they exist.
---@param path string
function files.make_folder(path) end

--- Returns the names in a folder, sorted.
---@param path string
---@return string[] names
function files.list(path) end

--- Describes what a path leads to, or returns nil if nothing is there. The time is as from os.time.
---@param path string
---@return ({ type: "file"|"folder"|"other", size: integer, modified: integer })? info
function files.info(path) end

return files
