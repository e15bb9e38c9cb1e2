package lua_test

import (
	"errors"
	"runtime"
	"sync"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
)

// part is a host object that counts the userdata that own it.
type part struct {
	name   string
	owners int
	onHit  lua.Value
}

var partClass = lua.NewClass[part]("Part").Define(lua.Spec[part]{
	Methods: []lua.Method[part]{
		{Name: "IsA", Fn: func(_ *lua.State, _ *part, args lua.Args) lua.Value {
			class := args.String(2)
			return lua.Bool(class == "Part" || class == "BasePart")
		}},
		{Name: "destroy", Fn: func(L *lua.State, _ *part, args lua.Args) lua.Value {
			L.Destroy(args[0])
			return L.Return()
		}},
		{Name: "onHit", Fn: func(L *lua.State, self *part, args lua.Args) lua.Value {
			self.onHit = args.Function(2)
			return L.Return()
		}},
		{Name: "__close", Fn: func(L *lua.State, _ *part, args lua.Args) lua.Value {
			L.Destroy(args[0])
			return L.Return()
		}},
	},
	Retain:     func(_ *lua.State, self *part) { self.owners++ },
	Finalize:   func(_ *lua.State, self *part, _ lua.Value) { self.owners-- },
	Trace:      func(self *part, keep func(lua.Value)) { keep(self.onHit) },
	Describe:   func(self *part) string { return `part "` + self.name + `"` },
	UserValues: 2,
})

type vector struct{ X, Y float32 }

type hit struct {
	Part     *part
	At       vector
	Distance uint8 `lua:"distance"`
	Extra    lua.Value
	Secret   string `lua:"-"`
}

var (
	_        = lua.NewStruct[vector]("Vector")
	hitClass = lua.NewStruct[hit]("Hit")
)

func stateWithPart(t testing.TB) (*lua.State, *part) {
	L, door := newState(t), &part{name: "door"}
	run(t, L, helpers)
	L.SetGlobal("door", lua.NewFunction(func(L *lua.State, _ lua.Args) lua.Value { return partClass.Wrap(L, door) }))
	return L, door
}

func TestMethodsDispatchByName(t *testing.T) {
	L, _ := stateWithPart(t)
	run(t, L, `
		local part = door()
		equal(joined(part:IsA "BasePart", part:IsA "Model", part.IsA(part, "Part")), "true false true")
		fails("Part has no method 'Isa'", function() part:Isa() end)
		fails("bad argument #1 to 'IsA' (string expected, got no value)", function() part:IsA() end)

		-- A method call does not look at __index; a script's own __namecall can pass it on.
		local meta = getmetatable(part)
		meta.__index = function() error "looked up" end
		equal(part:IsA "Part", true)
		local original, names = meta.__namecall, {}
		function meta.__namecall(...)
			names[#names + 1] = select(-1, ...)
			return original(...)
		end
		equal(joined(part:IsA "Part", part:valid(), table.unpack(names)), "true true IsA valid")`)
}

func TestMethodCallEntersTheHostOnceAndAllocatesNothing(t *testing.T) {
	L, _ := stateWithPart(t)
	run(t, L, `
		local part, entered = door(), {}
		debug.sethook(function() entered[#entered + 1] = debug.getinfo(2, "f").func end, "c")
		part:IsA "Part"
		debug.sethook()
		equal(joined(#entered, entered[1] == part.IsA, entered[2] == debug.sethook), "2 true true")`)

	loop := run(t, L, `local part = door() return function(n) for _ = 1, n do part:IsA "BasePart" end end`)[0]
	allocations := func(calls int64) float64 {
		return testing.AllocsPerRun(10, func() {
			_, err := L.Call(loop, lua.Int(calls))
			require.NoError(t, err)
		})
	}
	allocations(10_000) // compiling allocates
	assert.Equal(t, allocations(0), allocations(10_000))
}

func TestMetatablesCannotForgeAType(t *testing.T) {
	L, _ := stateWithPart(t)
	run(t, L, `
		local part, file = door(), io.tmpfile()
		local partMeta, fileMeta = getmetatable(part), getmetatable(file)
		debug.setmetatable(file, partMeta)
		debug.setmetatable(part, fileMeta)
		fails("Part expected", function() file:IsA "Part" end)
		fails("Part expected", partMeta.__gc, file)
		fails("FILE* expected", function() part:write "x" end)
		fails("Part expected", partMeta.__index(part, "IsA"), setmetatable({}, { __name = "Part" }), "Part")
		debug.setmetatable(file, fileMeta)`)
}

