//go:build cgo

package opengl

import (
	"encoding/binary"
	"slices"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
)

// BeginFrame forgets all that the driver believed about OpenGL's state, so that
// nothing done between frames has to keep those beliefs true.
func (d *backend) BeginFrame(settings *driver.FrameSettings) {
	if settings.Palette != d.settings.Palette || settings.Anisotropy != d.settings.Anisotropy {
		d.dropSamplers()
	}
	d.settings = *settings
	d.target, d.program, d.drawnWindows = nil, nil, d.drawnWindows[:0]
	d.resetFixedState()
	d.resetVertices()
	d.resetStages()
	gl.Enable(gl.FRAMEBUFFER_SRGB) // which affects only attachments of an sRGB format
	enable(gl.DEPTH_CLAMP, settings.DepthClamp)
	setWireframe(settings.Wireframe)
	d.timer.beginFrame(settings.Profile)
}

func (d *backend) BeginPass(pass *driver.Pass) {
	fb := d.objects[pass.Target].frameBuffer
	if d.target != nil && d.target != fb {
		d.resolve(d.target)
	}
	if fb.window != nil && !slices.Contains(d.drawnWindows, fb) {
		d.drawnWindows = append(d.drawnWindows, fb)
	}
	d.target = fb
	gl.BindFramebuffer(gl.FRAMEBUFFER, fb.name)
	r := d.flipped(pass.Rect)
	gl.Viewport(r.X, r.Y, r.Width, r.Height)
	if (pass.ClearColor || pass.ClearDepth || pass.ClearStencil) && !pass.Rect.Empty() {
		d.clear(pass)
	}
}

// EndPass leaves the target unresolved until it is read or another is bound, since the next pass often has the same.
func (d *backend) EndPass() {}

// flipped measures a rectangle of the target from the bottom, as OpenGL does.
func (d *backend) flipped(r driver.Rect) driver.Rect {
	r.Y = d.target.height - r.Y - r.Height
	return r
}

func (d *backend) clear(pass *driver.Pass) {
	fb := d.target
	if pass.Rect == (driver.Rect{Width: fb.width, Height: fb.height}) {
		d.setScissor(driver.Rect{})
	} else {
		d.setScissor(d.flipped(pass.Rect))
	}
	d.setWriteMask(allChannels, true)
	for i := 0; i < len(fb.colors) && pass.ClearColor; i++ {
		d.clearColor(i, fb.colors[i].texture.Format, pass.Colors[i])
	}
	if pass.ClearDepth && fb.depth.texture != nil {
		fb.depth.texture.written = true
	}
	d.floats[0], d.integers[0] = pass.Depth, int32(pass.Stencil)
	switch {
	case pass.ClearDepth && pass.ClearStencil:
		gl.ClearBufferfi(gl.DEPTH_STENCIL, 0, pass.Depth, int32(pass.Stencil))
	case pass.ClearDepth:
		gl.ClearBufferfv(gl.DEPTH, 0, &d.floats[0])
	case pass.ClearStencil:
		gl.ClearBufferiv(gl.STENCIL, 0, &d.integers[0])
	}
}

// clearColor gives an integer attachment the colour's bytes.
func (d *backend) clearColor(index int, format texture.Format, color pipeline.Color) {
	d.floats = color
	for i, channel := range color {
		d.integers[i] = int32(channel*255 + 0.5)
		d.unsigned[i] = uint32(d.integers[i])
	}
	switch {
	case format.IsUnsigned():
		gl.ClearBufferuiv(gl.COLOR, int32(index), &d.unsigned[0])
	case format.IsInteger():
		gl.ClearBufferiv(gl.COLOR, int32(index), &d.integers[0])
	default:
		gl.ClearBufferfv(gl.COLOR, int32(index), &d.floats[0])
	}
}

// EndFrame leaves the state fit for plain copies: no scissor, no sRGB conversion.
func (d *backend) EndFrame(text *driver.TextGrid) {
	if d.target != nil {
		d.resolve(d.target)
		d.target = nil
	}
	d.timer.endFrame()
	d.resetFixedState()
	gl.Disable(gl.FRAMEBUFFER_SRGB)
	if text != nil {
		d.paintText(text)
	}
}

