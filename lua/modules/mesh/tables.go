package mesh

import (
	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/buffer"
)

// A modelBuilder turns a model into Lua tables. What the model shares, the tables
// share. It runs no Lua code, so nothing that it makes is collected meanwhile.
type modelBuilder struct {
	L     *lua.State
	model *mesh.Model
	// input is the string or buffer that was loaded, if any. Its bytes are the
	// script's, so the model gets views of it.
	input      lua.Value
	inputBytes []byte
	// copies says that the bytes stay the host's.
	copies bool

	buffers   map[byteRange]lua.Value
	layouts   map[layout.Vertex]lua.Value
	materials map[*mesh.Material]lua.Value
	meshes    map[*mesh.Mesh]lua.Value
}

type byteRange struct {
	first *byte
	size  int
}

func rangeOf(data []byte) byteRange {
	if len(data) == 0 {
		return byteRange{}
	}
	return byteRange{&data[0], len(data)}
}

func newModelBuilder(L *lua.State) *modelBuilder {
	return &modelBuilder{
		L: L, buffers: map[byteRange]lua.Value{}, layouts: map[layout.Vertex]lua.Value{},
		materials: map[*mesh.Material]lua.Value{}, meshes: map[*mesh.Mesh]lua.Value{},
	}
}

// once returns the value for a key, making it the first time.
func once[Key comparable, T any](made map[Key]T, key Key, build func() T) T {
	value, ok := made[key]
	if !ok {
		value = build()
		made[key] = value
	}
	return value
}

type field struct {
	name  string
	value lua.Value
}

func integer(i int) lua.Value { return lua.Int(int64(i)) }

func record(L *lua.State, fields ...field) lua.Value {
	table := L.NewTable(0, len(fields))
	for _, field := range fields {
		table.SetString(L, field.name, field.value)
	}
	return table.Value()
}

func sequence[T any](L *lua.State, items []T, convert func(T) lua.Value) lua.Value {
	table := L.NewTable(len(items), 0)
	for i, item := range items {
		table.SetInt(L, int64(i+1), convert(item))
	}
	return table.Value()
}

func numbers[T float32 | float64](L *lua.State, values []T) lua.Value {
	return sequence(L, values, func(value T) lua.Value { return lua.Float(float64(value)) })
}

func boundsTable(L *lua.State, box mesh.Bounds) lua.Value {
	return record(L, field{"min", numbers(L, box.Min[:])}, field{"max", numbers(L, box.Max[:])})
}

func (b *modelBuilder) build(model *mesh.Model, name string, quiet bool) lua.Value {
	b.model = model
	vertices, format := 0, lua.Nil
	if model.Format != "" {
		format = lua.String(string(model.Format))
	}
	for _, part := range model.Parts {
		vertices += part.VertexCount()
	}
	materials, materialNumbers := b.allMaterials()
	value := record(b.L,
		field{"name", lua.String(name)},
		field{"format", format},
		field{"materials", materials},
		field{"parts", sequence(b.L, model.Parts, b.part)},
		field{"nodes", sequence(b.L, model.Nodes, b.node)},
		field{"clips", sequence(b.L, model.Clips, b.clip)},
		field{"extras", b.extras(model.Extras)},
		field{"triangles", integer(model.Triangles)},
		field{"lines", integer(model.Lines)},
		field{"points", integer(model.Points)},
		field{"vertices", integer(vertices)},
		field{"bounds", boundsTable(b.L, model.Bounds)},
		field{"linear_colors", lua.Bool(model.LinearColors)},
		field{"warnings", sequence(b.L, model.Warnings, b.L.NewString)},
		field{"quiet", lua.Bool(quiet)},
	)
	b.L.SetMetatable(value, hostKey.Get(b.L).modelMetatable)
	if model.Format == mesh.GLTF || b.copies {
		m, _ := toModel(b.L, value)
		m.table.SetString(b.L, "tree", b.tree(materialNumbers))
	}
	return value
}