func TestAnObjectHasOneUserdataWhileLuaHoldsIt(t *testing.T) {
	L, door := stateWithPart(t)
	run(t, L, `held = door() collectgarbage() assert(rawequal(held, door()))`)
	assert.Equal(t, 1, door.owners)

	// Not even taking the metatable away leaks the object.
	run(t, L, `debug.setmetatable(held, nil) held = nil collectgarbage()`)
	assert.Equal(t, 0, door.owners)
	assert.Equal(t, 0, L.WrappedObjects())
}

func TestAFinalizerGivesUpOnlyItsOwnLink(t *testing.T) {
	L, door := stateWithPart(t)
	// The table's finalizer runs first, between the clearing of the cache and the old userdata's finalizer.
	run(t, L, `
		setmetatable({ door() }, { __gc = function(self) old, new = self[1], door() end })
		collectgarbage()
		equal(joined(old == new, old:valid(), new:valid(), new == door()), "false false true true")
		fails("Part was collected", old.IsA, old, "Part")`)
	assert.Equal(t, 1, door.owners)
	assert.Equal(t, 1, L.WrappedObjects())
}

func TestDestroyReachesAUserdataThatAwaitsItsFinalizer(t *testing.T) {
	L, door := stateWithPart(t)
	L.SetGlobal("demolish", lua.NewFunction(func(L *lua.State, _ lua.Args) lua.Value {
		partClass.Destroy(L, door)
		return L.Return()
	}))
	run(t, L, `
		setmetatable({ door() }, { __gc = function(self)
			local new = door()
			demolish()
			validity = joined(self[1]:valid(), new:valid())
		end })
		collectgarbage()
		equal(validity, "false false")`)
	assert.Equal(t, 2, door.owners, "a destroyed object must not be released again")
	assert.Equal(t, 0, L.WrappedObjects())
}

func TestAMillionDroppedObjectsLeaveTheCacheEmpty(t *testing.T) {
	count := int64(1_000_000)
	if testing.Short() {
		count /= 10
	}
	L := newState(t)
	peak := 0
	spawn := lua.NewFunction(func(L *lua.State, _ lua.Args) lua.Value {
		peak = max(peak, L.WrappedObjects())
		return partClass.Wrap(L, new(part))
	})
	run(t, L, `local spawn, count = ... for _ = 1, count do spawn() end collectgarbage()`, spawn, lua.Int(count))
	assert.Equal(t, 0, L.WrappedObjects())
	assert.Less(t, peak, 20_000)
}

func TestUseAfterDestroyNamesTheObject(t *testing.T) {
	L, _ := stateWithPart(t)
	run(t, L, "held = door()\nheld:destroy()")
	_, err := L.Run(`assert(not held:valid()) held.IsA(held, "Part")`, "=use")
	require.EqualError(t, err, `use:1: bad argument #1 to 'IsA' (part "door" was destroyed at test:2)`)

	L, door := stateWithPart(t)
	run(t, L, `held = door() assert(held:valid())`)
	partClass.Destroy(L, door)
	run(t, L, `
		fails('part "door" was destroyed by the host', function() held:IsA "Part" end)
		local _ <close> = held`)
	assert.Equal(t, 0, L.WrappedObjects())
}

func TestADestroyedObjectStaysDestroyed(t *testing.T) {
	for _, before := range []string{"", "held = door()", "door() collectgarbage()", "door():destroy()"} {
		L, door := stateWithPart(t)
		run(t, L, before)
		partClass.Destroy(L, door)
		owners := door.owners
		runtime.GC()
		run(t, L, `held = nil collectgarbage() assert(not door():valid()) fails('part "door" was destroyed', door().IsA, door(), "")`)
		assert.Equal(t, owners, door.owners, before)
	}
}

