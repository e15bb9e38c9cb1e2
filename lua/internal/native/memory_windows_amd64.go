package native

// Each function has pages of its own, which are written once and then only executed. They are
// not Go's, so their address is safe to hold as an integer.

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"
)

func mapCode(code []byte) ([]byte, error) {
	const pageSize = 4096
	size := uintptr(len(code)+pageSize-1) &^ (pageSize - 1)
	address, err := windows.VirtualAlloc(0, size, windows.MEM_COMMIT|windows.MEM_RESERVE, windows.PAGE_READWRITE)
	if err != nil {
		return nil, fmt.Errorf("no memory for machine code: %w", err)
	}
	memory := unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size)
	copy(memory, code)
	if err := windows.VirtualProtect(address, size, windows.PAGE_EXECUTE_READ, new(uint32)); err != nil {
		unmapCode(memory)
		return nil, fmt.Errorf("executable memory is refused: %w", err)
	}
	publishCode(memory)
	return memory, nil
}

func unmapCode(memory []byte) {
	_ = windows.VirtualFree(addressOf(&memory[0]), 0, windows.MEM_RELEASE) // it fails only for memory that is not mapped
}
