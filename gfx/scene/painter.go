package scene

import (
	"math"
	"strings"
	"unique"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/layout"
)

// The stages after those of a material's maps. The four above are left to surface functions.
const (
	sheetStage = int(mesh.MapCount) + iota
	shapeStage
	shadowStage
	environmentStage
	stageCount
)

// A Painter draws with one renderer, through its main encoder, and keeps the programs
// and scratch memory that takes. Use one for all scenes. The renderer's shutdown frees
// what it has made.
type Painter struct {
	r *gfx.Renderer
	e *gfx.Encoder

	programs                  map[variant]*program
	samplers                  [stageCount]gfx.Uniform
	sceneUniform, drawUniform gfx.Uniform
	drawValues                [7 * 4]float32
	sceneValues               sceneUniforms

	sheets    []*sheet
	nextSheet int
	shadows   shadowMaps
	// own has the default environment and the sky's triangle.
	own    store
	gather gatherer

	// err is the first failure of the draw under way.
	err error
}

// NewPainter returns a painter for a running renderer.
func NewPainter(r *gfx.Renderer) (*Painter, error) {
	p := &Painter{r: r, e: r.Encoder(), programs: map[variant]*program{}}
	uniform := func(name string, kind gfx.UniformType, count int) gfx.Uniform {
		made, err := r.CreateUniform(name, kind, count)
		p.check(err)
		r.Retain(made.Handle()) // uniforms are shared by name, and another holder's LetGo must not end it
		return made
	}
	for stage := range p.samplers {
		var name string
		if stage < sheetStage {
			name = mesh.Map(stage).String()
		} else {
			name = [...]string{"sheet", "shape", "shadow", "environment"}[stage-sheetStage]
		}
		p.samplers[stage] = uniform("s_mesh"+strings.ToUpper(name[:1])+name[1:], gfx.UniformSampler, 1)
	}
	p.sceneUniform = uniform("u_meshScene", gfx.UniformVec4, len(p.sceneValues)/4)
	p.drawUniform = uniform("u_meshDraw", gfx.UniformVec4, len(p.drawValues)/4)
	p.own.open(r)
	return p, p.err
}

// Renderer returns the renderer that the painter was made for.
func (p *Painter) Renderer() *gfx.Renderer { return p.r }

func (p *Painter) check(err error) {
	if p.err == nil {
		p.err = err
	}
}

// A draw is what the instances of one draw call have in common.
type draw struct {
	surface *deviceSurface
	look    *look
	shader  unique.Handle[string]
	pass    pass
	skinned bool
	// mirrored says that the front faces wind clockwise.
	mirrored bool
	// srgbVertices also marks a format whose winding and normals need not agree.
	srgbVertices bool
}

// clay is the colour of a surface that has none at all.
var clay = mgl32.Vec3{0.56, 0.52, 0.47}

var primitives = [...]pipeline.Primitive{mesh.Triangles: pipeline.Triangles, mesh.Lines: pipeline.Lines, mesh.Points: pipeline.Points}

func (d *draw) state(purpose purpose) pipeline.State {
	const pointSize = 3
	state := (pipeline.WriteRGBA | pipeline.MSAA).WithDepthTest(pipeline.LessEqual).WithPrimitive(primitives[d.surface.primitive]).WithPointSize(pointSize)
	if d.pass.blends {
		state = state.WithBlend(pipeline.Blend{
			Source: pipeline.SourceAlpha, Destination: pipeline.InverseSourceAlpha,
			SourceAlpha: pipeline.One, DestinationAlpha: pipeline.InverseSourceAlpha,
		})
	} else {
		state |= pipeline.WriteDepth
	}
	switch {
	case d.look.DoubleSided || purpose == forShadow:
		return state
	case d.mirrored:
		return state | pipeline.CullCCW
	}
	return state | pipeline.CullCW
}

func flag(on bool) float32 {
	if on {
		return 1
	}
	return 0
}

// bind sets all of a draw up but its place. The values are named in shaders/model.glsl.
func (p *Painter) bind(d *draw, v *variant, targetIsLinear bool, firstInstance int) {
	s, l := d.surface, d.look
	color := l.color
	if l.Default && (d.srgbVertices || v.purpose == forStudio) && color.Vec3() == (mgl32.Vec3{1, 1, 1}) &&
		l.Texture == nil && !s.layout.Has(layout.Color0) {
		color = clay.Vec4(color[3])
	}
	var frontSign float32
	if s.primitive == mesh.Triangles && !d.srgbVertices && v.purpose != forStudio {
		frontSign = 2*flag(d.mirrored) - 1 // gfx has clockwise faces as the front
	}
	p.drawValues = [...]float32{
		color[0], color[1], color[2], color[3],
		l.emissive[0], l.emissive[1], l.emissive[2], l.NormalScale,
		l.Specular[0], l.Specular[1], l.Specular[2], l.OcclusionStrength,
		l.Metallic, l.Roughness, flag(l.Glossy), flag(!l.Unlit),
		d.pass.lowest, d.pass.above, flag(d.pass.blends), flag(targetIsLinear),
		flag(s.packedNormals), flag(d.srgbVertices), frontSign, flag(l.AlphaMode != mesh.Opaque),
		float32(firstInstance), float32(s.influenceTexels + s.targets*s.targetTexels), float32(s.influenceTexels), float32(s.targetTexels),
	}
	p.check(p.e.SetUniform(p.drawUniform, p.drawValues[:]))
	p.check(p.e.SetVertexBuffer(0, s.vertices, 0, gfx.All, nil))
	p.check(p.e.SetIndexBuffer(s.indices, 0, gfx.All))
	p.check(p.e.SetState(d.state(v.purpose), 0))
	for kind, set := range v.maps {
		if set != 0 {
			p.check(p.e.SetTexture(kind, p.samplers[kind], l.textures[kind], &l.samplers[kind]))
		}
	}
	if s.shape != 0 {
		p.setTexture(shapeStage, s.shape)
	}
}

func (p *Painter) setTexture(stage int, texture gfx.Texture) {
	p.check(p.e.SetTexture(stage, p.samplers[stage], texture, nil))
}

// order has a view sort the next draws in a mode, unless its owner has chosen one.
// By default it sorts by program before depth, which would not do for blending.
func (p *Painter) order(view int, info *gfx.ViewInfo, mode gfx.ViewMode) {
	if info.Mode == gfx.ViewDefault {
		p.check(p.r.SetViewMode(view, mode))
	}
}

// unsorted is the sort depth of what blends at an unknown distance. From there up,
// draws in gfx.ViewDepthAscending follow all those in the default mode.
const unsorted = 0xc0000000

// farFirst returns a sort depth that falls with distance, at any scale.
func farFirst(distance float64) uint32 {
	if !(distance > 0) {
		return math.MaxUint32
	}
	return uint32(0xe0000000 - (1<<22)*mgl64.Clamp(math.Log(distance), -120, 120))
}

// finish ends a draw of a scene or statue, and leaves nothing of it to the next.
func (p *Painter) finish(view int, info *gfx.ViewInfo) (err error) {
	p.order(view, info, gfx.ViewDefault)
	p.check(p.e.Discard(gfx.DiscardAll))
	err, p.err = p.err, nil
	return err
}

func narrowMatrix(wide mgl64.Mat4) (m gfx.Matrix) {
	for i, value := range wide {
		m[i] = float32(value)
	}
	return m
}

// toLeftHanded leads from the axes of files to those of math3d.
var toLeftHanded = mgl64.Scale3D(1, 1, -1)
