package isolate

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// handDown returns the handles that the pipes have in the child, which are the host's own. The child
// has a process group of its own, so that Ctrl-C is the host's to handle.
func handDown(command *exec.Cmd, from, to *os.File) (_, _ uintptr, err error) {
	handles := []syscall.Handle{syscall.Handle(from.Fd()), syscall.Handle(to.Fd())}
	for _, handle := range handles {
		err = errors.Join(err, syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT))
	}
	command.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles, CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	return from.Fd(), to.Fd(), err
}

// becomeChild keeps a crash from waiting in a dialog.
func becomeChild(...uintptr) {
	windows.SetErrorMode(windows.SEM_FAILCRITICALERRORS | windows.SEM_NOGPFAULTERRORBOX)
}

var getProcessMemoryInfo = windows.NewLazySystemDLL("kernel32.dll").NewProc("K32GetProcessMemoryInfo")

// residentBytes passes a pointer in the one form that unsafe allows for a system call.
func residentBytes() int64 {
	var counters struct { // PROCESS_MEMORY_COUNTERS
		size, faults               uint32
		peakWorkingSet, workingSet uintptr
		_                          [6]uintptr
	}
	_, _, _ = getProcessMemoryInfo.Call(uintptr(windows.CurrentProcess()), uintptr(unsafe.Pointer(&counters)), unsafe.Sizeof(counters))
	return int64(counters.workingSet)
}
