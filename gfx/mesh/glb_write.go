package mesh

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// WriteGLB writes the model's nodes and clips, with all that they use, as one GLB
// file. It writes nothing if the model cannot be saved.
//
// Geometry is not compressed. Colours become linear, and images that glTF does not
// know become PNG.
func (m *Model) WriteGLB(out io.Writer) error {
	w := &glbWriter{
		model: m, meshes: map[*Mesh]int{}, skins: map[*Skin]int{}, cameras: map[*Camera]int{}, lights: map[*Light]int{},
		times: map[sliceKey[float32]]int{}, vertices: map[glbVertexKey]map[string]int{}, materials: map[*Material]int{},
		textures: map[Texture]int{}, samplers: map[glbSampler]int{}, images: map[*Image]int{}, madeImages: map[imageRecipe]*Image{},
	}
	w.Asset.Version, w.Asset.Generator, w.Extras = "2.0", "luagfx", m.Extras
	for i := range m.Nodes {
		w.addNode(&m.Nodes[i])
	}
	for i := range m.Clips {
		w.addClip(&m.Clips[i])
	}
	if w.err != nil {
		return w.err
	}
	return w.write(out)
}

// A glbWriter adds what the nodes use, on demand and once. It keeps its first error.
type glbWriter struct {
	glbDocument
	model *Model
	err   error
	// views has the bytes of each buffer view.
	views [][]byte

	meshes     map[*Mesh]int
	skins      map[*Skin]int
	cameras    map[*Camera]int
	lights     map[*Light]int
	times      map[sliceKey[float32]]int
	vertices   map[glbVertexKey]map[string]int
	materials  map[*Material]int
	textures   map[Texture]int
	samplers   map[glbSampler]int
	images     map[*Image]int
	madeImages map[imageRecipe]*Image
}

// A sliceKey is equal for slices of the same memory.
type sliceKey[T any] struct {
	first *T
	count int
}

func keyOf[T any](slice []T) sliceKey[T] {
	if len(slice) == 0 {
		return sliceKey[T]{}
	}
	return sliceKey[T]{&slice[0], len(slice)}
}

// addOnce returns the place in one of the document's arrays of what describe makes
// of a key.
func addOnce[Key comparable, T any](places map[Key]int, array *[]T, key Key, describe func(Key) T) *int {
	place, known := places[key]
	if !known {
		*array = append(*array, describe(key))
		place = len(*array) - 1
		places[key] = place
	}
	return &place
}

// keyFor looks up one of the reader's tables backwards. Of several, it takes the least.
func keyFor[Key natural | string, Value comparable](table map[Key]Value, value Value) (key Key) {
	found := false
	for candidate, v := range table {
		if v == value && (!found || candidate < key) {
			key, found = candidate, true
		}
	}
	return key
}

// use declares an extension. Without one that is required, a reader would show
// something quite wrong.
func (w *glbWriter) use(extension string, required bool) {
	if slices.Contains(w.ExtensionsUsed, extension) {
		return
	}
	if w.ExtensionsUsed = append(w.ExtensionsUsed, extension); required {
		w.ExtensionsRequired = append(w.ExtensionsRequired, extension)
	}
}

func (w *glbWriter) write(out io.Writer) error {
	text, err := json.Marshal(&w.glbDocument)
	if err != nil {
		return err
	}
	text = append(text, bytes.Repeat([]byte(" "), -len(text)&3)...)
	binarySize := w.Buffers[0].ByteLength
	size := glbHeaderSize + 2*glbChunkHeaderSize + len(text) + binarySize
	if size > math.MaxUint32 {
		return overLimit("bytes in a GLB file", math.MaxUint32)
	}
	withSize := binary.LittleEndian.AppendUint32
	file := bufio.NewWriter(out) // it keeps its first error for Flush
	_, _ = file.Write(append(withSize(withSize(withSize([]byte(glbMagic), 2), uint32(size)), uint32(len(text))), "JSON"...))
	_, _ = file.Write(append(withSize(text, uint32(binarySize)), "BIN\x00"...))
	for _, view := range w.views {
		_, _ = file.Write(view)
		_, _ = file.Write(make([]byte, -len(view)&3))
	}
	return file.Flush()
}

// What a buffer view holds.
const glbAnyData, glbVertexData, glbIndexData = 0, 34962, 34963

func (w *glbWriter) addView(data []byte, target int) int {
	size := &w.Buffers[0].ByteLength
	w.BufferViews = append(w.BufferViews, glbRange{ByteOffset: *size, ByteLength: len(data), Target: target})
	w.views, *size = append(w.views, data), *size+(len(data)+3)&^3
	return len(w.views) - 1
}

func (w *glbWriter) addAccessor(data []byte, scalar scalarType, components, target int) int {
	w.Accessors = append(w.Accessors, glbAccessor{
		BufferView: w.addView(data, target), ComponentType: keyFor(gltfComponentTypes, scalar),
		Count: len(data) / scalar.size() / components, Type: keyFor(gltfComponentCounts, components),
	})
	return len(w.Accessors) - 1
}

func (w *glbWriter) addFloats(values []float32, components, target int) int {
	data := make([]byte, 4*len(values))
	for i, value := range values {
		putFloat(data[4*i:], finiteOrZero(value))
	}
	return w.addAccessor(data, float32Type, components, target)
}

// addBoundedFloats is for positions and times, whose range glTF wants stated.
func (w *glbWriter) addBoundedFloats(values []float32, components, target int) int {
	low, high := slices.Repeat([]float64{math.Inf(1)}, components), slices.Repeat([]float64{math.Inf(-1)}, components)
	for element := range slices.Chunk(values, components) {
		for i, value := range element {
			wide := float64(finiteOrZero(value))
			low[i], high[i] = min(low[i], wide), max(high[i], wide)
		}
	}
	number := w.addFloats(values, components, target)
	w.Accessors[number].Min, w.Accessors[number].Max = low, high
	return number
}

