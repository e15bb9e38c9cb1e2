package gfx

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/internal/frame"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
)

// view holds the settings of a view. They persist, and the last of a frame
// count for all of it; only the mode is read at each submit.
type view struct {
	name             string
	rect             driver.Rect
	target           *frameBuffer // nil for the back buffer
	mode             ViewMode
	clear            ClearFlags
	color            pipeline.Color
	usePalette       bool
	palette          [driver.MaxAttachments]uint8
	depth            float32
	stencil          uint8
	view, projection Matrix
}

// anyTarget is the rectangle of a view that was given none. It is larger than any that can be set.
var anyTarget = rectOf(0, 0, maxCoordinate+1, maxCoordinate+1)

func (r *Renderer) initViews() {
	for i := range r.views {
		r.views[i] = view{rect: anyTarget, view: mgl32.Ident4(), projection: mgl32.Ident4()}
		r.viewOrder[i] = uint8(i)
	}
	for i := range r.palette {
		r.palette[i] = pipeline.Color{0, 0, 0, 1}
	}
}

func (r *Renderer) view(op string, id int) (*view, error) {
	if r.closed {
		return nil, shutDown(op)
	}
	if err := within(op, "the view", id, 0, MaxViews-1); err != nil {
		return nil, err
	}
	return &r.views[id], nil
}

func (r *Renderer) sealViews(f *frame.Frame) {
	f.Views = f.Views[:0]
	for _, id := range r.takeViewOrder() {
		if !f.Used[id] {
			continue
		}
		v := &r.views[id]
		p := driver.Pass{
			Rect: v.rect.Intersect(r.wholeTarget(v)), Depth: v.depth, Stencil: v.stencil,
			ClearColor: v.clear&ClearColor != 0, ClearDepth: v.clear&ClearDepth != 0, ClearStencil: v.clear&ClearStencil != 0,
		}
		if v.target != nil {
			p.Target = v.target.id
		}
		for i := range p.Colors {
			p.Colors[i] = v.color
			if v.usePalette {
				p.Colors[i] = r.palette[min(v.palette[i], pipeline.PaletteSize-1)]
			}
		}
		f.Views = append(f.Views, frame.View{ID: int(id), Name: v.name, Pass: p, Camera: v.view, Projection: v.projection})
	}
}

func (r *Renderer) wholeTarget(v *view) driver.Rect {
	width, height := r.Size()
	if v.target != nil {
		width, height = v.target.extent()
	}
	return rectOf(0, 0, width, height)
}

func rectOf(x, y, width, height int) driver.Rect {
	return driver.Rect{X: int32(x), Y: int32(y), Width: int32(width), Height: int32(height)}
}

func checkRect(op string, x, y, width, height int) error {
	return firstError(
		within(op, "x", x, -maxCoordinate, maxCoordinate), within(op, "y", y, -maxCoordinate, maxCoordinate),
		within(op, "the width", width, 0, maxCoordinate), within(op, "the height", height, 0, maxCoordinate))
}

// SetViewRect sets the pixels that a view draws on, from the top left; at first it has
// all of its target. A negative x or y becomes 0, and a width or height of 0 becomes 1.
func (r *Renderer) SetViewRect(id, x, y, width, height int) error {
	const op = "set view rect"
	v, err := r.view(op, id)
	if err = firstError(err, checkRect(op, x, y, width, height)); err != nil {
		return err
	}
	v.rect = rectOf(max(x, 0), max(y, 0), max(width, 1), max(height, 1))
	return nil
}

// SetViewRectRatio is SetViewRect with a size taken from the back buffer as it is now.
func (r *Renderer) SetViewRectRatio(id, x, y int, ratio Ratio) error {
	if err := ratio.check("set view rect"); err != nil {
		return err
	}
	width, height := r.Size()
	return r.SetViewRect(id, x, y, min(ratio.of(width), maxCoordinate), min(ratio.of(height), maxCoordinate))
}

// SetViewClear sets what a view clears when it runs; rgba is 0xRRGGBBAA.
func (r *Renderer) SetViewClear(id int, flags ClearFlags, rgba uint32, depth float32, stencil uint8) error {
	const op = "set view clear"
	v, err := r.view(op, id)
	if err = firstError(err, checkUnit(op, "the depth", depth)); err != nil {
		return err
	}
	v.clear, v.color, v.usePalette, v.depth, v.stencil = flags&clearAll, pipeline.RGBA(rgba), false, depth, stencil
	return nil
}

// NoPaletteIndex leaves an attachment's entry unset in SetViewClearPalette.
const NoPaletteIndex = 255

// SetViewClearPalette is SetViewClear with a palette index for each colour
// attachment. Colour is cleared exactly when some index is set, whatever the
// flags say, and the unset attachments then get the last entry.
func (r *Renderer) SetViewClearPalette(id int, flags ClearFlags, depth float32, stencil uint8, indices ...int) error {
	const op = "set view clear"
	v, err := r.view(op, id)
	err = firstError(err, checkUnit(op, "the depth", depth), within(op, "the number of palette indices", len(indices), 0, driver.MaxAttachments))
	if err != nil {
		return err
	}
	flags &= clearAll &^ ClearColor
	var palette [driver.MaxAttachments]uint8
	for i := range palette {
		palette[i] = NoPaletteIndex
		if i < len(indices) && indices[i] != NoPaletteIndex {
			if err := within(op, "a palette index", indices[i], 0, pipeline.PaletteSize-1); err != nil {
				return err
			}
			palette[i], flags = uint8(indices[i]), flags|ClearColor
		}
	}
	v.clear, v.palette, v.usePalette, v.depth, v.stencil = flags, palette, true, depth, stencil
	return nil
}

