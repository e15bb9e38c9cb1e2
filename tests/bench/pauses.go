package main

import (
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/lua"
)

func pauses(command) {
	header("Heap", "Time in a frame", "Median", "99%", "Worst")
	timeFrames("a million tables")
	timeFrames("and each a weak key", "weak")
}

// timeFrames times every frame of a scene with a large heap. It runs in this process,
// since only a host can ask for the tracer's own time.
func timeFrames(heap string, args ...string) {
	engine := must(luagfx.New(luagfx.Config{Renderer: luagfx.Noop}))
	defer engine.Close()
	L := engine.State()
	frame := must(engine.RunFile(scripts+"heap.lua", args...))[0]
	if !frame.IsFunction() {
		log.Panic("heap.lua did not return its frame function")
	}
	const frames = 5000
	var tracer, whole []time.Duration
	for i := range frames {
		_, before := L.TracerStats()
		start := time.Now()
		must(L.Call(frame, lua.Int(int64(i))))
		whole = append(whole, time.Since(start))
		_, after := L.TracerStats()
		tracer = append(tracer, after-before)
	}
	printSpread(heap+" | the tracer and finalizers", tracer)
	printSpread(heap+" | everything, Go's collector included", whole)
}

func printSpread(name string, times []time.Duration) {
	slices.Sort(times)
	at := func(percent int) float64 { return times[(len(times)-1)*percent/100].Seconds() * 1000 }
	fmt.Printf("| %s | %.3f ms | %.3f ms | %.3f ms |\n", name, at(50), at(99), at(100))
}
