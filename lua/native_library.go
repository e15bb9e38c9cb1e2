package lua

// What the compiler knows of the standard library. A function's build holds its commonest case
// only, and reports false, before any effect, for a call that is left to the function itself.

import (
	"maps"
	"slices"
	"strings"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
	"github.com/luagfx/luagfx/lua/internal/number"
)

type standardFunction struct {
	build func(b *translator, c call) bool
	// note observes what build needs to know, beyond the types of the arguments.
	note func(L *State, s *site, args Args)
	// changesNothing says that it writes to no table, upvalue or view, unless through a call of Lua.
	changesNothing, needsFrame bool
}

func (h *hostFunction) isIntrinsic() bool { return h.standard != nil && h.standard.build != nil }

var standardFunctions map[string]*standardFunction

var keyProtected, keyPairs = Intern("__metatable"), Intern("__pairs")

func init() {
	pure := func(build func(*translator, call) bool) *standardFunction {
		return &standardFunction{build: build, changesNothing: true}
	}
	noting := func(name Value, build func(*translator, call) bool) *standardFunction {
		return &standardFunction{build: build, note: func(L *State, s *site, args Args) {
			s.noteMeta(L.metatable(args.Get(1)), name)
			s.noteLength(args.Get(1))
		}}
	}
	framed := &standardFunction{needsFrame: true}
	standardFunctions = map[string]*standardFunction{
		"assert": pure((*translator).assert), "select": pure((*translator).selectArgs), "type": pure((*translator).typeName),
		"ipairs": pure((*translator).ipairs), "tostring": pure(nil), "tonumber": pure(nil), "rawequal": pure(nil), "rawlen": pure(nil),
		"pairs":        noting(keyPairs, (*translator).pairs),
		"getmetatable": noting(keyProtected, (*translator).getMetatable),
		"setmetatable": {build: (*translator).setMetatable, note: func(_ *State, s *site, args Args) {
			meta, _ := args.Get(2).AsTable()
			if t, ok := args.Get(1).AsTable(); !s.noteMeta(meta, eventGC).IsNil() || ok && t.meta != nil {
				s.events |= sawSlowCase
			}
		}},
		"rawget": {build: (*translator).rawGetCall, changesNothing: true, note: func(_ *State, s *site, args Args) {
			if t, ok := args.Get(1).AsTable(); ok {
				s.note(t, args.Get(2), false)
			}
		}},
		"error": {build: func(b *translator, _ call) bool { b.leave(interpret); return true }},
		"pcall": {build: (*translator).protectedCall, needsFrame: true, note: func(L *State, s *site, args Args) {
			if fn := args.Get(1); fn.is(kindClosure) {
				L.noteTarget(s, fn)
			}
		}},
		"xpcall": framed, "coroutine.resume": framed, "coroutine.yield": framed,

		"math.abs": pure((*translator).abs), "math.sqrt": pure(ofFloat((*translator).sqrt)),
		"math.floor": pure(rounding(ir.FFloor)), "math.ceil": pure(rounding(ir.FCeil)),
		"math.min": pure(extreme(ir.FMin)), "math.max": pure(extreme(ir.FMax)),
		"math.sin": pure(ofFloat(sine(0))), "math.cos": pure(ofFloat(sine(number.Sectors / 4))), "math.exp": pure(ofFloat((*translator).exp)),
		"string.len":   pure((*translator).stringLength),
		"string.byte":  {build: (*translator).stringByte, changesNothing: true, note: noteCharacter},
		"string.sub":   {build: (*translator).stringSub, changesNothing: true, note: noteCharacter},
		"utf8.step":    pure((*translator).nextCode),
		"string.char":  pure((*translator).stringChar),
		"table.insert": noting(eventLen, (*translator).tableInsert), "table.remove": noting(eventLen, (*translator).tableRemove),
		"table.unpack": {build: (*translator).tableUnpack, changesNothing: true, note: noteUnpacked},
		"table.concat": pure(nil), "table.pack": pure(nil), "os.clock": pure(nil),
	}
	maps.Copy(standardFunctions, vectorFunctions())
}

// DeclareStandard tells the compiler that the host functions in a table are those of one of Lua's
// standard libraries, such as "math" or "_G". It may then do their work without calling them.
func DeclareStandard(library string, functions *Table) {
	for name, fn := range functions.All() {
		if !fn.is(kindHost) || !name.IsString() || fn.p == Next.p {
			continue
		}
		known := standardFunctions[strings.TrimPrefix(library+"."+name.text(), "_G.")]
		if known == nil && (library == "math" || library == "string" || library == "utf8") {
			known = standardFunctions["tostring"]
		}
		fn.host().standard = known
	}
}

// DeclareCodeIterator tells the compiler that a host function is one that utf8.codes returns.
func DeclareCodeIterator(fn Value) Value {
	fn.host().standard = standardFunctions["utf8.step"]
	return fn
}

