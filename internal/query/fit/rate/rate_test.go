package rate

import (
	"math"
	"testing"
)

// atMost sums the binomial law term by term.
func atMost(k, n int64, p float64) float64 {
	total, term := 0.0, math.Pow(1-p, float64(n))
	for i := range k + 1 {
		total, term = total+term, term*float64(n-i)/float64(i+1)*p/(1-p)
	}
	return total
}

func TestEachEndLeavesItsTail(t *testing.T) {
	for _, c := range []Count{{Successes: 7, Trials: 1000}, {Successes: 1, Trials: 2}, {Successes: 40, Trials: 90}, {Successes: 3, Trials: 1e6}} {
		e, _ := c.Estimate(0.9)
		below, above := atMost(c.Successes, c.Trials, e.High), 1-atMost(c.Successes-1, c.Trials, e.Low)
		if math.Abs(below-0.05) > 1e-6 || math.Abs(above-0.05) > 1e-6 {
			t.Errorf("%+v leaves tails of %v and %v", e, below, above)
		}
	}
}

func TestSimplestOdds(t *testing.T) {
	for c, want := range map[Count]string{
		{Successes: 780, Trials: 100_000}: "1/128", {Successes: 335, Trials: 1000}: "1/3",
		{Successes: 1490, Trials: 10_000}: "1/7", {Successes: 9, Trials: 9}: "1", {Successes: 0, Trials: 50}: "",
	} {
		if got, _ := c.Estimate(0.95); got.Simplest != want {
			t.Errorf("%+v: got %q, want %q", c, got.Simplest, want)
		}
	}
}
