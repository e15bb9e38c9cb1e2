// Command luagfx runs Lua 5.4 scripts that draw 3D scenes. See "luagfx --help".
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/luagfx/luagfx/gfx/opengl"
	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/internal/notices"
	"github.com/luagfx/luagfx/isolate"
	"github.com/luagfx/luagfx/lua"
)

type commandLine struct {
	Run    runCommand    `cmd:"" help:"Run a Lua script."`
	Sample sampleCommand `cmd:"" help:"Run a built-in sample, or list them."`
	View   viewCommand   `cmd:"" help:"Show a mesh file."`
	Init   initCommand   `cmd:"" help:"Start a project: a scene, a test and editor settings."`
	Test   testCommand   `cmd:"" help:"Run a project's *_test.lua, with no display."`
	Build  buildCommand  `cmd:"" help:"Pack a project into one executable for players."`

	Version  kong.VersionFlag `help:"Print the version."`
	Licenses licensesFlag     `help:"Print the licence notices."`
}

type licensesFlag bool

// BeforeReset is called by kong.
func (licensesFlag) BeforeReset(command *kong.Kong) error {
	fmt.Print(notices.Text)
	command.Exit(0)
	return nil
}

// exitStatus ends the command with nothing more to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

const (
	failed   exitStatus = 1
	badUsage exitStatus = 2
)

// Windows must be handled on the first thread, so main has to stay there.
func init() { runtime.LockOSThread() }

func main() {
	isolate.Main(nil)
	opengl.ExitOnCrash()
	var status exitStatus
	window.Main(func() { status = execute(os.Args[1:]) })
	os.Exit(int(status))
}

func execute(args []string) exitStatus {
	if files := ownBundle(); files != nil {
		return runProgram(files, args)
	}
	if len(args) == 0 && onTerminal() {
		args = []string{"run"}
	} else if len(args) == 0 {
		args = []string{"--help"}
	}
	parser := kong.Must(new(commandLine),
		kong.Name("luagfx"), kong.Description("Draw 3D scenes from Lua 5.4."), kong.Help(printHelp),
		kong.WithHyphenPrefixedParameters(true), kong.KindMapper(reflect.String, kong.MapperFunc(decodeString)),
		kong.Vars{"version": "luagfx " + version() + tierNote()})
	command, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(os.Stderr, "luagfx: %v\nSee \"luagfx --help\".\n", err)
		return badUsage
	}
	var status exitStatus
	if err := command.Run(); err != nil && !errors.As(err, &status) {
		report(err)
		return failed
	}
	return status
}

// printHelp corrects kong's usage line for run, whose flags must come before the script.
func printHelp(options kong.HelpOptions, command *kong.Context) error {
	var help strings.Builder
	command.Stdout = &help
	if err := kong.DefaultHelpPrinter(options, command); err != nil {
		return err
	}
	_, err := fmt.Print(strings.ReplaceAll(help.String(), "[<script> ...] [flags]", "[flags] <script> [<args> ...]"))
	return err
}

// tierNote says why the interpreter runs everything, if it does.
func tierNote() string {
	mode, err := lua.DefaultCompileMode()
	switch {
	case err != nil:
		return fmt.Sprintf(" (interpreter only: %v)", err)
	case mode == lua.CompileOff:
		return " (interpreter only: LUAGFX_COMPILE is off)"
	}
	return ""
}

func version() string {
	var version string
	if build, ok := debug.ReadBuildInfo(); ok {
		version = build.Main.Version
	}
	return cmp.Or(version, "(devel)")
}
