package stdlib_test

import (
	"context"
	"errors"
	"math"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

// property returns a function that runs a script's checks on some values. The script
// calls the library through try, which lets any error pass but a Go panic.
func property(f *testing.F, script string) func(*testing.T, ...lua.Value) {
	L, _ := newState(f, stdlib.Options{Libraries: stdlib.Sandbox})
	L.SetMemoryLimit(32 << 20)
	check, err := L.Load(`
		local function try(...)
			local results = table.pack(pcall(...))
			assert(results[1] or not results[2]:find("Go panic: runtime error", 1, true), results[2])
			return table.unpack(results, 1, results.n)
		end
		`+script, "=property")
	require.NoError(f, err)
	return func(t *testing.T, args ...lua.Value) {
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		L.SetContext(ctx)
		if _, err := L.Call(check, args...); !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, lua.ErrMemory) {
			requireSuccess(t, err)
		}
	}
}

func FuzzPatterns(f *testing.F) {
	f.Add("key = (a(b))", "(%w+)%s*=%s*()(%b())", "%3%2%%", 1)
	f.Add("aab]", "^(a-)%1[]b-c%d]?.$", "%0", -9)
	f.Add("one two", "%f[%a][^ ]*", "%", 3)
	check := property(f, `
		local subject, pattern, replacement, start = ...
		try(string.gsub, subject, pattern, replacement, start)
		try(function() for _ in subject:gmatch(pattern, start) do end end)
		local ok, same = try(string.gsub, subject, pattern, "%0")
		assert(not ok or same == subject)

		-- A search finds what trying each offset in turn does.
		local found, first, last = try(string.find, subject, "()" .. pattern)
		if not found then return end
		for at = 1, first or #subject + 1 do
			local ok, from, to = try(string.find, subject, "^()" .. pattern, at)
			assert(not ok or from == (at == first and first or nil) and (not from or to == last))
		end`)
	f.Fuzz(func(t *testing.T, subject, pattern, replacement string, start int) {
		check(t, lua.String(subject), lua.String(pattern), lua.String(replacement), lua.Int(int64(start)))
	})
}

func FuzzFormat(f *testing.F) {
	f.Add("%+08.3d %#g %-5.2s", int64(-7), 1.5, "a\x001", uint8(2))
	f.Add("%#x %.3a %q", int64(math.MinInt64), 0.125, "\"\r\n", uint8(2))
	check := property(f, `
		local format, integer, float, text, precision, fixed = ...
		try(string.format, format, integer, float, text)
		try(string.format, format, float, text, integer)
		for _, value in ipairs { integer, float, text } do
			local back = load("return " .. ("%q"):format(value))()
			assert(back == value and math.type(back) == math.type(value) or back ~= back and value ~= value)
		end
		if math.abs(float) < math.huge then assert(("%." .. precision .. "f"):format(float) == fixed) end`)
	f.Fuzz(func(t *testing.T, format string, integer int64, float float64, text string, precision uint8) {
		precision %= 12
		check(t, lua.String(format), lua.Int(integer), lua.Float(float), lua.String(text),
			lua.Int(int64(precision)), lua.String(strconv.FormatFloat(float, 'f', int(precision), 64)))
	})
}

func FuzzPack(f *testing.F) {
	f.Add("<!4 b Xi8 i3 s1 z", "\x01\x00\x00\x00\xfe\xff\xff\x02abc\x00", 1)
	f.Add(">I9 c2 x d", "\x00\x01\x02\x03\x04\x05\x06\x07\x08ab-12345678", -20)
	check := property(f, `
		local format, data, start = ...
		try(string.pack, format, start, data, start, data)
		try(string.unpack, format, data, start)
		local values = table.pack(try(string.unpack, format, data))
		if not values[1] then return end

		-- Whatever was unpacked packs to as many bytes, which unpack to the same values.
		local packed = string.pack(format, table.unpack(values, 2, values.n - 1))
		local again = table.pack(true, string.unpack(format, packed))
		assert(again.n == values.n and #packed + 1 == values[values.n])
		for i = 2, values.n do assert(again[i] == values[i] or values[i] ~= values[i]) end
		local sized, size = try(string.packsize, format)
		assert(not sized or size == #packed)`)
	f.Fuzz(func(t *testing.T, format, data string, start int) {
		check(t, lua.String(format), lua.String(data), lua.Int(int64(start)))
	})
}
