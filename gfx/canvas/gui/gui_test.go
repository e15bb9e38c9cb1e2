package gui

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/canvas"
	"github.com/luagfx/luagfx/gfx/noop"
	"github.com/luagfx/luagfx/gfx/window"
)

// These need input that test.send cannot give. The rest is in the repository's tests/lua.

// newFrames returns a UI, and what runs one frame of it.
func newFrames(t *testing.T) (*UI, func(describe func(), events ...window.Event)) {
	r, err := gfx.New(noop.New(), gfx.Config{Width: 800, Height: 600})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, r.Shutdown()) })
	u := New(canvas.New(r))
	return u, func(describe func(), events ...window.Event) {
		u.Input(events)
		describe()
		_, err := r.Frame()
		require.NoError(t, err)
	}
}

func TestAKeyThatWasHeldForTheSceneTypesNothing(t *testing.T) {
	u, frame := newFrames(t)
	name := ""
	field := func() {
		u.Panel(0, "", Placement{Width: 200})
		u.Focus()
		name, _ = u.TextField("Name", name)
	}
	stroke := func(letter rune, repeat bool) []window.Event {
		key, err := window.ParseKey(string(letter))
		require.NoError(t, err)
		return []window.Event{{Kind: window.KeyEvent, Key: key, Down: true, Repeat: repeat}, {Kind: window.Text, Rune: letter}}
	}
	frame(func() {}, stroke('w', false)...)
	frame(field)
	frame(field, stroke('w', true)...)
	frame(field, stroke('a', false)...)
	frame(field, stroke('a', true)...)
	assert.Equal(t, "aa", name)
}

func TestADenseDisplayAndAViewThatIsInset(t *testing.T) {
	u, frame := newFrames(t)
	require.NoError(t, u.canvas.Renderer().SetViewRect(0, 100, 50, 600, 400))
	u.Scale = 2
	value := 0.0
	slider := func() {
		u.Panel(0, "", Placement{Anchor: canvas.Point{1, 0}, Width: 116})
		value = u.Slider("Value", value, 0, 100, 0)
	}
	frame(slider)
	at, _ := u.Find("Value")
	assert.Equal(t, canvas.Point{700 - 116, 50 + 2*(8+12)}, at)
	frame(slider, window.Event{Kind: window.MouseButton, Down: true, X: float64(at[0]) + 50, Y: float64(at[1])})
	assert.InDelta(t, 75, value, 1e-9)
}
