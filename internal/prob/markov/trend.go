package markov

// How a counter moves.
//
// A counter's values can be listed exactly, least first, only if it never goes
// back. One that falls in places may still never fall round a cycle. Then let
// the potential h(v) be the least that it can gain from node v to an end. Adding h(to) -
// h(from) to every edge makes each gain non-negative, and changes the gain of
// every whole run by just -h(start), as in Johnson's shortest paths.

import (
	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
)

// trend describes a counter whose final value is sign * (base + the sum of its levelled gains).
type trend struct {
	sign      num.Num // 1 or -1
	base      num.Num
	potential []num.Num // h, by node; nil where it is all zero
	steady    bool      // no levelled gain is negative
	finite    bool      // and none on a cycle is positive
	stride    num.Num   // the smallest positive levelled gain, on a cycle if there is one
}

// A search for least gains that has not settled after this many passes over a component is given up.
const mostPasses = 100

func (g *Graph) trendOf(m *budget.Meter, counter int) *trend {
	g.analyse(m)
	if g.trends[counter] == nil {
		t := g.findTrend(m, counter)
		g.measure(m, t, counter)
		g.trends[counter] = t
	}
	return g.trends[counter]
}

func (g *Graph) findTrend(m *budget.Meter, counter int) *trend {
	rises, falls := false, false
	for _, amounts := range g.rewards {
		order := amounts[counter].Cmp(num.Num{})
		rises, falls = rises || order > 0, falls || order < 0
	}
	switch {
	case !falls:
		return &trend{sign: num.Int(1), steady: true}
	case !rises:
		return &trend{sign: num.Int(-1), steady: true}
	}
	for _, sign := range []num.Num{num.Int(1), num.Int(-1)} {
		if potential := g.potentials(m, counter, sign); potential != nil {
			return &trend{sign: sign, base: potential[0], potential: potential, steady: true}
		}
	}
	return &trend{sign: num.Int(1)}
}

// potentials finds h by Bellman and Ford's method, component by component. It returns nil if a cycle may fall.
func (g *Graph) potentials(m *budget.Meter, counter int, sign num.Num) []num.Num {
	potential, known := make([]num.Num, g.Len()), make([]bool, g.Len())
	relax := func(v Node) (changed bool) {
		m.Spend(2 * len(g.edges(v)))
		for _, e := range g.edges(v) {
			if !known[e.To] {
				continue
			}
			if sum := g.rewards[e.Reward][counter].Mul(sign).Add(potential[e.To]); !known[v] || sum.Cmp(potential[v]) < 0 {
				potential[v], known[v], changed = sum, true, true
			}
		}
		return changed
	}
	for p := range g.whole.backward {
		if g.isAbsorbing(p.nodes[0]) {
			known[p.nodes[0]] = true
			continue
		}
		for pass, changed := 0, true; changed; pass++ {
			if pass > min(len(p.nodes), mostPasses) {
				return nil
			}
			changed = false
			for at := len(p.nodes) - 1; at >= 0; at-- {
				changed = relax(p.nodes[at]) || changed
			}
		}
	}
	return potential
}

// levelled returns the gain of an edge from v. What is gained on the way to no end does not count.
func (g *Graph) levelled(t *trend, counter int, v Node, e Edge) num.Num {
	gain := g.rewards[e.Reward][counter].Mul(t.sign)
	switch {
	case t.potential == nil:
		return gain
	case g.absorbers[e.To] == Never:
		return num.Num{}
	}
	return gain.Add(t.potential[e.To]).Sub(t.potential[v])
}

// measure fills in finite and stride.
func (g *Graph) measure(m *budget.Meter, t *trend, counter int) {
	var least [2]num.Num // off and on cycles
	for p := range g.whole.backward {
		for _, v := range p.nodes {
			m.Spend(len(g.edges(v)))
			for _, e := range g.edges(v) {
				if e.Reward == 0 && t.potential == nil || g.absorbers[e.To] == Never {
					continue
				}
				smallest := &least[0]
				if p.inside(e) >= 0 {
					smallest = &least[1]
				}
				if gain := g.levelled(t, counter, v, e).Abs(); !gain.IsZero() && (smallest.IsZero() || gain.Cmp(*smallest) < 0) {
					*smallest = gain
				}
			}
		}
	}
	t.finite, t.stride = least[1].IsZero(), least[1]
	if t.finite {
		t.stride = least[0]
	}
}

// level returns a graph like g in which the asked counters have their levelled gains.
func (g *Graph) level(m *budget.Meter, counters []counter) *Graph {
	levelled := NewGraph(len(g.rewards[0]))
	levelled.rolls, levelled.nodes, levelled.analysis = g.rolls, make([]node, g.Len()), g.analysis
	amounts := make([]num.Num, len(g.rewards[0]))
	var edges []Edge
	for _, v := range g.whole.order {
		edges = edges[:0]
		for _, e := range g.edges(v) {
			for _, c := range counters {
				amounts[c.Counter] = g.levelled(c.trend, c.Counter, v, e).Mul(c.sign)
			}
			edges = append(edges, Edge{e.To, levelled.Reward(amounts)})
		}
		m.Spend(8 * len(edges))
		levelled.SetChance(v, max(g.nodes[v].roll, Certain), edges)
	}
	return levelled
}

// IsSteady reports whether a counter moves only one way, once it is levelled.
func (g *Graph) IsSteady(m *budget.Meter, counter int) bool { return g.trendOf(m, counter).steady }
