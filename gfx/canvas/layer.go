package canvas

import (
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/luagfx/luagfx/gfx"
)

// MaxPushes limits how many states a layer has saved at once.
const MaxPushes = 1024

// A Layer draws in one view. Its state starts anew in each frame.
type Layer struct {
	c     *Canvas
	view  int
	inUse bool

	state
	saved []state
	// depth is that of the quads being added. Only what stands in the 3D scene has one.
	depth float32

	quads   []quad
	batches []batch
	// Up to roomUntil, quads of the latest kind need no further check.
	latest    kindOfQuad
	roomUntil int
	image     heldImage // the latest
	lines     []line3D
	labels    []label

	// lent is the quads that the render thread may still be reading.
	lent     loan
	vertices gfx.VertexBuffer
}

// state is what Push saves.
type state struct {
	transform affine
	mode
	onTop bool
}

// mode is the part of the state that a draw has one of.
type mode struct {
	clip                clipBox
	additive, testDepth bool
}

// clipBox is small, since every quad compares it.
type clipBox struct{ left, top, right, bottom uint16 }

func (c clipBox) within(r image.Rectangle) image.Rectangle {
	return image.Rect(int(c.left), int(c.top), int(c.right), int(c.bottom)).Intersect(r)
}

const farthest = 1 << 15

var initialState = state{transform: identity, mode: mode{clip: clipBox{0, 0, farthest, farthest}}}

func (l *Layer) reset() {
	clear(l.labels)
	l.quads, l.batches, l.lines, l.labels = l.quads[:0], l.batches[:0], l.lines[:0], l.labels[:0]
	l.inUse, l.state, l.saved, l.depth, l.image, l.roomUntil = false, initialState, l.saved[:0], 0, heldImage{}, 0
}

// Size returns that of the view, as it is set now.
func (l *Layer) Size() (width, height int) {
	info, _ := l.c.r.ViewInfo(l.view)
	return info.Width, info.Height
}

// visible returns the pixels that can show. It allows for a view whose rectangle is set later in the frame.
func (l *Layer) visible() image.Rectangle {
	width, height := l.Size()
	backWidth, backHeight := l.c.r.Size()
	return l.clip.within(image.Rect(0, 0, max(width, backWidth), max(height, backHeight)))
}

// Push saves the transform, the clip and the modes.
func (l *Layer) Push() {
	if len(l.saved) == MaxPushes {
		l.c.fail(fmt.Errorf("more than %d pushes without a pop", MaxPushes))
		return
	}
	l.saved = append(l.saved, l.state)
}

// Pop restores what the latest Push saved.
func (l *Layer) Pop() {
	if len(l.saved) == 0 {
		l.c.fail(errors.New("a pop without a push in this view and frame"))
		return
	}
	l.state, l.saved = l.saved[len(l.saved)-1], l.saved[:len(l.saved)-1]
}

// Reset returns the transform, the clip and the modes to how the frame began.
func (l *Layer) Reset() { l.state = initialState }

// Translate moves the origin.
func (l *Layer) Translate(x, y float32) { l.transform.origin = l.transform.apply(Point{x, y}) }

// Rotate turns the axes clockwise, by radians.
func (l *Layer) Rotate(angle float32) { l.transform = l.transform.rotated(angle) }

// Scale stretches the axes. Text and edges stay sharp.
func (l *Layer) Scale(x, y float32) {
	l.transform.x, l.transform.y = l.transform.x.Mul(x), l.transform.y.Mul(y)
}

// Unproject returns the point that is drawn at a pixel of the view.
func (l *Layer) Unproject(pixel Point) Point {
	t := &l.transform
	offset, area := pixel.Sub(t.origin), cross(t.x, t.y)
	return Point{cross(offset, t.y) / area, cross(t.x, offset) / area}
}

// Clip narrows drawing to a rectangle, in whole pixels. Under a rotation it is the upright box around it.
func (l *Layer) Clip(r Rect) {
	corners := l.transform.corners(Rect{r.X, r.Y, max(r.Width, 0), max(r.Height, 0)})
	low, high := extent(corners[:])
	box := l.clip.within(image.Rectangle{pixelAt(low.Add(Point{0.5, 0.5})), pixelAt(high.Add(Point{0.5, 0.5}))})
	l.clip = clipBox{uint16(box.Min.X), uint16(box.Min.Y), uint16(box.Max.X), uint16(box.Max.Y)}
}

// SetAdditive makes colours add to what is there, as light does, instead of covering it.
func (l *Layer) SetAdditive(additive bool) { l.additive = additive }

// SetOnTop makes 3D lines and labels show through the scene.
func (l *Layer) SetOnTop(onTop bool) { l.onTop = onTop }

// affine is where a layer's axes and origin are, in pixels.
type affine struct{ x, y, origin Point }

var identity = affine{x: Point{1, 0}, y: Point{0, 1}}

func (t *affine) turn(p Point) Point {
	return Point{t.x[0]*p[0] + t.y[0]*p[1], t.x[1]*p[0] + t.y[1]*p[1]}
}

func (t *affine) apply(p Point) Point {
	return Point{t.x[0]*p[0] + t.y[0]*p[1] + t.origin[0], t.x[1]*p[0] + t.y[1]*p[1] + t.origin[1]}
}

func (t *affine) rotated(angle float32) affine {
	sin, cos := math.Sincos(float64(angle))
	return affine{t.turn(Point{float32(cos), float32(sin)}), t.turn(Point{float32(-sin), float32(cos)}), t.origin}
}

func (t *affine) upright() bool { return t.x[1] == 0 && t.y[0] == 0 }

// stretch returns about the most pixels that a unit of length covers.
func (t *affine) stretch() float32 {
	return float32(math.Sqrt(float64(max(t.x[0]*t.x[0]+t.x[1]*t.x[1], t.y[0]*t.y[0]+t.y[1]*t.y[1]))))
}

// pixel returns a length that covers at least one pixel in any direction.
func (t *affine) pixel() float32 { return t.stretch() / abs(t.x[0]*t.y[1]-t.x[1]*t.y[0]) }

// corners goes clockwise from the top left.
func (t *affine) corners(r Rect) [4]Point {
	right, bottom := r.X+r.Width, r.Y+r.Height
	return [4]Point{t.apply(Point{r.X, r.Y}), t.apply(Point{right, r.Y}), t.apply(Point{right, bottom}), t.apply(Point{r.X, bottom})}
}

func cross(a, b Point) float32 { return a[0]*b[1] - a[1]*b[0] }
func abs(x float32) float32    { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
func floor(x float32) float32  { return float32(math.Floor(float64(x))) }

// length is many times faster than Point.Len, which guards against overflow.
func length(p Point) float32 { return float32(math.Sqrt(float64(p[0]*p[0] + p[1]*p[1]))) }

func extent(points []Point) (low, high Point) {
	low, high = points[0], points[0]
	for _, p := range points[1:] {
		low, high = Point{min(low[0], p[0]), min(low[1], p[1])}, Point{max(high[0], p[0]), max(high[1], p[1])}
	}
	return low, high
}

// pixelAt keeps any point, NaN too, within what an int holds.
func pixelAt(p Point) image.Point {
	whole := func(x float32) int {
		if x > -farthest {
			return int(floor(min(x, farthest)))
		}
		return -farthest
	}
	return image.Pt(whole(p[0]), whole(p[1]))
}
