package mesh

import (
	"cmp"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
)

func unitRange(value float32) float32 { return mgl32.Clamp(finiteOrZero(value), 0, 1) }

// linearLight decodes a component of one of the model's colours.
func (w *glbWriter) linearLight(value float32) float32 {
	switch {
	case w.model.LinearColors:
		return value
	case value <= 0.04045:
		return value / 12.92
	}
	return float32(math.Pow((float64(value)+0.055)/1.055, 2.4))
}

func (w *glbWriter) linearColor(color mgl32.Vec4) mgl32.Vec4 {
	for i, component := range color {
		if color[i] = unitRange(component); i < 3 {
			color[i] = w.linearLight(color[i])
		}
	}
	return color
}

func (w *glbWriter) describeMaterial(m *Material) glbMaterial {
	out := glbMaterial{glbLabel: glbLabel{m.Name, m.Extras}, AlphaMode: strings.ToUpper(m.AlphaMode.String()), DoubleSided: m.DoubleSided}
	pbr := &out.PBR
	pbr.BaseColorFactor, pbr.MetallicFactor, pbr.RoughnessFactor = new(w.linearColor(m.Color))[:], unitRange(m.Metallic), unitRange(m.Roughness)
	color, finish := m.Texture, m.RoughnessMap
	if m.AlphaMap != nil {
		color = w.combined(withAlpha, m.Texture, m.AlphaMap)
	}
	if m.MetallicMap.image() != m.RoughnessMap.image() {
		finish = w.combined(withMetal, m.RoughnessMap, m.MetallicMap)
	}
	pbr.BaseColorTexture, pbr.MetallicRoughnessTexture = w.textureUse(color), w.textureUse(finish)
	if m.NormalMap != nil {
		out.NormalTexture = w.textureUse(w.combined(asNormals, m.NormalMap, nil))
		out.NormalTexture.Scale = &m.NormalScale
	}
	if out.OcclusionTexture = w.textureUse(m.OcclusionMap); m.OcclusionMap != nil {
		out.OcclusionTexture.Strength = new(unitRange(m.OcclusionStrength))
	}
	if m.AlphaMode == Mask {
		out.AlphaCutoff = new(max(m.AlphaCutoff, 0))
	}
	if m.Unlit {
		out.Extensions.Unlit = &struct{}{}
		w.use("KHR_materials_unlit", false)
	}
	w.describeEmission(&out, m)
	w.describeSpecular(&out, m)
	return out
}

func (w *glbWriter) describeEmission(out *glbMaterial, m *Material) {
	strength := max(1, w.linearLight(max(m.Emissive[0], m.Emissive[1], m.Emissive[2])))
	for i, component := range m.Emissive {
		out.EmissiveFactor[i] = unitRange(w.linearLight(component) / strength)
	}
	if out.EmissiveTexture = w.textureUse(m.EmissiveMap); strength > 1 && !m.Unlit {
		out.Extensions.Emission.EmissiveStrength = strength
		w.use("KHR_materials_emissive_strength", false)
	}
}

func (w *glbWriter) describeSpecular(out *glbMaterial, m *Material) {
	switch usual := NewMaterial("").Specular; {
	case m.Unlit:
	case m.Glossy:
		older := &out.Extensions.Glossy
		older.DiffuseFactor, older.DiffuseTexture = out.PBR.BaseColorFactor, out.PBR.BaseColorTexture
		older.SpecularFactor, older.GlossinessFactor, older.Texture = m.Specular[:], 1-unitRange(m.Roughness), w.textureUse(m.SpecularMap)
		w.use("KHR_materials_pbrSpecularGlossiness", false)
	case m.SpecularMap != nil || !m.Specular.ApproxEqualThreshold(usual, 1e-5):
		specular := &out.Extensions.Specular
		specular.ColorFactor, specular.ColorTexture = new(m.Specular.Mul(1 / usual[0]))[:], w.textureUse(m.SpecularMap)
		w.use("KHR_materials_specular", false)
	}
}

func (t *Texture) image() *Image {
	if t == nil {
		return nil
	}
	return t.Image
}

// combined returns a texture that is sampled as the first of two that is there, of an
// image made from both.
func (w *glbWriter) combined(method imageMethod, first, second *Texture) *Texture {
	texture := *cmp.Or(first, second)
	texture.Image = w.madeImage(imageRecipe{method, first.image(), second.image()})
	return &texture
}

func (w *glbWriter) textureUse(texture *Texture) *glbTextureUse {
	if texture == nil {
		return nil
	}
	sampled := *texture
	sampled.UVSet = 0
	return &glbTextureUse{Index: *addOnce(w.textures, &w.Textures, sampled, w.describeTexture), TexCoord: texture.UVSet}
}

func (w *glbWriter) describeTexture(t Texture) glbTexture {
	const gltfLinearMipmapLinear = 9987
	sampler := glbSampler{
		MagFilter: gltfLinear, MinFilter: gltfLinearMipmapLinear, WrapS: keyFor(gltfWraps, t.WrapU), WrapT: keyFor(gltfWraps, t.WrapV),
	}
	if t.Nearest {
		sampler.MagFilter = gltfNearest
	}
	if t.NoMips {
		sampler.MinFilter = gltfLinear
	} else if t.NearestMip {
		sampler.MinFilter = gltfLinearMipmapNearest
	}
	if t.NearestMin {
		sampler.MinFilter-- // each nearest filter comes just before its linear one
	}
	out := glbTexture{Sampler: *addOnce(w.samplers, &w.Samplers, sampler, func(s glbSampler) glbSampler { return s })}
	image := t.Image
	if kind, _ := imageKind(image.Data); kind == "" {
		image = w.madeImage(imageRecipe{asPNG, image, nil})
	}
	kind, extension := imageKind(image.Data)
	source := glbSource{addOnce(w.images, &w.Images, image, func(*Image) glbImage {
		return glbImage{glbLabel: glbLabel{Name: image.Name}, MIMEType: kind, BufferView: w.addView(image.Data, glbAnyData)}
	})}
	if extension == "" {
		out.glbSource = source
	} else {
		out.Extensions = map[string]glbSource{extension: source}
		w.use(extension, true)
	}
	return out
}
