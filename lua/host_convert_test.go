package lua_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
)

type (
	position struct{ X, Y float64 }
	timing   struct {
		Delay time.Duration `lua:"delay,omitempty"`
	}
	foe struct {
		timing
		Name   string  `lua:"name,required"`
		Speed  float32 `lua:"speed"`
		MaxHP  int
		Flying bool
		At     *position
		Secret string `lua:"-"`
	}
	level struct {
		Enemies []foe `lua:"enemies"`
		Size    [2]int
		Loot    map[string]any
		Next    *level
	}
)

func helped(t testing.TB) *lua.State {
	L := newState(t)
	run(t, L, helpers)
	return L
}

func TestATableDecodesIntoAStruct(t *testing.T) {
	L := helped(t)
	got := level{Size: [2]int{8, 9}}
	require.NoError(t, L.Decode(run(t, L, `
		local base = { speed = 2, fly = print }
		return {
			enemies = { { name = "bat", max_hp = 3, flying = true, at = { x = 1 }, delay = 0.25 }, setmetatable({ name = "rat" }, { __index = base }) },
			Loot = { gold = 5, keys = { "red", 1.5, false }, odd = { [2] = {} } },
			next = { size = { 1, 2 } },
		}`).Get(1), &got))
	assert.Equal(t, level{
		Enemies: []foe{{timing: timing{time.Second / 4}, Name: "bat", MaxHP: 3, Flying: true, At: &position{X: 1}}, {Name: "rat", Speed: 2}},
		Size:    [2]int{8, 9},
		Loot:    map[string]any{"gold": int64(5), "keys": []any{"red", 1.5, false}, "odd": map[any]any{int64(2): map[string]any{}}},
		Next:    &level{Size: [2]int{1, 2}},
	}, got)

	v, err := L.ValueOf(got)
	require.NoError(t, err)
	run(t, L, `local l = ...
		equal(joined(l.enemies[1].name, l.enemies[1].At.X, l.enemies[1].delay, l.enemies[2].delay, l.Loot.keys[2], l.Next.Size[2]), "bat 1.0 0.25 nil 1.5 2")`, v)
	var again level
	require.NoError(t, L.Decode(v, &again))
	assert.Equal(t, got.Enemies, again.Enemies)
}

func TestDecodingNamesThePath(t *testing.T) {
	L := helped(t)
	for source, want := range map[string]string{
		`{ enemies = { ok, ok, { name = "x", speed = "fast" } } }`: "enemies[3].speed: number expected, got string",
		`{ enemies = { { name = "x", sped = 1 } } }`:               "enemies[1]: unknown field 'sped'; expected delay, name, speed, MaxHP, Flying, At",
		`{ enemies = { { name = "x", Secret = "s" } } }`:           "unknown field 'Secret'",
		`{ enemies = { {} } }`:                                     "enemies[1].name: it is required",
		`{ enemies = { { name = "x", flying = "no" } } }`:          "enemies[1].flying: boolean expected, got string",
		`{ enemies = { { name = "x", delay = 1e300 } } }`:          "delay: 1e+300 seconds is out of range",
		`{ enemies = { { name = "x", maxhp = 1, max_hp = 2 } } }`:  "also given in another spelling",
		`{ next = { size = { 1, 2, 3 } } }`:                        "next.size: list of 2 items expected, got 3",
		`{ loot = { ["a b"] = { [{}] = 1 } } }`:                    `loot["a b"][table: `,
		`cycle`:                                                    "next.next.next.next.next.next.next.next.next.next.next.next...: it contains itself",
		`{ loot = cycle }`:                                         "it contains itself",
		`7`:                                                        "table expected, got number",
	} {
		v := run(t, L, `local ok, cycle = { name = "ok" }, {}; cycle.next = cycle; return `+source).Get(1)
		assert.ErrorContains(t, L.Decode(v, new(level)), want, source)
	}
	assert.ErrorContains(t, L.Decode(lua.Nil, level{}), "needs a pointer")
	assert.ErrorContains(t, L.Decode(lua.Nil, new(chan int)), "cannot convert chan int")

	ring := &level{}
	ring.Next = ring
	_, err := L.ValueOf(ring)
	assert.ErrorContains(t, err, "it contains itself")
	_, err = L.ValueOf([]any{new(sync.Mutex)})
	assert.ErrorContains(t, err, "cannot convert sync.Mutex")
}

