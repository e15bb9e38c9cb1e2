package mesh

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/membuf"
)

// A partReader turns a script's tables back into parts and materials. What the tables
// share, the results share.
type partReader struct {
	L *lua.State
	// copies says that the results outlive the call, and so get bytes of their own.
	copies bool
	// strict refuses unknown fields. A model's own tables may have any.
	strict bool
	// isLinear says that lists of numbers hold linear colours.
	isLinear bool

	// owners has the value that each range of bytes came from, and kept their copies.
	owners     map[byteRange]lua.Value
	kept       map[byteRange][]byte
	keptBytes  int
	geometries map[geometryKey]*mesh.Geometry
	materials  map[*lua.Table]*mesh.Material
	images     map[byteRange]*mesh.Image
	samplers   map[*mesh.Texture]pipeline.Sampler
}

type geometryKey struct {
	vertices, indices byteRange
	layout            *layout.Vertex
	primitive         mesh.Primitive
	index32           bool
}

func newPartReader(L *lua.State) *partReader {
	return &partReader{
		L: L, copies: true, owners: map[byteRange]lua.Value{}, kept: map[byteRange][]byte{}, geometries: map[geometryKey]*mesh.Geometry{},
		materials: map[*lua.Table]*mesh.Material{}, images: map[byteRange]*mesh.Image{}, samplers: map[*mesh.Texture]pipeline.Sampler{},
	}
}

func (r *partReader) toBytes(v lua.Value) ([]byte, error) {
	var data []byte
	if text, ok := v.AsString(); ok {
		data = membuf.StringSource(text).Bytes()
	} else if b, ok := buffer.Get(v); !ok {
		return nil, expected("memory buffer or string", v)
	} else if data = b.Bytes(); !b.Valid() {
		return nil, b.Err()
	}
	if len(data) == 0 {
		return []byte{}, nil
	}
	if r.owners[rangeOf(data)] = v; !r.copies {
		return data, nil
	}
	return once(r.kept, rangeOf(data), func() []byte {
		r.reserve(len(data))
		return bytes.Clone(data)
	}), nil
}

func (r *partReader) reserve(size int) {
	r.keptBytes += size
	r.L.CheckMemory(r.keptBytes)
}

// source lends the renderer bytes that were read without a copy.
func (r *partReader) source(data []byte) membuf.Source {
	if owner, ok := r.owners[rangeOf(data)]; ok {
		return buffer.Data(r.L, lua.Args{owner}, 1)
	}
	return membuf.Static(data)
}

var (
	primitiveNames = []string{mesh.Triangles: "triangles", mesh.Lines: "lines", mesh.Points: "points"}
	alphaModeNames = []string{mesh.Opaque: "opaque", mesh.Mask: "mask", mesh.Blend: "blend"}
	partFields     = fieldNames(partDoc)
	materialFields = fieldNames(materialDoc)
	textureFields  = fieldNames(textureDoc)
)

func (r *partReader) parts(list *fields) (parts []mesh.Part) {
	for number := 1; !list.table.GetInt(int64(number)).IsNil(); number++ {
		r.L.CheckInterrupt()
		parts = append(parts, r.part(new(list.element(number))))
	}
	return parts
}

func (r *partReader) part(f *fields) mesh.Part {
	if r.strict {
		f.only(partFields)
	}
	part := mesh.Part{Geometry: r.geometry(f), Transform: mgl64.Ident4()}
	read(f, "name", &part.Name, toText)
	read(f, "transform", &part.Transform, toMatrix)
	if material, ok := f.nested("material"); ok {
		part.Material = r.material(&material)
	} else {
		part.Material = once(r.materials, nil, defaultMaterial)
	}
	return part
}

func defaultMaterial() *mesh.Material {
	material := mesh.NewMaterial("")
	material.Default = true
	return material
}

func (r *partReader) geometry(f *fields) *mesh.Geometry {
	var g mesh.Geometry
	var err error
	g.Vertices, err = r.toBytes(f.get("vertices"))
	f.check("vertices", err)
	if g.Layout, _ = bgfx.LayoutOf(f.get("layout")); g.Layout == nil {
		f.check("layout", expected("VertexLayout", f.get("layout")))
	}
	readChoice(f, "primitive", &g.Primitive, primitiveNames)
	if list, ok := f.get("indices").AsTable(); ok {
		g.Indices, err = r.packIndices(list)
		f.check("indices", err)
		g.Index32 = true
	} else {
		read(f, "indices", &g.Indices, r.toBytes)
		read(f, "index32", &g.Index32, toBool)
	}
	if bounds, ok := f.nested("bounds"); ok {
		g.Bounds = readBounds(&bounds)
	}
	key := geometryKey{rangeOf(g.Vertices), rangeOf(g.Indices), g.Layout, g.Primitive, g.Index32}
	return once(r.geometries, key, func() *mesh.Geometry { return &g })
}

