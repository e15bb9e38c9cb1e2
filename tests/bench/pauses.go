package main

import (
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/lua"
)

// pauses times every frame of a scene with a large heap. It runs in this process,
// since only a host can ask for the tracer's own time.
func pauses(command) {
	engine := must(luagfx.New(luagfx.Config{Renderer: luagfx.Noop}))
	defer engine.Close()
	L := engine.State()
	frame := must(engine.RunFile(scripts + "heap.lua"))[0]
	if !frame.IsFunction() {
		log.Panic("heap.lua did not return its frame function")
	}
	const frames = 5000
	var tracer, whole []time.Duration
	firstCycle, _ := L.TracerStats()
	for i := range frames {
		_, before := L.TracerStats()
		start := time.Now()
		must(L.Call(frame, lua.Int(int64(i))))
		whole = append(whole, time.Since(start))
		_, after := L.TracerStats()
		tracer = append(tracer, after-before)
	}
	lastCycle, _ := L.TracerStats()
	fmt.Printf("%d frames, in which the tracer finished %d cycles.\n\n", frames, lastCycle-firstCycle)
	header("Time in a frame", "Median", "99%", "Worst")
	printSpread("the tracer and finalizers", tracer)
	printSpread("everything, Go's collector included", whole)
}

func printSpread(name string, times []time.Duration) {
	slices.Sort(times)
	at := func(percent int) float64 { return times[(len(times)-1)*percent/100].Seconds() * 1000 }
	fmt.Printf("| %s | %.2f ms | %.2f ms | %.2f ms |\n", name, at(50), at(99), at(100))
}
