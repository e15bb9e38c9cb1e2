// Package pipeline describes the fixed-function stages of a draw: its [State], [Stencil] and
// [Sampler], each with the text form that scripts write. Users of gfx build these values, and
// drivers take them apart.
package pipeline

import (
	"fmt"
	"math/bits"

	"github.com/luagfx/luagfx/internal/names"
)

// State is the fixed-function state of a draw, in bgfx's bit layout. Combine the
// constants with | and change fields with the With methods. The zero State
// writes nothing.
type State uint64

// The parts of a State.
const (
	WriteR     State = 1 << 0
	WriteG     State = 1 << 1
	WriteB     State = 1 << 2
	WriteA     State = 1 << 3
	WriteDepth State = 1 << 38
	WriteRGB         = WriteR | WriteG | WriteB
	WriteRGBA        = WriteRGB | WriteA

	// BlendIndependent takes the blending of attachments 1 to 3 from the factor word.
	BlendIndependent State = 1 << 34
	AlphaToCoverage  State = 1 << 35

	// CullCW and CullCCW name the winding that disappears, unless FrontCCW reverses it.
	CullCW   State = 1 << 36
	CullCCW  State = 2 << 36
	FrontCCW State = 1 << 39

	MSAA               State = 1 << 56
	LineAA             State = 1 << 57
	ConservativeRaster State = 1 << 58

	// Overlay, which bgfx lacks, puts a draw after all others of its view, in the order submitted,
	// and keeps it filled under the wireframe debug flag.
	Overlay State = 1 << 59

	// DefaultState is that of a draw that sets none.
	DefaultState = WriteRGBA | WriteDepth | State(Less)<<4 | CullCW | MSAA
)

// field is the mask of a run of bits in a state or stencil word.
type field uint64

func (f field) shift() int          { return bits.TrailingZeros64(uint64(f)) }
func (f field) max() int            { return f.get(uint64(f)) }
func (f field) get(word uint64) int { return int(word & uint64(f) >> f.shift()) }
func (f field) set(word uint64, value int) uint64 {
	return word&^uint64(f) | uint64(value)<<f.shift()&uint64(f)
}

const (
	depthTestField field = 0xf << 4
	cullField      field = 3 << 36
	alphaRefField  field = 0xff << 40
	primitiveField field = 7 << 48
	pointSizeField field = 0xf << 52
)

var (
	factorFields   = [4]field{0xf << 12, 0xf << 16, 0xf << 20, 0xf << 24}
	equationFields = [2]field{7 << 28, 7 << 31}
)

const unusedStateBits State = 0xf<<8 | 1<<51 | 0xf<<60

// Compare is a test between a new value and a stored one.
type Compare uint8

// The comparisons.
const (
	NoCompare Compare = iota
	Less
	LessEqual
	Equal
	GreaterEqual
	Greater
	NotEqual
	Never
	Always
)

var compareNames = names.List{"NONE", "LESS", "LEQUAL", "EQUAL", "GEQUAL", "GREATER", "NOTEQUAL", "NEVER", "ALWAYS"}

// Primitive is how vertices are joined.
type Primitive uint8

// The primitives.
const (
	Triangles Primitive = iota
	TriangleStrip
	Lines
	LineStrip
	Points
	// PrimitiveCount is one more than the last primitive.
	PrimitiveCount
)

var primitiveNames = names.List{"", "TRISTRIP", "LINES", "LINESTRIP", "POINTS"}

// Count returns how many whole primitives that many vertices make.
func (p Primitive) Count(vertices int) int {
	switch p {
	case Triangles:
		return vertices / 3
	case TriangleStrip:
		return max(vertices-2, 0)
	case Lines:
		return vertices / 2
	case LineStrip:
		return max(vertices-1, 0)
	}
	return vertices
}

// Factor scales one side of a blend.
type Factor uint8

// The blend factors. Constant is the factor word, as 0xRRGGBBAA.
const (
	NoFactor Factor = iota
	Zero
	One
	SourceColor
	InverseSourceColor
	SourceAlpha
	InverseSourceAlpha
	DestinationAlpha
	InverseDestinationAlpha
	DestinationColor
	InverseDestinationColor
	SourceAlphaSaturate
	Constant
	InverseConstant
)

// Equation joins the two sides of a blend.
type Equation uint8

// The blend equations.
const (
	Add Equation = iota
	Subtract
	ReverseSubtract
	Min
	Max
)

var equationNames = names.List{"ADD", "SUB", "REV", "MIN", "MAX"}

// Blend is how a draw is mixed into one attachment. It is off while no factor is set.
type Blend struct {
	Source, Destination           Factor
	SourceAlpha, DestinationAlpha Factor
	Equation, AlphaEquation       Equation
}

// BlendFunc returns a blend that treats colour and alpha alike.
func BlendFunc(source, destination Factor) Blend {
	return Blend{Source: source, Destination: destination, SourceAlpha: source, DestinationAlpha: destination}
}

// Enabled reports whether any factor is set.
func (b Blend) Enabled() bool {
	return b.Source|b.Destination|b.SourceAlpha|b.DestinationAlpha != NoFactor
}

func (b Blend) factors() [4]Factor {
	return [4]Factor{b.Source, b.Destination, b.SourceAlpha, b.DestinationAlpha}
}

