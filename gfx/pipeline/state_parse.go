package pipeline

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/luagfx/luagfx/internal/names"
)

// StateSpec is a State with its factor word, in the forms that scripts use: a
// string of hex digits, or a table of named keys.
type StateSpec struct {
	State State
	// Factor is the constant blend colour, or the blending of attachments 1 to 3.
	Factor uint32
	// HasFactor makes String include the factor word.
	HasFactor bool
}

// ParseStateSpec reads what String writes, in either case.
func ParseStateSpec(text string) (StateSpec, error) {
	if len(text) != 16 && len(text) != 24 {
		return StateSpec{}, fmt.Errorf("a state has 16 or 24 hex digits, not %d bytes", len(text))
	}
	state, err := strconv.ParseUint(text[:16], 16, 64)
	var factor uint64
	if err == nil && len(text) == 24 {
		factor, err = strconv.ParseUint(text[16:], 16, 32)
	}
	if err != nil {
		return StateSpec{}, fmt.Errorf("state %q is not made of hex digits", text)
	}
	spec := StateSpec{State: State(state), Factor: uint32(factor), HasFactor: len(text) == 24}
	return spec, spec.State.Check(spec.Factor)
}

// String gives the state as 16 hex digits, and the factor word as 8 more.
func (s StateSpec) String() string {
	if s.HasFactor {
		return fmt.Sprintf("%016X%08X", uint64(s.State), s.Factor)
	}
	return fmt.Sprintf("%016X", uint64(s.State))
}

// ValueType says which field of a Setting a key takes.
type ValueType uint8

// The types of value.
const (
	TextValue ValueType = iota
	NumberValue
	FlagValue
)

// Key is a name in a state or stencil table.
type Key struct {
	Name string
	Type ValueType
	// Choices lists the texts accepted, where they are few.
	Choices []string
}

// Setting is a key with its value.
type Setting struct {
	Key    string
	Type   ValueType
	Text   string
	Number int64
	Flag   bool
}

// stateKey is a Key with the way to store its value.
type stateKey struct {
	Key
	apply func(*StateSpec, Setting) error
}

var (
	cullNames = names.List{"NONE", "CW", "CCW"}
	// The first five presets keep the equation ADD, and are the ones that Settings reports.
	blendPresetNames = names.List{"ADD", "ALPHA", "NORMAL", "MULTIPLY", "SCREEN", "DARKEN", "LIGHTEN", "LINEAR_BURN"}
	blendPresets     = []Blend{
		BlendFunc(One, One), BlendFunc(SourceAlpha, InverseSourceAlpha), BlendFunc(One, InverseSourceAlpha),
		BlendFunc(DestinationColor, Zero), BlendFunc(One, InverseSourceColor),
		{One, One, One, One, Min, Min},
		{One, One, One, One, Max, Max},
		{DestinationColor, InverseDestinationColor, DestinationColor, InverseDestinationColor, Subtract, Subtract},
	}
	writeBits  = []State{WriteR, WriteG, WriteB, WriteA, WriteDepth}
	enableBits = []State{BlendIndependent, AlphaToCoverage}
)

const (
	factorLetters = "01sSaAbBdDtfF"
	writeLetters  = "RGBAZ"
	enableLetters = "ia"
)

// stateKeys is in the order in which keys are applied.
var stateKeys = []stateKey{
	letterKey("WRITE_MASK", writeLetters, writeBits, WriteRGBA|WriteDepth),
	choiceKey("DEPTH_TEST", compareNames, depthTestField),
	{Key{"BLEND", TextValue, blendPresetNames}, applyBlendPreset},
	{Key{Name: "BLEND_FUNC"}, applyBlendFunc},
	{Key{Name: "BLEND_EQUATION"}, applyBlendEquation},
	letterKey("BLEND_ENABLE", enableLetters, enableBits, 0),
	choiceKey("CULL", cullNames, cullField),
	flagKey("FRONT_CCW", FrontCCW),
	numberKey("ALPHA_REF", alphaRefField),
	choiceKey("PT", primitiveNames, primitiveField),
	numberKey("POINT_SIZE", pointSizeField),
	flagKey("MSAA", MSAA),
	flagKey("LINEAA", LineAA),
	flagKey("CONSERVATIVE_RASTER", ConservativeRaster),
	{Key{Name: "BLEND_FACTOR", Type: NumberValue}, applyBlendFactor},
	attachmentKey(1), attachmentKey(2), attachmentKey(3),
}

// StateKeys lists the keys that With accepts.
func StateKeys() []Key {
	keys := make([]Key, len(stateKeys))
	for i, key := range stateKeys {
		keys[i] = key.Key
	}
	return keys
}

// With returns s with the fields that the settings name replaced. Their order
// does not matter: BLEND_FUNC and BLEND_EQUATION always override BLEND.
func (s StateSpec) With(settings ...Setting) (StateSpec, error) {
	for _, setting := range settings {
		if !slices.ContainsFunc(stateKeys, func(key stateKey) bool { return key.Name == setting.Key }) {
			return s, unknownKey(setting.Key, StateKeys())
		}
	}
	for _, key := range stateKeys {
		for _, setting := range settings {
			if setting.Key != key.Name {
				continue
			}
			if err := key.checkType(setting); err != nil {
				return s, err
			}
			if err := key.apply(&s, setting); err != nil {
				return s, err
			}
		}
	}
	return s, s.State.Check(s.Factor)
}

