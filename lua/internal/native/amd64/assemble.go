package amd64

// The encoding of instructions. Only the forms that lower.go uses are here.

import (
	"encoding/binary"

	"github.com/luagfx/luagfx/lua/internal/native/machine"
)

// register is a number from 0 to 15, of either bank.
type register uint8

// operand is a register, an address, or a constant in the pool after the code.
type operand struct {
	kind        operandKind
	base, index register
	scale       uint8
	offset      int32 // for a constant, its index
}

type operandKind uint8

const (
	direct operandKind = iota
	based
	indexed
	pooled
)

func reg(r register) operand { return operand{base: r} }

func at(base register, offset int32) operand { return operand{kind: based, base: base, offset: offset} }

// opcode holds, from the top byte down: flags, a prefix, an escape, and the opcode itself.
type opcode uint32

const (
	wide     opcode = 1 << 24 // REX.W or VEX.W
	needsREX opcode = 2 << 24 // so that a byte register is the low byte of its word

	prefix66 opcode = 1 << 16
	prefixF3 opcode = 2 << 16
	prefixF2 opcode = 3 << 16

	escape0F   opcode = 1 << 8
	escape0F38 opcode = 2 << 8
	escape0F3A opcode = 3 << 8
)

// condition is the low half of the opcode of a conditional jump or move.
type condition uint8

const (
	below condition = iota + 2
	notBelow
	equal
	notEqual
	notAbove
	above
	_
	_
	parity
	_
	less
	notLess
	notGreater
	greater
)

type assembler struct {
	code      []byte
	labels    machine.Labels
	pool      []int64
	poolIndex map[int64]int32
	poolUses  []poolUse
}

// poolUse is a displacement that counts from the end of its instruction.
type poolUse struct{ at, end, index int }

func (a *assembler) bytes(b ...byte) { a.code = append(a.code, b...) }

func (a *assembler) int32(i int32) { a.code = binary.LittleEndian.AppendUint32(a.code, uint32(i)) }

func (a *assembler) constant(bits int64) operand {
	index, ok := a.poolIndex[bits]
	if !ok {
		index = int32(len(a.pool))
		a.pool, a.poolIndex[bits] = append(a.pool, bits), index
	}
	return operand{kind: pooled, offset: index}
}

// extension returns the R, X and B bits of a prefix.
func extension(r register, m operand) byte { return byte(r>>3<<2 | m.index>>3<<1 | m.base>>3) }

// legacy writes an instruction with no VEX prefix, and the bytes of its immediate.
func (a *assembler) legacy(op opcode, r register, m operand, immediate ...byte) {
	if op&prefix66 != 0 {
		a.bytes(0x66)
	}
	if rex := byte(op&wide>>21) | extension(r, m); rex != 0 || op&needsREX != 0 {
		a.bytes(0x40 | rex)
	}
	if op&escape0F != 0 {
		a.bytes(0x0f)
	}
	a.bytes(byte(op))
	a.operands(r, m, immediate)
}

// vex writes an instruction with a further source, v.
func (a *assembler) vex(op opcode, r, v register, m operand, immediate ...byte) {
	extended, escape, last := extension(r, m), byte(op>>8), byte(^v&15<<3)|byte(op>>16)
	if extended&3 == 0 && op&wide == 0 && escape == 1 {
		a.bytes(0xc5, ^extended>>2<<7|last, byte(op))
	} else {
		a.bytes(0xc4, ^extended<<5|escape, byte(op&wide>>17)|last, byte(op))
	}
	a.operands(r, m, immediate)
}

