package gfx

import (
	"errors"

	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/membuf"
)

// This file makes textures that come with their contents.

// LoadOptions adjust LoadTexture.
type LoadOptions struct {
	Flags TextureFlags
	// Skip drops that many of the largest mip levels; the smallest always stays.
	Skip int
	// Mips makes a chain of levels for a file that has only one.
	Mips bool
	// Unturned ignores a picture's Exif orientation, as the programs that map pictures onto models do.
	Unturned bool
}

// LoadTexture makes an immutable texture from a file that [texture.Decode] reads.
// The shape returned is the file's, before any levels were skipped.
func (r *Renderer) LoadTexture(file membuf.Source, options LoadOptions) (Texture, texture.Shape, error) {
	const op = "create texture"
	s, img, whole, err := r.decodeTexture(op, file, options)
	if err != nil {
		return 0, whole, err
	}
	h, err := r.createFromImage(op, s, img, file)
	return h, whole, err
}

func (r *Renderer) decodeTexture(op string, file membuf.Source, options LoadOptions) (s TextureInfo, img *texture.Image, whole texture.Shape, err error) {
	decoding := texture.Options{Mips: options.Mips, SRGB: options.Flags.SRGB, Unturned: options.Unturned}
	bytes, err := sourceBytes(op, file)
	switch {
	case err != nil:
	case options.Skip < 0:
		err = fail(op, ErrRange, "the number of levels to skip is %d, but cannot be negative", options.Skip)
	case options.Flags.Samples > 1:
		err = fail(op, ErrArgument, "a texture from a file cannot be multisampled")
	default:
		err = r.admit(op, KindTexture, texture.DecodedSize(bytes, decoding))
	}
	if err != nil {
		return s, nil, whole, err
	}
	if img, err = texture.Decode(bytes, decoding); err != nil {
		return s, nil, whole, ofKind(op, ErrArgument, err)
	}
	whole, img = img.Shape, img.Skip(options.Skip)
	s = TextureInfo{Shape: img.Shape, Flags: options.Flags, Signed: img.Signed, Volume: whole.Depth > 1}
	s.Flags.SRGB = img.SRGB
	return s, img, whole, nil
}

// decodingHelps reports whether plain pixels might avoid a refusal. Those that are read back must stay as they were given.
func (s *TextureInfo) decodingHelps(refusal error) bool {
	return errors.Is(refusal, ErrUnsupported) && s.Format.IsCompressed() && !s.Flags.ReadBack && !s.Flags.Target
}

// admitImage makes s that of an immutable texture of the image, which it decompresses if the device needs that.
func (r *Renderer) admitImage(op string, s *TextureInfo, img *texture.Image) (*texture.Image, error) {
	s.Immutable = true
	err := r.checkStorage(op, s)
	if s.decodingHelps(err) {
		if err := r.admit(op, KindTexture, img.DecompressedSize()); err != nil {
			return nil, err
		}
		if img, err = img.Decompress(); err != nil {
			return nil, ofKind(op, ErrUnsupported, err)
		}
		s.Shape, s.Signed = img.Shape, img.Signed
		err = r.checkStorage(op, s)
	}
	if err != nil {
		return nil, err
	}
	return img, r.admit(op, KindTexture, s.footprint())
}

// createFromImage makes a texture of an image that was read from source.
func (r *Renderer) createFromImage(op string, s TextureInfo, img *texture.Image, source membuf.Source) (Texture, error) {
	img, err := r.admitImage(op, &s, img)
	if err != nil {
		return 0, err
	}
	t := &textureObject{TextureInfo: s}
	h := r.addTexture(t)
	r.uploadImage(t, img, source)
	return h, nil
}

func (r *Renderer) uploadImage(t *textureObject, img *texture.Image, source membuf.Source) {
	// The loan is taken even of a source that was decoded, so that all formats count alike.
	bytes := r.recording.Borrow(source)
	if !img.Borrowed {
		bytes = img.Data
	}
	for _, surface := range img.Surfaces {
		r.uploadSurface(t, surface, bytes)
	}
}
