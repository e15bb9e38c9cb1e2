package lua

// The translator turns bytecode and what was observed of it into IR. It walks the instructions in
// the order of their graph, with a path for each way there, and merges those that meet.
//
//   - An instruction checks all that it relies on before its first effect. So a failed
//     guard leaves from the state before the instruction, which the interpreter then does.
//   - Each function that translates something ends the current path, by passing it on or leaving.
//   - Where control leaves for a call or for the interpreter, every register is in its slot.
//     It comes back at an entry, which assumes nothing.

import (
	"errors"
	"slices"
	"time"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/flow"
	"github.com/luagfx/luagfx/lua/internal/native"
	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

const (
	// maxInstructions bounds a unit's IR, and inlineBudget the part of it that may start an inlined call.
	maxInstructions = 30000
	inlineBudget    = 9000
	// maxAttempts bounds how often a unit is built before its loops' types have settled.
	maxAttempts = 12
	// maxStaticValues is the most results or extra arguments that code handles one by one.
	maxStaticValues = 24
)

// activation is a function being translated: the unit's own, or one inlined in it.
// Snapshots keep it, to make its frame.
type activation struct {
	proto  *proto
	parent *activation
	callPC int // the parent's instruction
	// home is the slot that the function was called in, and base its first register's.
	// end is the slot after its last.
	home, base, end int
	want            int16
	// isTail says that it has taken another's place, and protected that pcall called it.
	isTail, protected bool
	*walk
}

// walk is the part of an activation that is needed only while it is built.
type walk struct {
	graph *flow.Graph
	// identity is the same for this call in each attempt.
	identity    uint64
	first, last int32 // the ranks that are translated
	arriving    [][]*path
	isEntry     []bool
	loops       []*openLoop
	// returned has the paths that have left their results from home on. It is nil where
	// a return leaves the unit's own frame.
	returned *[]*path
	inlined  []*proto // this function, and all that it lies in
}

type translator struct {
	*path
	L    *State
	ir   *ir.Func
	unit *unit
	root *activation
	// site is that of the instruction in hand, and fallback the paths on which its guards
	// have failed, if it is generic.
	site     *site
	fallback []*path
	spare    []*path

	// again is set when this attempt has learnt something that the next needs, and
	// cannotInline when the innermost inlined call has met what only a frame can do.
	again, cannotInline bool
	plans               map[uint64]*loopPlan
	needFrames          map[*proto]bool
	templates           map[transition]*Table
	pools               map[*Table]*tablePool
}

var errTooLarge = errors.New("the function is too large")

// compileUnit compiles a function from its first instruction, or the loop that starts at another.
func (L *State) compileUnit(p *proto, start int) (u *unit, err error) {
	g := L.g
	if g.scratch == nil {
		g.scratch, g.folded = new(ir.Func), map[*upvalue]bool{}
		g.machine.Prepare()
	}
	b := &translator{
		L: L, ir: g.scratch, again: true,
		plans: map[uint64]*loopPlan{}, needFrames: map[*proto]bool{}, templates: map[transition]*Table{},
	}
	for attempt := 0; b.again; attempt++ {
		if b.build(p, start); attempt == maxAttempts || len(b.ir.Insts) > maxInstructions {
			return nil, errTooLarge
		}
	}
	u = b.unit
	for _, e := range u.exits[1:] {
		for a := e.frame; a != nil; a = a.parent {
			a.walk = nil
		}
	}
	u.exits, u.origins = slices.Clone(u.exits), slices.Clone(u.origins) // without their spare room
	if u.code, err = native.Compile(b.ir); err != nil {
		return nil, err
	}
	for i := range u.code.Sites {
		site := &u.code.Sites[i]
		site.Owner, u.exits[site.Exit].unit = erase(&u.exits[site.Exit]), u
	}
	u.since, u.patience = time.Now(), (32+len(b.ir.Insts)/4)*(1+p.tier.discarded/2)
	if g.compileMode == CompileAlways {
		u.patience = 1 + p.tier.discarded*p.tier.discarded
	}
	for _, o := range u.origins {
		o.built = o.built || o.reached
	}
	g.report(u, b.ir)
	return u, nil
}

func (b *translator) build(p *proto, start int) {
	b.ir.Reset()
	b.ir.Attention = int32(attentionAt)
	b.again, b.pools = false, map[*Table]*tablePool{}
	b.unit = &unit{proto: p, start: start, exits: make([]exit, 1, 64), pointers: map[int64]*byte{}}
	b.root = b.newActivation(p, nil, 0, 1)
	if start != 0 {
		b.root.first, b.root.last = b.root.graph.Loops[start].First, b.root.graph.Loops[start].Last
	}
	b.unit.length, b.root.isEntry[start] = int(b.root.last-b.root.first)+1, true
	b.translate(b.root)
}

func (b *translator) newActivation(p *proto, parent *activation, home, base int) *activation {
	return &activation{
		proto: p, parent: parent, home: home, base: base, end: base + p.FrameSize,
		walk: &walk{
			graph: p.tier.graph, last: int32(len(p.Code) - 1), inlined: []*proto{p},
			arriving: make([][]*path, len(p.Code)), isEntry: make([]bool, len(p.Code)),
		},
	}
}

// translate builds an activation's instructions, from the paths that have arrived in it.
func (b *translator) translate(a *activation) {
	for rank := a.first; rank <= a.last && !b.cannotInline && len(b.ir.Insts) <= maxInstructions; rank++ {
		pc := int(a.graph.Order[rank])
		for len(a.loops) > 0 && a.loops[len(a.loops)-1].Last < rank {
			a.loops = a.loops[:len(a.loops)-1]
		}
		loop := a.graph.Loops[pc]
		inMemory := loop != nil && b.planFor(a, loop).inMemory
		if len(a.arriving[pc]) == 0 && !a.isEntry[pc] && !inMemory {
			continue
		}
		b.focus(a, pc)
		if inMemory {
			b.restartLoop(a, pc)
		}
		if a.isEntry[pc] {
			b.enter(a, pc)
		}
		// Paths that differ in how many values they have left cannot be merged.
		for arriving := a.arriving[pc]; len(arriving) > 0 && !b.cannotInline; {
			alike := 1
			if loop != nil || !b.passesThrough(arriving[0]) {
				for i, p := range arriving[1:] {
					if p.top == arriving[0].top && (loop != nil || !b.passesThrough(p)) {
						arriving[alike], arriving[i+1] = p, arriving[alike]
						alike++
					}
				}
			}
			b.merge(arriving[:alike])
			arriving = arriving[alike:]
			if loop != nil && !inMemory {
				b.beginLoop(loop)
			}
			b.instruction()
		}
	}
	a.arriving = nil
}

// passesThrough reports whether a path's instruction takes no code on it. Merging the path
// first would only lose what it knows, such as the outcome of a comparison that is tested next.
func (b *translator) passesThrough(p *path) bool {
	in := &p.frame.proto.Code[p.pc]
	typesAt := func(operand uint16) typeSet { return p.slot(p.frame.base + flow.Register(operand)).types }
	isDecided := func(types typeSet) bool { return types != 0 && (types.within(falsyTypes) || !types.meets(falsyTypes)) }
	switch in.Op {
	case bytecode.Jump:
		return true
	case bytecode.Return, bytecode.Return0, bytecode.Return1:
		return p.frame.returned != nil
	case bytecode.Move:
		return typesAt(in.B) != 0 && typesAt(in.B).within(boolTypes|nilType)
	case bytecode.Test:
		return b.site.reached && isDecided(typesAt(in.A))
	case bytecode.Not:
		return isDecided(typesAt(in.B))
	case bytecode.EqK:
		_, constant := b.known(p.slot(p.frame.base + flow.Register(in.A)).operand)
		return b.site.reached && constant
	}
	return false
}

// focus makes what is built from now on an instruction's.
func (b *translator) focus(a *activation, pc int) {
	b.site = &a.proto.tier.sites[pc]
	b.ir.Origin = int32(len(b.unit.origins))
	b.unit.origins = append(b.unit.origins, origin{site: b.site, builtFrom: b.site.version, proto: a.proto, pc: pc})
}

// aside builds something on behalf of another instruction.
func (b *translator) aside(a *activation, pc int, build func()) {
	site, origin, fallback := b.site, b.ir.Origin, b.fallback
	b.focus(a, pc)
	b.fallback = nil
	build()
	b.site, b.ir.Origin, b.fallback = site, origin, fallback
}

// mayPeek reports whether the instruction in hand may rely on the very objects that were seen, and notes that it does.
func (b *translator) mayPeek() bool {
	b.unit.origins[b.ir.Origin].peeked = true
	return !b.site.blind
}

// enter adds the path from an entry.
func (b *translator) enter(a *activation, pc int) {
	b.ir.Current = nil
	b.resume(&path{block: b.ir.NewBlock(), frame: a, pc: pc, slots: make([]slotState, a.end)})
	b.ir.Current.Label = pc
	b.poll()
	arrive := func() { a.arriving[pc] = append(a.arriving[pc], b.detach()) }
	if !flow.TakesAll(b.code()) || !b.site.reached {
		arrive()
		return
	}
	first := b.register(a.proto.Code[pc-1].A)
	count := b.ir.Compute(ir.Sub, b.load(ir.Word, threadClass, b.thread(), threadTopAt), b.slotNumber(b.stackAddress(first)))
	b.chooseCount(count, b.site.counts, func(count int, _ ir.Ref) {
		// Such values may lie past the frame, from where no others are read.
		for slot := b.root.end; slot < first+count; slot++ {
			b.slot(slot).operand = b.loadValue(b.stackPlace(slot), anyType)
		}
		b.top, b.exitID = first+count, 0
		arrive()
	})
}

// chooseCount forks on which of some counts a number is.
func (b *translator) chooseCount(n ir.Ref, counts countSet, then func(count int, needs ir.Ref)) {
	count := counts.least()
	isCount := check{cond: ir.Eq, x: n, y: b.ir.Int(int64(count))}
	if counts &= counts - 1; counts == 0 {
		then(count, b.require(isCount, guardFails))
	} else {
		b.branch(isCount, func() { then(count, b.pin()) }, func() { b.chooseCount(n, counts, then) })
	}
}

func (b *translator) stackAddress(slot int) ir.Ref { return b.plus(ir.BaseRef, int64(slot-1)*slotSize) }

// slotNumber is [State.slotOf].
func (b *translator) slotNumber(address ir.Ref) ir.Ref {
	return b.shift(ir.Shr, b.ir.Compute(ir.Sub, address, b.load(ir.Word, threadClass, b.thread(), threadStackAt)), log2(slotSize))
}

func (b *translator) code() *bytecode.Instruction { return &b.frame.proto.Code[b.pc] }

// register returns the slot that an operand names.
func (b *translator) register(operand uint16) int { return b.frame.base + flow.Register(operand) }

func (b *translator) literal(operand uint16) operand {
	return b.constant(b.frame.proto.constants[operand/slotSize])
}

// instruction translates the instruction of the current path.
func (b *translator) instruction() {
	if !b.site.reached {
		b.unobserved()
		return
	}
	a, pc := b.frame, b.pc
	b.operate(b.code())
	if failed := b.fallback; len(failed) > 0 {
		b.fallback = nil
		for _, p := range failed {
			p.frame, p.pc = a, pc
		}
		b.merge(failed)
		b.stepOutside(interpret)
	}
}

// unobserved leaves an instruction that has never run to the interpreter.
func (b *translator) unobserved() {
	switch op := b.code().Op; {
	case op <= bytecode.LoadFalseSkip || op == bytecode.Not || op == bytecode.Jump || op == bytecode.Loop:
		b.operate(b.code())
	case b.L.g.compileMode == CompileAlways && b.frame == b.root && b.unit.proto.tier.discarded == 0:
		b.stepOutside(guardFails)
	default:
		b.leave(guardFails)
	}
}

func (b *translator) operate(in *bytecode.Instruction) {
	a, seen := b.register(in.A), &b.site.operands
	switch op := in.Op; op {
	case bytecode.Move:
		b.give(b.get(b.register(in.B)))
	case bytecode.LoadK:
		b.give(b.constant(b.frame.proto.constants[in.Wide()/slotSize]))
	case bytecode.LoadNil:
		for i := range int(in.B) {
			b.set(a+i, b.constant(Nil))
		}
		b.next()
	case bytecode.LoadFalseSkip:
		b.set(a, b.constant(False))
		b.goTo(b.pc + 2)
	case bytecode.GetUpvalue:
		b.give(b.getUpvalue(in.B))
	case bytecode.SetUpvalue:
		b.setUpvalue(in.B, a)

	case bytecode.GetUpField:
		b.getIndex(b.getUpvalue(in.B), b.literal(in.C))
	case bytecode.GetField:
		b.getIndex(b.use(b.register(in.B), seen[0]), b.literal(in.C))
	case bytecode.GetIndex:
		key := b.useReal(b.register(in.C), seen[1])
		b.getIndex(b.use(b.register(in.B), seen[0]), key)
	case bytecode.GetInt:
		b.getIndex(b.use(b.register(in.B), seen[0]), b.constant(Int(int64(in.C))))
	case bytecode.Self:
		b.getMethod(b.use(b.register(in.B), seen[0]), b.literal(in.C))
	case bytecode.SetUpField:
		value := b.useReal(b.register(in.C), seen[2])
		b.setIndex(b.getUpvalue(in.A), b.literal(in.B), value)
	case bytecode.SetField:
		value := b.useReal(b.register(in.C), seen[2])
		b.setIndex(b.use(a, seen[0]), b.literal(in.B), value)
	case bytecode.SetIndex:
		value, key := b.useReal(b.register(in.C), seen[2]), b.useReal(b.register(in.B), seen[1])
		b.setIndex(b.use(a, seen[0]), key, value)
	case bytecode.SetIndexK:
		key := b.useReal(b.register(in.B), seen[1])
		b.setIndex(b.use(a, seen[0]), key, b.literal(in.C))
	case bytecode.SetInt:
		value := b.useReal(b.register(in.C), seen[2])
		b.setIndex(b.use(a, seen[0]), b.constant(Int(int64(in.B))), value)
	case bytecode.NewTable:
		b.newTable(in)
	case bytecode.SetList:
		b.setList(in)

	case bytecode.Neg, bytecode.BNot:
		x := b.use(b.register(in.B), seen[0])
		b.arithmetic(operatorOf(op), x, x, false)
	case bytecode.Not:
		b.give(b.boolean(b.isFalsy(b.get(b.register(in.B)))))
	case bytecode.Len:
		b.length(b.register(in.B))
	case bytecode.Concat:
		b.concat(b.register(in.B), b.register(in.C))

	case bytecode.Jump, bytecode.Loop:
		b.goTo(b.pc + int(in.Wide()))
	case bytecode.Test:
		b.test(a)
	case bytecode.Eq:
		b.equal(b.use(a, seen[0]), b.use(b.register(in.B), seen[1]))
	case bytecode.EqK:
		b.equalConstant(a, b.frame.proto.constants[in.B/slotSize])
	case bytecode.Lt, bytecode.Le:
		b.order(b.use(a, seen[0]), b.use(b.register(in.B), seen[1]), op == bytecode.Le)
	case bytecode.LtK, bytecode.LeK:
		b.order(b.use(a, seen[0]), b.literal(in.B), op == bytecode.LeK)
	case bytecode.GtK, bytecode.GeK:
		b.order(b.literal(in.B), b.use(a, seen[0]), op == bytecode.GeK)

	case bytecode.Call:
		b.call(call{slot: a, args: b.countFrom(a+1, int(in.B)), want: int16(in.C) - 1})
	case bytecode.TailCall:
		b.call(call{slot: a, args: b.countFrom(a+1, int(in.B)), want: wantAll, isTail: true})
	case bytecode.Return:
		b.returnValues(a, b.countFrom(a, int(in.B)))
	case bytecode.Return0, bytecode.Return1:
		b.returnValues(a, int(op-bytecode.Return0))
	case bytecode.Closure:
		b.closure(b.frame.proto.children[in.Wide()])
	case bytecode.Vararg:
		b.varargs(a, int16(in.C)-1)
	case bytecode.Close:
		b.closeFrom(a)
		b.next()

	case bytecode.ForPrep:
		b.beginNumericLoop(a)
	case bytecode.ForLoop:
		b.stepNumericLoop(a)
	case bytecode.ForInPrep:
		b.beginGenericLoop(a)
	case bytecode.ForInCall:
		b.iterate(a, int(in.C))
	case bytecode.ForInLoop:
		b.stepGenericLoop(a)

	case bytecode.SelfIndex, bytecode.ToClose:
		b.callOut()
	default:
		if x := b.use(b.register(in.B), seen[0]); op < bytecode.AddK {
			b.arithmetic(operatorOf(op), x, b.use(b.register(in.C), seen[1]), false)
		} else {
			b.arithmetic(operatorOf(op), x, b.literal(in.C), in.D != 0)
		}
	}
}

// countFrom returns how many values an operand that counts from 1 stands for, from a slot on.
func (b *translator) countFrom(slot, operand int) int {
	if operand == 0 {
		return max(0, b.top-slot)
	}
	return operand - 1
}

// give ends an instruction whose result goes to R[A].
func (b *translator) give(result operand) {
	b.set(b.register(b.code().A), result)
	b.next()
}

func (b *translator) next() { b.goTo(b.pc + 1) }

// goTo passes the path on to an instruction of its frame.
func (b *translator) goTo(pc int) {
	a, back := b.frame, b.frame.graph.Rank[pc] <= b.frame.graph.Rank[b.pc]
	if b.pc, b.exitID = pc, 0; !flow.TakesAll(b.code()) {
		b.top = 0
	}
	b.forgetDead()
	switch rank := a.graph.Rank[pc]; {
	case rank < a.first || rank > a.last:
		b.leave(moveOn)
	case back:
		b.repeat()
	default:
		a.arriving[pc] = append(a.arriving[pc], b.detach())
	}
}

// callOut leaves an instruction that has no fast case here to the interpreter.
func (b *translator) callOut() {
	b.site.slow = true
	b.stepOutside(interpret)
}

// stepOutside has the interpreter do the instruction, and lets the code go on after it.
func (b *translator) stepOutside(how outcome) {
	if !b.needsFrame() {
		return
	}
	if !b.ir.Current.Cold && how != guardFails {
		b.flush(0, len(b.slots))
	}
	b.comeBack(b.pc)
	b.leave(how)
}

// needsFrame reports whether the path is in the unit's own frame. If not, it gives up inlining.
func (b *translator) needsFrame() bool {
	if b.frame != b.root {
		b.cannotInline = true
		b.end()
	}
	return !b.cannotInline
}

// comeBack makes entries of the instructions that may follow one.
func (b *translator) comeBack(pc int) {
	a := b.root
	for next := range flow.Successors(a.proto.Proto, pc) {
		if rank := a.graph.Rank[next]; rank < a.first || rank > a.last {
			continue
		}
		if a.proto.tier.sites[next].counts.areMany() && flow.TakesAll(&a.proto.Code[next]) {
			b.comeBack(next)
			continue
		}
		if a.isEntry[next] = true; a.proto.Code[pc].Op == bytecode.ForInCall && a.proto.tier.sites[pc].targets.has(NextIndex) {
			b.comeBack(next) // which the instruction loop may do at once
		}
		for _, loop := range a.graph.Loops {
			// An entry at the very start of a loop lies before it, unless a jump back leads there.
			if loop.Contains(a.graph.Rank[next]) && loop.Contains(a.graph.Rank[pc]) && loop.First >= a.first {
				b.keepInMemory(a, loop)
			}
		}
	}
}
