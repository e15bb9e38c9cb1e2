package scene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/membuf"
)

// sceneUniforms is u_meshScene, whose elements are named in shaders/model.glsl.
type sceneUniforms [15 * 4]float32

const (
	shadowTexelIndex = 2*4 + 3
	toShadowElement  = 10
	toSharpElement   = 14
)

func (u *sceneUniforms) set(element int, v mgl32.Vec3, w float32) {
	*(*[4]float32)(u[4*element:]) = v.Vec4(w)
}

func (u *sceneUniforms) setMatrix(element int, m mgl64.Mat4) {
	*(*gfx.Matrix)(u[4*element:]) = narrowMatrix(m)
}

// A target is where the draws of a scene go.
type target struct {
	view     int
	purpose  purpose
	isLinear bool
	// square is that of the shadow map.
	square int
}

// keepBindings lets the textures that the caller has bound reach every draw.
const keepBindings = gfx.DiscardAll &^ gfx.DiscardBindings

// Draw submits a scene to a view, whose rectangle, target and clear are the caller's to
// set first. It sets the view's matrices to the camera's, so that what the caller
// draws in the scene's axes fits in. Uniforms that are pending, and textures on the
// stages from 12 up, reach the surface functions. A steady frame allocates nothing.
func (p *Painter) Draw(view int, s *Scene) error {
	info, err := p.r.ViewInfo(view)
	if err != nil {
		return err
	}
	defer p.gather.forget() // even if a model's warn panics
	if p.check(s.Camera.Validate()); p.err == nil && info.Width > 0 && info.Height > 0 {
		p.drawScene(view, &info, s)
	}
	if !s.Sky && !slices.ContainsFunc(p.gather.batches, func(b batch) bool { return b.seen.count > 0 }) {
		p.check(p.e.Touch(view)) // so that it is cleared
	}
	return p.finish(view, &info)
}

func (p *Painter) drawScene(view int, info *gfx.ViewInfo, s *Scene) {
	g, aspect := &p.gather, float64(info.Width)/float64(info.Height)
	turn, projection := s.Camera.frame(), s.Camera.projection(aspect)
	toClip := projection.Mul4(turn.matrix())
	toView := turn.matrix().Mul4(mgl64.Translate3D(s.Camera.Eye.Mul(-1).Elem()))
	p.check(p.r.SetViewTransform(view, new(narrowMatrix(toView)), new(narrowMatrix(projection))))

	g.sheet, g.eye, g.frustum = p.emptySheet(), s.Camera.Eye, frustumOf(&toClip)
	g.shadow.start(s, aspect)
	if p.check(g.collect(s)); p.err != nil {
		return
	}
	u := &p.sceneValues
	u.set(0, narrow(g.eye), flag(s.Camera.Height > 0))
	u.set(1, narrow(mgl64.Vec3(turn[8:11])), s.Exposure)
	toSun, sunlight := mgl32.Vec3{0, 1, 0}, mgl32.Vec3{}
	if s.Sun.shines() {
		toSun, sunlight = narrow(s.Sun.Direction.Normalize()).Mul(-1), s.Sun.Color.Mul(s.Sun.Intensity)
	}
	u.set(2, toSun, 0)
	u.set(3, sunlight, float32(g.shadow.distance))
	u.set(4, s.Fog.Color, s.Fog.Density)
	u.set(5, mgl32.Vec3{float32(g.sheet.count()), float32(g.lights.count() / 3), s.Ambient}, float32(s.ToneMapping))
	u.setMatrix(6, toClip)
	g.sheet.texels = append(g.sheet.texels, g.lights...)
	runs := g.blendedRuns()
	// All is created before anything is drawn, so that a caller can make room and try again.
	for i := 0; i < len(g.batches) && p.err == nil; i++ {
		p.check(g.batches[i].prepare(p.r))
	}
	if p.check(g.sheet.upload(p.r)); p.err != nil {
		return
	}
	p.setTexture(sheetStage, g.sheet.texture)

	environment, store := s.Environment, &p.own
	if environment == nil {
		environment = softSky()
	} else {
		store = &environment.store
	}
	blurred, err := environment.blurred(store, p.r)
	p.check(err)
	p.drawShadows(view)
	p.setTexture(environmentStage, blurred)

	to := target{view: view, isLinear: info.SRGB || info.Format.IsFloat()}
	// In the order of the calls, the first draw brings the caller's uniforms to all.
	p.order(view, info, gfx.ViewSequential)
	for i := range g.batches {
		p.drawBatch(to, &g.batches[i], g.batches[i].opaque, g.batches[i].seen, 0)
	}
	if s.Sky {
		p.drawSky(to, environment, store)
		p.setTexture(environmentStage, blurred)
	}
	p.order(view, info, gfx.ViewDepthAscending)
	for _, run := range runs {
		b := &g.batches[run.batch]
		p.drawBatch(to, b, b.blended, run.list, run.depth)
	}
}

