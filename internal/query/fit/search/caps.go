package search

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/savant/savant/internal/query/fit/formula"
)

// caps leaves out the rows that share the highest or the lowest reading, which a cap may have set.
type caps struct{}

func (caps) String() string { return "caps" }

func (caps) propose(s *solver, r round) {
	least, most := slices.Min(s.Lo), slices.Max(s.Hi)
	isPlateau := func(readings []float64, level float64) bool {
		return floats.Count(func(y float64) bool { return y == level }, readings) > max(1, s.typos/2)
	}
	hasFloor := isPlateau(s.Lo, least)
	hasCeiling := isPlateau(s.Hi, most)
	free := s.Where(func(row int) bool { return (!hasFloor || s.Lo[row] > least) && (!hasCeiling || s.Hi[row] < most) })
	if len(free.Lo) == len(s.Lo) || len(free.Lo) < 3 {
		return
	}
	p := s.part("uncapped", free, 0, lattices{}, innerRoundings{})
	for _, inner := range leading(p.solve(r), 40) {
		s.offer(s.capped(inner, inner.Values(s.Inputs)))
	}
}

// capped returns a formula held within the range of the readings, wherever its values leave it.
func (t Table) capped(e *formula.Expr, values []float64) *formula.Expr {
	top := slices.Index(t.Hi, slices.Max(t.Hi))
	bottom := slices.Index(t.Lo, slices.Min(t.Lo))
	limit := func(row int) *formula.Expr { return formula.Constant(formula.Roughly((t.Lo[row]+t.Hi[row])/2, 1e-10)) }
	if highest := slices.Max(values); highest > t.Hi[top] && t.distance(top, highest) > 0 {
		e = formula.Call("min", e, limit(top))
	}
	if lowest := slices.Min(values); lowest < t.Lo[bottom] && t.distance(bottom, lowest) > 0 {
		e = formula.Call("max", e, limit(bottom))
	}
	return e
}

// startingAtZero makes an exception of the first row if that reads 0, as the cost of level 1 often does.
func (t Table) startingAtZero(e *formula.Expr, values []float64) *formula.Expr {
	first := floats.MinIdx(t.Inputs[0])
	if len(t.Inputs) > 1 || t.Lo[first] != 0 || t.distance(first, values[first]) == 0 {
		return e
	}
	return formula.Cases(formula.Input(0), []formula.Ratio{formula.Near(t.Inputs[0][first])}, []*formula.Expr{formula.Int(0), e})
}
