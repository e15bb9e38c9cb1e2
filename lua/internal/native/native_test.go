package native

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
	"github.com/luagfx/luagfx/lua/internal/native/machine"
)

type machineState struct {
	attention uint64
	memory    [1024]byte
	Context
}

func newMachine(t *testing.T) (*machineState, *ir.Func) {
	if err := Unavailable(); err != nil {
		t.Skip(err)
	}
	m, f := new(machineState), new(ir.Func)
	m.Prepare()
	f.Reset()
	f.Current, f.Attention = f.NewBlock(), -int32(unsafe.Offsetof(m.Context)+WordsOffset)
	return m, f
}

// run goes on after each helper, and returns the values of the exit that is none.
func (m *machineState) run(t *testing.T, f *ir.Func, last ir.ExitID, helper func()) (values []int64) {
	code, err := Compile(f)
	require.NoError(t, err)
	var site *Site
	code.Entries(func(_ int, address uintptr) { site = m.Run(address, unsafe.Pointer(&m.memory), nil) })
	for ; site.Exit != last; site = m.Run(site.Resume, unsafe.Pointer(&m.memory), site) {
		require.False(t, site.IsGuard)
		helper()
	}
	for i := range site.Values {
		values = append(values, int64(m.Word(code, site, i)))
	}
	return values
}

// program builds random IR, and works out what each value must be.
type program struct {
	*ir.Func
	*rand.Rand
	memory [1024]byte
	values map[ir.Type][]ir.Ref
	want   map[ir.Ref]int64
}

var edges = []int64{
	0, 1, -1, 2, 63, 64, 127, -128, 4095, 4096, math.MaxInt32, math.MinInt32, 1 << 32, math.MaxInt64, math.MinInt64,
	int64(math.Float64bits(1)), int64(math.Float64bits(0x1p63)), int64(math.Float64bits(math.Inf(1))), int64(math.Float64bits(math.NaN())),
}

func (p *program) bits() int64 {
	return [...]int64{edges[p.IntN(len(edges))], p.Int64() >> p.IntN(64), int64(math.Float64bits(p.NormFloat64() * 100))}[p.IntN(3)]
}

func (p *program) add(ref ir.Ref, want int64) {
	typ := p.Insts[ref].Type
	// Which NaN comes out differs between processors.
	if typ == ir.Int || !math.IsNaN(math.Float64frombits(uint64(want))) {
		p.values[typ], p.want[ref] = append(p.values[typ], ref), want
	}
}

func (p *program) operand(typ ir.Type) ir.Ref {
	if known := p.values[typ]; len(known) > 0 && p.IntN(4) > 0 {
		return known[p.IntN(len(known))]
	}
	bits := p.bits()
	p.want[p.Const(typ, bits)] = bits
	return p.Const(typ, bits)
}

func (p *program) comparison(conds int) (c ir.Cond, a, b ir.Ref, holds bool) {
	c, typ := ir.Cond(p.IntN(conds)), ir.Int
	if c.IsFloat() {
		typ = ir.Float
	}
	a, b = p.operand(typ), p.operand(typ)
	return c, a, b, c.Holds(p.want[a], p.want[b])
}

func (p *program) arithmetic() {
	op := ir.Add + ir.Op(p.IntN(int(ir.FromBits-ir.Add)+1))
	if op == ir.Select {
		c, a, b, holds := p.comparison(int(ir.FEq))
		yes, no := p.operand(ir.Int), p.operand(ir.Int)
		p.add(p.Emit(ir.Inst{Op: op, Type: ir.Int, Cond: c, Args: [4]ir.Ref{a, b, yes, no}}), map[bool]int64{true: p.want[yes], false: p.want[no]}[holds])
		return
	}
	typ, b := ir.Float, ir.Ref(0)
	if op < ir.FAdd || op == ir.IntToFloat || op == ir.FromBits {
		typ = ir.Int
	}
	a := p.operand(typ)
	if op <= ir.Pack {
		b = p.operand(typ)
	}
	if op == ir.Div && p.want[b] <= 0 {
		return
	}
	want := op.Evaluate(p.want[a], p.want[b])
	isNaN := func(half ir.Op) bool { return math.IsNaN(math.Float64frombits(uint64(half.Evaluate(want, 0)))) }
	if op < ir.PAdd || op > ir.Pack || !isNaN(ir.Low) && !isNaN(ir.High) {
		p.add(p.Compute(op, a, b), want)
	}
}

