package gfx

import (
	"cmp"
	"slices"
)

// This file copies between textures, and from textures to the host.

// Texel is a place in a texture. Z counts as Region.Z does.
type Texel struct{ Mip, X, Y, Z int }

// BlitDesc is a raw copy between textures of one format.
type BlitDesc struct {
	Destination, Source Texture
	To, From            Texel
	// The size is clipped to both textures; All is as much as fits.
	Width, Height, Depth int
}

type blit struct {
	Copy
	destination, source *textureObject // for the recording goroutine only
	pass                uint8          // the view's id until the frame is sealed
}

// Blit copies texels when a view's turn comes: after its clear, before its draws.
func (e *Encoder) Blit(view int, desc BlitDesc) error {
	const op = "blit"
	f := e.frame
	if f == nil {
		return e.ended(op)
	}
	if len(f.blits) >= maxBlits {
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
	b := blit{Copy{to.id, from.id, desc.region(desc.To), desc.region(desc.From)}, to, from, uint8(view)}
	b.clip()
	if err := firstError(to.checkBlocks(op, b.To), from.checkBlocks(op, b.From)); err != nil {
		return err
	}
	if to == from && b.To.overlaps(b.From) {
		return fail(op, ErrArgument, "the source and the destination overlap")
	}
	f.blits, f.used[view] = append(f.blits, b), true
	return nil
}

func (d *BlitDesc) region(at Texel) Region {
	return Region{at.Mip, at.X, at.Y, at.Z, d.Width, d.Height, d.Depth}
}

func (t *textureObject) checkTexel(op string, at Texel) error {
	if err := within(op, "the mip level", at.Mip, 0, t.Mips-1); err != nil {
		return err
	}
	level := t.Extent(at.Mip)
	return firstError(within(op, "x", at.X, 0, level.Width), within(op, "y", at.Y, 0, level.Height), within(op, "z", at.Z, 0, level.Depth-1))
}

func (a Region) overlaps(b Region) bool {
	return a.Mip == b.Mip && a.X < b.X+b.Width && b.X < a.X+a.Width &&
		a.Y < b.Y+b.Height && b.Y < a.Y+a.Height && a.Z < b.Z+b.Depth && b.Z < a.Z+a.Depth
}

func (b *blit) clip() {
	var to, from Region
	if b.To.Mip < b.destination.Mips && b.From.Mip < b.source.Mips {
		to, from = b.destination.Extent(b.To.Mip), b.source.Extent(b.From.Mip)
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

type readBack struct {
	texture      *textureObject // for the recording goroutine only
	id           ID
	mip          int
	sink         ReadSink
	promised     int // the size when it was asked for
	offset, size int // in frame.readBytes
}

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
	if f.readSize+size > MaxBufferSize || len(f.reads) >= maxBlits {
		return 0, fail(op, ErrLimit, "a frame may read back at most %d bytes, in %d calls", MaxBufferSize, maxBlits)
	}
	f.readSize += size
	f.reads = append(f.reads, readBack{texture: t, id: t.id, mip: mip, sink: sink, promised: size})
	return r.FrameNumber() + 2, nil
}

func (t *textureObject) levelSize(mip int) int {
	level := t.Extent(mip)
	return t.Format.LevelSize(level.Width, level.Height, level.Depth)
}

// sealTransfers fits blits and read-backs to their textures, which a Reset may
// have resized since the call, and puts the blits in order.
func (r *Renderer) sealTransfers(f *frame) {
	for i := range f.blits {
		f.blits[i].clip()
		f.blits[i].pass = f.passIndex[f.blits[i].pass]
	}
	slices.SortStableFunc(f.blits, func(a, b blit) int { return cmp.Compare(a.pass, b.pass) })
	total := 0
	for i := range f.reads {
		read := &f.reads[i]
		read.offset = total
		if read.mip < read.texture.Mips && total+read.texture.levelSize(read.mip) <= MaxBufferSize {
			read.size = read.texture.levelSize(read.mip)
		}
		total += read.size
	}
	f.readBytes = slices.Grow(f.readBytes[:0], total)[:total]
}
