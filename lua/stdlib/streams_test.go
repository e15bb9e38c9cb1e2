package stdlib_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

func TestOutputKeepsItsOrder(t *testing.T) {
	for _, buffered := range []bool{false, true} {
		L, output := newState(t, stdlib.Options{BufferStdout: buffered})
		run(t, L, `
			io.write(1) io.stderr:write(2) io.write(3) print(4, "a") io.write(5)
			warn("unheard") warn("@on") warn("@six", "!") warn("@off") warn("unheard")
			io.write(7) os.execute("echo 8") io.stderr:setvbuf("full") io.stderr:write(9) print()`)
		assert.Equal(t, "1234\ta\n5Lua warning: @six!\n78\n9\n", strings.ReplaceAll(output.String(), "\r", ""))
	}
}

func TestOutputIsNotHeldBackByDefault(t *testing.T) {
	L, output := newState(t, stdlib.Options{})
	run(t, L, `
		pcall(io.write, "a", {})
		pcall(print, "b", setmetatable({}, { __tostring = error }))`)
	assert.Equal(t, "ab", output.String())
}

func TestBufferedOutputIsNeverLost(t *testing.T) {
	for name, finish := range map[string]func(*testing.T, *lua.State){
		"Flush": func(t *testing.T, L *lua.State) { require.NoError(t, stdlib.Flush(L)) },
		"Close": func(_ *testing.T, L *lua.State) { L.Close() },
		"Close after an error": func(t *testing.T, L *lua.State) {
			_, err := L.Run("error('x')", "=test")
			require.Error(t, err)
			L.Close()
		},
		"os.exit": func(t *testing.T, L *lua.State) {
			_, err := L.Run("os.exit()", "=test")
			require.ErrorAs(t, err, new(*lua.ExitError))
		},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "file")
			L, output := newState(t, stdlib.Options{BufferStdout: true})
			run(t, L, `io.write("out") file = io.open(..., "w"):write("file")`, lua.String(path))
			require.Empty(t, output.String())
			finish(t, L)
			contents, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Equal(t, "out file", output.String()+" "+string(contents))
		})
	}
}

func TestFinalizersCanWriteWhileTheStateCloses(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	L, output := newState(t, stdlib.Options{BufferStdout: true})
	run(t, L, `
		local path = ...
		last = setmetatable({}, { __gc = function() io.write("out") io.open(path, "w"):write("file") end })`, lua.String(path))
	L.Close()
	contents, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "out file", output.String()+" "+string(contents))
}

func TestExit(t *testing.T) {
	for arguments, want := range map[string]lua.ExitError{
		"": {}, "true": {}, "false": {Code: 1}, "3": {Code: 3}, "4, true": {Code: 4, Close: true},
	} {
		L, output := newState(t, stdlib.Options{})
		_, err := L.Run("pcall(load, function() os.exit("+arguments+") end) print('went on')", "=test")
		var exit *lua.ExitError
		require.ErrorAs(t, err, &exit)
		assert.Equal(t, want, *exit)
		assert.Empty(t, output.String())
	}
}

func TestInputMayArriveInPieces(t *testing.T) {
	input := iotest.DataErrReader(iotest.OneByteReader(strings.NewReader("line\n 12.5 abcreturn 7")))
	L, output := newState(t, stdlib.Options{Stdin: input, BufferStdout: true})
	L.SetContext(t.Context())
	run(t, L, `io.write("prompt ") line = io.read()`)
	assert.Equal(t, "prompt ", output.String())
	run(t, L, `print(line, io.read("n", 4)) print(dofile(), io.read(), io.stdin:seek())`)
	assert.Equal(t, "prompt line\t12.5\t abc\n7\tnil\tnil\tIllegal seek\t29\n", output.String())
}

func TestStreamFailuresReachTheScript(t *testing.T) {
	reader, writer := io.Pipe()
	require.NoError(t, reader.Close())
	L, _ := newState(t, stdlib.Options{Stdin: iotest.ErrReader(iotest.ErrTimeout), Stdout: writer})
	assert.Equal(t, io.ErrClosedPipe.Error(), run(t, L, `return io.write("x")`).String(2))
	assert.Equal(t, iotest.ErrTimeout.Error(), run(t, L, `return io.read("a")`).String(2))
	run(t, L, `io.stdout:setvbuf("full") assert(io.write("x"))`)
	assert.ErrorIs(t, stdlib.Flush(L), io.ErrClosedPipe)
}

func TestDebugPrompt(t *testing.T) {
	L, output := newState(t, stdlib.Options{Stdin: strings.NewReader("print(1)\nerror('x')\ncont\nrest")})
	run(t, L, `debug.debug() print(io.read())`)
	assert.Equal(t, "lua_debug> 1\nlua_debug> (debug command):1: x\nlua_debug> rest\n", output.String())
}

func TestWritesLargerThanTheBuffer(t *testing.T) {
	L, output := newState(t, stdlib.Options{BufferStdout: true})
	run(t, L, `io.write("<", ("ab"):rep(20000)) print(">")`)
	assert.Equal(t, "<"+strings.Repeat("ab", 20000)+">\n", output.String())
}
