package gui

import (
	"iter"
	"slices"
	"strings"

	"github.com/luagfx/luagfx/gfx/canvas"
	"github.com/luagfx/luagfx/gfx/window"
)

// role says what input a target takes.
type role uint8

const (
	surface role = iota // none, but it hides the scene from the mouse
	grip                // the mouse
	control             // the mouse, and keys once the keyboard has brought the focus there
	field               // all, as soon as it has the focus
)

// target is the place of a widget, in the window once its panel has been painted.
type target struct {
	id, panel    id
	role         role
	label        string
	box, visible canvas.Rect
}

type verb uint8

const (
	press verb = iota
	drag
	click
	key
	typed
)

// action is an event, addressed to a widget.
type action struct {
	to   id
	verb verb
	// at counts from the widget's corner, and moved from the last position.
	at, moved                canvas.Point
	key                      string
	character                rune
	shift, command, repeated bool
}

func (a *action) activates() bool {
	return a.verb == click || a.verb == key && !a.repeated && (a.key == "enter" || a.key == "kp_enter" || a.key == "space")
}

// direction is -1 for the left key, 1 for the right key, and otherwise 0.
func (a *action) direction() int {
	switch a.key {
	case "left":
		return -1
	case "right":
		return 1
	}
	return 0
}

type input struct {
	// ownKey is the latest that went down for a widget. Repeats of any other are left over from
	// the scene, as when a game ends while a key is held, and so is the text that follows them.
	ownKey   window.Key
	leftOver bool

	actions []action
	mouse   canvas.Point
	hovered id
	held    target // where the left button went down
	// elsewhere has a bit for each button that went down outside all panels.
	elsewhere           uint8
	shift, command      bool
	focus               id
	hasKeyboard         bool
	tookMouse, tookKeys bool // in this frame
	reveal              bool // scroll to the focus
	focusNext           bool // give it to the next widget
}

// WantsMouse reports whether the mouse is over a panel, or is dragging something from one. A drag
// that began in the scene stays the scene's.
func (u *UI) WantsMouse() bool {
	return u.tookMouse || u.held.id != 0 || u.elsewhere == 0 && u.hovered != 0
}

// WantsKeyboard reports whether a widget takes the keys, or has taken those of this frame.
func (u *UI) WantsKeyboard() bool { return u.tookKeys || u.hasKeyboard }

// Focus gives the keyboard to the next widget, unless one has it.
func (u *UI) Focus() { u.focusNext = !u.hasKeyboard }

// Input takes the events of one poll.
func (u *UI) Input(events []window.Event) {
	for _, e := range events {
		switch e.Kind {
		case window.MouseMove:
			u.moveTo(e)
		case window.MouseButton:
			u.moveTo(e)
			u.button(e)
		case window.Wheel:
			if t := u.underMouse(); t.id != 0 {
				u.remember(t.panel).scroll -= float32(e.DY) * 4 * u.Style.Size
			}
		case window.KeyEvent:
			u.key(e)
		case window.Text:
			if u.hasKeyboard && !u.leftOver {
				u.actions = append(u.actions, action{to: u.focus, verb: typed, character: e.Rune})
			}
		case window.Focus:
			u.held, u.elsewhere, u.shift, u.command = target{}, 0, false, false
		}
	}
	u.hovered = u.underMouse().id
}

func (u *UI) underMouse() target {
	for _, t := range slices.Backward(u.shown) {
		if contains(t.visible, u.mouse) {
			return t
		}
	}
	return target{}
}

func (u *UI) mouseAction(v verb, moved canvas.Point) {
	u.tookMouse = true
	u.actions = append(u.actions, action{to: u.held.id, verb: v, at: u.mouse.Sub(canvas.Point{u.held.box.X, u.held.box.Y}), moved: moved, shift: u.shift})
}

func (u *UI) moveTo(e window.Event) {
	before := u.mouse
	if u.mouse = (canvas.Point{float32(e.X), float32(e.Y)}).Mul(1 / u.Scale); u.held.id != 0 && u.mouse != before {
		u.mouseAction(drag, u.mouse.Sub(before))
	}
}

func (u *UI) button(e window.Event) {
	t := u.underMouse()
	switch {
	case !e.Down:
		if u.elsewhere &^= 1 << e.Button; e.Button == window.Left && u.held.id != 0 {
			if u.tookMouse = true; t.id == u.held.id {
				u.mouseAction(click, canvas.Point{})
			}
			u.held = target{}
		}
	case t.id == 0 || u.elsewhere != 0:
		u.elsewhere |= 1 << e.Button
		u.focus, u.hasKeyboard = 0, false
	case e.Button == window.Left:
		u.held, u.focus, u.hasKeyboard = t, t.id, t.role == field
		u.mouseAction(press, canvas.Point{})
	}
}

func (u *UI) key(e window.Event) {
	name := e.Key.String()
	u.tookKeys, u.leftOver = u.tookKeys || u.hasKeyboard, e.Repeat && e.Key != u.ownKey
	if e.Down && !e.Repeat {
		if u.ownKey = 0; u.hasKeyboard || name == "tab" {
			u.ownKey = e.Key
		}
	}
	switch {
	case strings.HasSuffix(name, "_shift"):
		u.shift = e.Down
	case strings.HasSuffix(name, "_control") || strings.HasSuffix(name, "_super"):
		u.command = e.Down
	case !e.Down || u.leftOver:
	case name == "tab" && u.shift || u.hasKeyboard && name == "up":
		u.moveFocus(-1)
	case name == "tab" || u.hasKeyboard && name == "down":
		u.moveFocus(1)
	case name == "escape":
		u.focus, u.hasKeyboard = 0, false
	case u.hasKeyboard:
		u.actions = append(u.actions, action{to: u.focus, verb: key, key: name, shift: u.shift, command: u.command, repeated: e.Repeat})
	}
}

func (u *UI) indexOfFocus(targets []target) int {
	return slices.IndexFunc(targets, func(t target) bool { return t.id == u.focus })
}

func (u *UI) moveFocus(step int) {
	at, count := u.indexOfFocus(u.shown), len(u.shown)
	if at < 0 && step < 0 {
		at = 0
	}
	for range count {
		if at = (at + step + count) % count; u.shown[at].role >= control {
			u.focus, u.hasKeyboard, u.tookKeys, u.reveal = u.shown[at].id, true, true, true
			return
		}
	}
}

// followFocus leaves the focus in its place when only the widget there changes, as Play does to Pause.
func (u *UI) followFocus() {
	if u.focus == 0 || u.indexOfFocus(u.showing) >= 0 {
		return
	}
	at := u.indexOfFocus(u.shown)
	if at >= 0 && slices.EqualFunc(u.shown, u.showing, func(a, b target) bool { return a.id == b.id || a.id == u.focus && a.role == b.role }) {
		u.focus = u.showing[at].id
	} else {
		u.focus, u.hasKeyboard = 0, false
	}
}

func (u *UI) actionsOf(widget id) iter.Seq[*action] {
	return func(yield func(*action) bool) {
		for i := range u.actions {
			if u.actions[i].to == widget && !yield(&u.actions[i]) {
				return
			}
		}
	}
}

// activations counts the clicks on a widget, and the keys that stand for one.
func (u *UI) activations(widget id) (count int) {
	for a := range u.actionsOf(widget) {
		if a.activates() {
			count++
		}
	}
	return count
}