func checkUnit(op, what string, value float32) error {
	if value >= 0 && value <= 1 {
		return nil
	}
	return fail(op, ErrRange, "%s is %v, outside 0 to 1", what, value)
}

// SetPaletteColor sets a colour for clears and texture borders.
func (r *Renderer) SetPaletteColor(index int, color pipeline.Color) error {
	const op = "set palette color"
	if r.closed {
		return shutDown(op)
	}
	err := firstError(within(op, "the index", index, 0, pipeline.PaletteSize-1), checkUnit(op, "red", color[0]),
		checkUnit(op, "green", color[1]), checkUnit(op, "blue", color[2]), checkUnit(op, "alpha", color[3]))
	if err == nil {
		r.palette[index] = color
	}
	return err
}

// SetViewTransform sets a view's matrices; nil is the identity.
func (r *Renderer) SetViewTransform(id int, view, projection *Matrix) error {
	v, err := r.view("set view transform", id)
	if err != nil {
		return err
	}
	v.view, v.projection = orIdentity(view), orIdentity(projection)
	return nil
}

func orIdentity(m *Matrix) Matrix {
	if m == nil {
		return mgl32.Ident4()
	}
	return *m
}

// SetViewFrameBuffer sets what a view draws into; 0 is the back buffer. The view
// keeps the frame buffer until it gets another, or Reset changes something.
func (r *Renderer) SetViewFrameBuffer(id int, target FrameBuffer) error {
	const op = "set view frame buffer"
	v, err := r.view(op, id)
	var fb *frameBuffer
	if err == nil && target != 0 {
		fb, err = lookup[*frameBuffer](r, op, Handle(target), KindFrameBuffer)
	}
	if err == nil {
		v.setTarget(r, fb)
	}
	return err
}

func (v *view) setTarget(r *Renderer, fb *frameBuffer) {
	if fb != nil {
		fb.holds++
	}
	if v.target != nil {
		r.release(&v.target.resource)
	}
	v.target = fb
}

// SetViewMode sets the order of the draws submitted from now on.
func (r *Renderer) SetViewMode(id int, mode ViewMode) error {
	const op = "set view mode"
	v, err := r.view(op, id)
	if err = firstError(err, within(op, "the mode", int(mode), 0, int(ViewDepthDescending))); err == nil {
		v.mode = mode
	}
	return err
}

// SetViewName labels a view, for statistics and graphics debuggers.
func (r *Renderer) SetViewName(id int, name string) error {
	const op = "set view name"
	v, err := r.view(op, id)
	if err = firstError(err, checkName(op, name)); err == nil {
		v.name = name
	}
	return err
}

// SetViewOrder makes view ids[k] run k-th. Later places keep their views, and
// each view must end up with one place. Nil restores the order of the ids.
func (r *Renderer) SetViewOrder(ids []int) error {
	const op = "set view order"
	if r.closed {
		return shutDown(op)
	}
	if err := within(op, "the number of views", len(ids), 0, MaxViews); err != nil {
		return err
	}
	order := r.viewOrder
	var seen [MaxViews]bool
	for place := range order {
		if ids == nil {
			order[place] = uint8(place)
		} else if place < len(ids) {
			if err := within(op, "the view", ids[place], 0, MaxViews-1); err != nil {
				return err
			}
			order[place] = uint8(ids[place])
		}
		if seen[order[place]] {
			return fail(op, ErrArgument, "view %d would run twice; list a permutation of the first %d views in the order", order[place], len(ids))
		}
		seen[order[place]] = true
	}
	r.viewOrder = order
	return nil
}

// RunViewBefore moves a view to just before another for this frame, unless it already runs earlier.
func (r *Renderer) RunViewBefore(id, other int) error {
	const op = "set view order"
	_, err := r.view(op, id)
	if err = firstError(err, within(op, "the view", other, 0, MaxViews-1)); err != nil {
		return err
	}
	if pair := [2]uint8{uint8(id), uint8(other)}; !slices.Contains(r.earlyViews, pair) {
		r.earlyViews = append(r.earlyViews, pair)
	}
	return nil
}

// takeViewOrder returns the order of the frame that ends.
func (r *Renderer) takeViewOrder() [MaxViews]uint8 {
	order := r.viewOrder
	for _, pair := range r.earlyViews {
		if from, to := slices.Index(order[:], pair[0]), slices.Index(order[:], pair[1]); from > to {
			copy(order[to+1:], order[to:from])
			order[to] = pair[0]
		}
	}
	r.earlyViews = r.earlyViews[:0]
	return order
}

// ViewInfo describes a view as it is set now.
type ViewInfo struct {
	// X, Y, Width and Height are the pixels that it draws on, within its target.
	X, Y, Width, Height int
	Mode                ViewMode
	// Format is that of the first colour attachment, or Unknown if there is none.
	Format texture.Format
	// SRGB says that the attachment encodes what is drawn, so a shader must write linear light.
	SRGB             bool
	View, Projection Matrix
}

// ViewInfo describes a view.
func (r *Renderer) ViewInfo(id int) (ViewInfo, error) {
	v, err := r.view("view info", id)
	if err != nil {
		return ViewInfo{}, err
	}
	rect := v.rect.Intersect(r.wholeTarget(v))
	info := ViewInfo{
		X: int(rect.X), Y: int(rect.Y), Width: int(rect.Width), Height: int(rect.Height), Mode: v.mode,
		Format: r.backBuffer.Format, SRGB: r.backBuffer.SRGB, View: v.view, Projection: v.projection,
	}
	if fb := v.target; fb != nil {
		info.Format, info.SRGB = fb.surface.Format, fb.surface.SRGB
		if t := fb.firstColor(); t != nil {
			info.Format, info.SRGB = t.Format, t.Flags.SRGB
		}
	}
	return info, nil
}
