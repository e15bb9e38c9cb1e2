package lua

// Arithmetic on numbers. What has no short form here is done by [State.compute], as a helper.

import (
	"math"
	"math/bits"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/native/ir"
	"github.com/luagfx/luagfx/lua/internal/number"
)

// chooseInts forks on whether two numbers are both integers.
func (b *translator) chooseInts(x, y operand, ints func(x, y operand), others func()) {
	both := b.is(x, intType)
	switch {
	case !x.types.meets(intType) || !y.types.meets(intType):
		both = b.always(false)
	case x.types == intType:
		both = b.is(y, intType)
	case y.types != intType:
		// The tag of floats comes after that of integers.
		both = check{cond: ir.Eq, x: b.ir.Compute(ir.Add, x.p, y.p), y: b.ir.Int(2 * addressWord(&numberTags[0]))}
	}
	b.branch(both.not(), others, func() { ints(b.integer(x.n), b.integer(y.n)) })
}

// arithmetic does an operator. Swapped says that a metamethod gets the operands in the other order.
func (b *translator) arithmetic(op Operator, x, y operand, swapped bool) {
	seen := b.site.operands
	toMetamethod := func(x, y operand) {
		if b.lightArithmetic(op, x, y, swapped) {
			return
		}
		if swapped {
			x, y = y, x
		}
		b.callOperator(op.Event(), x, y, thenStore, b.fail)
	}
	b.chooseType(x, numberTypes, seen[0], func(x operand) {
		if op >= OpNeg {
			y = x
		}
		b.chooseType(y, numberTypes, seen[1], func(y operand) {
			if swapped && op != OpAdd && op != OpMul {
				x, y = y, x
			}
			b.compute(op, x, y)
		}, func(y operand) { toMetamethod(x, y) })
	}, func(x operand) { toMetamethod(x, y) })
}

func (b *translator) compute(op Operator, x, y operand) {
	onFloats := func() { b.computeFloat(op, b.widened(x), b.widened(y)) }
	switch {
	case op.isBitwise():
		b.computeInt(op, b.exactInt(x), b.exactInt(y))
	case number.Operator(op).KeepsIntegers():
		b.chooseInts(x, y, func(x, y operand) { b.computeInt(op, x.n, y.n) }, onFloats)
	default:
		onFloats()
	}
}

// exactInt guards that a number has an integer's value, and returns that.
func (b *translator) exactInt(v operand) ir.Ref {
	if v.types == intType {
		return v.n
	}
	// An integer so large that its float is 2^63 fails too, and is left to the interpreter.
	f := b.widened(v)
	i := b.ir.Compute(ir.FloatToInt, f, 0)
	b.guard(check{cond: ir.FEq, x: b.ir.Compute(ir.IntToFloat, i, 0), y: f})
	return b.pick(ir.Int, b.is(v, intType), b.bits(v), i)
}

var intOps = [...]ir.Op{OpAdd: ir.Add, OpSub: ir.Sub, OpMul: ir.Mul, OpBAnd: ir.And, OpBOr: ir.Or, OpBXor: ir.Xor, OpShl: ir.Shl, OpShr: ir.Shr}

func (b *translator) computeInt(op Operator, x, y ir.Ref) {
	zero := b.ir.Int(0)
	var result ir.Ref
	switch op {
	case OpMod:
		result = b.floorMod(x, y, b.guard(check{cond: ir.Gt, x: y, y: zero}))
	case OpIDiv:
		result = b.floorDiv(x, y, b.guard(check{cond: ir.Gt, x: y, y: zero}))
	case OpNeg:
		result = b.ir.Compute(ir.Sub, zero, x)
	case OpBNot:
		result = b.ir.Compute(ir.Xor, x, b.ir.Int(-1))
	case OpShl, OpShr:
		b.guard(check{cond: ir.Below, x: y, y: b.ir.Int(64)})
		fallthrough
	default:
		result = b.ir.Compute(intOps[op], x, y)
	}
	b.give(b.integer(result))
}

// floorDiv is x // y, where needs shows that y is positive. A negative x is complemented before and after.
func (b *translator) floorDiv(x, y, needs ir.Ref) ir.Ref {
	divisor, constant := b.ir.Constant(y)
	if constant = constant && divisor > 0; constant && divisor&(divisor-1) == 0 {
		return b.shift(ir.Sar, x, log2(divisor))
	}
	sign := b.ir.Int(0)
	if !b.ir.IsNatural(x) {
		sign = b.shift(ir.Sar, x, 63)
	}
	x = b.ir.Compute(ir.Xor, x, sign)
	if !constant {
		return b.ir.Compute(ir.Xor, b.ir.Emit(ir.Inst{Op: ir.Div, Type: ir.Int, Args: [4]ir.Ref{x, y}, Needs: needs}), sign)
	}
	// Granlund and Montgomery's multiplier, which for 63-bit numbers fits in a word.
	length := bits.Len64(uint64(divisor))
	multiplier, _ := bits.Div64(1<<(length-1), 0, uint64(divisor))
	return b.ir.Compute(ir.Xor, b.shift(ir.Shr, b.ir.Compute(ir.MulHigh, x, b.ir.Int(int64(multiplier+1))), int64(length-1)), sign)
}

func (b *translator) floorMod(x, y, needs ir.Ref) ir.Ref {
	if divisor, constant := b.ir.Constant(y); constant && divisor > 0 && divisor&(divisor-1) == 0 {
		return b.ir.Compute(ir.And, x, b.ir.Int(divisor-1))
	}
	return b.ir.Compute(ir.Sub, x, b.ir.Compute(ir.Mul, b.floorDiv(x, y, needs), y))
}

var floatOps = [...]ir.Op{OpAdd: ir.FAdd, OpSub: ir.FSub, OpMul: ir.FMul, OpDiv: ir.FDiv}

