package gfx_test

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/noop"
	"github.com/luagfx/luagfx/membuf"
)

func indexData(indices ...uint16) membuf.Source {
	return membuf.Static(must(binary.Append(nil, binary.LittleEndian, indices)))
}

func TestEveryRangeOfIndicesIsCheckedExactly(t *testing.T) {
	f, random := fixtureOn(t, noop.New()), rand.New(rand.NewPCG(3, 4))
	indices := make([]uint16, 2000)
	for i := range indices {
		indices[i] = uint16(random.IntN(1 + random.IntN(300)))
	}
	static, dynamic := must(f.CreateIndexBuffer(indexData(indices...), 0)), must(f.CreateDynamicIndexBuffer(len(indices), 0))
	changed := make([]uint16, len(indices))
	for range 2000 {
		first, count, base := random.IntN(1400), 3+random.IntN(500), random.IntN(100)
		submit := func(buffer gfx.IndexBuffer) error {
			f.ok(f.SetVertexBuffer(0, f.vertices, base, gfx.All, nil), f.SetIndexBuffer(buffer, first, count))
			return f.Submit(0, f.program, 0, gfx.DiscardAll)
		}
		strays := func(indices []uint16) bool { return int(slices.Max(indices[first:][:count])) >= 300-base }
		require.Equal(t, strays(indices), errors.Is(submit(static), gfx.ErrRange))

		at, part := random.IntN(1500), indices[random.IntN(1500):][:random.IntN(40)]
		f.ok(submit(dynamic), f.Update(dynamic.Handle(), at, indexData(part...)))
		copy(changed[at:], part)
		require.Equal(t, strays(changed), errors.Is(errOf(f.Frame()), gfx.ErrRange))
	}
}

func TestADrawWithAStrayIndexIsLeftOut(t *testing.T) {
	f := newFixture(t)
	vertices, indices, err := f.AllocTransient(3, positions, 3, false)
	f.ok(err, f.SetTransientVertices(1, &vertices, 0, gfx.All), f.SetTransientIndices(&indices, 0, gfx.All))
	f.draw(2, 1, f.program, 0)
	f.draw(2, 5, f.program, 0)
	indices.Bytes()[4] = 3
	require.ErrorContains(t, errOf(f.Frame()), "a draw in view 2 was left out: a transient index buffer has the index 3, but only 3 vertices")
	f.ok(f.Wait())
	assert.Equal(t, []int{5}, tags(f.recorder.LastFrame()))

	growing := must(f.CreateDynamicVertexBuffer(3, positions, gfx.BufferGrow))
	f.ok(f.SetVertexBuffer(0, growing, 0, gfx.All, nil), f.SetIndexBuffer(must(f.CreateDynamicIndexBufferFrom(indexData(0, 1, 5), 0)), 0, gfx.All),
		f.Submit(0, f.program, 0, gfx.DiscardAll), f.Update(growing.Handle(), 0, zeros(6*12)))
	assert.Len(t, f.run().Draws(), 1, "the vertices have grown by the time of the draw")
}
