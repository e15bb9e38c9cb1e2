package membuf_test

import (
	"bytes"
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/membuf"
)

func newPool() *membuf.Pool { return membuf.NewPool(membuf.Options{Poison: true}) }

func filled(t testing.TB, pool *membuf.Pool, text string) *membuf.Buffer {
	t.Helper()
	buffer, err := pool.New(len(text))
	require.NoError(t, err)
	require.NoError(t, buffer.Write(0, []byte(text)))
	return buffer
}

func slice(t testing.TB, parent *membuf.Buffer, offset, size int) *membuf.Buffer {
	t.Helper()
	buffer := new(membuf.Buffer)
	require.NoError(t, buffer.InitSlice(parent, offset, size))
	return buffer
}

func at(t testing.TB, pointer membuf.Pointer, size int) *membuf.Buffer {
	t.Helper()
	buffer := new(membuf.Buffer)
	require.NoError(t, buffer.InitAt(pointer, size))
	return buffer
}

func TestFreedStorageIsPoisonedThenReusedZeroed(t *testing.T) {
	pool := newPool()
	first := filled(t, pool, "abcd")
	old := first.Bytes()
	require.True(t, first.TryFree())
	assert.Equal(t, bytes.Repeat([]byte{membuf.PoisonByte}, 4), old)
	assert.ErrorIs(t, first.Err(), membuf.ErrFreed)

	second, err := pool.New(5)
	require.NoError(t, err)
	assert.Same(t, &old[0], &second.Bytes()[0])
	assert.Equal(t, make([]byte, 5), second.Bytes())
}

func TestRangesAreChecked(t *testing.T) {
	buffer := filled(t, newPool(), "abcd")
	for _, r := range [][2]int{{-1, 1}, {0, -1}, {0, 5}, {5, 0}, {1, math.MaxInt}, {math.MaxInt, math.MaxInt}} {
		_, err := buffer.Writable(r[0], r[1])
		require.ErrorIs(t, err, membuf.ErrRange, "%v", r)
		require.ErrorIs(t, new(membuf.Buffer).InitSlice(buffer, r[0], r[1]), membuf.ErrRange, "%v", r)
	}
	assert.EqualError(t, buffer.Write(3, []byte("xy")), "out of range: write of 2 bytes at offset 3 overruns a 4-byte buffer")
	assert.Equal(t, "abcd", string(buffer.Bytes()))
}

func TestZeroBufferIsUnusableAndHarmless(t *testing.T) {
	var buffer membuf.Buffer
	buffer.Close()
	assert.True(t, buffer.TryFree())
	assert.Nil(t, buffer.Lend().Bytes)
	assert.Zero(t, buffer.Refs())
	assert.ErrorIs(t, buffer.CanLend(), membuf.ErrFreed)
	assert.ErrorIs(t, membuf.Pointer{}.Err(), membuf.ErrDangling)
}

func TestStringsAreSharedAndReadOnly(t *testing.T) {
	pool := newPool()
	var buffer membuf.Buffer
	require.NoError(t, buffer.InitString(pool, "constant"))
	assert.Same(t, &membuf.StringSource("constant").Bytes()[0], &buffer.Bytes()[0])
	assert.Zero(t, pool.Stats().Bytes)
	pointer, err := buffer.Pointer(1)
	require.NoError(t, err)
	for _, view := range []*membuf.Buffer{slice(t, &buffer, 0, 2), at(t, pointer, 2), &buffer} {
		assert.ErrorIs(t, view.Write(0, []byte("x")), membuf.ErrReadOnly)
		assert.Nil(t, view.WritableInPlace())
		assert.ErrorIs(t, view.CanReadBack(), membuf.ErrReadOnly)
		view.Close() // poisoning the string's bytes would fault
	}
}

