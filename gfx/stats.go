package gfx

import (
	"time"

	"github.com/luagfx/luagfx/gfx/internal/frame"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/layout"
)

// FrameStats describe an executed frame.
type FrameStats struct {
	// Draws includes touches.
	Draws, Dispatches, Blits int
	// Primitives counts every instance, but nothing that is drawn indirectly.
	Primitives                                [pipeline.PrimitiveCount]int
	TransientVertexBytes, TransientIndexBytes int
	// CPU is the time since the Frame before, Render that of the render thread,
	// and GPU that of the device, which may be for a frame shortly before.
	CPU, Render, GPU time.Duration
	// Views is filled under DebugProfile, and valid until the next Frame.
	Views []ViewStats
}

// FramesPerSecond returns the rate that CPU amounts to, or 0 if that is unknown.
func (s *FrameStats) FramesPerSecond() int {
	if s.CPU <= 0 {
		return 0
	}
	return int((time.Second + s.CPU/2) / s.CPU)
}

// ViewStats is the time that a view took on the render thread and on the device.
type ViewStats struct {
	View     int
	Name     string
	CPU, GPU time.Duration
}

// FrameStats describes the frame that the last Frame settled: the one before
// the one that it ended.
func (r *Renderer) FrameStats() FrameStats { return r.lastStats }

func (r *Renderer) takeStats(f *frame.Frame) {
	s := &f.Stats
	r.lastStats = FrameStats{
		Draws: s.Draws, Dispatches: s.Dispatches, Blits: s.Blits, Primitives: s.Primitives, CPU: s.CPU, Render: s.Render, GPU: s.GPU,
		TransientVertexBytes: f.Vertices.Used, TransientIndexBytes: f.Indices.Used, Views: r.lastStats.Views[:0],
	}
	for i := range f.Views {
		if v := &f.Views[i]; v.Timed {
			r.lastStats.Views = append(r.lastStats.Views, ViewStats{v.ID, v.Name, v.CPU, v.GPU})
		}
	}
}

// ResourceStats describe what exists. Destroyed resources count until their frame ends.
type ResourceStats struct {
	Counts [KindCount]int
	// VertexLayouts counts the distinct layouts of vertex buffers.
	VertexLayouts int
	// TextureBytes leaves out the render targets, which are in TargetBytes.
	BufferBytes, TextureBytes, TargetBytes int64
}

// ResourceStats takes time in proportion to the number of resources.
func (r *Renderer) ResourceStats() ResourceStats {
	stats := ResourceStats{Counts: r.counts}
	layouts := map[layout.Vertex]bool{}
	var last *layout.Vertex
	for _, slot := range r.slots {
		switch obj := slot.object.(type) {
		case *buffer:
			stats.BufferBytes += int64(obj.size)
			if obj.layout != nil && obj.layout != last {
				layouts[*obj.layout], last = true, obj.layout
			}
		case *frameBuffer:
			stats.TargetBytes += int64(obj.size)
		case *textureObject:
			if obj.Flags.Target {
				stats.TargetBytes += int64(obj.size)
			} else {
				stats.TextureBytes += int64(obj.size)
			}
		}
	}
	stats.VertexLayouts = len(layouts)
	return stats
}

// HostMemory returns roughly how many bytes the recordings of two frames hold.
func (r *Renderer) HostMemory() int {
	if r.closed {
		return 0
	}
	return r.recording.Size() + r.last.Size()
}
