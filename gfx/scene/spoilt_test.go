package scene_test

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/gfx/scene"
)

// spoil changes a few digits of a GLB file's JSON, or a few floats of its buffer.
func spoil(file []byte, random *rand.Rand) []byte {
	const header = 20
	file = slices.Clone(file)
	end := header + int(binary.LittleEndian.Uint32(file[12:]))
	for changes := 1 + random.IntN(3); changes > 0; {
		if at := header + random.IntN(end-header); random.IntN(100) == 0 {
			odd := [...]float64{math.NaN(), math.Inf(1), -1e38, 0, -1}
			binary.LittleEndian.PutUint32(file[end+8+4*random.IntN((len(file)-end-8)/4):], math.Float32bits(float32(odd[random.IntN(len(odd))])))
			changes--
		} else if file[at] >= '0' && file[at] <= '9' {
			file[at] = '0' + byte(random.IntN(10))
			changes--
		}
	}
	return file
}

// Whatever loads can be posed, asked and drawn.
func TestSpoiltModels(t *testing.T) {
	paths, rounds := []string{walkerPath}, 150
	if corpus := os.Getenv("LUAGFX_CORPUS"); corpus != "" {
		for _, name := range []string{"Channels", "SkinMorphInstances", "PunctualLights", "RiggedSimple", "AnimatedMorphCube"} {
			paths = append(paths, filepath.Join(corpus, "data", "gltf", "models", name+".glb"))
		}
	}
	renderer, painter := newPainter(t)
	for _, path := range paths {
		file, random, loaded := must(os.ReadFile(path)), rand.New(rand.NewPCG(5, 6)), 0
		for range rounds {
			source, err := mesh.Decode(path, spoil(file, random), mesh.Options{})
			if err != nil {
				continue
			}
			loaded++
			model, world := scene.NewModel(source, nil), scene.New()
			instance := model.Instance()
			world.Instances = append(world.Instances, instance)
			for clip := range source.Clips {
				require.NoError(t, instance.Blend(clip, 3*random.Float64(), clip%2 == 0, random.Float64(), random.IntN(len(source.Nodes)+1)-1))
			}
			require.Len(t, slices.Collect(instance.Corners()), instance.CornerCount())
			if hit, found := instance.Cast(mgl64.Vec3{0, 1, 5}, mgl64.Vec3{0, 0, -1}, 100); found {
				require.LessOrEqual(t, hit.Distance, 100.0)
			}
			require.NoError(t, painter.Draw(0, world))
			model.Release()
			must(renderer.Frame())
		}
		assert.Greater(t, loaded, rounds/10, path)
	}
}
