package lua

// Where machine code finds the VM's data. It reads and writes these fields as the
// instruction loop does, behind the same checks, so it is sound for the same reasons.
// Every object whose address is written into code is kept alive by that code's unit.

import (
	"unsafe"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/native"
)

// contextAt is where in a global lies the context, from which code reaches the rest of it.
const contextAt = int64(unsafe.Offsetof(global{}.compiler) + unsafe.Offsetof(compiler{}.machine) + native.WordsOffset)

const (
	attentionAt = int64(unsafe.Offsetof(global{}.attention)) - contextAt
	currentAt   = int64(unsafe.Offsetof(global{}.current)) - contextAt
	typeMetasAt = int64(unsafe.Offsetof(global{}.typeMetas)) - contextAt
	guardedAt   = int64(unsafe.Offsetof(global{}.tracer)+unsafe.Offsetof(tracer{}.guarded)) - contextAt
	sunkAt      = int64(unsafe.Offsetof(global{}.tracer)+unsafe.Offsetof(tracer{}.pacer)+unsafe.Offsetof(pacer{}.sunk)) - contextAt
	operandsAt  = int64(unsafe.Offsetof(global{}.compiler)+unsafe.Offsetof(compiler{}.operands)) - contextAt
	resultAt    = int64(unsafe.Offsetof(global{}.compiler)+unsafe.Offsetof(compiler{}.result)) - contextAt

	threadFrameAt   = int64(unsafe.Offsetof(State{}.frame))
	threadLimitAt   = int64(unsafe.Offsetof(State{}.limit))
	threadStackAt   = int64(unsafe.Offsetof(State{}.stack))
	threadTopAt     = int64(unsafe.Offsetof(State{}.top))
	threadOpenAt    = int64(unsafe.Offsetof(State{}.open))
	threadToCloseAt = int64(unsafe.Offsetof(State{}.toClose))
	sliceLengthAt   = int64(pointerSize)

	framePrevAt    = int64(unsafe.Offsetof(frame{}.prev))
	frameNextAt    = int64(unsafe.Offsetof(frame{}.next))
	frameBaseAt    = int64(unsafe.Offsetof(frame{}.base))
	framePCAt      = int64(unsafe.Offsetof(frame{}.pc))
	frameClosureAt = int64(unsafe.Offsetof(frame{}.closure))
	frameInfoAt    = int64(unsafe.Offsetof(frame{}.callInfo))
	frameFlagsAt   = frameInfoAt + int64(unsafe.Offsetof(callInfo{}.flags))
	frameShiftAt   = frameInfoAt + int64(unsafe.Offsetof(callInfo{}.shift))
	frameReturnAt  = int64(unsafe.Offsetof(frame{}.returnCell))
	operandAAt     = int64(unsafe.Offsetof(bytecode.Instruction{}.A))

	closureProtoAt    = int64(unsafe.Offsetof(closure{}.proto))
	closureUpvaluesAt = int64(unsafe.Sizeof(closure{}))
	protoParamsAt     = int64(unsafe.Offsetof(proto{}.directParams))
	protoBytesAt      = int64(unsafe.Offsetof(proto{}.frameBytes))
	protoEntryAt      = int64(unsafe.Offsetof(proto{}.machineEntry))
	upvalueValueAt    = int64(unsafe.Offsetof(upvalue{}.value))
	upvalueClosedAt   = int64(unsafe.Offsetof(upvalue{}.closed))

	bitsAt      = int64(unsafe.Offsetof(Value{}.n))
	nodeValueAt = int64(unsafe.Offsetof(node{}.value))

	tableFilterAt    = int64(unsafe.Offsetof(Table{}.filter))
	tableArraySizeAt = int64(unsafe.Offsetof(Table{}.arraySize))
	tableBorderAt    = int64(unsafe.Offsetof(Table{}.border))
	tableMaskAt      = int64(unsafe.Offsetof(Table{}.mask))
	tableVacanciesAt = int64(unsafe.Offsetof(Table{}.vacancies))
	tableArrayAt     = int64(unsafe.Offsetof(Table{}.array))
	tableNodesAt     = int64(unsafe.Offsetof(Table{}.nodes))
	tableMetaAt      = int64(unsafe.Offsetof(Table{}.meta))

	userdataClassAt = int64(unsafe.Offsetof(userdata{}.class))
	userdataMetaAt  = int64(unsafe.Offsetof(userdata{}.meta))
	userdataViewAt  = int64(unsafe.Offsetof(userdata{}.view))

	viewFirstAt    = int64(unsafe.Offsetof(View{}.first))
	viewReadableAt = int64(unsafe.Offsetof(View{}.readable))
	viewWritableAt = int64(unsafe.Offsetof(View{}.writable))
	viewStrideAt   = int64(unsafe.Offsetof(View{}.stride))
	viewElementAt  = int64(unsafe.Offsetof(View{}.element))

	poolCountAt = int64(unsafe.Offsetof(tablePool{}.count))
	poolFreeAt  = int64(unsafe.Offsetof(tablePool{}.free))
)

func addressWord(p *byte) int64 { return int64(uintptr(unsafe.Pointer(p))) }

// bits returns the word that a store of the whole of info writes.
func (info callInfo) bits() int64 { return *(*int64)(unsafe.Pointer(&info)) }

// run runs the code at an address, for the frame with a base.
func (c *compiler) run(address uintptr, base *Value, after *native.Site) *native.Site {
	return c.machine.Run(address, unsafe.Pointer(base), after)
}
