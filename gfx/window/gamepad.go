package window

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// MaxGamepads is the number of gamepads that can be connected.
const MaxGamepads = 16

// The names of a Gamepad's buttons and axes, in order, as on an Xbox controller.
var (
	GamepadButtons = [...]string{
		"a", "b", "x", "y", "left_bumper", "right_bumper", "back", "start", "guide",
		"left_thumb", "right_thumb", "up", "right", "down", "left",
	}
	GamepadAxes = [...]string{"left_x", "left_y", "right_x", "right_y", "left_trigger", "right_trigger"}
)

// Gamepad is the state of a controller. Sticks run from -1 to 1 (right and down), triggers from 0 to 1.
type Gamepad struct {
	Name    string
	Buttons [len(GamepadButtons)]bool
	Axes    [len(GamepadAxes)]float64
}

// Gamepad returns the state of a connected gamepad, counting from 0.
func (w *Window) Gamepad(index int) (Gamepad, bool) {
	if w.native == nil {
		return Gamepad{}, false
	}
	return w.native.gamepad(index)
}

// AddGamepadMappings teaches all windows further controllers, for as long as one stays open. The text has
// lines in the format of SDL's gamecontrollerdb.txt. After an error, none has been added.
func (w *Window) AddGamepadMappings(text string) error {
	mappings, err := readMappings(text)
	if err == nil && w.native != nil {
		w.native.addMappings(mappings)
	}
	return err
}

// mappingsVariable is where Steam and others leave the mappings of the user's controllers.
const mappingsVariable = "SDL_GAMECONTROLLERCONFIG"

// Limits of GLFW, which searches its list for each new mapping and ignores a longer line.
const maxMappings, maxMappingLine = 1 << 13, 1022

// mappingLine returns a pattern whose compiling would take a twentieth of the command's start.
var mappingLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9A-Fa-f]{32},[^,\x00]{0,127},[^\x00]+$`) })

// ofOtherDriver reports a mapping that SDL names by a driver of its own, which GLFW does not have.
func ofOtherDriver(line string) bool {
	name, _, _ := strings.Cut(line, ",")
	return name == "xinput" || name == "hidapi" || name == "default"
}

// readMappings returns the lines that GLFW takes, each with its closing comma.
func readMappings(text string) (string, error) {
	var mappings []string
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		number++
		switch line = strings.Trim(line, " \t\r\n"); {
		case line == "" || line[0] == '#' || ofOtherDriver(line):
		case len(line) > maxMappingLine || !mappingLine().MatchString(line):
			return "", fmt.Errorf("line %d: %.40q is no gamepad mapping (expected 32 hexadecimal digits, a name and the controls, with commas between)", number, line)
		case len(mappings) == maxMappings:
			return "", fmt.Errorf("there are more than %d gamepad mappings", maxMappings)
		default:
			mappings = append(mappings, strings.TrimSuffix(line, ",")+",\n")
		}
	}
	return strings.Join(mappings, ""), nil
}
