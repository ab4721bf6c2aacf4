// Package search finds the formulas that best explain a table of readings.
//
// There is one score, the minimum description length: the bits that it takes to write a formula, plus
// those that it takes to correct the rows that it misses (score.go). Proposers only suggest formulas.
// One fits smooth curves. Each of the others undoes one construction, such as a cap or a running sum,
// and hands the simpler table that is left to a solver of its own. The best score so far bounds all their work.
//
// The search is iterative deepening. Each round admits larger formulas, and there is one rule for
// stopping: the best formula is no larger than those that have been searched in full.
package search

import (
	"fmt"
	"math"
	"slices"

	"github.com/savant/savant/internal/query/fit/curve"
	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/work"
)

// Outcome is what a search found.
type Outcome struct {
	Candidates []*Candidate  // best first, and each shorter than the baseline
	Nearest    *formula.Expr // the curve that comes closest for its length, or nil
	ListBits   float64       // the length of the readings as a plain list
	Baseline   float64       // their length with no exact formula: as that list, or as the nearest curve and its errors
}

// proposer offers a solver the formulas of one family.
type proposer interface {
	fmt.Stringer
	propose(s *solver, r round)
}

// proposers are in the order that they are tried in, the cheapest first.
var proposers = []proposer{caps{}, curves{}, periods{}, lattices{}, corners{}, recurrences{}, totals{}, series{}, combinations{}, innerRoundings{}, pieces{}}

// round is how widely one pass searches.
type round struct {
	level    int     // 0 for the first
	searched float64 // a formula of this size needs no further search
	size     float64 // of the largest shape, in bits
	shapes   int     // kept of each size
	beam     int     // choices of constants followed at once
	excess   float64 // by how many bits long constants may make a formula exceed the size of its shape
}

var rounds = []round{
	{level: 0, searched: 32, size: 42, shapes: 2, beam: 3, excess: 16},
	{level: 1, searched: 42, size: 63, shapes: 3, beam: 3, excess: 32},
	{level: 2, searched: 63, size: 77, shapes: 6, beam: 5, excess: 50},
	{level: 3, searched: math.Inf(1), size: 105, shapes: 16, beam: 8, excess: 150},
}

// mostRows is how many rows are searched on. More would add time and no information.
const mostRows = 1000

// Run searches for formulas of at most so many bits, until the answer is settled, nothing is left to try, or the allowance is exhausted.
func Run(table Table, mostBits float64, allowance *work.Budget) Outcome {
	order := spreadOrder(table)
	s := newSolver(table.rows(order[:min(len(order), mostRows)]), allowance, proposers)
	s.ceiling = min(s.ceiling, mostBits)
	for _, r := range rounds {
		hasTooFewRows := r.level > 1 && len(s.Lo) < 4*r.level // to bear out a longer formula
		if hasTooFewRows || s.isSettled(r) {
			break
		}
		s.solve(r)
	}
	outcome := Outcome{ListBits: s.listBits, Baseline: s.listBits}
	for _, f := range s.explorer.Best(1, func(*curve.Fit) bool { return true }) {
		const roughness = 40 // of this estimate, which must not rule out a true formula
		outcome.Nearest = s.explorer.Rough(f)
		errors := (f.Bits - f.Size) * float64(len(s.Lo)) / float64(len(s.explorer.Residuals(f)))
		outcome.Baseline = min(s.listBits, outcome.Nearest.Bits(len(s.Inputs))+errors+roughness)
	}
	outcome.Candidates = slices.DeleteFunc(s.found, func(c *Candidate) bool { return c.Bits > outcome.Baseline })
	return outcome
}
