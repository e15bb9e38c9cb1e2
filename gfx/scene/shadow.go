package scene

import (
	"cmp"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
)

const (
	shadowSize = 2048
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

// projection returns the matrix from the eye's space to the map, and the size of a
// texel, which is 0 if nothing is in shadow.
func (f *shadowFit) projection(eye mgl64.Vec3) (toShadow mgl64.Mat4, texel float64) {
	covered := span{f.focus.center.Sub(f.focus.half), f.focus.center.Add(f.focus.half)}
	for axis := range 3 {
		covered.Min[axis] = max(covered.Min[axis], f.casters.Min[axis], f.receivers.Min[axis])
		covered.Max[axis] = min(covered.Max[axis], f.casters.Max[axis], f.receivers.Max[axis])
	}
	size := 1.01 * max(covered.Max[0]-covered.Min[0], covered.Max[1]-covered.Min[1])
	if covered.isEmpty() || !(size > 0) {
		return toShadow, 0
	}
	// Sizes in steps, and a grid that is fixed in the world, keep edges from crawling as things move.
	size = math.Exp2(math.Ceil(4*math.Log2(size)) / 4)
	texel = size / shadowSize
	shift := f.toSun.vector(eye)
	var center [2]float64
	for axis := range center {
		center[axis] = math.Round(((covered.Min[axis]+covered.Max[axis])/2+shift[axis])/texel)*texel - shift[axis]
	}
	// What lies behind the last caster is compared at the far plane.
	half, margin := size/2, 8*texel
	nearest, farthest := f.casters.Max[2]+margin, max(f.casters.Min[2], f.focus.center[2]-f.focus.half[2])-margin
	return mgl64.Ortho(center[0]-half, center[0]+half, center[1]-half, center[1]+half, -nearest, -farthest).Mul4(f.toSun.matrix()), texel
}

// shadowMaps has a frame buffer for each draw of a frame that has needed one.
type shadowMaps struct {
	targets     []gfx.FrameBuffer
	frame, used int
}

func depthDesc(size int) gfx.TextureDesc {
	compared := pipeline.Sampler{U: pipeline.Clamp, V: pipeline.Clamp, Compare: pipeline.LessEqual}
	return gfx.TextureDesc{Format: texture.D24, Width: size, Height: size, Flags: gfx.TextureFlags{Sampler: compared, Target: true}}
}

// begin sets a view up that draws a shadow map before another view runs.
func (m *shadowMaps) begin(r *gfx.Renderer, before int) (view int, depths gfx.Texture, err error) {
	if now := r.FrameNumber(); m.frame != now {
		m.frame, m.used = now, 0
	}
	if view = gfx.MaxViews - 1 - m.used; m.used == MaxShadows || before >= gfx.MaxViews-MaxShadows {
		return 0, 0, fmt.Errorf("%w: shadows can be drawn %d times a frame, for views below %d", gfx.ErrLimit, MaxShadows, gfx.MaxViews-MaxShadows)
	}
	if m.used == len(m.targets) {
		target, err := r.CreateFrameBuffer(depthDesc(shadowSize))
		if err != nil {
			return 0, 0, err
		}
		m.targets = append(m.targets, target)
	}
	target := m.targets[m.used]
	m.used++
	depths, err = r.FrameBufferTexture(target, 0)
	return view, depths, cmp.Or(err, r.SetViewFrameBuffer(view, target), r.SetViewRect(view, 0, 0, shadowSize, shadowSize),
		r.SetViewClear(view, gfx.ClearDepth, 0, 1, 0), r.SetViewMode(view, gfx.ViewSequential), r.RunViewBefore(view, before))
}
