// Package annotations holds the definitions of the Lua modules for the Lua language server.
// They are generated from the modules' tables: "make docs" rewrites them.
package annotations

import "embed"

// Files holds a file for each module.
//
//go:embed *.lua
var Files embed.FS
