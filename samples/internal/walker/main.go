// Walker writes the GLB file of the walker sample: a skinned robot that faces +z and can blink.
package main

import (
	"encoding/binary"
	"log"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/internal/wholefile"
	"github.com/luagfx/luagfx/layout"
)

//go:generate go run .

// assetPath starts from this folder, where go generate and go test run.
const assetPath = "../../assets/walker.glb"

func main() {
	if err := wholefile.Write(assetPath, walker().WriteGLB); err != nil {
		log.Fatal(err)
	}
}

// A robot's first nodes are its joints.
type robot struct {
	mesh.Model
	skin mesh.Skin
	body mesh.Mesh
}

func (r *robot) joint(name string) int {
	return slices.IndexFunc(r.Nodes, func(node mesh.Node) bool { return node.Name == name })
}

// addJoint takes the joint's place in the model.
func (r *robot) addJoint(name, parent string, x, y, z float64) {
	node := mesh.Node{Name: name, Parent: r.joint(parent), Pose: mesh.Unmoved}
	if node.Translation = (mgl64.Vec3{x, y, z}); node.Parent >= 0 {
		node.Translation = node.Translation.Add(r.skin.InverseBinds[node.Parent].Col(3).Vec3())
	}
	r.skin.Joints, r.skin.InverseBinds = append(r.skin.Joints, len(r.Nodes)), append(r.skin.InverseBinds, mgl64.Translate3D(-x, -y, -z))
	r.Nodes = append(r.Nodes, node)
}

var vertexLayout = new(layout.Builder).Add(layout.Position, 3, layout.Float).Add(layout.Normal, 3, layout.Float).MustBuild()

// A piece is a capsule from a height down, which follows a joint.
type piece struct {
	joint              string
	x, top, z          float32
	radius, height     float64
	bendsTo            string  // the joint that its top follows, if that is another
	widening, blinking float32 // of its size
}

func (r *robot) addSurface(material *mesh.Material, pieces ...piece) {
	s := mesh.Surface{Geometry: &mesh.Geometry{Layout: vertexLayout}, Material: material, Targets: make([]mesh.MorphTarget, 1)}
	for _, p := range pieces {
		shape, err := mesh.Capsule(p.radius, p.height, 8+4*int(p.radius/0.06))
		if err != nil {
			log.Fatal(err)
		}
		for i := range shape.IndexCount() {
			s.Indices = binary.LittleEndian.AppendUint16(s.Indices, uint16(s.VertexCount()+shape.Index(i)))
		}
		for i := range shape.VertexCount() {
			at, straight := shape.Position(i), float32(p.height/2-p.radius)
			normal := mgl32.Vec3{at[0] / (1 + p.widening), at[1] - mgl32.Clamp(at[1], -straight, straight), at[2]}.Normalize()
			place := mgl32.Vec3{p.x + at[0]*(1+p.widening), p.top - float32(p.height/2) + at[1], p.z + at[2]}
			s.Vertices, _ = binary.Append(s.Vertices, binary.LittleEndian, [...]mgl32.Vec3{place, normal})
			upper := mesh.Influence{}
			if p.bendsTo != "" {
				upper = mesh.Influence{Joint: uint32(r.joint(p.bendsTo)), Weight: 0.5 + at[1]/float32(p.height)}
			}
			s.Influences = append(s.Influences, mesh.Influence{Joint: uint32(r.joint(p.joint)), Weight: 1 - upper.Weight}, upper)
			s.Targets[0].Positions = append(s.Targets[0].Positions, mgl32.Vec3{0, -at[1] * p.blinking, 0})
		}
	}
	r.body.Surfaces = append(r.body.Surfaces, s)
}

func paint(name string, color mgl32.Vec3, metallic, roughness float32) *mesh.Material {
	m := mesh.NewMaterial(name)
	m.Color, m.Metallic, m.Roughness, m.DoubleSided = color.Vec4(1), metallic, roughness, false
	return m
}

var sides = [...]struct {
	name string
	sign float32
}{{"left ", 1}, {"right ", -1}}

func walker() *mesh.Model {
	r := &robot{Model: mesh.Model{LinearColors: true}, body: mesh.Mesh{Name: "body", TargetNames: []string{"blink"}}}
	shell := []piece{
		{joint: "hips", bendsTo: "chest", top: 1.36, radius: 0.19, height: 0.62, widening: 0.15},
		{joint: "head", top: 1.76, radius: 0.2, height: 0.4, widening: 0.2},
	}
	var limbs, eyes []piece
	r.addJoint("hips", "", 0, 0.85, 0)
	for _, side := range sides {
		x := 0.12 * side.sign
		r.addJoint(side.name+"thigh", "hips", float64(x), 0.82, 0)
		r.addJoint(side.name+"shin", side.name+"thigh", float64(x), 0.44, 0)
		limbs = append(limbs, piece{joint: side.name + "thigh", x: x, top: 0.88, radius: 0.055, height: 0.49})
		shell = append(shell, piece{joint: side.name + "shin", x: x, top: 0.48, radius: 0.08, height: 0.44},
			piece{joint: side.name + "shin", x: x, top: 0.17, z: 0.07, radius: 0.085, height: 0.17, widening: 0.1})
	}
	r.addJoint("chest", "hips", 0, 1.05, 0)
	r.addJoint("head", "chest", 0, 1.38, 0)
	for _, side := range sides {
		x := 0.28 * side.sign
		r.addJoint(side.name+"arm", "chest", float64(x), 1.24, 0)
		r.addJoint(side.name+"forearm", side.name+"arm", float64(x), 0.98, 0)
		r.addJoint(side.name+"hand", side.name+"forearm", float64(x), 0.72, 0)
		limbs = append(limbs, piece{joint: side.name + "arm", x: x, top: 1.28, radius: 0.042, height: 0.34},
			piece{joint: side.name + "arm", x: 0.9 * x, top: 1.32, radius: 0.08, height: 0.16},
			piece{joint: side.name + "hand", x: x, top: 0.77, radius: 0.06, height: 0.12})
		shell = append(shell, piece{joint: side.name + "forearm", x: x, top: 1.01, radius: 0.062, height: 0.28})
		eyes = append(eyes, piece{joint: "head", x: 0.085 * side.sign, top: 1.64, z: 0.175, radius: 0.035, height: 0.11, blinking: 0.9})
	}
	glow := paint("eyes", mgl32.Vec3{}, 0, 0.3)
	glow.Emissive = mgl32.Vec3{0.2, 0.9, 1}
	r.addSurface(paint("shell", mgl32.Vec3{0.9, 0.28, 0.04}, 0, 0.3), shell...)
	r.addSurface(paint("steel", mgl32.Vec3{0.45, 0.47, 0.5}, 1, 0.35), limbs...)
	r.addSurface(glow, eyes...)
	r.Nodes = append(r.Nodes, mesh.Node{Name: "body", Parent: -1, Pose: mesh.Unmoved, Mesh: &r.body, Skin: &r.skin, Weights: []float32{0}})
	r.addClips()
	return &r.Model
}
