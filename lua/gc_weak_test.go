package lua_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

func TestAWeakTableOfGarbageStaysSmall(t *testing.T) {
	for store, mode := range map[string]string{"cache[{}] = i": "k", "cache[i] = {}": "v", "cache[function() return i end] = {}": "kv"} {
		L := lua.New()
		stdlib.Open(L, stdlib.Options{})
		_, err := L.Run(`
			local cache, held = setmetatable({}, { __mode = ... }), {}
			for i = 1, 100000 do held[i] = {} cache[... == "v" and -i or held[i]] = held[i] end
			held = nil
			collectgarbage()
			for i = 1, 400000 do `+store+` end
			assert(collectgarbage "count" < 4096, collectgarbage "count")`, "=test", lua.String(mode))
		require.NoError(t, err, store)
		L.Close()
	}
}

func TestAHugeWeakTableIsSweptBeforeItMustGrow(t *testing.T) {
	L := lua.New()
	defer L.Close()
	stdlib.Open(L, stdlib.Options{})
	_, err := L.Run(`
		local notes, world = setmetatable({}, { __mode = "k" }), {}
		local function place(i) world[i] = { x = i, y = i } notes[world[i]] = i end
		for i = 1, 60000 do place(i) end
		place(1)
		collectgarbage()
		local before = collectgarbage "count"
		for i = 1, 300000 do place(i * 7919 % 60000 + 1) end
		collectgarbage()
		assert(collectgarbage "count" < before * 1.1, collectgarbage "count" / before)`, "=test")
	require.NoError(t, err)
}
