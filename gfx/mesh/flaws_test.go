package mesh_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
)

const stlFacet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n"

func TestOneFlawCostsOneWarning(t *testing.T) {
	nan := vec3{float32(math.NaN())}
	twoFaces := strings.Replace(plyTriangleHeader, "face 1", "face 2", 1) + plyCorners + "3 0 1 2\n"
	withNaN, incomplete := newGLTF(), newGLTF()
	withNaN.mesh(`"attributes":{"POSITION":%d}`, withNaN.vectors(nan, unitX, unitY, origin, unitX, unitY))
	incomplete.mesh(`"attributes":{"POSITION":%d}`, incomplete.vectors(origin, unitX, unitY, unitZ))
	for _, file := range []struct{ name, text, warning string }{
		{"a.obj", objCorners + "f 1/1 2/2 3/3", "texture coordinates that do not exist (3); see line 4"},
		{"a.obj", objCorners + "f 1//1 2//1 3//-1", "normals that do not exist (3)"},
		{"a.obj", objCorners + "f 1 2\nl 1\nf 1 2 3", "too few corners (2); see line 4"},
		{"a.obj", objCorners + "v nan 0 0\nf 1 2 4\nf 1 2 3", "not finite (1); see line 4"},
		{"a.obj", objCorners + "f 1 2 3\nf 1 2 99999", "left out: faces, lines or points with a vertex that does not exist (1); see line 5"},
		{"a.obj", objCorners + "f 1 2 3\nf 1 2 -4", "a vertex that does not exist (1)"},
		{"a.ply", twoFaces + "2 0 1\n", "too few corners (1)"},
		{"a.ply", twoFaces + "3 0 1 3\n", "a vertex that does not exist (1); see line 14"},
		{"a.ply", strings.NewReplacer("vertex 3", "vertex 4", "3 0 1 2", "inf 0 0\n3 0 1 2").Replace(twoFaces) + "3 0 1 3\n", "not finite (1)"},
		{"a.stl", binarySTL("", 0, triangle{nan}, oneTriangle), "not finite (1)"},
		{"a.stl", "solid\n" + stlFacet + strings.Replace(stlFacet, "1 0 0", "1.#QNAN 0 0", 1) + "endsolid", "not finite (1)"},
		{"a.stl", "solid\n" + stlFacet + strings.Replace(stlFacet, "vertex 1 0 0", "", 1) + "endsolid", "too few corners (1)"},
		{"a.glb", withNaN.binary(), "not finite (1)"},
		{"a.glb", incomplete.binary(), "too few corners (1)"},
	} {
		model := decode(t, file.name, file.text)
		assert.Equal(t, []triangle{oneTriangle}, triangles(model), file.text)
		assert.Equal(t, facingZ, normals(model.Parts[0]), file.text)
		require.Len(t, model.Warnings, 1, file.text)
		assert.Contains(t, model.Warnings[0], file.warning)
	}
	_ = requireRefused(t, "a.obj", "f 1 2 3\nf 2 3 4\nf 3 4 5\n"+objCorners, "a.obj:3: vertex 5 does not exist")
}

func TestSpellingsThatExportersWrite(t *testing.T) {
	solid := "solid Plate\n" + stlFacet + "endsolid Plate\n"
	for _, change := range [][]string{
		{"solid ", "solid"}, {"endl", "end l", "endf", "end f"}, {"outer loop", "outerloop", "facet normal", "FacetNormal"},
		{" 1", " 1,0", " 0", " 0,0e+00"}, {"normal 0 0 1", "normal"},
	} {
		model := decode(t, "download", strings.NewReplacer(change...).Replace(solid))
		assert.Equal(t, []triangle{oneTriangle}, triangles(model), change)
		assert.Equal(t, "Plate", model.Parts[0].Name)
	}
	streamed := binarySTL("", 0, oneTriangle)
	for name, text := range map[string]string{
		"commas.obj": "v 0,0 0,0 0,0\nv 1,0 0 0\nv 0.0, 1.0, 0.0\nf 1 2 3",
		"commas.ply": plyTriangleHeader + "0,0 0 0\n1,000 0 0\n0 0,1e1 0\n3 0 1 2",
		"count0.stl": streamed[:80] + pack(uint32(0)) + streamed[84:],
	} {
		assert.Equal(t, []triangle{oneTriangle}, triangles(decode(t, name, text)), name)
	}
}

func TestColorsAsProgramsWriteThem(t *testing.T) {
	point := func(kind, names, values string) string {
		return "ply\nformat ascii 1.0\nelement vertex 1\n" + plyPositions +
			"property " + kind + " " + strings.ReplaceAll(names, " ", "\nproperty "+kind+" ") + "\nend_header\n0 0 0 " + values
	}
	for name, text := range map[string]string{
		"bytes in 16 bits.ply": point("ushort", "red green blue", "255 0 0"),
		"16 bits.ply":          point("ushort", "red green blue", "65535 0 0"),
		"16 bits in 32.ply":    point("int", "red green blue", "65535 100 0"),
		"packed.ply":           point("uint", "rgb", "16711680"),
		"splat.ply":            point("float", "f_dc_0 f_dc_1 f_dc_2 opacity", "1.7725 -1.7725 -2 20"),
		"zbrush.obj":           objCorners + "#MRGB 00ff000000ff0000\n#MRGB 00ff0000\nf 1 2 3",
		"viscam.stl":           binarySTL("", 0xfc00, oneTriangle),
	} {
		model := decode(t, name, text)
		assert.Empty(t, model.Warnings, name)
		got := colors(model.Parts[0])
		assert.Equal(t, red, got[len(got)-1], name)
	}
}

