package game

// Proper plans: those that make the game end.
//
// Each question here is a search back from the exits of a cycle, for what is called an attractor.
// A node joins it once play is sure to have some chance of moving from there to a node that has joined.

import (
	"math/big"
	"slices"

	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/prob/markov"
)

// attract returns those of some nodes that never join, which are left pending. A choice joins once joins says so.
func (s *Solution) attract(nodes []markov.Node, joins func(markov.Node, *choice) bool) (rest []markov.Node) {
	rest = slices.Clone(nodes)
	s.setPending(rest, true)
	hasJoined := func(e markov.Edge) bool { return !s.pending[e.To] }
	for before := -1; len(rest) != before; slices.Reverse(rest) {
		before = len(rest)
		for _, v := range rest {
			edges, c := s.Graph.Edges(v), s.choices[v]
			if c != nil {
				edges = c.edges
			}
			s.m.Spend(2 + len(edges))
			s.pending[v] = !slices.ContainsFunc(edges, hasJoined) || c != nil && !joins(v, c)
		}
		rest = slices.DeleteFunc(rest, func(v markov.Node) bool { return !s.pending[v] })
	}
	return rest
}

func (s *Solution) setPending(nodes []markov.Node, isPending bool) {
	for _, v := range nodes {
		s.pending[v] = isPending
	}
}

// holdingReplies returns the replies to a player's mix that keep play among the pending nodes.
func (s *Solution) holdingReplies(c *choice, p Player, mix Mix) (replies []int) {
	for reply := range c.shape[p.Other()] {
		gets := func(share Share) bool { return !s.pending[c.edges[c.cell(p, share.Option, reply)].To] }
		if !slices.ContainsFunc(mix, gets) {
			replies = append(replies, reply)
		}
	}
	return replies
}

func uniform(options int) Mix { return mixOf(slices.Repeat([]*big.Int{one}, options)) }

// findProper gives a player a plan that leaves some nodes whatever the other does. It returns those
// among which the other can keep play for ever, and gives the other the plan that does so.
func (s *Solution) findProper(nodes []markov.Node, p Player) (held []markov.Node) {
	held = s.attract(nodes, func(_ markov.Node, c *choice) bool {
		for option := range c.shape[p] {
			c.proper[p] = pure(option)
			if s.holdingReplies(c, p, c.proper[p]) == nil {
				return true
			}
		}
		c.proper[p] = uniform(c.shape[p])
		return s.holdingReplies(c, p, c.proper[p]) == nil
	})
	for _, c := range s.choicesAmong(held) {
		c.set(p.Other(), pure(s.holdingReplies(c, p, uniform(c.shape[p]))[0]))
	}
	s.setPending(held, false)
	return held
}

// withoutSureWins settles the nodes of a cycle from which the patient player is sure of 0, by
// stalling or by ending the game. It returns the rest, at which the other is given a proper plan.
func (s *Solution) withoutSureWins(nodes []markov.Node) []markov.Node {
	var wonExits []markov.Node
	for _, v := range nodes {
		for _, e := range s.Graph.Edges(v) {
			if s.isWon(e.To) {
				wonExits = append(wonExits, e.To)
			}
		}
	}
	s.setPending(wonExits, true)
	held := s.findProper(nodes, s.Patient.Other())
	s.setPending(wonExits, false)
	for _, v := range held {
		s.setExact(v, zero)
	}
	s.settleTies(held)
	return slices.DeleteFunc(nodes, s.isWon)
}

// isWon reports whether a node has been solved, and the patient player is sure of 0 there.
func (s *Solution) isWon(v markov.Node) bool {
	x := s.secured[s.Patient][v]
	return x.n != nil && x.n.Sign() == 0
}

// findStalling returns the error if a cycle can go on for ever against a player's will. Otherwise it gives both a proper plan.
func (s *Solution) findStalling(nodes []markov.Node) *Error {
	heldBySecond := s.findProper(nodes, First)
	heldByFirst := s.findProper(nodes, Second)
	switch {
	case len(heldByFirst)+len(heldBySecond) == 0:
		return nil
	case len(heldByFirst) == len(nodes) && len(heldBySecond) == len(nodes) && s.isClosed(nodes):
		return &Error{Cause: Endless, Node: s.firstChoice(nodes, Neither)}
	case len(heldByFirst) > 0:
		return &Error{Stalling, s.firstChoice(heldByFirst, First), First}
	}
	return &Error{Stalling, s.firstChoice(heldBySecond, Second), Second}
}

// isClosed reports whether no edge leaves some nodes.
func (s *Solution) isClosed(nodes []markov.Node) bool {
	defer s.setPending(nodes, false)
	return len(s.attract(nodes, func(markov.Node, *choice) bool { return true })) == len(nodes)
}

// settleTies notes the best options at the nodes that a patient player holds at 0.
func (s *Solution) settleTies(held []markov.Node) {
	for _, c := range s.choicesAmong(held) {
		c.tied = nil
		for option, e := range c.edges {
			if !c.isSimultaneous() && s.isWon(e.To) {
				c.tied = append(c.tied, option)
			}
		}
	}
}

