package gfx

import (
	"fmt"
	"strings"
	"time"
)

// CellWidth is the width of a character of debug text, before scaling.
const CellWidth = 8

// TextGrid is a screen of debug text.
type TextGrid struct {
	Columns, Rows int
	// CellHeight is 16 or 8 pixels, and Scale magnifies a cell.
	CellHeight, Scale int
	// Cells has two bytes for each cell, by row from the top: a character of code
	// page 437, and an attribute whose low and high four bits index TextColors for
	// the foreground and the background.
	Cells []byte
}

// TextColors are the colours of debug text, as 0xRRGGBB. Index 0 is transparent.
var TextColors = [16]uint32{
	0, 0x3465A4, 0x4E9A06, 0x06989A, 0xCC0000, 0x75507B, 0xC4A000, 0xD3D7CF,
	0x555753, 0x729FCF, 0x8AE234, 0x34E2E2, 0xEF2929, 0xAD7FA8, 0xFCE94F, 0xEEEEEC,
}

// fit gives the grid the cells of a back buffer, keeping those that remain.
func (g *TextGrid) fit(width, height, cellHeight, scale int) {
	old := *g
	g.Columns, g.Rows = max(width/scale/CellWidth, 1), max(height/scale/cellHeight, 1)
	g.CellHeight, g.Scale = cellHeight, scale
	if g.Columns == old.Columns && g.Rows == old.Rows {
		return
	}
	g.Cells = make([]byte, 2*g.Columns*g.Rows)
	for y := range min(g.Rows, old.Rows) {
		copy(g.Row(y), old.Row(y))
	}
}

// Row returns the cells of one row.
func (g *TextGrid) Row(y int) []byte { return g.Cells[2*y*g.Columns:][:2*g.Columns] }

// rest returns the cells from x, y to the right edge: none if that is outside the grid.
func (g *TextGrid) rest(x, y int) []byte {
	if x < 0 || x >= g.Columns || y < 0 || y >= g.Rows {
		return nil
	}
	return g.Row(y)[2*x:]
}

func (g *TextGrid) print(x, y int, attribute uint8, text string) {
	const escape = 0x1b
	current := attribute
	for cells := g.rest(x, y); len(cells) > 0 && text != "" && text[0] != 0; {
		if text[0] == escape {
			current, text = readEscape(text[1:], attribute)
			continue
		}
		cells[0], cells[1] = text[0], current
		cells, text = cells[2:], text[1:]
	}
}

// readEscape reads "[fg;bgm" or "[0m", and returns the attribute that it stands for.
func readEscape(text string, own uint8) (uint8, string) {
	text, bracketed := strings.CutPrefix(text, "[")
	if !bracketed {
		return own, text
	}
	if rest, isReset := strings.CutPrefix(text, "0m"); isReset {
		return own, rest
	}
	foreground, text := readEscapeField(text, ';', own&15)
	background, text := readEscapeField(text, 'm', own>>4)
	return background<<4 | foreground, text
}

func readEscapeField(text string, end byte, fallback uint8) (uint8, string) {
	length := strings.IndexByte(text[:min(len(text), 3)], end)
	if length < 0 {
		return fallback, text
	}
	var value uint8
	for _, digit := range []byte(text[:length]) {
		if digit < '0' || digit > '9' {
			break
		}
		value = 10*value + digit - '0'
	}
	return value & 15, text[length+1:]
}

func (r *Renderer) fitText() {
	cellHeight := r.text.CellHeight
	if cellHeight == 0 {
		cellHeight = 16
	}
	r.text.fit(r.backBuffer.Width, r.backBuffer.Height, cellHeight, r.config.TextScale)
}

// TextSize returns the columns and rows of the debug text.
func (r *Renderer) TextSize() (columns, rows int) { return r.text.Columns, r.text.Rows }

// ClearText fills the debug text with blanks of an attribute, and chooses cells of
// 8×8 or 8×16 pixels. The text stays from frame to frame, and shows under DebugText.
func (r *Renderer) ClearText(attribute uint8, small bool) error {
	if r.closed {
		return shutDown("clear text")
	}
	if r.text.CellHeight = 16; small {
		r.text.CellHeight = 8
	}
	r.fitText()
	for cells := r.text.Cells; len(cells) > 0; cells = cells[2:] {
		cells[0], cells[1] = 0, attribute
	}
	r.textWritten = attribute != 0
	return nil
}

