package scene

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh"
)

// A Scene is what a painter draws. Start from [New]; every field may change between draws.
type Scene struct {
	Instances []*Instance
	Camera    Camera
	Sun       Sun
	Lights    []Light
	// ModelLights lets the lights in the instances' models shine.
	ModelLights bool
	// Environment lights from all sides, by Ambient. With nil, a soft sky does.
	Environment *Environment
	Ambient     float32
	// Sky shows the environment behind everything.
	Sky bool
	Fog Fog
	// Exposure multiplies all light before ToneMapping brings it into the display's range.
	Exposure    float32
	ToneMapping ToneMapping
}

// New returns an empty scene in daylight, with shadows.
func New() *Scene {
	return &Scene{
		Camera:      Camera{Eye: mgl64.Vec3{0, 1, 5}, Up: mgl64.Vec3{0, 1, 0}, FieldOfView: mgl64.DegToRad(40)},
		Sun:         Sun{Direction: mgl64.Vec3{0.45, -0.75, -0.5}, Color: mgl32.Vec3{1, 0.96, 0.9}, Intensity: 2.5, Shadows: true},
		ModelLights: true, Ambient: 1, Exposure: 1,
	}
}

// A Sun is the one light that casts shadows.
type Sun struct {
	// Direction is the way that its light travels.
	Direction mgl64.Vec3
	Color     mgl32.Vec3
	// Intensity π makes a white surface that faces the sun white. 0 is no sun.
	Intensity float32
	Shadows   bool
	// ShadowDistance is how far from the eye shadows reach: less is sharper. Zero
	// means four times the distance to the camera's target, and at least 30.
	ShadowDistance float64
}

// A Light is a light with a place. A point has no use for Direction, nor a sun for Position.
type Light struct {
	mesh.Light
	Position, Direction mgl64.Vec3
}

// A Fog hides things by distance: exp(−Density·distance) of each is left.
type Fog struct {
	Color   mgl32.Vec3
	Density float32
}

// A ToneMapping brings light into the range of a display.
type ToneMapping uint8

// The tone mappings.
const (
	// Neutral is Khronos's PBR Neutral, which changes only highlights.
	Neutral ToneMapping = iota
	// Filmic has more contrast, after ACES.
	Filmic
	// Untouched leaves the target to clip what it cannot hold.
	Untouched
)

// Cast returns the nearest triangle of any instance that a ray meets within a distance.
func (s *Scene) Cast(origin, direction mgl64.Vec3, distance float64) (hit Hit, found bool) {
	for _, instance := range s.Instances {
		if nearer, ok := instance.Cast(origin, direction, distance); ok {
			hit, found, distance = nearer, true, nearer.Distance
		}
	}
	return hit, found
}

// A Camera looks from Eye to Target.
type Camera struct {
	Eye, Target, Up mgl64.Vec3
	// FieldOfView is vertical, in radians. If Height is above 0, the camera is
	// orthographic instead, and sees that many units.
	FieldOfView, Height float64
	// Zero means for Near a hundredth of the distance to the target, and for Far no
	// end, or a hundred times that distance if the camera is orthographic.
	Near, Far float64
}

// Validate reports why the camera sees nothing.
func (c *Camera) Validate() error {
	switch distance := c.Target.Sub(c.Eye).Len(); {
	case !(distance > 0) || math.IsInf(distance+c.Up.Len(), 0) || math.IsNaN(c.Up.Len()):
		return errors.New("the camera's eye and target must be finite, and apart")
	case !(c.Height > 0 || c.FieldOfView > 0 && c.FieldOfView < math.Pi):
		return errors.New("the camera's field of view must lie between 0 and 180 degrees")
	case !(c.Near >= 0 && (c.Far == 0 || c.Far > c.Near)):
		return errors.New("the camera's near distance must not be negative, nor past its far one")
	}
	return nil
}

// frame returns the rotation whose rows point right, up and backwards for someone
// who looks along a direction. It has an answer even if that is straight up.
func frame(forwards, up mgl64.Vec3) affine {
	back := forwards.Normalize().Mul(-1)
	right := up.Cross(back)
	for _, other := range [...]mgl64.Vec3{{0, 1, 0}, {0, 0, -math.Copysign(1, back[1])}} {
		if right.LenSqr() <= 1e-20*up.LenSqr()+1e-300 {
			right = other.Cross(back)
		}
	}
	right = right.Normalize()
	up = back.Cross(right)
	return affine{right[0], right[1], right[2], 0, up[0], up[1], up[2], 0, back[0], back[1], back[2], 0}
}

func (c *Camera) frame() affine { return frame(c.Target.Sub(c.Eye), c.Up) }

// projection is OpenGL's, for a camera that looks along the negative z axis.
func (c *Camera) projection(aspect float64) mgl64.Mat4 {
	distance, near, far := c.Target.Sub(c.Eye).Len(), c.Near, c.Far
	if near == 0 {
		if near = distance / 100; far > 0 {
			near = min(near, far/100)
		}
	}
	if half := c.Height / 2; half > 0 {
		if far == 0 {
			far = near + 100*distance
		}
		return mgl64.Ortho(-half*aspect, half*aspect, -half, half, near, far)
	}
	zoom := 1 / math.Tan(c.FieldOfView/2)
	m := mgl64.Mat4{0: zoom / aspect, 5: zoom, 10: -1, 11: -1, 14: -2 * near}
	if far > 0 && !math.IsInf(far, 0) {
		m[10], m[14] = (near+far)/(near-far), 2*near*far/(near-far)
	}
	return m
}

// Project returns where a point shows in a view, in pixels from its top left, and how far
// in front of the eye it is. The place means nothing unless that is above 0.
func (c *Camera) Project(point mgl64.Vec3, width, height float64) (x, y, depth float64) {
	turn := c.frame()
	seen := turn.vector(point.Sub(c.Eye))
	half := c.Height / 2
	if !(half > 0) {
		half = -seen[2] * math.Tan(c.FieldOfView/2)
	}
	return (width + seen[0]/half*height) / 2, (1 - seen[1]/half) * height / 2, -seen[2]
}

// Ray returns the ray through a point of a view, in pixels from its top left.
func (c *Camera) Ray(x, y, width, height float64) (origin, direction mgl64.Vec3) {
	turn := c.frame()
	toWorld := turn.matrix().Mat3().Transpose()
	x, y = (2*x-width)/height, 1-2*y/height
	if half := c.Height / 2; half > 0 {
		return c.Eye.Add(toWorld.Mul3x1(mgl64.Vec3{x * half, y * half, 0})), toWorld.Col(2).Mul(-1)
	}
	slope := math.Tan(c.FieldOfView / 2)
	return c.Eye, toWorld.Mul3x1(mgl64.Vec3{x * slope, y * slope, -1}).Normalize()
}
