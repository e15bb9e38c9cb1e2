//go:build cgo

package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
)

const (
	repository = "../.."
	modulePath = "github.com/luagfx/luagfx"
)

var (
	fencedBlock  = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	fileComment  = regexp.MustCompile(`^(?:--|//) (\w+\.\w+)\n`)
	callsRequire = regexp.MustCompile(`\brequire ?["'(]`)
	isGoProgram  = regexp.MustCompile(`(?m)^package main$`)
)

// TestManual runs the complete examples: each Lua block that calls require, and each Go block with
// "package main". Any other Lua block must compile.
//
// A page's examples run in order, in a new project that also has a model.obj and a hero.glb. A block whose first
// line is a comment with only a file name is saved under that name, for those that follow.
func TestManual(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds Go programs")
	}
	pages, err := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	require.NoError(t, err)
	top, err := filepath.Glob(filepath.Join(repository, "*.md"))
	require.NoError(t, err)
	var scripts, programs int
	for _, page := range append(top, pages...) {
		text := contentsOf(t, page)
		blocks := fencedBlock.FindAllStringSubmatchIndex(text, -1)
		require.Equal(t, strings.Count(text, "```"), 2*len(blocks), "%s has a fence that this test would miss", page)
		if len(blocks) == 0 {
			continue
		}
		project := newProject(t)
		writeFile(t, project, "model.obj", contentsOf(t, repository, "samples", "assets", "knot.obj"))
		writeFile(t, project, "hero.glb", contentsOf(t, repository, "samples", "assets", "walker.glb"))
		for _, at := range blocks {
			language, source := text[at[2]:at[3]], text[at[4]:at[5]]
			name := fmt.Sprintf("%s:%d", filepath.Base(page), 1+strings.Count(text[:at[0]], "\n"))
			file := ""
			if named := fileComment.FindStringSubmatch(source); named != nil {
				file = named[1]
				writeFile(t, project, file, source)
			}
			switch {
			case language == "lua" && callsRequire.MatchString(source):
				scripts++
				t.Run(name, func(t *testing.T) { runLuaExample(t, project, file, source) })
			case language == "lua":
				L := lua.New()
				_, err := L.Load(source, "="+name)
				assert.NoError(t, err)
				L.Close()
			case language == "go" && isGoProgram.MatchString(source):
				programs++
				t.Run(name, func(t *testing.T) { runGoExample(t, project, source) })
			}
		}
	}
	assert.Positive(t, scripts)
	assert.Positive(t, programs)
}

func writeFile(t *testing.T, folder, name, contents string) {
	t.Helper()
	require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(contents), 0o600))
}

func runLuaExample(t *testing.T, project, file, source string) {
	isTest := strings.Contains(source, `require "test"`)
	file = cmp.Or(file, "example.lua")
	writeFile(t, project, file, source)
	args := []string{"run", "--headless", "--frames=3", "--size=160x90", file}
	if isTest {
		args = []string{"test", "--update", "--size=160x90", file}
	}
	got := runIn(t, project, args...)
	assert.Zero(t, got.status, got.stdout)
	assert.Empty(t, got.stderr)
}

// runGoExample builds a program as a user would: in a module of its own, which imports ours.
// It must print what its comments "// prints TEXT" promise.
func runGoExample(t *testing.T, project, source string) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("these tests were built on another system")
	}
	root, err := filepath.Abs(repository)
	require.NoError(t, err)
	ours := contentsOf(t, root, "go.mod")
	writeFile(t, project, "go.mod", strings.Replace(ours, modulePath, "example", 1)+
		fmt.Sprintf("\nrequire %s v0.0.0\nreplace %[1]s => %q\n", modulePath, root))
	writeFile(t, project, "go.sum", contentsOf(t, root, "go.sum"))
	writeFile(t, project, "main.go", source)
	cmd := exec.CommandContext(t.Context(), "go", "run", ".")
	cmd.Dir, cmd.Env = project, append(os.Environ(), "GOWORK=off", "DISPLAY=")
	got := finish(t, cmd)
	require.Zero(t, got.status, got.stderr)
	for line := range strings.Lines(source) {
		if _, want, promised := strings.Cut(line, "// prints "); promised {
			assert.Contains(t, got.stdout, want)
		}
	}
}
