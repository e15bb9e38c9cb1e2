//go:build cgo

package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// llvmpipe does not check an index into shared memory, and runs the shader on threads of its own.
func TestADriversDeathNamesTheShader(t *testing.T) {
	cmd := command(t, map[string]string{
		"stray.comp": `layout(local_size_x = 1) in; layout(std430, binding = 0) buffer Data { uint data[]; }; shared uint s[4];
			void main() { s[data[0] + 400000000u] = 1u; barrier(); data[1] = s[data[2]]; }`,
		"main.lua": `local app, bgfx = require "app", require "bgfx"
			bgfx.init()
			bgfx.set_buffer(0, bgfx.create_dynamic_index_buffer(4, "drw"), "rw")
			bgfx.dispatch(0, app.program "stray.comp")
			for _ = 1, 3 do bgfx.frame() end`,
	}, "run", "--headless", "main.lua")
	cmd.Env = append(cmd.Env, "LIBGL_ALWAYS_SOFTWARE=1", "GALLIUM_DRIVER=llvmpipe")
	got := finish(t, cmd)
	assert.Equal(t, 1, got.status)
	assert.Contains(t, got.stderr, `running the compute shader "stray.comp"`)
	assert.Equal(t, 3, strings.Count(got.stderr, "\n"), got.stderr)
}

func TestHeadlessOnEGL14(t *testing.T) {
	cmd := command(t, nil, "sample", "cubes", "--headless", "--size=16x16", "--frames=1")
	cmd.Env = append(cmd.Env, "LIBGL_ALWAYS_SOFTWARE=1", "GALLIUM_DRIVER=softpipe")
	assert.Equal(t, outcome{}, finish(t, cmd))
}

func TestADisplayWithoutGLX(t *testing.T) {
	screen := startDisplay(t, "-extension", "GLX")
	assert.Equal(t, outcome{}, finish(t, screen.show(command(t, nil, "sample", "cubes", "--size=16x16", "--frames=1"))))

	cmd := screen.show(command(t, nil, "sample", "cubes"))
	cmd.Env = append(cmd.Env, "__EGL_VENDOR_LIBRARY_FILENAMES=none")
	got := finish(t, cmd)
	assert.Equal(t, 1, got.status)
	assert.Regexp(t, "^luagfx: .*no GLX extension.*--headless", got.stderr)
}
