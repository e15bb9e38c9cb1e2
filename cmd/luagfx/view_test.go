//go:build cgo && linux

package main

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

// redSquare is a glTF file of an unlit square that faces +z and has no back.
func redSquare(t *testing.T) string {
	t.Helper()
	corners, err := binary.Append(nil, binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0})
	require.NoError(t, err)
	return fmt.Sprintf(`{"asset":{"version":"2.0"},"buffers":[{"byteLength":48,"uri":"data:;base64,%s"}],
		"bufferViews":[{"byteLength":48}],"accessors":[{"bufferView":0,"type":"VEC3","componentType":5126,"count":4}],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0},"mode":5,"material":0}]}],
		"materials":[{"pbrMetallicRoughness":{"baseColorFactor":[1,0,0,1]},"extensions":{"KHR_materials_unlit":{}}}]}`,
		base64.StdEncoding.EncodeToString(corners))
}

func TestViewerControls(t *testing.T) {
	const square, background = "ff0000", "24282f"
	screen := startDisplay(t)
	cmd := screen.show(command(t, map[string]string{"a.gltf": redSquare(t)}, "view", "a.gltf", "--size=400x300"))
	require.NoError(t, cmd.Start())

	// Each action takes the square away from a point near its top right, or brings it back.
	expect := func(color string) { screen.awaitPixel(t, 270, 90, color) }
	expect(square)
	screen.act(t, "mousemove 50 150")
	for _, step := range [][2]string{
		{"key w", "key w"},
		{"click --repeat 8 --delay 1 5", "click --repeat 8 --delay 1 4"},
		{"mousedown 1 mousemove 300 150 mouseup 1", "key r"},
		{"mousedown 3 mousemove 100 150 mouseup 3", "mousedown 3 mousemove 300 150 mouseup 3"},
		{"key u", "key u"},
	} {
		screen.act(t, step[0])
		expect(background)
		screen.act(t, step[1])
		expect(square)
	}
	screen.act(t, "key Escape")
	require.NoError(t, cmd.Wait())
}
