package lua

// The functions of the string library that deal in single characters.

import (
	"math"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

// noteCharacter observes whether string.byte or string.sub picks one character, by a positive index.
func noteCharacter(_ *State, s *site, args Args) {
	text, _ := args.Get(1).AsString()
	first, last := args.Get(2), args.Get(3)
	if len(args) > 1 && (!first.IsInt() || len(args) > 2 && !sameKey(first, last) || int64(first.n) < 1) {
		s.events |= sawSlowCase
	} else if max(first.n, 1) > uint64(len(text)) {
		s.events |= sawOutside
	}
}

// character passes on the byte that a call picks.
func (b *translator) character(c call, inside func(code ir.Ref), outside func()) bool {
	if c.args == 0 || c.args > 3 || b.site.saw(sawSlowCase) || b.argument(c, 1).types != stringType {
		return false
	}
	text, position := b.get(c.slot+1), b.constant(Int(1))
	for i := 2; i <= c.args; i++ {
		index := b.argument(c, i)
		if index.types != intType {
			return false
		} else if i > 2 {
			b.guard(check{cond: ir.Eq, x: index.n, y: position.n})
		}
		position = index
	}
	index := b.plus(position.n, -1)
	b.choose(check{ir.Below, index, b.shift(ir.Shr, text.n, 32), text.needs}, true, b.site.saw(sawOutside), func(needs ir.Ref) {
		inside(b.ir.Emit(ir.Inst{Op: ir.Load, Type: ir.Int, Width: ir.Uint8, Args: [4]ir.Ref{text.p, index}, Needs: needs}))
	}, func(ir.Ref) {
		b.guard(check{cond: ir.Gt, x: position.n, y: b.ir.Int(0)})
		outside()
	})
	return true
}

func (b *translator) stringByte(c call) bool {
	return b.character(c, func(code ir.Ref) { b.returnOne(c, b.integer(code)) }, func() { b.deliver(c, nil) })
}

func (b *translator) byteString(code, needs ir.Ref) operand {
	return b.result(b.entryOf(&singleBytes[0], code, needs), stringType)
}

func (b *translator) stringSub(c call) bool {
	return c.args == 3 && b.character(c, func(code ir.Ref) { b.returnOne(c, b.byteString(code, 0)) },
		func() { b.returnOne(c, b.constant(String(""))) })
}

func (b *translator) stringChar(c call) bool {
	if c.args != 1 || b.argument(c, 1).types != intType {
		return false
	}
	code := b.get(c.slot + 1).n
	return b.returnOne(c, b.byteString(code, b.guard(check{cond: ir.Below, x: code, y: b.ir.Int(math.MaxUint8 + 1)})))
}

// nextCode is the iterator of utf8.codes, where the next two bytes are ASCII.
func (b *translator) nextCode(c call) bool {
	if c.args != 2 || c.want == wantAll || b.get(c.slot+1).types&stringType == 0 || b.get(c.slot+2).types&intType == 0 {
		return false
	}
	text, at := b.use(c.slot+1, stringType), b.use(c.slot+2, intType)
	fn, _ := b.known(b.get(c.slot))
	length, following := b.shift(ir.Shr, text.n, 32), b.plus(at.n, 1)
	b.gatherPlain(func(inGo func()) {
		b.branch(check{cond: ir.Below, x: at.n, y: length}, func() {
			b.branch(check{cond: ir.Below, x: following, y: length}, func() {
				pair := b.ir.Emit(ir.Inst{Op: ir.Load, Type: ir.Int, Width: ir.Uint16, Args: [4]ir.Ref{text.p, at.n}, Needs: b.pin()})
				b.branch(check{cond: ir.Eq, x: b.ir.Compute(ir.And, pair, b.ir.Int(0x8080)), y: b.ir.Int(0)}, func() {
					b.deliver(c, []operand{b.integer(following), b.integer(b.ir.Compute(ir.And, pair, b.ir.Int(math.MaxUint8)))})
				}, inGo)
			}, inGo)
		}, inGo)
	}, func() { b.callHost(c, fn.host()) })
	return true
}

func (b *translator) stringLength(c call) bool {
	return c.args > 0 && b.argument(c, 1).types == stringType && b.returnOne(c, b.integer(b.shift(ir.Shr, b.get(c.slot+1).n, 32)))
}
