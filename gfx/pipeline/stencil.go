package pipeline

import (
	"fmt"
	"slices"

	"github.com/luagfx/luagfx/internal/names"
)

// Stencil is the stencil state of one face, in bgfx's bit layout. Zero is off.
type Stencil uint32

// StencilOp is what becomes of a stencil value.
type StencilOp uint8

// The stencil operations.
const (
	StencilZero StencilOp = iota
	StencilKeep
	StencilReplace
	StencilIncrement
	StencilIncrementSaturate
	StencilDecrement
	StencilDecrementSaturate
	StencilInvert
)

var stencilOpNames = names.List{"ZERO", "KEEP", "REPLACE", "INCR", "INCRSAT", "DECR", "DECRSAT", "INVERT"}

// StencilFace is a Stencil taken apart.
type StencilFace struct {
	Reference, ReadMask uint8
	// Test acts as Always when it is NoCompare.
	Test                  Compare
	Fail, DepthFail, Pass StencilOp
}

// Stencil packs the face.
func (f StencilFace) Stencil() Stencil {
	return Stencil(f.Reference) | Stencil(f.ReadMask)<<8 | Stencil(f.Test&15)<<16 |
		Stencil(f.Fail&15)<<20 | Stencil(f.DepthFail&15)<<24 | Stencil(f.Pass&15)<<28
}

// Face unpacks s.
func (s Stencil) Face() StencilFace {
	return StencilFace{uint8(s), uint8(s >> 8), Compare(s >> 16 & 15), StencilOp(s >> 20 & 15), StencilOp(s >> 24 & 15), StencilOp(s >> 28)}
}

// Check reports a field that holds none of its constants.
func (s Stencil) Check() error {
	if f := s.Face(); f.Test > Always || max(f.Fail, f.DepthFail, f.Pass) > StencilInvert {
		return fmt.Errorf("stencil %#08x has a test above 8 or an operation above 7", uint32(s))
	}
	return nil
}

type stencilKey struct {
	name    string
	field   field
	choices names.List // nil for a number
}

var stencilKeys = []stencilKey{
	{"FUNC_REF", 0xff, nil},
	{"FUNC_RMASK", 0xff << 8, nil},
	{"TEST", 0xf << 16, append(names.List{""}, compareNames[1:]...)},
	{"OP_FAIL_S", 0xf << 20, stencilOpNames},
	{"OP_FAIL_Z", 0xf << 24, stencilOpNames},
	{"OP_PASS_Z", 0xf << 28, stencilOpNames},
}

func (k stencilKey) key() Key {
	if k.choices == nil {
		return Key{Name: k.name, Type: NumberValue}
	}
	return Key{Name: k.name, Type: TextValue, Choices: k.choices.All()}
}

// StencilKeys lists the keys that MakeStencil accepts.
func StencilKeys() []Key {
	keys := make([]Key, len(stencilKeys))
	for i, key := range stencilKeys {
		keys[i] = key.key()
	}
	return keys
}

// MakeStencil builds a stencil word from named fields; the others are zero.
func MakeStencil(settings ...Setting) (Stencil, error) {
	var word uint64
	for _, setting := range settings {
		i := slices.IndexFunc(stencilKeys, func(key stencilKey) bool { return key.name == setting.Key })
		if i < 0 {
			return 0, unknownKey(setting.Key, StencilKeys())
		}
		key, value := stencilKeys[i], int(setting.Number)
		err := key.key().checkType(setting)
		switch {
		case err != nil:
		case key.choices == nil:
			err = setting.within(int64(key.field.max()))
		default:
			value, err = key.choices.Parse(key.name, setting.Text)
		}
		if err != nil {
			return 0, err
		}
		word = key.field.set(word, value)
	}
	return Stencil(word), nil
}