func (b Blend) valid() bool {
	return max(b.Source, b.Destination, b.SourceAlpha, b.DestinationAlpha) <= InverseConstant &&
		max(b.Equation, b.AlphaEquation) <= Max
}

func (s State) get(f field) int               { return f.get(uint64(s)) }
func (s State) with(f field, value int) State { return State(f.set(uint64(s), value)) }

// DepthTest returns the depth comparison.
func (s State) DepthTest() Compare { return Compare(s.get(depthTestField)) }

// WithDepthTest returns s with another depth comparison.
func (s State) WithDepthTest(test Compare) State { return s.with(depthTestField, int(test)) }

// Primitive returns how vertices are joined.
func (s State) Primitive() Primitive { return Primitive(s.get(primitiveField)) }

// WithPrimitive returns s with another primitive.
func (s State) WithPrimitive(p Primitive) State { return s.with(primitiveField, int(p)) }

// AlphaRef returns the value that shaders see, over 255, as u_alphaRef4.x.
func (s State) AlphaRef() uint8 { return uint8(s.get(alphaRefField)) }

// WithAlphaRef returns s with another alpha reference.
func (s State) WithAlphaRef(ref uint8) State { return s.with(alphaRefField, int(ref)) }

// PointSize returns the width of a point in pixels; 0 acts as 1.
func (s State) PointSize() int { return s.get(pointSizeField) }

// WithPointSize returns s with another point size, at most 15.
func (s State) WithPointSize(size uint8) State { return s.with(pointSizeField, int(min(size, 15))) }

// Blend returns the blending of attachment 0, and by default of all.
func (s State) Blend() Blend {
	return Blend{
		Factor(s.get(factorFields[0])), Factor(s.get(factorFields[1])),
		Factor(s.get(factorFields[2])), Factor(s.get(factorFields[3])),
		Equation(s.get(equationFields[0])), Equation(s.get(equationFields[1])),
	}
}

// WithBlend returns s with other blending.
func (s State) WithBlend(b Blend) State {
	for i, factor := range b.factors() {
		s = s.with(factorFields[i], int(factor))
	}
	return s.with(equationFields[0], int(b.Equation)).with(equationFields[1], int(b.AlphaEquation))
}

// attachmentField is where the factor word keeps the blending of attachment 1, 2 or 3.
func attachmentField(attachment int) field { return 0x7ff << uint8(11*(attachment-1)) }

// AttachmentBlend returns the blending that a factor word gives an attachment
// above 0 under BlendIndependent. Those above 3 have none.
func AttachmentBlend(factor uint32, attachment int) Blend {
	packed := attachmentField(attachment).get(uint64(factor))
	blend := BlendFunc(Factor(packed&15), Factor(packed>>4&15))
	blend.Equation, blend.AlphaEquation = Equation(packed>>8), Equation(packed>>8)
	return blend
}

// WithAttachmentBlend returns a factor word with other blending for attachment
// 1, 2 or 3. The third has no room for the equation Max.
func WithAttachmentBlend(factor uint32, attachment int, source, destination Factor, equation Equation) uint32 {
	return uint32(attachmentField(attachment).set(uint64(factor), int(source)|int(destination)<<4|int(equation)<<8))
}

// Check reports a field that holds none of its constants, given the factor word.
func (s State) Check(factor uint32) error {
	problem := ""
	switch {
	case s&unusedStateBits != 0:
		problem = "bit that means nothing"
	case s.DepthTest() > Always:
		problem = "depth test above 8"
	case s.get(cullField) == 3:
		problem = "cull mode above 2"
	case s.Primitive() >= PrimitiveCount:
		problem = "primitive above 4"
	case !s.Blend().valid():
		problem = "blend factor above 13 or an equation above 4"
	case s&BlendIndependent != 0 && !s.Blend().usesConstant() && !attachmentBlendsValid(factor):
		problem = "blend factor above 13 or an equation above 4 for an attachment"
	default:
		return nil
	}
	return fmt.Errorf("state %016X has a %s", uint64(s), problem)
}

func attachmentBlendsValid(factor uint32) bool {
	return AttachmentBlend(factor, 1).valid() && AttachmentBlend(factor, 2).valid() && AttachmentBlend(factor, 3).valid()
}

func (b Blend) usesConstant() bool {
	return max(b.Source, b.Destination, b.SourceAlpha, b.DestinationAlpha) >= Constant
}

// BlendFor returns the blending of a colour attachment, given the factor word.
func (s State) BlendFor(attachment int, factor uint32) Blend {
	if attachment == 0 || s&BlendIndependent == 0 {
		return s.Blend()
	}
	// A word that holds a constant colour need not make sense as blend fields.
	if blend := AttachmentBlend(factor, attachment); blend.valid() {
		return blend
	}
	return Blend{}
}

// BlendClass ranks a draw for sorting, so that opaque ones come first.
func (s State) BlendClass() uint64 {
	var class uint64
	if s>>12&0xffff != 0 {
		switch Factor(s >> 12 & 15) {
		case One, SourceColor, SourceAlpha, DestinationAlpha:
			class = 3
		default:
			class = 2
		}
	}
	if s.AlphaRef() != 0 {
		class++
	}
	return class & 3
}
