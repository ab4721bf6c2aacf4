package game

// Exact values: of one step, and of a cycle.

import (
	"math"
	"math/big"
	"slices"

	"github.com/savant/savant/internal/prob/markov"
	"github.com/savant/savant/internal/prob/markov/linear"
)

// The value of a matrix game is about as long as its cells times its order, so lengths multiply from
// step to step. A game that would pass this many bits is bounded instead.
const mostBits = 1 << 15

// worths returns what each edge is worth, over one denominator. The nodes of a piece that is being solved count as 0.
func (s *Solution) worths(edges []markov.Edge, values []fraction) (numerators []*big.Int, d *big.Int) {
	ahead := make([]fraction, len(edges))
	for i, e := range edges {
		ahead[i] = values[e.To]
		if s.position != nil && s.position[e.To] >= 0 {
			ahead[i] = zero
		}
	}
	numerators, d = overCommonDenominator(s.m, ahead)
	s.m.Spend(len(edges) * (8 + len(d.Bits())/2))
	for i, e := range edges {
		if payoff := s.payoffs[e.Reward]; payoff.Sign() != 0 {
			worth := new(big.Int).Mul(payoff, d)
			numerators[i] = worth.Add(worth, numerators[i])
		}
	}
	return numerators, d
}

func (s *Solution) matrixAt(v markov.Node, values []fraction) matrix {
	c := s.choices[v]
	cells, d := s.worths(c.edges, values)
	return matrix{c.shape, cells, d}
}

func weighedSum(weights, numerators []*big.Int) *big.Int {
	sum, term := new(big.Int), new(big.Int)
	for i, weight := range weights {
		sum.Add(sum, term.Mul(weight, numerators[i]))
	}
	return sum
}

// mean returns the value of a lottery.
func (s *Solution) mean(l markov.Lottery, values []fraction) fraction {
	numerators, d := s.worths(l.Edges, values)
	if len(l.Edges) == 1 {
		return fraction{numerators[0], d}
	}
	d = new(big.Int).Mul(d, l.Total)
	factor := l.Total
	if d.BitLen() <= 2*boundBits {
		factor = d
	}
	return reduce(s.m, []*big.Int{weighedSum(l.Weights, numerators)}, d, factor)[0]
}

func (a matrix) isTooLong() bool {
	if a.denominator.BitLen()*min(a.shape[First], a.shape[Second]) <= mostBits || a.denominator.BitLen() <= 4*boundBits {
		return false
	}
	_, _, hasSaddle := a.saddle()
	return !hasSaddle
}

// stepExactly returns the value of a node from the exact values after it, and gives it the plans that go with that.
// It reports false, and does nothing, if the value would be too long.
func (s *Solution) stepExactly(v markov.Node) (value fraction, fits bool) {
	values, c := s.secured[First], s.choices[v]
	if c == nil {
		return s.mean(s.lottery(v), values), true
	}
	a := s.matrixAt(v, values)
	if a.isTooLong() {
		return value, false
	}
	value, plans := a.solve(s.m)
	c.adopt(a, First, plans[First])
	c.adopt(a, Second, plans[Second])
	if len(plans[First]) > 1 || len(plans[Second]) > 1 {
		return reduce(s.m, []*big.Int{value.n}, value.d, value.d)[0], true
	}
	return s.mean(s.lottery(v), values), true // whose denominator owes nothing to the other cells
}

// stepWithin gives a player the plan that secures most at a node, given what is secured after it, and returns that.
func (s *Solution) stepWithin(v markov.Node, p Player) fraction {
	c := s.choices[v]
	if c == nil {
		return s.mean(s.lottery(v), s.secured[p])
	}
	a := s.matrixAt(v, s.secured[p])
	if a.isTooLong() {
		largest := fraction{slices.MaxFunc(a.cells, (*big.Int).CmpAbs), a.denominator}
		d := largest.roundedAgainst(p).d
		for i, cell := range a.cells {
			a.cells[i] = fraction{cell, a.denominator}.timesRounded(d, p)
		}
		a.denominator = d
	}
	value, plans := a.solve(s.m)
	c.adopt(a, p, plans[p])
	return value
}

