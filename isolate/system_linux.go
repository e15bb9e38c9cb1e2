package isolate

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// pipeSize is asked of each pipe, so that a picture crosses in few turns.
const pipeSize = 256 << 10

// executable is the running program, even if its file has been replaced since.
func executable() (string, error) { return "/proc/self/exe", nil }

// A child has a process group of its own, so that Ctrl-C is the host's to handle.
func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// adjustChild's settings are wishes, which a container may refuse.
func adjustChild() {
	_ = os.WriteFile("/proc/self/comm", []byte(filepath.Base(os.Args[0])), 0)
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0) // if the machine runs out, the child goes first
}

func residentBytes() int64 {
	var mapped, resident int64
	counts, _ := os.ReadFile("/proc/self/statm") // executable has shown that there is a /proc
	_, _ = fmt.Sscan(string(counts), &mapped, &resident)
	return resident * int64(os.Getpagesize())
}

// lendPages puts the start of data into the pipe by reference, so that the reader's is the only
// copy made, and returns how much. It leaves as much as the pipe holds: once that has been written
// too, the reader has had the pages, and they may change.
func lendPages(pipe *os.File, data []byte) (lent int) {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return 0
	}
	_ = raw.Write(func(fd uintptr) (done bool) { // after a failure, the plain write does the rest or reports it
		_, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, pipeSize)
		held, err := unix.FcntlInt(fd, unix.F_GETPIPE_SZ, 0)
		for err == nil && lent < len(data)-held {
			pages := unix.Iovec{Base: &data[lent]}
			pages.SetLen(len(data) - held - lent)
			var count int
			if count, err = unix.Vmsplice(int(fd), []unix.Iovec{pages}, unix.SPLICE_F_NONBLOCK); err == nil {
				lent += count
			}
		}
		return err != unix.EAGAIN
	})
	return lent
}