func unknownKey(name string, keys []Key) error {
	known := make([]string, len(keys))
	for i, key := range keys {
		known[i] = key.Name
	}
	return fmt.Errorf("unknown key %q, expected one of %s", name, strings.Join(known, " "))
}

func (k Key) checkType(setting Setting) error {
	if setting.Type != k.Type {
		types := names.List{"a string", "an integer", "a boolean"}
		return fmt.Errorf("%s must be %s, not %s", k.Name, types.Of(int(k.Type)), types.Of(int(setting.Type)))
	}
	return nil
}

func (s Setting) within(high int64) error {
	if s.Number < 0 || s.Number > high {
		return fmt.Errorf("%s is %d, outside 0 to %d", s.Key, s.Number, high)
	}
	return nil
}

func letterKey(name, letters string, bits []State, replaces State) stateKey {
	return stateKey{Key{Name: name}, func(s *StateSpec, setting Setting) error {
		chosen, err := names.ParseLetters(letters, setting.Text)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		s.State &^= replaces
		for i, bit := range bits {
			if chosen>>i&1 != 0 {
				s.State |= bit
			}
		}
		return nil
	}}
}

func choiceKey(name string, choices names.List, f field) stateKey {
	return stateKey{Key{name, TextValue, choices.All()}, func(s *StateSpec, setting Setting) error {
		value, err := choices.Parse(name, setting.Text)
		s.State = s.State.with(f, value)
		return err
	}}
}

func numberKey(name string, f field) stateKey {
	return stateKey{Key{Name: name, Type: NumberValue}, func(s *StateSpec, setting Setting) error {
		s.State = s.State.with(f, int(setting.Number))
		return setting.within(int64(f.max()))
	}}
}

func flagKey(name string, bit State) stateKey {
	return stateKey{Key{Name: name, Type: FlagValue}, func(s *StateSpec, setting Setting) error {
		s.State &^= bit
		if setting.Flag {
			s.State |= bit
		}
		return nil
	}}
}

func attachmentKeyName(attachment int) string { return "BLEND_FUNC_RT" + strconv.Itoa(attachment) }

func attachmentKey(attachment int) stateKey {
	name := attachmentKeyName(attachment)
	return stateKey{Key{Name: name}, func(s *StateSpec, setting Setting) error {
		text := setting.Text
		if len(text) != 2 && len(text) != 5 {
			return fmt.Errorf("%s is %q, expected 2 factor letters and optionally an equation", name, text)
		}
		factors, err := parseFactors(name, text[:2])
		if err != nil {
			return err
		}
		equation := 0
		if len(text) == 5 {
			accepted := equationNames
			if attachment == 3 {
				accepted = accepted[:Max]
			}
			if equation, err = accepted.Parse("the equation of "+name, text[2:]); err != nil {
				return err
			}
		}
		s.Factor = WithAttachmentBlend(s.Factor, attachment, factors[0], factors[1], Equation(equation))
		s.HasFactor = true
		return nil
	}}
}

func applyBlendPreset(s *StateSpec, setting Setting) error {
	preset, err := blendPresetNames.Parse(setting.Key, setting.Text)
	s.State = s.State.WithBlend(blendPresets[preset])
	return err
}

// parseFactors reads 2 or 4 letters; 2 stand for colour and alpha alike.
func parseFactors(key, text string) (factors [4]Factor, err error) {
	for i := range factors {
		code := strings.IndexByte(factorLetters, text[i%len(text)])
		if code < 0 {
			return factors, fmt.Errorf("%s is %q, expected letters among %s", key, text, names.Spaced(factorLetters))
		}
		factors[i] = Factor(code + 1)
	}
	return factors, nil
}

func applyBlendFunc(s *StateSpec, setting Setting) error {
	if len(setting.Text) != 2 && len(setting.Text) != 4 {
		return fmt.Errorf("%s is %q, expected 2 or 4 factor letters", setting.Key, setting.Text)
	}
	factors, err := parseFactors(setting.Key, setting.Text)
	for i, factor := range factors {
		s.State = s.State.with(factorFields[i], int(factor))
	}
	return err
}

func applyBlendEquation(s *StateSpec, setting Setting) error {
	parts := [2]string{setting.Text, setting.Text}
	if len(setting.Text) == 6 {
		parts = [2]string{setting.Text[:3], setting.Text[3:]}
	}
	for i, part := range parts {
		equation, err := equationNames.Parse(setting.Key, part)
		if err != nil {
			return err
		}
		s.State = s.State.with(equationFields[i], equation)
	}
	return nil
}

func applyBlendFactor(s *StateSpec, setting Setting) error {
	s.Factor, s.HasFactor = uint32(setting.Number), true
	return setting.within(1<<32 - 1)
}
