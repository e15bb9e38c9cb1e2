//go:build linux || windows

#include "textflag.h"

// func enter(address uintptr, context, base unsafe.Pointer)
//
// The frame makes the assembler save BP, which the code uses as any other register.
TEXT ·enter(SB), NOSPLIT, $8-24
	MOVQ address+0(FP), AX
	MOVQ context+8(FP), R15
	MOVQ base+16(FP), BX
	CALL AX
	RET