func TestOwnedGoBytesAreNeverReused(t *testing.T) {
	pool, data := newPool(), []byte("0123456789abcdef")
	var buffer membuf.Buffer
	require.NoError(t, buffer.InitOwning(pool, data))
	assert.Equal(t, 16, pool.Stats().Bytes)
	loan := buffer.Lend()
	require.NoError(t, buffer.Write(0, []byte("x")))
	loan.Release()
	buffer.Close()
	pool.EndFrame()
	filled(t, pool, "................")
	filled(t, pool, "................")
	assert.Equal(t, "0123456789abcdef", string(data))
}

var errFull = errors.New("full")

type limitMeter struct{ used, limit int }

func (m *limitMeter) Add(delta int) { m.used += delta }
func (m *limitMeter) Admit(size int) error {
	if m.used+size > m.limit {
		return errFull
	}
	return nil
}

func TestSizesAreCheckedBeforeAllocating(t *testing.T) {
	meter := &limitMeter{limit: 6}
	pool := membuf.NewPool(membuf.Options{Meter: meter})
	for size, want := range map[int]error{-1: membuf.ErrSize, math.MaxInt: membuf.ErrSize, membuf.MaxSize: errFull} {
		_, err := pool.New(size)
		require.ErrorIs(t, err, want)
	}
	buffer := filled(t, pool, "abcd")
	buffer.Lend()
	require.ErrorIs(t, buffer.Write(0, []byte("x")), errFull, "the copy counts too")
	assert.Equal(t, "abcd", string(buffer.Bytes()))

	pointer, err := pool.FramePointer(make([]byte, 4))
	require.NoError(t, err)
	require.ErrorIs(t, at(t, pointer, 4).CanLend(), errFull)
	assert.Equal(t, 4, meter.used)
}

func TestRetentionIsBoundedAndAges(t *testing.T) {
	const limit = 1 << 16
	pool := membuf.NewPool(membuf.Options{Retention: limit})
	var buffers []*membuf.Buffer
	for range 200 {
		buffers = append(buffers, filled(t, pool, string(make([]byte, 1000))))
	}
	for _, buffer := range buffers {
		buffer.Close()
	}
	assert.InDelta(t, limit-1000, pool.Stats().Retained, 1000)
	for range 600 {
		filled(t, pool, "in use").Close()
		pool.EndFrame()
	}
	assert.InDelta(t, 100, pool.Stats().Retained, 50, "only the block in use stays")
}

func TestSteadyFramesAllocateNothing(t *testing.T) {
	pool, transient := newPool(), make([]byte, 64)
	const runs, perFrame = 20, 50
	buffers := make([]membuf.Buffer, (runs+1)*perFrame)
	loans := make([]membuf.Loan, perFrame)
	assert.Zero(t, testing.AllocsPerRun(runs, func() {
		for i := range loans {
			_ = buffers[i].InitZeroed(pool, 64)
			loans[i] = buffers[i].Lend()
			buffers[i].Close()
			_, _ = pool.FramePointer(transient)
		}
		for _, loan := range loans {
			loan.Release()
		}
		pool.EndFrame()
		buffers = buffers[perFrame:]
	}))
	assert.EqualValues(t, (runs+1)*perFrame, pool.Stats().Releases)
}

// BenchmarkWriteBesideFlights writes and hands over scattered slices of one
// buffer. The time for each should barely grow with their number.
func BenchmarkWriteBesideFlights(b *testing.B) {
	for name, count := range map[string]int{"1k": 1 << 10, "16k": 1 << 14, "256k": 1 << 18} {
		b.Run(name, func(b *testing.B) {
			pool := membuf.NewPool(membuf.Options{})
			whole := filled(b, pool, string(make([]byte, count*16)))
			slices, loans := make([]*membuf.Buffer, count), make([]membuf.Loan, count)
			for i := range slices {
				slices[i] = slice(b, whole, i*40503%count*16, 16)
			}
			for b.Loop() {
				for i, part := range slices {
					_, _ = part.Writable(0, 16)
					loans[i] = part.Lend()
				}
				for _, loan := range loans {
					loan.Release()
				}
				pool.EndFrame()
			}
			require.Zero(b, pool.Stats().Moves)
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/slice")
		})
	}
}
