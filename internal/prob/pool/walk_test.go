package pool

import (
	"math/rand/v2"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/dist"
)

// adder is the fold that adds up the faces of its one tap.
type adder struct {
	face    int64
	weights map[int64]uint64
}

func (a *adder) Enter(faces []value.Value, _ int, _ func(*View) bool) bool {
	a.face, _ = faces[0].Int()
	return true
}

func (a *adder) Step(_ int32, counts []int) (next, gain int32) {
	return 0, int32(a.face) * int32(counts[0])
}
func (*adder) Window(int32) (lo, hi int64) { return -Far, Far }

func (a *adder) End(_ int32, total int64, weight dist.Weight) {
	n, _ := weight.Uint64()
	a.weights[total] += n
}

func TestAWalkAgreesWithListingEveryRoll(t *testing.T) {
	r, m := rand.New(rand.NewPCG(7, 7)), budget.NewMeter(t.Context(), budget.Limits{}, nil)
	for trial := range 200 {
		sides, stock := randomSides(r, 2+r.IntN(5))
		n := 1 + r.IntN(min(4, len(sides)))
		skip := r.IntN(n)
		view := &View{Sources: []*Source{{&stock, n}}, Skip: skip, Keep: r.IntN(n - skip + 1)}
		listed, walked, rolls := &adder{weights: map[int64]uint64{}}, &adder{weights: map[int64]uint64{}}, 0.0
		add := func(items []value.Value, weight dist.Weight) {
			total := int64(0)
			for _, item := range items[skip : skip+view.Keep] {
				face, _ := item.Int()
				total += face
			}
			listed.End(0, total, weight)
			rolls++
		}
		stock.IsDeck = trial%2 == 0
		if stock.IsDeck {
			Hands(m, stock, 1, n, func(hands [][]value.Value, weight dist.Weight) { add(hands[0], weight) })
		} else {
			Rolls(m, stock, n, add)
		}
		if counted := countHands(m, stock.supply(), n); stock.IsDeck && counted != rolls {
			t.Fatalf("%v has %v hands of %d, but %v are counted", sides, rolls, n, counted)
		}
		if Walk(m, [][]Tap{{{View: view}}}, walked, trial%2 == 1, false) != Done || len(walked.weights) != len(listed.weights) {
			t.Fatalf("trial %d: got %v, want %v", trial, walked.weights, listed.weights)
		}
		for a := range listed.weights {
			for b := range listed.weights {
				if walked.weights[a]*listed.weights[b] != walked.weights[b]*listed.weights[a] {
					t.Fatalf("trial %d: got %v, want the proportions of %v", trial, walked.weights, listed.weights)
				}
			}
		}
	}
}
