package mesh

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

var (
	gltfComponentTypes = map[natural]scalarType{
		5120: int8Type, 5121: uint8Type, 5122: int16Type, 5123: uint16Type, 5125: uint32Type, 5126: float32Type,
	}
	gltfComponentCounts = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
	// fullScale has the value that stands for 1 in a normalized component.
	fullScale = [...]float64{
		int8Type: math.MaxInt8, uint8Type: math.MaxUint8, int16Type: math.MaxInt16, uint16Type: math.MaxUint16,
		uint32Type: math.MaxUint32,
	}
)

// An accessor is a glTF accessor whose elements are all known to be in bytes.
type accessor struct {
	// bytes starts with the first element.
	bytes                     []byte
	count, stride, components int
	scalar                    scalarType
	normalized                bool
	// view is the buffer view that bytes lies in, from offset. It is nil for a
	// sparse accessor.
	view   *natural
	offset int
	// liesFarOut says that as positions the elements need an origin.
	liesFarOut bool
	// floats and vectors keep the elements as keys and as displacements, once read so.
	floats  []float32
	vectors []mgl32.Vec3
}

func (a *accessor) elementSize() int { return a.components * a.scalar.size() }

func (a *accessor) component(i, component int) float64 {
	value := a.scalar.read(a.bytes[i*a.stride+component*a.scalar.size():])
	if a.normalized {
		return max(value/fullScale[a.scalar], -1)
	}
	return value
}

func (a *accessor) vector(i int) mgl32.Vec3 {
	if a.scalar == float32Type {
		return vectorColumn{bytes: a.bytes, stride: a.stride}.at(i)
	}
	return narrowVector(a.wideVector(i))
}

func (a *accessor) wideVector(i int) mgl64.Vec3 {
	return mgl64.Vec3{a.component(i, 0), a.component(i, 1), a.component(i, 2)}
}

// fourFinite returns an element of three or four components. The fourth defaults to 1.
func (a *accessor) fourFinite(i int) [4]float32 {
	values := [4]float32{3: 1}
	for k := range a.components {
		values[k] = finiteOrZero(float32(a.component(i, k)))
	}
	return values
}

func (a *accessor) holdsIndices() bool {
	return a.components == 1 && !a.normalized && (a.scalar == uint8Type || a.scalar == uint16Type || a.scalar == uint32Type)
}

// accessor returns an accessor that has one of the given numbers of components.
func (r *gltfReader) accessor(index natural, use string, components ...int) (*accessor, error) {
	a, err := loadOnce(r, r.accessors, r.Accessors, "accessors", index, r.loadAccessor)
	if err == nil && !slices.Contains(components, a.components) {
		if index < 0 {
			return nil, fmt.Errorf("%s cannot have %d components", use, a.components) // see addAccessor
		}
		return nil, r.errorIn("accessors", index, fmt.Errorf("%s cannot be of type %s", use, r.Accessors[index].Type))
	}
	return a, err
}

func (r *gltfReader) loadAccessor(description *gltfAccessor) (*accessor, error) {
	a := &accessor{
		count: int(description.Count), components: gltfComponentCounts[description.Type],
		scalar: gltfComponentTypes[description.ComponentType],
	}
	switch {
	case a.scalar == noType:
		return nil, fmt.Errorf("componentType cannot be %v", description.ComponentType)
	case a.components == 0:
		return nil, fmt.Errorf("type cannot be %q here", description.Type)
	case description.Count == notNatural:
		return nil, fmt.Errorf("count cannot be %v", description.Count)
	}
	a.normalized = description.Normalized && !a.scalar.isFloat()
	a.liesFarOut = description.liesFarOut()
	if description.BufferView != nil {
		if err := r.bind(a, *description.BufferView, description.ByteOffset); err != nil {
			return nil, err
		}
		if description.Sparse == nil {
			return a, nil
		}
	}
	if err := r.detach(a); err != nil {
		return nil, err
	}
	if description.Sparse == nil {
		return a, nil
	}
	return a, r.applySparse(a, description)
}

