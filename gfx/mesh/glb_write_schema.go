package mesh

import "encoding/json"

// A glbDocument is the JSON that is written. It is apart from the types that are
// read, which are lax about names and numbers, and have what only old files use.
type glbDocument struct {
	Asset struct {
		Version   string `json:"version"`
		Generator string `json:"generator"`
	} `json:"asset"`
	ExtensionsUsed     []string        `json:"extensionsUsed,omitempty"`
	ExtensionsRequired []string        `json:"extensionsRequired,omitempty"`
	Extras             json.RawMessage `json:"extras,omitempty"`
	Scene              int             `json:"scene"`
	Scenes             [1]struct {
		Nodes []int `json:"nodes"`
	} `json:"scenes"`
	Nodes       []glbNode      `json:"nodes"`
	Meshes      []glbMesh      `json:"meshes,omitempty"`
	Skins       []glbSkin      `json:"skins,omitempty"`
	Cameras     []glbCamera    `json:"cameras,omitempty"`
	Animations  []glbAnimation `json:"animations,omitempty"`
	Materials   []glbMaterial  `json:"materials,omitempty"`
	Textures    []glbTexture   `json:"textures,omitempty"`
	Samplers    []glbSampler   `json:"samplers,omitempty"`
	Images      []glbImage     `json:"images,omitempty"`
	Accessors   []glbAccessor  `json:"accessors,omitempty"`
	BufferViews []glbRange     `json:"bufferViews,omitempty"`
	Buffers     [1]struct {
		ByteLength int `json:"byteLength"`
	} `json:"buffers"`
	Extensions struct {
		Lights struct {
			Lights []glbLight `json:"lights"`
		} `json:"KHR_lights_punctual"`
	} `json:"extensions,omitzero"`
}

type glbLabel struct {
	Name   string          `json:"name,omitempty"`
	Extras json.RawMessage `json:"extras,omitempty"`
}

type glbNode struct {
	glbLabel
	Children    []int     `json:"children,omitempty"`
	Matrix      []float64 `json:"matrix,omitempty"`
	Translation []float64 `json:"translation,omitempty"`
	Rotation    []float64 `json:"rotation,omitempty"`
	Scale       []float64 `json:"scale,omitempty"`
	Mesh        *int      `json:"mesh,omitempty"`
	Skin        *int      `json:"skin,omitempty"`
	Camera      *int      `json:"camera,omitempty"`
	Weights     []float32 `json:"weights,omitempty"`
	Extensions  struct {
		Instancing struct {
			Attributes map[string]int `json:"attributes"`
		} `json:"EXT_mesh_gpu_instancing,omitzero"`
		Visibility struct {
			Visible *bool `json:"visible"`
		} `json:"KHR_node_visibility,omitzero"`
		Light struct {
			Light *int `json:"light"`
		} `json:"KHR_lights_punctual,omitzero"`
	} `json:"extensions,omitzero"`
}

type glbMesh struct {
	glbLabel
	Primitives []glbPrimitive `json:"primitives"`
}

type glbPrimitive struct {
	Attributes map[string]int   `json:"attributes"`
	Targets    []map[string]int `json:"targets,omitempty"`
	Indices    *int             `json:"indices,omitempty"`
	Material   *int             `json:"material,omitempty"`
	Mode       int              `json:"mode"`
}

type glbSkin struct {
	glbLabel
	Joints              []int `json:"joints"`
	InverseBindMatrices int   `json:"inverseBindMatrices"`
}

type glbCamera struct {
	glbLabel
	Type         string  `json:"type"`
	Perspective  glbLens `json:"perspective,omitzero"`
	Orthographic glbLens `json:"orthographic,omitzero"`
}

type glbLens struct {
	YFov        float64 `json:"yfov,omitempty"`
	AspectRatio float64 `json:"aspectRatio,omitempty"`
	XMag        float64 `json:"xmag,omitempty"`
	YMag        float64 `json:"ymag,omitempty"`
	ZNear       float64 `json:"znear"`
	ZFar        float64 `json:"zfar,omitempty"`
}

