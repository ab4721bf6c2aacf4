package search

import (
	"cmp"
	"fmt"
	"math"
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
	pooled  map[string]bool
}

type pieces struct{}

func (pieces) String() string { return "pieces" }

func (pieces) propose(s *solver, r round) {
	isSeveral := len(s.Inputs) > 1
	if isSeveral && r.level == 0 {
		return
	}
	if s.axes == nil {
		s.findAxes()
	}
	for _, a := range leading(s.axes, max(1, 3*r.level-2)) {
		a.pool, a.pooled = nil, map[string]bool{}
		if !isSeveral {
			a.addInterpolations()
		}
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
			subjects = append(subjects, formula.Add(b, formula.Mul(formula.Int(-1), a)), formula.Add(b, a))
			if slices.Min(t.Inputs[i]) > 0 {
				subjects = append(subjects, formula.Mul(b, formula.Pow(a, formula.Int(-1))))
			} else if slices.Min(t.Inputs[j]) > 0 {
				subjects = append(subjects, formula.Mul(a, formula.Pow(b, formula.Int(-1))))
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
		if a.work.Exhausted() {
			return
		}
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
		table := a.where(func(row int) bool { return x[row] >= a.levels[part.first] && x[row] <= a.levels[part.end-1] })
		p := a.part(fmt.Sprint("piece ", a.subject, part), table, formula.CaseBits+8)
		for _, piece := range leading(p.solve(r), 16) {
			a.add(piece.Unrounded())
		}
		if len(p.found) > 0 && p.found[0].Bits < 20 {
			return
		}
	}
}

func (a *axis) add(body *formula.Expr) {
	if text := body.String(); !a.pooled[text] {
		a.pooled[text], a.pool = true, append(a.pool, body)
	}
}

// addInterpolations pools each polynomial through neighbouring rows that also gives the next row.
// It finds pieces that are too short to stand out in any other way.
func (a *axis) addInterpolations() {
	const highestDegree = 3
	for first := range a.groups {
		for degree := 0; degree <= highestDegree && first+degree+1 < len(a.groups); degree++ {
			var ys []float64
			for _, group := range a.groups[first : first+degree+2] {
				ys = append(ys, (a.Lo[group[0]]+a.Hi[group[0]])/2)
			}
			xs := a.levels[first : first+degree+2]
			if coefs := interpolate(xs, ys); math.Abs(coefs[degree+1]) < 1e-10 {
				a.add(polynomial(coefs[:degree+1]))
				break
			}
		}
	}
}

// polynomial takes its coefficients from the lowest power up.
func polynomial(coefs []float64) *formula.Expr {
	var terms []*formula.Expr
	for power, coef := range slices.Backward(coefs) {
		if math.Abs(coef) > 1e-8 {
			terms = append(terms, formula.Mul(formula.Constant(formula.Roughly(coef, 1e-9)), formula.Pow(formula.Input(0), formula.Int(int64(power)))))
		}
	}
	return formula.Add(terms...)
}

// interpolate returns the coefficients of the polynomial through the points, from Newton's divided differences.
func interpolate(xs, ys []float64) []float64 {
	coefs := slices.Clone(ys)
	for order := 1; order < len(xs); order++ {
		for i := len(xs) - 1; i >= order; i-- {
			coefs[i] = (coefs[i] - coefs[i-1]) / (xs[i] - xs[i-order])
		}
	}
	for order := len(xs) - 2; order >= 0; order-- {
		for i := order; i < len(xs)-1; i++ {
			coefs[i] -= xs[order] * coefs[i+1]
		}
	}
	return coefs
}
