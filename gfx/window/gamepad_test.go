//go:build cgo

package window

import (
	"slices"
	"testing"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/stretchr/testify/assert"
)

// No X server can fake a gamepad, so this starts from what GLFW reports for one.
func TestGamepadNamesFollowGLFW(t *testing.T) {
	for name, button := range map[string]glfw.GamepadButton{
		"a": glfw.ButtonA, "b": glfw.ButtonB, "x": glfw.ButtonX, "y": glfw.ButtonY,
		"left_bumper": glfw.ButtonLeftBumper, "right_bumper": glfw.ButtonRightBumper,
		"back": glfw.ButtonBack, "start": glfw.ButtonStart, "guide": glfw.ButtonGuide,
		"left_thumb": glfw.ButtonLeftThumb, "right_thumb": glfw.ButtonRightThumb,
		"up": glfw.ButtonDpadUp, "right": glfw.ButtonDpadRight, "down": glfw.ButtonDpadDown, "left": glfw.ButtonDpadLeft,
	} {
		var state glfw.GamepadState
		state.Buttons[button] = glfw.Press
		pad := gamepadFrom("pad", &state)
		assert.Equal(t, name, GamepadButtons[slices.Index(pad.Buttons[:], true)])
	}

	pad := gamepadFrom("pad", &glfw.GamepadState{Axes: [6]float32{
		glfw.AxisLeftX: -1, glfw.AxisLeftY: -0.5, glfw.AxisRightX: 0.25, glfw.AxisRightY: 0.5, glfw.AxisLeftTrigger: -1, glfw.AxisRightTrigger: 1,
	}})
	axes := map[string]float64{}
	for i, name := range GamepadAxes {
		axes[name] = pad.Axes[i]
	}
	assert.Equal(t, map[string]float64{"left_x": -1, "left_y": -0.5, "right_x": 0.25, "right_y": 0.5, "left_trigger": 0, "right_trigger": 1}, axes)
	assert.Zero(t, gamepadFrom("no triggers", new(glfw.GamepadState)).Axes)
}
