package mesh_test

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/layout"
)

type (
	vec2     = mgl32.Vec2
	vec3     = mgl32.Vec3
	vec4     = mgl32.Vec4
	point    = mgl64.Vec3
	triangle = [3]vec3
)

func decode(t testing.TB, name, text string) *mesh.Model {
	t.Helper()
	model, err := mesh.Decode(name, []byte(text), mesh.Options{})
	require.NoError(t, err)
	requireSound(t, model)
	return model
}

// writeFiles makes a folder of files, and returns its path.
func writeFiles(t testing.TB, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, contents := range files {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(contents), 0o644))
	}
	return folder
}

func load(t testing.TB, name string, files map[string]string) *mesh.Model {
	t.Helper()
	model, err := mesh.Load(filepath.Join(writeFiles(t, files), name), mesh.Options{})
	require.NoError(t, err)
	requireSound(t, model)
	return model
}

func requireRefused(t *testing.T, name, text, message string) error {
	t.Helper()
	model, err := mesh.Decode(name, []byte(text), mesh.Options{})
	require.ErrorContains(t, err, message)
	require.Nil(t, model)
	return err
}

// requireSound checks what the package promises of every model.
func requireSound(t testing.TB, model *mesh.Model) {
	t.Helper()
	require.NotEmpty(t, model.Parts)
	checked := map[*mesh.Geometry]bool{}
	drawn := 0
	for _, part := range model.Parts {
		drawn += part.IndexCount()
		if part.Material == nil || len(part.Vertices)%part.Layout.Stride() != 0 ||
			part.Primitive == mesh.Triangles && !part.Layout.Has(layout.Normal) ||
			part.Primitive != mesh.Points && part.Indices == nil {
			t.Fatalf("part %q is incomplete", part.Name)
		}
		for i := 0; !checked[part.Geometry] && i < part.IndexCount(); i++ {
			if part.Index(i) >= part.VertexCount() {
				t.Fatalf("index %d of %d vertices", part.Index(i), part.VertexCount())
			}
			for axis, value := range widen(part.Position(part.Index(i))) {
				if value < part.Bounds.Min[axis] || value > part.Bounds.Max[axis] || math.IsNaN(value) {
					t.Fatalf("%v is outside %v", value, part.Bounds)
				}
			}
		}
		checked[part.Geometry] = true
	}
	requireSoundTree(t, model)
	require.Equal(t, drawn, 3*model.Triangles+2*model.Lines+model.Points)
}

// requireSoundTree checks all that posing a model relies on.
func requireSoundTree(t testing.TB, model *mesh.Model) {
	t.Helper()
	for i, node := range model.Nodes {
		require.Less(t, node.Parent, i)
		if node.Mesh == nil {
			continue
		}
		var joints []mgl64.Mat4
		if node.Skin != nil {
			joints = node.Skin.InverseBinds
			require.Less(t, slices.Max(node.Skin.Joints), len(model.Nodes))
		}
		for _, surface := range node.Mesh.Surfaces {
			for k := range min(surface.IndexCount(), 300) {
				surface.PosedPosition(surface.Index(k), node.Weights, joints) // it panics at any index that is wrong
			}
		}
	}
	for _, clip := range model.Clips {
		for _, channel := range clip.Channels {
			width := [...]int{3, 4, 3, len(model.Nodes[channel.Node].Weights)}[channel.Property]
			if channel.Interpolation == mesh.CubicSpline {
				width *= 3
			}
			require.Len(t, channel.Values, width*len(channel.Times))
		}
	}
}

// attribute returns what a shader would read for each vertex drawn.
func attribute(part mesh.Part, which layout.Attribute) (values []vec4) {
	element, ok := part.Layout.Element(which)
	for i := 0; ok && i < part.IndexCount(); i++ {
		field := part.Vertices[part.Index(i)*part.Layout.Stride()+element.Offset:]
		value := vec4{0, 0, 0, 1}
		for k := range element.Count {
			switch element.Type {
			case layout.Float:
				value[k] = math.Float32frombits(binary.LittleEndian.Uint32(field[4*k:]))
			case layout.Int16:
				value[k] = float32(int16(binary.LittleEndian.Uint16(field[2*k:]))) / math.MaxInt16
			default:
				value[k] = float32(field[k]) / math.MaxUint8
			}
		}
		values = append(values, value)
	}
	return values
}

func convert[From, To any](values []From, change func(From) To) (changed []To) {
	for _, value := range values {
		changed = append(changed, change(value))
	}
	return changed
}

func widen(v vec3) point  { return point{float64(v[0]), float64(v[1]), float64(v[2])} }
func narrow(p point) vec3 { return vec3{float32(p[0]), float32(p[1]), float32(p[2])} }

func positions(part mesh.Part) []vec3 { return convert(attribute(part, layout.Position), vec4.Vec3) }
func normals(part mesh.Part) []vec3   { return convert(attribute(part, layout.Normal), vec4.Vec3) }
func uvs(part mesh.Part) []vec2       { return convert(attribute(part, layout.TexCoord0), vec4.Vec2) }
func colors(part mesh.Part) []vec4    { return attribute(part, layout.Color0) }

// triangles returns a model's triangles in world space. Each is rotated to come
// first in order, which keeps its winding.
func triangles(model *mesh.Model) (all []triangle) {
	for _, part := range model.Parts {
		if part.Primitive != mesh.Triangles {
			continue
		}
		world := convert(positions(part), func(p vec3) vec3 { return narrow(mgl64.TransformCoordinate(widen(p), part.Transform)) })
		for corners := range slices.Chunk(world, 3) {
			a, b, c := corners[0], corners[1], corners[2]
			all = append(all, slices.MinFunc([]triangle{{a, b, c}, {b, c, a}, {c, a, b}}, compareTriangles))
		}
	}
	return all
}

func compareTriangles(a, b triangle) int {
	return slices.CompareFunc(a[:], b[:], func(p, q vec3) int { return slices.Compare(p[:], q[:]) })
}

func areaVector(t triangle) vec3 { return t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Mul(0.5) }

func area(model *mesh.Model) (total float64) {
	for _, t := range triangles(model) {
		total += float64(areaVector(t).Len())
	}
	return total
}

func requireNear(t testing.TB, want, got []vec3) {
	t.Helper()
	require.Len(t, got, len(want))
	for i := range want {
		require.InDeltaSlice(t, want[i][:], got[i][:], 1e-4, "element %d of %v", i, got)
	}
}

// isWithin reports whether part is a slice of whole, not a copy.
func isWithin(part, whole []byte) bool {
	offset := uintptr(unsafe.Pointer(&part[0])) - uintptr(unsafe.Pointer(&whole[0]))
	return offset < uintptr(len(whole))
}

// pack returns the little-endian bytes of numbers, and of arrays of them.
func pack(values ...any) string { return packAs(binary.LittleEndian, values...) }

func packAs(order binary.ByteOrder, values ...any) string {
	var data []byte
	for _, value := range values {
		if text, ok := value.(string); ok {
			value = []byte(text)
		}
		var err error
		if data, err = binary.Append(data, order, value); err != nil {
			panic(err)
		}
	}
	return string(data)
}

var (
	origin, unitX, unitY, unitZ = vec3{}, vec3{1, 0, 0}, vec3{0, 1, 0}, vec3{0, 0, 1}
	red, green, blue            = vec4{1, 0, 0, 1}, vec4{0, 1, 0, 1}, vec4{0, 0, 1, 1}

	oneTriangle = triangle{origin, unitX, unitY}
	facingZ     = []vec3{unitZ, unitZ, unitZ}
)
