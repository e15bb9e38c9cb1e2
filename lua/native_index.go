package lua

// Indexing, with its metamethods.

import (
	"slices"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

// maxIndexDepth is how many tables code follows __index through.
const maxIndexDepth = 6

// giveMember ends an instruction that has looked something up.
func (b *translator) giveMember(v operand) {
	if in := b.code(); in.Op == bytecode.Self {
		b.set(b.register(in.A)+1, b.get(b.register(in.B)))
	}
	b.give(v)
}

func (b *translator) getMethod(object, name operand) {
	b.chooseType(object, userdataType, b.site.operands[0], func(u operand) {
		b.classMember(u, name, eventNamecall, func() {
			if sample, isOnly := b.site.classes.only(); !isOnly || !restore[class](sample.p).open {
				b.callOut()
				return
			}
			b.guardNoHandler(u, eventNamecall, &anyAccess)
			b.getIndex(u, name)
		})
	}, func(object operand) { b.getIndex(object, name) })
}

// classMember finds a method of a class whose own function is still the metamethod of a name.
func (b *translator) classMember(u, key operand, name Value, otherwise func()) {
	constant, isConstant := b.known(key)
	if !b.site.classes.isComplete() || !isConstant || !b.mayPeek() {
		otherwise()
		return
	}
	var among func(classes []Value)
	among = func(classes []Value) {
		c := restore[class](classes[0].p)
		isOfClass := check{cond: ir.Eq, x: b.loadPointer(u.needs, metaClass, u.p, userdataClassAt), y: b.pointer(erase(c))}
		b.choose(isOfClass, true, len(classes) > 1, func(ir.Ref) {
			if method := c.methods.Get(constant); method.IsNil() {
				otherwise()
			} else {
				b.ifDispatchIsOwn(u, c, name, func() { b.giveMember(b.constant(method)) })
			}
		}, func(ir.Ref) { among(classes[1:]) })
	}
	among(b.site.classes.all())
}

// ifDispatchIsOwn needs no check until someone has had the class's metatable, or given an object another.
func (b *translator) ifDispatchIsOwn(u operand, c *class, name Value, then func()) {
	if !slices.Contains(b.L.g.exposed, c) {
		then()
		return
	}
	own, seen := Value{p: c.indexer, n: kindHost}, b.site.access
	if seen.events |= sawHandler; name.n == eventNamecall.n {
		own.p = c.namecall
	}
	b.withHandler(u, name, &seen, func(handler operand) {
		b.guard(b.isFunction(handler, own))
		then()
	})
}

func (b *translator) getIndex(object, key operand) {
	seen := b.site.operands[0]
	b.chooseType(object, tableType, seen, func(t operand) {
		access, hint := &b.site.access, Nil
		if _, constant := b.known(t); constant && b.code().Op != bytecode.GetIndex {
			peeked, value := b.peek(t, key)
			if only, _ := b.site.targets.only(); only.p == value.p {
				hint = value
			}
			if access.saw(sawMoved) && peeked != &anyAccess {
				access = peeked
			}
		}
		b.getFrom(t, key, access, hint, 0)
	}, func(object operand) {
		inherit := func() { b.inherit(object, key, &b.site.access, 0, b.fail) }
		switch object = b.narrow(object, seen); {
		case !object.types.isSingle():
			b.callOut()
		case object.types == lightType && b.mayAskClass():
			b.lightField(object, key)
		case object.types != userdataType:
			inherit()
		case b.site.mask != 0 && key.types.meets(numberTypes):
			b.getElement(object, key)
		case key.types.meets(intType):
			b.callOut() // its class may serve integers by itself
		default:
			b.classMember(object, key, eventIndex, inherit)
		}
	})
}

func (b *translator) getFrom(t, key operand, seen *access, hint Value, depth int) {
	if _, ok := b.virtualGet(t.table, key); !ok {
		t = b.real(t)
	}
	b.rawGet(t, key, seen, hint, func(v operand) {
		found := func(v operand) {
			if depth > 0 && seen == &anyAccess {
				v = b.narrow(v, b.site.result)
			}
			b.giveMember(v)
		}
		switch {
		case !v.types.meets(nilType):
			found(v)
		case t.table == nil && !seen.saw(sawMeta) && seen.found.meets(nilType):
			b.guardNoHandler(t, eventIndex, seen)
			found(v)
		default:
			expected := seen.found
			if t.table != nil {
				expected = anyType
			} else if seen == &anyAccess && depth >= int(b.site.depth) && !b.site.result.meets(nilType) && !b.site.saw(sawHandlerCall) {
				expected &^= nilType // the chain never went further
			}
			b.chooseType(v, nilType, expected, func(v operand) { b.inherit(t, key, seen, depth, func() { b.giveMember(v) }) }, found)
		}
	})
}

// inherit follows the __index of an object that lacks a key.
func (b *translator) inherit(object, key operand, seen *access, depth int, none func()) {
	b.withHandler(object, eventIndex, seen, func(handler operand) {
		expected := nilType | closureType | hostType
		if !b.site.saw(sawHandlerCall) {
			expected = nilType
		}
		if depth < int(b.site.depth) {
			expected |= tableType
		}
		b.chooseType(handler, tableType, expected, func(t operand) {
			if depth == maxIndexDepth {
				b.fail()
				return
			}
			seen, hint := b.peek(t, key)
			if !hint.IsFunction() {
				hint = Nil
			}
			b.getFrom(t, key, seen, hint, depth+1)
		}, func(handler operand) {
			b.chooseType(handler, nilType, expected, func(operand) { none() }, func(handler operand) {
				if b.code().Op == bytecode.Self {
					b.callOut()
				} else {
					b.callMetamethod(handler, thenStore, object, key)
				}
			})
		})
	})
}

func (b *translator) setIndex(object, key, value operand) {
	seen := b.site.operands[0]
	b.chooseType(object, tableType, seen, func(t operand) {
		set := func(value operand) {
			if t.table == nil || !b.virtualSet(t, key, value) {
				b.setIn(b.real(t), key, value)
			}
		}
		if old, isField := b.virtualGet(t.table, key); isField && old.types == nilType {
			b.chooseType(value, nilType, b.site.operands[2], set, set) // nil adds no field
		} else {
			set(value)
		}
	}, func(object operand) {
		switch object = b.narrow(object, seen); {
		case object.types == userdataType && b.site.mask != 0 && key.types.meets(numberTypes):
			b.setElement(object, key, value)
		case !object.types.isSingle() || object.types == userdataType && key.types.meets(intType):
			b.callOut()
		default:
			b.unlessHandled(object, key, value, b.fail)
		}
	})
}

// unlessHandled calls an object's __newindex if it has one.
func (b *translator) unlessHandled(object, key, value operand, store func()) {
	b.withHandler(object, eventNewIndex, &b.site.access, func(handler operand) {
		b.chooseType(handler, nilType, anyType, func(operand) { store() }, func(handler operand) {
			b.callMetamethod(handler, 0, object, key, value)
		})
	})
}

func (b *translator) setIn(t, key, value operand) {
	seen := &b.site.access
	inGo := func() {
		helper := setOperand
		if key.types == intType {
			helper = b.L.g.listFiller()
		}
		b.help(helper, everyField|itemClass.Set()|(itemClass+1).Set()|arrayClass.Set()|nodesClass.Set(), t, key, value)
		b.next()
	}
	b.gatherPlain(func(insert func()) {
		b.locate(t, key, seen, func(at place) {
			store := func() {
				b.storeInto(t.p, t.needs, at, value)
				b.next()
			}
			switch {
			case b.overwritesNumber(value):
				store()
			case !seen.saw(sawMeta) || !seen.saw(sawHandler) && seen.found.meets(nilType):
				b.guardNoHandler(t, eventNewIndex, seen)
				store()
			default:
				b.chooseType(b.loadValue(at, anyType), nilType, seen.found,
					func(operand) { b.unlessHandled(t, key, value, store) }, func(operand) { store() })
			}
		}, func() {
			b.unlessHandled(t, key, value, func() { b.addField(t, key, value, insert) })
		}, func() {
			if seen.saw(sawHandler) {
				b.callOut()
				return
			}
			insert()
		})
	}, func() {
		if b.ir.Current.Index < 0 && seen.saw(sawItem) && !seen.saw(sawHashPart|sawNode) {
			b.ir.Current.Cold = true // an array grows seldom
		}
		inGo()
	})
}

// setOperand leaves to the interpreter what needs a metamethod or an error.
func setOperand(L *State) outcome {
	t, key := L.g.operands[0].table(), L.g.operands[1]
	if key.IsNil() || key.IsFloat() && key.float() != key.float() || !t.meta.field(eventNewIndex).IsNil() && t.Get(key).IsNil() {
		return guardFails
	}
	t.Set(L, key, L.g.operands[2])
	return goOn
}

// addField gives a constant key an empty node, where the SetField instruction would.
func (b *translator) addField(t, key, value operand, inGo func()) {
	name, constant := b.known(key)
	if op := b.code().Op; !constant || op != bytecode.SetField || takesFirstNode(name.n) || !b.site.saw(sawHashPart) {
		inGo()
		return
	}
	if value.types.meets(nilType) {
		b.chooseType(value, nilType, anyType, func(operand) {
			b.guardWritable(t.p, t.needs)
			b.next()
		}, func(value operand) { b.addField(t, key, value, inGo) })
		return
	}
	vacancies := b.loadAfter(t.needs, ir.Uint32, nodesClass, t.p, tableVacanciesAt)
	b.branch(b.filterLacks(t, name), func() {
		b.branch(check{cond: ir.Ne, x: vacancies, y: b.ir.Int(0)}, func() {
			b.guardWritable(t.p, t.needs)
			b.barrier(t.p, t.needs, value)
			node := b.probe(t, key, bitsAt, b.ir.Int(0))
			b.guard(check{cond: ir.Eq, x: b.loadPointer(0, nodesClass, node, 0), y: b.pointer(nil)}) // not the key 0
			filter := b.loadAfter(t.needs, ir.Uint32, nodesClass, t.p, tableFilterAt)
			b.store(ir.Uint32, nodesClass, t.p, tableFilterAt, b.ir.Compute(ir.Or, filter, b.ir.Int(int64(filterBit(name.n)))))
			b.store(ir.Uint32, nodesClass, t.p, tableVacanciesAt, b.plus(vacancies, -1))
			b.storeOver(placeIn(nodesClass, node, 0, 0), key)
			b.storeOver(b.fieldPlace(node, 0, key, 0), value)
			b.next()
		}, inGo)
	}, inGo)
}
