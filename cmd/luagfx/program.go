package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/internal/bundle"
	"github.com/luagfx/luagfx/internal/wholefile"
)

// program is the command line of a built program. All other words are the script's.
type program struct {
	Headless   bool
	Frames     frameCount
	Screenshot screenshotPath
	Licenses   licensesFlag
}

// ownBundle returns nil unless this executable is a built program.
func ownBundle() *bundle.Bundle {
	self, err := os.Executable()
	if err != nil {
		return nil
	}
	return bundle.Open(self)
}

func splitProgramArgs(args []string) (ours, theirs []string) {
	for i := 0; i < len(args); i++ {
		switch name, _, hasValue := strings.Cut(args[i], "="); {
		case args[i] == "--":
			return ours, append(theirs, args[i+1:]...)
		case !slices.Contains([]string{"--headless", "--licenses", "--frames", "--screenshot"}, name):
			theirs = append(theirs, args[i])
		case (name == "--frames" || name == "--screenshot") && !hasValue && i+1 < len(args):
			ours = append(ours, args[i], args[i+1])
			i++
		default:
			ours = append(ours, args[i])
		}
	}
	return ours, theirs
}

func runProgram(files *bundle.Bundle, args []string) exitStatus {
	var p program
	ours, theirs := splitProgramArgs(args)
	if _, err := kong.Must(&p, kong.WithHyphenPrefixedParameters(true)).Parse(ours); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", files.Name, err)
		return badUsage
	}
	flags := sceneFlags{Headless: p.Headless, Frames: p.Frames, Screenshot: p.Screenshot}
	config := flags.config()
	// A player's own Lua settings are not meant for this program.
	config.Name, config.Stdlib.Files, config.Stdlib.IgnoreEnvironment = files.Name, files, true

	ctx, saveFolder := flags.prepareProcess(), ""
	status, failure := flags.runOnce(ctx, config, func(engine *luagfx.Engine) error {
		defer func() { saveFolder, _ = engine.SaveFolder() }()
		if err := engine.SetArg(slices.Concat([]string{os.Args[0], "main.lua"}, theirs), 1); err != nil {
			return err
		}
		_, err := engine.RunFS(files, "main.lua", theirs...)
		return err
	})
	if failure != nil {
		advice := "Escape quits."
		if log := filepath.Join(saveFolder, "error.log"); saveFolder != "" && writeLog(log, failure) == nil {
			fmt.Fprintln(os.Stderr, "This is also in", log)
			advice = fmt.Sprintf("This is also in %s. %s", log, advice)
		}
		if !p.Headless && p.Frames == 0 {
			showFailure(ctx, files.Name, failure, advice)
		}
	}
	return status
}

func writeLog(path string, failure error) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), wholefile.Write(path, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "%s, luagfx %s\n%v\n%s\n", time.Now().Format(time.RFC3339), version(), failure, tracebackOf(failure))
		return err
	}))
}

// showFailure tells a player, who has no terminal, and waits until they close the window.
func showFailure(ctx context.Context, title string, failure error, advice string) {
	var keeper window.Keeper
	defer keeper.Close()
	if w, err := keeper.Open(window.Options{Title: title, Width: 960, Height: 540}); err == nil {
		if shown := newNotice(w, failure, advice); shown != nil {
			defer shown.close()
			waitInWindow(ctx, w, shown)
			return
		}
	}
	alert(title, failure.Error())
}