func TestSharedTablesCannotBlowUpInGo(t *testing.T) {
	L := helped(t)
	L.SetMemoryLimit(4 << 20)
	bind(L, "take", func(any) {})
	tower := run(t, L, `
		local t = {}
		for _ = 1, 60 do t = { t, t } end
		fails("not enough memory", take, t)
		return t`).Get(1)
	assert.ErrorIs(t, L.Decode(tower, new(any)), lua.ErrMemory)
}

func TestTimesAreSeconds(t *testing.T) {
	L := helped(t)
	bind(L, "later", func(at time.Time, by time.Duration) time.Time { return at.Add(by) })
	bind(L, "same", func(at time.Time) time.Time { return at })
	run(t, L, `
		equal(joined(later(1700000000, 60), later(1700000000.25, "1m0.5s"), later("1970-01-02T00:00:00+01:00", 0), same(nil)), "1700000060 1700000060.75 82800 nil")
		fails("number of seconds expected, got table", later, {}, 1)
		fails("out of range", later, 0/0, 1)`)
}

func TestSlicesOfNumbersAreNotCopied(t *testing.T) {
	L, heights := helped(t), []float32{1, 2, 3}
	bind(L, "heights", func() []float32 { return heights })
	bind(L, "copied", func() lua.Copied[float32] { return heights })
	bind(L, "isSame", func(s []float32) bool { return len(s) == 3 && cap(s) == 3 && &s[0] == &heights[0] })
	bind(L, "ints", func(s []int) []int { return s })
	bind(L, "describe", func(v any) string { return fmt.Sprintf("%T", v) })
	run(t, L, `
		local h = heights()
		h[2], copied()[3] = 5, 9
		local sum = 0
		for i, x in pairs(h) do sum = sum + i * x end
		equal(joined(sum, isSame(h), isSame { 1, 5, 3 }, table.concat(ints(h), ","), #ints {}, describe(h)), "20.0 true false 1,5,3 0 []float32")
		h[1] = 0.5
		fails("[1]: number has no integer representation", ints, h)`)
	assert.Equal(t, []float32{0.5, 5, 3}, heights)
}

func TestFunctionsCrossBothWays(t *testing.T) {
	L := helped(t)
	var kept func(name string, at ...position) (int, error)
	bind(L, "keep", func(fn func(string, ...position) (int, error)) { kept = fn })
	bind(L, "apply", func(fn func(int) int) int { return fn(20) + 1 })
	bind(L, "adder", func(n int) func(int) int { return func(m int) int { return n + m } })
	run(t, L, `
		equal(joined(apply(function(n) return 2 * n end), apply(adder(5))), "41 26")
		fails("inner", apply, function() error "inner" end)
		fails("bad result #1 from the function at test:4 (number expected, got table)", apply, function() return {} end)
		local guard = setmetatable({}, { __gc = function() dropped = true end })
		keep(function(name, ...) return #assert(name ~= "" and name, "no name") + select("#", ...), guard end)`)
	run(t, L, `collectgarbage() assert(not dropped)`)
	n, err := kept("abc", position{}, position{})
	assert.NoError(t, err)
	assert.Equal(t, 5, n)
	_, err = kept("")
	failure, ok := errors.AsType[*lua.Error](err)
	require.True(t, ok)
	assert.Contains(t, failure.Traceback, "test:6")

	kept = nil
	runtime.GC()
	run(t, L, `collectgarbage() assert(dropped)`)

	var unchecked func()
	require.NoError(t, L.Decode(L.Global("error"), &unchecked))
	assert.Panics(t, unchecked)
}

func TestDroppedCallbacksDoNotUseUpTheMemory(t *testing.T) {
	L := helped(t)
	L.SetMemoryLimit(1 << 20)
	bind(L, "call", func(fn func()) { fn() })
	run(t, L, `local text = ("x"):rep(100000)
		for i = 1, 60 do local own = text .. i; call(function() return own end) end`)
}

func TestContextsCrossBothWays(t *testing.T) {
	type key struct{}
	L := helped(t)
	bind(L, "user", func(ctx context.Context, prefix string) string { return fmt.Sprint(prefix, ctx.Value(key{})) })
	var spin func(context.Context) error
	require.NoError(t, L.Decode(run(t, L, `return function() seen = user "I am "; while true do end end`).Get(1), &spin))
	ctx, cancel := context.WithTimeout(context.WithValue(t.Context(), key{}, "ann"), 50*time.Millisecond)
	defer cancel()
	assert.ErrorIs(t, spin(ctx), context.DeadlineExceeded)
	run(t, L, `equal(joined(seen or "I am ann", user ""), "I am ann <nil>")`)
}

