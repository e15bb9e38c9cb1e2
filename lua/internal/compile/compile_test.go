package compile_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/chunk"
	"github.com/luagfx/luagfx/lua/internal/compile"
	"github.com/luagfx/luagfx/lua/internal/syntax"
)

var update = flag.Bool("update", false, "rewrite the golden listings")

func ExampleSource() {
	main, _ := compile.Source("return function(x) return x * 2 end", "=example")
	fmt.Print(main.Protos[0].Listing())
	// Output:
	// function main: lines 1-1, 1 params, 2 registers
	//    0 [1]   MulK          r1 r0 2 D=0
	//    1 [1]   Return1       r1
	//    2 [1]   Return0
	//      local x: 0-3
}

// samples returns the sources in testdata by path.
func samples(t testing.TB) map[string]string {
	paths, err := filepath.Glob("testdata/*.lua")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	sources := map[string]string{}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		sources[path] = string(source)
	}
	return sources
}

func compileVerified(t *testing.T, source string) *bytecode.Proto {
	t.Helper()
	p, err := compile.Source(source, "=test")
	require.NoError(t, err)
	require.NoError(t, chunk.Verify(p))
	return p
}

func TestListings(t *testing.T) {
	for path, source := range samples(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			listing, golden := compileVerified(t, source).Listing(), strings.TrimSuffix(path, ".lua")+".txt"
			if *update {
				require.NoError(t, os.WriteFile(golden, []byte(listing), 0o644))
			}
			want, err := os.ReadFile(golden)
			require.NoError(t, err)
			assert.Equal(t, string(want), listing)
			for _, newline := range []string{"\r\n", "\r"} {
				assert.Equal(t, listing, compileVerified(t, strings.ReplaceAll(source, "\n", newline)).Listing())
			}
		})
	}
}

func TestRegisterLimit(t *testing.T) {
	assert.Equal(t, bytecode.MaxRegisters, compileVerified(t, "f(1"+strings.Repeat(",1", 253)+")").FrameSize)
	_, err := compile.Source("\nf(1"+strings.Repeat(",1", 254)+",last)", "=test")
	assert.EqualError(t, err, "test:2: function or expression needs too many registers near 'last'")
}

// Length must cost neither Go stack, of which this test allows little, nor quadratic time.
func TestLongSources(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	for name, c := range map[string]struct{ start, each, end string }{
		"sum":         {"return a", "+#", ""},
		"comparisons": {"return a", "<#", ""},
		"or":          {"local a; a = a", " or a.k# and #", ""},
		"and":         {"while a", " and a ~= #", " do end"},
		"suffixes":    {"a", ".k#:m#()[#]", "()"},
		"constructor": {"return {", "#.5, k# = '#',", "}"},
		"elseif":      {"while a do if a then", " elseif a == # then a = nil", " end end"},
		"gotos":       {"", "goto l# ::l#:: f() ", ""},
		"one label":   {"", "if a then goto done end ", "::done::"},
		"functions":   {"", "function f#() end ", ""},
	} {
		t.Run(name, func(t *testing.T) {
			const count = 40_000
			source := []byte(c.start)
			for i := range count {
				source = append(source, strings.ReplaceAll(c.each, "#", fmt.Sprint(i))...)
			}
			assert.GreaterOrEqual(t, len(compileVerified(t, string(source)+c.end).Code), count)
		})
	}
}

// FuzzSource checks that any text gives a syntax error or code that survives a dump.
func FuzzSource(f *testing.F) {
	for _, source := range samples(f) {
		f.Add(source)
		for line := range strings.Lines(source) {
			f.Add(line)
		}
	}
	f.Add(`x = "\x41\u{20AC}\z  \65" .. [==[a]==] .. 0x1.8p1 --[[ ]]`)
	f.Fuzz(func(t *testing.T, source string) {
		p, err := compile.Source(source, "=fuzz")
		if err != nil {
			require.ErrorAs(t, err, new(*syntax.Error))
			return
		}
		loaded, err := chunk.Load(string(chunk.Dump(p, false)), "=fuzz")
		require.NoError(t, err)
		require.Equal(t, p.Listing(), loaded.Listing())
	})
}
