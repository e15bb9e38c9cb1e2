package gfx

import (
	"cmp"

	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/membuf"
)

// TextureDesc describes a texture to create.
type TextureDesc struct {
	Format texture.Format
	// Width and Height are ignored when there is a Ratio. Those of a cube map are equal.
	Width, Height int
	// Ratio makes a 2D texture follow the size of the back buffer.
	Ratio Ratio
	// Depth above 1 makes a 3D texture, and Layers above 1 an array.
	Depth, Layers int
	// Volume makes a 3D texture even of one slice.
	Volume bool
	Cube   bool
	// Mips asks for a full chain of levels.
	Mips  bool
	Flags TextureFlags
}

// TextureInfo describes a texture that exists.
type TextureInfo struct {
	TextureStorage
	Ratio Ratio
	// Immutable says that it was created from data, and cannot be updated.
	Immutable bool
}

type textureObject struct {
	resource
	TextureInfo
	fullMips bool
}

func (*textureObject) forget(*Renderer) {}

// slices returns the extent of a mip level along Region.Z.
func (s *TextureStorage) slices(mip int) int {
	_, _, depth := s.Level(mip)
	return depth * s.Layers * s.Faces()
}

// Extent returns the region that is a whole mip level.
func (s *TextureStorage) Extent(mip int) Region {
	width, height, _ := s.Level(mip)
	return Region{Mip: mip, Width: width, Height: height, Depth: s.slices(mip)}
}

// footprint returns the device memory that the texture takes.
func (s *TextureStorage) footprint() int {
	switch samples := int(s.Flags.Samples); {
	case s.Flags.PerSample:
		return s.Size() * samples
	case samples > 1:
		return s.Size() * (samples + 1)
	}
	return s.Size()
}

func (r *Renderer) requireFormat(op string, format texture.Format, uses FormatCaps) error {
	if !format.Valid() {
		return fail(op, ErrArgument, "no texture can have the format %v", format)
	}
	if has := r.caps.Formats[format]; has&uses != uses {
		return fail(op, ErrUnsupported, "the device (%s) cannot use the format %v as %s",
			r.caps.Device, format, formatCapNames.missing(uint32(has), uint32(uses)))
	}
	return nil
}

// storageFor fills in the defaults of desc, and checks it.
func (r *Renderer) storageFor(op string, desc TextureDesc) (TextureStorage, error) {
	s := TextureStorage{Flags: desc.Flags, Volume: desc.Volume || desc.Depth > 1, Shape: texture.Shape{
		Format: desc.Format, Width: desc.Width, Height: desc.Height,
		Depth: cmp.Or(desc.Depth, 1), Layers: cmp.Or(desc.Layers, 1), Mips: 1, Cube: desc.Cube,
	}}
	if desc.Ratio != 0 {
		if err := desc.Ratio.check(op); err != nil {
			return s, err
		}
		if s.Volume || s.Cube {
			return s, fail(op, ErrArgument, "only a 2D texture can be sized by a ratio")
		}
		s.Width, s.Height = r.sizeByRatio(desc.Ratio, r.backBuffer)
	}
	if desc.Mips {
		s.Mips = texture.FullMipCount(max(s.Width, 1), max(s.Height, 1), max(s.Depth, 1))
	}
	return s, r.checkStorage(op, &s)
}

func (r *Renderer) sizeByRatio(ratio Ratio, back SurfaceDesc) (width, height int) {
	limit := r.caps.Limits.TextureSize
	return min(ratio.of(back.Width), limit), min(ratio.of(back.Height), limit)
}

// checkStorage checks s against the device, and brings its flags into the form that drivers expect.
func (r *Renderer) checkStorage(op string, s *TextureStorage) error {
	if r.closed {
		return shutDown(op)
	}
	limits, flags := &r.caps.Limits, &s.Flags
	uses, size := Format2D, limits.TextureSize
	if s.Volume {
		uses, size = Format3D, limits.Texture3DSize
	} else if s.Cube {
		uses = FormatCube
	}
	if flags.SRGB {
		uses |= uses << 1
	}
	if flags.Target = flags.IsTarget(); flags.Target {
		uses |= FormatFrameBuffer
	}
	if flags.Samples > 1 {
		uses |= FormatFrameBufferMSAA
	}
	if flags.PerSample {
		uses |= FormatMSAA
	}
	err := firstError(
		within(op, "the width", s.Width, 1, size), within(op, "the height", s.Height, 1, size), within(op, "the depth", s.Depth, 1, size),
		within(op, "the number of layers", s.Layers, 1, limits.TextureLayers/s.Faces()),
		flags.Sampler.check(op), checkTextureUse(op, s), r.requireFormat(op, s.Format, uses))
	if err == nil && s.Cube && s.Layers > 1 {
		err = r.require(op, FeatureTextureCubeArray)
	}
	if err != nil {
		return err
	}
	if err := s.Validate(); err != nil {
		return &Error{Op: op, Kind: ErrArgument, Detail: err}
	}
	flags.Samples = uint8(min(max(int(flags.Samples), 1), limits.Samples))
	flags.PerSample = flags.PerSample && flags.Samples > 1
	return nil
}

