package lua

// A constructor makes no table at first, only a note of its fields. The table is made when it goes
// where code cannot follow it, or when the thread is settled, and so never if it dies before that.
//
// Its layout is that of a template: a real table on which the same operations have been done,
// with true for each value. So it cannot be told from one that the interpreter built.

import (
	"math"
	"slices"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

// virtualTable is never changed once a slot holds it. Its fields hold no virtual tables.
type virtualTable struct {
	template *Table
	// fields has the items and then the nodes' values. Where the template has nil, they have no types.
	fields []operand
	meta   operand
}

// transition is a way to a template: from nothing by a constructor's sizes, or from another by a key or a list.
type transition struct {
	from *Table
	p    *byte
	n, m uint64
}

// maxVirtualFields bounds the items and the nodes of a virtual table.
const maxVirtualFields = 32

func (b *translator) virtual(t *virtualTable) operand {
	if t.template == vectorTemplate {
		return operand{types: lightType, n: b.ir.Int(int64(vectorTag)), table: t}
	}
	return operand{types: tableType, n: b.ir.Int(kindTable), table: t}
}

func (t *virtualTable) clone() *virtualTable {
	return &virtualTable{t.template, slices.Clone(t.fields), t.meta}
}

// fieldCount and fieldAt number a table's items and then its nodes.

func (t *Table) fieldCount() int {
	if t.nodes == &noNodes {
		return int(t.arraySize)
	}
	return int(t.arraySize + t.mask + 1)
}

func (t *Table) fieldAt(i int) *Value {
	if i < int(t.arraySize) {
		return t.array.plus(i)
	}
	return &t.node(uint32(i) - t.arraySize).value
}

func (t *Table) keyAt(i int) Value {
	if i < int(t.arraySize) {
		return Int(int64(i + 1))
	}
	return t.node(uint32(i) - t.arraySize).key
}

// fieldOf returns the number of a normalized key's item or node, or -1.
func (t *Table) fieldOf(key Value) int {
	if key.IsInt() && key.n-1 < uint64(t.arraySize) {
		return int(key.n - 1)
	}
	if n, _ := t.find(key); n != nil {
		return int(t.arraySize + t.indexOf(n))
	}
	return -1
}

// blankCopy returns a table with the same layout and keys, and no values. It counts no memory.
func (t *Table) blankCopy() *Table {
	nodes := t.fieldCount() - int(t.arraySize)
	made := allocateTable(int(t.arraySize), nodes)
	if made.arraySize != t.arraySize {
		made.array, made.arraySize = &make([]Value, t.arraySize)[0], t.arraySize
	}
	if nodes > 0 {
		if made.mask != t.mask {
			made.useNodes(make([]node, nodes))
		}
		to, from := made.allNodes(), t.allNodes()
		for i := range from {
			to[i].key = from[i].key
		}
	}
	made.filter, made.vacancies = t.filter, t.vacancies
	return made
}

// template returns where a transition leads, which change works out on a copy. It counts no memory.
func (b *translator) template(way transition, change func(t *Table) *Table) *Table {
	if b.templates[way] == nil {
		var t *Table
		if way.from != nil {
			t = way.from.blankCopy()
			for i := range t.fieldCount() {
				*t.fieldAt(i) = *way.from.fieldAt(i)
			}
		}
		g := b.L.g
		debt := g.debt
		g.debt = math.MinInt / 2
		b.templates[way] = change(t)
		g.debt = debt
	}
	return b.templates[way]
}

// reshaped returns a table's fields in the layout of another template.
func (t *virtualTable) reshaped(template *Table) *virtualTable {
	moved := &virtualTable{template, make([]operand, template.fieldCount()), t.meta}
	for i, field := range t.fields {
		if field.types != 0 {
			moved.fields[template.fieldOf(t.template.keyAt(i))] = field
		}
	}
	return moved
}

func (b *translator) newTable(in *bytecode.Instruction) {
	if p := b.frame.proto; p.IsVararg && p.packsVarargs(b.pc) {
		b.withExtraArgs(&p.tier.sites[b.pc+1], func(extra []operand) { b.construct(len(extra), int(in.C)) })
	} else {
		b.construct(int(in.B), int(in.C))
	}
}

func (b *translator) construct(items, fields int) {
	if items+nodesFor(fields) > maxVirtualFields {
		b.give(b.result(b.help(func(L *State) outcome {
			if L.g.debt > 0 {
				return collect
			}
			L.g.result = L.NewTable(items, fields).Value()
			return goOn
		}, 0), tableType))
		return
	}
	if !b.paced {
		left := b.load(ir.Word, sunkClass, ir.ContextRef, sunkAt)
		b.require(check{cond: ir.Gt, x: left, y: b.ir.Int(0)}, hasSunk)
		b.store(ir.Word, sunkClass, ir.ContextRef, sunkAt, b.plus(left, -1))
		b.paced = true
	}
	template := b.template(transition{n: uint64(items), m: uint64(fields)}, func(*Table) *Table { return b.L.NewTable(items, fields) })
	b.give(b.virtual(&virtualTable{template, make([]operand, template.fieldCount()), b.constant(Nil)}))
}

func (b *translator) setList(in *bytecode.Instruction) {
	slot := b.register(in.A)
	count, offset := int(in.D), int(in.Wide())
	if count == 0 {
		count = b.countFrom(slot+1, 0)
	}
	items := make([]operand, count)
	for i := range items {
		items[i] = b.useReal(slot+1+i, anyType)
	}
	t := b.get(slot)
	if t.table == nil || offset != 0 || count+len(t.table.fields) > 2*maxVirtualFields || t.table.hasIntegerKeys() {
		b.setListInGo(slot, count, in)
		return
	}
	template := b.template(transition{from: t.table.template, n: uint64(count), m: 1 + uint64(in.D)}, func(t *Table) *Table {
		t.setList(b.L, in, slices.Repeat([]Value{True}, count))
		return t
	})
	filled := t.table.reshaped(template)
	copy(filled.fields, items)
	b.replace(t, b.virtual(filled))
	b.next()
}

func (t *virtualTable) hasIntegerKeys() bool {
	for i, field := range t.fields {
		if field.types != 0 && t.template.keyAt(i).IsInt() {
			return true
		}
	}
	return false
}

func (b *translator) setListInGo(slot, count int, in *bytecode.Instruction) {
	b.flush(slot, slot+1+count)
	b.help(func(L *State) outcome {
		values := L.frame.base.plus(slot - 1).run(uint16(1 + count))
		if !values[0].is(kindTable) {
			return guardFails
		}
		values[0].table().setList(L, in, values[1:])
		return goOn
	}, everyHeap)
	b.next()
}

// length is #t, if it is certain.
func (t *virtualTable) length() (int, bool) {
	if t == nil || t.template.nodes != &noNodes {
		return 0, false
	}
	return len(t.fields), !slices.ContainsFunc(t.fields, func(v operand) bool { return v.types == 0 || v.types.meets(nilType) })
}

// virtualKey returns a key that a template can have.
func (b *translator) virtualKey(key operand) (Value, bool) {
	name, constant := b.known(key)
	return name, constant && (name.IsInt() || name.isShortString())
}

// virtualGet is a raw get, for a constant key in a table that may be nil.
func (b *translator) virtualGet(t *virtualTable, key operand) (operand, bool) {
	name, ok := b.virtualKey(key)
	if t == nil || !ok {
		return operand{}, false
	}
	if i := t.template.fieldOf(name); i >= 0 && t.fields[i].types != 0 {
		return t.fields[i], true
	}
	return b.constant(Nil), true
}

// virtualSet does the instruction, if the table can stay virtual.
func (b *translator) virtualSet(t, key, value operand) bool {
	name, ok := b.virtualKey(key)
	if !ok || b.site.saw(sawHandler) {
		return false
	}
	old, _ := b.virtualGet(t.table, key)
	table := t.table.clone()
	if i := table.template.fieldOf(name); i < 0 || table.fields[i].types == 0 {
		switch {
		case value.types == nilType:
			b.guardNoHandler(t, eventNewIndex, &b.site.access)
			b.next()
			return true
		case len(table.fields) >= maxVirtualFields || b.site.operands[2].meets(value.types&nilType) || table.hasDoubtfulFields():
			return false
		}
		value = b.assume(value, ^nilType, b.guard(b.is(value, nilType).not().after(value.needs)))
		table = table.reshaped(b.template(transition{from: table.template, p: name.p, n: name.n}, func(t *Table) *Table {
			t.Set(b.L, name, True)
			return t
		}))
	}
	if old.types.meets(nilType) {
		b.guardNoHandler(t, eventNewIndex, &b.site.access)
	}
	table.fields[table.template.fieldOf(name)] = value
	b.replace(t, b.virtual(table))
	b.next()
	return true
}

// hasDoubtfulFields reports whether a field may be nil where the template has a value. That would change how the table grows.
func (t *virtualTable) hasDoubtfulFields() bool {
	return slices.ContainsFunc(t.fields, func(v operand) bool { return v.types.meets(nilType) })
}

// tablePool has blank copies of a template, so that code seldom has to ask Go for one. Each is an
// allocation of its own: one that lived would keep all that the others of a batch point at.
type tablePool struct {
	count    int
	free     [32]*Table
	batch    int
	template *Table
}

func (p *tablePool) refill(L *State) outcome {
	g, size := L.g, p.template.size()
	if g.debt > 0 {
		return collect
	}
	p.batch = min(2*p.batch+1, len(p.free))
	count := min(p.batch, 1-g.debt/size)
	g.charge(count * size)
	for i := range p.free[:count] {
		p.free[i] = p.template.blankCopy()
	}
	p.count = count
	return goOn
}

// takeFrom returns the next object of a pool, which starts as a [tablePool] does.
func (b *translator) takeFrom(pool *byte, refill func(*State) outcome) ir.Ref {
	at := b.pointer(pool)
	b.seldom(check{cond: ir.Eq, x: b.load(ir.Word, poolClass, at, poolCountAt), y: b.ir.Int(0)}, func(ir.Ref) {
		b.help(refill, poolClass.Set())
	})
	left := b.plus(b.load(ir.Word, poolClass, at, poolCountAt), -1)
	entry := b.ir.Compute(ir.Add, b.shift(ir.Shl, left, 3), at)
	taken := b.loadPointer(0, poolClass, entry, poolFreeAt)
	b.shade(entry, poolFreeAt, 1)
	b.store(ir.Word, poolClass, entry, poolFreeAt, b.pointer(nil))
	b.store(ir.Word, poolClass, at, poolCountAt, left)
	return taken
}

// real makes an operand's table or vector, if it is virtual.
func (b *translator) real(v operand) operand {
	t := v.table
	if t == nil {
		return v
	} else if t.template == vectorTemplate {
		return b.realVector(v)
	}
	pool := b.pools[t.template]
	if pool == nil {
		pool = &tablePool{template: t.template}
		b.pools[t.template] = pool
	}
	made := b.tableAt(b.takeFrom(erase(pool), pool.refill), 0)

	// Nothing has read the new table, so these stores clobber nothing.
	if t.meta.types != nilType {
		b.storeClobbering(0, ir.Word, metaClass, made.p, tableMetaAt, t.meta.p)
	}
	for i, field := range t.fields {
		if field.types&^nilType == 0 {
			continue
		}
		to := b.itemPlace(made, b.ir.Int(int64(i)), 0)
		if node := i - int(t.template.arraySize); node >= 0 {
			nodes, _ := b.nodesOf(made)
			to = b.fieldPlace(nodes, int64(node)*nodeSize, b.constant(t.template.keyAt(i)), 0)
		}
		to.tagClobber, to.bitsClobber = 0, 0
		b.storeOver(to, field)
	}
	b.replace(v, made)
	return made
}
