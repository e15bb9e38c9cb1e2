package gfx

import (
	"cmp"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/texture"
)

// Attachment is a texture as part of a frame buffer.
type Attachment struct {
	Texture Texture
	Mip     int
	// Layer is that of an array, the slice of a 3D texture, or the face of a cube
	// map, six to a layer. Layers above 1 attaches all of them, for a shader to choose among.
	Layer, Layers int
	// KeepMips leaves the smaller mip levels alone. Otherwise they are generated
	// from level 0 after each time it is drawn into.
	KeepMips bool
}

// frameBuffer is a list of textures, or else a further window.
type frameBuffer struct {
	resource // its parts are its textures
	textures []*textureObject
	targets  []driver.Target
	surface  driver.SurfaceDesc

	createdAfter int // the number of the last frame in which the driver did not have it
}

func (*frameBuffer) forget(*Renderer) {}

func (fb *frameBuffer) extent() (width, height int) {
	if len(fb.textures) == 0 {
		return fb.surface.Width, fb.surface.Height
	}
	t := fb.textures[0]
	width, height, _ = t.Level(min(fb.targets[0].Mip, t.Mips-1))
	return width, height
}

// firstColor returns nil for a window, and for a frame buffer that has only depth.
func (fb *frameBuffer) firstColor() *textureObject {
	for _, t := range fb.textures {
		if !t.Format.IsDepth() {
			return t
		}
	}
	return nil
}

// CreateFrameBuffer makes a frame buffer with one texture of its own, colour or
// depth. The texture is a render target whatever its flags say.
func (r *Renderer) CreateFrameBuffer(desc TextureDesc) (FrameBuffer, error) {
	const op = "create frame buffer"
	desc.Flags.Target = true
	s, err := r.storageFor(op, desc)
	if err != nil {
		return 0, err
	}
	t := &textureObject{TextureInfo: s, fullMips: desc.Mips}
	target, err := r.targetFor(op, t, Attachment{})
	if err = firstError(err, r.admit(op, KindTexture, s.footprint()), r.admit(op, KindFrameBuffer, 0)); err != nil {
		return 0, err
	}
	target.Texture = Handle(r.addTexture(t)).ID()
	return r.addFrameBuffer(&frameBuffer{createdAfter: r.FrameNumber(), textures: []*textureObject{t}, targets: []driver.Target{target}}, true), nil
}

// CreateFrameBufferFrom makes a frame buffer of existing textures, which it keeps
// alive. The colour ones take outputs 0, 1 and so on; at most one is for depth.
// With handOver they need no Destroy, and their handles last as long as its own.
func (r *Renderer) CreateFrameBufferFrom(attachments []Attachment, handOver bool) (FrameBuffer, error) {
	const op = "create frame buffer"
	err := firstError(r.admit(op, KindFrameBuffer, 0), within(op, "the number of attachments", len(attachments), 1, driver.MaxAttachments))
	if err != nil {
		return 0, err
	}
	fb := &frameBuffer{createdAfter: r.FrameNumber()}
	for _, attachment := range attachments {
		t, err := lookup[*textureObject](r, op, Handle(attachment.Texture), KindTexture)
		if err != nil {
			return 0, err
		}
		target, err := r.targetFor(op, t, attachment)
		if err = firstError(err, fb.checkAgrees(op, t, target)); err != nil {
			return 0, err
		}
		fb.textures, fb.targets = append(fb.textures, t), append(fb.targets, target)
	}
	colors := 0
	for _, t := range fb.textures {
		if !t.Format.IsDepth() {
			colors++
		}
	}
	if err := within(op, "the number of colour attachments", colors, 0, r.caps.Limits.Attachments); err != nil {
		return 0, err
	}
	return r.addFrameBuffer(fb, handOver), nil
}

func (r *Renderer) targetFor(op string, t *textureObject, a Attachment) (driver.Target, error) {
	if !t.Flags.Target {
		return driver.Target{}, fail(op, ErrArgument, "the %v is not a render target; create it with the flag rt", &t.resource)
	}
	if t.Format.IsDepth() && t.Flags.Samples > 1 && !t.Flags.WriteOnly && !t.Flags.PerSample {
		return driver.Target{}, fail(op, ErrArgument, "a multisampled depth texture needs the flag rw, or rs")
	}
	if err := within(op, "the mip level", a.Mip, 0, t.Mips-1); err != nil {
		return driver.Target{}, err
	}
	layers, slices := cmp.Or(a.Layers, 1), t.extent(a.Mip).Depth
	if err := within(op, "the layer", a.Layer, 0, slices-1); err != nil {
		return driver.Target{}, err
	}
	if layers != 1 && (layers != slices || a.Layer != 0 || t.Flags.Samples > 1) {
		return driver.Target{}, fail(op, ErrRange, "the attachment has %d layers from %d on; expected 1, or all %d without multisampling", layers, a.Layer, slices)
	}
	generate := !a.KeepMips && a.Mip == 0 && r.caps.Formats[t.Format]&driver.FormatMipGeneration != 0
	return driver.Target{Texture: t.id, Mip: a.Mip, Layer: a.Layer, Layers: layers, GenerateMips: generate}, nil
}

