package scene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh"
)

// A Model is a mesh.Model made ready for posing and drawing. Its buffers and
// textures are created when a painter first needs them.
type Model struct {
	source    *mesh.Model
	nodes     []node
	drawables []drawable
	skins     []*skin
	// lights has the nodes that shine.
	lights      []int
	rest        pose
	hidden      visibility
	nodeNumbers map[string]int
	clipNumbers map[string]int
	store       store
	treeBytes   int
}

type node struct {
	parent int
	// end follows the last node below this one.
	end   int
	shear *affine
	// The node's morph weights are these of a pose's.
	firstWeight, endWeight int
}

// A drawable is one surface in one place.
type drawable struct {
	*surface
	node int
	// skin is nil unless joints place the surface, in place of its node.
	skin *skin
	// copy, unless nil, is one of the node's instances, times the surface's origin.
	copy *affine
}

// A surface is what all drawables of a mesh.Surface share.
type surface struct {
	*mesh.Surface
	look *look
	box  box
	// morphReach has the farthest that each target moves a vertex.
	morphReach []float64
	tree       *rayTree
	device     *deviceSurface
}

type skin struct {
	number int
	joints []joint
	// morphs has the drawables of the skin that have morph targets.
	morphs []drawable
}

type joint struct {
	node        int
	inverseBind affine
	// box holds the vertices that the joint pulls, if there are any.
	box   box
	pulls bool
}

// NewModel prepares a model from package mesh, which must not change afterwards.
// Warn, unless nil, is told of a texture that cannot be decoded, and is left out.
func NewModel(source *mesh.Model, warn func(message string)) *Model {
	m := &Model{source: source, nodes: make([]node, len(source.Nodes)), nodeNumbers: map[string]int{}, clipNumbers: map[string]int{}}
	m.store.warn = warn
	m.hidden.own = make([]bool, len(source.Nodes))
	for i := range source.Nodes {
		from := &source.Nodes[i]
		m.nodes[i] = node{parent: from.Parent, end: i + 1, firstWeight: len(m.rest.weights), endWeight: len(m.rest.weights) + len(from.Weights)}
		m.rest.locals, m.rest.weights = append(m.rest.locals, from.Pose), append(m.rest.weights, from.Weights...)
		if m.hidden.own[i] = from.Hidden; from.Shear != nil {
			m.nodes[i].shear = new(affineOf(from.Shear))
		}
		if from.Light != nil {
			m.lights = append(m.lights, i)
		}
	}
	// Backwards, so that of equal names the first wins.
	for i, n := range slices.Backward(m.nodes) {
		if m.nodeNumbers[source.Nodes[i].Name] = i; n.parent >= 0 {
			m.nodes[n.parent].end = max(m.nodes[n.parent].end, n.end)
		}
	}
	for i, clip := range slices.Backward(source.Clips) {
		m.clipNumbers[clip.Name] = i
	}
	m.hidden.inherit(m.nodes)
	m.place(&m.rest)
	m.addDrawables()
	return m
}

// Source returns the model that m was made from.
func (m *Model) Source() *mesh.Model { return m.source }

// Node returns the index of the first node that has a name.
func (m *Model) Node(name string) (index int, found bool) {
	index, found = m.nodeNumbers[name]
	return index, found
}

// Clip returns the index of the first clip that has a name.
func (m *Model) Clip(name string) (index int, found bool) {
	index, found = m.clipNumbers[name]
	return index, found
}

// Size estimates the bytes that the model takes beside its source. Casts make it grow.
func (m *Model) Size() int { return 400*len(m.nodes) + 300*len(m.drawables) + m.treeBytes }

// Release frees the model's buffers and textures. Drawing it makes them again.
func (m *Model) Release() { m.store.release() }

func (m *Model) addDrawables() {
	surfaces, looks := map[*mesh.Surface]*surface{}, map[*mesh.Material]*look{}
	for from := range m.source.Surfaces() {
		if looks[from.Material] == nil {
			looks[from.Material] = &look{Material: from.Material, store: &m.store, isSRGB: !m.source.LinearColors}
		}
		surfaces[from] = &surface{Surface: from, look: looks[from.Material], box: boxOf(from.Bounds), morphReach: morphReach(from)}
	}
	skins, pulled := map[*mesh.Skin]*skin{}, map[drawable]bool{}
	for i := range m.source.Nodes {
		from := &m.source.Nodes[i]
		for k := 0; from.Mesh != nil && k < len(from.Mesh.Surfaces); k++ {
			d := drawable{surface: surfaces[&from.Mesh.Surfaces[k]], node: i}
			if from.Skin != nil && d.Influences != nil {
				if skins[from.Skin] == nil {
					skins[from.Skin] = m.addSkin(from.Skin)
				}
				d.skin = skins[from.Skin]
				if use := (drawable{surface: d.surface, skin: d.skin}); !pulled[use] {
					pulled[use] = true
					d.skin.enclose(d.Surface)
				}
				if d.Targets != nil {
					d.skin.morphs = append(d.skin.morphs, d)
				}
			}
			m.addCopies(d, from.Instances)
		}
	}
}

func (m *Model) addCopies(d drawable, instances []mgl64.Mat4) {
	origin := translation(d.Origin)
	for i := range instances {
		d.copy = new(affineOf(&instances[i]))
		d.copy.mul(d.copy, &origin)
		m.drawables = append(m.drawables, d)
	}
	if instances == nil {
		if origin != identity {
			d.copy = &origin
		}
		m.drawables = append(m.drawables, d)
	}
}

func (m *Model) addSkin(from *mesh.Skin) *skin {
	s := &skin{number: len(m.skins), joints: make([]joint, len(from.Joints))}
	for i, node := range from.Joints {
		s.joints[i] = joint{node: node, inverseBind: affineOf(&from.InverseBinds[i])}
	}
	m.skins = append(m.skins, s)
	return s
}

// enclose grows each joint's box by the vertices of a surface that it pulls. A
// posed vertex is a mean of points in the posed boxes, so those bound it.
func (s *skin) enclose(from *mesh.Surface) {
	spans := slices.Repeat([]span{emptySpan}, len(s.joints))
	for vertex := range from.VertexCount() {
		point := box{center: widen(from.Position(vertex))}
		for _, influence := range from.InfluencesOf(vertex) {
			if influence.Weight > 0 && !math.IsInf(point.center.LenSqr(), 0) {
				spans[influence.Joint].add(&point)
			}
		}
	}
	for i := range spans {
		if j := &s.joints[i]; !spans[i].isEmpty() {
			if j.pulls {
				spans[i].add(&j.box)
			}
			j.box, j.pulls = boxOf(mesh.Bounds(spans[i])), true
		}
	}
}

func morphReach(s *mesh.Surface) []float64 {
	reach := make([]float64, len(s.Targets))
	for i, target := range s.Targets {
		for _, shift := range target.Positions {
			reach[i] = max(reach[i], widen(shift).LenSqr())
		}
		reach[i] = math.Sqrt(reach[i])
	}
	return reach
}

func widen(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

func narrow(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }
