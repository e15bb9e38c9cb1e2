package stdlib

import (
	"math"
	"strings"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/internal/number"
)

var (
	keyMetatable = lua.Intern("__metatable")
	keyPairs     = lua.Intern("__pairs")
	keyToString  = lua.Intern("__tostring")
)

func openBase(L *lua.State) *lua.Table {
	globals := functions{
		{"assert", baseAssert},
		{"collectgarbage", baseCollectGarbage},
		{"error", baseError},
		{"getmetatable", baseGetMetatable},
		{"ipairs", baseIPairs},
		{"load", baseLoad},
		{"pairs", basePairs},
		{"pcall", basePCall},
		{"print", basePrint},
		{"rawequal", baseRawEqual},
		{"rawget", baseRawGet},
		{"rawlen", baseRawLen},
		{"rawset", baseRawSet},
		{"select", baseSelect},
		{"setmetatable", baseSetMetatable},
		{"tonumber", baseToNumber},
		{"tostring", baseToString},
		{"type", baseType},
		{"warn", baseWarn},
		{"xpcall", baseXPCall},
	}.addTo(L, L.Globals())
	host := hostKey.Get(L)
	if host.libraries&(IO|Package) != 0 {
		functions{{"dofile", baseDoFile}, {"loadfile", baseLoadFile}}.addTo(L, globals)
	}
	L.SetGlobal("next", lua.Next)
	L.SetGlobal("_VERSION", lua.String("Lua 5.4"))
	L.SetWarningHandler((&warnings{host: host}).handle)
	return globals
}

func baseAssert(L *lua.State, args lua.Args) lua.Value {
	switch ok := args.Any(1).Truthy(); {
	case ok && len(args) == 1:
		return args[0]
	case ok:
		return L.Return(args...)
	case len(args) == 1:
		return L.ReturnError(lua.String("assertion failed!"), 1)
	}
	return L.ReturnError(args[1], 1)
}

func baseError(L *lua.State, args lua.Args) lua.Value {
	return L.ReturnError(args.Get(1), int(min(max(args.OptInt(2, 1), 0), math.MaxInt32)))
}

func basePCall(L *lua.State, args lua.Args) lua.Value {
	return L.ReturnProtectedCall(lua.Nil, args.Any(1), args.From(2)...)
}

func baseXPCall(L *lua.State, args lua.Args) lua.Value {
	return L.ReturnProtectedCall(args.Function(2), args.Get(1), args.From(3)...)
}

func baseGetMetatable(L *lua.State, args lua.Args) lua.Value {
	meta := L.Metatable(args.Any(1))
	if meta == nil {
		return lua.Nil
	}
	if disguise := meta.Get(keyMetatable); !disguise.IsNil() {
		return disguise
	}
	return meta.Value()
}

func baseSetMetatable(L *lua.State, args lua.Args) lua.Value {
	old := args.Table(1).Metatable()
	meta := metatableArgument(args, 2)
	if old != nil && !old.Get(keyMetatable).IsNil() {
		L.Errorf("cannot change a protected metatable")
	}
	L.SetMetatable(args[0], meta)
	return args[0]
}

func metatableArgument(args lua.Args, n int) *lua.Table {
	meta, ok := args.Get(n).AsTable()
	if !ok && (len(args) < n || !args.Get(n).IsNil()) {
		args.TypeError(n, "nil or table")
	}
	return meta
}

func baseIPairs(L *lua.State, args lua.Args) lua.Value {
	return L.Return(lua.NextIndex, args.Any(1), lua.Int(0))
}

func basePairs(L *lua.State, args lua.Args) lua.Value {
	subject := args.Any(1)
	if handler := L.Metafield(subject, keyPairs); !handler.IsNil() {
		return L.ReturnCall(returnThree, handler, subject)
	}
	return L.Return(lua.Next, subject, lua.Nil)
}

func returnThree(L *lua.State, results lua.Args) lua.Value {
	return L.Return(results.Get(1), results.Get(2), results.Get(3))
}

func baseRawEqual(_ *lua.State, args lua.Args) lua.Value {
	return lua.Bool(lua.RawEqual(args.Any(1), args.Any(2)))
}

func baseRawGet(_ *lua.State, args lua.Args) lua.Value { return args.Table(1).Get(args.Any(2)) }

