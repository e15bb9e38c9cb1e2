package compile

import (
	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/syntax"
)

// target is where gotos or breaks go.
type target struct {
	label  label
	placed bool
	// closes says that a jump forwards leaves open variables, to be closed on arrival.
	closes bool
}

func (f *function) targetOf(source *syntax.Label) *target {
	t := f.labels[source]
	if t == nil {
		t = &target{label: f.newLabel()}
		f.labels[source] = t
	}
	return t
}

func (f *function) gotoStatement(s *syntax.Goto) {
	if f.targetOf(s.Label).placed && len(f.active) > s.Label.Registers {
		f.visibleJump(s.Line, f.prepareGoto(s))
	} else {
		f.jump(s.Line, f.prepareGoto(s))
	}
}

// prepareGoto sees to the variables that s leaves, and returns where to jump.
func (f *function) prepareGoto(s *syntax.Goto) label {
	t := f.targetOf(s.Label)
	if f.needsClose(s.Label.Registers) {
		if t.placed {
			f.emitClose(s.Line, s.Label.Registers)
		}
		t.closes = true
	}
	return t.label
}

func (f *function) placeLabel(s *syntax.Label) {
	t := f.targetOf(s)
	f.place(t.label)
	t.placed = true
	if t.closes {
		f.emitClose(s.Line, s.Registers)
	}
}

// soleJump returns the body of a clause if that is one jump, which the condition
// can then make itself without hiding a line from hooks.
func (f *function) soleJump(clause *syntax.Clause) (*syntax.Goto, bool) {
	if len(clause.Body.Statements) != 1 {
		return nil, false
	}
	s, ok := clause.Body.Statements[0].(*syntax.Goto)
	if !ok || s.IsBreak {
		return s, ok
	}
	_, isConstant := clause.Condition.(*syntax.Literal)
	return s, !isConstant && s.Line == clause.Condition.UsedAt().Line && !f.needsClose(s.Label.Registers)
}

func (f *function) ifStatement(s *syntax.If) {
	end := f.newLabel()
	for i := range s.Clauses {
		clause := &s.Clauses[i]
		if jump, ok := f.soleJump(clause); ok {
			f.branch(clause.Condition, true, f.prepareGoto(jump))
			continue
		}
		next := f.newLabel()
		f.branch(clause.Condition, false, next)
		f.block(&clause.Body)
		if i < len(s.Clauses)-1 || s.Else != nil {
			f.jump(clause.Body.EndLine, end)
		}
		f.place(next)
	}
	if s.Else != nil {
		f.block(s.Else)
	}
	f.place(end)
}

func (f *function) whileLoop(s *syntax.While) {
	start, end := f.here(), f.newLabel()
	f.branch(s.Condition, false, end)
	f.block(&s.Body)
	f.jump(s.Body.EndLine, start)
	f.placeLabel(s.Exit)
	f.place(end)
}

func (f *function) repeatLoop(s *syntax.Repeat) {
	start, outer, line := f.here(), len(f.active), s.Exit.Line
	f.statements(&s.Body)
	if f.needsClose(outer) {
		exit := f.targetOf(s.Exit)
		exit.closes = true
		f.branch(s.Condition, true, exit.label)
		f.leaveScope(line, outer)
		f.jump(line, start)
	} else {
		f.branch(s.Condition, false, start)
		f.deactivate(outer)
	}
	f.placeLabel(s.Exit)
}

func (f *function) forLoop(s *syntax.For) {
	base := f.free
	f.pushAdjusted(s.Values, len(s.Hidden), s.Values[len(s.Values)-1].UsedAt().Line)
	f.activate(s.Hidden...)
	prepare := bytecode.ForPrep
	if !s.IsNumeric {
		prepare = bytecode.ForInPrep
		f.ensure(3) // The iterator is called on a copy of itself and its two arguments.
		f.targetOf(s.Exit).closes = true
	}
	past := f.newLabel()
	f.emitJump(s.DoLine, instruction{Op: prepare, A: slot(base)}, past)

	body, first := f.here(), f.reserve(len(s.Variables))
	f.activate(s.Variables...)
	f.statements(&s.Body)
	f.leaveScope(s.Body.EndLine, first)

	if s.IsNumeric {
		f.emitJump(s.Line, instruction{Op: bytecode.ForLoop, A: slot(base)}, body)
		f.place(past)
	} else {
		f.place(past)
		f.emit(s.Line, instruction{Op: bytecode.ForInCall, A: slot(base), C: uint16(len(s.Variables))})
		f.emitJump(s.Line, instruction{Op: bytecode.ForInLoop, A: slot(base)}, body)
	}
	f.deactivate(base)
	f.placeLabel(s.Exit)
}
