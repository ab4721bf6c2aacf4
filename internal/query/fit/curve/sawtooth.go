package curve

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/fit/formula"
)

// tooth is a column, times a frequency, rounded.
type tooth struct {
	expr      *formula.Expr
	frequency float64
	saving    float64 // in bits
}

// usualFrequencies lists the factors that games put inside a rounding: small fractions, percentages and round divisors.
var usualFrequencies = sync.OnceValue(func() []formula.Ratio {
	all := slopes()
	for _, parts := range []struct{ d, most int64 }{{100, 300}, {6, 24}, {9, 18}, {16, 32}, {4, 40}} {
		for n := range parts.most {
			all = append(all, formula.Frac(n+1, parts.d))
		}
	}
	for d := int64(17); d <= 2000; d++ {
		if formula.Whole(d).Bits() < 10.5 {
			all = append(all, formula.Frac(1, d))
		}
	}
	return distinctRatios(all)
})

func distinctRatios(all []formula.Ratio) []formula.Ratio {
	slices.SortFunc(all, func(a, b formula.Ratio) int { return cmp.Compare(a.Float(), b.Float()) })
	return slices.Compact(all)
}

// frequencies adds those that leave a tidy part of a coefficient outside the rounding.
func frequencies(coefficient float64) []formula.Ratio {
	all := slices.Clone(usualFrequencies())
	for _, outside := range slopes() {
		inside := math.Abs(coefficient) / outside.Float()
		all = append(all, formula.Tidiest(0.999*inside, 1.001*inside, 2)...)
	}
	return distinctRatios(all)
}

// teeth returns the roundings of a site's column that save the most bits.
func (d *Data) teeth(at site, weights []float64) []tooth {
	const kept, leastSaving = 3, -3
	p := partsOf(&at.shape)
	x := p.factors[at.factor].column
	saw := sawtooth{values: x.values[:len(weights)]}
	saw.residuals, _ = d.unexplained(at.shape, weights)
	saw.slopes = (&editor{Data: d, parent: at.shape}).slopes([]int{at.factor}, x, len(weights))
	floats.Mul(saw.slopes, weights)
	saw.prepare()
	var found []tooth
	for _, frequency := range frequencies(p.owners[at.factor].coefs[0].value) {
		d.work.Spend(3 * len(weights))
		c := frequency.Float()
		phase, saving := saw.bestPhase(c)
		saving -= frequency.Bits() / 2
		if saving > leastSaving {
			found = append(found, tooth{phase.rounding(x, frequency), c, saving})
		}
	}
	slices.SortStableFunc(found, func(a, b tooth) int { return cmp.Compare(b.saving, a.saving) })
	return found[:min(len(found), kept)]
}

// sawtooth holds, for each row, a column's value, the weighted residual, and how fast that changes with the column.
type sawtooth struct {
	values, residuals, slopes []float64
	steepness, unexplained    float64 // sums of squares
	rows                      []toothRow
}

type toothRow struct{ fraction, gain, residual float64 }

// prepare takes out what a shift of the column would explain, as every rounding is free to make one.
func (s *sawtooth) prepare() {
	s.steepness = floats.Dot(s.slopes, s.slopes)
	floats.AddScaled(s.residuals, -floats.Dot(s.residuals, s.slopes)/s.steepness, s.slopes)
	s.unexplained = floats.Dot(s.residuals, s.residuals)
	s.rows = make([]toothRow, len(s.values))
}

// phase is the amounts, from lo up to hi, that may be added before a value is rounded down.
type phase struct{ lo, hi float64 }

// bestPhase tries every phase at once: as it rises, the rows step up in the order of their fractions.
func (s *sawtooth) bestPhase(frequency float64) (best phase, saving float64) {
	saving = math.Inf(-1)
	gains := s.steepness / (frequency * frequency)
	if share := gains / 12 / s.unexplained; !(share > 0.02 && share < 2.5) {
		return best, saving // its teeth would be too small to see, or larger than the residuals
	}
	var squares, along float64
	for i, x := range s.values {
		x *= frequency
		row := toothRow{fraction: max(x-formula.RoundFloat(x, num.Floor), 0), gain: s.slopes[i] / frequency}
		row.residual = s.residuals[i] + row.gain*row.fraction
		s.rows[i] = row
		squares += row.residual * row.residual
		along += row.gain * row.residual
	}
	slices.SortFunc(s.rows, func(a, b toothRow) int { return cmp.Compare(b.fraction, a.fraction) })
	const apart = 1e-7
	if s.rows[0].fraction-s.rows[len(s.rows)-1].fraction < apart {
		return best, saving // it changes nothing
	}
	lo := 0.0
	for _, row := range s.rows {
		if p := (phase{lo, 1 - row.fraction}); p.hi-p.lo > apart && squares-along*along/gains < s.unexplained {
			left := max((squares-along*along/gains)/s.unexplained, 1e-6)
			if saved := -float64(len(s.rows))/2*math.Log2(left) - p.bits(); saved > saving {
				best, saving = p, saved
			}
		}
		lo = 1 - row.fraction
		squares += row.gain * (row.gain - 2*row.residual)
		along -= row.gain * row.gain
	}
	return best, saving
}

func (p phase) holds(x float64) bool { return p.lo-1e-8 <= x && x < p.hi-1e-8 }

func (p phase) bits() float64 {
	switch {
	case p.holds(0):
		return 0
	case p.holds(0.5), p.hi > 1-1e-8:
		return 2
	}
	return 4 - math.Log2(p.hi-p.lo)
}

// rounding returns the shortest way to write the column, times the frequency, rounded in this phase.
func (p phase) rounding(x *column, frequency formula.Ratio) *formula.Expr {
	scaled, mode := formula.Scale(x.expr, frequency), num.Floor
	switch {
	case p.holds(0):
	case p.holds(0.5) && x.least >= 0:
		mode = num.HalfAway
	case p.hi > 1-1e-8:
		mode = num.Ceil
	default:
		scaled = formula.Add(scaled, formula.Constant(formula.Tidiest(p.lo-1e-9, p.hi-1e-8, 1)[0]))
	}
	return formula.Round(scaled, mode, formula.Whole(1))
}
