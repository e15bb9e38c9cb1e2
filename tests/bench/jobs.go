package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/lua"
)

// twins compares each program of frame/ that has a twin in jobs/ with that, and with LuaJIT.
func twins(luagfx command) {
	const path = "LUA_PATH=" + scripts + "frame/?.lua"
	header("Script", "One core", "With jobs", "Ratio", "luajit", "Ratio")
	for _, twin := range must(filepath.Glob(scripts + "jobs/*.lua")) {
		plain := scripts + "frame/" + filepath.Base(twin)
		results := measure(luagfx.with(plain).setting(path), luagfx.with(twin).setting(path), commandOf("luajit").with(plain).setting(path))
		one, all, peer := results[0], results[1], results[2]
		if all.output != one.output || all.output != peer.output {
			log.Fatalf("%s prints %q, on one core %q, and on LuaJIT %q", twin, all.output, one.output, peer.output)
		}
		fmt.Printf("| %s | %.3f s | %.3f s | %.2f | %.3f s | %.2f |\n", strings.TrimSuffix(filepath.Base(twin), ".lua"),
			one.seconds, all.seconds, all.seconds/one.seconds, peer.seconds, all.seconds/peer.seconds)
	}
	cores := luagfx.with(scripts + "cores.lua")
	results := measure(cores, cores.setting("CORES=1"))
	fmt.Printf("| cores | %.3f s | %.3f s | %.2f | | |\n", results[0].seconds, results[1].seconds, results[1].seconds/results[0].seconds)
}

// jobCosts runs in this process, since a script has no clock but the processor's.
func jobCosts(command) {
	engine := must(luagfx.New(luagfx.Config{Renderer: luagfx.Noop}))
	defer engine.Close()
	L := engine.State()
	timed := func(fn lua.Value) (time.Duration, lua.Args) {
		start := time.Now()
		results := must(L.Call(fn))
		return time.Since(start), results
	}
	header("Time of", "Median", "99%", "Worst")
	cases := must(engine.RunFile(scripts + "job_costs.lua"))
	for _, value := range cases {
		L.NewRef(value)
	}
	for i := 0; i < len(cases); i += 2 {
		const warming = 50
		times := make([]time.Duration, warming+500)
		for n := range times {
			times[n], _ = timed(cases[i+1])
			time.Sleep(time.Millisecond) // as between frames, in which the other cores fall asleep
		}
		printSpread(cases[i].String(), times[warming:])
	}

	folder := must(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "torus.obj")
	if err := (objShape{uvs: true, normals: true}).save(path); err != nil {
		log.Panic(err)
	}
	frame := must(engine.RunString("loading", `
		local bgfx, jobs, mesh, path = require "bgfx", require "jobs", require "mesh", ...
		local job
		bgfx.init {}
		return function()
			job = job or jobs.start(mesh.load, path)
			bgfx.frame()
			if job:done() then job = assert(job:wait().triangles == 1000000) and nil end
			return job
		end`, path))[0]
	L.NewRef(frame)
	var late []time.Duration
	for loads := 0; loads < 5; {
		// A frame that cannot start is late too.
		const pause = 4 * time.Millisecond
		start := time.Now()
		time.Sleep(pause)
		if _, loading := timed(frame); !loading.Bool(1) {
			loads++
		}
		late = append(late, time.Since(start)-pause)
	}
	printSpread(fmt.Sprintf("a frame, while a job loads a %d MiB OBJ file", must(os.Stat(path)).Size()>>20), late)
}
