package main

import (
	"os"
	"runtime/debug"
)

// Go collects whenever the heap has doubled, which for a script with little live data means
// hundreds of times a second. The ballast counts as live, so collections come at least this many
// bytes apart. It is never touched, and so takes address space but no memory.
const ballastSize = 64 << 20

var ballast []byte //nolint:unused // it only has to stay reachable

// tuneCollector leaves alone whatever the user has set in the environment.
func tuneCollector(scriptLimit int64) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	ballast = make([]byte, ballastSize)
	// Near the script's limit, collect sooner rather than let the process grow to twice that.
	debug.SetMemoryLimit(scriptLimit + scriptLimit/2 + 3*ballastSize)
}
