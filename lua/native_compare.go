package lua

// Tests and comparisons.

import "github.com/luagfx/luagfx/lua/internal/native/ir"

// conclude ends a comparison.
func (b *translator) conclude(holds bool) { b.goTo(branchTarget(b.code(), b.pc, holds)) }

// decide ends a comparison that a check settles. Each side may first learn something of its operand.
func (b *translator) decide(c check, learn func(holds bool, needs ir.Ref)) {
	side := func(holds bool, needs ir.Ref) {
		if learn != nil {
			learn(holds, needs)
		}
		b.conclude(holds)
	}
	// The side that falls through comes first, as it does in the code.
	falls := b.code().D == 0
	if !falls {
		c = c.not()
	}
	_, known := b.ir.Decide(c.cond, c.x, c.y)
	for _, holds := range [...]bool{falls, !falls} {
		if other := branchTarget(b.code(), b.pc, !holds); !known && !b.frame.proto.tier.sites[other].reached && !b.site.generic {
			if holds != falls {
				c = c.not()
			}
			// The guard is the other instruction's, so that reaching that explains its failure.
			var needs ir.Ref
			b.aside(b.frame, other, func() { needs = b.require(c, guardFails) })
			side(holds, needs)
			return
		}
	}
	needs := func() ir.Ref {
		if learn == nil || known {
			return 0
		}
		return b.pin()
	}
	b.branch(c, func() { side(falls, needs()) }, func() { side(!falls, needs()) })
}

func (b *translator) test(slot int) {
	v := b.get(slot)
	b.decide(b.isFalsy(v).not(), func(truthy bool, needs ir.Ref) {
		if truthy {
			b.assume(v, ^falsyTypes, needs)
		} else {
			b.assume(v, falsyTypes, needs)
		}
	})
}

// exactFloat returns a number as a float, and guards that this does not round it.
func (b *translator) exactFloat(v operand) ir.Ref {
	if v.types != floatType {
		n := b.pick(ir.Int, b.is(v, intType), v.n, b.ir.Int(0))
		b.guard(check{cond: ir.NotAbove, x: b.plus(n, 1<<53), y: b.ir.Int(1 << 54)})
	}
	return b.widened(v)
}

func (b *translator) compareNumbers(x, y operand, ofInts, ofFloats ir.Cond) {
	b.chooseInts(x, y, func(x, y operand) { b.decide(check{cond: ofInts, x: x.n, y: y.n}, nil) },
		func() { b.decide(check{cond: ofFloats, x: b.exactFloat(x), y: b.exactFloat(y)}, nil) })
}

// compareInGo has a helper compare two strings.
func (b *translator) compareInGo(x, y operand, holds func(x, y string) bool) {
	at := b.help(func(L *State) outcome {
		L.g.result.setInt(0)
		if holds(L.g.operands[0].text(), L.g.operands[1].text()) {
			L.g.result.n = 1
		}
		return goOn
	}, 0, x, y)
	b.decide(check{cond: ir.Ne, x: b.result(at, intType).n, y: b.ir.Int(0)}, nil)
}

func (b *translator) order(x, y operand, orEqual bool) {
	ofInts, ofFloats, name, ofStrings := ir.Lt, ir.FLt, eventLt, func(x, y string) bool { return x < y }
	if orEqual {
		ofInts, ofFloats, name, ofStrings = ir.Le, ir.FLe, eventLe, func(x, y string) bool { return x <= y }
	}
	seen := b.site.operands[0] | b.site.operands[1]
	b.chooseType(x, numberTypes, seen, func(x operand) {
		b.chooseType(y, numberTypes, seen, func(y operand) { b.compareNumbers(x, y, ofInts, ofFloats) },
			func(y operand) { b.callOperator(name, x, y, thenBranch, b.fail) })
	}, func(x operand) {
		if x = b.narrow(x, seen); x.types != stringType {
			b.callOperator(name, x, y, thenBranch, b.fail)
		} else if y := b.narrow(y, stringType); y.types == stringType {
			b.compareInGo(x, y, ofStrings)
		} else {
			b.fail()
		}
	})
}

