package compile

import (
	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/syntax"
)

// all, as a count, stands for as many values as there turn out to be. Operands
// hold counts plus one, which makes it 0.
const all = -1

// computed stands in for a left operand whose value is in the first free register.
var computed syntax.Expr = new(syntax.Use)

// push evaluates e into a new temporary, and returns that.
func (f *function) push(e syntax.Expr) int {
	f.evaluate(e, f.free)
	return f.reserve(1)
}

// operand returns a register that holds e: a variable's own, or a new temporary.
func (f *function) operand(e syntax.Expr) int {
	if local, ok := e.(*syntax.Local); ok {
		return local.Register
	}
	return f.push(e)
}

// pushList pushes each expression, the last with all its values, and returns the count or all.
func (f *function) pushList(list []syntax.Expr) int {
	for i, e := range list {
		if i == len(list)-1 && syntax.IsMultiple(e) {
			f.pushMultiple(e, all)
			return all
		}
		f.push(e)
	}
	return len(list)
}

// pushAdjusted evaluates a whole list and leaves exactly count values.
func (f *function) pushAdjusted(list []syntax.Expr, count int, line int32) {
	end := f.free + count
	for i, e := range list {
		if i == len(list)-1 && syntax.IsMultiple(e) {
			f.pushMultiple(e, max(end-f.free, 0))
		} else {
			f.push(e)
		}
	}
	if missing := end - f.free; missing > 0 {
		f.loadNil(line, f.reserve(missing), missing)
	}
	f.free = end
}

// pushMultiple pushes count values of a call or "...". It reserves nothing for all.
func (f *function) pushMultiple(e syntax.Expr, count int) {
	switch e := e.(type) {
	case *syntax.Call:
		f.call(e, e.Callee, count)
	case *syntax.Vararg:
		f.at = e.UsedAt()
		f.ensure(1)
		f.emit(e.Line, instruction{Op: bytecode.Vararg, A: slot(f.free), C: uint16(count + 1)})
	}
	f.reserve(max(count, 0))
}

func leftOperand(e syntax.Expr) syntax.Expr {
	switch e := e.(type) {
	case *syntax.Index:
		return e.Object
	case *syntax.Call:
		return e.Callee
	case *syntax.Binary:
		return e.Left
	}
	return nil
}

// evaluate puts the value of e in result, which is the first free register or a
// variable. A variable is written only once nothing more can read it or fail.
// No register stays reserved.
func (f *function) evaluate(e syntax.Expr, result int) {
	if e == computed {
		return
	}
	// Left operands nest without limit, so they get a loop and not recursion.
	outermost := len(f.chain)
	left := e
	for next := leftOperand(left); next != nil; next = leftOperand(left) {
		f.chain = append(f.chain, left)
		left = next
	}
	for len(f.chain) > outermost+1 {
		operation := f.chain[len(f.chain)-1]
		f.chain = f.chain[:len(f.chain)-1]
		f.evaluateWith(operation, left, f.free)
		left = computed
	}
	f.chain = f.chain[:outermost]
	f.evaluateWith(e, left, result)
}

// evaluateWith is evaluate, with left in place of any left operand of e.
func (f *function) evaluateWith(e, left syntax.Expr, result int) {
	base, line := f.free, e.UsedAt().Line
	switch e := e.(type) {
	case *syntax.Literal:
		f.loadConstant(line, result, e.Value)
	case *syntax.Local:
		f.move(line, result, e.Register)
	case *syntax.Upvalue:
		f.emit(line, instruction{Op: bytecode.GetUpvalue, A: slot(result), B: uint16(e.Index)})
	case *syntax.Vararg:
		f.emit(e.Line, instruction{Op: bytecode.Vararg, A: slot(result), C: 2})
	case *syntax.Index:
		f.load(e.Line, result, f.locate(left, e.Key, nil))
	case *syntax.Call:
		f.call(e, left, 1)
		f.move(line, result, base)
	case *syntax.Table:
		f.table(e)
		f.move(line, result, base)
	case *syntax.Function:
		f.closure(e)
		f.move(line, result, base)
	case *syntax.Unary:
		f.unary(e, result)
	case *syntax.Binary:
		f.binary(e, left, result)
	case *syntax.Logical:
		f.logical(e, result)
	}
	f.free, f.at = base, e.UsedAt()
	f.ensure(result + 1 - base)
}

