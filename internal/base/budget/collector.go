package budget

import (
	"os"
	"runtime"
	"runtime/debug"
)

// CollectLess lets the heap grow fivefold between collections, and to 16 MB before the first, for as long as little of
// it is live. Go would collect every 2 MB or so, and a quarter of a short question's time would go into that.
// It affects the whole process, so it is for a main package to call. The environment's GOGC overrides it.
func CollectLess() {
	const whileSmall = 400
	if os.Getenv("GOGC") == "" {
		restoreWhenLarge(debug.SetGCPercent(whileSmall))
	}
}

// restoreWhenLarge looks at the live heap after each collection, and sets the collector's percentage once it is large.
func restoreWhenLarge(percent int) {
	const large = 8 << 20
	runtime.AddCleanup(new(*byte), func(percent int) {
		if readMetric("/gc/heap/live:bytes") < large {
			restoreWhenLarge(percent)
		} else {
			debug.SetGCPercent(percent)
		}
	}, percent)
}
