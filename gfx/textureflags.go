package gfx

import "strings"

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

func (s Sampler) check(op string) error {
	if max(s.U, s.V, s.W) > Border || max(s.Min, s.Mag) > Anisotropic || s.Mip > Point ||
		s.BorderColor >= PaletteSize || s.Compare > Always {
		return fail(op, ErrArgument, "sampler %+v has a field outside its constants", s)
	}
	return nil
}

// TextureFlags say how a texture is used. The zero value makes one that is only sampled.
type TextureFlags struct {
	// Sampler serves the bindings that bring none.
	Sampler Sampler
	// Target lets frame buffers draw into it. WriteOnly and Samples imply it.
	Target bool
	// WriteOnly promises that it is never read.
	WriteOnly bool
	// Samples is 2, 4, 8 or 16 for a multisampled target, capped at what the device has.
	Samples uint8
	// PerSample leaves a multisampled target unresolved, for a sampler2DMS.
	PerSample bool
	// ReadBack allows ReadTexture.
	ReadBack bool
	// BlitDestination and ComputeWrite state an intent that OpenGL does not need.
	BlitDestination, ComputeWrite bool
	// SRGB decodes on sampling and encodes on drawing.
	SRGB bool
}

// IsTarget reports whether frame buffers may draw into the texture.
func (f TextureFlags) IsTarget() bool { return f.Target || f.WriteOnly || f.Samples > 1 }

const (
	samplerPairs = "[uvwa][wmcb], [-+][lpa], [*a][lp], c[0-9a-f], c[<[=]>!-+], s[ds]"
	texturePairs = samplerPairs + ", r[tw248xs], b[rwc], S[gl]"
)

// ParseTextureFlags reads pairs of characters such as "rtucvc". Of two that conflict the later wins.
func ParseTextureFlags(text string) (TextureFlags, error) {
	var flags TextureFlags
	for i := 0; i < len(text); i += 2 {
		if i+1 == len(text) || !flags.Sampler.setPair(text[i], text[i+1]) && !flags.setPair(text[i:i+2]) {
			return TextureFlags{}, unknownPair("texture flags", text, i, texturePairs)
		}
	}
	return flags, nil
}

// ParseSampler reads those texture flags that concern sampling.
func ParseSampler(text string) (Sampler, error) {
	var sampler Sampler
	for i := 0; i < len(text); i += 2 {
		if i+1 == len(text) || !sampler.setPair(text[i], text[i+1]) && text[i:i+2] != "Sl" {
			return Sampler{}, unknownPair("sampler flags", text, i, samplerPairs)
		}
	}
	return sampler, nil
}

func unknownPair(op, text string, at int, accepted string) error {
	return fail(op, ErrArgument, "unknown flag %q in %q, expected pairs among %s", text[at:min(at+2, len(text))], text, accepted)
}

func (s *Sampler) setPair(first, second byte) bool {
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

func (f *TextureFlags) setPair(pair string) bool {
	switch pair {
	case "rt":
		f.Target = true
	case "rw":
		f.Target, f.WriteOnly = true, true
	case "r2", "r4", "r8", "rx":
		f.Target, f.Samples = true, 2<<strings.IndexByte(msaaLetters, pair[1])
	case "rs":
		f.PerSample = true
	case "br":
		f.ReadBack = true
	case "bw":
		f.BlitDestination = true
	case "bc":
		f.ComputeWrite = true
	case "Sg", "Sl":
		f.SRGB = pair == "Sg"
	default:
		return false
	}
	return true
}
