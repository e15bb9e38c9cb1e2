package scene

import (
	"fmt"
	"math"
	"sync"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/membuf"
)

const (
	panoramaWidth = 256
	// roughestLevel is blurred for roughness 1, which is also how light diffuses.
	// It is in shaders/model_light.glsl too.
	roughestLevel = 4
)

// An Environment is the light that arrives from each direction.
type Environment struct {
	// file is nil for the default, which has nothing sharper than its levels.
	file []byte
	// levels is a whole chain of mips.
	levels texels
	width  int
	store  store
}

// EnvironmentScratch returns the most memory that [NewEnvironment] takes for a file.
func EnvironmentScratch(file []byte) int {
	const floatsPerByte = 4 // of an 8-bit picture
	return (1 + floatsPerByte) * texture.DecodedSize(file, texture.Options{SRGB: true})
}

// NewEnvironment reads a panorama of all directions, twice as wide as high, from any
// picture that package texture decodes; a Radiance .hdr file is usual. The middle of the
// picture lies along the negative z axis. It keeps the file, which must not change.
func NewEnvironment(file []byte) (*Environment, error) {
	image, err := texture.Decode(file, texture.Options{SRGB: true})
	if err != nil {
		return nil, err
	}
	if image.Cube || image.Layers > 1 || image.Depth > 1 {
		return nil, fmt.Errorf("an environment is one panorama, not a %v", image.Shape)
	}
	whole := image.Surfaces[0]
	for _, surface := range image.Surfaces {
		if surface.Mip == 0 {
			whole = surface
		}
	}
	floats, err := image.Floats(whole)
	if err != nil {
		return nil, err
	}
	e := newEnvironment(resampled(panoramaWidth, whole.Width, whole.Height, func(i int) (light mgl32.Vec3) {
		for k, value := range floats[4*i:][:3] {
			if value > 0 { // and so no NaN
				light[k] = min(value, 1e9)
			}
		}
		return light
	}))
	e.file = file
	return e, nil
}

// Size returns the bytes that the environment keeps.
func (e *Environment) Size() int { return len(e.file) + len(e.levels) }

// Release frees the environment's textures. Drawing with it makes them again.
func (e *Environment) Release() { e.store.release() }

// softSky is daylight without a sun: a blue zenith, a pale horizon, dark ground, and two
// bright clouds that give glossy things a shape. All painters share it, so its store is unused.
var softSky = sync.OnceValue(func() *Environment {
	sky := newPanorama(panoramaWidth / 2)
	mix := func(a, b mgl32.Vec3, t float64) mgl32.Vec3 {
		t = mgl64.Clamp(t, 0, 1)
		return a.Add(b.Sub(a).Mul(float32(t * t * (3 - 2*t))))
	}
	for i := range sky.light {
		d := sky.direction(i/sky.width, i%sky.width)
		light := mix(mgl32.Vec3{0.56, 0.57, 0.58}, mgl32.Vec3{0.27, 0.34, 0.47}, 1.4*d[1])
		for _, cloud := range [...]mgl64.Vec3{{-0.55, 0.55, 0.63}, {0.8, 0.36, -0.48}} {
			light = mix(light, mgl32.Vec3{1.7, 1.66, 1.6}, 14*(d.Dot(cloud)-0.91))
		}
		sky.light[i] = mix(light, mgl32.Vec3{0.16, 0.145, 0.13}, -6*d[1])
	}
	return newEnvironment(sky)
})

func newEnvironment(sharp panorama) *Environment {
	e := &Environment{width: sharp.width}
	for level := 0; e.width>>level > 0; level++ {
		width, blurred := e.width>>level, sharp
		if level > 0 {
			blurred = resampled(width, sharp.width, sharp.height(), func(i int) mgl32.Vec3 { return sharp.light[i] })
			sharp = blurred
		}
		if level > 0 && level <= roughestLevel {
			blurred = sharp.blur(float64(level) / roughestLevel)
		}
		for _, light := range blurred.light {
			e.levels.add(light[0], light[1], light[2], 1)
		}
	}
	return e
}

