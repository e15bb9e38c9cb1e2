package mesh

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/layout"
)

// New makes a model of a program's own parts, with a node for each. It checks
// their geometry, sets its bounds, and keeps its bytes. Triangles get normals if
// they have none, and a part without a material gets the default.
func New(parts ...Part) (*Model, error) {
	l := newLoader("model", Options{MaxBytes: math.MaxInt}, folder{})
	l.bytesRead = DefaultMaxBytes // no file bounds what is made
	checked := map[*Geometry]bool{}
	for i, part := range parts {
		if !checked[part.Geometry] {
			if err := l.adopt(part.Geometry); err != nil {
				return nil, fmt.Errorf("part %d: %w", i+1, err)
			}
		}
		checked[part.Geometry] = true
		if part.Material == nil {
			part.Material = defaultMaterial("")
		}
		if part.Transform == (mgl64.Mat4{}) {
			part.Transform = mgl64.Ident4()
		}
		if err := l.addPart(part); err != nil {
			return nil, err
		}
	}
	model, err := l.finish()
	if placed, ok := errors.AsType[*Error](err); ok {
		err = placed.Err
	}
	return model, err
}

// adopt makes of a program's geometry what the readers make of a file's.
func (l *loader) adopt(g *Geometry) error {
	if g == nil || g.Layout == nil || g.Primitive > Points {
		return errors.New("the geometry needs a layout and a primitive")
	}
	if position, _ := g.Layout.Element(layout.Position); position.Type != layout.Float || position.Count < 3 {
		return errors.New("the layout needs a POSITION of three floats")
	}
	if len(g.Vertices)%g.Layout.Stride() != 0 {
		return fmt.Errorf("%d bytes are not whole vertices of %d", len(g.Vertices), g.Layout.Stride())
	}
	if len(g.Indices)%2 != 0 || g.Index32 && len(g.Indices)%4 != 0 {
		return fmt.Errorf("%d bytes are not whole indices", len(g.Indices))
	}
	if g.Indices == nil && g.Primitive != Points {
		indices, err := l.sequentialIndices(g.VertexCount())
		if err != nil {
			return err
		}
		g.setIndices(indices)
	}
	if err := l.validate(g); err != nil || g.Primitive != Triangles || g.Layout.Has(layout.Normal) {
		return err
	}
	return l.addNormals(g)
}

func (l *loader) addPart(part Part) error {
	if part.IndexCount() == 0 {
		return nil
	}
	if len(l.model.Parts) == MaxParts {
		return overLimit("parts", MaxParts)
	}
	l.model.Parts = append(l.model.Parts, part)
	const partSize = 256 // near enough
	return l.reserve(1, partSize)
}

// addNodesOfParts serves the formats that have no tree.
func (l *loader) addNodesOfParts() {
	l.model.Nodes = make([]Node, len(l.model.Parts))
	for i := range l.model.Parts {
		l.step(i)
		part, node := &l.model.Parts[i], &l.model.Nodes[i]
		part.Node = i
		*node = Node{Name: part.Name, Parent: -1, Mesh: &Mesh{Name: part.Name}}
		node.Mesh.Surfaces = []Surface{{Geometry: part.Geometry, Material: part.Material}}
		node.SetTransform(part.Transform)
	}
}

// A restingUse is everything that the resting shape of a surface follows from.
type restingUse struct {
	surface *Surface
	skin    *Skin
	weights string
}

// A restingSkin places vertices in world space, by its joints and then its transform.
type restingSkin struct {
	joints []mgl64.Mat4
	// transform is the identity, or the mirror that was taken out of the joints.
	// Posing with it would turn the faces inside out, and no part would show it.
	transform mgl64.Mat4
}

// A flattener makes the parts of a tree of nodes at rest.
type flattener struct {
	*loader
	worlds []mgl64.Mat4
	skins  map[*Skin]restingSkin
	posed  map[restingUse]Part
}

func (l *loader) addPartsOfNodes() error {
	nodes := l.model.Nodes
	f := flattener{loader: l, worlds: make([]mgl64.Mat4, len(nodes)), skins: map[*Skin]restingSkin{}, posed: map[restingUse]Part{}}
	hidden := make([]bool, len(nodes))
	for i := range nodes {
		l.step(i)
		f.worlds[i], hidden[i] = nodes[i].Transform(), nodes[i].Hidden
		if parent := nodes[i].Parent; parent >= 0 {
			f.worlds[i], hidden[i] = f.worlds[parent].Mul4(f.worlds[i]), hidden[i] || hidden[parent]
		}
	}
	// What is hidden can be shown, so it counts against the limit too.
	showable := 0
	for i := range nodes {
		if node := &nodes[i]; node.Mesh != nil {
			if showable += len(node.Mesh.Surfaces) * max(1, len(node.Instances)); showable > MaxParts {
				return overLimit("parts", MaxParts)
			}
			for k := 0; !hidden[i] && k < len(node.Mesh.Surfaces); k++ {
				if err := f.addSurface(i, &node.Mesh.Surfaces[k]); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (f *flattener) addSurface(index int, surface *Surface) error {
	node := &f.model.Nodes[index]
	use := restingUse{surface: surface}
	if surface.Influences != nil {
		use.skin = node.Skin
	}
	if weights := node.Weights[:len(surface.Targets)]; slices.ContainsFunc(weights, func(w float32) bool { return w != 0 }) {
		use.weights = fmt.Sprint(weights)
	}
	part, err := f.rest(use, node.Weights)
	if err != nil {
		return err
	}
	part.Name, part.Node = cmp.Or(node.Name, node.Mesh.Name), index
	world, own := f.worlds[index], part.Transform
	if use.skin != nil {
		world = mgl64.Ident4()
	}
	if node.Instances == nil {
		part.Transform = world.Mul4(own)
		return f.addPart(part)
	}
	for _, instance := range node.Instances {
		part.Transform = world.Mul4(instance).Mul4(own)
		if err := f.addPart(part); err != nil {
			return err
		}
	}
	return nil
}

// rest returns a surface as a part of its node, or of the world if it is skinned.
// The stored positions alone will not do for that: exporters keep the scale and
// the up axis in the joints.
func (f *flattener) rest(use restingUse, weights []float32) (Part, error) {
	surface := use.surface
	part := Part{Geometry: surface.Geometry, Material: surface.Material, Transform: mgl64.Translate3D(surface.Origin.Elem())}
	if use.skin == nil && use.weights == "" {
		return part, nil
	}
	if known, ok := f.posed[use]; ok {
		return known, nil
	}
	skin := f.skin(use.skin)
	geometry, origin, err := f.pose(surface, weights, skin.joints)
	part.Geometry, part.Transform = geometry, skin.transform.Mul4(mgl64.Translate3D(origin.Elem()))
	f.posed[use] = part
	return part, err
}

func (f *flattener) skin(skin *Skin) restingSkin {
	if known, ok := f.skins[skin]; ok {
		return known
	}
	resting := restingSkin{transform: mgl64.Ident4()}
	for i := 0; skin != nil && i < len(skin.Joints); i++ {
		joint := f.worlds[skin.Joints[i]].Mul4(skin.InverseBinds[i])
		if i == 0 && joint.Mat3().Det() < 0 {
			resting.transform = mgl64.Scale3D(-1, 1, 1)
		}
		resting.joints = append(resting.joints, resting.transform.Mul4(joint))
	}
	f.skins[skin] = resting
	return resting
}
