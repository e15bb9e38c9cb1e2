package lua

// A function starts in the instruction loop, which counts its calls and iterations. Once it is
// hot it is watched: every opcode of its code becomes Trap. From then on each instruction
// either has machine code, which the trap enters, or is observed before it is interpreted.
//
// Machine code comes in units: a whole function, or one loop of it that is running. A unit
// holds what has been observed and leaves the rest to the interpreter, which observes that too.
// One that leaves too often is discarded, and compiled again from what is known by then.

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/flow"
	"github.com/luagfx/luagfx/lua/internal/native"
	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

// CompileMode says when a state compiles functions to machine code. No script can tell.
type CompileMode uint8

// The modes.
const (
	CompileOn     CompileMode = iota // once they are hot
	CompileOff                       // never
	CompileAlways                    // at their first use, which is for tests
)

// DefaultCompileMode returns the mode of a new state: the one that LUAGFX_COMPILE names,
// or [CompileOn]. With an error, which says why, it is [CompileOff].
func DefaultCompileMode() (CompileMode, error) {
	name := cmp.Or(os.Getenv("LUAGFX_COMPILE"), "on")
	mode := slices.Index([]string{CompileOn: "on", CompileOff: "off", CompileAlways: "always"}, name)
	if mode < 0 {
		return CompileOff, fmt.Errorf("%w, not %q", ErrCompileMode, name)
	}
	if err := native.Unavailable(); err != nil {
		return CompileOff, err
	}
	return CompileMode(mode), nil
}

// ErrCompileMode is the error for a value of LUAGFX_COMPILE that names no mode.
var ErrCompileMode = errors.New("LUAGFX_COMPILE must be on, off or always")

// SetCompileMode chooses the mode for code that is loaded afterwards. [CompileOff] also drops all
// machine code. Where none can run, every mode is that.
func (L *State) SetCompileMode(mode CompileMode) {
	g := L.g
	if g.compileMode = mode; mode != CompileOff && !g.irregular && native.Unavailable() == nil {
		return
	}
	g.current.enter()
	g.compileMode = CompileOff
	for _, p := range g.tiered {
		g.refuse(p, "the compiler is off")
	}
}

// compiler is what a state keeps for its machine code.
type compiler struct {
	compileMode CompileMode
	// hasCopies is set in a job's worker, whose tables and upvalues may be read-only.
	hasCopies bool
	// joined is set once debug.upvaluejoin has made the analysis of variables worthless.
	joined bool
	// irregular is set once crafted bytecode has been loaded that machine code could not run safely beside.
	irregular bool
	// onKnownPath says that code has left by an exit that it was built with, as for an error. Up to
	// the next start of a unit, instructions that have been observed are then not observed again.
	onKnownPath bool
	// exposed has the classes whose metatables may have been changed or replaced.
	exposed []*class
	tiered  []*proto
	// folded has the upvalues whose values are in code, and as false those that have been
	// changed from outside, and so never will be again.
	folded    map[*upvalue]bool
	onCompile func(Compiled)
	scratch   *ir.Func

	// Machine code passes values to a helper, and gets one back, in these.
	operands [maxOperands]Value
	result   Value
	machine  native.Context
	vectors  *vectorPool
	lists    listGrowths
}

// tier is what a hot function has.
type tier struct {
	sites []site
	// cells has, for each instruction, the address of machine code that starts with it, or 0.
	// Frames point into it, so it is never replaced.
	cells   []uintptr
	units   []*unit
	graph   *flow.Graph
	closure samples // the closures whose upvalues have been used
	// calls and iterations are those observed since it was last set to be watched.
	calls, iterations int
	isWatched         bool
	// assumesOneClosure is set once code relies on there having been only one.
	assumesOneClosure bool
	// discarded is how many units have been, and refusal why there will be no more.
	discarded int
	refusal   string
}

// unit is a piece of machine code, and all that Go needs to follow it.
type unit struct {
	proto *proto
	// start is its first instruction, and length how many it covers.
	start, length int
	code          *native.Code
	exits         []exit
	origins       []origin
	// pointers keeps alive whatever has its address in the code. If the tracer finds one of
	// objects dead, the code has no further use.
	pointers map[int64]*byte
	objects  []*header
	// failures counts the failed guards since a time. At patience, the unit is judged.
	failures, patience int
	since              time.Time
}

// origin is an instruction as a unit was built from it.
type origin struct {
	*site
	builtFrom uint16 // the site's version
	// peeked says that the code relies on the very objects that were seen.
	peeked                    bool
	failures, hoistedFailures int32
	proto                     *proto
	pc                        int
}

