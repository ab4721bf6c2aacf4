// Package game solves zero-sum stochastic games for two players, who move in turns or at once.
//
// A game is a markov.Graph whose choices are matrix games (matrix.go). A choice by one player
// is a matrix with one row or one column. The strongly connected components (SCCs) are solved
// from the last to the first. A node on no cycle is one matrix game, or one mean. A cycle is
// solved by strategy iteration (iterate.go): in floats for a guess (rough.go), and then in exact
// numbers (exact.go). Where choices at once lie on a cycle the value is usually irrational, and
// each player's guess is then proved to guarantee a bound (bounds.go). Fractions that grow too
// long at such choices become bounds too.
//
// Values that fit together locally are not enough, since a plan that keeps the value at every
// step may still never collect it. So the plan of a player who needs the game to end is also
// shown to be proper: it ends against every reply that gives nothing away (proper.go).
//
// Solve leaves the graph as the Markov chain that the two plans make. If they only secure bounds,
// other figures come from the part of play that is proved to be that of the best plans (sure.go).
package game

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/prob/markov"
)

// Player is one of the two. The first maximises the objective, and the second minimises it.
type Player int

// The players.
const (
	First Player = iota
	Second
	Neither
)

// Other returns the opponent.
func (p Player) Other() Player { return 1 - p }

func (p Player) sign() int { return 1 - 2*int(p) }

// prefers reports whether the player would rather have a than b, given how a compares with b.
func (p Player) prefers(order int) bool { return order*p.sign() > 0 }

// gap returns how much better x is than y for the player.
func (p Player) gap(x, y fraction) fraction {
	if p == Second {
		return y.minus(x)
	}
	return x.minus(y)
}

// Game is a graph with exact weights, and what the players want of it.
type Game struct {
	Graph *markov.Graph
	// Columns gives the second player's number of options at each choice. The edges are listed row by row.
	Columns   map[markov.Node]int
	Objective markov.Objective
	// Patient is the player who is content if the game never ends, which is then worth 0. No end may be
	// better than that for this player, and no reward may count. If it is Neither, the game has to end.
	Patient Player
}

// Cause is why a game has no solution.
type Cause int

// The causes.
const (
	Endless   Cause = iota // the game goes on for ever, whatever is chosen
	Stalling               // one player can make it go on for ever
	Stalemate              // each player would rather wait for the other
	Unproved               // no bounds on a cycle could be proved
)

// Error says where a game has no solution.
type Error struct {
	Cause  Cause
	Node   markov.Node
	Player Player // who can stall
}

func (*Error) Error() string { return "the game has no solution" }

// choice is a node at which one player chooses, or both do.
type choice struct {
	shape
	edges []markov.Edge
	plans [2]Mix
	// proper holds plans that are known to be proper. Once a cycle is solved exactly, they are best too.
	proper  [2]Mix
	tied    []int          // if one player chooses, the best options, unless there is only one
	lottery markov.Lottery // under the plans, once it is needed
}

func (c *choice) set(p Player, mix Mix) { c.plans[p], c.lottery = mix, markov.Lottery{} }

// chooser returns the player who has options, at a choice that is not simultaneous.
func (c *choice) chooser() Player {
	if c.shape[Second] > 1 {
		return Second
	}
	return First
}

// Solution is the value of every node, and both plans.
type Solution struct {
	Game
	m       *budget.Meter
	choices []*choice // by node
	// secured is what each player's plan is proved to secure from each node. The two are the same where the value is exact.
	secured [2][]fraction
	// All values are multiplied by scale, which makes the payoffs whole.
	scale   num.Num
	payoffs []*big.Int // by reward
	stake   float64    // the largest payoff or worth, before that

	exactCycles [][]markov.Node
	bytes       float64
	err         *Error
	stalemate   *Error // the last cycle, in the order of play, on which neither plan can secure as much as the other allows
	scratch
}

// scratch is the working space of the solvers of cycles.
type scratch struct {
	pieces   *markov.SCCs // under the plans
	position []int32      // in the piece that is being solved, or -1
	pending  []bool       // in a search back from the exits: not found yet
	rough    *rough

	// staying has the edges that endComponents still follows, and stayingPieces the SCCs under those.
	staying       map[markov.Node][]markov.Edge
	stayingPieces *markov.SCCs
}

// Solve finds the value and the best plans, and makes every choice of the graph follow them. Its error is an *Error.
func Solve(m *budget.Meter, game Game) (*Solution, error) {
	g := game.Graph
	s := &Solution{Game: game, m: m, choices: make([]*choice, g.Len())}
	s.secured = [2][]fraction{make([]fraction, g.Len()), make([]fraction, g.Len())}
	s.scalePayoffs()
	s.resetScratch()
	nodes := make([]markov.Node, g.Len())
	for v := range markov.Node(g.Len()) {
		nodes[v] = v
		if columns, isChoice := game.Columns[v]; isChoice {
			edges := g.Edges(v)
			s.choices[v] = &choice{shape: shape{len(edges) / columns, columns}, edges: edges, plans: [2]Mix{firstOption, firstOption}}
		}
	}
	solved := 0
	markov.NewSCCs(m, g, g.Edges).Among(nodes, func(component []markov.Node) {
		const reportEvery = 1 << 12
		if s.err != nil {
			return
		}
		s.solveComponent(component)
		if (solved+len(component))/reportEvery > solved/reportEvery {
			m.Report("planning", int64(solved), int64(len(nodes)))
		}
		solved += len(component)
	})
	if s.err == nil && s.IsLoose() {
		s.err = s.stalemate
	}
	if s.err != nil {
		return nil, s.err
	}
	s.breakTies()
	s.follow()
	s.scratch = scratch{}
	return s, nil
}