// argument returns argument i, from 1, with the types that were seen.
func (b *translator) argument(c call, i int) operand {
	return b.use(c.slot+i, b.site.operands[min(i, 2)])
}

func (b *translator) returnOne(c call, v operand) bool {
	b.deliver(c, []operand{v})
	return true
}

func (b *translator) assert(c call) bool {
	if c.args == 0 {
		return false
	}
	v := b.get(c.slot + 1)
	b.assume(v, ^falsyTypes, b.guard(b.isFalsy(v).not().after(v.needs)))
	b.deliver(c, b.getAll(c.slot+1, c.args))
	return true
}

func (b *translator) selectArgs(c call) bool {
	if c.args == 0 {
		return false
	}
	index, rest := b.argument(c, 1), b.getAll(c.slot+2, c.args-1)
	known, constant := b.known(index)
	switch {
	case constant && known.IsString() && known.text() == "#":
		return b.returnOne(c, b.constant(Int(int64(len(rest)))))
	case constant && known.IsInt() && int64(known.n) > 0:
		b.deliver(c, rest[min(known.n-1, uint64(len(rest))):])
	case index.types == intType && c.want == 1 && len(rest) > 0:
		var from func(i int)
		from = func(i int) {
			b.choose(check{cond: ir.Eq, x: index.n, y: b.ir.Int(int64(i + 1))}, true, i+1 < len(rest),
				func(ir.Ref) { b.returnOne(c, b.get(c.slot+2+i)) }, func(ir.Ref) {
					if i+1 < len(rest) {
						from(i + 1)
					} else {
						b.fail()
					}
				})
		}
		from(0)
	default:
		return false
	}
	return true
}

// typeNameOf has the name of each kind's type, and last that of numbers.
var typeNameOf = func() (names [len(kindTypes)]Value) {
	for kind, typ := range kindTypes {
		names[kind] = Intern(typ.String())
	}
	names[len(names)-1] = Intern(TypeNumber.String())
	return names
}()

func (b *translator) typeName(c call) bool {
	if c.args == 0 {
		return false
	}
	v, last := b.argument(c, 1), b.ir.Int(int64(len(typeNameOf)-1))
	kind := last
	if !v.types.within(numberTypes) {
		kind = b.pick(ir.Int, b.is(v, numberTypes), last, b.ir.Compute(ir.And, b.shift(ir.Shr, v.n, kindShift), last))
	}
	if v.types == stringType {
		kind = b.ir.Int(kindString >> kindShift)
	}
	if known, constant := b.ir.Constant(kind); constant {
		return b.returnOne(c, b.constant(typeNameOf[known]))
	}
	return b.returnOne(c, b.result(b.entryOf(&typeNameOf[0], kind, 0), stringType))
}

// entryOf returns the place of a value in an array that never changes.
func (b *translator) entryOf(first *Value, index, needs ir.Ref) place {
	return placeIn(fixedClass, b.ir.Compute(ir.Add, b.shift(ir.Shl, index, log2(slotSize)), b.pointer(erase(first))), 0, needs)
}

func (b *translator) ipairs(c call) bool {
	if c.args == 0 {
		return false
	}
	b.deliver(c, []operand{b.constant(NextIndex), b.get(c.slot + 1), b.constant(Int(0))})
	return true
}

func (b *translator) pairs(c call) bool {
	if c.args == 0 || b.argument(c, 1).types != tableType {
		return false
	}
	if b.site.saw(sawHandler) {
		b.callOut()
		return true
	}
	t := b.get(c.slot + 1)
	b.guardNoHandler(t, keyPairs, &b.site.access)
	b.deliver(c, []operand{b.constant(Next), t, b.constant(Nil)})
	return true
}

func (b *translator) getMetatable(c call) bool {
	if c.args == 0 || b.argument(c, 1).types != tableType || b.site.saw(sawHandler) {
		return false
	}
	t := b.get(c.slot + 1)
	if b.guardNoHandler(t, keyProtected, &b.site.access); t.table != nil {
		return b.returnOne(c, t.table.meta)
	}
	meta := b.metatableOf(t)
	kind := b.pick(ir.Int, check{cond: ir.Eq, x: meta, y: b.pointer(nil)}, b.ir.Int(kindNil), b.ir.Int(kindTable))
	return b.returnOne(c, operand{types: tableType | nilType, p: meta, n: kind})
}

func (b *translator) setMetatable(c call) bool {
	if c.args < 2 || b.argument(c, 1).types != tableType || b.argument(c, 2).types != tableType || b.site.saw(sawSlowCase) {
		return false
	}
	meta, t := b.useReal(c.slot+2, tableType), b.get(c.slot+1)
	b.guard(check{cond: ir.Eq, x: b.metatableOf(t), y: b.pointer(nil)})
	known, constant := b.known(meta)
	b.guardAbsent(meta, eventGC, b.site.saw(sawMetaProbe) || constant && known.table().filter&filterBit(eventGC.n) != 0)
	if t.table != nil {
		b.replace(t, b.virtual(&virtualTable{t.table.template, t.table.fields, meta}))
	} else {
		b.guardWritable(t.p, t.needs)
		b.barrier(t.p, t.needs, meta)
		b.store(ir.Word, metaClass, t.p, tableMetaAt, meta.p)
	}
	return b.returnOne(c, b.get(c.slot+1))
}

