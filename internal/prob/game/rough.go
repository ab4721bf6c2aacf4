package game

// A guess in floats.
//
// The leader pays a tiny toll on every edge. That makes waiting for ever a loss, so the game has just one
// solution, and rounding cannot make a plan that goes nowhere look like a good one. Strategy iteration finds
// it, but slowly where plans are mixed. So Newton's method is tried as well, in Pollatschek and Avi-Itzhak's
// form: both players take the best mixes for the present values, and the pair is evaluated.

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/prob/markov"
	"github.com/savant/savant/internal/prob/markov/linear"
)

// rough is the arithmetic of floats.
type rough struct {
	*Solution
	values  []float64 // by node
	payoffs []float64 // by reward
	size    float64   // of the largest number in the cycle

	toll   float64 // added to each edge
	margin float64 // by which a change must be better
	// groups, if it is set, numbers the end components, within which edges are free of the toll.
	groups map[markov.Node]int
}

// The least toll, and the margin that goes with it, in proportion to the size of the values.
const leastToll, leastMargin = 0x1p-48, 0x1p-50

func newRough(s *Solution) *rough {
	r := &rough{Solution: s, values: make([]float64, s.Graph.Len())}
	for _, payoff := range s.payoffs {
		r.payoffs = append(r.payoffs, fraction{payoff, one}.float())
	}
	return r
}

// load sets the exits of a cycle to what a player has secured there, and has no toll.
func (r *rough) load(nodes []markov.Node, p Player) {
	r.setPending(nodes, true)
	defer r.setPending(nodes, false)
	r.size, r.toll, r.groups = 0x1p-900, 0, nil
	for _, v := range nodes {
		for _, e := range r.Graph.Edges(v) {
			r.size = max(r.size, math.Abs(r.payoffs[e.Reward]))
			if !r.pending[e.To] {
				r.values[e.To] = r.secured[p][e.To].float()
				r.size = max(r.size, math.Abs(r.values[e.To]))
			}
		}
	}
}

// measure takes the values that a cycle now has into its size.
func (r *rough) measure(nodes []markov.Node) {
	r.size = max(r.size, floats.Norm(r.valuesAt(nodes), math.Inf(1)))
}

// charge makes a player pay a toll on a cycle, which grows with the level. A good mix leaves the replies to it tied,
// and a margin below the rounding errors would keep them changing. Those errors are greater on a long cycle.
func (r *rough) charge(nodes []markov.Node, p Player, level int) {
	const shortCycle, mostGrowth = 256, 32
	unit := r.size * min(max(1, float64(len(nodes))/shortCycle), mostGrowth)
	r.toll = -float64(p.sign()) * math.Ldexp(leastToll*unit, 3*level)
	r.margin = math.Ldexp(leastMargin*unit, level)
}

// gain returns what an edge from v adds.
func (r *rough) gain(v markov.Node, e markov.Edge) float64 {
	if r.groups != nil && r.groups[v] == r.groups[e.To] {
		return r.payoffs[e.Reward]
	}
	return r.payoffs[e.Reward] + r.toll
}

func (r *rough) solve(piece []markov.Node, isCyclic bool) bool {
	var single [1]float64
	sums := single[:]
	if isCyclic {
		sums = make([]float64, len(piece))
	}
	for at, v := range piece {
		l := r.lottery(v)
		r.m.Spend(4 + len(l.Edges))
		for i, e := range l.Edges {
			worth := r.gain(v, e)
			if r.position[e.To] < 0 {
				worth += r.values[e.To]
			}
			sums[at] += l.Chances[i] * worth
		}
	}
	if isCyclic {
		linear.NewFloat(r.m, r.rowsOf(piece), linear.Backward).Solve(sums)
	}
	for at, v := range piece {
		r.values[v] = sums[at]
	}
	return !slices.ContainsFunc(sums, func(x float64) bool { return !(math.Abs(x) < 0x1p900) })
}

func (r *rough) rowsOf(piece []markov.Node) *linear.Rows {
	rows := &linear.Rows{Start: []int32{0}}
	for at, v := range piece {
		l := r.lottery(v)
		for _, e := range l.Edges {
			column := r.position[e.To]
			if column < 0 {
				column = int32(len(piece)) // which stands for leaving it
			}
			rows.Columns = append(rows.Columns, column)
		}
		rows.Start = append(rows.Start, int32(len(rows.Columns)))
		rows.Lists, rows.Chances = append(rows.Lists, int32(at)), append(rows.Chances, l.Chances)
	}
	return rows
}

// bestAgainst returns the best reply to a player's mix, and what it comes to.
func (r *rough) bestAgainst(v markov.Node, p Player, mix Mix) (best int, worth float64) {
	c := r.choices[v]
	r.m.Spend(2 * len(mix) * c.shape[p.Other()])
	for reply := range c.shape[p.Other()] {
		sum := 0.0
		for _, share := range mix {
			e := c.edges[c.cell(p, share.Option, reply)]
			sum += share.Chance * (r.values[e.To] + r.gain(v, e))
		}
		if reply == 0 || float64(p.sign())*(sum-worth) < 0 {
			best, worth = reply, sum
		}
	}
	return best, worth
}

// isBetter reports whether something is better for a player than a node's value, by more than rounding can explain.
func (r *rough) isBetter(v markov.Node, p Player, worth float64) bool {
	return float64(p.sign())*(worth-r.values[v]) > r.margin
}

func (r *rough) reply(v markov.Node, p Player) bool {
	c := r.choices[v]
	option, worth := r.bestAgainst(v, p.Other(), c.plans[p.Other()])
	isNew := len(c.plans[p]) > 1 || c.plans[p][0].Option != option
	if isNew && r.isBetter(v, p, worth) {
		c.set(p, pure(option))
		return true
	}
	return false
}