// liesFarOut goes by the box that glTF requires of positions. Quantized ones are
// small integers, whatever their node makes of them.
func (a *gltfAccessor) liesFarOut() bool {
	if len(a.Min) != 3 || len(a.Max) != 3 || gltfComponentTypes[a.ComponentType] != float32Type {
		return false
	}
	box := Bounds{mgl64.Vec3(a.Min), mgl64.Vec3(a.Max)}
	return box.origin() != mgl64.Vec3{}
}

// bind points an accessor at its elements in a buffer view.
func (r *gltfReader) bind(a *accessor, view, offset natural) error {
	data, err := r.view(view)
	if err != nil {
		return err
	}
	if a.stride = int(r.BufferViews[view].ByteStride); a.stride == 0 {
		a.stride = a.elementSize()
	}
	if a.stride < a.elementSize() {
		return fmt.Errorf("elements of %d bytes do not fit a stride of %d", a.elementSize(), a.stride)
	}
	if int(offset) > len(data) || int(offset)+(a.count-1)*a.stride+a.elementSize() > len(data) {
		return fmt.Errorf("%v elements from offset %v reach past a buffer view of %d bytes", natural(a.count), offset, len(data))
	}
	a.bytes, a.view, a.offset = data[offset:], &view, int(offset)
	return nil
}

// detach gives an accessor bytes of its own: a copy of its elements, or zeros.
func (r *gltfReader) detach(a *accessor) error {
	size := a.elementSize()
	if err := r.reserve(a.count, size); err != nil {
		return err
	}
	own := make([]byte, a.count*size)
	for i := 0; a.view != nil && i < a.count; i++ {
		r.step(i)
		copy(own[i*size:][:size], a.bytes[i*a.stride:])
	}
	a.bytes, a.stride, a.view = r.mayShare(own), size, nil
	return nil
}

func (r *gltfReader) applySparse(a *accessor, description *gltfAccessor) error {
	sparse := description.Sparse
	if int(sparse.Count) > a.count {
		return fmt.Errorf("sparse.count is %v, of only %d elements", sparse.Count, a.count)
	}
	places := &accessor{count: int(sparse.Count), components: 1, scalar: gltfComponentTypes[sparse.Indices.ComponentType]}
	if !places.holdsIndices() {
		return errors.New("sparse indices must be unsigned integers")
	}
	values := &accessor{count: places.count, components: a.components, scalar: a.scalar}
	if err := r.bind(places, sparse.Indices.BufferView, sparse.Indices.ByteOffset); err != nil {
		return fmt.Errorf("sparse indices: %w", err)
	}
	if err := r.bind(values, sparse.Values.BufferView, sparse.Values.ByteOffset); err != nil {
		return fmt.Errorf("sparse values: %w", err)
	}
	for i := range places.count {
		r.step(i)
		place := int(places.component(i, 0))
		if place >= a.count {
			return fmt.Errorf("sparse index %d is outside the %d elements", place, a.count)
		}
		copy(a.bytes[place*a.stride:][:a.stride], values.bytes[i*values.stride:])
	}
	return nil
}

// An attributeSet finds accessors that must all have the same count. It keeps
// its first error.
type attributeSet struct {
	reader  *gltfReader
	indices map[string]natural
	// first names the attribute that set count.
	first string
	count int
	err   error
}

// find returns nil if the attribute is absent or wrong.
func (s *attributeSet) find(name string, components ...int) *accessor {
	index, ok := s.indices[name]
	if !ok || s.err != nil {
		return nil
	}
	var found *accessor
	if found, s.err = s.reader.accessor(index, name, components...); s.err != nil {
		return nil
	}
	if s.first == "" {
		s.first, s.count = name, found.count
	}
	if found.count != s.count {
		s.err = fmt.Errorf("%s has %d elements, but %s has %d", name, found.count, s.first, s.count)
		return nil
	}
	return found
}
