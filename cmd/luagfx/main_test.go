package main

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The tests run their own binary as the command.
const asCommand = "LUAGFX_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

// command has no display, and works in a folder of its own that holds the given files.
func command(t *testing.T, files map[string]string, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, self, args...)
	cmd.Dir = t.TempDir()
	for _, setting := range os.Environ() {
		if !strings.HasPrefix(setting, "LUA_") && !strings.HasPrefix(setting, "DISPLAY=") {
			cmd.Env = append(cmd.Env, setting)
		}
	}
	cmd.Env = append(cmd.Env, asCommand+"=1", "GORACE=atexit_sleep_ms=0")
	for name, contents := range files {
		path := filepath.Join(cmd.Dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(contents), 0o600))
	}
	return cmd
}

type outcome struct {
	status         int
	stdout, stderr string
}

func finish(t *testing.T, cmd *exec.Cmd) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		require.NoError(t, err)
	}
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// follow starts a command, and returns a function that waits until it prints a line.
func follow(t *testing.T, cmd *exec.Cmd) (await func(line string)) {
	t.Helper()
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	cmd.Stderr = os.Stderr
	require.NoError(t, cmd.Start())
	lines := bufio.NewScanner(stdout)
	return func(want string) {
		t.Helper()
		var seen []string
		for lines.Scan() {
			if seen = append(seen, strings.ReplaceAll(lines.Text(), "\t", " ")); seen[len(seen)-1] == want {
				return
			}
		}
		t.Fatalf("the command ended without printing %q, after %q", want, seen)
	}
}