func baseRawSet(L *lua.State, args lua.Args) lua.Value {
	args.Table(1).Set(L, args.Any(2), args.Any(3))
	return args[0]
}

func baseRawLen(_ *lua.State, args lua.Args) lua.Value {
	if t, ok := args.Get(1).AsTable(); ok {
		return lua.Int(t.Len())
	}
	s, ok := args.Get(1).AsString()
	if !ok {
		args.TypeError(1, "table or string")
	}
	return integer(len(s))
}

func baseSelect(L *lua.State, args lua.Args) lua.Value {
	if s, ok := args.Get(1).AsString(); ok && strings.HasPrefix(s, "#") {
		return integer(len(args) - 1)
	}
	first := min(args.Int(1), int64(len(args)))
	if first < 0 {
		first += int64(len(args))
	}
	if first < 1 {
		args.Errorf(1, "index out of range")
	}
	return L.Return(args[first:]...)
}

func baseToNumber(_ *lua.State, args lua.Args) lua.Value {
	if args.Get(2).IsNil() {
		v, _ := args.Any(1).ToNumeric()
		return v
	}
	base := args.Int(2)
	text, ok := args.Get(1).AsString()
	if !ok {
		args.TypeError(1, "string")
	}
	if base < 2 || base > 36 {
		args.Errorf(2, "base out of range")
	}
	return parseInBase(text, base)
}

// parseInBase wraps around where the number does not fit.
func parseInBase(text string, base int64) lua.Value {
	digits, negative := strings.CutPrefix(number.TrimSpace(text), "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	if digits == "" {
		return lua.Nil
	}
	var n int64
	for _, c := range []byte(digits) {
		digit := base
		if isDigit(c) {
			digit = int64(c - '0')
		} else if letter := c | 0x20 - 'a'; letter < 26 {
			digit = int64(letter) + 10
		}
		if digit >= base {
			return lua.Nil
		}
		n = n*base + digit
	}
	if negative {
		n = -n
	}
	return lua.Int(n)
}

// isPlainText reports whether v is a string or a number that has no __tostring.
func isPlainText(L *lua.State, v lua.Value) bool {
	return (v.IsString() || v.IsNumber()) && L.Metafield(v, keyToString).IsNil()
}

func baseToString(L *lua.State, args lua.Args) lua.Value {
	switch v := args.Any(1); {
	case !isPlainText(L, v):
		return L.NewString(L.ToString(v))
	case v.IsString():
		return v
	default:
		var digits [lua.MaxNumberText]byte
		return copyString(L, appendNumber(digits[:0], v))
	}
}

var typeNames = func() (names [lua.TypeThread + 1]lua.Value) {
	for t := range names {
		names[t] = lua.Intern(lua.Type(t).String())
	}
	return names
}()

func baseType(_ *lua.State, args lua.Args) lua.Value { return typeNames[args.Any(1).Type()] }

// basePrint ignores a failure to write, as C Lua's does.
func basePrint(L *lua.State, args lua.Args) lua.Value {
	out := hostKey.Get(L).stdout
	for i, v := range args {
		var text string
		if isPlainText(L, v) {
			text, _ = v.ToString()
		} else {
			_ = out.settle() // __tostring may fail
			text = L.ToString(v)
		}
		if i > 0 {
			_ = out.write("\t")
		}
		_ = out.write(text)
	}
	_ = out.write("\n")
	_ = out.flush()
	return L.Return()
}

func baseWarn(L *lua.State, args lua.Args) lua.Value {
	for n := range max(1, len(args)) {
		args.String(n + 1)
	}
	for n := 1; n <= len(args); n++ {
		L.Warn(args.String(n), n < len(args))
	}
	return L.Return()
}

// warnings prints warnings between the control messages "@on" and "@off".
type warnings struct {
	host          *host
	on, inMessage bool
}

func (w *warnings) handle(piece string, continued bool) {
	first := !w.inMessage
	w.inMessage = continued
	if first && !continued && strings.HasPrefix(piece, "@") {
		w.on = piece == "@on" || w.on && piece != "@off"
		return
	}
	if !w.on {
		return
	}
	if first {
		w.host.report("Lua warning: ")
	}
	w.host.report(piece)
	if !continued {
		w.host.report("\n")
	}
}