// adopt gives a player a best plan for a matrix, and notes any ties if that player chooses alone.
func (c *choice) adopt(a matrix, p Player, mix Mix) {
	c.set(p, mix)
	if c.isSimultaneous() || c.chooser() != p {
		return
	}
	c.tied = nil
	for option, cell := range a.cells {
		if cell.Cmp(a.cells[mix[0].Option]) == 0 {
			c.tied = append(c.tied, option)
		}
	}
	if len(c.tied) == 1 {
		c.tied = nil
	}
}

// exact is the arithmetic of fractions. Its values are those of the Solution.
type exact struct{ *Solution }

func (s exact) solve(piece []markov.Node, isCyclic bool) bool {
	if !isCyclic {
		s.setExact(piece[0], s.mean(s.lottery(piece[0]), s.secured[First]))
		return true
	}
	sums, totals := make([]fraction, len(piece)), make([]*big.Int, len(piece))
	for at, v := range piece {
		l := s.lottery(v)
		numerators, d := s.worths(l.Edges, s.secured[First])
		sums[at], totals[at] = fraction{weighedSum(l.Weights, numerators), d}, l.Total
	}
	moves := func(visit func(from, to int32, weight *big.Int)) {
		for from, v := range piece {
			l := s.lottery(v)
			for i, e := range l.Edges {
				if to := s.position[e.To]; to >= 0 {
					visit(int32(from), to, l.Weights[i])
				}
			}
		}
	}
	numerators, d := overCommonDenominator(s.m, sums)
	determinant := linear.NewExact(s.m, totals, moves, linear.Backward).Solve(numerators)
	d = new(big.Int).Mul(d, determinant)
	for at, x := range reduce(s.m, numerators, d, d) {
		s.setExact(piece[at], x)
	}
	return true
}

func (s exact) reply(v markov.Node, p Player) bool {
	c := s.choices[v]
	option, worth := s.matrixAt(v, s.secured[First]).bestReply(p.Other(), c.plans[p.Other()])
	return s.changeIfBetter(v, p, pure(option), worth)
}

func (s exact) improve(v markov.Node, p Player) bool {
	worth, plans := s.matrixAt(v, s.secured[First]).solve(s.m)
	return s.changeIfBetter(v, p, plans[p], worth)
}

func (s exact) changeIfBetter(v markov.Node, p Player, mix Mix, worth fraction) bool {
	isBetter := p.prefers(worth.cmp(s.secured[First][v]))
	if isBetter {
		s.choices[v].set(p, mix)
	}
	return isBetter
}

// hasExactExits reports whether every edge out of some nodes, which have no values yet, leads to an exact value.
func (s *Solution) hasExactExits(nodes []markov.Node) bool {
	for _, v := range nodes {
		if slices.ContainsFunc(s.Graph.Edges(v), func(e markov.Edge) bool { return !s.isExact(e.To) }) {
			return false
		}
	}
	return true
}

// solveExactly finds the exact values of a cycle and both plans, or reports false.
func (s *Solution) solveExactly(nodes []markov.Node, isGuessed bool) bool {
	leader := s.leader()
	if !s.optimise(nodes, leader, isGuessed) || !s.settle(nodes) {
		return false
	}
	follower := leader.Other()
	if follower == s.Patient || s.isProper(nodes, follower) {
		s.keepAsProper(nodes, follower)
		return s.makeProper(nodes)
	}
	// The follower's first best plan would wait for ever. Leading shows what a plan that ends can secure.
	values := make([]fraction, len(nodes))
	for i, v := range nodes {
		values[i] = s.secured[First][v]
	}
	if !s.optimise(nodes, follower, s.guess(nodes, follower)) {
		return false
	}
	for i, v := range nodes {
		if values[i].cmp(s.secured[follower][v]) != 0 {
			s.secured[leader][v] = values[i]
		}
	}
	if !s.noteStalemate(nodes, 0) {
		return s.settle(nodes) && s.makeProper(nodes)
	}
	// Each plan secures its own value, and the gap matters only if best play comes here.
	s.restart(nodes, leader)
	for _, c := range s.choicesAmong(nodes) {
		c.tied = nil
	}
	return true
}

