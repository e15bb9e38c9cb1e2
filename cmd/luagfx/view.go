package main

import (
	"embed"
	"errors"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/lua"
)

//go:embed view.lua
var viewer embed.FS

type viewCommand struct {
	watchFlags
	Root string `placeholder:"DIR" help:"The folder in which the file's materials and textures may lie (default: its own)."`
	File string `arg:"" help:"The mesh file."`
}

func (c *viewCommand) Run() error {
	words := []string{"view.lua", c.File}
	if c.Root != "" {
		words = append(words, c.Root)
	}
	return c.runOrWatch(func(engine *luagfx.Engine) error {
		if err := engine.SetArg(words, 0); err != nil {
			return err
		}
		_, err := engine.RunFS(viewer, words[0], words[1:]...)
		if failure := (*lua.Error)(nil); errors.As(err, &failure) {
			failure.Traceback = "" // the user gave a mesh, not a script
		}
		return err
	})
}
