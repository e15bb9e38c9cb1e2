package mesh

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// A nodeState is what follows from a node's place in the tree.
type nodeState struct {
	// parent is nil for a root.
	parent *natural
	// depth is 0 until the node has been reached from its root.
	depth int
	world mgl64.Mat4
	shown bool
}

func (r *gltfReader) addScene() error {
	if err := r.placeNodes(); err != nil {
		return err
	}
	if len(r.Scenes) == 0 && r.Scene == nil {
		return r.addEverything()
	}
	index := *cmp.Or(r.Scene, new(natural))
	scene, err := element(r.Scenes, "scenes", index)
	if err != nil {
		return r.errorIn("scene", 0, err)
	}
	for _, root := range scene.Nodes {
		if _, err := element(r.Nodes, "nodes", root); err != nil {
			return r.errorIn("scenes", index, err)
		}
		if err := r.addNode(root); err != nil {
			return err
		}
	}
	return nil
}

// addEverything serves a file without scenes, which is a library of parts.
func (r *gltfReader) addEverything() error {
	for index := range natural(len(r.Nodes)) {
		if r.nodes[index].parent == nil {
			if err := r.addNode(index); err != nil {
				return err
			}
		}
	}
	for index := 0; len(r.Nodes) == 0 && index < len(r.Meshes); index++ {
		if err := r.addMesh(gltfMeshUse{mesh: natural(index)}, "", mgl64.Ident4()); err != nil {
			return err
		}
	}
	return nil
}

// placeNodes checks that the nodes form trees, and finds their world transforms.
func (r *gltfReader) placeNodes() error {
	r.nodes = make([]nodeState, len(r.Nodes))
	for index := range natural(len(r.Nodes)) {
		for _, child := range r.Nodes[index].Children {
			state, err := element(r.nodes, "nodes", child)
			if err == nil && state.parent != nil {
				err = fmt.Errorf("node %v is a child of node %v already; nodes must form trees, without cycles", child, *state.parent)
			}
			if err != nil {
				return r.errorIn("nodes", index, err)
			}
			state.parent = &index
		}
	}
	for index := range natural(len(r.Nodes)) {
		if r.nodes[index].parent == nil {
			if err := r.placeNode(index, &nodeState{world: mgl64.Ident4()}); err != nil {
				return err
			}
		}
	}
	for index := range natural(len(r.Nodes)) {
		if r.nodes[index].depth == 0 {
			return r.errorIn("nodes", index, errors.New("the node's ancestors form a cycle"))
		}
	}
	return nil
}

func (r *gltfReader) placeNode(index natural, parent *nodeState) error {
	if parent.depth == MaxNodeDepth {
		return r.errorIn("nodes", index, overLimit("nested nodes", MaxNodeDepth))
	}
	local, err := r.Nodes[index].transform()
	if err != nil {
		return r.errorIn("nodes", index, err)
	}
	state := &r.nodes[index]
	state.depth, state.world = parent.depth+1, parent.world.Mul4(local)
	for _, child := range r.Nodes[index].Children {
		if err := r.placeNode(child, state); err != nil {
			return err
		}
	}
	return nil
}

func (n *gltfNode) transform() (mgl64.Mat4, error) {
	matrix, pose := mgl64.Ident4(), restPose
	for _, field := range [...]struct {
		name     string
		from, to []float64
	}{
		{"matrix", n.Matrix, matrix[:]}, {"translation", n.Translation, pose.translation[:]},
		{"rotation", n.Rotation, pose.rotation[:]}, {"scale", n.Scale, pose.scale[:]},
	} {
		if field.from != nil && len(field.from) != len(field.to) {
			return matrix, fmt.Errorf("%s takes %d numbers, not %d", field.name, len(field.to), len(field.from))
		}
		copy(field.to, field.from)
	}
	if n.Matrix != nil {
		return matrix, nil
	}
	return pose.matrix(), nil
}

type pose struct {
	translation, scale mgl64.Vec3
	rotation           mgl64.Vec4
}

var restPose = pose{scale: mgl64.Vec3{1, 1, 1}, rotation: mgl64.Vec4{0, 0, 0, 1}}

func (p *pose) matrix() mgl64.Mat4 {
	rotation := mgl64.Quat{W: p.rotation.W(), V: p.rotation.Vec3()}.Normalize().Mat4()
	return mgl64.Translate3D(p.translation.Elem()).Mul4(rotation).Mul4(mgl64.Scale3D(p.scale.Elem()))
}

func (r *gltfReader) addNode(index natural) error {
	node, state := &r.Nodes[index], &r.nodes[index]
	if state.shown {
		return r.errorIn("nodes", index, errors.New("the node is in the scene twice"))
	}
	state.shown = true
	if node.Mesh != nil {
		if err := r.addNodeMesh(node, state.world); err != nil {
			return r.errorIn("nodes", index, err)
		}
	}
	for _, child := range node.Children {
		if err := r.addNode(child); err != nil {
			return err
		}
	}
	return nil
}

func (r *gltfReader) addNodeMesh(node *gltfNode, world mgl64.Mat4) error {
	use := gltfMeshUse{mesh: *node.Mesh}
	if node.Skin != nil {
		use.skin, use.skinned = *node.Skin, true
	}
	if node.Extensions.Instancing == nil {
		return r.addMesh(use, node.Name, world)
	}
	attributes := attributeSet{reader: r, indices: node.Extensions.Instancing.Attributes}
	translations, rotations, scales := attributes.find("TRANSLATION", 3), attributes.find("ROTATION", 4), attributes.find("SCALE", 3)
	if attributes.err != nil {
		return attributes.err
	}
	// Instances of an empty mesh make no parts, but still take time.
	const instanceCost = 64
	if err := r.reserve(attributes.count, instanceCost); err != nil {
		return err
	}
	for i := range attributes.count {
		instance := restPose
		if translations != nil {
			instance.translation = translations.wideVector(i)
		}
		if rotations != nil {
			instance.rotation = rotations.wideVector(i).Vec4(rotations.component(i, 3))
		}
		if scales != nil {
			instance.scale = scales.wideVector(i)
		}
		if err := r.addMesh(use, node.Name, world.Mul4(instance.matrix())); err != nil {
			return err
		}
	}
	return nil
}

func (r *gltfReader) addMesh(use gltfMeshUse, name string, world mgl64.Mat4) error {
	parts, err := r.meshParts(use)
	if err != nil {
		return err
	}
	for _, part := range parts {
		part.Name = cmp.Or(name, part.Name)
		if part.Transform == (mgl32.Mat4{}) { // a skinned part has one already, and ignores its node
			part.Transform = narrow(world)
		}
		if err := r.addPart(part); err != nil {
			return err
		}
	}
	return nil
}
