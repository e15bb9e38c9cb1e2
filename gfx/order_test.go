package gfx

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestProgramOrderStaysSmall(t *testing.T) {
	var order programOrder
	key := func(n int) programKey { return programKey{{byte(n), byte(n >> 8)}} }
	for n := range 3 * rememberedPrograms {
		require.EqualValues(t, n+1, order.created(key(n)))
	}
	assert.Len(t, order.entries, rememberedPrograms)
	assert.EqualValues(t, 2*rememberedPrograms+1, order.created(key(2*rememberedPrograms)))
}
