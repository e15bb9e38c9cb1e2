package frame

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
	assert.LessOrEqual(t, reflect.TypeFor[Item]().Size(), uintptr(64))
}
