package budget

import (
	"context"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
)

// crowdedMeters returns the meters of workers in a process that holds that many bytes.
func crowdedMeters(ctx context.Context, workers int, live int64) (meters []*Meter) {
	for _, pass := range NewPasses(workers) {
		pass.gate.liveBytes = func() int64 { return live }
		meter := NewMeter(ctx, Limits{Memory: 1000}, nil)
		meter.Pass = pass
		meters = append(meters, meter)
	}
	return meters
}

func TestSmallWorkNeverWaits(t *testing.T) {
	for _, m := range crowdedMeters(t.Context(), 3, 100) {
		m.NeedBytes(100)
		m.Spend(2 * stepsPerLook)
		if m.Pass.hasTurn {
			t.Error("a worker took a turn with 200 of 1000 bytes in use")
		}
	}
}

func TestLargeWorkTakesTurnsByRank(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		meters := crowdedMeters(t.Context(), 4, 0)
		meters[0].NeedBytes(900)
		var order []int
		var group sync.WaitGroup
		for i, rank := range []int{7, 2, 5} {
			group.Go(func() {
				m := meters[i+1]
				m.Pass.Begin(rank)
				defer m.Pass.End()
				m.NeedBytes(900)
				order = append(order, rank)
			})
		}
		if synctest.Wait(); len(order) > 0 {
			t.Errorf("%v ran during another's turn", order)
		}
		meters[0].Pass.End()
		if group.Wait(); !slices.Equal(order, []int{2, 5, 7}) {
			t.Errorf("the turns went to %v", order)
		}
	})
}

func TestAWaitEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		meters := crowdedMeters(ctx, 2, 900)
		meters[0].Spend(2 * stepsPerLook)
		var stop any
		go func() {
			defer func() { stop = recover() }()
			meters[1].Spend(2 * stepsPerLook)
		}()
		synctest.Wait()
		cancel()
		synctest.Wait()
		if _, ok := stop.(*Stop); !ok || len(meters[0].Pass.gate.waiting) > 0 {
			t.Errorf("the wait ended with %v", stop)
		}
	})
}
