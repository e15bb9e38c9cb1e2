package membuf_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/membuf"
)

func TestPointerLastsAsLongAsItsStorage(t *testing.T) {
	pool := newPool()
	parent := filled(t, pool, "abcdefgh")
	part := slice(t, parent, 2, 4)
	pointer, err := part.Pointer(1)
	require.NoError(t, err)
	part.Close()

	assert.Equal(t, pointer, membuf.JoinPointer(pointer.Split()))
	assert.Equal(t, 3, pointer.Extent())
	_, err = pointer.Bytes(4)
	require.ErrorIs(t, err, membuf.ErrRange)
	_, err = pointer.Writable(2, 2)
	require.ErrorIs(t, err, membuf.ErrRange)
	target, err := pointer.Writable(1, 2)
	require.NoError(t, err)
	copy(target, "XY")
	assert.Equal(t, "abcdXYgh", string(parent.Bytes()))

	parent.Close()
	filled(t, pool, "new user")
	_, err = pointer.Bytes(0)
	assert.ErrorIs(t, err, membuf.ErrDangling)
}

func TestConstantPointerOutlivesItsViews(t *testing.T) {
	pool := newPool()
	pointer, err := pool.ConstantPointer([]byte("abcd"))
	require.NoError(t, err)
	view := at(t, pointer, 4)
	require.ErrorIs(t, view.Write(0, []byte("x")), membuf.ErrReadOnly)
	view.Close()
	pool.EndFrame()
	assert.Equal(t, "abcd", string(at(t, pointer, 4).Bytes()))
}

func TestPerFrameMemoryIsCopiedAtHandoffAndExpires(t *testing.T) {
	pool, memory := newPool(), []byte("abcd")
	viewed, err := pool.FramePointer(memory)
	require.NoError(t, err)
	bare, err := pool.FramePointer(memory)
	require.NoError(t, err)
	view := at(t, viewed, 4)
	inner, err := view.Pointer(1)
	require.NoError(t, err)
	require.ErrorIs(t, view.CanReadBack(), membuf.ErrPerFrame)

	loan := view.Lend()
	require.NoError(t, view.Write(0, []byte("X")))
	assert.Equal(t, "Xbcd", string(memory))
	pool.EndFrame()
	for range 2 { // these reuse the records of the expired ones
		fresh, err := pool.FramePointer([]byte("next"))
		require.NoError(t, err)
		assert.Equal(t, 4, fresh.Extent())
	}
	for _, err := range []error{viewed.Err(), bare.Err(), inner.Err(), view.Err()} {
		require.ErrorIs(t, err, membuf.ErrExpired)
	}
	assert.Equal(t, "abcd", string(loan.Bytes))
	loan.Release()
	pool.EndFrame()
	assert.Zero(t, pool.Stats().Bytes)
}

func TestHostMemory(t *testing.T) {
	pool, memory, frees := newPool(), []byte("abcdefgh"), 0
	host, err := pool.Borrow(membuf.HostMemory{Bytes: memory, Free: func() { frees++ }})
	require.NoError(t, err)
	at(t, host.Pointer(), 8).Close()
	whole := at(t, host.Pointer(), 8)

	loan := slice(t, whole, 0, 4).Lend()
	assert.Same(t, &memory[0], &loan.Bytes[0])
	require.ErrorIs(t, whole.Write(3, []byte("XY")), membuf.ErrInFlight)
	require.NoError(t, whole.Write(4, []byte("XY")))
	readBack, err := whole.ExpectReadBack()
	require.NoError(t, err)

	host.Revoke()
	for _, err := range []error{whole.Err(), host.Pointer().Err(), readBack.Deliver([]byte("late"))} {
		require.ErrorIs(t, err, membuf.ErrRevoked)
	}
	pool.EndFrame()
	assert.Zero(t, frees)
	loan.Release()
	pool.EndFrame()
	assert.Equal(t, 1, frees)
	host.Revoke()
	pool.Close()
	assert.Equal(t, 1, frees)
	assert.Equal(t, "abcdXYgh", string(memory))
}

func TestClosingThePoolFreesHostMemory(t *testing.T) {
	pool, frees := newPool(), 0
	host, err := pool.Borrow(membuf.HostMemory{Bytes: []byte("abcd"), ReadOnly: true, Free: func() { frees++ }})
	require.NoError(t, err)
	view := at(t, host.Pointer(), 4)
	require.ErrorIs(t, view.Write(0, []byte("x")), membuf.ErrReadOnly)
	view.Lend().Release()
	pool.Close()
	assert.Equal(t, 1, frees)
	assert.ErrorIs(t, view.Err(), membuf.ErrRevoked)
}

func TestReadBackSeesTheReleasesOfItsOwnFrame(t *testing.T) {
	pool := newPool()
	host, err := pool.Borrow(membuf.HostMemory{Bytes: make([]byte, 4)})
	require.NoError(t, err)
	view := at(t, host.Pointer(), 4)
	readBack, err := view.ExpectReadBack()
	require.NoError(t, err)
	view.Lend().Release()
	require.NoError(t, readBack.Deliver([]byte("abcd")))
	assert.Equal(t, "abcd", string(view.Bytes()))
	assert.ErrorIs(t, readBack.Deliver([]byte("more")), membuf.ErrClosed)
}
