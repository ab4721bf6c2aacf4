package game

// What is sure of best play, where the values are known only within bounds.
//
// Plans that secure the bounds need not be near the best plans. But a best mix secures a choice's true
// value against every reply, so it secures the lower bound in the matrix of the upper bounds. The mixes
// that do so form a polytope, and the least chance that they give an option is a linear program. With a
// penalty in place of its constraints that is a matrix game, and any penalty gives a lower bound.
//
// The chain of those least chances is part of the chain of any best plans. What it leaves over goes to one
// more end. The steps that are still to come from there are bounded by a Lyapunov function: twice their mean
// under the plans that were found, which is checked to fall at each step however the rest of the chance is shared.

import (
	"math"
	"math/big"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/prob/markov"
)

// SurePlay is the part of play that is the same under all best plans.
type SurePlay struct {
	Graph *markov.Graph
	// Unsure is the end, after all the game's nodes, that takes the rest of the chance.
	Unsure markov.Node
	// MostSteps bounds the mean number of edges that best play follows from anywhere. It may be infinite.
	MostSteps float64
}

// sureChoice is what all best plans do at a choice.
type sureChoice struct {
	markov.Lottery
	rest     *big.Int      // what the weights leave of the total
	possible []markov.Edge // where that may go
}

// A least chance is a multiple of 2^-sureBits.
const sureBits = 60

var sureTotal = new(big.Int).Lsh(one, sureBits)

// SurePlay returns the chain of what is proved of best play. A choice whose value is exact keeps its plans, which are best.
func (s *Solution) SurePlay() *SurePlay {
	sure := &SurePlay{Graph: s.Graph.Clone()}
	sure.Unsure = sure.Graph.Add()
	choices, isReached := map[markov.Node]sureChoice{}, make([]bool, s.Graph.Len())
	reached := []markov.Node{0}
	isReached[0] = true
	for i := 0; i < len(reached); i++ {
		v := reached[i]
		next := s.Graph.Edges(v)
		if s.choices[v] != nil && !s.isExact(v) {
			c := s.sureChoiceAt(v)
			edges, weights := c.Edges, c.Weights
			if c.rest.Sign() > 0 {
				edges, weights = append(slices.Clip(edges), markov.Edge{To: sure.Unsure}), append(slices.Clip(weights), c.rest)
			}
			sure.Graph.SetChance(v, sure.Graph.Roll(weights), edges)
			choices[v], next = c, slices.Concat(next, c.possible)
		}
		for _, e := range next {
			if !isReached[e.To] {
				isReached[e.To], reached = true, append(reached, e.To)
			}
		}
	}
	isEnd := func(v markov.Node) bool { return len(s.Graph.Edges(v)) == 0 }
	sure.MostSteps = s.mostSteps(slices.DeleteFunc(reached, isEnd), choices)
	return sure
}

func (s *Solution) sureChoiceAt(v markov.Node) sureChoice {
	c := s.choices[v]
	var margins [2]matrix
	var least [2][]*big.Int
	var possible [2][]int
	for _, p := range []Player{First, Second} {
		margins[p] = s.marginsAt(v, p)
		least[p] = s.leastWeights(c, p, margins[p])
	}
	for _, p := range []Player{First, Second} {
		for option := range c.shape[p] {
			if c.firstLike(p, option) == option && margins[p].mayBeBest(p, option, least[p.Other()]) {
				possible[p] = append(possible[p], option)
			}
		}
	}
	sure := sureChoice{Lottery: markov.Lottery{Total: sureTotal}, rest: new(big.Int).Set(sureTotal)}
	for _, p := range []Player{First, Second} {
		if len(possible[p]) == 1 {
			least[p][possible[p][0]] = sureTotal
		}
	}
	for _, row := range possible[First] {
		for _, column := range possible[Second] {
			e := c.edges[c.cell(First, row, column)]
			sure.possible = append(sure.possible, e)
			weight := new(big.Int).Mul(least[First][row], least[Second][column])
			weight.Rsh(weight, sureBits)
			if weight.Sign() > 0 {
				sure.Edges, sure.Weights = append(sure.Edges, e), append(sure.Weights, weight)
				sure.Chances = append(sure.Chances, fraction{weight, sureTotal}.float())
				sure.rest.Sub(sure.rest, weight)
			}
		}
	}
	return sure
}

// Leeway returns the most by which a chance in a player's plan at a choice may differ from that in a best plan.
func (s *Solution) Leeway(v markov.Node, p Player) num.Num {
	if s.isExact(v) {
		return num.Num{}
	}
	rest := new(big.Int).Set(sureTotal)
	for _, weight := range s.leastWeights(s.choices[v], p, s.marginsAt(v, p)) {
		rest.Sub(rest, weight)
	}
	return num.FromBig(rest, sureTotal)
}

