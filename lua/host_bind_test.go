package lua_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
)

type (
	label     struct{ Text string }
	collision struct {
		First  hit
		Hidden lua.Value `lua:"-"`
		owner  *part
	}
	counter struct{ finalized int }
)

var counterClass = lua.NewClass[counter]("Counter").Define(lua.Spec[counter]{
	Finalize: func(_ *lua.State, self *counter, _ lua.Value) { self.finalized++ },
})

func init() { // after the classes that they hold
	lua.NewStruct[label]("Label")
	lua.NewStruct[collision]("Collision")
}

func bind(L *lua.State, name string, fn any) { L.SetGlobal(name, lua.NewFunction(lua.Bind(fn))) }

func TestAnObjectFromNewKeepsItsOneUserdata(t *testing.T) {
	L := newState(t)
	early, earlyValue := counterClass.New(L) // before anything is bound
	L.SetGlobal("early", earlyValue)
	var made *counter
	bind(L, "same", func(c *counter) *counter { return c })
	bind(L, "make", func(L *lua.State) *counter {
		made, _ = counterClass.New(L)
		return made
	})
	run(t, L, `
		made = make()
		assert(same(early) == early and same(made) == made)
		collectgarbage()`)
	assert.Equal(t, []int{0, 0}, []int{early.finalized, made.finalized})
	run(t, L, `early, made = nil, nil; collectgarbage()`)
	assert.Equal(t, []int{1, 1}, []int{early.finalized, made.finalized})
	assert.Zero(t, L.WrappedObjects())
}

func TestAStructDoesNotBringBackADestroyedObject(t *testing.T) {
	L, door := stateWithPart(t)
	bind(L, "collide", func() collision { return collision{First: hit{Part: door}} })
	bind(L, "useHit", func(hit) {})
	bind(L, "useCollision", func(collision) {})
	L.SetGlobal("check", lua.NewFunction(func(L *lua.State, args lua.Args) lua.Value {
		return lua.Int(int64(hitClass.Check(args, 1).Distance))
	}))
	first := run(t, L, `
		local c = collide()
		c.First.Part:destroy()
		assert(not c.First.Part:valid())
		fails('field Part: part "door" was destroyed at test:3', useHit, c.First)
		fails('field Part: part "door" was destroyed at test:3', check, c.First)
		fails('field First: field Part: part "door" was destroyed', useCollision, c)
		local first = c.First
		first.Part = nil
		assert(c.First.Part, "a field is read as a copy")
		local stale = c.First
		c.First = first
		useCollision(c)
		return stale`).Get(1)
	_, ok := hitClass.Get(first)
	assert.False(t, ok)
}

func TestHiddenFieldsStayAliveWithAStruct(t *testing.T) {
	L, door := stateWithPart(t)
	bind(L, "hide", func(v lua.Value) collision { return collision{Hidden: v, owner: door} })
	run(t, L, `
		kept = hide(setmetatable({}, { __gc = function() finalized = true end }))
		collectgarbage()
		assert(not finalized)
		fails("Collision has no field 'Hidden'; it has First", function() return kept.Hidden end)
		fails("Collision has no field '1'", function() return kept[1] end)`)
	assert.Equal(t, 1, door.owners)
	run(t, L, `kept = nil; collectgarbage(); assert(finalized)`)
	assert.Zero(t, door.owners)
}

func TestConvertedArgumentsMustFitTogether(t *testing.T) {
	L := newState(t)
	run(t, L, helpers)
	L.SetMemoryLimit(2 << 20)
	bind(L, "rows", func([][]int) {})
	bind(L, "sets", func([]map[int]int) {})
	bind(L, "blobs", func(...[]byte) {})
	run(t, L, `
		local row, rows1000, text, texts = {}, {}, ("x"):rep(10000), {}
		for i = 1, 1000 do row[i], rows1000[i], texts[i] = i, row, text end
		fails("not enough memory", rows, rows1000)
		fails("not enough memory", sets, rows1000)
		fails("not enough memory", blobs, table.unpack(texts))
		for _ = 1, 500 do rows { row } end`)
}

func TestARecursiveTypeCannotBeBound(t *testing.T) {
	type tree map[string][]tree
	require.PanicsWithValue(t, "lua: cannot convert lua_test.tree, which contains itself", func() { lua.Bind(func(tree) {}) })
}

func TestAGoMapIsVisitedInOneOrder(t *testing.T) {
	L, entries := newState(t), map[string]int{}
	for i := range 90 {
		entries[strconv.Itoa(i)] = i
	}
	bind(L, "entries", func() map[string]int { return entries })
	run(t, L, `
		local function order()
			local keys = {}
			for key in pairs(entries()) do keys[#keys + 1] = key end
			return table.concat(keys, " ")
		end
		assert(order() == order())`)
}
