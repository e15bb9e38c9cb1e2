package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/luagfx/luagfx/internal/bundle"
	"github.com/luagfx/luagfx/internal/notices"
	"github.com/luagfx/luagfx/internal/savefolder"
	"github.com/luagfx/luagfx/internal/wholefile"
)

type buildCommand struct {
	Dir     string `arg:"" help:"The project's folder, which has a main.lua."`
	Output  string `short:"o" required:"" placeholder:"FILE" help:"The executable to write."`
	Runtime string `placeholder:"FILE" help:"The luagfx command of the players' platform (default: this one)."`
	Console bool   `help:"Keep the console window on Windows."`
}

func (c *buildCommand) Run() error {
	self, err := os.Executable()
	if err = cmp.Or(err, checkOutput(c.Output), bundle.CheckOutput(c.Output)); err != nil {
		return err
	}
	runtime, err := bundle.ReadRuntime(cmp.Or(c.Runtime, self))
	if err != nil {
		return err
	}
	if !c.Console {
		runtime.HideConsole()
	}
	project, err := bundle.Gather(c.Dir, self, c.Runtime, c.Output)
	if err != nil {
		return err
	}
	if err := wholefile.WriteExecutable(c.Output, func(w io.Writer) error { return bundle.Write(w, runtime, project, notices.Text) }); err != nil {
		return err
	}

	for _, entry := range project.Entries {
		if !entry.IsFolder() {
			fmt.Printf("%10d  %s\n", entry.Size, entry.Name)
		}
	}
	for _, left := range project.LeftOut {
		fmt.Printf("%10s  %s (%s)\n", "left out", left[0], left[1])
	}
	fmt.Printf("wrote %s, for %s/%s; its save folder is named %q\n", c.Output, runtime.OS, runtime.Arch, savefolder.Portable(project.Name))
	warnIf := func(condition bool, message string) {
		if condition {
			fmt.Fprintln(os.Stderr, "warning:", message)
		}
	}
	warnIf(!runtime.Draws, "the runtime was built without cgo, so it has no OpenGL and no windows")
	warnIf(c.Runtime != "" && runtime.Version != version(), fmt.Sprintf("the runtime is luagfx %s, and this is %s", runtime.Version, version()))
	warnIf(runtime.OS == "windows" && !strings.EqualFold(filepath.Ext(c.Output), ".exe"), "Windows runs it only once its name ends in .exe")
	return nil
}
