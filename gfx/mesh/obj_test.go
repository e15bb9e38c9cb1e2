package mesh_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
)

const objCorners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

const objEverything = `# every kind of statement
mtllib look.mtl
o Thing
v 0 0 0 1 0 0
v 1 0 0 0 1 0
v 1 1 0 0 0 1
v 0 1 0
vt 0 0
vt 1 0.25
vt 1 1
vn 0 0.6 0.8
g front side
usemtl paint
s 1
f 1/1/1 2/2/1 \
  3/3/1
f -4//-1 -2//-1 -1//-1
v 0.5 0.75 1e0
g back
s off
f 4/1 3/2 -1/3 1/1
l 1 2 3
p 5
`

func TestOBJAttributesAndWinding(t *testing.T) {
	model := decode(t, "a.obj", "v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nvt 0 0\nvt 1 0.25 0\nvt 0.5\nvn 0 0.6 0.8\nf 1/1/1 2/2/1 3/3/1")
	part := model.Parts[0]
	assert.Equal(t, oneTriangle[:], positions(part))
	assert.Equal(t, []vec2{{0, 1}, {1, 0.75}, {0.5, 1}}, uvs(part), "v is flipped")
	assert.Equal(t, []vec4{red, green, blue}, colors(part))
	assert.Equal(t, vec3{0, 0.6, 0.8}, normals(part)[0])
	assert.False(t, part.Index32)
	assert.Equal(t, mesh.Bounds{Max: point{1, 1, 0}}, model.Bounds)
}

func TestOBJByteColors(t *testing.T) {
	model := decode(t, "a.obj", "v 0 0 0 255 0 0\nv 1 0 0 0 1 0\nv 0 1 0\nf 1 2 3")
	assert.Equal(t, []vec4{red, {0, 1.0 / 255, 0, 1}, {1, 1, 1, 1}}, colors(model.Parts[0]))
}

func TestOBJIndexForms(t *testing.T) {
	for name, text := range map[string]string{
		"negative":         "v 9 9 9\n" + objCorners + "f -3 -2 -1\nv 8 8 8",
		"before vertices":  "f 1 2 3\n" + objCorners,
		"empty and zero":   objCorners + "f 1// 2/ 3/0/0",
		"weights":          "v 0 0 0 1\nv 1 0 0 1\nv 0 1 0 1\nf 1 2 3",
		"normals that lie": objCorners + "vn nan nan nan\nvn 0 0 0\nf 1//1 2//2 3//2",
	} {
		model := decode(t, "a.obj", text)
		assert.Equal(t, []triangle{oneTriangle}, triangles(model), name)
		assert.Equal(t, facingZ, normals(model.Parts[0]), name)
		assert.Equal(t, point{1, 1, 0}, model.Bounds.Max, name)
	}
}

func TestOBJMixedFaces(t *testing.T) {
	part := decode(t, "a.obj", objCorners+"vt 1 1\nvn 1 0 0\nf 1/1/1 2/1/1 3/1/1\nf 3 2 1").Parts[0]
	down := vec3{0, 0, -1}
	assert.Equal(t, []vec3{unitX, unitX, unitX, down, down, down}, normals(part))
	assert.Equal(t, []vec2{{1, 0}, {1, 0}, {1, 0}, {}, {}, {}}, uvs(part))
}

func TestOBJConcaveFace(t *testing.T) {
	model := decode(t, "a.obj", "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 4 0\nf 1 2 3 4")
	assert.InDelta(t, 6, area(model), 1e-6)
	for _, each := range triangles(model) {
		assert.Positive(t, areaVector(each).Z())
	}
}

func TestOBJParts(t *testing.T) {
	model := decode(t, "a.obj", objCorners+"o first\nusemtl a\nf 1 2 3\nusemtl b\nf 3 2 1\nusemtl a\nf 2 3 1\ng lid\nf 1 2 3\nl 1 2 3\np 3")
	summary := convert(model.Parts, func(p mesh.Part) string {
		return fmt.Sprint(p.Name, " ", p.Material.Name, " ", p.Primitive, " ", p.IndexCount())
	})
	assert.Equal(t, []string{"first a triangles 6", "first b triangles 3", "lid a triangles 3", "lid a lines 4", "lid a points 1"}, summary)
	assert.Equal(t, []vec3{origin, unitX, unitY, unitX, unitY, origin}, positions(model.Parts[0]))
	assert.Equal(t, []vec3{origin, unitX, unitX, unitY}, positions(model.Parts[3]))
}

func TestOBJPointCloud(t *testing.T) {
	model := decode(t, "a.obj", "v 0 0 0 1 0 0\nv 0 0 1 0 0 1")
	assert.Equal(t, 2, model.Points)
	assert.Equal(t, []vec3{origin, unitZ}, positions(model.Parts[0]))
	assert.Equal(t, []vec4{red, blue}, colors(model.Parts[0]))
}

