package scene

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"unique"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh"
)

// An Instance is a model with a place and a pose of its own. It only notes what
// it is told, and is posed when drawn or asked: a crowd then needs no memory for
// its joints. Nodes and clips are named by their index in the mesh.Model.
type Instance struct {
	// Tint multiplies the colour of every surface. An alpha below 1 blends it.
	Tint mgl32.Vec4
	// NoShadow keeps the instance from casting one.
	NoShadow bool

	model     *Model
	transform affine
	// holder, unless nil, has the node that the transform counts from.
	holder     *Instance
	holderNode int

	base      layer
	layers    []layer
	overrides []override
	// hidden is the model's until a node is hidden or shown.
	hidden *visibility
	// looks replaces the model's, and allLooks those that it does not name.
	looks    map[*look]*Material
	allLooks *Material
	shader   unique.Handle[string]

	// asked is nil until the pose is asked for.
	asked *askedPose
	// version rises whenever the pose changes.
	version uint64
}

type askedPose struct {
	pose, spare pose
	version     uint64
	// trees has those of the drawables that bend, by index.
	trees     map[int]*rayTree
	treeBytes int
}

// A layer is a clip at a time, which moves the nodes from first up to end by a weight.
type layer struct {
	clip         *mesh.Clip
	time, weight float64
	first, end   int
}

type override struct {
	node    int
	pose    mesh.Pose
	has     [mesh.Scale + 1]bool
	weights []float32
}

func (o *override) applyTo(m *Model, p *pose) {
	local := &p.locals[o.node]
	if o.has[mesh.Translation] {
		local.Translation = o.pose.Translation
	}
	if o.has[mesh.Rotation] {
		local.Rotation = o.pose.Rotation
	}
	if o.has[mesh.Scale] {
		local.Scale = o.pose.Scale
	}
	for i, weight := range o.weights {
		if !math.IsNaN(float64(weight)) {
			p.weightsOf(&m.nodes[o.node])[i] = weight
		}
	}
}

// Instance returns a new instance, at rest at the origin.
func (m *Model) Instance() *Instance {
	return &Instance{Tint: mgl32.Vec4{1, 1, 1, 1}, model: m, transform: identity, hidden: &m.hidden, version: 1}
}

// Model returns what the instance was made from.
func (in *Instance) Model() *Model { return in.model }

// Size estimates the bytes that the instance has taken since it was made.
func (in *Instance) Size() int {
	size := 40*cap(in.layers) + 160*cap(in.overrides) + 32*len(in.looks)
	if in.hidden != &in.model.hidden {
		size += 2 * len(in.hidden.own)
	}
	if len(in.overrides) > 0 {
		size += 4 * len(in.model.rest.weights)
	}
	if in.asked != nil {
		size += 256*len(in.model.nodes) + 8*len(in.model.rest.weights) + in.asked.treeBytes
	}
	return size
}

// Place sets the affine transform from the model's space to the world, or to the
// node that the instance is attached to.
func (in *Instance) Place(transform mgl64.Mat4) { in.transform = affineOf(&transform) }

// maxAttachments bounds a chain of instances that hold each other.
const maxAttachments = 256

// Attach makes the instance follow a node of another, or with nil of none.
func (in *Instance) Attach(holder *Instance, node int) error {
	depth := 0
	for above := holder; above != nil; above = above.holder {
		if depth++; above == in {
			return errors.New("an instance cannot hold itself, even through others")
		} else if depth > maxAttachments {
			return fmt.Errorf("at most %d instances can hold each other in a row", maxAttachments)
		}
	}
	if holder != nil {
		if err := holder.checkNode(node); err != nil {
			return err
		}
	}
	in.holder, in.holderNode = holder, node
	return nil
}

// placement returns the transform from the model's space to the world.
func (in *Instance) placement() affine {
	placement := in.transform
	for ; in.holder != nil; in = in.holder {
		var held affine
		held.mul(&in.holder.transform, &in.holder.posed().worlds[in.holderNode])
		held.mul(&held, &placement)
		placement = held
	}
	return placement
}

func (in *Instance) checkNode(node int) error {
	if node < 0 || node >= len(in.model.nodes) {
		return fmt.Errorf("node %d is outside the model's %d", node, len(in.model.nodes))
	}
	return nil
}

func (in *Instance) layerOf(clip int, time float64, loop bool) (layer, error) {
	clips := in.model.source.Clips
	if clip < 0 || clip >= len(clips) {
		return layer{}, fmt.Errorf("clip %d is outside the model's %d", clip, len(clips))
	}
	if math.IsNaN(time) || loop && math.IsInf(time, 0) {
		return layer{}, fmt.Errorf("the time cannot be %v", time)
	}
	if duration := clips[clip].Duration; loop && duration > 0 {
		time -= duration * math.Floor(time/duration)
	}
	return layer{clip: &clips[clip], time: time, end: len(in.model.nodes)}, nil
}

// Animate poses the instance by one clip alone, at a time in seconds. Outside the
// clip, that either loops or holds the nearer end.
func (in *Instance) Animate(clip int, time float64, loop bool) error {
	base, err := in.layerOf(clip, time, loop)
	if err == nil {
		in.Rest()
		in.base = base
	}
	return err
}

// Rest undoes Animate and Blend.
func (in *Instance) Rest() {
	in.base.clip, in.layers = nil, in.layers[:0]
	in.version++
}

// Everything is the mask that leaves no node out.
const Everything = -1

