package gui

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/luagfx/luagfx/gfx/canvas"
	"github.com/luagfx/luagfx/gfx/canvas/text"
)

// MaxFieldBytes is the length past which a text field takes no more.
const MaxFieldBytes = 1 << 14

// editor is the state of the field that is being edited.
type editor struct {
	field id
	value string
	// The selection runs between cursor and anchor, which are offsets of carets.
	cursor, anchor int
	carets         []text.Caret // in pixels
	shift          float32      // of the text, to keep the cursor in sight
}

// TextField edits a line of text. It also reports whether Enter was pressed in it.
func (u *UI) TextField(label, value string) (edited string, entered bool) {
	p := u.open()
	s, widget, box := &p.style, u.identify(p.id, label), p.place(p.style.row())
	if label != "" {
		var name canvas.Rect
		name, box = split(box, round(min(u.width(label)+s.margin(), box.Width/2)))
		u.write(name, label, canvas.Left)
	}
	u.offer(widget, field, label, box)
	u.fill(box, s.Control)
	area, e := inset(box, s.margin(), 0), &u.editor
	editing := u.focus == widget && u.hasKeyboard
	for a := range u.actionsOf(widget) {
		u.beginEditing(widget, value)
		entered = u.edit(a, a.at[0]-s.margin()+e.shift) || entered
		value = e.value
	}
	line := paint{kind: textLine, box: area, text: oneLine(value), color: s.Text}
	if editing {
		u.beginEditing(widget, value)
		cursor, anchor := e.carets[e.caret(e.cursor)].X, e.carets[e.caret(e.anchor)].X
		e.shift = max(min(max(e.shift, cursor-area.Width), cursor, u.width(line.text)-area.Width), 0)
		line.shift = e.shift
		from, to := max(min(cursor, anchor)-e.shift, 0), min(max(cursor, anchor)-e.shift, area.Width)
		mark := inset(area, 0, s.gap())
		mark.X, mark.Width = area.X+from, to-from
		u.fill(mark, s.Accent)
		mark.X, mark.Width = round(area.X+cursor-e.shift), 1
		u.fill(mark, s.Text)
	} else if e.field == widget {
		e.field = 0
	}
	u.highlight(widget, box)
	u.paint(line)
	return value, entered
}

// oneLine turns line breaks and other controls into spaces, byte for byte.
func oneLine(value string) string {
	breaks := func(r rune) bool { return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' }
	if !strings.ContainsFunc(value, breaks) {
		return value
	}
	bytes := []byte(value)
	for at, r := range value {
		if breaks(r) {
			copy(bytes[at:], "   "[:utf8.RuneLen(r)])
		}
	}
	return string(bytes)
}

// beginEditing starts with everything selected, and follows changes that the program makes.
func (u *UI) beginEditing(widget id, value string) {
	if e := &u.editor; e.field != widget {
		*e = editor{field: widget, cursor: len(value), carets: e.carets}
		u.setValue(value)
	} else if e.value != value {
		u.setValue(value)
	}
}

func (u *UI) setValue(value string) {
	e, s, shown := &u.editor, &u.open().style, oneLine(value)
	_ = s.Font.Layout(&u.block, shown, 0) // painting it reports a failure
	e.value, e.carets = value, u.block.Carets(e.carets[:0], shown)
	for i := range e.carets {
		e.carets[i].X *= s.Size
	}
	e.cursor, e.anchor = e.carets[e.caret(e.cursor)].Offset, e.carets[e.caret(e.anchor)].Offset
}

// caret returns the index of the first caret from an offset on.
func (e *editor) caret(offset int) int {
	i, _ := slices.BinarySearchFunc(e.carets, offset, func(c text.Caret, offset int) int { return c.Offset - offset })
	return min(i, len(e.carets)-1)
}

// beside returns the offset of the next character, or word, in a direction.
func (e *editor) beside(direction int, byWord bool) int {
	if !byWord {
		return e.carets[min(max(e.caret(e.cursor)+direction, 0), len(e.carets)-1)].Offset
	}
	if direction < 0 {
		return strings.LastIndexByte(strings.TrimRight(e.value[:e.cursor], " "), ' ') + 1
	}
	_, rest, _ := strings.Cut(e.value[e.cursor:], " ")
	return len(e.value) - len(strings.TrimLeft(rest, " "))
}

func (e *editor) selection() (start, end int) {
	return min(e.cursor, e.anchor), max(e.cursor, e.anchor)
}

func (e *editor) moveTo(offset int, extend bool) {
	if e.cursor = offset; !extend {
		e.anchor = offset
	}
}

func (u *UI) replaceSelection(with string) {
	e := &u.editor
	start, end := e.selection()
	room := max(MaxFieldBytes-len(e.value)+end-start, 0)
	with = strings.ToValidUTF8(with[:min(len(with), room)], "")
	e.moveTo(start+len(with), false)
	u.setValue(e.value[:start] + with + e.value[end:])
}

// edit applies an action, with the mouse at x in the text, and reports whether it was Enter.
func (u *UI) edit(a *action, x float32) bool {
	e := &u.editor
	start, end := e.selection()
	switch {
	case a.verb == press || a.verb == drag:
		distance := func(c text.Caret) float64 { return math.Abs(float64(c.X - x)) }
		nearest := slices.MinFunc(e.carets, func(a, b text.Caret) int { return int(math.Copysign(1, distance(a)-distance(b))) })
		e.moveTo(nearest.Offset, a.verb == drag || a.shift)
	case a.verb == typed && !unicode.IsControl(a.character):
		u.replaceSelection(string(a.character))
	case a.key == "left" && start != end && !a.shift:
		e.moveTo(start, false)
	case a.key == "right" && start != end && !a.shift:
		e.moveTo(end, false)
	case a.direction() != 0:
		e.moveTo(e.beside(a.direction(), a.command), a.shift)
	case a.key == "home":
		e.moveTo(0, a.shift)
	case a.key == "end":
		e.moveTo(len(e.value), a.shift)
	case a.key == "backspace" || a.key == "delete":
		if start == end && a.key == "delete" {
			e.cursor = e.beside(1, a.command)
		} else if start == end {
			e.cursor = e.beside(-1, a.command)
		}
		u.replaceSelection("")
	case a.command && a.key == "a":
		e.anchor, e.cursor = 0, len(e.value)
	case a.command && (a.key == "c" || a.key == "x") && start != end && u.Clipboard != nil:
		if u.Clipboard.SetClipboard(e.value[start:end]); a.key == "x" {
			u.replaceSelection("")
		}
	case a.command && a.key == "v" && u.Clipboard != nil:
		u.replaceSelection(oneLine(strings.ReplaceAll(strings.TrimRight(u.Clipboard.Clipboard(), "\r\n"), "\r\n", "\n")))
	}
	return (a.key == "enter" || a.key == "kp_enter") && !a.repeated
}
