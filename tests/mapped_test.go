//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/membuf"
)

// mappedFile is an anchor: its finalizer unmaps the file.
type mappedFile struct {
	memory              *membuf.Host
	finalized, unmapped bool
}

var mappedFileClass = lua.NewClass[mappedFile]("MappedFile").Define(lua.Spec[mappedFile]{
	Finalize: func(_ *lua.State, file *mappedFile, _ lua.Value) {
		file.finalized = true
		file.memory.Revoke()
	},
})

// mapGreenTriangle maps a file of three vertices, read-only, and gives scripts
// the globals pointer and anchor.
func mapGreenTriangle(t *testing.T, L *lua.State) *mappedFile {
	t.Helper()
	const green = 0xff00ff00
	vertices := make([]byte, 48)
	require.NoError(t, layout.MustParse("fffd").Pack(vertices, -1, -1, 0, green, 3, -1, 0, green, -1, 3, 0, green))
	path := filepath.Join(t.TempDir(), "triangle.bin")
	require.NoError(t, os.WriteFile(path, vertices, 0o600))
	opened, err := os.Open(path)
	require.NoError(t, err)
	defer opened.Close()
	mapping, err := unix.Mmap(int(opened.Fd()), 0, len(vertices), unix.PROT_READ, unix.MAP_SHARED)
	require.NoError(t, err)

	file, anchor := mappedFileClass.New(L)
	memory, pointer, err := buffer.Lend(L, membuf.HostMemory{Bytes: mapping, ReadOnly: true, Free: func() {
		file.unmapped = true
		assert.NoError(t, unix.Munmap(mapping))
	}})
	require.NoError(t, err)
	file.memory = memory
	L.SetGlobal("pointer", pointer)
	L.SetGlobal("anchor", anchor)
	return file
}

func TestMappedFile(t *testing.T) {
	for _, renderer := range renderers {
		// handOver draws the mapped triangle and drops every reference but the pointer.
		handOver := func(t *testing.T) (*luagfx.Engine, *mappedFile, func(source string)) {
			engine := newEngine(t, luagfx.Config{Renderer: renderer.driver})
			run := func(source string) {
				t.Helper()
				_, err := engine.RunString("mapped", source)
				requireRan(t, err)
			}
			engine.State().SetGlobal("RENDERER", lua.String(renderer.global))
			run(`bgfx, scene = require "bgfx", dofile "lua/buffers/scene.lua" scene.init()`)
			file := mapGreenTriangle(t, engine.State())
			run(`local vertices = bgfx.memory_buffer(pointer, 48, anchor)
				scene.refused("read%-only", vertices.fill, vertices, 0)
				scene.draw(scene.upload(vertices))
				anchor = nil`)
			run(`scene.collect()`)
			require.False(t, file.finalized, "the anchor was finalized in flight")
			return engine, file, run
		}

		t.Run("collected/"+renderer.name, func(t *testing.T) {
			_, file, run := handOver(t)
			run(`scene.shows "00ff00" scene.collect()`)
			require.True(t, file.unmapped)
			run(`scene.refused("revoked", bgfx.memory_buffer, pointer, 48)
				scene.refused("revoked", bgfx.memory_buffer, pointer, 48, {})`)
		})

		t.Run("revoked in flight/"+renderer.name, func(t *testing.T) {
			_, file, run := handOver(t)
			file.memory.Revoke()
			require.False(t, file.unmapped)
			run(`scene.shows "00ff00"`)
			require.True(t, file.unmapped)
		})

		t.Run("engine closed in flight/"+renderer.name, func(t *testing.T) {
			engine, file, _ := handOver(t)
			require.NoError(t, engine.Close())
			require.True(t, file.finalized && file.unmapped)
		})
	}
}
