//go:build unix

package isolate

import (
	"os"
	"os/exec"
	"syscall"
)

// handDown returns the numbers that the pipes have in the child.
func handDown(command *exec.Cmd, from, to *os.File) (uintptr, uintptr, error) {
	command.ExtraFiles, command.SysProcAttr = []*os.File{from, to}, processAttributes()
	return 3, 4, nil
}

func becomeChild(pipes ...uintptr) {
	for _, pipe := range pipes {
		syscall.CloseOnExec(int(pipe))
		_ = syscall.SetNonblock(int(pipe), true) // so that Go's poller can wait for it
	}
	_ = syscall.Setrlimit(syscall.RLIMIT_CORE, new(syscall.Rlimit)) // crashes must not fill the disk
	adjustChild()
}
