std = "lua54"
max_line_length = 140
exclude_files = { "build" }

-- Set by the runner in lua/script_test.go.
files["lua/testdata"] = { read_globals = { "equal", "fails", "joined" } }
