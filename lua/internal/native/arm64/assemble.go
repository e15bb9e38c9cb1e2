package arm64

// The encoding of instructions. Only the forms that lower.go uses are here.

import (
	"encoding/binary"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
	"github.com/luagfx/luagfx/lua/internal/native/machine"
)

// register is a number from 0 to 31, of either bank.
type register uint32

const zero register = 31

// Instructions of the form d = n op m.
const (
	opAdd        = 0x8b000000
	opSub        = 0xcb000000
	opSubFlags   = 0xeb000000
	opAnd        = 0x8a000000
	opAndFlags   = 0xea000000
	opOr         = 0xaa000000
	opSelect     = 0x9a800000
	opFSelect    = 0x1e600c00
	opFCompare   = 0x1e602000
	opFloatToInt = 0x9e780000
	opCopyFloat  = 0x1e604000
	opBits       = 0x9e660000
	opFromBits   = 0x9e670000
	opWiden      = 0x1e22c000
	opNarrow     = 0x1e624000
	opJumpTo     = 0xd61f0000
)

// condition is the field of a conditional jump or select.
type condition uint32

const (
	equal condition = iota
	notEqual
	notBelow
	below
	minus
	plus
	_
	_
	above
	notAbove
	notLess
	less
	greater
	notGreater
)

// access is a load or a store, in the form with a signed 9-bit offset.
type access uint32

var loads = [...]access{
	ir.Word: 0xf8400000, ir.Int8: 0x38800000, ir.Uint8: 0x38400000, ir.Int16: 0x78800000, ir.Uint16: 0x78400000,
	ir.Int32: 0xb8800000, ir.Uint32: 0xb8400000, ir.Float32: 0xbc400000, ir.Float64: 0xfc400000,
}

const prefetch access = 0xf8800000

func storeOf(width ir.Width) access { return loads[width] &^ (3 << 22) }

type assembler struct {
	code   []byte
	labels machine.Labels
}

func (a *assembler) word(instruction uint32) {
	a.code = binary.LittleEndian.AppendUint32(a.code, instruction)
}

func (a *assembler) three(op uint32, d, n, m register) { a.word(op | uint32(m<<16|n<<5|d)) }

// addShifted is d = n + m<<shift.
func (a *assembler) addShifted(d, n, m register, shift uint8) {
	a.three(opAdd|uint32(shift)<<10, d, n, m)
}

func fitsArithmetic(i int64) bool { return -4096 < i && i < 4096 }

// addImmediate is d = n + i, for an i that fitsArithmetic.
func (a *assembler) addImmediate(d, n register, i int64) { a.withImmediate(0x91000000, d, n, i) }

// compareImmediate sets the flags as n - i does, for an i that fitsArithmetic.
func (a *assembler) compareImmediate(n register, i int64) { a.withImmediate(0xf1000000, zero, n, i) }

func (a *assembler) withImmediate(op uint32, d, n register, i int64) {
	if i < 0 {
		op, i = op^1<<30, -i // add and subtract change places
	}
	a.three(op|uint32(i)<<10, d, n, 0)
}

func (a *assembler) shiftImmediate(op ir.Op, d, n register, count uint32) {
	const unsigned, signed = 0xd3400000, 0x93400000
	switch op {
	case ir.Shl:
		a.three(unsigned|(63-count)<<10, d, n, register(-count&63))
	case ir.Shr:
		a.three(unsigned|63<<10, d, n, register(count))
	default:
		a.three(signed|63<<10, d, n, register(count))
	}
}

func (a *assembler) loadImmediate(d register, i int64) {
	const withZeros, withOnes, keeping = 0xd2800000, 0x92800000, 0xf2800000
	filler := uint32(0)
	if i < 0 {
		filler = 0xffff
		a.word(withOnes | uint32(^i&0xffff)<<5 | uint32(d))
	} else {
		a.word(withZeros | uint32(i&0xffff)<<5 | uint32(d))
	}
	for part := uint32(1); part < 4; part++ {
		if bits := uint32(i>>(16*part)) & 0xffff; bits != filler {
			a.word(keeping | part<<21 | bits<<5 | uint32(d))
		}
	}
}

// access reaches n + offset, through a spare register if the offset is too far.
func (a *assembler) access(op access, t, n register, offset int64, spare register) {
	switch scale := op >> 30; {
	case offset >= 0 && offset&(1<<scale-1) == 0 && offset>>scale < 4096:
		a.three(uint32(op)|1<<24|uint32(offset>>scale)<<10, t, n, 0)
	case -256 <= offset && offset < 256:
		a.three(uint32(op)|uint32(offset&511)<<12, t, n, 0)
	default:
		a.loadImmediate(spare, offset)
		a.three(uint32(op)|0x206800, t, n, spare)
	}
}

func (a *assembler) jumpOn(c condition, to machine.Label) {
	a.labels.Use(to, len(a.code))
	a.word(0x54000000 | uint32(c))
}

// skipOn jumps forwards, to where the function that it returns is called.
func (a *assembler) skipOn(c condition) (land func()) {
	from := len(a.code)
	a.word(0x54000000 | uint32(c))
	return func() { a.patch(from, len(a.code)) }
}

func (a *assembler) repeatOn(c condition, start int) {
	a.word(0x54000000 | uint32(c))
	a.patch(len(a.code)-4, start)
}

const opJump = 0x14000000

func (a *assembler) patch(at, target int) {
	jump, distance := binary.LittleEndian.Uint32(a.code[at:]), uint32(target-at)>>2
	if jump == opJump {
		jump |= distance & (1<<26 - 1)
	} else {
		jump |= distance & (1<<19 - 1) << 5
	}
	binary.LittleEndian.PutUint32(a.code[at:], jump)
}

// Jump implements [machine.Target].
func (a *assembler) Jump(to machine.Label) {
	a.labels.Use(to, len(a.code))
	a.word(opJump)
}

// Return implements [machine.Target].
func (a *assembler) Return() { a.word(0xd65f03c0) }

// Bind implements [machine.Target].
func (a *assembler) Bind(label machine.Label, _ bool) int {
	a.labels.Set(label, len(a.code))
	return len(a.code)
}

// Finish implements [machine.Target].
func (a *assembler) Finish() (code []byte, instructions int) {
	a.labels.Resolve(a.patch)
	return a.code, len(a.code)
}
