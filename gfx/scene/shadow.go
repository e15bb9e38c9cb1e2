package scene

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
)

const (
	// A shadow map has two squares of this size, side by side. The first covers all the
	// shadows. Where that is coarse, the second covers those within closeShare of their reach.
	shadowSize = 2048
	closeShare = 0.25
	// MaxShadows bounds the draws of scenes with shadows in one frame. Each borrows
	// a view, from the last downwards.
	MaxShadows = 16
)

// A shadowFit finds the least that a shadow map must cover: where something casts,
// something in view receives, and the eye is near enough. Its boxes are in the sun's
// space, where z points at the sun.
type shadowFit struct {
	// distance is 0 without shadows.
	distance           float64
	toSun              affine
	focus              box
	casters, receivers span
}

func (f *shadowFit) start(s *Scene, aspect float64) {
	*f = shadowFit{casters: emptySpan, receivers: emptySpan}
	if !s.Sun.Shadows || !s.Sun.shines() {
		return
	}
	const leastDistance = 30
	c := &s.Camera
	forwards := c.Target.Sub(c.Eye)
	if f.distance = s.Sun.ShadowDistance; !(f.distance > 0) {
		f.distance = max(4*forwards.Len(), leastDistance, c.Height)
	}
	f.toSun = frame(s.Sun.Direction, mgl64.Vec3{0, 1, 0})
	// The sphere around the part of the view that is within the distance.
	corner := math.Hypot(1, aspect)
	radius := f.distance * math.Sqrt(1.25-math.Cos(math.Atan(corner*math.Tan(c.FieldOfView/2))))
	if c.Height > 0 {
		radius = math.Hypot(f.distance/2, corner*c.Height/2)
	}
	f.focus = box{f.toSun.vector(forwards.Normalize().Mul(f.distance / 2)), mgl64.Vec3{radius, radius, radius}}
}

func (s *Sun) shines() bool {
	return s.Intensity > 0 && s.Direction.LenSqr() > 0 && !math.IsInf(s.Direction.LenSqr(), 0)
}

// add notes a box, and reports whether its shadow may matter.
func (f *shadowFit) add(b *box, isSeen, casts bool) bool {
	if f.distance == 0 {
		return false
	}
	var lit box
	lit.transform(&f.toSun, b)
	radius := f.focus.half[0]
	if !(math.Abs(lit.center[0]-f.focus.center[0]) <= lit.half[0]+radius && math.Abs(lit.center[1]-f.focus.center[1]) <= lit.half[1]+radius &&
		lit.center[2]+lit.half[2] >= f.focus.center[2]-radius) {
		return false
	}
	if isSeen {
		f.receivers.add(&lit)
	}
	if casts {
		f.casters.add(&lit)
	}
	return casts
}

// A square is the part of the sun's space that one square of the map covers.
type square struct {
	center [2]float64
	// size is 0 if nothing there is in shadow.
	size float64
}

func (s square) texel() float64 { return s.size / shadowSize }

// cover returns the square for a share of the focus, which shrinks towards the eye.
func (f *shadowFit) cover(share float64, eye mgl64.Vec3) (s square) {
	covered := span{f.focus.center.Sub(f.focus.half).Mul(share), f.focus.center.Add(f.focus.half).Mul(share)}
	for axis := range 2 {
		covered.Min[axis] = max(covered.Min[axis], f.casters.Min[axis], f.receivers.Min[axis])
		covered.Max[axis] = min(covered.Max[axis], f.casters.Max[axis], f.receivers.Max[axis])
	}
	size := 1.01 * max(covered.Max[0]-covered.Min[0], covered.Max[1]-covered.Min[1])
	if covered.isEmpty() || !(size > 0) {
		return s
	}
	// Sizes in steps, and a grid that is fixed in the world, keep edges from crawling as things move.
	s.size = math.Exp2(math.Ceil(4*math.Log2(size)) / 4)
	shift := f.toSun.vector(eye)
	for axis := range s.center {
		s.center[axis] = math.Round(((covered.Min[axis]+covered.Max[axis])/2+shift[axis])/s.texel())*s.texel() - shift[axis]
	}
	return s
}

// squares returns what the map covers. The second is left out unless it is at least twice as sharp.
func (f *shadowFit) squares(eye mgl64.Vec3) (whole, sharp square) {
	if whole, sharp = f.cover(1, eye), f.cover(closeShare, eye); sharp.size > whole.size/2 {
		sharp = square{}
	}
	return whole, sharp
}

