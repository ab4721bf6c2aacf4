// Package search finds the shortest formulas that reproduce a table of readings.
//
// Package curve finds smooth formulas. Each other kind is peeled off the readings,
// which leaves a simpler table for another solver: a cap (caps.go), a rounding inside
// another (nested.go, lattice.go), a loop (series.go, recurrence.go) or a split into
// pieces (pieces.go, corners.go). Every proposal is judged on the readings themselves, by its length in
// bits plus that of the rows that it misses, and the best so far bounds all further work.
// The search is repeated with more effort until the answer is clear.
package search

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/savant/savant/internal/query/fit/curve"
	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/work"
)

// Table is the readings. A formula matches a row if it gives a value from Lo to Hi.
type Table struct {
	Inputs   [][]float64 // a column for each
	IsChoice []bool      // for each input: its values only name categories
	Lo, Hi   []float64
	Step     formula.Ratio // that the readings were rounded to; the zero Ratio if they were not
}

// Outcome is what a search found.
type Outcome struct {
	Candidates []*Candidate  // best first, and each shorter than the readings
	Nearest    *formula.Expr // the curve that comes closest for its length, or nil
	ListBits   float64       // the length of the readings as a plain list
	CurveBits  float64       // their length as the nearest curve and its errors
}

// Margin is how many bits longer than the best a formula may be, and still be a rival.
const Margin = 10

// effort is how widely one pass searches.
type effort struct {
	level  int
	shapes int     // kept of each size
	size   float64 // of the largest shape, in bits
	values int     // choices of constants followed at once
	excess float64 // by how many bits long constants may make a formula exceed the size of its shape
}

var efforts = []effort{{1, 2, 42, 3, 16}, {1, 3, 63, 3, 32}, {2, 6, 77, 5, 50}, {3, 16, 105, 8, 150}}

// mostRows is how many rows are searched on. More would add time and no information.
const mostRows = 1000

// Run searches until the answer is clear, nothing is left to try, or the allowance is exhausted.
func Run(table Table, allowance *work.Budget) Outcome {
	order := spreadOrder(table)
	s := newSolver(table.rows(order[:min(len(order), mostRows)]), allowance, everything)
	for _, e := range efforts {
		if e.level > 1 && len(s.Lo) < 4*e.level {
			break // so few rows could not bear out a longer formula
		}
		if s.solve(e); allowance.Exhausted() || s.isClear(e) {
			break
		}
	}
	outcome := Outcome{Candidates: s.found, ListBits: s.listBits, CurveBits: s.listBits}
	if nearest := s.explorer.Best(1, func(*curve.Fit) bool { return true }); len(nearest) > 0 {
		f := nearest[0]
		outcome.Nearest = s.explorer.Rough(f)
		errors := (f.Bits - f.Size()) * float64(len(s.Lo)) / float64(s.explorer.Rows())
		outcome.CurveBits = outcome.Nearest.Bits(len(s.Inputs)) + errors
	}
	return outcome
}

// isClear reports whether more effort is unlikely to find a shorter formula.
func (s *solver) isClear(spent effort) bool {
	if len(s.found) == 0 {
		return false
	}
	best := s.found[0]
	if spent.level == 1 && !s.isShort() {
		return best.oddMisses == 0 && best.Bits-best.missBits < min(spent.size, 0.6*s.listBits)
	}
	return best.oddMisses == 0 || best.Bits < 0.3*s.listBits
}

// spreadOrder shuffles the rows, the same way however they were sorted, and puts each input's extremes first.
func spreadOrder(t Table) []int {
	order := make([]int, len(t.Lo))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return slices.Compare(t.row(a), t.row(b)) })
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	front := 0
	for _, input := range t.Inputs {
		for _, extreme := range []float64{slices.Min(input), slices.Max(input)} {
			if i := slices.IndexFunc(order, func(row int) bool { return input[row] == extreme }); i >= front {
				order[front], order[i] = order[i], order[front]
				front++
			}
		}
	}
	return order
}

func (t Table) row(i int) []float64 {
	row := make([]float64, 0, len(t.Inputs)+1)
	for _, input := range t.Inputs {
		row = append(row, input[i])
	}
	return append(row, t.Lo[i])
}

// rows returns the table of the given rows.
func (t Table) rows(rows []int) Table {
	pick := func(column []float64) []float64 {
		picked := make([]float64, len(rows))
		for i, row := range rows {
			picked[i] = column[row]
		}
		return picked
	}
	part := Table{IsChoice: t.IsChoice, Lo: pick(t.Lo), Hi: pick(t.Hi), Step: t.Step}
	for _, input := range t.Inputs {
		part.Inputs = append(part.Inputs, pick(input))
	}
	return part
}

// where returns the table of the rows that pass a test.
func (t Table) where(passes func(row int) bool) Table {
	var rows []int
	for row := range t.Lo {
		if passes(row) {
			rows = append(rows, row)
		}
	}
	return t.rows(rows)
}

func (t Table) isRounded() bool { return t.Step.N != 0 }

func (t Table) step() float64 {
	if !t.isRounded() {
		return 0
	}
	return t.Step.Float()
}

// isSharp reports whether each reading is one multiple of the step.
func (t Table) isSharp() bool { return t.isRounded() && slices.Equal(t.Lo, t.Hi) }

// grain is the width of the values that give a row's reading.
func (t Table) grain(row int) float64 { return t.Hi[row] - t.Lo[row] + t.step() }

// listLength is the length of the readings as a list: the yardstick that any formula must beat.
func (t Table) listLength() float64 {
	least, most := slices.Min(t.Lo), slices.Max(t.Hi)
	var evenly, bySize float64
	for i, y := range t.Lo {
		evenly += math.Log2(2 + (most-least)/t.grain(i))
		bySize += math.Log2(2+(y-least)/t.grain(i)) + 1.5
	}
	return min(evenly, bySize) + 8 + formula.Near(least).Bits()
}

// Typos returns how many of so many rows a formula may miss.
func Typos(rows int) int { return min(rows/7, 4+rows/30) }
