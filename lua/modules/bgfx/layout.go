package bgfx

import (
	"fmt"
	"math"
	"slices"

	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/internal/spelling"
)

// vertexLayout lies inside its userdata, so that it counts as the script's memory.
type vertexLayout struct{ vertex layout.Vertex }

var layoutClass = lua.NewClass[vertexLayout]("VertexLayout").TravelsByCopy()

func init() {
	layoutClass.Define(lua.Spec[vertexLayout]{
		Doc: "The attributes of a vertex. It never changes, and needs no destroy.",
		Methods: []lua.Method[vertexLayout]{
			method[vertexLayout]("stride() -> integer", layoutStride, "Is bgfx.vertex_layout_stride."),
			method[vertexLayout]("export() -> table[]", exportLayout, "Is bgfx.export_vertex_layout."),
			method[vertexLayout]("__tostring() -> string", layoutToString, "Lists the attributes with their offsets."),
		},
	})
}

var layoutFuncs = []lua.Func{
	declare.Func("vertex_layout(entries: (table|integer)[], renderer?: string) -> layout: VertexLayout, stride: integer", newLayout,
		"Lays attributes out in order. An entry is {attribute, count, type [, normalized [, asint]]}, or a number of bytes to skip. "+
			"Attributes: POSITION NORMAL TANGENT BITANGENT COLOR0-3 BLENDINDICES BLENDWEIGHT TEXCOORD0-7. Types: UINT8 UINT10 INT16 HALF FLOAT.",
		declare.Form("(bytes: data, position?: integer) -> layout: VertexLayout, stride: integer, next: integer",
			"Reads a layout as bgfx's mesh files store it, and returns the position after it too.")),
	declare.Func("vertex_layout_stride(layout: VertexLayout) -> integer", layoutStride, "Returns the bytes of one vertex."),
	declare.Func("export_vertex_layout(layout: VertexLayout) -> table[]", exportLayout,
		"Returns {attribute, count, type, normalized, asint} for each attribute, in the order of their names above, and without the gaps."),
	declare.Func("vertex_convert(vertices: data, from: VertexLayout, to: VertexLayout) -> MemoryBuffer", convertVertices,
		"Returns the vertices in another layout. Attributes that they lack become zero."),
	declare.Func("calc_tangent(vertices: MemoryBuffer, layout: VertexLayout, indices: data) -> MemoryBuffer", calcTangent,
		"Overwrites each TANGENT, from the positions, normals and TEXCOORD0 of a triangle list. "+
			"Indices may have 16 or 32 bits, and must have 32 for more than 65536 vertices."),
}

// NewLayout returns a vertex layout as scripts have it. It needs no renderer.
func NewLayout(L *lua.State, vertex *layout.Vertex) lua.Value {
	self, value := layoutClass.New(L)
	self.vertex = *vertex
	return value
}

// LayoutOf returns what v lays out, if it is a vertex layout.
func LayoutOf(v lua.Value) (*layout.Vertex, bool) {
	if self, ok := layoutClass.Get(v); ok {
		return &self.vertex, true
	}
	return nil, false
}

func layoutArg(args lua.Args, n int) *layout.Vertex { return &layoutClass.Check(args, n).vertex }

func optionalLayoutArg(args lua.Args, n int) *layout.Vertex {
	if args.Get(n).IsNil() {
		return nil
	}
	return layoutArg(args, n)
}

func newLayout(L *lua.State, args lua.Args) lua.Value {
	if buffer.IsData(args.Get(1)) {
		return decodeLayout(L, args)
	}
	entries, renderer := args.Table(1), optionalParsed(args, 2, parseRenderer, "OPENGL")
	builder := layout.Builder{PadTriples: slices.Contains([]string{"DIRECT3D11", "DIRECT3D12", "VULKAN"}, renderer)}
	for i := range entries.Len() {
		blameElement(args, 1, i+1, addEntry(&builder, entries.GetInt(i+1)))
	}
	vertex, err := builder.Build()
	blame(args, 1, err)
	return L.Return(NewLayout(L, vertex), integer(vertex.Stride()))
}

func addEntry(builder *layout.Builder, v lua.Value) error {
	if v.IsNumber() {
		gap, err := toInteger(v, 0, layout.MaxStride)
		if err != nil {
			return err
		}
		return builder.Skip(gap).Err()
	}
	entry, ok := v.AsTable()
	if !ok {
		return mismatch("{attribute, count, type} or a number of bytes to skip", v)
	}
	element := layout.Element{Normalized: entry.GetInt(4).Truthy(), AsInt: entry.GetInt(5).Truthy()}
	var err error
	if element.Attribute, err = toName(entry.GetInt(1), "attribute", layout.ParseAttribute, layout.AttributeNames); err != nil {
		return err
	}
	if element.Count, err = toInteger(entry.GetInt(2), 1, 4); err != nil {
		return fmt.Errorf("the count: %w", err)
	}
	if element.Type, err = toName(entry.GetInt(3), "type", layout.ParseType, layout.TypeNames); err != nil {
		return err
	}
	return builder.AddElement(element).Err()
}

func toName[T any](v lua.Value, what string, parse func(string) (T, error), names func() []string) (T, error) {
	name, isString := v.AsString()
	value, err := parse(name)
	if !isString {
		err = fmt.Errorf("the %s: %w", what, mismatch("string", v))
	} else if err != nil {
		err = spelling.Unknown(what, name, names())
	}
	return value, err
}

func decodeLayout(L *lua.State, args lua.Args) lua.Value {
	bytes := buffer.Bytes(args, 1)
	position := args.OptIntIn(2, 1, len(bytes)+1, 1)
	vertex, size, err := layout.DecodeVertex(bytes[position-1:])
	blame(args, 1, err)
	return L.Return(NewLayout(L, vertex), integer(vertex.Stride()), integer(position+size))
}

func layoutStride(_ *lua.State, args lua.Args) lua.Value { return integer(layoutArg(args, 1).Stride()) }

func layoutToString(L *lua.State, args lua.Args) lua.Value {
	return L.NewString("VertexLayout of " + layoutArg(args, 1).String())
}

func exportLayout(L *lua.State, args lua.Args) lua.Value {
	var entries []lua.Value
	for e := range layoutArg(args, 1).Elements() {
		entries = append(entries, listOf(L,
			lua.String(e.Attribute.String()), integer(e.Count), lua.String(e.Type.String()), lua.Bool(e.Normalized), lua.Bool(e.AsInt)))
	}
	return listOf(L, entries...)
}

func convertVertices(L *lua.State, args lua.Args) lua.Value {
	source, from, to := buffer.Bytes(args, 1), layoutArg(args, 2), layoutArg(args, 3)
	count := len(source) / from.Stride()
	if count > math.MaxInt32/to.Stride() {
		args.Errorf(3, "%d vertices of %d bytes would not fit in a buffer", count, to.Stride())
	}
	result, target := buffer.New(L, count*to.Stride())
	layout.Convert(target, to, source, from)
	return result
}

func calcTangent(L *lua.State, args lua.Args) lua.Value {
	size, vertex := buffer.Check(args, 1).Len(), layoutArg(args, 2)
	indices, count := buffer.Bytes(args, 3), size/vertex.Stride()
	L.CheckMemory(count * layout.TangentScratch)
	L.Check(layout.ComputeTangents(buffer.Writable(args, 1), vertex, indices, layout.HasIndex32(indices, count)))
	return args[0]
}
