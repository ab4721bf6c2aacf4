package space

// The square of the turns is the turns plus twice the pairs of them, and the
// pairs are a reward too: each turn earns the turns that come after it.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/prob/markov/proved"
)

// solveSquare returns the mean square of a measure whose only total, if it has one, is the turns.
func (a *asking) solveSquare(v *solver, ws worths) (mean num.Num, ok bool) {
	if len(v.totals) > 1 || v.hasChoices || v.mayFinishTwoTurns() {
		return mean, false
	}
	linear, ofPairs := make(worths, len(ws)), make(worths, len(ws))
	for end, w := range ws {
		if w == nil {
			continue
		}
		linear[end] = worth{w[0].Square()}
		for _, rate := range w[1:] {
			linear[end] = append(linear[end], rate.Mul(w[0].Add(w[0]).Add(rate)))
			ofPairs[end] = worth{rate.Square().Mul(num.Int(2))}
		}
	}
	if mean, ok = a.solveMeasure(v, linear, false); !ok || len(v.totals) == 0 {
		return mean, ok
	}
	t := term{payoffs: make([]bounds, len(ws)), rates: []float64{1, 0}, isOfPairs: true, ceiling: math.Inf(1), aim: proved.Either}
	t.weights, _ = ofPairs.part(0, num.Int(1), num.Int(0))
	pairs, ok := a.solveTerm(v, t, false)
	return mean.Add(pairs), ok
}

// mayFinishTwoTurns reports whether one edge may, in which case it would hide that pair.
func (s *space) mayFinishTwoTurns() bool {
	gains := func(l ledger, from span) bool {
		return len(l) > 0 && int(from.lo) < len(l[0]) && slices.Max(l[0][from.lo:min(int(from.hi), len(l[0]))]) > 0
	}
	for id := range s.rows {
		r := &s.rows[id]
		if r.stencil < 0 || !s.stencils[r.stencil].hasGains || r.links.len() == 0 || !gains(s.links.gains, r.links) {
			continue
		}
		for column := range r.explored.all {
			for _, e := range s.entriesOf(r, column) {
				link := r.links.lo + e.arm
				if gains(s.links.gains, span{link, link + 1}) && gains(s.gains, span{e.chances, e.chances + e.count}) {
					return true
				}
			}
		}
	}
	return s.mostAdditions > 1
}