func TestOnlyTheDestroyedObjectStaysDestroyed(t *testing.T) {
	type slot struct{ _ [64]byte }
	L, class := newState(t), lua.NewClass[slot]("Slot")
	first := new(slot)
	gone := weak.Make(first)
	class.Destroy(L, first)
	for i := range 2000 { // Go hands the same addresses out again
		if i%200 == 0 {
			runtime.GC()
		}
		object := new(slot)
		_, ok := class.Get(class.Wrap(L, object))
		require.True(t, ok)
		class.Destroy(L, object)
	}
	assert.Nil(t, gone.Value(), "the state keeps a destroyed object")

	pooled, object := lua.NewClass[slot]("Slot").Define(lua.Spec[slot]{Recycles: true}), new(slot)
	old := pooled.Wrap(L, object)
	pooled.Destroy(L, object)
	run(t, L, `local old, new = ... assert(new:valid() and not old:valid())`, old, pooled.Wrap(L, object))
}

func TestAFinalizedObjectCannotBeUsed(t *testing.T) {
	L := newState(t)
	run(t, L, helpers)
	L.SetGlobal("new", lua.NewFunction(func(L *lua.State, _ lua.Args) lua.Value {
		_, obj := partClass.New(L)
		return obj
	}))
	run(t, L, `
		local early = new()
		getmetatable(early).__gc(early)
		fails("Part was collected", early.IsA, early, "")
		setmetatable({ new() }, { __gc = function(self) late = self[1] end })
		collectgarbage()
		fails("Part was collected", late.IsA, late, "")`)
}

func TestUserValuesAndTracedValuesLiveWithTheirObject(t *testing.T) {
	L, _ := stateWithPart(t)
	L.SetTracerStress(true)
	run(t, L, `
		local part, alive = door(), setmetatable({}, { __mode = "v" })
		for round = 1, 200 do
			local value, callback = {}, function() return round end
			debug.setuservalue(part, value, 2)
			part:onHit(callback)
			alive[1], alive[2] = value, callback
			value, callback = nil, nil
			for _ = 1, round % 7 do collectgarbage "step" end
			assert(alive[1] and alive[2])
		end
		equal(debug.getuservalue(part, 3), nil)
		part = nil
		collectgarbage()
		equal(next(alive), nil)`)
}

func TestStructsAreCopiedAndKeepTheirReferences(t *testing.T) {
	L, door := stateWithPart(t)
	original := hit{Part: door, At: vector{1, 2}, Distance: 3, Secret: "hidden"}
	L.SetGlobal("hit", hitClass.New(L, original))
	run(t, L, `
		local alive = setmetatable({ {} }, { __mode = "v" })
		hit.Extra = alive[1]
		collectgarbage()
		equal(joined(alive[1] == hit.Extra, hit.Part == door(), hit.At.Y, hit.distance), "true true 2.0 3")
		local at = hit.At:clone()
		at.X = 10
		equal(hit.At.X, 1.0)
		hit.At, hit.distance = at, 4
		fails("bad value for Hit.distance (256 is out of range for uint8)", function() hit.distance = 256 end)
		fails("Hit has no field 'Secret'; it has Part, At, distance, Extra", function() return hit.Secret end)`)
	assert.Equal(t, 1, door.owners, "the copy holds the only reference")

	changed, ok := hitClass.Get(L.Global("hit"))
	require.True(t, ok)
	assert.Equal(t, vector{10, 2}, changed.At)
	assert.Equal(t, uint8(4), changed.Distance)
	assert.Equal(t, uint8(3), original.Distance)

	run(t, L, `hit = nil collectgarbage()`)
	assert.Equal(t, 0, door.owners)
}

func TestACycleThroughARefIsCollectedOnceItIsReleased(t *testing.T) {
	type button struct{ onClick *lua.Ref }
	class := lua.NewClass[button]("Button")
	L := newState(t)
	ref, object := func() (*lua.Ref, weak.Pointer[button]) {
		b := new(button)
		callback := run(t, L, `local button = ... return function() return button end`, class.Wrap(L, b))[0]
		b.onClick = L.NewRef(callback)
		return b.onClick, weak.Make(b)
	}()
	L.Collect()
	assert.Equal(t, 1, L.WrappedObjects())

	var releasers sync.WaitGroup
	for range 4 {
		releasers.Go(ref.Release)
	}
	L.Collect()
	releasers.Wait()
	L.Collect()
	L.Collect()
	runtime.GC()
	assert.Equal(t, 0, L.WrappedObjects())
	assert.True(t, ref.Value().IsNil())
	assert.Nil(t, object.Value(), "Go still holds the object")

	late := L.NewRef(lua.True)
	L.Close()
	late.Release()
	assert.True(t, late.Value().IsNil())
}