func (r *rough) improve(v markov.Node, p Player) bool {
	if !r.choices[v].isSimultaneous() {
		return r.reply(v, p)
	}
	mix := r.bestMixes(v)[p]
	_, worth := r.bestAgainst(v, p, mix)
	if r.isBetter(v, p, worth+r.toll) {
		r.choices[v].set(p, mix)
		return true
	}
	return false
}

// bestMixes solves the matrix game at a node for the present values.
func (r *rough) bestMixes(v markov.Node) [2]Mix {
	c := r.choices[v]
	if !c.isSimultaneous() {
		plans := [2]Mix{firstOption, firstOption}
		option, _ := r.bestAgainst(v, c.chooser().Other(), firstOption)
		plans[c.chooser()] = pure(option)
		return plans
	}
	worths := r.worths(v)
	least := slices.Min(worths)
	_, exponent := math.Frexp(slices.Max(worths) - least)
	a := matrix{c.shape, make([]*big.Int, len(worths)), one}
	for i, worth := range worths {
		a.cells[i] = big.NewInt(int64(math.Ldexp(worth-least, 56-exponent)))
	}
	_, plans := a.solve(r.m)
	return plans
}

func (r *rough) worths(v markov.Node) []float64 {
	return seqs.Map(r.choices[v].edges, func(e markov.Edge) float64 { return r.values[e.To] + r.gain(v, e) })
}

// What rounding may add to a value, in proportion to the size of the values.
const usualNoise = 1e-13

// tidy drops from a player's plan the options that are too rare to make more difference than some noise, which may be all that gave them a chance.
func (r *rough) tidy(nodes []markov.Node, p Player, noise float64) {
	for v, c := range r.choicesAmong(nodes) {
		worths, weights := r.worths(v), make([]*big.Int, c.shape[p])
		spread := slices.Max(worths) - slices.Min(worths)
		likeliest := slices.MaxFunc(c.plans[p], func(a, b Share) int { return cmp.Compare(a.Chance, b.Chance) })
		for _, share := range c.plans[p] {
			if share == likeliest || share.Chance*spread > noise*r.size {
				weights[share.Option] = share.Weight
			}
		}
		c.set(p, mixOf(weights))
	}
}

func (r *rough) valuesAt(nodes []markov.Node) []float64 {
	return seqs.Map(nodes, func(v markov.Node) float64 { return r.values[v] })
}

func (r *rough) setValues(nodes []markov.Node, values []float64) {
	for i, v := range nodes {
		r.values[v] = values[i]
	}
}

// newton moves the plans and the values to a solution of the equations. If it finds none, it changes nothing.
func (r *rough) newton(nodes []markov.Node) {
	const mostSteps, mostSetbacks, closeEnough, nearlyThere = 60, 4, 1e-13, 1e-9
	plans, values := r.plansAt(nodes), r.valuesAt(nodes)
	leastMove := math.Inf(1)
	for step, setbacks := 0, 0; step < mostSteps && setbacks < mostSetbacks; step++ {
		before := r.valuesAt(nodes)
		for v, c := range r.choicesAmong(nodes) {
			c.plans, c.lottery = r.bestMixes(v), markov.Lottery{}
		}
		if !r.evaluate(r, nodes) {
			if leastMove > nearlyThere*r.size {
				break
			}
			// At a solution, waiting for ever may be among the ties.
			r.setValues(nodes, before)
			return
		}
		move := 0.0
		for i, v := range nodes {
			move = max(move, math.Abs(r.values[v]-before[i]))
		}
		if move <= closeEnough*r.size {
			return
		}
		if move >= leastMove {
			setbacks++
		}
		leastMove = min(leastMove, move)
	}
	r.setPlans(nodes, plans)
	r.setValues(nodes, values)
}

// try makes a change to the leader's plan, and takes it back if the plan then secures less by more than rounding.
func (r *rough) try(nodes []markov.Node, leader Player, change func()) {
	plans, values := r.plansAt(nodes), r.valuesAt(nodes)
	r.changeProperly(nodes, leader, change)
	isSecure := r.secure(r, nodes, leader)
	loss := float64(leader.sign()) * (floats.Sum(values) - floats.Sum(r.valuesAt(nodes)))
	if !isSecure || loss > usualNoise*r.size*float64(len(nodes)) {
		r.setPlans(nodes, plans)
		r.setValues(nodes, values)
	}
}

// guess finds a plan for the leader in floats, and reports false if they cannot cope.
func (s *Solution) guess(nodes []markov.Node, leader Player) (ok bool) {
	const mostRounds = 300
	r, hasMatrix := s.rough, s.hasMatrix(nodes)
	goOn := func(round int) bool {
		if hasMatrix && bits.OnesCount(uint(round)) <= 1 {
			r.try(nodes, leader, func() { r.newton(nodes) })
		}
		return round < mostRounds
	}
	stop := s.m.Try(budget.Limits{}, func() {
		r.load(nodes, leader)
		s.restart(nodes, leader)
		if !s.evaluate(r, nodes) {
			return
		}
		r.measure(nodes)
		r.charge(nodes, leader, 0)
		ok = s.lead(r, nodes, leader, goOn) || s.secure(r, nodes, leader)
		if ok && hasMatrix {
			r.try(nodes, leader, func() { r.tidy(nodes, leader, usualNoise) })
		}
	})
	if stop != nil && stop.Limit != budget.Digits {
		panic(stop)
	} else if stop != nil {
		s.resetScratch()
	}
	return ok
}

func (s *Solution) hasMatrix(nodes []markov.Node) bool {
	return slices.ContainsFunc(nodes, func(v markov.Node) bool { return s.choices[v] != nil && s.choices[v].isSimultaneous() })
}