var firstOption = pure(0)

func (s *Solution) scalePayoffs() {
	var payoffs []fraction
	for _, payoff := range s.Graph.Payoffs(s.Objective) {
		payoffs = append(payoffs, fractionOf(payoff.Rat()))
		s.stake = max(s.stake, math.Abs(payoff.Float64()))
	}
	numerators, scale := overCommonDenominator(s.m, payoffs)
	s.payoffs, s.scale = numerators, num.FromBig(scale, one)
}

func (s *Solution) resetScratch() {
	n := s.Graph.Len()
	followed := func(v markov.Node) []markov.Edge { return s.lottery(v).Edges }
	staying := func(v markov.Node) []markov.Edge { return s.staying[v] }
	s.scratch = scratch{
		pieces:        markov.NewSCCs(s.m, s.Graph, followed),
		position:      slices.Repeat([]int32{-1}, n),
		pending:       make([]bool, n),
		rough:         newRough(s),
		stayingPieces: markov.NewSCCs(s.m, s.Graph, staying),
	}
}

func (s *Solution) solveComponent(nodes []markov.Node) {
	v := nodes[0]
	edges := s.Graph.Edges(v)
	switch {
	case len(nodes) > 1 || slices.ContainsFunc(edges, func(e markov.Edge) bool { return e.To == v }):
		s.solveCycle(slices.Clone(nodes))
	case len(edges) > 0:
		s.solveNode(v)
	case s.Objective.Worth == nil:
		s.setExact(v, zero)
	default:
		worth := s.Objective.Worth(v)
		s.stake = max(s.stake, math.Abs(worth.Float64()))
		s.setExact(v, fractionOf(worth.Mul(s.scale).Rat()))
	}
	if s.err == nil {
		const bytesPerNode = 200
		s.bytes += float64(len(nodes) * (bytesPerNode + s.secured[First][v].d.BitLen()/8))
		s.m.NeedBytes(s.bytes)
	}
}

func (s *Solution) setExact(v markov.Node, x fraction) {
	s.secured[First][v], s.secured[Second][v] = x, x
}

func (s *Solution) isExact(v markov.Node) bool { return s.secured[First][v] == s.secured[Second][v] }

// width returns roughly how far apart the bounds on a node's value are.
func (s *Solution) width(v markov.Node) float64 {
	return math.Abs(s.secured[Second][v].float() - s.secured[First][v].float())
}

// solveNode solves a node that is on no cycle.
func (s *Solution) solveNode(v markov.Node) {
	isBounded := func(e markov.Edge) bool { return !s.isExact(e.To) }
	if !slices.ContainsFunc(s.Graph.Edges(v), isBounded) {
		if x, fits := s.stepExactly(v); fits {
			s.setExact(v, x)
			return
		}
	}
	lower, upper := s.stepWithin(v, First), s.stepWithin(v, Second)
	if lower.cmp(upper) == 0 {
		s.setExact(v, lower)
		return
	}
	s.secured[First][v], s.secured[Second][v] = lower.roundedAgainst(First), upper.roundedAgainst(Second)
}

// solveCycle solves an SCC that has a cycle.
func (s *Solution) solveCycle(nodes []markov.Node) {
	if s.Patient == Neither {
		s.err = s.findStalling(nodes)
	} else {
		nodes = s.withoutSureWins(nodes)
	}
	if s.err != nil || len(nodes) == 0 {
		return
	}
	isGuessed := s.guess(nodes, s.leader())
	guessed := s.plansAt(nodes)
	if s.hasExactExits(nodes) && s.solveExactly(nodes, isGuessed) {
		if !slices.ContainsFunc(nodes, func(v markov.Node) bool { return !s.isExact(v) }) {
			s.exactCycles = append(s.exactCycles, nodes)
		}
		return
	}
	s.setPlans(nodes, guessed)
	if !isGuessed || !s.bound(nodes) {
		s.err = &Error{Cause: Unproved, Node: s.firstChoice(nodes, Neither)}
	} else if s.Patient == Neither {
		const wide = 1e-3 // far more than plans that are only nearly best leave open
		s.noteStalemate(nodes, wide*s.rough.size)
	}
}

// leader returns a player who needs the game to end.
func (s *Solution) leader() Player {
	if s.Patient == First {
		return Second
	}
	return First
}

