package bgfx

import (
	"fmt"
	"slices"
	"strings"

	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/internal/spelling"
)

var (
	stateKeys, stencilKeys = pipeline.StateKeys(), pipeline.StencilKeys()

	stateFuncs = []lua.Func{
		declare.Func("make_state(settings: "+settingsType(stateKeys)+") -> string", makeState,
			"Returns a state for set_state, starting from one that writes nothing, tests nothing and culls nothing.",
			declare.Form("(settings: table, base: string|nil) -> string",
				"Starts from another state or, for an explicit nil, from the default: write RGBAZ, depth LESS, cull CW, MSAA.")),
		declare.Func("parse_state(state: string) -> table", parseState, "Returns the settings from which make_state builds the same state."),
		declare.Func("set_state(state?: string)", setState, "Sets the state of the next draw; nil is the default state."),
		declare.Func("make_stencil(settings: "+settingsType(stencilKeys)+") -> integer", makeStencil,
			"Returns the stencil state of one face. Absent settings are 0, the read mask too."),
		declare.Func("set_stencil(front?: integer, back?: integer)", setStencil, "Sets the stencil test of the next draw. The back is as the front unless given."),
		declare.Func("set_scissor(x: integer, y: integer, width: integer, height: integer)", setScissor,
			"Limits the next draw to a rectangle of its target, from the top left."),
	}
)

// settingsType writes the annotation of a table of settings.
func settingsType(keys []pipeline.Key) string {
	fields := make([]string, len(keys))
	for i, key := range keys {
		typ := [...]string{pipeline.TextValue: "string", pipeline.NumberValue: "integer", pipeline.FlagValue: "boolean"}[key.Type]
		if len(key.Choices) > 0 {
			typ = `"` + strings.Join(key.Choices, `"|"`) + `"`
		}
		fields[i] = key.Name + "?: " + typ
	}
	return "{ " + strings.Join(fields, ", ") + " }"
}

func settingsArg(args lua.Args, n int, keys []pipeline.Key) []pipeline.Setting {
	o := options{table: args.Table(n), args: args, n: n}
	var settings []pipeline.Setting
	for name, value := range o.table.All() {
		text, _ := name.AsString()
		position := slices.IndexFunc(keys, func(key pipeline.Key) bool { return key.Name == text })
		if position < 0 {
			names := make([]string, len(keys))
			for i, key := range keys {
				names[i] = key.Name
			}
			blame(args, n, spelling.Unknown("key", name.String(), names))
		}
		settings = append(settings, readSetting(o, keys[position], value))
	}
	return settings
}

func readSetting(o options, key pipeline.Key, value lua.Value) pipeline.Setting {
	setting := pipeline.Setting{Key: key.Name, Type: key.Type, Flag: value.Truthy()}
	switch key.Type {
	case pipeline.TextValue:
		setting.Text = o.text(key.Name, "")
		if len(key.Choices) > 0 && !slices.Contains(key.Choices, setting.Text) {
			o.check(key.Name, spelling.Unknown("value", setting.Text, key.Choices))
		}
	case pipeline.NumberValue:
		var ok bool
		if setting.Number, ok = value.ToInt(); !ok {
			o.check(key.Name, fmt.Errorf("integer expected, got %.40s", value))
		}
	}
	return setting
}

func makeState(L *lua.State, args lua.Args) lua.Value {
	settings := settingsArg(args, 1, stateKeys)
	var base pipeline.StateSpec
	if len(args) >= 2 {
		base = hostKey.Get(L).states.arg(args, 2)
	}
	spec, err := base.With(settings...)
	blame(args, 1, err)
	return L.NewString(spec.String())
}

func parseState(L *lua.State, args lua.Args) lua.Value {
	result := newRecord(L)
	for _, setting := range parsed(args, 1, pipeline.ParseStateSpec).Settings() {
		result.put(setting.Key, [...]lua.Value{
			pipeline.TextValue: lua.String(setting.Text), pipeline.NumberValue: lua.Int(setting.Number), pipeline.FlagValue: lua.Bool(setting.Flag),
		}[setting.Type])
	}
	return result.Value()
}

// stateCache spares each draw the parsing of its state string.
type stateCache struct {
	lastText string
	last     pipeline.StateSpec
	known    map[string]pipeline.StateSpec
}

// maxCachedStates bounds the cache of a script that keeps making new states, say to animate a blend factor.
const maxCachedStates = 1024

// arg returns argument n, a state string or nil.
func (c *stateCache) arg(args lua.Args, n int) pipeline.StateSpec {
	text, isString := args.Get(n).AsString()
	switch {
	case text == c.lastText && text != "":
		return c.last
	case args.Get(n).IsNil():
		return pipeline.StateSpec{State: pipeline.DefaultState}
	case !isString:
		args.TypeError(n, "string from bgfx.make_state")
	}
	spec, known := c.known[text]
	if !known {
		spec = parsed(args, n, pipeline.ParseStateSpec)
		if c.known == nil || len(c.known) == maxCachedStates {
			c.known = map[string]pipeline.StateSpec{}
		}
		c.known[text] = spec
	}
	c.lastText, c.last = text, spec
	return spec
}

func setState(L *lua.State, args lua.Args) lua.Value {
	host := encoding(L)
	spec := host.states.arg(args, 1)
	L.Check(host.encoder.SetState(spec.State, spec.Factor))
	return L.Return()
}

func makeStencil(_ *lua.State, args lua.Args) lua.Value {
	stencil, err := pipeline.MakeStencil(settingsArg(args, 1, stencilKeys)...)
	blame(args, 1, err)
	return lua.Int(int64(stencil))
}

func setStencil(L *lua.State, args lua.Args) lua.Value {
	return done(L, encoderOf(L).SetStencil(pipeline.Stencil(optionalWordArg(args, 1, 0)), pipeline.Stencil(optionalWordArg(args, 2, 0))))
}

func setScissor(L *lua.State, args lua.Args) lua.Value {
	return done(L, encoderOf(L).SetScissor(coordinateArg(args, 1), coordinateArg(args, 2), sizeArg(args, 3), sizeArg(args, 4)))
}
