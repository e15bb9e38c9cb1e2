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

	buffers   map[byteRange]lua.Value
	layouts   map[layout.Vertex]lua.Value
	materials map[*mesh.Material]lua.Value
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
		L: L, buffers: map[byteRange]lua.Value{}, layouts: map[layout.Vertex]lua.Value{}, materials: map[*mesh.Material]lua.Value{},
	}
}

// once returns the value for a key, making it the first time.
func once[Key comparable](made map[Key]lua.Value, key Key, build func() lua.Value) lua.Value {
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

func (b *modelBuilder) record(fields ...field) lua.Value {
	table := b.L.NewTable(0, len(fields))
	for _, field := range fields {
		table.SetString(b.L, field.name, field.value)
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

func (b *modelBuilder) bounds(box mesh.Bounds) lua.Value {
	return b.record(field{"min", numbers(b.L, box.Min[:])}, field{"max", numbers(b.L, box.Max[:])})
}

func (b *modelBuilder) build(name string, quiet bool) lua.Value {
	model, vertices := b.model, 0
	for _, part := range model.Parts {
		vertices += part.VertexCount()
	}
	return b.record(
		field{"name", lua.String(name)},
		field{"format", lua.String(string(model.Format))},
		field{"parts", sequence(b.L, model.Parts, b.part)},
		field{"triangles", lua.Int(int64(model.Triangles))},
		field{"lines", lua.Int(int64(model.Lines))},
		field{"points", lua.Int(int64(model.Points))},
		field{"vertices", lua.Int(int64(vertices))},
		field{"bounds", b.bounds(model.Bounds)},
		field{"linear_colors", lua.Bool(model.LinearColors)},
		field{"warnings", sequence(b.L, model.Warnings, b.L.NewString)},
		field{"quiet", lua.Bool(quiet)},
	)
}

func (b *modelBuilder) part(part mesh.Part) lua.Value {
	indices := lua.Nil
	if part.Indices != nil {
		indices = b.buffer(part.Indices)
	}
	return b.record(
		field{"name", lua.String(part.Name)},
		field{"primitive", lua.String(part.Primitive.String())},
		field{"vertices", b.buffer(part.Vertices)},
		field{"layout", once(b.layouts, *part.Layout, func() lua.Value { return bgfx.NewLayout(b.L, part.Layout) })},
		field{"indices", indices},
		field{"index32", lua.Bool(part.Index32)},
		field{"packed_normals", lua.Bool(part.PackedNormals())},
		field{"transform", numbers(b.L, part.Transform[:])},
		field{"bounds", b.bounds(part.Bounds)},
		field{"material", once(b.materials, part.Material, func() lua.Value { return b.material(part.Material) })},
	)
}

func (b *modelBuilder) material(material *mesh.Material) lua.Value {
	return b.record(
		field{"name", lua.String(material.Name)},
		field{"color", numbers(b.L, material.Color[:])},
		field{"texture", b.texture(material.Texture)},
		field{"alpha_mode", lua.String(material.AlphaMode.String())},
		field{"alpha_cutoff", lua.Float(float64(material.AlphaCutoff))},
		field{"double_sided", lua.Bool(material.DoubleSided)},
		field{"unlit", lua.Bool(material.Unlit)},
		field{"default", lua.Bool(material.Default)},
	)
}

var wrapLetters = [...]string{mesh.Repeat: "w", mesh.Clamp: "c", mesh.Mirror: "m"}

func (b *modelBuilder) texture(texture *mesh.Texture) lua.Value {
	if texture == nil {
		return lua.Nil
	}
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
	return b.record(
		field{"name", lua.String(texture.Image.Name)},
		field{"data", b.buffer(texture.Image.Data)},
		field{"flags", lua.String(flags)},
	)
}

// buffer wraps bytes of the model, uncopied. Those that lie in one block become
// views of one storage, so that a write through one knows what the others have in
// flight.
func (b *modelBuilder) buffer(data []byte) lua.Value {
	return once(b.buffers, rangeOf(data), func() lua.Value {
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
