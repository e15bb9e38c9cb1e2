package gfx

import (
	"fmt"
	"math"
	"time"

	"github.com/luagfx/luagfx/gfx/internal/console"
	"github.com/luagfx/luagfx/gfx/internal/frame"
	"github.com/luagfx/luagfx/gfx/pipeline"
)

const cellHeight, smallCellHeight = 16, 8

func (r *Renderer) fitText(text *console.Console, cellHeight int) {
	text.Fit(r.backBuffer.Width, r.backBuffer.Height, cellHeight, r.textScale())
}

func (r *Renderer) textScale() int {
	scale := r.config.TextScale
	if window := r.caps.Window; scale == 0 && window != nil {
		width, _ := window.FramebufferSize()
		// A smaller back buffer is stretched over the window, and its text with it.
		scale = int(math.Round(window.Scale() * min(float64(r.backBuffer.Width)/float64(max(width, 1)), 1)))
	}
	return min(max(scale, 1), 4)
}

// TextSize returns the columns and rows of the debug text.
func (r *Renderer) TextSize() (columns, rows int) { return r.text.Columns, r.text.Rows }

// ClearText fills the debug text with blanks of an attribute, and chooses cells of
// 8×8 or 8×16 pixels. The text stays from frame to frame, and shows under DebugText.
func (r *Renderer) ClearText(attribute uint8, small bool) error {
	if r.closed {
		return shutDown("clear text")
	}
	height := cellHeight
	if small {
		height = smallCellHeight
	}
	r.fitText(&r.text, height)
	r.text.Clear(attribute)
	return nil
}

// PrintText writes bytes into one row, up to the right edge or a zero byte. The
// escape "\x1b[fg;bgm" changes the colours, and "\x1b[0m" restores them.
func (r *Renderer) PrintText(x, y int, attribute uint8, text string) error {
	if r.closed {
		return shutDown("print text")
	}
	r.text.Print(x, y, attribute, text)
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
	r.text.Paste(x, y, width, height, cells, pitch)
	return nil
}

func (r *Renderer) sealText(f *frame.Frame) {
	showStats := r.debug&(DebugStats|DebugSkipRendering) != 0
	f.HasText = showStats || r.debug&DebugText != 0 && r.text.Visible()
	switch {
	case showStats:
		r.fitText(&f.Text, cellHeight)
		f.Text.Clear(0)
		for y, line := range r.statsPage() {
			f.Text.Print(0, y, 0x8f, fmt.Sprintf(" %-59s", line))
		}
	case f.HasText:
		r.fitText(&f.Text, r.text.CellHeight)
		copy(f.Text.Cells, r.text.Cells)
	}
}

func (r *Renderer) statsPage() []string {
	stats, resources := r.FrameStats(), r.ResourceStats()
	milliseconds := func(d time.Duration) float64 { return d.Seconds() * 1000 }
	mebibytes := func(bytes int64) float64 { return float64(bytes) / (1 << 20) }
	counts := resources.Counts
	page := []string{
		r.caps.Device,
		fmt.Sprintf("%dx%d, MSAA x%d, frame %d", r.backBuffer.Width, r.backBuffer.Height, r.backBuffer.Samples, r.FrameNumber()),
		"",
		fmt.Sprintf("Frame %7.2f ms, %d per second", milliseconds(stats.CPU), stats.FramesPerSecond()),
		fmt.Sprintf("Render thread %7.2f ms, device %7.2f ms", milliseconds(stats.Render), milliseconds(stats.GPU)),
		fmt.Sprintf("Draws %d, dispatches %d, blits %d", stats.Draws, stats.Dispatches, stats.Blits),
		fmt.Sprintf("Triangles %d, lines %d, points %d", stats.Primitives[pipeline.Triangles]+stats.Primitives[pipeline.TriangleStrip],
			stats.Primitives[pipeline.Lines]+stats.Primitives[pipeline.LineStrip], stats.Primitives[pipeline.Points]),
		fmt.Sprintf("Transient vertices %d KiB, indices %d KiB", stats.TransientVertexBytes>>10, stats.TransientIndexBytes>>10),
		"",
		fmt.Sprintf("Vertex buffers %d, index buffers %d, %.1f MiB", counts[KindVertexBuffer]+counts[KindDynamicVertexBuffer],
			counts[KindIndexBuffer]+counts[KindDynamicIndexBuffer], mebibytes(resources.BufferBytes)),
		fmt.Sprintf("Textures %d, %.1f MiB", counts[KindTexture], mebibytes(resources.TextureBytes)),
		fmt.Sprintf("Frame buffers %d, %.1f MiB", counts[KindFrameBuffer], mebibytes(resources.TargetBytes)),
		fmt.Sprintf("Programs %d, shaders %d, uniforms %d", counts[KindProgram], counts[KindShader], counts[KindUniform]),
	}
	for _, v := range stats.Views {
		page = append(page, fmt.Sprintf("View %3d %-20.20s %7.2f ms, device %7.2f ms", v.View, v.Name, milliseconds(v.CPU), milliseconds(v.GPU)))
	}
	return page
}
