package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/luagfx/luagfx/internal/starter"
)

type initCommand struct {
	Dir string `arg:"" help:"The project's folder, which is made if need be. Files that are already there are kept."`
}

func (c *initCommand) Run() error {
	if err := starter.Write(c.Dir, os.Stdout); err != nil {
		return err
	}
	folder := ""
	if filepath.Clean(c.Dir) != "." {
		folder = ", in " + c.Dir
	}
	fmt.Printf("\nNext%s:\n  luagfx run --watch main.lua\n  luagfx test\n", folder)
	return nil
}
