#include "textflag.h"

// func enter(address uintptr, context, base unsafe.Pointer)
TEXT ·enter(SB), NOSPLIT, $8-24
	MOVD address+0(FP), R0
	MOVD context+8(FP), R26
	MOVD base+16(FP), R25
	CALL (R0)
	RET

// func publishCode(memory []byte)
//
// The architecture's sequence for new code: clean each line of the data cache to the point
// of unification, wait, invalidate each line of the instruction cache, wait, and flush the
// pipeline. The two cache operations reach all cores. A line has at least 16 bytes.
TEXT ·publishCode(SB), NOSPLIT, $0-24
	MOVD memory_base+0(FP), R1
	MOVD memory_len+8(FP), R2
	ADD  R1, R2
	MOVD R1, R0

clean:
	DC  CVAU, R0
	ADD $16, R0
	CMP R2, R0
	BLO clean
	DSB $11 // inner shareable
	MOVD R1, R0

invalidate:
	WORD $0xd50b7520 // IC IVAU, R0
	ADD  $16, R0
	CMP  R2, R0
	BLO  invalidate
	DSB  $11
	ISB  $15
	RET