func checkTextureUse(op string, s *TextureStorage) error {
	problem := ""
	switch flags := s.Flags; {
	case s.Volume && (s.Cube || s.Layers > 1):
		problem = "a 3D texture can be neither a cube map nor an array"
	case flags.ReadBack && (flags.Target || flags.ComputeWrite):
		problem = "a texture to read back (br) can be neither a render target nor written by compute (bc); blit into it"
	case flags.Samples > 16 || flags.Samples&(flags.Samples-1) != 0:
		problem = "the number of samples must be 2, 4, 8 or 16"
	case flags.PerSample && flags.Samples > 1 && (s.Volume || s.Cube || s.Layers > 1 || s.Mips > 1):
		problem = "a texture read per sample (rs) must be 2D, with one layer and no mips"
	default:
		return nil
	}
	return fail(op, ErrArgument, "%s", problem)
}

// CheckTexture returns the error that CreateTexture would give for desc, limits on
// counts and memory apart. A Width and Height of 0 stand for any size.
func (r *Renderer) CheckTexture(desc TextureDesc) error {
	desc.Width, desc.Height = cmp.Or(desc.Width, 1), cmp.Or(desc.Height, 1)
	_, err := r.storageFor("check texture", desc)
	return err
}

// CreateTexture makes a texture. With nil data it is zero and can be updated.
// Otherwise it is immutable, and data has all of it, tightly packed: by layer,
// then face, then mip level.
func (r *Renderer) CreateTexture(desc TextureDesc, data membuf.Source) (Texture, error) {
	const op = "create texture"
	s, err := r.storageFor(op, desc)
	if err != nil {
		return 0, err
	}
	if data != nil {
		switch size := len(data.Bytes()); {
		case desc.Ratio != 0 || s.Flags.Samples > 1:
			return 0, fail(op, ErrArgument, "a texture that is multisampled or sized by a ratio cannot be given data")
		case size != s.Size():
			return 0, fail(op, ErrRange, "the data has %d bytes, but a %v takes %d", size, s.Shape, s.Size())
		}
	}
	if err := r.admit(op, KindTexture, s.footprint()); err != nil {
		return 0, err
	}
	t := &textureObject{TextureInfo: TextureInfo{s, desc.Ratio, data != nil}, fullMips: desc.Mips}
	h := r.addTexture(t)
	if data != nil {
		bytes := r.recording.borrow(data)
		for surface := range s.Packed() {
			r.uploadSurface(t, surface, bytes)
		}
	}
	return h, nil
}

// LoadOptions adjust LoadTexture.
type LoadOptions struct {
	Flags TextureFlags
	// Skip drops that many of the largest mip levels; the smallest always stays.
	Skip int
	// Mips makes a chain of levels for a file that has only one.
	Mips bool
}

// LoadTexture makes an immutable texture from a file that [texture.Decode] reads.
// The shape returned is the file's, before any levels were skipped.
func (r *Renderer) LoadTexture(file membuf.Source, options LoadOptions) (Texture, texture.Shape, error) {
	const op = "create texture"
	bytes, err := sourceBytes(op, file)
	switch {
	case err != nil:
		return 0, texture.Shape{}, err
	case options.Skip < 0:
		return 0, texture.Shape{}, fail(op, ErrRange, "the number of levels to skip is %d, but cannot be negative", options.Skip)
	case options.Flags.Samples > 1:
		return 0, texture.Shape{}, fail(op, ErrArgument, "a texture from a file cannot be multisampled")
	}
	if err := r.admit(op, KindTexture, texture.DecodedSize(bytes)); err != nil {
		return 0, texture.Shape{}, err
	}
	whole, err := texture.Decode(bytes, texture.Options{Mips: options.Mips, SRGB: options.Flags.SRGB})
	if err != nil {
		return 0, texture.Shape{}, &Error{Op: op, Kind: ErrArgument, Detail: err}
	}
	img := whole.Skip(options.Skip)
	s := TextureStorage{Shape: img.Shape, Flags: options.Flags, Signed: img.Signed, Volume: whole.Depth > 1}
	s.Flags.SRGB = s.Flags.SRGB || img.SRGB
	if err := r.checkStorage(op, &s); err != nil {
		return 0, texture.Shape{}, err
	}
	if err := r.admit(op, KindTexture, s.footprint()); err != nil {
		return 0, texture.Shape{}, err
	}
	t := &textureObject{TextureInfo: TextureInfo{TextureStorage: s, Immutable: true}}
	h := r.addTexture(t)
	// The loan is taken even of a file that was decoded, so that all formats count alike.
	if bytes = r.recording.borrow(file); !img.Borrowed {
		bytes = img.Data
	}
	for _, surface := range img.Surfaces {
		r.uploadSurface(t, surface, bytes)
	}
	return h, whole.Shape, nil
}

