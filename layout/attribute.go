package layout

import (
	"fmt"
	"slices"
	"strings"
)

// An Attribute is the role of some components of a vertex.
type Attribute uint8

// The attributes, in the order in which layouts list them.
const (
	Position Attribute = iota
	Normal
	Tangent
	Bitangent
	Color0
	Color1
	Color2
	Color3
	BlendIndices
	BlendWeight
	TexCoord0
	TexCoord1
	TexCoord2
	TexCoord3
	TexCoord4
	TexCoord5
	TexCoord6
	TexCoord7

	// AttributeCount is one more than the last attribute.
	AttributeCount
)

// A Type is the encoding of an attribute's components.
type Type uint8

// The component types. Uint10 packs up to three fields into 32 bits, x lowest.
const (
	Uint8 Type = iota
	Uint10
	Int16
	Half
	Float

	// TypeCount is one more than the last type.
	TypeCount
)

// enumEntry gives a value's name in scripts and its id in mesh files.
type enumEntry struct {
	name string
	id   uint16
}

type enum []enumEntry

var attributes = enum{
	Position:     {"POSITION", 0x01},
	Normal:       {"NORMAL", 0x02},
	Tangent:      {"TANGENT", 0x03},
	Bitangent:    {"BITANGENT", 0x04},
	Color0:       {"COLOR0", 0x05},
	Color1:       {"COLOR1", 0x06},
	Color2:       {"COLOR2", 0x18},
	Color3:       {"COLOR3", 0x19},
	BlendIndices: {"BLENDINDICES", 0x0E},
	BlendWeight:  {"BLENDWEIGHT", 0x0F},
	TexCoord0:    {"TEXCOORD0", 0x10},
	TexCoord1:    {"TEXCOORD1", 0x11},
	TexCoord2:    {"TEXCOORD2", 0x12},
	TexCoord3:    {"TEXCOORD3", 0x13},
	TexCoord4:    {"TEXCOORD4", 0x14},
	TexCoord5:    {"TEXCOORD5", 0x15},
	TexCoord6:    {"TEXCOORD6", 0x16},
	TexCoord7:    {"TEXCOORD7", 0x17},
}

var types = enum{
	Uint8:  {"UINT8", 1},
	Uint10: {"UINT10", 5},
	Int16:  {"INT16", 2},
	Half:   {"HALF", 3},
	Float:  {"FLOAT", 4},
}

func (e enum) names() []string {
	names := make([]string, len(e))
	for i, entry := range e {
		names[i] = entry.name
	}
	return names
}

func (e enum) name(kind string, value uint8) string {
	if int(value) >= len(e) {
		return fmt.Sprintf("%s(%d)", kind, value)
	}
	return e[value].name
}

func (e enum) parse(kind, name string) (int, error) {
	index := slices.IndexFunc(e, func(entry enumEntry) bool { return entry.name == name })
	if index < 0 {
		return 0, fmt.Errorf("unknown %s %q (expected one of %s)", kind, name, strings.Join(e.names(), ", "))
	}
	return index, nil
}

func (e enum) byID(id uint16) (int, bool) {
	index := slices.IndexFunc(e, func(entry enumEntry) bool { return entry.id == id })
	return index, index >= 0
}

// AttributeNames lists the names that [ParseAttribute] accepts.
func AttributeNames() []string { return attributes.names() }

// ParseAttribute returns the attribute with a name such as "POSITION".
func ParseAttribute(name string) (Attribute, error) {
	index, err := attributes.parse("vertex attribute", name)
	return Attribute(index), err
}

func (a Attribute) String() string { return attributes.name("Attribute", uint8(a)) }

// TypeNames lists the names that [ParseType] accepts.
func TypeNames() []string { return types.names() }

// ParseType returns the type with a name such as "FLOAT".
func ParseType(name string) (Type, error) {
	index, err := types.parse("component type", name)
	return Type(index), err
}

func (t Type) String() string { return types.name("Type", uint8(t)) }

// IsInteger reports whether the type is stored as an integer.
func (t Type) IsInteger() bool { return t == Uint8 || t == Uint10 || t == Int16 }

// Size returns the bytes that count components occupy in a vertex. Three
// bytes are rounded up to four.
func (t Type) Size(count int) int {
	switch t {
	case Uint8:
		if count == 3 {
			return 4
		}
		return count
	case Uint10:
		return 4
	case Int16, Half:
		return 2 * count
	default:
		return 4 * count
	}
}