const (
	// hotWraps is how often a function's counters must wrap, at 256, before compiling it is likely to pay.
	hotWraps = 6
	// How many calls of a function, and iterations of a loop within one call, are observed before
	// it is compiled. A function whose loops have run that often in all needs only fewCalls.
	manyCalls, fewCalls, manyIterations = 24, 4, 100
	// maxTieredCode bounds the functions that get a tier, and maxDiscards how often one is compiled again.
	maxTieredCode = 20000
	maxDiscards   = 100
	// rareFailure is how seldom guards must fail for it to be cheaper than avoiding it.
	rareFailure = 30 * time.Microsecond
)

// warm is told when one of a function's counters has wrapped.
func (g *global) warm(p *proto) {
	if p.wraps = min(p.wraps+1, hotWraps); g.isHot(p) {
		g.startWatching(p)
	}
}

func (g *global) isHot(p *proto) bool { return p.wraps == hotWraps || g.compileMode == CompileAlways }

// startWatching has a function observed. One that is not hot is only observed for a while, so that it can be inlined.
func (g *global) startWatching(p *proto) {
	if g.compileMode == CompileOff {
		return
	}
	if p.tier == nil {
		p.tier, g.tiered = newTier(p), append(g.tiered, p)
		g.debt += p.tier.size()
	}
	if t := p.tier; !t.isWatched && t.refusal == "" {
		t.isWatched, t.calls, t.iterations = true, 0, 0
		for pc := range p.Code {
			p.code[pc+1].Op = bytecode.Trap
		}
	}
}

func (p *proto) stopWatching() {
	p.tier.isWatched = false
	for pc := range p.Code {
		p.code[pc+1].Op = p.Code[pc].Op
	}
}

func newTier(p *proto) *tier {
	if len(p.Code) > maxTieredCode {
		return &tier{refusal: "the function is too long"}
	}
	t := &tier{graph: flow.NewGraph(p.Proto)}
	if t.graph == nil {
		return &tier{refusal: "the function's control flow is beyond analysis"}
	}
	t.sites, t.cells = make([]site, len(p.Code)), make([]uintptr, len(p.Code))
	t.sites[0].startsUnit = true
	for pc := range t.graph.Loops {
		t.sites[pc].startsUnit = true
	}
	return t
}

func (t *tier) size() int {
	const perInstruction = 128 + 8 + 40 // its site, its cell and its part of the graph
	size := len(t.cells) * perInstruction
	for _, u := range t.units {
		size += u.size()
	}
	return size
}

func (u *unit) size() int { return u.code.Size() + 96*len(u.exits) + 48*len(u.origins) }

// refuse leaves a function to the interpreter for good.
func (g *global) refuse(p *proto, reason string) {
	p.tier.refusal, p.tier.units = reason, nil
	p.linkUnits()
	p.stopWatching()
}

// heat counts an arrival at the start of a unit that has no code, and compiles it when that is due.
func (L *State) heat(p *proto, pc int) {
	g, t, s := L.g, p.tier, &p.tier.sites[pc]
	if pc == 0 {
		t.calls++
	} else if t.iterations++; s.countedIn != uint8(t.calls) {
		s.countedIn, s.heat = uint8(t.calls), 0
	}
	s.heat = min(s.heat+1, manyIterations)
	due := s.heat == manyIterations || t.iterations > 2*manyIterations && !g.isHot(p) || pc == 0 && (t.calls >= manyCalls || t.calls >= fewCalls && t.iterations >= manyIterations)
	if !due && g.compileMode != CompileAlways {
		return
	}
	if !g.isHot(p) {
		p.stopWatching()
		return
	}
	u, err := L.compileUnit(p, pc)
	switch {
	case err == nil:
		p.tier.units = append(p.tier.units, u)
		p.linkUnits()
		g.debt += u.size()
	case len(p.tier.units) == 0 && len(p.tier.graph.Loops) == 0 || pc != 0:
		g.refuse(p, err.Error())
	default:
		s.startsUnit = false // its loops may do better
	}
}

// linkUnits fills the cells. Where units overlap, the larger one wins.
func (p *proto) linkUnits() {
	t := p.tier
	clear(t.cells)
	slices.SortStableFunc(t.units, func(a, b *unit) int { return a.length - b.length })
	for _, u := range t.units {
		u.code.Entries(func(pc int, address uintptr) { t.cells[pc] = address })
	}
	if p.machineEntry = 0; len(t.cells) > 0 {
		p.machineEntry = t.cells[0]
	}
}

