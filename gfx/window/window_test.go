package window

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func ExampleOffscreen() {
	w, err := Offscreen(Options{Width: 640, Height: 360})
	if err != nil {
		panic(err)
	}
	defer w.Close()

	w.Post(Event{Kind: MouseMove, X: 10, Y: 20})
	w.Post(Event{Kind: MouseButton, Button: Right, Down: true})
	for _, event := range w.Poll(nil) {
		if event.Kind == MouseButton {
			fmt.Println(event.Button, "button at", event.X, event.Y)
		}
	}
	// Output: right button at 10 20
}

func offscreen(t *testing.T) *Window {
	t.Helper()
	w, err := Offscreen(Options{Width: 64, Height: 32})
	require.NoError(t, err)
	return w
}

func TestEventsAddUpToState(t *testing.T) {
	w := offscreen(t)
	space, err := ParseKey("space")
	require.NoError(t, err)
	for _, event := range []Event{
		{Kind: KeyEvent, Key: space, Down: true},
		{Kind: KeyEvent, Key: -1, Down: true},
		{Kind: MouseButton, Button: 7, Down: true},
		{Kind: MouseMove, X: 5, Y: 5},
		{Kind: MouseMove, X: 8, Y: 4},
		{Kind: Resize, Width: 100, Height: 50},
		{Kind: Resize}, // minimized
	} {
		w.Post(event)
	}
	assert.Equal(t, []Event{
		{Kind: KeyEvent, Key: space, Down: true},
		{Kind: MouseMove, X: 5, Y: 5},
		{Kind: MouseMove, X: 8, Y: 4, DX: 3, DY: -1},
		{Kind: Resize, Width: 100, Height: 50},
	}, w.Poll(nil))
	assert.Empty(t, w.Poll(nil))
	assert.True(t, w.KeyDown(space))
	width, height := w.Size()
	assert.Equal(t, [2]int{100, 50}, [2]int{width, height})
	assert.False(t, w.ShouldClose())
	assert.Nil(t, w.Context())
}

func TestUnpolledEventsAreBounded(t *testing.T) {
	w := offscreen(t)
	for range 2 * maxPending {
		w.Post(Event{Kind: Wheel, DY: 1})
	}
	w.Post(Event{Kind: Close})
	assert.Len(t, w.Poll(nil), maxPending)
	assert.True(t, w.ShouldClose())
}

func TestNames(t *testing.T) {
	for name, code := range map[string]Key{"9": 57, "right_bracket": 93, "end": 269, "f25": 314, "kp_equal": 336, "menu": 348} {
		key, err := ParseKey(name)
		require.NoError(t, err)
		assert.Equal(t, code, key)
	}
	for _, name := range []string{"", "A", "unknown"} {
		_, err := ParseKey(name)
		require.ErrorContains(t, err, "unknown key")
		_, err = ParseButton(name)
		require.ErrorContains(t, err, "expected left, right, middle")
	}
}

func TestSizeIsChecked(t *testing.T) {
	_, err := Open(Options{Width: 0, Height: 10})
	assert.ErrorContains(t, err, "size 0x10 is out of range")
}

func TestMappingsAsPeopleSaveThem(t *testing.T) {
	const pad = "03000000c82d00000161000000010000,8BitDo SN30 Pro,a:b0,leftx:a0,platform:Linux"
	for _, text := range []string{pad, pad + ",\n", "\uFEFF# Linux\r\n\r\n  " + pad + ", \r\nxinput,XInput Controller,a:b0,\r\ndefault,Any,a:b0,"} {
		lines, err := readMappings(text)
		require.NoError(t, err)
		assert.Equal(t, pad+",\n", lines)
	}
	for _, line := range []string{pad[1:], pad[:32], pad[:33] + strings.Repeat("n", 128) + ",a:b0", pad + strings.Repeat(",a:b0", 300), pad + "\x00"} {
		assert.ErrorContains(t, offscreen(t).AddGamepadMappings(pad+"\n"+line), "line 2: ")
	}
}

func TestIconsKeepTheirShape(t *testing.T) {
	for _, width := range []int{2, 1000} {
		wide := image.NewGray(image.Rect(0, 0, width, width/2))
		for _, icon := range iconSizes(wide) {
			side := icon.Bounds().Dx()
			assert.Equal(t, color.NRGBA{}, icon.At(side/2, side/4-2))
			assert.Equal(t, color.NRGBA{A: 255}, icon.At(0, side/2))
		}
	}
	assert.Empty(t, iconSizes(image.NewGray(image.Rectangle{})))
}
