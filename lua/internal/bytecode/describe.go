package bytecode

import "strings"

// ChunkID shortens a chunk's name as messages and short_src show it.
func ChunkID(source string) string {
	const limit = 59
	source, _, _ = strings.Cut(source, "\x00")
	if name, ok := strings.CutPrefix(source, "="); ok {
		return name[:min(len(name), limit)]
	}
	if path, ok := strings.CutPrefix(source, "@"); ok {
		if len(path) > limit {
			return "..." + path[len(path)-limit+len("..."):]
		}
		return path
	}
	const room = limit - len(`[string "..."]`)
	if line, _, more := strings.Cut(source, "\n"); more || len(line) >= room {
		source = line[:min(len(line), room)] + "..."
	}
	return `[string "` + source + `"]`
}

// DescribeRegister tells where the value came from that instruction pc finds in a
// register, for messages such as "(global 'x')". The kind is local, global, field,
// method, upvalue or constant, or "" if the code does not tell.
func (p *Proto) DescribeRegister(pc, register int) (kind, name string) {
	kind, name, pc = p.trace(pc, register)
	if kind != "" || pc < 0 {
		return kind, name
	}
	switch i := &p.Code[pc]; i.Op {
	case GetUpField:
		return fieldKind(p.UpvalueName(int(i.B))), p.Constants[i.C/SlotSize].String
	case GetField:
		return fieldKind(p.variableName(pc, i.B)), p.Constants[i.C/SlotSize].String
	case GetIndex:
		return fieldKind(p.variableName(pc, i.B)), p.keyName(pc, i.C)
	case GetInt:
		if i.C > 255 { // The reference has no such instruction for larger keys.
			return fieldKind(p.variableName(pc, i.B)), "?"
		}
		return "field", "integer index"
	case Self:
		return "method", p.Constants[i.C/SlotSize].String
	case SelfIndex:
		return "method", p.keyName(pc, i.C)
	}
	return "", ""
}

// UpvalueName names an upvalue for a message: "?" once stripped.
func (p *Proto) UpvalueName(index int) string {
	if name := p.Upvalues[index].Name; name != "" {
		return name
	}
	return "?"
}

func fieldKind(table string) string {
	if table == "_ENV" {
		return "global"
	}
	return "field"
}

func (p *Proto) variableName(pc int, operand uint16) string {
	if kind, name, _ := p.trace(pc, int(operand/SlotSize)); kind != "constant" {
		return name
	}
	return ""
}

func (p *Proto) keyName(pc int, operand uint16) string {
	if kind, name, _ := p.trace(pc, int(operand/SlotSize)); kind == "constant" {
		return name
	}
	return "?"
}

// trace follows a register back to a variable or a string constant. Failing that,
// it returns the instruction that computed the value, or -1.
func (p *Proto) trace(pc, register int) (kind, name string, origin int) {
	for {
		if name := p.LocalName(pc, register); name != "" {
			return "local", name, pc
		}
		if pc = p.lastWrite(pc, register); pc < 0 {
			return "", "", pc
		}
		switch i := &p.Code[pc]; {
		case i.Op == Move && i.B < i.A:
			register = int(i.B / SlotSize)
		case i.Op == GetUpvalue:
			return "upvalue", p.UpvalueName(int(i.B)), pc
		case i.Op == LoadK && p.Constants[i.Wide()/SlotSize].Kind == StringConstant:
			return "constant", p.Constants[i.Wide()/SlotSize].String, pc
		default:
			return "", "", pc
		}
	}
}

// lastWrite, after Lua's findsetreg, finds the last instruction before end that sets a register. It returns
// -1 if there is none, or if a jump may have passed over it.
func (p *Proto) lastWrite(end, register int) int {
	write, conditionalUntil := -1, 0
	for pc := range end {
		i := &p.Code[pc]
		if i.writes(register) {
			write = pc
			if pc < conditionalUntil {
				write = -1
			}
		}
		if offset, ok := i.JumpOffset(); ok && pc+offset <= end && i.Op != ForPrep && i.Op != ForInPrep {
			conditionalUntil = max(conditionalUntil, pc+offset)
		}
	}
	return write
}

func (i *Instruction) writes(register int) bool {
	a := int(i.A / SlotSize)
	switch i.Op {
	case LoadNil:
		return register >= a && register < a+int(i.B)
	case Call, TailCall, Vararg:
		return register >= a
	case ForInCall:
		return register >= a+4
	}
	return register == a && i.Op.Format().A == Target
}
