package mesh

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/luagfx/luagfx/gfx/mesh/internal/draco"
)

// A gltfDraco says where a primitive's compressed data is, and by what number that
// knows each attribute.
type gltfDraco struct {
	BufferView natural
	Attributes map[string]natural
}

// A dracoCache has what has been decoded.
type dracoCache struct {
	meshes     map[natural]*dracoMesh
	primitives map[*gltfDraco]*gltfPrimitive
}

// A dracoMesh is a decoded buffer view.
type dracoMesh struct {
	// indices is nil for a point cloud.
	indices    *accessor
	attributes map[natural]*accessor
}

var dracoTypes = [draco.Bool + 1]scalarType{
	draco.Int8: int8Type, draco.Uint8: uint8Type, draco.Int16: int16Type, draco.Uint16: uint16Type,
	draco.Int32: int32Type, draco.Uint32: uint32Type, draco.Float32: float32Type, draco.Float64: float64Type,
}

// decompressed returns a primitive as it is or, if it has Draco data, a plain one
// whose accessors hold that data.
//
// The counts in the file's accessors are passed over, as other readers do: some
// writers leave them as they were before compression.
func (r *gltfReader) decompressed(primitive *gltfPrimitive) (*gltfPrimitive, error) {
	compressed := primitive.Extensions.Draco
	if compressed == nil {
		return primitive, nil
	}
	if r.draco.meshes == nil {
		r.draco = dracoCache{meshes: map[natural]*dracoMesh{}, primitives: map[*gltfDraco]*gltfPrimitive{}}
	}
	if known := r.draco.primitives[compressed]; known != nil {
		return known, nil
	}
	decoded, err := loadOnce(r, r.draco.meshes, r.BufferViews, "bufferViews", compressed.BufferView,
		func(*gltfBufferView) (*dracoMesh, error) { return r.decodeDraco(compressed.BufferView) })
	if err != nil {
		return nil, err
	}
	plain := *primitive
	plain.Attributes = maps.Clone(primitive.Attributes)
	for _, name := range slices.Sorted(maps.Keys(primitive.Attributes)) {
		if id, isCompressed := compressed.Attributes[name]; isCompressed {
			a, err := r.asDescribed(decoded.attributes[id], primitive.Attributes[name])
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			plain.Attributes[name] = r.addAccessor(a)
		}
	}
	if decoded.indices == nil {
		plain.Indices, plain.Mode = nil, new(natural(0))
	} else if plain.Indices = new(r.addAccessor(decoded.indices)); plain.Mode != nil && *plain.Mode > gltfTriangleMode {
		plain.Mode = nil // a strip is stored as a list
	}
	r.draco.primitives[compressed] = &plain
	return &plain, nil
}

// addAccessor gives an accessor a number that no file can name.
func (r *gltfReader) addAccessor(a *accessor) natural {
	number := natural(-1 - len(r.accessors))
	r.accessors[number] = a
	return number
}

func (r *gltfReader) decodeDraco(view natural) (*dracoMesh, error) {
	stream, err := r.view(view)
	if err != nil {
		return nil, err
	}
	working := 0
	decoded, err := draco.Decode(stream, func(bytes int) error {
		const unit = 64 // reserve takes a count of elements, which it limits too
		count := (bytes + unit - 1) / unit
		working += count * unit
		return r.reserve(count, unit)
	})
	if _, ok := errors.AsType[draco.UnsupportedError](err); ok {
		return nil, fmt.Errorf("%w is %w", err, ErrUnsupported)
	}
	if err != nil {
		return nil, err
	}
	// The working memory is free again. A part still counts, to bound the time.
	r.bytesMade -= working - working/8
	mesh := &dracoMesh{attributes: map[natural]*accessor{}}
	for _, stored := range decoded.Attributes {
		a := &accessor{bytes: stored.Data, count: decoded.Points, components: stored.Components, scalar: dracoTypes[stored.Type]}
		a.stride, a.normalized = a.elementSize(), stored.Normalized
		mesh.attributes[natural(stored.ID)] = a
		if err := r.reserve(a.count, a.stride); err != nil {
			return nil, err
		}
	}
	if decoded.Indices != nil {
		mesh.indices, err = r.dracoIndices(decoded)
	}
	return mesh, err
}

func (r *gltfReader) dracoIndices(decoded *draco.Mesh) (*accessor, error) {
	indices, err := r.newIndexList(len(decoded.Indices))
	if err != nil {
		return nil, err
	}
	for i, index := range decoded.Indices {
		indices.set(i, uint32(index))
	}
	a := &accessor{bytes: indices, count: indices.count(), components: 1, scalar: uint32Type, stride: 4}
	if decoded.Points <= math.MaxUint16 {
		a.bytes, a.scalar, a.stride = indices.narrow(), uint16Type, 2
	}
	r.mayShare(a.bytes)
	return a, nil
}

// asDescribed returns a decoded attribute in the type that its accessor gives.
func (r *gltfReader) asDescribed(stored *accessor, index natural) (*accessor, error) {
	description, err := element(r.Accessors, "accessors", index)
	if err != nil {
		return nil, err
	}
	if stored == nil || stored.scalar == noType {
		return nil, errors.New("the Draco data has no such attribute, in a type that glTF knows")
	}
	a := *stored
	a.liesFarOut = description.liesFarOut()
	if a.scalar = gltfComponentTypes[description.ComponentType]; a.scalar == noType {
		return nil, r.errorIn("accessors", index, fmt.Errorf("componentType cannot be %v", description.ComponentType))
	}
	if a.components != gltfComponentCounts[description.Type] {
		return nil, fmt.Errorf("the Draco data has %d components, but the accessor is of type %q", a.components, description.Type)
	}
	if a.normalized = description.Normalized && !a.scalar.isFloat(); a.scalar == stored.scalar {
		return &a, nil
	}
	// Some writers store every attribute, joints too, as floats.
	if err := r.detach(&a); err != nil {
		return nil, err
	}
	scale := 1.0
	switch {
	case stored.normalized && a.scalar.isFloat() && stored.scalar < int32Type:
		scale = 1 / fullScale[stored.scalar]
	case stored.normalized && stored.scalar.isFloat() && !a.scalar.isFloat():
		scale = fullScale[a.scalar]
	}
	size := a.scalar.size()
	for i := range a.count * a.components {
		value, field := scale*stored.scalar.read(stored.bytes[i*stored.scalar.size():]), [4]byte{}
		if binary.LittleEndian.PutUint32(field[:], uint32(int64(math.Round(value)))); a.scalar.isFloat() {
			putFloat(field[:], float32(value))
		}
		copy(a.bytes[i*size:], field[:size])
	}
	return &a, nil
}
