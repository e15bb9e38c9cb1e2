package scene

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/membuf"
)

// A store has the buffers and textures of one owner on one renderer, each made once.
type store struct {
	renderer *gfx.Renderer
	// era rises at each release, which outdates all that was made from the store.
	era     int
	made    []gfx.Handle
	handles map[storeKey]gfx.Handle
	kinds   map[storeKey]imageKind
	// source, if set, stands in for membuf.Static.
	source func(data []byte) membuf.Source
	warn   func(message string)
}

// A storeKey is some bytes, and what they are used as.
type storeKey struct {
	first  *byte
	size   int
	layout *layout.Vertex
	use    storeUse
}

type storeUse uint8

const (
	asVertices storeUse = iota
	asIndices16
	asIndices32
	asShape
	asShadow
	asImage
	// These add to asImage.
	withMips storeUse = 8
	withSRGB storeUse = 16
)

func keyOf(data []byte, use storeUse) storeKey {
	if len(data) == 0 {
		return storeKey{use: use}
	}
	return storeKey{first: &data[0], size: len(data), use: use}
}

// destroy cannot fail in a way that matters: a shutdown has freed everything already.
func destroy(r *gfx.Renderer, resource gfx.Resource) { _ = r.Destroy(resource) }

func (s *store) release() {
	for _, handle := range s.made {
		destroy(s.renderer, handle)
	}
	s.forgetBytes()
	s.renderer, s.made = nil, nil
	s.era++
}

// forgetBytes lets go of what the resources were made from. Nothing more can be made.
func (s *store) forgetBytes() { s.handles, s.kinds, s.source = nil, nil, nil }

// open readies the store for a renderer, and returns its era, which is above 0.
func (s *store) open(r *gfx.Renderer) int {
	if s.renderer != r {
		s.release()
		s.renderer, s.handles, s.kinds = r, map[storeKey]gfx.Handle{}, map[storeKey]imageKind{}
	}
	return s.era
}

func (s *store) lend(data []byte) membuf.Source {
	if s.source != nil {
		return s.source(data)
	}
	return membuf.Static(data)
}

// stored returns the handle for a key, which create makes the first time.
func stored[H ~uint64](s *store, key storeKey, create func() (H, error)) (H, error) {
	if handle, ok := s.handles[key]; ok {
		return H(handle), nil
	}
	handle, err := create()
	if err == nil {
		s.handles[key] = gfx.Handle(handle)
	}
	if err == nil && handle != 0 {
		s.made = append(s.made, gfx.Handle(handle))
	}
	return handle, err
}

// A deviceSurface is a surface's buffers.
type deviceSurface struct {
	era       int
	primitive mesh.Primitive
	layout    *layout.Vertex
	vertices  gfx.VertexBuffer
	indices   gfx.IndexBuffer
	// shape has influenceTexels for each vertex, then targetTexels for each of its targets.
	shape                                  gfx.Texture
	influenceTexels, targets, targetTexels int
	flat, packedNormals                    bool
}

func (s *store) surface(from *mesh.Surface) (_ *deviceSurface, err error) {
	d := &deviceSurface{era: s.era, primitive: from.Primitive, layout: from.Layout, flat: from.Flat, packedNormals: from.PackedNormals()}
	key := keyOf(from.Vertices, asVertices)
	key.layout = from.Layout
	d.vertices, err = stored(s, key, func() (gfx.VertexBuffer, error) {
		return s.renderer.CreateVertexBuffer(s.lend(from.Vertices), from.Layout, 0)
	})
	if err == nil && from.Indices != nil {
		use, flags := asIndices16, gfx.BufferFlags(0)
		if from.Index32 {
			use, flags = asIndices32, gfx.BufferIndex32
		}
		d.indices, err = stored(s, keyOf(from.Indices, use), func() (gfx.IndexBuffer, error) {
			return s.renderer.CreateIndexBuffer(s.lend(from.Indices), flags)
		})
	}
	if err == nil && (from.Influences != nil || from.Targets != nil) {
		err = s.addShape(d, from)
	}
	return d, err
}

