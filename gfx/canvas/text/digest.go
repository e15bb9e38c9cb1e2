package text

import (
	"math"
	"slices"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype/tables"
	"github.com/go-text/typesetting/harfbuzz"
)

// newShaper is harfbuzz.NewFont without a fault of typesetting v0.3.5, which skips some kerning and
// substitutions. The shaper sums up the glyphs of each lookup in three masks, and stops adding ranges
// once any one mask is full. So while it does that, each list of ranges claims every glyph.
func newShaper(face *font.Face) *harfbuzz.Font {
	type saved struct {
		place *tables.RangeRecord
		value tables.RangeRecord
	}
	var widened []saved
	widen := func(coverage tables.Coverage) {
		if list, ok := coverage.(tables.Coverage2); ok && len(list.Ranges) > 0 {
			widened = append(widened, saved{&list.Ranges[0], list.Ranges[0]})
			list.Ranges[0] = tables.RangeRecord{EndGlyphID: math.MaxUint16}
		}
	}
	for _, lookup := range face.GSUB.Lookups {
		for _, subtable := range lookup.Subtables {
			widen(subtable.Cov())
		}
	}
	for _, lookup := range face.GPOS.Lookups {
		for _, subtable := range lookup.Subtables {
			widen(subtable.Cov())
		}
	}
	shaper := harfbuzz.NewFont(face)
	for _, first := range slices.Backward(widened) {
		*first.place = first.value
	}
	return shaper
}
