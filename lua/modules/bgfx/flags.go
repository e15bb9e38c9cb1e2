package bgfx

import (
	"strings"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/internal/names"
)

// This file reads the letters and names that scripts write for gfx's flags and enumerations.

const (
	resetLetters = "vsad"
	// These ask for things that are left to the window system.
	ignoredResetLetters = "fcuihpz"
	msaaLetters         = "248x"
)

var (
	ratioNames       = names.List{"", "1x", "1/2", "1/4", "1/8", "1/16", "2x"}
	uniformTypeNames = names.List{gfx.UniformSampler: "s", gfx.UniformVec4: "v4", gfx.UniformMat3: "m3", gfx.UniformMat4: "m4"}
)

func among(letters string, letter byte) bool { return strings.IndexByte(letters, letter) >= 0 }

// parseResetFlags reads letters such as "vm4".
func parseResetFlags(text string) (gfx.ResetFlags, error) {
	var flags gfx.ResetFlags
	for i := 0; i < len(text); i++ {
		letter := text[i]
		switch bit := strings.IndexByte(resetLetters, letter); {
		case bit >= 0:
			flags |= 1 << bit
		case among(ignoredResetLetters, letter):
		case letter == 'm' && i+1 < len(text) && among(msaaLetters, text[i+1]):
			i++
			flags |= gfx.ResetMSAA2 << strings.IndexByte(msaaLetters, text[i])
		default:
			return 0, names.UnknownFlag(string(letter), text, "m2 m4 m8 mx "+names.Spaced(resetLetters+ignoredResetLetters))
		}
	}
	return flags, nil
}

// parseDebugFlags reads letters among "TSWIP".
func parseDebugFlags(text string) (gfx.DebugFlags, error) {
	bits, err := names.ParseLetters("TSWIP", text)
	return gfx.DebugFlags(bits), err
}

// parseClearFlags reads letters among "CDS". It accepts and drops bgfx's hints
// that an attachment may be discarded.
func parseClearFlags(text string) (gfx.ClearFlags, error) {
	bits, err := names.ParseLetters("CDS01234567ds", text)
	return gfx.ClearFlags(bits) & (gfx.ClearColor | gfx.ClearDepth | gfx.ClearStencil), err
}

// parseDiscard reads letters among "bidstv", or "a" for all.
func parseDiscard(text string) (gfx.Discard, error) {
	bits, err := names.ParseLetters("bidstva", text)
	if bits > uint32(gfx.DiscardAll) {
		return gfx.DiscardAll, nil
	}
	return gfx.Discard(bits), err
}

// parseBufferFlags reads letters among "rwda". It accepts and drops an element
// type such as "f4d", since the shader says how it reads a buffer.
func parseBufferFlags(text string) (gfx.BufferFlags, error) {
	var flags gfx.BufferFlags
	for i := 0; i < len(text); i++ {
		rest := text[i:]
		switch bit := strings.IndexByte("rwda", rest[0]); {
		case bit >= 0:
			flags |= 1 << bit
		case len(rest) >= 3 && among("iuf", rest[0]) && among("124", rest[1]) && among("bwd", rest[2]):
			i += 2
		default:
			return 0, names.UnknownFlag(string(rest[0]), text, "r w d a, or an element type [iuf][124][bwd]")
		}
	}
	return flags, nil
}

// parseAccess reads "r", "w", "rw" or "wr".
func parseAccess(text string) (gfx.Access, error) {
	value, err := names.List{"", "r", "w", "rw", "wr"}.Parse("the access", text)
	return min(gfx.Access(value), gfx.ReadWrite), err
}

// parseRatio reads a name such as "1/2".
func parseRatio(text string) (gfx.Ratio, error) {
	value, err := ratioNames.Parse("the ratio", text)
	return gfx.Ratio(value), err
}

// parseViewMode goes by the first letter: none, "s", "d" or "D".
func parseViewMode(text string) (gfx.ViewMode, error) {
	if text == "" {
		return gfx.ViewDefault, nil
	}
	value, err := names.List{"", "s", "d", "D"}.Parse("the first letter", text[:1])
	return gfx.ViewMode(value), err
}

// parseCubeSide reads a name such as "+X".
func parseCubeSide(text string) (gfx.CubeSide, error) {
	value, err := names.List{"+X", "-X", "+Y", "-Y", "+Z", "-Z"}.Parse("the side", text)
	return gfx.CubeSide(value), err
}

// parseUniformType goes by how the text begins: "s", "v4", "m3" or "m4".
func parseUniformType(text string) (gfx.UniformType, error) {
	for typ, name := range uniformTypeNames {
		if strings.HasPrefix(text, name) {
			return gfx.UniformType(typ), nil
		}
	}
	_, err := uniformTypeNames.Parse("the type", text)
	return 0, err
}