// Every shape of signature must give what reflect gives, whichever registers it takes.
func TestBoundFunctionsGetTheirArguments(t *testing.T) {
	type mixed struct {
		A int8
		B float32
		C string
		D uint16
	}
	L := helped(t)
	for want, fn := range map[string]any{
		"-1 2.5 c 4 true": func(a int8, b float32, c string, d uint16, e bool) (int8, float32, string, uint16, bool) {
			return a, b, c, d, e
		},
		"127 0 -32768": func(a int8, b uint8, c int16) (int8, uint8, int16) { return a - 1, b + 1, c + 1 },
		"1.0 2 3.0 4": func(a float64, _ *lua.State, b int, c float32, d uint64) (float64, int, float32, uint64, error) {
			return a, b, c, d, nil
		},
		"45":             func(a, b, c, d, e, f, g, h, i int) int { return a + b + c + d + e + f + g + h + i },
		"45.0":           func(a, b, c, d, e, f, g, h, i float64) float64 { return a + b + c + d + e + f + g + h + i },
		"{-1 2.5 c 4} 7": func(m mixed, n int) (string, int) { return fmt.Sprint(m), n },
		"[1 2] [3 4]":    func(a [2]int, rest ...int) (string, string) { return fmt.Sprint(a), fmt.Sprint(rest) },
		"5":              func(_ struct{}, n int) int { return n },
	} {
		bind(L, "f", fn)
		run(t, L, `local want = ...
			equal(joined(f(table.unpack(({
				["-1 2.5 c 4 true"] = { -1, 2.5, "c", 4, 0 }, ["127 0 -32768"] = { -128, 255, 32767 }, ["1.0 2 3.0 4"] = { 1, 2.0, "3", 4 },
				["{-1 2.5 c 4} 7"] = { { a = -1, b = 2.5, c = "c", d = 4 }, 7 }, ["[1 2] [3 4]"] = { { 1, 2 }, 3, 4 }, ["5"] = { {}, 5 },
			})[want] or { 1, 2, 3, 4, 5, 6, 7, 8, 9 }))), want)`, lua.String(want))
	}
	bind(L, "narrow", func(int8, uint8) {})
	bind(L, "huge", func() uint64 { return math.MaxUint64 })
	bind(L, "pair", func() mixed { return mixed{-1, 2.5, "c", 4} })
	run(t, L, `
		fails("128 is out of range for int8", narrow, 128, 0)
		fails("-1 is out of range for uint8", narrow, 0, -1)
		fails("256 is out of range for uint8", narrow, 0, 256)
		fails("does not fit a Lua integer", huge)
		equal(joined(pair().A, pair().B, pair().C, pair().D), "-1 2.5 c 4")`)
}

func TestBoundResultsSurviveGoCollections(t *testing.T) {
	L, stop := helped(t), make(chan struct{})
	defer close(stop)
	go func() {
		for {
			select {
			case <-stop:
				return
			default:
				runtime.GC()
			}
		}
	}()
	bind(L, "twice", func(s string) (string, error) { return strings.Repeat(s, 2), nil })
	bind(L, "list", func(s string) []string { return []string{s + s} })
	run(t, L, `local kept = {}
		for i = 1, 20000 do kept[i] = { twice(i .. "-"), list(i .. "+") } end
		for i, pair in ipairs(kept) do equal(pair[1] .. pair[2][1], i .. "-" .. i .. "-" .. i .. "+" .. i .. "+") end`)
}

func TestAFunctionOfScalarsDoesNotAllocate(t *testing.T) {
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skip("reflect makes the calls here")
	}
	L := helped(t)
	bind(L, "f", func(_ context.Context, a int, b float32, c string, d bool) (float64, int, error) {
		return float64(b), a + len(c), nil
	})
	loop := run(t, L, `return function() for i = 1, 1000 do f(i, 0.5, "text", true) end end`).Get(1)
	allocations := func() float64 { return testing.AllocsPerRun(20, func() { _, _ = L.Call(loop) }) }
	allocations() // compiling allocates
	assert.Less(t, allocations(), 10.0)
}

type unit struct {
	ID     int `lua:"id,readonly"`
	HP     int `lua:"hp"`
	Pos    position
	Path   []position
	Tags   map[string]position
	Stats  []int32
	Fixed  []int32 `lua:",readonly"`
	Target *unit
	OnHit  func(damage int) int
	speed  float64
}

