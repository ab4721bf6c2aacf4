package markov

// Ties that rounding may have broken.
//
// The errors of the worths and the payoffs are an objective of their own. Its mean under the plan bounds the error of
// a node's value. So an option is judged only by the errors that it can lead to, in proportion to their chances,
// and a huge worth that the plan avoids blurs no choice among small ones.

import (
	"sync"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/prob/markov/linear"
)

// Rounding says how far the numbers of an objective may be from those that they stand for.
type Rounding struct {
	Worth   func(end Node) num.Num
	Payoffs []num.Num // by reward
	// MostError caps the error of any value. An option that loses more is dropped without a closer look.
	MostError float64
}

// least returns the lower bounds of some payoffs, each of which is the middle of its error.
func (r *Rounding) least(payoffs []num.Num) []num.Num {
	lower := make([]num.Num, len(payoffs))
	for reward, payoff := range payoffs {
		lower[reward] = payoff.Sub(r.Payoffs[reward].Mul(num.Frac(1, 2)))
	}
	return lower
}

// slack is the rounding of one objective under the best picks for it. It is nil if nothing was rounded.
type slack struct {
	g        *Graph
	rounding *Rounding
	errors   func() rating // solved when they are first needed
}

func (p *Plan) newSlack(m *budget.Meter, rounding *Rounding, order *schedule) *slack {
	if rounding == nil {
		return nil
	}
	return &slack{p.g, rounding, sync.OnceValue(func() rating {
		task := &task{Plan: p, m: m, order: order, worth: rounding.Worth, payoffs: rounding.Payoffs, isFixed: true}
		errors := newPolicyIteration(task, newExact(m, p.g, linear.Backward), false)
		_ = errors.run() // only a change of picks can start a cycle
		return errors
	})}
}

// excuses reports whether rounding could account for all that an option loses.
func (s *slack) excuses(r rating, v Node, option int) bool {
	if s == nil || r.roughLoss(v, option) > s.rounding.MostError {
		return false
	}
	e := s.g.allEdges(v)[option]
	ofOption := s.errors().valueAt(e.To).Add(s.rounding.Payoffs[e.Reward])
	ofPick := s.errors().valueAt(v)
	return !r.loss(v, option).IsAbove(ofOption.Add(ofPick))
}

// atStart returns the error of the objective's mean.
func (s *slack) atStart() num.Num {
	if s == nil {
		return num.Num{}
	}
	atStart := s.errors().valueAt(0)
	if atStart.Float64() > s.rounding.MostError {
		return num.FromFloat(s.rounding.MostError)
	}
	return atStart
}

// RoundingError returns how far rounding may have moved the mean of an objective, in a graph that has no choices left.
func (g *Graph) RoundingError(m *budget.Meter, rounding *Rounding) num.Num {
	p := &Plan{g: g, dropped: make([]verdict, g.options)}
	order := newSchedule(newSCCSearch(m, g, p.edgesLeft, nil), []Node{0})
	return p.newSlack(m, rounding, order).atStart()
}
