//go:build unix

// Bench measures Savant beside Icepool, and beside plain Go, in one run.
//
//	go run ./bench [-python PATH] [-runs N] [-all] [NAME...]
//
// A NAME is the start of a workload's name, "sweep", "sampling" or "builds". With none, it runs them all.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/savant/savant/internal/base/budget"
)

func main() {
	python := flag.String("python", "python3", "a Python, 3.12 or later, that can import icepool")
	runs := flag.Int("runs", 3, "take the best of this many fresh processes")
	all := flag.Bool("all", false, "run Icepool at every size, which takes many minutes")
	child := flag.String("child", "", "run this one workload with the inputs that follow, and print its measurement")
	flag.Parse()
	budget.CollectLess() // as the savant command does
	ctx := context.Background()
	var err error
	if *child != "" {
		err = measureHere(ctx, *child, flag.Args())
	} else {
		err = run(ctx, contest{*python, max(1, *runs), *all}, flag.Args())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, c contest, names []string) error {
	isWanted := func(name string) bool {
		return len(names) == 0 || slices.ContainsFunc(names, func(start string) bool { return strings.HasPrefix(name, start) })
	}
	wanted := slices.DeleteFunc(workloads(), func(w workload) bool { return !isWanted(w.name) })
	if len(wanted) == 0 && !isWanted("sweep") && !isWanted("sampling") && !isWanted("builds") {
		return fmt.Errorf("nothing is named %s", strings.Join(names, " or "))
	}
	if len(wanted) > 0 {
		if err := c.compare(ctx, wanted); err != nil {
			return err
		}
	}
	if isWanted("builds") {
		if err := compareBuilds(ctx, c.runs); err != nil {
			return err
		}
	}
	if isWanted("sampling") {
		if err := compareSamples(ctx, c.runs); err != nil {
			return err
		}
	}
	if isWanted("sweep") {
		return compareSweeps(ctx, c.runs)
	}
	return nil
}

// cpuTime returns how much processor time work takes, garbage collection included.
func cpuTime(work func()) time.Duration {
	used := func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for bad arguments
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	start := used()
	work()
	return used() - start
}
