package mesh_test

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
)

// A terrain is a square grid of cells, two triangles each.
type terrain struct{ cells int }

func terrainOf(triangles int) terrain {
	return terrain{int(math.Round(math.Sqrt(float64(triangles) / 2)))}
}

func (g terrain) vertexCount() int   { return (g.cells + 1) * (g.cells + 1) }
func (g terrain) triangleCount() int { return 2 * g.cells * g.cells }

func (g terrain) vertex(i int) (position, normal vec3, uv vec2) {
	u, v := float64(i%(g.cells+1))/float64(g.cells), float64(i/(g.cells+1))/float64(g.cells)
	sin, cos := math.Sincos(20*u + 13*v)
	return vec3{float32(100 * u), float32(100 * v), float32(sin)},
		vec3{float32(-0.2 * cos), float32(-0.13 * cos), 1}.Normalize(), vec2{float32(u), float32(v)}
}

func (g terrain) triangle(i int) [3]uint32 {
	row := uint32(g.cells + 1)
	corner := uint32(i/2/g.cells)*row + uint32(i/2%g.cells)
	if i%2 == 0 {
		return [3]uint32{corner, corner + 1, corner + row}
	}
	return [3]uint32{corner + 1, corner + row + 1, corner + row}
}

// writeOBJ writes normals and texture coordinates too.
func (g terrain) writeOBJ(w io.Writer) {
	for i := range g.vertexCount() {
		p, n, uv := g.vertex(i)
		fmt.Fprintf(w, "v %f %f %f\nvt %f %f\nvn %.4f %.4f %.4f\n", p[0], p[1], p[2], uv[0], uv[1], n[0], n[1], n[2])
	}
	for i := range g.triangleCount() {
		t := g.triangle(i)
		fmt.Fprintf(w, "f %d/%[1]d/%[1]d %d/%[2]d/%[2]d %d/%[3]d/%[3]d\n", t[0]+1, t[1]+1, t[2]+1)
	}
}

// writePLY leaves the normals to be computed, as scanners do.
func (g terrain) writePLY(w io.Writer) {
	fmt.Fprintf(w, "ply\nformat %s 1.0\nelement vertex %d\n%selement face %d\nproperty list uchar int vertex_indices\nend_header\n",
		plyLittle, g.vertexCount(), plyPositions, g.triangleCount())
	for i := range g.vertexCount() {
		p, _, _ := g.vertex(i)
		fmt.Fprint(w, pack(p[:]))
	}
	for i := range g.triangleCount() {
		t := g.triangle(i)
		fmt.Fprint(w, pack(uint8(3), t[:]))
	}
}

func (g terrain) writeSTL(w io.Writer) {
	fmt.Fprint(w, pack(make([]byte, 80), uint32(g.triangleCount())))
	for i := range g.triangleCount() {
		facet := make([]float32, 3, 12)
		for _, corner := range g.triangle(i) {
			p, _, _ := g.vertex(int(corner))
			facet = append(facet, p[:]...)
		}
		fmt.Fprint(w, pack(facet, uint16(0)))
	}
}

// writeGLB keeps each attribute apart, as Blender does.
func (g terrain) writeGLB(w io.Writer) {
	var positions, normals, uvs []float32
	var indices []uint32
	for i := range g.vertexCount() {
		p, n, uv := g.vertex(i)
		positions, normals, uvs = append(positions, p[:]...), append(normals, n[:]...), append(uvs, uv[:]...)
	}
	for i := range g.triangleCount() {
		t := g.triangle(i)
		indices = append(indices, t[:]...)
	}
	file := newGLTF()
	file.mesh(`"attributes":{"POSITION":%d,"NORMAL":%d,"TEXCOORD_0":%d},"indices":%d`,
		file.accessor(file.view(pack(positions), ""), "VEC3", gltfFloat, g.vertexCount(), ""),
		file.accessor(file.view(pack(normals), ""), "VEC3", gltfFloat, g.vertexCount(), ""),
		file.accessor(file.view(pack(uvs), ""), "VEC2", gltfFloat, g.vertexCount(), ""),
		file.accessor(file.view(pack(indices), ""), "SCALAR", gltfUnsignedInt, len(indices), ""))
	fmt.Fprint(w, file.binary())
}

// BenchmarkLoad shows that time and memory per triangle stay level. Each case
// writes its file first, the largest 850 MB, and removes it afterwards.
func BenchmarkLoad(b *testing.B) {
	for _, format := range []struct {
		extension string
		write     func(terrain, io.Writer)
	}{{"obj", terrain.writeOBJ}, {"ply", terrain.writePLY}, {"stl", terrain.writeSTL}, {"glb", terrain.writeGLB}} {
		for _, size := range []int{100_000, 1_000_000, 10_000_000} {
			b.Run(fmt.Sprintf("%s/%d", format.extension, size), func(b *testing.B) {
				grid, path := terrainOf(size), filepath.Join(b.TempDir(), "terrain."+format.extension)
				file, err := os.Create(path)
				require.NoError(b, err)
				buffered := bufio.NewWriter(file)
				format.write(grid, buffered)
				require.NoError(b, buffered.Flush())
				require.NoError(b, file.Close())
				measureLoad(b, path, grid.triangleCount())
			})
		}
	}
}

func measureLoad(b *testing.B, path string, triangles int) {
	loadOnce := func() {
		model, err := mesh.Load(path, mesh.Options{})
		require.NoError(b, err)
		require.Equal(b, triangles, model.Triangles)
	}
	peak := peakHeap(loadOnce)
	b.ReportAllocs()
	for b.Loop() {
		loadOnce()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*triangles), "ns/triangle")
	b.ReportMetric(float64(peak)/float64(triangles), "peak-B/triangle")
}

// peakHeap returns the most that the heap grew during work, garbage included.
func peakHeap(work func()) (peak int) {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	heap := func() int {
		metrics.Read(sample)
		return int(sample[0].Value.Uint64())
	}
	runtime.GC() // a second collection empties the pools that writing the file filled
	debug.FreeOSMemory()
	before, done := heap(), make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	for {
		select {
		case <-done:
			return max(peak, heap()-before)
		case <-time.After(time.Millisecond):
			peak = max(peak, heap()-before)
		}
	}
}
