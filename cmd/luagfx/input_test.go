//go:build cgo && linux

package main

import (
	"encoding/binary"
	"io"
	"net"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// eventPrinter is a loop of the script's own, which prints each event, and the state after some.
const eventPrinter = `
	local window = require "window"
	local win = window.open { title = "probe", width = 200, height = 100 }
	local other <close> = arg[1] and window.open { title = "other", width = 10, height = 10 }
	print("open", win:scale(), win:size())
	local function show(kind, ...)
		if not kind then return false end
		print(kind, ...)
		if kind == "mouse_button" then print("held", ..., win:button((...)), win:mouse()) end
		if kind == "text" and ... == "c" then win:capture_mouse(true) print "captured" end
		return true
	end
	repeat
		local open, next_event = win:poll(), win:events()
		repeat until not show(next_event(win))
		os.execute "sleep 0.01"
	until not open
	print "ended"`

func TestInputFromARealServer(t *testing.T) {
	screen := startDisplay(t)
	cmd := screen.show(command(t, map[string]string{"a.lua": eventPrinter}, "run", "a.lua", "with another window"))
	await := follow(t, cmd)
	await("open 1.0 200 100")
	for _, step := range [][]string{
		{"mousemove 50 60 search --name probe windowfocus", "focus true"},
		{"mousedown 2", "mouse_button middle true 50.0 60.0", "held middle true 50.0 60.0"},
		{"mouseup 2 click 8 click 9", "mouse_button back true 50.0 60.0", "mouse_button forward false 50.0 60.0"},
		{"click 5 click 6 click 7", "wheel 0.0 -1.0", "wheel 1.0 0.0", "wheel -1.0 0.0"},
		{"key F5 key KP_Enter key Left", "key f5 true false", "key kp_enter true false", "key left false false"},
		{"key --delay 600 eacute", "text é"}, // xdotool maps a spare key for as long as the delay
		{"keydown w", "key w true false", "text w", "key w true true", "text w"},
		{"search --name other windowfocus", "focus false", "key w false false"}, // no key stays stuck
		{"keyup w search --name probe windowfocus", "focus true"},
		{"key c", "captured"},
		{"mousemove_relative 1 0 sleep 0.2 mousemove_relative 90 0", "mouse_move 141.0 60.0 90.0 0.0"},
		{"mousemove_relative 90 0", "mouse_move 231.0 60.0 90.0 0.0"}, // beyond the window's edge
	} {
		screen.act(t, step[0])
		for _, line := range step[1:] {
			await(line)
		}
	}
	screen.askToClose(t, "probe")
	await("close")
	await("ended")
	require.NoError(t, cmd.Wait())
}

// askToClose sends what a window manager's close button does, for which xdotool has no command.
func (d display) askToClose(t *testing.T, name string) {
	t.Helper()
	id, err := strconv.ParseUint(strings.TrimSpace(d.windowsNamed(t, name)), 10, 32)
	require.NoError(t, err)
	server, err := net.Dial("unix", "/tmp/.X11-unix/X"+strings.TrimPrefix(d.setting, "DISPLAY=:"))
	require.NoError(t, err)
	defer server.Close()
	send := func(words ...uint32) { require.NoError(t, binary.Write(server, binary.LittleEndian, words)) }
	receive := func(count uint32) []uint32 {
		words := make([]uint32, count)
		require.NoError(t, binary.Read(server, binary.LittleEndian, words))
		return words
	}
	const internAtom, sendEvent, clientMessage = 16, 25, 33
	atom := func(name string) uint32 { // the name fills whole words
		send(internAtom|uint32(2+len(name)/4)<<16, uint32(len(name)))
		_, err := io.WriteString(server, name)
		require.NoError(t, err)
		return receive(8)[2]
	}
	send('l'|11<<16, 0, 0) // little-endian, version 11, no authorization
	receive(receive(2)[1] >> 16)
	protocols, deleteWindow := atom("WM_PROTOCOLS"), atom("WM_DELETE_WINDOW")
	send(sendEvent|11<<16, uint32(id), 0, clientMessage|32<<8, uint32(id), protocols, deleteWindow, 0, 0, 0, 0)
	atom("WM_PROTOCOLS") // the reply shows that the event has gone out
}

func TestADenseDisplay(t *testing.T) {
	screen := startDisplay(t)
	setDensity := exec.CommandContext(t.Context(), "xprop", "-root", "-format", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 192")
	require.NoError(t, screen.show(setDensity).Run())
	const scene = `local app = require "app"
		app.run {
			width = 200, height = 100, clear = 0x3366ccff, mouse_button = print,
			resize = function(...) print(app.window():scale(), ...) end,
		}`

	cmd := screen.show(command(t, map[string]string{"a.lua": scene}, "run", "--watch", "a.lua"))
	await := follow(t, cmd)
	await("2.0 400 200")
	screen.awaitPixel(t, 399, 199, "3366cc")
	screen.act(t, "mousemove 390 190 click 1")
	await("left true 390.0 190.0")
	save(t, cmd, "a.lua", strings.Replace(scene, "200", "300", 1))
	await("2.0 600 200")
	interrupt(t, cmd)

	cmd = screen.show(command(t, nil, "run", "--size=200x100", "--frames=1", "-e", scene))
	require.Equal(t, outcome{0, "2.0\t200\t100\n", ""}, finish(t, cmd))
}