// noteStalemate reports whether what the players secure on a cycle is further apart than some gap, and remembers the first such place.
func (s *Solution) noteStalemate(nodes []markov.Node, gap float64) bool {
	disputed := slices.DeleteFunc(slices.Clone(nodes), func(v markov.Node) bool { return s.isExact(v) || s.width(v) < gap })
	if len(disputed) > 0 && s.stalemate == nil {
		s.stalemate = &Error{Cause: Stalemate, Node: s.firstChoice(disputed, First)}
	}
	return len(disputed) > 0
}

// settle gives the choices of a solved cycle the plans that they would have if they were on none.
func (s *Solution) settle(nodes []markov.Node) bool {
	for v := range s.choicesAmong(nodes) {
		if _, fits := s.stepExactly(v); !fits {
			return false
		}
	}
	return true
}

// optimise finds a proper plan for the leader that nothing can improve, with its values, and keeps it. It may start from a guess.
func (s *Solution) optimise(nodes []markov.Node, leader Player, isGuessed bool) bool {
	hasMatrix := s.hasMatrix(nodes)
	// With choices at once, a plan that is not best by the third round seldom ever is, and its fractions soon grow.
	goOn := func(round int) bool {
		isTooLong := func(v markov.Node) bool { return s.secured[First][v].d.BitLen() > mostBits }
		return !hasMatrix || round < 3 && !slices.ContainsFunc(nodes, isTooLong)
	}
	starts := []func() bool{
		func() bool { return isGuessed && s.simplifyPlan(nodes, leader) },
		func() bool { return isGuessed && hasMatrix && s.planForSimpleValues(nodes, leader) },
		func() bool {
			s.restart(nodes, leader)
			return !hasMatrix
		},
	}
	for _, start := range starts {
		if start() && s.lead(exact{s}, nodes, leader, goOn) && s.isProper(nodes, leader) {
			s.keepAsProper(nodes, leader)
			return true
		}
	}
	return false
}

// A guess is taken for a fraction if it is this near, in proportion.
const guessTolerance = 1e-11

// simplifyPlan replaces the chances of a guessed plan by simple fractions. If some are near none, it
// reports false, unless the cycle is so small that trying costs little.
func (s *Solution) simplifyPlan(nodes []markov.Node, p Player) bool {
	const fewNodes, roughTotal = 40, 1 << 10
	for _, c := range s.choicesAmong(nodes) {
		c.set(p.Other(), pure(c.plans[p.Other()][0].Option))
		if len(c.plans[p]) == 1 {
			continue
		}
		chances := slices.Repeat([]fraction{zero}, c.shape[p])
		for _, share := range c.plans[p] {
			chance, isSimple := simpleNear(share.Chance, guessTolerance)
			if !isSimple && len(nodes) > fewNodes {
				return false
			} else if !isSimple {
				chance = fraction{big.NewInt(int64(math.Ceil(share.Chance * roughTotal))), big.NewInt(roughTotal)}
			}
			chances[share.Option] = chance
		}
		weights, _ := overCommonDenominator(s.m, chances)
		c.set(p, mixOf(weights))
	}
	return true
}

// planForSimpleValues gives a player the plan that is best if the guessed values stand for simple fractions. It reports false if some cannot.
func (s *Solution) planForSimpleValues(nodes []markov.Node, p Player) bool {
	for _, v := range nodes {
		x, isSimple := simpleNear(s.rough.values[v], guessTolerance*s.rough.size)
		if !isSimple {
			return false
		}
		s.setExact(v, x)
	}
	for v, c := range s.choicesAmong(nodes) {
		s.stepWithin(v, p)
		c.set(p.Other(), firstOption)
	}
	return true
}