var panoramaFlags = gfx.TextureFlags{Sampler: pipeline.Sampler{V: pipeline.Clamp}}

func (e *Environment) blurred(s *store, r *gfx.Renderer) (gfx.Texture, error) {
	s.open(r)
	return stored(s, keyOf(e.levels, asImage), func() (gfx.Texture, error) {
		desc := gfx.TextureDesc{Format: texture.RGBA32F, Width: e.width, Height: e.width / 2, Mips: true, Flags: panoramaFlags}
		return r.CreateTexture(desc, membuf.Static(e.levels))
	})
}

func (e *Environment) sharp(s *store, r *gfx.Renderer) (gfx.Texture, error) {
	if e.file == nil {
		return e.blurred(s, r)
	}
	return stored(s, keyOf(e.file, asImage), func() (gfx.Texture, error) {
		options := gfx.LoadOptions{Flags: panoramaFlags}
		options.Flags.SRGB = true
		made, _, err := r.LoadTexture(membuf.Static(e.file), options)
		return made, err
	})
}

// A panorama has rows of latitude, from the top.
type panorama struct {
	width int
	light []mgl32.Vec3
}

func newPanorama(width int) panorama {
	return panorama{width, make([]mgl32.Vec3, width*max(1, width/2))}
}

func (p *panorama) height() int { return len(p.light) / p.width }

func (p *panorama) direction(row, column int) mgl64.Vec3 {
	ring, y := math.Sincos(math.Pi * (float64(row) + 0.5) / float64(p.height()))
	x, z := math.Sincos(2 * math.Pi * ((float64(column)+0.5)/float64(p.width) - 0.5))
	return mgl64.Vec3{ring * x, y, -ring * z}
}

// resampled returns a panorama in which each texel is the mean of those of a picture that
// it covers, by their area on the sphere.
func resampled(width, fromWidth, fromHeight int, pixel func(i int) mgl32.Vec3) panorama {
	p := newPanorama(width)
	for i := range p.light {
		row, column := i/width, i%width
		top, left := row*fromHeight/p.height(), column*fromWidth/width
		var total float32
		for y := top; y < max(top+1, (row+1)*fromHeight/p.height()); y++ {
			area := float32(math.Sin(math.Pi * (float64(y) + 0.5) / float64(fromHeight)))
			for x := left; x < max(left+1, (column+1)*fromWidth/width); x++ {
				p.light[i], total = p.light[i].Add(pixel(y*fromWidth+x).Mul(area)), total+area
			}
		}
		p.light[i] = p.light[i].Mul(1 / total)
	}
	return p
}

// blur returns what a surface of some roughness mirrors when seen head-on. The lobe
// is the same all along a row, so its weights are worked out once for each. Summing
// them leaves none of the speckles that sampling a small bright sun does.
func (p *panorama) blur(roughness float64) panorama {
	type tap struct {
		row, shift int
		weight     float32
	}
	var taps []tap
	directions := make([]mgl64.Vec3, len(p.light))
	for i := range directions {
		directions[i] = p.direction(i/p.width, i%p.width)
	}
	blurred, a2 := newPanorama(p.width), math.Pow(roughness, 4)
	for row := range p.height() {
		taps = taps[:0]
		var total float32
		for i, d := range directions {
			const negligible = 1e-3 // of the lobe's peak
			cosine := d.Dot(directions[row*p.width])
			spread := a2 / ((1+cosine)/2*(a2-1) + 1)
			if weight := spread * spread * cosine; weight > negligible {
				area := math.Sqrt(1 - d[1]*d[1])
				taps, total = append(taps, tap{i / p.width, i % p.width, float32(weight * area)}), total+float32(weight*area)
			}
		}
		out := blurred.light[row*p.width:][:p.width]
		for _, t := range taps {
			from, weight := p.light[t.row*p.width:][:p.width], t.weight/total
			for column := range out {
				sum, light := &out[column], &from[(column+t.shift)&(p.width-1)]
				sum[0], sum[1], sum[2] = sum[0]+weight*light[0], sum[1]+weight*light[1], sum[2]+weight*light[2]
			}
		}
	}
	return blurred
}