// projection returns the matrix from the eye's space to a square. Both squares have the depths of the whole.
func (f *shadowFit) projection(s, whole square) mgl64.Mat4 {
	if s.size == 0 {
		return mgl64.Mat4{}
	}
	// What lies behind the last caster is compared at the far plane.
	half, margin := s.size/2, 8*whole.texel()
	nearest, farthest := f.casters.Max[2]+margin, max(f.casters.Min[2], f.focus.center[2]-f.focus.half[2])-margin
	return mgl64.Ortho(s.center[0]-half, s.center[0]+half, s.center[1]-half, s.center[1]+half, -nearest, -farthest).Mul4(f.toSun.matrix())
}

// drawShadows draws the shadow map if there is one, and binds one in any case.
func (p *Painter) drawShadows(before int) {
	g, u := &p.gather, &p.sceneValues
	whole, sharp := g.shadow.squares(g.eye)
	squares := []square{whole, sharp}
	if sharp.size == 0 {
		squares = squares[:1]
	}
	if whole.size == 0 || !slices.ContainsFunc(g.batches, func(b batch) bool { return b.casting.count > 0 }) {
		blank, err := stored(&p.own, storeKey{use: asShadow}, func() (gfx.Texture, error) { return p.r.CreateTexture(depthDesc(1, 1), nil) })
		p.check(err)
		p.setTexture(shadowStage, blank)
		return
	}
	view, depths, err := p.shadows.begin(p.r, before, len(squares))
	p.check(err)
	for i, s := range squares {
		count := float64(len(squares))
		squeeze := mgl64.Translate3D((2*float64(i)+1)/count-1, 0, 0).Mul4(mgl64.Scale3D(1/count, 1, 1))
		u.setMatrix(toShadowElement, squeeze.Mul4(g.shadow.projection(s, whole)))
		for k := range g.batches {
			b := &g.batches[k]
			p.drawBatch(target{view: view, purpose: forShadow, square: i}, b, b.look.outline(), b.casting, 0)
		}
	}
	p.setTexture(shadowStage, depths)

	u.setMatrix(toShadowElement, g.shadow.projection(whole, whole))
	u[shadowTexelIndex] = float32(whole.texel())
	var toSharp mgl64.Vec3
	if sharp.size > 0 {
		toSharp = mgl64.Vec3{2 * (whole.center[0] - sharp.center[0]), 2 * (whole.center[1] - sharp.center[1]), whole.size}.Mul(1 / sharp.size)
	}
	u.set(toSharpElement, narrow(toSharp), 0)
}

// shadowMaps has a frame buffer for each draw of a frame that has needed one.
type shadowMaps struct {
	targets     []gfx.FrameBuffer
	frame, used int
}

func depthDesc(width, height int) gfx.TextureDesc {
	compared := pipeline.Sampler{U: pipeline.Clamp, V: pipeline.Clamp, Compare: pipeline.LessEqual}
	return gfx.TextureDesc{Format: texture.D24, Width: width, Height: height, Flags: gfx.TextureFlags{Sampler: compared, Target: true}}
}

// begin sets a view up that draws a shadow map before another view runs.
func (m *shadowMaps) begin(r *gfx.Renderer, before, squares int) (view int, depths gfx.Texture, err error) {
	if now := r.FrameNumber(); m.frame != now {
		m.frame, m.used = now, 0
	}
	if view = gfx.MaxViews - 1 - m.used; m.used == MaxShadows || before >= gfx.MaxViews-MaxShadows {
		return 0, 0, fmt.Errorf("%w: shadows can be drawn %d times a frame, for views below %d", gfx.ErrLimit, MaxShadows, gfx.MaxViews-MaxShadows)
	}
	if m.used == len(m.targets) {
		target, err := r.CreateFrameBuffer(depthDesc(2*shadowSize, shadowSize))
		if err != nil {
			return 0, 0, err
		}
		m.targets = append(m.targets, target)
	}
	target := m.targets[m.used]
	m.used++
	depths, err = r.FrameBufferTexture(target, 0)
	return view, depths, cmp.Or(err, r.SetViewFrameBuffer(view, target), r.SetViewRect(view, 0, 0, squares*shadowSize, shadowSize),
		r.SetViewClear(view, gfx.ClearDepth, 0, 1, 0), r.SetViewMode(view, gfx.ViewSequential), r.RunViewBefore(view, before))
}
