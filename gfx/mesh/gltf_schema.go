package mesh

import (
	"encoding/json"
	"math"
	"strconv"
)

// A natural is an index, count or size in a glTF document. JSON may spell it 3.0
// or 3e0. Anything else reads as notNatural, which fails every range check, and
// none is large enough to overflow when multiplied by a stride.
type natural int

const notNatural natural = 1 << 40

// UnmarshalJSON implements json.Unmarshaler.
func (n *natural) UnmarshalJSON(text []byte) error {
	value, err := strconv.ParseFloat(string(text), 64)
	if *n = notNatural; err == nil && value >= 0 && value < float64(notNatural) && value == math.Trunc(value) {
		*n = natural(value)
	}
	return nil
}

func (n natural) String() string {
	if n == notNatural {
		return "(not a plain whole number from 0 up)"
	}
	return strconv.Itoa(int(n))
}

// A gltfDocument has the parts of glTF 2.0 that a model keeps. The
// decoder matches field names without regard to case.
type gltfDocument struct {
	Asset              struct{ Version, MinVersion string }
	ExtensionsRequired []string
	ExtensionsUsed     []string
	Extras             json.RawMessage
	Animations         []gltfAnimation
	Cameras            []gltfCamera
	Scene              *natural
	Scenes             []struct{ Nodes []natural }
	Nodes              []gltfNode
	Skins              []gltfSkin
	Meshes             []gltfMesh
	Accessors          []gltfAccessor
	BufferViews        []gltfBufferView
	Buffers            []gltfBuffer
	Materials          []gltfMaterial
	Textures           []gltfTexture
	Images             []gltfImage
	Samplers           []gltfSampler
	Extensions         struct {
		Lights struct{ Lights []gltfLight } `json:"KHR_lights_punctual"`
	}
}

type gltfNode struct {
	Name                                 string
	Children                             []natural
	Extras                               json.RawMessage
	Mesh, Skin, Camera                   *natural
	Matrix, Translation, Rotation, Scale []float64
	Weights                              []float32
	Extensions                           struct {
		Instancing *struct{ Attributes map[string]natural } `json:"EXT_mesh_gpu_instancing"`
		Visibility struct{ Visible *bool }                  `json:"KHR_node_visibility"`
		Light      struct{ Light *natural }                 `json:"KHR_lights_punctual"`
	}
}

type gltfCamera struct {
	Name         string
	Perspective  *struct{ YFov, AspectRatio, ZNear, ZFar float64 }
	Orthographic *struct{ XMag, YMag, ZNear, ZFar float64 }
}

type gltfLight struct {
	Name, Type string
	Color      []float32
	Intensity  *float32
	Range      float32
	Spot       struct {
		InnerConeAngle float32
		OuterConeAngle *float32
	}
}

type gltfAnimation struct {
	Name     string
	Extras   json.RawMessage
	Channels []gltfChannel
	Samplers []struct {
		Input, Output natural
		Interpolation string
	}
}

type gltfChannel struct {
	Sampler natural
	Target  struct {
		Node *natural
		Path string
	}
}

type gltfSkin struct {
	Name                string
	InverseBindMatrices *natural
	Joints              []natural
}

type gltfMesh struct {
	Name       string
	Extras     json.RawMessage
	Primitives []gltfPrimitive
	Weights    []float32
}

type gltfPrimitive struct {
	Attributes              map[string]natural
	Targets                 []map[string]natural
	Indices, Material, Mode *natural
	Extensions              struct {
		Draco *gltfDraco `json:"KHR_draco_mesh_compression"`
	}
}

type gltfAccessor struct {
	BufferView                       *natural
	ByteOffset, ComponentType, Count natural
	Normalized                       bool
	Min, Max                         []float64
	Type                             string
	Sparse                           *struct {
		Count           natural
		Indices, Values struct{ BufferView, ByteOffset, ComponentType natural }
	}
}

type gltfRange struct{ Buffer, ByteOffset, ByteLength, ByteStride natural }

type gltfBufferView struct {
	gltfRange
	Extensions struct {
		Meshopt      *gltfCompressedRange `json:"KHR_meshopt_compression"`
		OlderMeshopt *gltfCompressedRange `json:"EXT_meshopt_compression"`
	}
}

type gltfCompressedRange struct {
	gltfRange
	Count        natural
	Mode, Filter string
}

type gltfBuffer struct {
	URI        string
	ByteLength natural
}

type gltfMaterial struct {
	Name                 string
	Extras               json.RawMessage
	PBRMetallicRoughness struct {
		BaseColorFactor                            []float32
		MetallicFactor, RoughnessFactor            *float32
		BaseColorTexture, MetallicRoughnessTexture *gltfTextureUse
	}
	NormalTexture, OcclusionTexture, EmissiveTexture *gltfTextureUse
	EmissiveFactor                                   []float32
	AlphaMode                                        string
	AlphaCutoff                                      *float32
	DoubleSided                                      bool
	Extensions                                       struct {
		Unlit              *struct{}                           `json:"KHR_materials_unlit"`
		Emission           struct{ EmissiveStrength *float32 } `json:"KHR_materials_emissive_strength"`
		SpecularGlossiness *struct {
			DiffuseFactor, SpecularFactor             []float32
			GlossinessFactor                          *float32
			DiffuseTexture, SpecularGlossinessTexture *gltfTextureUse
		} `json:"KHR_materials_pbrSpecularGlossiness"`
	}
}

type gltfTextureUse struct {
	Index, TexCoord natural
	Scale, Strength *float32
	Extensions      struct {
		Transform *struct {
			Offset   [2]float64
			Rotation float64
			Scale    *[2]float64
			TexCoord *natural
		} `json:"KHR_texture_transform"`
	}
}

type gltfTexture struct {
	Sampler, Source *natural
	Extensions      struct {
		WebP  struct{ Source *natural } `json:"EXT_texture_webp"`
		Basis struct{ Source *natural } `json:"KHR_texture_basisu"`
		DDS   struct{ Source *natural } `json:"MSFT_texture_dds"`
	}
}

type gltfImage struct {
	Name, URI  string
	BufferView *natural
}

type gltfSampler struct{ MagFilter, MinFilter, WrapS, WrapT natural }