// PrintText writes bytes into one row, up to the right edge or a zero byte. The
// escape "\x1b[fg;bgm" changes the colours, and "\x1b[0m" restores them.
func (r *Renderer) PrintText(x, y int, attribute uint8, text string) error {
	if r.closed {
		return shutDown("print text")
	}
	r.text.print(x, y, attribute, text)
	r.textWritten = true
	return nil
}

// DrawTextImage writes a rectangle of cells, each a character and an attribute,
// whose rows are pitch bytes apart.
func (r *Renderer) DrawTextImage(x, y, width, height int, cells []byte, pitch int) error {
	const op = "draw text image"
	if r.closed {
		return shutDown(op)
	}
	err := firstError(within(op, "the width", width, 0, maxCoordinate), within(op, "the height", height, 0, maxCoordinate),
		within(op, "the pitch", pitch, 0, MaxBufferSize))
	if err != nil || width == 0 || height == 0 {
		return err
	}
	if needed := (height-1)*pitch + 2*width; len(cells) < needed {
		return fail(op, ErrRange, "the data has %d bytes, but %dx%d cells at a pitch of %d take %d", len(cells), width, height, pitch, needed)
	}
	for row := 0; row < height && r.text.rest(x, y+row) != nil; row++ {
		copy(r.text.rest(x, y+row), cells[row*pitch:][:2*width])
	}
	r.textWritten = true
	return nil
}

func (r *Renderer) sealText(f *frame) {
	showStats := r.settings.Debug&(DebugStats|DebugSkipRendering) != 0
	f.hasText = showStats || r.settings.Debug&DebugText != 0 && r.textWritten
	switch {
	case showStats:
		f.text.fit(r.backBuffer.Width, r.backBuffer.Height, 16, r.config.TextScale)
		clear(f.text.Cells)
		for y, line := range r.statsPage() {
			f.text.print(0, y, 0x8f, fmt.Sprintf(" %-59s", line))
		}
	case f.hasText:
		f.text.fit(r.backBuffer.Width, r.backBuffer.Height, r.text.CellHeight, r.text.Scale)
		copy(f.text.Cells, r.text.Cells)
	}
}

func (r *Renderer) statsPage() []string {
	frame, resources := r.FrameStats(), r.ResourceStats()
	milliseconds := func(d time.Duration) float64 { return d.Seconds() * 1000 }
	mebibytes := func(bytes int64) float64 { return float64(bytes) / (1 << 20) }
	counts := resources.Counts
	page := []string{
		r.caps.Device,
		fmt.Sprintf("%dx%d, MSAA x%d, frame %d", r.backBuffer.Width, r.backBuffer.Height, r.backBuffer.Samples, r.FrameNumber()),
		"",
		fmt.Sprintf("Frame %7.2f ms, %d per second", milliseconds(frame.CPU), frame.FramesPerSecond()),
		fmt.Sprintf("Render thread %7.2f ms, device %7.2f ms", milliseconds(frame.Render), milliseconds(frame.GPU)),
		fmt.Sprintf("Draws %d, dispatches %d, blits %d", frame.Draws, frame.Dispatches, frame.Blits),
		fmt.Sprintf("Triangles %d, lines %d, points %d", frame.Primitives[Triangles]+frame.Primitives[TriangleStrip],
			frame.Primitives[Lines]+frame.Primitives[LineStrip], frame.Primitives[Points]),
		fmt.Sprintf("Transient vertices %d KiB, indices %d KiB", frame.TransientVertexBytes>>10, frame.TransientIndexBytes>>10),
		"",
		fmt.Sprintf("Vertex buffers %d, index buffers %d, %.1f MiB", counts[KindVertexBuffer]+counts[KindDynamicVertexBuffer],
			counts[KindIndexBuffer]+counts[KindDynamicIndexBuffer], mebibytes(resources.BufferBytes)),
		fmt.Sprintf("Textures %d, %.1f MiB", counts[KindTexture], mebibytes(resources.TextureBytes)),
		fmt.Sprintf("Frame buffers %d, %.1f MiB", counts[KindFrameBuffer], mebibytes(resources.TargetBytes)),
		fmt.Sprintf("Programs %d, shaders %d, uniforms %d", counts[KindProgram], counts[KindShader], counts[KindUniform]),
	}
	for _, v := range frame.Views {
		page = append(page, fmt.Sprintf("View %3d %-20.20s %7.2f ms, device %7.2f ms", v.View, v.Name, milliseconds(v.CPU), milliseconds(v.GPU)))
	}
	return page
}
