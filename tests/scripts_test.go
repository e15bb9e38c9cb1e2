package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/internal/testrun"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

var renderers = []struct {
	name, global string
	driver       luagfx.Renderer
}{
	{"noop", "NOOP", luagfx.Noop},
	{"gl", "OPENGL", luagfx.OpenGL},
}

func TestScripts(t *testing.T) {
	scripts, err := testrun.Find("lua")
	require.NoError(t, err)
	require.NotEmpty(t, scripts)

	for _, script := range scripts {
		source, err := os.ReadFile(script)
		require.NoError(t, err)
		firstLine, _, _ := strings.Cut(string(source), "\n")
		only, limited := strings.CutPrefix(strings.TrimSpace(firstLine), "-- renderer: ")
		if limited {
			require.Contains(t, []string{"noop", "gl"}, only, script)
		}
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(script), "lua/"), "_test.lua")
		for _, renderer := range renderers {
			if strings.Contains(string(source), `require "test"`) {
				t.Run(name+"/"+renderer.name, func(t *testing.T) { runCases(t, script, renderer.driver) })
			} else if !limited || only == renderer.name {
				t.Run(name+"/"+renderer.name, func(t *testing.T) { runScript(t, script, renderer.driver, renderer.global) })
			}
		}
	}
}

// runCases runs a file as "luagfx test" does.
func runCases(t *testing.T, script string, driver luagfx.Renderer) {
	if driver == luagfx.OpenGL && !withOpenGL {
		t.Skip("built without cgo, so there is no OpenGL driver")
	}
	runner := testrun.Runner{Engine: luagfx.Config{Renderer: driver, Debug: true}, Timeout: 5 * time.Minute, Report: t.Output()}
	runner.RunFile(t.Context(), script)
	require.Zero(t, runner.Failed)
	require.Positive(t, runner.Passed+runner.Skipped)
}

func runScript(t *testing.T, script string, driver luagfx.Renderer, global string) {
	t.Helper()
	engine := newEngine(t, luagfx.Config{Renderer: driver, Stdlib: stdlib.Options{Stdout: t.Output(), Stderr: t.Output()}})
	engine.State().SetGlobal("RENDERER", lua.String(global))
	if corpus != "" {
		engine.State().SetGlobal("CORPUS", lua.String(corpus))
	}
	results, err := engine.RunFile(script)
	requireRan(t, err)
	require.Equal(t, "ok", lua.Args(results).Get(1).String(), "the script did not reach its end")
}
