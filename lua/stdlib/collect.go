package stdlib

import (
	"cmp"
	"math"

	"github.com/luagfx/luagfx/lua"
)

var collectorOptions = []string{
	"collect", "count", "step", "stop", "restart", "isrunning", "incremental", "generational", "setpause", "setstepmul",
}

// maxCollectorPercent is the most that C Lua's collector settings hold.
const maxCollectorPercent = 1023

func baseCollectGarbage(L *lua.State, args lua.Args) lua.Value {
	action := collectorOptions[option(args, 1, "collect", collectorOptions...)]
	if L.InFinalizer() {
		return lua.Nil
	}
	switch action {
	case "collect":
		L.Collect()
	case "count":
		return lua.Float(float64(L.MemoryInUse()) / 1024)
	case "step":
		return lua.Bool(L.CollectStep(int(max(0, min(args.OptInt(2, 0), math.MaxInt/1024))) * 1024))
	case "stop", "restart":
		L.SetCollectorRunning(action == "restart")
	case "isrunning":
		return lua.Bool(L.CollectorRunning())
	default:
		return changeCollectorMode(L, action, args)
	}
	return lua.Int(0)
}

// changeCollectorMode returns the previous setting.
func changeCollectorMode(L *lua.State, action string, args lua.Args) lua.Value {
	percent := func(n int) int { return int(max(0, min(args.OptInt(n, 0), maxCollectorPercent))) }
	mode := L.CollectorMode()
	previous := lua.String("incremental")
	if mode.Generational {
		previous = lua.String("generational")
	}
	switch action {
	case "setpause":
		previous, mode.Pause = integer(mode.Pause), percent(2)
	case "setstepmul":
		previous, mode.StepMultiplier = integer(mode.StepMultiplier), percent(2)
	case "incremental":
		mode = lua.CollectorMode{Pause: cmp.Or(percent(2), mode.Pause), StepMultiplier: cmp.Or(percent(3), mode.StepMultiplier)}
		percent(4) // the step size is checked, and has no use here
	case "generational":
		mode.Generational = true
		percent(2) // nor have these two
		percent(3)
	}
	L.SetCollectorMode(mode)
	return previous
}