func (b *translator) rawGetCall(c call) bool {
	if c.args != 2 || b.argument(c, 1).types != tableType {
		return false
	}
	key := b.real(b.argument(c, 2))
	if !key.types.isSingle() {
		return false
	}
	b.rawGet(b.get(c.slot+1), key, &b.site.access, Nil, func(v operand) { b.returnOne(c, v) })
	return true
}

func (b *translator) protectedCall(c call) bool {
	if c.args == 0 {
		return false
	}
	callee := b.argument(c, 1)
	fn, constant := b.known(callee)
	sample, isOnly := b.site.protos.only()
	switch {
	case constant && fn.is(kindClosure):
		sample = sampleOf(fn.closure().proto)
	case callee.types != closureType || !isOnly || b.site.generic:
		return false
	default:
		checked := callee
		checked.needs = b.guard(check{cond: ir.Eq, x: b.loadPointer(callee.needs, fixedClass, callee.p, closureProtoAt), y: b.object(sample.header())})
		b.replace(callee, checked)
	}
	c.isTail = false
	return b.inline(c, restore[proto](sample.p), b.getAll(c.slot+1, c.args), true)
}

// withPlainList passes on the first argument, a table without a metatable, and its length.
func (b *translator) withPlainList(c call, then func(t operand, length ir.Ref)) bool {
	if b.argument(c, 1).types != tableType || b.site.saw(sawMeta) {
		return false
	}
	t := b.useReal(c.slot+1, tableType)
	b.guard(check{cond: ir.Eq, x: b.metatableOf(t), y: b.pointer(nil)})
	b.guardWritable(t.p, t.needs)
	b.border(t, func(length ir.Ref) { then(t, length) })
	return true
}

// atItem forks on whether an index, from 0, lies in the array part. If not, it makes the call.
func (b *translator) atItem(c call, t operand, index ir.Ref, then func(place)) {
	size := b.loadAfter(t.needs, ir.Uint32, arrayClass, t.p, tableArraySizeAt)
	b.branch(check{cond: ir.Below, x: index, y: size}, func() { then(b.itemPlace(t, index, b.pin())) }, func() {
		fn, _ := b.known(b.get(c.slot))
		b.ir.Current.Cold = true
		b.callHost(c, fn.host())
	})
}

func (b *translator) tableInsert(c call) bool {
	if c.args != 2 {
		return false
	}
	value := b.useReal(c.slot+2, anyType)
	return b.withPlainList(c, func(t operand, length ir.Ref) {
		b.atItem(c, t, length, func(at place) {
			b.barrier(t.p, t.needs, value)
			b.storeOver(at, value) // over nil
			b.deliver(c, nil)
		})
	})
}

func (b *translator) tableRemove(c call) bool {
	return c.args == 1 && b.withPlainList(c, func(t operand, length ir.Ref) {
		b.atItem(c, t, b.plus(length, -1), func(at place) {
			removed := b.loadValue(at, anyType)
			b.shade(at.base, at.offset, 1)
			b.storeOver(at, b.constant(Nil))
			b.returnOne(c, removed)
		})
	})
}

// noteUnpacked looks at the array part only, since finding a length would change the table's hint.
func noteUnpacked(_ *State, s *site, args Args) {
	if t, ok := args.Get(1).AsTable(); ok {
		s.noteMeta(t.meta, eventLen)
		length := slices.IndexFunc(t.Array()[:min(t.arraySize, maxStaticValues+1)], Value.IsNil)
		if length < 0 {
			length = int(t.arraySize)
		}
		s.lengths.add(length)
	}
}

func (b *translator) tableUnpack(c call) bool {
	if c.args != 1 {
		return false
	}
	t := b.get(c.slot + 1).table
	if _, certain := t.length(); certain && t.meta.types == nilType {
		b.deliver(c, t.fields)
		return true
	}
	if !b.site.lengths.areFew() || b.site.generic || b.argument(c, 1).types != tableType || b.site.saw(sawMeta) {
		return false
	}
	list := b.useReal(c.slot+1, tableType)
	b.guard(check{cond: ir.Eq, x: b.metatableOf(list), y: b.pointer(nil)})
	b.border(list, func(length ir.Ref) {
		size := b.loadAfter(list.needs, ir.Uint32, arrayClass, list.p, tableArraySizeAt)
		b.guard(check{cond: ir.NotAbove, x: length, y: size})
		b.chooseCount(length, b.site.lengths, func(count int, _ ir.Ref) {
			items, needs := make([]operand, count), b.pin()
			for i := range items {
				items[i] = b.loadValue(b.itemPlace(list, b.ir.Int(int64(i)), needs), anyType)
			}
			b.deliver(c, items)
		})
	})
	return true
}