func (b *translator) computeFloat(op Operator, x, y ir.Ref) {
	give := func(f ir.Ref) { b.give(b.float(f)) }
	inGo := func() {
		b.give(b.result(b.help(func(L *State) outcome {
			L.g.result.setFloat(computeFloat(op, L.g.operands[0].float(), L.g.operands[1].float()))
			return goOn
		}, 0, b.float(x), b.float(y)), floatType))
	}
	isPositive := func(f ir.Ref) check { return check{cond: ir.FLt, x: b.ir.Float(0), y: f} }
	switch {
	case op == OpNeg:
		give(b.ir.Compute(ir.FNeg, x, 0))
	case op == OpIDiv:
		give(b.ir.Compute(ir.FFloor, b.ir.Compute(ir.FDiv, x, y), 0))
	case op == OpPow && y == b.ir.Float(2):
		give(b.ir.Compute(ir.FMul, x, x))
	case op == OpPow && y == b.ir.Float(0.5):
		b.branch(isPositive(x), func() { give(b.ir.Compute(ir.FSqrt, x, 0)) }, inGo)
	case op == OpPow:
		b.give(b.result(b.help(power, 0, b.float(x), b.float(y)), floatType))
	case op == OpMod:
		b.floatMod(x, y, give, inGo)
	default:
		give(b.ir.Compute(floatOps[op], x, y))
	}
}

func power(L *State) outcome {
	L.g.result.setFloat(number.Pow(L.g.operands[0].float(), L.g.operands[1].float()))
	return goOn
}

// floatMod has two exact cases: a positive x that is below y already, and a y so short that its
// product with the quotient is not rounded.
func (b *translator) floatMod(x, y ir.Ref, give func(ir.Ref), inGo func()) {
	raw := func(f ir.Ref) ir.Ref { return b.ir.Compute(ir.Bits, f, 0) }
	// As bits, positive floats are in order, and all others lie above infinity.
	b.branch(check{cond: ir.Below, x: raw(y), y: raw(b.ir.Float(math.Inf(1)))}, func() {
		b.branch(check{cond: ir.Below, x: raw(x), y: raw(y)}, func() { give(x) }, func() {
			quotient := b.ir.Compute(ir.FFloor, b.ir.Compute(ir.FDiv, x, y), 0)
			// The quotient's bits and y's must come to no more than 53.
			quotientBits := 21
			if divisor, constant := b.ir.Constant(raw(y)); constant {
				quotientBits = min(bits.TrailingZeros64(uint64(divisor)), 52)
			}
			rest := b.ir.Compute(ir.And, raw(y), b.ir.Int(1<<quotientBits-1))
			tested := b.pick(ir.Int, check{cond: ir.Eq, x: rest, y: b.ir.Int(0)}, raw(quotient), b.ir.Int(-1))
			b.branch(check{cond: ir.Below, x: tested, y: raw(b.ir.Float(math.Ldexp(1, quotientBits)))}, func() {
				remainder := b.ir.Compute(ir.FSub, x, b.ir.Compute(ir.FMul, quotient, y))
				// Rounding may have made the quotient one too large.
				b.branch(check{cond: ir.FLe, x: b.ir.Float(0), y: remainder}, func() { give(remainder) }, inGo)
			}, inGo)
		})
	}, inGo)
}

// callOperator calls the metamethod of the first operand that is not a number.
func (b *translator) callOperator(name Value, x, y operand, want int16, none func()) {
	owner := x
	if x.types.within(numberTypes) {
		owner = y
		if name.n != eventEq.n {
			b.guard(check{cond: ir.Eq, x: b.metatableOf(x), y: b.pointer(nil)})
		}
	}
	if owner = b.narrow(owner, (b.site.operands[0]|b.site.operands[1])&^numberTypes); !owner.types.isSingle() {
		b.callOut()
		return
	}
	b.withHandler(owner, name, &b.site.access, func(handler operand) {
		if handler.types == nilType {
			none()
		} else {
			b.callMetamethod(handler, want, x, y)
		}
	})
}

func (b *translator) concat(first, last int) {
	if !b.site.operands[0].within(stringType|numberTypes) || last-first >= maxOperands {
		b.callOut()
		return
	}
	count := last - first + 1
	pieces := make([]operand, count)
	for i := range pieces {
		pieces[i] = b.useReal(first+i, anyType)
	}
	b.give(b.result(b.help(func(L *State) outcome {
		if L.g.debt > 0 {
			return collect
		}
		pieces := L.g.operands[:count]
		for _, piece := range pieces {
			if !piece.isText() {
				return guardFails
			}
		}
		L.g.result = L.join(pieces)
		return goOn
	}, 0, pieces...), stringType))
}

func (b *translator) length(slot int) {
	seen := b.site.operands[0]
	b.chooseType(b.use(slot, seen), stringType, seen, func(s operand) {
		b.give(b.integer(b.shift(ir.Shr, s.n, 32)))
	}, func(v operand) {
		switch v = b.narrow(v, seen); {
		case v.types == userdataType && b.site.mask != 0:
			b.viewLength(v)
		case v.types == lightType && b.mayAskClass():
			b.lightLength(v)
		case v.types == tableType:
			b.callOperator(eventLen, v, v, thenStore, func() { b.border(b.get(slot), func(n ir.Ref) { b.give(b.integer(n)) }) })
		default:
			b.callOperator(eventLen, v, v, thenStore, b.fail)
		}
	})
}

// branchTarget tells where a comparison that comes out in some way goes on.
func branchTarget(in *bytecode.Instruction, pc int, holds bool) int {
	if holds == (in.D != 0) {
		return pc + int(in.C)
	}
	return pc + 1
}