func TestRunStandsInForLua(t *testing.T) {
	files := map[string]string{
		"game/args.lua":   "\uFEFF#!/usr/bin/env -S luagfx run\r\nprint(arg[-1], arg[0], #arg, x, ...)\r\n",
		"game/needs.lua":  "print((require 'near'), (require 'far'))",
		"path.lua":        `print(package.path:gsub("\\", "/"):match "([^;]+);([^;]+)")`,
		"dates.lua":       `print(os.date("%R %Z", 1720008000), os.date("%R %Z", 1704110400), os.time { year = 2024, month = 7, day = 3 })`,
		"game/near.lua":   "return 'near'",
		"library/far.lua": "return 'far'",
	}
	const finalizer = "x = setmetatable({}, {__gc = function() io.write 'gc' end}) io.write 'out ' "
	for name, test := range map[string]struct {
		args       []string
		env, stdin string
		want       outcome
	}{
		"arguments": {
			args: []string{"-e", "x = {1, 2}", "-e", "x = #x", "game/args.lua", "--frames", "-e", "--", ""},
			want: outcome{0, "x = #x\tgame/args.lua\t4\t2\t--frames\t-e\t--\t\n", ""},
		},
		"comment":           {args: []string{"-e", "-- a comment", "-e", "", "-e--[[ ]] print(1)"}, want: outcome{0, "1\n", ""}},
		"not UTF-8":         {args: []string{"-e", "x = '\xe9'", "game/args.lua", "\xff"}, want: outcome{0, "x = '\xe9'\tgame/args.lua\t1\t\xe9\t\xff\n", ""}},
		"own folder first":  {args: []string{"path.lua"}, want: outcome{0, "./?.lua\t./?/init.lua\n", ""}},
		"TZ with rules":     {args: []string{"dates.lua"}, env: "TZ=EST5EDT,M3.2.0,M11.1.0", want: outcome{0, "08:00 EDT\t07:00 EST\t1720022400\n", ""}},
		"TZ in the south":   {args: []string{"dates.lua"}, env: "TZ=NZST-12NZDT,M9.5.0,M4.1.0/3", want: outcome{0, "00:00 NZST\t01:00 NZDT\t1719964800\n", ""}},
		"TZ with an offset": {args: []string{"dates.lua"}, env: "TZ=<+0545>-5:45", want: outcome{0, "17:45 +0545\t17:45 +0545\t1719987300\n", ""}},
		"after --":          {args: []string{"--", "game/args.lua", "a"}, want: outcome{0, "--\tgame/args.lua\t1\tnil\ta\n", ""}},
		"LUA_PATH":          {args: []string{"game/needs.lua"}, env: "LUA_PATH=library/?.lua", want: outcome{0, "near\tfar\n", ""}},
		"LUA_INIT":          {args: []string{"-e", "print(x)"}, env: "LUA_INIT=x = 7", want: outcome{0, "7\n", ""}},
		"standard input":    {args: []string{"-", "a"}, stdin: "print(...)", want: outcome{0, "a\n", ""}},
		"piped":             {stdin: "x = = 1", want: outcome{1, "", "luagfx: stdin:1: unexpected symbol near '='\n"}},
		"warnings":          {args: []string{"-W", "-e", "warn('a', 'b')"}, want: outcome{0, "", "Lua warning: ab\n"}},
		"libraries in order": {
			args: []string{"-e", "package.path = 'library/?.lua'", "-lfar", "-l", "m=math3d", "-e", "warn 'a' print(far, type(m.mul))", "-W"},
			want: outcome{0, "far\tfunction\n", ""},
		},
		"-E and LUA_INIT": {args: []string{"-E", "-e", "print(x)"}, env: "LUA_INIT=x = 7", want: outcome{0, "nil\n", ""}},
		"-E and LUA_PATH": {args: []string{"-E", "path.lua"}, env: "LUA_PATH=library/?.lua", want: outcome{0, "./?.lua\t./?/init.lua\n", ""}},
		"no warnings":     {args: []string{"-e", "warn('a')"}},
		"the end":         {args: []string{"-e", finalizer}, want: outcome{0, "out gc", ""}},
		"os.exit":         {args: []string{"-e", finalizer + "os.exit(3)"}, want: outcome{3, "out ", ""}},
		"closing exit":    {args: []string{"-e", finalizer + "os.exit(false, true)"}, want: outcome{1, "out gc", ""}},
		"memory limit": {
			args: []string{"--memory-limit", "8M", "-e", "print(pcall(string.rep, 'x', 1 << 24))"},
			want: outcome{0, "false\tnot enough memory\n", ""},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if runtime.GOOS == "windows" && name == "not UTF-8" {
				t.Skip("arguments are UTF-16")
			}
			cmd := command(t, files, append([]string{"run"}, test.args...)...)
			cmd.Stdin = strings.NewReader(test.stdin)
			if test.env != "" {
				cmd.Env = append(cmd.Env, test.env)
			}
			assert.Equal(t, test.want, finish(t, cmd))
		})
	}
}

func TestThePromptOnAPipe(t *testing.T) {
	cmd := command(t, nil, "run", "-e", "x = 1", "-i")
	cmd.Stdin = strings.NewReader("x + 1, nil\nfunction f()\nreturn io.read()\nend\nf()\nread\nerror 'boom'\nx = = 1\n_PROMPT = '$'\nx --\nif x then")
	got := finish(t, cmd)
	_, session, _ := strings.Cut(got.stdout, "\n")
	assert.Equal(t, "> 2\tnil\n> >> >> > read\n> > > $1\n$>> $\n", session)
	assert.Regexp(t, `(?s)^luagfx: stdin:1: boom\nstack traceback:.*unexpected symbol near '='.*'end' expected near <eof>\n$`, got.stderr)
	assert.Zero(t, got.status)
}

