package membuf

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSpanSetAgreesWithAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	randomSpan := func(shortest int32) span {
		start := random.Int32N(4000)
		return span{start, start + shortest + random.Int32N(1<<random.IntN(7))}
	}
	var set spanSet
	for range 20 {
		set.reset()
		var plain []span
		for range 200 {
			plain = append(plain, randomSpan(0))
			set.add(plain[len(plain)-1])
			for range 10 {
				target := randomSpan(1)
				if want := slices.ContainsFunc(plain, target.overlaps); set.overlaps(target) != want {
					t.Fatalf("overlap of %v with %v: want %v", target, plain, want)
				}
			}
		}
	}
}

func TestStorageFitsACacheLine(t *testing.T) {
	require.LessOrEqual(t, reflect.TypeFor[storage]().Size(), uintptr(64))
}

func TestWornStorageIsNotReused(t *testing.T) {
	pool := NewPool(Options{})
	buffer, err := pool.New(1)
	require.NoError(t, err)
	buffer.storage.generation = math.MaxUint32 - 1
	buffer.Close()
	require.Zero(t, pool.Stats().Retained)
}

func TestSizeClasses(t *testing.T) {
	// Walk from each class's smallest size to the next one's.
	size := 0
	for want := range classCount {
		class, capacity := sizeClass(size)
		require.Equal(t, want, class)
		require.GreaterOrEqual(t, capacity, size)
		require.LessOrEqual(t, capacity-size, max(15, size/4))
		class, same := sizeClass(capacity)
		require.Equal(t, []int{want, capacity}, []int{class, same})
		size = capacity + 1
	}
	require.Equal(t, MaxSize, size-1)
}

type shutCounter int

func (c *shutCounter) Shut() { *c++ }

func TestOpenWindowsAreBounded(t *testing.T) {
	pool, shut := NewPool(Options{}), shutCounter(0)
	buffer, err := pool.New(1)
	require.NoError(t, err)
	for range maxOpenWindows + 1 {
		_, _, err = buffer.OpenWindow(&Window{Holder: &shut}, 0, 1)
	}
	require.NoError(t, err)
	require.Equal(t, []int{maxOpenWindows, 1}, []int{int(shut), pool.openWindows})
}