var primitiveModes = [pipeline.PrimitiveCount]uint32{gl.TRIANGLES, gl.TRIANGLE_STRIP, gl.LINES, gl.LINE_STRIP, gl.POINTS}

func (d *backend) Draw(draw *driver.Draw) {
	p := d.objects[draw.Program].program
	writes := d.prepare(p, draw)
	d.setFixedState(draw, p)
	d.setVertices(p, draw)
	if draw.Query == 0 {
		d.issue(draw)
	} else {
		obj := d.object(draw.Query)
		if obj.query == 0 {
			obj.query = d.generate(gl.GenQueries)
		}
		gl.BeginQuery(gl.SAMPLES_PASSED, obj.query)
		d.issue(draw)
		gl.EndQuery(gl.SAMPLES_PASSED)
	}
	if writes {
		gl.MemoryBarrier(gl.ALL_BARRIER_BITS)
	}
}

// prepare gives a program its uniforms and resources, and reports whether it may write any.
func (d *backend) prepare(p *program, draw *driver.Draw) (writes bool) {
	if p != d.program {
		d.program = p
		noteActivity("running the ", p.title)
		gl.UseProgram(p.name)
	}
	for i := range draw.Bindings {
		writes = d.bind(&draw.Bindings[i]) || writes
	}
	d.uploadUniforms(p)
	for i := range p.samplers {
		d.feedSampler(i, &p.samplers[i])
	}
	return writes
}

func (d *backend) issue(draw *driver.Draw) {
	mode, indices, instances := primitiveModes[draw.State.Primitive()], &draw.Indices, draw.Instances.Count
	var indexType uint32
	if indices.Buffer != 0 {
		if indexType = gl.UNSIGNED_SHORT; indices.Size == 4 {
			indexType = gl.UNSIGNED_INT
		}
	}
	switch offset := uintptr(indices.First) * uintptr(indices.Size); {
	case draw.Indirect.Buffer != 0:
		d.issueIndirect(mode, indexType, draw.Indirect)
	case indexType == 0:
		gl.DrawArraysInstanced(mode, 0, int32(draw.Vertices), int32(instances))
	default:
		d.calls.drawElementsInstanced(mode, indices.Count, indexType, offset, instances)
	}
}

func (d *backend) issueIndirect(mode, indexType uint32, commands driver.Indirect) {
	gl.BindBuffer(gl.DRAW_INDIRECT_BUFFER, d.objects[commands.Buffer].buffer)
	switch counts := d.objects[commands.CountBuffer].buffer; {
	case commands.CountBuffer == 0:
	case d.device.indirectCount:
		gl.BindBuffer(gl.PARAMETER_BUFFER_ARB, counts)
	default: // the count has to come through the host, which waits for the device
		word := d.scratchBytes(4)
		gl.BindBuffer(gl.COPY_READ_BUFFER, counts)
		gl.GetBufferSubData(gl.COPY_READ_BUFFER, int(commands.CountOffset), len(word), address(word))
		commands.CountBuffer, commands.Count = 0, min(commands.Count, binary.NativeEndian.Uint32(word))
	}
	d.calls.drawIndirect(mode, indexType, commands)
}

func (d *backend) Dispatch(draw *driver.Draw) {
	d.prepare(d.objects[draw.Program].program, draw)
	commands := draw.Indirect
	if commands.Buffer == 0 {
		gl.DispatchCompute(draw.Groups[0], draw.Groups[1], draw.Groups[2])
		gl.MemoryBarrier(gl.ALL_BARRIER_BITS)
		return
	}
	gl.BindBuffer(gl.DISPATCH_INDIRECT_BUFFER, d.objects[commands.Buffer].buffer)
	for i := range commands.Count {
		gl.DispatchComputeIndirect(int(commands.First+i) * driver.IndirectStride)
		gl.MemoryBarrier(gl.ALL_BARRIER_BITS)
	}
}
