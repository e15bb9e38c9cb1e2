package gfx

import (
	"cmp"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/membuf"
)

// TextureRect is a rectangle of one surface of a texture, in rows as they are stored.
type TextureRect struct {
	// Layer is that of an array, or the slice of a 3D texture.
	Layer, Mip          int
	X, Y, Width, Height int
}

// UpdateTexture overwrites a rectangle of a texture that is no cube map. Pitch is
// the distance between the rows of data in bytes, or 0 if they are tightly packed.
func (r *Renderer) UpdateTexture(h Texture, rect TextureRect, data membuf.Source, pitch int) error {
	return r.updateTexture(h, false, 0, rect, data, pitch)
}

// UpdateTextureCube is UpdateTexture for one side of a cube map.
func (r *Renderer) UpdateTextureCube(h Texture, side CubeSide, rect TextureRect, data membuf.Source, pitch int) error {
	return r.updateTexture(h, true, side, rect, data, pitch)
}

func (r *Renderer) updateTexture(h Texture, cube bool, side CubeSide, rect TextureRect, data membuf.Source, pitch int) error {
	const op = "update texture"
	t, err := lookup[*textureObject](r, op, Handle(h), KindTexture)
	switch {
	case err != nil:
		return err
	case t.Immutable:
		return fail(op, ErrArgument, "the %v was created from data, which makes it immutable", &t.resource)
	case t.Flags.Samples > 1:
		return fail(op, ErrArgument, "the %v is multisampled", &t.resource)
	case t.Cube && !cube:
		return fail(op, ErrArgument, "the %v is a cube map, whose updates name a side", &t.resource)
	case cube && !t.Cube:
		return fail(op, ErrArgument, "the %v is not a cube map", &t.resource)
	}
	region, err := t.regionOf(op, side, rect)
	if err != nil {
		return err
	}
	bytes, err := sourceBytes(op, data)
	if err = firstError(err, r.admitChange(op)); err != nil || rect.Width == 0 || rect.Height == 0 {
		return err
	}
	row, rows := t.Format.RowSize(rect.Width), t.Format.Rows(rect.Height)
	pitch = cmp.Or(pitch, row)
	if err := within(op, "the pitch", pitch, row, MaxBufferSize); err != nil {
		return err
	}
	if needed := (rows-1)*pitch + row; len(bytes) < needed {
		return fail(op, ErrRange, "the data has %d bytes, but %dx%d pixels of %v at a pitch of %d take %d",
			len(bytes), rect.Width, rect.Height, t.Format, pitch, needed)
	}
	r.recording.UpdateTexture(t.id, region, r.recording.Borrow(data), pitch)
	return nil
}

func (t *textureObject) regionOf(op string, side CubeSide, rect TextureRect) (driver.Region, error) {
	if err := within(op, "the mip level", rect.Mip, 0, t.Mips-1); err != nil {
		return driver.Region{}, err
	}
	level := t.extent(rect.Mip)
	region := driver.Region{Mip: rect.Mip, X: rect.X, Y: rect.Y, Z: rect.Layer*t.Faces() + int(side), Width: rect.Width, Height: rect.Height, Depth: 1}
	return region, firstError(
		within(op, "the side", int(side), 0, int(NegativeZ)), within(op, "the layer", rect.Layer, 0, level.Depth/t.Faces()-1),
		within(op, "x", rect.X, 0, level.Width), within(op, "y", rect.Y, 0, level.Height),
		within(op, "the width", rect.Width, 0, level.Width-rect.X), within(op, "the height", rect.Height, 0, level.Height-rect.Y),
		t.checkBlocks(op, region))
}

// checkBlocks refuses a region that cuts through the blocks of a compressed format.
func (t *textureObject) checkBlocks(op string, region driver.Region) error {
	width, height, _ := t.Format.Block()
	level := t.extent(region.Mip)
	if region.X%width != 0 || region.Y%height != 0 ||
		region.Width%width != 0 && region.X+region.Width != level.Width ||
		region.Height%height != 0 && region.Y+region.Height != level.Height {
		return fail(op, ErrArgument, "the rectangle of %dx%d at %d,%d cuts through the %dx%d blocks of %v",
			region.Width, region.Height, region.X, region.Y, width, height, t.Format)
	}
	return nil
}
