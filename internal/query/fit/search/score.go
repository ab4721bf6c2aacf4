package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/savant/savant/internal/query/fit/formula"
)

// Margin is how many bits longer than the best a formula may be, and still be a rival.
const Margin = 10

// Candidate is a formula that matches all but a few rows.
type Candidate struct {
	Expr     *formula.Expr
	Bits     float64 // its score: the length of the formula and of the rows that it misses
	Misses   int
	Proposer string
	// Suspect is set if a rule may explain the misses, as one is only off by a rounding, or lies at an end of the range.
	Suspect bool

	typoBits float64 // the length of the misses, unless they are suspect: every formula must pay it
}

// missLength is what it takes to name a row and correct it.
func (t Table) missLength(distance float64) float64 {
	return math.Log2(float64(len(t.Lo))) + 3.5 + min(1.5*math.Log2(1+distance), 14)
}

// score returns nil if a formula, which has these values, misses too many rows.
func (s *solver) score(e *formula.Expr, values []float64) *Candidate {
	const near = 2.5
	c := &Candidate{Expr: e, Proposer: s.work.Stage}
	for row, value := range values {
		distance := s.distance(row, value)
		if distance == 0 {
			continue
		}
		c.Misses++
		if c.Misses > s.typos || math.IsInf(distance, 0) {
			return nil
		}
		c.Suspect = c.Suspect || distance < near || s.isAtAnEnd(row)
		c.typoBits += s.missLength(distance) - math.Log2(float64(c.Misses)) // their order says nothing
	}
	c.Bits = e.Bits(len(s.Inputs)) + c.typoBits
	if c.Suspect {
		c.typoBits = 0
	}
	return c
}

func (t Table) isAtAnEnd(row int) bool {
	x := t.Inputs[0]
	return len(t.Inputs) == 1 && (x[row] == slices.Min(x) || x[row] == slices.Max(x))
}

// candidates scores a body under each rounding, and with a cap where that would mend its misses.
func (s *solver) candidates(body *formula.Expr) []*Candidate {
	var found []*Candidate
	unrounded := [][]float64{body.Values(s.Inputs)}
	for i, rounding := range s.roundings() {
		e := rounding.Of(body)
		values := rounding.Values(unrounded)
		c := s.score(e, values)
		if c == nil {
			continue
		}
		found = append(found, c)
		if c.Misses > 0 {
			capped := s.capped(e, values)
			if mended := s.score(capped, capped.Values(s.Inputs)); mended != nil && capped != e {
				found = append(found, mended)
			}
		} else if i == 0 {
			break // it needs no rounding
		}
	}
	return found
}

// offer scores proposals, and keeps those that are nearly as short as the best.
func (s *solver) offer(bodies ...*formula.Expr) {
	const mostKept = 200
	limit := s.limit()
	for _, body := range bodies {
		if body.Bits(len(s.Inputs)) > limit {
			continue
		}
		s.work.Spend(500)
		text := body.String()
		if !s.offered[text] {
			s.offered[text] = true
			s.work.Spend(200 + 30*len(s.Lo))
			s.found = append(s.found, s.candidates(body)...)
		}
	}
	slices.SortStableFunc(s.found, func(a, b *Candidate) int { return cmp.Compare(a.Bits, b.Bits) })
	limit = s.limit()
	s.found = slices.DeleteFunc(s.found[:min(len(s.found), mostKept)], func(c *Candidate) bool { return c.Bits > limit })
}
