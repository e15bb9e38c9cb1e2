package mesh_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
)

// roughGround is n by n cells, enough for several cores: quads and pairs of
// triangles, with spikes for creases, and with or without a seam at each cell.
func roughGround(n int, seams bool) string {
	random := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	for i := range (n + 1) * (n + 1) {
		fmt.Fprintln(&text, "v", i%(n+1), i/(n+1), max(0, random.IntN(20)-17))
	}
	text.WriteString("vt 0 0\nvt 1 1\n")
	for i := range n * n {
		uv, a := "", i/n*(n+1)+i%n+1
		if seams {
			uv = fmt.Sprint("/", 1+i%2)
		}
		format := "f %[1]d%[5]s %[2]d%[5]s %[3]d%[5]s %[4]d%[5]s\n"
		if random.IntN(50) == 0 {
			format = "f %[1]d%[5]s %[2]d%[5]s %[3]d%[5]s\nf %[1]d%[5]s %[3]d%[5]s %[4]d%[5]s\n"
		}
		fmt.Fprintf(&text, format, a, a+1, a+n+2, a+n+1, uv)
	}
	return text.String()
}

func TestALargeOBJIsTheSameOnAnyNumberOfCores(t *testing.T) {
	const n = 230
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var plainNormals []vec3
	for _, seams := range []bool{false, true} {
		text := roughGround(n, seams)
		var models []*mesh.Model
		for _, cores := range []int{1, 3} {
			runtime.GOMAXPROCS(cores)
			models = append(models, decode(t, "ground.obj", text))
		}
		part := models[0].Parts[0]
		require.True(t, assert.ObjectsAreEqual(part.Geometry, models[1].Parts[0].Geometry))
		require.Equal(t, 2*n*n, models[0].Triangles)
		assert.Greater(t, part.VertexCount(), (n+1)*(n+1), "the creases split vertices")

		corners, shading := positions(part), normals(part)
		for i, normal := range shading {
			if face := areaVector(triangle(corners[i/3*3:])).Normalize(); face.Dot(normal) < 0.5 {
				t.Fatalf("corner %d has the normal %v, on a triangle that faces %v", i, normal, face)
			}
		}
		if seams {
			assert.True(t, assert.ObjectsAreEqual(plainNormals, shading), "seams in the texture leave none in the shading")
		}
		plainNormals = shading
	}
}
