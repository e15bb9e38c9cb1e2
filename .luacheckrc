std = "lua54"
max_line_length = 140
exclude_files = { "build" }

-- Definitions have no bodies, and a description is one line.
files["annotations"] = { unused = false, max_line_length = false, ignore = { "241" } }

-- Set by the runner in lua/script_test.go.
files["lua/testdata"] = { read_globals = { "equal", "fails", "joined" } }

-- It runs on LuaJIT too.
files["tests/bench/frame/arrays.lua"] = { read_globals = { "jit" } }