// A run is blended items that follow each other, from far to near, and share a batch.
type run struct {
	list
	batch int32
	depth uint32
}

func (g *gatherer) blendedRuns() []run {
	g.runs = g.runs[:0]
	for items, depth := g.blended, uint32(0); len(items) > 0; {
		// Each is strictly after the last, since a view sorts equal depths by program.
		depth = max(min(depth, 1<<32-2)+1, farFirst(float64(items[0].distance)))
		r := run{batch: items[0].batch, depth: depth}
		for r.count < len(items) && items[r.count].batch == r.batch {
			r.count++
		}
		g.newList(&r.list)
		for _, each := range items[:r.count] {
			g.addTo(&r.list, each.record)
		}
		g.runs, items = append(g.runs, r), items[r.count:]
	}
	return g.runs
}

func (b *batch) prepare(r *gfx.Renderer) error {
	if s, era := b.surface, b.store.open(r); s.device == nil || s.device.era != era {
		device, err := b.store.surface(s.Surface)
		if err != nil {
			return err
		}
		s.device = device
	}
	return b.look.prepare(r)
}

func (p *Painter) drawBatch(to target, b *batch, alphas pass, records list, depth uint32) {
	if records.count == 0 || p.err != nil {
		return
	}
	s := b.surface
	d := draw{surface: s.device, look: b.look, shader: b.shader, pass: alphas, skinned: b.skinned, mirrored: b.mirrored, srgbVertices: s.look.isSRGB}
	v := variantFor(&d, to.purpose)
	program, err := p.program(v)
	p.check(err)
	p.bind(&d, &v, to.isLinear, records.first)
	p.check(p.e.SetUniform(p.sceneUniform, p.sceneValues[:]))
	if to.purpose == forShadow {
		p.check(p.e.SetScissor(to.square*shadowSize, 0, shadowSize, shadowSize))
	}
	p.check(p.e.SetInstanceCount(records.count))
	p.submit(to.view, program, depth, keepBindings)
}

var (
	skyLayout = new(layout.Builder).Add(layout.Position, 3, layout.Float).Skip(4).MustBuild()
	skyState  = (pipeline.WriteRGBA | pipeline.MSAA).WithDepthTest(pipeline.LessEqual)
)

func (p *Painter) drawSky(to target, environment *Environment, store *store) {
	triangle, err := stored(&p.own, storeKey{use: asVertices}, func() (gfx.VertexBuffer, error) {
		var corners texels
		corners.add(-1, -1, 0, 0)
		corners.add(3, -1, 0, 0)
		corners.add(-1, 3, 0, 0)
		return p.r.CreateVertexBuffer(membuf.Static(corners), skyLayout, 0)
	})
	p.check(err)
	picture, err := environment.sharp(store, p.r)
	p.check(err)
	program, err := p.program(variant{purpose: forSky})
	p.check(err)
	p.setTexture(environmentStage, picture)
	p.drawValues[4*4+3] = flag(to.isLinear)
	p.check(p.e.SetUniform(p.drawUniform, p.drawValues[:]))
	p.check(p.e.SetUniform(p.sceneUniform, p.sceneValues[:]))
	p.check(p.e.SetVertexBuffer(0, triangle, 0, gfx.All, nil))
	p.check(p.e.SetState(skyState, 0))
	p.submit(to.view, program, 0, keepBindings)
}
