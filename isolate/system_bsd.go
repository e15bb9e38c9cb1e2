//go:build unix && !linux

package isolate

import (
	"runtime"
	"syscall"
)

// A child has a process group of its own, so that Ctrl-C is the host's to handle.
func processAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func adjustChild() {}

// residentBytes is the peak, which is all that these systems tell without C. So a child is
// replaced after any heavy request.
func residentBytes() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for bad arguments
	if runtime.GOOS == "darwin" {
		return usage.Maxrss
	}
	return int64(usage.Maxrss) << 10
}
