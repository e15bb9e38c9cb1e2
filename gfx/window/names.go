package window

import (
	"fmt"
	"slices"
	"strings"
)

// Key is a physical key, named for what it shows on a US keyboard. Its value is GLFW's key code.
type Key int

const keyCount = 349

// keyNames is built from runs of consecutive codes.
var keyNames = func() (names [keyCount]string) {
	for first, run := range map[int]string{
		32:  "space",
		39:  "apostrophe",
		44:  "comma minus period slash 0 1 2 3 4 5 6 7 8 9",
		59:  "semicolon",
		61:  "equal",
		65:  "a b c d e f g h i j k l m n o p q r s t u v w x y z left_bracket backslash right_bracket",
		96:  "grave",
		161: "world_1 world_2",
		256: "escape enter tab backspace insert delete right left down up page_up page_down home end",
		280: "caps_lock scroll_lock num_lock print_screen pause",
		290: "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 f13 f14 f15 f16 f17 f18 f19 f20 f21 f22 f23 f24 f25",
		320: "kp_0 kp_1 kp_2 kp_3 kp_4 kp_5 kp_6 kp_7 kp_8 kp_9 kp_decimal kp_divide kp_multiply kp_subtract kp_add kp_enter kp_equal",
		340: "left_shift left_control left_alt left_super right_shift right_control right_alt right_super menu",
	} {
		copy(names[first:], strings.Fields(run))
	}
	return names
}()

func (k Key) valid() bool { return 0 <= k && k < keyCount && keyNames[k] != "" }

// String returns the name that ParseKey reads.
func (k Key) String() string {
	if !k.valid() {
		return "unknown"
	}
	return keyNames[k]
}

// ParseKey returns the key with a name such as "a", "1", "space", "left" or "left_shift".
func ParseKey(name string) (Key, error) {
	if key := Key(slices.Index(keyNames[:], name)); key.valid() {
		return key, nil
	}
	return 0, fmt.Errorf(`unknown key %.40q (expected a lower-case name such as "a", "1", "space", "left", "f1" or "left_shift")`, name)
}

// Button is a mouse button.
type Button int

// The main mouse buttons.
const (
	Left Button = iota
	Right
	Middle
)

var buttonNames = [...]string{Left: "left", Right: "right", Middle: "middle", "back", "forward"}

func (b Button) valid() bool { return 0 <= b && int(b) < len(buttonNames) }

// String returns the name that ParseButton reads.
func (b Button) String() string {
	if !b.valid() {
		return "unknown"
	}
	return buttonNames[b]
}

// ParseButton returns the mouse button with the given name.
func ParseButton(name string) (Button, error) {
	if button := Button(slices.Index(buttonNames[:], name)); button.valid() {
		return button, nil
	}
	return 0, fmt.Errorf("unknown mouse button %.40q (expected %s)", name, strings.Join(buttonNames[:], ", "))
}
