package apidoc

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/test"
)

var update = flag.Bool("update", false, "rewrite the annotations and the reference")

const repository = "../.."

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := Generate()
	require.NoError(t, err)
	for name, want := range files {
		path := filepath.Join(repository, name)
		if *update {
			require.NoError(t, os.WriteFile(path, []byte(want), 0o666))
		}
		if got, err := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf(`%s is stale; run "make docs"`, name)
		}
	}
	for _, pattern := range []string{"annotations/*.lua", "docs/reference*.md"} {
		committed, err := fs.Glob(os.DirFS(repository), pattern)
		require.NoError(t, err)
		for _, name := range committed {
			if _, generated := files[name]; !generated {
				t.Errorf("%s belongs to no module; remove it", name)
			}
		}
	}
}

func keys(t *testing.T, v lua.Value) (names []string) {
	t.Helper()
	table, ok := v.AsTable()
	require.True(t, ok)
	for key := range table.All() {
		names = append(names, key.String())
	}
	return names
}

func TestEverythingThatScriptsSeeIsDescribed(t *testing.T) {
	engine, err := luagfx.New(luagfx.Config{Renderer: luagfx.Noop})
	require.NoError(t, err)
	defer engine.Close()
	_, err = test.Install(engine.State(), test.Config{})
	require.NoError(t, err)
	all, err := modules()
	require.NoError(t, err)

	var names []string
	for _, m := range all {
		names = append(names, m.Name)
		source := "return (require(...))"
		if m.factory {
			source += "()"
		}
		loaded, err := engine.RunString("require", source, m.Name)
		require.NoError(t, err)
		var described []string
		for _, value := range m.values {
			described = append(described, value.Name)
		}
		for _, f := range m.Funcs {
			described = append(described, f.Name)
			assert.NotEmpty(t, f.Doc, "%s.%s", m.Name, f.Name)
		}
		assert.ElementsMatch(t, keys(t, loaded[0]), described, m.Name)
	}
	assert.ElementsMatch(t, keys(t, engine.State().Preloaded().Value()), names)
}

func TestParseSource(t *testing.T) {
	m, err := parseSource("m", `
--- A module.
---@class m
local m = {}

---@class m.Options
---@field each? fun(a: integer, b: table<string, any>): boolean called often

--- Private.
local function hidden() end

--- First line,
--- second line.
---@param ... string|number the words
---@return integer width, integer height
function m.f(...) end
`)
	require.NoError(t, err)
	assert.Equal(t, &lua.Module{
		Name: "m", Doc: "A module.",
		Classes: []*lua.ClassDoc{{Name: "m.Options", Fields: []lua.Param{
			{Name: "each", Type: "(fun(a: integer, b: table<string, any>): boolean)?", Doc: "called often"},
		}}},
		Funcs: []lua.Func{{
			Name: "f", Doc: "First line, second line.",
			Params:  []lua.Param{{Name: "...", Type: "string|number", Doc: "the words"}},
			Results: []lua.Param{{Name: "width", Type: "integer"}, {Name: "height", Type: "integer"}},
		}},
	}, m)

	_, err = parseSource("m", "function m.f(a) end")
	assert.EqualError(t, err, "m.f needs a @param for each of its parameters")
}
