package main

import (
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
)

var (
	cLua   = peer{"lua5.4", commandOf("lua5.4")}
	luaJIT = peer{"luajit", commandOf("luajit")}
)

func luaBgfx(env ...string) []peer {
	line := os.Getenv("LUA_BGFX")
	if line == "" {
		fmt.Print("LUA_BGFX is not set, so there is no peer.\n\n")
		return nil
	}
	return []peer{{"lua-bgfx", commandOf(line).setting("LUA_PATH=" + scripts + "scene/?.lua;;").setting(env...)}}
}

func scenes(luagfx command) { compare("scene/*.lua", luagfx, luaBgfx()...) }

func openGL(luagfx command) {
	env := []string{"RENDERER=OPENGL", "FRAMES=5"}
	compare("scene/draws.lua", luagfx.setting(env...), luaBgfx(env...)...)
}

func plainLua(luagfx command) { compare("vm/*.lua", luagfx, cLua, luaJIT) }

// frameWork has typed arrays: views on luagfx, and the FFI's on LuaJIT.
func frameWork(luagfx command) {
	const path = "LUA_PATH=" + scripts + "frame/?.lua;;"
	compare("frame/*.lua", luagfx.setting(path), peer{luaJIT.name, luaJIT.setting(path)})
}

func programs(luagfx command) { compare("programs/*.lua", luagfx, luaJIT) }

// libraries runs other people's code, from Debian's packages.
func libraries(luagfx command) {
	const path = "LUA_PATH=;;/usr/share/lua/5.1/?.lua;/usr/share/lua/5.1/?/init.lua"
	compare("libraries/*.lua", luagfx.setting(path), peer{cLua.name, cLua.setting(path)})
}

func calls(luagfx command) {
	header("Arguments", "`obj:method()`", "`obj.method`, then a call", "A cached method", "Over cached", "`obj:method()` on "+cLua.name)
	for count := range 4 {
		// The script times itself, and prints each form's name and nanoseconds.
		ours := strings.Fields(luagfx.with(scripts+"calls.lua", strconv.Itoa(count)).once().output)
		theirs := strings.Fields(cLua.with(scripts+"calls.lua", strconv.Itoa(count)).once().output)
		if len(ours) != 6 || len(theirs) != 6 {
			log.Fatalf("calls.lua printed %q and %q", ours, theirs)
		}
		ratio := must(strconv.ParseFloat(ours[1], 64)) / must(strconv.ParseFloat(ours[5], 64))
		fmt.Printf("| %d | %s ns | %s ns | %s ns | %.2f | %s ns |\n", count, ours[1], ours[3], ours[5], ratio, theirs[1])
	}
}

func scaling(luagfx command) {
	header("Cost of a", "At the benchmark's size", "At ten times that", "Ratio")
	for _, work := range []struct {
		unit, script string
		count        float64
	}{{"draw", "draws", 20 * 50_000}, {"buffer", "churn", 200 * 4000}, {"packed vertex", "pack", 150 * 100_000}} {
		run := luagfx.with(scripts + "scene/" + work.script + ".lua")
		results := measure(run, run.setting("SCALE=10"))
		small, large := results[0].seconds/work.count*1e9, results[1].seconds/work.count*1e8
		fmt.Printf("| %s | %.1f ns | %.1f ns | %.2f |\n", work.unit, small, large, large/small)
	}
}

func startup(luagfx command) {
	empty := measure(luagfx.with(os.DevNull))[0]
	fmt.Printf("An empty script takes %.1f ms and %d MiB.\n", empty.seconds*1000, empty.peakMiB)
}