func (s *store) addShape(d *deviceSurface, from *mesh.Surface) (err error) {
	d.influenceTexels, d.targets, d.targetTexels = len(from.InfluencesOf(0))/2, len(from.Targets), 1
	for _, target := range from.Targets {
		if target.Normals != nil && !from.Flat {
			d.targetTexels = 2
		}
	}
	// Surfaces that share their vertices share their influences, but not their targets.
	key := keyOf(from.Vertices, asShape)
	if from.Targets != nil {
		key.first = new(byte)
	}
	d.shape, err = stored(s, key, func() (gfx.Texture, error) {
		count := from.VertexCount() * (d.influenceTexels + d.targets*d.targetTexels)
		if err := s.renderer.CheckTexture(listDesc(rowTexels, count/rowTexels+1)); err != nil {
			return 0, fmt.Errorf("a surface has too many morph targets for its vertices: %w", err)
		}
		shape := make(texels, 0, (count+rowTexels)*texelBytes)
		for vertex := range from.VertexCount() {
			for pair := from.InfluencesOf(vertex); len(pair) >= 2; pair = pair[2:] {
				shape.add(float32(pair[0].Joint), pair[0].Weight, float32(pair[1].Joint), pair[1].Weight)
			}
			for _, target := range from.Targets {
				for _, shifts := range [][]mgl32.Vec3{target.Positions, target.Normals}[:d.targetTexels] {
					var shift mgl32.Vec3
					if shifts != nil {
						shift = shifts[vertex]
					}
					shape.add(shift[0], shift[1], shift[2], 0)
				}
			}
		}
		desc := listDesc(shape.fillRows())
		return s.renderer.CreateTexture(desc, membuf.Static(shape))
	})
	return err
}

// texture returns 0 for an image that cannot be used, which is left out as a missing one is.
func (s *store) texture(from *mesh.Texture, isColor bool) (gfx.Texture, error) {
	use := asImage
	if isColor {
		use |= withSRGB
	}
	if !from.NoMips {
		use |= withMips
	}
	return stored(s, keyOf(from.Image.Data, use), func() (gfx.Texture, error) {
		options := gfx.LoadOptions{Flags: gfx.TextureFlags{SRGB: isColor}, Mips: !from.NoMips, Unturned: true}
		made, shape, err := s.load(from.Image.Data, options)
		if err == nil && (shape.Cube || shape.Layers > 1 || shape.Depth > 1) {
			destroy(s.renderer, made)
			err = fmt.Errorf("it is a %v, not one picture", shape)
		}
		if err == nil || errors.Is(err, gfx.ErrShutdown) || errors.Is(err, gfx.ErrLimit) {
			return made, err
		}
		if s.warn != nil {
			s.warn(fmt.Sprintf("texture %q is left out: %v", from.Image.Name, err))
		}
		return 0, nil
	})
}

func (s *store) load(file []byte, options gfx.LoadOptions) (gfx.Texture, texture.Shape, error) {
	made, shape, err := s.renderer.LoadTexture(s.lend(file), options)
	if err != nil && options.Mips { // compressed blocks cannot be given mips
		options.Mips = false
		return s.renderer.LoadTexture(s.lend(file), options)
	}
	return made, shape, err
}

// An imageKind is what MTL files leave to the pixels to say.
type imageKind struct{ isGrey, hasAlpha bool }

// kindOf looks at an image that the renderer has accepted.
func (s *store) kindOf(image *mesh.Image) imageKind {
	key := keyOf(image.Data, asImage)
	kind, known := s.kinds[key]
	if known {
		return kind
	}
	if decoded, err := texture.Decode(image.Data, texture.Options{}); err == nil {
		if decoded, err = decoded.RGBA8(); err == nil {
			const noise = 8 // that lossy compression adds to grey
			kind.isGrey = true
			for pixels := decoded.Bytes(decoded.Surfaces[0]); len(pixels) >= 4; pixels = pixels[4:] {
				kind.isGrey = kind.isGrey && max(pixels[0], pixels[1], pixels[2])-min(pixels[0], pixels[1], pixels[2]) <= noise
				kind.hasAlpha = kind.hasAlpha || pixels[3] < 255
			}
		}
	}
	s.kinds[key] = kind
	return kind
}
