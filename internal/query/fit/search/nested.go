package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/fit/curve"
	"github.com/savant/savant/internal/query/fit/formula"
)

// peelFactors looks for floor(m * floor(inner)) + offset, under any roundings. A smooth curve
// then misses the readings only narrowly, and shows what the multiplier m and the inner shape
// are, up to a tidy scale. Given m, each reading allows only a few whole values of the inside.
func (s *solver) peelFactors(e effort) {
	if !s.isSharp() {
		return
	}
	scales := append(curve.Slopes(), formula.Whole(2), formula.Whole(10), formula.Whole(100))
	nearly := func(f *curve.Fit) bool { return f.Spread > 0.6 && f.Spread < 200 && f.IsSmooth() }
	for _, f := range s.explorer.Best(1+e.level, nearly) {
		var jobs []tidyJob
		for _, split := range f.Splits() {
			for _, scale := range scales {
				multiplier := formula.Scale(split.Outer, scale)
				if values := multiplier.Values(s.Inputs); s.couldExplain(values, f.Spread) {
					jobs = append(jobs, s.nestedJobs(split, multiplier, values)...)
				}
			}
		}
		if s.runTidy(jobs, e); s.isShort() {
			return
		}
	}
}

// couldExplain reports whether rounding a value before it is multiplied would leave errors of this spread.
func (s *solver) couldExplain(multipliers []float64, spread float64) bool {
	typical := slices.Sorted(slices.Values(multipliers))[len(multipliers)/2] / s.step()
	return slices.Min(multipliers) > 0 && typical > max(0.2, (spread-1.2)/2) && typical < 1+2*spread
}

func (s *solver) nestedJobs(split curve.Split, multiplier *formula.Expr, multipliers []float64) []tidyJob {
	offsets := []float64{0}
	nearest := math.Round(split.Offset / s.step())
	for _, steps := range []float64{nearest, nearest + 1} {
		if steps != 0 && !split.Inner.HasConstant() {
			offsets = append(offsets, steps*s.step())
		}
	}
	var jobs []tidyJob
	for _, outerMode := range commonModes {
		band := s.band(outerMode)
		for _, offset := range offsets {
			inside, ok := s.wholeValuesWithin(band, multipliers, offset)
			if !ok {
				continue
			}
			for _, mode := range commonModes {
				wrap := func(inner *formula.Expr) *formula.Expr {
					rounded := formula.Round(inner, mode, formula.Whole(1))
					return formula.Add(formula.Mul(multiplier, rounded), formula.Constant(formula.Near(offset)))
				}
				spent := wrap(formula.Input(0)).Bits(len(s.Inputs))
				if mode == outerMode || mode == num.Floor {
					jobs = append(jobs, tidyJob{split.Inner, inside.band(mode), wrap, spent})
				}
			}
		}
	}
	return jobs
}

// wholeValuesWithin returns the whole numbers n that put multiplier*n + offset within the band, unless many rows have none.
func (s *solver) wholeValuesWithin(band curve.Band, multipliers []float64, offset float64) (Table, bool) {
	inside := Table{Lo: make([]float64, len(multipliers)), Hi: make([]float64, len(multipliers)), Step: formula.Whole(1)}
	empty := 0
	for i, m := range multipliers {
		inside.Lo[i] = formula.RoundFloat((band.Lo[i]-offset)/m, num.Ceil)
		inside.Hi[i] = formula.RoundFloat((band.Hi[i]-offset)/m, num.Floor)
		if inside.Lo[i] > inside.Hi[i] {
			empty++
		}
	}
	return inside, empty <= s.typos/2
}

// nestRoundings adds one inner rounding after another to the curves that come nearest, for as long as that helps.
func (s *solver) nestRoundings(e effort) {
	const deepest, patience = 5, 8
	if !s.isSharp() || e == efforts[0] || s.isTabled() {
		return
	}
	nearly := func(f *curve.Fit) bool { return f.Spread < 200 }
	beam := s.explorer.Best(e.level+1, func(f *curve.Fit) bool { return nearly(f) && f.IsSmooth() })
	beam = append(beam, s.explorer.Best(e.level, func(f *curve.Fit) bool { return nearly(f) && !f.IsSmooth() })...)
	for depth := 0; depth < deepest && len(beam) > 0 && !s.isShort(); depth++ {
		worst := slices.MaxFunc(beam, func(a, b *curve.Fit) int { return cmp.Compare(a.Bits, b.Bits) }).Bits
		fits := slices.DeleteFunc(s.explorer.Deepen(beam), func(f *curve.Fit) bool { return f.Size() > s.curveLimit()+5 })
		s.tidyFirst(fits, e)
		beam = slices.DeleteFunc(fits[:min(len(fits), 2+2*e.level)], func(f *curve.Fit) bool { return f.Bits > worst+patience })
	}
}
