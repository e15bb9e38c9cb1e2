package stdlib_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

func globalNames(L *lua.State) (names []string) {
	for name := range L.Globals().All() {
		names = append(names, name.String())
	}
	return names
}

func TestEachLibraryOpensAlone(t *testing.T) {
	for library, want := range map[stdlib.Library]string{
		stdlib.Require: "package require", stdlib.Package: "package require", stdlib.Coroutine: "coroutine",
		stdlib.Table: "table", stdlib.IO: "io", stdlib.OS: "os", stdlib.String: "string", stdlib.Math: "math",
		stdlib.UTF8: "utf8", stdlib.Debug: "debug",
	} {
		L, _ := newState(t, stdlib.Options{Libraries: library})
		assert.ElementsMatch(t, strings.Fields(want), globalNames(L))
	}
}

func TestSandboxHasNoWayToFiles(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "outside.lua"), []byte("return 1"), 0o600))
	require.NoError(t, os.Mkdir(filepath.Join(folder, "modules"), 0o700))
	t.Setenv("LUA_PATH", folder+"/?.lua")
	t.Chdir(folder)
	everything, _ := newState(t, stdlib.Options{})
	L, _ := newState(t, stdlib.Options{Libraries: stdlib.Sandbox, Modules: []fs.FS{os.DirFS("modules")}})

	withheld := slices.DeleteFunc(globalNames(everything), func(name string) bool { return !L.Global(name).IsNil() })
	assert.ElementsMatch(t, []string{"io", "os", "debug", "dofile", "loadfile"}, withheld)
	run(t, everything, `assert(require "outside" == 1)`)
	run(t, L, `
		assert(package.path == "" and not package.searchpath and not package.loadlib)
		package.path = "./?.lua"
		for _, name in ipairs { "outside", "../outside", ... .. "/outside", "io", "os" } do
			local found, message = pcall(require, name)
			assert(not found and message:find("not found"), name)
		end`, lua.String(folder))
}

func TestModulesComeFromFileSystemsInOrder(t *testing.T) {
	first := fstest.MapFS{
		"a/b.lua":    {Data: []byte("\xef\xbb\xbfreturn 'first ' .. ...")},
		"broken.lua": {Data: []byte("\nx x")},
	}
	second := fstest.MapFS{"a/b.lua": {Data: []byte("return 'second'")}, "a/init.lua": {Data: []byte("return 'folder'")}}
	L, output := newState(t, stdlib.Options{Libraries: stdlib.Sandbox, Modules: []fs.FS{first, second}})
	run(t, L, `print(require "a.b") print(require "a") print(pcall(require, "broken")) print(pcall(require, "c"))`)
	assert.Equal(t, `first a.b	a/b.lua
folder	a/init.lua
false	error loading module 'broken' from file 'broken.lua':
	broken.lua:2: syntax error near 'x'
false	module 'c' not found:
	no field package.preload['c']
	no host module 'c.lua' or 'c/init.lua'
`, output.String())
}

func TestPathComesFromTheEnvironment(t *testing.T) {
	path := func() string {
		L, _ := newState(t, stdlib.Options{})
		return run(t, L, "return package.path").String(1)
	}
	t.Setenv("LUA_PATH", "ignored")
	t.Setenv("LUA_PATH_5_4", ";;")
	standard := path()
	assert.Contains(t, standard, "init.lua")
	for setting, want := range map[string]string{"a/?": "a/?", "a/?;;": "a/?;" + standard, "a;;b": "a;" + standard + ";b"} {
		t.Setenv("LUA_PATH_5_4", setting)
		assert.Equal(t, want, path())
	}
}

func TestCModulesAreRefusedByName(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "native.so"), nil, 0o600))
	L, _ := newState(t, stdlib.Options{})
	run(t, L, `package.cpath = ... .. "/?.so"`, lua.String(folder))
	for _, call := range []string{`require "native"`, `require "native.core"`, `assert(package.loadlib("native.so", "*"))`} {
		_, err := L.Run(call, "=test")
		assert.ErrorContains(t, err, "C modules are not supported")
	}
}

func TestLoadingFromGo(t *testing.T) {
	L, _ := newState(t, stdlib.Options{})
	_, err := stdlib.LoadFile(L, filepath.Join(t.TempDir(), "absent.lua"))
	require.ErrorIs(t, err, fs.ErrNotExist)

	files := fstest.MapFS{"tool.lua": {Data: []byte("#!/usr/bin/env lua\nerror('here')")}, "huge.lua": {Data: make([]byte, 4<<20)}}
	tool, err := stdlib.LoadFS(L, files, "tool.lua")
	require.NoError(t, err)
	_, err = L.Call(tool)
	require.EqualError(t, err, "tool.lua:2: here")

	L.SetMemoryLimit(1 << 20)
	_, err = stdlib.LoadFS(L, files, "huge.lua")
	require.ErrorIs(t, err, lua.ErrMemory)
}

func TestScriptsCannotGetTheHostsHook(t *testing.T) {
	L, _ := newState(t, stdlib.Options{})
	L.SetHook(lua.NewFunction(func(L *lua.State, _ lua.Args) lua.Value { return L.Return() }), lua.HookLine, 0)
	assert.Equal(t, "external hook", run(t, L, "return debug.gethook()").String(1))
}