func (b *translator) equalConstant(slot int, constant Value) {
	seen, types := b.site.operands[0], typeOf(constant)
	switch {
	case types.within(nilType | boolTypes):
		v := b.get(slot)
		b.decide(b.is(v, types), func(holds bool, needs ir.Ref) {
			if holds {
				b.assume(v, types, needs)
			} else {
				b.assume(v, ^types, needs)
			}
		})
	case types == stringType:
		b.equalText(b.get(slot), constant)
	default:
		b.equal(b.use(slot, seen), b.constant(constant))
	}
}

// equalText compares the bytes only if the length and the hash agree, and the address does not.
func (b *translator) equalText(v operand, text Value) {
	differ := func() { b.conclude(false) }
	if known, constant := b.known(v); constant || !v.types.meets(stringType) {
		b.conclude(constant && RawEqual(known, text))
		return
	}
	other := b.constant(text)
	b.branch(check{cond: ir.Ne, x: v.n, y: other.n}, differ, func() {
		b.branch(check{cond: ir.Eq, x: v.p, y: other.p}, func() { b.conclude(true) }, func() {
			b.branch(b.is(v, numberTypes), differ, func() {
				if text.isShortString() {
					b.decide(b.sameBytes(v.p, text.text()), nil)
				} else {
					b.compareInGo(v, other, sameText)
				}
			})
		})
	})
}

func sameText(x, y string) bool { return x == y }

// sameBytes checks the bytes at p, of which there are as many as text has.
func (b *translator) sameBytes(p ir.Ref, text string) check {
	needs, differences := b.pin(), b.ir.Int(0)
	for _, width := range [...]ir.Width{ir.Word, ir.Uint32, ir.Uint16, ir.Uint8} {
		size := width.Size()
		if size > len(text) {
			continue
		}
		for at := 0; at < len(text); at += size {
			from := min(at, len(text)-size) // the last piece overlaps the one before
			expected := word(text[from:from+size] + "\x00\x00\x00\x00\x00\x00\x00")
			piece := b.ir.Compute(ir.Xor, b.loadAfter(needs, width, fixedClass, p, int64(from)), b.ir.Int(int64(expected)))
			differences = b.ir.Compute(ir.Or, differences, piece)
		}
		break
	}
	return check{cond: ir.Eq, x: differences, y: b.ir.Int(0)}
}

// compareText forks on whether two strings of one length and hash are the same. It leaves long ones unsure.
func (b *translator) compareText(x, y, n ir.Ref, same, unsure func()) {
	length := b.shift(ir.Shr, n, 32)
	compare := func(width ir.Width, offsets ...ir.Ref) func() {
		return func() {
			needs, differences := b.pin(), b.ir.Int(0)
			for _, at := range offsets {
				piece := func(p ir.Ref) ir.Ref {
					return b.ir.Emit(ir.Inst{Op: ir.Load, Type: ir.Int, Width: width, Args: [4]ir.Ref{p, at}, Needs: needs})
				}
				differences = b.ir.Compute(ir.Or, differences, b.ir.Compute(ir.Xor, piece(x), piece(y)))
			}
			b.branch(check{cond: ir.Eq, x: differences, y: b.ir.Int(0)}, same, unsure)
		}
	}
	// The pieces overlap. Two empty strings have one address, and so never get here.
	zero, below := b.ir.Int(0), func(limit int64) check { return check{cond: ir.Below, x: length, y: b.ir.Int(limit)} }
	b.branch(below(8), func() {
		b.branch(below(4), compare(ir.Uint8, zero, b.shift(ir.Shr, length, 1), b.plus(length, -1)), compare(ir.Uint32, zero, b.plus(length, -4)))
	}, func() { b.branch(below(17), compare(ir.Word, zero, b.plus(length, -8)), unsure) })
}

