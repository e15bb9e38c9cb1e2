package lua_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
)

// TestTablesAgreeWithAMap drives tables of every initial shape through growth,
// shrinking and rehashing.
func TestTablesAgreeWithAMap(t *testing.T) {
	L := newState(t)
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		span := 1 + random.IntN(200)
		makers := []func(n int) lua.Value{
			func(n int) lua.Value { return lua.Int(int64(n)) },
			func(n int) lua.Value { return lua.Int(int64(n) << 40) },
			func(n int) lua.Value { return lua.Float(float64(n) + 0.5) },
			func(n int) lua.Value { return lua.String("k" + strconv.Itoa(n)) },
			func(n int) lua.Value { return lua.String(strings.Repeat("long", 12) + strconv.Itoa(n)) },
			func(n int) lua.Value { return lua.String([]string{"__index", "__namecall"}[n%2]) },
		}[:1+random.IntN(6)]
		table, model := L.NewTable(random.IntN(12), random.IntN(12)), map[string]string{}
		for step := range 600 {
			key, value := makers[random.IntN(len(makers))](random.IntN(span)), lua.Int(int64(step))
			if removing := step/150%2 == 1; (random.IntN(5) > 0) == removing {
				value = lua.Nil
				delete(model, key.String())
			} else {
				model[key.String()] = value.String()
			}
			table.Set(L, key, value)
			require.True(t, lua.RawEqual(value, table.Get(key)))
			border := table.Len()
			require.True(t, (border == 0 || !table.GetInt(border).IsNil()) && table.GetInt(border+1).IsNil(), "seed %d: %d is no border", seed, border)
		}
		found := map[string]string{}
		for key, value := range table.All() {
			require.NotContains(t, found, key.String())
			require.True(t, lua.RawEqual(value, table.Get(key)))
			found[key.String()] = value.String()
		}
		require.Equal(t, model, found, "seed %d", seed)
	}
}
