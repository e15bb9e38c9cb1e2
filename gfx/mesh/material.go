package mesh

import (
	"encoding/json"

	"github.com/go-gl/mathgl/mgl32"
)

// An AlphaMode says what a material's alpha means.
type AlphaMode uint8

// The alpha modes.
const (
	// Opaque ignores alpha.
	Opaque AlphaMode = iota
	// Mask leaves out what has less alpha than the material's cutoff.
	Mask
	// Blend mixes the surface with what lies behind it.
	Blend
)

func (m AlphaMode) String() string { return [...]string{"opaque", "mask", "blend"}[m] }

// A Material follows glTF's metallic-roughness model. Each value is multiplied
// by its map, and the colour by the vertex colour too. A map is nil if there is
// none, or if its file is missing. Start from [NewMaterial].
type Material struct {
	Name   string
	Extras json.RawMessage

	Color   mgl32.Vec4
	Texture *Texture
	// AlphaMap gives its alpha, or its grey if it is wholly opaque.
	AlphaMap    *Texture
	AlphaMode   AlphaMode
	AlphaCutoff float32

	// MetallicMap gives its blue and RoughnessMap its green, so one image can serve both.
	Metallic, Roughness       float32
	MetallicMap, RoughnessMap *Texture
	// Specular is the share of light, always linear, that a non-metal reflects head-on.
	Specular    mgl32.Vec3
	SpecularMap *Texture
	// Glossy says that the alpha of SpecularMap multiplies 1 − Roughness.
	Glossy bool

	// NormalMap has green towards the top of the image. A grey one gives heights.
	NormalMap   *Texture
	NormalScale float32
	// OcclusionMap gives its red.
	OcclusionMap      *Texture
	OcclusionStrength float32
	// Emissive may be above 1.
	Emissive    mgl32.Vec3
	EmissiveMap *Texture

	// DoubleSided says that back faces show. Only glTF can turn it off.
	DoubleSided bool
	// Unlit says that the colour is final.
	Unlit bool
	// Default says that the file gave no material, or one that is missing.
	Default bool
}

// NewMaterial returns a white, somewhat rough non-metal that shows on both sides.
func NewMaterial(name string) *Material {
	return &Material{
		Name: name, Color: mgl32.Vec4{1, 1, 1, 1}, AlphaCutoff: 0.5, Roughness: 0.6, Specular: mgl32.Vec3{0.04, 0.04, 0.04},
		NormalScale: 1, OcclusionStrength: 1, DoubleSided: true,
	}
}

func defaultMaterial(name string) *Material {
	material := NewMaterial(name)
	material.Default = true
	return material
}

// A Map is one of a material's uses for a texture.
type Map uint8

// The maps. Those up to EmissiveMap hold sRGB colours, and the rest plain numbers.
const (
	ColorMap Map = iota
	SpecularMap
	EmissiveMap
	AlphaMap
	MetallicMap
	RoughnessMap
	NormalMap
	OcclusionMap
	// MapCount is one more than the last map.
	MapCount
)

func (m Map) String() string {
	return [...]string{"color", "specular", "emissive", "alpha", "metallic", "roughness", "normal", "occlusion"}[m]
}

// Maps returns the place of each of the material's maps.
func (m *Material) Maps() [MapCount]**Texture {
	return [...]**Texture{
		&m.Texture, &m.SpecularMap, &m.EmissiveMap, &m.AlphaMap, &m.MetallicMap, &m.RoughnessMap, &m.NormalMap, &m.OcclusionMap,
	}
}

// MaxUVSets is the number of texture coordinates that a vertex can have.
const MaxUVSets = 8

// A Texture is an image and the way to sample it.
type Texture struct {
	// Image is shared by the textures that use it.
	Image *Image
	// UVSet is the n of the TEXCOORDn that it uses, which has any transform
	// applied. It is 0 for a material's colour.
	UVSet        int
	WrapU, WrapV Wrap
	// Nearest says that magnified texels keep their edges, NearestMin that
	// shrunken ones do, and NearestMip that two mip levels are never mixed.
	Nearest, NearestMin, NearestMip bool
	// NoMips says that only the full-size image is sampled.
	NoMips bool
}

// An Image is an image file, not yet decoded.
type Image struct {
	Name string
	Data []byte
}

// A Wrap says what a texture shows outside 0…1.
type Wrap uint8

// The ways to wrap.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

func (w Wrap) String() string { return [...]string{"repeat", "clamp", "mirror"}[w] }
