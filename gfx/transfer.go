package gfx

import (
	"slices"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/internal/frame"
)

// This file copies between textures, and from textures to the host.

// Texel is a place in a texture. Z counts slices, layers, or the faces of a cube map, six to a layer.
type Texel struct{ Mip, X, Y, Z int }

// BlitDesc is a raw copy between textures of one format.
type BlitDesc struct {
	Destination, Source Texture
	To, From            Texel
	// The size is clipped to both textures; All is as much as fits.
	Width, Height, Depth int
}

// Blit copies texels when a view's turn comes: after its clear, before its draws.
func (e *Encoder) Blit(view int, desc BlitDesc) error {
	const op = "blit"
	f := e.frame
	if f == nil {
		return e.ended(op)
	}
	if len(f.Blits) >= maxBlits {
		return fail(op, ErrLimit, "a frame may have at most %d blits", maxBlits)
	}
	to, toErr := lookup[*textureObject](e.r, op, Handle(desc.Destination), KindTexture)
	from, fromErr := lookup[*textureObject](e.r, op, Handle(desc.Source), KindTexture)
	if err := firstError(within(op, "the view", view, 0, MaxViews-1), toErr, fromErr); err != nil {
		return err
	}
	switch {
	case to.Format != from.Format || to.Signed != from.Signed:
		return fail(op, ErrArgument, "the destination is %v and the source %v, but the formats must match", to.Format, from.Format)
	case to.Flags.Samples > 1 || from.Flags.PerSample:
		return fail(op, ErrArgument, "the destination cannot be multisampled, nor the source read per sample")
	case from.Flags.WriteOnly:
		return fail(op, ErrArgument, "the source is write-only (flag rw); create it with rt to read it")
	case min(desc.Width, desc.Height, desc.Depth) < 0:
		return fail(op, ErrRange, "the size is %dx%dx%d, but cannot be negative", desc.Width, desc.Height, desc.Depth)
	}
	if err := firstError(to.checkTexel(op, desc.To), from.checkTexel(op, desc.From)); err != nil {
		return err
	}
	b := driver.Copy{Destination: to.id, Source: from.id, To: desc.region(desc.To), From: desc.region(desc.From)}
	e.r.clip(&b)
	if err := firstError(to.checkBlocks(op, b.To), from.checkBlocks(op, b.From)); err != nil {
		return err
	}
	if to == from && overlap(b.To, b.From) {
		return fail(op, ErrArgument, "the source and the destination overlap")
	}
	f.Blits, f.Used[view] = append(f.Blits, frame.Blit{Copy: b, View: uint8(view)}), true
	return nil
}

func (d *BlitDesc) region(at Texel) driver.Region {
	return driver.Region{Mip: at.Mip, X: at.X, Y: at.Y, Z: at.Z, Width: d.Width, Height: d.Height, Depth: d.Depth}
}

func (t *textureObject) checkTexel(op string, at Texel) error {
	if err := within(op, "the mip level", at.Mip, 0, t.Mips-1); err != nil {
		return err
	}
	level := t.extent(at.Mip)
	return firstError(within(op, "x", at.X, 0, level.Width), within(op, "y", at.Y, 0, level.Height), within(op, "z", at.Z, 0, level.Depth-1))
}

func overlap(a, b driver.Region) bool {
	return a.Mip == b.Mip && a.X < b.X+b.Width && b.X < a.X+a.Width &&
		a.Y < b.Y+b.Height && b.Y < a.Y+a.Height && a.Z < b.Z+b.Depth && b.Z < a.Z+a.Depth
}

func (r *Renderer) clip(b *driver.Copy) {
	destination, source := at[*textureObject](r, b.Destination), at[*textureObject](r, b.Source)
	var to, from driver.Region
	if b.To.Mip < destination.Mips && b.From.Mip < source.Mips {
		to, from = destination.extent(b.To.Mip), source.extent(b.From.Mip)
	}
	b.To.Width = max(min(b.To.Width, to.Width-b.To.X, from.Width-b.From.X), 0)
	b.To.Height = max(min(b.To.Height, to.Height-b.To.Y, from.Height-b.From.Y), 0)
	b.To.Depth = max(min(b.To.Depth, to.Depth-b.To.Z, from.Depth-b.From.Z), 0)
	b.From.Width, b.From.Height, b.From.Depth = b.To.Width, b.To.Height, b.To.Depth
}

// ReadSink takes the bytes of a read-back. Exactly one of Deliver and Cancel is
// called, once, inside Frame or Shutdown; neither may call the renderer.
type ReadSink interface {
	// Len returns how many bytes it has room for.
	Len() int
	// Deliver gets the bytes, which are valid only during the call.
	Deliver(data []byte)
	// Cancel says that the bytes will never come.
	Cancel()
}

// ReadInto is a ReadSink that copies into itself.
type ReadInto []byte

// Len returns len(b).
func (b ReadInto) Len() int { return len(b) }

// Deliver copies data into b.
func (b ReadInto) Deliver(data []byte) { copy(b, data) }

// Cancel leaves b as it is.
func (ReadInto) Cancel() {}

// ReadTexture copies a whole mip level, tightly packed and as it is after all of
// this frame's draws and blits. It returns the number of the Frame that delivers
// it, which is the second from now. A sink that is refused is not called.
func (r *Renderer) ReadTexture(h Texture, mip int, sink ReadSink) (int, error) {
	const op = "read texture"
	t, err := lookup[*textureObject](r, op, Handle(h), KindTexture)
	switch {
	case err != nil:
		return 0, err
	case !t.Flags.ReadBack:
		return 0, fail(op, ErrArgument, "the %v was not created for reading back (flag br)", &t.resource)
	case sink == nil:
		return 0, fail(op, ErrArgument, "the sink is nil")
	}
	if err := within(op, "the mip level", mip, 0, t.Mips-1); err != nil {
		return 0, err
	}
	f, size := r.recording, t.levelSize(mip)
	if sink.Len() < size {
		return 0, fail(op, ErrRange, "mip level %d of a %v takes %d bytes, but there is room for %d", mip, t.Shape, size, sink.Len())
	}
	if r.readSize+size > MaxBufferSize || len(f.Reads) >= maxBlits {
		return 0, fail(op, ErrLimit, "a frame may read back at most %d bytes, in %d calls", MaxBufferSize, maxBlits)
	}
	if err := r.admitRecording(op, max(r.readSize+size-cap(f.ReadBytes), 0)); err != nil {
		return 0, err
	}
	r.readSize += size
	f.Reads = append(f.Reads, frame.Read{Texture: t.id, Mip: mip, Sink: sink, Promised: size})
	return r.FrameNumber() + 2, nil
}

func (t *textureObject) levelSize(mip int) int {
	level := t.extent(mip)
	return t.Format.LevelSize(level.Width, level.Height, level.Depth)
}

// sealTransfers fits blits and read-backs to their textures, which a Reset may have resized since the call.
func (r *Renderer) sealTransfers(f *frame.Frame) {
	for i := range f.Blits {
		r.clip(&f.Blits[i].Copy)
	}
	total := 0
	for i := range f.Reads {
		read := &f.Reads[i]
		read.Offset = total
		if t := at[*textureObject](r, read.Texture); read.Mip < t.Mips && int64(total+t.levelSize(read.Mip)) <= min(MaxBufferSize, r.recordingLimit()) {
			read.Size = t.levelSize(read.Mip)
		}
		total += read.Size
	}
	f.ReadBytes, r.readSize = slices.Grow(f.ReadBytes[:0], total)[:total], 0
}
