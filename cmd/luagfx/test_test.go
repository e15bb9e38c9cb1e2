package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const testPrelude = `local app, bgfx, test = require "app", require "bgfx", require "test" `

func TestTestFindsFilesAndIsolatesCases(t *testing.T) {
	files := map[string]string{
		"a_test.lua": testPrelude + `
			local function fresh() assert(not seen and not pcall(bgfx.frame)) seen = math.random(1 << 40) bgfx.init() print(seen) end
			test.case("one", fresh)
			test.case("two", function() error "boom" end)
			test.case("three", fresh)`,
		"deep/er/plain_test.lua": "\uFEFFassert(require 'near' == 1)\r\nos.exit(true)",
		"deep/er/near.lua":       "return 1",
		".hidden/x_test.lua":     "error()",
		"deep/._plain_test.lua":  "error()",
		"empty/other.lua":        "",
	}
	got := finish(t, command(t, files, "test", "--renderer=noop"))
	assert.Equal(t, 1, got.status)
	random, _, _ := strings.Cut(got.stdout, "\n")
	assert.Regexp(t, `^\d+\nok    a_test.lua: one\nFAIL  a_test.lua: two\n +a_test.lua:4: boom\n +stack traceback:\n(  .*\n)+`+
		random+`\nok    a_test.lua: three\nok    deep.er.plain_test.lua\n3 passed, 1 failed\n$`, got.stdout)

	for line, want := range map[string]outcome{
		"deep deep/er/plain_test.lua": {0, "1 passed, 0 failed\n", ""},
		"empty/other.lua":             {0, "1 passed, 0 failed\n", ""},
		"--run one|three":             {0, "2 passed, 0 failed\n", ""},
		"--run absent":                {1, "0 passed, 0 failed\n", "no tests found"},
		"empty":                       {1, "", "no tests found"},
		"deep absent":                 {1, "", "absent"},
		"--run (":                     {2, "", "missing closing )"},
		"--timeout 0s":                {2, "", "above 0"},
		"--update":                    {2, "", "draws none"},
	} {
		got := finish(t, command(t, files, strings.Fields("test --renderer=noop "+line)...))
		assert.Equal(t, want.status, got.status, line)
		assert.Contains(t, got.stdout, want.stdout, line)
		assert.Contains(t, got.stderr, want.stderr, line)
	}
}

func TestTestModule(t *testing.T) {
	got := runIn(t, "../../lua/modules/test/testdata", "test", "--renderer=noop")
	assert.Zero(t, got.status, got.stdout+got.stderr)
}

func TestNoFailureGoesUnseen(t *testing.T) {
	for source, want := range map[string]string{
		"x = = 1":                    "a_test.lua:1: unexpected symbol",
		"error {}":                   "table",
		"os.exit(3)":                 "os.exit(3) cut the test short",
		"test.case('a', os.exit)":    "os.exit(0) cut the test short",
		"app.run {}":                 "did not end within 500ms",
		"test.play(print)":           "the scene never ran",
		"test.pixel(0, 0)":           "every test was skipped",
		"test.golden '../a'":         "leads outside",
		"local s = ('x'):rep(1<<26)": "not enough memory",

		"test.case('a', print) test.case(io.open 'ran' and 'b' or 'c', print) io.open('ran', 'w')": "did not declare this case again",
		"test.play(os.exit) test.frames()":                                                                  "os.exit(0) cut the test short",
		"keep = setmetatable({}, { __gc = function() while true do end end })":                              "did not end within",
		"test.case('a', print) test.case('a', print)":                                                       `already a case "a"`,
		"test.case('a', function() test.case('b', error) end)":                                              "inside a case",
		"keep = setmetatable({}, { __gc = function() error 'late' end })":                                   "error in __gc (a_test.lua:1: late)",
		"test.play(app.run, { shutdown = function() error 'at the end' end }) test.frames()":                "a_test.lua:1: at the end",
		"test.play(function() bgfx.init() coroutine.wrap(function() bgfx.frame() end)() end) test.frames()": "cannot pause",
	} {
		timeout := "--timeout=1m"
		if strings.HasPrefix(want, "did not end") {
			timeout = "--timeout=500ms"
		}
		got := finish(t, command(t, map[string]string{"a_test.lua": testPrelude + source},
			"test", "--renderer=noop", timeout, "--size=8x8", "--memory-limit=16M"))
		assert.Equal(t, 1, got.status, source)
		assert.Contains(t, got.stdout+got.stderr, want, source)
	}
}
