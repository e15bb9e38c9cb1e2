package lua

// The functions of the math library that are a few instructions. Sines and powers of e take
// the same steps as package number does, in the same order, and so give the same bits.

import (
	"math"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
	"github.com/luagfx/luagfx/lua/internal/number"
)

// number returns the first argument, if it is a number.
func (b *translator) number(c call) (operand, bool) {
	if c.args == 0 {
		return operand{}, false
	}
	v := b.argument(c, 1)
	return v, v.types.within(numberTypes)
}

func ofFloat(build func(b *translator, x ir.Ref) ir.Ref) func(*translator, call) bool {
	return func(b *translator, c call) bool {
		x, ok := b.number(c)
		return ok && b.returnOne(c, b.float(build(b, b.widened(x))))
	}
}

// bySubtype ends a call with what one function makes of an integer, or the other of a float.
func (b *translator) bySubtype(c call, ofInt, ofFloat func(ir.Ref) operand) bool {
	x, ok := b.number(c)
	if ok {
		b.chooseInts(x, x, func(x, _ operand) { b.returnOne(c, ofInt(x.n)) }, func() { b.returnOne(c, ofFloat(b.widened(x))) })
	}
	return ok
}

func (b *translator) sqrt(x ir.Ref) ir.Ref { return b.ir.Compute(ir.FSqrt, x, 0) }

func (b *translator) abs(c call) bool {
	return b.bySubtype(c, func(n ir.Ref) operand {
		zero := b.ir.Int(0)
		return b.integer(b.pick(ir.Int, check{cond: ir.Lt, x: n, y: zero}, b.ir.Compute(ir.Sub, zero, n), n))
	}, func(f ir.Ref) operand { return b.float(b.ir.Compute(ir.FAbs, f, 0)) })
}

func rounding(op ir.Op) func(*translator, call) bool {
	return func(b *translator, c call) bool {
		return b.bySubtype(c, b.integer, func(f ir.Ref) operand {
			n := b.ir.Compute(ir.FloatToInt, b.ir.Compute(op, f, 0), 0)
			b.guard(check{cond: ir.Ne, x: n, y: b.ir.Int(math.MinInt64)})
			return b.integer(n)
		})
	}
}

// extreme is math.min or math.max, which keep the earlier of two that are not in strict order.
func extreme(op ir.Op) func(*translator, call) bool {
	return func(b *translator, c call) bool {
		for i := 1; i <= c.args; i++ {
			if !b.argument(c, i).types.within(numberTypes) {
				return false
			}
		}
		var from func(best operand, i int)
		from = func(best operand, i int) {
			if i > c.args {
				b.returnOne(c, best)
				return
			}
			b.gather(func(yield func(operand)) { b.better(op, best, b.get(c.slot+i), yield) }, func(best operand) { from(best, i+1) })
		}
		if c.args > 0 {
			from(b.get(c.slot+1), 2)
		}
		return c.args > 0
	}
}

func (b *translator) better(op ir.Op, best, v operand, yield func(operand)) {
	beats := func(cond ir.Cond, best, v ir.Ref) check {
		if op == ir.FMax {
			return check{cond: cond, x: best, y: v}
		}
		return check{cond: cond, x: v, y: best}
	}
	b.chooseInts(best, v, func(best, v operand) {
		yield(b.integer(b.pick(ir.Int, beats(ir.Lt, best.n, v.n), v.n, best.n)))
	}, func() {
		if best.types|v.types == floatType {
			yield(b.float(b.ir.Compute(op, v.f, best.f)))
		} else {
			b.branch(beats(ir.FLt, b.exactFloat(best), b.exactFloat(v)), func() { yield(v) }, func() { yield(best) })
		}
	})
}

// formula writes sums and products of floats briefly.
type formula struct{ *translator }

func (f formula) add(x, y ir.Ref) ir.Ref           { return f.ir.Compute(ir.FAdd, x, y) }
func (f formula) sub(x, y ir.Ref) ir.Ref           { return f.ir.Compute(ir.FSub, x, y) }
func (f formula) mul(x, y ir.Ref) ir.Ref           { return f.ir.Compute(ir.FMul, x, y) }
func (f formula) times(x ir.Ref, k float64) ir.Ref { return f.mul(x, f.ir.Float(k)) }
func (f formula) plus(x ir.Ref, k float64) ir.Ref  { return f.add(x, f.ir.Float(k)) }

// reduce guards that |x| is below a limit, and rounds x times a factor. It returns that as bits and as a float.
func (f formula) reduce(x ir.Ref, limit, factor float64) (bits, count ir.Ref) {
	f.guard(check{cond: ir.FLt, x: f.ir.Compute(ir.FAbs, x, 0), y: f.ir.Float(limit)})
	rounded := f.plus(f.times(x, factor), number.Rounder)
	return f.ir.Compute(ir.Bits, rounded, 0), f.sub(rounded, f.ir.Float(number.Rounder))
}

// entry returns the address of a table's entry, by an index modulo its length.
func (f formula) entry(table *byte, index ir.Ref, length, size int64) ir.Ref {
	return f.ir.Compute(ir.Add, f.shift(ir.Shl, f.ir.Compute(ir.And, index, f.ir.Int(length-1)), log2(size)), f.pointer(table))
}

func (f formula) field(entry ir.Ref, i int64) ir.Ref {
	return f.loadAs(ir.Float, 0, ir.Float64, fixedClass, entry, 8*i)
}

func sine(sectors int64) func(*translator, ir.Ref) ir.Ref {
	return func(b *translator, x ir.Ref) ir.Ref {
		f := formula{b}
		bits, count := f.reduce(x, number.LargeAngle, number.SectorsPerRadian)
		a := f.entry(erase(&number.SectorTable), b.plus(bits, sectors), number.Sectors, int64(sizeOf[number.Sector]()))
		r := f.sub(f.sub(f.sub(x, f.times(count, number.SectorHigh)), f.times(count, number.SectorMiddle)), f.times(count, number.SectorLow))
		r2 := f.mul(r, r)
		cosineTail := f.plus(f.mul(r2, f.plus(f.times(r2, 1.0/360), -1.0/12)), 1)
		sineTail := f.plus(f.mul(r2, f.plus(f.times(r2, 1.0/5040), -1.0/120)), 1.0/6)
		step := f.mul(r, f.field(a, 2))
		tails := f.add(f.mul(cosineTail, f.field(a, 3)), f.mul(step, sineTail))
		return f.add(f.add(step, f.sub(f.field(a, 1), f.mul(r2, tails))), f.field(a, 0))
	}
}

func (b *translator) exp(x ir.Ref) ir.Ref {
	f := formula{b}
	bits, count := f.reduce(x, number.LargeExponent, number.StepsPerUnit)
	step := f.entry(erase(&number.StepTable), bits, number.Steps, int64(sizeOf[number.Step]()))
	r := f.sub(f.sub(x, f.times(count, number.StepHigh)), f.times(count, number.StepLow))
	r2 := f.mul(r, r)
	near, far := f.plus(f.times(r, 1.0/6), 0.5), f.plus(f.times(r, 1.0/120), 1.0/24)
	excess := f.add(r, f.add(f.mul(r2, f.add(near, f.mul(r2, far))), f.field(step, 1)))
	scale := b.ir.Compute(ir.FromBits, b.ir.Compute(ir.Add, b.load(ir.Word, fixedClass, step, 0), b.shift(ir.Shl, bits, 45)), 0)
	return f.add(scale, f.mul(scale, excess))
}
