package noop

import (
	"fmt"
	"strings"

	"github.com/luagfx/luagfx/gfx/driver"
)

// Frame is what a Recorder was told to do in one frame.
type Frame struct {
	Settings driver.FrameSettings
	Uploads  []Upload
	// Steps are in the order of execution. Touches, and draws of nothing, never reach a driver.
	Steps     []Step
	Text      *driver.TextGrid
	Destroyed []driver.ID
}

// Upload is bytes as the driver saw them: for a buffer at Offset, or for a texture in Region.
type Upload struct {
	ID     driver.ID
	Offset int
	Region driver.Region
	Pitch  int
	Bytes  []byte
}

// Step has exactly one field set.
type Step struct {
	Pass           *Pass
	Blit           *driver.Copy
	Draw, Dispatch *Draw
}

// Pass is a pass of a view. Blits and dispatches split a view into two, of which the first clears.
type Pass struct {
	driver.Pass
	View int
	Name string
}

// Draw is a draw or dispatch, with the values that its program would see.
type Draw struct {
	driver.Draw
	View int
	// Values has the predefined uniforms, and every other that was ever written.
	// That of a sampler is one float with the bits of its stage.
	Values map[string][]float32
}

func collect[T any](steps []Step, field func(Step) *T) []*T {
	var found []*T
	for _, step := range steps {
		if value := field(step); value != nil {
			found = append(found, value)
		}
	}
	return found
}

// Passes returns the passes that ran.
func (f Frame) Passes() []*Pass {
	return collect(f.Steps, func(s Step) *Pass { return s.Pass })
}

// Blits returns the copies between textures.
func (f Frame) Blits() []*driver.Copy {
	return collect(f.Steps, func(s Step) *driver.Copy { return s.Blit })
}

// Draws returns the draws.
func (f Frame) Draws() []*Draw { return collect(f.Steps, func(s Step) *Draw { return s.Draw }) }

// Dispatches returns the dispatches.
func (f Frame) Dispatches() []*Draw {
	return collect(f.Steps, func(s Step) *Draw { return s.Dispatch })
}

// String lists the frame, one line for each thing done.
func (f Frame) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "frame %d\n", f.Settings.Number)
	for _, upload := range f.Uploads {
		fmt.Fprintf(&text, "upload %d bytes to #%d\n", len(upload.Bytes), upload.ID)
	}
	for _, step := range f.Steps {
		fmt.Fprintln(&text, step)
	}
	if f.Text != nil {
		fmt.Fprintf(&text, "text %dx%d\n", f.Text.Columns, f.Text.Rows)
	}
	for _, id := range f.Destroyed {
		fmt.Fprintf(&text, "destroy #%d\n", id)
	}
	return text.String()
}

func (s Step) String() string {
	switch {
	case s.Pass != nil:
		p := s.Pass
		return fmt.Sprintf("view %d target #%d rect %v clear %q", p.View, p.Target, p.Rect, p.cleared())
	case s.Blit != nil:
		return fmt.Sprintf("  blit #%d %v to #%d %v", s.Blit.Source, s.Blit.From, s.Blit.Destination, s.Blit.To)
	case s.Dispatch != nil:
		return fmt.Sprintf("  dispatch program #%d groups %v%s", s.Dispatch.Program, s.Dispatch.Groups, s.Dispatch.options())
	}
	d := s.Draw
	text := fmt.Sprintf("  draw program #%d state %016X", d.Program, uint64(d.State))
	for i, stream := range d.Streams {
		if stream.Buffer != 0 {
			text += fmt.Sprintf(" stream%d #%d+%d", i, stream.Buffer, stream.Offset)
		}
	}
	if d.Indices.Buffer != 0 {
		return text + fmt.Sprintf(" indices #%d[%d:%d]", d.Indices.Buffer, d.Indices.First, d.Indices.First+d.Indices.Count) + d.options()
	}
	return text + fmt.Sprintf(" vertices %d", d.Vertices) + d.options()
}

func (p *Pass) cleared() (letters string) {
	for i, clears := range [...]bool{p.ClearColor, p.ClearDepth, p.ClearStencil} {
		if clears {
			letters += "CDS"[i : i+1]
		}
	}
	return letters
}

func (d *Draw) options() string {
	var text strings.Builder
	if d.Instances.Count != 1 {
		fmt.Fprintf(&text, " instances %d", d.Instances.Count)
	}
	if d.Indirect.Buffer != 0 {
		fmt.Fprintf(&text, " indirect #%d[%d:%d]", d.Indirect.Buffer, d.Indirect.First, d.Indirect.First+d.Indirect.Count)
	}
	if !d.Scissor.Empty() {
		fmt.Fprintf(&text, " scissor %v", d.Scissor)
	}
	if d.Front|d.Back != 0 {
		fmt.Fprintf(&text, " stencil %08X/%08X", uint32(d.Front), uint32(d.Back))
	}
	if d.Query != 0 {
		fmt.Fprintf(&text, " query #%d", d.Query)
	}
	for _, binding := range d.Bindings {
		fmt.Fprintf(&text, " stage%d #%d", binding.Stage, binding.Resource)
	}
	return text.String()
}
