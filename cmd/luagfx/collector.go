package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Go collects whenever the heap has doubled, which for a script with little live data means
// hundreds of times a second. The command keeps collections at least headroom bytes apart.
// A ballast would do the same, but allocating it sets off a collection during start-up.
const (
	headroom     = 32 << 20
	smallestHeap = 4 << 20 // Go treats a smaller heap as one of this size
)

// tuneCollector leaves alone whatever the user has set in the environment.
func tuneCollector(scriptLimit int64) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	// Near the script's limit, collect sooner rather than let the process grow to twice that.
	debug.SetMemoryLimit(scriptLimit + scriptLimit/2 + 2*headroom)
	pace(0)
}

// pace sets the growth allowed to a heap of live bytes, and does so again after each collection.
func pace(live uint64) {
	debug.SetGCPercent(int(max(100*headroom/max(live, smallestHeap), 100)))
	runtime.AddCleanup(new(*byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(sample[0].Value.Uint64())
	}, struct{}{})
}
