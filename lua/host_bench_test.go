package lua_test

import (
	"errors"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
)

type spawn struct {
	Name  string   `lua:"name"`
	Speed float64  `lua:"speed"`
	At    position `lua:"at"`
}

// BenchmarkBridge times each form of the bridge, in a loop of Lua that is counted in.
func BenchmarkBridge(b *testing.B) {
	L, heights := newState(b), make([]float32, 1000)
	L.SetGlobal("byHand", lua.NewFunction(func(_ *lua.State, args lua.Args) lua.Value {
		return lua.Float(args.Number(1) * float64(args.Int(2)))
	}))
	for name, fn := range map[string]any{
		"scale":  func(x float64, n int) float64 { return x * float64(n) },
		"length": func(s string) (int, error) { return len(s), errors.Join() },
		"sum":    func(terms ...float64) int { return len(terms) },
		"put":    func(s spawn) float64 { return s.Speed },
		"get":    func() spawn { return spawn{"bat", 2, position{1, 2}} },
		"count":  func(m map[string]int) int { return len(m) },
		"list":   func(items []int) int { return len(items) },
		"hold":   func(v any) bool { return v != nil },
		"wait":   func(d time.Duration) time.Duration { return d },
		"all":    func() []float32 { return heights },
	} {
		bind(L, name, fn)
	}
	L.SetGlobal("unit", unitClass.Wrap(L, &unit{OnHit: func(int) int { return 0 }}))
	for _, form := range [][2]string{
		{"hand-written", `byHand(0.5, i)`}, {"scalars", `scale(0.5, i)`}, {"string and error", `length("text")`},
		{"method", `unit:Hit(i)`}, {"field", `unit.hp = unit.hp + 1`}, {"nested field", `unit.Pos.X = i`},
		{"variadic", `sum(1, 2, 3)`}, {"duration", `wait(0.5)`}, {"table to struct", `put(spawn)`}, {"struct to table", `get()`},
		{"map", `count(map)`}, {"list", `list(items)`}, {"any", `hold(spawn)`}, {"slice of 1000", `local x = all()[500]`},
	} {
		b.Run(form[0], func(b *testing.B) {
			b.ReportAllocs()
			run(b, L, `local byHand, scale, length, sum, put, get, count, list, hold, wait, all, unit = byHand, scale, length, sum, put, get, count, list, hold, wait, all, unit
				local spawn, map, items = { name = "bat", speed = 2, at = { X = 1, Y = 2 } }, { a = 1, b = 2, c = 3, d = 4 }, { 1, 2, 3, 4, 5, 6, 7, 8 }
				for i = 1, `+strconv.Itoa(b.N)+` do `+form[1]+` end`)
		})
	}
	multiply := run(b, L, `return function(x, n) return x * n end`).Get(1)
	b.Run("Call", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			_, _ = L.Call(multiply, lua.Float(0.5), lua.Int(3))
		}
	})
	var update func(float64, int) (float64, error)
	require.NoError(b, L.Decode(multiply, &update))
	b.Run("callback", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			_, _ = update(0.5, 3)
		}
	})
}
