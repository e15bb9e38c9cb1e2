package gui

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/luagfx/luagfx/gfx/canvas"
)

// control places a widget of one row, which takes the focus.
func (u *UI) control(label string) (widget id, box canvas.Rect, s *Style) {
	p := u.open()
	widget, box = u.identify(p.id, label), p.place(p.style.row())
	u.offer(widget, control, label, box)
	return widget, box, &p.style
}

func (u *UI) width(text string) float32 {
	style := u.open().style.textStyle()
	size, _ := style.Measure(&u.block, text) // painting it reports a failure
	return size[0]
}

// caption writes a label on the left of a box and a value on its right, which gets at most what the label leaves of half.
func (u *UI) caption(box canvas.Rect, label, value string) {
	s := &u.open().style
	box = inset(box, s.margin(), 0)
	left, right := split(box, box.Width-min(u.width(value)+1, max(box.Width-u.width(label)-s.margin(), box.Width/2)))
	left.Width -= s.gap()
	u.write(left, label, canvas.Left)
	u.write(right, value, canvas.Right)
}

// Label shows text, wrapped to the panel.
func (u *UI) Label(text string, align canvas.Align) error {
	p := u.open()
	style := p.style.textStyle()
	style.Width = round(p.cellWidth())
	size, err := style.Measure(&u.block, text)
	if err == nil {
		u.paint(paint{kind: wrappedText, box: p.place(max(round(size[1])+p.style.gap(), p.style.row())), text: text, align: align, color: p.style.Text})
	}
	return err
}

// Button reports whether it has been pressed.
func (u *UI) Button(label string) bool {
	widget, box, s := u.control(label)
	u.fill(box, s.Control)
	u.highlight(widget, box)
	u.write(inset(box, s.gap(), 0), label, canvas.Center)
	return u.activations(widget) > 0
}

// Checkbox returns the value as the user has left it, as the other widgets do.
func (u *UI) Checkbox(label string, checked bool) bool {
	widget, box, s := u.control(label)
	checked = checked != (u.activations(widget)%2 == 1)
	mark, rest := split(box, box.Height)
	if mark = inset(mark, s.gap(), s.gap()); checked {
		u.fill(mark, s.Accent)
		first := len(u.points)
		for _, point := range [...]canvas.Point{{-0.28, 0.02}, {-0.08, 0.22}, {0.28, -0.22}} {
			u.points = append(u.points, center(mark).Add(point.Mul(s.Size)))
		}
		u.stroke(mark, first, s.Text, s.Size/8)
	} else {
		u.fill(mark, s.Control)
	}
	u.highlight(widget, box)
	u.write(inset(rest, s.gap(), 0), label, canvas.Left)
	return checked
}

// Slider picks a number from low to high: with a step above 0, a whole number of steps from low.
func (u *UI) Slider(label string, value, low, high, step float64) float64 {
	return u.slider(label, value, low, high, step, u.open().style.Accent)
}

func (u *UI) slider(label string, value, low, high, step float64, color canvas.Color) float64 {
	widget, box, s := u.control(label)
	for a := range u.actionsOf(widget) {
		switch {
		case a.verb == press || a.verb == drag:
			value = low + (high-low)*float64(a.at[0])/float64(box.Width)
		case a.direction() != 0:
			stride := step
			if step <= 0 {
				stride = (high - low) / 100
			}
			if a.shift {
				stride *= 10
			}
			value += stride * float64(a.direction())
		case a.key == "home":
			value = low
		case a.key == "end":
			value = high
		default:
			continue
		}
		if value = min(max(value, low), high); step > 0 {
			// Dividing gives 0.3 for three tenths, where multiplying gives 0.30000000000000004.
			value = low + min(math.Round((value-low)/step), math.Floor((high-low)/step+1e-9))/(1/step)
		}
	}
	u.fill(box, s.Control)
	if part := (value - low) / (high - low); part > 0 {
		bar, _ := split(box, box.Width*float32(min(part, 1)))
		u.fill(bar, color)
	}
	u.highlight(widget, box)
	if step <= 0 {
		step = math.Pow(10, math.Floor(math.Log10((high-low)/100)))
	}
	u.caption(box, label, u.remember(widget).written(value, step))
	return value
}

// written returns a value with the decimals that a step needs. It allocates only when the value changes.
func (m *memory) written(value, step float64) string {
	if m.text == "" || m.value != value {
		decimals := 0
		for ; decimals < 9 && step > 0 && math.Abs(step-math.Round(step)) > 1e-6*step; decimals++ {
			step *= 10
		}
		m.value, m.text = value, strconv.FormatFloat(value, 'f', decimals, 64)
	}
	return m.text
}