// checkAgrees checks one more attachment against those that fb has.
func (fb *frameBuffer) checkAgrees(op string, t *textureObject, target driver.Target) error {
	for i, other := range fb.textures {
		width, height, _ := t.Level(target.Mip)
		otherWidth, otherHeight, _ := other.Level(fb.targets[i].Mip)
		n := len(fb.textures)
		switch {
		case t.Ratio != other.Ratio || t.Ratio != 0 && target.Mip != fb.targets[i].Mip:
			return fail(op, ErrArgument, "attachments %d and %d do not follow the back buffer by the same ratio", i, n)
		case width != otherWidth || height != otherHeight:
			return fail(op, ErrArgument, "attachment %d is %dx%d, but attachment %d is %dx%d", n, width, height, i, otherWidth, otherHeight)
		case t.Flags.Samples != other.Flags.Samples:
			return fail(op, ErrArgument, "attachment %d has %d samples, but attachment %d has %d", n, t.Flags.Samples, i, other.Flags.Samples)
		case target.Layers != fb.targets[i].Layers || target.Layers > 1 && (t.Cube != other.Cube || t.Volume != other.Volume):
			return fail(op, ErrArgument, "attachments %d and %d differ in the number or kind of their layers", i, n)
		case t.Format.IsDepth() && other.Format.IsDepth():
			return fail(op, ErrArgument, "attachments %d and %d are both for depth; at most one may be", i, n)
		case t == other && target.Mip == fb.targets[i].Mip && target.Layer == fb.targets[i].Layer:
			return fail(op, ErrArgument, "attachments %d and %d are the same surface", i, n)
		}
	}
	return nil
}

func (r *Renderer) addFrameBuffer(fb *frameBuffer, handOver bool) FrameBuffer {
	h := r.add(fb, KindFrameBuffer, 0)
	for _, t := range fb.textures {
		fb.attach(&t.resource)
		if handOver {
			t.handOver()
		}
	}
	r.assemble(fb)
	return FrameBuffer(h)
}

func (r *Renderer) assemble(fb *frameBuffer) {
	id, targets := fb.id, make([]driver.Target, len(fb.targets))
	for i, target := range fb.targets {
		target.Mip = min(target.Mip, fb.textures[i].Mips-1) // a Reset may have shortened the chain
		targets[i] = target
	}
	r.recording.Change(func(d driver.Driver) { d.CreateFrameBuffer(id, targets) })
}

// CreateWindowFrameBuffer makes a frame buffer that is shown in a further window
// after each frame that draws into it. With a nil window it stays off screen, where
// screenshots can see it. Unknown formats take the defaults; the depth and stencil
// buffer is always D24S8, which serves for any other.
func (r *Renderer) CreateWindowFrameBuffer(window driver.Window, width, height int, format, depthFormat texture.Format) (FrameBuffer, error) {
	const op = "create window frame buffer"
	desc := driver.SurfaceDesc{Window: window, Width: width, Height: height, Format: cmp.Or(format, texture.RGBA8), Samples: 1}
	limit := r.caps.Limits.TextureSize
	err := firstError(within(op, "the width", width, 1, limit), within(op, "the height", height, 1, limit))
	if err != nil {
		return 0, err
	}
	if depthFormat != texture.Unknown && depthFormat != texture.UnknownDepth && !depthFormat.IsDepth() {
		return 0, fail(op, ErrArgument, "%v is not a depth format", depthFormat)
	}
	if err := r.checkSurface(op, desc); err != nil {
		return 0, err
	}
	if err := r.admit(op, KindFrameBuffer, surfaceFootprint(desc)); err != nil {
		return 0, err
	}
	if window != nil {
		if err := r.call(op, func(d driver.Driver) error { return d.CheckWindow(window) }); err != nil {
			return 0, err
		}
	}
	h := r.add(&frameBuffer{createdAfter: r.FrameNumber(), surface: desc}, KindFrameBuffer, surfaceFootprint(desc))
	r.recording.Change(func(d driver.Driver) { d.CreateSurface(h.ID(), desc) })
	return FrameBuffer(h), nil
}

func surfaceFootprint(s driver.SurfaceDesc) int {
	const depthBytes = 4
	return s.Width * s.Height * (s.Format.BitsPerPixel()/8 + depthBytes) * s.Samples
}

func (r *Renderer) checkSurface(op string, desc driver.SurfaceDesc) error {
	uses := driver.FormatFrameBuffer
	if desc.Samples > 1 {
		uses |= driver.FormatFrameBufferMSAA
	}
	if desc.SRGB {
		uses |= driver.Format2DSRGB
	}
	if err := r.requireFormat(op, desc.Format, uses); err != nil {
		return err
	}
	if desc.Format.IsDepth() || desc.Format.IsInteger() {
		return fail(op, ErrArgument, "the format %v cannot be shown; expected a colour format such as RGBA8", desc.Format)
	}
	if size := surfaceFootprint(desc); int64(size) > r.config.MemoryLimit {
		return fail(op, ErrLimit, "%dx%d pixels of %d samples take %d bytes, past the limit of %d",
			desc.Width, desc.Height, desc.Samples, size, r.config.MemoryLimit)
	}
	return nil
}

// FrameBufferTexture returns attachment n, depth included. The handle is borrowed:
// it needs no Destroy, and lasts as long as the frame buffer's.
func (r *Renderer) FrameBufferTexture(h FrameBuffer, n int) (Texture, error) {
	const op = "get texture"
	fb, ok := r.find(Handle(h)).(*frameBuffer)
	if !ok {
		return 0, r.badHandle(op, Handle(h), "frame buffer")
	}
	if len(fb.textures) == 0 {
		return 0, fail(op, ErrArgument, "the frame buffer of a window has no textures")
	}
	if err := within(op, "the attachment", n, 0, len(fb.textures)-1); err != nil {
		return 0, err
	}
	return Texture(r.borrow(&fb.textures[n].resource)), nil
}

// FrameBufferSize returns the size of a frame buffer in pixels.
func (r *Renderer) FrameBufferSize(h FrameBuffer) (width, height int, err error) {
	fb, err := lookup[*frameBuffer](r, "frame buffer size", Handle(h), KindFrameBuffer)
	if err != nil {
		return 0, 0, err
	}
	width, height = fb.extent()
	return width, height, nil
}
