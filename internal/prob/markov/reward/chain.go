// Package reward bounds the distribution of the total reward of an absorbing Markov chain, in floating point.
//
// There are two methods, and the bounds of both are proved, so they can be intersected.
//
//   - A grid (grid.go) follows the chain one value of the total at a time. If every gain is a multiple of the
//     grid's step, only rounding errors are left, and those are relative. Otherwise the gains are rounded down
//     for one bound and up for the other, which costs a step for each move of a run.
//   - The spectrum (spectrum.go) inverts the characteristic function. Its resolution does not depend on how
//     long the runs are, and gains may have both signs, but its errors are absolute.
//
// Which is used, and how finely, goes by counted work alone (distribution.go).
package reward

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/prob/markov/proved"
)

type bounds = proved.Bounds

// Chain is a Markov chain that is sure to end. It starts at node 0, to which no edge leads.
type Chain struct {
	First []int32 // where each node's edges begin, and where the last one's end
	Edges []Edge
	Gains []num.Num // each is exact, or an interval that is narrower than a float can tell
}

// Edge leads to a node or, if To is negative, to the end ^To.
type Edge struct {
	To, Gain int32
	Chance   float64 // within chanceRoundings of the truth
}

const (
	roundoff        = 0x1p-53
	chanceRoundings = 3
)

func (c *Chain) len() int32 { return int32(len(c.First) - 1) }

func (c *Chain) edgesOf(v int32) []Edge { return c.Edges[c.First[v]:c.First[v+1]] }

// graph returns the chain with only the edges between nodes that keep accepts.
func (c *Chain) graph(meter *budget.Meter, keep func(from int32, e Edge) bool) *proved.Graph {
	meter.Spend(len(c.Edges))
	g := new(proved.Graph)
	g.Reset()
	g.SweepOrder = func() []int32 {
		order := make([]int32, c.len())
		for i := range order {
			order[i] = c.len() - 1 - int32(i)
		}
		return order
	}
	for v := range c.len() {
		leak := 0.0
		for _, e := range c.edgesOf(v) {
			if e.To >= 0 && keep(v, e) {
				g.AddEdge(e.To, e.Chance)
			} else {
				leak += e.Chance
			}
		}
		g.AddChance(leak, proved.Error(len(c.edgesOf(v))))
	}
	return g
}

func everyEdge(int32, Edge) bool { return true }

// expect returns, for each node, the mean of all that the edges of a run from it earn.
func (d *Distribution) expect(earns func(e Edge) bounds) []bounds {
	const negligible = 1e-40
	d.meter.Spend(len(d.Edges))
	x := make([]bounds, d.len())
	for v := range d.len() {
		for _, e := range d.edgesOf(v) {
			x[v] = x[v].Plus(e.Chance, earns(e))
		}
		x[v] = x[v].Widened(proved.Error(len(d.edgesOf(v)) + 8))
	}
	if d.whole == nil {
		d.whole = d.graph(d.meter, everyEdge)
	}
	d.whole.Solve(d.meter, x, negligible)
	return x
}

// counts reports whether an edge leads to an end that is accepted.
func (d *Distribution) counts(e Edge) bool { return e.To < 0 && d.accepts[^e.To] }

// acceptance returns the chance that a run is accepted once it has come to a node or an end.
func (d *Distribution) acceptance(to int32) bounds {
	switch {
	case to < 0 && !d.accepts[^to]:
		return bounds{}
	case to < 0 || !slices.Contains(d.accepts, false):
		return bounds{Lo: 1, Hi: 1}
	case d.accepted == nil:
		d.accepted = d.expect(func(e Edge) bounds {
			if e.To >= 0 {
				return bounds{}
			}
			return d.acceptance(e.To)
		})
	}
	return d.accepted[to]
}

// Mass returns the chance that a run is accepted.
func (d *Distribution) Mass() num.Num { return number(d.acceptance(0)) }

// Moments returns the mean and the variance of the total, given that a run is accepted.
// What is gained and what is lost are solved apart, so that no sum cancels.
func (d *Distribution) Moments() (mean, variance num.Num) {
	if d.moments != nil {
		return d.moments[0], d.moments[1]
	}
	sizes, sides := make([]float64, len(d.Gains)), make([]int, len(d.Gains))
	for i, gain := range d.floats {
		sizes[i] = math.Abs(gain)
		if gain < 0 {
			sides[i] = 1
		}
	}
	var first, second [2][]bounds
	firstAt := func(side int, to int32) bounds {
		if to < 0 || first[side] == nil {
			return bounds{}
		}
		return first[side][to]
	}
	usedSides := 1 + slices.Max(sides)
	for side := range usedSides {
		first[side] = d.expect(func(e Edge) (earned bounds) {
			if sides[e.Gain] != side || sizes[e.Gain] == 0 {
				return earned
			}
			return earned.Plus(sizes[e.Gain], d.acceptance(e.To))
		})
	}
	var sums [2]num.Num
	for side := range usedSides {
		second[side] = d.expect(func(e Edge) (earned bounds) {
			size := sizes[e.Gain]
			if size == 0 {
				return earned
			}
			if side == 0 {
				earned = earned.Plus(size*size, d.acceptance(e.To))
			}
			return earned.Plus(2*size, firstAt(side^sides[e.Gain], e.To))
		})
		sign := num.Int(int64(1 - 2*side))
		sums[0] = sums[0].Add(number(first[side][0]).Mul(sign))
		sums[1] = sums[1].Add(number(second[side][0]).Mul(sign))
	}
	mean = quotient(sums[0], d.Mass())
	variance = quotient(sums[1], d.Mass()).Sub(mean.Square()).Max(num.Num{})
	d.moments = []num.Num{mean, variance}
	return mean, variance
}

func number(b bounds) num.Num {
	if math.IsInf(b.Hi, 1) {
		return anyNumber()
	}
	return num.Between(num.FromFloat(b.Lo), num.FromFloat(b.Hi))
}

func anyNumber() num.Num { return num.FromFloat(math.NaN()) }

func quotient(a, b num.Num) num.Num {
	x, err := a.Div(b)
	if err != nil {
		return anyNumber()
	}
	return x
}

// outward returns bounds that hold a number which is at least 0.
func outward(x num.Num) bounds {
	b := proved.Unknown
	if lo, ok := x.Lower(); ok {
		b.Lo = max(lo.Float64(), 0)
	}
	if hi, ok := x.Upper(); ok {
		b.Hi = max(hi.Float64(), 0)
	}
	return b.Widened(4 * roundoff)
}

func intersection(a, b bounds) bounds { return bounds{Lo: max(a.Lo, b.Lo), Hi: min(a.Hi, b.Hi)} }

func sum(a, b bounds) bounds { return a.Plus(1, b).Widened(4 * roundoff) }

func difference(a, b bounds) bounds {
	return bounds{Lo: max(a.Lo-b.Hi, 0), Hi: max(a.Hi-b.Lo, 0)}.Widened(4 * roundoff)
}
