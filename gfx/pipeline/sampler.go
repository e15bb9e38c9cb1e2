package pipeline

import (
	"fmt"
	"strings"

	"github.com/luagfx/luagfx/internal/names"
)

// Wrap is what a sampler finds outside 0 to 1.
type Wrap uint8

// The addressing modes.
const (
	Repeat Wrap = iota
	Mirror
	Clamp
	Border
)

// Filter is how a sampler mixes texels.
type Filter uint8

// The filters.
const (
	Linear Filter = iota
	Point
	// Anisotropic acts as Linear without ResetAnisotropy.
	Anisotropic
)

// Sampler says how a texture is read. The zero Sampler repeats and filters linearly.
type Sampler struct {
	U, V, W       Wrap
	Min, Mag, Mip Filter
	// BorderColor is an index into the palette.
	BorderColor uint8
	// Compare makes a depth texture a shadow map.
	Compare Compare
	// Stencil reads the stencil of a depth and stencil texture.
	Stencil bool
}

// Check reports a field that holds none of its constants.
func (s Sampler) Check() error {
	if max(s.U, s.V, s.W) > Border || max(s.Min, s.Mag) > Anisotropic || s.Mip > Point ||
		s.BorderColor >= PaletteSize || s.Compare > Always {
		return fmt.Errorf("sampler %+v has a field outside its constants", s)
	}
	return nil
}

// SamplerPairs describes, for messages, what SetPair accepts.
const SamplerPairs = "[uvwa][wmcb], [-+][lpa], [*a][lp], c[0-9a-f], c[<[=]>!-+], s[ds]"

// ParseSampler reads those texture flags that concern sampling.
func ParseSampler(text string) (Sampler, error) {
	var sampler Sampler
	for i := 0; i < len(text); i += 2 {
		if i+1 == len(text) || !sampler.SetPair(text[i], text[i+1]) && text[i:i+2] != "Sl" {
			return Sampler{}, names.UnknownFlag(text[i:min(i+2, len(text))], text, "the pairs "+SamplerPairs)
		}
	}
	return sampler, nil
}

// SetPair applies one flag, such as "uc", and reports whether it concerns sampling.
func (s *Sampler) SetPair(first, second byte) bool {
	wrap, filter := strings.IndexByte("wmcb", second), strings.IndexByte("lpa", second)
	border, compare := strings.IndexByte("0123456789abcdef", second), strings.IndexByte("<[=]>!-+", second)
	plainFilter := filter == int(Linear) || filter == int(Point)
	switch {
	case first == 'u' && wrap >= 0:
		s.U = Wrap(wrap)
	case first == 'v' && wrap >= 0:
		s.V = Wrap(wrap)
	case first == 'w' && wrap >= 0:
		s.W = Wrap(wrap)
	case first == 'a' && wrap >= 0:
		s.U, s.V, s.W = Wrap(wrap), Wrap(wrap), Wrap(wrap)
	case first == '-' && filter >= 0:
		s.Min = Filter(filter)
	case first == '+' && filter >= 0:
		s.Mag = Filter(filter)
	case first == '*' && plainFilter:
		s.Mip = Filter(filter)
	case first == 'a' && plainFilter:
		s.Min, s.Mag, s.Mip = Filter(filter), Filter(filter), Filter(filter)
	case first == 'c' && border >= 0:
		s.BorderColor = uint8(border)
	case first == 'c' && compare >= 0:
		s.Compare = Less + Compare(compare)
	case first == 's' && (second == 'd' || second == 's'):
		s.Stencil = second == 's'
	default:
		return false
	}
	return true
}
