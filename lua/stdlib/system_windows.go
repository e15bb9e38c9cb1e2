package stdlib

import (
	"context"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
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

// cErrors are the errors of the C library that a script may test for, each with the system's codes that lead to it.
var cErrors = []struct {
	number int
	codes  []syscall.Errno
	text   string
}{
	{2, []syscall.Errno{windows.ERROR_FILE_NOT_FOUND, windows.ERROR_PATH_NOT_FOUND, windows.ERROR_INVALID_DRIVE, windows.ERROR_BAD_NETPATH, windows.ERROR_FILENAME_EXCED_RANGE}, "no such file or directory"},
	{5, []syscall.Errno{syscall.EIO}, "input/output error"},
	{9, []syscall.Errno{syscall.EBADF, windows.ERROR_INVALID_HANDLE}, "bad file descriptor"},
	{13, []syscall.Errno{syscall.EACCES, windows.ERROR_ACCESS_DENIED, windows.ERROR_SHARING_VIOLATION, windows.ERROR_LOCK_VIOLATION}, "permission denied"},
	{17, []syscall.Errno{windows.ERROR_FILE_EXISTS, windows.ERROR_ALREADY_EXISTS}, "file exists"},
	{21, []syscall.Errno{syscall.EISDIR, windows.ERROR_INVALID_FUNCTION}, "is a directory"}, // what reading a folder gives
	{22, []syscall.Errno{syscall.EINVAL, windows.ERROR_NEGATIVE_SEEK, windows.ERROR_INVALID_PARAMETER, windows.ERROR_INVALID_NAME}, "invalid argument"},
	{28, []syscall.Errno{windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL}, "no space left on device"},
	{29, []syscall.Errno{syscall.ESPIPE}, "illegal seek"},
	{30, []syscall.Errno{syscall.EROFS}, "read-only file system"},
	{32, []syscall.Errno{windows.ERROR_BROKEN_PIPE, windows.ERROR_NO_DATA}, "broken pipe"},
	{41, []syscall.Errno{windows.ERROR_DIR_NOT_EMPTY}, "directory not empty"},
}

// describeErrno gives any other code the number of EINVAL, as the C library does, but keeps the system's words.
func describeErrno(errno syscall.Errno) (text string, number int) {
	for _, c := range cErrors {
		if slices.Contains(c.codes, errno) {
			return c.text, c.number
		}
	}
	return errno.Error(), 22
}
