package gfx

import (
	"cmp"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRadixSortAgreesWithAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var s sorter
	for range 500 {
		keys, mask, passes := make([]sortKey, random.IntN(200)), random.Uint64()&random.Uint64()>>random.IntN(64), 1+random.IntN(3)
		for i := range keys {
			keys[i] = sortKey{random.Uint64() & mask << (8 * passes), uint32(i), uint8(random.IntN(passes) * 127)}
		}
		want := slices.Clone(keys)
		slices.SortStableFunc(want, func(a, b sortKey) int { return cmp.Or(cmp.Compare(a.pass, b.pass), cmp.Compare(a.key, b.key)) })
		require.Equal(t, want, s.sort(keys))
	}
}

func TestADrawFillsOneCacheLine(t *testing.T) {
	assert.LessOrEqual(t, reflect.TypeFor[item]().Size(), uintptr(64))
}

func TestProgramOrderStaysSmall(t *testing.T) {
	var order programOrder
	key := func(n int) programKey { return programKey{{byte(n), byte(n >> 8)}} }
	for n := range 3 * rememberedPrograms {
		require.EqualValues(t, n+1, order.created(key(n)))
	}
	assert.Len(t, order.entries, rememberedPrograms)
	assert.EqualValues(t, 2*rememberedPrograms+1, order.created(key(2*rememberedPrograms)))
}