func (b *modelBuilder) allMaterials() (lua.Value, map[*mesh.Material]int) {
	list, numbers := b.L.NewTable(0, 0), map[*mesh.Material]int{}
	for surface := range b.model.Surfaces() {
		if _, known := b.materials[surface.Material]; !known {
			b.materials[surface.Material], numbers[surface.Material] = b.material(surface.Material), len(numbers)+1
			list.SetInt(b.L, int64(len(numbers)), b.materials[surface.Material])
		}
	}
	return list.Value(), numbers
}

func (b *modelBuilder) part(part mesh.Part) lua.Value {
	indices := lua.Nil
	if part.Indices != nil {
		indices = b.buffer(part.Indices)
	}
	return record(b.L,
		field{"name", lua.String(part.Name)},
		field{"primitive", lua.String(part.Primitive.String())},
		field{"vertices", b.buffer(part.Vertices)},
		field{"layout", once(b.layouts, *part.Layout, func() lua.Value { return bgfx.NewLayout(b.L, part.Layout) })},
		field{"indices", indices},
		field{"index32", lua.Bool(part.Index32)},
		field{"packed_normals", lua.Bool(part.PackedNormals())},
		field{"transform", numbers(b.L, part.Transform[:])},
		field{"bounds", boundsTable(b.L, part.Bounds)},
		field{"material", b.materials[part.Material]},
		field{"node", integer(part.Node + 1)},
	)
}

func (b *modelBuilder) material(material *mesh.Material) lua.Value {
	all := []field{
		{"name", lua.String(material.Name)},
		{"color", numbers(b.L, material.Color[:])},
		{"emissive", numbers(b.L, material.Emissive[:])},
		{"specular", numbers(b.L, material.Specular[:])},
		{"alpha_mode", lua.String(material.AlphaMode.String())},
		{"extras", b.extras(material.Extras)},
	}
	for _, each := range numbersOf(material) {
		all = append(all, field{each.name, lua.Float(float64(*each.place))})
	}
	for _, each := range flagsOf(material) {
		all = append(all, field{each.name, lua.Bool(*each.place)})
	}
	for kind, place := range material.Maps() {
		if *place != nil {
			all = append(all, field{mapNames[kind], b.texture(*place)})
		}
	}
	return record(b.L, all...)
}

var wrapLetters = [...]string{mesh.Repeat: "w", mesh.Clamp: "c", mesh.Mirror: "m"}

func (b *modelBuilder) texture(texture *mesh.Texture) lua.Value {
	flags := "u" + wrapLetters[texture.WrapU] + "v" + wrapLetters[texture.WrapV]
	if texture.Nearest {
		flags += "+p"
	}
	if texture.NearestMin {
		flags += "-p"
	}
	if texture.NearestMip {
		flags += "*p"
	}
	return record(b.L,
		field{"name", lua.String(texture.Image.Name)},
		field{"data", b.buffer(texture.Image.Data)},
		field{"flags", lua.String(flags)},
		field{"uv_set", integer(texture.UVSet)},
		field{"mips", lua.Bool(!texture.NoMips)},
	)
}

// buffer wraps bytes of the model, uncopied. Those that lie in one block become
// views of one storage, so that a write through one knows what the others have in
// flight.
func (b *modelBuilder) buffer(data []byte) lua.Value {
	return once(b.buffers, rangeOf(data), func() lua.Value {
		if b.copies {
			value, own := buffer.New(b.L, len(data))
			copy(own, data)
			return value
		}
		if block, offset := b.model.Storage(data); len(block) > len(data) {
			return buffer.Slice(b.L, b.buffer(block), offset, len(data))
		}
		switch {
		case len(data) == 0 || rangeOf(data) != rangeOf(b.inputBytes):
			return buffer.Adopt(b.L, data)
		case b.input.IsString():
			return buffer.OfString(b.L, b.input)
		}
		return b.input
	})
}
