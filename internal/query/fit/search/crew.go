package search

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Crew runs a search's jobs on several cores until its time is up. Jobs only fill
// in their own results, which are then used in order, so the answer does not depend on timing.
type Crew struct {
	ctx      context.Context
	workers  int
	deadline time.Time
	report   func(stage string)
	stage    string
	stopped  atomic.Bool
}

// NewCrew returns a Crew. The zero deadline is none. report hears often what is being tried.
func NewCrew(ctx context.Context, workers int, deadline time.Time, report func(stage string)) *Crew {
	return &Crew{ctx: ctx, workers: workers, deadline: deadline, report: report}
}

// Stopped reports whether any work was cut short.
func (c *Crew) Stopped() bool { return c.stopped.Load() }

// mustStop reads the clock itself, because on one thread no timer fires while the search runs.
func (c *Crew) mustStop() bool {
	if c.ctx.Err() != nil || !c.deadline.IsZero() && time.Now().After(c.deadline) {
		c.stopped.Store(true)
	}
	return c.Stopped()
}

func (c *Crew) each(jobs int, do func(job int)) {
	c.report(c.stage)
	var next atomic.Int64
	work := func() {
		for job := int(next.Add(1)) - 1; job < jobs && !c.mustStop(); job = int(next.Add(1)) - 1 {
			do(job)
		}
	}
	var helpers sync.WaitGroup
	for range min(c.workers, jobs) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}
