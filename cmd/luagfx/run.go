package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/internal/prompt"
	"github.com/luagfx/luagfx/lua"
)

type runCommand struct {
	watchFlags
	isolateFlags
	Execute           []string `short:"e" sep:"none" placeholder:"CHUNK" help:"Run a chunk of Lua before the script."`
	Library           []string `short:"l" sep:"none" placeholder:"[NAME=]MODULE" help:"Require a module into a global before the script."`
	Interactive       bool     `short:"i" help:"Give a prompt after the script."`
	IgnoreEnvironment bool     `short:"E" help:"Ignore LUA_INIT, LUA_PATH and LUA_CPATH."`
	Warnings          bool     `short:"W" help:"Turn Lua's warnings on."`
	Script            []string `arg:"" optional:"" passthrough:"partial" help:"The script, a folder with a main.lua, or - for standard input; then its arguments. Flags go before it."`
}

func onTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// Run follows the lua command: LUA_INIT, then each -e, -l and -W in order, the script, and the prompt.
func (c *runCommand) Run(line *kong.Context) error {
	words := c.Script
	if len(words) > 0 && words[0] == "--" {
		words = words[1:]
	}
	commandLine, scriptIndex := slices.Clone(os.Args), 0
	switch {
	case len(words) > 0:
		scriptIndex = len(commandLine) - len(words)
		words = commandLine[scriptIndex:]
		if info, err := os.Stat(words[0]); err == nil && info.IsDir() && words[0] != "-" {
			c.stdlib.Files = projectFolder{os.DirFS(words[0]), words[0]}
			words[0] = filepath.Join(words[0], "main.lua")
		}
	case len(c.Execute) > 0 || c.Interactive:
	case onTerminal():
		c.Interactive = true
	default:
		words = []string{"-"}
	}
	if c.Isolate || c.Timeout != 0 {
		return c.runIsolated(words)
	}
	if c.Watch && (c.Interactive || len(words) > 0 && words[0] == "-") {
		return errors.New("--watch needs a script in a file, and no prompt: standard input cannot be read again")
	}
	c.stdlib.IgnoreEnvironment = c.IgnoreEnvironment
	return c.runOrWatch(func(engine *luagfx.Engine) error {
		if err := engine.SetArg(commandLine, scriptIndex); err != nil {
			return err
		}
		err := c.runOptions(engine, line)
		if err == nil && len(words) > 0 {
			err = runScript(engine, words[0], words[1:])
		}
		switch {
		case errors.Is(err, window.ErrNoDisplay) && slices.Contains(words, "--headless"):
			return fmt.Errorf("%w, and put it before the script: words after that are the script's own", err)
		case err == nil && c.Interactive:
			return prompt.Run(engine, "luagfx "+version()+", Lua 5.4", report)
		}
		return err
	})
}

func (c *runCommand) runOptions(engine *luagfx.Engine, line *kong.Context) (err error) {
	if !c.IgnoreEnvironment {
		err = runInit(engine)
	}
	chunks, libraries := c.Execute, c.Library
	for _, step := range line.Path {
		if err != nil || step.Flag == nil {
			continue
		}
		switch step.Flag.Short {
		case 'e':
			_, err = engine.RunString("(command line)", chunks[0])
			chunks = chunks[1:]
		case 'l':
			global, module, named := strings.Cut(libraries[0], "=")
			if libraries = libraries[1:]; !named {
				module = global
				global, _, _ = strings.Cut(module, "-") // a version
			}
			_, err = engine.RunString("(command line)", "local global, module = ... _ENV[global] = require(module)", global, module)
		case 'W':
			engine.State().Warn("@on", false)
		}
	}
	return err
}

func runInit(engine *luagfx.Engine) (err error) {
	for _, variable := range []string{"LUA_INIT_5_4", "LUA_INIT"} {
		value, ok := os.LookupEnv(variable)
		if !ok {
			continue
		}
		if file, ok := strings.CutPrefix(value, "@"); ok {
			_, err = engine.RunString(variable, "dofile(...)", file)
		} else {
			_, err = engine.RunString(variable, value)
		}
		break
	}
	return err
}

func runScript(engine *luagfx.Engine, path string, args []string) error {
	if path != "-" {
		_, err := engine.RunFile(path, args...)
		return err
	}
	// With no name, loadfile reads the state's own standard input, buffer and all.
	loaded, err := engine.RunString("stdin", "return loadfile()")
	if err != nil {
		return err
	}
	if results := lua.Args(loaded); !results.Get(1).IsFunction() {
		return errors.New(results.Get(2).String())
	}
	_, err = engine.Call(loaded[0], args...)
	return err
}

// projectFolder lets io and dofile find a project's files by the names that they have once it is
// built. The working directory comes first, as it does for models.
type projectFolder struct {
	fs.FS
	path string
}

func (p projectFolder) Stat(name string) (fs.FileInfo, error) {
	if _, err := os.Stat(name); err == nil {
		return nil, fs.ErrNotExist
	}
	return fs.Stat(p.FS, name)
}
