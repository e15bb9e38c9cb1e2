package stdlib

import (
	"context"
	"os/exec"
	"syscall"
	"time"
)

const (
	defaultPath  = `.\?.lua;.\?\init.lua`
	defaultCPath = `.\?.dll`
)

// shellCommand sets the whole command line, since cmd.exe does not undo Go's quoting.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "cmd.exe")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: "cmd.exe /c " + line}
	return command
}

var processStart = time.Now()

// processClock is C's clock, which on Windows is the time since the process started.
func processClock() (time.Duration, error) { return time.Since(processStart), nil }
