package draw

import (
	"fmt"
	"math"
	"slices"

	"github.com/luagfx/luagfx/gfx/canvas"
	"github.com/luagfx/luagfx/gfx/canvas/text"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/internal/spelling"
)

const styleType = `{ font?: Font, size?: number, color?: integer, width?: number, align?: "left"|"center"|"right", ` +
	`valign?: "top"|"middle"|"bottom"|"baseline", spacing?: number }`

var textFuncs = []lua.Func{
	declare.Func("text(view: integer, text: string|number, x: number, y: number, options?: "+styleType+") -> width: number, height: number", drawText,
		"Draws UTF-8 text with its top left at x, y, and returns its size. It is white and 16 pixels to the em by default. With a width it is "+
			"wrapped and aligned in a box that wide; without, align and valign say which point of it is at x, y. Spacing multiplies the distance between lines."),
	declare.Func("font(contents?: data, fallbacks?: Font[], index?: integer) -> Font", newFont,
		"Reads a TrueType, OpenType or WOFF font, or without contents returns the built-in one. A character that it lacks comes from the "+
			"first fallback that has it, or else from the built-in font. The index, from 1, picks a font of a collection."),
}

// font is a script's font, and the bytes that the state counts for it.
type font struct {
	*text.Font
	charged int
}

var fontClass = lua.NewClass[font]("Font")

func init() {
	fontClass.Define(lua.Spec[font]{
		Doc: "Glyphs of any size. A font needs no renderer.",
		Methods: []lua.Method[font]{declare.Method("measure(text: string|number, size?: number, width?: number) -> width: number, height: number", measure,
			"Returns the size of text as it would be drawn, at 16 pixels to the em by default, and wrapped if there is a width.")},
		UserValues: 1, // its fallbacks, so that they stay counted
		Holds:      func(f *font) int { return f.charged },
		Finalize:   func(L *lua.State, f *font, _ lua.Value) { L.Refund(f.charged); *f = font{} },
	})
}

// FontOf returns the font that v is.
func FontOf(v lua.Value) (*text.Font, error) {
	if f, ok := fontClass.Get(v); ok {
		return f.Font, nil
	}
	return nil, fmt.Errorf("a font from draw.font expected, got %s", v.TypeName())
}

func defaultStyle(L *lua.State) canvas.TextStyle {
	h, style := hostKey.Get(L), canvas.DefaultTextStyle
	if h.font == nil {
		h.font = text.Default()
	}
	style.Font = h.font
	return style
}

// fontBytes is about what a font takes once it is parsed and its caches are in use.
func fontBytes(file int) int { return 8*file + 1<<19 }

func newFont(L *lua.State, args lua.Args) lua.Value {
	self, value := fontClass.New(L)
	if len(args) == 0 {
		self.Font = defaultStyle(L).Font
		return value
	}
	var fallbacks []*text.Font
	if list := args.OptTable(2); list != nil {
		kept := L.NewTable(0, 0)
		L.SetUserValue(value, 1, kept.Value())
		for i := range list.Len() {
			fallback, err := FontOf(list.GetInt(i + 1))
			if err != nil {
				args.Errorf(2, "element %d: %w", i+1, err)
			}
			fallbacks = append(fallbacks, fallback)
			kept.SetInt(L, i+1, list.GetInt(i+1))
		}
	}
	contents, index := buffer.Bytes(args, 1), args.OptIntIn(3, 1, math.MaxInt32, 1)
	L.CheckMemory(fontBytes(len(contents)))
	parsed, err := text.Parse(contents, index-1, fallbacks...)
	if err != nil {
		args.Errorf(1, "%w", err)
	}
	L.Charge(fontBytes(len(contents)))
	*self = font{parsed, fontBytes(len(contents))}
	return value
}

func measure(L *lua.State, f *font, args lua.Args) lua.Value {
	style := canvas.DefaultTextStyle
	style.Font, style.Size, style.Width = f.Font, OptionalNumberArg(args, 3, style.Size), OptionalNumberArg(args, 4, 0)
	if style.Size < 0 {
		args.Errorf(3, "the size cannot be negative")
	}
	size, err := style.Measure(&hostKey.Get(L).block, args.String(2))
	if err != nil {
		args.Errorf(2, "%w", err)
	}
	return returnPoint(L, size)
}

func drawText(L *lua.State, args lua.Args) lua.Value {
	c := Canvas(L)
	size := c.Layer(ViewArg(args, 1)).Text(args.String(2), pointArg(args, 3), styleArg(args, 5, defaultStyle(L)))
	L.Check(c.Err())
	return returnPoint(L, size)
}

var (
	styleFields = []string{"font", "size", "color", "width", "align", "valign", "spacing"}
	alignNames  = []string{"left", "center", "right"}
	valignNames = []string{"top", "middle", "bottom", "baseline"}
)

func styleArg(args lua.Args, n int, style canvas.TextStyle) canvas.TextStyle {
	options := args.OptTable(n)
	if options == nil {
		return style
	}
	for key, value := range options.All() {
		var err error
		var choice int
		switch name, _ := key.AsString(); name {
		case "font":
			style.Font, err = FontOf(value)
		case "size":
			style.Size, err = LengthOf(value)
		case "color":
			style.Color, err = ColorOf(value)
		case "width":
			style.Width, err = LengthOf(value)
		case "spacing":
			style.Spacing, err = LengthOf(value)
		case "align":
			choice, err = choiceOf(value, alignNames)
			style.Align = canvas.Left + canvas.Align(choice)
		case "valign":
			choice, err = choiceOf(value, valignNames)
			style.VAlign = canvas.VerticalAlign(choice)
		default:
			args.Errorf(n, "%w", spelling.Unknown("field", key.String(), styleFields))
		}
		if err != nil {
			args.Errorf(n, "field '%v': %w", key, err)
		}
	}
	return style
}

// LengthOf returns the finite number from 0 up that v is.
func LengthOf(v lua.Value) (float32, error) {
	if x, ok := v.AsNumber(); ok && x >= 0 && x <= math.MaxFloat32 {
		return float32(x), nil
	}
	return 0, fmt.Errorf("finite number from 0 up expected, got %.40v", v)
}

// ColorOf returns the colour that v is.
func ColorOf(v lua.Value) (canvas.Color, error) {
	if color, ok := v.AsExactInt(); ok && color >= 0 && color <= math.MaxUint32 {
		return canvas.Color(color), nil
	}
	return 0, fmt.Errorf("a colour 0xRRGGBBAA expected, got %.40v", v)
}

func choiceOf(v lua.Value, names []string) (int, error) {
	name, _ := v.AsString()
	if i := slices.Index(names, name); i >= 0 {
		return i, nil
	}
	return 0, spelling.Unknown("alignment", v.String(), names)
}
