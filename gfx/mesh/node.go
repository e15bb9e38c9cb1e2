package mesh

import (
	"encoding/json"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// A Node is a place in a model's tree. Nodes name each other by their index in
// Model.Nodes.
type Node struct {
	Name   string
	Extras json.RawMessage
	// Parent is -1 for a root.
	Parent int
	// Pose is where the node rests within its parent.
	Pose
	// Shear, which applies before the pose, is what a pose cannot hold of a
	// matrix in the file. It is usually nil.
	Shear *mgl64.Mat4
	// Hidden hides the node and all below it.
	Hidden bool

	// Each of these may be nil.
	Mesh   *Mesh
	Skin   *Skin
	Camera *Camera
	Light  *Light
	// Weights has the resting weight of each of the mesh's morph targets.
	Weights []float32
	// Instances, unless nil, places copies of the mesh within the node.
	Instances []mgl64.Mat4
}

// Transform takes the resting node to its parent.
func (n *Node) Transform() mgl64.Mat4 {
	if n.Shear != nil {
		return n.Matrix().Mul4(*n.Shear)
	}
	return n.Matrix()
}

// SetTransform sets Pose and Shear so that Transform returns m, which is affine.
func (n *Node) SetTransform(m mgl64.Mat4) {
	n.Pose, n.Shear = Unmoved, nil
	n.Translation = m.Col(3).Vec3()
	m.SetCol(3, mgl64.Vec4{3: 1})
	rest := m
	if determinant := m.Mat3().Det(); determinant != 0 {
		sign := math.Copysign(1, determinant)
		n.Scale = mgl64.Vec3{sign * m.Col(0).Len(), m.Col(1).Len(), m.Col(2).Len()}
		unscale := mgl64.Scale3D(1/n.Scale[0], 1/n.Scale[1], 1/n.Scale[2])
		n.Rotation = mgl64.Mat4ToQuat(m.Mul4(unscale)).Normalize()
		rest = unscale.Mul4(n.Rotation.Conjugate().Mat4()).Mul4(m)
	}
	if !rest.ApproxFuncEqual(mgl64.Ident4(), func(a, b float64) bool { return math.Abs(a-b) < 1e-13 }) {
		n.Shear = &rest
	}
}

// A Pose scales, then rotates, then translates. The rotation has length 1.
type Pose struct {
	Translation mgl64.Vec3
	Rotation    mgl64.Quat
	Scale       mgl64.Vec3
}

// Unmoved is the pose that changes nothing.
var Unmoved = Pose{Rotation: mgl64.QuatIdent(), Scale: mgl64.Vec3{1, 1, 1}}

// Matrix returns the pose as a matrix.
func (p *Pose) Matrix() mgl64.Mat4 {
	m := p.Rotation.Mat4()
	for axis, scale := range p.Scale {
		m.SetCol(axis, m.Col(axis).Mul(scale))
	}
	m.SetCol(3, p.Translation.Vec4(1))
	return m
}

// A Skin has the joints that a mesh's influences count in. A skinned mesh
// ignores the place of its own node.
type Skin struct {
	Name string
	// Joints has at least one node.
	Joints []int
	// InverseBinds takes the mesh's vertices into each joint's space.
	InverseBinds []mgl64.Mat4
}

// A Camera looks along its node's negative z axis, with y up.
type Camera struct {
	Name string
	// FieldOfView is vertical and in radians. It is 0 for an orthographic camera,
	// which sees Height units.
	FieldOfView, Height float64
	// Aspect and Far are 0 if the file leaves them open.
	Aspect, Near, Far float64
}

// A LightKind says how light spreads.
type LightKind uint8

// The kinds of light.
const (
	Sun LightKind = iota
	Point
	Spot
)

func (k LightKind) String() string { return [...]string{"sun", "point", "spot"}[k] }

// A Light shines from its node, along the negative z axis.
type Light struct {
	Name string
	Kind LightKind
	// Color is linear.
	Color mgl32.Vec3
	// Intensity is in lux for a sun, and otherwise in candela.
	Intensity float32
	// Range is the distance at which the light ends, or 0 if it never does.
	Range float32
	// A spot fades between these angles from its axis, in radians.
	InnerAngle, OuterAngle float32
}

// A Clip is an animation.
type Clip struct {
	Name   string
	Extras json.RawMessage
	// Duration is the time of the last key, in seconds.
	Duration float64
	Channels []Channel
}

// A Property is what a channel moves.
type Property uint8

// The properties. A rotation's values are x, y, z, w.
const (
	Translation Property = iota
	Rotation
	Scale
	Weights
)

// An Interpolation gives the values between two keys.
type Interpolation uint8

// The interpolations.
const (
	Linear Interpolation = iota
	Step
	CubicSpline
)

// A Channel moves one property of one node.
type Channel struct {
	Node          int
	Property      Property
	Interpolation Interpolation
	// Times has at least one key, and never falls. Channels may share it.
	Times []float32
	// Values has each key's numbers. A cubic spline has three sets a key: the
	// tangent in, the value and the tangent out.
	Values []float32
}
