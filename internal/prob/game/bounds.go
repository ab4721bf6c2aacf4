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
	"math/big"
	"slices"

	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/prob/markov"
)

// bound proves what each player secures on a cycle, from the leader's guess.
func (s *Solution) bound(nodes []markov.Node) bool {
	r, leader, plans := s.rough, s.leader(), s.plansAt(nodes)
	follower := leader.Other()
	if follower == s.Patient {
		r.toll = 0
		r.newton(nodes)
		for v, c := range s.choicesAmong(nodes) {
			c.set(follower, r.bestMixes(v)[follower])
		}
	} else if !s.guess(nodes, follower) {
		return false
	}
	for i, found := range s.plansAt(nodes) {
		plans[i][follower] = found[follower]
	}
	return s.prove(nodes, leader, plans) && s.prove(nodes, follower, plans)
}

// prove finds what one of two plans secures, with greater tolls until that holds in exact numbers. It leaves those plans in force.
func (s *Solution) prove(nodes []markov.Node, p Player, plans [][2]Mix) bool {
	const levels = 12
	defer s.setPlans(nodes, plans)
	s.setPlans(nodes, plans)
	r := s.rough
	r.load(nodes, p)
	if p == s.Patient {
		r.groups = s.endComponents(nodes, p)
	}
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
			s.clamp(nodes, p)
			return true
		}
	}
	return false
}

// clamp gives a patient player at least the worst exit of a cycle, which any plan secures. Tolls can come to more where play may linger.
func (s *Solution) clamp(nodes []markov.Node, p Player) {
	if p != s.Patient {
		return
	}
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
	for _, v := range nodes {
		if p.prefers(worst.cmp(s.secured[p][v])) {
			s.secured[p][v] = worst
		}
	}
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
	groups, staying := map[markov.Node]int{}, map[markov.Node][]markov.Edge{}
	for _, v := range nodes {
		groups[v] = 1
	}
	search := markov.NewSCCs(s.m, s.Graph, func(v markov.Node) []markov.Edge { return staying[v] })
	for count, before := 1, 0; count != before; {
		for _, v := range nodes {
			staying[v] = nil
			for _, edges := range s.replyEdges(v, p) {
				s.m.Spend(10 * len(edges))
				if !slices.ContainsFunc(edges, func(e markov.Edge) bool { return groups[e.To] != groups[v] }) {
					staying[v] = append(staying[v], edges...)
				}
			}
		}
		count, before = 0, count
		search.Among(nodes, func(component []markov.Node) {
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
