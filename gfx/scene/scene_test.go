package scene_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/gfx/noop"
	"github.com/luagfx/luagfx/gfx/scene"
)

const walkerPath = "../../samples/assets/walker.glb"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func Example() {
	model := scene.NewModel(must(mesh.Load(walkerPath, mesh.Options{})), nil)
	hero := model.Instance()
	run, _ := model.Clip("run")
	if err := hero.Animate(run, 0.25, true); err != nil {
		panic(err)
	}
	world := scene.New()
	world.Instances = append(world.Instances, hero)

	renderer := must(gfx.New(noop.New(), gfx.Config{Width: 640, Height: 360}))
	defer func() { must(0, renderer.Shutdown()) }()
	if err := renderer.SetViewRect(0, 0, 0, 640, 360); err != nil {
		panic(err)
	}
	fmt.Println(must(scene.NewPainter(renderer)).Draw(0, world))

	hit, _ := world.Cast(mgl64.Vec3{0, 5, 0.15}, mgl64.Vec3{0, -1, 0}, math.Inf(1))
	fmt.Printf("%s at a height of %.1f\n", hit.Surface.Material.Name, hit.Point.Y())
	// Output:
	// <nil>
	// shell at a height of 1.8
}

// moved returns a box with one clip of one channel.
func moved(channel mesh.Channel) *scene.Instance {
	model := must(mesh.New(mesh.Part{Geometry: must(mesh.Box(1, 1, 1))}))
	model.Clips = []mesh.Clip{{Channels: []mesh.Channel{channel}, Duration: float64(channel.Times[len(channel.Times)-1])}}
	return scene.NewModel(model, nil).Instance()
}

func TestInterpolations(t *testing.T) {
	times := []float32{1, 3, 3, 11}
	alongX := func(numbers ...float32) (values []float32) {
		for _, number := range numbers {
			values = append(values, number, 0, 0)
		}
		return values
	}
	for _, c := range []struct {
		how    mesh.Interpolation
		values []float32
		want   []float64
	}{
		{mesh.Step, alongX(2, 4, 10, 18), []float64{2, 2, 10, 10, 18}},
		{mesh.Linear, alongX(2, 4, 10, 18), []float64{2, 3, 10, 12, 18}},
		// Halfway, a spline is the mean plus an eighth of the interval times the difference of its tangents.
		{mesh.CubicSpline, alongX(9, 2, 5, 1, 4, 9, 9, 10, 0, 0, 18, 9), []float64{2, 4, 10, 11.25, 18}},
	} {
		instance := moved(mesh.Channel{Interpolation: c.how, Times: times, Values: c.values})
		for i, time := range []float64{0, 2, 3, 5, math.Inf(1)} {
			require.NoError(t, instance.Animate(0, time, false))
			assert.InDelta(t, c.want[i], must(instance.Node(0)).Translation.X(), 1e-9, "interpolation %d at %v", c.how, time)
		}
	}
}

func TestRotationsTurnSteadilyAndTheShortWay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		angle, time, sign := math.Pi*random.Float64(), random.Float64(), float32(1-2*random.IntN(2))
		sin, cos := math.Sincos(angle / 2)
		instance := moved(mesh.Channel{Property: mesh.Rotation, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 1, 0, 0, sign * float32(sin), sign * float32(cos)}})
		require.NoError(t, instance.Animate(0, time, false))
		world := must(instance.Node(0)).World
		require.InDelta(t, angle*time, math.Atan2(world[1], world[0]), 2e-5)
	}
}

// A ray at a posed triangle's middle must meet it, or something in front of it.
func TestCastsAgreeWithCorners(t *testing.T) {
	hero, random := scene.NewModel(must(mesh.Load(walkerPath, mesh.Options{})), nil).Instance(), rand.New(rand.NewPCG(3, 4))
	hero.Place(mgl64.Translate3D(500000, 20, 4500000).Mul4(mgl64.Scale3D(-2, 1, 3)))
	exact := 0
	for range 10 {
		require.NoError(t, hero.Animate(random.IntN(4), random.Float64(), true))
		corners := slices.Collect(hero.Corners())
		require.Len(t, corners, hero.CornerCount())
		for range 50 {
			three := corners[3*random.IntN(len(corners)/3):]
			middle, away := three[0].Add(three[1]).Add(three[2]).Mul(1.0/3), three[1].Sub(three[0]).Cross(three[2].Sub(three[0])).Normalize()
			hit, found := hero.Cast(middle.Add(away.Mul(0.01)), away.Mul(-7), 1)
			require.True(t, found)
			require.Less(t, hit.Distance, 0.01001)
			if hit.Distance > 0.00999 {
				exact++
				require.InDelta(t, 1, hit.Normal.Dot(away), 1e-3)
			}
		}
	}
	assert.Greater(t, exact, 400)
}

func TestCorpusPoses(t *testing.T) {
	corpus := os.Getenv("LUAGFX_CORPUS")
	if corpus == "" {
		t.Skip("LUAGFX_CORPUS is not set")
	}
	folder := filepath.Join(corpus, "data", "gltf")
	rows := strings.Split(strings.TrimSpace(string(must(os.ReadFile(filepath.Join(folder, "expected.tsv"))))), "\n")
	for _, row := range rows[1:] {
		fields := strings.Split(row, "\t")
		var want []float64
		for _, field := range fields[1:] {
			want = append(want, must(strconv.ParseFloat(field, 64)))
		}
		instance := scene.NewModel(must(mesh.Load(filepath.Join(folder, fields[0]), mesh.Options{})), nil).Instance()
		if want[0] > 0 {
			require.NoError(t, instance.Animate(int(want[0])-1, want[1], false))
		}
		bounds, _ := instance.Bounds()
		assert.Equal(t, 3*int(want[2]), instance.CornerCount(), row)
		assert.InDeltaSlice(t, want[3:9], append(bounds.Min[:], bounds.Max[:]...), bounds.Max.Sub(bounds.Min).Len()/1000, row)
	}
}

func newPainter(t testing.TB) (*gfx.Renderer, *scene.Painter) {
	t.Helper()
	renderer := must(gfx.New(noop.New(), gfx.Config{Width: 640, Height: 360}))
	t.Cleanup(func() { assert.NoError(t, renderer.Shutdown()) })
	require.NoError(t, renderer.SetViewRect(0, 0, 0, 640, 360))
	return renderer, must(scene.NewPainter(renderer))
}

func BenchmarkCrowd(b *testing.B) {
	renderer, painter := newPainter(b)
	model := scene.NewModel(must(mesh.Load(walkerPath, mesh.Options{})), nil)
	for _, count := range []int{1000, 10000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			world := scene.New()
			for range count {
				world.Instances = append(world.Instances, model.Instance())
			}
			draw := func(frame int) {
				for i, instance := range world.Instances {
					must(0, instance.Animate(2, float64(frame+i)/60, true))
				}
				must(0, painter.Draw(0, world))
				must(renderer.Frame())
			}
			for frame := range 4 { // until its memory has grown
				draw(frame)
			}
			for frame := 0; b.Loop(); frame++ {
				draw(frame)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/instance")
		})
	}
}

func BenchmarkKeys(b *testing.B) {
	for _, count := range []int{100, 1000, 10000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			channel := mesh.Channel{Values: make([]float32, 3*count)}
			for i := range count {
				channel.Times = append(channel.Times, float32(i)/30)
			}
			instance := moved(channel)
			for i := 0; b.Loop(); i++ {
				must(0, instance.Animate(0, float64(i)*0.37, true))
				must(instance.Node(0))
			}
		})
	}
}
