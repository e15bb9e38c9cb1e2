package bytecode

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/luagfx/luagfx/lua/internal/number"
)

// Listing disassembles a valid function and those nested in it. Each row holds an
// instruction's index, its line in brackets, its opcode and its operands.
func (p *Proto) Listing() string {
	var out strings.Builder
	p.list(&out, "main")
	return out.String()
}

func (p *Proto) list(out *strings.Builder, name string) {
	dots := ""
	if p.IsVararg {
		dots = "+"
	}
	fmt.Fprintf(out, "function %s: lines %d-%d, %d%s params, %d registers\n",
		name, p.FirstLine, p.LastLine, p.Params, dots, p.FrameSize)
	for pc, instruction := range p.Code {
		line := "-"
		if pc < len(p.Lines) {
			line = strconv.Itoa(int(p.Lines[pc]))
		}
		row := fmt.Sprintf("%4d %-5s %-13s", pc, "["+line+"]", instruction.Op.Format().Name)
		for _, field := range instruction.Fields() {
			if field.Kind != Unused {
				row += " " + p.operandText(pc, field)
			}
		}
		fmt.Fprintln(out, strings.TrimRight(row, " "))
	}
	for _, local := range p.Locals {
		fmt.Fprintf(out, "     local %s: %d-%d\n", local.Name, local.Start, local.End)
	}
	for i, child := range p.Protos {
		child.list(out, fmt.Sprintf("%s.%d", name, i))
	}
}

func (p *Proto) operandText(pc int, field Field) string {
	switch field.Kind {
	case Register, Target:
		return fmt.Sprint("r", field.Value/SlotSize)
	case AnyConstant, NumberConstant, ShortString:
		return p.Constants[field.Value/SlotSize].text()
	case UpvalueIndex:
		return "^" + p.UpvalueName(field.Value)
	case Forward, Backward:
		return fmt.Sprint("->", pc+field.Value)
	case Flag:
		return fmt.Sprint("D=", field.Value)
	}
	return strconv.Itoa(field.Value)
}

func (c Constant) text() string {
	switch c.Kind {
	case NilConstant:
		return "nil"
	case FalseConstant, TrueConstant:
		return strconv.FormatBool(c.Kind == TrueConstant)
	case IntConstant:
		return strconv.FormatInt(int64(c.Bits), 10)
	case FloatConstant:
		return string(number.AppendFloat(nil, math.Float64frombits(c.Bits)))
	}
	return strconv.Quote(c.String)
}
