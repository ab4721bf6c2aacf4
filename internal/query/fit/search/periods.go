package search

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/fit/curve"
	"github.com/savant/savant/internal/query/fit/formula"
)

// A rule that repeats leaves the same residual in every nth row of a smooth curve. An analysis of variance
// finds the period: the rows are grouped by their remainder, or into one remainder and all the others.
// The remainder then becomes an input of its own, and the curves do the rest. So one move finds a bonus
// on every seventh level, a term in x mod 5, and a pattern such as 1, 2, 5 that repeats with a multiplier.
type periods struct{}

func (periods) String() string { return "rules that repeat" }

// period is a grouping of the rows by a remainder of one input.
type period struct {
	input  int
	length int64
	only   int64   // the one remainder that stands out, or everyRemainder
	saving float64 // in bits
}

const everyRemainder = -1

func (periods) propose(s *solver, r round) {
	const spent = 8
	var found []period
	for _, f := range s.explorer.Best(1, (*curve.Fit).IsSmooth) {
		if f.Spread > 1.25 || len(s.found) == 0 || s.found[0].Misses > 1 { // or else the pattern is that of the rounding
			found = s.likelyPeriods(s.explorer.Residuals(f))
		}
	}
	for _, p := range leading(found, 2+r.level) {
		for _, inputs := range p.derivedInputs(len(s.Inputs)) {
			if s.isSettled(r) {
				return
			}
			t := s.over()
			for i, input := range inputs {
				t.Inputs = append(t.Inputs, input.Values(s.Inputs))
				t.IsChoice = append(t.IsChoice, i < len(s.IsChoice) && s.IsChoice[i])
			}
			for _, e := range leading(s.part(fmt.Sprint("period ", inputs), t, spent).solve(r), 12) {
				s.offer(e.Of(inputs...))
			}
		}
	}
}

// derivedInputs returns the lists of inputs in which a rule with this period may be a plain curve.
func (p period) derivedInputs(count int) [][]*formula.Expr {
	var inputs []*formula.Expr
	for i := range count {
		inputs = append(inputs, formula.Input(i))
	}
	from := func(start int64) *formula.Expr { return inputs[p.input].Plus(-start) }
	remainder := func(start int64) *formula.Expr { return formula.Call("mod", from(start), formula.Int(p.length)) }
	with := func(added *formula.Expr) []*formula.Expr { return append(slices.Clone(inputs), added) }
	if p.only != everyRemainder {
		isNth := formula.Cases(remainder(p.only), []formula.Ratio{formula.Whole(0)}, []*formula.Expr{formula.Int(1), formula.Int(0)})
		return [][]*formula.Expr{with(isNth)}
	}
	var lists [][]*formula.Expr
	for start := range int64(2) {
		byCycle := with(remainder(start))
		byCycle[p.input] = formula.Round(formula.Scale(from(start), formula.Frac(1, p.length)), num.Floor, formula.Whole(1))
		lists = append(lists, byCycle)
	}
	return append(lists, with(remainder(0)))
}

// likelyPeriods returns those that explain the residuals by the Bayesian information criterion, best first.
func (s *solver) likelyPeriods(residuals []float64) []period {
	const longest, leastSaving = 50, 5
	const noise = 0.1 // the share that is left to the rounding, whose own pattern is not sought
	var found []period
	rows, total := float64(len(residuals)), floats.Dot(residuals, residuals)
	consider := func(p period, explained, groups float64) {
		p.saving = -rows/2*math.Log2(max(1-explained/total, noise)) - groups/2*math.Log2(rows)
		if p.saving > leastSaving {
			found = append(found, p)
		}
	}
	for input, x := range s.Inputs {
		if s.IsChoice[input] || !AreWhole(x) {
			continue
		}
		for length := int64(2); length <= longest && float64(2*length) < slices.Max(x)-slices.Min(x); length++ {
			s.work.Spend(5 * len(x))
			sums, counts := make([]float64, length), make([]float64, length)
			for row, residual := range residuals {
				remainder := (int64(x[row])%length + length) % length
				sums[remainder] += residual
				counts[remainder]++
			}
			explained := 0.0
			for remainder, count := range counts {
				share := sums[remainder] * sums[remainder] / max(count, 1)
				explained += share
				if count > 1 {
					consider(period{input: input, length: length, only: int64(remainder)}, share*rows/(rows-count), 2)
				}
			}
			consider(period{input: input, length: length, only: everyRemainder}, explained, float64(length))
		}
	}
	slices.SortStableFunc(found, func(a, b period) int { return cmp.Compare(b.saving, a.saving) })
	return found
}
