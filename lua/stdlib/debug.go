package stdlib

import (
	"math"
	"strings"

	"github.com/luagfx/luagfx/lua"
)

func openDebug(L *lua.State) *lua.Table {
	return functions{
		{"debug", debugPrompt},
		{"gethook", debugGetHook},
		{"getinfo", debugGetInfo},
		{"getlocal", debugGetLocal},
		{"getmetatable", debugGetMetatable},
		{"getregistry", debugGetRegistry},
		{"getupvalue", debugGetUpvalue},
		{"getuservalue", debugGetUserValue},
		{"setcstacklimit", debugSetCStackLimit},
		{"sethook", debugSetHook},
		{"setlocal", debugSetLocal},
		{"setmetatable", debugSetMetatable},
		{"setupvalue", debugSetUpvalue},
		{"setuservalue", debugSetUserValue},
		{"traceback", debugTraceback},
		{"upvalueid", debugUpvalueID},
		{"upvaluejoin", debugUpvalueJoin},
	}.table(L)
}

// optionalThread returns the thread that a call is about, and its next argument's number.
func optionalThread(L *lua.State, args lua.Args) (thread *lua.State, next int) {
	if thread, ok := args.Get(1).AsThread(); ok {
		return thread, 2
	}
	return L, 1
}

// clamped keeps a huge index out of range, and arithmetic on it from overflowing.
func clamped(n int64) int { return int(max(-math.MaxInt32, min(n, math.MaxInt32))) }

func nameOrNil(name string) lua.Value {
	if name == "" {
		return lua.Nil
	}
	return lua.String(name)
}

func debugGetInfo(L *lua.State, args lua.Args) lua.Value {
	thread, n := optionalThread(L, args)
	wanted := args.OptString(n+1, "flnSrtu")
	if strings.HasPrefix(wanted, ">") {
		args.Errorf(n+1, "invalid option '>'")
	}
	var call callInfo
	if call.function = args.Get(n); !call.function.IsFunction() {
		frame, ok := thread.Frame(clamped(args.Int(n)))
		if !ok {
			return lua.Nil
		}
		call = callInfo{frame.Function(), &frame}
	}
	if strings.Trim(wanted, "SlunrtLf") != "" {
		args.Errorf(n+1, "invalid option")
	}
	info := L.NewTable(0, 4)
	for _, letter := range "SlunrtLf" {
		if strings.ContainsRune(wanted, letter) {
			call.describe(L, letter, info)
		}
	}
	return info.Value()
}

// callInfo is what debug.getinfo was asked about.
type callInfo struct {
	function lua.Value
	frame    *lua.Frame // nil if the function is not running
}

func (c callInfo) describe(L *lua.State, letter rune, into *lua.Table) {
	set := func(name string, value lua.Value) { into.SetString(L, name, value) }
	switch letter {
	case 'S':
		info := lua.DescribeFunction(c.function)
		set("source", lua.String(info.Source))
		set("short_src", lua.String(info.ShortSource))
		set("linedefined", integer(info.FirstLine))
		set("lastlinedefined", integer(info.LastLine))
		set("what", lua.String(info.What))
	case 'u':
		info := lua.DescribeFunction(c.function)
		set("nups", integer(info.Upvalues))
		set("nparams", integer(info.Params))
		set("isvararg", lua.Bool(info.IsVararg))
	case 'l':
		line := -1
		if c.frame != nil {
			line = c.frame.Line()
		}
		set("currentline", integer(line))
	case 'n':
		var name, kind string
		if c.frame != nil {
			name, kind = c.frame.Name()
		}
		set("name", nameOrNil(name))
		set("namewhat", lua.String(kind))
	case 'r':
		var first, count int
		if c.frame != nil {
			first, count = c.frame.Transfer()
		}
		set("ftransfer", integer(first))
		set("ntransfer", integer(count))
	case 't':
		set("istailcall", lua.Bool(c.frame != nil && c.frame.IsTailCall()))
	case 'L':
		set("activelines", activeLines(L, c.function))
	case 'f':
		set("func", c.function)
	}
}

func activeLines(L *lua.State, fn lua.Value) lua.Value {
	if lua.DescribeFunction(fn).What == "C" {
		return lua.Nil
	}
	lines := L.NewTable(0, 0)
	for _, line := range lua.ActiveLines(fn) {
		lines.SetInt(L, int64(line), lua.True)
	}
	return lines.Value()
}

func frameArgument(thread *lua.State, args lua.Args, n int) lua.Frame {
	frame, ok := thread.Frame(clamped(args.Int(n)))
	if !ok {
		args.Errorf(n, "level out of range")
	}
	return frame
}

func debugGetLocal(L *lua.State, args lua.Args) lua.Value {
	thread, n := optionalThread(L, args)
	index := clamped(args.Int(n + 1))
	if fn := args.Get(n); fn.IsFunction() {
		return nameOrNil(lua.ParamName(fn, index))
	}
	name, value := frameArgument(thread, args, n).Local(index)
	if name == "" {
		return lua.Nil
	}
	return L.Return(lua.String(name), value)
}

func debugSetLocal(L *lua.State, args lua.Args) lua.Value {
	thread, n := optionalThread(L, args)
	args.Int(n)
	index := clamped(args.Int(n + 1))
	return nameOrNil(frameArgument(thread, args, n).SetLocal(index, args.Any(n+2)))
}

func debugGetMetatable(L *lua.State, args lua.Args) lua.Value {
	return L.Metatable(args.Any(1)).Value()
}

func debugSetMetatable(L *lua.State, args lua.Args) lua.Value {
	L.SetMetatable(args.Get(1), metatableArgument(args, 2))
	return args[0]
}

