package chunk_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/chunk"
	"github.com/luagfx/luagfx/lua/internal/compile"
)

const sample = `
local secret, t = 0.5, {1, nil, true, false, ...}
local function add(n) secret = secret + n; return "sum " .. secret end
for i = 1, 3 do t[i] = add(i) end
return t`

// luaHeaderSize is how much of the header is that of Lua 5.4.
const luaHeaderSize = 31

func ExampleLoad() {
	p, _ := compile.Source("return 1", "=example")
	data := string(chunk.Dump(p, true))
	_, err := chunk.Load(data[:len(data)-1], "@saved.luac")
	fmt.Println(err)
	// Output: saved.luac: bad binary format (truncated chunk)
}

func mustCompile(t testing.TB, source string) *bytecode.Proto {
	p, err := compile.Source(source, "@sample.lua")
	require.NoError(t, err)
	return p
}

func TestRoundTrip(t *testing.T) {
	p := mustCompile(t, sample)
	loaded, err := chunk.Load(string(chunk.Dump(p, false)), "=other")
	require.NoError(t, err)
	assert.Equal(t, p, loaded)
}

func TestStrip(t *testing.T) {
	p := mustCompile(t, sample)
	data := string(chunk.Dump(p, true))
	assert.NotContains(t, data, "secret")
	assert.NotContains(t, data, "sample")
	loaded, err := chunk.Load(data, "=other")
	require.NoError(t, err)
	assert.Equal(t, p.Code, loaded.Code)
	assert.Equal(t, "=?", loaded.Protos[0].Source)
	assert.Empty(t, loaded.Protos[0].Lines)
}

func TestEveryPrefixIsTruncated(t *testing.T) {
	data := string(chunk.Dump(mustCompile(t, sample), false))
	for size := range len(data) {
		_, err := chunk.Load(data[:size], data)
		require.EqualError(t, err, "binary string: bad binary format (truncated chunk)", size)
	}
}

func TestMalformedChunks(t *testing.T) {
	data := string(chunk.Dump(mustCompile(t, sample), false))
	header := data[:luaHeaderSize+len("luagfx\x01")]
	const source, shape = "\x00\x00", "\x00\x00\x00\x00\x02"
	for want, data := range map[string]string{
		"version mismatch":                       chunk.Signature + "\x53" + data[5:],
		"corrupted chunk":                        strings.Replace(data, "\r\n", "\n", 1),
		"compiled by another Lua implementation": data[:luaHeaderSize] + "\x01\x87=stdin\x80\x80",
		"compiled by another version of luagfx":  header[:len(header)-1] + "\x02",
		"truncated chunk":                        header + source + shape + "\xff\xff\xff\xff\x07",
		"integer overflow":                       header + source + shape + "\xff\xff\xff\xff\x08",
		"functions are nested too deeply":        header + source + strings.Repeat(shape+"\x00\x00\x00\x01", 10_000),
		"function at line 0: no code":            header + source + shape + "\x00\x00\x00\x00\x00\x00",
	} {
		_, err := chunk.Load(data, "=test")
		assert.ErrorContains(t, err, "test: bad binary format ("+want)
	}
}

func TestMeterStopsLargeInputs(t *testing.T) {
	errFull := errors.New("full")
	meter := func(bytes int) error {
		if bytes > 1<<20 {
			return errFull
		}
		return nil
	}
	for statements, want := range map[int]error{1000: nil, 20_000: errFull} {
		source := strings.Repeat("a = b ", statements)
		_, err := compile.SourceMetered(source, "=test", meter)
		assert.Equal(t, want, err)
		_, err = chunk.LoadMetered(string(chunk.Dump(mustCompile(t, source), false)), "=test", meter)
		assert.Equal(t, want, err)
	}
}

func TestDeepestSourceLoads(t *testing.T) {
	p := mustCompile(t, strings.Repeat("function f() ", 199)+strings.Repeat("end ", 199))
	_, err := chunk.Load(string(chunk.Dump(p, false)), "=test")
	assert.NoError(t, err)
}
