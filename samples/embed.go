// Package samples holds the Lua scenes that "luagfx sample" runs.
package samples

import (
	"embed"
	"io/fs"
	"strings"

	"github.com/luagfx/luagfx/shaders"
)

//go:embed *.lua lib assets
var files embed.FS

// Sample is one scene.
type Sample struct {
	Name    string
	Summary string // the comment on its first line
}

// Script returns the name of the sample's source in Files.
func (s Sample) Script() string { return "samples/" + s.Name + ".lua" }

// List returns the samples in order of name.
func List() []Sample {
	scripts, _ := fs.Glob(files, "*.lua") // fails only for a malformed pattern
	list := make([]Sample, len(scripts))
	for i, script := range scripts {
		source, _ := files.ReadFile(script)
		firstLine, _, _ := strings.Cut(string(source), "\n")
		list[i] = Sample{Name: strings.TrimSuffix(script, ".lua"), Summary: strings.Trim(firstLine, "- \r")}
	}
	return list
}

// Files holds the folders "samples" and "shaders" side by side, as the repository does. So a
// sample finds the same files whether it runs from the binary or from a checkout.
var Files fs.FS = folders{"samples": files, "shaders": shaders.Files}

type folders map[string]embed.FS

func (f folders) Open(name string) (fs.File, error) {
	first, rest, _ := strings.Cut(name, "/")
	if folder, ok := f[first]; ok {
		return folder.Open(rest)
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}
