//go:build cgo && linux

package main

import (
	"archive/zip"
	"bytes"
	"flag"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/isolate"
)

var long = flag.Bool("long", false, "send 5,000 requests")

func TestMain(m *testing.M) {
	isolate.Main(nil)
	os.Exit(m.Run())
}

// scene draws a triangle over the middle of the picture, in a colour of the request's own.
func scene(c color.NRGBA) string {
	return fmt.Sprintf(`local app, bgfx = require "app", require "bgfx"
		assert(not seen) seen = true
		app.run { reset = "", frame = function()
			bgfx.create_uniform("u_color", "v4"):set { %d / 255, %d / 255, %d / 255, 1 }
			bgfx.set_vertex_buffer(bgfx.create_vertex_buffer(bgfx.memory_buffer("2f", { -1, -1, 1, -1, 0, 1 }), bgfx.vertex_layout { { "POSITION", 2, "FLOAT" } }))
			bgfx.set_state(bgfx.make_state { WRITE_MASK = "RGBA" })
			bgfx.submit(0, bgfx.create_program(bgfx.create_shader "in vec2 a_position; void main() { gl_Position = vec4(a_position, 0, 1); }",
				bgfx.create_shader "uniform vec4 u_color; out vec4 color; void main() { color = u_color; }"))
		end }`, c.R, c.G, c.B)
}

func zipped(t *testing.T, files fstest.MapFS) string {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	require.NoError(t, writer.AddFS(files))
	require.NoError(t, writer.Close())
	return archive.String()
}

func compute(groups int, shader string) string {
	return fmt.Sprintf(`local bgfx = require "bgfx" bgfx.init()
		bgfx.set_buffer(0, bgfx.create_dynamic_index_buffer(4, "drw"), "rw")
		bgfx.dispatch(0, bgfx.create_program(bgfx.create_shader [=[layout(local_size_x = 1) in;
			layout(std430, binding = 0) buffer Data { uint data[]; }; %s]=]), %d, %[2]d)
		for _ = 1, 3 do bgfx.frame() end`, shader, groups)
}

type failure struct {
	body, message string
	endless       bool
}

func failures(t *testing.T) []failure {
	return []failure{
		{body: `x = = 1`, message: "unexpected symbol"},
		{body: `print "before" error "broken"`, message: "before\nscript:1: broken\nstack traceback:"},
		{body: `local function f() return 1 + f() end f()`, message: "not enough memory"},
		{body: `local t = {} for i = 1, 1e9 do t[i] = ("x"):rep(1e6) end`, message: "not enough memory"},
		{body: `while true do print(("spam"):rep(100)) end`, message: "output is over the limit"},
		{body: `os.exit(3)`, message: "exit status 3"},
		{body: `os.execute "exit 0"`, message: "not allowed"},
		{body: `assert(io.open "main.go")`, message: "No such file"},
		{body: `local drawn = false`, message: "there is no picture"},
		{body: `local bgfx = require "bgfx" bgfx.init { width = 1100, height = 1000 } bgfx.frame()`, message: "over the limit of 1048576 pixels"},
		{body: `local bgfx = require "bgfx" bgfx.init() bgfx.create_texture2d(8192, 8192, false, 1, "RGBA8")`, message: "limit"},
		{body: compute(1, `void main() { undeclared = 1; }`), message: "undeclared"},
		{body: compute(1, `shared uint s[4]; void main() { s[data[0] + 400000000u] = 1u; barrier(); data[1] = s[data[2]]; }`), message: "crashed"},
		{body: zipped(t, fstest.MapFS{"other.lua": {}}), message: "cannot open main.lua"},
		{body: zipped(t, fstest.MapFS{"main.lua": {Data: make([]byte, 65<<20)}}), message: "over the limit"},
		{body: "PK\x03\x04 and no more", message: "not a valid zip"},
		{body: `while true do end`, endless: true},
		{body: `require("app").run {} keep = setmetatable({}, { __gc = function() while true do end end })`, endless: true},
		{body: compute(10000, `void main() { for (int i = 0; i < 60000; i++) data[1] = data[1] * 3u + uint(i); }`), endless: true},
	}
}

// residentMiB returns the memory of this process and of its children.
func residentMiB() (own, children int) {
	debug.FreeOSMemory()
	paths, _ := filepath.Glob("/proc/self/task/*/children")
	of := func(process string) (mib int) {
		var pages int
		counts, _ := os.ReadFile("/proc/" + process + "/statm")
		_, _ = fmt.Sscan(string(counts), new(int), &pages)
		return pages * os.Getpagesize() >> 20
	}
	for _, path := range paths {
		list, _ := os.ReadFile(path)
		for _, child := range strings.Fields(string(list)) {
			children += of(child)
		}
	}
	return of("self"), children
}

// Every tenth request fails. Those that would never end go to a server with a short time-out, on the same pool.
func TestSoak(t *testing.T) {
	options := limits
	options.Processes, options.Env = 2, []string{"LIBGL_ALWAYS_SOFTWARE=1", "GALLIUM_DRIVER=llvmpipe"}
	pool, err := isolate.NewPool(options)
	require.NoError(t, err)
	defer pool.Close()
	patient, hasty := httptest.NewServer(routes(pool, 5*time.Minute)), httptest.NewServer(routes(pool, 400*time.Millisecond))
	defer patient.Close()
	defer hasty.Close()
	post := func(server *httptest.Server, body string) (status int, reply []byte) {
		response, err := server.Client().Post(server.URL+"/?size=32", "", strings.NewReader(body))
		if !assert.NoError(t, err) {
			return 0, nil
		}
		defer response.Body.Close()
		reply, _ = io.ReadAll(response.Body)
		return response.StatusCode, reply
	}
	bad := failures(t)
	send := func(i int) {
		want, failing := color.NRGBA{uint8(i), uint8(i >> 8), 200, 255}, bad[i/10%len(bad)]
		switch body := scene(want); {
		case i%10 == 0 && failing.endless:
			status, reply := post(hasty, failing.body)
			assert.Equal(t, http.StatusGatewayTimeout, status, "%s", reply)
		case i%10 == 0:
			status, reply := post(patient, failing.body)
			assert.Equal(t, 4, status/100, failing.message)
			assert.Contains(t, string(reply), failing.message)
		case i%10 == 5:
			body = zipped(t, fstest.MapFS{"main.lua": {Data: []byte(`require "scene"`)}, "scene.lua": {Data: []byte(body)}})
			fallthrough
		default:
			_, reply := post(patient, body)
			if picture, err := png.Decode(bytes.NewReader(reply)); assert.NoError(t, err, "%s", reply) {
				assert.Equal(t, want, color.NRGBAModel.Convert(picture.At(16, 16)))
			}
		}
	}

	rounds, each := 1, 10*len(bad)
	if *long {
		rounds, each = 10, 500
	}
	var hosts, children []int
	for round := 0; round < rounds && !t.Failed(); round++ {
		var clients sync.WaitGroup
		for client := range 3 {
			clients.Go(func() {
				for i := client; i < each; i += 3 {
					send(round*each + i)
				}
			})
		}
		clients.Wait()
		own, theirs := residentMiB()
		hosts, children = append(hosts, own), append(children, theirs)
		t.Logf("after %d requests: the server has %d MiB, its children %d", (round+1)*each, own, theirs)
	}
	assert.Less(t, slices.Max(hosts), hosts[0]+16)
	assert.Less(t, slices.Max(children), 512, "each is replaced if it keeps a third of its 512 MiB")
}
