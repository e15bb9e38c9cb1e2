package bgfx

import (
	"errors"
	"fmt"
	"math"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/spelling"
)

// blame raises err, unless it is nil, as the fault of argument n.
func blame(args lua.Args, n int, err error) {
	if err == nil {
		return
	}
	if refusal, ok := errors.AsType[*gfx.Error](err); ok && error(refusal) == err { //nolint:errorlint // only an unwrapped one
		err = refusal.Detail // "bad argument" already names the operation
	}
	args.Errorf(n, "%w", err)
}

// parsed reads a string argument with one of gfx's parsers.
func parsed[T any](args lua.Args, n int, parse func(string) (T, error)) T {
	if !args.Get(n).IsString() { // a number is never flags, and may be a stray result of another call
		args.TypeError(n, "string")
	}
	value, err := parse(args.String(n))
	blame(args, n, err)
	return value
}

// optionalParsed is parsed with a text that stands in for nil.
func optionalParsed[T any](args lua.Args, n int, parse func(string) (T, error), absent string) T {
	if !args.Get(n).IsNil() {
		return parsed(args, n, parse)
	}
	value, err := parse(absent)
	blame(args, n, err)
	return value
}

func viewArg(args lua.Args, n int) int  { return args.IntIn(n, 0, gfx.MaxViews-1) }
func stageArg(args lua.Args, n int) int { return args.IntIn(n, 0, driver.MaxStages-1) }

// sizeArg returns a size, position or count that cannot be negative.
func sizeArg(args lua.Args, n int) int { return args.IntIn(n, 0, math.MaxInt32) }

func optionalSizeArg(args lua.Args, n, absent int) int {
	if args.Get(n).IsNil() {
		return absent
	}
	return sizeArg(args, n)
}

// extentArg returns a size of at least 1.
func extentArg(args lua.Args, n int) int { return args.IntIn(n, 1, math.MaxInt32) }

func coordinateArg(args lua.Args, n int) int { return args.IntIn(n, math.MinInt32, math.MaxInt32) }

func byteArg(args lua.Args, n int) uint8 { return uint8(args.IntIn(n, 0, math.MaxUint8)) }

func optionalByteArg(args lua.Args, n int) uint8 { return uint8(args.OptIntIn(n, 0, math.MaxUint8, 0)) }

// wordArg returns an unsigned 32-bit integer.
func wordArg(args lua.Args, n int) uint32 {
	word := args.Int(n)
	if word < 0 || word > math.MaxUint32 {
		args.Errorf(n, "%d is out of range; expected 0 to 0xffffffff", word)
	}
	return uint32(word)
}

func optionalWordArg(args lua.Args, n int, absent uint32) uint32 {
	if args.Get(n).IsNil() {
		return absent
	}
	return wordArg(args, n)
}

// countArg returns a count that defaults to everything, which bgfx also spells 0xffffffff.
func countArg(args lua.Args, n int) int { return int(min(optionalWordArg(args, n, gfx.All), gfx.All)) }

func discardArg(args lua.Args, n int) gfx.Discard {
	if args.Get(n).IsNil() {
		return gfx.DiscardAll
	}
	return parsed(args, n, parseDiscard)
}

func parseFormat(name string) (texture.Format, error) {
	format, err := texture.ParseFormat(name)
	if err != nil {
		var names []string
		for known := range texture.Formats() {
			names = append(names, known.String())
		}
		err = spelling.Unknown("texture format", name, names)
	}
	return format, err
}

func formatArg(args lua.Args, n int) texture.Format { return parsed(args, n, parseFormat) }

func optionalFormatArg(args lua.Args, n int) texture.Format {
	if args.Get(n).IsNil() {
		return texture.Unknown
	}
	return formatArg(args, n)
}

// isRatio tells a ratio, such as "1/2", from a size, which may be a string too.
func isRatio(v lua.Value) bool {
	_, numeric := v.ToNumeric()
	return v.IsString() && !numeric
}

// wrongCount raises the error for a function whose form depends on the number of its arguments.
func wrongCount(args lua.Args, accepted string) lua.Value {
	return args.Errorf(max(len(args), 1), "expected %s arguments, got %d", accepted, len(args))
}

// mismatch is the error for a value inside a table.
func mismatch(expected string, got lua.Value) error {
	if epitaph, destroyed := got.Destroyed(); destroyed {
		return errors.New(epitaph)
	}
	return fmt.Errorf("%s expected, got %s", expected, got.TypeName())
}

func toInteger(v lua.Value, low, high int) (int, error) {
	i, ok := v.ToInt()
	switch {
	case !ok && !v.IsNumber():
		return 0, mismatch("integer", v)
	case !ok || i < int64(low) || i > int64(high):
		return 0, fmt.Errorf("%v is not an integer from %d to %d", v, low, high)
	}
	return int(i), nil
}

// blameElement raises err, unless it is nil, as the fault of element i of argument n.
func blameElement(args lua.Args, n int, i int64, err error) {
	if err != nil {
		args.Errorf(n, "element %d: %w", i, err)
	}
}

func integer(i int) lua.Value { return lua.Int(int64(i)) }
