package search

import (
	"fmt"
	"math"
	"slices"

	"github.com/savant/savant/internal/query/fit/curve"
	"github.com/savant/savant/internal/query/fit/formula"
)

// series looks for a running sum, by solving the differences between neighbouring rows.
// They are its terms exactly if it is not rounded again, and to within a step if it is.
type series struct{}

func (series) String() string { return "running sums" }

func (series) propose(s *solver, r round) {
	if !s.countsUp() {
		return
	}
	for _, blurred := range []bool{false, true} {
		if s.isSettled(r) {
			return
		}
		for lag := range int64(2) { // the sum for x may end with the term for x, or for x - 1
			terms := s.differences(float64(lag), blurred)
			if len(terms.Lo) < 5 {
				continue
			}
			var others []proposer
			if !blurred && r.level > int(lag) {
				others = []proposer{caps{}, lattices{}, corners{}, pieces{}}
			}
			// A typo spoils two differences, so the terms may have twice as many, and pay for each twice.
			p := s.part(fmt.Sprint("terms ", lag, blurred), terms, 8+s.formulaLimit()-s.limit(), others...)
			p.typos = min(2*s.typos, len(terms.Lo)/5)
			for _, term := range leading(p.solve(r), 8*max(r.level, 1)) {
				s.offerSums(term, lag, blurred)
				if earlier := term.Of(formula.Input(0).Plus(1)); lag == 0 && earlier.Bits(1) < term.Bits(1) {
					s.offerSums(earlier, 1, blurred) // a term in k - 1 is plainer as one in k
				}
			}
		}
	}
}

// countsUp reports whether a loop over the table's one input could give its readings.
func (t Table) countsUp() bool {
	x := t.Inputs[0]
	return len(t.Inputs) == 1 && !t.IsChoice[0] && t.isSharp() && slices.Max(x)-slices.Min(x) <= formula.LongestSeries && AreWhole(x)
}

func isNear(a, b float64) bool { return math.Abs(a-b) <= formula.Blur(a) }

// AreWhole reports whether none of the values has a fraction.
func AreWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return x != math.Floor(x) })
}

// differences returns the table of the terms. Where few rows are next to each other,
// the blurred table takes the mean term across each gap to stand at its middle.
func (s *solver) differences(lag float64, blurred bool) Table {
	x := s.Inputs[0]
	levels := curve.Distinct(x)
	adjacent := 0
	for i := range levels[1:] {
		if levels[i+1]-levels[i] == 1 {
			adjacent++
		}
	}
	terms := Table{Inputs: [][]float64{nil}, IsChoice: s.IsChoice, Step: s.Step}
	for row, level := range x {
		i, _ := slices.BinarySearch(levels, level)
		if i == 0 {
			continue
		}
		gap, slack := level-levels[i-1], 0.0
		if gap > 1 && (!blurred || adjacent >= max(12, len(levels)/3)) {
			continue
		}
		if blurred {
			slack = s.step()
		}
		mean := (s.Lo[row] - s.Lo[slices.Index(x, levels[i-1])]) / gap
		terms.Inputs[0] = append(terms.Inputs[0], level-(gap-1)/2-lag)
		terms.Lo = append(terms.Lo, mean-slack)
		terms.Hi = append(terms.Hi, mean+slack)
	}
	return terms
}

// offerSums proposes the sums of a term. A blurred one may have been rounded in smaller units, and divided after.
func (s *solver) offerSums(term *formula.Expr, lag int64, blurred bool) {
	offer := func(term *formula.Expr, divisor int64) {
		lowest := int64(slices.Min(s.Inputs[0]))
		for _, first := range []int64{1, 0, lowest + 1 - lag} {
			total := formula.Series(term, first, formula.Input(0).Plus(-lag))
			total = formula.Scale(total, formula.Frac(1, divisor))
			s.offer(total)
			if lowest+1-lag >= first {
				s.offer(formula.Add(total, formula.Constant(s.typicalExcess(total))))
			}
		}
	}
	if !blurred {
		offer(term, 1)
		return
	}
	body := term.Unrounded()
	offer(body, 1)
	for _, mode := range commonModes {
		offer(formula.Round(body, mode, s.Step), 1)
		for _, divisor := range []int64{2, 3, 4, 5, 8, 10, 100} {
			offer(formula.Round(formula.Scale(body, formula.Whole(divisor)).MultipliedOut(), mode, formula.Whole(1)), divisor)
		}
	}
}

// typicalExcess returns by how many whole steps the readings mostly exceed a formula.
func (s *solver) typicalExcess(e *formula.Expr) formula.Ratio {
	excess := e.Values(s.Inputs)
	for i, y := range s.Lo {
		excess[i] = y - excess[i]
	}
	slices.Sort(excess)
	return formula.Near(math.Round(excess[len(excess)/2]/s.step()) * s.step())
}