func (r *Renderer) addTexture(t *textureObject) Texture {
	h := r.add(t, KindTexture, t.footprint())
	r.allocate(t)
	return Texture(h)
}

func (r *Renderer) allocate(t *textureObject) {
	id, storage, filled := t.id, t.TextureStorage, t.Immutable
	r.recording.change(func(d Driver) { d.CreateTexture(id, &storage, filled) })
}

func (r *Renderer) uploadSurface(t *textureObject, s texture.Surface, data []byte) {
	region := Region{Mip: s.Mip, Z: s.Layer*t.Faces() + s.Face, Width: s.Width, Height: s.Height, Depth: s.Depth}
	r.recording.updateTexture(t.id, region, data[s.Offset:][:s.Size], t.Format.RowSize(s.Width))
}

func (f *frame) updateTexture(id ID, region Region, data []byte, pitch int) {
	f.changes = append(f.changes, change{offset: uint32(len(f.textureUpdates)), data: data})
	f.textureUpdates = append(f.textureUpdates, textureUpdate{id, region, pitch})
}

// TextureInfo describes a texture.
func (r *Renderer) TextureInfo(h Texture) (TextureInfo, error) {
	t, err := lookup[*textureObject](r, "texture info", Handle(h), KindTexture)
	if err != nil {
		return TextureInfo{}, err
	}
	return t.TextureInfo, nil
}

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
	if err = firstError(err, r.recording.admitChange(op)); err != nil || rect.Width == 0 || rect.Height == 0 {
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
	r.recording.updateTexture(t.id, region, r.recording.borrow(data), pitch)
	return nil
}

func (t *textureObject) regionOf(op string, side CubeSide, rect TextureRect) (Region, error) {
	if err := within(op, "the mip level", rect.Mip, 0, t.Mips-1); err != nil {
		return Region{}, err
	}
	level := t.Extent(rect.Mip)
	region := Region{rect.Mip, rect.X, rect.Y, rect.Layer*t.Faces() + int(side), rect.Width, rect.Height, 1}
	return region, firstError(
		within(op, "the side", int(side), 0, int(NegativeZ)), within(op, "the layer", rect.Layer, 0, level.Depth/t.Faces()-1),
		within(op, "x", rect.X, 0, level.Width), within(op, "y", rect.Y, 0, level.Height),
		within(op, "the width", rect.Width, 0, level.Width-rect.X), within(op, "the height", rect.Height, 0, level.Height-rect.Y),
		t.checkBlocks(op, region))
}

// checkBlocks refuses a region that cuts through the blocks of a compressed format.
func (t *textureObject) checkBlocks(op string, region Region) error {
	width, height, _ := t.Format.Block()
	level := t.Extent(region.Mip)
	if region.X%width != 0 || region.Y%height != 0 ||
		region.Width%width != 0 && region.X+region.Width != level.Width ||
		region.Height%height != 0 && region.Y+region.Height != level.Height {
		return fail(op, ErrArgument, "the rectangle of %dx%d at %d,%d cuts through the %dx%d blocks of %v",
			region.Width, region.Height, region.X, region.Y, width, height, t.Format)
	}
	return nil
}

func (r *Renderer) resizedStorage(t *textureObject, back SurfaceDesc) TextureStorage {
	s := t.TextureStorage
	s.Width, s.Height = r.sizeByRatio(t.Ratio, back)
	if t.fullMips {
		s.Mips = texture.FullMipCount(s.Width, s.Height, 1)
	}
	return s
}

func (r *Renderer) growthOfRatioTextures(back SurfaceDesc) (bytes int) {
	for _, slot := range r.slots {
		if t, ok := slot.object.(*textureObject); ok && t.Ratio != 0 {
			resized := r.resizedStorage(t, back)
			bytes += resized.footprint() - t.size
		}
	}
	return bytes
}

func (r *Renderer) reallocateRatioTextures() {
	for _, slot := range r.slots {
		if t, ok := slot.object.(*textureObject); ok && t.Ratio != 0 {
			t.TextureStorage = r.resizedStorage(t, r.backBuffer)
			r.resize(&t.resource, t.footprint())
			r.allocate(t)
		}
	}
	for _, slot := range r.slots {
		if fb, ok := slot.object.(*frameBuffer); ok && len(fb.textures) > 0 && fb.textures[0].Ratio != 0 {
			r.assemble(fb)
		}
	}
}
