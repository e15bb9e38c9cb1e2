package mesh

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// A gltfLook is a material, and the texture coordinates that it needs.
type gltfLook struct {
	*Material
	uvSet natural
	// uvTransform goes into the vertices, so that any shader can use them.
	uvTransform uvTransform
}

// A uvTransform has the rows of a 2×3 matrix.
type uvTransform [2][3]float64

var identityUVs = uvTransform{{1, 0, 0}, {0, 1, 0}}

var (
	gltfAlphaModes = map[string]AlphaMode{"": Opaque, "OPAQUE": Opaque, "MASK": Mask, "BLEND": Blend}
	gltfWraps      = map[natural]Wrap{33071: Clamp, 33648: Mirror}
)

const gltfNearest = 9728

func (r *gltfReader) look(material *natural) (*gltfLook, error) {
	if material != nil {
		return loadOnce(r, r.materials, r.Materials, "materials", *material, r.loadMaterial)
	}
	if r.plain == nil {
		r.plain = &gltfLook{Material: defaultMaterial(""), uvTransform: identityUVs}
		r.plain.DoubleSided = false
	}
	return r.plain, nil
}

func (r *gltfReader) loadMaterial(description *gltfMaterial) (*gltfLook, error) {
	look := &gltfLook{Material: defaultMaterial(description.Name), uvTransform: identityUVs}
	look.Default, look.DoubleSided, look.Unlit = false, description.DoubleSided, description.Extensions.Unlit != nil
	var known bool
	if look.AlphaMode, known = gltfAlphaModes[description.AlphaMode]; !known {
		return nil, fmt.Errorf("alphaMode cannot be %q", description.AlphaMode)
	}
	if description.AlphaCutoff != nil {
		look.AlphaCutoff = *description.AlphaCutoff
	}
	color, use := description.PBRMetallicRoughness.BaseColorFactor, description.PBRMetallicRoughness.BaseColorTexture
	if older := description.Extensions.SpecularGlossiness; older != nil {
		color, use = older.DiffuseFactor, older.DiffuseTexture
	}
	if color != nil && len(color) != 4 {
		return nil, fmt.Errorf("a colour takes 4 numbers, not %d", len(color))
	}
	copy(look.Color[:], color)
	if use == nil {
		return look, nil
	}
	look.setUVs(use)
	var err error
	look.Texture, err = r.texture(use.Index)
	return look, err
}

func (look *gltfLook) setUVs(use *gltfTextureUse) {
	look.uvSet = use.TexCoord
	transform := use.Extensions.Transform
	if transform == nil {
		return
	}
	look.uvSet = *cmp.Or(transform.TexCoord, &use.TexCoord)
	scale := cmp.Or(transform.Scale, &[2]float64{1, 1})
	sin, cos := math.Sincos(transform.Rotation)
	look.uvTransform = uvTransform{
		{cos * scale[0], sin * scale[1], transform.Offset[0]},
		{-sin * scale[0], cos * scale[1], transform.Offset[1]},
	}
}

// texture returns nil for one whose image cannot be had.
func (r *gltfReader) texture(index natural) (*Texture, error) {
	description, err := element(r.Textures, "textures", index)
	if err != nil {
		return nil, err
	}
	source := cmp.Or(description.Source, description.Extensions.WebP.Source)
	if source == nil {
		r.warn("texture %v is left out: it has no PNG, JPEG or WebP image", index)
		return nil, nil
	}
	image, err := loadOnce(r, r.images, r.Images, "images", *source, func(image *gltfImage) (*Image, error) {
		return r.loadImage(image, *source)
	})
	if image == nil || err != nil {
		return nil, r.errorIn("textures", index, err)
	}
	texture := &Texture{Image: image}
	if description.Sampler != nil {
		sampler, err := element(r.Samplers, "samplers", *description.Sampler)
		if err != nil {
			return nil, r.errorIn("textures", index, err)
		}
		texture.WrapU, texture.WrapV = gltfWraps[sampler.WrapS], gltfWraps[sampler.WrapT]
		texture.Nearest = sampler.MagFilter == gltfNearest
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