// lottery returns what may follow a node under the present plans.
func (s *Solution) lottery(v markov.Node) markov.Lottery {
	c := s.choices[v]
	if c == nil {
		return s.Graph.Lottery(v)
	}
	if c.lottery.Edges != nil {
		return c.lottery
	}
	l := &c.lottery
	l.Total = product(c.plans[First].Total(), c.plans[Second].Total())
	for _, row := range c.plans[First] {
		for _, column := range c.plans[Second] {
			l.Edges = append(l.Edges, c.edges[c.cell(First, row.Option, column.Option)])
			l.Weights = append(l.Weights, product(row.Weight, column.Weight))
			l.Chances = append(l.Chances, row.Chance*column.Chance)
		}
	}
	return *l
}

func product(a, b *big.Int) *big.Int {
	if a == one {
		return b
	}
	return new(big.Int).Mul(a, b)
}

// choicesAmong yields those of some nodes that are choices.
func (s *Solution) choicesAmong(nodes []markov.Node) func(func(markov.Node, *choice) bool) {
	return func(yield func(markov.Node, *choice) bool) {
		for _, v := range nodes {
			if c := s.choices[v]; c != nil && !yield(v, c) {
				return
			}
		}
	}
}

// plansAt returns the present plans at the choices among some nodes, for setPlans to put back.
func (s *Solution) plansAt(nodes []markov.Node) (plans [][2]Mix) {
	for _, c := range s.choicesAmong(nodes) {
		plans = append(plans, c.plans)
	}
	return plans
}

func (s *Solution) setPlans(nodes []markov.Node, plans [][2]Mix) {
	for _, c := range s.choicesAmong(nodes) {
		c.plans, c.lottery, plans = plans[0], markov.Lottery{}, plans[1:]
	}
}

// firstChoice returns the earliest of some nodes at which a player has options, or failing that the earliest choice, or node.
func (s *Solution) firstChoice(nodes []markov.Node, p Player) markov.Node {
	rank := func(v markov.Node) int {
		switch c := s.choices[v]; {
		case c == nil:
			return 2
		case p == Neither || c.shape[p] == 1:
			return 1
		}
		return 0
	}
	return slices.MinFunc(nodes, func(v, w markov.Node) int { return cmp.Or(rank(v)-rank(w), int(v-w)) })
}

// follow makes the graph's choices follow the plans.
func (s *Solution) follow() {
	for v, c := range s.choices {
		if c != nil {
			l := s.lottery(markov.Node(v))
			s.m.Spend(len(l.Edges) * (10 + len(l.Total.Bits())*len(l.Total.Bits())/4))
			s.Graph.SetChance(markov.Node(v), s.Graph.Roll(l.Weights), l.Edges)
			c.lottery = markov.Lottery{}
		}
	}
}

// Value returns the mean of the objective when both play their best. It may be known only within bounds.
func (s *Solution) Value() num.Num {
	if s.IsExact() {
		return s.unscaled(s.secured[First][0].number())
	}
	return s.unscaled(num.Between(s.secured[First][0].number(), s.secured[Second][0].number()))
}

func (s *Solution) unscaled(x num.Num) num.Num {
	x, _ = x.Div(s.scale)
	return x
}

// IsExact reports whether the value is exact and the plans are best. Otherwise each plan secures its end of the value's bounds.
func (s *Solution) IsExact() bool { return s.isExact(0) }

// IsLoose reports whether the bounds are too far apart for the plans to pass for the best. That is so where no plan is best, but some come as near as is wanted.
func (s *Solution) IsLoose() bool {
	const nearEnough = 1e-8
	lo, hi := s.Value().FloatEnds()
	return !s.IsExact() && hi-lo > nearEnough*max(s.stake, math.Abs(lo))
}

// Plan returns what a player does at a choice.
func (s *Solution) Plan(v markov.Node, p Player) Mix { return s.choices[v].plans[p] }

// Losses returns what a player loses by taking each option once, against the other's plan.
// An option that the player's own plan takes loses nothing. Where what follows is bounded, so is the loss.
func (s *Solution) Losses(v markov.Node, p Player) []num.Num {
	c, other := s.choices[v], p.Other()
	mix := c.plans[other]
	worst, best := s.matrixAt(v, s.secured[p]), s.matrixAt(v, s.secured[other])
	_, sure := worst.bestReply(other, mix)
	_, hoped := best.bestReply(other, mix)
	// A mix that is only nearly best can make a tie look like a tiny loss.
	noise := 0.0
	if !s.isExact(v) {
		noise = 2*s.width(v) + guessTolerance*s.stake*s.scale.Float64()
	}
	losses := make([]num.Num, c.shape[p])
	for option := range losses {
		if c.plans[p].takes(option) {
			continue
		}
		least := p.gap(sure, best.against(other, mix, option))
		most := p.gap(hoped, worst.against(other, mix, option))
		s.m.SpendOnNumber(most.d.BitLen())
		if least.n.Sign() < 0 || least.float() < noise {
			least = zero
		}
		loss := most.number()
		if least.cmp(most) != 0 {
			loss = num.Between(least.number(), loss)
		}
		losses[option] = s.unscaled(loss)
	}
	return losses
}
