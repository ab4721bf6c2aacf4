package pool

import (
	"math/big"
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

// setCounter keeps the size of the largest set as its state, and gains three for each pair. It reads no face.
type setCounter struct {
	isStarted bool
	weights   map[[2]int64]*big.Int
}

func (c *setCounter) Enter([]value.Value, int, func(*View) bool) bool {
	isFirst := !c.isStarted
	c.isStarted = true
	return isFirst
}

func (*setCounter) Step(largest int32, counts []int) (next, gain int32) {
	return max(largest, int32(counts[0])), 3 * int32(counts[0]/2)
}

func (*setCounter) Window(int32) (lo, hi int64) { return -Far, Far }

func (c *setCounter) End(largest int32, total int64, weight dist.Weight) {
	key := [2]int64{int64(largest), total}
	if c.weights[key] == nil {
		c.weights[key] = new(big.Int)
	}
	c.weights[key].Add(c.weights[key], weight.Big())
}

func TestLayersThatShareTheirEdgesAgreeWithListingEveryRoll(t *testing.T) {
	r, m := rand.New(rand.NewPCG(8, 8)), budget.NewMeter(t.Context(), budget.Limits{}, nil)
	for trial := range 60 {
		var die Stock
		for face := 5 + r.IntN(4); face > 0; face-- {
			die.Faces = append(die.Faces, value.Int(int64(face)))
			die.Weights = append(die.Weights, dist.W(1+r.Uint64N(1<<(trial%40))))
		}
		n := 1 + r.IntN(6)
		skip := r.IntN(n)
		view := &View{Sources: []*Source{{&die, n}}, Skip: skip, Keep: 1 + r.IntN(n-skip)}
		listed, walked := &setCounter{weights: map[[2]int64]*big.Int{}}, &setCounter{weights: map[[2]int64]*big.Int{}}
		Rolls(m, die, n, func(items []value.Value, weight dist.Weight) {
			sets := map[value.Value]int{}
			for _, item := range items[skip : skip+view.Keep] {
				sets[item]++
			}
			largest, total := 0, 0
			for _, size := range sets {
				largest, total = max(largest, size), total+3*(size/2)
			}
			listed.End(int32(largest), int64(total), weight)
		})
		if Walk(m, [][]Tap{{{View: view}}}, walked, trial%2 == 1, false) != Done || len(walked.weights) != len(listed.weights) {
			t.Fatalf("trial %d: got %v, want %v", trial, walked.weights, listed.weights)
		}
		var scale *big.Rat
		for key, want := range listed.weights {
			ratio := new(big.Rat).SetFrac(walked.weights[key], want)
			if scale != nil && ratio.Cmp(scale) != 0 {
				t.Fatalf("trial %d: got %v, want the proportions of %v", trial, walked.weights, listed.weights)
			}
			scale = ratio
		}
	}
}

func TestPowersAgreeWithExponentiation(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 9))
	var p powers
	for range 50 {
		base := dist.W(r.Uint64N(1 << r.IntN(40))).Pow(1 + r.Int64N(3))
		p.setBase(base)
		for range 10 {
			n := r.IntN(70)
			if got, want := p.at(n).Big(), new(big.Int).Exp(base.Big(), big.NewInt(int64(n)), nil); got.Cmp(want) != 0 {
				t.Fatalf("%v to the power %d: got %v, want %v", base.Big(), n, got, want)
			}
		}
	}
}
