package markov

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/markov/linear"
)

// mean returns the mean of f over the outcomes.
func mean(outcomes []Outcome, f func(Outcome) num.Num) num.Num {
	total, sum := outcomes[0].Weight, num.Num{}
	for _, o := range outcomes[1:] {
		total = total.Add(o.Weight)
	}
	for _, o := range outcomes {
		sum = sum.Add(dist.Ratio(o.Weight, total).Mul(f(o)))
	}
	return sum
}

func chanceOf(outcomes []Outcome, holds func(Outcome) bool) num.Num {
	return mean(outcomes, func(o Outcome) num.Num {
		if holds(o) {
			return num.Int(1)
		}
		return num.Num{}
	})
}

func expect(t *testing.T, what string, got, want num.Num, isExact bool) {
	t.Helper()
	if isExact && got.Cmp(want) != 0 || math.Abs(got.Float64()-want.Float64()) > 1e-9*(1+math.Abs(want.Float64())) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// gainsOf returns gains that rise, fall, do both, or are fractions.
func gainsOf(r *rand.Rand, kind int) func() num.Num {
	return func() num.Num {
		n := max(0, r.Int64N(5)-1)
		return []num.Num{num.Int(n), num.Int(-n), num.Int(n - 1), num.Frac(n, 1+r.Int64N(3))}[kind%4]
	}
}

func TestMomentsMatchThePlainSolverAtAnyDepth(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for trial := range 160 {
		nodes := 1 + r.IntN(8)
		if trial%16 == 0 {
			nodes = 30
		}
		c := randomChain(r, nodes, 1+r.IntN(2), gainsOf(r, r.IntN(4)))
		asks := []Ask{{Counter: r.IntN(2), Moments: 2}, {Counter: 2, Moments: 1 + r.IntN(2)}}
		for i := range asks {
			asks[i].Steps, asks[i].Whole = r.Int64N(2)*r.Int64N(4), r.IntN(4) == 0
		}
		for _, float := range []bool{false, true} {
			outcomes := c.graph().Solve(meter(), Query{Asks: asks, Rough: float})
			for end := nodes; end < len(c); end++ {
				for i, ask := range asks {
					checkMoments(t, fmt.Sprint("trial ", trial, ask), outcomes, Node(end), i, c.moments(end, ask.Counter), ask.Moments, !float)
				}
			}
		}
	}
}

func checkMoments(t *testing.T, what string, outcomes []Outcome, end Node, i int, want [3]num.Num, moments int, isExact bool) {
	t.Helper()
	for order := range moments + 1 {
		got := mean(outcomes, func(o Outcome) num.Num {
			if o.End != end {
				return num.Num{}
			}
			tail := o.Counters[i].Tail()
			return [...]num.Num{num.Int(1), tail.Mean, tail.Mean.Mul(tail.Mean).Add(tail.Variance)}[order]
		})
		expect(t, fmt.Sprint(what, ", moment ", order), got, want[order], isExact)
	}
}

// A random potential, added along the arcs, makes gains of both signs but shifts every run by the same amount.
func TestListedValuesMatchACounterKeptInTheState(t *testing.T) {
	const limit = 5
	r := rand.New(rand.NewPCG(2, 2))
	for trial := range 80 {
		nodes := 1 + r.IntN(5)
		c := randomChain(r, nodes, 2, gainsOf(r, 0))
		product := c.withCounter(1, limit)
		scale := []num.Num{num.Int(1), num.Int(-1), num.Frac(5, 3)}[trial%3]
		potential := make([]int64, len(c))
		for v := range nodes {
			potential[v] = r.Int64N(7) * int64(trial%2)
		}
		shifted := make(chain, len(c))
		for v, arcs := range c {
			for _, a := range arcs {
				a.gains[1] = a.gains[1].Add(num.Int(potential[a.to] - potential[v])).Mul(scale)
				shifted[v] = append(shifted[v], a)
			}
		}
		asks := []Ask{{Counter: 1, Steps: 1, Past: []num.Num{num.Int(-potential[0]).Mul(scale), num.Int(limit - 1 - potential[0]).Mul(scale)}}, {Counter: 2, Steps: r.Int64N(3), Moments: 1}}
		outcomes := shifted.graph().Solve(meter(), Query{Asks: asks})
		for k := range limit {
			total := num.Int(int64(k) - potential[0]).Mul(scale)
			got := chanceOf(outcomes, func(o Outcome) bool {
				return o.End == Node(nodes) && o.Counters[0].Compare(total)&num.Equal != 0
			})
			expect(t, fmt.Sprint("trial ", trial, ", value ", k), got, product.values(only(k*len(c)+nodes), nothing)[0], true)
		}
	}
}

func TestDeadlinesMatchEveryRunListed(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for trial := range 150 {
		c, turns := randomChain(r, 1+r.IntN(4), 1, gainsOf(r, trial)), 1+r.Int64N(3)
		q := Query{Deadline: turns}
		if trial%3 > 0 {
			q.Asks = []Ask{{Counter: 1, Whole: true}, {Counter: Clock}, {Counter: 2, Moments: 1}}[:2*(trial%3)-1]
		}
		want, wantMean := map[string]num.Num{}, num.Num{}
		c.runs(0, num.Int(1), [counters]num.Num{}, turns, func(v int, chance num.Num, totals [counters]num.Num) {
			key := fmt.Sprint(v, []num.Num{totals[1], totals[Clock]}[:min(2, len(q.Asks))])
			want[key], wantMean = want[key].Add(chance), wantMean.Add(chance.Mul(totals[2]))
		})
		for _, float := range []bool{false, true} {
			q.Rough = float
			outcomes := c.graph().Solve(meter(), q)
			for key, chance := range want {
				got := chanceOf(outcomes, func(o Outcome) bool { return fmt.Sprint(o.End, o.Counters[:min(2, len(q.Asks))]) == key })
				expect(t, fmt.Sprint("trial ", trial, ", ", key), got, chance, !float)
			}
			if len(q.Asks) == 3 {
				expect(t, "the mean", mean(outcomes, func(o Outcome) num.Num { return o.Counters[2].Tail().Mean }), wantMean, !float)
			}
		}
	}
}

func TestNeverEndingIsAnOutcome(t *testing.T) {
	c := chain{{{0, 1, turn}, {1, 2, turn}, {2, 3, turn}}, {{1, 1, turn}}, nil}
	for steps := range int64(3) {
		outcomes := c.graph().Solve(meter(), Query{Asks: []Ask{{Counter: Clock, Steps: steps, Moments: 1}}})
		expect(t, "never", chanceOf(outcomes, func(o Outcome) bool { return o.End == Never }), num.Frac(2, 5), true)
	}
}

func TestAFiniteCounterIsListedWhole(t *testing.T) {
	cost := [counters]num.Num{1: num.Int(-1000)}
	c := chain{{{0, 1, turn}, {1, 1, cost}, {1, 3, turn}}, nil}
	outcomes := c.graph().Solve(meter(), Query{Asks: []Ask{{Counter: 1, Whole: true}}})
	if len(outcomes) != 2 || slices.ContainsFunc(outcomes, func(o Outcome) bool { return !o.Counters[0].IsExact() }) {
		t.Fatalf("got %v", outcomes)
	}
	expect(t, "the mean", mean(outcomes, func(o Outcome) num.Num { return o.Counters[0] }), num.Int(-250), true)
}

func TestSteppingMatchesTheGeneralFlow(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for trial := range 200 {
		c := randomChain(r, 1+r.IntN(8), 2, gainsOf(r, 0))
		q := Query{Asks: []Ask{{Counter: Clock, Steps: fewSteps + r.Int64N(9), Whole: trial%3 == 0, Moments: r.IntN(3)}}}
		if trial%4 == 0 {
			q.Deadline = fewSteps + r.Int64N(5)
		}
		checkStepping(t, trial, c, q)
	}
}

// Asking for another counter's mean turns the fast path off.
func checkStepping(t *testing.T, trial int, c chain, q Query) {
	t.Helper()
	fast := c.graph().Solve(meter(), q)
	q.Asks = append(q.Asks, Ask{Counter: 1, Moments: 1})
	plain := c.graph().Solve(meter(), q)
	for _, want := range plain {
		same := func(o Outcome) bool {
			return o.End == want.End && (o.End == Never || o.Counters[0].Cmp(want.Counters[0]) == 0)
		}
		expect(t, fmt.Sprint("trial ", trial, want), chanceOf(fast, same), chanceOf(plain, same), true)
	}
}

// withRuns lengthens some nodes into runs of copies, each of which leads on to the next by one arc that takes a turn.
func (c chain) withRuns(r *rand.Rand) chain {
	for v, arcs := range slices.Clone(c) {
		if len(arcs) == 0 || r.IntN(2) == 0 {
			continue
		}
		onward := r.IntN(len(arcs))
		arcs[onward].gains[Clock] = num.Int(1)
		for range shortestDelay - 2 + r.IntN(9) {
			copied := slices.Clone(c[v])
			if r.IntN(12) == 0 {
				copied[r.IntN(len(copied))].weight++
			}
			c[v][onward].to = len(c)
			v, c = len(c), append(c, copied)
		}
	}
	return c
}

func TestDelayLinesMatchTheGeneralFlow(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	withDelays := 0
	for trial := range 150 {
		c := randomChain(r, 1+r.IntN(5), 2, gainsOf(r, 0)).withRuns(r)
		q := Query{Asks: []Ask{{Counter: Clock, Steps: fewSteps + r.Int64N(30), Moments: r.IntN(2)}}}
		if trial%3 == 0 {
			q.Deadline = fewSteps + r.Int64N(30)
		}
		checkStepping(t, trial, c, q)

		g, m := c.graph(), meter()
		g.analyse(m)
		numbers := newExact(m, g, linear.Forward)
		f := newFlow(m, g, numbers, q, g.prepare(m, q))
		s := newStepper(f, numbers, f.firstLayer())
		if s != nil && slices.ContainsFunc(s.delays, func(d *delay) bool { return d != nil }) {
			withDelays++
		}
	}
	if withDelays < 30 {
		t.Errorf("only %d chains had a delay line", withDelays)
	}
}
