package search

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/savant/savant/internal/query/fit/curve"
	"github.com/savant/savant/internal/query/fit/formula"
)

// A rule in pieces is found in two steps. Likely stretches are solved on their own, and
// their formulas go into a pool. Then the cheapest way through the pool is worked out
// for all the rows, so a formula from part of a piece serves for the whole of it.

// axis is the rows, grouped by the value that the pieces depend on.
type axis struct {
	*solver
	subject *formula.Expr
	values  []float64 // of the subject, by row
	levels  []float64
	groups  [][]int
	splits  [][]stretch // the likeliest first
	bits    float64     // of that one
	pool    []*formula.Expr
}

// pieces looks for a rule that changes at some values of an input, or of two combined.
type pieces struct{}

func (pieces) String() string { return "pieces" }

func (pieces) propose(s *solver, r round) {
	if len(s.Inputs) > 1 && r.level == 0 {
		return
	}
	if s.axes == nil {
		s.findAxes()
	}
	for _, a := range leading(s.axes, max(1, 3*r.level-2)) {
		a.pool = nil
		a.split(r)
	}
}

// findAxes ranks what the pieces may depend on by how well it parts the rows.
func (s *solver) findAxes() {
	mostPieces := 8
	if len(s.Inputs) > 1 {
		mostPieces = 3
	}
	for _, subject := range s.subjects() {
		a := &axis{solver: s, subject: subject, values: subject.Values(s.Inputs)}
		a.levels = curve.Distinct(a.values)
		if len(a.levels) < 5 {
			continue
		}
		a.groups = make([][]int, len(a.levels))
		for row, x := range a.values {
			group, _ := slices.BinarySearch(a.levels, x-2*formula.Blur(x))
			a.groups[group] = append(a.groups[group], row)
		}
		a.splits, a.bits = a.likelyStretches(mostPieces)
		slices.Reverse(a.splits)
		s.axes = append(s.axes, a)
	}
	slices.SortStableFunc(s.axes, func(a, b *axis) int { return cmp.Compare(a.bits, b.bits) })
}

// subjects returns each input and, if they are few, the difference, sum and ratio of each two.
func (t Table) subjects() []*formula.Expr {
	const mostPaired = 4
	var subjects []*formula.Expr
	for i := range t.Inputs {
		if t.IsChoice[i] {
			continue
		}
		a := formula.Input(i)
		subjects = append(subjects, a)
		for j := 0; j < i && len(t.Inputs) <= mostPaired; j++ {
			if t.IsChoice[j] {
				continue
			}
			b := formula.Input(j)
			subjects = append(subjects, b.Minus(a), formula.Add(b, a))
			if slices.Min(t.Inputs[i]) > 0 {
				subjects = append(subjects, b.Over(a))
			}
		}
	}
	return subjects
}

func (a *axis) split(r round) {
	inner := rounds[max(r.level-1, 0)]
	inner.excess = r.excess
	inner.size = min(inner.size, 35+14*float64(max(r.level, 1)))
	for _, split := range leading(a.splits, max(1, 2*r.level-1)) {
		for _, piece := range split {
			a.solveStretch(piece, inner)
		}
		for range 3 {
			gaps := a.assemble()
			for _, gap := range leading(gaps, 3) {
				a.solveStretch(gap, inner)
			}
			if len(gaps) == 0 || a.work.Exhausted() {
				break
			}
		}
	}
}

// solveStretch adds a stretch's formulas to the pool. Its ends may belong to its neighbours, so it is also tried without them.
func (a *axis) solveStretch(whole stretch, r round) {
	for _, trim := range []int{0, 1 + (whole.end-whole.first)/8} {
		part := whole
		if part.first > 0 {
			part.first += trim
		}
		if part.end < len(a.levels) {
			part.end -= trim
		}
		if part.end-part.first < 1+min(trim, 1)*3 || part.end-part.first == len(a.levels) {
			return
		}
		x := a.values
		table := a.Where(func(row int) bool { return x[row] >= a.levels[part.first] && x[row] <= a.levels[part.end-1] })
		p := a.part(fmt.Sprint("piece ", a.subject, part), table, formula.CaseBits+8)
		for _, piece := range leading(p.solve(r), 16) {
			body := piece.Unrounded()
			if !slices.ContainsFunc(a.pool, func(known *formula.Expr) bool { return reflect.DeepEqual(known, body) }) {
				a.pool = append(a.pool, body)
			}
		}
		if len(p.found) > 0 && p.found[0].Bits < 20 {
			return
		}
	}
}
