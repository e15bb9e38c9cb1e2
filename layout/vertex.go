package layout

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"strings"
)

// MaxStride is the size of the largest vertex, in bytes.
const MaxStride = math.MaxUint16

// An Element is one attribute of a vertex.
type Element struct {
	Attribute Attribute
	Type      Type
	// Normalized makes the GPU map an integer type to 0…1, or −1…1 if signed.
	Normalized bool
	// AsInt makes conversions on the CPU treat an integer type as −1…1. The
	// GPU ignores it.
	AsInt bool
	// Count is the number of components, 1 to 4.
	Count int
	// Offset is the distance in bytes from the start of the vertex.
	Offset int
}

// Size returns the bytes that the element occupies.
func (e Element) Size() int { return e.Type.Size(e.Count) }

// A Vertex is an immutable vertex layout. Its stride is at least 1, and every
// element lies within it. Vertex values are comparable, so *v can key a map.
type Vertex struct {
	stride   int
	elements [AttributeCount]Element // Count is 0 where the attribute is absent.
}

// NewVertex returns a layout whose elements lie at their own offsets.
func NewVertex(stride int, elements ...Element) (*Vertex, error) {
	if stride < 1 || stride > MaxStride {
		return nil, fmt.Errorf("vertex layout has a stride of %d bytes (expected 1 to %d)", stride, MaxStride)
	}
	vertex := &Vertex{stride: stride}
	for _, element := range elements {
		if err := vertex.put(element); err != nil {
			return nil, err
		}
		if element.Offset < 0 || element.Offset > stride-element.Size() {
			return nil, fmt.Errorf("%v, %d bytes at offset %d, does not fit a stride of %d",
				element.Attribute, element.Size(), element.Offset, stride)
		}
	}
	return vertex, nil
}

func (v *Vertex) put(element Element) error {
	switch {
	case element.Attribute >= AttributeCount:
		return fmt.Errorf("unknown vertex attribute %d", element.Attribute)
	case element.Type >= TypeCount:
		return fmt.Errorf("%v has the unknown component type %d", element.Attribute, element.Type)
	case element.Count < 1 || element.Count > 4:
		return fmt.Errorf("%v has %d components (expected 1 to 4)", element.Attribute, element.Count)
	case v.Has(element.Attribute):
		return fmt.Errorf("%v appears twice in the vertex layout", element.Attribute)
	}
	element.AsInt = element.AsInt && element.Type.IsInteger()
	v.elements[element.Attribute] = element
	return nil
}

// Stride returns the distance between vertices, in bytes.
func (v *Vertex) Stride() int { return v.stride }

// Has reports whether the layout has the attribute.
func (v *Vertex) Has(attribute Attribute) bool {
	return attribute < AttributeCount && v.elements[attribute].Count != 0
}

// Element returns the attribute's element, if the layout has it.
func (v *Vertex) Element(attribute Attribute) (Element, bool) {
	if !v.Has(attribute) {
		return Element{}, false
	}
	return v.elements[attribute], true
}

// Elements yields the elements in attribute order, which need not be the
// order of their offsets.
func (v *Vertex) Elements() iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for _, element := range &v.elements {
			if element.Count != 0 && !yield(element) {
				return
			}
		}
	}
}

// Equal reports whether two layouts describe the same bytes in the same way.
func (v *Vertex) Equal(other *Vertex) bool {
	return v == other || (v != nil && other != nil && *v == *other)
}

// String gives a form such as "16 bytes: POSITION 3×FLOAT@0, COLOR0 4×UINT8@12 normalized".
func (v *Vertex) String() string {
	var parts []string
	for element := range v.Elements() {
		part := fmt.Sprintf("%v %d×%v@%d", element.Attribute, element.Count, element.Type, element.Offset)
		if element.Normalized {
			part += " normalized"
		}
		if element.AsInt {
			part += " asint"
		}
		parts = append(parts, part)
	}
	return fmt.Sprintf("%d bytes: %s", v.stride, strings.Join(parts, ", "))
}

// A Builder lays elements out one after another. The zero Builder is ready to
// use. It remembers its first mistake, which Build returns.
type Builder struct {
	// PadTriples gives three 16-bit components 8 bytes instead of 6, as bgfx
	// does for Direct3D and Vulkan.
	PadTriples bool

	vertex Vertex
	err    error
}

// Add appends an attribute that is neither normalized nor AsInt.
func (b *Builder) Add(attribute Attribute, count int, componentType Type) *Builder {
	return b.AddElement(Element{Attribute: attribute, Count: count, Type: componentType})
}

// AddNormalized appends a normalized attribute.
func (b *Builder) AddNormalized(attribute Attribute, count int, componentType Type) *Builder {
	return b.AddElement(Element{Attribute: attribute, Count: count, Type: componentType, Normalized: true})
}

// AddElement appends an element, whose Offset it ignores.
func (b *Builder) AddElement(element Element) *Builder {
	if b.err != nil {
		return b
	}
	element.Offset = b.vertex.stride
	if b.err = b.vertex.put(element); b.err != nil {
		return b
	}
	size := element.Size()
	if b.PadTriples && size == 6 {
		size = 8
	}
	return b.Skip(size)
}

// Skip appends unused bytes.
func (b *Builder) Skip(bytes int) *Builder {
	switch {
	case b.err != nil:
	case bytes < 0:
		b.err = fmt.Errorf("cannot skip %d bytes in a vertex layout", bytes)
	case bytes > MaxStride-b.vertex.stride:
		b.err = fmt.Errorf("vertex layout is larger than %d bytes", MaxStride)
	default:
		b.vertex.stride += bytes
	}
	return b
}

// Err returns the first mistake so far.
func (b *Builder) Err() error { return b.err }

// Build returns the layout so far.
func (b *Builder) Build() (*Vertex, error) {
	if b.err != nil {
		return nil, b.err
	}
	if b.vertex.stride == 0 {
		return nil, errors.New("vertex layout is empty")
	}
	vertex := b.vertex
	return &vertex, nil
}

// MustBuild is Build for layouts fixed in a program's source: it panics on a mistake.
func (b *Builder) MustBuild() *Vertex {
	vertex, err := b.Build()
	if err != nil {
		panic(err)
	}
	return vertex
}
