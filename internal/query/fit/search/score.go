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
	Expr   *formula.Expr
	Bits   float64 // its score: the length of the formula and of the rows that it misses
	Misses int
	// Suspect is set if a rule may explain the misses.
	Suspect bool
	// Nudges is set if one of its terms or roundings only moves a few rows by a step, which is a sign of the wrong form.
	Nudges bool

	typoBits float64 // the length of the misses, unless they are suspect: every formula must pay it
}

// missLength is what it takes to name a row and correct it.
func (t Table) missLength(distance float64) float64 {
	return math.Log2(float64(len(t.Lo))) + 3.5 + min(1.5*math.Log2(1+distance), 14)
}

// Ties returns the rows that a formula misses only because its value lies exactly on the edge of a rounding,
// where a game that computes in floating point may fall either way. There are none if nearly all such rows
// fall the other way, which is a rule, or if most rows lie on an edge, so that the arithmetic is in whole numbers.
func (t Table) Ties(e *formula.Expr, values []float64) (rows []int) {
	below, above := e.Sides(t.Inputs)
	edges := 0
	for row := range below {
		if below[row] == above[row] {
			continue
		}
		edges++
		if t.distance(row, values[row]) > 0 && min(t.distance(row, below[row]), t.distance(row, above[row])) == 0 {
			rows = append(rows, row)
		}
	}
	if 3*len(rows) > 2*edges+1 || 3*edges > 2*len(values) {
		return nil
	}
	return rows
}

// misses returns the rows that a formula gets wrong, and its ties. It reports false if they are too many.
func (s *solver) misses(e *formula.Expr, values []float64) (missed, ties []int, ok bool) {
	far := 0
	for row, value := range values {
		distance := s.distance(row, value)
		if distance > 0 {
			missed = append(missed, row)
		}
		if distance > 1.5 {
			far++
		}
		if far > s.typos || math.IsInf(distance, 0) || len(missed) > len(values)/3 {
			return nil, nil, false
		}
	}
	if len(missed) > far {
		ties = s.Ties(e, values)
		missed = slices.DeleteFunc(missed, func(row int) bool { return slices.Contains(ties, row) })
	}
	return missed, ties, len(missed) <= s.typos
}

// score returns a formula in its normal form, or nil if it misses too many rows.
func (s *solver) score(e *formula.Expr, values []float64) *Candidate {
	const floatBits, tieBits, nudgeBits, longBits = 6, 1.5, 8, 4
	missed, ties, ok := s.misses(e, values)
	if !ok {
		return nil
	}
	s.work.Spend(5000 + 60*len(values))
	c := &Candidate{Expr: e, Misses: len(missed), Suspect: s.mayFollowARule(missed, values)}
	if normal := e.Normal(len(s.Inputs)); slices.EqualFunc(normal.Values(s.Inputs), values, isNear) {
		c.Expr = normal
	}
	for i, row := range missed {
		c.typoBits += s.missLength(s.distance(row, values[row])) - math.Log2(float64(i+1)) // their order says nothing
	}
	c.Bits = c.Expr.Bits(len(s.Inputs)) + c.typoBits
	if c.Suspect {
		c.typoBits = 0
	}
	if c.Expr.HasLongConstant() && !c.Expr.Unrounded().IsPolynomial() {
		c.Bits += longBits // it is the coefficients of a polynomial that designers fit
	}
	if len(ties) > 0 {
		c.Bits += floatBits + tieBits*float64(len(ties))
	}
	for _, simpler := range c.Expr.Simplified() {
		if s.isNudge(simpler.Values(s.Inputs), values) {
			c.Bits += nudgeBits
			c.Nudges = true
		}
	}
	return c
}

// isNudge reports whether two formulas differ in few rows, and there by no more than a step.
func (t Table) isNudge(a, b []float64) bool {
	changed := 0
	for row := range a {
		if !(math.Abs(a[row]-b[row]) < 1.5*t.grain(row)) {
			return false
		}
		if !isNear(a[row], b[row]) {
			changed++
		}
	}
	return 5*changed < len(a)
}

// mayFollowARule reports whether a miss is only off by a rounding, or lies at an end of the range,
// or whether two misses read the same, or are off by the same amount or factor, as a rare bonus would leave them.
func (t Table) mayFollowARule(missed []int, values []float64) bool {
	const near = 2.5
	ends := values
	if len(t.Inputs) == 1 {
		ends = t.Inputs[0]
	}
	for i, row := range missed {
		if t.distance(row, values[row]) < near || ends[row] == slices.Min(ends) || ends[row] == slices.Max(ends) {
			return true
		}
		for _, other := range missed[:i] {
			y := t.Lo[other]
			for _, likewise := range []float64{y, values[row] + y - values[other], values[row] * y / values[other]} {
				if t.distance(row, likewise) < near {
					return true
				}
			}
		}
	}
	return false
}

// candidates scores a body under each rounding, and with whatever would mend its misses.
func (s *solver) candidates(body *formula.Expr) []*Candidate {
	var found []*Candidate
	unrounded := [][]float64{body.Values(s.Inputs)}
	roundings := s.roundings()
	fewest := math.MaxInt
	for i, rounding := range roundings {
		e := rounding.Of(body)
		values := rounding.Values(unrounded)
		c := s.score(e, values)
		if c == nil || i == len(roundings)-1 && c.Misses >= fewest { // an unusual rule for halves must gain something
			continue
		}
		found = append(found, c)
		if i == 0 && c.Misses == 0 {
			break // it needs no rounding
		}
		fewest = min(fewest, c.Misses)
		for _, mended := range []*formula.Expr{s.capped(e, values), s.startingAtZero(e, values)} {
			if c.Misses > 0 && mended != e {
				found = append(found, s.score(mended, mended.Values(s.Inputs)))
			}
		}
	}
	return slices.DeleteFunc(found, func(c *Candidate) bool { return c == nil })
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
