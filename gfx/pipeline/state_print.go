package pipeline

import "slices"

// This file turns a state back into the settings that make it.

// Settings returns the keys from which With rebuilds s out of the zero
// StateSpec. Fields that are zero are left out.
func (s StateSpec) Settings() []Setting {
	var list settingList
	list.text("WRITE_MASK", lettersOf(s.State, writeLetters, writeBits))
	if test := s.State.DepthTest(); test != NoCompare {
		list.text("DEPTH_TEST", compareNames.Of(int(test)))
	}
	list.blend(s.State.Blend())
	list.text("BLEND_ENABLE", lettersOf(s.State, enableLetters, enableBits))
	if cull := s.State.get(cullField); cull != 0 {
		list.text("CULL", cullNames.Of(cull))
	}
	list.flag("FRONT_CCW", s.State&FrontCCW != 0)
	list.number("ALPHA_REF", int(s.State.AlphaRef()))
	list.text("PT", primitiveNames.Of(int(s.State.Primitive())))
	list.number("POINT_SIZE", s.State.PointSize())
	list.flag("MSAA", s.State&MSAA != 0)
	list.flag("LINEAA", s.State&LineAA != 0)
	list.flag("CONSERVATIVE_RASTER", s.State&ConservativeRaster != 0)
	if s.HasFactor {
		list.factorWord(s.Factor, s.State.Blend().usesConstant())
	}
	return list
}

type settingList []Setting

func (l *settingList) text(key, text string) {
	if text != "" {
		*l = append(*l, Setting{Key: key, Text: text})
	}
}

func (l *settingList) number(key string, number int) {
	if number != 0 {
		*l = append(*l, Setting{Key: key, Type: NumberValue, Number: int64(number)})
	}
}

func (l *settingList) flag(key string, on bool) {
	if on {
		*l = append(*l, Setting{Key: key, Type: FlagValue, Flag: true})
	}
}

func (l *settingList) blend(b Blend) {
	preset := slices.IndexFunc(blendPresets[:5], func(p Blend) bool { return p.factors() == b.factors() })
	switch letters := factorText(b.factors()); {
	case preset >= 0:
		l.text("BLEND", blendPresetNames[preset])
	case !b.Enabled():
	case letters[:2] == letters[2:]:
		l.text("BLEND_FUNC", letters[:2])
	default:
		l.text("BLEND_FUNC", letters)
	}
	if b.Equation != Add || b.AlphaEquation != Add {
		l.text("BLEND_EQUATION", equationNames.Of(int(b.Equation))+equationNames.Of(int(b.AlphaEquation)))
	}
}

// factorWord lists the word by attachment if that loses nothing, else as a number.
func (l *settingList) factorWord(word uint32, isColor bool) {
	var attachments settingList
	var rebuilt uint32
	for attachment := 1; attachment <= 3; attachment++ {
		b := AttachmentBlend(word, attachment)
		if !b.valid() || b.Source == NoFactor || b.Destination == NoFactor {
			continue
		}
		text := factorText(b.factors())[:2]
		if b.Equation != Add {
			text += equationNames[b.Equation]
		}
		attachments.text(attachmentKeyName(attachment), text)
		rebuilt = WithAttachmentBlend(rebuilt, attachment, b.Source, b.Destination, b.Equation)
	}
	if isColor || word == 0 || rebuilt != word {
		attachments = settingList{{Key: "BLEND_FACTOR", Type: NumberValue, Number: int64(word)}}
	}
	*l = append(*l, attachments...)
}

// factorText spells four factors; one that is not set acts as zero.
func factorText(factors [4]Factor) string {
	var text [4]byte
	for i, factor := range factors {
		text[i] = factorLetters[min(max(factor, Zero), InverseConstant)-1]
	}
	return string(text[:])
}

func lettersOf(s State, letters string, bits []State) string {
	var text []byte
	for i, bit := range bits {
		if s&bit != 0 {
			text = append(text, letters[i])
		}
	}
	return string(text)
}