func (p *program) access() {
	in := ir.Inst{Op: ir.Load, Type: ir.Int, Width: ir.Word + ir.Width(p.IntN(int(ir.Float64))), Imm: p.Int64N(800), Scale: uint8(p.IntN(4))}
	index := p.operand(ir.Int)
	in.Args = [4]ir.Ref{ir.BaseRef, p.Compute(ir.And, index, p.Func.Int(15))}
	at, size := p.memory[in.Imm+p.want[index]&15<<in.Scale:], in.Width.Size()
	if in.Width >= ir.Float32 {
		in.Type = ir.Float
	}
	if p.IntN(2) == 0 {
		in.Op, in.Type, in.Args[2], in.Clobbers = ir.Store, ir.Void, p.operand(in.Type), 1
		bits := uint64(p.want[in.Args[2]])
		if in.Width == ir.Float32 {
			bits = uint64(math.Float32bits(float32(math.Float64frombits(bits))))
		}
		copy(at, binary.LittleEndian.AppendUint64(nil, bits)[:size])
		p.Emit(in)
		return
	}
	bits := binary.LittleEndian.Uint64(at) << (64 - 8*size)
	want := int64(bits >> (64 - 8*size))
	switch in.Width {
	case ir.Int8, ir.Int16, ir.Int32:
		want = int64(bits) >> (64 - 8*size)
	case ir.Float32:
		want = int64(math.Float64bits(float64(math.Float32frombits(uint32(want)))))
	}
	p.add(p.Emit(in), want)
}

func (p *program) diamond() {
	c, a, b, holds := p.comparison(int(ir.FNotLe) + 1)
	typ := [...]ir.Type{ir.Int, ir.Float}[p.IntN(2)]
	first, second, joined := p.operand(typ), p.operand(typ), p.NewBlock()
	yes, no := p.Branch(c, a, b)
	for _, p.Current = range []*ir.Block{yes, no} {
		if p.Current.Cold = p.IntN(3) == 0; p.IntN(3) == 0 {
			p.Emit(ir.Inst{Op: ir.Helper, Exit: p.NewExit(nil)})
		}
		p.Jump(joined)
	}
	p.Current = joined
	p.add(p.NewPhi(typ, first, second), map[bool]int64{true: p.want[first], false: p.want[second]}[holds])
}

// rotation is a loop whose phis pass their values round, which needs a cycle of moves.
func (p *program) rotation() {
	typ, turns := [...]ir.Type{ir.Int, ir.Float}[p.IntN(2)], 1+p.IntN(5)
	first := make([]ir.Ref, 2+p.IntN(18))
	for i := range first {
		first[i] = p.operand(typ)
	}
	header := p.NewBlock()
	p.Jump(header)
	p.Current = header
	count, phis := p.NewPhi(ir.Int, p.Func.Int(0)), make([]ir.Ref, len(first))
	for i := range phis {
		phis[i] = p.NewPhi(typ, first[i])
	}
	again, done := p.Branch(ir.Lt, count, p.Func.Int(int64(turns)))
	p.Current = again
	p.AddInput(count, p.Compute(ir.Add, count, p.Func.Int(1)))
	for i, phi := range phis {
		p.AddInput(phi, phis[(i+1)%len(phis)])
	}
	p.Jump(header)
	p.Current = done
	for i, phi := range phis {
		p.add(phi, p.want[first[(i+turns)%len(first)]])
	}
}