// marginsAt returns by how much each cell of a choice may be above the value that a player secures there.
func (s *Solution) marginsAt(v markov.Node, p Player) matrix {
	hoped, secured := s.matrixAt(v, s.secured[p.Other()]), s.secured[p][v]
	margins := matrix{shape: hoped.shape}
	for _, cell := range hoped.cells {
		margin := fraction{cell, hoped.denominator}.minus(secured)
		margins.cells, margins.denominator = append(margins.cells, margin.n), margin.d
	}
	return margins
}

// firstLike returns the first of a player's options that does just the same as one of them, against every reply.
func (c *choice) firstLike(p Player, option int) int {
	for earlier := range option {
		isSame := true
		for reply := 0; isSame && reply < c.shape[p.Other()]; reply++ {
			isSame = c.edges[c.cell(p, earlier, reply)] == c.edges[c.cell(p, option, reply)]
		}
		if isSame {
			return earlier
		}
	}
	return option
}

// leastWeights returns the least that a best mix gives each option, out of sureTotal. Options that do the same count as the first of them.
func (s *Solution) leastWeights(c *choice, p Player, margins matrix) []*big.Int {
	weights := slices.Repeat([]*big.Int{zero.n}, c.shape[p])
	// The margins are rounded in the player's favour, and scaled so that the largest is about 2^boundBits.
	largest := slices.MaxFunc(margins.cells, (*big.Int).CmpAbs)
	unit := new(big.Int).Lsh(one, uint(largest.BitLen()))
	penalty := new(big.Int).Lsh(one, boundBits)
	cost := big.NewInt(int64(p.sign()) << sureBits)
	// One more reply has no margin, so that a mix gains nothing by securing more than it must.
	replies, widened := c.shape[p.Other()], c.shape
	widened[p.Other()]++
	for _, share := range c.plans[p] {
		counted := c.firstLike(p, share.Option)
		a := matrix{widened, make([]*big.Int, widened[First]*widened[Second]), one}
		for option := range c.shape[p] {
			isCounted := c.firstLike(p, option) == counted
			for reply := range replies + 1 {
				cell := new(big.Int)
				if reply < replies {
					cell = fraction{margins.cells[c.cell(p, option, reply)], unit}.timesRounded(penalty, p.Other())
				}
				if isCounted {
					cell.Sub(cell, cost)
				}
				a.cells[a.cell(p, option, reply)] = cell
			}
		}
		value, _ := a.solve(s.m)
		if least := p.gap(zero, value).timesRounded(one, First); least.Sign() > 0 {
			weights[counted] = least
		}
	}
	return weights
}

// mayBeBest reports whether a player's option may keep its margin against a mix with at least some weights. No best mix takes one that cannot.
func (a matrix) mayBeBest(p Player, option int, least []*big.Int) bool {
	row, rest := make([]*big.Int, len(least)), new(big.Int).Set(sureTotal)
	for reply, weight := range least {
		row[reply] = a.cells[a.cell(p, option, reply)]
		rest.Sub(rest, weight)
	}
	best := slices.MaxFunc(row, func(x, y *big.Int) int { return p.sign() * x.Cmp(y) })
	sum := weighedSum(least, row)
	sum.Add(sum, rest.Mul(rest, best))
	return !p.Other().prefers(sum.Sign())
}

// mostSteps bounds the mean number of steps from any of some nodes, which best play leaves only to end.
func (s *Solution) mostSteps(nodes []markov.Node, choices map[markov.Node]sureChoice) float64 {
	// Up to this many steps, rounding takes next to nothing from the half step that the check has to spare.
	const mostChecked = 1e9
	s.resetScratch()
	defer func() { s.scratch = scratch{} }()
	r, ends := s.rough, false
	clear(r.payoffs)
	r.toll = 2
	stop := s.m.Try(budget.Limits{}, func() { ends = s.evaluate(r, nodes) })
	if stop != nil && stop.Limit != budget.Digits {
		panic(stop)
	}
	most := slices.Max(r.values)
	if !ends || most > mostChecked || slices.Min(r.values) < 0 {
		return math.Inf(1)
	}
	for _, v := range nodes {
		c, isBounded := choices[v]
		if !isBounded {
			c = sureChoice{Lottery: s.lottery(v), rest: zero.n}
		}
		after, worst := 0.0, 0.0
		for i, e := range c.Edges {
			after += c.Chances[i] * r.values[e.To]
		}
		for _, e := range c.possible {
			worst = max(worst, r.values[e.To])
		}
		if after+worst*(fraction{c.rest, sureTotal}).float() > r.values[v]-1.5 {
			return math.Inf(1)
		}
	}
	return most
}
