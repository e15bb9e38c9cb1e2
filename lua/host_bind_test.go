package lua_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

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
		fails("was destroyed", useCollision, collide())
		c.First.Part = nil
		useCollision(c)
		return collide().First`).Get(1)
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

func TestBindRefusesWhatItWouldLose(t *testing.T) {
	L := newState(t)
	run(t, L, helpers)
	bind(L, "count", func(items []lua.Value) int { return len(items) })
	bind(L, "size", func(entries map[string]int) int { return len(entries) })
	bind(L, "narrow", func(x float32) float32 { return x })
	run(t, L, `
		equal(joined(count {}, count { 1, 2 }, count(table.pack(1, 2)), narrow(math.huge)), "0 2 2 inf")
		fails("list expected, got a table of 0 items with the key 'a'", count, { a = 1 })
		for _, list in ipairs { { 1, a = 1 }, { [0] = 1, 2 }, { 1, [100] = 2 }, { 1, [1.5] = 2 }, table.pack(nil) } do
			fails("list expected", count, list)
		end
		fails("plain table expected", count, setmetatable({}, { __index = { 1 }, __len = function() return 1 end }))
		fails("plain table expected", size, setmetatable({}, { __pairs = function() return next, { a = 1 } end }))
		fails("another key converts to the same string", size, { 1, ["1"] = 2 })
		fails("1e+300 is out of range for float32", narrow, 1e300)`)
}

func TestTwoClassesOverOneGoType(t *testing.T) {
	type account struct{ balance int }
	spec := lua.Spec[account]{}
	reader, writer := lua.NewClass[account]("Reader"), lua.NewClass[account]("Writer")
	spec.Methods = append(spec.Methods, lua.BindMethod[account]("plus", func(a *account, n int) int { return a.balance + n }))
	reader.Define(spec)
	writer.Define(spec)
	L, shared := newState(t), &account{7}
	run(t, L, helpers)
	run(t, L, `local reader, writer = ...
		equal(joined(reader:plus(1), writer:plus(2)), "8 9")
		fails("Writer expected, got Reader", writer.plus, reader, 1)`, reader.Wrap(L, shared), writer.Wrap(L, shared))
	const want = "lua: cannot tell whether *lua_test.account is a Reader or a Writer; give each a Go type of its own"
	assert.PanicsWithError(t, want, func() { lua.Bind(func(*account) {}) })
	assert.PanicsWithError(t, want, func() { lua.Bind(func() []*account { return nil }) })
}

func TestAWriteToANestedStructReachesTheWhole(t *testing.T) {
	L := newState(t)
	run(t, L, helpers)
	bind(L, "collide", func() collision { return collision{First: hit{At: vector{1, 2}}} })
	bind(L, "where", func(c collision) (float32, float32) { return c.First.At.X, c.First.At.Y })
	run(t, L, `
		local c, other = collide(), collide()
		c.First.At.X = 5
		equal(joined(where(c)), "5.0 2.0")
		local old, copy = c.First.At, c:clone()
		c.First.At = other.First.At
		c.First.At.Y, old.Y, copy.First.At.X = 6, 7, 8
		equal(joined(where(c)), "1.0 6.0")
		equal(joined(where(other)), "1.0 2.0")
		equal(joined(where(copy)), "8.0 2.0")
		equal(joined(old.X, old.Y), "5.0 7.0")`)
}
