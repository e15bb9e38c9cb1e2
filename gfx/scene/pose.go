package scene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh"
)

// A pose says where each node of a model is.
type pose struct {
	locals  []mesh.Pose
	weights []float32
	// worlds takes each node to the model's space.
	worlds []affine
}

func (p *pose) weightsOf(n *node) []float32 { return p.weights[n.firstWeight:n.endWeight] }

// restart sets the locals and weights to those of another pose, in p's own memory.
func (p *pose) restart(from *pose) {
	p.locals, p.weights = append(p.locals[:0], from.locals...), append(p.weights[:0], from.weights...)
}

// evaluate works out an instance's pose. Spare is scratch memory.
func (in *Instance) evaluate(p, spare *pose) {
	m := in.model
	p.restart(&m.rest)
	if in.base.clip != nil {
		m.apply(in.base.clip, in.base.time, p)
	}
	for i := range in.layers {
		layer := &in.layers[i]
		spare.restart(&m.rest)
		m.apply(layer.clip, layer.time, spare)
		m.mix(p, spare, layer)
	}
	for i := range in.overrides {
		in.overrides[i].applyTo(m, p)
	}
	m.place(p)
}

// mix moves the nodes of a layer towards another pose.
func (m *Model) mix(p, to *pose, layer *layer) {
	t := layer.weight
	for i := layer.first; i < layer.end; i++ {
		a, b := &p.locals[i], &to.locals[i]
		for axis := range 3 {
			a.Translation[axis] += t * (b.Translation[axis] - a.Translation[axis])
			a.Scale[axis] += t * (b.Scale[axis] - a.Scale[axis])
		}
		from, towards := a.Rotation.Normalize(), b.Rotation.Normalize()
		first, second := slerpShares(from.Dot(towards), t)
		a.Rotation = from.Scale(first).Add(towards.Scale(second))
	}
	for i := m.nodes[layer.first].firstWeight; i < m.nodes[layer.end-1].endWeight; i++ {
		p.weights[i] += float32(t) * (to.weights[i] - p.weights[i])
	}
}

// place sets a pose's worlds from its locals.
func (m *Model) place(p *pose) {
	p.worlds = slices.Grow(p.worlds[:0], len(m.nodes))[:len(m.nodes)]
	var local affine
	for i := range m.nodes {
		n := &m.nodes[i]
		if local.compose(&p.locals[i]); n.shear != nil {
			local.mul(&local, n.shear)
		}
		if n.parent < 0 {
			p.worlds[i] = local
		} else {
			p.worlds[i].mul(&p.worlds[n.parent], &local)
		}
	}
}

// anchor returns the point that a posed skin counts from, which keeps its floats
// precise however far from the model's origin it is.
func (s *skin) anchor(p *pose) mgl64.Vec3 { return p.worlds[s.joints[0].node].origin() }

// matrix sets m to what a joint does to vertices, counting from the anchor.
func (j *joint) matrix(m *affine, p *pose, anchor *mgl64.Vec3) {
	m.mul(&p.worlds[j.node], &j.inverseBind)
	m.countFrom(anchor)
}

// world sets m to the matrix that takes a drawable's posed vertices to where placement leads.
func (d *drawable) world(m *affine, p *pose, placement *affine) {
	if d.skin == nil {
		m.mul(placement, &p.worlds[d.node])
	} else {
		*m = *placement
	}
	if d.copy != nil {
		m.mul(m, d.copy)
	}
	if d.skin != nil {
		m.mul(m, new(translation(d.skin.anchor(p))))
	}
}

// morphed returns the farthest that a pose's morphs move a vertex of the drawable.
func (d *drawable) morphed(m *Model, p *pose) (reach float64) {
	for i, weight := range p.weightsOf(&m.nodes[d.node])[:len(d.morphReach)] {
		reach += math.Abs(float64(weight)) * d.morphReach[i]
	}
	return reach
}

// A visibility says which nodes are hidden themselves, and which by an ancestor too.
type visibility struct{ own, inherited []bool }

func (v *visibility) inherit(nodes []node) {
	v.inherited = append(v.inherited[:0], v.own...)
	for i, n := range nodes {
		v.inherited[i] = v.own[i] || n.parent >= 0 && v.inherited[n.parent]
	}
}