func (r *partReader) packIndices(list *lua.Table) ([]byte, error) {
	packed := []byte{}
	for i := int64(1); !list.GetInt(i).IsNil(); i++ {
		index, ok := list.GetInt(i).AsExactInt()
		if !ok || index < 0 || index > math.MaxUint32 {
			return nil, fmt.Errorf("element %d: %.40s is no index", i, list.GetInt(i))
		}
		packed = binary.LittleEndian.AppendUint32(packed, uint32(index))
	}
	r.reserve(len(packed))
	return packed, nil
}

func readBounds(f *fields) (bounds mesh.Bounds) {
	read(f, "min", &bounds.Min, toPoint)
	read(f, "max", &bounds.Max, toPoint)
	return bounds
}

// toColor reads a colour as the model stores them. A packed one is always sRGB.
func (r *partReader) toColor(v lua.Value) (mgl32.Vec4, error) {
	if r.isLinear && v.IsNumber() {
		return toTint(v)
	}
	return toColor(v)
}

func (r *partReader) material(f *fields) *mesh.Material {
	return once(r.materials, f.table, func() *mesh.Material {
		if r.strict {
			f.only(materialFields)
		}
		m := mesh.NewMaterial("")
		read(f, "name", &m.Name, toText)
		if read(f, "color", &m.Color, r.toColor); m.Color[3] < 1 {
			m.AlphaMode = mesh.Blend
		}
		readChoice(f, "alpha_mode", &m.AlphaMode, alphaModeNames)
		var emissive mgl32.Vec4
		read(f, "emissive", &emissive, r.toColor)
		m.Emissive = emissive.Vec3()
		var specular mgl64.Vec3
		if read(f, "specular", &specular, toTriple) {
			m.Specular = mgl32.Vec3{float32(specular[0]), float32(specular[1]), float32(specular[2])}
		}
		for _, each := range numbersOf(m) {
			read(f, each.name, each.place, toNumber[float32])
		}
		for _, each := range flagsOf(m) {
			read(f, each.name, each.place, toBool)
		}
		for kind, place := range m.Maps() {
			*place = r.texture(f, mapNames[kind])
		}
		return m
	})
}

type namedPlace[T any] struct {
	name  string
	place *T
}

func numbersOf(m *mesh.Material) []namedPlace[float32] {
	return []namedPlace[float32]{
		{"alpha_cutoff", &m.AlphaCutoff}, {"metallic", &m.Metallic}, {"roughness", &m.Roughness},
		{"normal_scale", &m.NormalScale}, {"occlusion_strength", &m.OcclusionStrength},
	}
}

func flagsOf(m *mesh.Material) []namedPlace[bool] {
	return []namedPlace[bool]{{"double_sided", &m.DoubleSided}, {"unlit", &m.Unlit}, {"default", &m.Default}, {"glossy", &m.Glossy}}
}

var mapNames = func() (names [mesh.MapCount]string) {
	for kind := range mesh.MapCount {
		names[kind] = kind.String() + "_map"
	}
	names[mesh.ColorMap] = "texture"
	return names
}()

// texture reads a table, or an image file that stands alone.
func (r *partReader) texture(material *fields, name string) *mesh.Texture {
	v, t := material.get(name), &mesh.Texture{}
	if !v.Truthy() {
		return nil
	}
	image := mesh.Image{Name: name}
	if buffer.IsData(v) {
		read(material, name, &image.Data, r.toBytes)
	} else {
		f, _ := material.nested(name)
		r.describeTexture(&f, t, &image)
	}
	t.Image = once(r.images, rangeOf(image.Data), func() *mesh.Image { return &image })
	return t
}

func (r *partReader) describeTexture(f *fields, t *mesh.Texture, image *mesh.Image) {
	if r.strict {
		f.only(textureFields)
	}
	var err error
	image.Data, err = r.toBytes(f.get("data"))
	f.check("data", err)
	read(f, "name", &image.Name, toText)

	flags, set, mips := "", 0.0, true
	read(f, "flags", &flags, toText)
	sampler, err := pipeline.ParseSampler(flags)
	f.check("flags", err)
	if read(f, "uv_set", &set, toAmount[float64]); set >= mesh.MaxUVSets || set != math.Floor(set) {
		f.check("uv_set", fmt.Errorf("%v is not one of 0 to %d", set, mesh.MaxUVSets-1))
	}
	read(f, "mips", &mips, toBool)
	t.UVSet, t.NoMips, t.WrapU, t.WrapV = int(set), !mips, wrapOf(sampler.U), wrapOf(sampler.V)
	t.Nearest, t.NearestMin, t.NearestMip = sampler.Mag == pipeline.Point, sampler.Min == pipeline.Point, sampler.Mip == pipeline.Point
	r.samplers[t] = sampler
}

// wrapOf takes a border for a clamp, which is the nearest that files have.
func wrapOf(wrap pipeline.Wrap) mesh.Wrap {
	switch wrap {
	case pipeline.Repeat:
		return mesh.Repeat
	case pipeline.Mirror:
		return mesh.Mirror
	}
	return mesh.Clamp
}