// Blend moves the pose so far towards a clip's, by a weight from 0 to 1. It moves
// only the node that is the mask and all below it. Blending the same clip under the
// same mask again replaces what that did.
func (in *Instance) Blend(clip int, time float64, loop bool, weight float64, mask int) error {
	added, err := in.layerOf(clip, time, loop)
	if err != nil {
		return err
	}
	if math.IsNaN(weight) {
		return errors.New("the weight cannot be NaN")
	}
	if added.weight = mgl64.Clamp(weight, 0, 1); mask != Everything {
		if err := in.checkNode(mask); err != nil {
			return err
		}
		added.first, added.end = mask, in.model.nodes[mask].end
	}
	in.layers = slices.DeleteFunc(in.layers, func(l layer) bool { return l.clip == added.clip && l.first == added.first && l.end == added.end })
	in.layers = append(in.layers, added)
	in.version++
	return nil
}

func (in *Instance) overrideOf(node int) *override {
	in.version++
	i, found := slices.BinarySearchFunc(in.overrides, node, func(o override, node int) int { return o.node - node })
	if !found {
		in.overrides = slices.Insert(in.overrides, i, override{node: node})
	}
	return &in.overrides[i]
}

// SetNode fixes a node's translation, rotation or scale within its parent, whatever
// clips say. Those that are nil go back to the clips.
func (in *Instance) SetNode(node int, translation *mgl64.Vec3, rotation *mgl64.Quat, scale *mgl64.Vec3) error {
	if err := in.checkNode(node); err != nil {
		return err
	}
	o := in.overrideOf(node)
	o.has = [...]bool{translation != nil, rotation != nil, scale != nil}
	if translation != nil {
		o.pose.Translation = *translation
	}
	if rotation != nil {
		o.pose.Rotation = *rotation
	}
	if scale != nil {
		o.pose.Scale = *scale
	}
	return nil
}

// Unset is the weight that leaves a morph target to the clips.
var Unset = float32(math.NaN())

// SetWeights fixes the first of a node's morph weights. The rest go back to the clips.
func (in *Instance) SetWeights(node int, weights []float32) error {
	if err := in.checkNode(node); err != nil {
		return err
	}
	if count := len(in.model.source.Nodes[node].Weights); len(weights) > count {
		return fmt.Errorf("the node has %d morph targets, not %d", count, len(weights))
	}
	o := in.overrideOf(node)
	o.weights = append(o.weights[:0], weights...)
	return nil
}

// Hide hides or shows a node, with all below it.
func (in *Instance) Hide(node int, hidden bool) error {
	if err := in.checkNode(node); err != nil || in.hidden.own[node] == hidden {
		return err
	}
	if in.hidden == &in.model.hidden {
		in.hidden = &visibility{own: slices.Clone(in.hidden.own)}
	}
	in.hidden.own[node] = hidden
	in.hidden.inherit(in.model.nodes)
	return nil
}

// SetMaterial draws every surface with a material, or with nil with its own.
func (in *Instance) SetMaterial(material *Material) { in.allLooks, in.looks = material, nil }

// ReplaceMaterial is SetMaterial for the surfaces whose own material has a name.
func (in *Instance) ReplaceMaterial(name string, material *Material) error {
	found := false
	for i := range in.model.drawables {
		if own := in.model.drawables[i].look; own.Name == name {
			if found = true; in.looks == nil {
				in.looks = map[*look]*Material{}
			}
			in.looks[own] = material
		}
	}
	if !found {
		return fmt.Errorf("the model has no material named %q", name)
	}
	return nil
}

func (in *Instance) lookFor(own *look) *look {
	material := in.allLooks
	if in.looks != nil {
		if named, ok := in.looks[own]; ok {
			material = named
		}
	}
	if material == nil {
		return own
	}
	return &material.look
}

// SetShader gives the instance GLSL that defines "void surface(inout Surface s)",
// or with "" takes that away. It runs after the material is read and before the
// light is: see shaders/model_surface.glsl. A mistake in it is an error of Draw.
func (in *Instance) SetShader(source string) {
	if in.shader = (unique.Handle[string]{}); source != "" {
		in.shader = unique.Make(source)
	}
}

func (in *Instance) isAtRest() bool {
	return in.base.clip == nil && len(in.layers) == 0 && len(in.overrides) == 0
}

// posed returns the pose, and keeps it for the next question.
func (in *Instance) posed() *pose {
	if in.isAtRest() {
		return &in.model.rest
	}
	asked := in.remembered()
	if asked.version != in.version {
		asked.version = in.version
		in.evaluate(&asked.pose, &asked.spare)
	}
	return &asked.pose
}

func (in *Instance) remembered() *askedPose {
	if in.asked == nil {
		in.asked = &askedPose{}
	}
	return in.asked
}

// A NodeState is a node as an instance has it now.
type NodeState struct {
	// Pose is within the parent, and World leads to the world.
	mesh.Pose
	World mgl64.Mat4
	// Weights is valid until the pose changes, and only for reading.
	Weights []float32
}

// Node returns the state of a node.
func (in *Instance) Node(node int) (NodeState, error) {
	if err := in.checkNode(node); err != nil {
		return NodeState{}, err
	}
	p, world := in.posed(), in.placement()
	world.mul(&world, &p.worlds[node])
	state := NodeState{Pose: p.locals[node], World: world.matrix(), Weights: p.weightsOf(&in.model.nodes[node])}
	state.Rotation = state.Rotation.Normalize()
	return state, nil
}
