package space

// An objective that both gains and loses, such as a profit, is solved with a
// constant added to every payoff. If each node is then worth several times the
// greatest loss of a step, little cancels in any sum, and twice the usual error
// covers it. That is checked as the rows are solved, and the constant is raised until it holds.

import (
	"math"
	"slices"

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
		if a.game != nil && !a.fitToGame(v, ws, &t) {
			ok = false
		} else {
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

// fallsShort reports whether some of the rows just solved are worth too little.
func (p *pass) fallsShort(rows []int32) bool {
	isShort := func(b bounds) bool { return b.Lo < p.least && b.Hi < math.Inf(1) }
	for _, id := range rows {
		p.isShort = p.isShort || slices.ContainsFunc(p.values[id], isShort)
	}
	return p.isShort
}
