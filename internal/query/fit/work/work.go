// Package work bounds a search by the work that it has done, and spreads that work over the cores.
//
// Jobs run in batches. A job counts its own steps and fills in its own result, and the total is
// compared with the limit only between batches. So where a search ends depends neither on the
// speed of the machine nor on the number of cores. The clock can only abort it, with an error.
package work

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/savant/savant/internal/base/budget"
)

// DefaultTime is the allowance of a search unless the user gives another.
const DefaultTime = 20 * time.Second

// Options adjust a search. The zero value is the default.
type Options struct {
	Time     time.Duration   // it may do as much work as one usual core does in this time; negative for no limit
	Workers  int             // 0 for every core
	Progress budget.Progress // may be nil
	Patient  bool            // the clock never aborts it
}

// Budget is the work that is left to a search. Jobs may call Spend, and no other method.
type Budget struct {
	Stage string // what is being done, for reports of progress
	Limit int64  // the steps that the search may take, or 0 for no limit

	meter   *budget.Meter
	workers int
	pending atomic.Int64 // steps that the meter has not yet heard of
}

// Start returns the Budget of a search. The caller must defer Catch.
func (o Options) Start(ctx context.Context) *Budget {
	const slowdown, leastWait = 5, 10 * time.Second // that a busy machine is granted before the abort
	b := &Budget{workers: cmp.Or(o.Workers, runtime.GOMAXPROCS(0))}
	limits := budget.Limits{Time: -1}
	if allowed := min(cmp.Or(o.Time, DefaultTime), math.MaxInt64/slowdown); allowed > 0 {
		b.Limit = 1 + budget.StepsIn(allowed)
		if !o.Patient {
			limits.Time = max(slowdown*allowed, leastWait)
		}
	}
	b.meter = budget.NewMeter(ctx, limits, o.Progress)
	return b
}

// Catch turns the abort of a search into its error.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *budget.Stop:
		*err = cause
	default:
		panic(cause)
	}
}

// Spend records steps of work.
func (b *Budget) Spend(steps int) { b.pending.Add(int64(steps)) }

// Spent returns the steps so far. It aborts the search if the context has ended, or the machine is far too slow.
func (b *Budget) Spent() int64 {
	b.meter.Spend(int(b.pending.Swap(0)))
	return b.meter.Spent()
}

// Exhausted reports whether the search has done all the work that it may.
func (b *Budget) Exhausted() bool {
	spent := b.Spent()
	b.meter.Report(b.Stage, spent, b.Limit)
	return b.Limit > 0 && spent >= b.Limit
}

// Each runs the jobs, but for those that are left when the budget is exhausted.
func (b *Budget) Each(jobs int, do func(job int)) {
	const batch = 256
	for first := 0; first < jobs && !b.Exhausted(); first += batch {
		size := min(batch, jobs-first)
		var taken atomic.Int64
		work := func() {
			for i := int(taken.Add(1)); i <= size; i = int(taken.Add(1)) {
				do(first + i - 1)
			}
		}
		var helpers sync.WaitGroup
		for range min(b.workers, size) - 1 {
			helpers.Go(work)
		}
		work()
		helpers.Wait()
	}
}
