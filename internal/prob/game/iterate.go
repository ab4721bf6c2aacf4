package game

// Strategy iteration, by Hoffman and Karp's method.
//
// One player leads, from a plan that is proper. The other finds a best reply to it by policy
// iteration, which gives what the leader's plan secures. The leader then changes the plan wherever
// one step on those values is strictly better. That never lowers a value, and it keeps the plan
// proper: a new cycle that the reply could stay on has a strict gain for the leader each time round.
// When nothing can be changed, the values solve the game's equations. In turns that takes a finite
// number of rounds. With choices at once it may only converge.

import "github.com/savant/savant/internal/prob/markov"

// arithmetic is what strategy iteration needs of a kind of number. It holds a value for each node.
type arithmetic interface {
	// solve finds the values of an SCC under the plans. Its nodes have their positions, and it can be left.
	solve(piece []markov.Node, isCyclic bool) (ok bool)
	// reply gives a player the best option against the other's plan, if that is strictly better than the node's value.
	reply(v markov.Node, p Player) (changed bool)
	// improve gives a player the mix that secures most, if that is strictly better than the node's value.
	improve(v markov.Node, p Player) (changed bool)
}

// evaluate finds the values of some nodes under both plans. It reports false if play can be trapped among them.
func (s *Solution) evaluate(a arithmetic, nodes []markov.Node) (ok bool) {
	ok = true
	s.pieces.Among(nodes, func(piece []markov.Node) {
		if !ok {
			return
		}
		for at, v := range piece {
			s.position[v] = int32(at)
		}
		leaves, stays := false, false
		for _, v := range piece {
			for _, e := range s.lottery(v).Edges {
				leaves, stays = leaves || s.position[e.To] < 0, stays || s.position[e.To] >= 0
			}
		}
		ok = leaves && a.solve(piece, stays)
		for _, v := range piece {
			s.position[v] = -1
		}
	})
	return ok
}

// changeAll offers a player a change at every choice, and reports whether any was made.
func (s *Solution) changeAll(nodes []markov.Node, p Player, change func(markov.Node, Player) bool) (changed bool) {
	for v, c := range s.choicesAmong(nodes) {
		if c.shape[p] > 1 && change(v, p) {
			changed = true
		}
	}
	return changed
}

// Rounding could keep floats changing a plan for ever. Exact numbers come nowhere near this.
const mostReplies = 10_000

// bestReply makes a player's plan the best against the other's. It reports false if a plan on the way traps play.
func (s *Solution) bestReply(a arithmetic, nodes []markov.Node, p Player) bool {
	for range mostReplies {
		if !s.evaluate(a, nodes) {
			return false
		}
		if !s.changeAll(nodes, p, a.reply) {
			return true
		}
	}
	return false
}

// secure finds what the leader's plan secures. If the last reply would now stay on a cycle, it starts from a proper one.
func (s *Solution) secure(a arithmetic, nodes []markov.Node, leader Player) bool {
	if s.bestReply(a, nodes, leader.Other()) {
		return true
	}
	if leader.Other() == s.Patient {
		return false
	}
	s.restart(nodes, leader.Other())
	return s.bestReply(a, nodes, leader.Other())
}

// restart gives a player the plan that is known to be proper.
func (s *Solution) restart(nodes []markov.Node, p Player) {
	for _, c := range s.choicesAmong(nodes) {
		c.set(p, c.proper[p])
	}
}

// lead improves the leader's plan for as long as goOn allows, and reports whether it has come to rest.
func (s *Solution) lead(a arithmetic, nodes []markov.Node, leader Player, goOn func(round int) bool) (isAtRest bool) {
	for round := 0; s.secure(a, nodes, leader) && goOn(round); round++ {
		if !s.changeAll(nodes, leader, a.improve) {
			return true
		}
	}
	return false
}
