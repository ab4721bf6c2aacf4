package markov

// The plain twin: small chains, solved by dense elimination in big.Rat.

import (
	"context"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
)

func meter() *budget.Meter { return budget.NewMeter(context.Background(), budget.Limits{}, nil) }

const counters = 3

type arc struct {
	to     int
	weight int64
	gains  [counters]num.Num
}

// chain lists each node's arcs. A node whose arcs have no weights is a choice.
type chain [][]arc

func (c chain) isChoice(v int) bool { return len(c[v]) > 0 && c[v][0].weight == 0 }

// randomChain ends at its last nodes. An arc that leads back takes a turn.
func randomChain(r *rand.Rand, nodes, ends int, gain func() num.Num) chain {
	c := make(chain, nodes+ends)
	for v := range nodes {
		for range 1 + r.IntN(3) {
			a := arc{to: r.IntN(len(c)), weight: 1 + r.Int64N(6), gains: [counters]num.Num{1: gain(), 2: gain()}}
			if r.IntN(3) == 0 {
				a.to = v + 1
			}
			if a.to <= v || r.IntN(3) == 0 {
				a.gains[Clock] = num.Int(1)
			}
			c[v] = append(c[v], a)
		}
	}
	return c
}

func (c chain) graph() *Graph {
	g := NewGraph(counters)
	for v, arcs := range c {
		g.Add()
		var edges []Edge
		var weights []*big.Int
		for _, a := range arcs {
			edges, weights = append(edges, Edge{Node(a.to), g.Reward(a.gains[:])}), append(weights, big.NewInt(a.weight))
		}
		if c.isChoice(v) {
			g.SetChoice(Node(v), edges)
		} else if len(arcs) > 0 {
			g.SetChance(Node(v), g.Roll(weights), edges)
		}
	}
	return g
}

func (c chain) chance(v int, a arc) num.Num {
	total := int64(0)
	for _, other := range c[v] {
		total += other.weight
	}
	return num.Frac(a.weight, total)
}

// canEnd says which nodes can reach an end.
func (c chain) canEnd() []bool {
	can := make([]bool, len(c))
	for range c {
		for v, arcs := range c {
			can[v] = len(arcs) == 0 || slices.ContainsFunc(arcs, func(a arc) bool { return can[a.to] })
		}
	}
	return can
}

// values solves x[v] = the mean of (x[to] + reward) for nodes that can end, with x = worth at the ends.
func (c chain) values(worth func(end int) num.Num, reward func(arc) num.Num) []num.Num {
	n, can := len(c), c.canEnd()
	rows := make([][]big.Rat, n)
	for v := range c {
		rows[v] = make([]big.Rat, n+1)
		rows[v][v].SetInt64(1)
		if len(c[v]) == 0 {
			rows[v][n].Set(worth(v).Rat())
		}
		for _, a := range c[v] {
			if can[v] {
				rows[v][a.to].Sub(&rows[v][a.to], c.chance(v, a).Rat())
				rows[v][n].Add(&rows[v][n], c.chance(v, a).Mul(reward(a)).Rat())
			}
		}
	}
	for k, pivot := range rows {
		for i, row := range rows {
			if i == k || row[k].Sign() == 0 {
				continue
			}
			factor := new(big.Rat).Quo(&row[k], &pivot[k])
			for j := range row {
				if pivot[j].Sign() != 0 {
					row[j].Sub(&row[j], new(big.Rat).Mul(factor, &pivot[j]))
				}
			}
		}
	}
	x := make([]num.Num, n)
	for v, row := range rows {
		solved := new(big.Rat).Quo(&row[n], &row[v])
		x[v] = num.FromBig(solved.Num(), solved.Denom())
	}
	return x
}

func nothing[T any](T) num.Num { return num.Num{} }

func only(end int) func(int) num.Num {
	return func(v int) num.Num {
		if v == end {
			return num.Int(1)
		}
		return num.Num{}
	}
}

// moments returns the means of 1, a counter and its square, over the runs that come to an end and as 0 for the rest.
func (c chain) moments(end, counter int) [3]num.Num {
	m0 := c.values(only(end), nothing)
	m1 := c.values(nothing, func(a arc) num.Num { return a.gains[counter].Mul(m0[a.to]) })
	m2 := c.values(nothing, func(a arc) num.Num {
		g := a.gains[counter]
		return g.Mul(g.Mul(m0[a.to]).Add(m1[a.to]).Add(m1[a.to]))
	})
	return [3]num.Num{m0[0], m1[0], m2[0]}
}

// withCounter puts a counter that never falls into the state, capped at a limit.
// Node v with the counter at k becomes node k*len(c) + v.
func (c chain) withCounter(counter, limit int) chain {
	var product chain
	for k := range limit + 1 {
		for _, arcs := range c {
			arcs = slices.Clone(arcs)
			for i := range arcs {
				gain, _ := arcs[i].gains[counter].Int64()
				arcs[i].to += min(k+int(gain), limit) * len(c)
			}
			product = append(product, arcs)
		}
	}
	return product
}

// runs calls visit with every way to reach an end or to finish the given number of turns.
func (c chain) runs(v int, chance num.Num, totals [counters]num.Num, turns int64, visit func(int, num.Num, [counters]num.Num)) {
	if len(c[v]) == 0 || totals[Clock] == num.Int(turns) {
		visit(v, chance, totals)
		return
	}
	for _, a := range c[v] {
		next := totals
		for i, gain := range a.gains {
			next[i] = next[i].Add(gain)
		}
		c.runs(a.to, chance.Mul(c.chance(v, a)), next, turns, visit)
	}
}