func TestRandomProgramsComputeWhatTheirOperationsSay(t *testing.T) {
	for seed := range uint64(400) {
		m, f := newMachine(t)
		p := &program{Func: f, Rand: rand.New(rand.NewPCG(seed, 0)), values: map[ir.Type][]ir.Ref{}, want: map[ir.Ref]int64{}}
		for i := 0; i < len(p.memory); i += 8 {
			binary.LittleEndian.PutUint64(p.memory[i:], uint64(p.bits()))
		}
		m.memory = p.memory
		for range 20 + p.IntN(100) {
			[...]func(){p.arithmetic, p.arithmetic, p.arithmetic, p.arithmetic, p.access, p.access, p.access, p.diamond, p.rotation}[p.IntN(8+p.IntN(2))]()
		}
		all := slices.Concat(p.values[ir.Int], p.values[ir.Float])
		var want []int64
		for _, ref := range all {
			want = append(want, p.want[ref])
		}
		// It ends at a guard that fails.
		c, a, b, holds := p.comparison(int(ir.FNotLe) + 1)
		if holds {
			c = c.Not()
		}
		last := f.NewExit(all)
		f.Emit(ir.Inst{Op: ir.Guard, Cond: c, Args: [4]ir.Ref{a, b}, Exit: last})
		f.Emit(ir.Inst{Op: ir.Leave, Exit: f.NewExit(nil)})
		require.Equal(t, want, m.run(t, f, last, func() {}), "seed %d\n%s", seed, f)
		require.Equal(t, p.memory, m.memory, "seed %d\n%s", seed, f)
	}
}

// spin builds a loop that polls until the first word of memory is not 0.
func spin(f *ir.Func, body func()) ir.ExitID {
	header, last := f.NewBlock(), f.NewExit(nil)
	f.Jump(header)
	f.Current = header
	body()
	f.Emit(ir.Inst{Op: ir.Poll, Exit: f.NewExit(nil), Clobbers: 1})
	done := f.Emit(ir.Inst{Op: ir.Load, Type: ir.Int, Width: ir.Word, Args: [4]ir.Ref{ir.BaseRef}})
	f.Emit(ir.Inst{Op: ir.Guard, Args: [4]ir.Ref{done, f.Int(0)}, Exit: last})
	f.Jump(header)
	return last
}

// If Go asked in another way, the collection would wait for ever.
func TestAPollSeesThatGoWantsTheGoroutineToStop(t *testing.T) {
	m, f := newMachine(t)
	var collected atomic.Bool
	go func() {
		runtime.GC()
		collected.Store(true)
	}()
	polls := 0
	m.run(t, f, spin(f, func() {}), func() {
		if polls++; collected.Load() {
			m.memory[0] = 1
		}
	})
	assert.Positive(t, polls)
}

func TestShadeLogsWhileGoMarksAndAsksForAttentionWhenItsLogIsFull(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	m, f := newMachine(t)
	require.False(t, writeBarrier.enabled)
	var full atomic.Bool
	go func() {
		for !full.Load() {
			runtime.GC()
		}
	}()
	last := spin(f, func() { f.Emit(ir.Inst{Op: ir.Shade, Width: ir.Word, Args: [4]ir.Ref{ir.BaseRef, 0, f.Int(0xfffe)}}) })
	m.run(t, f, last, func() {
		if m.attention>>32 != 0 {
			full.Store(true)
			m.memory[0] = 1
		}
	})
	assert.Equal(t, addressOf(&m.log[0]), m.words[machine.LogNextWord], "the log is empty again")
}

func TestOnlyTheTestedReleaseOfGoRunsMachineCode(t *testing.T) {
	for version, want := range map[string]bool{"go1.26": true, "go1.26.8": true, "go1.26rc1": true, "go1.260": false, "go1.27.0": false, "devel": false} {
		assert.Equal(t, want, isTested(version), version)
	}
	assert.True(t, isTested(runtime.Version()), "check the facts in run_unsafe.go on this release, then name it in testedRelease")
}
