package space

// The square of a total is the sum of the squares of its gains, plus twice the products
// of their pairs. The pairs are a reward too: each gain earns all those that come after it.
// The turns are their own squares. Any other total gets a second one, which gains those.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov/proved"
)

// addSquares gives a program's only total the second one.
func (p *program) addSquares() {
	v := p.totals[0]
	squares, gain := new(*v), new(*v)
	p.changing, p.totals = p.changing.With(squares, gain), ir.VarSet{v, squares}
	p.rewriteAssignments(v, func(e *ir.Expr, _ bool) *ir.Expr {
		square := e.NewNumber(ir.OpMul, e.NewRead(gain), e.NewRead(gain))
		return e.NewSeq(e.NewAssign(gain, e.Args[0]), e.NewAssign(v, e.NewRead(gain)), e.NewAssign(squares, square))
	})
}

// solveSquare returns the mean square of a measure that has at most one total, which never falls.
func (a *asking) solveSquare(v *solver, ws worths) (mean num.Num, ok bool) {
	const losses = 1 // the channel
	hasTotal := len(v.totals) > 0
	if v.hasChoices || hasTotal && (!a.canSquare || v.isUsed(losses) || v.mayGainTwiceOnAnEdge()) {
		return mean, false
	}
	linear, ofPairs := make(worths, len(ws)), make(worths, len(ws))
	for end, w := range ws {
		if w == nil {
			continue
		}
		linear[end] = worth{w[0].Square()}
		if hasTotal {
			base, rate := w[0], w[1]
			linear[end] = append(linear[end], rate.Mul(base.Add(base)), num.Int(0))[:len(w)]
			last := &linear[end][len(w)-1]
			*last = last.Add(rate.Square())
			ofPairs[end] = worth{rate.Square().Mul(num.Int(2)), rate.Square().Mul(num.Int(2))}
		}
	}
	mean, ok = a.solveMeasure(v, linear, false)
	if !ok || !hasTotal {
		return mean, ok
	}
	pairs, ok := a.solveTerm(v, a.pairsTerm(v, ofPairs), false)
	return mean.Add(pairs), ok
}

// pairsTerm returns the term for the pairs of gains, which are worth what the first total is.
func (a *asking) pairsTerm(v *solver, ws worths) term {
	gains := term{payoffs: make([]bounds, len(ws)), rates: make([]float64, v.channels()), ceiling: a.ceiling(), aim: proved.Either}
	gains.rates[0] = 1
	later := gains
	if rate, isConstant := ws.rate(0); isConstant {
		later.rates = slices.Clone(gains.rates)
		later.rates[0] = rate
	} else {
		weights, _ := ws.part(0, num.Int(1), num.Int(0))
		later.by = &term{payoffs: weights}
	}
	gains.by = &later
	return gains
}

// mayGainTwiceOnAnEdge reports whether the first total may, which would hide that pair.
func (s *space) mayGainTwiceOnAnEdge() bool {
	gains := func(l ledger, from span) bool {
		return int(from.lo) < len(l[0]) && slices.Max(l[0][from.lo:min(int(from.hi), len(l[0]))]) > 0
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
	return s.mostAdditions > len(s.totals)
}