func debugGetRegistry(L *lua.State, _ lua.Args) lua.Value { return L.Registry().Value() }

func debugGetUpvalue(L *lua.State, args lua.Args) lua.Value {
	index := clamped(args.Int(2))
	name, value, ok := lua.Upvalue(args.Function(1), index)
	if !ok {
		return L.Return()
	}
	return L.Return(lua.String(name), value)
}

func debugSetUpvalue(L *lua.State, args lua.Args) lua.Value {
	value, index := args.Any(3), clamped(args.Int(2))
	name, ok := L.SetUpvalue(args.Function(1), index, value)
	if !ok {
		return L.Return()
	}
	return lua.String(name)
}

// upvalueArgument returns the index that follows the function in argument n, and its identity.
func upvalueArgument(args lua.Args, n int) (index int, id lua.Value) {
	index = clamped(args.Int(n + 1))
	return index, lua.UpvalueID(args.Function(n), index)
}

func debugUpvalueID(_ *lua.State, args lua.Args) lua.Value {
	_, id := upvalueArgument(args, 1)
	return id
}

func debugUpvalueJoin(L *lua.State, args lua.Args) lua.Value {
	for _, n := range []int{1, 3} {
		if _, id := upvalueArgument(args, n); id.IsNil() {
			args.Errorf(n+1, "invalid upvalue index")
		}
	}
	for _, n := range []int{1, 3} {
		if lua.DescribeFunction(args.Get(n)).What == "C" {
			args.Errorf(n, "Lua function expected")
		}
	}
	L.JoinUpvalues(args.Get(1), int(args.Int(2)), args.Get(3), int(args.Int(4)))
	return L.Return()
}

func debugGetUserValue(L *lua.State, args lua.Args) lua.Value {
	value, ok := args.Get(1).UserValue(clamped(args.OptInt(2, 1)))
	if !ok {
		return lua.Nil
	}
	return L.Return(value, lua.True)
}

func debugSetUserValue(L *lua.State, args lua.Args) lua.Value {
	index := clamped(args.OptInt(3, 1))
	if args.Get(1).Type() != lua.TypeUserdata {
		args.TypeError(1, "userdata")
	}
	if !L.SetUserValue(args[0], index, args.Any(2)) {
		return lua.Nil
	}
	return args[0]
}

var hookLetters = []struct {
	letter string
	mask   lua.HookMask
}{{"c", lua.HookCall}, {"r", lua.HookReturn}, {"l", lua.HookLine}}

func debugSetHook(L *lua.State, args lua.Args) lua.Value {
	thread, n := optionalThread(L, args)
	if args.Get(n).IsNil() {
		thread.SetHook(lua.Nil, 0, 0)
		publishHook(L, thread)
		return L.Return()
	}
	letters := args.String(n + 1)
	var mask lua.HookMask
	for _, event := range hookLetters {
		if strings.Contains(letters, event.letter) {
			mask |= event.mask
		}
	}
	thread.SetHook(args.Function(n), mask, clamped(args.OptInt(n+2, 0)))
	publishHook(L, thread)
	return L.Return()
}

// scriptHooksKey is where C Lua's registry has the hooks that scripts set, weakly keyed by thread.
const scriptHooksKey = "_HOOKKEY"

func publishHook(L, thread *lua.State) {
	hooks, ok := L.Registry().GetString(scriptHooksKey).AsTable()
	if !ok {
		hooks = L.NewTable(0, 2)
		setField(L, hooks, "__mode", lua.String("k"))
		L.SetMetatable(hooks.Value(), hooks)
		setField(L, L.Registry(), scriptHooksKey, hooks.Value())
	}
	fn, _, _ := thread.Hook()
	hooks.Set(L, thread.Value(), fn)
}

func debugGetHook(L *lua.State, args lua.Args) lua.Value {
	thread, _ := optionalThread(L, args)
	fn, mask, count := thread.Hook()
	if fn.IsNil() {
		return lua.Nil
	}
	if hooks, ok := L.Registry().GetString(scriptHooksKey).AsTable(); !ok || !lua.RawEqual(hooks.Get(thread.Value()), fn) {
		fn = lua.String("external hook")
	}
	letters := ""
	for _, event := range hookLetters {
		if mask&event.mask != 0 {
			letters += event.letter
		}
	}
	return L.Return(fn, lua.String(letters), integer(count))
}

func debugTraceback(L *lua.State, args lua.Args) lua.Value {
	thread, n := optionalThread(L, args)
	message, isText := args.Get(n).ToString()
	if !isText && !args.Get(n).IsNil() {
		return args.Get(n)
	}
	var level int64
	if thread == L {
		level = 1
	}
	trace := thread.Traceback(clamped(args.OptInt(n+1, level)))
	if isText {
		checkSize(L, len(message))
		trace = message + "\n" + trace
	}
	return L.NewString(trace)
}

// nestedCallLimit is what the deprecated debug.setcstacklimit reports, and cannot change.
const nestedCallLimit = 200

func debugSetCStackLimit(_ *lua.State, args lua.Args) lua.Value {
	args.Int(1)
	return integer(nestedCallLimit)
}

// debugPrompt runs lines of standard input until one says "cont".
func debugPrompt(L *lua.State, _ lua.Args) lua.Value {
	host := hostKey.Get(L)
	for {
		host.report("lua_debug> ")
		input, _ := readLine(L, host.stdin, false)
		line, ok := input.AsString()
		if !ok || line == "cont" {
			return L.Return()
		}
		_, err := L.Run(line, "=(debug command)")
		L.CheckInterrupt()
		if err != nil {
			host.report(err.Error() + "\n")
		}
	}
}
