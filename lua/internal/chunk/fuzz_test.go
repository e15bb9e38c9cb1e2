package chunk_test

import (
	"context"
	"flag"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/chunk"
)

var mutants = flag.Int("mutants", 20_000, "how many altered functions to try")

// seeds get an object with metamethods, a host function and a string as arguments.
var seeds = []string{
	sample,
	`local o, f, s = ...; local a, b = 3, 0.5; a, b = a * b - o // 2, (a | 4) << #s; return a < b, o <= 1 or -o, s .. o .. a`,
	`local o, f = ...; for i = 1, 3 do local c <close> = o; for j = 1.5, 3 do o[i] = f(j, o.x, o[1]) end end`,
	`local o = ...; local function step(t, i) if i < 3 then return i + 1, t end end; for k, v in step, {}, 0, o do x = {k, v, n = k} end`,
	`local function pass(n, ...) if n == 0 then return ... end return pass(n - 1, n, ...) end; return {pass(3, ...)}`,
	`local t = {m = function(self, v) self.v = v; return self end}; local n = 0; repeat local m = n; t:m(function() n = m + 1 end).v() until n >= 3`,
}

// execute runs a chunk that has passed the verifier. It may fail, but only as Lua does.
func execute(t *testing.T, data string) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
	defer cancel()
	L := lua.New()
	defer L.Close()
	L.SetMemoryLimit(1 << 20)
	L.SetContext(ctx)
	L.SetTracerStress(len(data)%2 == 0)

	echo := lua.NewFunction(func(L *lua.State, args lua.Args) lua.Value { return L.Return(args...) })
	object, meta := L.NewTable(0, 0).Value(), L.NewTable(0, 0)
	for _, event := range []string{"__index", "__newindex", "__call", "__close", "__concat", "__idiv", "__sub", "__unm", "__lt", "__le"} {
		L.SetIndex(meta.Value(), lua.String(event), echo)
	}
	L.SetMetatable(object, meta)

	main, err := L.LoadMode(data, "=fuzz", "b")
	require.NoError(t, err)
	_, err = L.Call(main, object, echo, lua.String("text"))
	if err != nil {
		require.NotContains(t, err.Error(), "Go panic")
	}
}

func FuzzLoad(f *testing.F) {
	for _, source := range seeds {
		f.Add(chunk.Dump(mustCompile(f, source), false))
		f.Add(chunk.Dump(mustCompile(f, source), true))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := chunk.Load(string(data), "=fuzz"); err == nil {
			require.NotEmpty(t, p.Listing())
			execute(t, string(data))
		}
	})
}

// Few of the fuzzer's changes get past the verifier. These are made to.
func TestAlteredCodeIsSafe(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	executed := 0
	for n := range *mutants {
		main := mustCompile(t, seeds[n%len(seeds)])
		for range 1 + random.IntN(3) {
			p := main
			if len(p.Protos) > 0 && random.IntN(3) == 0 {
				p = p.Protos[random.IntN(len(p.Protos))]
			}
			alter(random, p)
		}
		if chunk.Verify(main) == nil {
			execute(t, string(chunk.Dump(main, n%5 == 0)))
			executed++
		}
	}
	require.Greater(t, executed, *mutants/10)
}

// alter changes an instruction's opcode or one operand, to values that may be valid.
func alter(random *rand.Rand, p *bytecode.Proto) {
	operand := func(kind bytecode.Operand) int {
		switch kind {
		case bytecode.Unused:
			return 0
		case bytecode.Register, bytecode.Target:
			return random.IntN(p.FrameSize) * bytecode.SlotSize
		case bytecode.AnyConstant, bytecode.NumberConstant, bytecode.ShortString:
			return random.IntN(len(p.Constants)+1) * bytecode.SlotSize
		case bytecode.Count, bytecode.Forward:
			return random.IntN(6)
		case bytecode.Backward:
			return -random.IntN(6)
		}
		return random.IntN(2)
	}
	i := &p.Code[random.IntN(len(p.Code))]
	op := i.Op
	if random.IntN(2) == 0 {
		op = bytecode.Op(random.IntN(int(bytecode.Trap)))
	}
	format := op.Format()
	fresh := bytecode.Instruction{
		Op: op, A: uint16(operand(format.A)), B: uint16(operand(format.B)), C: uint16(operand(format.C)), D: uint8(operand(format.D)),
	}
	if format.W != bytecode.Unused {
		fresh.SetWide(int32(operand(format.W)))
	}
	switch choice := random.IntN(3); {
	case op != i.Op || choice == 0:
		*i = fresh
	case choice == 1:
		i.A = fresh.A
	default:
		i.B, i.C = fresh.B, fresh.C
	}
}
