package mesh

import (
	"errors"
	"slices"

	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/lua"
)

// A tree is what a model has beyond its parts: nodes, skins, morph targets and clips. It never
// changes. Its bytes and materials are the script's by now, so they serve only as keys.
//
// The model's field "tree" lists the buffers, and has this as its field "nodes".
type tree struct {
	account
	*mesh.Model
	// bufferNumbers count in that list, and materialNumbers in the model's materials.
	bufferNumbers   map[byteRange]int
	materialNumbers map[*mesh.Material]int
}

var treeClass = lua.NewClass[tree]("model tree").Define(lua.Spec[tree]{
	OutlivesFinalize: true, Holds: (*tree).holds,
	Finalize: func(L *lua.State, self *tree, _ lua.Value) { self.settle(L, 0) },
})

func init() {
	treeClass.Travels(func(_ *lua.Trip, self *tree, _ lua.Value) (lua.Arrive, error) {
		original := *self
		return func(a *lua.Arrival) lua.Value {
			copied, value := treeClass.New(a.L)
			*copied, copied.account = original, account{}
			copied.settle(a.L, original.charged)
			return value
		}, nil
	})
}

func (b *modelBuilder) tree(materialNumbers map[*mesh.Material]int) lua.Value {
	self, nodes := treeClass.New(b.L)
	*self = tree{account{}, b.model, map[byteRange]int{}, materialNumbers}
	const nodeSize = 256
	self.settle(b.L, motionBytes(b.model)+nodeSize*len(b.model.Nodes))
	list := b.L.NewTable(0, 1)
	list.SetString(b.L, "nodes", nodes)
	for data := range b.model.Bytes() {
		if number := len(self.bufferNumbers) + 1; len(data) > 0 && self.bufferNumbers[rangeOf(data)] == 0 {
			self.bufferNumbers[rangeOf(data)] = number
			list.SetInt(b.L, int64(number), b.buffer(data))
		}
	}
	return list.Value()
}

var errSpoiltTree = errors.New("it is not what the model was made with")

// treeOf returns a model's tree and its list of buffers, or nil if its parts are all that it has.
func treeOf(model *fields) (*tree, *lua.Table) {
	list, ok := model.nested("tree")
	if !ok {
		return nil, nil
	}
	t, ok := treeClass.Get(list.get("nodes"))
	if !ok {
		list.fail(errSpoiltTree)
	}
	return t, list.table
}

// tree copies a model's nodes, with their bytes and materials as the script has them now.
func (r *partReader) tree(f *fields) *mesh.Model {
	from, _ := treeOf(f)
	materials, ok := f.nested("materials")
	if !ok {
		f.check("materials", expected("table", lua.Nil))
	}
	model := &mesh.Model{Format: from.Format, Nodes: slices.Clone(from.Nodes), Clips: from.Clips, Extras: from.Extras, LinearColors: r.isLinear}
	meshes, geometries := map[*mesh.Mesh]*mesh.Mesh{nil: nil}, map[*mesh.Geometry]*mesh.Geometry{}
	for i := range model.Nodes {
		node := &model.Nodes[i]
		node.Mesh = once(meshes, node.Mesh, func() *mesh.Mesh {
			own := *node.Mesh
			own.Surfaces = slices.Clone(own.Surfaces)
			for k := range own.Surfaces {
				r.L.CheckInterrupt()
				s, original := &own.Surfaces[k], own.Surfaces[k].Material
				s.Geometry = once(geometries, s.Geometry, func() *mesh.Geometry { return r.geometryNow(f, *s.Geometry) })
				s.Material = r.material(new(materials.element(from.materialNumbers[original])))
				s.Material.Extras = original.Extras
			}
			return &own
		})
	}
	return model
}

// geometryNow checks the bytes again, since the script may have written anything to them.
func (r *partReader) geometryNow(f *fields, g mesh.Geometry) *mesh.Geometry {
	from, buffers := treeOf(f)
	for _, place := range []*[]byte{&g.Vertices, &g.Indices} {
		if len(*place) > 0 {
			data, err := r.toBytes(buffers.GetInt(int64(from.bufferNumbers[rangeOf(*place)])))
			if f.check("parts", err); len(data) != len(*place) {
				f.check("tree", errSpoiltTree)
			}
			*place = data
		}
	}
	if count := g.VertexCount(); g.IndexCount() > 0 {
		_, err := mesh.New(mesh.Part{Geometry: &g})
		if err == nil && g.VertexCount() != count {
			err = errNotFinite
		}
		f.check("parts", err)
	}
	return &g
}

// motionBytes returns what a model's skins, morph targets and clips take.
func motionBytes(model *mesh.Model) (size int) {
	for s := range model.Surfaces() {
		size += 8 * len(s.Influences)
		for _, target := range s.Targets {
			size += 12 * (len(target.Positions) + len(target.Normals))
		}
	}
	counted := map[*float32]bool{}
	for _, clip := range model.Clips {
		for _, channel := range clip.Channels {
			for _, list := range [][]float32{channel.Times, channel.Values} {
				if len(list) > 0 && !counted[&list[0]] {
					counted[&list[0]], size = true, size+4*len(list)
				}
			}
		}
	}
	return size
}
