package compile

import (
	"slices"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/syntax"
)

func (f *function) block(block *syntax.Block) {
	outer := len(f.active)
	f.statements(block)
	f.leaveScope(block.EndLine, outer)
}

// statements compiles a block and leaves its variables active.
func (f *function) statements(block *syntax.Block) {
	for i, statement := range block.Statements {
		switch s := statement.(type) {
		case *syntax.Block:
			f.block(s)
		case *syntax.Call:
			f.call(s, s.Callee, 0)
		case *syntax.Declare:
			start := len(f.code)
			f.declare(s)
			f.presize(s, start, block.Statements[i+1:])
		case *syntax.DeclareFunction:
			f.closure(s.Function)
			f.activate(s.Variable)
		case *syntax.Assign:
			f.assign(s)
		case *syntax.Return:
			f.returnStatement(s)
		case *syntax.If:
			f.ifStatement(s)
		case *syntax.While:
			f.whileLoop(s)
		case *syntax.Repeat:
			f.repeatLoop(s)
		case *syntax.For:
			f.forLoop(s)
		case *syntax.Goto:
			f.gotoStatement(s)
		case *syntax.Label:
			f.placeLabel(s)
		}
		f.free = len(f.active)
	}
}

func (f *function) declare(s *syntax.Declare) {
	first := f.free
	f.at = s.End
	f.pushAdjusted(s.Values, len(s.Variables), s.End.Line)
	f.activate(s.Variables...)
	for i, variable := range s.Variables {
		if variable.ToClose {
			f.emit(s.End.Line, instruction{Op: bytecode.ToClose, A: slot(first + i)})
		}
	}
}

// assign evaluates the targets' tables and keys, then the values, and stores from right to left.
func (f *function) assign(s *syntax.Assign) {
	elements := make([]element, 0, 4)
	for i, target := range s.Targets {
		var located element
		if index, ok := target.(*syntax.Index); ok {
			located = f.locate(index.Object, index.Key, s.Targets[i+1:])
		}
		elements = append(elements, located)
	}

	first, waiting := f.free, len(s.Targets)
	if len(s.Values) == waiting {
		waiting--
		for _, value := range s.Values[:waiting] {
			f.push(value)
		}
		f.assignOne(s.Line, s.Targets[waiting], elements[waiting], s.Values[waiting])
	} else {
		f.pushAdjusted(s.Values, waiting, s.Line)
	}
	for i := waiting - 1; i >= 0; i-- {
		if local, ok := s.Targets[i].(*syntax.Local); ok {
			f.move(s.Line, local.Register, first+i)
		} else {
			f.assignOne(s.Line, s.Targets[i], elements[i], &syntax.Local{Register: first + i})
		}
	}
}

func (f *function) assignOne(line int32, target syntax.Expr, located element, value syntax.Expr) {
	switch target := target.(type) {
	case *syntax.Local:
		if _, ok := value.(*syntax.Function); ok {
			f.move(line, target.Register, f.push(value)) // A function statement stores at its first line.
		} else {
			f.evaluate(value, target.Register)
		}
	case *syntax.Upvalue:
		f.emit(line, instruction{Op: bytecode.SetUpvalue, A: slot(f.operand(value)), B: uint16(target.Index)})
	default:
		f.store(line, located, value)
	}
}

func (f *function) returnStatement(s *syntax.Return) {
	first, count := f.free, len(s.Values)
	switch {
	case count == 0:
		first = 0
	case count == 1 && !syntax.IsMultiple(s.Values[0]):
		first = f.operand(s.Values[0])
	default:
		count = f.pushList(s.Values)
		last := &f.code[len(f.code)-1]
		mustReturnHere := slices.ContainsFunc(f.active, func(v activeVariable) bool { return v.ToClose })
		if len(s.Values) == 1 && last.Op == bytecode.Call && !mustReturnHere {
			last.Op, last.C = bytecode.TailCall, 0
		}
	}
	switch plain := !f.proto.IsVararg && !f.needsClose(0); {
	case plain && count == 0:
		f.emit(s.Line, instruction{Op: bytecode.Return0})
	case plain && count == 1:
		f.emit(s.Line, instruction{Op: bytecode.Return1, A: slot(first)})
	default:
		f.emit(s.Line, instruction{Op: bytecode.Return, A: slot(first), B: uint16(count + 1)})
	}
}
