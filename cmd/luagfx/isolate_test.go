package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnIsolatedScriptSeesOnlyItsFolder(t *testing.T) {
	cmd := command(t, map[string]string{
		"secret.txt":    "secret",
		"game/data.txt": "data",
		"game/util.lua": "return 7",
		"game/main.lua": `io.write(first, " ", require "util", " ", io.open("data.txt"):read "a", " ", arg[0], " ", ..., "\n")
			for _, path in ipairs { "secret.txt", "../secret.txt", "link.txt" } do assert(not io.open(path), path) end
			io.stderr:write "aside"
			os.exit(3)`,
	}, "run", "--isolate", "-e", "first = 1", "game", "word")
	_ = os.Symlink(filepath.Join(cmd.Dir, "secret.txt"), filepath.Join(cmd.Dir, "game", "link.txt")) // Windows may refuse
	assert.Equal(t, outcome{3, "1 7 data main.lua word\n", "aside"}, finish(t, cmd))
}

func TestIsolationFailsWithAReason(t *testing.T) {
	for want, args := range map[string][]string{
		`^luagfx: timed out after 3s\nstack traceback:\n\tscript:\d: in main chunk`: {"--isolate", "--timeout=3", "-e", "while true do end"},
		`^luagfx: script:1: broken\nstack traceback:`:                               {"--isolate", "-e", `error "broken"`},
		`^luagfx: not enough memory`:                                                {"--isolate", "--memory-limit=8M", "-e", `("x"):rep(1e7):len()`},
		`^luagfx: cannot open gone.lua`:                                             {"--isolate", "gone.lua"},
		`^luagfx: --timeout needs --isolate`:                                        {"--timeout=1s", "-e", ""},
		`^luagfx: --isolate cannot be used with --watch`:                            {"--isolate", "--watch", "main.lua"},
	} {
		got := finish(t, command(t, nil, append([]string{"run"}, args...)...))
		require.Regexp(t, want, got.stderr)
		assert.Equal(t, 1, got.status)
	}
}
