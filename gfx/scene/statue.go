package scene

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/membuf"
)

// A Statue is a model's parts on the device, drawn under lights that follow the camera.
// Of a material it shows only the colour and the alpha.
type Statue struct {
	painter *Painter
	store   store
	draws   []statueDraw
}

type statueDraw struct {
	draw
	variant variant
	program gfx.Program
	// transform includes the turn to left-handed axes.
	transform affine
	center    mgl64.Vec3
}

// StatueOptions adjust NewStatue. Each may be nil.
type StatueOptions struct {
	// Source lends the renderer one of the parts' byte slices. Without it they must never change.
	Source func(data []byte) membuf.Source
	// Warn is told of a texture that cannot be decoded, and is left out.
	Warn func(message string)
	// Samplers replaces what textures say about their sampling.
	Samplers map[*mesh.Texture]pipeline.Sampler
}

// NewStatue uploads a model's parts. It keeps nothing of the model.
func (p *Painter) NewStatue(model *mesh.Model, options StatueOptions) (made *Statue, err error) {
	s := &Statue{painter: p, store: store{warn: options.Warn}}
	defer func() {
		if made == nil { // options.Source may have panicked
			s.Release()
		}
	}()
	s.store.open(p.r)
	s.store.source = options.Source
	looks, surfaces := map[*mesh.Material]*look{}, map[*mesh.Geometry]*deviceSurface{}
	for i := range model.Parts {
		part := &model.Parts[i]
		if looks[part.Material] == nil {
			if looks[part.Material], err = s.newLook(*part.Material, model.LinearColors, options.Samplers); err != nil {
				return nil, err
			}
		}
		if surfaces[part.Geometry] == nil {
			if surfaces[part.Geometry], err = s.store.surface(&mesh.Surface{Geometry: part.Geometry}); err != nil {
				return nil, err
			}
		}
		if err = s.addPart(part, draw{surface: surfaces[part.Geometry], look: looks[part.Material], srgbVertices: !model.LinearColors}); err != nil {
			return nil, err
		}
	}
	s.store.forgetBytes() // the renderer has them now
	return s, nil
}

// newLook returns a look that holds no image.
func (s *Statue) newLook(material mesh.Material, isLinear bool, samplers map[*mesh.Texture]pipeline.Sampler) (*look, error) {
	for kind, place := range material.Maps() {
		if mesh.Map(kind) != mesh.ColorMap && mesh.Map(kind) != mesh.AlphaMap {
			*place = nil
		}
	}
	l := &look{Material: &material, store: &s.store, isSRGB: !isLinear}
	err := l.prepare(s.painter.r)
	for kind, place := range l.Maps() {
		if sampler, ok := samplers[*place]; ok {
			l.samplers[kind] = sampler
		}
		if *place != nil {
			*place = &mesh.Texture{UVSet: (*place).UVSet}
		}
	}
	return l, err
}

func (s *Statue) addPart(part *mesh.Part, d draw) (err error) {
	d.mirrored = part.Mirrored()
	opaque, blended, needsOpaque, needsBlended := d.look.passes(false)
	for _, d.pass = range [...]pass{opaque, blended} {
		if d.pass.blends && needsBlended || !d.pass.blends && needsOpaque {
			added := statueDraw{draw: d, variant: variantFor(&d, forStudio), transform: affineOf(new(toLeftHanded.Mul4(part.Transform)))}
			if added.program, err = s.painter.program(added.variant); err != nil {
				return err
			}
			added.center = boxOf(part.Bounds).center
			s.draws = append(s.draws, added)
		}
	}
	return nil
}

// Painter returns the painter that made the statue.
func (s *Statue) Painter() *Painter { return s.painter }

// Release frees the statue's buffers and textures. It then draws nothing.
func (s *Statue) Release() {
	s.store.release()
	s.draws = nil
}

// Draw submits the parts, as the view's own matrices see them. Those are left-handed,
// so z is negated between each part's transform and this one. Given the camera's
// position, it draws blended parts from far to near.
func (s *Statue) Draw(view int, transform mgl64.Mat4, eye *mgl64.Vec3) error {
	p := s.painter
	info, err := p.r.ViewInfo(view)
	if err != nil {
		return err
	}
	placement := affineOf(&transform)
	isAffine, mirrors := placement.matrix() == transform, placement.mirrors()
	for i := 0; i < len(s.draws) && p.err == nil; i++ {
		each := &s.draws[i]
		var world affine
		world.mul(&placement, &each.transform)
		matrix := world.matrix()
		if !isAffine { // such as the projection that flattens a shadow
			matrix = transform.Mul4(each.transform.matrix())
		}
		_, err := p.e.SetTransform(new(narrowMatrix(matrix)))
		p.check(err)
		d := each.draw
		d.mirrored = d.mirrored != mirrors
		p.bind(&d, &each.variant, info.SRGB, 0)
		if !d.pass.blends {
			p.submit(view, each.program, 0, gfx.DiscardAll)
			continue
		}
		depth := uint32(unsorted)
		if eye != nil {
			depth = farFirst(world.point(each.center).Sub(*eye).Len())
		}
		p.order(view, &info, gfx.ViewDepthAscending)
		p.submit(view, each.program, depth, gfx.DiscardAll)
		p.order(view, &info, gfx.ViewDefault)
	}
	return p.finish(view, &info)
}

// submit draws nothing once a call has failed, since that left the draw half set up.
func (p *Painter) submit(view int, program gfx.Program, depth uint32, discard gfx.Discard) {
	if p.err == nil {
		p.err = p.e.Submit(view, program, depth, discard)
	}
}
