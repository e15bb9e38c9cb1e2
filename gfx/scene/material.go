package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/gfx/pipeline"
)

// A Material can stand in for a model's own. Instances that share one stay in one batch.
type Material struct {
	look  look
	store store
}

// NewMaterial prepares a material whose colours are linear. It must not change afterwards.
// Warn is as for [NewModel].
func NewMaterial(source *mesh.Material, warn func(message string)) *Material {
	m := &Material{store: store{warn: warn}}
	m.look = look{Material: source, store: &m.store}
	return m
}

// Release frees the material's textures. Drawing with it makes them again.
func (m *Material) Release() { m.store.release() }

// A look is a material as a painter uses it.
type look struct {
	*mesh.Material
	store *store
	// isSRGB marks the material of a format that has such colours, and is loose about its maps.
	isSRGB bool

	// The rest is made from the store in its era.
	era         int
	textures    [mesh.MapCount]gfx.Texture
	samplers    [mesh.MapCount]pipeline.Sampler
	color       mgl32.Vec4
	emissive    mgl32.Vec3
	hasHeights  bool
	alphaIsGrey bool
}

func (l *look) prepare(r *gfx.Renderer) (err error) {
	era := l.store.open(r)
	if l.era == era {
		return nil
	}
	for kind, place := range l.Maps() {
		if l.textures[kind] = 0; *place != nil {
			if l.textures[kind], err = l.store.texture(*place, mesh.Map(kind) <= mesh.EmissiveMap); err != nil {
				return err
			}
			l.samplers[kind] = samplerOf(*place)
		}
	}
	l.hasHeights = l.isSRGB && l.textures[mesh.NormalMap] != 0 && l.store.kindOf(l.NormalMap.Image).isGrey
	l.alphaIsGrey = l.textures[mesh.AlphaMap] != 0 && !l.store.kindOf(l.AlphaMap.Image).hasAlpha
	if l.color, l.emissive = l.Color, l.Emissive; l.isSRGB {
		l.color, l.emissive = Linear(l.Color.Vec3()).Vec4(l.Color[3]), Linear(l.Emissive)
	}
	l.era = era
	return nil
}

// Linear returns the light of an sRGB colour.
func Linear(color mgl32.Vec3) mgl32.Vec3 {
	for i, value := range color {
		if color[i] = value / 12.92; value >= 0.04045 {
			color[i] = float32(math.Pow((float64(value)+0.055)/1.055, 2.4))
		}
	}
	return color
}

var wraps = [...]pipeline.Wrap{mesh.Repeat: pipeline.Repeat, mesh.Clamp: pipeline.Clamp, mesh.Mirror: pipeline.Mirror}

func samplerOf(t *mesh.Texture) pipeline.Sampler {
	filter := func(nearest bool) pipeline.Filter {
		if nearest {
			return pipeline.Point
		}
		return pipeline.Linear
	}
	return pipeline.Sampler{U: wraps[t.WrapU], V: wraps[t.WrapV], Mag: filter(t.Nearest), Min: filter(t.NearestMin), Mip: filter(t.NearestMip)}
}

// solid is the alpha from which a blended surface hides what is behind it. Exporters
// mark whole objects as blended for the sake of a few texels.
const solid = 0.99

// A pass is the alphas that one draw of a surface shows.
type pass struct {
	lowest, above float32
	blends        bool
}

const noLower, noUpper = -1e30, 1e30

func (p pass) cuts() bool { return p.lowest != noLower || p.above != noUpper }

// passes returns the draw that hides what is behind, and the one that blends, of
// which a surface needs either or both. A faded instance only blends.
func (l *look) passes(faded bool) (opaque, blended pass, needsOpaque, needsBlended bool) {
	opaque = pass{lowest: noLower, above: noUpper}
	if l.AlphaMode == mesh.Mask {
		opaque.lowest = l.AlphaCutoff
	}
	blended = pass{lowest: opaque.lowest, above: noUpper, blends: true}
	if l.AlphaMode != mesh.Blend || faded || l.Color[3] < solid {
		needsBlended = l.AlphaMode == mesh.Blend || faded
		return opaque, blended, !needsBlended, needsBlended
	}
	opaque.lowest, blended.above = solid, solid
	return opaque, blended, true, true
}

// outline returns the alphas that cast a shadow.
func (l *look) outline() pass {
	lowest := [...]float32{mesh.Opaque: noLower, mesh.Mask: l.AlphaCutoff, mesh.Blend: 0.5}
	return pass{lowest: lowest[l.AlphaMode], above: noUpper}
}
