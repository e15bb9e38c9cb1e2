package lua

// The operators of light classes. Those of one class, the vectors, are done in registers, as
// two pairs of float32; a helper does all others. A result is noted as a table would be, by
// a template of its own, and so takes memory only if it goes where code cannot follow it.

import (
	"math"
	"strings"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

// vectorTag is that of the class of vectors, or 0.
var vectorTag uint64

// DeclareVectors tells the compiler that a class's values point at four float32 that never change,
// and have the operators and fields of math3d's vectors. [DeclareStandard] does so for "math3d" itself.
func (c LightClass[T]) DeclareVectors() { vectorTag = c.tag }

// vectorTemplate marks a virtual table as a vector. Its fields are the two pairs.
var vectorTemplate = new(Table)

// halves are x and y, then z and w.
type halves [2]ir.Ref

func (s *site) noteLight(v Value) {
	if typeOf(v) == lightType && v.n&lightTagMask != vectorTag {
		s.events |= sawOtherLight
	}
}

func (b *translator) vector(p halves) operand {
	return b.virtual(&virtualTable{vectorTemplate, []operand{b.float(p[0]), b.float(p[1])}, b.constant(Nil)})
}

// vectorPool has room for vectors, four to an allocation, as the interpreter's results are.
type vectorPool struct {
	count int
	free  [256]*[2]uint64
}

func (p *vectorPool) refill(*State) outcome {
	for p.count < len(p.free) {
		batch := new([4][2]uint64)
		for i := range batch {
			p.free[p.count] = &batch[i]
			p.count++
		}
	}
	return goOn
}

func (b *translator) realVector(v operand) operand {
	g := b.L.g
	if g.vectors == nil {
		g.vectors = new(vectorPool)
	}
	made := operand{types: lightType, p: b.takeFrom(erase(g.vectors), g.vectors.refill), n: v.n}
	for i, pair := range v.table.fields {
		b.storeClobbering(0, ir.Float64, fixedClass, made.p, int64(8*i), pair.f)
	}
	b.replace(v, made)
	return made
}

func restoreVector(first, second Value) Value {
	return Value{p: erase(&[2]uint64{first.n, second.n}), n: vectorTag}
}

// areLanes reports whether each operand is a number or, as far as was seen, a vector.
func (b *translator) areLanes(operands ...operand) bool {
	for _, v := range operands {
		if v.types != lightType && !v.types.within(numberTypes) {
			return false
		}
	}
	return !b.site.saw(sawOtherLight)
}

// lanes guards that an operand is a vector, unless it is a number, which stands for all four components.
func (b *translator) lanes(v operand) halves {
	switch {
	case v.table != nil:
		return halves{v.table.fields[0].f, v.table.fields[1].f}
	case v.types != lightType:
		both := b.ir.Compute(ir.Pack, b.widened(v), b.widened(v))
		return halves{both, both}
	}
	needs := b.guard(check{ir.Eq, b.ir.Compute(ir.And, v.n, b.ir.Int(lightTagMask)), b.ir.Int(int64(vectorTag)), v.needs})
	return halves{b.loadAs(ir.Float, needs, ir.Float64, fixedClass, v.p, 0), b.loadAs(ir.Float, needs, ir.Float64, fixedClass, v.p, 8)}
}

// lane returns a component, from 0, as a double.
func (b *translator) lane(p halves, i int) ir.Ref { return b.ir.Compute(ir.Low+ir.Op(i%2), p[i/2], 0) }

// rounded returns the float32 nearest to a double. For a sum or a product of two, that is their own.
func (b *translator) rounded(f ir.Ref) ir.Ref {
	return b.ir.Compute(ir.Low, b.ir.Compute(ir.Pack, f, f), 0)
}

func (b *translator) lanewise(op ir.Op, x, y halves) halves {
	return halves{b.ir.Compute(op, x[0], y[0]), b.ir.Compute(op, x[1], y[1])}
}

func (b *translator) withW(p halves, w ir.Ref) halves {
	return halves{p[0], b.ir.Compute(ir.Pack, b.lane(p, 2), w)}
}

// guardOwnOperators guards that no script has given light userdata a metatable.
func (b *translator) guardOwnOperators() {
	b.guard(check{cond: ir.Eq, x: b.metatableOf(operand{types: lightType}), y: b.pointer(nil)})
}

// askClass has a helper serve an instruction from the class of one of its operands. It leaves an error to the interpreter.
func (b *translator) askClass(ask func(L *State, spec *LightSpec, x, y Value) (Value, error), x, y operand) operand {
	same := x == y
	if x = b.real(x); same {
		y = x
	}
	return b.loadValue(b.help(func(L *State) outcome {
		x, y := L.g.operands[0], L.g.operands[1]
		spec := L.lightSpec(x)
		if x.IsNumber() {
			spec = L.lightSpec(y)
		}
		if spec == nil {
			return guardFails
		}
		result, err := ask(L, spec, x, y)
		if L.g.result.set(result); err != nil {
			return guardFails
		}
		return goOn
	}, 0, x, b.real(y)), anyType)
}

// mayAskClass reports whether a light operand has had no metatable in place of its class's operators.
func (b *translator) mayAskClass() bool { return !b.site.saw(sawMeta) }

var pairOps = [...]ir.Op{OpAdd: ir.PAdd, OpSub: ir.PSub, OpMul: ir.PMul, OpDiv: ir.PDiv, OpBNot: ir.Nop}

// lightArithmetic does an operator of which an operand is not a number, and reports whether it could.
func (b *translator) lightArithmetic(op Operator, x, y operand, swapped bool) bool {
	seen := b.site.operands
	if !(seen[0] | seen[1]).meets(lightType) || !b.mayAskClass() {
		return false
	}
	if x = b.narrow(x, seen[0]); op >= OpNeg {
		y = x
	} else if y = b.narrow(y, seen[1]); swapped {
		x, y = y, x
	}
	switch {
	case x.types != lightType && (y.types != lightType || !x.types.within(numberTypes)):
		return false
	case !b.areLanes(x, y) || op != OpNeg && pairOps[op] == ir.Nop:
		b.give(b.askClass(func(L *State, spec *LightSpec, x, y Value) (Value, error) { return spec.Arith(L, op, x, y) }, x, y))
		return true
	}
	b.guardOwnOperators()
	left, right := b.lanes(x), b.lanes(y)
	if op == OpNeg {
		flip := func(pair ir.Ref, signs int64) ir.Ref {
			return b.ir.Compute(ir.FromBits, b.ir.Compute(ir.Xor, b.ir.Compute(ir.Bits, pair, 0), b.ir.Int(signs)), 0)
		}
		b.give(b.vector(halves{flip(left[0], math.MinInt64|1<<31), flip(left[1], 1<<31)}))
		return true
	}
	result := b.lanewise(pairOps[op], left, right)
	if op == OpDiv && y.types == lightType {
		result = b.withW(result, b.lane(b.lanewise(ir.PMul, left, right), 3))
	}
	b.give(b.vector(result))
	return true
}

func (b *translator) lightField(v, key operand) {
	const components = "xyzw"
	if name, constant := b.known(key); constant && name.IsString() && name.length() == 1 && strings.Contains(components, name.text()) && b.areLanes(v) {
		b.guardOwnOperators()
		b.giveMember(b.float(b.lane(b.lanes(v), strings.Index(components, name.text()))))
		return
	}
	b.giveMember(b.askClass(func(L *State, spec *LightSpec, v, key Value) (Value, error) { return spec.Index(L, v, key) }, v, key))
}

func (b *translator) lightLength(v operand) {
	if !b.areLanes(v) {
		b.callOut()
		return
	}
	b.guardOwnOperators()
	b.give(b.float(b.lengthOf(b.lanes(v))))
}

// lightEquality compares two operands of which one is light, so that no __eq counts.
func (b *translator) lightEquality(x, y operand) {
	same := x == y
	if x = b.real(x); same {
		y = x
	}
	at := b.help(func(L *State) outcome {
		L.g.result.set(Bool(L.lightEqual(L.g.operands[0], L.g.operands[1])))
		return goOn
	}, 0, x, b.real(y))
	b.decide(b.isFalsy(b.result(at, boolTypes)).not(), nil)
}

func (b *translator) lengthOf(p halves) ir.Ref {
	f := formula{b}
	square := func(i int) ir.Ref { return f.mul(b.lane(p, i), b.lane(p, i)) }
	return b.rounded(b.sqrt(f.add(f.add(square(0), square(1)), square(2))))
}

// ofVectors is a function of math3d with least to most arguments, which are vectors, or numbers too if it takes those.
func ofVectors(least, most int, takes typeSet, build func(b *translator, c call, args []halves)) *standardFunction {
	return &standardFunction{changesNothing: true, build: func(b *translator, c call) bool {
		if c.args < least || c.args > most {
			return false
		}
		for i := range c.args {
			if v := b.argument(c, 1+i); !v.types.within(takes) || !b.areLanes(v) {
				return false
			}
		}
		args := make([]halves, c.args)
		for i := range args {
			args[i] = b.lanes(b.get(c.slot + 1 + i))
		}
		build(b, c, args)
		return true
	}}
}

func folding(op ir.Op, most int) *standardFunction {
	return ofVectors(2, most, lightType|numberTypes, func(b *translator, c call, args []halves) {
		result := args[0]
		for _, next := range args[1:] {
			result = b.lanewise(op, result, next)
		}
		b.returnOne(c, b.vector(result))
	})
}

func vectorFunctions() map[string]*standardFunction {
	return map[string]*standardFunction{
		"math3d.add": folding(ir.PAdd, maxStaticValues), "math3d.sub": folding(ir.PSub, 2), "math3d.mul": folding(ir.PMul, 2),
		"math3d.vector": ofVectors(3, 4, numberTypes, func(b *translator, c call, _ []halves) {
			numbers := [4]ir.Ref{3: b.ir.Float(0)}
			for i := range c.args {
				numbers[i] = b.widened(b.get(c.slot + 1 + i))
			}
			b.returnOne(c, b.vector(halves{b.ir.Compute(ir.Pack, numbers[0], numbers[1]), b.ir.Compute(ir.Pack, numbers[2], numbers[3])}))
		}),
		"math3d.dot": ofVectors(2, 2, lightType, func(b *translator, c call, args []halves) {
			f, products := formula{b}, b.lanewise(ir.PMul, args[0], args[1])
			b.returnOne(c, b.float(b.rounded(f.add(b.rounded(f.add(b.lane(products, 0), b.lane(products, 1))), b.lane(products, 2)))))
		}),
		"math3d.length": ofVectors(1, 2, lightType, func(b *translator, c call, args []halves) {
			if len(args) == 2 {
				args[0] = b.lanewise(ir.PSub, args[0], args[1])
			}
			b.returnOne(c, b.float(b.lengthOf(args[0])))
		}),
		"math3d.cross": ofVectors(2, 2, lightType, func(b *translator, c call, args []halves) {
			products := func(u, v halves) halves {
				product := func(i, k int) ir.Ref { return formula{b}.mul(b.lane(u, i), b.lane(v, k)) }
				return halves{b.ir.Compute(ir.Pack, product(1, 2), product(2, 0)), b.ir.Compute(ir.Pack, product(0, 1), b.ir.Float(0))}
			}
			b.returnOne(c, b.vector(b.lanewise(ir.PSub, products(args[0], args[1]), products(args[1], args[0]))))
		}),
		"math3d.normalize": ofVectors(1, 1, lightType, func(b *translator, c call, args []halves) {
			v, length := args[0], b.lengthOf(args[0])
			b.branch(check{cond: ir.FNe, x: length, y: b.ir.Float(0)}, func() {
				b.returnOne(c, b.vector(b.withW(b.lanewise(ir.PDiv, v, b.lanes(b.float(length))), b.lane(v, 3))))
			}, func() { b.returnOne(c, b.vector(v)) })
		}),
	}
}
