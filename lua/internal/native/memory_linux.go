//go:build amd64 || arm64

package native

// Each function has pages of its own, which are written once and then only executed.

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

func mapCode(code []byte) ([]byte, error) {
	size := (len(code) + os.Getpagesize() - 1) &^ (os.Getpagesize() - 1)
	memory, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, fmt.Errorf("no memory for machine code: %w", err)
	}
	copy(memory, code)
	if err := unix.Mprotect(memory, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		unmapCode(memory)
		return nil, fmt.Errorf("executable memory is refused: %w", err)
	}
	publishCode(memory)
	return memory, nil
}

func unmapCode(memory []byte) { _ = unix.Munmap(memory) } // it fails only for memory that is not mapped
