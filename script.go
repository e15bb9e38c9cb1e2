package luagfx

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/luagfx/luagfx/internal/savefolder"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

// RunFile runs a script with args as its "...", and returns its results. Its folder becomes the
// place where require, app.read and app.program look.
//
// A script's error is a [*lua.Error], with a traceback, and leaves the engine usable. One that
// wraps a [*lua.ExitError] comes from os.exit. Reaching [Config.Frames] is not an error.
func (e *Engine) RunFile(file string, args ...string) ([]lua.Value, error) {
	script, err := e.LoadFile(file)
	if err != nil {
		return nil, err
	}
	return e.Call(script, args...)
}

// LoadFile is [Engine.RunFile] up to the call, which it leaves to the host.
func (e *Engine) LoadFile(file string) (lua.Value, error) {
	script, err := stdlib.LoadFile(e.state, file)
	if err != nil {
		return lua.Nil, err
	}
	absolute, err := filepath.Abs(file)
	if err != nil {
		return lua.Nil, err
	}
	e.folder = scriptFolder{path: filepath.Dir(file), program: savefolder.NameOf(absolute), reading: e.reading}
	return script, e.state.Protect(e.addFolderToModulePath)
}

// RunFS is [Engine.RunFile] for a script in files, such as an embedded one.
func (e *Engine) RunFS(files fs.FS, name string, args ...string) ([]lua.Value, error) {
	script, err := stdlib.LoadFS(e.state, files, name)
	if err != nil {
		return nil, err
	}
	e.UseFS(files, path.Dir(name))
	e.folder.program = savefolder.NameOf(name)
	return e.Call(script, args...)
}

// UseFS makes a folder of files the place where require, app.read and mesh.load look, as RunFS does.
func (e *Engine) UseFS(files fs.FS, folder string) {
	e.folder = scriptFolder{files: files, path: folder}
}

// RunString is [Engine.RunFile] for source text, which error messages call name.
func (e *Engine) RunString(name, source string, args ...string) ([]lua.Value, error) {
	script, err := e.state.Load(source, "="+name)
	if err != nil {
		return nil, err
	}
	return e.Call(script, args...)
}

// Call is [Engine.RunFile] for a script that is already loaded. Any other function, such as a
// callback, goes on with the latest script's run: its picture, and its share of [Config.Frames].
func (e *Engine) Call(script lua.Value, args ...string) ([]lua.Value, error) {
	values := make([]lua.Value, len(args))
	for i, arg := range args {
		values[i] = lua.String(arg)
	}
	return e.CallValues(script, values...)
}

// CallValues is [Engine.Call] with arguments of any type.
func (e *Engine) CallValues(script lua.Value, values ...lua.Value) ([]lua.Value, error) {
	if !e.calling {
		e.calling = true
		defer func() { e.calling = false }()
		if script.IsFunction() && lua.DescribeFunction(script).What == "main" {
			e.beginRun()
		}
	}
	results, err := e.state.Call(script, values...)
	if err != nil {
		e.abandonIfCancelled()
	}
	if errors.Is(err, errFrameLimit) {
		return nil, nil
	}
	return results, err
}

// SetArg sets the global "arg" as the lua command does: words[script] gets index 0, so the
// script's arguments count from 1 and the words before it are negative.
func (e *Engine) SetArg(words []string, script int) error {
	L := e.state
	return L.Protect(func() {
		arg := L.NewTable(max(len(words)-script-1, 0), 0)
		for i, word := range words {
			arg.SetInt(L, int64(i-script), lua.String(word))
		}
		L.SetGlobal("arg", arg.Value())
	})
}
