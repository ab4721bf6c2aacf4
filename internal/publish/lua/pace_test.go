package lua

import (
	"testing"
	"time"
)

func TestOnlyAHopelessTableIsGivenUpEarly(t *testing.T) {
	const total, ms = 4000, time.Millisecond
	for _, c := range []struct {
		name               string
		limit, first, rest time.Duration // first is the cost of each of the first 50 cases
		isHopeless         bool
	}{
		{"400 s of work", time.Minute, 100 * ms, 100 * ms, true},
		{"400 s of work after a quick start", time.Minute, ms, 100 * ms, true},
		{"56 s of work", time.Minute, 14 * ms, 14 * ms, false},
		{"29 s of work with a slow start", time.Minute, 500 * ms, ms, false},
		{"no limit", -1, 100 * ms, 100 * ms, false},
	} {
		var clock time.Duration
		work := func(n int) {
			if n < 50 {
				clock += c.first
			} else {
				clock += c.rest
			}
		}
		p, done := pace{limit: c.limit, total: total, elapsed: func() time.Duration { return clock }, try: work}, 0
		for ; done < total && !p.isHopeless(done); done++ {
			work(done)
		}
		if gaveUp := done < total; gaveUp != c.isHopeless || gaveUp && clock > c.limit/10 {
			t.Errorf("%s: stopped after %d cases and %v", c.name, done, clock)
		}
	}
}