const plyEdges = "ply\nformat ascii 1.0\nelement vertex 3\n" + plyPositions + "element edge 1\nproperty int vertex1\nproperty int vertex2\n" +
	"property uchar red\nproperty uchar green\nproperty uchar blue\nproperty float crease\nend_header\n" + plyCorners + "2 1 0 0 255 0\n"

func TestPLYEdges(t *testing.T) {
	model := decode(t, "a.ply", plyEdges)
	assert.Equal(t, []int{1, 1}, []int{model.Lines, model.Points})
	assert.Equal(t, []vec3{unitY, unitX}, positions(model.Parts[0]))
	assert.Equal(t, []vec4{blue, blue}, colors(model.Parts[0]))
	assert.Equal(t, []vec3{origin}, positions(model.Parts[1]))
	assert.Equal(t, []string{`a.ply: not read: "edge" properties such as "crease"`}, model.Warnings)
}

func TestSurveyCoordinatesKeepTheirDetail(t *testing.T) {
	for _, place := range []point{{500123.17, 4500456.29, 212.4}, {-2694045.31, -4293642.77, 3857878.13}, {12.4567891, 55.1234567, 0}} {
		size := 1e-7 * place.Len()
		corners := []point{place, place.Add(point{size, 0, 0}), place.Add(point{0, size, size / 3})}
		rows := func(prefix string) (text string) {
			for _, p := range corners {
				text += fmt.Sprintf("%s%v %v %v\n", prefix, p[0], p[1], p[2])
			}
			return text
		}
		doubles := strings.ReplaceAll(plyTriangleHeader, "float", "double")
		nested := newGLTF()
		nested.mesh(`"attributes":{"POSITION":%d}`, nested.vectors(origin, vec3{1, 0, 0}, vec3{0, 1, 1.0 / 3}))
		nested.add("nodes", `{"mesh":0,"matrix":[%v,0,0,0,0,%[1]v,0,0,0,0,%[1]v,0,%v,%v,%v,1]}`, size, place[0], place[1], place[2])
		for name, text := range map[string]string{
			"a.obj":      rows("v ") + "v 0 0 0\nf 1 2 3",
			"points.obj": rows("v "),
			"a.stl":      "solid\nfacet\nouter loop\n" + rows("vertex ") + "endloop\nendfacet\nendsolid",
			"a.ply":      plyTriangleHeader + rows("") + "3 0 1 2",
			"binary.ply": strings.Replace(doubles, "ascii", plyLittle, 1) + pack(corners, uint8(3), []int32{0, 1, 2}),
			"a.glb":      nested.binary(),
		} {
			model := decode(t, name, text)
			part := model.Parts[0]
			for i, position := range positions(part) {
				got := mgl64.TransformCoordinate(widen(position), part.Transform)
				assert.InDeltaSlice(t, corners[i][:], got[:], 1e-5*size, name)
			}
			assert.InDeltaSlice(t, place[:], model.Bounds.Min[:], 1e-5*size, name)
		}
	}
}

func TestFloatsThatLieFarOutAreMovedExactly(t *testing.T) {
	far := triangle{{500000, 4500000, 0}, {500010, 4500000, 0}, {500000, 4500010.5, 0}}
	g := newGLTF()
	g.mesh(`"attributes":{"POSITION":%d},"mode":0`,
		g.accessor(g.view(pack(far), ""), "VEC3", gltfFloat, 3, `,"min":[500000,4500000,0],"max":[500010,4500010.5,0]`))
	for name, text := range map[string]string{"a.stl": binarySTL("", 0, far), "a.glb": g.binary()} {
		model := decode(t, name, text)
		assert.Equal(t, mesh.Bounds{Min: point{500000, 4500000, 0}, Max: point{500010, 4500010.5, 0}}, model.Bounds, name)
		assert.Less(t, model.Parts[0].Bounds.Max.Len(), 20.0, name)
	}
	ordinary := decode(t, "a.obj", "v 100 0 0\nv 101 0 0\nv 100 1 0\nf 1 2 3")
	assert.Equal(t, mgl64.Ident4(), ordinary.Parts[0].Transform)
}

// A countdown is a context that is done once it has been asked so many times.
type countdown struct {
	context.Context
	lock sync.Mutex // a load asks from every core
	left int
}

func (c *countdown) Err() error {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.left--; c.left < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func TestALoadStopsWhereverItsContextEnds(t *testing.T) {
	for name, text := range map[string]string{
		"a.obj": objEverything, "a.ply": plyPainted, "a.stl": stlText, "a.bin": bgfxWithoutNormals, "a.glb": animatedGLTF().binary(),
	} {
		for polls := 0; ; polls++ {
			ctx := &countdown{Context: context.WithoutCancel(t.Context()), left: polls}
			_, err := mesh.Decode(name, []byte(text), mesh.Options{Context: ctx})
			if ctx.left >= 0 {
				require.NoError(t, err)
				require.Greater(t, polls, 5, name)
				break
			}
			require.ErrorIs(t, err, context.DeadlineExceeded, "%s after %d polls", name, polls)
		}
	}
}

func TestCuttingOneFaceCanBeStopped(t *testing.T) {
	var points, face strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&points, "v %d %d 0\n", i, (1+i%2)*min(i, 1))
		fmt.Fprintf(&face, " %d", i+1)
	}
	polls := func(text string) int {
		ctx := &countdown{Context: context.WithoutCancel(t.Context()), left: math.MaxInt}
		_, err := mesh.Decode("a.obj", []byte(points.String()+text+"\n"), mesh.Options{Context: ctx})
		require.NoError(t, err)
		return math.MaxInt - ctx.left
	}
	assert.Greater(t, polls("f"+face.String()), polls("l"+face.String())+50)
}