func (b *translator) equal(x, y operand) {
	seen := b.site.operands
	differ := func() { b.conclude(false) }
	for _, pair := range [...][2]operand{{x, y}, {y, x}} {
		if text, constant := b.known(pair[1]); constant && text.IsString() {
			b.equalText(pair[0], text)
			return
		}
	}
	// A light userdata's class may have its own equality, also with a full one.
	if both := lightType | userdataType; x.types.meets(both) && y.types.meets(both) && (x.types | y.types).meets(lightType) {
		if x.types == lightType || y.types == lightType {
			b.lightEquality(x, y)
			return
		}
		x = b.assume(x, ^lightType, b.guard(b.is(x, lightType).not().after(x.needs)))
		if seen[0].meets(userdataType) || x.types == userdataType {
			y = b.assume(y, ^lightType, b.guard(b.is(y, lightType).not().after(y.needs)))
		} else {
			x = b.assume(x, ^userdataType, b.guard(b.is(x, userdataType).not().after(x.needs)))
		}
	}
	switch {
	case (x.types | y.types).within(numberTypes):
		b.compareNumbers(x, y, ir.Eq, ir.FEq)
	case !x.types.meets(y.types) && (!x.types.meets(numberTypes) || !y.types.meets(numberTypes)):
		differ()
	case x.table != nil || y.table != nil:
		b.equalVirtual(x, y)
	case x.types.meets(numberTypes) && y.types.meets(numberTypes) && (seen[0] | seen[1]).meets(floatType):
		b.chooseType(x, numberTypes, anyType, func(x operand) {
			b.chooseType(y, numberTypes, anyType, func(y operand) { b.compareNumbers(x, y, ir.Eq, ir.FEq) }, func(operand) { differ() })
		}, func(x operand) { b.equalWords(x, y) })
	default:
		if x.types.meets(numberTypes) && y.types.meets(numberTypes) {
			b.guard(b.is(x, floatType).not())
			b.guard(b.is(y, floatType).not())
		}
		b.equalWords(x, y)
	}
}

// equalVirtual compares with a table that nothing else can be yet.
func (b *translator) equalVirtual(x, y operand) {
	if x.table == y.table {
		b.conclude(true)
		return
	}
	x = b.real(x)
	b.equalWords(x, b.real(y))
}

// equalWords compares operands of which at most one is a float, and then the other no number.
func (b *translator) equalWords(x, y operand) {
	differ, seen := func() { b.conclude(false) }, b.site.operands[0]
	elsewhere := func() {
		both := x.types & y.types
		if !both.meets(stringType | tableType | userdataType) {
			differ()
			return
		}
		if !b.site.saw(sawSlowCase) {
			seen = both & (stringType | tableType)
		}
		b.chooseType(x, stringType, seen, func(x operand) {
			b.branch(b.is(y, numberTypes), differ, func() {
				b.gatherPlain(func(inGo func()) {
					if b.site.saw(sawSlowCase) {
						b.compareText(x.p, y.p, x.n, func() { b.conclude(true) }, inGo)
					} else {
						inGo()
					}
				}, func() { b.compareInGo(x, y, sameText) })
			})
		}, func(x operand) {
			b.chooseType(x, tableType, seen, func(x operand) { b.equalTables(x, b.narrow(y, tableType)) }, func(x operand) {
				b.chooseType(x, userdataType, seen, func(x operand) { b.equalTables(x, b.narrow(y, userdataType)) }, func(operand) { differ() })
			})
		})
	}
	b.branch(check{cond: ir.Ne, x: b.bits(x), y: b.bits(y)}, differ, func() {
		b.branch(check{cond: ir.Ne, x: x.p, y: y.p}, elsewhere, func() { b.conclude(true) })
	})
}

// equalTables compares two different tables, or userdata.
func (b *translator) equalTables(x, y operand) {
	if y.types != x.types {
		b.conclude(false)
		return
	}
	b.callOperator(eventEq, x, y, thenBranch, func() {
		b.guardNoHandler(y, eventEq, &b.site.access)
		b.conclude(false)
	})
}