func TestComputedNormals(t *testing.T) {
	// Two faces meet along the y axis, each with its own texture coordinate.
	roof := func(degrees float64, smoothing string) []vec3 {
		sin, cos := math.Sincos(degrees / 2 * math.Pi / 180)
		text := fmt.Sprintf("v 0 0 0\nv 0 1 0\nv %v 0 %v\nv %v 0 %[2]v\nvt 0 0\nvt 1 1\n", cos, -sin, -cos)
		first, second, _ := strings.Cut(smoothing, ",")
		all := normals(decode(t, "a.obj", text+first+"\nf 1/1 3/1 2/1\n"+second+"\nf 1/2 2/2 4/2").Parts[0])
		return []vec3{all[0], all[3]}
	}
	sharp := func(degrees float64) []vec3 {
		sin, cos := math.Sincos(degrees / 2 * math.Pi / 180)
		return []vec3{{float32(sin), 0, float32(cos)}, {float32(-sin), 0, float32(cos)}}
	}
	smooth := []vec3{unitZ, unitZ}
	requireNear(t, smooth, roof(30, ""))
	requireNear(t, sharp(50), roof(50, ""))
	requireNear(t, sharp(10), roof(10, "s off"))
	requireNear(t, smooth, roof(120, "s 1"))
	requireNear(t, sharp(10), roof(10, "s 1,s 2"))
}

func TestIndicesWidenWhenNeeded(t *testing.T) {
	for vertices, wide := range map[int]bool{65536: false, 65537: true} {
		var text strings.Builder
		for i := range vertices {
			fmt.Fprintf(&text, "v %d %d 0\n", i, i%2)
			if i >= 2 {
				text.WriteString("f -3//1 -2//1 -1//1\n")
			}
		}
		part := decode(t, "a.obj", "vn 0 0 1\n"+text.String()).Parts[0]
		assert.Equal(t, wide, part.Index32)
		assert.Equal(t, vertices, part.VertexCount())
		assert.Equal(t, float32(vertices-1), part.Position(part.Index(part.IndexCount()-1)).X())
	}
}

func TestOBJBlockSizeChangesNothing(t *testing.T) {
	for _, text := range []string{objEverything, strings.ReplaceAll(objEverything, "\n", "\r\n")} {
		want := decode(t, "a.obj", text).Parts
		for blockSize := 1; blockSize < 60; blockSize++ {
			got, err := mesh.DecodeOBJInBlocks(text, blockSize)
			require.NoError(t, err)
			require.Equal(t, want, got)
			_, err = mesh.DecodeOBJInBlocks(text+"f 1 2", blockSize)
			require.ErrorContains(t, err, ":24: a face needs")
		}
	}
}

func TestOBJAllocatesNothingPerLine(t *testing.T) {
	text := []byte("vt 0 0\nvn 0 0 1\n" + strings.Repeat(objCorners+"v 1 1 0\nf -4/1/1 -3/1/1 -1/1/1 -2/1/1\n", 20_000))
	allocations := testing.AllocsPerRun(1, func() {
		_, err := mesh.Decode("a.obj", text, mesh.Options{})
		require.NoError(t, err)
	})
	assert.Less(t, allocations, 1000.0)
}

func TestOBJErrors(t *testing.T) {
	for text, message := range map[string]string{
		"v 1 2":                        "a.obj:1: a number is missing",
		"\nv 1 2 x":                    `a.obj:2: "x" is not a number`,
		"v 1,2,3":                      "write spaces between numbers",
		"v 1 2 nan":                    "a.obj:1: a position is not a finite number",
		"v 1 2 1e39":                   "not a finite number",
		"v 1 2 3 4 5":                  "then a weight or a colour",
		objCorners + "f 1 2":           "a.obj:4: a face needs at least 3 corners, not 2",
		objCorners + "f 1 2 4":         "a.obj:4: vertex 4 does not exist: the file has 3",
		objCorners + "f 1 2 400000000": "a.obj:4: vertex 400000000 does not exist",
		objCorners + "f 1 2 -4":        "a.obj:4: a negative index reaches back past the first vertex",
		objCorners + "f 0 1 2":         `a.obj:4: "0" is not a corner`,
		objCorners + "f 1 2 3x":        `"3x" is not a corner`,
		objCorners + "0.5 1 2":         `a.obj:4: "0.5" is not an OBJ statement`,
		"# nothing":                    "a.obj: the file has no triangles, lines or points",
		"":                             "a.obj: the file is empty",
	} {
		_ = requireRefused(t, "a.obj", text, message)
	}
}

func TestOBJLimits(t *testing.T) {
	err := requireRefused(t, "a.obj", objCorners+"f"+strings.Repeat(" 1", mesh.MaxFaceCorners+1), "a.obj:4: over the limit of 100000 corners")
	assert.ErrorIs(t, err, mesh.ErrLimit)
	_ = requireRefused(t, "a.obj", objCorners+strings.Repeat(" ", 3*mesh.MaxLineBytes), "a.obj:4: over the limit of 16777216 bytes in a line")
}

func TestOBJWarnsOnceOfUnknownStatements(t *testing.T) {
	model := decode(t, "a.obj", objCorners+"f 1 2 3\nsurf 0 1\nsurf 0 1\nmg 1")
	assert.Equal(t, []string{`a.obj: not read: "surf" statements`}, model.Warnings)
}

func TestOBJThirdTextureCoordinateOnAContinuedLine(t *testing.T) {
	model := decode(t, "a.obj", objCorners+"vt 0.5 0.25 \\\n 0\nf 1/1 2/1 3/1")
	assert.Equal(t, vec2{0.5, 0.75}, uvs(model.Parts[0])[0])
}
