package stdlib

import (
	"context"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/luagfx/luagfx/lua"
)

// outputGrace is how long a command's output is still copied, to a writer that is
// no file, after the command has ended and left other processes holding its pipe.
const outputGrace = time.Second

// newCommand prepares a shell command on the script's standard streams. It is killed
// when the script's context is done.
func newCommand(L *lua.State, line string) *exec.Cmd {
	host := hostKey.Get(L)
	_ = host.flushAll() // the command may read what the script wrote
	command := shellCommand(L.Context(), line)
	command.Stdout, command.Stderr, command.WaitDelay = host.stdout.writer, host.stderr.writer, outputGrace
	if host.commandInput != nil {
		command.Stdin = host.commandInput
	}
	return command
}

func osExecute(L *lua.State, args lua.Args) lua.Value {
	if args.Get(1).IsNil() {
		return lua.Bool(shellCommand(L.Context(), "exit 0").Run() == nil)
	}
	command := newCommand(L, args.String(1))
	return returnExitStatus(L, command, command.Run())
}

func ioPOpen(L *lua.State, args lua.Args) lua.Value {
	line, mode := args.String(1), args.OptString(2, "r")
	if mode != "r" && mode != "w" {
		args.Errorf(2, "invalid mode")
	}
	f, value := fileClass.New(L)
	ours, theirs, err := os.Pipe()
	if err != nil {
		return returnFailure(L, err, line)
	}
	command := newCommand(L, line)
	if mode == "r" {
		command.Stdout = theirs
	} else {
		ours, theirs = theirs, ours
		command.Stdin = theirs
	}
	defer theirs.Close()
	if err := command.Start(); err != nil {
		ours.Close()
		return returnFailure(L, err, line)
	}
	f.attach(L, ours, mode == "r", mode == "w")
	f.command = command
	return value
}

// returnExitStatus gives the results of os.execute, given the error of waiting for the command.
func returnExitStatus(L *lua.State, command *exec.Cmd, err error) lua.Value {
	if ctx := L.Context(); ctx.Err() != nil {
		L.Abort(context.Cause(ctx))
	}
	state := command.ProcessState
	if state == nil {
		return returnFailure(L, err, "")
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return L.Return(lua.Nil, lua.String("signal"), integer(int(status.Signal())))
	}
	success := lua.Nil
	if state.Success() {
		success = lua.True
	}
	return L.Return(success, lua.String("exit"), integer(state.ExitCode()))
}
