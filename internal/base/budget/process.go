package budget

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// WatchMemory returns the limit as soon as the whole process holds more than it, or 0 when ctx ends. The limit is most bytes, or
// less if the system would refuse that much. It is the backstop for what no Meter counts: caches, files, and tables held whole.
func WatchMemory(ctx context.Context, most int64) (passed int64) {
	const leastRoom = 64 << 20
	ticker := time.NewTicker(10 * time.Millisecond)
	defer ticker.Stop()
	for {
		if room, isCapped := roomForHeap(); isCapped {
			most = min(most, max(room/4*3, leastRoom)) // the rest is for gaps, and for what is taken between two looks
		}
		// The collector works hard well below the limit, so that garbage is not counted.
		if soft := most / 4 * 3; soft < readMetric("/gc/gomemlimit:bytes") {
			debug.SetMemoryLimit(soft)
		}
		select {
		case <-ctx.Done():
			return 0
		case <-ticker.C:
			if MemoryInUse() > most {
				return most
			}
		}
	}
}

// MemoryInUse returns the bytes in the process's objects and stacks.
func MemoryInUse() int64 {
	return readMetric("/memory/classes/heap/objects:bytes") + readMetric("/memory/classes/heap/stacks:bytes")
}

func readMetric(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
