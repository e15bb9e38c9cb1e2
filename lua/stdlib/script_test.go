package stdlib_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

// newState opens the libraries with no input, and both outputs in one buffer, unless opts says otherwise.
func newState(t testing.TB, opts stdlib.Options) (*lua.State, *bytes.Buffer) {
	output := new(bytes.Buffer)
	if opts.Stdin == nil {
		opts.Stdin = strings.NewReader("")
	}
	if opts.Stdout == nil {
		opts.Stdout = output
	}
	if opts.Stderr == nil {
		opts.Stderr = output
	}
	L := lua.New()
	stdlib.Open(L, opts)
	t.Cleanup(L.Close)
	return L, output
}

func run(t testing.TB, L *lua.State, source string, args ...lua.Value) lua.Args {
	t.Helper()
	results, err := L.Run(source, "=test", args...)
	requireSuccess(t, err)
	return results
}

func requireSuccess(t testing.TB, err error) {
	t.Helper()
	var failure *lua.Error
	if errors.As(err, &failure) {
		t.Fatal(failure.Message + "\n" + failure.Traceback)
	}
	require.NoError(t, err)
}

// TestScripts runs each script in testdata, which must end with return "done": as it
// is, and with the tracer stepping and the stack moving at every safe point.
func TestScripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.lua")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		for mode, stress := range map[string]bool{"plain": false, "stress": true} {
			t.Run(filepath.Base(path)+"/"+mode, func(t *testing.T) {
				t.Parallel()
				L, _ := newState(t, stdlib.Options{Modules: []fs.FS{os.DirFS("testdata/support")}})
				L.SetGlobal("FOLDER", lua.String(t.TempDir()))
				script, err := stdlib.LoadFile(L, path)
				require.NoError(t, err)
				L.SetTracerStress(stress)
				results, err := L.Call(script)
				requireSuccess(t, err)
				require.Equal(t, "done", lua.Args(results).Get(1).String(), "the script did not reach its end")
			})
		}
	}
}
