//go:build cgo

package opengl

import (
	"errors"
	"slices"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
)

// frameBuffer is a user's frame buffer, or a surface, which owns its textures.
type frameBuffer struct {
	name          uint32
	width, height int32
	colors        []attachment
	integers      channels   // of the attachments that hold them
	depth         attachment // its texture may be nil

	isSurface bool
	window    Window
}

type attachment struct {
	driver.Target
	texture *textureObject
	// resolved is a frame buffer around the texture itself, when draws go elsewhere.
	resolved uint32
}

func (fb *frameBuffer) drawsInto(t *textureObject) bool {
	return slices.ContainsFunc(fb.colors, func(a attachment) bool { return a.texture == t })
}

func attachmentPoint(format texture.Format, color int) uint32 {
	switch {
	case format.HasDepth() && format.HasStencil():
		return gl.DEPTH_STENCIL_ATTACHMENT
	case format.HasDepth():
		return gl.DEPTH_ATTACHMENT
	case format.HasStencil():
		return gl.STENCIL_ATTACHMENT
	}
	return gl.COLOR_ATTACHMENT0 + uint32(color)
}

var colorPoints = [driver.MaxAttachments]uint32{
	gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1, gl.COLOR_ATTACHMENT2, gl.COLOR_ATTACHMENT3,
	gl.COLOR_ATTACHMENT4, gl.COLOR_ATTACHMENT5, gl.COLOR_ATTACHMENT6, gl.COLOR_ATTACHMENT7,
}

// selectColors makes the bound frame buffer draw into its first count colour attachments.
func selectColors(count int) {
	if count == 0 {
		gl.DrawBuffer(gl.NONE)
		gl.ReadBuffer(gl.NONE)
		return
	}
	gl.DrawBuffers(int32(count), &colorPoints[0])
	gl.ReadBuffer(gl.COLOR_ATTACHMENT0)
}

func (d *backend) CreateFrameBuffer(id driver.ID, targets []driver.Target) {
	attachments := make([]attachment, len(targets))
	for i, target := range targets {
		attachments[i] = attachment{Target: target, texture: d.objects[target.Texture].texture}
	}
	d.Destroy(id)
	d.object(id).frameBuffer = d.newFrameBuffer(attachments)
}

func (d *backend) CreateSurface(id driver.ID, desc driver.SurfaceDesc) {
	d.Destroy(id)
	color := driver.TextureStorage{
		Shape:  texture.Shape{Format: desc.Format, Width: desc.Width, Height: desc.Height, Depth: 1, Layers: 1, Mips: 1},
		Target: true, Samples: desc.Samples, SRGB: desc.SRGB,
	}
	depth := color
	depth.Format, depth.SRGB, depth.WriteOnly = texture.D24S8, false, true
	fb := d.newFrameBuffer([]attachment{{texture: d.newTexture(&color, false)}, {texture: d.newTexture(&depth, false)}})
	fb.isSurface = true
	fb.window, _ = desc.Window.(Window) // CheckWindow has passed it, unless it is nil
	d.object(id).frameBuffer = fb
}

func (d *backend) newFrameBuffer(attachments []attachment) *frameBuffer {
	level := attachments[0].texture.extent(attachments[0].Mip)
	fb := &frameBuffer{name: d.generate(gl.GenFramebuffers), width: int32(level.Width), height: int32(level.Height)}
	for _, a := range attachments {
		t := a.texture
		point := attachmentPoint(t.Format, len(fb.colors))
		if t.resolves() {
			if t.name != 0 && !t.Format.IsDepth() {
				a.resolved = d.generate(gl.GenFramebuffers)
				gl.BindFramebuffer(gl.FRAMEBUFFER, a.resolved)
				a.attach(gl.COLOR_ATTACHMENT0)
			}
			storage := d.multisampledStorage(t, a.Mip, a.Layer)
			gl.BindFramebuffer(gl.FRAMEBUFFER, fb.name)
			t.attachSamples(point, storage)
		} else {
			gl.BindFramebuffer(gl.FRAMEBUFFER, fb.name)
			a.attach(point)
		}
		if t.Format.IsDepth() {
			fb.depth = a
		} else {
			if t.Format.IsInteger() {
				fb.integers |= 0xf << (4 * len(fb.colors))
			}
			fb.colors = append(fb.colors, a)
		}
	}
	selectColors(len(fb.colors))
	if gl.CheckFramebufferStatus(gl.FRAMEBUFFER) != gl.FRAMEBUFFER_COMPLETE {
		d.noteError() // out of memory is the better explanation, if that was the cause
		d.fail(errors.New("the device cannot draw into this combination of attachments"))
	}
	return fb
}

