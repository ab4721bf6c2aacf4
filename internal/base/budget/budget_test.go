package budget

import (
	"context"
	"errors"
	"math"
	"runtime"
	"testing"
	"time"
)

func stopOf(work func()) (stop *Stop) {
	defer func() { stop, _ = recover().(*Stop) }()
	work()
	return nil
}

func TestALimitAllowsItselfAndNoMore(t *testing.T) {
	m := NewMeter(t.Context(), Limits{Outcomes: 10, States: 10, Digits: 3, Memory: 10}, nil)
	for limit, need := range map[Limit]func(n float64){
		Outcomes: m.NeedOutcomes, Memory: m.NeedBytes,
		States: func(n float64) { m.NeedStates(int(n)) },
		Digits: func(n float64) { m.NeedBits(n - 1) },
	} {
		if within, past := stopOf(func() { need(10) }), stopOf(func() { need(11) }); within != nil || past == nil || past.Limit != limit {
			t.Errorf("%s: %v within the limit, and %v past it", limit, within, past)
		}
	}
}

func TestWorkStopsWhenItsContextEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if stop := stopOf(func() { NewMeter(ctx, Limits{}, nil).Spend(stepsPerLook + 1) }); stop == nil || !errors.Is(stop, context.Canceled) {
		t.Errorf("got %v", stop)
	}
}

func TestALoopIsRefusedOnlyIfItStaysTooSlow(t *testing.T) {
	for name, c := range map[string]struct {
		done    []int64 // after each two seconds of work
		refused bool
	}{
		"slow":         {[]int64{1000, 2000}, true},
		"warming up":   {[]int64{1000, 500_000}, false},
		"few and long": {[]int64{1, 2, 3}, false},
		"in time":      {[]int64{50_000, 100_000, 150_000}, false},
	} {
		m := NewMeter(t.Context(), Limits{Time: time.Minute}, nil)
		pace := m.Pace(1_000_000)
		stop := stopOf(func() {
			for _, done := range c.done {
				m.Spend(int(StepsIn(2 * time.Second)))
				pace.Reach(done)
			}
		})
		if (stop != nil) != c.refused {
			t.Errorf("%s: got %v", name, stop)
		}
	}
}

func TestAForecastNamesTheLimitOnWorkBeforeThatOnTime(t *testing.T) {
	for limits, want := range map[Limits]Limit{{}: Time, {Work: 1e6}: Work, {Time: -1}: "", {Time: 1000 * time.Hour}: ""} {
		if got := NewMeter(t.Context(), limits, nil).Outruns(float64(time.Hour)); got != want {
			t.Errorf("%+v: got %q, want %q", limits, got, want)
		}
	}
}

func TestAStageThatNoMeterCountsIsStopped(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		for ctx.Err() == nil {
			runtime.Gosched()
		}
	}()
	if stop := Watch(ctx, math.MaxInt64, time.Millisecond); stop == nil || stop.Limit != Time {
		t.Errorf("got %v", stop)
	}
}
