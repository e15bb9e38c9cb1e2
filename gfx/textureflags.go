package gfx

import (
	"strings"

	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/internal/names"
)

// TextureFlags say how a texture is used. The zero value makes one that is only sampled.
type TextureFlags struct {
	// Sampler serves the bindings that bring none.
	Sampler pipeline.Sampler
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
	// BlitDestination and ComputeWrite state an intent; any texture allows both.
	BlitDestination, ComputeWrite bool
	// SRGB decodes on sampling and encodes on drawing.
	SRGB bool
}

// IsTarget reports whether frame buffers may draw into the texture.
func (f TextureFlags) IsTarget() bool { return f.Target || f.WriteOnly || f.Samples > 1 }

// ParseTextureFlags reads pairs of characters such as "rtucvc". Of two that conflict the later wins.
func ParseTextureFlags(text string) (TextureFlags, error) {
	var flags TextureFlags
	for i := 0; i < len(text); i += 2 {
		if i+1 == len(text) || !flags.Sampler.SetPair(text[i], text[i+1]) && !flags.setPair(text[i:i+2]) {
			return TextureFlags{}, invalid("texture flags", names.UnknownFlag(text[i:min(i+2, len(text))], text,
				"the pairs "+pipeline.SamplerPairs+", r[tw248xs], b[rwc], S[gl]"))
		}
	}
	return flags, nil
}

func (f *TextureFlags) setPair(pair string) bool {
	switch pair {
	case "rt":
		f.Target = true
	case "rw":
		f.Target, f.WriteOnly = true, true
	case "r2", "r4", "r8", "rx":
		f.Target, f.Samples = true, 2<<strings.IndexByte("248x", pair[1])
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