// attach puts the texture itself on the bound frame buffer.
func (a *attachment) attach(point uint32) {
	switch t := a.texture; {
	case a.Layers > 1:
		gl.FramebufferTexture(gl.FRAMEBUFFER, point, t.name, int32(a.Mip))
	case t.boxed():
		gl.FramebufferTextureLayer(gl.FRAMEBUFFER, point, t.name, int32(a.Mip), int32(a.Layer))
	default:
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, point, t.flatTarget(a.Layer), t.name, int32(a.Mip))
	}
}

// multisampledStorage belongs to the texture, so that frame buffers that share a surface share its samples.
func (d *backend) multisampledStorage(t *textureObject, mip, layer int) uint32 {
	key := [2]int{mip, layer}
	if storage, exists := t.multisampled[key]; exists {
		return storage
	}
	var storage uint32
	if level := t.extent(mip); t.averaged {
		storage = d.generate(gl.GenTextures)
		gl.BindTexture(gl.TEXTURE_2D_MULTISAMPLE, storage)
		gl.TexImage2DMultisample(gl.TEXTURE_2D_MULTISAMPLE, int32(t.Samples), t.internal, int32(level.Width), int32(level.Height), true)
	} else {
		storage = d.generate(gl.GenRenderbuffers)
		gl.BindRenderbuffer(gl.RENDERBUFFER, storage)
		gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, int32(t.Samples), t.internal, int32(level.Width), int32(level.Height))
	}
	d.zeroAttachment(t.Format, func(point uint32) { t.attachSamples(point, storage) })
	if t.multisampled == nil {
		t.multisampled = map[[2]int]uint32{}
	}
	t.multisampled[key] = storage
	return storage
}

func (t *textureObject) attachSamples(point, storage uint32) {
	if t.averaged {
		gl.FramebufferTexture(gl.FRAMEBUFFER, point, storage, 0)
	} else {
		gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, storage)
	}
}

// zeroAttachment clears storage that only drawing can reach.
func (d *backend) zeroAttachment(format texture.Format, attach func(point uint32)) {
	point := attachmentPoint(format, 0)
	gl.BindFramebuffer(gl.FRAMEBUFFER, d.scratchBuffer)
	attach(point)
	d.resetFixedState()
	d.setWriteMask(allChannels, true)
	if format.IsDepth() {
		selectColors(0)
		gl.ClearBufferfi(gl.DEPTH_STENCIL, 0, 0, 0)
	} else {
		selectColors(1)
		d.clearColor(0, format, pipeline.Color{})
	}
	gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, 0)
}

func (d *backend) destroyFrameBuffer(fb *frameBuffer) {
	d.remove(gl.DeleteFramebuffers, fb.name)
	for _, a := range fb.colors {
		d.remove(gl.DeleteFramebuffers, a.resolved)
	}
	if fb.isSurface {
		d.destroyTexture(fb.colors[0].texture)
		d.destroyTexture(fb.depth.texture)
	}
}

// readable returns the frame buffer that holds the first attachment's resolved colour.
func (fb *frameBuffer) readable() uint32 {
	if resolved := fb.colors[0].resolved; resolved != 0 {
		return resolved
	}
	return fb.name
}

func (d *backend) ReadSurface(id driver.ID, pixels []byte) {
	fb := d.objects[id].frameBuffer
	row := 4 * int(fb.width)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, fb.readable())
	gl.ReadBuffer(gl.COLOR_ATTACHMENT0)
	gl.ReadPixels(0, 0, fb.width, fb.height, gl.BGRA, gl.UNSIGNED_BYTE, address(pixels[:row*int(fb.height)]))
	spare := d.scratchBytes(row)
	for top, bottom := 0, int(fb.height)-1; top < bottom; top, bottom = top+1, bottom-1 {
		copy(spare, pixels[top*row:])
		copy(pixels[top*row:][:row], pixels[bottom*row:])
		copy(pixels[bottom*row:], spare)
	}
}
