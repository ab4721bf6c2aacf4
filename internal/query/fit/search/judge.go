package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/fit/curve"
	"github.com/savant/savant/internal/query/fit/formula"
)

// Candidate is a formula that matches all but a few rows.
type Candidate struct {
	Expr     *formula.Expr
	Bits     float64 // of the formula and of the rows that it misses
	Misses   int
	Proposer string // the stage of the search that found it

	oddMisses int // those that a rule may explain: they are as close as a rounding, or together at an end of the range
	missBits  float64
}

var commonModes = []num.Rounding{num.Floor, num.HalfAway, num.Ceil}

// band returns the values that give the readings when they are rounded in a mode.
func (t Table) band(mode num.Rounding) curve.Band {
	const sliver = 1e-5 // keeps out the end that rounds the other way
	step := t.step()
	band := curve.Band{Lo: slices.Clone(t.Lo), Hi: slices.Clone(t.Hi)}
	for i, y := range t.Lo {
		var below, above float64
		switch {
		case mode == num.Floor || mode == num.Trunc && y > 0:
			above = 1 - sliver
		case mode == num.Ceil || mode == num.Trunc && y < 0:
			below = 1 - sliver
		case mode == num.Trunc:
			below, above = 1-sliver, 1-sliver
		case y > 0:
			below, above = 0.5, 0.5-sliver
		case y < 0:
			below, above = 0.5-sliver, 0.5
		default:
			below, above = 0.5-sliver, 0.5-sliver
		}
		if y <= t.Hi[i] {
			band.Lo[i] -= below*step + 1e-14*math.Abs(y)
			band.Hi[i] += above*step + 1e-14*math.Abs(y)
		}
	}
	return band
}

// widened returns the values within so many steps of the readings.
func (t Table) widened(steps float64) curve.Band {
	band := curve.Band{Lo: slices.Clone(t.Lo), Hi: slices.Clone(t.Hi)}
	for i, y := range t.Lo {
		reach := steps*t.step() + 1e-13*math.Abs(y)
		band.Lo[i], band.Hi[i] = y-reach, t.Hi[i]+reach
	}
	return band
}

// roundings returns a formula as it is, and under each rounding that the readings may have had.
func (t Table) roundings(body *formula.Expr) []*formula.Expr {
	all := []*formula.Expr{body}
	if !t.isRounded() {
		return all
	}
	for _, mode := range append(t.modes(), num.HalfEven) {
		all = append(all, formula.Round(body, mode, t.Step))
	}
	return all
}

func (t Table) modes() []num.Rounding {
	switch {
	case !t.isRounded():
		return []num.Rounding{num.Floor}
	case slices.Min(t.Lo) < 0 && slices.Max(t.Lo) > 0:
		return append(slices.Clone(commonModes), num.Trunc)
	}
	return slices.Clone(commonModes)
}

// distance is how far a value is from a row's reading, in grains: 0 for a match, and infinite for no value.
func (t Table) distance(row int, value float64) float64 {
	gap := max(t.Lo[row]-value, value-t.Hi[row])
	switch {
	case gap <= 1e-7*t.grain(row)+1e-14*math.Abs(value) && !math.IsInf(value, 0):
		return 0
	case gap < math.Inf(1):
		return gap / t.grain(row)
	}
	return math.Inf(1)
}

// missLength is what it takes to name a row and correct it.
func (t Table) missLength(distance float64) float64 {
	return math.Log2(float64(len(t.Lo))) + 3.5 + min(1.5*math.Log2(1+distance), 14)
}

// judge returns nil if a formula misses too many rows.
func (s *solver) judge(e *formula.Expr, values []float64) *Candidate {
	c := &Candidate{Expr: e, Proposer: s.work.Stage}
	var missed []int
	for row, value := range values {
		distance := s.distance(row, value)
		if distance == 0 {
			continue
		}
		if c.Misses++; c.Misses > s.typos || math.IsInf(distance, 0) {
			return nil
		}
		if missed = append(missed, row); distance < 2.5 {
			c.oddMisses++
		}
		c.missBits += s.missLength(distance) - math.Log2(float64(c.Misses)) // their order says nothing
	}
	if s.gatherAtAnEnd(missed) {
		c.oddMisses = c.Misses
	}
	c.Bits = e.Bits(len(s.Inputs)) + c.missBits
	return c
}

// gatherAtAnEnd reports whether two of the rows lie beyond all other rows in some input.
func (t Table) gatherAtAnEnd(rows []int) bool {
	if len(rows) < 2 {
		return false
	}
	for _, input := range t.Inputs {
		least, most := math.Inf(1), math.Inf(-1)
		for row, x := range input {
			if !slices.Contains(rows, row) {
				least, most = min(least, x), max(most, x)
			}
		}
		below, above := 0, 0
		for _, row := range rows {
			if input[row] < least {
				below++
			} else if input[row] > most {
				above++
			}
		}
		if max(below, above) >= 2 {
			return true
		}
	}
	return false
}

// candidates judges a body under each rounding, and with a cap where that would mend its misses.
func (s *solver) candidates(body *formula.Expr) []*Candidate {
	s.work.Spend(200 + 30*len(s.Lo))
	var found []*Candidate
	unrounded := [][]float64{body.Values(s.Inputs)}
	shells := s.roundings(formula.Input(0))
	for i, e := range s.roundings(body) {
		values := shells[i].Values(unrounded)
		c := s.judge(e, values)
		if c == nil {
			continue
		}
		if found = append(found, c); c.Misses == 0 && i == 0 && body.Unrounded() != body {
			break // it is rounded already
		}
		if capped := s.capped(e, values); c.Misses > 0 && capped != e {
			if c := s.judge(capped, capped.Values(s.Inputs)); c != nil {
				found = append(found, c)
			}
		}
	}
	return found
}

// offer judges proposals, and keeps those that are nearly as short as the best.
func (s *solver) offer(bodies ...*formula.Expr) {
	bodies = slices.DeleteFunc(slices.Clone(bodies), func(body *formula.Expr) bool {
		if body.Bits(len(s.Inputs)) > s.limit() {
			return true
		}
		s.work.Spend(500)
		text := body.String()
		seen := s.offered[text]
		s.offered[text] = true
		return seen
	})
	// Judging is not skipped when time is up, as it turns work already done into the answer.
	for _, body := range bodies {
		s.found = append(s.found, s.candidates(body)...)
	}
	slices.SortStableFunc(s.found, func(a, b *Candidate) int { return cmp.Compare(a.Bits, b.Bits) })
	const mostKept = 200
	limit := s.limit()
	s.found = slices.DeleteFunc(s.found[:min(len(s.found), mostKept)], func(c *Candidate) bool { return c.Bits > limit })
}
