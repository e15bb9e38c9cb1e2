package mesh

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
)

// A gltfLook is a material, and the texture coordinates that it needs.
type gltfLook struct {
	*Material
	// uvs says what each TEXCOORDn of the vertices is made from.
	uvs []uvUse
}

// A uvUse is one of the file's sets of texture coordinates. Its transform goes
// into the vertices, so that any shader can use them.
type uvUse struct {
	set       natural
	transform uvTransform
}

// A uvTransform has the rows of a 2×3 matrix.
type uvTransform [2][3]float64

var identityUVs = uvTransform{{1, 0, 0}, {0, 1, 0}}

var (
	gltfAlphaModes = map[string]AlphaMode{"": Opaque, "OPAQUE": Opaque, "MASK": Mask, "BLEND": Blend}
	gltfWraps      = map[natural]Wrap{33071: Clamp, 33648: Mirror}
)

// The filters of a sampler.
const (
	gltfNearest              = 9728
	gltfLinear               = 9729
	gltfNearestMipmapNearest = 9984
	gltfLinearMipmapNearest  = 9985
	gltfNearestMipmapLinear  = 9986
)

func (r *gltfReader) look(material *natural) (look *gltfLook, err error) {
	if material != nil {
		look, err = loadOnce(r, r.materials, r.Materials, "materials", *material, r.loadMaterial)
		if err == nil || errors.Is(err, ErrLimit) {
			return look, err
		}
		r.forgive("a material", err)
	}
	if r.plain == nil {
		r.plain, _ = r.loadMaterial(&gltfMaterial{}) // it has nothing that could be wrong
		r.plain.Default = true
	}
	if material != nil {
		r.materials[*material] = r.plain
	}
	return r.plain, nil
}

func (r *gltfReader) loadMaterial(description *gltfMaterial) (*gltfLook, error) {
	m, pbr := NewMaterial(description.Name), &description.PBRMetallicRoughness
	m.Extras, m.DoubleSided, m.Unlit = description.Extras, description.DoubleSided, description.Extensions.Unlit != nil
	var known bool
	if m.AlphaMode, known = gltfAlphaModes[strings.ToUpper(description.AlphaMode)]; !known {
		return nil, fmt.Errorf("alphaMode cannot be %q", description.AlphaMode)
	}
	m.AlphaCutoff = valueOr(description.AlphaCutoff, m.AlphaCutoff)
	m.Metallic, m.Roughness = valueOr(pbr.MetallicFactor, 1), valueOr(pbr.RoughnessFactor, 1)
	m.NormalScale = valueOr(valueOr(description.NormalTexture, gltfTextureUse{}).Scale, 1)
	m.OcclusionStrength = valueOr(valueOr(description.OcclusionTexture, gltfTextureUse{}).Strength, 1)
	uses := [MapCount]*gltfTextureUse{
		ColorMap: pbr.BaseColorTexture, MetallicMap: pbr.MetallicRoughnessTexture, RoughnessMap: pbr.MetallicRoughnessTexture,
		NormalMap: description.NormalTexture, OcclusionMap: description.OcclusionTexture, EmissiveMap: description.EmissiveTexture,
	}
	color, specular := pbr.BaseColorFactor, []float32(nil)
	if older := description.Extensions.SpecularGlossiness; older != nil {
		color, specular = older.DiffuseFactor, older.SpecularFactor
		m.Metallic, m.Roughness, m.Specular, m.Glossy = 0, 1-valueOr(older.GlossinessFactor, 1), mgl32.Vec3{1, 1, 1}, true
		uses[ColorMap], uses[SpecularMap], uses[MetallicMap], uses[RoughnessMap] = older.DiffuseTexture, older.SpecularGlossinessTexture, nil, nil
	}
	if len(color) == 3 {
		color = append(color, 1)
	}
	if err := errors.Join(
		setNumbers("a colour", m.Color[:], color), setNumbers("specularFactor", m.Specular[:], specular),
		setNumbers("emissiveFactor", m.Emissive[:], description.EmissiveFactor),
	); err != nil {
		return nil, err
	}
	m.Emissive = m.Emissive.Mul(valueOr(description.Extensions.Emission.EmissiveStrength, 1))
	return r.attachMaps(m, &uses)
}

func (r *gltfReader) attachMaps(m *Material, uses *[MapCount]*gltfTextureUse) (*gltfLook, error) {
	look := &gltfLook{Material: m}
	for kind, place := range m.Maps() {
		use := uses[kind]
		if use == nil {
			continue
		}
		texture, err := r.texture(use.Index)
		if errors.Is(err, ErrLimit) {
			return nil, err
		}
		r.forgive("a texture", err)
		uvs := use.uvs()
		if !slices.Contains(look.uvs, uvs) {
			look.uvs = append(look.uvs, uvs)
		}
		if texture != nil {
			*place, texture.UVSet = texture, slices.Index(look.uvs, uvs)
		}
	}
	return look, nil
}

func (use *gltfTextureUse) uvs() uvUse {
	transform := use.Extensions.Transform
	if transform == nil {
		return uvUse{use.TexCoord, identityUVs}
	}
	scale := valueOr(transform.Scale, [2]float64{1, 1})
	sin, cos := math.Sincos(transform.Rotation)
	return uvUse{valueOr(transform.TexCoord, use.TexCoord), uvTransform{
		{cos * scale[0], sin * scale[1], transform.Offset[0]},
		{-sin * scale[0], cos * scale[1], transform.Offset[1]},
	}}
}

// texture returns nil for one whose image file is missing.
func (r *gltfReader) texture(index natural) (*Texture, error) {
	description, err := element(r.Textures, "textures", index)
	if err != nil {
		return nil, err
	}
	more := &description.Extensions
	source := cmp.Or(description.Source, more.WebP.Source, more.Basis.Source, more.DDS.Source)
	if source == nil {
		return nil, fmt.Errorf("textures[%v] has no PNG, JPEG, WebP, KTX 2 or DDS image", index)
	}
	image, err := loadOnce(r, r.images, r.Images, "images", *source, func(image *gltfImage) (*Image, error) {
		return r.loadImage(image, *source)
	})
	if err != nil {
		r.images[*source] = nil // once is enough to say so
	}
	if image == nil || err != nil {
		return nil, err
	}
	texture := &Texture{Image: image}
	if description.Sampler != nil {
		sampler, err := element(r.Samplers, "samplers", *description.Sampler)
		if err != nil {
			return nil, err
		}
		shrink := sampler.MinFilter
		texture.WrapU, texture.WrapV = gltfWraps[sampler.WrapS], gltfWraps[sampler.WrapT]
		texture.Nearest, texture.NoMips = sampler.MagFilter == gltfNearest, shrink == gltfNearest || shrink == gltfLinear
		texture.NearestMin = shrink == gltfNearest || shrink == gltfNearestMipmapNearest || shrink == gltfNearestMipmapLinear
		texture.NearestMip = shrink == gltfNearestMipmapNearest || shrink == gltfLinearMipmapNearest
	}
	return texture, nil
}

func (r *gltfReader) loadImage(description *gltfImage, index natural) (image *Image, err error) {
	image = &Image{Name: cmp.Or(description.Name, "image "+index.String())}
	switch {
	case description.BufferView != nil:
		image.Data, err = r.view(*description.BufferView)
	case isDataURI(description.URI):
		image.Data, err = decodeDataURI(description.URI)
	case description.URI == "":
		err = errors.New("the image has neither a uri nor a bufferView")
	default:
		image = r.readImage(r.folder.start, fileOfURI(description.URI))
	}
	return image, err
}
