package game

// Bounds on a cycle, from plans that were found in floats.
//
// A player's plan is fixed, and the other's best reply is found with a toll on each edge against the
// first. The toll outweighs the rounding errors, so from each node one step of the plan should be worth more
// than the value found, whatever the reply. That is then checked in exact numbers. If it holds, the value
// is secured, and since every step gains, no reply can hold play on the cycle for ever and keep it.
//
// A patient player may let play stay on a cycle, so no step can gain there. For that player it is enough that
// none loses. The toll is left off within the end components of the plan, and each is given one value.

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/prob/markov"
)

// bound proves what each player secures on a cycle, from the leader's guess.
func (s *Solution) bound(nodes []markov.Node) bool {
	leader := s.leader()
	follower := leader.Other()
	if !s.prove(nodes, leader) {
		return false
	}
	s.keepAsProper(nodes, leader)
	if follower == s.Patient {
		s.boundPatiently(nodes, follower)
		return true
	}
	if !s.guess(nodes, follower) {
		return false
	}
	s.restart(nodes, leader)
	return s.prove(nodes, follower)
}

// boundPatiently finds a plan for the patient player, from values that are nearly right, and what it secures. The
// other can wait for the rarest slip, so a plan is tried with more and more of its rare options dropped, and the best is kept.
func (s *Solution) boundPatiently(nodes []markov.Node, p Player) {
	const closeEnough = 1e-10
	r := s.rough
	r.toll = 0
	r.newton(nodes)
	for v, c := range s.choicesAmong(nodes) {
		c.set(p, r.bestMixes(v)[p])
	}
	s.restart(nodes, p.Other())

	// Where the other is all but sure of the best exit, there is nothing to prove.
	floor := s.worstExit(nodes, p)
	for _, v := range nodes {
		s.secured[p][v] = floor
	}
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(v markov.Node) bool { return s.width(v) < 10*usualNoise*r.size })
	guessed, values := s.plansAt(nodes), r.valuesAt(nodes)
	plans, secured, leastGap := guessed, slices.Repeat([]fraction{floor}, len(nodes)), math.Inf(1)
	for noise := 10 * usualNoise; len(nodes) > 0 && noise < 1e-5 && leastGap > closeEnough*r.size; noise *= 100 {
		s.setPlans(nodes, guessed)
		r.setValues(nodes, values)
		r.tidy(nodes, p, noise)
		if !s.prove(nodes, p) {
			continue
		}
		gap := 0.0
		for _, v := range nodes {
			if p.prefers(floor.cmp(s.secured[p][v])) {
				s.secured[p][v] = floor
			}
			gap += s.width(v) / float64(len(nodes))
		}
		if gap < leastGap {
			plans, secured, leastGap = s.plansAt(nodes), seqs.Map(nodes, func(v markov.Node) fraction { return s.secured[p][v] }), gap
		}
	}
	s.setPlans(nodes, plans)
	for i, v := range nodes {
		s.secured[p][v] = secured[i]
	}
}

// worstExit returns what any plan of a patient player secures on a cycle.
func (s *Solution) worstExit(nodes []markov.Node, p Player) fraction {
	s.setPending(nodes, true)
	defer s.setPending(nodes, false)
	worst := zero
	for _, v := range nodes {
		for _, e := range s.Graph.Edges(v) {
			if x := s.secured[p][e.To]; !s.pending[e.To] && p.prefers(worst.cmp(x)) {
				worst = x
			}
		}
	}
	return worst
}

// prove finds what a player's plan secures, with greater tolls until that holds in exact numbers. It leaves the plans as they are.
func (s *Solution) prove(nodes []markov.Node, p Player) bool {
	const levels = 5
	r, plans := s.rough, s.plansAt(nodes)
	defer s.setPlans(nodes, plans)
	r.load(nodes, p)
	if p == s.Patient {
		r.groups = s.endComponents(nodes, p)
	}
	r.measure(nodes)
	for level := range levels {
		s.setPlans(nodes, plans)
		r.charge(nodes, p, level)
		if !s.bestReply(r, nodes, p.Other()) {
			continue
		}
		r.level(nodes, p)
		for _, v := range nodes {
			s.secured[p][v] = fractionOf(new(big.Rat).SetFloat64(r.values[v]))
		}
		if !slices.ContainsFunc(nodes, func(v markov.Node) bool { return !s.holdsAt(v, p) }) {
			return true
		}
	}
	return false
}

// holdsAt reports whether one step of a player's plan gains on what is secured at a node, or for a patient player does not lose.
func (s *Solution) holdsAt(v markov.Node, p Player) bool {
	var worth fraction
	if c := s.choices[v]; c != nil {
		_, worth = s.matrixAt(v, s.secured[p]).bestReply(p, c.plans[p])
	} else {
		worth = s.mean(s.lottery(v), s.secured[p])
	}
	order := worth.cmp(s.secured[p][v])
	return p.prefers(order) || order == 0 && p == s.Patient
}

// level gives all the nodes of each end component the value among them that is worst for a player.
func (r *rough) level(nodes []markov.Node, p Player) {
	if r.groups == nil {
		return
	}
	worst := map[int]float64{}
	for _, v := range nodes {
		x, isKnown := worst[r.groups[v]]
		if !isKnown || p.prefers(cmp.Compare(x, r.values[v])) {
			worst[r.groups[v]] = r.values[v]
		}
	}
	for _, v := range nodes {
		r.values[v] = worst[r.groups[v]]
	}
}

// endComponents numbers, from 1, the largest sets of nodes within which the other can keep play against a player's plan,
// and move it anywhere. Any other node is a set of its own. The SCCs are split again and again, without the replies that may leave them.
func (s *Solution) endComponents(nodes []markov.Node, p Player) map[markov.Node]int {
	groups := map[markov.Node]int{}
	s.staying = map[markov.Node][]markov.Edge{}
	for _, v := range nodes {
		groups[v] = 1
	}
	for count, before := 1, 0; count != before; {
		for _, v := range nodes {
			s.staying[v] = nil
			for _, edges := range s.replyEdges(v, p) {
				s.m.Spend(10 * len(edges))
				if !slices.ContainsFunc(edges, func(e markov.Edge) bool { return groups[e.To] != groups[v] }) {
					s.staying[v] = append(s.staying[v], edges...)
				}
			}
		}
		count, before = 0, count
		s.stayingPieces.Among(nodes, func(component []markov.Node) {
			count++
			for _, v := range component {
				groups[v] = count
			}
		})
	}
	return groups
}

// replyEdges returns the edges that may follow a node under a player's plan, for each reply.
func (s *Solution) replyEdges(v markov.Node, p Player) (byReply [][]markov.Edge) {
	c := s.choices[v]
	if c == nil {
		return [][]markov.Edge{s.Graph.Edges(v)}
	}
	for reply := range c.shape[p.Other()] {
		byReply = append(byReply, seqs.Map(c.plans[p], func(share Share) markov.Edge { return c.edges[c.cell(p, share.Option, reply)] }))
	}
	return byReply
}