func (a *assembler) operands(r register, m operand, immediate []byte) {
	const needsIndexByte, needsOffset = 4, 5
	field, base := byte(r&7<<3), byte(m.base&7)
	switch m.kind {
	case direct:
		a.bytes(0xc0 | field | base)
	case pooled:
		a.bytes(field | needsOffset)
		a.poolUses = append(a.poolUses, poolUse{len(a.code), len(a.code) + 4 + len(immediate), int(m.offset)})
		a.int32(0)
	default:
		mode := byte(0x80)
		if m.offset == 0 && base != needsOffset {
			mode = 0
		} else if m.offset == int32(int8(m.offset)) {
			mode = 0x40
		}
		switch {
		case m.kind == indexed:
			a.bytes(mode|field|needsIndexByte, m.scale<<6|byte(m.index&7<<3)|base)
		case base == needsIndexByte:
			a.bytes(mode|field|needsIndexByte, 0x24)
		default:
			a.bytes(mode | field | base)
		}
		switch mode {
		case 0x40:
			a.bytes(byte(m.offset))
		case 0x80:
			a.int32(m.offset)
		}
	}
	a.bytes(immediate...)
}

// withInt32 writes an instruction with a 32-bit immediate.
func (a *assembler) withInt32(op opcode, r register, m operand, i int32) {
	a.legacy(op, r, m, byte(i), byte(i>>8), byte(i>>16), byte(i>>24))
}

// withImmediate writes an instruction that also has a form with a byte for its immediate.
func (a *assembler) withImmediate(op opcode, r register, m operand, i int32) {
	if i == int32(int8(i)) {
		a.legacy(op|2, r, m, byte(i))
	} else {
		a.withInt32(op, r, m, i)
	}
}

// loadImmediate leaves the flags alone.
func (a *assembler) loadImmediate(r register, i int64) {
	switch {
	case i == int64(uint32(i)):
		if r >= 8 {
			a.bytes(0x41)
		}
		a.bytes(0xb8 | byte(r&7))
		a.int32(int32(i))
	case fitsInt32(i):
		a.withInt32(wide|0xc7, 0, reg(r), int32(i))
	default:
		a.bytes(0x48|byte(r>>3), 0xb8|byte(r&7))
		a.code = binary.LittleEndian.AppendUint64(a.code, uint64(i))
	}
}

func fitsInt32(i int64) bool { return i == int64(int32(i)) }

func (a *assembler) jumpOn(c condition, to machine.Label) {
	a.bytes(0x0f, 0x80|byte(c))
	a.target(to)
}

func (a *assembler) target(label machine.Label) {
	a.labels.Use(label, len(a.code))
	a.int32(0)
}

// skipOn jumps a short way forwards, to where the function that it returns is called.
func (a *assembler) skipOn(c condition) (land func()) {
	a.bytes(0x70|byte(c), 0)
	from := len(a.code)
	return func() { a.code[from-1] = byte(len(a.code) - from) }
}

// repeatOn jumps a short way back.
func (a *assembler) repeatOn(c condition, start int) {
	a.bytes(0x70|byte(c), byte(start-len(a.code)-2))
}

// Jump implements [machine.Target].
func (a *assembler) Jump(to machine.Label) {
	a.bytes(0xe9)
	a.target(to)
}

// Return implements [machine.Target].
func (a *assembler) Return() { a.bytes(0xc3) }

// Bind implements [machine.Target].
func (a *assembler) Bind(label machine.Label, loop bool) int {
	for loop && len(a.code)%32 != 0 {
		if -len(a.code)&31 >= 8 {
			a.bytes(0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0)
		} else {
			a.bytes(0x90)
		}
	}
	a.labels.Set(label, len(a.code))
	return len(a.code)
}

// Finish implements [machine.Target].
func (a *assembler) Finish() (code []byte, instructions int) {
	patch := func(at, distance int) { binary.LittleEndian.PutUint32(a.code[at:], uint32(distance)) }
	a.labels.Resolve(func(at, target int) { patch(at, target-at-4) })
	instructions = len(a.code)
	a.bytes(make([]byte, -instructions&7)...)
	for _, use := range a.poolUses {
		patch(use.at, len(a.code)+8*use.index-use.end)
	}
	for _, bits := range append(a.pool, 0) { // the logical operations on floats read 16 bytes
		a.code = binary.LittleEndian.AppendUint64(a.code, uint64(bits))
	}
	return a.code, instructions
}
