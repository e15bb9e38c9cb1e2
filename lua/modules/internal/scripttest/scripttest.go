// Package scripttest runs a module's tests that are written in Lua, and holds them against the
// module's table: every function must be exercised, and must survive bad arguments.
package scripttest

import (
	"embed"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

//go:embed *.lua
var helpers embed.FS

// memoryLimit keeps a test that asks for too much from getting it.
const memoryLimit = 128 << 20

// NewState returns a state whose scripts can require "check", "sweep" and the files in testdata.
func NewState(t testing.TB) *lua.State {
	L := lua.New()
	stdlib.Open(L, stdlib.Options{Stdout: t.Output(), Stderr: t.Output(), Modules: []fs.FS{helpers, os.DirFS("testdata")}})
	L.SetMemoryLimit(memoryLimit)
	L.SetWarningHandler(func(message string, _ bool) { t.Errorf("warning: %s", message) })
	t.Cleanup(L.Close)
	return L
}

// Run runs source, and returns its results.
func Run(t testing.TB, L *lua.State, source, name string) lua.Args {
	t.Helper()
	results, err := L.Run(source, "@"+name)
	if failure, ok := errors.AsType[*lua.Error](err); ok {
		t.Fatalf("%v\n%s", err, failure.Traceback)
	}
	require.NoError(t, err)
	return results
}

// RunFile runs a script, which must end with return "ok".
func RunFile(t *testing.T, L *lua.State, path string) {
	t.Helper()
	path = filepath.ToSlash(path) // it names the chunk in messages
	source, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "ok", Run(t, L, string(source), path).Get(1).String(), "the script did not reach its end")
}

// eachFunc visits the functions and methods of the modules. A method's owner is its class.
func eachFunc(modules []*lua.Module, visit func(owner string, isMethod bool, f *lua.Func)) {
	for _, module := range modules {
		for i := range module.Funcs {
			visit(module.Name, false, &module.Funcs[i])
		}
		for _, class := range module.Classes {
			for i := range class.Methods {
				visit(class.Name, true, &class.Methods[i])
			}
		}
	}
}

// RunAll runs each testdata/*_test.lua as a subtest, in a state from newState. Then it fails for
// each function or method of the modules that no script has called with success, unless excused
// says why that is right. Names are like "bgfx.frame" and "Texture.info".
func RunAll(t *testing.T, newState func(*testing.T) *lua.State, excused func(name string) bool, modules ...*lua.Module) {
	scripts, err := filepath.Glob(filepath.Join("testdata", "*_test.lua"))
	require.NoError(t, err)
	require.NotEmpty(t, scripts)

	unexercised := map[string]bool{}
	eachFunc(modules, func(owner string, isMethod bool, f *lua.Func) {
		name, fn := owner+"."+f.Name, f.Fn
		assert.NotContains(t, unexercised, name, "declared twice")
		if !excused(name) {
			unexercised[name] = true
		}
		if isMethod { // classes are built already, so a hook watches these
			return
		}
		f.Fn = func(L *lua.State, args lua.Args) lua.Value {
			result := fn(L, args)
			delete(unexercised, name)
			return result
		}
		t.Cleanup(func() { f.Fn = fn })
	})
	noteMethod := lua.NewFunction(func(L *lua.State, _ lua.Args) lua.Value {
		if returning, _ := L.Frame(1); returning.Line() < 0 {
			delete(unexercised, strings.Replace(returning.QualifiedName(), ":", ".", 1))
		}
		return L.Return()
	})
	ran := 0
	for _, script := range scripts {
		t.Run(strings.TrimSuffix(filepath.Base(script), "_test.lua"), func(t *testing.T) {
			ran++
			RunFile(t, newState(t), script)
			// A second time, since a hook makes the VM call host functions in another way.
			hooked := newState(t)
			hooked.SetHook(noteMethod, lua.HookReturn, 0)
			RunFile(t, hooked, script)
		})
	}
	if ran == len(scripts) && !t.Failed() { // -run may have chosen only some
		assert.Empty(t, unexercised, "no script exercises these")
	}
}

// Describe sets the global FORMS, for the sweep, to a list with an entry for each form of each
// function and method: { owner, name, is_method, params = { { name, type, doc }… } }.
func Describe(L *lua.State, modules ...*lua.Module) {
	object := func(fields map[string]lua.Value) lua.Value {
		table := L.NewTable(0, len(fields))
		for name, value := range fields {
			table.SetString(L, name, value)
		}
		return table.Value()
	}
	forms := L.NewTable(0, 0)
	eachFunc(modules, func(owner string, isMethod bool, f *lua.Func) {
		for _, form := range append([]lua.Signature{{Params: f.Params}}, f.Overloads...) {
			params := L.NewTable(len(form.Params), 0)
			for i, p := range form.Params {
				params.SetInt(L, int64(i+1), object(map[string]lua.Value{"name": lua.String(p.Name), "type": lua.String(p.Type), "doc": lua.String(p.Doc)}))
			}
			forms.SetInt(L, forms.Len()+1, object(map[string]lua.Value{
				"owner": lua.String(owner), "name": lua.String(f.Name), "is_method": lua.Bool(isMethod), "params": params.Value(),
			}))
		}
	})
	L.SetGlobal("FORMS", forms.Value())
}

// Allocations returns how many Go allocations one call of a Lua function makes in a steady state.
func Allocations(t *testing.T, L *lua.State, fn lua.Value) float64 {
	t.Helper()
	allocations := math.Inf(1)
	require.NoError(t, L.Protect(func() {
		// Go counts the whole process, and earlier tests leave clean-ups running: the least is fn's own.
		for range 5 {
			allocations = min(allocations, testing.AllocsPerRun(10, func() { L.Invoke(fn) }))
		}
	}))
	return allocations
}
