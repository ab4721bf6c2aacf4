package budget

// The backstop for what no Meter counts: the memory of caches, files and tables held whole,
// and the time of the stages between answers, such as reading, linking and laying out.

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// unmetered is how long the process has computed since a Meter last showed a sign of life.
var unmetered atomic.Int64

// pulse is that sign. It mostly only reads, so that many cores may call it for every cell.
func pulse() {
	if unmetered.Load() != 0 {
		unmetered.Store(0)
	}
}

// Watch returns as soon as the whole process passes a limit, or with nil when ctx ends.
//
// It may hold memory bytes, or less if the system would refuse that much. Unless stage is 0, it may compute
// for that long with no Meter running, and on top of that for as long as Meters have run, since many answers
// take long to lay out. Waiting for a file, a pipe or a network does not count.
func Watch(ctx context.Context, memory int64, stage time.Duration) *Stop {
	const tick, leastRoom = 10 * time.Millisecond, 64 << 20
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var metered time.Duration
	for {
		// Most commands end before the first tick, and so pay nothing.
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		if room, isCapped := roomForHeap(); isCapped {
			memory = min(memory, max(room/4*3, leastRoom)) // the rest is for gaps, and for what is taken between two looks
		}
		// The collector works hard well below the limit, so that garbage is not counted.
		if soft := memory / 4 * 3; soft < readMetric("/gc/gomemlimit:bytes") {
			debug.SetMemoryLimit(soft)
		}
		if MemoryInUse() > memory {
			return &Stop{Limit: Memory, Message: "this command needs more than " + Size(memory) + " of memory"}
		}
		if stage == 0 || !othersCompute() {
			continue
		}
		sincePulse := time.Duration(unmetered.Add(int64(tick)))
		if sincePulse == tick {
			metered += tick
		}
		if sincePulse-metered > stage {
			return &Stop{Limit: Time, Message: "reading, preparing or writing this takes longer than " + stage.String()}
		}
	}
}

// othersCompute reports whether any goroutine but the caller is running, or is ready to.
func othersCompute() bool {
	return readMetric("/sched/goroutines/running:goroutines")+readMetric("/sched/goroutines/runnable:goroutines") > 1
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
