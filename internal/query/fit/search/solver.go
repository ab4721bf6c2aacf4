package search

import (
	"slices"

	"github.com/savant/savant/internal/query/fit/curve"
	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/work"
)

// solver holds the search on one table, so that each round goes on from where the last left off.
type solver struct {
	Table
	work      *work.Budget
	proposers []proposer
	typos     int
	listBits  float64
	ceiling   float64 // no longer formula is of use

	explorer *curve.Explorer
	tidied   map[*curve.Fit]float64 // with what excess
	parts    map[string]*solver
	axes     []*axis // that pieces may lie along, the likeliest first
	isTraced bool    // for corners, which a later round would not change
	offered  map[string]bool
	found    []*Candidate // best first
}

func newSolver(t Table, allowance *work.Budget, allowed []proposer) *solver {
	data := &curve.Data{Inputs: t.Inputs, IsChoice: t.IsChoice}
	for i, lo := range t.Lo {
		data.Mid = append(data.Mid, (lo+t.Hi[i])/2)
		data.Half = append(data.Half, t.grain(i)/2)
	}
	return &solver{
		Table: t, work: allowance, proposers: allowed,
		typos: Typos(len(t.Lo)), listBits: t.listLength(), ceiling: t.listLength(),
		explorer: curve.NewExplorer(data, allowance),
		tidied:   map[*curve.Fit]float64{}, parts: map[string]*solver{}, offered: map[string]bool{},
	}
}

// part returns the solver for a table that was derived from this one, leaving it so many fewer bits.
// It may use curves, and those of the other proposers that this solver may.
func (s *solver) part(name string, t Table, spent float64, others ...proposer) *solver {
	p := s.parts[name]
	if p == nil {
		p = newSolver(t, s.work, nil)
		s.parts[name] = p
	}
	p.proposers = slices.DeleteFunc(slices.Clone(s.proposers), func(one proposer) bool {
		return one != curves{} && !slices.Contains(others, one)
	})
	p.ceiling = min(p.listBits+Margin, s.limit()-spent)
	return p
}

// limit is the most bits that a formula may have and still be of interest.
func (s *solver) limit() float64 {
	if len(s.found) == 0 {
		return s.ceiling
	}
	return min(s.ceiling, s.found[0].Bits+Margin)
}

// formulaLimit is the limit for a formula alone, which would have to pay for the same typos as the best.
func (s *solver) formulaLimit() float64 {
	if len(s.found) == 0 {
		return s.ceiling
	}
	return s.limit() - s.found[0].typoBits
}

// isSettled reports whether the best formula is no larger than those that the rounds before this one have covered,
// or is not much larger, is plain, and compresses the readings well. A table by a second input does not count towards its size.
func (s *solver) isSettled(r round) bool {
	if len(s.found) == 0 || r.level == 0 && s.found[0].Misses > 1 { // each proposer gets a try at explaining several misses
		return false
	}
	best := s.found[0]
	enough := min(r.searched, 0.6*s.listBits)
	if !best.Nudges && !best.Suspect {
		compression := 6.0
		if !best.Expr.Rounds() {
			compression = 2 // it gives every digit with no rounding to hide behind
		}
		enough = max(enough, min(r.size+Margin, s.listBits/compression))
	}
	if len(s.Inputs) > 1 {
		enough += best.Expr.EntryBits()
	}
	return best.Bits-best.typoBits < enough
}

// solve runs one round, and returns the formulas found so far, best first.
func (s *solver) solve(r round) []*formula.Expr {
	const shortest = 3
	for _, p := range s.proposers {
		if s.limit() < shortest || s.work.Exhausted() || s.isSettled(r) && p != (curves{}) {
			continue
		}
		s.work.Stage = "trying " + p.String()
		p.propose(s, r)
	}
	var formulas []*formula.Expr
	for _, c := range s.found {
		formulas = append(formulas, c.Expr)
	}
	return formulas
}

// leading returns the first few items.
func leading[T any](items []T, count int) []T { return items[:min(count, len(items))] }
