package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/lua"
)

type runCommand struct {
	watchFlags
	Execute  []string `short:"e" sep:"none" placeholder:"CHUNK" help:"Run a chunk of Lua before the script."`
	Warnings bool     `short:"W" help:"Turn Lua's warnings on."`
	Script   []string `arg:"" optional:"" passthrough:"partial" help:"The script (- for standard input), then its arguments. Flags go before it."`
}

// Run follows the lua command: LUA_INIT, then each -e, then the script.
func (c *runCommand) Run() error {
	words := c.Script
	if len(words) > 0 && words[0] == "--" {
		words = words[1:]
	}
	scriptIndex := 0
	switch {
	case len(words) > 0:
		scriptIndex = len(os.Args) - len(words)
	case len(c.Execute) > 0:
	case term.IsTerminal(int(os.Stdin.Fd())):
		return errors.New(`run needs a script; see "luagfx run --help"`)
	default:
		words = []string{"-"}
	}
	if c.Watch && len(words) > 0 && words[0] == "-" {
		return errors.New("--watch needs a script in a file: standard input cannot be read again")
	}
	return c.runOrWatch(func(engine *luagfx.Engine) error {
		if err := engine.SetArg(os.Args, scriptIndex); err != nil {
			return err
		}
		if c.Warnings {
			engine.State().Warn("@on", false)
		}
		if err := runInit(engine); err != nil {
			return err
		}
		for _, chunk := range c.Execute {
			if _, err := engine.RunString("(command line)", chunk); err != nil {
				return err
			}
		}
		if len(words) == 0 {
			return nil
		}
		err := runScript(engine, words[0], words[1:])
		if errors.Is(err, window.ErrNoDisplay) && slices.Contains(words[1:], "--headless") {
			return fmt.Errorf("%w, and put it before the script: words after that are the script's own", err)
		}
		return err
	})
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
