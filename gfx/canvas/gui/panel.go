package gui

import (
	"fmt"
	"math"

	"github.com/luagfx/luagfx/gfx/canvas"
)

// MaxWidgets limits the panels and widgets of a frame.
const MaxWidgets = 1 << 16

// Placement says where a panel is in its view.
type Placement struct {
	// Anchor is 0, 0 for the view's top left, 0.5, 0.5 for its centre and 1, 1 for its bottom right.
	// That point of the panel is put there, and then moved by Offset.
	Anchor, Offset canvas.Point
	// A Height of 0 fits the widgets, as far as the view allows. What does not fit scrolls.
	Width, Height float32
}

// panel is laid out with its first widget's corner at 0, 0, and put in its place when it is painted.
type panel struct {
	Placement
	style Style
	view  int
	id    id
	title string
	*memory
	firstPaint, endPaint int
	targets              []target

	// top is that of the current row, which has cells for columns widgets, and bottom that of all so far.
	top, bottom     float32
	column, columns int
}

func (s *Style) gap() float32    { return round(s.Size * 0.3) }
func (s *Style) margin() float32 { return round(s.Size * 0.6) }
func (s *Style) row() float32    { return round(s.Size * 1.7) }

func round(x float32) float32 { return float32(math.Round(float64(x))) }

// Panel begins a panel, which takes the widgets up to the next. One with a title can be dragged by
// it, and folded by its arrow.
func (u *UI) Panel(view int, title string, at Placement) {
	self := u.identify(id(view), title)
	if len(u.panels) < cap(u.panels) {
		u.panels = u.panels[:len(u.panels)+1]
	} else {
		u.panels = append(u.panels, panel{})
	}
	p := u.open()
	*p = panel{Placement: at, style: u.Style, view: view, id: self, title: title, memory: u.remember(self),
		firstPaint: len(u.paints), endPaint: len(u.paints), targets: p.targets[:0], columns: 1}
	if p.style.Font == nil {
		p.style.Font = u.canvas.Font()
	}
	p.toggled = p.toggled != (u.activations(self+foldPart)%2 == 1)
	for a := range u.actionsOf(self + titlePart) {
		p.moved = p.moved.Add(a.moved)
	}
}

// The ids of a panel's parts count from its own.
const (
	titlePart id = iota + 1
	foldPart
	scrollPart
)

// HasPanel reports whether this frame has begun a panel. Adding a widget without one panics.
func (u *UI) HasPanel() bool { return len(u.panels) > 0 }

// CheckRoom reports whether this frame has reached MaxWidgets.
func (u *UI) CheckRoom() error {
	if len(u.panels)+len(u.paints)/paintsPerWidget+len(u.points)/pointsPerWidget >= MaxWidgets {
		return fmt.Errorf("a frame may have at most about %d panels and widgets", MaxWidgets)
	}
	return nil
}

const paintsPerWidget, pointsPerWidget = 4, 32

func (u *UI) open() *panel { return &u.panels[len(u.panels)-1] }

// Row puts the next count widgets side by side, in equal widths.
func (u *UI) Row(count int) {
	p := u.open()
	p.column, p.columns = 0, max(count, 1)
}

func (p *panel) cellWidth() float32 {
	gap := p.style.gap()
	return max((p.Width-2*p.style.margin()+gap)/float32(p.columns)-gap, 1)
}

// place returns the box of the next widget.
func (p *panel) place(height float32) canvas.Rect {
	if p.column == 0 && p.bottom > 0 {
		p.top = p.bottom + p.style.gap()
	}
	box := canvas.Rect{X: round(float32(p.column) * (p.cellWidth() + p.style.gap())), Y: p.top, Width: round(p.cellWidth()), Height: height}
	p.bottom = max(p.bottom, p.top+height)
	if p.column++; p.column == p.columns {
		p.column, p.columns = 0, 1
	}
	return box
}

// offer makes a box take input in the next frame.
func (u *UI) offer(widget id, r role, label string, box canvas.Rect) {
	p := u.open()
	p.targets = append(p.targets, target{id: widget, role: r, label: label, box: box})
	if u.focusNext && r >= control && !p.toggled {
		u.focus, u.hasKeyboard, u.focusNext, u.reveal = widget, true, false, true
	}
}

