//go:build cgo

package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"
)

// listen turns GLFW's callbacks into events. They run on the event thread, when any window polls.
func (w *glfwWindow) listen() {
	post := w.owner.Post
	w.handle.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		post(Event{Kind: KeyEvent, Key: Key(key), Down: action != glfw.Release, Repeat: action == glfw.Repeat})
	})
	w.handle.SetCharCallback(func(_ *glfw.Window, char rune) { post(Event{Kind: Text, Rune: char}) })
	w.handle.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) {
		x, y = w.toPixels(x, y)
		post(Event{Kind: MouseMove, X: x, Y: y})
	})
	w.handle.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		post(Event{Kind: MouseButton, Button: Button(button), Down: action != glfw.Release})
	})
	w.handle.SetScrollCallback(func(_ *glfw.Window, dx, dy float64) { post(Event{Kind: Wheel, DX: dx, DY: dy}) })
	w.handle.SetFramebufferSizeCallback(func(_ *glfw.Window, width, height int) {
		post(Event{Kind: Resize, Width: width, Height: height})
	})
	w.handle.SetFocusCallback(func(_ *glfw.Window, focused bool) { post(Event{Kind: Focus, Down: focused}) })
	w.handle.SetCloseCallback(func(*glfw.Window) { post(Event{Kind: Close}) })
	w.handle.SetDropCallback(func(_ *glfw.Window, paths []string) {
		for _, path := range paths {
			post(Event{Kind: Drop, Path: path})
		}
	})
	w.handle.SetContentScaleCallback(func(*glfw.Window, float32, float32) { w.measure() })
	w.measure()
	w.owner.input.width, w.owner.input.height = w.handle.GetFramebufferSize()
}

// measure reads the density and the pointer's position afresh, after something made them jump.
func (w *glfwWindow) measure() {
	scale, _ := w.handle.GetContentScale()
	x, y := w.toPixels(w.handle.GetCursorPos())
	w.owner.mu.Lock()
	defer w.owner.mu.Unlock()
	in := &w.owner.input
	in.scale, in.x, in.y, in.hasPosition = float64(scale), x, y, false
}

// toPixels converts screen coordinates, which may be coarser than pixels. On X11 they are
// pixels, and asking would cost two round trips for each movement.
func (w *glfwWindow) toPixels(x, y float64) (float64, float64) {
	if !system.coarseUnits {
		return x, y
	}
	units, _ := w.handle.GetSize()
	pixels, _ := w.handle.GetFramebufferSize()
	ratio := float64(max(pixels, 1)) / float64(max(units, 1))
	return x * ratio, y * ratio
}

func (w *glfwWindow) pollEvents() { w.whileOpen(glfw.PollEvents) }

func (w *glfwWindow) addMappings(lines string) {
	w.whileOpen(func() { glfw.UpdateGamepadMappings(lines) })
}

// gamepad counts only the joysticks that have a gamepad mapping.
func (w *glfwWindow) gamepad(index int) (pad Gamepad, connected bool) {
	w.whileOpen(func() {
		for joystick := glfw.Joystick1; joystick <= glfw.JoystickLast; joystick++ {
			state := joystick.GetGamepadState()
			if state == nil {
				continue
			}
			if index == 0 {
				pad, connected = gamepadFrom(joystick.GetGamepadName(), state), true
				return
			}
			index--
		}
	})
	return pad, connected
}

func gamepadFrom(name string, state *glfw.GamepadState) Gamepad {
	pad := Gamepad{Name: name}
	for i, action := range state.Buttons {
		pad.Buttons[i] = action == glfw.Press
	}
	for i, value := range state.Axes {
		// GLFW's triggers rest at -1, and one that the pad lacks reads exactly 0, which is no step of a real one.
		if glfw.GamepadAxis(i) >= glfw.AxisLeftTrigger && value != 0 {
			value = (value + 1) / 2
		}
		pad.Axes[i] = float64(value)
	}
	return pad
}
