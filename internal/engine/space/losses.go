package space

// An objective that both gains and loses, such as a profit, is solved with a
// constant added to every payoff. If each node is then worth several times the
// greatest loss of a step, little cancels in any sum, and twice the usual error
// covers it. That is checked as the rows are solved, and the constant is raised until it holds.

import (
	"math"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/prob/markov/proved"
)

func (a *asking) solveWithLosses(v *solver, ws worths, o objective, findsPlan bool) (best num.Num, ok bool) {
	const lossesPerNode, growth, mostTries = 8, 8, 10
	if v.mayReachUnknown(ws, true) {
		return best, false
	}
	t := o.term
	t.stalling = proved.IsUnknown
	t.least = lossesPerNode * v.greatestLoss(o.losses)
	for channel, rate := range o.losses {
		t.rates[channel] -= rate
	}
	offset := t.least
	for range mostTries {
		offset *= growth
		shift := o.shift.Sub(num.FromFloat(math.Ceil(offset)))
		t.payoffs, _ = ws.part(0, num.Int(1), shift)
		v.isShort = false
		ok = a.game == nil || a.fitToGame(v, ws, &t)
		if ok {
			best, ok = a.solveTerm(v, t, findsPlan)
		}
		if !v.isShort {
			return best.Add(shift), ok
		}
	}
	return best, false
}

// greatestLoss returns at least the most that any edge loses, at the channels' rates.
func (v *solver) greatestLoss(rates []float64) float64 {
	greatest := func(l ledger, chances []float64) (loss float64) {
		for edge, weighted := range l.weighed(rates, len(chances), v.meter) {
			loss = max(loss, weighted/chances[edge])
		}
		return loss
	}
	return greatest(v.links.gains, v.links.chances) + greatest(v.gains, v.chances)
}

// fallsShort reports whether some of the rows just solved may be worth too little. A node with no bounds may
// even be worth less than 0, so no least option can pass it by. It does no harm only if no run reaches it.
func (p *pass) fallsShort(rows []int32) bool {
	for _, id := range rows {
		for i, b := range p.values[id] {
			if b.Lo >= p.least {
				continue
			}
			if b.Hi < math.Inf(1) || p.isReachable(node{id, p.rows[id].wanted.lo + int32(i)}) {
				return true
			}
		}
	}
	return false
}

func (v *solver) isReachable(n node) bool {
	if v.reachable == nil {
		v.needRoom(v.held + v.nodes)
		v.reachable = v.walkFrom(v.starts, func(node, int) bool { return true })
	}
	return v.reachable.has(n)
}