func TestAPanicBecomesALuaError(t *testing.T) {
	L, _ := stateWithPart(t)
	var nothing *part
	L.SetGlobal("crash", lua.NewFunction(func(*lua.State, lua.Args) lua.Value { return lua.String(nothing.name) }))
	L.SetGlobal("shout", lua.NewFunction(func(*lua.State, lua.Args) lua.Value { panic("help") }))
	run(t, L, `
		fails("test:2: Go panic: runtime error: invalid memory address", function() crash() end)
		fails("Go panic: help", coroutine.wrap(function() table.sort({ 1, 2 }, shout) end))
		equal(door():IsA "Part", true)`)
}

func TestBindConvertsAndChecks(t *testing.T) {
	L, _ := stateWithPart(t)
	errEmpty := errors.New("nothing to sum")
	for name, fn := range map[string]lua.Function{
		"sum": lua.Bind(func(scale float64, terms ...int16) (float64, error) {
			if len(terms) == 0 {
				return 0, errEmpty
			}
			return scale * float64(terms[0]+terms[len(terms)-1]), nil
		}),
		"rename": lua.Bind(func(_ *lua.State, p *part, name []byte) (*part, string, bool) {
			p.name = string(name)
			return p, p.name, true
		}),
		"lengths": lua.Bind(func(lists map[string][]vector) map[string]int { return map[string]int{"a": len(lists["a"])} }),
		"corners": lua.Bind(func() []vector { return []vector{{0, 0}, {1, 1}} }),
	} {
		L.SetGlobal(name, lua.NewFunction(fn))
	}
	run(t, L, `
		equal(sum(0.5, 2, "4"), 3.0)
		fails("bad argument #3 to 'sum' (70000 is out of range for int16)", sum, 1, 1, 70000)
		fails("bad argument #1 to 'sum' (number expected, got no value)", sum)
		equal(joined(select(2, rename(door(), "gate"))), "gate true")
		equal(rename(door(), ""), door())
		fails("(Part expected, got table)", rename, {}, "")
		equal(lengths { a = corners() }.a, 2)
		fails("a[1]: Vector expected, got number", lengths, { a = { 1 } })`)
	_, err := L.Run(`sum(1)`, "=test")
	require.ErrorIs(t, err, errEmpty)
	assert.PanicsWithError(t, "lua: cannot convert chan int; declare it with NewClass or NewStruct first", func() { lua.Bind(func(chan int) {}) })
}

func TestLightUserdataCarryAPointerAndAWord(t *testing.T) {
	first, second := lua.NewLightClass[int]("first", 0), lua.NewLightClass[int]("second", 0)
	target := new(int)
	v := first.New(target, lua.MaxLightWord-1)
	p, word, ok := first.Get(v)
	require.True(t, ok)
	assert.Same(t, target, p)
	assert.Equal(t, uint64(lua.MaxLightWord-1), word)
	_, _, ok = second.Get(v)
	assert.False(t, ok)

	results := run(t, newState(t), `local a, b, c = ... return type(a), a == b, a == c, ({ [a] = true })[b]`,
		v, first.New(target, lua.MaxLightWord-1), first.New(target, 0))
	assert.Equal(t, "userdata true false true", results[0].String()+" "+results[1].String()+" "+results[2].String()+" "+results[3].String())
}

func BenchmarkIsA(b *testing.B) {
	for _, form := range []struct{ name, call string }{
		{"method", `part:IsA("BasePart")`},
		{"index+call", `local f = part.IsA f(part, "BasePart")`},
		{"cached", `isA(part, "BasePart")`},
	} {
		b.Run(form.name, func(b *testing.B) {
			L, _ := stateWithPart(b)
			b.ReportAllocs()
			b.ResetTimer()
			run(b, L, `local part = door() local isA = part.IsA for _ = 1, ... do `+form.call+` end`, lua.Int(int64(b.N)))
		})
	}
}

func TestAStructDocumentsItsFields(t *testing.T) {
	var names []string
	for _, field := range hitClass.Docs().Fields {
		names = append(names, field.Name)
	}
	assert.Equal(t, []string{"Part", "At", "distance", "Extra"}, names)
}