func (u *unit) Hit(damage int) int { u.HP -= u.OnHit(damage); return u.HP }

var unitClass = lua.NewClass[unit]("Unit")

func init() {
	unitClass.Define(lua.Spec[unit]{
		Methods: lua.MethodsOf[unit](),
		Properties: append(lua.FieldsOf[unit](),
			lua.BindProperty("speed", func(u *unit) float64 { return u.speed }, func(u *unit, s float64) { u.speed = min(s, 10) }),
			lua.BindProperty("home", func(*unit) position { return position{X: 4} }, nil)),
	})
}

func TestScriptsChangeAnObjectInPlace(t *testing.T) {
	L, u := helped(t), &unit{ID: 7, HP: 10, Path: make([]position, 2), Stats: []int32{1, 2}, Fixed: []int32{3}}
	bind(L, "double", func(p *position) { p.X *= 2 })
	bind(L, "kind", func(v any) string { return reflect.TypeOf(v).String() })
	run(t, L, `local u = ...
		u.hp, u.speed, u.Target = u.hp + 5, 99, u
		u.OnHit = function(damage) return damage // 2 end
		u.Pos.X, u.Path[2].y, u.Stats[2], u.Tags.a = 5, 6, 8, { x = 1 }
		double(u.Pos)
		u.Path[1] = u.Pos
		equal(joined(u:Hit(4), u.id, u.speed, u.Target == u, #u.Path, u.Path[3], u.Tags.a.X, u.Tags.b, u.home.X), "13 7 10.0 true 2 nil 1.0 nil 4.0")
		equal(joined(kind(u), kind(u.Pos)), "*lua_test.unit lua_test.position")
		local keys = {}
		for _, part in ipairs { u.Pos, u.Path, u.Tags } do for key in pairs(part) do keys[#keys + 1] = key end end
		equal(table.concat(keys, " "), "X Y 1 2 a")

		fails("Unit.id is read-only", function() u.id = 1 end)
		fails("it is read-only", function() u.Fixed[1] = 1 end)
		fails("read-only value or a copy", function() u.home.X = 1 end)
		fails("read-only value or a copy", function() u.Tags.a.X = 2 end)
		fails("outside a list of 2 items", function() u.Path[3] = {} end)
		fails("Unit has no field 'hpp'; it has id, hp, Pos", function() return u.hpp end)
		fails("unknown field 'Z'", function() return u.Pos.Z end)
		fails("bad value for Unit.Pos (y: number expected, got table)", function() u.Pos = { x = 0, y = {} } end)
		u.Target, held = nil, u.Pos`, unitClass.Wrap(L, u))
	u.OnHit = nil
	assert.Equal(t, &unit{
		ID: 7, HP: 13, Pos: position{X: 10}, Path: []position{{X: 10}, {Y: 6}}, Tags: map[string]position{"a": {X: 1}},
		Stats: []int32{1, 8}, Fixed: []int32{3}, speed: 10,
	}, u)
	unitClass.Destroy(L, u)
	run(t, L, `fails("Unit was destroyed", function() return held.X end) fails("Unit was destroyed", double, held)`)
}

func TestAClassMustBeDeclaredBeforeItIsBound(t *testing.T) {
	type late struct{ N int }
	lua.Bind(func() *late { return nil })
	assert.PanicsWithError(t, "lua: *lua_test.late was bound as plain data before it was declared as Late; declare it first",
		func() { lua.NewClass[late]("Late") })
}

func TestATimeLimitHoldsForEachCall(t *testing.T) {
	L := helped(t)
	L.SetTimeLimit(200 * time.Millisecond)
	bind(L, "through", func(fn func() error) error { return fn() })
	for range 2 {
		_, err := L.Run(`local function spin()
				while true do end
			end
			pcall(through, function() coroutine.wrap(function() spin() end)() end)`, "=mod")
		require.ErrorIs(t, err, context.DeadlineExceeded)
		failure, _ := errors.AsType[*lua.Error](err)
		assert.Equal(t, "the script ran past its time limit of 200ms", failure.Message)
		assert.Regexp(t, `(?s)mod:2: in upvalue 'spin'.*pcall.*mod:4: in main chunk`, failure.Traceback)
		assert.NoError(t, L.Context().Err())
	}
	L.SetTimeLimit(time.Hour)
	run(t, L, `for _ = 1, 1000 do end`)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	L.SetContext(ctx)
	_, err := L.Run(`while true do end`, "=mod")
	assert.ErrorIs(t, err, context.Canceled)
}
