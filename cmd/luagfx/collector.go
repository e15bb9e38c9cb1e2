package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/luagfx/luagfx/internal/large"
)

// Go collects whenever the heap has doubled, which for a script with little live data means
// hundreds of times a second. The command keeps collections apart by some headroom, which grows
// with the live data: more of it means fewer collections, but more pages to fault in.
const (
	leastHeadroom, mostHeadroom = 16 << 20, 32 << 20
	smallestHeap                = 4 << 20 // Go treats a smaller heap as one of this size
)

// tuneCollector leaves alone whatever the user has set in the environment.
func tuneCollector(scriptLimit int64) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	// Near the script's limit, collect sooner rather than let the process grow to twice that.
	debug.SetMemoryLimit(scriptLimit + scriptLimit/2 + 2*mostHeadroom)
	afterCollection(func() { // so that a script which allocates little pays for none of this
		debug.SetGCPercent(-1)
		// Once this is freed, the heap grows into huge pages. Small ones took a tenth of a short run.
		large.Make[byte](mostHeadroom)
		runtime.GC()
		pace()
	})
}

// pace sets the growth allowed to the heap, and does so again after each collection.
func pace() {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(sample[0].Value.Uint64(), smallestHeap)
	headroom := min(max(4*live, leastHeadroom), mostHeadroom)
	debug.SetGCPercent(int(max(100*headroom/live, 100)))
	afterCollection(pace)
}

func afterCollection(do func()) { runtime.AddCleanup(new(*byte), func(do func()) { do() }, do) }
