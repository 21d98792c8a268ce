package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// headroom is how much garbage may gather between collections. Go's default,
// as much again as is live, makes a short run with a small heap collect hundreds of times.
const headroom = 48 << 20

// tuneCollector gives the heap its headroom, unless the user has tuned it.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		retune(struct{}{})
	}
}

// retune runs again after each collection, so that a large heap gets the default back.
func retune(struct{}) {
	const smallestHeap = 4 << 20 // the runtime's own
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(100, int(100*headroom/max(live[0].Value.Uint64(), smallestHeap))))
	runtime.AddCleanup(new([32]byte), retune, struct{}{})
}