func (f *function) loadConstant(line int32, result int, value bytecode.Constant) {
	if value.Kind == bytecode.NilConstant {
		f.loadNil(line, result, 1)
		return
	}
	f.emitWide(line, instruction{Op: bytecode.LoadK, A: slot(result)}, f.constant(value)*bytecode.SlotSize)
}

// closure pushes a new function.
func (f *function) closure(e *syntax.Function) {
	f.proto.Protos = append(f.proto.Protos, f.compile(e))
	f.at = e.UsedAt()
	f.emitWide(e.LastLine, instruction{Op: bytecode.Closure, A: slot(f.reserve(1))}, len(f.proto.Protos)-1)
}

// call leaves a call's results from the first free register on, not reserved.
func (f *function) call(e *syntax.Call, callee syntax.Expr, results int) {
	base := f.free
	if e.Method == nil {
		f.push(callee)
	} else {
		f.pushMethod(callee, e.Method)
	}
	arguments := f.pushList(e.Args)
	if arguments != all {
		arguments = f.free - base - 1
	}
	f.emit(e.Line, instruction{Op: bytecode.Call, A: slot(base), B: uint16(arguments + 1), C: uint16(results + 1)})
	f.free, f.at = base, e.UsedAt()
}

// pushMethod pushes a method and its receiver.
func (f *function) pushMethod(receiver syntax.Expr, name *syntax.Literal) {
	base := f.free
	self := instruction{Op: bytecode.Self, A: slot(base), B: slot(f.operand(receiver))}
	f.free, f.at = base, name.UsedAt()
	f.reserve(2)
	var near bool
	if self.C, near = f.nearConstant(name, bytecode.Constant.IsShortString); !near {
		self.Op, self.C = bytecode.SelfIndex, slot(f.push(name))
		f.free--
	}
	f.emit(name.UsedAt().Line, self)
}

func (f *function) unary(e *syntax.Unary, result int) {
	if isBoolean(e.Operand) && e.Operator == syntax.Not {
		isTrue := f.newLabel()
		f.branch(e, true, isTrue)
		f.loadBoolean(e.UsedAt().Line, result, isTrue)
		return
	}
	op := bytecode.Neg + bytecode.Op(e.Operator-syntax.Negate)
	f.emit(e.Line, instruction{Op: op, A: slot(result), B: slot(f.operand(e.Operand))})
}

func (f *function) binary(e *syntax.Binary, left syntax.Expr, result int) {
	switch {
	case e.Operator == syntax.Concat:
		f.concat(e, left, result)
	case e.Operator.IsComparison():
		isTrue := f.newLabel()
		f.compare(e, left, true, isTrue)
		f.loadBoolean(e.UsedAt().Line, result, isTrue)
	default:
		f.arithmetic(e, left, result)
	}
}

// concat joins a whole chain, which nests to the right, with one instruction.
func (f *function) concat(e *syntax.Binary, left syntax.Expr, result int) {
	first := f.push(left)
	for {
		rest, ok := e.Right.(*syntax.Binary)
		if !ok || rest.Operator != syntax.Concat {
			break
		}
		f.push(rest.Left)
		e = rest
	}
	f.emit(e.Line, instruction{Op: bytecode.Concat, A: slot(result), B: slot(first), C: slot(f.push(e.Right))})
}

func (f *function) arithmetic(e *syntax.Binary, left syntax.Expr, result int) {
	suits := bytecode.Constant.IsNumber
	if e.Operator.IsBitwise() {
		suits = isInteger
	}
	i := instruction{Op: bytecode.AddK + bytecode.Op(e.Operator), A: slot(result)}
	commutes := i.Op.Format().D == bytecode.Flag
	if constant, ok := f.nearConstant(e.Right, suits); ok {
		i.B, i.C = slot(f.operand(left)), constant
	} else if constant, ok := f.nearConstant(left, suits); ok && commutes {
		i.B, i.C, i.D = slot(f.operand(e.Right)), constant, 1
	} else {
		i.Op = bytecode.Add + bytecode.Op(e.Operator)
		i.B, i.C = f.operandPair(left, e.Right)
	}
	f.emit(e.Line, i)
}

// operandPair puts two operands in registers. A number on the left is loaded last,
// so that it holds no register meanwhile.
func (f *function) operandPair(left, right syntax.Expr) (uint16, uint16) {
	if literal, ok := left.(*syntax.Literal); ok && literal.Value.IsNumber() {
		second := f.operand(right)
		first := f.reserve(1)
		f.loadConstant(right.UsedAt().Line, first, literal.Value)
		return slot(first), slot(second)
	}
	first := f.operand(left)
	return slot(first), slot(f.operand(right))
}
