package markov

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/savant/savant/internal/base/num"
)

// plans calls visit with the chain that each plan makes, first options first.
func (c chain) plans(visit func(planned chain)) {
	for v := range c {
		if !c.isChoice(v) {
			continue
		}
		for _, option := range c[v] {
			fixed := slices.Clone(c)
			option.weight = 1
			fixed[v] = []arc{option}
			fixed.plans(visit)
		}
		return
	}
	visit(c)
}

// scores returns the means of the objectives and of minus the turns, or nil if the chain may never end.
func (c chain) scores(objectives []Objective) []num.Num {
	if c.values(func(int) num.Num { return num.Int(1) }, nothing)[0] != num.Int(1) {
		return nil
	}
	var scores []num.Num
	for _, o := range append(slices.Clip(objectives), Objective{Worth: nothing[Node], Rates: []num.Num{num.Int(-1)}}) {
		scores = append(scores, c.values(func(end int) num.Num { return o.Worth(Node(end)) }, func(a arc) (sum num.Num) {
			for counter, rate := range o.Rates {
				sum = sum.Add(rate.Mul(a.gains[counter]))
			}
			return sum
		})[0])
	}
	return scores
}

func (c chain) following(g *Graph) chain {
	planned := slices.Clone(c)
	for v := range c {
		if c.isChoice(v) {
			option := c[v][g.Pick(Node(v))]
			option.weight = 1
			planned[v] = []arc{option}
		}
	}
	return planned
}

func TestPlansMatchTheBestOfAllPlans(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	solved, endless := 0, 0
	for trial := range 400 {
		nodes := 2 + r.IntN(6)
		c := randomChain(r, nodes, 2, gainsOf(r, 3))
		for v := range nodes {
			for i, isChoice := 0, r.IntN(2) == 0; isChoice && i < len(c[v]); i++ {
				c[v][i].weight = 0
			}
		}
		win := func(end Node) num.Num { return only(nodes)(int(end)) }
		objectives := []Objective{{Worth: win}, {Worth: win, Rates: []num.Num{1: num.Frac(-1, 2)}}, {Worth: nothing[Node], Rates: []num.Num{2: num.Int(-1)}}}
		r.Shuffle(len(objectives), func(i, j int) { objectives[i], objectives[j] = objectives[j], objectives[i] })
		objectives = objectives[:1+r.IntN(3)]
		var best []num.Num
		c.plans(func(planned chain) {
			if scores := planned.scores(objectives); slices.CompareFunc(scores, best, num.Num.Cmp) > 0 {
				best = scores
			}
		})
		for _, explain := range []bool{false, true} {
			g := c.graph()
			plan, err := g.Plan(meter(), objectives, explain)
			if _, noEnd := errors.AsType[*NoEndError](err); noEnd && best == nil {
				endless++
				continue
			}
			if err != nil || best == nil {
				t.Fatalf("trial %d: got %v, want %v", trial, err, best)
			}
			solved++
			for k, score := range c.following(g).scores(objectives) {
				expect(t, fmt.Sprint("trial ", trial, ", objective ", k), score, best[k], true)
				if explain {
					expect(t, "its stated value", plan.Value(k), best[k], true)
				}
			}
		}
	}
	if solved < 400 || endless < 20 {
		t.Errorf("only %d solved and %d endless", solved, endless)
	}
}

var (
	turn = [counters]num.Num{Clock: num.Int(1)}
	win  = []Objective{{Worth: func(end Node) num.Num { return only(2)(int(end)) }}}
)

func TestAFreeWaitIsNotTaken(t *testing.T) {
	c := chain{{{0, 0, turn}, {1, 0, turn}, {1, 0, turn}, {3, 0, turn}}, {{2, 1, turn}, {3, 2, turn}}, nil, nil}
	g := c.graph()
	plan, err := g.Plan(meter(), win, true)
	if err != nil || g.Pick(0) != 1 {
		t.Fatalf("picked %d, %v", g.Pick(0), err)
	}
	if next := plan.RunnerUp(0); next.Option != 2 || next.Objective != Tied {
		t.Errorf("the runner-up is %+v", next)
	}
}

func TestTheRunnerUpsLoss(t *testing.T) {
	g := chain{{{3, 0, turn}, {2, 0, turn}, {1, 0, turn}}, {{2, 1, turn}, {3, 2, turn}}, nil, nil}.graph()
	plan, err := g.Plan(meter(), win, true)
	if next := plan.RunnerUp(0); err != nil || next.Option != 2 || plan.Loss(0, next) != num.Frac(2, 3) {
		t.Errorf("the runner-up is %+v, %v", next, err)
	}
}

func TestACycleThatGainsForEver(t *testing.T) {
	pay := func(n int64) [counters]num.Num { return [counters]num.Num{num.Int(1), num.Int(n)} }
	profit := []Objective{{Worth: nothing[Node], Rates: []num.Num{1: num.Int(1)}}}
	for prize, gains := range map[int64]bool{5: false, 6: false, 7: true} {
		c := chain{{{2, 0, turn}, {1, 0, pay(-2)}}, {{0, 1, pay(prize)}, {0, 2, turn}}, nil}
		_, err := c.graph().Plan(meter(), profit, false)
		if gain, ok := errors.AsType[*EndlessGainError](err); ok != gains || ok && (gain.Node != 0 || gain.Option != 1) {
			t.Errorf("prize %d: got %#v", prize, err)
		}
	}
}

func TestADifferenceTooSmallForFloats(t *testing.T) {
	const huge = 1 << 60
	c := chain{{{1, 0, turn}, {4, 0, turn}}, {{2, huge, turn}, {3, huge, turn}, {0, 1, turn}}, nil, nil, {{2, huge + 1, turn}, {3, huge, turn}, {0, huge, turn}}}
	g := c.graph()
	if _, err := g.Plan(meter(), win, false); err != nil || g.Pick(0) != 1 {
		t.Errorf("picked %d, %v", g.Pick(0), err)
	}
}
