package gfx

import (
	"cmp"
	"slices"

	"github.com/luagfx/luagfx/gfx/driver"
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
	texture.Shape
	// Flags has Samples from 1 to the device's limit.
	Flags TextureFlags
	// Volume marks a 3D texture, which may have just one slice.
	Volume bool
	// Signed marks BC4, BC5 or BC6H blocks that hold signed values.
	Signed bool
	Ratio  Ratio
	// Immutable says that it was created from data, and cannot be updated.
	Immutable bool
}

type textureObject struct {
	resource
	TextureInfo
	fullMips bool
}

func (*textureObject) forget(*Renderer) {}

// extent returns the region that is a whole mip level.
func (s *TextureInfo) extent(mip int) driver.Region { return driver.LevelRegion(&s.Shape, mip) }

// footprint returns the device memory that the texture takes.
func (s *TextureInfo) footprint() int {
	switch samples := int(s.Flags.Samples); {
	case s.Flags.PerSample:
		return s.Size() * samples
	case samples > 1:
		return s.Size() * (samples + 1)
	}
	return s.Size()
}

func (r *Renderer) requireFormat(op string, format texture.Format, uses driver.FormatCaps) error {
	if !format.Valid() {
		return fail(op, ErrArgument, "no texture can have the format %v", format)
	}
	if has := r.caps.Formats[format]; has&uses != uses {
		return fail(op, ErrUnsupported, "the device (%s) cannot use the format %v as %s",
			r.caps.Device, format, uses&^has)
	}
	return nil
}

// storageFor fills in the defaults of desc, and checks it.
func (r *Renderer) storageFor(op string, desc TextureDesc) (TextureInfo, error) {
	s := TextureInfo{Flags: desc.Flags, Ratio: desc.Ratio, Volume: desc.Volume || desc.Depth > 1, Shape: texture.Shape{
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

// checkStorage checks s against the device, and brings its flags into the form that drivers expect.
func (r *Renderer) checkStorage(op string, s *TextureInfo) error {
	if r.closed {
		return shutDown(op)
	}
	limits, flags := &r.caps.Limits, &s.Flags
	uses, size := driver.Format2D, limits.TextureSize
	if s.Volume {
		uses, size = driver.Format3D, limits.Texture3DSize
	} else if s.Cube {
		uses = driver.FormatCube
	}
	if flags.SRGB {
		uses |= uses << 1
	}
	if flags.Target = flags.IsTarget(); flags.Target {
		uses |= driver.FormatFrameBuffer
	}
	if flags.Samples > 1 {
		uses |= driver.FormatFrameBufferMSAA
	}
	if flags.PerSample {
		uses |= driver.FormatMSAA
	}
	err := firstError(
		within(op, "the width", s.Width, 1, size), within(op, "the height", s.Height, 1, size), within(op, "the depth", s.Depth, 1, size),
		within(op, "the number of layers", s.Layers, 1, limits.TextureLayers/s.Faces()),
		invalid(op, flags.Sampler.Check()), checkTextureUse(op, s), r.requireFormat(op, s.Format, uses))
	if err == nil && s.Cube && s.Layers > 1 {
		err = r.require(op, driver.FeatureTextureCubeArray)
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

func checkTextureUse(op string, s *TextureInfo) error {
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
// then face, then mip level. Data in a compressed format that the device lacks is decoded.
func (r *Renderer) CreateTexture(desc TextureDesc, data membuf.Source) (Texture, error) {
	const op = "create texture"
	s, err := r.storageFor(op, desc)
	if data == nil {
		if err == nil {
			err = r.admit(op, KindTexture, s.footprint())
		}
		if err != nil {
			return 0, err
		}
		return r.addTexture(&textureObject{TextureInfo: s, fullMips: desc.Mips}), nil
	}
	if err != nil && !s.decodingHelps(err) {
		return 0, err
	}
	bytes, err := sourceBytes(op, data)
	switch err = firstError(err, invalid(op, s.Validate())); {
	case err != nil:
		return 0, err
	case desc.Ratio != 0 || s.Flags.Samples > 1:
		return 0, fail(op, ErrArgument, "a texture that is multisampled or sized by a ratio cannot be given data")
	case len(bytes) != s.Size():
		return 0, fail(op, ErrRange, "the data has %d bytes, but a %v takes %d", len(bytes), s.Shape, s.Size())
	}
	return r.createFromImage(op, s, &texture.Image{Shape: s.Shape, Data: bytes, Borrowed: true, Surfaces: slices.Collect(s.Packed())}, data)
}

func (r *Renderer) addTexture(t *textureObject) Texture {
	h := r.add(t, KindTexture, t.footprint())
	r.allocate(t)
	return Texture(h)
}

func (r *Renderer) allocate(t *textureObject) {
	id, filled, flags := t.id, t.Immutable, &t.Flags
	storage := driver.TextureStorage{
		Shape: t.Shape, Target: flags.Target, WriteOnly: flags.WriteOnly, Samples: int(flags.Samples), PerSample: flags.PerSample,
		SRGB: flags.SRGB, Volume: t.Volume, Signed: t.Signed,
	}
	r.recording.Change(func(d driver.Driver) { d.CreateTexture(id, &storage, filled) })
}

func (r *Renderer) uploadSurface(t *textureObject, s texture.Surface, data []byte) {
	region := driver.Region{Mip: s.Mip, Z: s.Layer*t.Faces() + s.Face, Width: s.Width, Height: s.Height, Depth: s.Depth}
	r.recording.UpdateTexture(t.id, region, data[s.Offset:][:s.Size], t.Format.RowSize(s.Width))
}

// TextureInfo describes a texture.
func (r *Renderer) TextureInfo(h Texture) (TextureInfo, error) {
	t, err := lookup[*textureObject](r, "texture info", Handle(h), KindTexture)
	if err != nil {
		return TextureInfo{}, err
	}
	return t.TextureInfo, nil
}
