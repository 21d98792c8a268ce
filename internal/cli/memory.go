package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector lets more garbage gather than Go's default, unless the user has tuned it.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		retune(struct{}{})
	}
}

// retune runs again after each collection. A small heap that streams runs is
// fastest if it stays small enough to be reused. One that holds a large
// document has little garbage to find, and is left alone for longer.
func retune(struct{}) {
	const smallestHeap, roomyHeap = 4 << 20, 140 << 20 // the first is the runtime's own
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live, percent := sample[0].Value.Uint64(), uint64(400)
	if live > 3*smallestHeap {
		percent = max(100*roomyHeap/live, 120) - 100
	}
	debug.SetGCPercent(int(percent))
	runtime.AddCleanup(new([32]byte), retune, struct{}{})
}
