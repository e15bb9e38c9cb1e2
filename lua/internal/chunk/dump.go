// Package chunk stores compiled functions as binary chunks, and loads them again.
//
// A chunk has the header of Lua 5.4's, a mark that tells it from those, and a body
// of our own. [Load] trusts nothing in it: what it returns has passed [Verify].
package chunk

import (
	"encoding/binary"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

// Signature begins every binary chunk.
const Signature = "\x1bLua"

// header lists the fixed bytes in front of the body, each with the complaint
// about a chunk that has others.
var header = []struct{ bytes, complaint string }{
	{Signature, "not a binary chunk"},
	{"\x54", "version mismatch"},
	{"\x00", "format mismatch"},
	{"\x19\x93\r\n\x1a\n", "corrupted chunk"},
	{"\x04", "Instruction size mismatch"}, // Lua's; the body does not depend on it.
	{"\x08", "lua_Integer size mismatch"},
	{"\x08", "lua_Number size mismatch"},
	{"\x78\x56\x00\x00\x00\x00\x00\x00", "integer format mismatch"}, // 0x5678
	{"\x00\x00\x00\x00\x00\x28\x77\x40", "float format mismatch"},   // 370.5
	{"luagfx", "compiled by another Lua implementation; load its source instead"},
	// The version of the body, which includes the numbering of the opcodes.
	{"\x01", "compiled by another version of luagfx"},
}

const instructionSize = 8

// Dump returns p as a binary chunk. If strip is set, it leaves out the source's
// name, lines and the names of variables.
func Dump(p *bytecode.Proto, strip bool) []byte {
	w := writer{strip: strip, texts: map[string]int{}}
	for _, part := range header {
		w.data = append(w.data, part.bytes...)
	}
	if strip {
		w.text("=?")
	} else {
		w.text(p.Source)
	}
	w.function(p)
	return w.data
}

type writer struct {
	data  []byte
	strip bool
	// texts numbers the strings written so far.
	texts map[string]int
}

func (w *writer) number(n int) { w.data = binary.AppendUvarint(w.data, uint64(n)) }

func (w *writer) flag(b bool) {
	if b {
		w.number(1)
	} else {
		w.number(0)
	}
}

// text writes a string's number, and the string itself the first time.
func (w *writer) text(s string) {
	if index, ok := w.texts[s]; ok {
		w.number(index)
		return
	}
	index := len(w.texts)
	w.texts[s] = index
	w.number(index)
	w.number(len(s))
	w.data = append(w.data, s...)
}

func writeList[T any](w *writer, list []T, write func(T)) {
	w.number(len(list))
	for _, item := range list {
		write(item)
	}
}

func (w *writer) function(p *bytecode.Proto) {
	w.number(p.FirstLine)
	w.number(p.LastLine)
	w.number(p.Params)
	w.flag(p.IsVararg)
	w.number(p.FrameSize)
	writeList(w, p.Code, w.instruction)
	writeList(w, p.Constants, w.constant)
	writeList(w, p.Upvalues, w.upvalue)
	writeList(w, p.Protos, w.function)
	lines, locals := p.Lines, p.Locals
	if w.strip {
		lines, locals = nil, nil
	}
	writeList(w, lines, func(line int32) { w.number(int(line)) })
	writeList(w, locals, w.local)
}

func (w *writer) instruction(i bytecode.Instruction) {
	w.data = append(w.data, byte(i.Op), i.D)
	for _, field := range [...]uint16{i.A, i.B, i.C} {
		w.data = binary.LittleEndian.AppendUint16(w.data, field)
	}
}

func (w *writer) constant(c bytecode.Constant) {
	w.data = append(w.data, byte(c.Kind))
	if c.IsNumber() {
		w.data = binary.LittleEndian.AppendUint64(w.data, c.Bits)
	} else if c.Kind == bytecode.StringConstant {
		w.text(c.String)
	}
}

func (w *writer) upvalue(u bytecode.Upvalue) {
	if w.strip {
		u.Name = ""
	}
	w.flag(u.InRegister)
	w.data = append(w.data, u.Index)
	w.text(u.Name)
}

func (w *writer) local(l bytecode.Local) {
	w.text(l.Name)
	w.number(l.Start)
	w.number(l.End)
}
