// Package machinecode prints what the compiler has made.
package machinecode

import (
	"fmt"
	"io"
	"runtime"

	"golang.org/x/arch/arm64/arm64asm"
	"golang.org/x/arch/x86/x86asm"

	"github.com/luagfx/luagfx/lua"
)

// Print writes a unit's intermediate form and its instructions.
func Print(w io.Writer, unit lua.Compiled) {
	_, _ = fmt.Fprintf(w, "-- %s, %d bytes\n%s\n", unit.Name, len(unit.Code), unit.IR) // there is nowhere to report a failure
	for at := 0; at < len(unit.Code); {
		text, size := decode(unit.Code[at:], uint64(at))
		_, _ = fmt.Fprintf(w, "%6x  %s\n", at, text)
		at += size
	}
}

func decode(code []byte, address uint64) (text string, size int) {
	if runtime.GOARCH == "arm64" {
		in, err := arm64asm.Decode(code)
		if err != nil {
			return fmt.Sprintf(".word %x", code[:4]), 4
		}
		return arm64asm.GNUSyntax(in), 4
	}
	in, err := x86asm.Decode(code, 64)
	if err != nil {
		return fmt.Sprintf(".byte %x", code[0]), 1
	}
	return x86asm.IntelSyntax(in, address, nil), in.Len
}