type glbLight struct {
	glbLabel
	Type      string     `json:"type"`
	Color     [3]float32 `json:"color"`
	Intensity float32    `json:"intensity"`
	Range     float32    `json:"range,omitempty"`
	Spot      struct {
		InnerConeAngle float32 `json:"innerConeAngle"`
		OuterConeAngle float32 `json:"outerConeAngle"`
	} `json:"spot,omitzero"`
}

type glbAnimation struct {
	glbLabel
	Channels []glbChannel `json:"channels"`
	Samplers []glbKeys    `json:"samplers"`
}

type glbChannel struct {
	Sampler int `json:"sampler"`
	Target  struct {
		Node int    `json:"node"`
		Path string `json:"path"`
	} `json:"target"`
}

type glbKeys struct {
	Input         int    `json:"input"`
	Output        int    `json:"output"`
	Interpolation string `json:"interpolation,omitempty"`
}

type glbMaterial struct {
	glbLabel
	PBR struct {
		BaseColorFactor          []float32      `json:"baseColorFactor"`
		BaseColorTexture         *glbTextureUse `json:"baseColorTexture,omitempty"`
		MetallicFactor           float32        `json:"metallicFactor"`
		RoughnessFactor          float32        `json:"roughnessFactor"`
		MetallicRoughnessTexture *glbTextureUse `json:"metallicRoughnessTexture,omitempty"`
	} `json:"pbrMetallicRoughness"`
	NormalTexture    *glbTextureUse `json:"normalTexture,omitempty"`
	OcclusionTexture *glbTextureUse `json:"occlusionTexture,omitempty"`
	EmissiveTexture  *glbTextureUse `json:"emissiveTexture,omitempty"`
	EmissiveFactor   [3]float32     `json:"emissiveFactor,omitzero"`
	AlphaMode        string         `json:"alphaMode"`
	AlphaCutoff      *float32       `json:"alphaCutoff,omitempty"`
	DoubleSided      bool           `json:"doubleSided,omitempty"`
	Extensions       struct {
		Unlit    *struct{} `json:"KHR_materials_unlit,omitempty"`
		Emission struct {
			EmissiveStrength float32 `json:"emissiveStrength"`
		} `json:"KHR_materials_emissive_strength,omitzero"`
		Specular struct {
			ColorFactor  []float32      `json:"specularColorFactor"`
			ColorTexture *glbTextureUse `json:"specularColorTexture,omitempty"`
		} `json:"KHR_materials_specular,omitzero"`
		Glossy struct {
			DiffuseFactor    []float32      `json:"diffuseFactor"`
			DiffuseTexture   *glbTextureUse `json:"diffuseTexture,omitempty"`
			SpecularFactor   []float32      `json:"specularFactor"`
			GlossinessFactor float32        `json:"glossinessFactor"`
			Texture          *glbTextureUse `json:"specularGlossinessTexture,omitempty"`
		} `json:"KHR_materials_pbrSpecularGlossiness,omitzero"`
	} `json:"extensions,omitzero"`
}

type glbTextureUse struct {
	Index    int      `json:"index"`
	TexCoord int      `json:"texCoord,omitempty"`
	Scale    *float32 `json:"scale,omitempty"`
	Strength *float32 `json:"strength,omitempty"`
}

type glbTexture struct {
	glbSource
	Sampler    int                  `json:"sampler"`
	Extensions map[string]glbSource `json:"extensions,omitempty"`
}

type glbSource struct {
	Source *int `json:"source,omitempty"`
}

type glbSampler struct {
	MagFilter natural `json:"magFilter"`
	MinFilter natural `json:"minFilter"`
	WrapS     natural `json:"wrapS,omitempty"`
	WrapT     natural `json:"wrapT,omitempty"`
}

type glbImage struct {
	glbLabel
	MIMEType   string `json:"mimeType"`
	BufferView int    `json:"bufferView"`
}

type glbAccessor struct {
	BufferView    int       `json:"bufferView"`
	ComponentType natural   `json:"componentType"`
	Normalized    bool      `json:"normalized,omitempty"`
	Count         int       `json:"count"`
	Type          string    `json:"type"`
	Min           []float64 `json:"min,omitempty"`
	Max           []float64 `json:"max,omitempty"`
}

type glbRange struct {
	Buffer     int `json:"buffer"`
	ByteOffset int `json:"byteOffset"`
	ByteLength int `json:"byteLength"`
	Target     int `json:"target,omitempty"`
}
