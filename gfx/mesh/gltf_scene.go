package mesh

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

var errCycle = errors.New("the node's ancestors form a cycle")

// A nodeState is what follows from a node's place in the tree.
type nodeState struct {
	// parent is nil for a root.
	parent *natural
	// place is the node's index in the model, once it has been reached.
	place   int
	reached bool
	// inScene says that the default scene has the node.
	inScene bool
}

// addNodes puts the nodes into the model, parents first.
func (r *gltfReader) addNodes() error {
	if len(r.Nodes) == 0 && len(r.Scenes) == 0 { // a library of meshes
		for index := range natural(len(r.Meshes)) {
			r.Nodes = append(r.Nodes, gltfNode{Mesh: &index})
		}
	}
	const nodeSize = 512 // near enough, with its state and world transform
	if err := r.reserve(len(r.Nodes), nodeSize); err != nil {
		return err
	}
	if err := r.findParents(); err != nil {
		return err
	}
	roots, err := r.sceneRoots()
	if err != nil {
		return err
	}
	for _, root := range roots {
		if err := r.markScene(root, root, 0); err != nil {
			return err
		}
	}
	// Joints and animated nodes may lie outside the scene, so all are kept.
	r.model.Nodes = make([]Node, 0, len(r.Nodes))
	for _, root := range append(roots, r.allRoots()...) {
		if state := &r.nodes[root]; state.parent == nil && !state.reached {
			if err := r.addNode(root, -1, 0); err != nil {
				return err
			}
		}
	}
	for index := range natural(len(r.Nodes)) {
		if !r.nodes[index].reached {
			return r.errorIn("nodes", index, errCycle)
		}
	}
	for index := range natural(len(r.Nodes)) {
		if err := r.furnish(&r.Nodes[index], &r.nodes[index]); err != nil {
			return r.errorIn("nodes", index, err)
		}
	}
	return nil
}

func (r *gltfReader) findParents() error {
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
	return nil
}

func (r *gltfReader) allRoots() (roots []natural) {
	for index := range natural(len(r.Nodes)) {
		if r.nodes[index].parent == nil {
			roots = append(roots, index)
		}
	}
	return roots
}

// sceneRoots returns the nodes of the default scene. Without scenes, it has all.
func (r *gltfReader) sceneRoots() ([]natural, error) {
	if len(r.Scenes) == 0 && r.Scene == nil {
		return r.allRoots(), nil
	}
	index := *cmp.Or(r.Scene, new(natural))
	scene, err := element(r.Scenes, "scenes", index)
	if err != nil {
		return nil, r.errorIn("scene", 0, err)
	}
	for _, root := range scene.Nodes {
		if _, err := element(r.Nodes, "nodes", root); err != nil {
			return nil, r.errorIn("scenes", index, err)
		}
	}
	return scene.Nodes, nil
}

