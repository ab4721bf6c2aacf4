package search

import (
	"slices"

	"github.com/savant/savant/internal/query/fit/curve"
	"github.com/savant/savant/internal/query/fit/formula"
)

// curves explores smooth shapes, and gives tidy constants to those that come within the rounding of the readings.
type curves struct{}

func (curves) String() string { return "curves" }

func (curves) propose(s *solver, r round) {
	for more := true; more && !s.work.Exhausted(); {
		var fresh []*curve.Fit
		fresh, more = s.explorer.Next(r.shapes, s.formulaLimit()-Margin/2, r.size)
		if !more {
			fresh = s.explorer.Best(4*r.shapes, func(f *curve.Fit) bool { return s.isWorthTidying(f, r) })
		}
		s.tidyBest(fresh, r)
	}
	for _, c := range slices.Clone(leading(s.found, 3)) {
		s.work.Spend(20_000)
		s.offer(c.Expr.Unrounded().Rescaled()...)
	}
	if s.isSettled(r) {
		return
	}
	// A reading that is off by one can hide among the true rows, and bend the constants.
	for _, f := range s.explorer.Best(r.shapes, func(f *curve.Fit) bool { return f.Spread < 2.5 }) {
		s.tidy(f, r, s.widened(2))
	}
}

func (s *solver) isWorthTidying(f *curve.Fit, r round) bool {
	return f.Spread < 1.25 && s.tidied[f] < r.excess && f.Size < s.formulaLimit()+5
}

// tidyBest tidies the first few of the fits that are worth it, under each rounding.
func (s *solver) tidyBest(fits []*curve.Fit, r round) {
	left := 4 + 2*r.shapes
	for _, f := range fits {
		if left == 0 || !s.isWorthTidying(f, r) {
			continue
		}
		left--
		s.tidied[f] = r.excess
		bands := s.bands()
		if f.Spread >= 0.25 && s.isRounded() {
			bands = bands[1:] // it is too far off to need no rounding
		}
		s.tidy(f, r, bands...)
	}
}

func (s *solver) tidy(f *curve.Fit, r round, bands ...curve.Band) {
	goal := curve.Goal{Typos: s.typos, Limit: min(s.formulaLimit(), f.Size+r.excess), Margin: Margin, Width: r.beam}
	results := make([][]*formula.Expr, len(bands))
	s.work.Each(len(bands), func(i int) { results[i] = s.explorer.Tidy(f, bands[i], goal) })
	s.offer(slices.Concat(results...)...)
}

// innerRoundings adds one rounding after another inside the curves that come nearest, for as long as that helps.
type innerRoundings struct{}

func (innerRoundings) String() string { return "inner roundings" }

func (innerRoundings) propose(s *solver, r round) {
	const deepest, patience, farthest = 5, 8, 200
	if !s.isSharp() || r.level == 0 {
		return
	}
	beam := slices.Concat(
		s.explorer.Best(r.level+1, func(f *curve.Fit) bool { return f.Spread < farthest && f.IsSmooth() }),
		s.explorer.Best(r.level, func(f *curve.Fit) bool { return f.Spread < farthest && !f.IsSmooth() }))
	for depth := 0; depth < deepest && len(beam) > 0 && !s.isSettled(r); depth++ {
		worst := slices.MaxFunc(beam, curve.ByBits).Bits
		fits := slices.DeleteFunc(s.explorer.Deepen(beam), func(f *curve.Fit) bool { return f.Size > s.formulaLimit()+5 })
		s.tidyBest(fits, r)
		beam = slices.DeleteFunc(leading(fits, 2+2*r.level), func(f *curve.Fit) bool { return f.Bits > worst+patience })
	}
}
