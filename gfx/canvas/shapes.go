package canvas

// Rect fills a rectangle, with its corners rounded by radius. With an outline above 0, it fills
// only that far in from the edge.
func (l *Layer) Rect(r Rect, color Color, radius, outline float32) {
	t := &l.transform
	if radius <= 0 && outline <= 0 && t.upright() {
		x, y, width, height := t.x[0]*r.X+t.origin[0], t.y[1]*r.Y+t.origin[1], t.x[0]*r.Width, t.y[1]*r.Height
		if x == floor(x) && y == floor(y) && width == floor(width) && height == floor(height) {
			l.addParallelogram(&solidStamp, color, x, y, width, 0, 0, height)
			return
		}
	}
	half := Point{abs(r.Width) / 2, abs(r.Height) / 2}
	least, margin := min(half[0], half[1]), t.pixel()
	if outline <= 0 || outline >= least {
		outline = 2 * least
	}
	x, y := half[0]+margin, half[1]+margin
	box := stamp{features: hasBoxes, low: Point{-x, -y}, high: Point{x, y}, paint: boxPaint(half, min(max(radius, 0), least), outline)}
	l.addRect(&box, color, t, Rect{r.X + r.Width/2 - x, r.Y + r.Height/2 - y, 2 * x, 2 * y})
}

// Circle fills a circle, or with an outline above 0 a ring that far in from its edge.
func (l *Layer) Circle(center Point, radius float32, color Color, outline float32) {
	if radius > 0 {
		l.Rect(Rect{center[0] - radius, center[1] - radius, 2 * radius, 2 * radius}, color, radius, outline)
	}
}

// Line draws a line with round ends.
func (l *Layer) Line(from, to Point, color Color, width float32) {
	l.segment(from, to, color, width, roundEnd, roundEnd)
}