// unfolding draws a widget that opens to show more below it, and reports whether it is open.
func (u *UI) unfolding(widget id, box canvas.Rect, label, value string) bool {
	s, m := &u.open().style, u.remember(widget)
	m.toggled = m.toggled != (u.activations(widget)%2 == 1)
	u.fill(box, s.Control)
	u.highlight(widget, box)
	_, arrow := split(box, box.Width-box.Height)
	box.Width -= box.Height - s.margin()
	u.caption(box, label, value)
	if m.toggled {
		u.paint(paint{kind: arrowDown, box: arrow})
	} else {
		u.paint(paint{kind: arrowRight, box: arrow})
	}
	return m.toggled
}

// below lays widgets out under the current row, in whole rows, and leaves that row to be continued.
func (p *panel) below(add func()) {
	top, column, columns := p.top, p.column, p.columns
	p.column, p.columns = 0, 1
	add()
	p.top, p.column, p.columns = top, column, columns
}

// Choice picks one of the items, by its index. An index that is none of them shows as no choice.
func (u *UI) Choice(label string, index int, items []string) int {
	widget, box, s := u.control(label)
	for a := range u.actionsOf(widget) {
		if a.direction() != 0 && len(items) > 0 {
			index = min(max(index+a.direction(), 0), len(items)-1)
		}
	}
	m, chosen := u.remember(widget), ""
	for i := 0; m.toggled && i < len(items); i++ {
		if u.activations(widget+1+id(i)) > 0 {
			index, m.toggled, u.focus, u.reveal = i, false, widget, true
		}
	}
	if uint(index) < uint(len(items)) {
		chosen = items[index]
	}
	if p := u.open(); u.unfolding(widget, box, label, chosen) {
		p.below(func() {
			for i, item := range items {
				row := inset(p.place(s.row()-s.gap()), s.margin(), 0)
				u.offer(widget+1+id(i), control, item, row)
				if i == index {
					u.fill(row, s.Accent)
				}
				u.highlight(widget+1+id(i), row)
				u.write(inset(row, s.margin(), 0), item, canvas.Left)
			}
		})
	}
	return index
}

var channels = [...]struct {
	name  string
	color canvas.Color
}{{"Red", 0xb03838ff}, {"Green", 0x2f8a44ff}, {"Blue", 0x3560c0ff}, {"Alpha", 0x687080ff}}

// Color shows a colour, and opens to a slider for each channel.
func (u *UI) Color(label string, color canvas.Color) canvas.Color {
	widget, box, s := u.control(label)
	bar, swatch := split(box, box.Width-2*box.Height)
	bar.Width -= s.gap()
	m := u.remember(widget)
	if m.text == "" || m.value != float64(color) {
		m.value, m.text = float64(color), fmt.Sprintf("%08x", uint32(color))
	}
	if p := u.open(); u.unfolding(widget, bar, label, m.text) {
		parent := p.id
		p.id = widget // so that another colour's opening does not rename the sliders
		p.below(func() {
			for i, channel := range channels {
				shift := 24 - 8*i
				value := u.slider(channel.name, float64(color>>shift&0xff), 0, 255, 1, channel.color)
				color = color&^(0xff<<shift) | canvas.Color(value)<<shift
			}
		})
		p.id = parent
	}
	opaque, _ := split(swatch, swatch.Width/2)
	u.fill(swatch, color)
	u.fill(opaque, color|0xff)
	return color
}

// Plot draws values from left to right, between low and high, or between their own extremes if
// those two are equal. The values must be finite.
func (u *UI) Plot(label string, values []float32, low, high float32) {
	p := u.open()
	s, box := &p.style, p.place(3*p.style.row())
	u.fill(box, s.Control)
	latest := ""
	if len(values) > 0 {
		if low == high {
			low, high = slices.Min(values), slices.Max(values)
		}
		area, first := inset(box, s.gap(), s.gap()), len(u.points)
		area.Y, area.Height = area.Y+s.Size+s.gap(), area.Height-s.Size-s.gap()
		add := func(i int, value float32) {
			height := 0.5
			if high != low {
				height = min(max((float64(value)-float64(low))/(float64(high)-float64(low)), 0), 1)
			}
			u.points = append(u.points, canvas.Point{area.X + area.Width*float32(i)/float32(max(len(values)-1, 1)), area.Y + area.Height*float32(1-height)})
		}
		// With more values than pixels, each pixel shows its extremes, so that no spike is lost.
		stride := max(int(float32(len(values))/max(area.Width*u.Scale, 1)), 1)
		for i := 0; i < len(values); i += stride {
			run := values[i:min(i+stride, len(values))]
			if add(i, slices.Min(run)); stride > 1 {
				add(i, slices.Max(run))
			}
		}
		u.stroke(box, first, s.Accent, s.Size/9)
		last := float64(values[len(values)-1])
		latest = u.remember(u.identify(p.id, label)).written(last, math.Pow(10, math.Floor(math.Log10(max(float64(high-low), math.Abs(last))/100))))
	}
	box.Height = s.row()
	u.caption(box, label, latest)
}