func (r *gltfReader) markScene(root, index natural, depth int) error {
	switch state := &r.nodes[index]; {
	case depth == MaxNodeDepth:
		return r.errorIn("nodes", index, overLimit("nested nodes", MaxNodeDepth))
	case state.inScene && index == root && depth > 0:
		return r.errorIn("nodes", index, errCycle)
	case state.inScene:
		return r.errorIn("nodes", index, errors.New("the node is in the scene twice"))
	default:
		state.inScene = true
	}
	for _, child := range r.Nodes[index].Children {
		if err := r.markScene(root, child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (r *gltfReader) addNode(index natural, parent, depth int) error {
	if depth == MaxNodeDepth {
		return r.errorIn("nodes", index, overLimit("nested nodes", MaxNodeDepth))
	}
	description, place := &r.Nodes[index], len(r.model.Nodes)
	r.step(place)
	visible := description.Extensions.Visibility.Visible
	node := Node{Name: description.Name, Extras: description.Extras, Parent: parent, Hidden: visible != nil && !*visible}
	if err := description.place(&node); err != nil {
		return r.errorIn("nodes", index, err)
	}
	r.nodes[index].place, r.nodes[index].reached = place, true
	r.model.Nodes = append(r.model.Nodes, node)
	for _, child := range description.Children {
		if err := r.addNode(child, place, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (n *gltfNode) place(node *Node) error {
	matrix, rotation := mgl64.Ident4(), mgl64.Vec4{3: 1}
	node.Pose = Unmoved
	if err := errors.Join(
		setNumbers("matrix", matrix[:], n.Matrix), setNumbers("translation", node.Translation[:], n.Translation),
		setNumbers("rotation", rotation[:], n.Rotation), setNumbers("scale", node.Scale[:], n.Scale),
	); err != nil {
		return err
	}
	if node.Rotation = unitQuaternion(rotation); n.Matrix != nil {
		node.SetTransform(matrix)
	}
	return nil
}

// setNumbers copies the numbers of a member, if the file has it.
func setNumbers[T any](name string, to, from []T) error {
	if from != nil && len(from) != len(to) {
		return fmt.Errorf("%s takes %d numbers, not %d", name, len(to), len(from))
	}
	copy(to, from)
	return nil
}

func unitQuaternion(v mgl64.Vec4) mgl64.Quat { return mgl64.Quat{W: v[3], V: v.Vec3()}.Normalize() }

// furnish gives a node what it holds.
func (r *gltfReader) furnish(description *gltfNode, state *nodeState) (err error) {
	node := &r.model.Nodes[state.place]
	if !state.inScene {
		if description.Mesh != nil {
			r.skip("meshes outside the default scene")
		}
		return nil
	}
	if index := description.Camera; index != nil {
		node.Camera, err = loadOnce(r, r.cameras, r.Cameras, "cameras", *index, loadCamera)
		r.forgive("a camera", err)
	}
	if index := description.Extensions.Light.Light; index != nil {
		node.Light, err = loadOnce(r, r.lights, r.Extensions.Lights.Lights, "lights", *index, loadLight)
		r.forgive("a light", err)
	}
	if description.Mesh == nil {
		return nil
	}
	mesh, err := r.mesh(*description.Mesh)
	if err != nil {
		return err
	}
	node.Mesh = mesh.Mesh
	if mesh.targets > 0 {
		if err := r.reserve(mesh.targets, 4); err != nil {
			return err
		}
		node.Weights = make([]float32, mesh.targets)
		copy(node.Weights, mesh.weights)
		copy(node.Weights, description.Weights)
	}
	if description.Skin != nil && mesh.joints > 0 {
		if node.Skin, err = loadOnce(r, r.skins, r.Skins, "skins", *description.Skin, r.loadSkin); err != nil {
			return err
		}
		if mesh.joints > len(node.Skin.Joints) {
			return fmt.Errorf("joint %d is outside the skin's %d", mesh.joints-1, len(node.Skin.Joints))
		}
	}
	if instancing := description.Extensions.Instancing; instancing != nil {
		node.Instances, err = r.instances(instancing.Attributes)
	}
	return err
}

func (r *gltfReader) instances(indices map[string]natural) ([]mgl64.Mat4, error) {
	attributes := attributeSet{reader: r, indices: indices}
	translations, rotations, scales := attributes.find("TRANSLATION", 3), attributes.find("ROTATION", 4), attributes.find("SCALE", 3)
	if attributes.err != nil {
		return nil, attributes.err
	}
	if err := r.reserve(attributes.count, 16*8); err != nil {
		return nil, err
	}
	instances := make([]mgl64.Mat4, attributes.count)
	for i := range instances {
		r.step(i)
		pose := Unmoved
		if translations != nil {
			pose.Translation = translations.wideVector(i)
		}
		if rotations != nil {
			pose.Rotation = unitQuaternion(rotations.wideVector(i).Vec4(rotations.component(i, 3)))
		}
		if scales != nil {
			pose.Scale = scales.wideVector(i)
		}
		instances[i] = pose.Matrix()
	}
	return instances, nil
}

func loadCamera(description *gltfCamera) (*Camera, error) {
	camera := &Camera{Name: description.Name}
	switch wide, box := description.Perspective, description.Orthographic; {
	case wide != nil && wide.YFov > 0 && wide.YFov < math.Pi:
		camera.FieldOfView, camera.Aspect, camera.Near, camera.Far = wide.YFov, wide.AspectRatio, wide.ZNear, wide.ZFar
	case box != nil && box.YMag != 0:
		camera.Height, camera.Aspect, camera.Near, camera.Far = 2*box.YMag, box.XMag/box.YMag, box.ZNear, box.ZFar
	default:
		return nil, errors.New("it has no field of view")
	}
	return camera, nil
}

var gltfLightKinds = map[string]LightKind{"directional": Sun, "point": Point, "spot": Spot}

func loadLight(description *gltfLight) (*Light, error) {
	kind, known := gltfLightKinds[description.Type]
	if !known {
		return nil, fmt.Errorf("type cannot be %q", description.Type)
	}
	light := &Light{
		Name: description.Name, Kind: kind, Color: mgl32.Vec3{1, 1, 1}, Intensity: valueOr(description.Intensity, 1),
		Range: description.Range, InnerAngle: description.Spot.InnerConeAngle, OuterAngle: valueOr(description.Spot.OuterConeAngle, math.Pi/4),
	}
	if err := setNumbers("color", light.Color[:], description.Color); err != nil {
		return nil, err
	}
	return light, nil
}