func TestErrorsHaveATraceback(t *testing.T) {
	script := "local function fail()\n\terror 'boom'\nend\nrequire('app').run { frame = fail }"
	got := finish(t, command(t, map[string]string{"a.lua": script}, "run", "--renderer", "noop", "a.lua"))
	assert.Equal(t, 1, got.status)
	assert.True(t, strings.HasPrefix(got.stderr, "luagfx: a.lua:2: boom\nstack traceback:\n"), got.stderr)
	assert.Contains(t, got.stderr, "a.lua:4: in main chunk")
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct {
		line   string
		status int
		want   string
	}{
		{"run absent.lua", 1, "cannot open absent.lua"},
		{"view absent.obj --headless", 1, "absent.obj"},
		{"sample cube", 1, `no sample "cube"; the samples are bloom, buffers, cubes`},
		{"sample cubes", 1, "use --headless"},
		{"run scene.lua --headless", 1, "put it before the script"},
		{"run --screenshot a.png -e x=1", 1, "never called bgfx.frame"},
		{"sample cubes --size 640", 2, "--size: expected a size such as 1280x720"},
		{"sample cubes --size 99999x1", 2, "each part from 1 to 16384"},
		{"sample cubes --frames 0", 2, "--frames: expected a whole number from 1 up"},
		{"sample cubes --renderer vulkan", 2, "expected gl or noop"},
		{"sample cubes --memory-limit 5X", 2, "such as 512M"},
		{"sample cubes --screenshot a.jpg", 2, "ends in .png"},
		{"sample cubes --screenshot absent/a.png", 2, `no folder "absent"`},
		{"sample cubes --screenshot a.png --renderer noop", 2, "draws none"},
		{"sample cubes --profile --headless", 2, "expected the file to write"},
		{"sample cubes --record a.mp4", 2, "ends in .gif, or a folder"},
		{"sample cubes --record --headless", 2, "ends in .gif, or a folder"},
		{"sample cubes --record a.gif --renderer noop", 2, "draws none"},
		{"run --record a.gif -e x=1", 1, "never called bgfx.frame"},
		{"run .", 1, "cannot open main.lua"},
		{"smaple", 2, `did you mean "sample"`},
	} {
		if (test.want == "use --headless" || test.want == "put it before the script") && (runtime.GOOS == "windows" || runtime.GOOS == "darwin") {
			continue // there is always a display
		}
		got := finish(t, command(t, map[string]string{"scene.lua": "require('app').run {}"}, strings.Fields(test.line)...))
		assert.Equal(t, test.status, got.status, test.line)
		assert.Contains(t, got.stderr, test.want, test.line)
		assert.NotContains(t, got.stderr, "goroutine", test.line)
	}
}

func TestListingAndHelp(t *testing.T) {
	for line, want := range map[string]string{
		"sample": `(?m)^cubes +A field`, "": `Usage: luagfx`, "run --help": `(?s)run \[flags\] <script>.*--screenshot=FILE.png`, "--version": `^luagfx \S+( \(interpreter only: .+\))?\n$`,
	} {
		got := finish(t, command(t, nil, strings.Fields(line)...))
		assert.Zero(t, got.status, line)
		assert.Regexp(t, want, got.stdout)
	}
}

func TestGoCollectsRarelyOnASmallHeap(t *testing.T) {
	cmd := command(t, nil, "run", "-e", "for i = 1, 400 do local _ = string.rep('x', 1 << 20) .. i end")
	cmd.Env = append(cmd.Env, "GODEBUG=gctrace=1", "GOGC=", "GOMEMLIMIT=")
	collections := strings.Count(finish(t, cmd).stderr, " MB goal")
	assert.Positive(t, collections)
	assert.Less(t, collections, 40, "Go's default pace makes over a hundred")
}

func TestCtrlCReleasesEverything(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent Ctrl-C")
	}
	cmd := command(t, nil, "run", "--renderer", "noop", "-e", `
		local bgfx = require "bgfx"
		keep = setmetatable({}, { __gc = function() print("in flight", bgfx.buffer_stats().in_flight) end })
		require("app").run { frame = function(time)
			bgfx.create_index_buffer(bgfx.memory_buffer(6)):destroy()
			if time == 0 then print "running" end
		end }`)
	await := follow(t, cmd)
	await("running")
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	await("in flight 0")
	require.EqualError(t, cmd.Wait(), "exit status 130")
}