func appendNarrow(floats []float32, values ...float64) []float32 {
	for _, value := range values {
		floats = append(floats, float32(value))
	}
	return floats
}

func quaternionNumbers(q mgl64.Quat) []float64 { return []float64{q.V[0], q.V[1], q.V[2], q.W} }

func (w *glbWriter) addNode(node *Node) {
	siblings := &w.Scenes[0].Nodes
	if node.Parent >= 0 {
		siblings = &w.Nodes[node.Parent].Children
	}
	*siblings = append(*siblings, len(w.Nodes))
	out := glbNode{glbLabel: glbLabel{node.Name, node.Extras}}
	out.place(node)
	if node.Hidden {
		out.Extensions.Visibility.Visible = new(false)
		w.use("KHR_node_visibility", false)
	}
	if node.Camera != nil {
		out.Camera = addOnce(w.cameras, &w.Cameras, node.Camera, describeCamera)
	}
	if node.Light != nil {
		out.Extensions.Light.Light = addOnce(w.lights, &w.Extensions.Lights.Lights, node.Light, describeLight)
		w.use("KHR_lights_punctual", false)
	}
	if node.Mesh != nil && len(node.Mesh.Surfaces) > 0 && (node.Instances == nil || len(node.Instances) > 0) {
		out.Mesh, out.Weights = addOnce(w.meshes, &w.Meshes, node.Mesh, w.describeMesh), node.Weights
		if node.Skin != nil {
			out.Skin = addOnce(w.skins, &w.Skins, node.Skin, w.describeSkin)
		}
		if node.Instances != nil {
			out.Extensions.Instancing.Attributes = w.addInstances(node.Instances)
		}
	}
	w.Nodes = append(w.Nodes, out)
}

func (n *glbNode) place(node *Node) {
	if node.Shear != nil {
		n.Matrix = new(node.Transform())[:]
		return
	}
	if node.Translation != Unmoved.Translation {
		n.Translation = node.Translation[:]
	}
	if node.Rotation != Unmoved.Rotation {
		n.Rotation = quaternionNumbers(node.Rotation)
	}
	if node.Scale != Unmoved.Scale {
		n.Scale = node.Scale[:]
	}
}

func (w *glbWriter) addInstances(instances []mgl64.Mat4) map[string]int {
	var translations, rotations, scales []float32
	for _, instance := range instances {
		var posed Node
		if posed.SetTransform(instance); instance.Mat3().Det() == 0 {
			posed.Scale = mgl64.Vec3{} // it is flattened, most likely to hide it
		}
		translations, scales = appendNarrow(translations, posed.Translation[:]...), appendNarrow(scales, posed.Scale[:]...)
		rotations = appendNarrow(rotations, quaternionNumbers(posed.Rotation)...)
	}
	w.use("EXT_mesh_gpu_instancing", true)
	return map[string]int{
		"TRANSLATION": w.addFloats(translations, 3, glbAnyData), "ROTATION": w.addFloats(rotations, 4, glbAnyData),
		"SCALE": w.addFloats(scales, 3, glbAnyData),
	}
}

func (w *glbWriter) describeSkin(skin *Skin) glbSkin {
	var matrices []float32
	for _, matrix := range skin.InverseBinds {
		matrices = appendNarrow(matrices, matrix[:]...)
	}
	return glbSkin{glbLabel: glbLabel{Name: skin.Name}, Joints: skin.Joints, InverseBindMatrices: w.addFloats(matrices, 16, glbAnyData)}
}

func describeCamera(c *Camera) glbCamera {
	out := glbCamera{glbLabel: glbLabel{Name: c.Name}, Type: "perspective"}
	if c.FieldOfView > 0 {
		out.Perspective = glbLens{YFov: c.FieldOfView, AspectRatio: c.Aspect, ZNear: c.Near, ZFar: c.Far}
	} else {
		out.Type, out.Orthographic = "orthographic", glbLens{XMag: c.Aspect * c.Height / 2, YMag: c.Height / 2, ZNear: c.Near, ZFar: c.Far}
	}
	return out
}

func describeLight(light *Light) glbLight {
	out := glbLight{
		glbLabel: glbLabel{Name: light.Name}, Type: keyFor(gltfLightKinds, light.Kind),
		Color: light.Color, Intensity: light.Intensity, Range: light.Range,
	}
	if light.Kind == Spot {
		out.Spot.InnerConeAngle, out.Spot.OuterConeAngle = light.InnerAngle, light.OuterAngle
	}
	return out
}

// addClip leaves out a clip that moves nothing, which glTF does not allow.
func (w *glbWriter) addClip(clip *Clip) {
	out := glbAnimation{glbLabel: glbLabel{clip.Name, clip.Extras}}
	for i, channel := range clip.Channels {
		times, known := w.times[keyOf(channel.Times)]
		if !known {
			times = w.addBoundedFloats(channel.Times, 1, glbAnyData)
			w.times[keyOf(channel.Times)] = times
		}
		components := [...]int{Translation: 3, Rotation: 4, Scale: 3, Weights: 1}[channel.Property]
		out.Samplers = append(out.Samplers, glbKeys{
			Input: times, Output: w.addFloats(channel.Values, components, glbAnyData),
			Interpolation: keyFor(gltfInterpolations, channel.Interpolation),
		})
		out.Channels = append(out.Channels, glbChannel{Sampler: i})
		out.Channels[i].Target.Node, out.Channels[i].Target.Path = channel.Node, keyFor(gltfProperties, channel.Property)
	}
	if out.Channels != nil {
		w.Animations = append(w.Animations, out)
	}
}