// discard drops those of a function's units that are picked. None may be running.
func (g *global) discard(p *proto, picks func(*unit) bool) {
	t := p.tier
	before := len(t.units)
	if t.units = slices.DeleteFunc(t.units, picks); len(t.units) == before {
		return
	}
	if t.discarded++; t.discarded > maxDiscards && g.compileMode != CompileAlways {
		g.refuse(p, "the function keeps changing its behaviour")
	}
	p.linkUnits()
}

// guardFailed counts a failure, and discards the unit once those have cost what compiling it again will.
func (g *global) guardFailed(u *unit, from *origin, hoisted bool) {
	if hoisted {
		from.hoistedFailures++
	} else {
		from.failures++
	}
	if u.failures++; u.failures < u.patience {
		return
	}
	now := time.Now()
	rare := now.Sub(u.since) > time.Duration(u.failures)*rareFailure && g.compileMode != CompileAlways
	often, outdated := int32(u.failures/8), false
	for i := range u.origins {
		switch o := &u.origins[i]; {
		case o.failures+o.hoistedFailures <= often:
		case o.version != o.builtFrom:
			outdated = true
		case !rare:
			o.distrust()
		}
		u.origins[i].failures, u.origins[i].hoistedFailures = 0, 0
	}
	if u.failures, u.since = 0, now; outdated || !rare {
		g.discard(u.proto, func(other *unit) bool { return other == u })
	}
}

// distrust assumes less of an instruction whose guards fail although nothing new was observed.
func (o *origin) distrust() {
	switch o.version++; {
	case o.hoistedFailures > o.failures:
		o.pinned = true
	case o.peeked && !o.blind:
		o.blind = true
	default:
		o.blind, o.generic = true, true
	}
}

// discardEverywhere is discard for all functions.
func (g *global) discardEverywhere(picks func(*unit) bool) {
	for _, p := range g.tiered {
		if slices.ContainsFunc(p.tier.units, picks) {
			g.current.enter()
			g.discard(p, picks)
		}
	}
}

// discardUsers drops the code in which an object is a constant.
func (g *global) discardUsers(object *header) {
	g.discardEverywhere(func(u *unit) bool { return slices.Contains(u.objects, object) })
}

// variableChanged must come before Go changes the value of an upvalue behind its functions' backs.
func (g *global) variableChanged(up *upvalue) {
	if g.folded[up] {
		g.folded[up] = false
		g.discardUsers(&up.header)
	}
}

// closureMade counts a function's closures, up to two.
func (g *global) closureMade(p *proto) {
	if p.closures++; p.tier != nil && p.tier.assumesOneClosure {
		g.current.enter()
		p.tier.assumesOneClosure = false
		g.discard(p, func(*unit) bool { return true })
	}
}

// expose must come before anyone but the VM gets or sets the metatable of a userdata of a class.
func (g *global) expose(c *class) {
	if c = cmp.Or(c.living, c); !slices.Contains(g.exposed, c) {
		g.exposed = append(g.exposed, c)
		g.discardEverywhere(func(u *unit) bool { return u.pointers[addressWord(erase(c))] != nil })
	}
}

// variablesJoined must come before a closure gets another's upvalue.
func (g *global) variablesJoined() { g.expect(&g.joined) }

// expectCopies must come before a state gets its first read-only object.
func (g *global) expectCopies() { g.expect(&g.hasCopies) }

func (g *global) expect(condition *bool) {
	if !*condition {
		*condition = true
		g.discardEverywhere(func(*unit) bool { return true })
	}
}

// forgetDead lets go of the code, and of all else that the compiler holds, for unmarked objects.
func (g *global) forgetDead() {
	isDead := func(h *header) bool { return !g.isMarked(h) }
	g.tiered = slices.DeleteFunc(g.tiered, func(p *proto) bool {
		if isDead(&p.header) {
			// Go may still hold the function, and then finds it as cold as a new one.
			g.refuse(p, "")
			p.tier = nil
			return true
		}
		g.discard(p, func(u *unit) bool { return slices.ContainsFunc(u.objects, isDead) })
		p.tier.forgetDead(isDead)
		return false
	})
	for up := range g.folded {
		if isDead(&up.header) {
			delete(g.folded, up)
		}
	}
	g.operands, g.result, g.lists.all = [maxOperands]Value{}, Nil, nil
	g.machine.Release()
}
