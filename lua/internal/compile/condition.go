package compile

import (
	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/syntax"
)

func flag(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// isBoolean reports whether e is a comparison or a negation.
func isBoolean(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Binary:
		return e.Operator.IsComparison()
	case *syntax.Unary:
		return e.Operator == syntax.Not
	}
	return false
}

// branch jumps to target if the truth of e is when, and otherwise falls through.
func (f *function) branch(e syntax.Expr, when bool, target label) {
	base := f.free
	switch e := e.(type) {
	case *syntax.Literal:
		if e.IsTrue() == when {
			f.visibleJump(e.UsedAt().Line, target)
		}
		f.here() // As in the reference, LoadNils do not merge across a condition.
		return
	case *syntax.Logical:
		f.shortCircuit(e, when, func(operand syntax.Expr) { f.branch(operand, when, target) })
		return
	case *syntax.Unary:
		if e.Operator == syntax.Not {
			f.branch(e.Operand, !when, target)
			return
		}
	case *syntax.Binary:
		if e.Operator.IsComparison() {
			f.compare(e, e.Left, when, target)
			return
		}
	}
	f.test(e.UsedAt().Line, f.operand(e), when, target)
	f.free = base
}

func (f *function) test(line int32, register int, when bool, target label) {
	f.emitJump(line, instruction{Op: bytecode.Test, A: slot(register), D: flag(when)}, target)
}

// shortCircuit calls leave for each operand that gives e the truth when by having
// it. The others can only decide the opposite, and then skip the rest of e.
func (f *function) shortCircuit(e *syntax.Logical, when bool, leave func(syntax.Expr)) {
	last := len(e.Operands) - 1
	if (e.Operator == syntax.Or) == when {
		for _, operand := range e.Operands {
			leave(operand)
		}
		return
	}
	skip := f.newLabel()
	for _, operand := range e.Operands[:last] {
		f.branch(operand, !when, skip)
	}
	leave(e.Operands[last])
	f.place(skip)
}

// comparison is how to test an operator: on two registers, or with a constant on
// the right or on the left.
type comparison struct {
	registers, constantRight, constantLeft bytecode.Op
	// swapped says that the registers go in the opposite order.
	swapped bool
}

var comparisons = [...]comparison{
	syntax.Equal:        {bytecode.Eq, bytecode.EqK, bytecode.EqK, false},
	syntax.NotEqual:     {bytecode.Eq, bytecode.EqK, bytecode.EqK, false},
	syntax.Less:         {bytecode.Lt, bytecode.LtK, bytecode.GtK, false},
	syntax.LessEqual:    {bytecode.Le, bytecode.LeK, bytecode.GeK, false},
	syntax.Greater:      {bytecode.Lt, bytecode.GtK, bytecode.LtK, true},
	syntax.GreaterEqual: {bytecode.Le, bytecode.GeK, bytecode.LeK, true},
}

// compare is branch for a comparison, with left in place of its left operand.
func (f *function) compare(e *syntax.Binary, left syntax.Expr, when bool, target label) {
	base, ops := f.free, comparisons[e.Operator]
	suits := bytecode.Constant.IsNumber
	if ops.registers == bytecode.Eq {
		suits = anyConstant
	}
	i := instruction{D: flag(when != (e.Operator == syntax.NotEqual))}
	if constant, ok := f.nearConstant(e.Right, suits); ok {
		i.Op, i.A, i.B = ops.constantRight, slot(f.operand(left)), constant
	} else if constant, ok := f.nearConstant(left, suits); ok {
		i.Op, i.A, i.B = ops.constantLeft, slot(f.operand(e.Right)), constant
	} else {
		i.Op = ops.registers
		if i.A, i.B = f.operandPair(left, e.Right); ops.swapped {
			i.A, i.B = i.B, i.A
		}
	}
	f.emitJump(e.Line, i, target)
	f.free = base
}

// loadBoolean sets result to false where control falls in, and to true at isTrue.
func (f *function) loadBoolean(line int32, result int, isTrue label) {
	f.emit(line, instruction{Op: bytecode.LoadFalseSkip, A: slot(result)})
	f.place(isTrue)
	f.loadConstant(line, result, syntax.BoolConstant(true))
}

// outcome is where the operands of a logical expression go when they decide it.
type outcome struct {
	result int
	// done expects the value in result. The other two load it, and exist once used.
	done            label
	isFalse, isTrue label
}

func (f *function) logical(e *syntax.Logical, result int) {
	line := e.UsedAt().Line
	o := &outcome{result: result, done: f.newLabel()}
	var last syntax.Expr = e
	for more := true; more; e, more = last.(*syntax.Logical) {
		last = e.Operands[len(e.Operands)-1]
		for _, operand := range e.Operands[:len(e.Operands)-1] {
			f.decide(operand, e.Operator == syntax.Or, o)
		}
	}
	needsBooleans := o.isFalse != 0 || o.isTrue != 0
	if needsBooleans && isBoolean(last) {
		f.decide(last, true, o)
	} else {
		f.evaluate(last, result)
		if needsBooleans {
			f.jump(line, o.done)
		}
	}
	if o.isFalse != 0 {
		f.place(o.isFalse)
	}
	if o.isTrue != 0 {
		f.loadBoolean(line, result, o.isTrue)
	} else if o.isFalse != 0 {
		f.loadConstant(line, result, syntax.BoolConstant(false))
	}
	f.place(o.done)
}

// decide makes e the outcome if its truth is when, and otherwise falls through.
func (f *function) decide(e syntax.Expr, when bool, o *outcome) {
	line := e.UsedAt().Line
	switch e := e.(type) {
	case *syntax.Literal:
		if e.IsTrue() == when {
			f.evaluate(e, o.result)
			f.jump(line, o.done)
		}
		return
	case *syntax.Logical:
		f.shortCircuit(e, when, func(operand syntax.Expr) { f.decide(operand, when, o) })
		return
	}
	if isBoolean(e) {
		target := &o.isFalse
		if when {
			target = &o.isTrue
		}
		if *target == 0 {
			*target = f.newLabel()
		}
		f.branch(e, when, *target)
		return
	}

	base, value := f.free, o.result
	if o.result == base {
		f.evaluate(e, base)
	} else {
		value = f.operand(e)
		f.free = base
	}
	if value == o.result {
		f.test(line, value, when, o.done)
		return
	}
	// The result is a variable, which the later operands must find unchanged.
	undecided := f.newLabel()
	f.test(line, value, !when, undecided)
	f.move(line, o.result, value)
	f.jump(line, o.done)
	f.place(undecided)
}