// arrange returns the whole of a panel and the part below its title, in its view, and settles its scrolling.
func (u *UI) arrange(p *panel, view canvas.Point) (whole, body canvas.Rect) {
	margin, titleHeight := p.style.margin(), float32(0)
	if p.title != "" {
		titleHeight = p.style.row() + p.style.gap()
	}
	size := canvas.Point{p.Width, p.Height}
	if p.toggled {
		size[1] = titleHeight
	} else if p.Height <= 0 {
		size[1] = max(min(titleHeight+p.bottom+2*margin, view[1]-max(p.Offset[1], -p.Offset[1])-margin), titleHeight)
	}
	var corner canvas.Point
	for axis := range corner {
		home := p.Anchor[axis]*(view[axis]-size[axis]) + p.Offset[axis]
		if p.moved[axis] != 0 { // never out of reach
			p.moved[axis] = max(min(home+p.moved[axis], view[axis]-size[axis]), 0) - home
		}
		corner[axis] = round(home + p.moved[axis])
	}
	whole = canvas.Rect{X: corner[0], Y: corner[1], Width: size[0], Height: size[1]}
	body = canvas.Rect{X: corner[0], Y: corner[1] + titleHeight, Width: size[0], Height: max(size[1]-titleHeight, 0)}
	if p.toggled {
		return whole, body
	}
	for a := range u.actionsOf(p.id + scrollPart) {
		p.scroll += a.moved[1] * (p.bottom + 2*margin) / max(body.Height, 1)
	}
	if at := u.indexOfFocus(p.targets); at >= 0 && u.reveal {
		box := p.targets[at].box
		p.scroll = min(max(p.scroll, box.Y+box.Height+2*margin-body.Height), box.Y)
	}
	p.scroll = max(min(p.scroll, p.bottom+2*margin-body.Height), 0)
	return whole, body
}

// paintPanel draws a panel, and adds its targets to the frame's.
func (u *UI) paintPanel(p *panel) {
	s, layer := &p.style, u.canvas.Layer(p.view)
	info, _ := u.canvas.Renderer().ViewInfo(p.view)
	whole, body := u.arrange(p, canvas.Point{float32(info.Width), float32(info.Height)}.Mul(1/u.Scale))
	show := func(t target, within canvas.Rect) {
		t.panel, t.visible = p.id, t.box
		t.visible.Y = max(t.box.Y, within.Y)
		t.visible.Height = min(t.box.Y+t.box.Height, within.Y+within.Height) - t.visible.Y
		for _, r := range [...]*canvas.Rect{&t.box, &t.visible} {
			r.X, r.Y = r.X+float32(info.X)/u.Scale, r.Y+float32(info.Y)/u.Scale
		}
		u.showing = append(u.showing, t)
	}
	layer.Reset()
	layer.Scale(u.Scale, u.Scale)
	layer.Rect(whole, s.Panel, s.margin(), 0)
	show(target{id: p.id, box: whole}, whole)
	if p.title != "" {
		bar := canvas.Rect{X: whole.X, Y: whole.Y, Width: whole.Width, Height: body.Y - whole.Y}
		fold, title := split(bar, bar.Height)
		layer.Rect(bar, s.Control, s.margin(), 0)
		u.paintArrow(layer, s, fold, !p.toggled)
		u.paintText(layer, s, &paint{box: title, text: p.title, color: s.Text})
		show(target{id: p.id + titlePart, role: grip, label: p.title, box: title}, whole)
		show(target{id: p.id + foldPart, role: grip, box: fold}, whole)
	}
	if p.toggled {
		return
	}
	if content := p.bottom + 2*s.margin(); content > body.Height+0.5 {
		_, track := split(body, body.Width-s.margin())
		thumb := inset(track, s.margin()/4, s.gap())
		length := max(thumb.Height*body.Height/content, min(s.Size, thumb.Height))
		thumb.Y, thumb.Height = thumb.Y+(thumb.Height-length)*p.scroll/(content-body.Height), length
		layer.Rect(thumb, faded(s.Text, 0.4), thumb.Width, 0)
		show(target{id: p.id + scrollPart, role: grip, box: track}, whole)
		layer.Clip(inset(body, 0, s.gap()))
	}
	origin := canvas.Point{body.X + s.margin(), body.Y + s.margin() - round(p.scroll)}
	for _, t := range p.targets {
		t.box.X, t.box.Y = t.box.X+origin[0], t.box.Y+origin[1]
		show(t, body)
	}
	layer.Translate(origin.Elem())
	for i := p.firstPaint; i < p.endPaint; i++ {
		if box := u.paints[i].box; origin[1]+box.Y < whole.Y+whole.Height && origin[1]+box.Y+box.Height > body.Y {
			u.paintOne(layer, s, &u.paints[i])
		}
	}
}
