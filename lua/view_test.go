package lua_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
)

func ExampleViewOf() {
	L := lua.New()
	defer L.Close()

	heights := []float32{1, 2, 3}
	view := lua.ViewOf(L, heights)
	L.SetGlobal("heights", view)
	_, _ = L.Run("for i = 1, #heights do heights[i] = heights[i] / 2 end", "=example")
	fmt.Println(heights)

	L.Destroy(view)
	_, err := L.Run("return heights[1]", "=example")
	fmt.Println(err)
	// Output:
	// [0.5 1 1.5]
	// example:1: bad argument #1 to 'index' (View was destroyed by the host)
}

func TestSliceViews(t *testing.T) {
	type level int8
	L := lua.New()
	defer L.Close()
	levels, ids := []level{0, 0}, []int64{0}
	views := []lua.Value{lua.ViewOf(L, levels), lua.ViewOf(L, ids), lua.ReadOnlyViewOf(L, []uint16{7}), lua.ViewOf(L, []float64(nil))}
	for source, want := range map[string]string{
		"levels[2], ids[1] = -128.0, 1 << 62 | 1": "",
		"levels[1] = 128":                         "128 is not a whole number from -128 to 127",
		"ids[1] = 2 ^ 63":                         "is not a whole number",
		"ids[1] = '1'":                            "number expected, got string",
		"fixed[1] = fixed[1]":                     "read-only",
		"empty[1] = #empty":                       "index 1 is outside a view of 0 elements",
	} {
		_, err := L.Run("local levels, ids, fixed, empty = ... "+source, "=test", views...)
		if want == "" {
			require.NoError(t, err)
		} else {
			require.ErrorContains(t, err, want)
		}
	}
	require.Equal(t, []level{0, -128}, levels)
	require.Equal(t, []int64{1<<62 | 1}, ids)
}
