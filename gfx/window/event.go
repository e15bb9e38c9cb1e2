package window

// Kind says what an Event reports, and so which of its fields are set.
type Kind uint8

// The kinds of event.
const (
	KeyEvent    Kind = iota + 1 // Key, Down, Repeat
	Text                        // Rune
	MouseMove                   // X, Y, DX, DY
	MouseButton                 // Button, Down, X, Y
	Wheel                       // DX, DY: in notches, up and left being positive
	Resize                      // Width, Height
	Focus                       // Down: the window gained the focus
	Close                       // the user asked to close the window
	Drop                        // Path, X, Y: one event for each file or folder dropped on the window
)

// Event is one thing that happened to a window. Positions and sizes are in pixels.
type Event struct {
	Kind          Kind
	Down, Repeat  bool
	Key           Key
	Button        Button
	Rune          rune
	X, Y, DX, DY  float64
	Width, Height int
	Path          string
}

// maxPending bounds the events of a window that nobody polls. Its state stays right regardless.
const maxPending = 4096

// input is the state that a window's events add up to, and those not yet polled.
type input struct {
	width, height  int
	scale          float64
	x, y           float64
	hasPosition    bool
	keys           [keyCount]bool
	buttons        [len(buttonNames)]bool
	closeRequested bool
	pending        []Event
}

func (in *input) record(event Event) {
	switch event.Kind {
	case KeyEvent:
		if !event.Key.valid() {
			return
		}
		in.keys[event.Key] = event.Down
	case MouseButton:
		if !event.Button.valid() {
			return
		}
		in.buttons[event.Button] = event.Down
		event.X, event.Y = in.x, in.y
	case Drop:
		event.X, event.Y = in.x, in.y
	case MouseMove:
		if in.hasPosition {
			event.DX, event.DY = event.X-in.x, event.Y-in.y
		}
		in.x, in.y, in.hasPosition = event.X, event.Y, true
	case Resize:
		if min(event.Width, event.Height) < 1 || event.Width == in.width && event.Height == in.height {
			return
		}
		in.width, in.height = event.Width, event.Height
	case Close:
		in.closeRequested = true
	}
	if len(in.pending) < maxPending {
		in.pending = append(in.pending, event)
	}
}

func (in *input) drain(events []Event) []Event {
	events = append(events, in.pending...)
	in.pending = in.pending[:0]
	return events
}
