package ir

import (
	"fmt"
	"math"
	"strings"
)

// String lists the function.
func (f *Func) String() string { return f.Listing(nil) }

// Listing is String with a note, such as a line of source, wherever the origin changes.
func (f *Func) Listing(describe func(origin int32) string) string {
	var out strings.Builder
	for _, b := range f.Blocks {
		fmt.Fprintf(&out, "b%d:", b.Index)
		if len(b.Preds) == 0 {
			fmt.Fprintf(&out, " entry %d", b.Label)
		}
		if b.Cold {
			out.WriteString(" cold")
		}
		out.WriteByte('\n')
		for _, phi := range b.Phis {
			fmt.Fprintf(&out, "\tv%d = phi %s\n", phi, f.names(f.InputsOf(phi)))
		}
		last := ""
		for _, ref := range b.Insts {
			out.WriteString("\t" + f.format(ref, b))
			if describe != nil && describe(f.Insts[ref].Origin) != last {
				last = describe(f.Insts[ref].Origin)
				out.WriteString("\t; " + last)
			}
			out.WriteByte('\n')
		}
	}
	return out.String()
}

func (f *Func) format(ref Ref, b *Block) string {
	in := &f.Insts[ref]
	text, args := in.Op.String(), in.Args[:]
	if in.Type != Void {
		text = fmt.Sprintf("v%d = %s", ref, text)
	}
	if in.Width != 0 {
		index := ""
		if in.Args[1] != 0 {
			index = fmt.Sprintf("+%s*%d", f.name(in.Args[1]), 1<<in.Scale)
		}
		text, args = fmt.Sprintf("%s %s[%s%s%+d]", text, widthNames[in.Width], f.name(in.Args[0]), index, in.Imm), args[2:]
	}
	if in.Op == Guard || in.Op == Branch || in.Op == Select {
		if in.Width == 0 {
			text, args = text+" "+f.name(args[0]), args[1:]
		}
		text += " " + condNames[in.Cond]
	}
	text = strings.TrimSpace(text + " " + f.names(args))
	switch in.Op {
	case Guard, Poll, Helper, Leave:
		text += fmt.Sprintf(" -> exit %d (%s)", in.Exit, f.names(f.Exits[in.Exit].Values))
	case Jump, Branch:
		for _, next := range b.Succs {
			text += fmt.Sprintf(" -> b%d", next.Index)
		}
	case Restart:
		text += fmt.Sprintf(" -> entry %d", in.Imm)
	}
	return text
}

func (f *Func) names(refs []Ref) string {
	var names []string
	for _, ref := range refs {
		if ref != 0 {
			names = append(names, f.name(ref))
		}
	}
	return strings.Join(names, ", ")
}

func (f *Func) name(ref Ref) string {
	switch in := &f.Insts[ref]; {
	case in.Op == Context || in.Op == Base:
		return in.Op.String()
	case in.Op != Const:
		return fmt.Sprint("v", ref)
	case in.Type == Float:
		return fmt.Sprintf("%gf", math.Float64frombits(uint64(in.Imm)))
	case in.Imm > 1<<16:
		return fmt.Sprintf("%#x", in.Imm)
	default:
		return fmt.Sprint(in.Imm)
	}
}