// changeProperly makes a change to a player's plan, and takes it back wherever the other could then hold play for ever.
func (s *Solution) changeProperly(nodes []markov.Node, p Player, change func()) {
	before := map[*choice]Mix{}
	for _, c := range s.choicesAmong(nodes) {
		before[c] = c.plans[p]
	}
	change()
	for isRestored := true; isRestored; {
		held := s.held(nodes, p)
		s.setPending(held, false)
		isRestored = false
		for _, c := range s.choicesAmong(held) {
			isRestored = isRestored || !slices.Equal(c.plans[p], before[c])
			c.set(p, before[c])
		}
	}
}

// held returns the nodes among which the other can keep play for ever against a player's plan. They are left pending.
func (s *Solution) held(nodes []markov.Node, p Player) []markov.Node {
	return s.attract(nodes, func(_ markov.Node, c *choice) bool { return s.holdingReplies(c, p, c.plans[p]) == nil })
}

// improper returns the nodes of a solved cycle from which the other can keep a player's plan going for ever, and give
// nothing away. They are left pending. Where a patient opponent has already won all there is, the plan need not end.
func (s *Solution) improper(nodes []markov.Node, p Player) []markov.Node {
	if s.Patient != Neither {
		nodes = slices.DeleteFunc(slices.Clone(nodes), s.isWon)
	}
	nodes = s.held(nodes, p)
	for before := -1; len(nodes) != before; {
		before = len(nodes)
		for v, c := range s.choicesAmong(nodes) {
			s.pending[v] = !s.getsOn(v, p, c.plans[p])
		}
		nodes = slices.DeleteFunc(nodes, func(v markov.Node) bool { return !s.pending[v] })
		nodes = s.attract(nodes, func(v markov.Node, c *choice) bool { return s.getsOn(v, p, c.plans[p]) })
	}
	return nodes
}

// getsOn reports whether every reply to a mix either gives something away, or may leave the pending nodes.
func (s *Solution) getsOn(v markov.Node, p Player, mix Mix) bool {
	replies := s.holdingReplies(s.choices[v], p, mix)
	if replies == nil {
		return true
	}
	a := s.matrixAt(v, s.secured[First])
	return !slices.ContainsFunc(replies, func(reply int) bool { return a.against(p, mix, reply).cmp(s.secured[First][v]) == 0 })
}

func (s *Solution) isProper(nodes []markov.Node, p Player) bool {
	improper := s.improper(nodes, p)
	s.setPending(improper, false)
	return len(improper) == 0
}

func (s *Solution) keepAsProper(nodes []markov.Node, p Player) {
	for _, c := range s.choicesAmong(nodes) {
		c.proper[p] = c.plans[p]
	}
}

// makeProper changes the best plans on a cycle, where it must, to those that are known to be proper.
func (s *Solution) makeProper(nodes []markov.Node) bool {
	return (s.Patient == First || s.mend(nodes, First)) && (s.Patient == Second || s.mend(nodes, Second))
}

func (s *Solution) mend(nodes []markov.Node, p Player) bool {
	for nodes = s.improper(nodes, p); len(nodes) > 0; nodes = s.improper(nodes, p) {
		changed := false
		for v, c := range s.choicesAmong(nodes) {
			if s.getsOn(v, p, c.proper[p]) {
				c.set(p, c.proper[p])
				changed = true
			}
		}
		s.setPending(nodes, false)
		if !changed {
			return false
		}
	}
	return true
}

// breakTies settles the ties between exact values as package markov does for one player: by the fewest turns, and then by the
// first option. Both players help in that, except where a plan would no longer be proper. If the game may never end, the first option stays.
func (s *Solution) breakTies() {
	var reached []markov.Edge
	s.visitReached(func(v markov.Node) {
		if s.hasExactTie(v) {
			reached = append(reached, markov.Edge{To: v})
		}
	})
	if reached == nil {
		return
	}
	s.follow()
	g := s.Graph
	if !s.IsExact() {
		// Only what follows the ties matters, and the rest would be costly to solve.
		g = g.Clone()
		g.SetChance(0, g.Roll(slices.Repeat([]*big.Int{one}, len(reached))), reached)
	}
	var open []markov.Node
	for v, c := range s.choices {
		if s.hasExactTie(markov.Node(v)) {
			open = append(open, markov.Node(v))
			g.SetChoice(markov.Node(v), seqs.Map(c.tied, func(option int) markov.Edge { return c.edges[option] }))
		}
	}
	if _, err := g.Plan(s.m, nil, false); err != nil {
		return
	}
	for v, c := range s.choicesAmong(open) {
		c.set(c.chooser(), pure(c.tied[g.Pick(v)]))
	}
	for _, nodes := range s.exactCycles {
		s.makeProper(nodes)
	}
}

func (s *Solution) hasExactTie(v markov.Node) bool {
	return s.choices[v] != nil && len(s.choices[v].tied) > 1 && s.isExact(v)
}

// visitReached calls visit on each node that play can come to under the plans.
func (s *Solution) visitReached(visit func(markov.Node)) {
	reached := []markov.Node{0}
	s.pending[0] = true
	for i := 0; i < len(reached); i++ {
		visit(reached[i])
		for _, e := range s.lottery(reached[i]).Edges {
			if !s.pending[e.To] {
				s.pending[e.To], reached = true, append(reached, e.To)
			}
		}
	}
	s.setPending(reached, false)
}
